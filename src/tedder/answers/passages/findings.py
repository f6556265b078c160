"""A possible answer with its evidence, and how findings become an Answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tedder.core.answer import Answer, Citation, Scalar
from tedder.search.focus import without_targets
from tedder.search.hit import Hit
from tedder.store.passage import Title
from tedder.text.date_codes import DATE
from tedder.text.sentences import Span


@dataclass(eq=False)
class Finding:
    """``value`` stands in one of the quotes. ``span`` is the chief quote's place in the hit's passage."""

    value: str
    hit: Hit
    span: Span
    score: float
    margin: float | None = None
    support: Sequence[Citation] = ()
    """What else it rests on: a heading that holds the value, or the other passage of a hop."""
    steps: Sequence[Hit] = ()
    """Every passage that was read to find it."""

    introduction: str = ""
    """Of the list that it is an item of."""
    relevance: float = 0.0
    """Of its sentence alone, where the reranker has seen that."""
    date: str | None = None
    """The heading that dates or places a whole sentence, to be said with it."""

    @property
    def citations(self) -> list[Citation]:
        return [cite(self.hit, self.span), *self.support]

    @property
    def is_prose(self) -> bool:
        """Whether it is from running text, and not from a row or a line."""
        return self.hit.passage.part_at(self.span[0]).wrapped

    def place(self) -> tuple[int, Span]:
        """Sorts findings into the order of the text."""
        return self.hit.number, self.span


def cite(hit: Hit, span: Span) -> Citation:
    passage = hit.passage
    return Citation(hit.source.location, passage.page, passage.line_at(span[0]), quote(hit, span))


def cite_heading(hit: Hit, title: Title) -> list[Citation]:
    """Nothing for a heading that is the file's name, which every citation gives."""
    if title.line is None and title.page is None and title.text in hit.source.name:
        return []
    return [Citation(hit.source.location, title.page, title.line, " ".join(title.text.split()))]


def dated(finding: Finding) -> Finding:
    """A sentence with the date of its entry, if a heading gives one."""
    for title in reversed(finding.hit.passage.headings):
        if day := DATE.search(title.text):
            return replace(finding, date=day[0], support=cite_heading(finding.hit, title))
    return finding


def quote(hit: Hit, span: Span) -> str:
    """Line wraps are undone. The tabs between a row's cells stay."""
    text = hit.passage.body[span[0] : span[1]]
    return " ".join(text.split()) if hit.passage.part_at(span[0]).wrapped else text


def answer_from(findings: Sequence[Finding], as_list: bool = False) -> Answer:
    """Either a list of equals, or the first finding as the answer and the others beside it."""
    citations = list(dict.fromkeys(citation for finding in findings for citation in finding.citations))
    lines = [
        ": ".join(filter(None, [finding.date, finding.value]))
        + " "
        + "".join(f"[{citations.index(citation) + 1}]" for citation in finding.citations)
        for finding in findings
    ]
    value: Scalar | list[Scalar]
    if as_list:
        text, value = "\n".join(f"- {line}" for line in lines), [finding.value for finding in findings]
    else:
        text, value = "\nAlso: ".join(lines), findings[0].value
        said = [each for each in findings[0].citations[::-1] if len(each.quote) > len(value) + 3]
        if findings[0].is_prose and len(findings) == 1 and said:
            text += "\n\n> " + " ".join(without_targets(each.quote) for each in said)
    return Answer(text, value, resource=citations[0].source, citations=citations)
