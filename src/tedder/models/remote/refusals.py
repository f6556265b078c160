"""Which parameter of a request a server has refused, if the call can do without it."""

import re

from tedder.core.regex import regex
from tedder.models.remote.chat import Json
from tedder.models.remote.endpoint import Endpoint
from tedder.models.remote.failures import Failure

EFFORT = "effort"
"""Stands for whichever parameters ask for the reasoning effort."""

_OPTIONAL = {
    "stream_options": "stream_options|include_usage",
    "temperature": "temperature",
    "top_p": "top_p",
    "frequency_penalty": "frequency_penalty",
    "presence_penalty": "presence_penalty",
    "seed": "seed",
    "include": "encrypted.content",
    "response_format": "response.format|json.schema|structured output|grammar",
    "text": "text.format|response.format|json.schema|structured output",
    "output_config": "output.config(?!.effort)|output.format|structured output",
    "format": "format|schema",
    "tool_choice": "tool_choice",
    "tools": r"(?<![a-z])tools?(?![a-z_])|function.call",
    EFFORT: "^(?!.*(?:signature|block|passed back)).*(?:reasoning|effort|think|output.config|chat_template_kwargs)",
    "stream": r"\bstream",
}
"""Each with the words in which servers refuse it."""
_UNKNOWN = regex(r"unsupported|not support|unrecogni[sz]ed|unknown|not permitted|deprecated|instead", re.I)
_LIMIT = regex(r"max.?(?:output.?|completion.?)?tokens|num_predict", re.I)
_TOO_HIGH = regex(r"too (?:large|high)|at most|maximum|exceed|less than|range|fewer|\d > \d", re.I)


def refused_parameter(failure: Failure, body: Json, endpoint: Endpoint, asks_effort: bool) -> str | None:
    if failure.status not in (400, 404, 422, 500, 501) or not failure.is_free or failure.is_too_long:
        return None
    said = failure.said.replace(endpoint.name, " ") if len(endpoint.name) > 3 else failure.said
    if endpoint.protocol == "openai" and "max_tokens" in body and "max_tokens" in said and _UNKNOWN.search(said):
        return "max_tokens"
    sent = {name for name, value in body.items() if value is not False} | ({EFFORT} if asks_effort else set())
    if "format" not in body.get("output_config", ()):
        sent.discard("output_config")
    for name, words in _OPTIONAL.items():
        if name in sent and (name == "tools" or failure.status in (400, 422)) and re.search(words, said, re.I):
            return name if _may_drop(name, body, endpoint.protocol) else None
    return None


def refuses_length(failure: Failure) -> bool:
    """Whether the limit on the reply is higher than the model, or the account's credit, allows."""
    return failure.status in (400, 402, 422) and bool(_LIMIT.search(failure.said) and _TOO_HIGH.search(failure.said))


def _may_drop(name: str, body: Json, protocol: str) -> bool:
    if name == "tool_choice":
        return protocol != "anthropic"
    if name == "tools":
        kinds = {each.get("role") or each.get("type") for each in body.get("messages") or body["input"]}
        return protocol != "anthropic" and kinds.isdisjoint(("tool", "function_call_output"))
    return True
