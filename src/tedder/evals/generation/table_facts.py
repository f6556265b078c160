"""What a folder's tables state: single cells, and what takes a whole column to work out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from pathlib import PurePosixPath
from random import Random

from tedder.core.regex import regex
from tedder.evals.generation.asking import SUBJECT
from tedder.evals.generation.clauses import head_of
from tedder.evals.generation.facts import Fact, Folder, Quote, quotes_in
from tedder.evals.generation.verbs import is_participle
from tedder.text.language import ENGLISH, FUNCTION_WORDS
from tedder.text.word_forms import is_plural, name_words, singular

ROWS_ASKED, FEWEST_ROWS, LONGEST_CELL = 30, 3, 50
NAMED = 0.8
"""The share of a key's cells that must be names."""
_FIGURE = regex(r"([$€£]?)(-?\d{1,12}(?:,\d{3})*(?:\.\d+)?)( ?%| [a-zA-Z]{1,5}|)")
_NO_QUANTITY = frozenset(
    """id no number phone code year zip postcode extension ext version port room floor rank status level priority
    date day month week""".split()
)
_NO_NOUN = frozenset("name id title key no number description".split())
_PEOPLE = frozenset("contact owner manager lead author assignee supervisor approver director".split())
_REMARKS = frozenset("note notes comment comments remarks description details example".split())
_TOTAL = regex(r"(?i)\W*(?:grand |sub)?(?:total|sum|average|all)\b")
_UNIT = regex(r" ?[(\[][^()\[\]]*[)\]]$")


@dataclass
class Sheet:
    """One table, with each row's cells and quote."""

    source: str
    columns: tuple[str, ...]
    rows: list[tuple[list[str], Quote]] = field(default_factory=list)
    is_among_many: bool = False
    """Then a question says which file it means."""
    is_only: bool = True
    """No other table has these columns, so that it is all there is to count."""

    @property
    def _file(self) -> str:
        return PurePosixPath(self.source).name

    @property
    def _has_nouns(self) -> bool:
        """A data file names its columns in full. Over a report's figures may stand only "Dev" or "Closed"."""
        return self.source.lower().endswith((".csv", ".tsv", ".xlsx", ".xls", ".ods"))

    def cells(self, column: int) -> list[str]:
        return [cells[column] for cells, _ in self.rows]

    @cached_property
    def key(self) -> int | None:
        """The column that names its rows: the first with words, if it has names and none of them twice."""
        worded = (n for n in range(min(2, len(self.columns))) if any(map(str.isalpha, "".join(self.cells(n)))))
        if (column := min(worded, key=self._stands_for_a_name, default=None)) is None:
            return None
        cells = self.cells(column)
        return column if len(set(cells)) == len(cells) and sum(map(_is_name, cells)) >= NAMED * len(cells) else None

    def _stands_for_a_name(self, column: int) -> bool:
        """An id gives way to a name beside it."""
        return _is_id(self.columns[column]) and "name" in name_words("".join(self.columns[column + 1 : column + 2]))

    def named(self, key: str) -> str:
        """A key that is a plain word goes with its column's name: "the setting cache"."""
        noun = self.nouns.get(self.key or 0, "name")
        is_proper = all(not word.islower() for word in key.split()) and key[0].isupper()
        return key if is_proper else f'"{key}"' if noun.split()[-1] in _NO_NOUN else f'the {noun} "{key}"'

    @cached_property
    def nouns(self) -> dict[int, str]:
        """The columns whose names fit "the ... of"."""
        return {column: noun for column, name in enumerate(self.columns) if (noun := _noun(name))}

    def facts(self, chance: Random) -> Iterator[Fact]:
        if self.key is None:
            return
        for cells, quote in chance.sample(self.rows, min(ROWS_ASKED, len(self.rows))):
            for column, noun in self.nouns.items():
                if column != self.key and not _is_id(noun) and _is_name(cells[self.key]) and _is_short(cells[column]):
                    verb, subject = "are" if is_plural(head_of(noun)) else "is", self.named(cells[self.key])
                    form = f"{'Who' if noun in _PEOPLE else 'What'} {verb} the {noun} of {SUBJECT}?"
                    if self.is_among_many or not (self._has_nouns or cells[column][0].isalpha()):
                        heading = " ".join(self.columns[column].split())
                        form = f'In {self._file}, what is listed under "{heading}" for {SUBJECT}?'
                    yield Fact(form, cells[column], quote, subject, "cell", description=f"the {noun} of {subject}")

    def computed(self, chance: Random) -> Iterator[Fact]:
        """A PDF may give a table in pieces, so nothing is worked out from one."""
        if not self.is_only or len(self.rows) < FEWEST_ROWS or self.source.lower().endswith(".pdf"):
            return
        where = f"In {self._file}"
        named = self.nouns.get(self.key, "name") if self.key is not None else "name"
        thing = "entry" if named.split()[-1] in _NO_NOUN else singular(named)
        for column, noun in self.nouns.items():
            if column == self.key:
                continue
            if figures := self._figures(column):
                yield from self._compared(column, figures, f"{where}, which {thing}", chance)
                continue
            counts = Counter(cell.casefold() for cell in self.cells(column))
            cell = chance.choice(self.cells(column))
            is_apart = sum(cell.casefold() in other for other in counts) == 1
            if 1 < counts[cell.casefold()] < len(self.rows) and is_apart and _is_short(cell) and cell[0].isalpha():
                count = counts[cell.casefold()]
                how = Quote(self.source, f"{count} of {len(self.rows)} rows have {cell} under {self.columns[column]}.")
                yield Fact(f'{where}, how many rows have the {noun} "{cell}"?', str(count), how)

    def _figures(self, column: int) -> list[Decimal]:
        """None unless all are amounts in one unit."""
        found = [each for cell in self.cells(column) if (each := _FIGURE.fullmatch(cell))]
        if len(found) < len(self.rows) or len({(each[1], each[3]) for each in found}) > 1:
            return []
        is_label = set(name_words(self.columns[column])) & _NO_QUANTITY and " of " not in self.nouns[column]
        are_years = all(re.fullmatch(r"(?:19|20)\d\d|0\d+", each[0]) for each in found)
        return [] if is_label or are_years else [Decimal(each[2].replace(",", "")) for each in found]

    def _compared(self, column: int, figures: list[Decimal], which: str, chance: Random) -> Iterator[Fact]:
        if self.key is None:
            return
        noun, keys = self.nouns[column], self.cells(self.key)
        word, best = chance.choice([("highest", max(figures)), ("lowest", min(figures))])
        if figures.count(best) == 1:
            row = figures.index(best)
            yield Fact(f"{which} has the {word} {noun}?", keys[row], self.rows[row][1])
        low, high = sorted(chance.sample(range(len(keys)), 2), key=figures.__getitem__)
        if figures[high] > figures[low] and "%" not in self.rows[0][0][column]:
            both = Quote(self.source, f"{self.rows[high][1].text} … {self.rows[low][1].text}")
            question = (
                f"By how much does the {noun} of {self.named(keys[high])} exceed that of {self.named(keys[low])}?"
            )
            question = f"In {self._file}, b{question[1:]}" if self.is_among_many else question
            if not is_plural(head_of(noun)) and _is_name(keys[high]) and _is_name(keys[low]):
                yield Fact(question, f"{figures[high] - figures[low]:f}", both)


