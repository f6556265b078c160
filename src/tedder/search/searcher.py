"""One search: lexical and semantic candidates, fused, reranked, and followed for a second hop."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from tedder.core.regex import regex
from tedder.core.trace import Step, Trace
from tedder.message.message import Message
from tedder.models.local import LocalModels
from tedder.models.weights import Floats
from tedder.search.focus import best_window, in_context, reading_cost, respell
from tedder.search.hit import Hit, Via
from tedder.search.hops import Link, best_link, linked_numbers
from tedder.search.landmarks import IN_RELEASE, named_landmarks
from tedder.search.lexical import LexicalIndex, best_numbers
from tedder.search.line_items import line_item_fit
from tedder.search.question import understand
from tedder.search.repeats import Repeats
from tedder.search.sections import named_sections
from tedder.search.semantic import SemanticIndex
from tedder.search.subject import subject_for
from tedder.store.snapshot import Snapshot
from tedder.text.language import ENGLISH
from tedder.text.sentences import Span
from tedder.text.terms import terms

CANDIDATES = 60
RANKED_FIRST, MAX_EXAMINED = 4 * CANDIDATES, 6000
SEMANTIC_SHARE = 0.4
UNRELATED_COSINE = 0.1
CLOSE_COSINE = 0.5
HEADING_WORTH = 0.4
SECTION_WORTH = 0.8
PHRASE_WORTH = 0.3
LABEL_WORTH = 0.5
LINE_ITEM_WORTH = 0.8
WINDOW = 420
SUBJECT_WORTH = {True: 0.8, False: 0.3}
"""By whether the question needs the conversation's subject."""
RELEASE_WORTH, RELEASE_COST = 0.6, 3.0
"""A changelog has a line on everything, and explains little."""
RERANKED_CHARACTERS = {True: 6000, False: 10_000}
"""The reranker's share of a question's time, by whether a fact is asked for. The multilingual one is half as fast."""
RERANKED_AT_LEAST = 5
FUSED_WORTH = 6.0
UNRANKED = -12.0
"""What a passage that the reranker did not see gets from it: just below the least that it gives."""
MULTILINGUAL_STRETCH = 1.6
"""The multilingual reranker gives unrelated text about -7, and the English one -11."""
HOP_STARTS = 2
HOPS = 2
_ABOUT_CHANGES = regex(r"\b(?:releases?d?|changelog|what.?s new|what changed|added|fixed|removed|deprecat\w+)\b", re.I)


