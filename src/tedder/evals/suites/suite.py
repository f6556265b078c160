"""A file of cases, and in YAML, the settings that go with them."""

import difflib
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any

from tedder.core.errors import UsageError
from tedder.documents.user_files import require_new, write_text
from tedder.evals.case import Case
from tedder.evals.formats.detect import read_suite_file, unsupported_note
from tedder.evals.suites.cases import cases_from, texts_of
from tedder.evals.suites.records import Record, read_file, typed
from tedder.evals.suites.templates import expand

KEYS = ("name", "extends", "documents", "target", "targets", "checks", "items", "templates", "cases")
LONGEST_CHAIN = 10


@dataclass
class Suite:
    name: str
    cases: list[Case]
    path: Path | None = None
    folder: Path = Path()
    """Where the code that it names is looked for."""
    documents: list[Path] = field(default_factory=list)
    target: Any = None
    targets: dict[str, Any] = field(default_factory=dict)
    checks: list[Any] = field(default_factory=list)
    checks_place: str = ""
    notes: list[str] = field(default_factory=list)
    """What was not carried over from another tool's file."""
    no_target: str = ""
    """Why Tedder is not its default target, if it is not."""

    @classmethod
    def of(cls, cases: Sequence[dict[str, Any]]) -> "Suite":
        if not cases or not all(isinstance(each, dict) for each in cases):
            raise UsageError('A suite is a file, or a list of cases such as {"question": "...", "expected": "..."}.')
        return cls("cases", cases_from(Record(each, "the cases", line) for line, each in enumerate(cases, 1)))

    @classmethod
    def read(cls, path: Path, depth: int = 0, allow_files: Path | None = None) -> "Suite":
        imported = read_suite_file(path, allow_files)
        top = imported.top
        if unknown := [key for key in top if key not in KEYS]:
            key = unknown[0]
            close = difflib.get_close_matches(key, KEYS, 1)
            advice = f"Did you mean {close[0]}?" if close else f"It may have {', '.join(KEYS)}."
            raise top.mistake(f"A suite has no {key!r}. {advice}", key)
        suite = replace(_base(top, path, depth, allow_files), name=str(top.get("name") or path.stem), path=path)
        _read_settings(suite, top, path.parent)
        templates = expand(_entries(top, "templates", path.parent), top, path.parent)
        suite.cases = cases_from(chain(_entries(top, "cases", path.parent), templates))
        suite.notes = imported.notes + unsupported_note([case.unsupported for case in suite.cases])
        suite.no_target = imported.no_target or suite.no_target
        if not suite.cases and not depth:
            raise UsageError(f"{path} holds no cases. Each needs a question, and what is expected.")
        return suite

    @property
    def has_settings(self) -> bool:
        return bool(self.documents or self.target or self.targets or self.checks)

    def check_place(self, path: Path, overwrite: bool) -> None:
        """Whether a suite made from this one can be written there."""
        require_new(path, overwrite)
        endings = [".yaml", ".yml"] if self.has_settings else [".yaml", ".yml", ".jsonl"]
        if path.suffix.lower() not in endings:
            why = ", since JSON Lines cannot keep this suite's settings" if self.has_settings else " or .jsonl"
            raise UsageError(f"End the name {path} with .yaml{why}.")
        if self.path and path.resolve() == self.path.resolve():
            raise UsageError(f"{path} is the suite itself. Name another file, so that the original is kept.")

    def write(self, cases: Sequence[Case], path: Path) -> None:
        """In YAML, it takes its settings from this suite's file."""
        written = [case.to_json() for case in cases]
        if path.suffix.lower() == ".jsonl":
            write_text(path, "".join(f"{json.dumps(case, ensure_ascii=False)}\n" for case in written))
            return
        from tedder.evals.suites.yaml_records import as_yaml

        base = {"extends": Path(os.path.relpath(self.path, path.parent)).as_posix()} if self.path else {}
        plain = json.loads(json.dumps((base if self.has_settings else {}) | {"cases": written}))
        write_text(path, as_yaml(plain))


def _base(top: Record, path: Path, depth: int, allow_files: Path | None) -> Suite:
    if not top.get("extends"):
        return Suite("", [], folder=path.parent)
    if depth > LONGEST_CHAIN:
        raise top.mistake("These suites extend each other in a circle. Break it.", "extends")
    return Suite.read(path.parent / str(top["extends"]), depth + 1, allow_files)


def _read_settings(suite: Suite, top: Record, folder: Path) -> None:
    if top.get("documents"):
        try:
            suite.documents = [folder / name for name in texts_of(top["documents"], "documents")]
        except UsageError as error:
            raise top.mistake(str(error), "documents") from None
        if missing := [each for each in suite.documents if not os.path.exists(each)]:  # noqa: PTH110
            raise top.mistake(f"There is no {missing[0]}. A path starts from the suite's folder.", "documents")
    if checks := top.get("checks"):
        suite.checks, suite.checks_place = typed(checks if isinstance(checks, list) else [checks]), top.place("checks")
    if not isinstance(top.get("targets") or {}, dict):
        raise top.mistake("targets must give a name to each target, as in `staging: {url: ...}`.", "targets")
    suite.target, suite.targets = top.get("target") or suite.target, suite.targets | (top.get("targets") or {})


def _entries(top: Record, key: str, folder: Path) -> list[Record]:
    """They stand in the suite, or in the file that it names."""
    given = top.get(key) or []
    entries = read_file(folder / given) if isinstance(given, str) else given
    if not isinstance(entries, list):
        raise top.mistake(f"{key} must be a list, with a dash before each, or the name of a file.", key)
    for number, entry in enumerate(entries):
        if not isinstance(entry, Record):
            before = entries[number - 1] if number else top
            raise before.mistake(
                f"The entry after this, {str(entry)[:60]!r}, has no fields. Write `question: ...`.", key
            )
    return entries
