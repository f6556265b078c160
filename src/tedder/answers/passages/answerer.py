"""Answer one question from a snapshot, with the local models."""

from tedder.answers.mentions import count_mentions
from tedder.answers.passages import summary
from tedder.answers.passages.abbreviations import abbreviation_in, spelt_out
from tedder.answers.passages.definitions import definition, term_in
from tedder.answers.passages.doubts import doubt_explanation, doubt_passage, doubt_span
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
from tedder.answers.passages.spans import PASSAGES_READ, read_again, read_spans
from tedder.answers.tables.answerer import TABLES_TRIED, TableTurn
from tedder.core.answer import Answer
from tedder.core.trace import Trace
from tedder.message import question_form
from tedder.models.local import LocalModels
from tedder.models.reader import Reader
from tedder.query.planner.value_links import MOST_VALUES
from tedder.query.workbench import Workbench
from tedder.search.hit import Hit
from tedder.search.results import Match
from tedder.search.searcher import Search
from tedder.search.semantic import SemanticIndex
from tedder.store.snapshot import Snapshot
from tedder.tables.catalog import Catalog
from tedder.tables.table import Table
from tedder.text.language import ENGLISH, GERMAN, detect_language
from tedder.text.word_forms import fold, singular

NOT_FOUND = {ENGLISH: "I could not find that in the files.", GERMAN: "Dazu finde ich nichts in den Dateien."}
NOTHING_TO_READ = "There is nothing to answer from yet. Add files with `tedder add PATH`."
CITED_SCORE = 100.0
MAY_BE_MORE = "There may be more answers: only the best matches were read."


