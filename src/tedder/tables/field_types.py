"""Turn a column of texts into a typed field. All work is done once for each distinct value."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from tedder.core.regex import regex
from tedder.tables.table import MISSING, Field, Integers, Kind, Namer
from tedder.text.clocks import parse_clock, read_clocks
from tedder.text.column import Parsed, bare, is_error
from tedder.text.date_columns import read_dates
from tedder.text.dates import parse_date
from tedder.text.numbers import DecimalMark, leading_number, parse_number, read_numbers

_TYPED_SHARE = 0.7
_SAMPLE = 200
_DASHES = {"-", "–", "—", "−", "--", "---"}
_MARKS = {"", "?", "n/a", "N/A", "N/a", "n.a.", "N.A.", "null", "NULL", "(null)", "NaN", "nan", "NaT", "<NA>", "\\N"}
_MARKS |= {"k.A.", "k. A.", "(blank)"} | _DASHES
_MARKS_AMONG_NUMBERS = {"na", "none", "null", "nan", "unknown", "unbekannt", "missing", "tbd", "tba", "n.d.", "."}
_MARKS_AMONG_NUMBERS |= {"..", "...", "…", "not available", "not applicable", "no data", "$-", "$ -", "- €"}
_MARKS_AMONG_NUMBERS |= {
    cased(mark) for mark in _MARKS_AMONG_NUMBERS for cased in (str.upper, str.title, str.capitalize)
}
_FLAGS = [
    ("yes", "no"),
    ("true", "false"),
    ("y", "n"),
    ("t", "f"),
    ("ja", "nein"),
    ("wahr", "falsch"),
    ("✓", "✗"),
    ("✔", "✘"),
]
_FLAG_NUMBERS = {word: float(word == pair[0]) for pair in _FLAGS for word in pair}
_ACCENTS = regex("[\u0300-\u036f\u00ad\u200b]")

_Counts = NDArray[np.intp]


def make_field(
    name: str,
    cells: Sequence[str | None],
    *,
    named_by: Namer = "header",
    cues: Iterable[str] = (),
    decimal: DecimalMark = "",
) -> Field:
    return field_from_codes(name, *interned(cells), named_by=named_by, cues=cues, decimal=decimal)


def interned(cells: Sequence[str | None]) -> tuple[Integers, list[str]]:
    """Each cell's index among the distinct texts, and those texts."""
    index = {cell: code for code, cell in enumerate(dict.fromkeys(cells))}
    return np.fromiter(map(index.__getitem__, cells), np.int32, len(cells)), [cell or "" for cell in index]


def field_from_codes(
    name: str,
    codes: Integers,
    values: Sequence[str],
    *,
    named_by: Namer = "header",
    cues: Iterable[str] = (),
    decimal: DecimalMark = "",
) -> Field:
    """``codes`` gives each row's index in ``values``, or MISSING. Values that no row has are dropped."""
    codes = np.asarray(codes, np.int32)
    texts = [value.strip() for value in values]
    counts = np.bincount(codes[codes != MISSING], minlength=len(texts))
    kept = _without(_missing_marks(texts), texts, np.flatnonzero(counts).tolist())
    odd_marks = _MARKS_AMONG_NUMBERS.intersection(texts)
    typed = _without(odd_marks, texts, kept)
    # A failed formula is a value that is not known. It is no blank, and says nothing of its column's kind.
    errors = [i for i in kept if texts[i][0] in "#EF" and is_error(texts[i])]
    typed = _without({texts[i] for i in errors}, texts, typed)
    kind, parsed = _read_typed([texts[i] for i in typed], counts[typed], name, decimal)
    if errors:
        kind, parsed = (
            _with_unknown(kind, parsed, len(errors)) if typed else ("number", Parsed(np.full(len(errors), np.nan)))
        )
        typed += errors
    kept = typed if parsed else kept
    texts = [texts[i] for i in kept]
    firsts, merged = _merge(texts, parsed)
    recode = np.full(len(values) + 1, MISSING, np.int32)
    recode[kept] = merged
    texts = [texts[i] for i in firsts.tolist()]
    numbers = parsed.numbers[firsts] if parsed else np.fromiter(map(leading_number, texts), np.float64, len(texts))
    field = Field(name, kind, recode[codes], texts, numbers, named_by=named_by, cues=list(cues))
    if parsed:
        field.unit, field.precision, field.doubt = parsed.unit, parsed.precision, parsed.doubt
        field.other_numbers = None if parsed.other_numbers is None else parsed.other_numbers[firsts]
    elif errors:
        field.doubt = f"{name} is an error such as {values[errors[0]]} in {counts[errors].sum():,} of the rows"
    return field


