"""The candidate that answers with whole sentences, lists and code, where a few words would not do."""

from collections.abc import Sequence
from dataclasses import replace

from tedder.answers.candidate import Candidate
from tedder.answers.confidence import Features, confidence_of
from tedder.answers.passages.definitions import definition, term_in
from tedder.answers.passages.doubts import MARGIN_RANGE, doubt_calculation, doubt_excerpts, doubt_names, doubt_passage
from tedder.answers.passages.evidence import features_of
from tedder.answers.passages.findings import Finding, cite
from tedder.answers.passages.layout import reply_beneath
from tedder.answers.passages.spans import READ_WINDOW, echoes, read_windows
from tedder.answers.passages.stretches import excerpts_for, key_sentence, likeliest
from tedder.answers.passages.window import Window
from tedder.answers.sections.excerpts import Excerpt, reply_of
from tedder.answers.statement import LEAST_FOR_STEPS, LEAST_FOR_TEXT
from tedder.core.doubt import Doubt
from tedder.models.reader import Reader
from tedder.search.focus import best_window
from tedder.search.searcher import Search
from tedder.text.language import ENGLISH
from tedder.text.terms import terms

NAME = "explanations"
SURE_MARGIN = 3.0
LEAST_MARGIN = -4.0
NEAR_MISS = 0.25
"""Text that is less likely than this to answer is not worth naming as the closest."""
WORTH_A_LOOK = 0.4
"""Above this it is cited too."""
NO_SPAN = Doubt("unmet", "the text on that subject does not seem to say")


class Explanation:
    """``key`` is its chief sentence. ``span`` is what the reader made of that passage, and ``read`` are any earlier."""

    def __init__(self, search: Search, reader: Reader | None, read: Sequence[Finding]) -> None:
        self._search, term = search, term_in(search.wording)
        self._laid_out = (definition(search, term) if term else None) or reply_beneath(search)
        self.key = self._laid_out or key_sentence(search, likeliest(search))
        self.span = span = next((each for each in read if each.hit is self.key.hit), None) or self._read(reader)
        self._wants_span = not search.form.sentence and search.form.shape in ("fact", "reason", "description")
        least = 0 if search.form.shape == "fact" else SURE_MARGIN
        if span and self._wants_span and not self._laid_out and (span.margin or 0) > least:
            self.key = replace(span, relevance=self.key.relevance)
        self.key.margin = span.margin if span else None
        self.excerpts: list[Excerpt] = excerpts_for(search, self.key)

    def _read(self, reader: Reader | None) -> Finding | None:
        """The reader's margin tells whether the passage answers at all, even where its span is no use."""
        search, hit = self._search, self.key.hit
        if not reader or search.language_for(hit) != ENGLISH:
            return None
        window = Window(search.question, (hit, best_window(search.question, hit, READ_WINDOW)))
        found = read_windows(search, reader, [window])
        return next((each for each in found if not echoes(search, each) or (each.margin or 0) < 0), None)

    def candidate(self, page: int) -> Candidate:
        search, key, form, value = self._search, self.key, self._search.form, self._value()
        answer, features = reply_of(self.excerpts, value, page), self._features()
        doubts = [*doubt_calculation(search.question.text, answer), *doubt_names(search)]
        doubts = doubts or doubt_excerpts(search, key.hit, self.excerpts)
        is_denied = not value and (form.quantity or form.person or (key.margin or 0) < -MARGIN_RANGE)
        doubts += [NO_SPAN] if form.shape == "fact" and key.margin is not None and is_denied else []
        if "rerank" not in key.hit.scores or search.language_for(key.hit) != ENGLISH:
            doubts += [Doubt("unmet", reason) for reason in [doubt_passage(search, key.hit)] if reason]
            return Candidate("sentences", answer, {"doubts": 0}, doubts)
        least = LEAST_FOR_STEPS if form.shape in ("steps", "fix") else LEAST_FOR_TEXT
        candidate = Candidate(NAME, answer, features, doubts, least=least)
        if confidence_of(NAME, features) > NEAR_MISS:
            place = ", in ".join(filter(None, [" > ".join(key.hit.titles[-2:]), key.hit.source.name]))
            candidate.understood = f"The closest is {place}."
            candidate.nearest = cite(key.hit, key.span) if candidate.confidence > WORTH_A_LOOK else None
        return candidate

    def _value(self) -> str | None:
        span = self.span
        if not span or not self._wants_span or self._laid_out or (span.margin or 0) <= LEAST_MARGIN:
            return None
        return (
            span.value if span.value in self.excerpts[0].citation.quote and self._search.form.fits(span.value) else None
        )

    def _features(self) -> Features:
        form, held = self._search.form, set(terms(self.excerpts[0].text, self.key.hit.source.language))
        return features_of(self._search, self.key, held) | {
            "from the layout": bool(self._laid_out),
            "relevance of the sentence": self.key.relevance / 10,
            "a fact is asked for": form.shape == "fact",
            "a figure is asked for": form.quantity or form.person,
            "no span is asked for": form.sentence or form.shape in ("steps", "fix"),
        }
