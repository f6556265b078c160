"""A moment, or a rule for many."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from tedder.jobs.times.cron import next_firing
from tedder.jobs.times.description import describe_cron, describe_moment, describe_period
from tedder.jobs.times.words import DAY
from tedder.jobs.times.zones import instant, wall_clock


@dataclass(frozen=True)
class When:
    """When a job runs: by ``cron``, once ``at`` a moment, or from ``at`` on ``every`` so many seconds."""

    cron: str | None = None
    at: datetime | None = None
    every: int | None = None

    def next_after(self, moment: datetime, zone: ZoneInfo) -> datetime | None:
        """The first time that is strictly later, in UTC, or None if there is none."""
        if self.cron:
            return next_firing(self.cron, moment, zone)
        if self.at is None:
            return None
        first, moment = self.at.astimezone(UTC), moment.astimezone(UTC)
        if first > moment:
            return first
        if not self.every:
            return None
        period = timedelta(seconds=self.every)
        passed = (moment - first) // period
        if self.every % DAY:
            return first + (passed + 1) * period
        firings = (instant(wall_clock(first, zone) + step * period, zone) for step in count(passed))
        return next(firing for firing in firings if firing > moment)

    def describe(self, zone: ZoneInfo) -> str:
        """The time in words, such as "every Monday at 09:00" or "on Saturday 26 December 2026 at 09:00"."""
        if self.cron:
            return describe_cron(self.cron)
        if self.at is None:
            return "never"
        first = describe_moment(wall_clock(self.at, zone))
        return f"{describe_period(self.every)} from {first}" if self.every else f"on {first}"
