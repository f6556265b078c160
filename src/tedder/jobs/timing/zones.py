"""Time zones by the names that people give them."""

import difflib
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from tedder.core.errors import UsageError


@cache
def zone_named(name: str) -> ZoneInfo:
    """An IANA name in any case, or its city alone."""
    keys = sorted(available_timezones(), key=lambda key: (not key.startswith("Europe/"), key), reverse=True)
    known = {key.rpartition("/")[2].lower(): key for key in keys} | {key.lower(): key for key in keys}
    wanted = "_".join(name.lower().removesuffix(" time").split())
    # In "GMT+1" as the database has it, the sign is the other way round.
    if wanted in known and not wanted.startswith(("gmt+", "gmt-")):
        return ZoneInfo(known[wanted])
    close = [
        known[each] for each in difflib.get_close_matches(wanted[:60], known, n=1, cutoff=0.8) if "gmt" not in each
    ]
    advice = f"Did you mean {close[0]}?" if close else "Name one such as Europe/Vienna or America/New_York."
    raise UsageError(f"There is no time zone {name[:60]!r}. {advice}")


@cache
def local_zone() -> ZoneInfo:
    """The machine's, or UTC if it has no name."""
    import tzlocal

    try:
        return ZoneInfo(tzlocal.get_localzone_name() or "UTC")
    except (LookupError, ValueError, OSError):
        return ZoneInfo("UTC")
