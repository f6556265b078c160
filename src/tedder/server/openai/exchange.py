"""What chat completions, responses and runs share: a conversation in, and a reply out."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from tedder.core.limits import Limits
from tedder.models.remote.chat import ToolCall, ToolSpec
from tedder.models.tokens import likely_tokens
from tedder.search.question import MAX_CHARACTERS, checked_question
from tedder.server import tasks
from tedder.server.errors import ApiError, unsupported
from tedder.server.openai.stores import Chosen, choose
from tedder.server.visitor import Visitor
from tedder.store.objects import Data
from tedder.tools.api_call import ApiCall

EXCHANGES_KEPT = 20
MOST_FUNCTIONS = 128
NO_FUNCTIONS = "Functions were not offered: only a language model can call them, and none is set."
FORGOTTEN = "Forgotten."
_TEXT_AT = dict.fromkeys(("text", "input_text", "output_text"), "text") | {"refusal": "refusal"}
"""By a part's type, its field that holds the text."""


class Said(NamedTuple):
    """One message of a conversation, or a function's result."""

    role: Literal["system", "user", "assistant", "tool"]
    text: str
    trace: str = ""
    call: ToolCall | None = None


@dataclass
class Query:
    said: Sequence[Said]
    stores: Sequence[str] = ()
    """With none, all that the user can see."""
    filters: Any = None
    functions: Sequence[ToolSpec] = ()
    most_input: int | None = None
    most_output: int | None = None
    temperature: float | None = None
    is_kept: bool = True
    guest: str | None = None
    """Who asks, if it is not the token's own user."""
    work: tuple[str, str, str] | None = None
    """As in ``tasks.Asking``."""
    attached: Sequence[str] = ()
    """The stores of the files that came with its messages."""

    def asking(self) -> tasks.Asking:
        """The question is what the user has said since the last reply."""
        history, questions = list[tuple[str, str, str]](), list[str]()
        results: list[tuple[ToolCall, str]] = []
        for each, following in zip(self.said, [*self.said[1:], None], strict=False):
            if each.role == "user":
                questions.append(each.text)
            elif each.role == "tool" and each.call:
                results.append((each.call, each.text))
            # What is said before a function is called is not yet the reply.
            elif each.role == "assistant" and each.text and not (following and following.role == "tool"):
                asked = "\n".join(questions) if questions else history.pop()[0] if history else ""
                if asked:
                    history.append((asked, each.text, each.trace))
                questions, results = [], []
        if len("\n".join(questions)) > MAX_CHARACTERS:  # An earlier one that was refused must not block the rest.
            questions = questions[-1:]
        if not questions:
            raise ApiError(
                400, "The conversation must end with a message from the user. Add one.", code="invalid_prompt"
            )
        limits = Limits(input_tokens=self.most_input, output_tokens=self.most_output)
        settings = {
            "instructions": "\n\n".join(each.text for each in self.said if each.role == "system" and each.text) or None
        }
        changes = settings | {"temperature": self.temperature, "memory": None if self.is_kept else False}
        api_call = ApiCall(None, self.functions, results, limits, is_kept=self.is_kept)
        question = checked_question("\n".join(questions))
        return tasks.Asking(question, history[-EXCHANGES_KEPT:], api_call, changes, work=self.work)


@dataclass
class Outcome:
    reply: tasks.Reply
    question: str
    chosen: Chosen = field(default_factory=Chosen)
    cut_by: Literal["input", "output"] | None = None
    """Which limit on tokens left the answer incomplete."""

    def usage(self, read: str, written: str) -> Data:
        usage = self.reply.answer.usage
        return {
            read: usage.input_tokens,
            written: usage.output_tokens,
            "total_tokens": usage.input_tokens + usage.output_tokens,
        }

    def calls(self) -> list[Data]:
        """Of the caller's functions, as chat completions and runs have them."""
        return [
            {"id": each.id, "type": "function", "function": {"name": each.name, "arguments": each.arguments}}
            for each in self.reply.api_call.calls
        ]

    def results(self) -> list[tuple[Data, str]]:
        return [(self.chosen.result(name, match), match.text) for name, match in self.reply.retrieved]

    def extra(self) -> Data:
        """Tedder's own answer, for the field ``tedder``."""
        answer = self.reply.answer
        fields = {
            name: getattr(answer, name) for name in "value status exact tool coverage query doubts notes trace".split()
        }
        return fields | {"citations": [vars(each) for each in answer.citations]}


