"""Cut a run of words ("small | dark blue | cast iron | rocking chair") into the slots that vary independently.

Words that stay together beyond chance are one value. Each usual number of values is then tried as the number of
slots, of which any may be empty, and the one that describes the runs most briefly wins.
"""

from collections import Counter
from itertools import pairwise
from math import log

from tedder.tables.finders.prose.frame_words import PARTICLES
from tedder.tables.finders.prose.grammar import value_of
from tedder.tables.finders.prose.tokens import Keys, Span, is_content, is_mask, shape

Cuts = tuple[int, ...]
"""Where each slot starts, and where the last one ends."""

_LONGEST = 14
_MOST_SLOTS = 6
_ROUNDS = 3
_BEYOND_CHANCE = 6.5
_UNSEEN = 0.02
_AT_NEW_SHAPE = 10
"""How much likelier a cut is where a word meets a name."""


def cut_runs(spans: list[Span], everywhere: Counter[Keys], names_may_part: bool) -> list[Cuts | None] | None:
    """Each span's cuts, if there are several slots. ``everywhere`` counts the sample's words and pairs of words."""
    strings = Counter(value_of(span) for span in spans if len(span.keys) <= _LONGEST)
    if len(strings) < 4 or strings.total() < 0.9 * len(spans):
        return None
    written = {value_of(span): span for span in spans}
    places = {keys: _places(written[keys], names_may_part) for keys in strings}
    bonds = _bonds(strings, everywhere)
    starts = {
        keys: tuple(cut for cut in cuts if bonds.get(keys[cut - 1 : cut + 1], 0) < _BEYOND_CHANCE)
        for keys, cuts in places.items()
    }
    ease = {pair: 1 / (1 + bond / 2) for pair, bond in bonds.items()}
    for keys in strings:
        pairs = zip(pairwise(keys), pairwise(map(shape, written[keys].raws)), strict=True)
        ease |= {pair: _AT_NEW_SHAPE / (1 + bonds[pair] / 2) for pair, (left, right) in pairs if left != right}
    sizes = Counter(len(cuts) - 1 for cuts in starts.values())
    options: list[dict[Keys, Cuts]] = [{keys: (0, len(keys)) for keys in strings}]
    for size in range(2, _MOST_SLOTS + 1):
        if sizes[size] >= max(3, 0.01 * len(strings)):
            cuts = _fitted({keys: cuts for keys, cuts in starts.items() if len(cuts) == size + 1}, places, ease)
            if all(_is_boundary(cuts, slot, written) for slot in range(1, size)) and not _has_phrasing(cuts, strings):
                options.append(cuts)
    best = min(options, key=lambda cuts: _length(cuts, strings))
    return None if best is options[0] else [best.get(value_of(span)) for span in spans]


def _places(span: Span, names_may_part: bool) -> Cuts:
    """Where it may be cut: not beside a function word, before a number, or within a name."""
    following = [*span.raws[1:], ""]
    is_word = [
        is_content(key) and not (key in PARTICLES and after[:1].isupper())
        for key, after in zip(span.keys, following, strict=True)
    ]
    inner = [
        cut
        for cut in range(1, len(is_word))
        if (is_word[cut - 1] or is_mask(span.keys[cut - 1])) and (is_word[cut] or span.keys[cut] in ("a", "the"))
        if names_may_part or not shape(span.raws[cut - 1]) == shape(span.raws[cut]) == "name"
    ]
    return (0, *inner, len(is_word))


def _bonds(strings: Counter[Keys], everywhere: Counter[Keys]) -> dict[Keys, float]:
    """For neighbouring words, minus the logarithm of the chance that they would meet so often."""
    words: Counter[Keys] = Counter()
    pairs: Counter[Keys] = Counter()
    for keys, count in strings.items():
        words.update({(key,): count for key in keys})
        pairs.update(dict.fromkeys(pairwise(keys), count))
    total = strings.total()
    return {
        pair: max(
            _surprise(met[pair], seen[one], words[other] / total)
            for one, other in ((pair[:1], pair[1:]), (pair[1:], pair[:1]))
            for met, seen in ((pairs, words), (everywhere, everywhere))
        )
        for pair in pairs
    }


def _surprise(hits: int, tries: int, chance: float) -> float:
    """Chernoff's bound. A slight leaning is no bond, however sure."""
    share = hits / max(tries, hits, 1)
    if share - chance <= 0.2 * (1 - chance):
        return 0.0
    return hits * log(share / chance) + ((tries - hits) * log((1 - share) / (1 - chance)) if share < 1 else 0)


def _cells(keys: Keys, cuts: Cuts) -> list[Keys]:
    return [keys[start:end] for start, end in pairwise(cuts)]


