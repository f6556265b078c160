"""What can be read from a message."""

from dataclasses import dataclass
from typing import Literal

ClaimKind = Literal["fact", "preference", "decision", "feeling", "task"]
Intent = Literal["small_talk", "statement", "remember", "forget", "recite", "other"]
Courtesy = Literal["greeting", "how_are_you", "thanks", "farewell", "who_are_you", "other"]


@dataclass(frozen=True)
class Claim:
    """One thing worth keeping."""

    kind: ClaimKind
    text: str
    """A clause of the message, in the speaker's words."""
    slot: str | None = None
    """What it settles, such as ``ada|home``. A slot holds one value, so a later claim replaces an earlier one."""
    value: str | None = None
    """The words of ``text`` that fill the slot. Of a task, what is to be done."""
    denies: bool = False
    """It says that ``value`` does not hold, and so replaces only a claim of that value."""
    is_for_team: bool = False
    """The speaker asked for it to be shared."""


@dataclass(frozen=True)
class Utterance:
    """A message's intent and claims. ``other`` is a question or a request, which may have claims beside it."""

    intent: Intent
    claims: tuple[Claim, ...] = ()
    topic: str = ""
    """What to forget or recite, in the speaker's words. ``me`` is the speaker, and ``that`` the last thing said."""
    courtesy: Courtesy = "other"
    question: str = ""
    """Where claims stand beside a question, that question alone."""


@dataclass(frozen=True)
class Wanted:
    """A slot that a question asks for."""

    slot: str
    is_past: bool = False
    """It asks what held before."""
