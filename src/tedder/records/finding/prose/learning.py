"""Learn sentence patterns from a sample.

Sentences are aligned on what all of them share. Each gap is then a slot, two adjacent slots, or a choice between
smaller patterns, which are learnt in the same way. Where the choices in two gaps go together, the sentences are
different phrasings, and are parted first.
"""

from collections import Counter
from itertools import pairwise

from tedder.records.finding.prose import adjacent, splitting
from tedder.records.finding.prose.aligning import Part, align
from tedder.records.finding.prose.grammar import Branch, Choice, Node, Slot, Word, value_of, without_article
from tedder.records.finding.prose.pooling import pools
from tedder.records.finding.prose.splitting import Rows, Splitter, is_name
from tedder.records.finding.prose.tokens import NUMBER, Keys, Span, is_content, is_frame, is_mask, shape
from tedder.records.finding.prose.wording import AGREEING, SMALL_COUNTS, singular_stem

LEAST_SENTENCES = 3
LONGEST_SENTENCE = 80
_LONGEST_VALUE = 4
_DEEPEST = 8
_MOST_STEPS = 1500


def learn(sample: list[Span]) -> list[Branch]:
    """One pattern for each phrasing of each sentence."""
    sample = _with_plurals([span for span in sample if 0 < len(span.keys) <= LONGEST_SENTENCE])
    patterns = _Learner(sample, {}).patterns(sample)
    slots = {slot: {span.entry for span in slot.spans} for p in patterns for slot in p.slots() if slot.kind == "text"}
    single = {slot: entries for slot, entries in slots.items() if not _may_be_several(slot, slots)}
    if len(patterns) > 1 and 0 < len(single) < len(slots):
        patterns = _Learner(sample, single).patterns(sample)
    patterns = list(filter(_is_sound, patterns))
    read = {span.sentence for pattern in patterns for span in pattern.spans}
    rest = [span for span in sample if span.sentence not in read]
    counts = Counter(map(value_of, rest))
    if repeated := [span for span in rest if counts[value_of(span)] > 1]:
        patterns.append(Branch([Slot("statement", repeated)], repeated))
    return patterns


def _with_plurals(sample: list[Span]) -> list[Span]:
    """Gives "1 crate" the keys of "3 crates"."""
    counted = {key for span in sample for number, key in pairwise(span.keys) if number == NUMBER and is_content(key)}
    plurals = {singular_stem(key): key for key in sorted(counted, key=lambda key: (len(key), key))}
    forms = {key: plural for key in counted if (plural := plurals[singular_stem(key)]) != key}

    def keys(span: Span) -> Keys:
        return tuple(forms.get(key, key) if before == NUMBER else key for before, key in pairwise(("", *span.keys)))

    return [span._replace(keys=keys(span)) for span in sample] if forms else sample


def _elsewhere(entries: set[int], slots: dict[Slot, set[int]]) -> list[Counter[Keys]]:
    """The values of the slots that none of these entries has."""
    return [slot.values for slot, having in slots.items() if entries.isdisjoint(having)]


def _may_be_several(slot: Slot, slots: dict[Slot, set[int]]) -> bool:
    """Whether other phrasings may show its values to be several, which its own sentences could not."""
    long = [span for span in slot.spans if len(span.keys) > 1]
    if len(long) < 0.3 * len(slot.spans):
        return False
    is_vague = slot.novelty > 0.1 and any(span.raws[-1].islower() for span in long)
    return is_vague or adjacent.part_by_vocabulary(slot.spans, _elsewhere(slots[slot], slots)) is not None


