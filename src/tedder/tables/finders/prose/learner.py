"""Learn sentence patterns from a sample.

Sentences are aligned on what all of them share. Each gap is then a slot, two adjacent slots, or a choice between
smaller patterns, which are learnt in the same way. Where the choices in two gaps go together, the sentences are
different phrasings, and are parted first.
"""

from collections import Counter
from itertools import pairwise

from tedder.tables.finders.prose import adjacent, partition
from tedder.tables.finders.prose.alignment import Part, align
from tedder.tables.finders.prose.frame_words import AGREEING, singular_stem
from tedder.tables.finders.prose.grammar import Branch, Choice, Node, Slot, Word, value_of, without_article
from tedder.tables.finders.prose.partition import Rows, Splitter
from tedder.tables.finders.prose.pools import pools
from tedder.tables.finders.prose.refinement import note_touching
from tedder.tables.finders.prose.runs import cut_runs
from tedder.tables.finders.prose.span_kinds import (
    LEAST_SENTENCES,
    are_counts,
    are_statements,
    is_free_text,
    is_sound,
    mere_wordings,
    value_slot,
)
from tedder.tables.finders.prose.tokens import NUMBER, Keys, Span, is_content, is_frame, is_mask

LONGEST_SENTENCE = 80
_DEEPEST = 8
_MOST_STEPS = 1500
_MOST_PROBING_STEPS = 250
"""Records take tens. Prose made of stock phrases takes hundreds, and reading all of it would take a minute."""
_DUMMIES = {("it",), ("es",)}
_ENOUGH_NAMES = 50
_COMMON = 0.15
_BEFORE_FREE_TEXT = {*':"“„(-–—', "because", "that", "said", "saying", "noted", "wrote", "weil", "dass"}


def learn(sample: list[Span], is_probe: bool = False) -> list[Branch]:
    """One pattern for each phrasing of each sentence. A probe finds none in text that is too intricate."""
    sample = _with_plurals(_without_false_units([span for span in sample if 0 < len(span.keys) <= LONGEST_SENTENCE]))
    learner = _Learner(sample, {})
    patterns = learner.patterns(sample)
    if is_probe and learner.steps > _MOST_PROBING_STEPS:
        return []
    slots = {slot: {span.entry for span in slot.spans} for p in patterns for slot in p.slots() if slot.kind == "text"}
    for pattern in patterns:
        note_touching(pattern.nodes, [])
    single = {slot: have for slot, have in slots.items() if not slot.is_adjacent and not _may_be_several(slot, slots)}
    if len(patterns) > 1 and 0 < len(single) < len(slots):
        patterns = _Learner(sample, single).patterns(sample)
    many = _COMMON * len({span.entry for span in sample})
    patterns = [pattern for pattern in patterns if is_sound(pattern, len(pattern.spans) >= many)]
    read = {span.sentence for pattern in patterns for span in pattern.spans}
    rest = [span for span in sample if span.sentence not in read]
    counts = Counter(map(value_of, rest))
    if repeated := [span for span in rest if counts[value_of(span)] > 1]:
        patterns.append(Branch([Slot("statement", repeated)], repeated))
    return patterns


