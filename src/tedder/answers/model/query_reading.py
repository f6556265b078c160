"""A model's own reading of a question about tables: it writes SQL, and SQLite computes."""

import re
from dataclasses import replace

from tedder.answers.context import Context
from tedder.answers.model import prompts
from tedder.answers.model.prompt_room import has_room, room_in
from tedder.answers.model.table_outline import outline, values_named
from tedder.answers.tables.reply import MOST_ROWS, VALUES_SHOWN
from tedder.core import advice
from tedder.core.answer import Answer, ResultTable, Scalar
from tedder.core.errors import UsageError
from tedder.core.regex import regex
from tedder.message.message import Message
from tedder.models.remote.chat import Message as Turn
from tedder.models.remote.chat import Prompt
from tedder.models.remote.client import Call
from tedder.models.remote.model import Model
from tedder.query.definitions import definitions_of, with_definitions
from tedder.query.description import written
from tedder.query.sql import SECONDS, names_in
from tedder.query.workbench import Workbench
from tedder.tables.export import Rows
from tedder.text.language import ENGLISH, FUNCTION_WORDS, detect_language
from tedder.text.word_forms import plain_words

TRIES = 2
LONGEST_QUERY = 300
"""Tokens."""
LONGEST_CELL = 200
PATTERN = r"(SELECT|WITH) [^`;\n]+;|NONE"
_STATEMENT = regex(r"(?:```(?:sql|sqlite)?\s*|\A)((?:SELECT|WITH)\b(?:'[^']*'|[^;`'])+)", re.I)
_CONDITION = regex(
    r"(?P<column>\w+) *(?:[<>!]?=|<>|[<>]| (?:NOT )?LIKE | IS (?:NOT )?) *(?P<value>'[^']*'|-?\d[\d.]*|NULL)", re.I
)
ROOT_LETTERS = 4


async def read_query(message: Message, context: Context, model: Model, call: Call) -> Answer | None:
    """None if the model finds no query, or none that runs and gives rows."""
    catalog, snapshot = context.services.catalog, context.snapshot
    related = (each for table in context.tables for each in catalog.schema_of(snapshot, table).tables)
    workbench = Workbench(snapshot, catalog, context.models, list(dict.fromkeys([*context.tables, *related])))
    prompt, call = _prompt(message, context, workbench, model, call), replace(call, purpose="write a query")
    for _ in range(TRIES):
        if not has_room(prompt, model, call):
            break
        reply = await model.complete(prompt, call)
        if reply.stop != "end" or not (found := _STATEMENT.search(reply.text)):
            break
        statement = found[1].strip()
        with call.trace.step("sql", statement=statement) as step:
            try:
                rows = workbench.sql(statement, MOST_ROWS, SECONDS)
            except UsageError as error:
                step["error"] = str(error)
                said = [Turn("assistant", reply.text), Turn("user", f"{error} Write the query again.")]
                prompt = replace(prompt, messages=[*prompt.messages, *said])
                continue
            step["rows"] = len(rows)
        read = [each for each in workbench.overviews(None) if each.id in names_in(statement)]
        if read and any(cell is not None for row in rows.rows for cell in row):
            return replace(_answer(rows, statement), resource=read[0].sources[0])
        break
    return None


def has_unasked_condition(statement: str, question: str) -> bool:
    """Whether the question names neither the column nor the value of some condition. Only English can be told."""
    if detect_language(question, ENGLISH) != ENGLISH:
        return False
    roots = {word[:ROOT_LETTERS] for word in plain_words(question) if word not in FUNCTION_WORDS[ENGLISH]}
    roots.update(re.findall(r"\d+", question))

    def is_asked(condition: re.Match[str]) -> bool:
        is_named = any(len(root) > 2 and root in condition["column"].lower() for root in roots)
        return is_named or any(word[:ROOT_LETTERS] in roots for word in plain_words(condition["value"]))

    return not all(map(is_asked, _CONDITION.finditer(statement)))


def _prompt(message: Message, context: Context, workbench: Workbench, model: Model, call: Call) -> Prompt:
    question = with_definitions(message.question, definitions_of(context.snapshot))[0]
    output = model.output_within(call.budget.left())
    prompt = Prompt(
        prompts.QUERYING, [Turn("user", question)], min(output, LONGEST_QUERY) if model.is_small else output
    )
    tables = workbench.overviews(None)
    lines = ["<tables>", outline(tables, question, room_in(prompt, model, call)), "</tables>"]
    if values := values_named({each.id: workbench.table(each.id) for each in tables}, question):
        lines.append(f"Values that may be meant: {'; '.join(values)}")
    if any(field.kind == "date" for each in tables for field in each.fields):
        lines.append(f"Today is {message.today}.")
    return replace(prompt, messages=[Turn("user", "\n".join([*lines, f"Question: {question}"]))], pattern=PATTERN)


def _answer(rows: Rows, statement: str) -> Answer:
    cells: list[list[Scalar | None]] = [
        [round(it, 6) if isinstance(it, float) else it for it in row] for row in rows.rows
    ]
    lines = [", ".join(map(_shown, row)) for row in cells[:VALUES_SHOWN]]
    lines = lines if len(lines) == 1 else [f"- {each}" for each in lines]
    lines += [f"and {len(cells) - VALUES_SHOWN:,} more"] * (len(cells) > VALUES_SHOWN)
    query, first = " ".join(statement.split()), [row[0] for row in cells if row[0] is not None]
    answer = Answer("\n".join([*lines, f"Query: {query}"]), tool="query", query=query, sql=statement)
    answer.value = first[0] if len(first) == 1 else first
    answer.notes = [note.replace(f" {advice.RAISE_ROWS}", "") for note in rows.notes]
    if len(cells) > 1 or len(rows.columns) > 1:
        answer.table = ResultTable(rows.columns, cells, [""] * len(rows.columns))
        answer.listing = lines
    return answer


def _shown(cell: Scalar | None) -> str:
    if isinstance(cell, float) or (isinstance(cell, int) and abs(cell) >= 10_000):
        return written(cell)
    return "none" if cell is None else str(cell)[:LONGEST_CELL]
