"""A new time for a job, which keeps what its words leave unsaid: "at 10" keeps the day, and "Friday" the hour."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, time

from tedder.core.errors import UsageError
from tedder.jobs.times.clock import clocks
from tedder.jobs.times.days import Slots
from tedder.jobs.times.parser import read_when
from tedder.jobs.times.phrases import phrases_from, slots_of
from tedder.jobs.times.when import When
from tedder.jobs.times.words import DAY
from tedder.jobs.times.zones import instant

_HOUR_SLOTS = {"clock", "part"}
_ONCE_A_DAY = re.compile(r"\d+ \d+ (?P<days>.+)")
_WEEKLY = re.compile(r"\d+ \d+ \* \* \d")


def moved(old: When, due: datetime, text: str, now: datetime) -> When:
    """``due`` is when it would have run next. It and ``now`` are in the user's zone. Raises UsageError."""
    text = " ".join(text.split())
    said, slots = read_when(text, now), slots_of(phrases_from(text, 0))
    has_hour = _ONCE_A_DAY.fullmatch(old.cron) if old.cron else not (old.every or 0) % DAY
    if not (slots and has_hour) or slots.keys() & {"delay", "later", "iso", "exact", "zone"}:
        return said
    if slots.keys() <= _HOUR_SLOTS:
        return _at_hour(old, due, _nearest_hour(slots, due), now) or said
    if not slots.keys() & _HOUR_SLOTS:
        with suppress(UsageError):  # As in "every hour", or "today" once that hour has passed.
            said = read_when(f"{text} at {due:%I:%M}{'am' if due.hour < 12 else 'pm'}", now)
    if said.at and _WEEKLY.fullmatch(old.cron or "") and slots.keys() - _HOUR_SLOTS == {"weekdays"}:
        first = said.at.astimezone(now.tzinfo)
        return When(cron=f"{first.minute} {first.hour} * * {first.isoweekday() % 7}")
    return said


def _nearest_hour(slots: Slots, due: datetime) -> time:
    """From 17:00, "at 6" is 18:00."""
    return min(clocks(slots)[0], key=lambda each: abs(datetime.combine(due.date(), each, due.tzinfo) - due))


def _at_hour(old: When, due: datetime, hour: time, now: datetime) -> When | None:
    """None if that has passed on its day."""
    if daily := _ONCE_A_DAY.fullmatch(old.cron or ""):
        return When(cron=f"{hour.minute} {hour.hour} {daily['days']}")
    at = instant(datetime.combine(due.date(), hour), now.tzinfo or UTC)
    return replace(old, at=at) if old.every or at > now else None
