"""The tools and readers that one Tedder has."""

from functools import cached_property
from importlib import import_module
from typing import Any

from tedder.core.errors import UsageError
from tedder.documents.own_readers import Reader, ReadFunction
from tedder.tools.tool import Function, Tool

ENTRY_POINTS = "tedder.tools"
BUILT_IN = ("files", "memory", "todo", "schedule", "calculator", "web", "briefing", "database", "review")
RESERVED = ("read_around", "query_table", "sql", "scan", "recall")
"""The tools that a model has for the evidence of its turn."""


class Registry:
    """Built-ins and plug-ins are modules alike: every Tool and Reader in one is registered."""

    def __init__(self, plugins: str) -> None:
        self._plugins = [name.strip() for name in plugins.split(",") if name.strip()]

    def register(self, given: Tool | Function) -> Tool:
        return _add(self.plugged, given if isinstance(given, Tool) else Tool(given), self.built_in)

    def register_reader(self, given: Reader) -> Reader:
        self.readers.update(dict.fromkeys(given.extensions, given.function))
        return given

    def all(self) -> dict[str, Tool]:
        return self.built_in | self.plugged

    def get(self, name: str) -> Tool:
        if name not in (tools := self.all()):
            raise UsageError(f"There is no tool {name[:60]!r}. The tools are: {', '.join(tools)}.")
        return tools[name]

    @cached_property
    def built_in(self) -> dict[str, Tool]:
        return {each.name: each for name in BUILT_IN for each in _tools_in(import_module(f"{__package__}.{name}"))}

    @cached_property
    def plugged(self) -> dict[str, Tool]:
        found: dict[str, Tool] = {}
        for each in self._plugged_in:
            if isinstance(each, Tool):
                _add(found, each, self.built_in)
        return found

    @cached_property
    def readers(self) -> dict[str, ReadFunction]:
        """By extension."""
        found = (each for each in self._plugged_in if isinstance(each, Reader))
        return {extension: each.function for each in found for extension in each.extensions}

    @cached_property
    def _plugged_in(self) -> list[Tool | Reader]:
        from importlib.metadata import entry_points

        names = [*(each.value for each in entry_points(group=ENTRY_POINTS)), *self._plugins]
        return [each for name in names for each in _loaded(name)]


def _loaded(name: str) -> list[Tool | Reader]:
    module, _, attribute = name.partition(":")
    try:
        found: Any = getattr(import_module(module), attribute) if attribute else import_module(module)
    except Exception as error:
        raise UsageError(f"The plug-in {name} cannot be loaded: {error}. Mend, install or remove it.") from error
    if attribute:
        return [found if isinstance(found, Tool | Reader) else Tool(found)]
    if not (marked := [each for each in vars(found).values() if isinstance(each, Tool | Reader)]):
        raise UsageError(f"The plug-in {name} has no tool. Mark a function in it with @tedder.tool or @tedder.reader.")
    return marked


def _tools_in(module: object) -> list[Tool]:
    return [each for each in vars(module).values() if isinstance(each, Tool)]


def _add(tools: dict[str, Tool], new: Tool, built_in: dict[str, Tool]) -> Tool:
    if new.name in (*built_in, *RESERVED) or tools.get(new.name, new).function is not new.function:
        raise UsageError(f"There is a tool {new.name} already. Give the function another name.")
    tools[new.name] = new
    return new
