"""The rows of an SQL statement as an answer."""

from tedder.core import advice
from tedder.core.answer import Answer, ResultTable, Scalar
from tedder.tables.export import Rows

LONGEST_CELL = 200


def sql_answer(rows: Rows, query: str | None = None) -> Answer:
    """Only a single column has a value. ``query`` is the statement, where it is to be shown."""
    cells = [["NULL" if cell is None else str(cell)[:LONGEST_CELL] for cell in row] for row in rows.rows]
    is_single = len(rows) == len(rows.columns) == 1
    lines = cells[0] if is_single else [" | ".join(row) for row in [rows.columns, *cells]]
    listing = [] if is_single or not cells else lines.copy()
    table = ResultTable(rows.columns, list(map(list, rows.rows)), [""] * len(rows.columns)) if listing else None
    if not cells:
        lines.append("No rows.")
    if query is not None:
        lines.append(f"Query: {query}")
    lines += [note.replace(f" {advice.RAISE_ROWS}", "") for note in rows.notes]
    column: list[Scalar] = [row[0] for row in rows.rows if len(row) == 1 and row[0] is not None]
    value = column[0] if len(column) == 1 else column or None
    return Answer("\n".join(lines), value, query=query, table=table, listing=listing)
