"""The answerer that reads a statement's cells, and computes with them."""

from collections.abc import Iterator

from tedder.answers.candidate import Candidate, Standing
from tedder.answers.context import Context
from tedder.answers.statement import LEAST_FOR_EXACT, will_do
from tedder.answers.statements.about import about_the_table
from tedder.answers.statements.arithmetic import result_of
from tedder.answers.statements.evidence import (
    Worked,
    doubts_of,
    features_of,
    is_said_in_prose,
    may_want_meaning,
    rivals_of,
)
from tedder.answers.statements.question import Question, question_of
from tedder.answers.statements.readings import Reading, readings_of
from tedder.answers.statements.reply import absent_answer, in_words, worked_answer
from tedder.answers.statements.shortlist import shortlist
from tedder.core.doubt import Doubt
from tedder.message.message import Message

NAME = "statements"
READINGS_WORKED = 12
MOST_WORDS = 40


def propose(message: Message, context: Context) -> Iterator[Candidate]:
    if message.dangling and message.history:
        return
    if message.form.summary or not context.snapshot.listing.with_tables:
        return
    if answer := about_the_table(message.question, context.snapshot):
        yield Candidate("caption", answer, {"doubts": 0}, standing=Standing.FINAL)
        return
    question = question_of(message.tokens.text)
    if not question or not question.cues or len(question.words) > MOST_WORDS:
        return
    statements = shortlist(message.question, context.snapshot)
    readings = sorted((it for each in statements for it in readings_of(question, each)), key=lambda it: it.cost)
    if readings and readings[0].absent:
        yield from _out_of_range(question, readings[0], context)
        return
    present = [each for each in readings if not each.absent][:READINGS_WORKED]
    worked = [Worked(each, result) for each in present if (result := result_of(each, question.bound))]
    # Where the best reading cannot be worked out, a worse one is about something else.
    if worked and worked[0].reading.cost <= present[0].cost + 0.3:
        considered = [f"{in_words(it)} = {result.text} (cost {it.cost:.2f})" for it, result in worked[:5]]
        context.trace.note(NAME, tables=len(statements), considered=considered)
        yield _candidate(message, question, worked)


def _candidate(message: Message, question: Question, worked: list[Worked]) -> Candidate:
    best, rivals = worked[0], rivals_of(worked[0], worked[1:])
    reading, doubts = best.reading, doubts_of(best, rivals, message.tokens.capitalised)
    is_look_up, is_in_prose = reading.cue.operation == "look-up", is_said_in_prose(question, reading)
    if is_in_prose and is_look_up and any(match.lacking or match.unused for match in reading.matches):
        doubts.append(Doubt("rival", "the text beside the table may give the figure that is meant"))
    if wants_meaning := is_look_up and may_want_meaning(question, reading):
        doubts.append(Doubt("guess", "the question may ask what the words mean"))
    answer = worked_answer(reading, best.result, question.bound.text if question.bound else "")
    candidate = Candidate(NAME, answer, features_of(best, rivals, doubts, is_in_prose), doubts)
    if wants_meaning:
        candidate.standing = Standing.FALLBACK
    elif will_do(candidate):
        # The planner takes line items for records, so it is not asked to improve on a fair reading of periods.
        is_fair = reading.statement.has_period_columns and not is_look_up and not reading.unused
        if candidate.confidence >= LEAST_FOR_EXACT and (is_fair or not doubts):
            candidate.standing = Standing.FINAL
        elif not is_look_up and not (is_in_prose and reading.unused):
            candidate.standing = Standing.COUNTED
    return candidate


def _out_of_range(question: Question, reading: Reading, context: Context) -> Iterator[Candidate]:
    """With no other source to ask, a search could only find the figure of another period."""
    match = reading.matches[0]
    if not (match.unused or match.lacking) and all(any(cell.period) for cell in match.series.cells):
        is_alone = len(context.snapshot.sources) == 1 and not is_said_in_prose(question, reading)
        yield Candidate(NAME, absent_answer(reading), standing=Standing.COUNTED if is_alone else Standing.USUAL)
