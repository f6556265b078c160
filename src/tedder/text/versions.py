"""Version numbers, as tuples that compare in the order of release, and the titles that releases have."""

import re
from typing import NamedTuple

from tedder.core.regex import regex
from tedder.text.date_codes import DATE

Version = tuple[int, ...]
LONGEST_TITLE = 120

_VERSION = regex(r"(?<![\w.])(v|version |release )?(\d{1,4}(?:\.\d{1,4}){1,3})(?!\.?\d)", re.IGNORECASE)
_RELEASE = regex(
    r"(?<![\w.])(?<!pre-)v?(?P<name>(?P<numbers>\d{1,4}(?:\.\d{1,4}){1,3})(?P<early>[-.]?(?:a|b|rc|alpha|beta|dev|pre)"
    r"(?:[-.]?\d+)?\b)?)(?![.]?[\dx])",
    re.IGNORECASE,
)
_CHANGELOG = regex(r"change|news|release|relnotes|history|what.?s.?new|änderungen", re.IGNORECASE)
_MARK = regex(r"\b(?:version|release|changes|changelog|what.?s new)\b|\bv\d", re.IGNORECASE)
_FRAME = regex(
    r"\b(?:change(?:s|log)?|in|for|of|on|versions?|released?|notes|what.?s|new|news|noteworthy|v)\b|[\W_]+", re.I
)
_NO_NAME = frozenset("from to with since before after than until support supports drop dropped add added".split())
_TARGET = regex(r"\]\([^)]*\)")
_SET_APART = regex(r"[\]*_`]*\s*(?:$|[-–—:(\[,/“\"'¶#])|[-+~:\w.]*\) ")


class Release(NamedTuple):
    """``name`` is the version as written. An early one, such as 2.0rc1, comes before its final release."""

    version: Version
    is_final: bool
    name: str

    @property
    def order(self) -> tuple[Version, bool, str]:
        return padded(self.version), self.is_final, self.name


def versions_in(text: str, only_sure: bool = False) -> list[Version]:
    """A bare 1.5 may be a decimal, and 3.4.2024 a date. ``only_sure`` leaves those out."""
    found = [(match[1], tuple(map(int, match[2].split(".")))) for match in _VERSION.finditer(text)]
    return [each for mark, each in found if mark or not only_sure or (len(each) == 3 and each[-1] < 1000)]


def releases_in(text: str) -> list[Release]:
    return [_release(match) for match in _RELEASE.finditer(text)]


def padded(version: Version) -> Version:
    """So that 1.2 equals 1.2.0."""
    return (*version, 0, 0, 0)[:4]


def is_changelog(name: str) -> bool:
    return bool(_CHANGELOG.search(name))


def release_titled(title: str, in_changelog: bool = True) -> Release | None:
    """The release that a title such as "[1.4.0] - 2025-03-02" or "What's new in Tool 3.1" heads.

    Outside a changelog, a bare number is a section's or a date.
    """
    if len(title) > 2 * LONGEST_TITLE or not (found := _RELEASE.search(title := _TARGET.sub("]", title))):
        return None
    is_marked = bool(_MARK.search(title))
    if not (in_changelog or is_marked) or re.search(r"^0\d|\.\d{4}$", found["numbers"]):
        return None
    before, after = (DATE.sub(" ", each) for each in (title[: found.start()], title[found.end() :]))
    names = _FRAME.sub(" ", before).lower().split()
    is_apart = _SET_APART.match(after) or not _FRAME.sub("", after)
    is_titled = len(names) <= 2 and _NO_NAME.isdisjoint(names) and len(title) <= LONGEST_TITLE
    return _release(found) if is_titled and is_apart else None


def _release(found: re.Match[str]) -> Release:
    return Release(tuple(map(int, found["numbers"].split("."))), not found["early"], found["name"])
