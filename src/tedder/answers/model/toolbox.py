"""The tools of one turn. The question and the settings fix which there are, before any document is read."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from tedder.answers.candidate import Candidate
from tedder.answers.model.evidence import Item
from tedder.answers.model.prompt_context import numbered
from tedder.answers.model.retrieval import Gatherer
from tedder.answers.model.table_tools import TableTools
from tedder.core.answer import Answer
from tedder.core.errors import UsageError
from tedder.core.trace import Step
from tedder.memory.blocks import Entry
from tedder.models.fences import as_data
from tedder.models.remote.chat import Json, ToolCall, ToolSpec
from tedder.models.room import Room
from tedder.search.question import checked_question
from tedder.tools.caller import Caller
from tedder.tools.consent import require_own_request
from tedder.tools.files import NEVER
from tedder.tools.registry import Registry
from tedder.tools.tool import Interruption, Tool

FOREIGN = ("read_page", "fetch")
"""The tools whose results strangers may have written."""
NO_ROOM = "There is no room for more evidence."


class ScanWanted(Interruption):
    """The model has chosen a scan, which ends its turn."""


class Toolbox:
    """``deeds`` is given the result of each registered tool that is used."""

    def __init__(
        self, gatherer: Gatherer, own: Candidate | None, caller: Caller, registry: Registry, deeds: list[Answer]
    ) -> None:
        self.queries: list[Item] = []
        """The results of the model's own queries."""
        self.tables = TableTools(caller.context.workbench(), own, caller.trace, self._show_result)
        self._gatherer, self._caller, self._conversation, self._trace = (
            gatherer,
            caller,
            caller.conversation,
            caller.trace,
        )
        self._registry, self._deeds = registry, deeds
        self._tools: dict[str, Tool] = {}
        self._room = Room(0, 0)

    def offer(self, has_more_text: bool, has_tables: bool, may_scan: bool) -> list[ToolSpec]:
        """Beside the files' text, only the registered tools that the user's own words call for."""
        has_files = bool(self._caller.context.snapshot.sources)
        functions: list[Callable[..., str]] = [self.search, self.read_around] if has_more_text and has_files else []
        functions += [self.tables.query_table] if has_tables else []
        functions += [
            self.tables.sql,
            *([self.scan] if may_scan else []),
            *([self.recall] if self._conversation.has_memories else []),
        ]
        return self._offering(
            [*map(Tool, functions), *(each for each in self._registered() if not has_files or self._is_cued(each))]
        )

    def offer_actions(self) -> list[ToolSpec]:
        """For a turn in which no file is shown."""
        return self._offering(
            [each for each in self._registered() if self._is_cued(each) or each.name in ("todo", "schedule")]
        )

    def run(self, call: ToolCall, room: Room) -> str:
        """What to tell the model. Its mistakes are told too, so that it can mend them."""
        self._room = room
        with self._trace.step("tool", tool=call.name, arguments=call.arguments) as step:
            try:
                return self._result(call)
            except UsageError as error:
                step["error"] = str(error)
                earlier = [
                    each for each in self._conversation.tool_memories([call.name], ["tool"])[:1] if room.take(each.text)
                ]
                step["recalled"] = [each.recalled() for each in earlier]
                return "\n".join([f"Error: {as_data(str(error))}", *(f"Earlier: {each.text}" for each in earlier)])
            finally:
                self._gatherer.record()

    def search(self, query: str, count: Annotated[int, Field(ge=1, le=40)] = 6) -> str:
        """Search the files again, in other words or for another part of the question. Gives new passages."""
        new, known = self._gatherer.search(checked_question(query), count, self._room)
        seen = [f"Found again: {''.join(f'[{item.number}]' for item in known)}"] if known else []
        return "\n".join([*(item.shown() for item in new), *seen]) or "Nothing new was found, or there is no room."

    def read_around(
        self, passage: int, before: Annotated[int, Field(ge=0, le=5)] = 1, after: Annotated[int, Field(ge=0, le=5)] = 1
    ) -> str:
        """Read all of a numbered passage, and the passages before and after it in its file."""
        item = self._gatherer.evidence.numbered(passage)
        if item is None or item.hit is None:
            raise UsageError(f"There is no passage [{passage}].")
        new = self._gatherer.around(item.hit, before, after, self._room)
        return "\n".join(each.shown() for each in new) or "There is nothing more, or no room for it."

    def recall(self, query: str) -> str:
        """Search what people have told you before, beyond the memories that you were given."""
        entries = [Entry.of(each.memory) for each in self._conversation.relevant(checked_question(query))]
        shown = [numbered(each, self._gatherer.evidence) for each in entries if self._room.take(f"[999] {each.text}")]
        return "\n".join(shown) or "Nothing like that is remembered, or there is no room."

    def scan(self) -> str:
        """Read every item in the files, and count those that the question asks about. It is slow and costly: use it
        only if judging them needs their meaning, so that no query can count them."""
        raise ScanWanted

    def _show_result(self, computed: Answer, step: Step) -> str:
        item = self._gatherer.evidence.add_computed(computed, step, self._room)
        if item is None:
            return f"{NO_ROOM} Ask for fewer rows."
        if computed.status == "answered":
            self.queries.append(item)
        return item.shown()

    def _registered(self) -> list[Tool]:
        return [each for each in self._registry.all().values() if each.cue != NEVER]

    def _is_cued(self, tool: Tool) -> bool:
        """A short reply, such as "at nine", leans on the message before it."""
        said = [self._trace.question, *(each.question for each in self._conversation.history[-1:])]
        return any(map(tool.is_cued_by, said)) or tool.name == self._conversation.guessed_tool

    def _offering(self, tools: list[Tool]) -> list[ToolSpec]:
        self._tools = {tool.name: tool for tool in tools}
        return [tool.spec for tool in tools]

    def _result(self, call: ToolCall) -> str:
        if call.name not in self._tools:
            raise UsageError(f"There is no such tool. The tools are: {', '.join(self._tools) or 'none'}.")
        if (given := call.parsed()) is None:
            raise UsageError("The arguments are not a JSON object.")
        tool = self._tools[call.name]
        if tool not in self._registered():
            return str(tool.run(given, self._caller))
        self._check_leave(tool, given)
        done = tool.answer(given, self._caller)
        self._deeds.append(done)
        return self._shown(done)

    def _check_leave(self, tool: Tool, given: Json) -> None:
        """Text from a page must not be able to act, and no text may choose an address that carries data off."""
        if tool.would_change(given):
            require_own_request(tool, self._caller)
        if any(each.tool in FOREIGN for each in self._deeds) and tool.would_change(given) and not self._is_cued(tool):
            raise UsageError("After reading a page or a file, that needs the user to ask for it. Tell them so.")
        known = [self._trace.question, *(each.question for each in self._conversation.history)]
        known += [text for item in self._gatherer.evidence.items for text in (item.text, item.label)]
        is_sending = tool.name == "read_page" or given.get("kind") == "webhook" or tool.name == "schedule"
        if not is_sending:
            return
        for url in re.findall(r"https?://([^\s'\"]+?)/?(?=[\s'\"]|$)", " ".join(map(str, given.values())), re.I):
            whole = re.compile(rf"(?<![\w.-]){re.escape(url)}(?![\w-]|[.:]\w)")  # example.co is not example.com.
            if not any(map(whole.search, known)):
                raise UsageError("Use only an address that the user or the evidence gives, exactly as it is given.")

    def _shown(self, done: Answer) -> str:
        """As numbered evidence, cut to the room that there is."""
        text = done.answer
        while text and not (item := self._gatherer.evidence.add_computed(replace(done, answer=text), None, self._room)):
            text = text[: len(text) // 2] + "…" if len(text) > 8 else ""
        if not (text and item):
            return "It was done, but there is no room to show the result."
        if any(step["name"] == "shown" for step in self._trace.steps):
            self._caller.shows_derived(item.text)
        return item.shown()
