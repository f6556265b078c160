"""Infer the columns that stand before each message, from a sample of a log's lines."""

import re
from dataclasses import dataclass

from tedder.core.regex import regex
from tedder.tables.finders.logs import shapes
from tedder.tables.finders.logs.shapes import GAP, Shape
from tedder.tables.finders.logs.stamps import SPELLINGS, SYSLOG, Spelling

_MOST = 0.9
_LEADING_SHARE, _INSIDE_SHARE = 0.5, 0.8
"""Of the lines that the commonest spelling stamps, what a fuller one needs to be chosen."""
_MAX_COLUMNS = 16
_REACH = 160
"""How far into a line a stamp or level is looked for."""
_OPENING = "[\u200e\ufeff]?(?:<\\d{1,3}>(?:1 )?|[-*] )?"
_BEFORE_STAMP = r"(?:[\[(]|\*\*)?"
_AFTER_STAMP = r"(?:[\])]|\*\*)?"
_HAS_DIGITS = regex(r"\d[\d:]")
_PAIR = regex(r"[\w.]+=")
_NAME = regex(r"[^\d_=/\[\]{}]+\d{0,4}|\+?[\d ()\u202a\u202c-]{7,}|[\w.-]+")


@dataclass
class Prefix:
    pattern: re.Pattern[str]
    """Matches the start of an entry. The message follows."""
    names: list[str]
    """For each group: its name, or "" if only its values can tell."""
    needed: list[int]
    """The groups that an entry must fill to be read in full."""
    bracketed: set[int]
    spelling: Spelling | None
    delimiter: str


ALL_PAIRS = Prefix(regex(r"(?=[A-Za-z_@][\w.-]*+=)"), [], [], set(), None, "")
"""For lines of nothing but key=value pairs."""


def infer(lines: list[str]) -> Prefix | None:
    spelling, stamped, leads = find_spelling(lines)
    if spelling:
        return _declared(lines, spelling) or _Inference(stamped, spelling, leads).run()
    level = re.compile(f"{shapes.LOUD_LEVEL}|[VDIWEF]/\\w")
    levelled = [line for line in lines if level.match(line)]
    return _Inference(levelled, None, True).run() if len(levelled) >= max(5, len(lines) / 2) else None


def _declared(lines: list[str], spelling: Spelling) -> Prefix | None:
    """A line such as "#Fields: date time c-ip cs-method" names columns that single spaces part."""
    declared = next((line.split()[3:] for line in lines[:10] if line.startswith("#Fields: date time ")), None)
    if not declared:
        return None
    names = [shapes.DECLARED_NAMES.get(name.lower(), name.lower()) for name in declared]
    pattern = rf"({spelling.bare})\s(?=" + r"\s".join([r"(\S++)"] * len(names)) + r"\s*(.*))"
    return Prefix(re.compile(pattern), ["time", *names, "rest"], [], set(), spelling, "")


def find_spelling(lines: list[str]) -> tuple[Spelling | None, list[str], bool]:
    """The stamps' spelling, the lines that have one, and whether it leads them."""
    starts = [line for line in lines if _HAS_DIGITS.search(line, 0, _REACH)]
    leading: dict[Spelling, list[str]] = {}
    sure = None
    for spelling in SPELLINGS if starts else ():
        leading[spelling] = list(filter(re.compile(f"{_OPENING}{_BEFORE_STAMP}{spelling.bare}").match, starts))
        if len(leading[spelling]) >= _MOST * len(lines) and spelling.is_telling:
            sure = spelling
            break
    needed = _INSIDE_SHARE * max(map(len, leading.values()), default=0)
    options = []
    for spelling, found in leading.items():
        options.append((spelling, found, True))
        if spelling is not sure:
            options.append((spelling, _stamped_inside(starts, spelling, needed), False))
    most = max((len(found) for _, found, _ in options), default=0)
    good = (each for each in options if len(each[1]) >= max(2, most * (_LEADING_SHARE if each[2] else _INSIDE_SHARE)))
    return next(good, (None, [], False))


def _stamped_inside(lines: list[str], spelling: Spelling, needed: float) -> list[str]:
    """The lines with such a stamp anywhere near their start, or none as soon as they must be too few."""
    inside = re.compile(rf"(?:(?<=[\s\[|,;])|(?<=^[VDIWEF])){spelling.bare}")
    found: list[str] = []
    for done, line in enumerate(lines):
        if len(found) + len(lines) - done < needed:
            return []
        if line[0] > " " and inside.search(line, 0, _REACH):
            found.append(line)
    return found


