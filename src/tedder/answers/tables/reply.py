"""A query's result as an answer that shows its working."""

from collections.abc import Sequence
from dataclasses import replace

from tedder.core.answer import Answer, Citation, Scalar
from tedder.core.errors import as_sentence
from tedder.core.trace import Step, Trace
from tedder.query.columns import field_of
from tedder.query.description import unit_name, written
from tedder.query.executor import Result, run
from tedder.query.planner.plans import Plan
from tedder.query.tree import Query
from tedder.store.source import file_name
from tedder.tables.namesakes import namesakes_of
from tedder.tables.table import Table

ROWS_CITED = 3
VALUES_SHOWN = 50
LONGEST_QUOTE = 600
COUNTING_STEPS = ("query", "mentions", "scan")


def worked_answer(plan: Plan) -> Answer:
    table, result, doubts = plan.table, plan.result, doubts_of(plan)
    cites_each = isinstance(result.value, list) and not result.groups
    cited = result.evidence[: VALUES_SHOWN if cites_each else ROWS_CITED].tolist()
    rows = list(dict.fromkeys(cited))
    citations, marks = [cite_row(table, row) for row in rows], [f"[{rows.index(row) + 1}]" for row in cited]
    shown, working = _shown(table, plan.reading.query, result), f"Query: {_working(plan)}"
    if cites_each:
        lines = [*_listed([f"{text} {mark}" for text, mark in zip(shown, marks, strict=False)], len(shown)), working]
    elif len(shown) > 1:
        lines = [*_listed(shown, len(shown)), f"{working} {''.join(marks)}".rstrip()]
    else:
        lines = [f"{shown[0]} {''.join(marks)}".rstrip(), working]
    lines[-1:-1] = _counted_values(plan)
    lines += plan.checked.notes
    if doubts:
        lines.insert(0, f"Not exact, because {'; and '.join(doubts)}. As far as I could read the question:")
    answer = _answer(plan, "\n".join(lines))
    answer.value, answer.exact, answer.doubts = result.value, not doubts, doubts
    answer.citations, answer.groups = citations, result.groups
    return answer


def _counted_values(plan: Plan) -> list[str]:
    """Whoever asks how many different ones there are would next ask which."""
    query, count = plan.reading.query, plan.result.value
    if query.aggregate != "distinct" or query.group or query.versus or count not in range(2, VALUES_SHOWN + 1):
        return []
    values = run(plan.table, replace(query, aggregate="values")).value
    names = sorted(set(values), key=lambda each: (isinstance(each, str), each)) if isinstance(values, list) else []
    return [f"They are: {', '.join(map(str, names))}."] if len(names) == count else []


def no_rows(plan: Plan) -> Answer:
    answer = _answer(plan, f"Nothing matches. I looked for {_working(plan)}")
    answer.status, answer.doubts = "not_found", plan.checked.doubts
    answer.answer += "".join(f"\n{as_sentence(doubt)}" for doubt in answer.doubts)
    return answer


def not_in(table: Table) -> Answer:
    names = [" ".join(field.name.split()) for field in table.fields[:VALUES_SHOWN]]
    return Answer(f"I could not find that in {_label(table)}. Its fields are {', '.join(names)}.", status="not_found")


def ask_which(plans: Sequence[Plan]) -> Answer:
    each_table = list({plan.table: plan for plan in reversed(plans)}.values())[::-1]
    lines = [f"- {_label(plan.table)}: {brief(plan.result)}, {plan.words}" for plan in each_table]
    text = "\n".join(["Which table do you mean?", *lines, "Name it in the question, or keep to its file with --in."])
    return Answer(text, status="ambiguous", tool="query", doubts=["several tables fit the question"])