class Turn:
    """Notes for the trace why each passage was used or dropped."""

    def __init__(
        self, snapshot: Snapshot, models: LocalModels, semantic: SemanticIndex, catalog: Catalog, trace: Trace
    ) -> None:
        self.snapshot = snapshot
        self._models = models
        self._semantic = semantic
        self._catalog = catalog
        self.trace = trace
        self._verdicts: dict[Hit, str] = {}
        self._notes: list[str] = []
        self._searches: list[Search] = []
        self.shown: list[Hit] = []
        """The passages that a language model was given."""
        self.tables: list[Table] = []
        """After ``compute``: the tables that the question may be about."""

    def answer(self, question: str) -> Answer:
        if not self.snapshot.sources:
            return Answer(NOTHING_TO_READ, status="not_found")
        if question_form.wants_summary(question):
            answer = self._summarise(question)
        else:
            answer = count_mentions(question, self.snapshot, self.trace) or self._compute_or_look_up(question)
        if answer is None:
            return Answer(not_found(question), status="not_found")
        answer.notes += [*self._notes, *self.stale_notes(answer)]
        return answer

    def compute(self, question: str) -> Answer | None:
        """What counting alone can answer, exactly or not."""
        if question_form.wants_summary(question):
            return None
        if mentions := count_mentions(question, self.snapshot, self.trace):
            return mentions
        tables = TableTurn(question, self.snapshot, self._catalog, self._models, self.trace)
        self.tables = tables.tables
        answer = tables.before_reading() or tables.after_reading(None)
        return answer if answer and answer.status == "answered" else None

    def values_like(self, value: str, question: str) -> list[str]:
        """The other values of each field that holds this one, in the tables that the question may be about."""
        tables, wanted = self._catalog.candidates(self.snapshot, f"{question} {value}", TABLES_TRIED), fold(value)
        fields = (each for table in tables for each in table.fields if each.kind == "text")
        alike = (each.values for each in fields if len(each.values) <= MOST_VALUES)
        return [other for values in alike if {wanted, singular(wanted)} & set(map(fold, values)) for other in values]

    def workbench(self, every_table: bool = False) -> Workbench:
        return Workbench(self.snapshot, self._catalog, self._models, None if every_table else self.tables)

    def stale_notes(self, answer: Answer) -> list[str]:
        stale = {source.location for source in self.snapshot.sources.values() if source.state == "stale"}
        cited = sorted(stale & {citation.source for citation in answer.citations})
        return [f"{source} is stale: this cites an earlier version." for source in cited]

    def _compute_or_look_up(self, question: str) -> Answer | None:
        tables = TableTurn(question, self.snapshot, self._catalog, self._models, self.trace)
        return tables.before_reading() or tables.after_reading(self._look_up(question))

    def search(self, text: str, wanted: int = 0) -> Search:
        self._searches.append(Search(text, self.snapshot, self._models, self._semantic, self.trace, wanted))
        return self._searches[-1]

    def retrieved(self, answer: Answer) -> list[Match]:
        """All that a model was given, or else all that was ranked; and first, any cited row that is not among it."""
        hits = self.shown or [hit for search in self._searches for hit in search.hits]
        found = list({(hit.source.id, hit.number): Match.of(hit) for hit in hits}.values())
        texts = [" ".join(each.text.split()) for each in found]
        files = {each.location for each in self.snapshot.sources.values()}
        rows = [
            each
            for each in answer.citations
            if each.source in files and not any(" ".join(each.quote.split()) in text for text in texts)
        ]
        return [*(Match(each.source, each.page, each.line, each.quote, CITED_SCORE, []) for each in rows), *found]

    def _look_up(self, question: str) -> Answer | None:
        if (short := abbreviation_in(question)) and (answer := self._spell_out(short)):
            return answer
        in_english = all(source.language == ENGLISH for source in self.snapshot.sources.values())
        with self._models.loading(*("reranker", "reader") if in_english else ()):
            search = self.search(question)
            answer = (self._from_layout(search) or self._from_text(search)) if search.hits else None
        search.record(self._verdicts, "dropped: ranked too low to be read")
        return answer

    def _spell_out(self, short: str) -> Answer | None:
        search = self.search(short)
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
            if not question_form.wants_sentence(search.wording):
                findings = findings or named_fields(search)
            if not (question_form.wants_quantity(search.wording) or question_form.is_yes_or_no(search.wording)):
                findings = findings or list_items(search)
            step["readings"] = [_describe(finding) for finding in findings[:MAX_SENTENCES]]
        return self._list(findings)

    def _from_text(self, search: Search) -> Answer | None:
        in_english = [search.language_for(hit) == ENGLISH for hit in search.hits[:PASSAGES_READ]]
        readable = any(in_english) and not question_form.wants_sentence(search.wording)
        reader = self._models.reader() if readable else None
        if reader is None:
            return self._best_sentence(search)
        if answer := self._read(search, reader):
            return answer
        if not in_english[0]:
            return self._best_sentence(search)
        if question_form.is_plural(search.wording) or question_form.asks_what_happened(search.wording):
            findings = [dated(finding) for finding in matching_sentences(search)]
            if findings and findings[0].is_prose and not question_form.asks_for_list(search.wording):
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
        if question_form.asks_how_to(search.wording):
            return answer_from(self._use([as_instruction(best)]))
        with self.trace.step("gather") as step:
            others, complete = other_answers(search, reader, best)
            step["readings"] = [_describe(finding) for finding in others]
        is_short = (
            not others
            and question_form.asks_for_several(search.wording)
            and not question_form.names_several(best.value)
        )
        if is_short or not complete:
            self._notes.append(MAY_BE_MORE)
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

    def _summarise(self, request: str) -> Answer | None:
        count, request = question_form.summary_length(request)
        topic = summary.topic_of(request)
        search = None
        if sources := summary.sources_named(topic, self.snapshot):
            hits = summary.sample(sources, self.snapshot)
        else:
            search = self.search(topic)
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
        if len(findings) >= MAX_SENTENCES and MAY_BE_MORE not in self._notes:
            self._notes.append(MAY_BE_MORE)
        for finding in findings[:MAX_SENTENCES]:
            self._verdicts |= dict.fromkeys([finding.hit, *finding.steps], "used")
        return findings[:MAX_SENTENCES]


def not_found(question: str) -> str:
    return NOT_FOUND.get(detect_language(question), NOT_FOUND[ENGLISH])


def _describe(finding: Finding) -> dict[str, object]:
    scores = {"answer": finding.score} | ({} if finding.margin is None else {"margin": finding.margin})
    place = {"line": finding.hit.passage.line_at(finding.span[0]), "excerpt": finding.value}
    return finding.hit.describe(**place, scores={name: round(value, 3) for name, value in scores.items()})
