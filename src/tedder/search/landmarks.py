"""Terms of the index that stand for no word, but mark releases and numbered sections."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from tedder.store.entries import ENTRY
from tedder.store.passage import Passage, Title
from tedder.text.numbering import label_in, opening_label
from tedder.text.versions import Release, Version, is_changelog, padded, release_titled

IN_RELEASE = "@+"
"""Alone, and followed by the version."""
OPENS_RELEASE = "@="
NUMBERED = "@"
"""Followed by the number."""


def landmarks(passages: Sequence[Passage], location: str) -> dict[str, bytes]:
    """Postings for a batch of one source's passages."""
    found: dict[str, dict[int, None]] = defaultdict(dict)
    before: tuple[Title, ...] = ()
    in_changelog, release = is_changelog("/".join(location.split("/")[-2:])), None
    for position, passage in enumerate(passages):
        titles = passage.headings
        if titles is not before:
            new = [each for each in titles if each not in before]
            release, depth = release_over(titles, in_changelog) or (None, 0)
            if release and titles[depth - 1] in new:
                found[OPENS_RELEASE][position] = None
            for label in filter(None, (opening_label(each.text, is_heading=True) for each in new if not release)):
                found[NUMBERED + label.number][position] = None
            before = titles
        if release:
            found[IN_RELEASE][position] = found[release_term(release.version)][position] = None
        elif not passage.columns:
            for _, number in numbered_lines(passage):
                found[NUMBERED + number][position] = None
    return {term: _entries(list(positions)) for term, positions in found.items()}


def named_landmarks(question: str, versions: Sequence[Version]) -> list[str]:
    named = label_in(question)
    return [*map(release_term, versions), *([NUMBERED + named[0].number] if named else [])]


def release_term(version: Version) -> str:
    return IN_RELEASE + ".".join(map(str, padded(version)))


def release_over(titles: Sequence[Title], in_changelog: bool = True) -> tuple[Release, int] | None:
    """The release that text under these headings belongs to, and how many of them lead down to it."""
    found = None
    for depth, title in enumerate(titles, 1):
        release = release_titled(title.text, in_changelog) if "." in title.text else None
        # Under "1.2", "1.2.1" is a release too, and "Python 3.9" is not.
        if release and (not found or release.version[:1] == found[0].version[:1]):
            found = release, depth
        in_changelog = in_changelog or is_changelog(title.text)
    return found


def numbered_lines(passage: Passage) -> Iterator[tuple[int, str]]:
    """Where a numbered paragraph starts in the body, and its number."""
    body, start = passage.body, 0
    while start >= 0:
        opens = body[start : start + 1]
        if (opens.isdigit() or opens in "*§ACPRS") and (label := opening_label(body[start : start + 60], False)):
            yield start, label.number
        start = body.find("\n", start) + 1 or -1


def _entries(positions: list[int]) -> bytes:
    entries = np.ones(len(positions), ENTRY)
    entries["passage"] = positions
    return entries.tobytes()