class _Inference:
    """Takes one column after another off the sample, for as long as nearly all lines agree."""

    def __init__(self, lines: list[str], spelling: Spelling | None, leads: bool) -> None:
        self.spelling = spelling
        self.leads = leads
        self.is_versioned = all(re.match(r"<\d+>1 ", line) for line in lines)
        self.source = _OPENING if leads else ""
        self.rests = [re.sub(f"^{self.source}", "", line[:1000]) for line in lines]
        self.names: list[str] = []
        self.needed: list[int] = []
        self.bracketed: set[int] = set()
        self.delimiter = next((mark for mark in "|\t" if self._share(f"[^{mark}]*+[{mark}]" * 2) >= _MOST), "")
        self.gap = f" *+[{self.delimiter}]? *+" if self.delimiter else GAP
        self.is_labelled = self.is_lettered = False

    def run(self) -> Prefix | None:
        if self.spelling and not self._reach_stamp(self.spelling):
            return None
        if not self.spelling and not self._take_level(must=True):
            return None
        while len(self.names) < _MAX_COLUMNS and self._take_column():
            pass
        # A line without the last bracket is still read right, since no column follows that could shift.
        if (last := len(self.names) - 1) in self.bracketed and last in self.needed:
            self.needed.remove(last)
        return Prefix(re.compile(self.source), self.names, self.needed, self.bracketed, self.spelling, self.delimiter)

    def _reach_stamp(self, spelling: Spelling) -> bool:
        ahead = f"{_BEFORE_STAMP}{spelling.bare}"
        if not self.leads:
            if self._share("- ") > 0.3:
                self._add(Shape(("",), r"(\S++)"))
            while self._share(ahead) < 0.99 and len(self.names) < 6:
                if not (self._share(ahead) < 0.5 and (self._take_level() or self._try(shapes.ADDRESS))):
                    self._add_plain(ahead)
            # A column that is empty all through the sample may be filled elsewhere.
            self._add_plain(ahead)
        if self._share(ahead) < _MOST:
            return False
        self._add(Shape(("time",), f"{_BEFORE_STAMP}({spelling.bare}){_AFTER_STAMP}"), must=True)
        return True

    def _take_column(self) -> bool:
        if self._take_level():
            return True
        if self.delimiter:
            return self._take_cell()
        if self._share(shapes.IS_REQUEST) >= 0.7:
            self._take_request()
            return False
        if "process" in self.names or (self.is_versioned and self._try(shapes.FIXED_HEADER)):
            return False
        return self._take_marked() or self._take_process() or self._take_plain() or self._take_label()

    def _take_level(self, must: bool = False) -> bool:
        if self.is_lettered and self._share(shapes.KNOWN_LEVEL) >= _MOST:
            self.names[self.names.index("level")], self.is_lettered = shapes.UNUSED, False
        if "level" in self.names:
            return False
        if self._share(shapes.KNOWN_LEVEL) >= 0.7:
            style = "bracketed" if self._share(r"[\[<(]") >= _MOST else "bare"
            self._add(shapes.ANY_LEVEL[style], must)
            return True
        is_word = self._share("I [a-z]+ ") >= 0.5
        self.is_lettered = not is_word and self._try(shapes.LEVEL_LETTER, must)
        return self.is_lettered or self._try(shapes.MODULE_AND_LEVEL, must)

    def _take_cell(self) -> bool:
        cell = f"([^{self.delimiter}]*+)(?=[{self.delimiter}])"
        values = self._values(cell)
        if len(values) < _MOST * len(self.rests) or sum(value.strip().count(" ") for value in values) > 2 * len(values):
            return False
        if sum(bool(_PAIR.match(value)) for value in values) * 2 > len(values):
            return False
        self._add(Shape(("",), cell))
        return True

    def _take_request(self) -> None:
        # The message keeps the request, so that its words can be asked for.
        self.source += "(?="
        self._add(shapes.REQUEST._replace(is_needed=self._share('"') < _MOST))
        for shape in shapes.AFTER_REQUEST:
            if self._share(shape.pattern) >= (_MOST if shape.is_needed else 0.3):
                self._add(shape)
            elif shape.is_needed:
                break
        self.source += "(.*))"
        self.names.append("rest")

    def _take_marked(self) -> bool:
        """A column that brackets or the like mark out."""
        if any(self._try(shape) for shape in (*shapes.PIDS, shapes.THREAD_AND_CLASS, shapes.SOURCE_FILE)):
            self.is_labelled = "component" in self.names and self.names[-1] == "component"
            return True
        if "level" in self.names and self._try(shapes.TAG_AND_PID):
            self.is_labelled = True
            return True
        if self._share(r"\[\w+ [\d.:]+\]") < 0.3 and any(map(self._try, shapes.BRACKETED)):
            self.bracketed.add(len(self.names) - 1)
            return True
        return False

    def _take_process(self) -> bool:
        """A program's name, perhaps after its host's."""
        for host in ("", r"[\w.-]++ (?:<\w++> )?"):
            with_pid = self._share(host + r"[^\s\[]++\[\d++\]")
            is_likely = with_pid >= 0.05 or (host and self.spelling is SYSLOG and self._share(r"\S+ [a-z]") >= 0.5)
            if is_likely and self._share(host + shapes.PROCESS.pattern) >= 0.7:
                if host:
                    self._add(Shape(("host",), r"([\w.-]++)(?: <\w++>)?"))
                self._add(shapes.PROCESS)
                return True
        return False

    def _take_plain(self) -> bool:
        """A bare word is a column only if one that cannot be mistaken follows, or it is an id beside the level."""
        anchors = [shapes.IS_REQUEST, r"[^\s\[]++\[\d++\]:"]
        if "level" not in self.names:
            anchors.append(shapes.LOUD_LEVEL)
            if self._share(r"(?:\d++ ++){1,2}[VDIWEF] ") >= _MOST:
                return self._try(Shape(("",), r"(\d++)"))
        for anchor in anchors:
            if self._share(rf"(?:\S++\s++){{0,6}}?{anchor}") >= _MOST and self._share(anchor) < _MOST:
                if not self._try(shapes.ADDRESS):
                    self._add_plain(anchor)
                return True
        if "pid" not in self.names and self._share(r"\d++ ++(?:--- |\[|[\w.]++:\d++\])") >= _MOST:
            return self._try(Shape(("pid",), r"(\d++)"))
        return False

    def _take_label(self) -> bool:
        if self.is_labelled:
            return False
        self.is_labelled = True
        if self.names == ["time"] and (sender := next(filter(self._are_senders, shapes.SENDERS), None)):
            self._add(sender)
            return False
        labels: tuple[Shape, ...] = (shapes.SPACED_LABEL,) if self.is_lettered else shapes.LABELS
        if "level" in self.names:
            labels += (shapes.LOWER_CASE_LABEL, *([] if self.spelling else [shapes.PACKED_LABEL]))
        return any(self._are_labels(shape) and self._try(shape) for shape in labels)

    def _are_labels(self, shape: Shape) -> bool:
        """One plain word that opens every message is part of it."""
        values = set(self._values(shape.pattern))
        return self._repeats(shape.pattern) and (len(values) > 1 or not "".join(values).isalpha() or "root" in values)

    def _are_senders(self, shape: Shape) -> bool:
        names = self._values(shape.pattern)
        if len(names) < 0.7 * len(self.rests) or not self._repeats(shape.pattern):
            return False
        # Readings and reports have numbers in nearly every line, and talk does not.
        if self._share(rf"(?>{shape.pattern})\D*+\d") > 0.7 and self._share(r".*\b(?:I|you|we|the)\b") < 0.2:
            return False
        is_program = re.compile(r".*(?:[a-z]\.[a-z]|_)|[A-Z]{3,}$|.*[a-z] [a-z]+ [a-z]")
        return sum(bool(_NAME.fullmatch(name)) and not is_program.match(name) for name in names) >= 0.7 * len(names)

    def _repeats(self, pattern: str) -> bool:
        values = self._values(pattern)
        return len(set(values)) <= max(8, len(values) / 2)

    def _add_plain(self, anchor: str) -> None:
        column = f"([^{self.delimiter}]*+)" if self.delimiter else shapes.PLAIN
        self._add(Shape(("",), f"(?!{anchor}){column}", False))

    def _try(self, shape: Shape, must: bool = False) -> bool:
        if any(name and name in self.names for name in shape.names) or self._share(shape.pattern) < _MOST:
            return False
        self._add(shape, must)
        return True

    def _add(self, shape: Shape, must: bool = False) -> None:
        # Columns never give back what they took, so no line is slow to match.
        source = f"(?>(?:{shape.pattern}){self.gap}){'' if must else '?+'}"
        pattern = re.compile(source)
        self.source += source
        if shape.is_needed and shape.names:
            self.needed.append(len(self.names))
        self.names += shape.names
        self.rests = [rest[match.end() :] for rest in self.rests if (match := pattern.match(rest))]

    def _values(self, pattern: str) -> list[str]:
        matches = map(re.compile(pattern).match, self.rests)
        return [match[match.lastindex or 0] for match in matches if match]

    def _share(self, pattern: str) -> float:
        return sum(map(bool, map(re.compile(pattern).match, self.rests))) / max(1, len(self.rests))
