"""From a new process to its help, or to the import that a first program needs."""

import sys
from argparse import Namespace

import install
from processes import TEDDER, Command, empty_folder, middle, run
from tables import Verdict, figure, show

HELP = "`tedder --help`"
IMPORT = "`from tedder import Tedder`"


def prepare(_: Namespace) -> None:
    peers()


def peers() -> dict[str, Command]:
    """Not `import langchain` or `import llama_index`, which are empty."""
    imports = {
        "from langchain.chat_models import init_chat_model": "langchain",
        "from langchain_core.vectorstores import InMemoryVectorStore": "langchain",
        "from langchain_chroma import Chroma": "langchain",
        "from llama_index.core import VectorStoreIndex": "llamaindex",
        "from inspect_ai import Task": "inspect",
    }
    return {f"`{line}`": [install.python(peer), "-c", line] for line, peer in imports.items()} | {
        "`inspect --help`": [install.python("inspect").with_name("inspect"), "--help"],
        "`promptfoo --help`": [*install.promptfoo(), "--help"],
    }


def measure(options: Namespace) -> list[Verdict]:
    theirs = peers()
    ours = {HELP: [*TEDDER, "--help"], IMPORT: [sys.executable, "-c", IMPORT.strip("`")]}
    bare = {
        "`import tedder`, which loads nothing": [sys.executable, "-c", "import tedder"],
        "`import langchain`, which loads nothing": [install.python("langchain"), "-c", "import langchain"],
    }
    commands, home = ours | theirs | bare, empty_folder()
    rounds = [
        {name: run(command, HOME=home, NODE_COMPILE_CACHE=home / "node") for name, command in commands.items()}
        for _ in range(2 if options.quick else 6)
    ][1:]  # The first fills the caches.
    seconds = {name: middle(each[name] for each in rounds).seconds for name in commands}
    show("Start-up", ["", "Seconds"], ([name, figure(each)] for name, each in seconds.items()))
    best = min(theirs, key=seconds.__getitem__)
    peer, ratios = f"{best}: {figure(seconds[best])} s", {name: seconds[best] / seconds[name] for name in ours}
    return [
        Verdict(
            f"Start-up to {name}",
            f"{figure(seconds[name])} s",
            peer,
            f"{ratio:.1f} times as fast",
            "The lowest",
            ratio > 1,
        )
        for name, ratio in ratios.items()
    ]
