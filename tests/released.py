"""The promises of the user docs, one a line. At a release, run this file to pin them."""

import asyncio
import inspect
import re
from dataclasses import fields
from functools import cache
from pathlib import Path

import typer

import tedder
from tedder import Answer, Citation, Tedder
from tedder.cli import app
from tedder.core.settings import Settings
from tedder.evals.run import Run
from tedder.jobs.scheduler import Scheduler
from tedder.memory.book import MemoryBook
from tedder.memory.todos import Todos
from tedder.server.application import ROUTERS
from tedder.server.mcp_tools import mcp_server
from tedder.store.memory import Memory
from tedder.store.source import Source
from tedder.store.tokens import Tokens
from tedder.tools.registry import Registry

ROOT = Path(__file__).parent.parent
FILE = ROOT / "tests/fixtures/released.txt"
OWNERS = {"tedder": Tedder, "tokens": Tokens, "memory": MemoryBook, "todos": Todos, "schedule": Scheduler}
FIELD_LISTS = {
    Answer: r"\| Field of an answer.*?\n\n",
    Citation: r"\| `citations` \| Each `.*?`",
    Source: r"Sources, each with.*?\n",
    Memory: r"Memories, each with.*?\n",
    Run: r"A run has `id`.*?\n\n",
}


def promises(root=ROOT):
    """What the docs show and the code has. The docs also show other programs' flags and paths."""
    pages = [root / "README.md", *(page for page in (root / "docs").glob("*.md") if page.name != "architecture.md")]
    text = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    shown = {*_calls((root / "docs/python.md").read_text(encoding="utf-8")), *_commands(text), *_names(text)}
    return set(filter(is_kept, shown))


def is_kept(promise):
    if call := re.fullmatch(r"call (\w+)\.(\w+)\((.*)\)", promise):
        return _takes(getattr(OWNERS.get(call[1]), call[2], None), re.findall(r"\*\w*|\w+=?", call[3]))
    return promise in _offered()


def _calls(page):
    for line in page.splitlines():
        if line.startswith("#"):
            section = "memory" if line == "## Memory" else "tedder"
        row = re.match(r"\| `tedder\.(\w+)` \|", line)
        for owner, name, arguments in re.findall(r"`(?:tedder\.)?(?:(\w+)\.)?(\w+)\(([^`]*)\)`", line):
            names = re.sub(r"=(?:\(\)|[^,]*)", "=", re.sub(r"(?:, )?(?:\*\*\w+|(?<!=)\.\.\.)", "", arguments))
            if not arguments.startswith("..."):
                yield f"call {owner or (row[1] if row else section)}.{name.replace('Tedder', '__init__')}({names})"


def _commands(text):
    for words, rest in re.findall(r"\btedder((?: [a-z][a-z-]*)+)([^`\n]*)", text):
        for count in (1, 2):
            command = " ".join(["command", *words.split()[:count]])
            yield command
            yield from (f"{command} {flag}" for flag in re.findall(r" (--?[a-z][\w-]*)", rest))
    yield from (f"flag {flag}" for flag in re.findall(r"`(--?[a-z][\w-]*)", text))


def _names(text):
    def words(pattern, form=r"`([\w/]+)"):
        return re.findall(form, " ".join(re.findall(pattern, text, re.DOTALL)))

    yield from (f"name {name}" for name in words(r"The public names are [^\n]*"))
    yield from (f"setting {name}" for name in words(r"\| Setting \| Default.*?\n\n"))
    yield from (f"tool {name}" for name in words(r"\| Tool \| Does.*?\n\n"))
    yield from (f"mcp {name}" for name in words(r"## MCP.*?\."))
    yield from (f"route /v1 {name}" for name in words(r"\| Routes under `/v1`.*?\n\n"))
    yield from (f"route {path}" for path in re.findall(r"`(/[\w/]*)", text))
    for kind, pattern in FIELD_LISTS.items():
        yield from (f"field {kind.__name__}.{name}" for name in words(pattern, r"[`{,] ?(\w+)(?=[`},(])"))


def _takes(method, shown):
    """Whether the calls that a signature in the docs allows still work. "k=" is an argument with a default."""
    if method is None:
        return False
    signature = inspect.signature(method)
    star = next((at for at, each in enumerate(shown) if each.startswith("*")), len(shown))
    names = [each.rstrip("=") for each in shown if not each.startswith("*")]
    try:
        signature.bind(None, *(each for each in shown[:star] if not each.endswith("=")))
        bound = signature.bind(None, *names[:star], **{name: name for name in names[star:]}).arguments
    except TypeError:
        return False
    return all(bound.get(each[:-1]) == each[:-1] for each in shown[:star] if each.endswith("="))


@cache
def _offered():
    found = {f"name {name}" for name in tedder.__all__} | {f"setting {each.name}" for each in fields(Settings)}
    found |= {f"tool {name}" for name in Registry("").all()}
    found |= {f"mcp {each.name}" for each in asyncio.run(mcp_server(None).list_tools())}
    found |= {f"field {kind.__name__}.{name}" for kind in FIELD_LISTS for name in [*dir(kind), *kind.__annotations__]}
    for prefix, router in ROUTERS:
        for path in (re.sub("{.*?}", "ID", each.path) for each in router.routes):
            found.add(f"route {prefix}{path}")
            found |= {f"route {prefix} {part}" for part in [path[1:], *path.split("/")]}
    return found | set(_of_command("command", typer.main.get_command(app)))


def _of_command(name, command):
    yield name
    for flag in (flag for each in command.params for flag in each.opts + each.secondary_opts):
        yield from (f"{name} {flag}", f"flag {flag}")
    for word, inner in getattr(command, "commands", {}).items():
        yield from _of_command(f"{name} {word}", inner)


if __name__ == "__main__":
    earlier = FILE.read_text(encoding="utf-8").splitlines()  # A shorter manual takes no promise back.
    FILE.write_text("".join(f"{line}\n" for line in sorted({*earlier, *promises()})), encoding="utf-8")
