"""The rule that words name: cron where cron can say it, or else a period from a first time."""

import re
from datetime import UTC, datetime, timedelta

from tedder.core.errors import UsageError
from tedder.jobs.times.clock import clocks, meanings, minutes_in
from tedder.jobs.times.cron import checked_cron
from tedder.jobs.times.days import DAY_SLOTS, Slots, days_of_month, is_last, only, refuse
from tedder.jobs.times.once import moment_named
from tedder.jobs.times.when import When
from tedder.jobs.times.words import DAY, DURATION, compiled, duration, month_number, number, weekday_numbers
from tedder.jobs.times.zones import instant, wall_clock

_ADVERBS = {"daily": "day", "everyday": "day", "annually": "year", "half-hourly": "half hour"}
_ALWAYS = "every period plural clock part "


def is_repeat(slots: Slots) -> bool:
    if slots.keys() & {"every", "period", "plural"}:
        return True
    if "monthly" in slots:
        # "The end of the month" is this month's, but "the last day of the month" is a rule.
        return slots["monthly"].startswith(("every", "each")) or slots.get("dates") not in ("end", "start", "beginning")
    days = slots.get("weekdays", "")
    if slots.keys() & {"which", "span"}:
        return False
    return days.endswith(("days", "ends", "nights")) or (days != "weekend" and len(weekday_numbers(days)) > 1)


def period_of(text: str) -> tuple[float, float]:
    """The length of a period, as months and seconds."""
    words = re.sub(r"^(once )?(every |each |an? |per )?(single )?", "", _ADVERBS.get(text, text)).removesuffix("ly")
    if compiled(DURATION).fullmatch(words):
        return duration(words)
    *count, unit = words.split()
    if not count and text != "every second" and unit in ("other", "2nd", "alternate"):
        return 0, 14 * DAY
    times = number(" ".join(count)) if count else 1
    return (3 * times, 0) if unit == "quarter" else duration(f"{times} {unit}")


def rule_named(slots: Slots, now: datetime) -> When:
    if "zone" in slots:
        raise UsageError("A repeating time cannot name a zone of its own. Leave it out, and set the job's time zone.")
    if slots.get("period") == "every second" and "weekdays" in slots:
        slots = slots | {"period": "every other"}
    months, seconds = period_of(slots["period"]) if "period" in slots else (0, 0)
    if "period" in slots and not months and seconds < 60:
        raise UsageError("A job can repeat at most once a minute. Give a longer period.")
    if months and (seconds or months % 1 or 12 % months):
        raise UsageError("Months differ in length. Repeat every 1, 2, 3, 4, 6 or 12 months, or give it in weeks.")
    if seconds % DAY:
        return _within_days(slots, round(seconds), now)
    if seconds not in (0, DAY, 7 * DAY):
        return _by_days(slots, round(seconds), now)
    fields = _calendar(slots, int(months), seconds == 7 * DAY, now)
    return When(cron=checked_cron(f"{_times(slots)} {fields}", now))


def _times(slots: Slots) -> str:
    if "night" in slots.get("weekdays", ""):
        slots = {"part": "night"} | slots
    times = {each[0] for each in clocks(slots)}
    minutes, hours = {each.minute for each in times}, {each.hour for each in times}
    if len(minutes) * len(hours) != len(times):
        raise UsageError("One schedule cannot hold times with different minutes. Make a job for each.")
    return f"{_field(minutes)} {_field(hours)}"


