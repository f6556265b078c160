"""The text that went when a source was edited, removed or made private."""

import re
from collections.abc import Iterable
from functools import cached_property

from sqlalchemy import select

from tedder.store.database import Database
from tedder.store.passage import Passage
from tedder.store.row_blocks import read_passages
from tedder.store.schema import generations
from tedder.text.language import FUNCTION_WORDS
from tedder.text.terms import words

RUN = 4
_FUNCTION_WORDS = frozenset().union(*FUNCTION_WORDS.values())


class Loss:
    """What one generation held and its successor does not. With no successor, that is all of it."""

    def __init__(self, database: Database, old: int, new: int | None) -> None:
        self._database, self.generation, self.successor = database, old, new

    @cached_property
    def is_real(self) -> bool:
        """False if the source only grew, moved or was read again."""
        return self.successor is None or self._sentences is None or bool(self._sentences)

    @property
    def is_known(self) -> bool:
        """False if the old text was deleted before this could read it."""
        return self._sentences is not None

    def takes(self, quote: str) -> bool:
        return _squeezed(quote) not in self._kept_text

    def shows_in(self, said: Iterable[str]) -> bool:
        """Whether any of these words was in a sentence that went. If those are not known any more, any may be."""
        telling = set(said) - _FUNCTION_WORDS
        return bool(telling) and (self._words is None or not telling.isdisjoint(self._words))

    def is_quoted_in(self, text: str) -> bool:
        """Whether some words in a row, or a whole short sentence, are from what went and not from what is left."""
        said, lost = f" {' '.join(words(text))} ", map(words, self._sentences or ())
        runs = (" ".join(each[n : n + RUN]) for each in lost if each[1:] for n in range(max(1, len(each) - RUN + 1)))
        return any(f" {run} " in said and f" {run} " not in self._kept_run for run in runs)

    @cached_property
    def _kept_run(self) -> str:
        return f" {' '.join(word for each in self._kept for word in words(each.text))} "

    def leaves(self, word: str) -> bool:
        return word in self._kept_words

    @cached_property
    def _kept(self) -> list[Passage]:
        return self._passages(self.successor) or []

    @cached_property
    def _kept_text(self) -> str:
        return "\0".join(_squeezed(each.text) for each in self._kept)

    @cached_property
    def _kept_words(self) -> set[str]:
        return _words_of(each.text for each in self._kept)

    @cached_property
    def _sentences(self) -> set[str] | None:
        if (old := self._passages(self.generation)) is None:
            return None
        same = {each.text for each in old} & {each.text for each in self._kept}
        lost, gained = ([each for each in side if each.text not in same] for side in (old, self._kept))
        return _sentences_of(lost) - _sentences_of(gained)

    @cached_property
    def _words(self) -> set[str] | None:
        return None if self._sentences is None else _words_of(self._sentences)

    def _passages(self, generation: int | None) -> list[Passage] | None:
        """None if a sweep has begun to delete them."""
        with self._database.read() as connection:
            count = connection.scalar(select(generations.c.passages).where(generations.c.id == generation))
            found = read_passages(connection, generation or 0, count or 0)
        return list(found.values()) if len(found) == count else None


def names_and_numbers(text: str) -> set[str]:
    return {word for found in re.findall(r"\b[A-ZÀ-Þ]\w+|\w*\d[\w,.]{2,}", text) for word in words(found)}


def _sentences_of(some: Iterable[Passage]) -> set[str]:
    found: set[str] = set()
    for passage in some:
        found.update(passage.body[start:end] for start, end in passage.sentences())
        found.update([passage.header, *(title.text for title in passage.headings)])
    return set(map(_squeezed, found)) - {""}


def _words_of(texts: Iterable[str]) -> set[str]:
    return {word for chunk in {chunk for text in texts for chunk in text.split()} for word in words(chunk)}


def _squeezed(text: str) -> str:
    return " ".join(text.split())
