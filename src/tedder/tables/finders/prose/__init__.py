"""Find a table in diary-like prose, with no model and no schema.

``entries`` cuts the text up, ``reading`` learns the patterns of its sentences and applies them, ``merging`` joins
their slots into fields, and ``rows`` decides which entries fit.
"""

from collections import Counter
from itertools import pairwise

from tedder.core.regex import regex
from tedder.documents.document import Block, Heading, Lines, Paragraph
from tedder.tables.finders.prose.amendments import Amended, amend
from tedder.tables.finders.prose.builder import LEAST_ROWS, free_form_table, is_release_notes, patterned_table
from tedder.tables.finders.prose.dates import DateShapes
from tedder.tables.finders.prose.entries import Dated, Entry, entries_of, set_dates_apart
from tedder.tables.finders.prose.frame_words import FUNCTION_WORDS
from tedder.tables.finders.prose.reader import spread
from tedder.tables.finders.prose.tokens import plain
from tedder.tables.table import Table

__all__ = ["Entry", "find", "find_in_entries"]

_SAMPLE = 120
_START = 240
_WORD = regex(r"\w+")
_NUMBER = regex(r"\d[\d.,:/-]*")


def find(blocks: list[Block], name: str) -> tuple[list[Table], list[Block]]:
    texts = [block.text for block in blocks if isinstance(block, Paragraph | Lines)]
    sample = spread(texts, _SAMPLE)
    if len(texts) < _SAMPLE:
        sample = spread([line for text in texts for line in _pieces(text)], _SAMPLE)
    headings = [block.text for block in blocks if isinstance(block, Heading)]
    if not (shapes := _promising(sample, headings)):
        return [], blocks
    tables = _tables(entries_of(blocks, shapes), name, shapes, _repeats(sample))
    return tables, [block for block in blocks if not (tables and isinstance(block, Paragraph | Lines))]


def find_in_entries(entries: list[Entry], name: str) -> list[Table]:
    sample = spread(entries, _SAMPLE)
    texts = [entry.text for entry in sample]
    shapes = _promising(texts, [heading for entry in sample for heading in entry.headings])
    return _tables(entries, name, shapes, _repeats(texts)) if shapes else []


def _pieces(text: str) -> list[str]:
    return text.split("\n") if len(text) > _START else [text]


def _promising(sample: list[str], headings: list[str]) -> DateShapes | None:
    """The spellings of the dates, unless a look at the sample shows ordinary prose."""
    if len(sample) < LEAST_ROWS:
        return None
    starts, headings = [plain(text[:_START]) for text in sample], spread(headings, _SAMPLE)
    shapes = DateShapes([*starts, *headings])
    dates = sum(map(bool, map(shapes.leading.match, starts))) + sum(map(bool, map(shapes.anywhere.search, headings)))
    numbered = sum(heading[:1].isdigit() and len(heading) < 5 for heading in headings)
    return shapes if dates + numbered >= LEAST_ROWS or _repeats(sample) else None


def _repeats(sample: list[str]) -> bool:
    """Whether most texts are in good part made of pairs of words that come again and again."""
    texts = [
        {
            pair
            for pair in pairwise(_WORD.findall(_NUMBER.sub("0", text[:_START].lower())))
            if not FUNCTION_WORDS.issuperset(pair)
        }
        for text in sample
    ]
    counts = Counter(pair for pairs in texts for pair in pairs if pair != ("0", "0"))
    least = 3 if len(sample) > 15 else 2
    shares = [sum(counts[pair] >= least for pair in pairs) / len(pairs) for pairs in texts if len(pairs) > 1]
    return sum(share > 0.15 for share in shares) > 0.6 * len(shares)


def _tables(entries: list[Entry], name: str, shapes: DateShapes, repeats: bool) -> list[Table]:
    dated = set_dates_apart(entries, shapes)
    if len(dated.entries) < LEAST_ROWS or is_release_notes(dated, name):
        return []
    table = (_amended_table(dated, name, shapes) if repeats else None) or free_form_table(dated, name, shapes)
    return [table] if table else []


def _amended_table(dated: Dated, name: str, shapes: DateShapes) -> Table | None:
    is_diary = 2 * sum(map(bool, dated.dates)) > len(dated.dates) or any(map(shapes.anywhere.search, dated.bodies[:20]))
    amended = amend(dated) if is_diary else Amended(dated)
    if len(amended.dated.entries) < LEAST_ROWS or not (table := patterned_table(amended.dated, name, shapes)):
        return None
    table.left_out, table.notes, table.doubt = amended.left_out, amended.notes, amended.doubt
    return table
