"""A query's result as an answer that shows its working."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tedder.answers.choices import asking_back, names_of
from tedder.core import advice
from tedder.core.answer import Answer, Choice, Citation, ResultTable, Scalar
from tedder.core.doubt import Doubt
from tedder.core.errors import as_sentence
from tedder.core.trace import Step, Trace
from tedder.query.columns import ComputedField
from tedder.query.computation import Computation
from tedder.query.data_checks import routes_read
from tedder.query.description import heading, unit_name, written
from tedder.query.executor import Result, run
from tedder.query.sql_text import IdOf, sql_of
from tedder.query.tree import Aggregate, Related, is_aggregated, walk
from tedder.store.snapshot import Snapshot
from tedder.store.source import file_name
from tedder.tables.namesakes import namesakes_of
from tedder.tables.schema import route_at, schema_of
from tedder.tables.table import MISSING, Field, Table

ROWS_CITED = 3
VALUES_SHOWN = 50
MOST_ROWS = 10_000
"""Of a result's table."""
TABLE_CUT = f"The table has the first {MOST_ROWS:,} rows. {advice.ALL_ROWS}"
LONGEST_QUOTE = 600
COUNTING_STEPS = ("query", "mentions", "scan")


def worked_answer(done: Computation, id_of: IdOf) -> Answer:
    table, query, result = done.table, done.query, done.result
    cites_each = len(result) > 1 and not query.groups
    cited = result.evidence[: VALUES_SHOWN if cites_each else ROWS_CITED].tolist()
    rows = list(dict.fromkeys(cited))
    citations = list(dict.fromkeys([*(cite_row(table, row) for row in rows), *_linked_rows(done, rows[:1])]))
    marks = [f"[{citations.index(cite_row(table, row)) + 1}]" for row in cited]
    others = [f"[{n}]" for n in range(1, len(citations) + 1) if f"[{n}]" not in marks]
    shown, working = _lines(done), f"Query: {_working(done)}"
    if cites_each:
        lines = _listed([f"{text} {mark}" for text, mark in zip(shown, marks, strict=False)], len(result))
        lines.append(f"{working} {''.join(others)}".rstrip())
    elif len(shown) > 1:
        lines = [*_listed(shown, max(len(shown), len(result))), f"{working} {''.join(marks + others)}".rstrip()]
    else:
        lines = [f"{shown[0]} {''.join(marks + others)}".rstrip(), working]
    listing = lines[:-1] if cites_each or len(shown) > 1 else []
    lines[-1:-1] = _counted_values(done)
    answer = _answer(done, "\n".join([*lines, *done.checked.notes]))
    answer.listing = listing
    answer.value, answer.exact, answer.citations = result.value, True, citations
    answer.table, answer.groups, answer.sql = _table(done), _groups(done), sql_of(table, query, result, id_of)
    if len(result) > MOST_ROWS and answer.table:
        answer.notes.append(TABLE_CUT)
    return answer


def _linked_rows(done: Computation, rows: list[int]) -> Iterator[Citation]:
    """A row of each other table that was read."""
    for start, route in routes_read(done.table, done.query):
        pointed = route.rows[rows if start is done.table else rows[:0]]
        yield from (cite_row(route.target, int(row)) for row in pointed if row != MISSING)
    for each in (it for it in walk(done.query) if isinstance(it, Related)):
        other = schema_of(done.table).named(each.table)
        pointing = np.flatnonzero(np.isin(route_at(other, each.path).rows, rows))
        yield cite_row(other, int(next(iter(pointing), 0)))


def _counted_values(done: Computation) -> list[str]:
    """Whoever asks how many different ones there are would next ask which."""
    (first, *others), count = done.query.outputs, done.result.value
    if not (isinstance(first, Aggregate) and first.function == "distinct" and first.of) or others or done.query.groups:
        return []
    if count not in range(2, VALUES_SHOWN + 1):
        return []
    values = run(done.table, replace(done.query, outputs=(first.of,), distinct=True)).value
    names = sorted(values, key=lambda each: (isinstance(each, str), each)) if isinstance(values, list) else []
    return [f"They are: {', '.join(map(str, names))}."] if len(names) == count else []


def no_rows(done: Computation) -> Answer:
    answer = _answer(done, f"Nothing matches. I looked for {_working(done)}")
    answer.status = "not_found"
    answer.answer += "".join(f"\n{as_sentence(doubt)}" for doubt in done.checked.doubts)
    return answer


def ask_which(question: str, each_table: Sequence[Computation], snapshot: Snapshot) -> Answer:
    distinct = list({each.table: each for each in reversed(each_table)}.values())[::-1]

    def choice(done: Computation) -> Choice:
        """A table is chosen by its files, and by its name too if a rival is in one of them."""
        table = done.table
        is_alone = all(set(table.sources).isdisjoint(it.table.sources) for it in distinct if it is not done)
        asked = question if is_alone else f"{question.rstrip('?. ')} in the table {table.name}?"
        return Choice(f"{label(table)}: {brief(done.result)}, {done.words}", asked, names_of(table.sources, snapshot))

    answer = asking_back("Which table do you mean?", list(map(choice, distinct)), advice.CHOOSE_TABLE)
    return replace(answer, tool="query", doubts=["several tables fit the question"])


def doubts_of_data(done: Computation) -> list[Doubt]:
    doubts, result = [Doubt("data", text) for text in done.checked.doubts], done.result
    if result.tied and done.query.order and done.query.order.limit != 1:
        doubts.append(Doubt("data", "the last of them ties with another, which is left out"))
    elif result.tied and (len(result) > 1 or done.query.groups):
        doubts.append(Doubt("tie", "several tie for that place"))
    elif len(result) == 1 and isinstance(result.value, str) and "\n" in result.value.strip():
        doubts.append(Doubt("tie", "the cell holds several lines, of which one may be meant"))
    return doubts


