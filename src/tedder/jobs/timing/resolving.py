"""Put the phrases of a time together."""

import calendar
import re
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta

from tedder.core.dates import MONTHS
from tedder.core.errors import UsageError
from tedder.jobs.timing.phrases import LENGTH, WEEKDAY, Phrase, number_of
from tedder.jobs.timing.when import DAY, DAY_NAMES, When

USUAL_HOUR = 9
PART_HOURS = {"morning": 9, "afternoon": 15, "evening": 19, "night": 21}
LATER = timedelta(hours=3)
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": DAY, "w": 7 * DAY, "f": 14 * DAY}
_ADVERBS = {"ho": "hour", "da": "day", "ev": "day", "ni": "day", "we": "week", "fo": "fortnight", "mo": "month"}
_ORDINALS = {"first": "1", "second": "2", "third": "3", "fourth": "4", "last": "L"}

Groups = dict[str, str]


@dataclass
class Parts:
    now: datetime
    day: date | None = None
    day_of_month: tuple[int | None, int] | None = None
    """The month and the day, where the year or the month is left to be the next."""
    weekdays: list[int] = field(default_factory=list)
    monthly: tuple[str, str] | None = None
    """The day and weekday fields of cron."""
    period: tuple[float, str] | None = None
    delay: float | None = None
    clock: tuple[int, int] | None = None
    is_sure_of_half: bool = False
    part: str | None = None
    is_later: bool = False
    is_next_week: bool = False
    _seen: set[str] = field(default_factory=set)

    def take(self, phrase: Phrase) -> None:
        groups = {name: value.lower() for name, value in phrase.match.groupdict().items() if value}
        if phrase.kind == "unclear" or phrase.kind in self._seen:
            fault = "could be two different days" if phrase.kind == "unclear" else "is a second time"
            raise UsageError(f'{phrase.match[0]!r} {fault}. Give one time, such as "3 April at 9", or cron.')
        self._seen.add(phrase.kind)
        getattr(self, f"_take_{phrase.kind}")(groups)

    def when(self) -> When:
        if self.delay is not None:
            if self.clock or self.part or self.period or self.weekdays or self.day or self.day_of_month:
                raise UsageError("That is both a delay and a time. Give one of them.")
            return When(at=(self.now.astimezone(UTC) + timedelta(seconds=self.delay)).astimezone(self.now.tzinfo))
        return self._repeating(*self.period) if self.period else When(at=self._first())

    def _take_monthly(self, groups: Groups) -> None:
        nth, day = _ORDINALS.get(groups["nth"]) or groups["nth"][:-2], groups.get("day", "day")
        self.monthly = (nth, "*") if day == "day" else ("*", f"{_weekday(day)}{'L' if nth == 'L' else f'#{nth}'}")
        self.period = 1, "month"
        if nth != "L" and not 0 < int(nth) <= (31 if day == "day" else 5):
            raise ValueError("no month has that day")

    def _take_period(self, groups: Groups) -> None:
        unit = groups.get("unit") or _ADVERBS.get(groups["adverb"][:2], "year")
        self.period = 2 if "other" in groups else number_of(groups.get("amount", "1")), unit
        self.part = "night" if groups.get("adverb") == "nightly" else self.part

    def _take_days(self, groups: Groups) -> None:
        said = groups["days"]
        days = [_weekday(each) for each in re.findall(rf"\b{WEEKDAY}", said)]
        if re.search(r" to | through |-", said) and len(days) == 2:
            days = [(days[0] + step) % 7 for step in range((days[1] - days[0]) % 7 + 1)]
        days += [0, 6] if "weekend" in said else [1, 2, 3, 4, 5] if said.startswith(("week", "work")) else []
        self.weekdays, self.is_next_week = sorted(set(days)), self.is_next_week or "next" in groups
        if "every" in groups or re.search(r"(?:day|end)s\b", said) or (len(days) > 1 and "weekend" not in said):
            self.period = self.period or (2 if "other" in groups else 1, "week")

    def _take_delay(self, groups: Groups) -> None:
        months = seconds = 0.0
        for each in re.finditer(LENGTH, groups["lengths"]):
            amount, unit = number_of(each["amount"]) + 0.5 * bool(each["half"]), each["unit"]
            months += amount * _months_in(unit)
            seconds += 0 if _months_in(unit) else amount * _seconds_in(unit)
        if months % 1:
            raise UsageError("A part of a month has no fixed length. Give weeks or days.")
        if seconds % DAY and not months:
            self.delay = seconds
        else:
            self.day = _months_on(self.now.date(), int(months)) + timedelta(seconds=seconds)
            self._seen.add("same time")

    def _take_date(self, groups: Groups) -> None:
        written = groups.get("month")
        month = None if written is None else int(written) if written.isdecimal() else MONTHS[written[:3]]
        date(2000, 1 if month is None else month, day := int(groups["day"]))
        if "year" in groups and month:
            self.day = date(int(groups["year"]), month, day)
        else:
            self.day_of_month = month, day
        self.period = (1, "year") if "every" in groups else self.period

    def _take_near(self, groups: Groups) -> None:
        word, today = groups["near"], self.now.date()
        self.is_later, self.part = word.startswith("later"), "night" if "tonight" in word else self.part
        if word == "next week":
            self.is_next_week = True
        elif word.startswith("next"):
            self.day = _months_on(today.replace(day=1), 1) if "month" in word else date(today.year + 1, 1, 1)
        else:
            self.day = today + timedelta(0 if re.search("today|tonight", word) else 2 if "after" in word else 1)

    def _take_part(self, groups: Groups) -> None:
        self.part = groups["part"]
        self.day = self.now.date() if "today" in groups else self.day
        self.period = self.period or ((1, "day") if groups.keys() & {"every", "plural"} else None)

    def _take_clock(self, groups: Groups) -> None:
        written, half = groups["hour"], groups.get("half_day", " ").strip()[:1]
        named = {"noon": 12, "midday": 12, "midnight": 24}.get(written)
        hour, minute = (
            named or int(number_of(written)),
            int(number_of(groups.get("minute") or groups.get("spelt", "0"))),
        )
        if minute > 59 or hour > 24 or (half and not 0 < hour <= 12):
            raise ValueError("no clock shows that")
        self.is_sure_of_half = bool(half or named or hour > 12 or written.startswith("0"))
        offset = {"half": 30, "quarter": 15}.get(groups.get("offset", "")) or int(number_of(groups.get("offset", "0")))
        self.clock = (
            (hour % 12 + 12 * (half == "p") if half else hour),
            minute + (-offset if groups.get("side") == "to" else offset),
        )

    def _times(self, is_today: bool) -> list[timedelta]:
        """The times of day that may be meant, the likeliest first."""
        if self.clock is None:
            usual = self.now.hour, self.now.minute
            hour, minute = (
                usual
                if "same time" in self._seen and not self.part
                else (PART_HOURS.get(self.part or "", USUAL_HOUR), 0)
            )
            return [timedelta(hours=hour, minutes=minute)]
        hour, minute = self.clock
        if self.is_sure_of_half:
            hours = [hour]
        elif self.part:
            is_small = self.part == "night" and hour % 12 < 5
            hours = [hour % 12 + (24 * (not self.period) if is_small else 12 * (self.part != "morning"))]
        else:
            # Few people mean the small hours, unless they write the time as a 24-hour clock does.
            hours = [hour + 12] if hour < 7 else [hour, hour + 12] if is_today and hour < 12 else [hour]
        return [timedelta(hours=each, minutes=minute) for each in hours]

    def _days(self) -> list[date]:
        today = self.now.date()
        if self.day:
            if self.weekdays and not self.period and self.day.isoweekday() % 7 not in self.weekdays:
                raise UsageError(f"{self.day} is a {DAY_NAMES[self.day.isoweekday() % 7]}. Check the day.")
            return [self.day]
        # "Next Tuesday" is that of next week.
        start = today + timedelta(7 - today.weekday()) if self.is_next_week else today
        days = (start + timedelta(count) for count in range(9 * 366 if self.day_of_month else 8))
        if self.day_of_month:
            month, day = self.day_of_month
            return [each for each in days if each.day == day and month in (None, each.month)]
        return [each for each in days if not self.weekdays or each.isoweekday() % 7 in self.weekdays]

    def _first(self) -> datetime:
        """The first that is to come, or if none is, one that has passed."""
        now = self.now
        times = [
            datetime.combine(day, time(), now.tzinfo) + since
            for day in self._days()
            for since in self._times(day == now.date() and not self.period)
        ]
        coming = next((each for each in times if each.timestamp() > now.timestamp()), None)
        if self.day == now.date() and not self.clock and (coming is None or (self.is_later and not self.part)):
            return min(now + LATER, now.replace(hour=23, minute=59)).replace(second=0, microsecond=0)
        return coming or times[-1]

    def _repeating(self, count: float, unit: str) -> When:
        if months := _months_in(unit) * count:
            return self._by_month(months)
        seconds = int(count * _seconds_in(unit))
        if seconds < 60:
            raise UsageError("A job can repeat once a minute at most. Give a longer period.")
        if self.day_of_month or self.day:
            return When(at=self._first(), every=seconds) if len(self.weekdays) < 2 else _too_much()
        days = ",".join(map(str, self.weekdays)) or "*"
        if seconds % DAY:
            return self._within_a_day(seconds, days)
        if seconds in (DAY, 7 * DAY):
            own = str(self.now.isoweekday() % 7) if days == "*" and seconds > DAY else days
            return When(cron=f"{self._cron_time()} * * {own}")
        return When(at=self._first(), every=seconds) if len(self.weekdays) < 2 else _too_much()

    def _within_a_day(self, seconds: int, days: str) -> When:
        if not (self.clock or self.part):
            if 3600 % seconds == 0 and seconds % 60 == 0:
                return When(cron=f"{'0' if seconds == 3600 else f'*/{seconds // 60}'} * * * {days}")
            if DAY % seconds == 0 and seconds % 3600 == 0:
                return When(cron=f"0 */{seconds // 3600} * * {days}")
        start = self._first() if self.clock or self.part else self.now.astimezone(UTC) + timedelta(seconds=seconds)
        return When(at=start, every=seconds) if days == "*" else _too_much()

    def _by_month(self, months: float) -> When:
        if months not in (1, 2, 3, 4, 6, 12) or self.weekdays:
            _too_much()
        start = self.day or self.now.date()
        month, day = self.day_of_month or (start.month, start.day)
        chosen = sorted(((month or start.month) - 1 + step) % 12 + 1 for step in range(0, 12, int(months)))
        on_day, on_weekday = self.monthly or (str(day), "*")
        return When(
            cron=f"{self._cron_time()} {on_day} {'*' if months == 1 else ','.join(map(str, chosen))} {on_weekday}"
        )

    def _cron_time(self) -> str:
        hour, minute = divmod(int(self._times(is_today=False)[0].total_seconds()) // 60, 60)
        return f"{minute} {hour % 24}"


def _too_much() -> When:
    raise UsageError("That rule is more than I can read. Give it as cron, or as several schedules.")


def _weekday(name: str) -> int:
    return [each[:3].lower() for each in DAY_NAMES].index(name[:3])


def _months_in(unit: str) -> int:
    return 1 if unit.startswith("mo") else 12 if unit.startswith("y") else 0


def _seconds_in(unit: str) -> int:
    return _SECONDS[unit[0]]


def _months_on(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))