class _Learner:
    def __init__(self, sample: list[Span], known: dict[Slot, set[int]]) -> None:
        self.known = known
        self.splitter = Splitter(sample)
        self.steps = 0
        self.openers = {span.sentence: span.raws for span in sample}
        self.lower_case = {raw for span in sample for raw in span.raws if raw.islower()}

    def patterns(self, sample: list[Span]) -> list[Branch]:
        """A common value may have parted one phrasing in two, so those that differ in one place are learnt again."""
        patterns = self.branches(sample, 0)
        for _ in range(2):
            for members, spans in pools(patterns, sample):
                again = self.branches(spans, 0)
                if len(again) == 1 and len(again[0].spans) > max((len(member.spans) for member in members), default=0):
                    patterns = [pattern for pattern in patterns if pattern not in members] + again
        return patterns

    def branches(self, spans: list[Span], depth: int) -> list[Branch]:
        """Patterns for as many of the spans as have one. At depth 0 the spans are sentences."""
        found = []
        pending = [spans]
        while pending and self.steps < _MOST_STEPS and depth < _DEEPEST:
            group = pending.pop()
            if len(group) < (2 if depth else LEAST_SENTENCES):
                continue
            self.steps += 1
            outcome = self._step(group, depth)
            if isinstance(outcome, frozenset):
                pending.append([span for row, span in enumerate(group) if row not in outcome])
                pending.append([span for row, span in enumerate(group) if row in outcome])
            elif outcome and not depth and len(outcome.spans) < len(group):
                # Without the odd ones the rest may align better, and the odd ones may have a pattern of their own.
                read = {span.sentence for span in outcome.spans}
                pending += [[span for span in group if span.sentence not in read], outcome.spans]
            elif outcome:
                found.append(outcome)
        return found

    def _step(self, spans: list[Span], depth: int) -> Branch | Rows | None:
        """A pattern for these spans, or some of them that must be learnt apart."""
        filled = frozenset(row for row, span in enumerate(spans) if span.keys)
        if len(filled) < len(spans):
            return filled or Branch([], spans)
        if depth == 0 and _are_statements(spans):
            return splitting.among_sentences(spans)
        if depth == 0 and (rows := splitting.within_entries(spans)):
            return rows
        if depth and _are_counts(spans):
            return Branch([Slot("typed", spans, NUMBER)], spans)
        parts = align(spans)
        if len(parts) > 1 or parts[0].is_anchor or parts[0].is_value:
            outcome = self._phrasing(parts, depth) or self._sequence(spans, parts, depth)
            return (isinstance(outcome, Branch) and not depth and _inner_phrasing(outcome, spans)) or outcome
        if depth == 0:
            return splitting.among_sentences(spans)
        if halves := self._halves(spans):
            return self._sequence(spans, halves, depth)
        return self.splitter.in_gap(spans) or _values(spans)

    def _halves(self, spans: list[Span]) -> list[Part] | None:
        bare = [self._as_within_sentence(without_article(span)) for span in spans]
        if sum(any(map(is_mask, span.keys)) for span in bare) > 0.3 * len(bare):
            return None
        elsewhere = _elsewhere({span.entry for span in spans}, self.known)
        cuts = adjacent.part_by_vocabulary(bare, elsewhere) or adjacent.part(bare, self._follow_numbers(spans))
        if not cuts:
            return None
        kept = [(span, cut) for span, cut in zip(bare, cuts, strict=True) if cut >= 0]
        return [Part([span.cut(0, cut) for span, cut in kept]), Part([span.cut(cut) for span, cut in kept])]

    def _as_within_sentence(self, span: Span) -> Span:
        if span.keys[0] in self.lower_case and self.openers[span.sentence][: len(span.raws)] == span.raws:
            return span._replace(raws=(span.keys[0], *span.raws[1:]))
        return span

    def _follow_numbers(self, spans: list[Span]) -> bool:
        """In "3 Kisten Äpfel", the capitals are no sign of one name."""
        for span in spans[:10]:
            raws = self.openers[span.sentence]
            if span.raws[0] not in raws[1:] or not raws[raws.index(span.raws[0]) - 1][0].isdigit():
                return False
        return True

    def _phrasing(self, parts: list[Part], depth: int) -> Rows | None:
        gaps = [part.spans for part in parts if not part.is_anchor and not part.is_value]
        # Sentences that share only "a" or a number may have nothing to do with each other.
        is_loose = not depth and not any(part.is_anchor and is_content(part.spans[0].keys[0]) for part in parts)
        opening = parts[1:] if parts[0].is_anchor and parts[0].spans[0].keys[0] in ("a", "the") else parts
        if is_loose and len(opening) > 1 and not opening[0].is_anchor:
            if rows := splitting.label(opening[0].spans, opening[1].spans[0].keys[0], opening[:3][-1].spans):
                return rows
        for gap in gaps if len(gaps) > 1 else []:
            others = [other for other in gaps if other is not gap]
            for rows in self._choices(gap) + (splitting.wordings(gap) if is_loose else []):
                if splitting.entangled(rows, gap, others, is_loose):
                    return rows
        return None

    def _choices(self, gap: list[Span]) -> list[Rows]:
        filled = frozenset(row for row, span in enumerate(gap) if span.keys and span.keys not in (("a",), ("the",)))
        choices = [filled] if 1 < len(filled) < len(gap) else []
        if all(all(map(is_frame, span.keys)) for span in gap):
            return choices + [rows for key, rows, _ in splitting.candidates(gap) if key not in AGREEING][:3]
        return [rows, *choices] if (rows := self.splitter.in_gap(gap)) else choices

    def _sequence(self, spans: list[Span], parts: list[Part], depth: int) -> Branch | None:
        nodes: list[Node] = []
        read = {span.sentence for span in parts[0].spans}
        for part in parts:
            first = part.spans[0]
            if part.is_anchor:
                key = first.keys[0]
                nodes.append(Slot("typed", part.spans, key) if is_mask(key) else Word(key, first.raws[0]))
                continue
            options = (
                [Branch([Slot("text", part.spans)], part.spans)] if part.is_value else self._gap(part, nodes, depth)
            )
            if not options:
                return None
            read &= {span.sentence for option in options for span in option.spans}
            nodes += options[0].nodes if len(options) == 1 else [Choice(options)]
        return Branch(nodes, [span for span in spans if span.sentence in read]) if read else None

    def _gap(self, gap: Part, before: list[Node], depth: int) -> list[Branch]:
        spans = gap.spans
        if all(key in AGREEING or not key[0].isalnum() for span in spans for key in span.keys if not is_mask(key)):
            if not any(map(is_mask, (key for span in spans for key in span.keys))):
                return _wordings(spans)
        options = self.branches(spans, depth + 1)
        if _is_free_text(spans, options) and before and isinstance(before[-1], Word):
            filled = [span for span in spans if span.keys]
            return [Branch([Slot("free", filled)], filled), *(option for option in options if not option.nodes)]
        return options


