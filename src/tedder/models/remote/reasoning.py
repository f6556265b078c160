"""How much a model may think, and how each provider is told."""

import re

from tedder.core.regex import regex
from tedder.models.remote.chat import Json
from tedder.models.remote.endpoint import Endpoint

THOUGHT_TOKENS = {"minimal": 4000, "low": 6000, "high": 30_000, "xhigh": 60_000, "max": 60_000}
USUAL_THOUGHT_TOKENS = 14_000
LEAST_ANTHROPIC_BUDGET = 1024

_THINKERS = regex(
    r"(?:^|/)o\d|gpt-(?:[5-9]|oss)|claude-[a-z]+-[5-9]|gemini-(?:2\.5|[3-9])|deepseek-(?:r|v[4-9])|thinking", re.I
)
"""Those that think unasked. Any other that does is known after its first reply."""
_UNLIMITED_THINKERS = regex(r"grok-(?!.*non-reasoning)", re.I)
_NEAREST = {"none": "low", "minimal": "low", "xhigh": "high", "max": "high"}
"""For the levels that only some models have."""


def thought_tokens(effort: str) -> int:
    """The room that a model which thinks is given beside its reply."""
    return THOUGHT_TOKENS.get(effort, USUAL_THOUGHT_TOKENS)


def is_thinker(endpoint: Endpoint, effort: str) -> bool:
    if effort or endpoint.provider == "ollama":
        return effort not in ("", "none")
    return bool(_THINKERS.search(endpoint.name))


def thinks_past_limit(endpoint: Endpoint) -> bool:
    """xAI's limit on a reply holds only for its words."""
    return bool(_UNLIMITED_THINKERS.search(endpoint.name))


def forms(endpoint: Endpoint, effort: str, max_output: int) -> list[Json]:
    """The parameters that ask for this effort. Each form is for a model that refuses those before it."""
    is_off = effort in ("", "none")
    levels = list(dict.fromkeys([effort, _NEAREST.get(effort, effort)]))
    if endpoint.protocol == "ollama":
        return [{"think": False}] if is_off else [{"think": levels[-1]}, {"think": True}]
    if not effort:
        return [{"reasoning_effort": "none"}] if endpoint.provider == "ollama" and endpoint.protocol == "openai" else []
    if endpoint.protocol == "anthropic":
        return _anthropic(levels, max_output)
    if endpoint.protocol == "responses" or endpoint.host == "openrouter.ai":
        return [{"reasoning": {"effort": level}} for level in levels]
    usual: list[Json] = [{"reasoning_effort": level} for level in levels]
    if is_off and endpoint.host == "api.deepseek.com":
        return [{"thinking": {"type": "disabled"}}, *usual]
    if is_off and endpoint.is_own and endpoint.provider == "openai":  # llama.cpp and vLLM leave it to the template.
        return [usual[0] | {"chat_template_kwargs": {"enable_thinking": False}}, *usual]
    return usual


def _anthropic(levels: list[str], max_output: int) -> list[Json]:
    if levels[0] == "none":
        return [{"thinking": {"type": "disabled"}}, {"output_config": {"effort": "low"}}]
    adaptive: list[Json] = [
        {"thinking": {"type": "adaptive"}, "output_config": {"effort": level}} for level in levels if level != "minimal"
    ]
    budget = max_output * 3 // 4
    manual = [{"thinking": {"type": "enabled", "budget_tokens": budget}}] if budget >= LEAST_ANTHROPIC_BUDGET else []
    return [*adaptive, *manual]


def with_form(body: Json, form: Json) -> Json:
    """Anthropic's effort shares an object with the reply's schema."""
    shared = {"output_config": body.get("output_config", {}) | form["output_config"]} if "output_config" in form else {}
    return body | form | shared
