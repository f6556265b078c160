"""promptfoo's providers as targets."""

import json
import re
from contextlib import suppress
from typing import Any

from tedder.core.regex import regex
from tedder.evals.formats.imported import UnsupportedError, listed
from tedder.evals.placeholders import PLACEHOLDER, as_text

_MODEL = regex(
    r"(openai|anthropic|ollama):(?:(?:chat|messages|responses|completion):)?"
    r"(?!(?:assistant|image|video|realtime|embeddings?|agents|transcription|moderation|codex|chatkit|claude-agent-sdk"
    r"|claude-code|chat$)\b)((?:(?!@http)\S)+)"
)
_SETTINGS = {
    "temperature": "temperature",
    "reasoning_effort": "reasoning_effort",
    "apiBaseUrl": "base_url",
    **dict.fromkeys(("max_tokens", "max_completion_tokens", "max_output_tokens", "num_predict"), "max_output_tokens"),
}
_CREDENTIALS = ("apiKey", "apiKeyEnvar", "organization")
_REQUEST = ("url", "method", "headers", "body")
_REPLY_PATH = regex(r"(?:json|data)\.([\w.\[\]]+)")


def targets_of(providers: Any, notes: list[str]) -> tuple[dict[str, Any], str]:
    """By name, and the default: the first model at its provider's own address.

    An address that the config gives could be sent keys, so it is asked only once the user names it.
    """
    targets: dict[str, Any] = {}
    for given in listed(providers):
        id, about = _entry(given)
        try:
            spec = _target(id, about)
        except UnsupportedError as error:
            notes.append(f"The provider {id[:80]} is not carried over: {error}.")
            continue
        name = as_text(about.get("label")) or spec.get("model") or "http"
        # A name must not capture a --target that the user means in another sense.
        if not _is_plain(spec) or name == "tedder" or (":" in name and name != spec.get("model")):
            name = f"provider-{len(targets) + 1}"
        targets[f"{name}-{len(targets) + 1}" if name in targets else name] = spec
    for name, spec in targets.items():
        if not _is_plain(spec):
            notes.append(f"The provider at {spec.get('url') or spec['base_url']} is asked only with --target {name}.")
    plain = [name for name, spec in targets.items() if _is_plain(spec)]
    if len(plain) > 1:
        notes.append(f"The first provider is the default. For the others, give --target: {', '.join(plain[1:])}.")
    return targets, next(iter(plain), "")


def _is_plain(spec: dict[str, Any]) -> bool:
    return not spec.keys() & {"url", "base_url"}


def _entry(given: Any) -> tuple[str, dict[str, Any]]:
    if not isinstance(given, dict):
        return as_text(given), {}
    if "id" not in given and len(given) == 1 and isinstance(about := next(iter(given.values())), dict):
        return next(iter(given)), about
    return as_text(given.get("id")), given


def _target(id: str, about: dict[str, Any]) -> dict[str, Any]:
    config = about.get("config") or {}
    if changing := [name for name in ("transform", "prompts") if about.get(name)]:
        raise UnsupportedError(f"it has its own {changing[0]}")
    if not isinstance(config, dict):
        raise UnsupportedError("its config is in a file")
    if re.match(r"https?(?:://|$)", id):
        return _request({"url": id} | config)
    if not (found := _MODEL.fullmatch(id)):
        raise UnsupportedError("only OpenAI's, Anthropic's and Ollama's chat models and HTTP are, and no code is run")
    _require_known(config, (*_SETTINGS, *_CREDENTIALS))
    return {"model": f"{found[1]}:{found[2]}"} | {_SETTINGS[it]: config[it] for it in config if it in _SETTINGS}


def _request(config: dict[str, Any]) -> dict[str, Any]:
    _require_known(config, (*_REQUEST, "transformResponse", "responseParser"))
    spec = {name: config[name] for name in _REQUEST if name in config}
    if isinstance(spec.get("body"), str):
        with suppress(ValueError, RecursionError):
            spec["body"] = json.loads(spec["body"])
    written = re.sub(r"\{\{\s*prompt\s*\}\}", "{{question}}", json.dumps(spec, ensure_ascii=False))
    others = PLACEHOLDER.sub(lambda found: "" if re.fullmatch(r"question|env\.\w+", found[1]) else found[0], written)
    if "{{" in others or "{%" in others or "file://" in others:
        raise UnsupportedError("its request takes more than the prompt")
    if reply := as_text(config.get("transformResponse") or config.get("responseParser")):
        if not (path := _REPLY_PATH.fullmatch(reply.strip())):
            raise UnsupportedError("its transformResponse is code")
        return {**json.loads(written), "answer": path[1]}
    return dict(json.loads(written))


def _require_known(config: dict[str, Any], known: tuple[str, ...]) -> None:
    if unknown := [name for name in config if name not in known]:
        raise UnsupportedError(f"it sets {', '.join(unknown)}")
