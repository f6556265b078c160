"""An answer as the chat shows it. What a field gives as a verdict, a table or a button is left out of the text."""

import re
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from tedder.answers.files import table_of
from tedder.answers.model.verification import UNSUPPORTED, UNVERIFIED
from tedder.answers.statement import doubtful_opening, not_exact
from tedder.answers.tables.reply import TABLE_CUT
from tedder.assistant.assistant import OVER_BUDGET
from tedder.assistant.chooser import suggested
from tedder.core import advice
from tedder.core.answer import Answer, Choice, ResultTable, without_markers
from tedder.core.charts import chart_data, ticks_for
from tedder.core.errors import UsageError, as_sentence
from tedder.core.figures import figure_style
from tedder.core.trace_summary import STATUSES, doubt_label
from tedder.message.file_requests import FileRequest, file_request_in
from tedder.message.follow_ups.paging import GO_ON
from tedder.server.tasks import Reply
from tedder.server.visitor import Visitor
from tedder.server.web import row_tasks
from tedder.server.web.labels import NUMBERED, relabelled

LONGEST_HEADLINE = 60
LARGEST_SENT_BACK = 2_000_000
"""Characters of a table. The file of a larger one is made from its trace."""
_PERSONAL = ("memory", "todo", "schedule", "briefing", "review", None)
"""An eval run has no memories and changes nothing, so it could never repeat what these tools said, or the time."""
_MARKED = {
    UNSUPPORTED: "A marked sentence does not follow from the passage that it cites.",
    UNVERIFIED: "A marked figure is in no passage that was cited.",
}

Json = dict[str, Any]


async def answer_event(reply: Reply, question: str, visitor: Visitor) -> Json:
    """All that ``shownAnswer`` needs. The table, which may be large, is only in ``view``."""
    answer = reply.answer
    if answer.query and NUMBERED.search(answer.answer):
        answer = _relabelled(answer, await visitor.call(row_tasks.labels, answer.trace))
    plain = replace(answer, table=None, groups=[], listing=[], notes=list(map(advice.notice_for_the_web, answer.notes)))
    about = {"cited": reply.cited, "is_secret": reply.api_call.is_secret}
    return asdict(plain) | about | {"view": view_of(answer, question)}


def view_of(answer: Answer, question: str) -> Json:
    wanted = file_request_in(question) if advice.NO_PLACE in answer.answer else None
    table = _table(answer, wanted)
    choices = answer.choices or [Choice(each, each) for each in answer.suggestions]
    lines = _lines(answer, is_listed=bool(table or answer.choices))
    working = [each for each in lines if answer.query and each.startswith(f"Query: {answer.query}")]
    lines = [each for each in lines if each not in working]
    headline = lines.pop(0) if lines and _is_headline(lines[0], answer, len(lines)) else None
    text = advice.for_the_web("\n".join(lines).strip("\n"))
    return {
        "verdict": _verdict(answer, text),
        "headline": headline,
        "text": text,
        "working": working,
        "table": table and _shown_table(table, answer),
        "chart": _chart(table, wanted) if table and (answer.groups or (wanted and wanted.kind == "chart")) else None,
        "choices": [asdict(each) for each in choices],
        "can_be_right": answer.status in ("answered", "not_found") and answer.tool not in _PERSONAL,
        "goes_on": answer.answer.endswith(GO_ON),
    }


def _relabelled(answer: Answer, labels: Mapping[str, str]) -> Answer:
    def each_of(texts: list[str]) -> list[str]:
        return [relabelled(each, labels) for each in texts]

    text, query = each_of([answer.answer, answer.query or ""])
    table = answer.table and replace(answer.table, columns=each_of(answer.table.columns))
    doubts, listing = each_of(answer.doubts), each_of(answer.listing)
    return replace(answer, answer=text, query=query, table=table, doubts=doubts, listing=listing)


