"""A trace as people read it. Any step is shown by the shape of its details."""

from typing import TYPE_CHECKING, Any

from tedder.cli.output import place, say, say_indented

if TYPE_CHECKING:
    from tedder.core.trace import Trace

ROWS_SHOWN = 6
EXCERPT = 96


def say_trace(trace: "Trace", everything: bool) -> None:
    say(trace.question, bold=True)
    seconds = sum(step["seconds"] for step in trace.steps)
    say(f"Trace {trace.id}, {trace.time[:19].replace('T', ' ')} UTC, {seconds:.2f} s\n", dim=True)
    for step in trace.steps:
        details = {name: value for name, value in step.items() if name not in ("name", "seconds")}
        plain = [f"{name}: {value}" for name, value in details.items() if not isinstance(value, list)]
        say(f"{step['seconds'] * 1000:6.0f} ms  {step['name']}", bold=True)
        if plain:
            say_indented(", ".join(plain), 11)
        for rows in details.values():
            if isinstance(rows, list):
                _say_rows(rows, everything)


def _say_rows(rows: list[Any], everything: bool) -> None:
    hidden = 0
    for n, row in enumerate(rows):
        if not isinstance(row, dict):
            say_indented(str(row), 11)
        elif "word" in row:
            say_indented(f"{row['word']} (weight {row['weight']}): {', '.join(row['terms'])}", 11)
        elif everything or n < ROWS_SHOWN or row.get("verdict") == "used":
            _say_passage(row)
        else:
            hidden += 1
    if hidden:
        say_indented(f"and {hidden} more; --all lists them", 11)


def _say_passage(row: dict[str, Any]) -> None:
    heading = " - ".join(filter(None, [place(row["source"], row["page"], row["line"]), row.get("verdict")]))
    say(" " * 11 + heading, fg="green" if row.get("verdict") == "used" else "cyan")
    say(" " * 13 + row["excerpt"][:EXCERPT] + "..." * (len(row["excerpt"]) > EXCERPT))
    say(" " * 13 + "  ".join(f"{name} {value:.2f}" for name, value in row["scores"].items()), dim=True)