def _fitted(cuts: dict[Keys, Cuts], places: dict[Keys, Cuts], ease: dict[Keys, float]) -> dict[Keys, Cuts]:
    """From the runs that have one value for each slot, cuts each run in turn as the others suggest."""
    slots = [Counter(cells) for cells in zip(*map(_cells, cuts, cuts.values()), strict=True)]
    # Runs of known words go first, as they show which slots may be empty.
    known = {key for keys in cuts for key in keys}
    order = sorted(places, key=lambda keys: not known.issuperset(keys))
    for _ in range(_ROUNDS):
        before = dict(cuts)
        kinds = [Counter(map(len, +slot)) for slot in slots]
        for keys in order:
            for slot, cell in zip(slots, _cells(keys, cuts.get(keys, ())), strict=False):
                slot[cell] -= 1
            cuts[keys] = _likeliest(keys, places[keys], list(zip(slots, kinds, strict=True)), ease)
            for slot, cell in zip(slots, _cells(keys, cuts[keys]), strict=True):
                slot[cell] += 1
        if cuts == before:
            break
    for left in range(len(slots) - 1):
        _move_strays(cuts, left, is_to_right=slots[left][()] > slots[left + 1][()])
    return cuts


def _move_strays(cuts: dict[Keys, Cuts], left: int, is_to_right: bool) -> None:
    """Of two neighbouring slots, a value that is only ever alone belongs to the one that is less often empty."""
    pairs = {keys: _cells(keys, at)[left : left + 2][:: 1 if is_to_right else -1] for keys, at in cuts.items()}
    at_home = {value for value, neighbour in pairs.values() if neighbour}
    for keys, (value, _) in pairs.items():
        if value not in at_home:
            at = cuts[keys]
            cuts[keys] = (*at[: left + 1], at[left if is_to_right else left + 2], *at[left + 2 :])


def _likeliest(
    keys: Keys, places: Cuts, slots: list[tuple[Counter[Keys], Counter[int]]], ease: dict[Keys, float]
) -> Cuts:
    """Each slot comes with how many values of each length it has, which tells how likely a new one is."""

    def weight(values: Counter[Keys], lengths: Counter[int], start: int, end: int) -> float:
        if start == end:
            return values[()] or _UNSEEN
        known = values.get(keys[start:end]) or _UNSEEN * (lengths[end - start] + 0.5) * 0.1 ** (end - start)
        return known * ease.get(keys[end - 1 : end + 1], 1)

    paths: dict[int, tuple[float, Cuts]] = {0: (1.0, (0,))}
    for slot in slots:
        paths = {
            end: max(
                (so_far * weight(*slot, start, end), (*cuts, end))
                for start, (so_far, cuts) in paths.items()
                if start <= end
            )
            for end in places
        }
    return paths[len(keys)][1]


def _is_boundary(cuts: dict[Keys, Cuts], slot: int, written: dict[Keys, Span]) -> bool:
    """Whether the values on its two sides recur with other partners, or a word always meets a name there."""
    both = [keys for keys, at in cuts.items() if at[slot - 1] < at[slot] < at[slot + 1]]
    shapes = [set(map(shape, written[keys].raws[cuts[keys][slot] - 1 : cuts[keys][slot] + 1])) for keys in both]
    if len(both) > 0.5 * len(cuts) and all(len(pair) == 2 for pair in shapes):
        return True
    cells = [_cells(keys, at)[slot - 1 : slot + 1] for keys, at in cuts.items()]
    shares = []
    for side in zip(*cells, strict=True):
        counts = Counter(filter(None, side))
        shares.append(sum(count for count in counts.values() if count > 1) / max(counts.total(), 1))
    return len(both) >= 3 and len(cuts) >= 6 and min(shares) >= 0.35 and max(shares) >= 0.65


def _has_phrasing(cuts: dict[Keys, Cuts], strings: Counter[Keys]) -> bool:
    """Whether a common run leaves a slot empty and shares no word, as "Made" does beside "Anna helped make"."""
    ((common, count),) = strings.most_common(1)
    is_alone = all(set(common).isdisjoint(keys) for keys in strings if keys != common)
    return is_alone and count > 0.15 * strings.total() and not all(_cells(common, cuts[common]))


def _length(cuts: dict[Keys, Cuts], strings: Counter[Keys]) -> float:
    """What it takes to list each slot's values, and then to pick each run's."""
    per_word = log(len({key for keys in strings for key in keys}) + 1)
    total = strings.total()
    # Counted in full, a large sample would make slots one for the slightest leaning.
    weight = min(1.0, 5 * len(strings) / total)
    length = 0.0
    for cells in zip(*(_cells(keys, cuts[keys]) for keys in strings), strict=True):
        counts: Counter[Keys] = Counter()
        for cell, count in zip(cells, strings.values(), strict=True):
            counts[cell] += count
        length += sum(per_word * len(cell) + weight * count * log(total / count) for cell, count in counts.items())
    return length
