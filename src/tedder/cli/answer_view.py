"""Answers as people read them, as they come."""

import re
import signal
import sys
from typing import TYPE_CHECKING, Any

import typer

from tedder.cli.output import INCOMPLETE, SOME_FAILED, counted, place, say, say_indented, say_json, warn
from tedder.cli.table_view import say_result
from tedder.core.limits import dollars

if TYPE_CHECKING:
    from tedder.answers.scan.scanner import Estimate
    from tedder.app import Tedder
    from tedder.core.answer import Answer, ResultTable


class AnswerView:
    """``exit_status`` is that of the worst answer so far."""

    def __init__(self, as_json: bool, asks_first: bool) -> None:
        self.as_json, self.exit_status = as_json, 0
        self._asks_first = asks_first and sys.stdin.isatty() and sys.stderr.isatty()
        self._shown = ""

    def listeners(self) -> dict[str, Any]:
        """For ``ask``. What is piped gets only the final answer, since a draft cannot be taken back."""
        return {"approve": self._approve, "on_text": self._grow if sys.stdout.isatty() and not self.as_json else None}

    def say(self, answer: "Answer") -> None:
        is_partial = answer.tool == "scan" and answer.coverage and answer.coverage["read"] < answer.coverage["total"]
        status = INCOMPLETE if answer.status == "over_budget" or is_partial else SOME_FAILED * bool(answer.failed)
        self.exit_status = max(self.exit_status, status)
        if self._shown:
            self._grow(answer.answer)
            self.end_draft()
            warn(*answer.notes)
        else:
            warn(*answer.notes)
            (say_json if self.as_json else _say_text)(answer)
        if not self.as_json:
            _say_grounds(answer)

    def say_news(self, tedder: "Tedder") -> None:
        """A terminal cannot be rung, so reminders wait for the next answer. A program's call does not use them up."""
        if not self.as_json:
            warn(*map(str, tedder.schedule.news()))

    def end_draft(self) -> None:
        if self._shown:
            self._shown = ""
            say()

    def _grow(self, text: str) -> None:
        if not text.startswith(self._shown):
            self.end_draft()
            say("That was a draft. The answer is:", dim=True)
        say(text.removeprefix(self._shown), nl=False, bold=True)
        self._shown = text

    def _approve(self, estimate: "Estimate") -> bool:
        self.end_draft()
        say(str(estimate), err=True)
        if not (self._asks_first and estimate.can_start):
            return True
        # The event loop's own handler would hold Ctrl-C back until a line is typed.
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            return typer.confirm("Start it?", default=True, err=True)
        except typer.Abort:
            raise KeyboardInterrupt from None  # So that a chat goes on, and the exit status is Ctrl-C's.
        finally:
            signal.signal(signal.SIGINT, before)


def _say_text(answer: "Answer") -> None:
    lines = answer.answer.split("\n")
    if answer.table and len(answer.table.rows) > 1 and answer.query and _say_tabled(lines, answer.table):
        return
    is_computed = answer.query or answer.tool not in ("search", "memory", None)
    figure = bool(answer.query and answer.answer.startswith("Not exact")) + answer.answer.startswith("Over budget")
    for number, line in enumerate(lines):
        # Of a computed answer, only the figure or the list stands out.
        say(line, bold=not is_computed or (line.startswith("- ") and bool(answer.coverage)) or number == figure or None)


def _say_tabled(lines: list[str], table: "ResultTable") -> bool:
    """The table stands in place of the list that comes before the query, if the reply has them."""
    end = next((n for n, line in enumerate(lines) if line.startswith("Query: ")), 0)
    if not (listed := [n for n, line in enumerate(lines[:end]) if line.startswith("- ")]):
        return False
    for line in lines[: listed[0]]:
        say(line)
    say_result(table, ["".join(re.findall(r"\[\d+\]$", lines[n])) for n in listed])
    for line in lines[end:]:
        say(line)
    return True


def _say_grounds(answer: "Answer") -> None:
    say()
    for number, citation in enumerate(answer.citations, 1):
        say(f"[{number}] {place(citation.source, citation.where)}", fg="cyan")
        if citation.quote not in answer.answer:
            say_indented(citation.quote)
    if answer.understood:
        say(f"Read as: {answer.understood}", dim=True)
    if answer.sql:
        say(f"SQL: {answer.sql}", dim=True)
    if answer.status == "answered" and not answer.exact and 0 < answer.confidence < 1:
        say(f"Confidence: {min(answer.confidence, 0.99):.0%}", dim=True)
    if answer.coverage and answer.coverage["matched"] > len(answer.citations):
        say(f"All {answer.coverage['matched']:,}: tedder rows {answer.trace}", dim=True)
    if (usage := answer.usage).calls:
        cost = "price unknown" if usage.cost is None else dollars(usage.cost)
        tokens = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
        say(f"Spent: {counted(usage.calls, 'call')}, {tokens}, {cost}", dim=True)
    say(f"How: tedder trace {answer.trace}", dim=True)
