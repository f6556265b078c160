"""Time zones, by the names that people give them."""

import difflib
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from tedder.core.errors import UsageError
from tedder.core.regex import regex

# People say "PST" all year, so each stands for a place, whose clocks change.
_EVERYDAY = {
    "America/Los_Angeles": "pacific pt pst pdt",
    "America/Denver": "mountain mt mst mdt",
    "America/Chicago": "central ct cst cdt",
    "America/New_York": "eastern et est edt",
    "America/Halifax": "atlantic",
    "America/Anchorage": "alaska akst akdt",
    "Pacific/Honolulu": "hawaii hst",
    "Europe/London": "uk british bst",
    "Europe/Berlin": "central_european cet cest",
    "Europe/Athens": "eastern_european eet eest",
    "Asia/Kolkata": "india indian ist",
    "Asia/Shanghai": "china beijing",
    "Asia/Singapore": "sgt",
    "Asia/Seoul": "korea kst",
    "Asia/Tokyo": "japan jst",
    "Australia/Perth": "awst",
    "Australia/Sydney": "australian_eastern aest aedt",
    "Pacific/Auckland": "new_zealand nzst nzdt",
}
_FRAME = regex(r"^(?:the )?(?:us )?|(?: standard| daylight| summer)?(?: time)?(?: ?zone)?(?: now)?$")
_OFFSET = regex(r"(?:utc|gmt) ?([-+]) ?0?(\d\d?)(?::?00)?")


def zone_named(name: str) -> ZoneInfo:
    """The zone of an IANA name in any case, of the city that ends one, of "PST" or "Pacific time", or of "UTC+2"."""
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
    bare = _FRAME.sub("", " ".join(name.lower().split()))
    if offset := _OFFSET.fullmatch(bare):
        return f"etc/gmt{'-' if offset[1] == '+' else '+'}{offset[2]}"
    return bare.replace(" ", "_")


@cache
def _names() -> dict[str, str]:
    names = sorted(available_timezones() - {"localtime", "Factory"})
    # Etc/GMT+2 is two hours behind GMT, and US/Central names no city.
    places = [name for name in names if not name.startswith(("Etc/", "US/", "Canada/", "Brazil/", "Mexico/"))]
    cities = {name.rpartition("/")[2].lower(): name for name in places}
    everyday = {each: name for name, said in _EVERYDAY.items() for each in said.split()}
    return cities | {name.lower(): name for name in names} | everyday
