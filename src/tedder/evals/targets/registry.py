"""Make the target that a flag, a suite or a program names."""

import difflib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tedder.core.errors import UsageError
from tedder.core.settings import PROVIDERS
from tedder.evals.imports import load_object
from tedder.evals.placeholders import fill
from tedder.evals.resources import Bench
from tedder.evals.suites.records import Record, read_file, typed
from tedder.evals.suites.suite import Suite
from tedder.evals.targets.action import Action
from tedder.evals.targets.assistant import OpenTedder, TedderTarget
from tedder.evals.targets.bare_model import BareModel
from tedder.evals.targets.command import Command
from tedder.evals.targets.function import Function
from tedder.evals.targets.outside import ASKED, LOADED, Dressed, Outside
from tedder.evals.targets.request import Request
from tedder.evals.targets.target import PARTS, Target
from tedder.evals.targets.vector_store import VectorStore

FORMS = "tedder, a model such as openai:NAME, vector-store:NAME, a URL, "
FORMS += "python:FILE.py:FUNCTION, command:PROGRAM, or a YAML file"
_HTTP = ("url", "method", "headers", "body")
_REPLY = ("temperature", "max_output_tokens", "reasoning_effort")
_KINDS = {
    "tedder": ("tedder",),
    "model": ("model", "base_url", "instructions", "context_tokens", "price", *_REPLY),
    "vector_store": ("vector_store", "base_url"),
    "url": (*_HTTP, *PARTS),
    "command": ("command", *PARTS),
    "python": ("python", *PARTS),
}
_STEPS = {"url": (*_HTTP, "upload"), "command": ("command",), "python": ("python",)}
_ANY = ("name", "concurrency", "version", "load", "reset")


def choose_target(given: Any, suite: Suite, url: str | None, bench: Bench, open_tedder: OpenTedder) -> Dressed:
    """Without one given, it is the suite's own, or else Tedder."""
    if suite.no_target and not (given or suite.target):
        raise UsageError(suite.no_target)
    folder = Path() if given and not (isinstance(given, str) and given in suite.targets) else suite.folder
    given, name = given or suite.target or "tedder", ""
    if isinstance(given, str) and given in suite.targets:
        given, name = suite.targets[given], given
    elif isinstance(given, str) and given.endswith((".yaml", ".yml")) and ":" not in given[2:]:
        given, name, folder = read_file(folder / given), Path(given).stem, (folder / given).parent
    try:
        return _made(_spec(given, suite, folder), name, url, bench, folder, open_tedder)
    except UsageError as error:
        raise given.mistake(str(error)) if isinstance(given, Record) else error from None


def model_and_url(given: str) -> tuple[str, str | None]:
    """From ``NAME`` or ``NAME@URL``. A name may hold an @ of its own."""
    name, _, rest = given.partition("@http")
    return name, f"http{rest}" if rest else None


def _spec(given: Any, suite: Suite, folder: Path) -> dict[str, Any]:
    if isinstance(given, dict):
        spec: dict[str, Any] = typed(given)
        return spec
    kind, _, rest = given.partition(":") if isinstance(given, str) else ("python", "", given)
    if kind == "python":
        found = rest
        if isinstance(rest, str):
            found = load_object(rest, folder if (folder / rest.rpartition(":")[0]).exists() else suite.folder)
        steps = {step: {"python": getattr(found, step)} for step in ("load", "reset") if hasattr(found, step)}
        return {"python": found if callable(found) else getattr(found, "ask", found), **steps}
    if given == "tedder":
        return {"tedder": {}}
    if kind in ("vector-store", *PROVIDERS):
        name, url = model_and_url(given.removeprefix("vector-store:"))
        return {"model" if kind in PROVIDERS else "vector_store": name} | ({"base_url": url} if url else {})
    if kind in ("command", "http", "https"):
        return {"command": rest} if kind == "command" else {"url": given}
    named = f" The suite has: {', '.join(suite.targets)}." if suite.targets else ""
    raise UsageError(f"There is no target {given!r}. A target is {FORMS}.{named}")


def _made(
    spec: dict[str, Any], name: str, url: str | None, bench: Bench, folder: Path, open_tedder: OpenTedder
) -> Dressed:
    kind = _kind_of(spec, _KINDS, _ANY)
    inner: Target
    if kind == "tedder":
        if not isinstance(spec[kind] or {}, dict):
            raise UsageError("`tedder` takes settings by name, or {} for none.")
        inner = TedderTarget(bench, open_tedder, (spec[kind] or {}) | ({"base_url": url} if url else {}))
    elif kind == "model":
        settings = {key: spec[key] for key in _KINDS[kind][2:] if key in spec}
        inner = BareModel(bench, str(spec[kind]), spec.get("base_url") or url, settings)
    elif kind == "vector_store":
        inner = VectorStore(bench, str(spec[kind]), spec.get("base_url") or url)
    else:
        paths = {part: str(spec[part]) for part in PARTS if part in spec}
        inner = Outside(bench, _action(spec, ASKED, bench, folder), paths)
    load, reset = _steps(spec.get("load"), LOADED, bench, folder), _steps(spec.get("reset"), (), bench, folder)
    if not isinstance(at_once := spec.get("concurrency", inner.concurrency), int):
        raise UsageError("concurrency must be a whole number.")
    inner.concurrency = at_once
    return Dressed(bench, inner, spec, str(spec.get("name") or name), _version(spec), load, reset)


def _version(spec: dict[str, Any]) -> Any:
    """All that the answers of a target with a version may depend on, its variables filled in."""
    if spec.get("version") is None:
        return None
    return _filled([str(spec["version"]), spec.get("url"), spec.get("command")], ASKED), repr(spec)


def _kind_of(spec: Any, kinds: Mapping[str, tuple[str, ...]], common: tuple[str, ...] = ()) -> str:
    found = [kind for kind in kinds if isinstance(spec, dict) and kind in spec]
    if len(found) != 1:
        raise UsageError(f"Give exactly one of: {', '.join(kinds)}.")
    known = (*kinds[found[0]], *common)
    if unknown := [key for key in spec if key not in known]:
        key = unknown[0]
        close = difflib.get_close_matches(key, known, 1)
        advice = f"Did you mean {close[0]}?" if close else f"There are: {', '.join(known)}."
        raise UsageError(f"There is no {key!r} beside {found[0]}. {advice}")
    return found[0]


def _steps(given: Any, offered: tuple[str, ...], bench: Bench, folder: Path) -> list[Action]:
    steps = given if isinstance(given, list) else [given] if given else []
    for step in steps:
        _kind_of(step, _STEPS)
    return [_action(step, offered, bench, folder) for step in steps]


def _action(spec: Mapping[str, Any], offered: tuple[str, ...], bench: Bench, folder: Path) -> Action:
    """``offered`` names the values that it may use."""
    if "python" in spec:
        given = spec["python"]
        return Function(load_object(given, folder) if isinstance(given, str) else given, offered)
    _filled({name: spec[name] for name in (*_HTTP, "command") if name in spec}, offered)
    return Command(spec["command"], folder) if "command" in spec else Request(spec, bench)


def _filled(template: Any, offered: tuple[str, ...]) -> Any:
    try:
        return fill(template, {**dict.fromkeys(offered, ""), "env": os.environ})
    except KeyError as error:
        name = error.args[0]
        if name.startswith("env."):
            raise UsageError(f"The variable {name[4:]} is not set. Set it.") from None
        raise UsageError(f"There is no {{{{{name}}}}} here. There are: {', '.join([*offered, 'env.NAME'])}.") from None
