"""The peers that index a file and retrieve from it, each with one setting."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import install
from processes import PROGRAMS, empty_folder, run, tedder

Chunk = tuple[int, str]
"""A page's number, and some of its text."""


@dataclass(frozen=True)
class Retriever:
    name: str
    peer: str
    setting: dict[str, object] = field(default_factory=dict)

    @property
    def embeds(self) -> bool:
        return self.peer != "lexical"

    def retrieve(self, file: Path, questions: list[str]) -> tuple[float, list[list[Chunk]]]:
        """The seconds until the first question's chunks are printed, and the chunks for every question."""
        asked = Path("questions.json")
        asked.write_text(json.dumps(questions))
        program = PROGRAMS / f"with_{self.peer if self.embeds else 'bm25'}.py"
        setting = json.dumps({"model": str(install.embedder()), "bits": 8} | self.setting)
        done = run([install.python(self.peer), program, file, asked, setting])
        return done.to_first_line, [json.loads(line) for line in done.output.splitlines()]


def prepare(retrievers: list[Retriever]) -> None:
    install.embedder()
    install.tedder_models()
    for retriever in retrievers:
        install.python(retriever.peer)


def warm_up(retrievers: list[Retriever]) -> None:
    """So that no one is timed reading its code and models from a cold disk."""
    file = Path("warm.txt")
    file.write_text("The kettle is in the shed.\n\nThe ladder is behind the barn.\n")
    tedder(empty_folder(), "ask", "Where is the kettle?", file)
    for retriever in {each.peer: each for each in retrievers}.values():
        retriever.retrieve(file, ["Where is the kettle?"])


def replies(home: Path, questions: list[str], *command: object) -> list[dict]:
    """Tedder's to each question, from a home as its first answer left it."""
    batch = Path("batch.jsonl")
    batch.write_text("".join(f"{json.dumps({'question': question})}\n" for question in questions))
    return [json.loads(line) for line in tedder(home, *command, "--batch", batch, "--json").output.splitlines()]
