"""Print figures as Markdown."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass


@dataclass(frozen=True)
class Verdict:
    work: str
    tedder: str
    peer: str
    ratio: str
    bar: str
    holds: bool


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def show(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Each row as soon as it is measured."""
    print(f"\n## {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def show_verdicts(verdicts: Iterable[Verdict], is_quick: bool) -> None:
    words = dict.fromkeys((True, False), "Not at this size") if is_quick else {True: "Yes", False: "No"}
    rows = ((*astuple(verdict)[:-1], words[verdict.holds]) for verdict in verdicts)
    show("Bars", ("Work", "Tedder", "The best peer", "Ratio", "Bar", "Holds"), rows)
