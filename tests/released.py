"""What programs may rely on, one promise a line. Run this file to add the new ones to the fixture."""

import asyncio
import dataclasses
import inspect
import re
from pathlib import Path

import typer

import tedder
from tedder.assistant.chat import Chat
from tedder.cli import app
from tedder.core.settings import Settings
from tedder.core.trace import Trace
from tedder.evals.experiments.api import Experimenter
from tedder.evals.gate import Gate
from tedder.evals.run import Result, Run
from tedder.evals.session import Options
from tedder.jobs import scheduler
from tedder.knowledge.sync import SyncReport
from tedder.memory.book import MemoryBook
from tedder.memory.todos import Todo, Todos
from tedder.search.results import Match
from tedder.server.application import ROUTERS
from tedder.server.mcp_tools import mcp_server
from tedder.store.memory import Memory
from tedder.store.source import Source
from tedder.store.tokens import Token, Tokens
from tedder.tables.export import Rows
from tedder.tools.registry import Registry

FILE = Path(__file__).parent / "fixtures/released.txt"
HANDED_OUT = [Chat, Experimenter, Gate, Match, Memory, MemoryBook, Options, Result, Rows, Run, Settings, Source]
HANDED_OUT += [SyncReport, Todo, Todos, Token, Tokens, Trace, scheduler.Scheduler, scheduler.Schedule]


def pinned():
    return set(FILE.read_text(encoding="utf-8").splitlines())


def promises():
    found = {line for name in tedder.__all__ for line in _of_callable(name, getattr(tedder, name))}
    for kind in [*filter(inspect.isclass, (getattr(tedder, name) for name in tedder.__all__)), *HANDED_OUT]:
        found.update(_of_class(kind))
    found.update(_of_command("tedder", typer.main.get_command(app)))
    for prefix, router in ROUTERS:
        found |= {
            f"{method} {prefix}{re.sub(r'{.*?}', '{}', each.path)}" for each in router.routes for method in each.methods
        }
    found |= {
        f"MCP {each.name} {name}"
        for each in asyncio.run(mcp_server(None).list_tools())
        for name in each.input_schema["properties"]
    }
    return found | {
        f"tool {name} {part}".strip() for name, each in Registry("").all().items() for part in ["", *each.parameters]
    }


def _of_class(kind):
    if dataclasses.is_dataclass(kind):
        yield from (f"{kind.__name__}.{each.name}" for each in dataclasses.fields(kind) if each.name[0] != "_")
    for name in (name for base in kind.__mro__ if base.__module__.startswith("tedder") for name in vars(base)):
        if name[0] != "_":
            yield from _of_callable(f"{kind.__name__}.{name}", getattr(kind, name))


def _of_callable(name, function):
    """An argument is promised by its name, its position if it has one, and that it may be left out."""
    yield name
    if (callable(function) and inspect.isroutine(function)) or (
        inspect.isclass(function) and not issubclass(function, Exception)
    ):
        given = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
        required = [each.name for each in given if each.default is each.empty and "VAR" not in each.kind.name]
        yield f"{name} needs ({', '.join(required)})"
        for position, each in enumerate(given, 1):
            yield f"{name} takes {each.name}" + f" at {position}" * ("POSITIONAL" in each.kind.name)


def _of_command(name, command):
    yield name
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    yield from (f"{name} takes argument {position}" for position in range(1, len(arguments) + 1))
    yield from (
        f"{name} {flag}" for each in command.params if each not in arguments for flag in each.opts + each.secondary_opts
    )
    for word, inner in getattr(command, "commands", {}).items():
        yield from _of_command(f"{name} {word}", inner)


if __name__ == "__main__":
    FILE.touch()
    FILE.write_text("".join(f"{line}\n" for line in sorted(pinned() | promises())), encoding="utf-8")
