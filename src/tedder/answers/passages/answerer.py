"""The answerer that searches the passages, and reads the best with the local models."""

from collections.abc import Iterator
from dataclasses import replace

from tedder.answers.candidate import Candidate, Standing
from tedder.answers.context import Context
from tedder.answers.passages import summary
from tedder.answers.passages.abbreviations import abbreviation_in, spelt_out
from tedder.answers.passages.alternatives import ask_which
from tedder.answers.passages.clauses import completed, respective
from tedder.answers.passages.definitions import definition, term_in
from tedder.answers.passages.doubts import (
    doubt_calculation,
    doubt_explanation,
    doubt_names,
    doubt_passage,
    doubt_sentence,
    doubt_span,
)
from tedder.answers.passages.evidence import features_of
from tedder.answers.passages.explanations import Explanation
from tedder.answers.passages.fields import named_fields
from tedder.answers.passages.findings import Finding, answer_from, dated
from tedder.answers.passages.layout import list_items, reply_beneath
from tedder.answers.passages.lists import MAX_SENTENCES, form_a_list, other_answers
from tedder.answers.passages.sentences import matching_sentences, parallel_sentences, rank_sentences, with_neighbour
from tedder.answers.passages.spans import PASSAGES_READ, read_again, read_spans
from tedder.answers.passages.stretches import is_record
from tedder.answers.passages.ticks import ticked
from tedder.answers.sections.tree import Section
from tedder.core.answer import Answer
from tedder.core.regex import regex
from tedder.message.form import AGGREGATES, summary_length
from tedder.message.message import Message
from tedder.models.reader import Reader
from tedder.search.hit import Hit
from tedder.search.searcher import Search
from tedder.text.language import ENGLISH
from tedder.text.word_forms import plain_words

SURE = 0.7
"""For a span that is less likely than this, its section is tried too."""
WEAK = 0.4
MAY_BE_MORE = "There may be more answers: only the best matches were read."
_SEVERAL = regex(r"[,;]|\b(?:and|or)\b")


def propose(message: Message, context: Context) -> Iterator[Candidate]:
    if context.snapshot.sources and all(each.standing < Standing.COUNTED for each in context.candidates):
        yield from _Lookup(message, context).candidates()


