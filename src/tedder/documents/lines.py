"""Cut text at blank lines, and tell wrapped prose from text whose line ends matter."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from tedder.core.regex import regex

_SPACE_ONLY_LINE = regex(r"\n[ \t\f\xa0]+(?=\n)")
_KEY_VALUE = regex(r"[ \t]*(?:[-*+] +)?[*_]{0,6}\w[\w.'/()#-]*(?: [\w.'/()#-]+){0,3}[*_]{0,6}(?::[*_]*(?:\s|$)| ?=)")
_STAMPED = regex(r"[\[*]*(?:\d{1,4}[-/.:]\d\d?[-/.:]\d|[A-Z][a-z]{2} +\d\d? \d\d:)")
_COLUMNS = regex(r"\S(?:\t| {3,}| \| )\S")
_RUNS_ON = regex(r"[a-z,] *\n *[a-z]")
_SAMPLE_LINES = 24
_WRAP_WIDTHS = range(36, 161)


def stretches(text: str, line: int = 1) -> Iterator[tuple[str, int]]:
    """Each run of lines between blank ones, with the number of its first line."""
    for part in _SPACE_ONLY_LINE.sub("\n", text).split("\n\n"):
        stretch = part.rstrip()
        if stretch:
            if stretch[0] == "\n":
                yield stretch[1:], line + 1
            elif stretch[0] in " \t\f\xa0" and (blank := re.match(r"\s*\n", stretch)):
                yield stretch[blank.end() :], line + blank[0].count("\n")
            else:
                yield stretch, line
        line += part.count("\n") + 2 if "\n" in part else 2


def first_line_start(text: str) -> int:
    """Where the first line that is not blank starts, before its indent."""
    return text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1


def is_key_value(lines: list[str]) -> bool:
    if len(lines) < 2 or not (_KEY_VALUE.match(lines[1]) or (len(lines) > 2 and _KEY_VALUE.match(lines[2]))):
        return False
    sample = lines[:_SAMPLE_LINES]
    return sum(1 for line in sample if _KEY_VALUE.match(line)) > 0.6 * len(sample)


def line_ends_matter(lines: list[str]) -> bool:
    """True for records, fields, columns and verse; false for prose that was wrapped to a width."""
    if len(lines) < 2:
        return False
    if is_key_value(lines) or (_STAMPED.match(lines[0]) and _STAMPED.match(lines[1])):
        return True
    if len(lines) < 4:
        return "\t" in lines[0] and all(_COLUMNS.search(line) for line in lines)
    sample = lines[:_SAMPLE_LINES]
    return not _is_wrapped(sample) or _is_repetitive(sample)


def _is_wrapped(lines: list[str]) -> bool:
    """Wrapping fills nearly every line but the last, and seldom ends one with its sentence: sentences run on."""
    filled = lines[:-1]
    running_on = sum(1 for pair in pairwise(lines) if _RUNS_ON.search("\n".join(pair)))
    if running_on * 3 >= len(filled) and lines[0].lstrip()[:1].isupper() and any(line[-1:] == "." for line in lines):
        return True
    width = max(map(len, filled))
    if width not in _WRAP_WIDTHS:
        return False
    shortest = width * 0.75
    wraps = [line for line in filled if len(line) > shortest and line[-1] not in ".!?。"]
    return len(wraps) * 3 >= len(filled)


def _is_repetitive(lines: list[str]) -> bool:
    """Records of equal length look wrapped, but they start alike or share most of their words."""
    most = 0.8 * len(lines)
    if lines[1][:1].isdigit() and sum(line[:1].isdigit() for line in lines) >= most:
        return True
    if len(lines) < 12:
        return lines[1][:4] == lines[2][:4] and all(a[:4] == b[:4] != "    " for a, b in pairwise(lines))
    counts = Counter(word for line in lines for word in set(line.split()))
    return sum(count >= most for count in counts.values()) >= 2 or (
        sum(1 for line in lines if _COLUMNS.search(line) or not line[:1].islower()) >= 0.95 * len(lines)
        and sum(line[:1].isupper() for line in lines) >= most
    )
