"""Find where one key-value record ends and the next begins."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from tedder.tables.finders.keyed.lines import PLAIN_TITLE, Line

_LONGEST_TITLE = 80


@dataclass
class Part:
    """The lines of one record, under the heading of its section."""

    section: str
    lines: list[Line] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)


def key_counts(lines: list[Line]) -> Counter[str]:
    """In the order of first use. A key that repeats at once counts once."""
    return Counter(key for key, _ in groupby(line.key for line in lines if line.key))


def parts_of(lines: list[Line], counts: Counter[str]) -> list[Part]:
    most = max(counts.values())
    opener = next(key for key, count in counts.items() if count >= 0.6 * most)
    runs = list(_runs(lines))
    full = [keys for run in runs if len(keys := {line.key for line in run if line.key}) > 1]
    commonest = counts.most_common(1)[0][0]
    are_parted = len(full) >= 0.6 * most and sum(commonest in keys for keys in full) >= 0.7 * len(full)
    _mark_plain_titles(lines, runs, opener, are_parted)
    parter = _Parter(opener, _title_level(lines, counts[opener], opener), are_parted)
    parter.leaders = {key for key in list(counts)[: list(counts).index(opener)] if counts[key] > 1}
    for run in runs:
        parter.add_run(run)
    return [part for part in parter.parts if part.lines]


def _runs(lines: list[Line]) -> Iterator[list[Line]]:
    start = 0
    for n in range(1, len(lines)):
        if lines[n].opens:
            yield lines[start:n]
            start = n
    yield lines[start:]


def _mark_plain_titles(lines: list[Line], runs: list[list[Line]], opener: str, are_parted: bool) -> None:
    """A short line above every record's keys is its title, unless it is the last words of the record before."""
    full = [run for run in runs if sum(bool(line.key) for line in run) > 1]
    above = [run[0] for run in full if _may_be_title(run[0]) and run[1].key]
    if not are_parted or len(above) < 0.6 * len(full):
        worded = [line for line in lines if not line.is_frame]
        starts = [n for n, line in enumerate(worded) if line.key == opener]
        above = [worded[n - 1] for n in starts if n and _may_be_title(worded[n - 1])]
        if len(above) < 0.9 * len(starts) or above[0] is not worded[starts[0] - 1]:
            return
        after = worded[max(n for n, line in enumerate(worded) if line.key) + 1 :]
        if (
            after
            and _may_be_title(after[-1])
            and not all(worded[n - 2].level or not worded[n - 2].key for n in starts[1:])
        ):
            return
    for line in above:
        line.level, line.value = PLAIN_TITLE, line.text.strip(" \t*_=#:-–—")


def _may_be_title(line: Line) -> bool:
    is_bare = not line.key and not line.level and not line.is_frame and not line.text.startswith((" ", "\t"))
    return is_bare and len(line.text) <= _LONGEST_TITLE and not line.text.rstrip().endswith((".", "!", "?"))


def _title_level(lines: list[Line], records: int, opener: str) -> int:
    """The level of the headings that each have one record under them, or 0."""
    for level in sorted({line.level for line in lines if line.level}):
        sizes = [0]
        for line in lines:
            if 0 < line.level <= level:
                sizes.append(0)
            sizes[-1] += line.key == opener
        if sizes[1:].count(1) >= 0.6 * records:
            return level
    return 0


class _Parter:
    def __init__(self, opener: str, level: int, are_parted: bool) -> None:
        self.opener, self.level, self.are_parted = opener, level, are_parted
        self.leaders: set[str] = set()
        """Optional keys that come before the opener."""
        self.parts = [Part("")]

    def add_run(self, run: list[Line]) -> None:
        keys = [line.key for line in run if line.key]
        known = self.parts[-1].keys
        is_own_record = (self.are_parted and not self.level) or 2 * len(known.intersection(keys)) > len(keys)
        if known and not run[0].level and len(keys) > 1 and is_own_record:
            self._start()
        previous = ""
        for line in run:
            self._add(line, previous)
            previous = line.key

    def _add(self, line: Line, previous: str) -> None:
        part = self.parts[-1]
        if line.level and (line.level < self.level or not self.level):
            self.parts.append(Part(line.value))
            return
        is_again = line.key != previous and (line.key == self.opener or line.key in self.leaders)
        if (line.level and line.level == self.level) or (is_again and self.opener in part.keys):
            part = self._start()
        part.lines.append(line)
        if line.key:
            part.keys.add(line.key)

    def _start(self) -> Part:
        self.parts.append(Part(self.parts[-1].section))
        return self.parts[-1]
