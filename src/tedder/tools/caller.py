"""Who is calling a tool, and all that a tool may reach for them."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from tedder.answers.context import Context
from tedder.core.answer import Answer
from tedder.core.scope import Scope
from tedder.core.settings import Settings
from tedder.core.trace import DERIVED, Trace
from tedder.jobs.scheduler import Scheduler
from tedder.memory.book import MemoryBook
from tedder.memory.conversation import Conversation
from tedder.memory.todos import Todos
from tedder.store.memory import Memory
from tedder.store.messages import ABOUT_PASTED

PENDING_SECONDS = 900


@dataclass(frozen=True)
class Caller:
    """Everything here is confined to the caller's conversation."""

    context: Context
    may_schedule: bool = False
    """Even though no person has just spoken."""

    @property
    def conversation(self) -> Conversation:
        return self.context.conversation

    @property
    def scope(self) -> Scope:
        return self.conversation.scope

    @property
    def user(self) -> str:
        return self.scope.user

    @property
    def channel(self) -> str | None:
        return self.scope.channel

    @property
    def settings(self) -> Settings:
        return self.memory.settings

    @property
    def trace(self) -> Trace:
        return self.conversation.trace

    @property
    def memory(self) -> MemoryBook:
        return self.conversation.book

    @property
    def schedule(self) -> Scheduler:
        return self.conversation.scheduler

    @property
    def todos(self) -> Todos:
        return Todos(self.memory, self.now, self.conversation.message if self.conversation.is_attended else None)

    def now(self) -> datetime:
        """In the user's time zone."""
        return self.schedule.now()

    def days_ago(self, days: int) -> str:
        """As times are stored, and between a day and ten years back."""
        now = datetime.fromtimestamp(self.now().timestamp(), UTC)
        return (now - timedelta(min(max(days, 1), 3650))).isoformat()

    def shows(self, memories: Iterable[Memory]) -> None:
        """A tool whose result holds memories says so, or forgetting them would leave their words in the trace."""
        texts = [(each.key, text) for each in memories for text in {each.text, each.value or each.text}]
        self.trace.note("shown", recalled=[{"id": key, "text": text} for key, text in texts])

    def shows_derived(self, text: str) -> None:
        """For a result that may hold any memory in any form. Forgetting any strikes it out."""
        self.trace.note("shown", recalled=[{"id": DERIVED, "text": text}] if text else [])

    def asks(self, question: str, missing: str) -> Answer:
        """For an argument that the request lacks. The user's next message may supply it."""
        self.trace.note("pending", missing=missing)
        return Answer(question, status="ambiguous")


def last_steps(conversation: Conversation, if_asking: bool = False) -> dict[str, dict[str, Any]]:
    """Those of the reply that this user has just been given, by name."""
    if not (conversation.is_on and conversation.is_attended):
        return {}
    store = conversation.book.store
    last = next(iter(store.messages.newest(conversation.scope, 1, conversation.scope.user)), None)
    if not (last and last.is_reply and last.trace and time.time() - last.time < PENDING_SECONDS):
        return {}
    if if_asking and "?" not in last.text and last.text != ABOUT_PASTED:
        return {}
    return {step["name"]: step for step in getattr(store.traces.get(conversation.scope, last.trace), "steps", ())}
