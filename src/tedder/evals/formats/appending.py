"""Add a case to the end of a suite's file, and leave every other byte of it as it is."""

import csv
import io
import json
import os
import re
import tempfile
import textwrap
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock

from tedder.core.errors import UsageError
from tedder.documents.encoding import encoding_of
from tedder.documents.user_files import read_bytes, write_text
from tedder.evals.case import Case, digest
from tedder.evals.formats.detect import HEADINGS, format_of
from tedder.evals.suites.cases import case_from, field_named
from tedder.evals.suites.records import DELIMITERS, Record, read_file
from tedder.evals.suites.yaml_records import as_yaml

_YAML, _LINES, _TABLES = (".yaml", ".yml"), (".jsonl", ".ndjson"), (".csv", ".tsv")
_BOM = "\ufeff"


def append_case(case: Case, path: Path, locks: Path) -> Path:
    """Returns the file that took it, which may be the one that the suite names as its ``cases``."""
    ending = path.suffix.lower()
    if ending not in (*_YAML, *_LINES, *_TABLES):
        raise UsageError(f"A case can be added to a .yaml, .jsonl or .csv file, and not to {path}. Name one.")
    locks.mkdir(parents=True, exist_ok=True)
    with FileLock(locks / f"suite-{digest(os.path.realpath(path))[:12]}.lock"):
        text = _text_of(path)
        is_empty = not re.sub(r"(?m)^\s*#.*" if ending in _YAML else "", "", text.removeprefix(_BOM)).strip()
        found = [] if is_empty else read_file(path, HEADINGS)
        if other := format_of(found):
            raise UsageError(f"{path} is in {other}'s format. Name another file, or run `tedder eval import` first.")
        named = found.get("cases") if isinstance(found, Record) else None
        if not isinstance(named, str):
            before = _cases_in(found)
            if twin := next((each for each in before if _is_twin(each, case)), None):
                raise UsageError(f"{twin.place} has this question already. Edit it there.")
            grown = _grown(text, ending, json.loads(json.dumps(case.to_json())), found)
            _require_whole(grown, path, found, [*before, case])
            write_text(path, grown)
            return path
    if isinstance(read_file(path.parent / named, HEADINGS), Record):
        raise UsageError(f"{path.parent / named} must be a list of cases, since {path} names it. Correct it.")
    return append_case(case, path.parent / named, locks)


def _text_of(path: Path) -> str:
    data = read_bytes(path) if os.path.lexists(path) else b""
    if data and not (data.isascii() and b"\0" not in data) and not encoding_of(data).lower().startswith("utf-8"):
        raise UsageError(f"{path} is not in UTF-8, so a case cannot be added safely. Save it as UTF-8.")
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise UsageError(f"{path} is partly not UTF-8, so a case cannot be added safely. Save it as UTF-8.") from None


def _cases_in(found: Record | list[Any]) -> list[Case]:
    entries = (found.get("cases") or []) if isinstance(found, Record) else found
    return [case_from(each) for each in entries if isinstance(each, Record)]


def _is_twin(one: Case, other: Case) -> bool:
    def asked(case: Case) -> object:
        questions = [each.question.casefold() for each in [case, *case.turns]]
        return questions, case.history, case.context, case.within

    return one.id == other.id or asked(one) == asked(other)


def _grown(text: str, ending: str, fields: dict[str, Any], found: Record | list[Any]) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    mark, text = (_BOM, text[1:]) if text.startswith(_BOM) else ("", text)
    text += newline if text and not text.endswith(("\n", "\r")) else ""
    if ending in _LINES:
        return f"{mark}{text}{json.dumps(fields, ensure_ascii=False)}{newline}"
    if ending in _YAML:
        return mark + _with_entry(text, fields, newline)
    return mark + _with_row(text, fields, newline, "\t" if ending == ".tsv" else ",", found)


