"""Records of one line each, such as "name: Ann; age: 31 | city: Oslo"."""

from collections import Counter

from tedder.core.regex import regex
from tedder.tables.finders.keyed.lines import Line, plain_key, plain_value
from tedder.tables.finders.keyed.record import Record

_NEXT_KEY = regex(
    r"(?:^|[;|,\t·•]|  | [-–—/] ) ?(?:\*\*)?([^\W\d][\w'/()#-]{0,30}+(?> [\w'/()#-]{1,30}+){0,2}+)"
    r"(?:\*\*)?(?::(?:\*\*)?(?!\S)|:(?=[^\W\d])| ?=)"
)
_BULLET = regex(r"\s*(?:(?:[-*+•]|\d{1,6}[.)]) +)?")
_LONGEST_LEAD = 60


def pairs_in(text: str) -> tuple[str, list[tuple[str, str]]]:
    """What stands before the first key, and the pairs."""
    lead, *pieces = _NEXT_KEY.split(_BULLET.sub("", text, count=1))
    values = (plain_value(value.strip(" \t;|,")) for value in pieces[1::2])
    return lead.strip(" *"), list(zip(map(plain_key, pieces[::2]), values, strict=True))


def is_record(text: str) -> bool:
    if text.count(":") + text.count("=") < 2:
        return False
    lead, pairs = pairs_in(text)
    return len(pairs) > 1 and len(lead) <= _LONGEST_LEAD and ". " not in lead


def read_lines(lines: list[Line]) -> tuple[list[Record], list[Line]]:
    """The records, with the lines from the first to the last of them."""
    marks = [not line.level and is_record(line.text) for line in lines]
    if True not in marks:
        return [], []
    start, end = marks.index(True), len(marks) - marks[::-1].index(True)
    # A last line with a single pair is a record that was cut short.
    while end < len(lines) and not lines[end].opens:
        end += 1
    records = []
    section = next((line.value for line in reversed(lines[:start]) if line.level), "")
    for line, is_whole in zip(lines[start:end], marks[start:end], strict=True):
        if line.level:
            section = line.value
        elif not line.is_frame:
            lead, pairs = pairs_in(line.text) if is_whole else ("", [])
            is_fit = is_whole and len(dict(pairs)) == len(pairs)
            records.append(Record(line.text, line.page, line.number, dict(pairs), lead, section, "", is_fit))
    return records, lines[start:end]


def note_further_pairs(lines: list[Line]) -> None:
    """Where lines such as "Status: open | Priority: high" recur, note each one's further pairs."""
    found = [(line, pairs_in(line.text)[1]) for line in lines if line.key and (":" in line.value or "=" in line.value)]
    counts = Counter(key for _, pairs in found for key, _ in pairs[1:])
    uses = Counter(line.key for line in lines)
    for line, pairs in found:
        if pairs[1:] and pairs[0][0] == line.key and counts[pairs[1][0]] >= max(2, uses[line.key] / 2):
            line.value, line.more = pairs[0][1], tuple(pairs[1:])
