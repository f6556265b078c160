"""Todos: ``Tedder.todos``. They are memories of the kind ``task``, and so are seen and forgotten as memories are."""

import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from tedder.core import advice
from tedder.core.errors import UsageError
from tedder.memory.book import MemoryBook
from tedder.memory.drafts import LONGEST_MEMORY, draft
from tedder.memory.due_dates import due_day
from tedder.memory.history import storable
from tedder.memory.likeness import gist, is_same, is_within, meant
from tedder.store.memory import Draft, Memory, Message


@dataclass(frozen=True)
class Todo:
    id: int
    text: str
    user: str
    due: str | None
    """A date."""
    done: str | None
    memory: Memory = field(compare=False, repr=False)

    def __str__(self) -> str:
        return f"{self.id}. {self.text}{f' (due {self.due})' if self.due else ''}{' (done)' if self.done else ''}"

    def plain(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "memory"}


Found = list[Todo]


@dataclass(frozen=True)
class Todos:
    """The todos of one conversation. ``message`` is what asked for a change, if a message did."""

    book: MemoryBook
    now: Callable[[], datetime]
    message: Message | None = None

    def add(self, text: str, due: str | None = None) -> Todo:
        """Add a todo, unless it is on the list for that day. ``due`` is a date, or words such as "on Friday"."""
        book, new = self.book, self._draft(text, due)
        alike = [each for each in self.list() if is_same(each.text, new.text)]
        if same := [each for each in alike if new.due in (None, each.due)]:
            return same[0]
        if undated := [each for each in alike if each.due is None]:
            return self._changed(undated[0], due=new.due)
        message = self.message or Message(
            book.scope.owner, book.scope.user, secrets.token_hex(6), time.time(), new.text
        )
        changes = book.store.memory_changes
        made = changes.add(message, [new]) if message.id else changes.hear([(message, [new])])[0]
        if not made:
            raise UsageError("The request has been forgotten meanwhile. Ask again.")
        return _todo(book.get(made[0].memory))

    def list(self, *, done: bool = False, everyone: bool = False) -> Found:
        """The open ones, those due soonest first; with ``done``, the finished ones too."""
        scope = self.book.scope
        user = None if everyone else scope.user
        found = self.book.store.memories.newest(scope, kinds=["task"], user=user, undone=not done, own=True)
        return sorted(map(_todo, found), key=lambda each: (bool(each.done), each.due or "z", each.id))

    def matching(self, words: str, among: Sequence[Todo]) -> Found:
        return meant(words, {each: each.text for each in among}, lambda each: each.id)

    def change(self, todo_id: int, text: str | None = None, due: str | None = None) -> Todo:
        """Change a todo's words or date. A ``due`` of "none" takes the date away."""
        old = self._get(todo_id)
        if text is not None and old.user != self.book.scope.user:
            raise UsageError(f"Todo {old.id} is in {old.user}'s words. Remove it, and add your own.")
        new = self._draft(old.text if text is None else text, due)
        values = vars(replace(new, due=old.due if due is None else new.due))
        return self._changed(old, **{name: value for name, value in values.items() if name != "denies"})

    def finish(self, todo_id: int, done: bool = True) -> Todo:
        return self._changed(self._get(todo_id), done=time.time() if done else None)

    def remove(self, todo_id: int) -> Todo:
        """Take a todo off the list. It stays in the memories' history."""
        return self._changed(self._get(todo_id), replaced_by=todo_id)

    def closed(self) -> Found:
        """Everyone's that are finished or removed, the newest first."""
        found = self.book.store.memories.newest(self.book.scope, kinds=["task"], history=True, own=True)
        return [_todo(each) for each in found if each.replaced_by == each.id or (each.done and not each.replaced_by)]

    def restore(self, todo_id: int) -> Todo:
        """Put a removed todo back, as it was."""
        old = next((each for each in self.closed() if each.id == todo_id), None) or self._get(todo_id)
        return self._changed(old, replaced_by=None)

    def finished_by(self, statement: str) -> Found:
        """The open todos whose words are all, in their order, in a statement such as "I renewed my passport".

        One deed finishes one todo: of those that say the same or less, the fullest and then the one due first.
        """
        said, found = gist(statement), list[Todo]()
        for each in sorted(self.list(), key=lambda each: -len(gist(each.text))):
            own = gist(each.text)
            if len(own) > 1 and is_within(own, said) and not any(is_within(own, gist(other.text)) for other in found):
                found.append(each)
        return found

    def _get(self, todo_id: int) -> Todo:
        for each in self.list(done=True, everyone=True):
            if each.id == todo_id:
                return each
        raise UsageError(f"There is no todo {todo_id} here. {advice.SEE_TODOS}")

    def _changed(self, old: Todo, **values: object) -> Todo:
        self.book.store.memory_changes.alter(old.memory, **values)
        return _todo(self.book.get(old.id))

    def _draft(self, text: str, due: str | None) -> Draft:
        text = " ".join(storable(text).split())
        if not 0 < len(text) <= LONGEST_MEMORY:
            raise UsageError(f"The todo has {len(text):,} characters. It must have from 1 to {LONGEST_MEMORY:,}.")
        day = due_day(due, self.now())
        new = replace(draft("task", text, self.book.scope.user), value=text, digest=None, due=day)
        self.book.keeper.prepare([new], self.book.scope.user)
        return new


def _todo(memory: Memory) -> Todo:
    return Todo(memory.id, memory.value or memory.text, memory.user, memory.due, memory.done, memory)