def _calendar(slots: Slots, months: int, weekly: bool, now: datetime) -> str:
    """The day, month and weekday fields."""
    if not (months or slots.keys() & {"dates", "place"}):
        only(slots, _ALWAYS + "weekdays")
        return f"* * {_weekdays(slots, str(now.isoweekday() % 7) if weekly else '*')}"
    if "period" in slots and not months:
        refuse(slots, "dates", "place")
    allowed = _ALWAYS + "monthly " + ("month " if months != 1 else "")
    first = (
        month_number(slots["month"]) if "month" in slots else 1 if "quarter" in slots.get("period", "") else now.month
    )
    step = months or (12 if "month" in slots else 1)
    month = "*" if step == 1 else _field({(first - 1 + each) % 12 + 1 for each in range(0, 12, step)})
    if "place" in slots:
        only(slots, allowed + "place weekdays")
        return f"* {month} {_weekdays(slots)}{'L' if is_last(slots['place']) else '#' + str(number(slots['place']))}"
    only(slots, allowed + "dates")
    if "dates" not in slots:
        # Cron would skip the months that have no such day.
        return f"{1 if 'quarter' in slots['period'] else 'L' if now.day > 28 and step < 12 else now.day} {month} *"
    if is_last(slots["dates"]) and "weekend" not in slots["dates"]:
        return f"{'LW' if weekday_numbers(slots['dates']) else 'L'} {month} *"
    if "weekend" in slots["dates"]:
        refuse(slots, "dates")
    return f"{_field(set(days_of_month(slots['dates'])))} {month} *"


def _within_days(slots: Slots, seconds: int, now: datetime) -> When:
    if seconds % 60 == 0 and 3600 % seconds == 0 and seconds < 3600:
        only(slots, "period every weekdays opens closes")
        minute = "*" if seconds == 60 else f"*/{seconds // 60}"
        return When(cron=f"{minute} {_hours(slots, 0)} * * {_weekdays(slots)}")
    if seconds % 3600 == 0 and DAY % seconds == 0 and "starting" not in slots:
        only(slots, "period every weekdays opens closes past")
        minutes = minutes_in(slots.get("past", ""))
        return When(cron=checked_cron(f"{minutes} {_hours(slots, seconds // 3600)} * * {_weekdays(slots)}", now))
    if "starting" in slots and (start := _start(slots)):
        return When(at=moment_named(start, now), every=seconds)
    only(slots, "period starting")
    return When(at=now.astimezone(UTC).replace(microsecond=0) + timedelta(seconds=seconds), every=seconds)


def _hours(slots: Slots, step: int) -> str:
    """Cron's field of hours. A ``step`` of 0 is for jobs that fire all through each hour but the closing one."""
    if "opens" not in slots:
        return f"*/{step}" if step > 1 else "*"
    opens, closes = meanings(slots["opens"])[0], meanings(slots["closes"])
    close = min((each for each in closes if each > opens), default=closes[0])
    if opens.minute or close.minute:
        raise UsageError("A job's hours must start and end on the hour. Write them like 'between 9 and 17'.")
    length = (close.hour - opens.hour) % 24 or 24
    return _field({(opens.hour + each) % 24 for each in range(0, length + bool(step), step or 1)})


def _by_days(slots: Slots, seconds: int, now: datetime) -> When:
    if "starting" not in slots:
        only(slots, "" if seconds % (7 * DAY) else "weekdays", DAY_SLOTS)
    start = _start(slots)
    if not slots.keys() & (DAY_SLOTS | {"starting", "clock", "part"}):
        start["delay"] = f"{seconds // DAY} days"
    clock = clocks(slots)[0][0]
    if len(clocks(slots)) == 1:
        start["clock"] = f"{clock:%H}h{clock:%M}"
    first, zone = moment_named(start, now), now.tzinfo or UTC
    if (wall := wall_clock(first, zone)).time() != clock and first > now:
        # Clocks jump over the first time, and all later ones would copy the shifted hour.
        first = instant(datetime.combine(wall.date(), clock) - timedelta(seconds=seconds), zone)
    return When(at=first, every=seconds)


def _start(slots: Slots) -> Slots:
    return {name: words for name, words in slots.items() if name not in ("period", "every", "starting", "plural")}


def _weekdays(slots: Slots, otherwise: str = "*") -> str:
    return _field({(day + 1) % 7 for day in weekday_numbers(slots.get("weekdays", ""))}) or otherwise


def _field(values: set[int]) -> str:
    if len(values) > 4 and max(values) - min(values) == len(values) - 1:
        return f"{min(values)}-{max(values)}"
    return ",".join(map(str, sorted(values)))
