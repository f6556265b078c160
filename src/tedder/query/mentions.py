"""Every place where a phrase stands, in any kind of source."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from tedder.store.entries import ENTRY
from tedder.store.passage import Passage, Title
from tedder.store.snapshot import Key, Snapshot
from tedder.store.source import Source
from tedder.tables.gaps import distinct_sources, failed_sources, gap_in
from tedder.tables.stored_blocks import SHORTEST_CUT, new_headings, own_headings, part_texts
from tedder.text.phrases import Phrase, fold
from tedder.text.sentences import Span, line_spans, sentence_spans

_LINES_BENEATH_HEADER = {"csv": 0, "tsv": 0, "markdown": 1}


@dataclass(slots=True)
class _Stretch:
    """A heading, a header, a row, or a paragraph or run of lines."""

    text: str
    page: int | None
    line: int | None
    wrapped: bool | None = None
    """Whether it is a paragraph or lines. None for what is quoted whole."""


@dataclass(slots=True)
class Mention:
    source: str
    page: int | None
    line: int | None
    written: str
    _text: str = field(repr=False)
    _span: Span = field(repr=False)
    _wrapped: bool | None = field(repr=False)

    @property
    def quote(self) -> str:
        """The sentence, line or row that holds it."""
        if self._wrapped is None:
            return self._text
        spans = (sentence_spans if self._wrapped else line_spans)(self._text)
        touched = [span for span in spans if span[0] < self._span[1] and span[1] > self._span[0]] or [self._span]
        return self._text[touched[0][0] : touched[-1][1]]


@dataclass
class Mentions:
    """``places`` are in the order of the sources and their text."""

    places: list[Mention]
    sources: int
    read: int
    """The passages that were opened. The index shows that the others cannot hold the phrase."""
    total: int
    doubt: str | None
    """Why some may be missing. It follows "because"."""

    def __len__(self) -> int:
        return len(self.places)

    @property
    def by_source(self) -> dict[str, int]:
        """The sources that have any, those with most first."""
        return dict(Counter(place.source for place in self.places).most_common())

    @property
    def spellings(self) -> dict[str, int]:
        """Each form found, as it is most often written, with its count. Case and accents make no new form."""
        forms: dict[str, Counter[str]] = defaultdict(Counter)
        for written, count in Counter(place.written for place in self.places).items():
            forms[fold(written)][written] = count
        counts = Counter({form.most_common(1)[0][0]: form.total() for form in forms.values()})
        return dict(counts.most_common())


def find_mentions(snapshot: Snapshot, phrase: str, literal: bool, within: Container[str] | None = None) -> Mentions:
    """Even a literal "Ada" is found in "Ada's", as ``grep -w`` finds it.

    ``within`` names the locations that are asked about: a gap in another casts no doubt.
    """
    sources = distinct_sources(snapshot)
    places: list[Mention] = []
    read = 0
    for language in {source.language for source in sources.values()}:
        wanted = Phrase(phrase, literal, language)
        own = {generation: source for generation, source in sources.items() if source.language == language}
        for generation, rows in groupby(_likely_passages(snapshot, own, wanted), lambda row: row[0][0]):
            passages = {position: passage for (_, position), passage in rows}
            read += len(passages)
            places += _find(wanted, own[generation].location, _stretches(passages, own[generation]))
    places.sort(key=lambda place: place.source)
    asked = [
        each for each in (*failed_sources(snapshot), *sources.values()) if within is None or each.location in within
    ]
    doubt = gap_in(asked, text_only=True)
    return Mentions(places, len(sources), read, sum(source.passages for source in sources.values()), doubt)


def _likely_passages(snapshot: Snapshot, sources: dict[int, Source], phrase: Phrase) -> Iterable[tuple[Key, Passage]]:
    if not phrase.terms:
        return snapshot.passages_of(sources)
    keys: set[Key] = set()
    around = (0,) if phrase.is_one_word else (-1, 0, 1)
    for _, generation, first, entries in snapshot.postings(phrase.terms):
        if generation in sources:
            numbers = np.frombuffer(entries, ENTRY)["passage"].tolist()
            keys.update((generation, first + number + step) for number in numbers for step in around)
    return sorted(snapshot.passages(keys).items(), key=lambda row: row[0])


def _stretches(passages: dict[int, Passage], source: Source) -> Iterator[_Stretch]:
    """The text in order, with each heading and header once, and what splitting cut joined again."""
    last: _Stretch | None = None
    name = source.name
    for position, passage in passages.items():
        before = passages.get(position - 1)
        stretches = [*_above(passage, before, name, source.format)]
        for part, text in zip(passage.parts, part_texts(passage), strict=True):
            stretches.append(_Stretch(text, passage.page, part.line, part.wrapped if part.cells is None else None))
        if last and before and (joint := _joint(last, stretches[0])):
            yield _Cut(last.text, last.page, last.line, last.wrapped, joint + stretches[0].text)
        elif last:
            yield last
        *whole, last = stretches
        yield from whole
    if last:
        yield last


@dataclass(slots=True)
class _Cut(_Stretch):
    rest: str = ""
    """How it goes on in the next passage."""


def _above(passage: Passage, before: Passage | None, name: str, format: str | None) -> Iterator[_Stretch]:
    known: tuple[Title, ...] = own_headings(before, name) if before else ()
    headings = new_headings(own_headings(passage, name), known)
    yield from (_Stretch(title.text, title.page, title.line) for _, title in headings)
    if passage.header and (headings or not before or before.header != passage.header):
        line = None
        if passage.line and format in _LINES_BENEATH_HEADER:
            line = passage.line - 1 - passage.header.count("\n") - _LINES_BENEATH_HEADER[format]
        yield _Stretch(passage.header, passage.page, line)


def _joint(last: _Stretch, following: _Stretch) -> str | None:
    if last.wrapped is None or last.wrapped != following.wrapped:
        return None
    if last.line is None or following.line is None:
        return "\n" if len(last.text) >= SHORTEST_CUT or last.page != following.page else None
    gap = following.line - last.line - last.text.count("\n")
    return "\n" if gap in (0, 1) and len(last.text) >= SHORTEST_CUT else None


def _find(phrase: Phrase, location: str, stretches: Iterable[_Stretch]) -> Iterator[Mention]:
    for stretch in stretches:
        text = stretch.text + stretch.rest if isinstance(stretch, _Cut) else stretch.text
        # Between the cells of a row, a tab is no mere space.
        for start, end in phrase.spans(text.replace("\t", "\0") if stretch.wrapped is None else text):
            if start < len(stretch.text):
                line = stretch.line and stretch.line + text.count("\n", 0, start)
                written = " ".join(text[start:end].split()).replace("- ", "-")
                yield Mention(location, stretch.page, line, written, text, (start, end), stretch.wrapped)
