"""A moment, or a rule for many."""

import calendar
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

DAY = 86_400
DAY_NAMES = ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
"""By their numbers in cron."""
_UNITS = (("week", 7 * DAY), ("day", DAY), ("hour", 3600), ("minute", 60), ("second", 1))


@dataclass(frozen=True)
class When:
    """With ``cron`` it repeats. Otherwise it happens ``at`` a time, and may repeat ``every`` so many seconds."""

    cron: str | None = None
    at: datetime | None = None
    every: int | None = None

    def next_after(self, moment: datetime, zone: ZoneInfo) -> datetime | None:
        """The first time that is strictly later.

        A time of day that a clock change skips comes right after the change, and one that it repeats comes the first
        time only. Times are compared as stamps, since Python compares those of one zone by the wall clock.
        """
        now = moment.timestamp()
        if self.cron:
            from cronsim import CronSim

            return next((each for each in CronSim(self.cron, moment.astimezone(zone)) if each.timestamp() > now), None)
        if self.at is None or self.at.timestamp() > now:
            return self.at
        if not self.every:
            return None
        passed = int((now - self.at.timestamp()) // self.every)
        start = self.at.astimezone(UTC if self.every % DAY else zone)  # Whole days keep their time of day.
        times = (start + timedelta(seconds=self.every * count) for count in range(passed, passed + 3))
        return next(each for each in times if each.timestamp() > now).astimezone(zone)

    def describe(self, zone: ZoneInfo) -> str:
        """Such as "every Monday at 09:00", or "on Saturday 26 December 2026 at 09:00"."""
        if self.at is None:
            return _cron_in_words(self.cron or "")
        at = self.at.astimezone(zone)
        start = f"{DAY_NAMES[at.isoweekday() % 7]} {at.day} {calendar.month_name[at.month]} {at.year} at {at:%H:%M}"
        if not self.every:
            return f"on {start}"
        unit, size = next(each for each in _UNITS if self.every % each[1] == 0)
        return f"every {unit if self.every == size else f'{self.every // size} {unit}s'} from {start}"


def _cron_in_words(cron: str) -> str:
    from cronsim import CronSim

    minute, hour, day, month, weekday = cron.split()
    days = {"*": "day", "1,2,3,4,5": "weekday", "1-5": "weekday"}.get(weekday)
    if days is None and all(each in "01234567" and each for each in weekday.split(",")):
        days = " and ".join(DAY_NAMES[int(each) % 7] for each in weekday.split(","))
    if days and minute.isdecimal() and hour.isdecimal() and day == month == "*":
        return f"every {days} at {int(hour):02}:{int(minute):02}"
    words = CronSim(cron, datetime.now(UTC)).explain()
    return words[0].lower() + words[1:]
