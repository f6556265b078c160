"""Part two slots that no constant separates ("dark blue | Land Rover") where they vary independently."""

from collections import Counter, defaultdict
from itertools import product

from tedder.records.finding.prose.tokens import Keys, Span, is_content, shape

_ROUNDS = 8
_LONGEST = 12
_Pairs = Counter[tuple[Keys, Keys]]


def part(spans: list[Span], names_may_part: bool) -> list[int] | None:
    """Where to cut each span, if there are two slots. Two capitalised words stay one name unless they may part."""
    strings = Counter(span.keys for span in spans)
    if len(strings) < 4 or max(map(len, strings)) > _LONGEST:
        return None
    written = {span.keys: span.raws for span in spans}
    options = {keys: _options(keys, written[keys], names_may_part) for keys in strings}
    tails = Counter(keys[cut:] for keys in strings for cut in options[keys])
    bare = [keys for keys in strings if tails[keys] >= 2 or (tails[keys] and not options[keys])]
    if len(bare) >= 3:
        options |= {keys: {0: 1.0} for keys in bare}
    elif sum(count for keys, count in strings.items() if not options[keys]) > 0.02 * len(spans):
        return None
    cuts = _likeliest_cuts(strings, options)
    pairs = Counter({(keys[:cut], keys[cut:]): strings[keys] for keys, cut in cuts.items()})
    changes_shape = all(cut and options[keys][cut] > 1 for keys, cut in cuts.items())
    if not pairs or not _are_two_slots(pairs, changes_shape):
        return None
    return [cuts.get(span.keys, -1) for span in spans]


def part_by_vocabulary(spans: list[Span], vocabularies: list[Counter[Keys]]) -> list[int] | None:
    """Where to cut each span, if most start or end with the values that a slot has in another phrasing."""
    strings = Counter(span.keys for span in spans)
    if any(2 * sum(strings[keys] for keys in known) > len(spans) for known in vocabularies):
        return None
    guessable = {span.keys for span in spans if len(span.keys) == 2 or (span.keys[1:] and span.raws[-1].islower())}
    options = {span.keys: _options(span.keys, span.raws, names_may_part=False) for span in spans}
    changes = {keys: [cut for cut, weight in cuts.items() if weight > 1] for keys, cuts in options.items()}
    plain_cuts = {keys: cuts[0] for keys, cuts in changes.items() if len(cuts) == 1}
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


def _options(keys: Keys, raws: Keys, names_may_part: bool) -> dict[int, float]:
    """Each possible cut, with its weight before any counting. A change from word to name is a good place."""
    options = {}
    for cut in range(1, len(keys)):
        if not is_content(keys[cut - 1]) or not (is_content(keys[cut]) or keys[cut] in ("a", "the")):
            continue
        left, right = shape(raws[cut - 1]), shape(raws[cut])
        if left != right:
            options[cut] = 3 * 0.9**cut
        elif left != "name" or names_may_part:
            options[cut] = 0.9**cut
    return options


def _likeliest_cuts(strings: Counter[Keys], options: dict[Keys, dict[int, float]]) -> dict[Keys, int]:
    """Expectation maximisation for a head and a tail that are drawn independently."""
    weights = {keys: cuts for keys, cuts in options.items() if cuts}
    for _ in range(_ROUNDS if any(len(cuts) > 1 for cuts in weights.values()) else 0):
        heads: dict[Keys, float] = defaultdict(float)
        tails: dict[Keys, float] = defaultdict(float)
        for keys, cuts in weights.items():
            scale = strings[keys] / sum(cuts.values())
            for cut, weight in cuts.items():
                heads[keys[:cut]] += weight * scale
                tails[keys[cut:]] += weight * scale
        weights = {
            keys: {cut: heads[keys[:cut]] * tails[keys[cut:]] + 1e-12 for cut in weights[keys]} for keys in weights
        }
    return {keys: max(cuts, key=cuts.__getitem__) for keys, cuts in weights.items()}


def _are_two_slots(pairs: _Pairs, changes_shape: bool) -> bool:
    heads: Counter[Keys] = Counter()
    tails: Counter[Keys] = Counter()
    for (head, tail), count in pairs.items():
        heads[head] += count
        tails[tail] += count
    fewer, more = sorted((len(heads), len(tails)))
    if fewer < 2:
        return False
    if len(pairs) >= 1.5 * (fewer + more) and _is_connected(pairs):
        return True
    if not changes_shape and (fewer > len(pairs) / 2 or more > 0.8 * len(pairs) or len(pairs) < 6):
        return False
    total = pairs.total()
    head_counts, tail_counts = Counter(heads.values()), Counter(tails.values())
    expected = sum(
        times * other_times * (1 - (1 - count * other / total**2) ** total)
        for count, times in head_counts.items()
        for other, other_times in tail_counts.items()
    )
    return len(pairs) >= 0.88 * expected


def _is_connected(pairs: _Pairs) -> bool:
    """False for two phrasings, whose heads never meet each other's tails."""
    heads = {pairs.most_common(1)[0][0][0]}
    for _ in range(3):
        tails = {tail for head, tail in pairs if head in heads}
        heads = {head for head, tail in pairs if tail in tails}
    return sum(count for (head, _), count in pairs.items() if head in heads) >= 0.95 * pairs.total()
