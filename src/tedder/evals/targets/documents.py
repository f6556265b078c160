"""The files that a target is given before it is asked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tedder.core.errors import UnreadableError, UsageError
from tedder.evals.case import Case, digest


@dataclass
class Document:
    path: Path
    alias: str = ""
    """For a case's context: the resource that it stands for."""

    @classmethod
    def known(cls, path: Path, text: str) -> "Document":
        """One whose text is at hand, so that its file is not read."""
        document = cls(path)
        document.text = text
        return document

    @property
    def name(self) -> str:
        return self.path.name

    @cached_property
    def text(self) -> str:
        """As Tedder's own readers read it."""
        from tedder.core.settings import Settings
        from tedder.knowledge.preview import preview_file

        try:
            passages = preview_file(self.path, Settings()).passages
        except UnreadableError as error:
            raise UsageError(f"Cannot read {self.path}. {error}") from error
        texts, above = [], ""
        for passage in passages:
            texts.append(passage.body if passage.text.removesuffix(passage.body) == above else passage.text)
            above = passage.text.removesuffix(passage.body)
        return "\n\n".join(texts)


def documents_at(places: Sequence[Path]) -> list[Document]:
    """Hidden files in a folder are left out."""
    found: list[Path] = []
    for place in places:
        inside = (each for each in place.rglob("*") if each.is_file())
        shown = sorted(each for each in inside if not any(part[0] == "." for part in each.relative_to(place).parts))
        found += shown if place.is_dir() else [place]
    return [Document(path.absolute()) for path in dict.fromkeys(found)]


def context_documents(cases: Sequence[Case], folder: Path) -> dict[str, Document]:
    """Each distinct context as a file, by its text."""
    made: dict[str, Document] = {}
    for case in sorted((case for case in cases if case.context), key=lambda case: not name_of_context(case)):
        if case.context not in made:
            alias = name_of_context(case)
            name = re.sub(r"[^\w.-]+", "-", alias)[-60:].strip(".-") or "context"
            path = folder / digest(case.context)[:12] / f"{name}.txt"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(case.context, encoding="utf-8")
            made[case.context] = Document(path, alias)
    return made


def name_of_context(case: Case) -> str:
    """The resource that its context stands for, if it expects that to be found."""
    return case.resource[0] if case.resource else case.sources[0] if len(case.sources) == 1 else ""


def is_named(found: str, wanted: str) -> bool:
    """Whether a path, URL or id is the wanted one, or ends in it."""
    found, wanted = (
        each.replace("\\", "/").strip().rstrip("/").removeprefix("#").casefold() for each in (found, wanted)
    )
    return found == wanted or found.endswith(f"/{wanted}")


def context_for(case: Case, documents: Sequence[Document], knows_resource: bool = False) -> str:
    """All that a model needs in its prompt: the case's own context, or else the documents."""
    if case.context:
        return case.context
    names = case.within or ([*case.resource, *case.sources] if knows_resource else [])
    chosen = [each for each in documents if any(is_named(str(each.path), name) for name in names)] or documents
    return "\n\n".join(f"## {each.name}\n{each.text}" for each in chosen)
