"""The one moment that words name."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

from tedder.core.errors import UsageError
from tedder.jobs.times.clock import clocks
from tedder.jobs.times.days import DAY_SLOTS, Slots, days_named, only, refuse
from tedder.jobs.times.words import DAY, duration
from tedder.jobs.times.zones import instant, wall_clock, zone_named

LATER = timedelta(hours=3)


def moment_named(slots: Slots, now: datetime) -> datetime:
    """The moment that the slots name, in UTC. It may be in the past."""
    zone = zone_named(slots["zone"]) if "zone" in slots else now.tzinfo or UTC
    now = now.astimezone(UTC)
    if "iso" in slots:
        only(slots, "iso")
        return _iso(slots["iso"]).astimezone(UTC)
    if "ago" in slots:
        return now
    refuse(slots, "opens", "past", "starting")
    if not slots.keys() & DAY_SLOTS:
        refuse(slots, "shift")
    elif slots.get("day") != "today":
        refuse(slots, "later")
    if "delay" in slots and (seconds := duration(slots["delay"])[1]) % DAY and not duration(slots["delay"])[0]:
        only(slots, "delay")
        return now + timedelta(seconds=seconds)
    if not slots.keys() & (DAY_SLOTS | {"clock", "part", "later"}):
        raise UsageError("That names no day and no time. Add one, such as 'tomorrow at 9'.")
    today = wall_clock(now, zone).date()
    moments = [moment for day in days_named(slots, today) for moment in _on(day, slots, now, zone)]
    return next((moment for moment in moments if moment > now), moments[-1])


def _on(day: date, slots: Slots, now: datetime, zone: tzinfo) -> list[datetime]:
    wall = wall_clock(now, zone)
    if "exact" in slots:
        only(slots, "numeric exact zone weekdays")
        return [instant(_iso(f"{day} {slots['exact']}"), zone)]
    if "later" in slots and not slots.keys() & {"clock", "part"}:
        only(slots, "later day")
        return [_later_today(now, zone)]
    meanings, *others = clocks(slots)
    if others:
        raise UsageError("That names several times. Give one, or start with 'every day'.")
    # With no day, or today, a bare hour is the next such time to come.
    is_open = not slots.keys() & DAY_SLOTS or (day == wall.date() and "day" in slots)
    walls = [datetime.combine(day, each) for each in (sorted(meanings) if is_open else meanings[:1])]
    if slots.keys() & DAY_SLOTS and _is_after_midnight(slots, meanings[0], wall):
        walls = [each + timedelta(days=1) for each in walls]
    if "clock" not in slots and slots.get("day", "").startswith(("this", "toni")) and _is_during(walls[0], wall):
        return [now + timedelta(minutes=30)]
    # Today, by name or by date, has not passed just because its usual hour has.
    is_dated = slots.keys() & {"day", "numeric"} or {"dates", "month"} <= slots.keys()
    if is_dated and day == wall.date() and not slots.keys() & {"clock", "part"} and walls[0] <= wall:
        return [_later_today(now, zone)]
    return [instant(each, zone) for each in walls]


def _later_today(now: datetime, zone: tzinfo) -> datetime:
    midnight = instant(datetime.combine(wall_clock(now, zone).date() + timedelta(days=1), time()), zone)
    return now + min(LATER, (midnight - now) / 2)


def _is_after_midnight(slots: Slots, clock: time, wall: datetime) -> bool:
    """Whether a time falls on the next day, as midnight on Friday and Friday night at 1 do."""
    part = slots.get("part", "")
    if part.startswith("toni") and wall.time() < clock:
        return False
    return clock.hour < 5 and ("night" in part or "nite" in part or "midnight" in slots.get("clock", ""))


def _is_during(usual: datetime, wall: datetime) -> bool:
    """Whether the named part of the day is still going on. At 21:00 it is still "tonight"."""
    return usual <= wall and wall.hour < (usual.hour + 3 if usual.hour < 18 else 24)


def _iso(text: str) -> datetime:
    try:
        return datetime.fromisoformat(f"{text[:10]}T{text[11:].replace(' ', '').upper()}")
    except ValueError as error:
        raise UsageError(f"There is no such date and time as {text.upper()!r} ({error}). Correct it.") from error
