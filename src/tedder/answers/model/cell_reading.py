"""A model's own reading of a question about a statement: it names cells and an operation, and code computes."""

import re
from dataclasses import replace
from typing import cast

from tedder.answers.context import Context
from tedder.answers.model import prompts
from tedder.answers.model.prompt_room import has_room, room_in
from tedder.answers.statements.arithmetic import result_of, written
from tedder.answers.statements.matches import Match
from tedder.answers.statements.question import Cue, Operation, question_of
from tedder.answers.statements.readings import Reading
from tedder.answers.statements.reply import worked_answer
from tedder.answers.statements.shortlist import shortlist
from tedder.core.answer import Answer
from tedder.core.regex import regex
from tedder.message.message import Message
from tedder.models.fences import as_data
from tedder.models.remote.chat import Message as Turn
from tedder.models.remote.chat import Prompt
from tedder.models.remote.client import Call
from tedder.models.remote.model import Model
from tedder.models.room import Room
from tedder.tables.statements.statement import Cell, Series, Statement
from tedder.text.word_forms import plain_words

LONGEST_CAPTION = 200
_OF_TWO = ("percentage change", "change", "difference", "share", "ratio")
_ID = r"#[1-9]\d{0,2}"
PATTERN = rf"(({'|'.join(_OF_TWO)})\({_ID}, {_ID}|(look-up|average|total)\({_ID}(, {_ID}){{0,7}})\)|NONE"
_CALL = regex(rf"({'|'.join(_OF_TWO)}|look-up|average|total)\(([#\d, ]{{1,80}})\)")


async def read_cells(message: Message, context: Context, model: Model, call: Call, may_look_up: bool) -> Answer | None:
    """None if the model names no cells that can be worked on."""
    question, statements = question_of(message.tokens.text), shortlist(message.question, context.snapshot)
    if not question or not statements:
        return None
    asked = set(plain_words(message.question))
    statement = max(statements, key=lambda it: max((_shared(each, asked) for each in it.series), default=0))
    prompt = Prompt(prompts.PICKING, [Turn("user", message.question)], model.output_within(call.budget.left()))
    text, cells = _numbered(statement, asked, room_in(prompt, model, call))
    prompt = replace(prompt, messages=[Turn("user", f"{text}\nQuestion: {message.question}")], pattern=PATTERN)
    if not cells or not has_room(prompt, model, call):
        return None
    if not (found := _CALL.search((await model.complete(prompt, replace(call, purpose="name cells"))).text)):
        return None
    operation, numbers = cast(Operation, found[1]), list(dict.fromkeys(map(int, re.findall(r"\d+", found[2]))))
    chosen = [cells[number - 1] for number in numbers if 0 < number <= len(cells)]
    if len(chosen) != len(numbers) or not chosen or (operation in _OF_TWO and len(chosen) != 2):
        return None
    if operation == "look-up" and not (may_look_up and len(chosen) <= max(1, len(question.mentions))):
        return None
    # Small models find the cells, and get the direction wrong. The periods and the question's words give it.
    if "change" in operation:
        chosen.sort(key=lambda cell: cell.period, reverse=True)
    cue = next((each for each in question.cues if each.operation == operation), Cue(operation, "", frozenset()))
    matches = [Match(each, {}, set(), [], [], 0.0) for each in statement.series]
    reading = Reading(statement, cue, matches, [[cell] for cell in chosen], [], 0.0)
    result = result_of(reading, None)
    return replace(worked_answer(reading, result, ""), exact=False) if result else None


def _shared(series: Series, asked: set[str]) -> int:
    return len(asked.intersection(plain_words(f"{series.name} {series.heading}")))


def _numbered(statement: Statement, asked: set[str], room: Room) -> tuple[str, list[Cell]]:
    """The lines that are nearest to the question and fit, in their own order."""
    nearest = sorted(statement.series, key=lambda each: -_shared(each, asked))
    kept = [each for each in nearest if room.take(_line(each, 100))]
    lines, cells = [" ".join(statement.caption.split())[:LONGEST_CAPTION]], list[Cell]()
    for series in sorted(kept, key=statement.series.index):
        lines.append(_line(series, len(cells) + 1))
        cells += series.cells
    return "<tables>\n{}\n</tables>".format(as_data("\n".join(lines))), cells


def _line(series: Series, first: int) -> str:
    name = f"{series.name} total".strip() if series.is_total and not series.label else series.name
    heading = f" ({series.heading})" if series.heading not in ("", name) else ""
    cells = (
        f"#{number} {f'{cell.period} ' if any(cell.period) else ''}= {written(cell.figure._replace(scale=''))}"
        for number, cell in enumerate(series.cells, first)
    )
    return f"{name}{heading}: {'; '.join(cells)}"
