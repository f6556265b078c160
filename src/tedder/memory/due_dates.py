"""The day on which a todo is due, and the words that name it."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from tedder.core.errors import UsageError
from tedder.core.regex import regex
from tedder.jobs.times.parser import read_when, split_when
from tedder.jobs.times.phrases import phrases_from, slots_of
from tedder.store.memory import Draft, Memory

_LEAD = regex(r"\b(?:due(?: on| by| for)?|by|before|for|on)\b:? ", re.I)
_ONE_DAY = {"day", "numeric", "weekdays", "dates"}
_REPEATING = {"every", "period", "plural"}


def due_day(words: str | None, now: datetime) -> str | None:
    """Of a date, or of words such as "on Friday". "none" is no day. Raises UsageError."""
    if words is None or words.strip().lower() in ("", "none"):
        return None
    # From the day's start, so that "today" has not passed.
    when = read_when(words, now if words.lstrip().lower().startswith("in ") else now.replace(hour=0, minute=0))
    if when.at is None or when.every:
        raise UsageError("A todo is due once. For something that repeats, ask for a reminder.")
    return when.at.astimezone(now.tzinfo).date().isoformat()


def split_due(text: str, now: datetime) -> tuple[str, str]:
    """The words that say when something is due, or ""; and the rest. A day may open or close it, after "for" too."""
    for lead in _LEAD.finditer(text):
        phrases = phrases_from(text.replace(": ", ", "), lead.end())  # A number before a colon is taken for an hour.
        slots = slots_of(phrases)
        if not slots.keys() & _ONE_DAY or slots.keys() & _REPEATING:
            continue
        before, after = text[: lead.start()].rstrip(" ,(-–"), text[phrases[-1].end :].rstrip(" .)")
        opens = not before and re.match(r" ?[,:–-]| to ", after)
        if opens or not after:
            return text[lead.end() : phrases[-1].end], before or re.sub(r"^[ ,:–-]*(?:to )?", "", after)
    words, rest = split_when(text, now)
    if not words:
        return "", text
    return re.sub(r"(?i)^(?:due )?(?:by|before|for|due) ", "", words), re.sub(r"(?i) (?:by|before|for|due)$", "", rest)


def dated(draft: Draft, now: Callable[[], datetime]) -> Draft:
    """A task that names its day is due on it. An hour, and a day that cannot be read, stay among its words."""
    if draft.kind == "task" and draft.value:
        words, rest = split_due(draft.value, moment := now())
        with suppress(UsageError):
            has_hour = slots_of(phrases_from(words, 0)).keys() & {"clock", "part"}
            if rest and (day := due_day(words, moment)):
                return replace(draft, value=draft.value if has_hour else rest, due=day)
    return draft


def corrected(old: Memory, new: Draft, now: Callable[[], datetime]) -> Draft:
    """A todo in new words, however they read alone. It keeps its day unless they name another."""
    value = new.value if new.kind == "task" and new.value else new.text
    kept = replace(new, kind="task", slot=None, denies=False, value=value, due=old.due)
    named, named_before = split_due(value, now())[0], split_due(old.text, now())[0]
    if named.casefold() != named_before.casefold():
        return dated(kept, now)
    # The same "tomorrow" is still the day that it was.
    return kept if named_before in (old.value or old.text) else replace(kept, value=split_due(value, now())[1])
