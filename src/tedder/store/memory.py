"""Memories and messages, as they go into the store and come out."""

import hashlib
import json
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal, get_args

from tedder.core.regex import regex

Kind = Literal["fact", "preference", "decision", "feeling", "task", "remark", "question", "tool", "error"]
KINDS: tuple[Kind, ...] = get_args(Kind)
OF_TOOLS: tuple[Kind, ...] = ("tool", "error")

Name = str | int
"""A message's id in the chat that it came from. Of a message to ``ask``, the id of its trace."""

_SIGN = regex(r"[£$€¥%]|(?<=\w)[+#]+(?!\w)|(?<![\w-])[-−](?=[£$€¥]?\d)|[<>≤≥](?= ?\d)")


@dataclass
class Memory:
    id: int
    kind: Kind
    text: str
    user: str
    """Who said it."""
    time: str
    owner: str
    """``user:NAME``, ``channel:NAME`` or ``team``."""
    origin: str
    """The owner of the conversation in which it was said."""
    messages: list[Name] = field(default_factory=list)
    slot: str | None = None
    """What it settles, such as ``ada|home``. Of a tool's use, the tool."""
    value: str | None = None
    replaced_by: int | None = None
    due: str | None = None
    done: str | None = None
    score: float | None = None
    """How well it matched a search."""

    @property
    def key(self) -> str:
        return f"memory:{self.id}"


@dataclass
class Draft:
    """A memory to be stored. One with the digest of a current memory only adds its message to that."""

    kind: Kind
    text: str
    language: str
    terms: bytes
    digest: bytes | None = None
    slot: str | None = None
    value: str | None = None
    denies: bool = False
    due: str | None = None
    embedder: str | None = None
    vector: bytes | None = None


@dataclass
class Message:
    owner: str
    user: str
    """Of a reply, whom it went to."""
    name: Name
    time: float
    text: str
    is_reply: bool = False
    trace: str | None = None
    id: int = 0
    exported: dict[str, Any] | None = None
    """If it is a line of an export: the fields of the memory that it stands for."""

    @property
    def key(self) -> str:
        return f"message:{self.id}"

    @property
    def digest(self) -> bytes:
        return digest_of(self.name, self.user, self.text, self.is_reply)


def digest_of(*parts: object) -> bytes:
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=16).digest()


def trace_prefix(name: Name) -> str:
    """Opens the ids of the traces that answer a chat's message, so that they can be found when it is deleted."""
    return digest_of(name).hex()[:12]


def signs(text: str) -> list[str]:
    """What tells "$5" from "€5" and "C++" from "C#", though their words are the same."""
    return _SIGN.findall(text)


def iso_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()
