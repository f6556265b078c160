"""A run as CSV, in which no text can act as a formula."""

import csv
import io

from tedder.evals.breakdown import why
from tedder.evals.run import Result, Run
from tedder.evals.targets.target import Response
from tedder.tables.cells import Cell
from tedder.tables.export import for_spreadsheet

LONGEST_CELL = 32_000
"""A spreadsheet holds 32,767 characters."""


def as_csv(run: Run) -> str:
    return rows_as_csv([_row(run, result) for result in run.results])


def rows_as_csv(rows: list[dict[str, Cell]]) -> str:
    """It starts with a byte order mark, without which Excel misreads accents."""
    text = io.StringIO("\ufeff")
    text.seek(1)
    writer = csv.writer(text)
    writer.writerow(rows[0] if rows else ())
    for row in rows:
        writer.writerow(
            for_spreadsheet(cell[:LONGEST_CELL] if isinstance(cell, str) else cell) for cell in row.values()
        )
    return text.getvalue()


def _row(run: Run, result: Result) -> dict[str, Cell]:
    case, response = run.by_id[result.case], result.response or Response("")
    lists = {"tags": case.tags, "expected": case.good_answers, "expected_tool": case.tool, "tool": response.tools}
    lists |= {"expected_resource": case.resource, "resource": response.resources}
    lists["checks"] = [f"{check['name']}: {check['outcome']}" for check in result.checks]
    return {
        "case": case.id,
        "repeat": result.repeat,
        "status": result.status,
        "failed_at": result.level,
        "question": case.question,
        "answer": response.answer,
        "why": why(result, case),
        **{name: "; ".join(texts or ()) for name, texts in lists.items()},
        "origin": case.origin,
        "variant": case.variant,
        **{name: getattr(response, name) for name in ("seconds", "calls", "input_tokens", "output_tokens", "cost")},
        "cached": result.cached,
        "conversation": case.conversation,
        "expected_sources": "; ".join(case.sources),
        "sources": "; ".join((response.sources or [])[: run.top_k]),
        **{name: (result.retrieval or {}).get(name) for name in ("rank", "recall", "precision")},
    }
