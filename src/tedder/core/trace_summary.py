"""What a trace comes to: the answer, its status and why, and the passages on either side."""

from dataclasses import dataclass
from typing import Any

from tedder.core.errors import as_sentence
from tedder.core.trace import USED, Step, Trace

STATUSES = {
    "answered": "Answered",
    "not_found": "No answer",
    "ambiguous": "Not clear",
    "over_budget": "Over budget",
    "failed": "Failed",
    "searched": "Searched",
}
Row = dict[str, Any]


@dataclass(frozen=True)
class Summary:
    answer: str
    status: str
    label: str
    """The status in words, with how far to trust an answer."""
    is_doubted: bool
    why: list[str]
    errors: list[str]
    """Of any step, even one that the answer did without."""
    used: list[Row]
    dropped: list[Row]


def summary_of(trace: Trace) -> Summary:
    outcome = next((step for step in trace.steps if step["name"] == "outcome"), {})
    errors = list(dict.fromkeys(as_sentence(str(step["error"])) for step in trace.steps if step.get("error")))
    has_failed = outcome.get("error") or (errors and not trace.reply)
    status = "failed" if has_failed else outcome.get("status") or ("searched" if "passages" in outcome else "failed")
    is_doubted = status == "answered" and bool(outcome.get("doubts"))
    label = "Exact" if outcome.get("exact") else doubt_label("rows_read" in outcome) if is_doubted else STATUSES[status]
    used, dropped = _passages(trace)
    why = [] if status == "failed" else _reasons(trace, outcome, used, dropped)
    why += [step["why"] for step in trace.steps if step["name"] == "removal"]
    return Summary(trace.reply, status, label, is_doubted, list(dict.fromkeys(why)), errors, used, dropped)


def doubt_label(is_computed: bool) -> str:
    return "Not exact" if is_computed else "Not sure"


def _passages(trace: Trace) -> tuple[list[Row], list[Row]]:
    """Older traces list a passage once for each search."""
    rows = [row for step in trace.steps for row in step.get("candidates", ()) if isinstance(row, dict)]
    distinct: dict[tuple[Any, ...], Row] = {}
    for row in sorted(rows, key=lambda row: row["verdict"] != USED):
        distinct.setdefault((row["source"], row["page"], row["line"], row["excerpt"]), row)
    used = [row for row in distinct.values() if row["verdict"] == USED]
    return used, list(distinct.values())[len(used) :]


def _reasons(trace: Trace, outcome: Step, used: list[Row], dropped: list[Row]) -> list[str]:
    doubts = list(map(as_sentence, outcome.get("doubts", ())))
    if outcome.get("status") == "answered":
        return [*_grounds(trace, outcome, len(used)), *doubts, *outcome.get("notes", ())]
    if outcome.get("status") == "not_found" and not doubts:
        if used:
            doubts = [f"The language model found no answer in the {_passages_in_words(len(used))} that it was shown."]
        elif dropped:
            reason = dropped[0]["verdict"].partition(": ")[2] or "it gave no answer"
            doubts = [as_sentence(f"Of {_passages_in_words(len(dropped))} found, the best was dropped: {reason}")]
        elif outcome.get("tool") == "search" and not trace.is_stripped:
            doubts = ["No passage, table or memory matched the question."]
    return [*doubts, *outcome.get("notes", ())]


def _grounds(trace: Trace, outcome: Step, used: int) -> list[str]:
    if "rows_read" in outcome:
        read, total, matched = (outcome[f"rows_{name}"] for name in ("read", "total", "matched"))
        how = f"It was computed: {read:,} of {total:,} were read, and {matched:,} matched."
    elif outcome.get("calls") and _passed_over_the_model(trace):
        how = "It is not the language model's, which gave nothing better."
    elif used and outcome.get("calls"):
        how = f"A language model wrote it from {_passages_in_words(used)}."
    elif used:
        how = f"It rests on {_passages_in_words(used)}."
    elif outcome.get("tool") not in (None, "search"):
        how = f"It came from the {outcome['tool']} tool."
    else:
        how = "" if trace.is_stripped else "It rests on no source."
    confidence = outcome.get("confidence", 0)
    sure = f"The chance that it is right is put at {confidence:.0%}." if 0 < confidence < 1 else ""
    return [said] if (said := f"{how} {sure}".strip()) else []


def _passed_over_the_model(trace: Trace) -> bool:
    weighed = (each for step in trace.steps for each in step.get("considered", ()) if step["name"] == "choose")
    return any(each.endswith("(chosen)") and not each.startswith("model:") for each in weighed)


def _passages_in_words(count: int) -> str:
    return "1 passage" if count == 1 else f"{count:,} passages"
