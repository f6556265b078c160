"""An agenda or a briefing, from a conversation's recent talk and open todos."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal

from tedder.core.answer import Answer
from tedder.memory.blocks import citation_of
from tedder.memory.book import LISTED_KINDS
from tedder.store.memory import Memory
from tedder.text.matches import content_stems
from tedder.tools.caller import Caller
from tedder.tools.tool import tool

MEMORIES_READ = 500
MOST_A_SECTION = 8
LONGEST_LINE = 200
REPLY_WINDOW = timedelta(hours=1)
SUBSTANTIAL = 4
"""Words of content. A shorter remark is seldom worth telling."""


@tool(cue=r"agenda|brief|catch (?:me|us) up|\bmiss(?:ed)?\b|\b(?:meeting|stand.?up|recap)\b")
def briefing(caller: Caller, kind: Literal["agenda", "briefing"] = "briefing", days: int = 7) -> Answer:
    """A meeting's agenda, or a briefing, from this conversation's last days and its open todos."""
    since = caller.days_ago(days)
    newest = caller.memory.store.memories.newest(caller.scope, MEMORIES_READ, kinds=LISTED_KINDS, own=True)
    talk = [each for each in reversed(newest) if each.time >= since]
    news = [
        each
        for each in talk
        if each.kind == "fact" or (each.kind == "remark" and len(content_stems(each.text)) >= SUBSTANTIAL)
    ]
    sections = {
        "Open questions": _unanswered(talk)[-MOST_A_SECTION:],
        "Open todos": [each.memory for each in caller.todos.list(everyone=True)][: 2 * MOST_A_SECTION],
        "Decisions": [each for each in talk if each.kind == "decision"][-MOST_A_SECTION:],
        "How people feel": [each for each in talk if each.kind == "feeling"][-3:],
        "News": news[-MOST_A_SECTION:],
    }
    order = (
        list(sections) if kind == "agenda" else ["Decisions", "News", "How people feel", "Open questions", "Open todos"]
    )
    cited: list[Memory] = []
    lines = [line for heading in order for line in _section(heading, sections[heading], cited)]
    coming = [f"- {each.text}, {each.when}" for each in caller.schedule.list() if each.kind == "remind"][:3]
    if not (lines or coming):
        return Answer(f"Nothing has been said here in the last {days} days, and no todo is open.", status="not_found")
    caller.shows(cited)
    lines = [f"{kind.capitalize()}, {caller.now():%Y-%m-%d}", *lines, *(["", "Coming up"] if coming else []), *coming]
    caller.shows_derived(text := "\n".join(lines))
    return Answer(text, citations=list(map(citation_of, cited)))


def _section(heading: str, memories: Sequence[Memory], cited: list[Memory]) -> list[str]:
    lines = ["", heading] if memories else []
    for each in memories:
        cited.append(each)
        text = " ".join(((each.kind == "task" and each.value) or each.text).split())
        text = text[:LONGEST_LINE] + ("…" if len(text) > LONGEST_LINE else "")
        lines.append(f"- {each.user}: {text}{f' (due {each.due})' if each.due else ''} [{len(cited)}]")
    return lines


def _unanswered(talk: list[Memory]) -> list[Memory]:
    """Nobody else spoke next, within the hour; and nobody has spoken of its subject since."""

    def is_answered(place: int, question: Memory) -> bool:
        later = [each for each in talk[place + 1 :] if each.user != question.user and each.kind != "question"]
        asked, subject = datetime.fromisoformat(question.time), content_stems(question.text)
        if later and later[0] is talk[place + 1] and datetime.fromisoformat(later[0].time) - asked < REPLY_WINDOW:
            return True
        return any(2 * len(subject & content_stems(each.text)) > len(subject) for each in later[:50])

    return [each for place, each in enumerate(talk) if each.kind == "question" and not is_answered(place, each)]
