"""Answer one question from a snapshot, with the local models."""

from tedder.assistant import summary, wording
from tedder.assistant.answer import Answer
from tedder.assistant.doubt import EXPLAINS, doubt_passage, doubt_span
from tedder.assistant.finding import Finding, answer_from
from tedder.assistant.reading import read_again, read_spans
from tedder.assistant.sentences import parallel_sentences, rank_sentences, with_neighbour
from tedder.assistant.several import MAX_SENTENCES, form_a_list, other_answers
from tedder.core.language import ENGLISH, GERMAN, detect_language
from tedder.core.trace import Trace
from tedder.models.local import LocalModels
from tedder.search.hit import Hit
from tedder.search.searcher import Search
from tedder.search.semantic import SemanticIndex
from tedder.store.snapshot import Snapshot

NOT_FOUND = {ENGLISH: "I could not find that in the files.", GERMAN: "Dazu finde ich nichts in den Dateien."}
NOTHING_TO_READ = "There is nothing to answer from yet. Add files with `tedder add PATH`."


class Turn:
    """Notes for the trace why each passage was used or dropped."""

    def __init__(self, snapshot: Snapshot, models: LocalModels, semantic: SemanticIndex, trace: Trace) -> None:
        self._snapshot = snapshot
        self._models = models
        self._semantic = semantic
        self._trace = trace
        self._verdicts: dict[Hit, str] = {}

    def answer(self, question: str) -> Answer:
        if not self._snapshot.sources:
            return Answer(NOTHING_TO_READ, status="not_found")
        answer = self._summarise(question) if wording.wants_summary(question) else self._look_up(question)
        language = detect_language(question)
        return answer or Answer(NOT_FOUND.get(language, NOT_FOUND[ENGLISH]), status="not_found")

    def _search(self, text: str) -> Search:
        return Search(text, self._snapshot, self._models, self._semantic, self._trace)

    def _look_up(self, question: str) -> Answer | None:
        search = self._search(question)
        answer = self._read(search) if search.hits else None
        search.record(self._verdicts, "dropped: ranked too low to be read")
        return answer

    def _read(self, search: Search) -> Answer | None:
        readable = search.language_for(search.hits[0]) == ENGLISH and not wording.wants_sentence(search.wording)
        reader = self._models.reader() if readable else None
        if reader is None:
            return self._best_sentence(search)
        with self._trace.step("read", model=reader.name) as step:
            findings = read_spans(search, reader)
            if all(doubt_span(search, reader, finding) for finding in findings):
                findings += read_again(search, reader)
            best = self._choose({finding: doubt_span(search, reader, finding) for finding in findings})
            step["readings"] = [_describe(finding) for finding in findings]
        if best is None:
            explains = wording.wants_explanation(search.wording) and search.hits[0].scores.get("rerank", 0) >= EXPLAINS
            return self._best_sentence(search) if explains else None
        with self._trace.step("gather") as step:
            others, complete = other_answers(search, reader, best)
            step["readings"] = [_describe(finding) for finding in others]
        findings = self._use([best, *others])
        as_list = bool(others) and form_a_list(search, findings)
        answer = answer_from(sorted(findings, key=Finding.place) if as_list else findings, as_list)
        if not complete:
            answer.notes.append(f"There may be more answers: only {MAX_SENTENCES} matching sentences were read.")
        return answer

    def _best_sentence(self, search: Search) -> Answer | None:
        with self._trace.step("choose sentence") as step:
            findings = rank_sentences(search)
            best = self._choose({finding: doubt_passage(search, finding.hit) for finding in findings[:1]})
            step["readings"] = [_describe(finding) for finding in findings]
        if best is None:
            return None
        others = parallel_sentences(search, best)[:MAX_SENTENCES]
        return answer_from(self._use([best, *others] if others else [with_neighbour(findings)]))

    def _summarise(self, request: str) -> Answer | None:
        count, request = wording.summary_length(request)
        topic = summary.topic_of(request)
        search = None
        if sources := summary.sources_named(topic, self._snapshot):
            hits = summary.sample(sources, self._snapshot)
        else:
            search = self._search(topic)
            hits = [hit for hit in search.hits if not doubt_passage(search, hit)]
        with self._trace.step("summarise", topic=topic, passages=len(hits)) as step:
            findings = self._use(summary.key_sentences(hits, count))
            step["readings"] = [_describe(finding) for finding in findings]
        if search:
            search.record(self._verdicts, "dropped: holds no key sentence on the topic")
        return answer_from(findings, as_list=True) if findings else None

    def _choose(self, doubts: dict[Finding, str | None]) -> Finding | None:
        """The first finding that is not in doubt."""
        for finding, doubt in reversed(doubts.items()):
            self._verdicts[finding.hit] = f"dropped: {doubt or 'another passage answers better'}"
        return next((finding for finding, doubt in doubts.items() if doubt is None), None)

    def _use(self, findings: list[Finding]) -> list[Finding]:
        for finding in findings:
            self._verdicts |= dict.fromkeys([finding.hit, *finding.steps], "used")
        return findings


def _describe(finding: Finding) -> dict[str, object]:
    scores = {"answer": finding.score} | ({} if finding.margin is None else {"margin": finding.margin})
    place = {"line": finding.hit.passage.line_at(finding.span[0]), "excerpt": finding.value}
    return finding.hit.describe(**place, scores={name: round(value, 3) for name, value in scores.items()})
