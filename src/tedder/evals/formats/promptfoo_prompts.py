"""promptfoo's prompts, and the question that one makes of a test's variables."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from tedder.core.errors import UsageError
from tedder.core.regex import regex
from tedder.evals.formats.imported import UnsupportedError, conversation, is_chat, listed
from tedder.evals.formats.named_files import PREFIX, NamedFiles, text_in
from tedder.evals.formats.nunjucks import rendered, rendered_within
from tedder.evals.placeholders import as_text
from tedder.evals.suites.records import read_file, typed

_PATH = regex(r"[^\s{]+\.(?:txt|md|j2|jsonl?|ya?ml|csv|[cm]?[jt]s|py|sh)(?::[\w.]+)?|\w+://\S+")


class Prompt(NamedTuple):
    template: str
    names: tuple[str, ...] = ()
    """By which a test may choose it. The first labels its cases."""
    unsupported: str = ""

    def asked(self, values: dict[str, Any], options: dict[str, Any], notes: list[str]) -> dict[str, Any]:
        """A case's ``question`` and ``history``."""
        if self.unsupported:
            raise UnsupportedError(self.unsupported)
        template = as_text(options.get("prefix")) + self.template + as_text(options.get("suffix"))
        if is_chat(messages := _messages(template)):
            return conversation(rendered_within(messages, values), notes)
        text = rendered(template, values)
        if is_chat(messages := _messages(text)):
            return conversation(messages, notes)
        if re.match(r'\s*(?:\[\s*\{\s*"(?:role|content)"|- role:)', text):
            raise UnsupportedError("a chat prompt that cannot be read")
        if not text.strip():
            raise UnsupportedError("an empty prompt")
        return {"question": text}


def _messages(text: str) -> Any:
    from tedder.evals.suites.yaml_records import read_yaml

    with suppress(ValueError, RecursionError, UsageError):
        return read_yaml(text, "the prompt") if text.lstrip().startswith("- role:") else json.loads(text)


def prompts_of(given: Any, files: NamedFiles) -> list[Prompt]:
    if isinstance(given, dict) and not given.keys() & {"id", "raw"}:
        given = [{"id": name, "label": label} for name, label in given.items()]
    return [prompt for entry in listed(given) for prompt in _prompts(entry, files)]


def _prompts(entry: Any, files: NamedFiles) -> list[Prompt]:
    about = entry if isinstance(entry, dict) else {"raw": entry}
    text = as_text(about.get("raw") or about.get("id"))
    names = tuple(as_text(about[name]) for name in ("label", "id") if about.get(name))
    try:
        if about.get("config") or text.startswith("exec:"):
            raise UnsupportedError("a prompt's own config" if about.get("config") else "a prompt that is a command")
        if not (text.startswith(PREFIX) or _PATH.fullmatch(text)):
            return [Prompt(text, names)]
        return [Prompt(each, names) for path in files.paths(text) for each in _templates_in(path)]
    except UnsupportedError as error:
        return [Prompt("", names, str(error))]


def _templates_in(path: Path) -> Iterator[str]:
    ending = path.suffix.lower()
    if ending == ".csv":
        rows = read_file(path, ())
        if not all(isinstance(row, dict) and "prompt" in row for row in rows):
            raise UnsupportedError("a table of prompts without the column prompt")
        yield from (row["prompt"] for row in typed(rows))
    elif ending == ".jsonl":
        yield from filter(str.strip, text_in(path).split("\n"))
    elif ending in (".yaml", ".yml"):
        try:
            yield json.dumps(typed(read_file(path, ())))
        except UsageError:  # It is YAML only once it is filled.
            yield text_in(path)
    elif ending == ".txt":
        yield from filter(None, map(str.strip, re.split(r"(?m)^[ \t]*---[ \t]*$", text_in(path))))
    else:
        yield text_in(path)
