"""Line up sentences on the tokens that all of them have."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from tedder.tables.finders.prose.grammar import value_of
from tedder.tables.finders.prose.tokens import NUMBER, Keys, Span, is_content, is_mask

_INNER = ("of", "and", "und", "&")


class Part(NamedTuple):
    """One span of each sentence. An anchor is one shared token; a gap lies between anchors, and may be empty."""

    spans: list[Span]
    is_anchor: bool = False
    is_value: bool = False


def align(spans: list[Span]) -> list[Part]:
    strings = list(dict.fromkeys(span.keys for span in spans))
    places = dict(zip(strings, _anchor_places(strings), strict=True))
    bounds = [(0, 0)] * len(spans)
    parts = []
    for anchor in range(len(places[strings[0]])):
        bounds = [(end, places[span.keys][anchor]) for span, (_, end) in zip(spans, bounds, strict=True)]
        if any(start < end for start, end in bounds):
            parts.append(Part([span.cut(*bound) for span, bound in zip(spans, bounds, strict=True)]))
        bounds = [(end, end + 1) for _, end in bounds]
        parts.append(Part([span.cut(*bound) for span, bound in zip(spans, bounds, strict=True)], is_anchor=True))
    rest = [span.cut(end) for span, (_, end) in zip(spans, bounds, strict=True)]
    if any(span.keys for span in rest):
        parts.append(Part(rest))
    return _rejoined(parts)


def _anchor_places(strings: list[Keys]) -> list[list[int]]:
    """For each string, where the anchors are. The surest anchor is fixed first, then those on either side."""
    common = set(strings[0]).intersection(*strings[1:])
    if not common:
        return [[] for _ in strings]
    key = max((key for key in strings[0] if key in common), key=lambda key: _sureness(key, strings))
    places = _places(key, strings)
    left = _anchor_places([keys[:place] for keys, place in zip(strings, places, strict=True)])
    right = _anchor_places([keys[place + 1 :] for keys, place in zip(strings, places, strict=True)])
    return [
        [*before, place, *(place + 1 + later for later in after)]
        for before, place, after in zip(left, places, right, strict=True)
    ]


def _sureness(key: str, strings: list[Keys]) -> tuple[bool, bool, bool]:
    counts = {keys.count(key) for keys in strings}
    return len(counts) == 1, counts == {1}, is_content(key)


def _places(key: str, strings: list[Keys]) -> list[int]:
    """Where a string has the key more often than others, the occurrence with the usual neighbours."""
    least = min(keys.count(key) for keys in strings)
    usual: Counter[tuple[int, Keys]] = Counter()
    for keys in strings:
        if keys.count(key) == least:
            usual.update(_neighbours(keys, keys.index(key)))

    def place(keys: Keys) -> int:
        if (spare := keys.count(key) - least) == 0:
            return keys.index(key)
        options = [index for index, other in enumerate(keys) if other == key][: spare + 1]
        return max(options, key=lambda index: sum(usual[near] for near in _neighbours(keys, index)))

    return list(map(place, strings))


def _neighbours(keys: Keys, index: int) -> list[tuple[int, Keys]]:
    return [(0, keys[max(index - 1, 0) : index]), (1, keys[index + 1 : index + 2])]


def _rejoined(parts: list[Part]) -> list[Part]:
    """Undoes anchors that lie inside every value: the number of "Route 66", the "of" of "loss of appetite"."""
    done: list[Part] = []
    for part in parts:
        key = part.spans[0].keys[0] if part.is_anchor else ""
        if key == NUMBER and done and _is_open(done[-1]) and _are_numbered_names(done[-1], part):
            done.append(_joined([done.pop(), part]))
        elif len(done) > 1 and done[-1].is_anchor and done[-1].spans[0].keys[0] in _INNER and _pair_up(done[-2], part):
            done[-2:] = [_joined([*done[-2:], part])]
        else:
            done.append(part)
    return done


def _is_open(part: Part) -> bool:
    return not part.is_anchor and all(0 < len(span.keys) < 4 and not is_mask(span.keys[-1]) for span in part.spans)


def _are_numbered_names(names: Part, numbers: Part) -> bool:
    pairs = {(name.keys, value_of(number)) for name, number in zip(names.spans, numbers.spans, strict=True)}
    is_named = all(span.raws[-1][0].isupper() for span in names.spans)
    distinct = {number for _, number in pairs}
    repeats = 0.8 if all(len(number[0]) > 1 for number in distinct) else 0.33
    return is_named and 1 < len(pairs) <= min(repeats * len(names.spans), 1.2 * len(distinct))


def _pair_up(left: Part, right: Part) -> bool:
    if not (_is_open(left) and _is_open(right)):
        return False
    pairs = {(one.keys, other.keys) for one, other in zip(left.spans, right.spans, strict=True)}
    return len(pairs) <= 0.7 * len(left.spans) and all(
        len(set(side)) == len(pairs) for side in zip(*pairs, strict=True)
    )


def _joined(parts: list[Part]) -> Part:
    spans = parts[0].spans
    for _, part in pairwise(parts):
        pairs = zip(spans, part.spans, strict=True)
        spans = [one._replace(keys=one.keys + other.keys, raws=one.raws + other.raws) for one, other in pairs]
    return Part(spans, is_value=True)
