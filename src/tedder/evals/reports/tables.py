"""An experiment's rows as text, for the terminal and the page."""

from typing import Any

from tedder.core.limits import dollars

_SHARES = ("share", "share_of_file", "lead", "interval")


def as_table(rows: list[dict[str, Any]]) -> tuple[list[str], list[list[str]]]:
    """The header and the cells. A column with nothing in it is left out."""
    names = [name for name in rows[0] if any(row[name] is not None for row in rows)] if rows else []
    header = [name.replace("_", " ").capitalize() for name in names]
    return header, [[_cell(name, row[name]) for name in names] for row in rows]


def without_common(rows: list[dict[str, Any]]) -> tuple[list[str], list[dict[str, Any]]]:
    """The texts that every row has, and the rows without them, which then have room for their figures."""
    common = {name: it for name, it in rows[0].items() if isinstance(it, str) and all(row[name] == it for row in rows)}
    rest = [{name: value for name, value in row.items() if name not in common} for row in rows]
    return [f"{name}: {value}" for name, value in common.items()], rest


def _cell(name: str, value: Any) -> str:
    if isinstance(value, list):
        return " to ".join(_cell(name, each) for each in value)
    if value is None or isinstance(value, str):
        return value or "-"
    if name in _SHARES:
        return f"{value:.2%}" if 0 < abs(value) < 0.01 else f"{value:.0%}"
    return dollars(value) if name == "cost" else f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
