"""Two readings of a question about figures: Tedder's own, and that of a model which has not seen it."""

from dataclasses import replace

from tedder.answers.candidate import Candidate, Standing
from tedder.answers.context import Context
from tedder.answers.model.cell_reading import read_cells
from tedder.answers.model.query_reading import has_unasked_condition, read_query
from tedder.answers.statement import stated, will_do
from tedder.answers.tables.surroundings import Surroundings
from tedder.core.answer import Answer, Scalar
from tedder.core.doubt import Doubt
from tedder.message.message import Message
from tedder.models.remote.client import Call
from tedder.models.remote.model import Model
from tedder.text.word_forms import fold

AGREED = "agreement"
BY_MODEL = Doubt("guess", "a language model wrote the query, and may have misread the question")
PLAIN, PLAIN_COUNT = 0.95, 0.9
"""The confidence from which an exact reading of one table needs no second."""
PREFERRED = 0.5
"""The confidence from which Tedder's own reading goes before a model's that differs."""
CLOSE = 0.0051
ROWS_COMPARED = 500


def is_plain(own: Candidate) -> bool:
    if own.standing != Standing.FINAL or own.doubts:
        return False
    features = own.features or {}
    is_sure = own.confidence >= (PLAIN_COUNT if features.get("a plain count") else PLAIN)
    return own.answerer not in ("tables", "statements") or (is_sure and not features.get("tables joined"))


def wants_second(own: Candidate | None, context: Context) -> bool:
    """Whether the question seems to be one for the tables, and not for the text around them."""
    around = Surroundings(context.snapshot, context.tables)
    if not own or own.answerer not in ("tables", "statements") or own.answer.status == "ambiguous":
        return not own and bool(context.tables) and around.has_only_tables
    if own.answerer == "statements":
        return bool(own.answer.query) and own.standing != Standing.FALLBACK
    of_records = (each for each in context.tables if not around.is_amid_prose(each))
    is_near = own.understood and any(own.answer.resource in each.sources for each in of_records)
    return own.standing >= Standing.COUNTED or around.has_only_tables or bool(is_near and not will_do(own))


async def read_twice(
    own: Candidate | None, message: Message, context: Context, model: Model, call: Call
) -> Answer | None:
    """None where neither reading will do."""
    if own and own.answerer == "statements":
        # Where no line has the question's words, the text beside the table is likelier to have the figure.
        theirs = await read_cells(message, context, model, call, may_look_up=will_do(own))
    else:
        theirs = await read_query(message, context, model, call)
    if theirs and theirs.sql and not (own and will_do(own)) and has_unasked_condition(theirs.sql, message.question):
        theirs = None  # It has made up a meaning for a word that the tables have no place for.
    agrees = bool(own and theirs and own.answer.status == "answered" and is_same(own.answer, theirs))
    call.trace.note("compare", own=own and own.answer.query, model=theirs and theirs.query, agree=agrees)
    if not (chosen := _chosen(own, theirs, agrees)):
        return None
    chosen.on_choice()
    return stated(chosen)


def _chosen(own: Candidate | None, theirs: Answer | None, agrees: bool) -> Candidate | None:
    usable = own if own and will_do(own) and own.answer.status == "answered" else None
    if not theirs:
        return usable
    if own and agrees:
        doubts = doubts_despite_agreement(own)
        answer = replace(own.answer, notes=[*own.answer.notes, "A language model's own query gives the same."])
        both = replace(own, answerer=AGREED, answer=answer, features={"doubts": len(doubts)}, doubts=doubts)
        return None if own.is_blocked else replace(both, standing=Standing.FINAL)
    if usable and usable.confidence >= PREFERRED:
        other = Doubt("rival", f"a language model read it as {theirs.query}, which gives {_brief(theirs)}")
        return replace(usable, doubts=[*usable.doubts, other])
    rivals = (
        [Doubt("rival", f"I read it as {usable.answer.query}, which gives {_brief(usable.answer)}")] if usable else []
    )
    of_data = [each for each in own.doubts if each.kind == "data"] if own else []
    return Candidate("model", theirs, {"doubts": 1}, [BY_MODEL, *rivals, *of_data])


def doubts_despite_agreement(own: Candidate) -> list[Doubt]:
    """A word that neither could place is no less unplaced, nor are the files any more whole."""
    return [each for each in own.doubts if each.kind in ("unplaced", "data", "tie")]


def is_same(one: Answer, other: Answer) -> bool:
    """Whether they have the same rows. Either may have more columns, and any order."""
    mine, theirs = _rows(one), _rows(other)
    if not (mine and theirs) or max(len(mine), len(theirs)) > ROWS_COMPARED:
        return bool(mine) and sorted(map(str, mine)) == sorted(map(str, theirs))
    return _covers(mine, theirs) and _covers(theirs, mine)


def _covers(rows: list[list[Scalar]], others: list[list[Scalar]]) -> bool:
    return all(any(_is_within(row, each) or _is_within(each, row) for each in others) for row in rows)


def _rows(answer: Answer) -> list[list[Scalar]]:
    values = answer.value if isinstance(answer.value, list) else [answer.value]
    rows = answer.table.rows if answer.table else [[each] for each in values]
    return [cells for row in rows if (cells := [cell for cell in row if cell is not None])]


def _is_within(row: list[Scalar], other: list[Scalar]) -> bool:
    """A full name may stand in the other as its parts."""
    parts = {fold(each) for each in other if isinstance(each, str)}
    return all(
        any(_equal(cell, each) for each in other) or parts.issuperset(fold(str(cell)).split(" ")) for cell in row
    )


def _equal(one: Scalar, other: Scalar) -> bool:
    try:
        return abs(float(one) - float(other)) < CLOSE
    except ValueError:
        return fold(str(one)).removesuffix(" 00:00:00") == fold(str(other)).removesuffix(" 00:00:00")


def _brief(answer: Answer) -> str:
    cells = [str(round(cell, 2) if isinstance(cell, float) else cell)[:60] for row in _rows(answer)[:4] for cell in row]
    return ", ".join(cells[:3]) + (", ..." if len(cells) > 3 else "")