class _Lookup:
    """One question's way through the passages. It notes for the trace why each was used or dropped."""

    def __init__(self, message: Message, context: Context) -> None:
        self._message, self._context, self._models, self.trace = message, context, context.models, context.trace
        self.snapshot = context.snapshot
        self.notes: list[str] = []
        self._verdicts: dict[Hit, str] = {}
        self._search: Search | None = None
        self._readings: list[Finding] = []
        self._used: list[Finding] = []
        self._is_from_layout = False

    def candidates(self) -> Iterator[Candidate]:
        message = self._message
        if message.form.summary:
            if answer := self.summarise(message.question):
                yield Candidate("summary", answer)
            return
        if (short := abbreviation_in(message.question)) and (answer := self._spell_out(short)):
            yield self._short_candidate(answer)
            return
        in_english = self.snapshot.listing.languages == [ENGLISH]
        with self._models.loading(*("reranker", "reader") if in_english else ()):
            search = self._search_for(message)
            candidates = list(self._in_hits(search)) if search.hits else []
        search.record(self._verdicts, "dropped: ranked too low to be read")
        yield from candidates

    def _in_hits(self, search: Search) -> Iterator[Candidate]:
        """A fact is a span if one will do. All else is a stretch of its section."""
        hit, shape = search.hits[0], search.form.shape
        is_explained = not is_record(hit) and (search.language_for(hit) == ENGLISH or shape in ("steps", "fix"))
        is_explained &= not (hit.passage.columns and shape == "fact") and not search.form.events
        is_explained &= "rerank" in hit.scores or shape in ("steps", "fix", "comparison")
        if is_explained and (question := ask_which(search)):
            yield Candidate("passages", question)
            return
        short = None
        if not is_explained or shape == "fact" or search.form.listing:
            answer = self._from_layout(search) or self._from_text(search, is_explained)
            # A span from a list's introduction is not the list.
            is_an_introduction = answer and is_explained and answer.citations[0].quote.endswith(":")
            if answer and (self._is_from_layout or not is_an_introduction):
                yield (short := self._short_candidate(answer))
        is_one_of_several = short and search.form.plural and len(self._used) < 2
        is_one_of_several = is_one_of_several and not _SEVERAL.search(self._used[0].value)
        if is_explained and (not short or short.confidence < SURE or is_one_of_several):
            for each in self._explanation(search):
                # A span that is likely right gives way only to its own section.
                is_weak = not short or (short.confidence < WEAK and len(self._used[0].steps) < 2)
                if is_weak or (short and each.answer.value == short.answer.value):
                    yield each

    def _short_candidate(self, answer: Answer) -> Candidate:
        search, message, best = self._search, self._message, max(self._used, key=lambda each: each.score)
        assert search
        rivals = [each.score for each in self._readings if each.value != best.value and each not in self._used]
        is_row = not best.is_prose and bool(best.hit.passage.columns)
        is_over_many = message.form.amount or message.form.plural or AGGREGATES & set(plain_words(message.question))
        held = best.hit.sentences.get(best.span) or best.hit.sentences[search.question.best_sentence(best.hit)]
        features = features_of(search, best, held) | {
            "from the layout": self._is_from_layout,
            "whole sentence": best.margin is None and not self._is_from_layout,
            "close rival": max(0.0, 1 - abs(best.score - max(rivals, default=-99)) / 5),
            "several": len(self._used) > 1,
            "one for several": message.form.plural and len(self._used) == 1,
            "a row": is_row,
            "a row for many": is_row and bool(is_over_many),
        }
        answer.notes += self.notes
        doubts = [*doubt_calculation(message.question, answer), *doubt_names(search)]
        # The confidence was fitted on what the English models make of a text.
        is_judged = search.language_for(best.hit) == ENGLISH and "rerank" in search.hits[0].scores
        return Candidate("passages" if is_judged and self._models.reader() else "sentences", answer, features, doubts)

    def _explanation(self, search: Search) -> Iterator[Candidate]:
        with self.trace.step("explain", shape=search.form.shape) as step:
            reader = self._models.reader() if search.language_for(search.hits[0]) == ENGLISH else None
            found = Explanation(search, reader, [*self._used[:1], *self._readings])
            step["readings"] = [_describe(found.key)]
        if found.excerpts:
            shown = {each.anchor.hit.number for each in found.excerpts}
            self._verdicts |= {hit: "used" for hit in search.hits if hit.number in shown}
            yield found.candidate(self._message.page)

    def _search_for(self, wanted: Message | str) -> Search:
        self._search = self._context.search(wanted)
        return self._search

    def _spell_out(self, short: str) -> Answer | None:
        search = self._search_for(short)
        finding = spelt_out(search, short)
        answer = self._list([finding] if finding else [])
        search.record(self._verdicts, "dropped: it is not spelt out here")
        return answer

    def _from_layout(self, search: Search) -> Answer | None:
        """Where the layout of the text gives the answer, no model has to guess it."""
        with self.trace.step("layout") as step:
            term = term_in(search.wording)
            reply = (definition(search, term) if term else None) or reply_beneath(search)
            findings = [reply] if reply else []
            if not search.form.sentence:
                findings = findings or named_fields(search)
            if not (search.form.quantity or search.form.yes_or_no):
                findings = findings or list_items(search)
            step["readings"] = [_describe(finding) for finding in findings[:MAX_SENTENCES]]
        self._is_from_layout = bool(findings)
        answer = self._list(findings)
        if answer and findings[0].introduction:
            answer.answer = f"{findings[0].introduction}\n{answer.answer}"
        return answer

    def _from_text(self, search: Search, is_explained: bool) -> Answer | None:
        in_english = [search.language_for(hit) == ENGLISH for hit in search.hits[:PASSAGES_READ]]
        readable = any(in_english) and not search.form.sentence
        reader = self._models.reader() if readable else None
        if reader is None:
            return None if is_explained else self._best_sentence(search)
        if answer := self._read(search, reader):
            return answer
        if is_explained and not search.form.listing:
            return None
        if not in_english[0]:
            return self._best_sentence(search)
        if search.form.plural or search.form.events:
            findings = [dated(finding) for finding in matching_sentences(search)]
            if findings and findings[0].is_prose and not search.form.listing:
                return answer_from(self._use(findings))  # Sentences on the subject, which need not form a list.
            return self._list(findings)
        return None if doubt_explanation(search) else self._best_sentence(search)

    def _read(self, search: Search, reader: Reader) -> Answer | None:
        with self.trace.step("read", model=reader.name) as step:
            findings = read_spans(search, reader)
            if all(doubt_span(search, reader, finding) for finding in findings):
                findings += read_again(search, reader)
            best = self._choose({finding: doubt_span(search, reader, finding) for finding in findings})
            step["readings"] = [_describe(finding) for finding in findings]
        self._readings = findings
        if best is None:
            return None
        best.value = completed(search.question.text, best) or respective(search.question.text, best) or best.value
        if option := ticked(best):
            return answer_from(self._use([replace(best, value=option)]))
        with self.trace.step("gather") as step:
            others, complete = other_answers(search, reader, best)
            step["readings"] = [_describe(finding) for finding in others]
        is_short = not others and search.form.several and not _SEVERAL.search(best.value)
        if is_short or not complete:
            self.notes.append(MAY_BE_MORE)
        findings = self._use([best, *others])
        as_list = bool(others) and form_a_list(search, findings)
        return answer_from(sorted(findings, key=Finding.place) if as_list else findings, as_list)

    def _best_sentence(self, search: Search) -> Answer | None:
        with self.trace.step("choose sentence") as step:
            findings = rank_sentences(search)
            best = self._choose({finding: doubt_sentence(search, finding) for finding in findings[:1]})
            step["readings"] = [_describe(finding) for finding in findings]
        if best is None:
            return None
        others = parallel_sentences(search, best)
        chosen = self._use([best, *others] if others else [with_neighbour(findings)])
        return answer_from([dated(finding) for finding in chosen])

    def summarise(self, request: str) -> Answer | None:
        count, request = summary_length(request)
        topic = summary.topic_of(request)
        search = None
        if sources := summary.sources_named(topic, self.snapshot):
            hits = summary.sample(sources, self.snapshot)
            if len(sources) == 1 and hits:
                with self.trace.step("summarise", topic=topic, passages=len(hits)):
                    return summary.outlined([Section((), hits)], count)
        else:
            search = self._search_for(topic)
            hits = [hit for hit in search.hits if not doubt_passage(search, hit)]
        with self.trace.step("summarise", topic=topic, passages=len(hits)) as step:
            findings = self._use(summary.key_sentences(hits, count))
            step["readings"] = [_describe(finding) for finding in findings]
        if search:
            search.record(self._verdicts, "dropped: holds no key sentence on the topic")
        return answer_from([dated(finding) for finding in findings], as_list=True) if findings else None

    def _list(self, findings: list[Finding]) -> Answer | None:
        """Findings of equal standing, in the order of the text, each said once."""
        ordered = sorted(findings, key=Finding.place)
        distinct = list({(each.date, each.value): each for each in reversed(ordered)}.values())
        findings = self._use(sorted(distinct, key=Finding.place))
        return answer_from(findings, as_list=len(findings) > 1) if findings else None

    def _choose(self, doubts: dict[Finding, str | None]) -> Finding | None:
        """The first finding that is not in doubt."""
        for finding, doubt in reversed(doubts.items()):
            self._verdicts[finding.hit] = f"dropped: {doubt or 'another passage answers better'}"
        return next((finding for finding, doubt in doubts.items() if doubt is None), None)

    def _use(self, findings: list[Finding]) -> list[Finding]:
        if len(findings) >= MAX_SENTENCES and MAY_BE_MORE not in self.notes:
            self.notes.append(MAY_BE_MORE)
        self._used = findings
        for finding in findings[:MAX_SENTENCES]:
            self._verdicts |= dict.fromkeys([finding.hit, *finding.steps], "used")
        return findings[:MAX_SENTENCES]


def _describe(finding: Finding) -> dict[str, object]:
    scores = {"answer": finding.score} | ({} if finding.margin is None else {"margin": finding.margin})
    rounded = {name: round(value, 3) for name, value in scores.items()}
    return finding.hit.describe(finding.span, excerpt=finding.value, scores=rounded)
