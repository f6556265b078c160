"""Part two slots that no constant separates, by the values that one of them has in another phrasing."""

from collections import Counter
from itertools import product

from tedder.tables.finders.prose.tokens import Keys, Span, is_content, shape


def part_by_vocabulary(spans: list[Span], vocabularies: list[Counter[Keys]]) -> list[int] | None:
    """Where to cut each span, if most start or end with the values that a slot has in another phrasing."""
    strings = Counter(span.keys for span in spans)
    if any(2 * sum(strings[keys] for keys in known) > len(spans) for known in vocabularies):
        return None
    guessable = {span.keys for span in spans if len(span.keys) == 2 or (span.keys[1:] and span.raws[-1].islower())}
    plain_cuts = {span.keys: changes[0] for span in spans if len(changes := _changes_of_shape(span)) == 1}
    best: dict[Keys, int] = {}
    most = 0
    for known, is_head in product(vocabularies, (True, False)):
        cuts = {keys: cut for keys in strings if (cut := _known_end(keys, known, is_head))}
        ends = {keys[:cut] if is_head else keys[cut:] for keys, cut in cuts.items()}
        found = sum(map(strings.__getitem__, cuts))
        are_single_words = all(len(keys) == 1 for keys in known)
        if len(ends) > 1 and found > max(most, (0.3 if are_single_words else 0.5) * len(spans)):
            guesses = {keys: 1 if is_head else len(keys) - 1 for keys in guessable if are_single_words}
            best, most = plain_cuts | guesses | cuts, found
    cuts_found = [best.get(span.keys, -1) for span in spans]
    return cuts_found if cuts_found.count(-1) < 0.4 * len(spans) else None


def _known_end(keys: Keys, known: Counter[Keys], is_head: bool) -> int:
    cuts = range(len(keys) - 1, 0, -1) if is_head else range(1, len(keys))
    is_plain = keys not in known and all(map(is_content, keys))
    return next((cut for cut in cuts if (keys[:cut] if is_head else keys[cut:]) in known), 0) if is_plain else 0


def _changes_of_shape(span: Span) -> list[int]:
    """Where a word meets a name or a code."""
    cuts = (cut for cut in range(1, len(span.keys)) if all(map(is_content, span.keys[cut - 1 : cut + 1])))
    return [cut for cut in cuts if shape(span.raws[cut - 1]) != shape(span.raws[cut])]
