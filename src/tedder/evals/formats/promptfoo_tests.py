"""promptfoo's tests: in the config, in files and in tables, with their defaults and scenarios."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from tedder.core.errors import UsageError
from tedder.evals.formats.imported import WORKBOOKS, UnsupportedError, listed
from tedder.evals.formats.named_files import PREFIX, NamedFiles, text_in
from tedder.evals.formats.nunjucks import rendered
from tedder.evals.formats.promptfoo_assertions import assertion_in
from tedder.evals.placeholders import MISSING, as_text, at_path
from tedder.evals.suites.records import MOST_CASES, TOO_MANY, Record, read_file, typed

MOST_REFERENCES = 10_000
DEEPEST = 10
LACKS = "<lacks>"
"""The key of a stand-in for tests that cannot be read, which says why."""
_DATA = (".json", ".yaml", ".yml")
_MERGED = ("vars", "options", "metadata")


class Tests:
    def __init__(self, config: Record, files: NamedFiles, notes: list[str]) -> None:
        self._config, self._files, self._notes = config, files, notes

    def __iter__(self) -> Iterator[Record]:
        """Each with all that it takes over."""
        config = self._config
        default = next(self._entries(config.get("defaultTest"), config), Record({}, config.file, 1))
        common, own = self._plain(default), config.get("tests")
        for test in self._entries(own or (None if config.get("scenarios") else [{}]), config):
            yield self._merged(common, test)
        for scenario in self._entries(config.get("scenarios"), config):
            tests = list(self._entries(scenario.get("tests") or [{}], scenario))
            for shared in [scenario] if LACKS in scenario else self._entries(scenario.get("config") or [{}], scenario):
                both = self._merged(common, shared)
                yield from (self._merged(both, test) for test in tests)

    def _merged(self, common: dict[str, Any], test: Record) -> Record:
        own = self._plain(test)
        fields = common | own | {name: common[name] | own[name] for name in _MERGED}
        inherited = [] if own["options"].get("disableDefaultAsserts") else common["assert"]
        return Record(fields | {"assert": [*inherited, *own["assert"]]}, test.file, test.line)

    def _plain(self, test: Record) -> dict[str, Any]:
        """With its references followed, and the files of its variables and assertions read."""
        self._followed = 0
        fields: dict[str, Any] = self._resolved(typed(test), test, 0)
        given = fields.get("vars")
        try:
            if isinstance(given, str | list):
                found = (each for name in listed(given) for each in self._data(as_text(name)))
                fields["vars"] = {name: part for each in found if isinstance(each, dict) for name, part in each.items()}
            fields["assert"] = [
                each
                for entry in listed(fields.get("assert"))
                for each in (
                    self._data(entry) if isinstance(entry, str) and entry.startswith(PREFIX) else listed(entry)
                )
            ]
        except UnsupportedError as error:
            fields |= {LACKS: str(error), "vars": {}, "assert": []}
        if wrong := [name for name in _MERGED if not isinstance(fields.get(name) or {}, dict)]:
            raise test.mistake(f"{wrong[0]} must give a value to each name.", wrong[0])
        return fields | {name: fields.get(name) or {} for name in _MERGED}

    def _data(self, name: str) -> list[Any]:
        return [each for path in self._files.paths(name) for each in listed(typed(read_file(path, ())))]

    def _resolved(self, value: Any, test: Record, depth: int) -> Any:
        if isinstance(value, list):
            return [self._resolved(each, test, depth) for each in value]
        if not isinstance(value, dict) or value.get("type") in ("is-json", "contains-json"):  # A schema has its own.
            return value
        if not isinstance(pointer := value.get("$ref"), str):
            return {name: self._resolved(part, test, depth) for name, part in value.items()}
        self._followed += 1
        if depth > DEEPEST or self._followed > MOST_REFERENCES:
            raise test.mistake(f"{pointer} leads in a circle, or to too much. Write it out.")
        name, _, path = pointer.partition("#")
        try:
            root = read_file(self._files.paths(name)[0], ()) if name else self._config
        except UnsupportedError as error:
            return {"type": f"$ref to {error}", LACKS: str(error)}
        if (found := at_path(root, path.replace("/", "."))) is MISSING:
            raise test.mistake(f"There is no {pointer}. Check its spelling.")
        found, beside = self._resolved(typed(found), test, depth + 1), {k: v for k, v in value.items() if k != "$ref"}
        return found | beside if isinstance(found, dict) else found

    def _entries(self, given: Any, parent: Record, depth: int = 0) -> Iterator[Record]:
        for entry in listed(given):
            if isinstance(entry, dict) and "path" not in entry:
                yield entry if isinstance(entry, Record) else Record(entry, parent.file, parent.line)
                continue
            name = as_text(entry["path"] if isinstance(entry, dict) else entry)
            if depth > DEEPEST:
                raise UsageError(f"{parent.file}: {name} names itself, or a file that does. Break the circle.")
            file, _, sheet = name.partition("#")
            try:
                paths = self._files.paths(file)
            except UnsupportedError as error:
                yield Record({LACKS: f"tests from {error}", "description": name}, parent.file, parent.line)
                continue
            for path in paths:
                yield from self._entries(self._read(path, sheet), parent, depth + 1)

    def _read(self, path: Path, sheet: str) -> list[Any]:
        if path.suffix.lower() in WORKBOOKS:
            from tedder.evals.formats.workbooks import rows_in

            return list(map(from_row, rows_in(path, (), self._notes, sheet or "1")))
        found = listed(read_file(path, ()))
        return list(map(from_row, found)) if path.suffix.lower() in (".csv", ".tsv") else found


def from_row(row: Record) -> Record:
    """Its columns are variables, but for those that start with two underscores."""
    test: dict[str, Any] = {"vars": {}, "assert": [], "options": {}, "metadata": {}}
    cells = {re.sub("(?i)^__expected", "__expected", name): str(as_text(cell)) for name, cell in row.items()}
    for name, cell in cells.items():
        if not name.startswith("__"):
            test["vars"][name] = cell
        elif not cell:
            continue
        elif name.startswith("__expected"):
            test["assert"].append(assertion_in(cell))
        elif name in ("__prefix", "__suffix"):  # The space at a cell's edge is lost in reading it.
            test["options"][name[2:]] = f"{cell} " if name == "__prefix" else f" {cell}"
        elif name.startswith("__metadata:"):
            key = name.partition(":")[2]
            test["metadata"][key.removesuffix("[]")] = (
                [it.strip().replace("\\,", ",") for it in re.split(r"(?<!\\),", cell)] if key.endswith("[]") else cell
            )
        elif name in ("__description", "__providerOutput", "__threshold"):
            test[name[2:]] = cell
    for name, cell in cells.items():
        if found := re.fullmatch(r"__config:__expected([1-9]\d?)?:threshold", name):
            with suppress(ValueError, IndexError):
                test["assert"][int(found[1] or 1) - 1]["threshold"] = float(cell)
    return Record(test, row.file, row.line)


def combinations(test: Record, files: NamedFiles) -> Iterator[dict[str, Any]]:
    """A variable with several texts, or with a pattern for several files, makes a test of each."""
    expands = not test["options"].get("disableVarExpansion")
    choices: list[list[Any]] = []
    for value in test["vars"].values():
        is_several = expands and isinstance(value, list) and value and isinstance(value[0], str)
        choices.append([each for one in (value if is_several else [value]) for each in _loaded(one, files)])
    if prod(map(len, choices)) > MOST_CASES:
        raise test.mistake(TOO_MANY)
    for chosen in product(*choices):
        values = dict(zip(test["vars"], chosen, strict=True))
        yield {name: rendered(it, values) if isinstance(it, str) else it for name, it in values.items()}


def _loaded(value: Any, files: NamedFiles) -> list[Any]:
    if isinstance(value, str) and value.startswith("package:"):
        raise UnsupportedError("a variable from a package, whose code is not run")
    if isinstance(value, list):
        return [[each for part in value for each in _loaded(part, files)]]
    if not (isinstance(value, str) and value.startswith(PREFIX)):
        return [value]
    return [typed(read_file(it, ())) if it.suffix.lower() in _DATA else text_in(it) for it in files.paths(value)]
