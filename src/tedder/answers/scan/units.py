"""Cut sources into the things that a scan counts: files, rows, sections, paragraphs or lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from tedder.answers.tables.reply import shortened
from tedder.core.answer import Citation
from tedder.store.passage import Passage
from tedder.store.snapshot import Snapshot
from tedder.store.source import Source
from tedder.text.sentences import Span, line_spans, trim

SEVERAL = 3
SHORT_FILE = 3000
MANY_PIECES = 12
"""A file with more rows or paragraphs is a list of items, however short."""
FEW_PIECES = 6
"""A section with more paragraphs, or a file with more lines, may only group the items."""
LONGEST_LABEL = 60
SHORT_SECTION = 2500
RECORD_FORMATS = ("json", "jsonl")


@dataclass(frozen=True)
class Unit:
    kind: str
    text: str
    """With what is needed to understand it: its headings, or the names of its cells."""
    citation: Citation


def units_of(sources: Sequence[Source], snapshot: Snapshot, by_file: bool) -> list[Unit]:
    units: list[Unit] = []
    generations = [source.generation or 0 for source in sources]
    for generation, own in groupby(snapshot.passages_of(generations), lambda each: each[0][0]):
        source, passages = snapshot.sources[generation], [passage for _, passage in own]
        pieces = [piece for passage in passages for piece in _pieces(source, passage)]
        sections = [list(same) for _, same in groupby(passages, lambda passage: passage.headings)]
        is_one_item = source.format == "eml" or (source.characters <= SHORT_FILE and not _is_list(pieces))
        if len(sources) > 1 and (by_file or (len(sources) >= SEVERAL and is_one_item)):
            units.append(_joined("file", source, passages))
        elif _are_items(sections, len(pieces), source.characters):
            units += [_joined("section", source, section) for section in sections]
        else:
            units += _under_labels(pieces) or pieces
    return units


def _is_list(pieces: list[Unit]) -> bool:
    if len(pieces) > MANY_PIECES or all(piece.kind in ("row", "record") for piece in pieces):
        return True
    return len(pieces) > FEW_PIECES and all(piece.kind == "line" and _ends_sentence(piece.text) for piece in pieces)


def _are_items(sections: list[list[Passage]], pieces: int, characters: int) -> bool:
    """Many short sections are the items. A few that each hold many paragraphs are not."""
    count = len(sections)
    is_short = characters <= SHORT_SECTION * count and pieces <= max(FEW_PIECES, count) * count
    return count >= SEVERAL and is_short and not _are_lists(sections)


def _under_labels(pieces: list[Unit]) -> list[Unit]:
    """Join a label such as "Review 12" or "Ann (3/5)" to the few paragraphs after it, if the text is laid out so."""
    shapes = [_label_shape(piece) for piece in pieces]
    shape, count = max(Counter(filter(None, shapes)).items(), key=lambda each: each[1], default=("", 0))
    starts = [n for n, each in enumerate(shapes) if each == shape]
    runs = [pieces[start:end] for start, end in pairwise([*starts, len(pieces)])]
    if count < SEVERAL or len(pieces) > SEVERAL * count + 1 or min(map(len, runs)) < 2:
        return []
    joined = [Unit("record", "\n".join(piece.text for piece in run), run[1].citation) for run in runs]
    return [*pieces[: starts[0]], *joined]


def _label_shape(piece: Unit) -> str | None:
    """What is left of a short line with a number or stars, when its words and figures are blanked."""
    text = piece.citation.quote
    if piece.kind in ("row", "record") or len(text) > LONGEST_LABEL or _ends_sentence(text):
        return None
    shape = re.sub(r"[^\W\d]+(?:[ .'’-]+[^\W\d]+)*\.?", "a", re.sub(r"[\d★☆⭐]+", "0", text))
    return shape if "0" in shape else None


def _ends_sentence(text: str) -> bool:
    return text.rstrip('"”').endswith((".", "!", "?"))


def _are_lists(sections: list[list[Passage]]) -> bool:
    """Whether the headings only group the items, as months do."""
    parts = [
        passage.body[part.start :][:2] if part.cells is None else "- "
        for each in sections
        for passage in each
        for part in passage.parts
    ]
    return sum(start in ("- ", "* ", "• ") for start in parts) > max(0.8 * len(parts), 1.5 * len(sections))


def _joined(kind: str, source: Source, passages: list[Passage]) -> Unit:
    texts, above = ([source.name] if kind == "file" else []), None
    for passage in passages:
        texts.append(passage.body if (passage.headings, passage.header) == above else passage.text)
        above = passage.headings, passage.header
    first = passages[0]
    return Unit(kind, "\n".join(texts), _cite(source, first, _part_spans(first)[0]))


def _pieces(source: Source, passage: Passage) -> Iterator[Unit]:
    heading = f"{passage.headings[-1].text}: " if passage.headings else ""
    for part, (start, end) in zip(passage.parts, _part_spans(passage), strict=True):
        text = passage.body[start:end]
        if part.cells is not None:
            named = "; ".join(
                f"{name}: {cell}" for name, cell in zip(passage.columns, part.cells, strict=False) if cell
            )
            is_named = len(passage.columns) >= len(part.cells)
            yield Unit("row", heading + (named if is_named else text), _cite(source, passage, (start, end)))
        elif part.wrapped or source.format in RECORD_FORMATS or _is_a_form(text):
            kind = "paragraph" if part.wrapped else "record"
            yield Unit(kind, heading + " ".join(text.split()), _cite(source, passage, (start, end)))
        else:
            for first, last in line_spans(text):
                yield Unit("line", heading + text[first:last], _cite(source, passage, (start + first, start + last)))


def _is_a_form(text: str) -> bool:
    """A few lines of "Name: value", each with another name, are one item."""
    names = [line.partition(": ")[0] for line in text.split("\n") if ": " in line[:30]]
    return 1 < len(names) == len(set(names)) <= MANY_PIECES and len(names) >= text.count("\n")


def _part_spans(passage: Passage) -> list[Span]:
    ends = [*(part.start for part in passage.parts[1:]), len(passage.body)]
    return [trim(passage.body, part.start, end) for part, end in zip(passage.parts, ends, strict=True)]


def _cite(source: Source, passage: Passage, span: Span) -> Citation:
    quote = " ".join(passage.body[span[0] : span[1]].split())
    return Citation(source.location, passage.page, passage.line_at(span[0]), shortened(quote))
