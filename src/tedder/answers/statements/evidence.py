"""What speaks for and against a reading: its doubts, and the features that its confidence is estimated from."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tedder.answers.confidence import Features
from tedder.answers.statements.about import INTRODUCES
from tedder.answers.statements.arithmetic import Result
from tedder.answers.statements.matches import TOTAL, is_change_column
from tedder.answers.statements.question import Question, Word, is_operator
from tedder.answers.statements.readings import Reading
from tedder.answers.statements.reply import in_words
from tedder.answers.statements.words import keys_in
from tedder.core.doubt import Doubt

CLOSE = 0.2
"""A reading that costs this little more is a rival."""


class Worked(NamedTuple):
    reading: Reading
    result: Result


def rivals_of(best: Worked, others: Sequence[Worked]) -> list[Worked]:
    differing = (each for each in others if each.result.value != best.result.value)
    return [each for each in differing if not any(is_change_column(match.series) for match in each.reading.matches)]


def doubts_of(best: Worked, rivals: Sequence[Worked], names: set[str]) -> list[Doubt]:
    """``names`` are the question's capitalised words."""
    reading = best.reading
    doubts = [*reading.doubts, *best.result.doubts]
    if unused := _unused(reading):
        is_unmet = any(_could_change(word, reading, names) for word in unused)
        quoted = ", ".join(f'"{word.text}"' for word in unused)
        doubts.append(Doubt("unmet" if is_unmet else "unplaced", f"I could not place {quoted}"))
    for match in (each for each in reading.matches if each.lacking):
        doubts.append(Doubt("guess", f'the nearest figure is that of "{match.series.cells[0].place}"'))
    for rival in (each for each in rivals[:1] if each.reading.cost - reading.cost < CLOSE):
        doubts.append(Doubt("rival", f"it could also mean {in_words(rival.reading)}, which gives {rival.result.text}"))
    return doubts


def _unused(reading: Reading) -> list[Word]:
    """A line may be a total without saying so, and a word of one item may hold for the other."""
    placed = {word.key for match in reading.matches for word in match.costs}
    return [word for word in reading.unused if word.key != TOTAL and word.key not in placed]


def _could_change(word: Word, reading: Reading, names: set[str]) -> bool:
    """An operator, a figure or a word that stands for another line or column."""
    is_loose = any(match.lacking or not any(it.key != TOTAL for it in match.named) for match in reading.matches)
    says_total = any(it.key == TOTAL for match in reading.matches for it in match.costs)
    if not says_total and any(match.series.is_total for match in reading.matches):
        return True  # It may name a part of the total.
    is_name = word.text in names and is_loose
    return is_operator(word) or word.text[0].isdigit() or is_name or (is_loose and _is_elsewhere(word, reading))


def _is_elsewhere(word: Word, reading: Reading) -> bool:
    return any(word.key in keys_in(f"{each.name} {each.heading}") for each in reading.statement.series)


def is_said_in_prose(question: Question, reading: Reading) -> bool:
    """Whether a sentence with a figure has the question's words, where the table's labels fall short of them."""
    if not any(match.lacking or match.cost > 0.35 for match in reading.matches) and not reading.absent:
        return False
    wanted = {word.key for word in question.words if word.weight and word.key != TOTAL}
    in_table = {word.key for match in reading.matches for word in match.named} & wanted
    held = (wanted.intersection(keys_in(each)) for each in _sentences(reading) if any(map(str.isdigit, each)))
    return any(len(each) > len(in_table) or each == wanted for each in held)


def may_want_meaning(question: Question, reading: Reading) -> bool:
    """Whether it is a bare "What are trade receivables?", and the text beside the table speaks of them."""
    if question.mentions or not re.match(r"what (?:is|are) (?!the\b)", question.text):
        return False
    wanted = {word.key for word in question.words if word.weight}
    return any(wanted <= set(keys_in(sentence)) for sentence in _sentences(reading))


def _sentences(reading: Reading) -> Iterator[str]:
    """Those around the table, but for the ones that only introduce it."""
    for passage in reading.statement.prose:
        sentences = (passage.body[start:end] for start, end in passage.sentences())
        yield from (each for each in sentences if not INTRODUCES.search(each))


def features_of(best: Worked, rivals: Sequence[Worked], doubts: Sequence[Doubt], is_in_prose: bool) -> Features:
    reading = best.reading
    lead = rivals[0].reading.cost - reading.cost if rivals else 1.0
    unused, lacking = len(_unused(reading)), sum(len(match.lacking) for match in reading.matches)
    return {
        "looseness": min(reading.cost, 4.0),
        "words unused": min(unused, 3),
        "words lacking": min(lacking, 4) / 2,
        "unused and lacking": bool(unused and lacking),
        "words named": min(4, sum(len(match.named) for match in reading.matches)) / 2,
        "close rival": max(0.0, 1 - lead / (2 * CLOSE)),
        "period guessed": bool(reading.doubts),
        "said in prose": is_in_prose,
        "look-up": reading.cue.operation == "look-up",
        "no period": not any(any(cell.period) for cell in reading.cells),
        "doubts": min(len(doubts), 2),
    }
