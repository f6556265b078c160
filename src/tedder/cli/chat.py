"""Read questions a line at a time."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from tedder.cli.answer_view import AnswerView
from tedder.cli.output import exit_status, say, say_json, warn
from tedder.core.errors import ModelError, UsageError
from tedder.documents.encoding import decode

if TYPE_CHECKING:
    from tedder.assistant.chat import Chat

HELP = "Ask a question. /new changes the subject, and /quit or Ctrl-D leaves."


def converse(chat: "Chat", view: AnswerView, after_each: Callable[[], None] = lambda: None) -> None:
    is_typed = sys.stdin.isatty()
    for line in _typed_lines() if is_typed else map(decode, sys.stdin.buffer):
        question = line.strip()
        if question in ("/quit", "/exit"):
            return
        if question == "/new":
            chat.history.clear()
        elif re.fullmatch(r"/[a-z?]*", question):
            say(HELP, err=True, dim=True)
        elif question:
            _reply(chat, question, view, is_typed)
            after_each()


def _reply(chat: "Chat", question: str, view: AnswerView, is_typed: bool) -> None:
    try:
        view.say(chat.ask(question, **view.listeners()))
    except (UsageError, ModelError) as error:
        view.end_draft()
        if isinstance(error, ModelError) and error.fatal:
            raise
        view.exit_status = max(view.exit_status, exit_status(error))
        warn(f"Error: {error}")
        if view.as_json:
            say_json({"error": str(error)})
    except KeyboardInterrupt:
        if not is_typed:
            raise
        view.end_draft()
        warn("Stopped.")
    if not view.as_json:
        say()


def _typed_lines() -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401  Importing it gives `input` its editing keys.
    say(HELP, err=True, dim=True)
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            yield input("> " if sys.stdout.isatty() else "")
    say(err=True)