def _with_unknown(kind: Kind, parsed: Parsed | None, count: int) -> tuple[Kind, Parsed | None]:
    if parsed:
        unknown = np.full(count, np.nan)
        parsed.numbers = np.append(parsed.numbers, unknown)
        parsed.other_numbers = None if parsed.other_numbers is None else np.append(parsed.other_numbers, unknown)
    return kind, parsed


@lru_cache(maxsize=10_000)
def kind_of(text: str) -> Kind:
    """What one cell looks like, without its column."""
    if len(text) > 70:
        return "text"
    if parse_number(text) is not None:
        return "number"
    return "date" if parse_date(bare(text)) else "text" if parse_clock(text) is None else "clock"


def fold(text: str) -> str:
    """Equal for texts that differ only in case, accents or spacing."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return " ".join(text.casefold().split())


def distinct(keys: Iterable[object], count: int) -> tuple[_Counts, _Counts]:
    """The first index of each different key, and each key's place among those."""
    places: dict[object, int] = {}
    merged = np.fromiter((places.setdefault(key, len(places)) for key in keys), np.intp, count)
    return np.unique(merged, return_index=True)[1], merged


def _without(marks: set[str], texts: list[str], indices: list[int]) -> list[int]:
    return [index for index in indices if texts[index] not in marks] if marks else indices


def _missing_marks(texts: list[str]) -> set[str]:
    marks = _MARKS.intersection(texts)
    if marks & _DASHES and "+" in texts:
        marks -= _DASHES
    if "NA" in texts:
        # Beside EU and APAC, it is a code like them.
        others = [text for text in texts[:_SAMPLE] if text != "NA" and text not in marks]
        codes = sum(1 for text in others if 1 < len(text) <= 5 and text.isalpha() and text.isupper())
        if codes * 2 <= len(others):
            marks.add("NA")
    return marks


def _read_typed(texts: list[str], counts: _Counts, name: str, decimal: DecimalMark) -> tuple[Kind, Parsed | None]:
    if not texts:
        return "text", None
    if flags := _read_flags(texts):
        return "flag", flags
    readers: list[tuple[Kind, Callable[[list[str], str], Parsed | None]]] = [
        ("date", read_dates),
        ("number", partial(read_numbers, hint=decimal)),
        ("clock", read_clocks),
    ]
    step = len(texts) // _SAMPLE
    for kind, read in readers:
        if step > 1 and _share(read(texts[::step], name), np.ones_like(counts[::step])) < _TYPED_SHARE / 2:
            continue
        if _share(parsed := read(texts, name), counts) >= _TYPED_SHARE:
            # Times under a minute look like plain numbers.
            is_partial = kind == "number" and any(":" in text for text in texts)
            if is_partial and _share(clocks := read_clocks(texts, name), counts) > _share(parsed, counts):
                return "clock", clocks
            return kind, parsed
    return "text", None


def _share(parsed: Parsed | None, counts: _Counts) -> float:
    return float(counts[~np.isnan(parsed.numbers)].sum() / counts.sum()) if parsed else 0


def _read_flags(texts: list[str]) -> Parsed | None:
    if len(texts) > 20:
        return None
    words = [text.lower() for text in texts]
    if set(words) in ({"n"}, {"f"}, {"t"}) or not all(word in _FLAG_NUMBERS for word in words):
        return None
    return Parsed(np.array([_FLAG_NUMBERS[word] for word in words]))


def _merge(texts: list[str], parsed: Parsed | None) -> tuple[_Counts, _Counts]:
    """The first index of each different value, and each text's place among those."""
    keys: Iterable[object]
    if not parsed:
        # The full stop of "Smith." is the sentence's.
        keys = (fold(text[:-1] if text[-1] == "." and text[-2:-1].isalpha() else text) for text in texts)
    elif parsed.keeps_spellings:
        keys = map(fold, texts)
    elif not np.isnan(parsed.numbers).any() and len(np.unique(parsed.numbers)) == len(texts):
        return np.arange(len(texts)), np.arange(len(texts))
    else:
        others = parsed.numbers if parsed.other_numbers is None else parsed.other_numbers
        readings = zip(texts, parsed.numbers.tolist(), others.tolist(), strict=True)
        keys = ((number, other) if number == number else fold(text) for text, number, other in readings)
    return distinct(keys, len(texts))