def _inner_phrasing(pattern: Branch, spans: list[Span]) -> Rows | None:
    """Sentences that share little but "the" or an opening are patterns of their own, not choices within one."""
    shared = sum(isinstance(node, Word) and is_content(node.key) for node in pattern.nodes)
    outside = sum(not isinstance(node, Choice) for node in pattern.nodes)
    for choice in (node for node in pattern.nodes if isinstance(node, Choice)):
        branch = max(choice.branches, key=lambda branch: len(branch.content_words()))
        is_optional = not all(other.nodes for other in choice.branches)
        words = len(branch.content_words())
        if (words and not shared and outside < 5) or (
            words > shared and len(branch.nodes) > outside and not is_optional
        ):
            sentences = {span.sentence for span in branch.spans}
            return frozenset(row for row, span in enumerate(spans) if span.sentence in sentences)
    return None


def _wordings(spans: list[Span]) -> list[Branch]:
    strings = {span.keys: span.raws for span in spans}
    return [
        Branch(list(map(Word, keys, raws)), [span for span in spans if span.keys == keys])
        for keys, raws in strings.items()
    ]


def _are_counts(spans: list[Span]) -> bool:
    numbers = sum(span.keys == (NUMBER,) for span in spans)
    return 0 < numbers < len(spans) and all(
        span.keys == (NUMBER,) or (len(span.keys) == 1 and span.keys[0] in SMALL_COUNTS) for span in spans
    )


def _are_statements(spans: list[Span]) -> bool:
    """Whether these are a few fixed sentences, which share no more than function words."""
    strings = set(map(value_of, spans))
    if len(strings) == 1:
        return True
    if len(strings) > len(spans) / 2 or any(is_mask(key) for key in spans[0].keys):
        return False
    shared = set.intersection(*map(set, strings))
    varying = Counter(key for keys in strings for key in set(keys) if is_content(key) and key not in shared)
    is_one_place = all(sum(key in varying for key in keys) <= 1 for keys in strings)
    return not any(map(is_content, shared)) and not is_one_place and max(varying.values(), default=0) < 3


def _values(spans: list[Span]) -> Branch | None:
    """A slot, without the lone spans that do not look like its other values."""
    bare = [without_article(span) for span in spans]
    counts = Counter(map(value_of, bare))
    repeated = {value for value, count in counts.items() if count > 1}
    is_closed = len(counts) - len(repeated) <= 0.05 * len(spans)
    longest = max([_LONGEST_VALUE - is_closed, *map(len, repeated)])

    def is_value(span: Span) -> bool:
        if value_of(span) in repeated:
            return True
        if extends(span.keys, repeated, is_closed):
            return False
        if is_name(span) and all(key[0].isalnum() or key in "&'s" or is_mask(key) for key in span.keys):
            return True
        inner = span.keys if is_closed else [key for key in span.keys if key not in ("of", "and")]
        return len(span.keys) <= longest and all(map(is_content, inner)) and is_content(span.keys[0])

    kept = [span for span in bare if is_value(span)]
    return Branch([Slot("text", kept)], kept) if len(kept) > 1 else None


def extends(keys: Keys, known: "set[Keys] | Counter[Keys]", is_closed: bool) -> bool:
    """Whether it is a known value and more, like "almost red" or "Anna and Ben"."""
    if not is_closed and all(map(is_content, keys)):
        return False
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


def _is_free_text(spans: list[Span], options: list[Branch]) -> bool:
    filled = [span for span in spans if span.keys]
    tokens = sum(len(span.keys) for span in filled)
    if len(filled) < 5 or tokens < 3 * len(filled) or len({span.keys for span in filled}) < 0.5 * len(filled):
        return False
    read = sum(len(span.keys) for option in options for span in option.spans)
    has_frames = sum(any(map(is_frame, without_article(span).keys)) for span in filled) > 0.3 * len(filled)
    thin = sum(len(s.keys) for option in options if len(option.spans) < min(4, len(filled) / 8) for s in option.spans)
    return has_frames and read - thin - sum(map(_loose_tokens, options)) < 0.6 * tokens


def _is_sound(pattern: Branch) -> bool:
    """Whether it is more than a few function words that any sentences could share."""
    if len(pattern.spans) < LEAST_SENTENCES or not pattern.slots():
        return False
    words = [node.key for node in pattern.nodes if isinstance(node, Word)]
    content = sum(map(is_content, words))
    if any(slot.kind == "free" for slot in pattern.slots()):
        return content > 1 or (content == 1 and (":" in words or len(pattern.slots()) > 1))
    loose = _loose_tokens(pattern) / len(pattern.spans)
    return loose <= 1.5 * content + 0.15 * len(words) + 0.5 * sum(slot.kind == "typed" for slot in pattern.slots())
