"""Find patterns and unread sentences that are the same but for one value."""

from collections import defaultdict
from collections.abc import Iterator

from tedder.tables.finders.prose.frame_words import COPULAS, JOINERS, PREPOSITIONS
from tedder.tables.finders.prose.grammar import CHOICE, TEXT, Branch
from tedder.tables.finders.prose.tokens import Keys, Span, is_content

_LONGEST_VALUE = 4
_LONGEST_TITLE = 9
_MOST_POOLS = 1000


def pools(patterns: list[Branch], sample: list[Span]) -> Iterator[tuple[list[Branch], list[Span]]]:
    """Each set of such patterns with all its sentences, the largest first. No pattern is in two."""
    read = {span.sentence for pattern in patterns for span in pattern.spans}
    unread: dict[Keys, list[Span]] = defaultdict(list)
    for span in sample:
        if span.sentence not in read and len(span.keys) < 30:
            unread[span.keys].append(span)
    outlines = {pattern: pattern.outline() for pattern in patterns}
    outlines |= {Branch([], spans): keys for keys, spans in list(unread.items())[:200]}
    by_frame: dict[tuple[Keys, Keys], list[Branch]] = defaultdict(list)
    for member, outline in outlines.items():
        for frame in _frames(outline):
            by_frame[frame].append(member)
    for (before, after), members in _around_slots(patterns, outlines).items():
        by_frame[before, after] = list(dict.fromkeys(by_frame[before, after] + members))
    shared = [members for members in by_frame.values() if len(members) > 1]
    shared.sort(key=lambda members: -sum(len(member.spans) for member in members))
    used: set[Branch] = set()
    for members in shared[:_MOST_POOLS]:
        spans = sorted((span for member in members for span in member.spans), key=lambda span: span.sentence)
        if used.isdisjoint(members) and len({span.entry for span in spans}) >= 0.99 * len(spans):
            used.update(members)
            yield [member for member in members if member.nodes], spans


def _around_slots(patterns: list[Branch], outlines: dict[Branch, Keys]) -> dict[tuple[Keys, Keys], list[Branch]]:
    """Where one pattern has a slot, another may have any words: a long title, or a value with its own preposition."""
    found = {}
    for outline in map(outlines.__getitem__, patterns):
        for end in (place + 1 for place, key in enumerate(outline) if key == TEXT and len(outline) > 2):
            openings = [outline[: end - 1]]
            if end > 3 and outline[end - 2] in PREPOSITIONS:
                openings.append(outline[: end - 2])
            for before in openings:
                after, size = outline[end:], len(before) + len(outline) - end
                found[before, after] = [
                    member
                    for member, other in outlines.items()
                    if 0 < len(other) - size <= _LONGEST_TITLE
                    and (other[: len(before)], other[len(other) - len(after) :]) == (before, after)
                    and (other == outline or {TEXT, CHOICE}.isdisjoint(other[len(before) : len(other) - len(after)]))
                ]
    return found


def _frames(outline: Keys) -> Iterator[tuple[Keys, Keys]]:
    """What is before and after each stretch that could be a value."""
    is_value = [key == TEXT or is_content(key) for key in outline]
    for start in range(len(outline)):
        for end in range(start + 1, min(start + _LONGEST_VALUE, len(outline)) + 1):
            if not is_value[start] or not (is_value[end - 1] or outline[end - 1] in JOINERS):
                break
            before, after = outline[:start], outline[end:]
            # In "The cook was X", the noun names the slot.
            is_label = len(after) > 1 and after[0] in {":", *COPULAS} and TEXT not in outline[start:end]
            if is_value[end - 1] and not is_label and (any(map(is_content, before + after)) or len(before + after) > 3):
                yield before, after