async def answer(visitor: Visitor, query: Query, on_draft: Callable[[str], None] | None = None) -> Outcome:
    asking = replace(query.asking(), streams=on_draft is not None)
    chosen = await choose(visitor, query.stores, query.filters, attached=query.attached)
    asking.api_call.sources = frozenset(chosen.sources) if query.stores or query.attached else None
    reply: tasks.Reply = await visitor.as_guest(query.guest).call(tasks.ask, asking, on_draft=on_draft)
    told, outcome = reply.answer, Outcome(reply, asking.question, chosen)
    if query.functions and visitor.tedder.settings.model == "none":
        told.notes.append(NO_FUNCTIONS)
    if chosen.failed:
        told.notes.append(f"Files that could not be indexed were not read: {chosen.failed}.")
    told.citations = [
        replace(each, source=chosen.names.get(name, each.source))
        for each, name in zip(told.citations, reply.cited, strict=True)
    ]
    if chosen.waiting:
        told.exact = False
        told.answer = f"{told.answer}\nFiles that are still being indexed were not read: {chosen.waiting}."
    if reply.api_call.is_secret:
        told.answer = FORGOTTEN if told.status == "answered" else told.answer
    notes = " ".join(told.notes)
    if told.status == "over_budget" or "cut off at" in notes:
        outcome.cut_by = "output" if "output token" in notes or "cut off at" in notes else "input"
    elif not told.usage.calls and query.most_output and likely_tokens(told.answer) > query.most_output:
        told.answer = told.answer[: len(told.answer) * query.most_output // likely_tokens(told.answer)]
        outcome.cut_by = "output"
    return outcome


def text_of(content: Any, param: str) -> str:
    """Text, or a list of its parts."""
    parts = content if isinstance(content, list) else [{"type": "text", "text": "" if content is None else content}]
    known = [each for each in parts if isinstance(each, dict) and str(each.get("type")) in _TEXT_AT]
    texts: list[Any] = [each.get(_TEXT_AT[each["type"]]) for each in known]
    if len(known) < len(parts) or not all(isinstance(each, str) for each in texts):
        raise unsupported(param, "Send text, and put files in a vector store.")
    return "\n".join(texts)


def functions_of(tools: Sequence[Data], choice: Any) -> list[ToolSpec]:
    """It refuses any tool but functions and file search, and a choice that would force a function."""
    for each in tools:
        if each.get("type") not in ("function", "file_search"):
            raise unsupported("tools", f"It has file_search and function, but not {str(each.get('type'))[:40]}.")
    given = [each.get("function", each) for each in tools if each["type"] == "function"]
    for each in given:
        is_named = isinstance(each, dict) and re.fullmatch(r"[\w-]{1,64}", str(each.get("name") or ""), re.ASCII)
        if not is_named or not isinstance(each.get("parameters") or {}, dict) or len(given) > MOST_FUNCTIONS:
            raise ApiError(400, f"Give up to {MOST_FUNCTIONS} functions, each with a plain name and a schema.", "tools")
    if choice in ("none", {"type": "file_search"}):
        return []
    if choice != "auto" and (choice != "required" or given):
        raise unsupported("tool_choice", "A function cannot be forced. Use auto, and ask for it in the instructions.")
    empty = {"type": "object", "properties": {}}
    return [
        ToolSpec(each["name"], str(each.get("description") or ""), each.get("parameters") or empty) for each in given
    ]


def require_text(given: Any, param: str) -> None:
    if given not in (None, "auto", {"type": "text"}):
        raise unsupported(param, "Replies are text; the short answer is in the field tedder.value.")
