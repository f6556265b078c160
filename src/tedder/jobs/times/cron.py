"""Check cron expressions, and step through them across clock changes."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, tzinfo

from cronsim import CronSim, CronSimError

from tedder.core.errors import UsageError
from tedder.jobs.times.zones import instant, instants, wall_clock

NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_FIELDS = "Give five fields (minute, hour, day, month, weekday), such as '0 9 * * 1'."


def checked_cron(text: str, now: datetime) -> str:
    cron = NICKNAMES.get(text.lower(), text)
    if cron.startswith("@"):
        raise UsageError(f"{text!r} is not a schedule. Use one of {', '.join(NICKNAMES)}.")
    if (count := len(cron.split())) != 5:
        raise UsageError(
            f"The cron expression {text!r} has {count} fields{', with seconds' if count > 5 else ''}. {_FIELDS}"
        )
    try:
        first = next(CronSim(cron, now.replace(tzinfo=None)), None)
    except (CronSimError, ValueError) as error:
        raise UsageError(f"The cron expression {text!r} is not valid ({str(error).lower()}). {_FIELDS}") from error
    if first is None:
        raise UsageError(f"The cron expression {text!r} never fires. Check its day, month and weekday.")
    return cron


def next_firing(cron: str, moment: datetime, zone: tzinfo) -> datetime | None:
    """The next time that cron names. cronsim sees only wall clocks, since with a zone it can give a past time."""
    moment = moment.astimezone(UTC)
    walls = CronSim(cron, wall_clock(moment, zone))
    if len(walls.hours) == 24 or cron.startswith("*"):
        return min((each for each in _by_real_time(cron, moment, zone) if each > moment), default=None)
    return next((each for wall in walls if (each := instant(wall, zone)) > moment), None)


def _by_real_time(cron: str, moment: datetime, zone: tzinfo) -> Iterator[datetime]:
    # If clocks are about to go back, an earlier wall time is still to come.
    day = timedelta(days=1)
    for wall in CronSim(cron, min(wall_clock(moment, zone), wall_clock(moment + day, zone) - day)):
        shown = instants(wall, zone)
        yield from shown
        if shown and shown[0] > moment:
            return
