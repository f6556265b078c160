"""One way to reach a system of the user's own, and what the ways have in common."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Protocol

from tedder.core.errors import TargetError
from tedder.evals.filling import PLACEHOLDER

LARGEST_OUTPUT = 64_000_000


class Action(Protocol):
    label: str
    concurrency: int

    def wants(self, name: str) -> bool: ...

    async def __call__(self, values: Mapping[str, Any]) -> Any: ...


def names_in(template: Any) -> set[str]:
    return set(PLACEHOLDER.findall(json.dumps(template)))


def without_secrets(text: str, template: Any) -> str:
    for name in names_in(template):
        secret = os.environ.get(name[4:], "") if name.startswith("env.") else ""
        text = text.replace(secret, f"[{name[4:]}]") if len(secret) > 5 else text
    return text


def parsed(output: bytes) -> Any:
    """JSON if it is an object, a list or a string, and otherwise the text."""
    text = output.decode("utf-8-sig", "replace").strip()
    with suppress(ValueError, RecursionError):
        return json.loads(text) if text.startswith(("{", "[", '"')) else text
    return text


async def read_all(stream: Any) -> bytes:
    data = bytearray()
    while piece := await stream.read(1 << 16):
        data += piece
        if len(data) > LARGEST_OUTPUT:
            raise TargetError(f"The reply is larger than {LARGEST_OUTPUT // 1_000_000} MB. Have the target give less.")
    return bytes(data)