def _with_entry(text: str, fields: dict[str, Any], newline: str) -> str:
    def entry(column: int) -> str:
        return textwrap.indent(as_yaml([fields]), " " * column).replace("\n", newline)

    root: Any = yaml.compose(text, yaml.BaseLoader)
    cases = root
    if root is None:
        return text + entry(0)
    indent = root.start_mark.column if isinstance(root, yaml.MappingNode) else -2
    if isinstance(root, yaml.MappingNode):
        cases = next((value for key, value in root.value if key.value == "cases"), None)
        if cases is None:
            return f"{text}{' ' * indent}cases:{newline}{entry(indent + 2)}"
    start, end = cases.start_mark.index, cases.end_mark.index
    if not isinstance(cases, yaml.SequenceNode) or not cases.value:
        line_end = text.index("\n", end) + 1
        return text[:start].rstrip(" ") + text[end:line_end] + entry(indent + 2) + text[line_end:]
    if cases.flow_style:
        last = cases.value[-1].end_mark.index
        return f"{text[:last]}, {json.dumps(fields, ensure_ascii=False)}{text[last:]}"
    # The list ends where the next key starts. The comments just above that key are the key's.
    lines = text[: text.rfind("\n", 0, end) + 1].splitlines(keepends=True)
    dash = re.search(r"(?m)^( *)-\s", text[text.rfind("\n", 0, start) + 1 :])
    column = len(dash[1]) if dash else cases.start_mark.column
    while end < len(text) and lines and re.match(rf"\s*$| {{0,{column}}}#", lines[-1]):
        lines.pop()
    at = sum(map(len, lines))
    return text[:at] + entry(column) + text[at:]


def _with_row(text: str, fields: dict[str, Any], newline: str, usual: str, found: Record | list[Any]) -> str:
    """The header gets the columns that it lacks. The rows above need no cells for them."""
    lines = io.StringIO(text, newline="").readlines()
    at = next((n for n, line in enumerate(lines) if _is_header(line, found)), None)
    heading = "" if at is None else lines[at].rstrip("\r\n")
    delimiter = max(usual + DELIMITERS, key=re.sub(r'"[^"]*"', "", heading).count)
    columns = next(csv.reader([heading], delimiter=delimiter))
    cells = [""] * len(columns)
    for name, value in fields.items():
        field = field_named(name)[0] or name
        own = next((n for n, each in enumerate(columns) if (field_named(each)[0] or each.strip()) == field), None)
        if own is None:
            own, heading = len(cells), f"{heading}{delimiter if heading else ''}{name}"
            cells.append("")
        is_one_text = isinstance(value, list) and len(value) == 1 and isinstance(value[0], str)
        cell = value[0] if is_one_text else value
        cells[own] = cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False)
        if re.match(r"[=+@\t-]", cells[own]):  # A spreadsheet would take it for a formula.
            cells[own] = f" {cells[own]}"
    row = io.StringIO()
    csv.writer(row, delimiter=delimiter, lineterminator=newline).writerow(cells)
    lines[slice(0, 0) if at is None else slice(at, at + 1)] = [heading + newline]
    return "".join(lines) + row.getvalue()


def _is_header(line: str, found: Record | list[Any]) -> bool:
    cells = {cell.strip(' "\r\n') for cell in re.split(f"[{DELIMITERS}]", line)}
    names = {name for row in list(found)[:1] for name in row if not re.search(r" \d+$", name)}
    return names <= cells and any(field_named(cell) == ("question", True) for cell in cells)


def _require_whole(text: str, path: Path, old: Record | list[Any], cases: list[Case]) -> None:
    """The new text must read as the old cases and settings, and then the new case."""

    def essence(some: list[Case]) -> object:
        *others, last = some
        added = [(each.question, each.expected, each.sources, each.history) for each in [last, *last.turns]]
        return others, digest(re.sub(r"\W", "", repr(added)))

    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, path.name)
        write_text(draft, text)
        try:
            new = read_file(draft, HEADINGS)
            settings = [{k: v for k, v in it.items() if k != "cases"} for it in (old, new) if isinstance(it, Record)]
            is_whole = essence(_cases_in(new) or [Case("", "")]) == essence(cases) and settings[:1] == settings[1:]
        except UsageError:
            is_whole = False
    if not is_whole:
        raise UsageError(f"{path} is laid out so that a case cannot be added safely, and is unchanged. Name another.")