def _lines(answer: Answer, is_listed: bool) -> list[str]:
    """Without the parts that are shown in another way."""
    parts = [suggested(answer.suggestions).strip(), GO_ON, OVER_BUDGET, advice.NO_PLACE, doubtful_opening(answer)]
    parts += [not_exact(answer.doubts), "\n".join(answer.listing) if is_listed else ""]
    text = f"\n{answer.answer}\n"
    for part in filter(None, parts):
        text = text.replace(f"\n{part}\n", "\n", 1)
    return text.strip("\n").split("\n")


def _is_headline(line: str, answer: Answer, count: int) -> bool:
    """A short first line that gives the one value."""
    said = without_markers(line).strip()
    if answer.value is None or isinstance(answer.value, list) or answer.listing or re.search(r"^[-#>|] |`|\*\*", said):
        return False
    is_value = bool(answer.query or answer.coverage) or said == str(answer.value) or (count == 1 and said[-1:] != ".")
    return is_value and 0 < len(said) <= LONGEST_HEADLINE and not any(mark in said for mark in _MARKED)


def _verdict(answer: Answer, text: str) -> Json | None:
    """How far to trust the answer, and the reasons that its text does not give."""
    doubts = [advice.for_the_web(each) for each in dict.fromkeys(answer.doubts)]
    reasons = [as_sentence(each) for each in doubts if each.casefold() not in text.casefold()]
    marked = [reason for mark, reason in _MARKED.items() if mark in text and answer.usage.calls]
    if answer.status == "over_budget":
        reasons.insert(0, "A limit was reached, so this is the best answer so far.")
    if answer.status != "answered":
        return {"name": STATUSES[answer.status], "tone": "warn", "reasons": reasons + marked}
    if doubts or marked:
        name = "Not verified" if marked else doubt_label(bool(answer.query or answer.coverage))
        return {"name": name, "tone": "warn", "reasons": reasons + marked}
    return {"name": "Exact", "tone": "good", "reasons": []} if answer.exact else None


def _table(answer: Answer, wanted: FileRequest | None) -> ResultTable | None:
    if wanted:
        return table_of(answer)
    if answer.table:
        return answer.table if answer.listing or len(answer.table.rows) > 1 else None
    if len(answer.groups) > 1:
        return ResultTable(["source", "mentions"], list(map(list, answer.groups)), ["", ""])
    return None


def _shown_table(table: ResultTable, answer: Answer) -> Json:
    def column(n: int, heading: str) -> Json:
        cells = [row[n] for row in table.rows]
        if any(isinstance(each, str) for each in cells):
            return {"name": heading}
        return {"name": heading, "figures": figure_style(table.columns[n], cells)._asdict()}

    def citation(line: str, row: list[Any]) -> int | None:
        found = re.search(r" \[(\d+)\]$", line)
        return int(found[1]) if found and not str(row[-1]).endswith(found[0].strip()) else None

    return {
        "columns": [column(n, heading) for n, heading in enumerate(table.headings())],
        "names": table.columns,
        "units": table.units,
        "rows": table.rows,
        "citations": [citation(line, row) for line, row in zip(answer.listing, table.rows, strict=False)],
        "is_large": TABLE_CUT in answer.notes or bool(answer.coverage and len(str(table.rows)) > LARGEST_SENT_BACK),
    }


def _chart(table: ResultTable, wanted: FileRequest | None) -> Json | None:
    try:
        data = chart_data(table, wanted.shape if wanted else "")
    except UsageError:  # Such as the latest date of each group.
        return None
    if not data.labels:
        return None
    return {
        "shape": "line" if data.is_line else "bar",
        "is_behind_table": bool(wanted and wanted.kind == "export"),
        "caption": data.caption,
        "unit": data.unit,
        "notes": data.notes,
        "labels": data.labels,
        "series": [{"name": name, "values": list(map(own.get, data.labels))} for name, own in data.series.items()],
        "ticks": ticks_for(data, data.labels),
    }
