"""Time zones, by the names that people give them."""

import difflib
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from tedder.core.errors import UsageError


def zone_named(name: str) -> ZoneInfo:
    """The zone of an IANA name in any case, of the city that ends one, or UTC."""
    names, key = _names(), _key(name)
    if key in names:
        return ZoneInfo(names[key])
    close = dict.fromkeys(names[each] for each in difflib.get_close_matches(key[:60], names, cutoff=0.7))
    advice = f"Did you mean {' or '.join(close)}?" if close else "Give a name such as Europe/Vienna, or UTC."
    raise UsageError(f"There is no time zone {name!r}. {advice}")


def is_zone(name: str) -> bool:
    return _key(name) in _names()


def local_zone() -> ZoneInfo:
    """The machine's zone, or UTC if it has none with a name."""
    import tzlocal

    try:
        return ZoneInfo(tzlocal.get_localzone_name() or "UTC")
    except (LookupError, OSError, ValueError):
        return ZoneInfo("UTC")


def instant(wall: datetime, zone: tzinfo) -> datetime:
    """When clocks first show this time, or jump over it. In UTC, which compares by real time."""
    if shown := instants(wall, zone):
        return shown[0]
    moment = wall.replace(tzinfo=zone, fold=1, second=0, microsecond=0).astimezone(UTC)
    while wall_clock(moment, zone) < wall:
        moment += timedelta(minutes=1)
    return moment


def instants(wall: datetime, zone: tzinfo) -> list[datetime]:
    """Each time that clocks show this: once, or around a clock change never or twice."""
    both = {wall.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1)}
    return sorted(moment for moment in both if wall_clock(moment, zone) == wall)


def wall_clock(moment: datetime, zone: tzinfo) -> datetime:
    return moment.astimezone(UTC).astimezone(zone).replace(tzinfo=None, fold=0)


def _key(name: str) -> str:
    return "_".join(name.lower().split())


@cache
def _names() -> dict[str, str]:
    names = sorted(available_timezones() - {"localtime", "Factory"})
    # Etc/GMT+2 is two hours behind GMT, and US/Central names no city.
    places = [name for name in names if not name.startswith(("Etc/", "US/", "Canada/", "Brazil/", "Mexico/"))]
    return {name.rpartition("/")[2].lower(): name for name in places} | {name.lower(): name for name in names}
