"""Tell whose file a suite is by its fields, and read it."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

from tedder.evals.formats.imported import WORKBOOKS, Imported, is_chat, listed
from tedder.evals.suites.cases import field_named
from tedder.evals.suites.records import QUESTION_NAMES, Record, read_file

HEADINGS = (*QUESTION_NAMES, "user_input", "user input", "userinput", "__expected", "__expected1")
ROWS_SEEN = 100
KINDS_NAMED = 8
_OF_A_CONFIG = {"prompts", "providers", "tests", "defaultTest", "scenarios"}
_ONLY_OURS = {"expected", "checks", "sources", "history", "turns", "tool", "resource", "context", "in"}


def read_suite_file(path: Path, allowed: Path | None = None) -> Imported:
    """``allowed`` is the folder whose files a promptfoo config may name."""
    found, imported = _read(path, allowed)
    if imported:
        return imported
    top = found if isinstance(found, Record) else Record({"cases": found}, str(path), 1)
    if not (top.get("cases") and isinstance(top["cases"], str)):
        return Imported(top)
    found, imported = _read(path.parent / top["cases"], allowed)
    top["cases"] = imported.top.get("cases") if imported else found
    return Imported(top, imported.notes if imported else [])


def _read(path: Path, allowed: Path | None) -> tuple[Record | list[Any], Imported | None]:
    """The second is None for a text file in Tedder's own format."""
    if path.suffix.lower() not in WORKBOOKS:
        found = read_file(path, HEADINGS)
        is_one = isinstance(found, Record) and found.keys() & {"question", "input", "user_input", "vars"}
        found = [found] if is_one else found
        return found, _imported(found, path, allowed)
    from tedder.evals.formats.workbooks import rows_in

    notes: list[str] = []
    rows = rows_in(path, HEADINGS, notes)
    imported = _imported(rows, path, allowed) or Imported(Record({"cases": rows}, str(path), 1))
    _refuse_code(imported.top["cases"])
    imported.notes[:0] = notes
    return rows, imported


def format_of(found: Record | list[Any]) -> str | None:
    """None for Tedder's own."""
    if isinstance(found, Record):
        return "promptfoo" if found.keys() & _OF_A_CONFIG and not found.keys() & {"cases", "templates"} else None
    if not all(isinstance(row, Record) for row in found):
        return None
    rows = list(map(_respelt, found[:ROWS_SEEN]))
    names = {name for row in rows for name in row}
    known = {field for field, is_known in map(field_named, names) if is_known}
    if any(name.startswith("__expected") for name in names) or (
        names & {"vars", "assert"} and not known & {"question", "turns"}
    ):
        return "promptfoo"
    has_texts = any(row.get("contexts") or row.get("ground_truths") for row in rows) and not names & _ONLY_OURS
    if "question" in names and (has_texts or ("grading_notes" in names and "expected" not in known)):
        return "Ragas"
    if names & {"user_input", "eval_sample"} and not known & {"question", "turns"} and not names & _ONLY_OURS:
        return "Ragas"
    is_sample = names & {"target", "choices"} or any(is_chat(row.get("input")) for row in rows)
    return "Inspect" if "input" in names and is_sample and "expected" not in known and not names & _ONLY_OURS else None


def _imported(found: Record | list[Any], path: Path, allowed: Path | None) -> Imported | None:
    if not (name := format_of(found)):
        return None
    if name == "promptfoo":
        from tedder.evals.formats.named_files import NamedFiles
        from tedder.evals.formats.promptfoo import read_config
        from tedder.evals.formats.promptfoo_tests import from_row

        if isinstance(found, list):
            tests = [row if row.keys() & {"vars", "assert"} else from_row(row) for row in found]
            found = Record({"tests": tests}, str(path), 1)
        return read_config(found, NamedFiles(path, allowed))
    from tedder.evals.formats import inspect_samples, ragas_samples

    read_samples = ragas_samples.read_samples if name == "Ragas" else inspect_samples.read_samples
    return read_samples(list(map(_respelt, list[Any](found))))


def _respelt(row: Record) -> Record:
    """In a spreadsheet, user_input is soon "User Input"."""
    fields = {re.sub(r"[\s-]+", "_", name.strip().lower()): value for name, value in row.items()}
    return Record(fields, row.file, row.line, row.lines) if len(fields) == len(row) else row


def _refuse_code(cases: list[Record]) -> None:
    for case in cases:
        checks = [each for name, value in case.items() if field_named(name)[0] == "checks" for each in listed(value)]
        if any(isinstance(each, str) and each.strip().lower().startswith("python") for each in checks):
            raise case.mistake("A workbook may not name code to run. Give that check with --check.")


def unsupported_note(lacks: list[list[str]]) -> list[str]:
    """From what each case lacks."""
    counts = Counter(each for own in lacks for each in own)
    if not counts:
        return []
    kinds = [f"{what} ({count:,})" for what, count in counts.most_common(KINDS_NAMED)]
    kinds += [f"{len(counts) - KINDS_NAMED:,} more"] if len(counts) > KINDS_NAMED else []
    return [
        f"{sum(map(bool, lacks)):,} of {len(lacks):,} cases cannot pass, since these are not carried over: "
        f"{'; '.join(kinds)}. `tedder eval import` writes a suite in which to replace them."
    ]
