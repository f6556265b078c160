"""Finish learnt patterns in the light of each other."""

from collections.abc import Iterator
from itertools import permutations, takewhile

from tedder.tables.finders.prose.frame_words import PREPOSITIONS
from tedder.tables.finders.prose.grammar import Branch, Choice, Node, Slot, Word, value_of
from tedder.tables.finders.prose.tokens import NUMBER, Keys, is_content

_LONGEST_VALUE = 6
_MOST_BORROWED = 100


def settle(patterns: list[Branch]) -> None:
    slots = [slot for pattern in patterns for slot in pattern.slots() if slot.kind == "text"]
    lexicon = _Lexicon(slots)
    for slot, other in permutations((slot for slot in slots if 2 < len(slot.values) < _MOST_BORROWED), 2):
        if len(slot.values.keys() & other.values.keys()) >= 0.7 * len(slot.values):
            slot.borrowed |= {keys: span.raws for span in other.spans if (keys := value_of(span)) not in slot.values}
    for pattern in patterns:
        for branch in list(pattern.branches()):
            branch.nodes = list(lexicon.reopened(branch))
        _note_neighbours(pattern.nodes, [], [])
        note_touching(pattern.nodes, [])


class _Lexicon:
    """The values of all slots, to find those that a small sample made look like constants."""

    def __init__(self, slots: list[Slot]) -> None:
        self.entries = {slot: {span.entry for span in slot.spans} for slot in slots}
        self.slots_of: dict[Keys, list[Slot]] = {}
        for slot in slots:
            for value in slot.values:
                self.slots_of.setdefault(value, []).append(slot)

    def reopened(self, branch: Branch) -> Iterator[Node]:
        index = 0
        while index < len(branch.nodes):
            node = branch.nodes[index]
            if words := self._value_at(branch, index):
                keys, raws = tuple(word.key for word in words), tuple(word.raw for word in words)
                yield Slot("text", [span._replace(keys=keys, raws=raws) for span in branch.spans])
            else:
                yield node
            index += len(words) or 1

    def _value_at(self, branch: Branch, index: int) -> list[Word]:
        words: list[Word] = []
        for node in branch.nodes[index : index + _LONGEST_VALUE]:
            if not isinstance(node, Word):
                break
            words.append(node)
        previous = branch.nodes[index - 1] if index else None
        name = list(takewhile(lambda word: word.raw[0].isupper(), words))
        if name and len(branch.spans) < 3 and isinstance(previous, Word) and previous.key in PREPOSITIONS:
            # Two sentences may have one name by chance.
            return name
        while words:
            value = tuple(word.key for word in words)
            if any(map(is_content, value)) and any(
                self._stands_for(value, s, branch) for s in self.slots_of.get(value, [])
            ):
                break
            words.pop()
        return words

    def _stands_for(self, value: Keys, slot: Slot, branch: Branch) -> bool:
        entries = {span.entry for span in branch.spans}
        if entries & self.entries[slot]:
            return False
        if (slot.values[value] / len(slot.spans)) ** (len(entries) - 1) > 0.002:
            return True
        alike = {other for known in slot.values for other in self.slots_of[known]}
        return not any(entries & self.entries[other] for other in alike)


def _note_neighbours(nodes: list[Node], before: list[Word], after: list[Word], is_first: bool = True) -> None:
    for index, node in enumerate(nodes):
        if isinstance(node, Word):
            continue
        left = _words(nodes[:index][::-1], before[::-1], -1)[::-1]
        right = _words(nodes[index + 1 :], after, 1)
        opens = is_first and all(isinstance(word, Word) and word.key in ("a", "the") for word in nodes[:index])
        if isinstance(node, Slot):
            node.before, node.after, node.is_first = left, right, opens
        else:
            for branch in node.branches:
                _note_neighbours(branch.nodes, left, right, opens)


def _words(nodes: list[Node], beyond: list[Word], step: int) -> list[Word]:
    """The constants up to the next slot. A choice between mere words counts as its commonest."""
    words: list[Word] = []
    for node in nodes:
        if isinstance(node, Word):
            words.append(node)
        elif isinstance(node, Choice) and not any(branch.slots() for branch in node.branches):
            commonest = max(node.branches, key=lambda branch: len(branch.spans))
            words += [word for word in commonest.nodes[::step] if isinstance(word, Word)]
        else:
            return words
    return words + beyond


def note_touching(nodes: list[Node], last: list[Slot]) -> list[Slot]:
    """``last`` is the slots that may come right before the nodes. Returns those that may end them."""
    for node in nodes:
        if isinstance(node, Word):
            last = []
        elif isinstance(node, Choice):
            last = [slot for branch in node.branches for slot in note_touching(branch.nodes, last)]
        else:
            for slot in last:
                node.follows_number |= slot.mask == NUMBER
                if slot.kind == node.kind == "text":
                    slot.is_adjacent = node.is_adjacent = True
            last = [node]
    return list(dict.fromkeys(last))
