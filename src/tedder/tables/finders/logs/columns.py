"""Name the columns of a prefix that only their values and places can explain."""

import re
from collections.abc import Sequence

from tedder.core.regex import regex
from tedder.tables.finders.logs.prefix import Prefix
from tedder.tables.finders.logs.shapes import IPV4, UNUSED

Cells = Sequence[str | None]

_THREAD = regex(r"main$|.*(?:thread|pool-|exec-|worker-|handler \d|scheduling-)", re.IGNORECASE)
_HOST = regex(r"[A-Za-z][A-Za-z-]{0,15}\d[\w.:-]*$|localhost$|[\w.-]+\.(?:com|net|org|local|internal|lan|io)$")
_REQUEST_ID = regex(r"(?:req-)?(?=[a-f-]*\d)[0-9a-f-]{8,}\b")
_WORDS = regex(r"[^\W\d][\w.$:/<> -]*$")
_BY_LOOKS = {
    "ip address": regex(f"{IPV4}$"),
    "method": regex("(?:GET|POST|PUT|DELETE|HEAD|PATCH|OPTIONS)$"),
    "path": regex("/"),
    "duration": regex(r"[\d.]+ ?m?s$"),
    "email": regex(r"[\w.+-]+@[\w-]+\.\w"),
}
_SECOND_STAMP = regex(r"1\d{9}$|\d{4}[-./]\d\d[-./]\d\d")


def name_columns(prefix: Prefix, columns: list[Cells], header: list[str]) -> dict[str, Cells]:
    """A column that nothing explains is called "column 3". One that is empty or repeats another is dropped."""
    named: dict[str, Cells] = {}
    for index, (name, cells) in enumerate(zip(prefix.names, columns, strict=True)):
        if name not in ("time", "rest"):
            tidy = {cell: cell.strip().rstrip(":") for cell in set(cells) if cell and cell.strip(" :-")}
            cells = [tidy.get(cell or "") for cell in cells]
        if name == UNUSED or not any(cells) or (not name and cells in named.values()):
            continue
        if not name:
            name = (
                header[index]
                if index < len(header) and header[index]
                else _guess(prefix, index, cells, {*prefix.names, *named})
            )
        if name != UNUSED:
            named[name if name and name not in named else f"column {len(named) + 1}"] = cells
    return named


def _guess(prefix: Prefix, index: int, cells: Cells, taken: set[str]) -> str:
    values = [cell for cell in cells[:: len(cells) // 2000 + 1] if cell] or [cell for cell in cells if cell]

    def share(pattern: re.Pattern[str]) -> float:
        return sum(bool(pattern.match(value)) for value in values) / len(values)

    if share(_SECOND_STAMP) > 0.9:
        return UNUSED
    if name := next((name for name, looks in _BY_LOOKS.items() if name not in taken and share(looks) > 0.9), ""):
        return name
    if all(map(str.isdigit, values)):
        return _name_number(prefix, index, values, taken)
    if "method" in prefix.names and "time" in prefix.names[index:]:
        client = "ip address" if share(_BY_LOOKS["ip address"]) > 0.5 else "host"
        return "user" if taken & {"ip address", "host"} else client
    is_labelled_later = "component" in prefix.names or "" in prefix.names[index + 1 :]
    guesses = {
        "request id": share(_REQUEST_ID) > 0.7,
        "thread": share(_THREAD) > 0.3 or (index in prefix.bracketed and "component" in prefix.names),
        "host": share(_HOST) > 0.7 and (is_labelled_later or "level" not in prefix.names[:index]),
        "component": share(_WORDS) > 0.7,
    }
    return next((name for name, fits in guesses.items() if fits and name not in taken), "")


def _name_number(prefix: Prefix, index: int, values: list[str], taken: set[str]) -> str:
    if "path" in taken and "status" not in taken and all(len(value) == 3 for value in values):
        return "status"
    is_id = not prefix.delimiter and "time" in prefix.names[:index] and "level" in prefix.names[index : index + 3]
    return next((name for name in ("pid", "thread") if is_id and name not in taken), "")
