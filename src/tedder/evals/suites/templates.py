"""Question templates, each combined with every item of a collection."""

import glob
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tedder.core.errors import UsageError
from tedder.evals.case import MODEL_LABELLED
from tedder.evals.placeholders import PLACEHOLDER, as_text, fill
from tedder.evals.suites.cases import field_named
from tedder.evals.suites.records import Record, read_file
from tedder.evals.targets.documents import Document


def expand(templates: list[Record], suite: Record, folder: Path) -> Iterator[Record]:
    given = suite.get("items")
    named = given if isinstance(given, dict) and "files" not in given else {"items": given} if given else {}
    collections = {name: _collection(value, suite, folder) for name, value in named.items()}
    for template in templates:
        name = template.get("for") or (next(iter(collections)) if len(collections) == 1 else None)
        if not isinstance(name, str) or name not in collections:
            known = f"one of {', '.join(collections)}" if collections else "a collection under `items`"
            raise template.mistake(f"A template needs `for`, naming {known}.", "for")
        for number, item in enumerate(collections[name], 1):
            yield _filled(template, item, number)


def items_in(path: Path) -> list[Record]:
    items = read_file(path, headings=())
    if not items or not isinstance(items, list) or not all(isinstance(item, Record) for item in items):
        raise UsageError(f"{path} must hold a list of items, each with named fields.")
    return items


def _collection(value: Any, suite: Record, folder: Path) -> list[Record]:
    if isinstance(value, str):
        return items_in(folder / value)
    if isinstance(value, Record) and isinstance(value.get("files"), str):
        found = sorted(glob.glob(value["files"], root_dir=folder, recursive=True))  # noqa: PTH207
        paths = {Path(name).as_posix(): folder / name for name in found}
        files = {id: Document(path) for id, path in paths.items() if path.is_file() and path.stat().st_size}
        if not files:
            raise value.mistake(f"No file in {folder} fits {value['files']}.", "files")
        return [
            Record({"id": id, "name": each.name, "text": each.text}, str(each.path), 1) for id, each in files.items()
        ]
    if not value or not isinstance(value, list) or not all(isinstance(item, Record) for item in value):
        raise suite.mistake("A collection is a list of items with named fields, a file of them, or `files:`.", "items")
    return value


def _filled(template: Record, item: Record, number: int) -> Record:
    own = {name: value for name, value in item.items() if name != MODEL_LABELLED}
    fields: dict[str, Any] = {}
    for name, value in template.items():
        try:
            fields |= {} if name == "for" else {name: fill(value, {"item": own, **own})}
        except KeyError as error:
            problem = f"The item at {item.place()} has no {error.args[0]!r}. It has {', '.join(own)}."
            raise template.mistake(problem, name) from None
    if ("context", True) not in map(field_named, fields):
        fields["context"] = "\n".join(f"{name}: {as_text(value)}" for name, value in own.items())
    if isinstance(template.get("id"), str) and not PLACEHOLDER.search(template["id"]):
        fields["id"] = f"{template['id']}-{item.get('id', number)}"
    if MODEL_LABELLED in item:
        fields["tags 9"] = MODEL_LABELLED  # A further column of tags, so that the template's own stay.
    return Record(fields, template.file, template.line, template.lines)
