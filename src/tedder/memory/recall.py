"""Find the memories that a question calls for: those that fill its slot, and the best-scoring ones, reranked."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from tedder.core.scope import Scope
from tedder.memory.cues import named_in
from tedder.memory.drafts import embedded_text
from tedder.memory.index import Indexes
from tedder.memory.scores import best_memories
from tedder.message.claims.claim import Wanted
from tedder.message.claims.questions import wanted_slots
from tedder.models.local import LocalModels
from tedder.store.memories import Memories
from tedder.store.memory import OF_TOOLS, Memory
from tedder.text.language import detect_language
from tedder.text.terms import words

RERANKER = 0.3
SLOT = 100.0
RERANKED = 24
RERANKED_CHARACTERS = 500


@dataclass
class Candidate:
    memory: Memory
    score: float
    coverage: float = 0.0
    """The share of the question's words, by rarity, that the memory itself holds."""
    closeness: float = 0.0
    fit: float | None = None
    """The reranker's log-odds that it answers."""
    fills_slot: bool = False

    def scores(self) -> dict[str, float]:
        found = {"score": self.score, "coverage": self.coverage, "meaning": self.closeness, "reranker": self.fit}
        return {name: round(value, 3) for name, value in found.items() if value is not None}

    @property
    def is_plausible(self) -> bool:
        return self.fills_slot or self.coverage > 0.15 or self.closeness > 0.25


class Recall:
    def __init__(self, memories: Memories, models: LocalModels, now_of: Callable[[Scope], datetime]) -> None:
        self._memories, self._models = memories, models
        self.now_of = now_of
        """The time, in the zone of whoever asks."""
        self.indexes = Indexes(memories)

    def search(self, scope: Scope, question: str, k: int, history: bool = False) -> list[Memory]:
        found = self.reranked(question, self.candidates(scope, question, max(k, RERANKED), history), RERANKED)
        return [replace(each.memory, score=round(each.score, 3)) for each in found[:k]]

    def candidates(self, scope: Scope, question: str, limit: int, history: bool = False) -> list[Candidate]:
        """The memories that may answer, best first. With ``history``, replaced ones too."""
        if not self._memories.any_visible(scope):
            return []
        embedder = self._models.embedder()
        indexes = self.indexes.visible(scope, embedder.name if embedder else None)
        now = self.now_of(scope)
        best = best_memories(question, scope.user, now, indexes, embedder, limit, history) if indexes else {}
        slots = [each.slot for each in self.wanted(scope, question)]
        filling = self._memories.newest(scope, limit, slots=slots, history=history) if slots else []
        found = {each.id: Candidate(each, *best[each.id]) for each in self._memories.get(scope, list(best))}
        for each in filling:
            found[each.id] = replace(found.get(each.id, Candidate(each, 0.0)), fills_slot=True)
            found[each.id].score += SLOT
        ranked = sorted(found.values(), key=lambda each: (-each.score, -each.memory.id))
        return (ranked if history else self._current(scope, ranked))[:limit]

    def wanted(self, scope: Scope, question: str) -> list[Wanted]:
        """The slots that a question asks for. "Ada" may be the speaker "Ada Lovelace", or "ada@discord"."""
        asked = wanted_slots(question, scope.user)
        if not asked:
            return asked
        embedder = self._models.embedder()
        indexes = self.indexes.visible(scope, embedder.name if embedder else None)
        names = named_in(question, {name for index in indexes for name in index.names})
        if len(names) != 1:
            return asked
        called = re.compile(rf"{re.escape(words(names[0].replace('_', ' '))[0])}(?=['|])")
        in_full = [
            replace(each, slot=names[0].casefold() + each.slot[found.end() :])
            for each in asked
            if (found := called.match(each.slot))
        ]
        return list(dict.fromkeys([*asked, *in_full]))

    def reranked(self, question: str, found: Sequence[Candidate], most: int) -> list[Candidate]:
        """Without the errors of tools, which are no facts."""
        found = [each for each in found if each.memory.kind not in OF_TOOLS]
        reranker = self._models.reranker(detect_language(question)) if found else None
        if reranker is None:
            return list(found)
        texts = [embedded_text(each.memory.user, each.memory.text)[:RERANKED_CHARACTERS] for each in found[:most]]
        fits = reranker.score(question, texts)
        lifts = [RERANKER * (fit - min(fits)) for fit in fits]
        first = [
            replace(each, score=each.score + lift, fit=fit) for each, lift, fit in zip(found, lifts, fits, strict=False)
        ]
        return [*sorted(first, key=lambda each: -each.score), *found[most:]]

    def _current(self, scope: Scope, found: list[Candidate]) -> list[Candidate]:
        """Keep the later value of a slot that was filled in two conversations, both visible here."""
        slots = {each.memory.slot for each in found if each.memory.slot and each.memory.kind != "error"}
        latest = {each.slot: each.id for each in reversed(self._memories.newest(scope, slots=slots))} if slots else {}
        return [
            each
            for each in found
            if not each.memory.replaced_by and latest.get(each.memory.slot, each.memory.id) == each.memory.id
        ]
