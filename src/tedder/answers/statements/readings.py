"""Every way to read a question as an operation on a statement's cells, each with its cost."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, product

from tedder.answers.statements.cells import BETWEEN_TWO, Pick, pick
from tedder.answers.statements.matches import TOTAL, Match, Matcher
from tedder.answers.statements.question import Cue, Operation, Question, Word
from tedder.core.doubt import Doubt
from tedder.tables.statements.periods import Mention, Period
from tedder.tables.statements.statement import Cell, Statement

KEPT = 4
"""Series for each item of a question."""
MOST_JOINTS = 10
GUESS = 0.15
ABSENT = 0.9
SEVERAL_ITEMS = 0.25
ACROSS = 0.3
"""Two items are likelier in one line or one column."""
_OF_ITEMS = ("difference", "share", "ratio", "total", "average", "comparison")


@dataclass
class Reading:
    """The operation's operands are groups of cells. A group of several stands for its average."""

    statement: Statement
    cue: Cue
    matches: Sequence[Match]
    operands: list[list[Cell]]
    doubts: list[Doubt]
    cost: float
    absent: tuple[Period, ...] = ()

    @property
    def cells(self) -> list[Cell]:
        return [cell for operand in self.operands for cell in operand]

    @property
    def unused(self) -> list[Word]:
        return [word for match in self.matches for word in match.unused]


def readings_of(question: Question, statement: Statement) -> Iterator[Reading]:
    reader = _Reader(question, statement)
    for cue in question.cues if reader.matcher.series else ():
        words = [word for word in question.words if word.start not in cue.starts]
        yield from reader.of_one_item(cue, words)
        if cue.operation in _OF_ITEMS:
            yield from reader.of_items(cue, words)
        if cue.operation in ("change", "difference") and any(word.text == "average" for word in words):
            yield from reader.of_averages(cue, [word for word in words if word.text != "average"])


