"""Whether spans are values, counts, fixed sentences or free text, and whether a pattern is worth keeping."""

from collections import Counter
from collections.abc import Collection
from itertools import groupby

from tedder.tables.finders.prose.frame_words import SMALL_COUNTS
from tedder.tables.finders.prose.grammar import Branch, Slot, Word, value_of, without_article
from tedder.tables.finders.prose.partition import is_name
from tedder.tables.finders.prose.tokens import NUMBER, Keys, Span, is_content, is_frame, is_mask, shape

LEAST_SENTENCES = 3
_LONGEST_VALUE = 4
_HEDGES = frozenset("almost maybe perhaps half fast beinahe".split())


def mere_wordings(spans: list[Span]) -> list[Branch]:
    strings = {span.keys: span.raws for span in spans}
    return [
        Branch(list(map(Word, keys, raws)), [span for span in spans if span.keys == keys])
        for keys, raws in strings.items()
    ]


def are_counts(spans: list[Span]) -> bool:
    numbers = sum(span.keys == (NUMBER,) for span in spans)
    return 0 < numbers < len(spans) and all(
        span.keys == (NUMBER,) or (len(span.keys) == 1 and span.keys[0] in SMALL_COUNTS) for span in spans
    )


def are_statements(spans: list[Span]) -> bool:
    """Whether these are a few fixed sentences, which share no more than function words."""
    strings = set(map(value_of, spans))
    if len(strings) == 1:
        return True
    if len(strings) > len(spans) / 2 or any(is_mask(key) for key in spans[0].keys):
        return False
    shared = set.intersection(*map(set, strings))
    varying = Counter(key for keys in strings for key in set(keys) if is_content(key) and key not in shared)
    frames = {tuple(key for key, _ in groupby(key if key in shared else "" for key in keys)) for keys in strings}
    is_one_place = len(frames) == 1 and len(shared) > 1 and frames.pop().count("") == 1
    return not any(map(is_content, shared)) and not is_one_place and max(varying.values(), default=0) < 3


def value_slot(spans: list[Span]) -> Branch | None:
    """A slot, without the lone spans that do not look like its other values."""
    bare = [without_article(span) for span in spans]
    counts = Counter(map(value_of, bare))
    repeated = {value for value, count in counts.items() if count > 1}
    is_closed = len(counts) - len(repeated) <= 0.05 * len(spans)
    longest = max([_LONGEST_VALUE - is_closed, *map(len, repeated)])

    def is_value(span: Span) -> bool:
        if value_of(span) in repeated:
            return True
        if extends(span.keys, repeated, is_closed and not is_name(span)):
            return False
        if is_name(span) and all(key[0].isalnum() or key in "&'s" or is_mask(key) for key in span.keys):
            return True
        inner = span.keys if is_closed else [key for key in span.keys if key not in ("of", "and")]
        return len(span.keys) <= longest and all(map(is_content, inner)) and is_content(span.keys[0])

    kept = [span for span in bare if is_value(span)]
    return Branch([Slot("text", kept)], kept) if len(kept) > 1 else None


def extends(keys: Keys, known: Collection[Keys], is_closed: bool) -> bool:
    """Whether it is a known value and more, like "almost red" or "Anna and Ben"."""
    if not _has_end_in(keys, known):
        return False
    if not all(map(is_content, keys)):
        return True
    # Beside "green" and "dark green", "lime green" is nothing odd.
    is_hedged = keys[0].endswith("ly") or keys[0] in _HEDGES
    return is_closed and (is_hedged or not any(_has_end_in(value, known) for value in known))


def _has_end_in(keys: Keys, known: Collection[Keys]) -> bool:
    return any(keys[:cut] in known or keys[cut:] in known for cut in range(1, len(keys)))


def _loose_tokens(branch: Branch) -> int:
    """Tokens of lower-case values that were seen once, which any text would supply."""
    return sum(
        len(span.keys)
        for slot in branch.slots()
        if slot.kind == "text" and slot.novelty > 0.3
        for span in slot.spans
        if slot.values[value_of(span)] == 1 and shape(span.raws[-1]) == "word"
    )


def is_free_text(spans: list[Span], options: list[Branch]) -> bool:
    filled = [span for span in spans if span.keys]
    tokens = sum(len(span.keys) for span in filled)
    if len(filled) < 5 or tokens < 3 * len(filled) or len({span.keys for span in filled}) < 0.5 * len(filled):
        return False
    read = sum(len(span.keys) for option in options for span in option.spans)
    has_frames = sum(any(map(is_frame, without_article(span).keys)) for span in filled) > 0.3 * len(filled)
    thin = sum(len(s.keys) for option in options if len(option.spans) < min(4, len(filled) / 8) for s in option.spans)
    return has_frames and read - thin - sum(map(_loose_tokens, options)) < 0.6 * tokens


def is_sound(pattern: Branch, is_common: bool) -> bool:
    """Whether it is more than a few function words that any sentences could share."""
    if len(pattern.spans) < LEAST_SENTENCES or not pattern.slots():
        return False
    # This also bounds the time that its expression can spend backtracking.
    free = sum(slot.kind == "free" for slot in pattern.slots())
    if free > 2 or sum(1 for _ in pattern.branches()) > min(40, len(pattern.spans) * (1 if is_common else 0.3) + 2):
        return False
    words = [node.key for node in pattern.nodes if isinstance(node, Word)]
    content = sum(map(is_content, words))
    if free:
        return content > 1 or (content == 1 and (":" in words or len(pattern.slots()) > 1))
    loose = _loose_tokens(pattern) / len(pattern.spans)
    typed = sum(slot.kind == "typed" for slot in pattern.slots())
    if not is_common:
        is_plain = len(words) > 1 and len(words) + 1 == len(pattern.nodes) and isinstance(pattern.nodes[0], Word)
        return loose <= max(0.1, content - (0.2 if is_plain else 1)) + 0.5 * typed
    return loose <= 1.5 * content + 0.15 * len(words) + 0.5 * typed
