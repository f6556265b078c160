"""Find which of many texts hold a word or a phrase."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from tedder.core.regex import regex
from tedder.tables.table import Field, Integers, Units
from tedder.text.word_forms import WORD, fold, root, singular

Phrase = tuple[tuple[str, ...], ...]
"""For each word in turn, the spellings that may stand there."""

_WORD_OR_END = regex(f"{WORD.pattern}|[\0\n]")
_TEXTS_AT_ONCE = 20_000


class TextIndex:
    """All the texts as one string of plain words, which a regular expression searches faster than a loop could."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self.words: set[str] = set()
        pieces = []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            some = (text.replace("\0", " ") for text in texts[start : start + _TEXTS_AT_ONCE])
            # No word holds a space, so each distinct chunk between spaces is searched only once.
            chunks = fold(" \0 ".join(some)).split()
            distinct = list(set(chunks))
            found = " ".join(_WORD_OR_END.findall("\n".join(distinct))).replace(",", "")
            self.words.update(found.split())
            plain = dict(zip(distinct, (each.strip(" ") for each in found.split("\n")), strict=False))
            pieces.append(" ".join(filter(None, map(plain.__getitem__, chunks))))
        self.words.discard("\0")
        self._joined = " " + " \0 ".join(pieces) + " \0"
        self._plain = self._joined.split("\0")[: len(texts)]
        self._ends = np.cumsum([len(text) + 1 for text in self._plain])
        self.holding = lru_cache(maxsize=256)(self._holding)

    @cached_property
    def lengths(self) -> Integers:
        """How many words each text has."""
        return np.array([len(text.split()) for text in self._plain], np.int32)

    @cached_property
    def alphabetic(self) -> list[str]:
        return sorted(word for word in self.words if word.isalpha())

    def inflections(self, word: str) -> tuple[str, ...]:
        """The words here that share its stem."""
        return tuple(self._by_root.get(root(word), ())) if word.isalpha() else ((word,) if word in self.words else ())

    def spellings(self, word: str) -> tuple[str, ...]:
        """The word's singular and plural, as far as they are here."""
        return tuple(other for other in self.inflections(word) if singular(other) == singular(word))

    def containing(self, text: str) -> Integers:
        """The texts with these characters, even inside words. Only case, accents and spacing are ignored."""
        wanted = " ".join(fold(text).split())
        return np.flatnonzero([wanted in each for each in self._folded]).astype(np.int32)

    def plain(self, number: int) -> str:
        return self._plain[number]

    def _holding(self, phrase: Phrase) -> Integers:
        if not phrase or not all(phrase):
            return np.empty(0, np.int32)
        pattern = "".join(f" (?:{'|'.join(map(re.escape, spellings))})" for spellings in phrase) + " [^\0]*"
        starts = [match.start() for match in re.finditer(pattern, self._joined)]
        return np.searchsorted(self._ends, starts, side="right").astype(np.int32)

    @cached_property
    def _by_root(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for word in self.alphabetic:
            found[root(word)].append(word)
        return found

    @cached_property
    def _folded(self) -> list[str]:
        return [" ".join(fold(text).split()) for text in self._texts]


_indexes: WeakKeyDictionary[Field | Units, TextIndex] = WeakKeyDictionary()


def index_of(holder: Field | Units) -> TextIndex:
    """Over a field's values or a table's units. It is built when first needed, and lives as long as they do."""
    holder = holder.origin if isinstance(holder, Field) else holder
    if holder not in _indexes:
        _indexes[holder] = TextIndex(holder.values if isinstance(holder, Field) else holder.texts)
    return _indexes[holder]


def phrase_of(words: Collection[str]) -> Phrase:
    return tuple((word,) for word in words)