def _without_false_units(sample: list[Span]) -> list[Span]:
    """Where others have "one huge", "one minute" is no duration."""
    pairs = Counter(pair for span in sample for pair in pairwise(("", *span.keys)))

    def parted(span: Span) -> Span:
        for place, (before, key) in enumerate(pairwise(("", *span.keys))):
            count, _, word = span.raws[place].partition(" ")
            if word in ("minute", "second") and pairs[before, NUMBER] > 2 * pairs[before, key]:
                keys = (*span.keys[:place], NUMBER, word, *span.keys[place + 1 :])
                return span._replace(keys=keys, raws=(*span.raws[:place], count, word, *span.raws[place + 1 :]))
        return span

    return list(map(parted, sample))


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
        self.many = _COMMON * len({span.entry for span in sample})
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
        if depth == 0 and are_statements(spans):
            return partition.among_sentences(spans, self.many)
        if depth == 0 and (rows := partition.within_entries(spans)):
            return rows
        if depth and are_counts(spans):
            return Branch([Slot("typed", spans, NUMBER)], spans)
        parts = align(spans)
        if len(parts) > 1 or parts[0].is_anchor or parts[0].is_value:
            outcome = self._phrasing(parts, depth) or self._sequence(spans, parts, depth)
            return (isinstance(outcome, Branch) and not depth and _inner_phrasing(outcome, spans)) or outcome
        if depth == 0:
            return partition.among_sentences(spans, self.many)
        if partition.have_clause(spans) and (rows := self.splitter.in_gap(spans)):
            return rows
        if slots := self._adjacent_slots(spans):
            return self._sequence(spans, slots, depth)
        return self.splitter.in_gap(spans) or value_slot(spans)

    def _adjacent_slots(self, spans: list[Span]) -> list[Part] | None:
        bare = [self._as_within_sentence(without_article(span)) for span in spans]
        if sum(any(map(is_mask, span.keys)) for span in bare) > 0.3 * len(bare):
            return None
        cuts = cut_runs(bare, self.splitter.counts, self._are_things(spans))
        if not cuts:
            halves = adjacent.part_by_vocabulary(bare, _elsewhere({span.entry for span in spans}, self.known)) or []
            cuts = [(0, cut, len(span.keys)) if cut >= 0 else None for span, cut in zip(bare, halves, strict=False)]
        rows = [[span.cut(*ends) for ends in pairwise(at)] for span, at in zip(bare, cuts, strict=False) if at]
        return [Part(list(cells)) for cells in zip(*rows, strict=True)]

    def _as_within_sentence(self, span: Span) -> Span:
        if span.keys[0] in self.lower_case and self.openers[span.sentence][: len(span.raws)] == span.raws:
            return span._replace(raws=(span.keys[0], *span.raws[1:]))
        return span

    def _are_things(self, spans: list[Span]) -> bool:
        """In "3 Kisten Äpfel" and "a French Merlot", the capitals are no sign of one name."""
        articles = ("a", "an") if len(spans) >= _ENOUGH_NAMES else ()
        for span in spans[:10]:
            raws = self.openers[span.sentence]
            before = raws[: raws.index(span.raws[0])] if span.raws[0] in raws else ()
            if not any(raw[0].isdigit() or raw.lower() in articles for raw in before[-1:]):
                return False
        return True

    def _phrasing(self, parts: list[Part], depth: int) -> Rows | None:
        gaps = [part.spans for part in parts if not part.is_anchor and not part.is_value]
        # Sentences that share only "a" or a number may have nothing to do with each other.
        is_loose = not depth and not any(part.is_anchor and is_content(part.spans[0].keys[0]) for part in parts)
        opening = parts[1:] if parts[1:] and parts[0].is_anchor and parts[0].spans[0].keys[0] in ("a", "the") else parts
        may_be_label = (
            (is_loose or (not depth and any(span.keys in _DUMMIES for span in opening[0].spans)))
            and len(opening) > 1
            and not opening[0].is_anchor
        )
        if may_be_label and (
            rows := partition.label(opening[0].spans, opening[1].spans[0].keys[0], opening[:3][-1].spans)
        ):
            return rows
        for gap in gaps if len(gaps) > 1 else []:
            others = [other for other in gaps if other is not gap]
            for rows in self._choices(gap) + (partition.wordings(gap) if is_loose else []):
                if partition.entangled(rows, gap, others, is_loose):
                    return rows
        return None

    def _choices(self, gap: list[Span]) -> list[Rows]:
        filled = frozenset(row for row, span in enumerate(gap) if span.keys and span.keys not in (("a",), ("the",)))
        choices = [filled] if 1 < len(filled) < len(gap) else []
        if all(all(map(is_frame, span.keys)) for span in gap):
            return choices + [rows for key, rows, *_ in partition.candidates(gap) if key not in AGREEING][:3]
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
        if all(key in AGREEING or (is_frame(key) and not key.isalpha()) for span in spans for key in span.keys):
            return mere_wordings(spans)
        options = self.branches(spans, depth + 1)
        is_announced = (
            bool(before)
            and isinstance(word := before[-1], Word)
            and (word.key in _BEFORE_FREE_TEXT or len(spans) >= self.many)
        )
        if is_announced and is_free_text(spans, options):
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
