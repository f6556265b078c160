"""The answerer that searches the passages, and reads the best with the local models."""

import re
from collections.abc import Iterator

from tedder.answers.candidate import Candidate, Standing
from tedder.answers.confidence import Features
from tedder.answers.context import Context
from tedder.answers.passages import summary
from tedder.answers.passages.abbreviations import abbreviation_in, spelt_out
from tedder.answers.passages.clauses import completed, respective
from tedder.answers.passages.definitions import definition, term_in
from tedder.answers.passages.doubts import doubt_calculation, doubt_explanation, doubt_passage, doubt_span, support_of
from tedder.answers.passages.fields import named_fields
from tedder.answers.passages.findings import Finding, answer_from, dated
from tedder.answers.passages.layout import list_items, reply_beneath
from tedder.answers.passages.lists import MAX_SENTENCES, form_a_list, other_answers
from tedder.answers.passages.sentences import (
    as_instruction,
    matching_sentences,
    parallel_sentences,
    rank_sentences,
    with_neighbour,
)
from tedder.answers.passages.spans import MARGIN_CAP, PASSAGES_READ, read_again, read_spans
from tedder.core.answer import Answer
from tedder.message.form import AGGREGATES, summary_length
from tedder.message.message import Message
from tedder.models.reader import Reader
from tedder.search.hit import Hit
from tedder.search.searcher import Search
from tedder.text.language import ENGLISH
from tedder.text.word_forms import plain_words

MAY_BE_MORE = "There may be more answers: only the best matches were read."
_SEVERAL = re.compile(r"[,;]|\b(?:and|or)\b")


def propose(message: Message, context: Context) -> Iterator[Candidate]:
    if context.snapshot.sources and all(each.standing < Standing.COUNTED for each in context.candidates):
        lookup = _Lookup(context)
        if answer := lookup.summarise(message.question) if message.form.summary else lookup.look_up(message):
            answer.notes += lookup.notes
            features = lookup.features(message)
            doubts = doubt_calculation(message.question, answer) if features else []
            yield Candidate("passages" if features else "summary", answer, features, doubts)


class _Lookup:
    """One question's way through the passages. It notes for the trace why each was used or dropped."""

    def __init__(self, context: Context) -> None:
        self._context, self.snapshot, self._models, self.trace = (
            context,
            context.snapshot,
            context.models,
            context.trace,
        )
        self.notes: list[str] = []
        self._verdicts: dict[Hit, str] = {}
        self._search: Search | None = None
        self._readings: list[Finding] = []
        self._used: list[Finding] = []
        self._is_from_layout = False

    def features(self, message: Message) -> Features:
        """What speaks for and against the answer. A summary is neither right nor wrong, and has none."""
        if message.form.summary or not self._search:
            return {}
        search, best = self._search, max(self._used, key=lambda each: each.score)
        hits, is_span = best.steps or [best.hit], best.margin is not None
        rivals = [each.score for each in self._readings if each.value != best.value and each not in self._used]
        missed = search.question.missed(set().union(*(hit.all_terms for hit in hits)))
        in_sentence = best.hit.sentences.get(search.question.best_sentence(best.hit), set())
        is_row = not best.is_prose and bool(best.hit.passage.columns)
        is_over_many = (
            message.form.amount or message.form.plural or bool(AGGREGATES & set(plain_words(message.question)))
        )
        return {
            "from the layout": self._is_from_layout,
            "whole sentence": not is_span and not self._is_from_layout,
            "margin": min(best.margin or 0, MARGIN_CAP) / 10,
            "support": support_of(search, hits) / 10 if search.language_for(best.hit) == ENGLISH else 0.0,
            "words in the sentence": search.question.coverage(in_sentence | best.hit.context_terms),
            "words missed": min(len(missed), 4) / 2,
            "close rival": max(0.0, 1 - abs(best.score - max(rivals, default=-99)) / 5),
            "several": len(self._used) > 1,
            "a row": is_row,
            "a row for many": is_row and is_over_many,
        }

    def _search_for(self, wanted: Message | str) -> Search:
        self._search = self._context.search(wanted)
        return self._search

    def look_up(self, message: Message) -> Answer | None:
        if (short := abbreviation_in(message.question)) and (answer := self._spell_out(short)):
            return answer
        in_english = all(source.language == ENGLISH for source in self.snapshot.sources.values())
        with self._models.loading(*("reranker", "reader") if in_english else ()):
            search = self._search_for(message)
            answer = (self._from_layout(search) or self._from_text(search)) if search.hits else None
        search.record(self._verdicts, "dropped: ranked too low to be read")
        return answer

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
        return self._list(findings)

    def _from_text(self, search: Search) -> Answer | None:
        in_english = [search.language_for(hit) == ENGLISH for hit in search.hits[:PASSAGES_READ]]
        readable = any(in_english) and not search.form.sentence
        reader = self._models.reader() if readable else None
        if reader is None:
            return self._best_sentence(search)
        if answer := self._read(search, reader):
            return answer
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
        if best is None:
            return None
        self._readings = findings
        best.value = completed(search.question.text, best) or respective(search.question.text, best) or best.value
        if search.form.how_to:
            return answer_from(self._use([as_instruction(best)]))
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
            best = self._choose({finding: doubt_passage(search, finding.hit) for finding in findings[:1]})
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
    place = {"line": finding.hit.passage.line_at(finding.span[0]), "excerpt": finding.value}
    return finding.hit.describe(**place, scores={name: round(value, 3) for name, value in scores.items()})
