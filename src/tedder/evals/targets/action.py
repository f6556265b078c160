"""One way to reach a system of the user's own, and what the ways have in common."""

import asyncio
import codecs
import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Protocol

from tedder.core.errors import TargetError
from tedder.core.regex import regex
from tedder.documents.encoding import decode
from tedder.evals.placeholders import PLACEHOLDER

LARGEST_OUTPUT = 64_000_000
_SUPERSETS = {"iso8859-1": "cp1252", "gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
"""What servers mean by these names, and browsers read them as."""
_KEY_NAME = regex("key|token|secret|pass|auth|cred", re.I)
_KEY_SHAPE = regex(r"[\w.+=-]{20,}")


class Action(Protocol):
    label: str
    concurrency: int

    @property
    def sends_everything(self) -> bool:
        """Whether all the values go as one JSON object, since no template places them."""

    def wants(self, name: str) -> bool: ...

    async def __call__(self, values: Mapping[str, Any]) -> Any: ...


def names_in(template: Any) -> set[str]:
    return set(PLACEHOLDER.findall(json.dumps(template)))


def text_of(output: bytes, charset: str | None = None) -> str:
    """In the charset that was declared. It is guessed only if there is none, or the bytes cannot be in it."""
    with suppress(LookupError, ValueError):
        name = codecs.lookup(charset or "").name
        return output.decode(_SUPERSETS.get(name, name)).removeprefix("\ufeff")
    return decode(output)


def without_secrets(text: str, template: Any, only_keys: bool = False) -> str:
    """Without the variables that the template names. In an answer, a city or a tenant must stay."""
    for name in (name.removeprefix("env.") for name in names_in(template) if name.startswith("env.")):
        value = os.environ.get(name, "").strip()
        if len(value) > 5 and (not only_keys or _KEY_NAME.search(name) or _KEY_SHAPE.fullmatch(value)):
            text = text.replace(value, f"[{name}]")
    return text


def complaint(output: str, template: Any) -> str:
    """What a system said as it failed, on one line."""
    return " ".join(without_secrets(output, template).split()) or "(it gave no reason)"


def parsed(output: str, template: Any) -> Any:
    """JSON if it is an object, a list or a string, and otherwise the text.

    A broken object, or one after log lines, is not graded as text, in which its evidence would pass for the answer.
    """
    text = without_secrets(output, template, only_keys=True).strip()
    with suppress(ValueError, RecursionError):
        if text.startswith(("{", "[", '"')):
            return json.loads(text)
    if re.match(r'\{\s*"', text):
        return {"invalid JSON": text}
    with suppress(ValueError, RecursionError):
        last = json.loads(text.rpartition("\n")[2])
        if isinstance(last, dict) and "answer" in last:
            return last
    return text


async def read_all(stream: Any) -> bytes:
    data = bytearray()
    while piece := await stream.read(1 << 16):
        data += piece
        if len(data) > LARGEST_OUTPUT:
            raise TargetError(f"The reply is larger than {LARGEST_OUTPUT // 1_000_000} MB. Have the target give less.")
    return bytes(data)


async def call_within(seconds: float, action: Action, values: Mapping[str, Any]) -> Any:
    try:
        async with asyncio.timeout(seconds):
            return await action(values)
    except TimeoutError:
        raise TargetError(f"{action.label} gave no reply in {seconds:g} s. Raise request_seconds.") from None
