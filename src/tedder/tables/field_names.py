"""What a field's values mean: a name for a field that the text leaves unnamed, and how well a word suits one."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from tedder.tables.kinds import KINDS, ValueKind
from tedder.tables.table import Field, Table
from tedder.text.word_forms import fold

if TYPE_CHECKING:
    from tedder.models.embedder import Embedder
    from tedder.models.weights import Floats

VALUES_EMBEDDED = 16
LONGEST_VALUE = 40
LEAST_LIKENESS = 0.45
"""Between a field's values and a kind's examples, once what all short texts share is taken out."""
LEAST_FOR_NAMES = 0.28
CLEAR_LEAD = 0.08
EXAMPLES_SHARED = 4
MOST_TEXTS_KEPT = 20_000

_EXAMPLES = [set(map(fold, kind.examples)) for kind in KINDS]
_by_examples: WeakKeyDictionary[Field, list[ValueKind]] = WeakKeyDictionary()
_naming = threading.Lock()
_all_meanings: "WeakKeyDictionary[Embedder, Meanings]" = WeakKeyDictionary()


class Meanings:
    """An embedder, with a memory of the short texts and the fields that it has seen."""

    def __init__(self, embedder: "Embedder") -> None:
        self.knows = embedder.knows
        self._embed, self._embed_built_in = embedder.embed, embedder.embed_built_in
        self._vectors: dict[str, Floats] = {}
        self._centres: WeakKeyDictionary[Field, Floats] = WeakKeyDictionary()

    def vectors(self, texts: Sequence[str]) -> "Floats":
        known = self._vectors = self._vectors if len(self._vectors) < MOST_TEXTS_KEPT else {}
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, self._embed(new), strict=True))
        return np.array([known[text] for text in texts])

    def likeness(self, text: str, others: Sequence[str]) -> "Floats":
        return np.asarray(self.vectors(others) @ self.vectors([text])[0])

    def kind_likeness(self, field: Field) -> "Floats":
        """How like each kind's examples the values are."""
        common, kinds = self._kinds
        return np.asarray(kinds @ _unit(self._centre(field) - common))

    def suitability(self, noun: str, field: Field) -> float:
        """How well the noun would do as a name for these values, beyond how any noun would."""
        direct = _unit(self.vectors([noun])[0] - self._any_noun) @ _unit(self._centre(field) - self._kinds[0])
        by_kind = [like for kind, like in zip(KINDS, self.kind_likeness(field), strict=True) if noun in kind.names]
        return float(max([direct, *by_kind]))

    def kinds_of(self, field: Field, least: float) -> list[ValueKind]:
        """The kind that the values are most like, and any that is nearly as like them."""
        likeness = self.kind_likeness(field)
        least = max(least, likeness.max() - CLEAR_LEAD)
        return [KINDS[n] for n in np.argsort(-likeness) if likeness[n] >= least]

    def _centre(self, field: Field) -> "Floats":
        if field not in self._centres:
            texts = [value[:LONGEST_VALUE] for value in field.commonest(VALUES_EMBEDDED)] or [field.name]
            self._centres[field] = _unit(self.vectors(texts).mean(axis=0))
        return self._centres[field]

    @cached_property
    def _any_noun(self) -> "Floats":
        return np.asarray(self._embed_built_in([kind.names[0] for kind in KINDS]).mean(axis=0))

    @cached_property
    def _kinds(self) -> tuple["Floats", "Floats"]:
        examples = self._embed_built_in([example for kind in KINDS for example in kind.examples])
        ends = np.cumsum([len(kind.examples) for kind in KINDS])
        centres = np.array([_unit(vectors.mean(axis=0)) for vectors in np.split(examples, ends[:-1])])
        common = centres.mean(axis=0)
        return common, np.array([_unit(centre - common) for centre in centres])


def meanings_of(embedder: "Embedder") -> Meanings:
    if embedder not in _all_meanings:
        _all_meanings[embedder] = Meanings(embedder)
    return _all_meanings[embedder]


def kinds_of(field: Field, meanings: Meanings | None, least: float = LEAST_LIKENESS) -> list[ValueKind]:
    """Values that include several of a kind's examples need no model."""
    if field.kind != "text" or not field.values:
        return []
    if field not in _by_examples:
        values = set(map(fold, field.values[:200]))
        shared = [len(values & examples) for examples in _EXAMPLES]
        is_clear = max(shared) >= min(EXAMPLES_SHARED, max(2, len(values) * 2 / 3)) and shared.count(max(shared)) == 1
        _by_examples[field] = [KINDS[shared.index(max(shared))]] if is_clear else []
    return _by_examples[field] or (meanings.kinds_of(field, least) if meanings else [])


def unnamed(table: Table) -> list[Field]:
    return [field for field in table.fields if field.named_by == "nothing" and field.kind == "text"]


def name_fields(table: Table, embedder: "Embedder | None") -> None:
    """Name, in place, each unnamed field whose values are clearly of one kind."""
    meanings = meanings_of(embedder) if embedder else None
    with _naming:
        claims: dict[str, list[Field]] = defaultdict(list)
        for field in unnamed(table):
            kinds = kinds_of(field, meanings) or _as_people(field, meanings)
            if kinds and (names := [name for name in kinds[0].names if all(name in kind.names for kind in kinds)]):
                claims[names[0]].append(field)
        for name, fields in claims.items():
            if meanings or len(fields) == 1:
                _give_name(table, name, fields, meanings)


def _give_name(table: Table, name: str, fields: list[Field], meanings: Meanings | None) -> None:
    """Fields that suit a name equally well share it, numbered. One that suits it less than another goes without."""
    holders = [field for field in table.fields if field.name.rstrip("0123456789 ") == name]
    suits = {field: meanings.suitability(name, field) if meanings else 1.0 for field in fields + holders}
    chosen = [field for field in fields if suits[field] >= max(suits.values()) - 2 * CLEAR_LEAD]
    for number, field in enumerate(chosen, 1 + len(holders)):
        field.aliases.append(field.name)
        field.name, field.named_by = name if len(chosen + holders) == 1 else f"{name} {number}", "meaning"


def _as_people(field: Field, meanings: Meanings | None) -> list[ValueKind]:
    """Names from many languages are little alike, so capitals must make up for it."""
    kinds = kinds_of(field, meanings, LEAST_FOR_NAMES) if all(value[0].isupper() for value in field.values[:20]) else []
    return kinds if all("who" in kind.names for kind in kinds) else []


def _unit(vector: "Floats") -> "Floats":
    return np.asarray(vector / max(float(np.linalg.norm(vector)), 1e-9))
