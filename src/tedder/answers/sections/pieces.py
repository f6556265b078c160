"""The pieces that an excerpt is made of: sentences, table rows, and whole blocks of code."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from textwrap import dedent
from typing import Literal

from tedder.core.regex import regex
from tedder.search.focus import without_targets
from tedder.search.hit import Hit
from tedder.text.sentences import Span, sentence_spans, trim

ITEM = regex(r"(?:[-*+•]|\d{1,3}[.)]|\(?[a-z]\))\s")
WORDS_IN_PROSE = 7
_UNSEEN = regex(r"<!--.*-->|\.\. (?:_.*:|[\w-]+::?\s*\S*)|\[[^\]]+\]: \S+|!\[.*\)|\W*", re.DOTALL)
_LABEL = regex(r"(?:!!!|===|:::|\?\?\?) ?[^.]{1,40}$")
"""Of a note or a tab, in the usual extensions of Markdown."""
_SIGNS = regex(r"[=$<>{}|\\]|--|\w\(")


@dataclass(frozen=True, eq=False)
class Piece:
    """``span`` is its place in the hit's passage. A block of code may go on into the next."""

    hit: Hit
    span: Span
    text: str
    kind: Literal["prose", "line", "code", "row"]
    opens: bool = True
    """Whether it starts a paragraph or an item."""
    in_list: bool = False

    @property
    def introduces(self) -> bool:
        return self.kind != "code" and (self.text.rstrip("*_").endswith(":") or bool(_LABEL.match(self.text)))

    def holds(self, hit: Hit, offset: int) -> bool:
        return self.hit.number == hit.number and self.span[0] <= offset < self.span[1]


def pieces_of(hits: Iterable[Hit]) -> list[Piece]:
    pieces: list[Piece] = []
    for piece in (each for hit in hits for each in _in_passage(hit)):
        last = pieces[-1] if pieces else None
        if last and (gap := _gap_within_code(last, piece)):
            pieces[-1] = replace(last, text=last.text + "\n" * gap + piece.text)
        elif piece.kind == "code" or not _UNSEEN.fullmatch(piece.text):
            pieces.append(piece)
    return pieces


def _in_passage(hit: Hit) -> Iterator[Piece]:
    passage, body = hit.passage, hit.passage.body
    for part, end in zip(passage.parts, [*(each.start for each in passage.parts[1:]), len(body)], strict=True):
        text = body[part.start : end].rstrip()
        if part.cells is not None:
            yield Piece(hit, trim(body, part.start, end), text, "row")
        elif not part.wrapped and (part.syntax or _is_code(text)):
            yield Piece(hit, trim(body, part.start, end), text, "code")
        else:
            is_lines = not part.wrapped and not _is_prose(text) and not ITEM.match(text.lstrip())
            spans = (
                [trim(text, *it.span()) for it in re.finditer(r".*\S.*", text)] if is_lines else sentence_spans(text)
            )
            in_list = False
            for number, (start, stop) in enumerate(spans):
                words = " ".join(without_targets(text[start:stop]).split())
                is_item = bool(ITEM.match(words)) and not text[:start].rpartition("\n")[2].strip()
                in_list |= is_item
                span, opens = (part.start + start, part.start + stop), is_lines or is_item or not number
                yield Piece(hit, span, words, "line" if is_lines else "prose", opens, in_list)


def _is_prose(text: str) -> bool:
    return len(text.split()) >= WORDS_IN_PROSE * (text.count("\n") + 1)


def _is_code(text: str) -> bool:
    """Lines that are not said to be code may be a list, an address or an indented note."""
    if ITEM.match(text.lstrip()) or (_is_prose(text) and text.endswith((".", ":"))):
        return False
    return bool(_SIGNS.search(text)) or text[:1].isspace() or text[:1].islower()


def _gap_within_code(last: Piece, piece: Piece) -> int:
    """The line ends between two parts of one block, which passages may have cut; 0 if they are two blocks."""
    if (last.kind, piece.kind) != ("code", "code") or last.hit.passage.headings != piece.hit.passage.headings:
        return 0
    first, second = (each.hit.passage.line_at(each.span[0]) for each in (last, piece))
    gap = second - first - last.text.count("\n") if first and second else 1
    return gap if 0 < gap <= 2 else 0


def markdown(pieces: Sequence[Piece], depth: int | None = None) -> str:
    """With the headings that start within them, and those of the first that lie deeper than ``depth``."""
    above = pieces[0].hit.passage.headings[:depth]
    blocks = []
    for titles, group in groupby(pieces, lambda each: each.hit.passage.headings):
        blocks += [f"**{without_targets(title.text).strip('*¶ ')}**" for title in titles if title not in above]
        blocks.append(_joined(list(group)))
        above = titles
    return "\n\n".join(blocks)


def _joined(pieces: list[Piece]) -> str:
    text = ""
    for last, piece in zip([None, *pieces], pieces, strict=False):
        is_tight = last and last.kind == piece.kind and (piece.kind in ("row", "line") or last.in_list & piece.in_list)
        text += "" if not last else " " if not piece.opens else "\n" if is_tight else "\n\n"
        if piece.kind == "code":
            fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", piece.text)))
            text += f"{fence}{piece.hit.passage.part_at(piece.span[0]).syntax}\n{dedent(piece.text)}\n{fence}"
        elif piece.kind == "row":
            columns = piece.hit.passage.columns
            text += f"{_row(columns)}\n{_row(['---'] * len(columns))}\n" if columns and not is_tight else ""
            text += _row(piece.hit.passage.part_at(piece.span[0]).cells or [])
        else:
            text += piece.text
    return text


def _row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(" ".join(without_targets(each).replace("|", "\\|").split()) for each in cells) + " |"


def size(pieces: Iterable[Piece]) -> int:
    return sum(len(each.text) + (12 if each.kind == "code" else 2) for each in pieces)
