"""A reply that asks back, with what the asker may choose from."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath

from tedder.core.answer import Answer, Choice
from tedder.store.snapshot import Snapshot
from tedder.store.source import is_url


def asking_back(question: str, choices: Sequence[Choice], hint: str = "") -> Answer:
    lines = [f"- {each.text}" for each in choices]
    text = "\n".join(filter(None, [question, *lines, hint]))
    return Answer(text, status="ambiguous", choices=list(choices), listing=lines)


def names_of(locations: Iterable[str], snapshot: Snapshot) -> list[str]:
    """For each source, the shortest end of its path that names no other."""
    paths = {PurePath(each.location).parts for each in snapshot.sources.values()}

    def name_of(parts: tuple[str, ...]) -> str:
        ends = (parts[-n:] for n in range(1, len(parts)))
        others = paths - {parts}
        return PurePath(*next((end for end in ends if all(it[-len(end) :] != end for it in others)), parts)).as_posix()

    return [each if is_url(each) else name_of(PurePath(each).parts) for each in locations]
