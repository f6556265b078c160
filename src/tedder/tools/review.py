"""A self-review: what keeps failing in this conversation, and what would mend it."""

import re
from collections import defaultdict

from tedder.core.answer import Answer
from tedder.text.matches import content_stems
from tedder.text.sentences import sentence_spans
from tedder.tools.caller import Caller
from tedder.tools.tool import tool
from tedder.tools.views import views_of

MOST_REPORTED = 5
LONGEST_ERROR = 400


@tool(cue=r"review|\bfail|\berrors?\b|went wrong|going wrong")
def review(caller: Caller, days: int = 7) -> Answer:
    """Report your own commonest errors and unanswered questions of the last days, each with a fix to propose."""
    since = caller.days_ago(days)
    views = views_of(caller.memory.store, caller.scope)
    turns, errors = ([row for row in views[name]() if str(row["time"]) >= since] for name in ("usage", "errors"))
    alike: dict[tuple[str, str], list[str]] = defaultdict(list)
    for row in errors:
        alike[str(row["tool"]), re.sub(r"'[^']*'|\d+", "", str(row["error"]))[:60]].append(str(row["error"]))
    missed: dict[frozenset[str], list[str]] = defaultdict(list)
    for row in turns:
        if row["status"] == "not_found" and row["tool"] == "search":
            missed[frozenset(content_stems(str(row["question"])))].append(str(row["question"]))
    unfound = sum(map(len, missed.values()))
    stopped = sum(row["status"] == "over_budget" for row in turns)
    lines = [f"The last {days} days: turns {len(turns):,}, errors {len(errors):,}, not found {unfound:,}."]
    for (name, _), texts in sorted(alike.items(), key=lambda each: -len(each[1]))[:MOST_REPORTED]:
        cause, fix = _cause_and_fix(texts[-1][:LONGEST_ERROR])
        lines += [f"- {name} failed {_times(len(texts))}: {cause}", f"  Fix: {fix}"]
    for texts in sorted(missed.values(), key=len, reverse=True)[:MOST_REPORTED]:
        lines.append(f"- Not found {_times(len(texts))}: {texts[-1][:200]}")
    if missed:
        lines.append("  Fix: Add a file that says so, or tell me and I will remember it.")
    if stopped:
        lines += [f"- Over budget {_times(stopped)}.", "  Fix: Raise the limits, or ask narrower questions."]
    if len(lines) == 1:
        lines.append("Nothing keeps failing.")
    caller.shows_derived(text := "\n".join(lines))
    return Answer(text, len(errors))


def _cause_and_fix(error: str) -> tuple[str, str]:
    """Tedder's errors give the cause first, and then the fix."""
    spans = sentence_spans(error)
    return (
        (error[: spans[-2][1]], error[spans[-1][0] :])
        if len(spans) > 1
        else (error, "See its trace: the errors view has the id.")
    )


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"