def record_query(done: Computation, doubts: Sequence[Doubt], trace: Trace) -> Step:
    table = done.table
    details = {"table": table.name, "sources": table.sources[:1], "size": len(table), "words": done.words}
    return trace.note("query", **details, query=done.query.to_json(), doubts=[doubt.text for doubt in doubts])


def counting_step(trace: Trace) -> Step | None:
    """The step that an answer's figure is from: the one marked so, or else the last that counted."""
    steps = [step for step in trace.steps if step["name"] in COUNTING_STEPS]
    return next((step for step in steps if step.get("answers")), steps[-1] if steps else None)


def cite_row(table: Table, row: int) -> Citation:
    units = table.units
    quote = units.texts[row].strip()
    quote = " ".join(quote.split()) if table.layout == "prose" else quote
    page, line = int(units.pages[row]) or None, int(units.lines[row]) or None
    return Citation(table.source_of(row), page, line, shortened(quote))


def shortened(quote: str) -> str:
    """Cut at a word's end, and with no mark, so that it still stands verbatim in the source."""
    return quote if len(quote) <= LONGEST_QUOTE else quote[:LONGEST_QUOTE].rsplit(None, 1)[0]


def _answer(done: Computation, text: str) -> Answer:
    rows = done.result.evidence
    resource = done.table.source_of(int(rows[0])) if len(rows) else done.table.sources[0]
    return Answer(text, tool="query", resource=resource, coverage=_coverage(done), query=done.words)


def _coverage(done: Computation) -> dict[str, int]:
    total = len(done.table)
    return {"read": total - len(done.checked.unread), "total": total, "matched": len(done.result.rows)}


def _working(done: Computation) -> str:
    counts = {name: f"{count:,}" for name, count in _coverage(done).items()}
    tally = f"{counts['matched']} matched of {counts['read']} read of {counts['total']} {unit_name(done.table.base)}"
    return f"{done.words} ({tally} in {label(done.table)})."


def label(table: Table) -> str:
    name = file_name(table.sources[0])
    folder = f"{namesakes.own}/" if (namesakes := namesakes_of(table.base)) else ""
    if len(table.sources) > 1:
        return folder + table.name
    return folder + (name if name.startswith(table.name) else f"{name}, table {table.name}")


def _table(done: Computation) -> ResultTable | None:
    result = done.result
    if len(result) == 1 and len(result.fields) == 1:
        return None
    columns = [heading(done.table, each) for each in result.expressions]
    return ResultTable(columns, result.cells(MOST_ROWS), [each.unit for each in result.fields])


def _groups(done: Computation) -> list[tuple[Scalar, Scalar]]:
    """Each group's name and its first figure."""
    place = next((n for n, each in enumerate(done.result.expressions) if is_aggregated(each)), 0)
    named = [(row[:place], row[place]) for row in done.result.cells(MOST_ROWS)] if place else []
    joined = ((names[0] if place == 1 else ", ".join(map(str, names)), figure) for names, figure in named)
    return [(name, figure) for name, figure in joined if name is not None and figure is not None]


def _lines(done: Computation) -> list[str]:
    """One for each row of the result, or for each of its figures."""
    result = done.result
    rows = [
        list(map(_written, row, result.fields, map(is_aggregated, result.expressions)))
        for row in result.cells(VALUES_SHOWN)
    ]
    names = sum(not is_aggregated(each) for each in result.expressions)
    if not names and len(result.fields) > 1:
        return [f"{heading(done.table, each)}: {text}" for each, text in zip(result.expressions, rows[0], strict=True)]
    if names in (0, len(result.fields)):
        sides = " against ".join("nothing" if each is None else written(each) for each in result.sides)
        return [", ".join(row) + (f" ({sides})" if sides else "") for row in rows]
    form = "{}: {}" if len(rows) > 1 else "{} ({})"
    return [form.format(", ".join(row[:names]), ", ".join(row[names:])) for row in rows]


def _written(value: Scalar | None, field: Field, is_figure: bool) -> str:
    if value is None or isinstance(value, str):
        return "none" if value is None else value
    if field.unit == "%" and is_figure:
        return f"{written(round(value, 2))}%"
    if not field.unit:
        is_plain = (
            not isinstance(field, ComputedField)
            and isinstance(value, int)
            and (abs(value) < 10_000 or field.name == "*")
        )
        return str(value) if is_plain else written(value)
    if field.unit in "$€£¥":
        return f"{'-' if value < 0 else ''}{field.unit}{abs(value):,.2f}".removesuffix(".00")
    return f"{written(value)} {field.unit}".replace(" %", "%")


def _listed(texts: list[str], count: int) -> list[str]:
    more = [f"and {count - VALUES_SHOWN:,} more"] if count > VALUES_SHOWN else []
    return [*(f"- {text}" for text in texts[:VALUES_SHOWN]), *more]


def brief(result: Result) -> str:
    if len(result) > 1 and result.asked == 2:
        pairs = [f"{name} ({figure})" for name, figure, *_ in result.cells(2)]
        return ", ".join(pairs) + (", ..." if len(result) > 2 else "")
    cells = [cell for row in result.cells(4) for cell in row[: result.asked] if cell is not None]
    if len(cells) > 1:
        return ", ".join(map(str, cells[:3])) + (", ..." if len(cells) > 3 else "")
    return written(cells[0]) if cells else "nothing"