class Search:
    """Runs on creation. ``hits`` are the best first, and ``wording`` is the question as the models saw it."""

    def __init__(
        self,
        message: Message,
        snapshot: Snapshot,
        models: LocalModels,
        semantic: SemanticIndex,
        trace: Trace,
        wanted: int = 0,
    ) -> None:
        text, self.form, self.versions = message.question, message.form, message.versions
        self.message, self.index = message, LexicalIndex(snapshot)
        self._models = models
        self._trace = trace
        self.records: list[Step] = []
        """The steps that list its candidates."""
        self._made: dict[int, Hit] = {}
        self._repeats = Repeats()
        with trace.step("understand") as step:
            self.question = understand(text, self.index, models.embedder() if ENGLISH in self.index.languages else None)
            step["language"] = self.question.language
            step["words"] = [
                {"word": word.text, "weight": round(word.weight, 2), "terms": list(word.terms)}
                for word in self.question.words
            ]
            self.subject = subject_for(self.question, message.subject, message.points_back, self.index)
            if self.subject.is_needed:
                step["subject"] = [word.text for word in self.subject.words]
        with trace.step("lexical", passages=self.index.size, sources=len(snapshot.sources)) as step:
            weighted = self.question.weighted_terms()
            self._lexical = self.index.scores(weighted) + HEADING_WORTH * self.index.heading_scores(weighted)
            step["matched"] = int(np.count_nonzero(self._lexical != 0))
        with trace.step("semantic", passages=self.index.size) as step:
            self._semantic = semantic.similarities(self.question.text, self.index, models, self._lexical)
            step["embedded"] = self.index.size - int(np.count_nonzero(np.isnan(self._semantic)))
        self._fused = self._fuse(has_vectors=bool(step["embedded"]))
        if self.subject.words:
            self._on_subject = self._subject_scores()
            self._fused += SUBJECT_WORTH[self.subject.is_needed] * self._on_subject * np.sqrt(self._fused)
        is_about_changes = self.versions or _ABOUT_CHANGES.search(text)
        self._asides = set() if is_about_changes else set(self.index.marked(IN_RELEASE))
        self._fused[list(self._asides)] *= RELEASE_WORTH
        self._fused[named_sections(text, self.question.language, self.index)] += SECTION_WORTH
        for term in named_landmarks(text, self.versions):
            self._fused[self.index.marked(term)] += SECTION_WORTH
        with trace.step("fuse") as step:
            self.hits, step["repeats"] = self._candidates(max(CANDIDATES, wanted))
        with trace.step("rerank") as step:
            self.wording = self._in_context = respell(self.question, self.hits[:10])
            if self.subject.is_needed and message.question == message.asked:
                self._in_context = self.subject.with_question(self.wording)
            step["question"] = self._in_context
            self._rerank()
        self._hop()

    def hits_at(self, numbers: Iterable[int]) -> list[Hit]:
        """The hit for each passage number, made once."""
        numbers = list(numbers)
        new = [number for number in numbers if number not in self._made]
        keys, sources = self.index.keys(new), self.index.snapshot.sources
        passages = self.index.snapshot.passages(keys)
        stages = {"lexical": self._lexical, "semantic": self._semantic, "fused": self._fused}
        stages |= {"subject": self._on_subject} if self.subject.words else {}
        for number, key, *values in zip(new, keys, *(each[new].tolist() for each in stages.values()), strict=True):
            scores = {name: value for name, value in zip(stages, values, strict=True) if not math.isnan(value)}
            self._made[number] = Hit(number, sources[key[0]], passages[key], scores)
        return [self._made[number] for number in numbers]

    def relevance(self, texts: Sequence[tuple[Hit, str]], question: str = "") -> list[float | None]:
        """The reranker's score for each text from a hit, or None where there is no reranker."""
        by_language = defaultdict(list)
        for n, (hit, _) in enumerate(texts):
            by_language[self.language_for(hit)].append(n)
        found: dict[int, float] = {}
        for language, chosen in by_language.items():
            if reranker := self._models.reranker(language):
                scores = reranker.score(question or self._in_context, [texts[n][1] for n in chosen])
                stretch = 1 if language == ENGLISH else MULTILINGUAL_STRETCH
                found |= {n: min(score, score * stretch) for n, score in zip(chosen, scores, strict=True)}
        return [found.get(n) for n in range(len(texts))]

    def closeness(self, hit: Hit, span: Span) -> float:
        """The cosine of the question and some text of a hit, whether or not its passage has a vector."""
        if not (embedder := self._models.embedder() if self.language_for(hit) == ENGLISH else None):
            return UNRELATED_COSINE
        asked, found = embedder.embed([self._in_context, in_context(self.question, hit, span)[:WINDOW]])
        return float(asked @ found)

    def language_for(self, hit: Hit) -> str:
        """English only if both the question and the passage are."""
        return hit.source.language if self.question.language == ENGLISH else self.question.language

    def record(self, verdicts: dict[Hit, str], otherwise: str) -> None:
        """Put every candidate in the trace, with what became of it."""
        with self._trace.step("candidates") as step:
            step["candidates"] = [self._described(hit, verdicts.get(hit, otherwise)) for hit in self.hits]
        self.records.append(step)

    def _described(self, hit: Hit, verdict: str) -> dict[str, Any]:
        return hit.describe(self.question.best_sentence(hit) if hit.spans else None, verdict=verdict)

    def _fuse(self, has_vectors: bool) -> Floats:
        """Scores from 0 to 1. A poor best match does not count as a good one."""
        half_the_question = sum(word.weight for word in self.question.words) / 2
        lexical = self._lexical / max(self._lexical.max(initial=0), half_the_question, 1e-6)
        semantic = lexical
        if has_vectors:
            closest = np.nanmax(self._semantic, initial=CLOSE_COSINE)
            semantic = np.maximum(self._semantic - UNRELATED_COSINE, 0) / (closest - UNRELATED_COSINE)
            np.copyto(semantic, lexical, where=np.isnan(semantic))
        fused: Floats = (1 - SEMANTIC_SHARE) * lexical + SEMANTIC_SHARE * semantic
        return fused

    def _subject_scores(self) -> Floats:
        """From 0 to 1."""
        scores = self.index.scores([word.weighted() for word in self.subject.words])
        found: Floats = scores / max(scores.max(), 1e-6)
        return found

    def _candidates(self, wanted: int) -> tuple[list[Hit], list[dict[str, object]]]:
        """The best distinct passages, and the repeats that were dropped."""
        hits: list[Hit] = []
        for numbers in self._batches(max(MAX_EXAMINED, wanted)):
            for hit in self.hits_at(numbers):
                original = self._repeats.original(hit)
                (original.repeats if original else hits).append(hit)
            if len(hits) >= wanted:
                break
        for hit, phrases in zip(hits, self._phrases(hits), strict=True):
            hit.scores["fused"] += PHRASE_WORTH * phrases + LABEL_WORTH * self.question.coverage(hit.label_terms)
            hit.scores["fused"] += LINE_ITEM_WORTH * line_item_fit(self.question, hit)
            hit.score = UNRANKED + FUSED_WORTH * hit.scores["fused"]
        hits.sort(key=lambda hit: -hit.score)
        return hits, [self._described(hit, f"stands for repeats: {len(hit.repeats)}") for hit in hits if hit.repeats]

    def _batches(self, most: int) -> Iterator[list[int]]:
        """Passage numbers, the best first. Only a few are put in order at first, since those mostly do."""
        done = 0
        for limit in (RANKED_FIRST, most):
            ranked = best_numbers(self._fused, limit)
            yield from (ranked[first : first + CANDIDATES] for first in range(done, len(ranked), CANDIDATES))
            done = limit

    def _phrases(self, hits: list[Hit]) -> Iterator[float]:
        """For each, the share of the question's neighbouring words that are neighbours in the passage too."""
        words = self.question.words
        place = {term: n for n, word in enumerate(words) for term, worth in word.terms.items() if worth > 0.8}
        weights = [min(a.weight, b.weight) for a, b in pairwise(words)]
        for hit in hits:
            said = terms(hit.passage.text, hit.source.language) if weights else []
            held = [(at, place[term]) for at, term in enumerate(said) if term in place]
            joined = {a for (at, a), (then, b) in pairwise(held) if b == a + 1 and then - at <= 3}
            yield sum(weights[n] for n in joined) / sum(weights) if joined else 0.0

    def _rerank(self) -> None:
        if not any(map(self._models.reranker, dict.fromkeys(map(self.language_for, self.hits)))):
            return
        texts: list[tuple[Hit, str]] = []
        characters = 0
        for hit in self.hits:
            text = in_context(self.question, hit, best_window(self.question, hit, WINDOW))
            characters += (reading_cost(text) + len(self.wording)) * (1 if self.language_for(hit) == ENGLISH else 2)
            if characters > RERANKED_CHARACTERS[self.form.shape == "fact"] and len(texts) >= RERANKED_AT_LEAST:
                break
            texts.append((hit, text))
        for (hit, _), relevance in zip(texts, self.relevance(texts), strict=True):
            if relevance is not None:
                hit.scores["rerank"] = relevance
                relevance -= RELEASE_COST * (hit.number in self._asides)
                hit.score = max(relevance, UNRANKED) + FUSED_WORTH * hit.scores["fused"]
        self.hits.sort(key=lambda hit: -hit.score)

    def _hop(self) -> None:
        if len(self.index.snapshot.sources) < 2:
            return
        with self._trace.step("hop") as step:
            links: list[tuple[float, Hit, Link]] = []
            for rank, start in enumerate(self.hits[:HOP_STARTS]):
                shared = linked_numbers(self.question, start, self.index)
                for hit in self.hits_at(shared):
                    if link := best_link(self.question, start, hit, shared[hit.number]):
                        links.append((link.strength - 0.3 * rank, start, link))
            links.sort(key=lambda found: -found[0])
            followed: list[Hit] = []
            for _, start, link in links:
                hit = link.hit
                if len(set(followed) - {self.hits[0]}) < HOPS and hit not in followed:
                    if hit not in self.hits and self._repeats.original(hit):
                        continue
                    hit.via = Via(start, link.span, link.name)
                    hit.scores["link"] = link.strength
                    followed.append(hit)
            lead = self.hits[:HOP_STARTS]
            self.hits = list(dict.fromkeys([*lead, *followed, *self.hits]))
            for before, hit in pairwise(self.hits[: len({*lead, *followed})]):
                hit.score = hit.score if hit in lead else before.score
            step["followed"] = [self._described(hit, f"linked by {hit.via.name}") for hit in followed if hit.via]
