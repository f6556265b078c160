"""The tools of one turn. The question and the settings fix which there are, before any document is read."""

from collections.abc import Callable
from typing import Annotated

from pydantic import Field

from tedder.assistant.answer import Answer
from tedder.assistant.remembering.context import Entry
from tedder.assistant.remembering.recollection import Recollection
from tedder.assistant.tools import Tool
from tedder.assistant.writing.briefing import numbered
from tedder.assistant.writing.evidence import Item, Room, as_data
from tedder.assistant.writing.gathering import Gatherer
from tedder.assistant.writing.table_tools import TableTools
from tedder.core.errors import UsageError
from tedder.core.trace import Step
from tedder.models.remote.chat import ToolCall, ToolSpec
from tedder.records.workbench import Workbench
from tedder.search.question import checked_question

NO_ROOM = "There is no room for more evidence."


class ScanWanted(Exception):
    """The model has chosen a scan, which ends its turn."""


class Toolbox:
    def __init__(self, gatherer: Gatherer, workbench: Workbench, exact: Answer | None, mind: Recollection) -> None:
        self.queries: list[Item] = []
        """The results of the model's own queries."""
        self.tables = TableTools(workbench, exact, mind.trace, self._show_result)
        self._gatherer, self._mind, self._trace = gatherer, mind, mind.trace
        self._tools: dict[str, Tool] = {}
        self._room = Room(0, 0)

    def offer(self, has_more_text: bool, has_tables: bool, may_scan: bool) -> list[ToolSpec]:
        functions: list[Callable[..., str]] = [self.search, self.read_around] if has_more_text else []
        functions += [self.tables.query_table] if has_tables else []
        functions += [self.tables.sql, *[self.scan] * may_scan, *[self.recall] * self._mind.has_memories]
        self._tools = {function.__name__: Tool(function) for function in functions}
        return [tool.spec for tool in self._tools.values()]

    def run(self, call: ToolCall, room: Room) -> str:
        """What to tell the model. Its mistakes are told too, so that it can mend them."""
        self._room = room
        with self._trace.step("tool", tool=call.name, arguments=call.arguments) as step:
            try:
                if call.name not in self._tools:
                    raise UsageError(f"There is no such tool. The tools are: {', '.join(self._tools) or 'none'}.")
                return self._tools[call.name].run(call)
            except UsageError as error:
                step["error"] = str(error)
                earlier = [each for each in self._mind.tool_memories([call.name], ["tool"])[:1] if room.take(each.text)]
                step["recalled"] = [each.recalled() for each in earlier]
                return "\n".join([f"Error: {as_data(str(error))}", *(f"Earlier: {each.text}" for each in earlier)])
            finally:
                self._gatherer.record()

    def search(self, query: str, count: Annotated[int, Field(ge=1, le=40)] = 6) -> str:
        """Search the files again, in other words or for another part of the question. Gives new passages."""
        new, known = self._gatherer.search(checked_question(query), count, self._room)
        seen = [f"Found again: {''.join(f'[{item.number}]' for item in known)}"] * bool(known)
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
        entries = [Entry.of(each.memory) for each in self._mind.relevant(checked_question(query))]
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
        self.queries += [item] * (computed.status == "answered")
        return item.shown()