def sheets_in(folder: Folder) -> list[Sheet]:
    sheets: dict[object, Sheet] = {}
    for name, passage in folder.passages:
        if len(passage.columns) < 2:
            continue
        place = name, passage.columns, tuple(title.text for title in passage.headings)
        sheet = sheets.setdefault(place, Sheet(name, passage.columns, is_among_many=folder.is_varied))
        for start, quote in quotes_in(name, passage):
            cells = [cell.strip(" *`") for cell in passage.part_at(start).cells or ()]
            if any(cells) and not any(map(_TOTAL.match, cells[:2])):
                sheet.rows.append(((cells + [""] * len(sheet.columns))[: len(sheet.columns)], quote))
    alike = Counter((sheet.source, sheet.columns) for sheet in sheets.values())
    for sheet in sheets.values():
        sheet.is_only = alike[sheet.source, sheet.columns] == 1
    return [sheet for sheet in sheets.values() if sheet.rows]


def cell_facts(sheets: list[Sheet], chance: Random) -> list[Fact]:
    """Without those that another table answers otherwise."""
    values = defaultdict(set)
    for sheet in sheets:
        for cells, _ in sheet.rows if sheet.key is not None else ():
            for column, noun in sheet.nouns.items():
                values[f"the {noun} of {sheet.named(cells[sheet.key or 0] or '-')}"].add(cells[column])
    facts = (fact for sheet in sheets for fact in sheet.facts(chance))
    return list({fact.question: fact for fact in facts if len(values[fact.description]) == 1}.values())


def _is_short(cell: str) -> bool:
    is_blank = cell.lower() in ("n/a", "na", "nan", "none", "null", "tbd") or not any(map(str.isalnum, cell))
    is_prose = len(cell.split()) > 4 or re.search(r"[`;]|://|\]\(|[a-z][.,] [A-Za-z]", cell)
    return len(cell) <= LONGEST_CELL and not is_blank and not is_prose


def _is_id(name: str) -> bool:
    return name_words(name)[-1:] == ("id",)


def _is_name(cell: str) -> bool:
    words = cell.split()
    is_phrase = any(word.lower() in FUNCTION_WORDS[ENGLISH] for word in words) and any(map(str.islower, words))
    return _is_short(cell) and any(map(str.isalpha, cell)) and "," not in cell and not is_phrase


def _noun(name: str) -> str:
    words = [word if word.isupper() and len(word) > 1 else word.lower() for word in _spaced(name).split()]
    if not (0 < len(words) <= 3 and all(word.isalpha() for word in words)) or len(name) < 3 or words[-1] in _REMARKS:
        return ""
    has_grammar = {words[0], words[-1]} & {*FUNCTION_WORDS[ENGLISH], "one", "since"} or "the" in words
    return "" if has_grammar or is_participle(words[-1]) else " ".join(words)


def _spaced(name: str) -> str:
    """Without its unit, and with the words of unit_price or unitPrice apart."""
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", _UNIT.sub("", name.strip(" *`")))