class _Reader:
    def __init__(self, question: Question, statement: Statement) -> None:
        self._question, self._statement = question, statement
        self.matcher = Matcher(question.words, statement)

    def of_one_item(self, cue: Cue, words: list[Word]) -> Iterator[Reading]:
        for match in self._matches(words, [], 2 * KEPT):
            picked = self._pick(cue.operation, match, self._question.mentions)
            cells, operation = picked.cells, cue.operation
            if operation in BETWEEN_TWO and len(cells) > 2 and len(self._question.mentions) != 2:
                cells = [min(cells, key=_period), max(cells, key=_period)]
            if operation in ("change", "percentage change") or (
                operation == "comparison" and " than " not in self._question.text
            ):
                cells = sorted(cells, key=_period, reverse=True)
            is_pair = operation in (*BETWEEN_TWO, "difference", "ratio", "share")
            is_enough = len(cells) == 2 if is_pair else len(cells) > (operation != "look-up")
            if picked.absent or (is_enough and not (operation == "difference" and "differ" in cue.text)):
                yield self._reading(cue, [match], [[cell] for cell in cells], [picked])

    def of_items(self, cue: Cue, words: list[Word]) -> Iterator[Reading]:
        are_many = cue.operation in ("total", "average")
        for edges, matches in self._items(words, (2, 3) if are_many else (2,)):
            picks = [
                self._pick("look-up", match, self._mentions_in(side, edges))
                for match, side in zip(matches, pairwise(edges), strict=True)
            ]
            if all(each.cells and (are_many or len(each.cells) == 1) for each in picks):
                cells = [cell for each in picks for cell in each.cells]
                cells = cells[::-1] if self._names_whole_first(cue, edges[1], cells) else cells
                yield self._reading(cue, matches, [[cell] for cell in cells], picks)

    def of_averages(self, cue: Cue, words: list[Word]) -> Iterator[Reading]:
        """One average less another: of two items, or of one item at two times."""
        mentions = self._question.mentions
        halves = [mentions[: len(mentions) // 2], mentions[len(mentions) // 2 :]]
        for match in self._matches(words, [], KEPT) if len(mentions) in (2, 4) else ():
            picks = [self._pick("average", match, half) for half in halves]
            if all(len(each.cells) > 1 for each in picks) and set(picks[0].cells) != set(picks[1].cells):
                picks.sort(key=lambda each: max(map(_period, each.cells)), reverse=True)
                yield self._reading(cue, [match], [each.cells for each in picks], picks)
        for _, matches in self._items(words, (2,)) if cue.operation == "difference" else ():
            picks = [self._pick("average", match, mentions) for match in matches]
            if all(len(each.cells) > 1 for each in picks):
                yield self._reading(cue, matches, [each.cells for each in picks], picks)

    def _items(self, words: list[Word], counts: Sequence[int]) -> Iterator[tuple[list[int], Sequence[Match]]]:
        """Each way to cut the question into items, with the series that they may name."""
        content = [word.start for word in words if word.weight]
        after = {sum(start < at for start in content): at for at in reversed(self._question.joints)}
        joints = sorted(at for before, at in after.items() if 0 < before < len(content))[:MOST_JOINTS]
        sides: dict[tuple[int, int], list[Match]] = {}
        for cuts in (each for count in counts for each in combinations(joints, count - 1)):
            edges = [0, *cuts, len(self._question.text)]
            for start, end in set(pairwise(edges)) - sides.keys():
                own = [word for word in words if start <= word.start < end]
                sides[start, end] = self._matches(own, [word for word in words if word not in own], KEPT)
            for matches in product(*(sides[side] for side in pairwise(edges))):
                if len({match.series for match in matches}) == len(matches):
                    yield edges, matches

    def _mentions_in(self, side: tuple[int, int], edges: list[int]) -> list[Mention]:
        """An item has its own period only if each has one."""
        mentions = self._question.mentions
        if len(mentions) == len(edges) - 1 == 2:
            last_word = max(word.start for word in self._question.words if word.weight)
            if mentions[0].start < last_word and mentions[1].start > edges[1]:
                return [mentions[side[0] > 0]]
        return mentions

    def _names_whole_first(self, cue: Cue, joint: int, cells: list[Cell]) -> bool:
        """As "what share of sales is rent" does, and "rent as a share of sales" does not."""
        text = self._question.text
        if cue.operation not in ("share", "ratio") or cue.text in ("ratio", "divided") or re.search(r"\bas an? ", text):
            return False
        is_ordered = re.match(r"(?:to|over|against)\b", text[joint:])
        return not is_ordered and abs(cells[0].figure.value) > abs(cells[1].figure.value)

    def _matches(self, own: list[Word], shared: list[Word], count: int) -> list[Match]:
        found = (self.matcher.match(series, own, shared) for series in self.matcher.series)
        return sorted(filter(None, found), key=lambda match: match.cost)[:count]

    def _pick(self, operation: Operation, match: Match, mentions: list[Mention]) -> Pick:
        return pick(operation, match.series, self._statement, self._question, mentions)

    def _reading(self, cue: Cue, matches: Sequence[Match], operands: list[list[Cell]], picks: list[Pick]) -> Reading:
        doubts = list(dict.fromkeys(doubt for each in picks for doubt in each.doubts))
        absent = tuple(period for each in picks for period in each.absent)
        cost = sum(match.cost for match in matches) + GUESS * len(doubts) + (ABSENT if absent else 0)
        for one, other in pairwise(match.series for match in matches):
            cost += SEVERAL_ITEMS + (ACROSS if one.name != other.name and one.heading != other.heading else 0)
        if cue.operation == "change" and cue.text == "difference" and len(self._question.mentions) < 2:
            cost += 2 * SEVERAL_ITEMS
        if cue.operation == "look-up" and len(operands) > 1 and any(it.key == TOTAL for it in matches[0].unused):
            cost += 2 * SEVERAL_ITEMS
        if cue.operation == "total" and len(matches) == 1 and not self._question.mentions:
            cost += GUESS
        return Reading(self._statement, cue, matches, operands, doubts, cost, absent)


def _period(cell: Cell) -> Period:
    return cell.period
