"""Times of day and durations, as seconds."""

import math
import re

import numpy as np

from tedder.core.regex import regex
from tedder.text.column import Parsed, bare

_CLOCK = regex(
    r"(?P<first>\d{1,4})(?::(?P<second>[0-5]\d)(?::(?P<third>[0-5]\d))?)?(?P<fraction>[.,]\d{1,9})?"
    r"(?: ?(?P<half>[ap])\.?m\.?| ?(?P<hours>Uhr|h))?",
    re.IGNORECASE,
)
_HOURS_HEADER = regex(r"(?i)hour|\bhh?\b|stunde|uhr|start|begin|\bend|depart|arriv|kick|open|clos|clock|slot|shift")
_MINUTES_HEADER = regex(r"(?i)length|länge|\blap|pace|split|m:ss")


def parse_clock(text: str, in_minutes: bool = False) -> float | None:
    """The seconds of "9:30 pm" or "1:47.066". 3:45 is hours and minutes unless ``in_minutes``."""
    match = _match(text)
    return _seconds(match, in_minutes) if match and _is_clock(match) else None


def read_clocks(values: list[str], name: str = "") -> Parsed | None:
    matches = [_match(value) for value in values]
    clocks = [match for match in matches if match and _is_clock(match)]
    if not clocks:
        return None
    # Beside 1:00.12, a bare 59.87 is seconds.
    if not any(match["fraction"] for match in clocks):
        matches = [match if match and _is_clock(match) else None for match in matches]
    in_minutes, is_sure = _are_minutes(clocks, name)
    parsed = Parsed(np.array([_seconds(match, in_minutes) if match else math.nan for match in matches]))
    if not is_sure:
        parsed.doubt = "its times may be hours and minutes, or minutes and seconds"
        parsed.other_numbers = np.array([_seconds(match, not in_minutes) if match else math.nan for match in matches])
    return parsed


def _match(text: str) -> re.Match[str] | None:
    return _CLOCK.fullmatch(bare(text)) if len(text) < 40 else None


def _is_clock(match: re.Match[str]) -> bool:
    return bool(match["second"] or (match["half"] and int(match["first"]) <= 12))


def _are_minutes(clocks: list[re.Match[str]], name: str) -> tuple[bool, bool]:
    """Whether 3:45 is minutes and seconds in this column, and whether that is sure."""
    pairs = [m for m in clocks if not (m["third"] or m["fraction"] or m["half"] or m["hours"])]
    if not pairs or any(match["half"] or match["hours"] for match in clocks):
        return False, True
    if _MINUTES_HEADER.search(name) or any(match["fraction"] for match in clocks):
        return True, True
    if _HOURS_HEADER.search(name):
        return False, True
    firsts = [int(match["first"]) for match in pairs]
    if len(pairs) < len(clocks):
        is_long = max(firsts) > 24 or all(int(match["first"]) < 3 for match in clocks if match["third"])
        return is_long, True
    is_round = all(int(match["second"]) % 5 == 0 for match in pairs)
    if max(firsts) > 24:
        return not is_round, not is_round
    is_time_of_day = is_round or max(firsts) > 9 or all(len(match["first"]) == 2 for match in pairs)
    return not is_time_of_day, is_time_of_day


def _seconds(match: re.Match[str], in_minutes: bool) -> float:
    first, second = int(match["first"]), int(match["second"] or 0)
    fraction = float("0." + (match["fraction"] or ".0")[1:])
    if match["half"]:
        first = first % 12 + 12 * (match["half"] in "pP")
        if fraction and not match["second"]:
            return first * 3600 + round(fraction * 100) * 60
    elif not match["second"]:
        return first + fraction
    elif not match["third"] and not match["hours"] and (in_minutes or match["fraction"]):
        return first * 60 + second + fraction
    return first * 3600 + second * 60 + int(match["third"] or 0) + fraction