def doubts_of(plan: Plan) -> list[str]:
    """Every reason why the answer is not exact."""
    reading, result = plan.reading, plan.result
    doubts = [f"I could not place {_quoted(reading.unplaced)}"] if reading.unplaced else []
    doubts += [*reading.doubts, *plan.checked.doubts]
    rivals = {(rival.table, brief(rival.result)): rival for rival in reversed(plan.rivals)}  # Each figure once.
    for rival in sorted(rivals.values(), key=lambda each: each.cost)[: 2 * (not reading.unplaced)]:
        where = f" in {_label(rival.table)}" if rival.table is not plan.table else ""
        doubts.append(f"it could also mean {rival.words}{where}, which gives {brief(rival.result)}")
    is_several = isinstance(result.value, list)
    if result.tied and (is_several or reading.query.shown == "names"):
        doubts.append("several tie for that place")
    elif reading.wants_one and is_several:
        doubts.append("the question asks for one, and several fit")
    elif isinstance(result.value, str) and "\n" in result.value.strip():
        doubts.append("the cell holds several lines, of which one may be meant")
    return doubts


def record_query(plan: Plan, trace: Trace) -> Step:
    table = plan.table
    details = {"table": table.name, "sources": table.sources[:1], "size": len(table), "words": plan.words}
    return trace.note("query", **details, query=plan.reading.query.to_json(), doubts=doubts_of(plan))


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


def _answer(plan: Plan, text: str) -> Answer:
    rows = plan.result.evidence
    resource = plan.table.source_of(int(rows[0])) if len(rows) else plan.table.sources[0]
    return Answer(text, tool="query", resource=resource, coverage=_coverage(plan), query=plan.words)


def _coverage(plan: Plan) -> dict[str, int]:
    total = len(plan.table)
    return {"read": total - len(plan.checked.unread), "total": total, "matched": len(plan.result.rows)}


def _working(plan: Plan) -> str:
    counts = {name: f"{count:,}" for name, count in _coverage(plan).items()}
    tally = f"{counts['matched']} matched of {counts['read']} read of {counts['total']} {unit_name(plan.table)}"
    return f"{plan.words} ({tally} in {_label(plan.table)})."


def _label(table: Table) -> str:
    name = file_name(table.sources[0])
    folder = f"{namesakes.own}/" if (namesakes := namesakes_of(table)) else ""
    if len(table.sources) > 1:
        return folder + table.name
    return folder + (name if name.startswith(table.name) else f"{name}, table {table.name}")


def _shown(table: Table, query: Query, result: Result) -> list[str]:
    if result.groups and query.shown in ("figures", "names"):
        pairs = [(name, _figure(table, query, figure)) for name, figure in result.groups]
        return [f"{name}: {figure}" if len(pairs) > 1 else f"{name} ({figure})" for name, figure in pairs]
    if isinstance(result.value, list):
        return [_figure(table, query, each) for each in result.value]
    sides = f" ({' against '.join(map(brief, result.sides))})" if result.sides else ""
    return [_figure(table, query, result.value or 0) + sides]


def _figure(table: Table, query: Query, value: Scalar) -> str:
    if isinstance(value, str):
        return value
    if query.aggregate == "share":
        return f"{written(round(value, 2))}%"
    if query.aggregate in ("count", "distinct") or not query.column or query.shown == "count":
        return written(value)
    field = field_of(table, query.column)
    if field.kind == "date":
        return f"{written(value)} days"
    if not field.unit or query.relation == "ratio":
        is_plain = query.aggregate in ("values", "min", "max") and isinstance(value, int) and abs(value) < 10_000
        return str(value) if is_plain else written(value)
    if field.unit in "$€£¥":
        return f"{'-' if value < 0 else ''}{field.unit}{abs(value):,.2f}".removesuffix(".00")
    return f"{written(value)} {field.unit}".replace(" %", "%")


def _listed(texts: list[str], count: int) -> list[str]:
    more = [f"and {count - VALUES_SHOWN:,} more"] if count > VALUES_SHOWN else []
    return [*(f"- {text}" for text in texts[:VALUES_SHOWN]), *more]


def brief(result: Result) -> str:
    if isinstance(result.value, list):
        return ", ".join(map(str, result.value[:3])) + (", ..." if len(result.value) > 3 else "")
    return "nothing" if result.value is None else written(result.value)


def _quoted(words: Sequence[str]) -> str:
    return ", ".join(f'"{word}"' for word in words)
