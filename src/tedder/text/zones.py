"""The offset from UTC that a written time ends in."""

import re

from tedder.core.regex import regex

_HOURS = {"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "MEZ": 1, "CEST": 2, "MESZ": 2, "EET": 2}
_HOURS |= {"EEST": 3, "JST": 9, "EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8}
_SECONDS = {name: hours * 3600 for name, hours in _HOURS.items()} | {"IST": 19_800}
_ZONE = regex(
    r":\d\d(?:[.,]\d+)?(?: ?[AaPp]\.?[Mm]\.?)? ?"
    rf"((?:UTC|GMT)?[-+][01]\d(?::?\d\d)?|{'|'.join(_SECONDS)})(?: \d{{4}})?$",
    re.MULTILINE,
)


def offset_of(text: str) -> int | None:
    """In seconds east of Greenwich."""
    return _seconds(match[1]) if (match := _ZONE.search(text)) else None


def offsets_in(texts: list[str]) -> set[int]:
    """The different ones."""
    return set(map(_seconds, set(_ZONE.findall("\n".join(texts)))))


def _seconds(zone: str) -> int:
    if zone in _SECONDS:
        return _SECONDS[zone]
    digits = re.sub(r"\D", "", zone)
    return (-1 if "-" in zone else 1) * (int(digits[:2]) * 3600 + int(digits[2:] or 0) * 60)
