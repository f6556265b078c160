"""The answerer for "chart it" and "export that". It answers the earlier question again, and saves the result."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from tedder.answers.candidate import Candidate, final
from tedder.answers.context import Context
from tedder.answers.definitions import Answerer
from tedder.answers.references import unresolved
from tedder.answers.statement import not_exact, stated, will_do
from tedder.core import advice
from tedder.core.answer import Answer, ResultTable
from tedder.core.errors import UsageError
from tedder.message.claims.claim import Utterance
from tedder.message.file_requests import FileRequest, file_request_in
from tedder.message.follow_ups.earlier import ValuesLike
from tedder.message.follow_ups.rewrite import last_question
from tedder.message.message import Message, parse
from tedder.tables.export import Rows, csv_text

LONGEST_NAME = 60


def saving(answerer: Answerer, values_like: Callable[[Context], ValuesLike]) -> Answerer:
    """An answerer that saves this one's results. No other is asked again, since it might do a thing twice."""

    def propose(message: Message, context: Context) -> Iterator[Candidate]:
        request = file_request_in(message.text)
        if not request or context.request.has_functions:
            return
        earlier = None if request.question else last_question(message.history, values_like(context), message.today)
        question = earlier.question if earlier else request.question
        found = answerer(parse(question, message.today), context) if question else ()
        counted = next((each for each in found if will_do(each) and each.answer.query), None)
        if request.question and not counted:
            return
        context.conversation.said = Utterance("other")
        if counted:
            counted.on_choice()
            answer = replace(stated(counted), understood=question)
            yield final("files", _with_file(answer, request, context.request.save_in))
        elif question:
            text = f'There is nothing to {request.kind}: "{question}" is not answered from a table.'
            yield final("files", Answer(text, status="not_found", tool=None))
        else:
            yield final("files", unresolved(message.text.strip("?.! "), bool(message.history)))

    return propose


def _with_file(answer: Answer, request: FileRequest, folder: Path | None) -> Answer:
    from tedder.core.charts import chart

    title = (answer.understood or "").rstrip("?.! ")
    if answer.status != "answered":
        return answer
    if request.shape == "pie" and answer.table:
        answer = replace(answer, notes=[*answer.notes, "Pies are not drawn, so this chart has bars."])
    try:
        if request.kind == "export":
            table = table_of(answer)
            ending, text = ".csv", csv_text(Rows(table.headings(), list(map(tuple, table.rows))))
        elif answer.table:
            doubt = not_exact(answer.doubts[:1]) if answer.doubts else ""
            ending, text = ".svg", chart(title[:1].upper() + title[1:], answer.table, request.shape, doubt)
        else:
            raise UsageError('One value makes no chart. Split it first, such as "by month".')
        if folder is None:
            raise UsageError(advice.NO_PLACE)
        path = _saved(text, folder, Path(request.name).stem or title.lower(), ending)
    except UsageError as error:
        return replace(answer, answer=f"{answer.answer}\n{error}")
    return replace(answer, answer=f"{answer.answer}\nSaved as {path.name}.", file=str(path))


def table_of(answer: Answer) -> ResultTable:
    """Its table, or else its value as one."""
    values = answer.value if isinstance(answer.value, list) else [answer.value]
    return answer.table or ResultTable([answer.query or "value"], [[each] for each in values], [""])


def _saved(text: str, folder: Path, name: str, ending: str) -> Path:
    """Under the first such name that is free."""
    stem = "-".join(re.findall(r"\w+", name))[:LONGEST_NAME].rstrip("-") or "result"
    for number in count(1):
        path = folder / f"{stem}{f'-{number}' if number > 1 else ''}{ending}"
        try:
            with path.open("x", encoding="utf-8", errors="backslashreplace", newline="") as stream:
                stream.write(text)
        except FileExistsError:
            continue
        except OSError as error:
            raise UsageError(f"Cannot write a file in {folder}: {error.strerror}.") from error
        break
    return path
