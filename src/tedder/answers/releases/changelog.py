"""The releases that the sources describe, by project."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from tedder.answers.passages.findings import cite, cite_heading
from tedder.answers.sections.tree import Section, hits_at, section_of
from tedder.core.answer import Citation
from tedder.core.regex import regex
from tedder.search.hit import Hit
from tedder.search.landmarks import OPENS_RELEASE, release_over
from tedder.search.lexical import LexicalIndex
from tedder.text.date_codes import DATE
from tedder.text.terms import words
from tedder.text.versions import Release, is_changelog, versions_in

STRAY = 4
_DOCS = regex(r"docs?|documentation|source|html|[v\d._x-]+", re.IGNORECASE)
_UNRELEASED = regex(r"unreleased|not (?:yet )?released|in development|upcoming", re.IGNORECASE)
_RELEASED = regex(r"\breleased?\b|^\W*date\b|^\s*-- ", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Entry:
    """One release in a changelog. ``hit`` is its first passage, and the first ``depth`` headings lead to it."""

    release: Release
    hit: Hit
    depth: int
    index: LexicalIndex

    @cached_property
    def section(self) -> Section:
        return section_of(self.index, self.hit, self.depth)

    @property
    def citation(self) -> Citation:
        cited = cite_heading(self.hit, self.hit.passage.headings[self.depth - 1])
        return cited[0] if cited else cite(self.hit, next(iter(self.hit.sentences)))

    @property
    def is_out(self) -> bool:
        return self.release.is_final and not _UNRELEASED.search(self.hit.titles[self.depth - 1])

    def date(self) -> tuple[str, Citation] | None:
        """As written: in its title, or in a line of its own at its start or its end."""
        title = self.hit.titles[self.depth - 1].replace(self.release.name, " ")
        if found := DATE.search(title):
            return found[0], self.citation
        last = self.section.hits[-1]
        lines = [*((self.hit, it) for it in list(self.hit.sentences)[:2]), (last, list(last.sentences)[-1])]
        for citation in (cite(*each) for each in lines):
            text = citation.quote.replace(self.release.name, " ")
            if (found := DATE.search(text)) and (_RELEASED.search(text) or len(text) < len(found[0]) + 12):
                return found[0], citation
        return None


@dataclass(frozen=True)
class Changelog:
    """One project's releases, the oldest first. ``names`` are the words that it may be called by."""

    title: str
    names: set[str]
    entries: list[Entry]

    @property
    def latest(self) -> Entry:
        return next((each for each in reversed(self.entries) if each.is_out), self.entries[-1])


def changelogs(index: LexicalIndex) -> list[Changelog]:
    projects: dict[PurePath, dict[object, Entry]] = defaultdict(dict)
    for hit in hits_at(index, index.marked(OPENS_RELEASE)):
        if found := release_over(hit.passage.headings):
            projects[_project_of(hit.source.location)].setdefault(
                found[0].order[:2] if found[0].is_final else found[0].order, Entry(found[0], hit, found[1], index)
            )
    logs, most = [], max(map(len, projects.values()), default=0)
    for path, entries in projects.items():
        # A page on what one version changed is no second project.
        if len(entries) * STRAY < most and not any(is_changelog(each.hit.source.name) for each in entries.values()):
            continue
        titles = {title for each in entries.values() for title in each.hit.titles[: each.depth]}
        names = set(words(" ".join([*path.parts[-3:], *titles])))
        logs.append(Changelog(path.name, names, sorted(entries.values(), key=lambda each: each.release.order)))
    return logs


def _project_of(location: str) -> PurePath:
    """``tool/CHANGELOG.md`` and ``tool/docs/releases/1.2.md`` are one project's, and ``tool-changes.md`` is its own."""
    path = PurePath(location)
    stem = path.name.partition(".")[0]
    own = [word for word in re.split(r"[\W_]+", stem) if word.isalpha() and not is_changelog(word)]
    own = [word for word in own if word.lower() not in ("notes", "log", "v", "whats", "new", "old", "archive", "pre")]
    folder = path.parent
    while folder.name and (is_changelog(folder.name) or _DOCS.fullmatch(folder.name)):
        folder = folder.parent
    return folder / "-".join(own) if own and is_changelog(stem) and not versions_in(path.name) else folder
