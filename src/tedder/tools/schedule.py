"""Reminders and timed jobs as a tool."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from tedder.core.answer import Answer
from tedder.core.errors import UsageError
from tedder.core.trace import DERIVED, FORGOTTEN
from tedder.jobs.scheduler import Schedule
from tedder.memory.likeness import meant
from tedder.store.schedules import StoredSchedule
from tedder.tools.caller import Caller, last_steps
from tedder.tools.tool import tool

DELETED = "deleted"
"""The step of a trace that holds what is needed to undo a deletion."""
RUNS_SHOWN = 10
LONGEST_OUTPUT = 300
CUE = (
    r"remind|schedul|\b(?:alarm|timer|cron|jobs?|webhook|ping|nudge|wake|forget|daily|weekly|monthly|hourly|nightly"
    r"|tomorrow|tonight|later)\b|\b(?:every|each) \w"
)


@tool(cue=CUE, changes=lambda given: given.get("action") not in ("list", "history"))
def schedule(
    caller: Caller,
    action: Literal["create", "list", "change", "delete", "restore", "history"],
    text: str = "",
    when: str = "",
    kind: Literal["remind", "ask", "sql", "webhook", "sync", "eval"] = "remind",
    new_text: str = "",
) -> Answer:
    """Reminders and timed jobs. `when` is cron, ISO 8601 or such as "in 20 minutes", in the user's time zone. `text` is
    the reminder, prompt, statement, URL or suite; to change or delete, it is the id."""
    if action in ("list", "history"):
        return _listing(caller) if action == "list" else _history(caller, text)
    if not (caller.conversation.is_attended or caller.may_schedule):
        raise UsageError("A scheduled job cannot change schedules. Do it in a conversation.")
    if action == "create":
        return _creating(caller, text.strip(), when.strip(), kind)
    if action == "restore":
        return _restoring(caller)
    here = caller.schedule.list()
    own = [each for each in here if each.user == caller.user or str(each.id) == text.strip()]
    if action == "delete" and text.strip().lower() == "all" and own:
        return _deleting(caller, own)
    # Someone else's is found too, so that the refusal can say whose it is.
    found = (_meant(text, own) or _meant(text, here)) if text.strip() else own
    if not found:
        return Answer(_saying("You have no such reminder or job here.", own).answer, status="not_found")
    if len(found) > 1:
        return caller.asks(_saying("Which one?", found).answer, "text")
    if action == "delete":
        return _deleting(caller, found)
    if not (when or new_text):
        return caller.asks("To what time?", "when")
    zone = caller.schedule.zone().key if when else None
    return _next("Changed:", caller.schedule.change(found[0].id, when=when or None, text=new_text or None, zone=zone))


def _meant(words: str, among: Sequence[Schedule]) -> list[Schedule]:
    return meant(words, {each: f"{each.kind} {each.text}" for each in among}, lambda each: each.id)


def _deleting(caller: Caller, found: Sequence[Schedule]) -> Answer:
    """An address or a path may be a secret, so it is kept out of the trace, and its job cannot be brought back."""
    taken = [caller.schedule.take(each.id) for each in found]
    kept = [vars(each) | {"scope": None} for each in taken if each.kind in ("remind", "ask", "sql") or not each.text]
    caller.trace.note(DELETED, recalled=[{"id": DERIVED, "text": json.dumps(kept, ensure_ascii=False)}])
    return _saying("Deleted:", found)


def _restoring(caller: Caller) -> Answer:
    """What the last reply deleted, unless something has been forgotten since."""
    texts = [each["text"] for each in last_steps(caller.conversation).get(DELETED, {}).get("recalled", ())]
    kept = [values for text in texts if text != FORGOTTEN for values in json.loads(text)]
    if not kept or {each["id"] for each in kept} & {each.id for each in caller.schedule.list()}:
        raise UsageError("That cannot be undone. Set it again.")
    taken = [StoredSchedule(**values | {"scope": caller.scope}) for values in kept]
    return _saying("Set again:", list(map(caller.schedule.restore, taken)))


def _creating(caller: Caller, text: str, when: str, kind: str) -> Answer:
    if not text and kind != "sync" and not (when and kind == "remind"):
        return caller.asks("What shall I remind you of?" if kind == "remind" else "What shall the job do?", "text")
    if when:
        if kind == "remind" and not text:
            text = "It is time."
        return _next("Set:", caller.schedule.add(when, text, kind))
    if kind != "remind":
        return caller.asks("When shall it run?", "when")
    caller.shows([(added := caller.todos.add(text)).memory])
    caller.asks("", "when")
    return Answer(f"You gave no time, so it is on your list:\n{added}\nWhen shall I remind you?", added.text)


def _listing(caller: Caller) -> Answer:
    found, todos = caller.schedule.list(), caller.todos.list(everyone=True)
    answer = _saying("Scheduled here:" if found else "Nothing is scheduled here.", found)
    if todos and not found:
        caller.shows(each.memory for each in todos[:RUNS_SHOWN])
        answer.answer += "\n".join([" On your list:", *map(str, todos[:RUNS_SHOWN])])
    return answer


def _history(caller: Caller, text: str) -> Answer:
    runs = caller.schedule.history(int(text) if text.isdecimal() else None, RUNS_SHOWN)
    zone = caller.schedule.zone()
    lines = [
        f"{datetime.fromisoformat(each.due).astimezone(zone):%Y-%m-%d %H:%M %Z}: "
        + " ".join(str(each).split())[:LONGEST_OUTPUT]
        for each in runs
    ]
    caller.shows_derived(text := "\n".join(lines))
    return Answer(text or "Nothing has run here yet.")


def _next(opening: str, changed: Schedule) -> Answer:
    following = (
        f"\nNext: {changed.next[:16].replace('T', ' ')}." if changed.cron or changed.when.startswith("every") else ""
    )
    return Answer(f"{opening}\n{changed}{following}", changed.next)


def _saying(opening: str, found: Sequence[Schedule]) -> Answer:
    return Answer("\n".join([opening, *map(str, found)]), [each.text for each in found])
