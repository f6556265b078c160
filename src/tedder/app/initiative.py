"""What is worth saying unasked: the agenda of a meeting that is near, and answers that the files settle."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from tedder.core.answer import Answer
from tedder.core.errors import UsageError
from tedder.core.regex import regex
from tedder.jobs.times.parser import read_when, split_when
from tedder.message.claims.utterances import read_utterance
from tedder.text.matches import content_stems

if TYPE_CHECKING:
    from tedder.app.tedder import Tedder

NOTICE = timedelta(minutes=15)
MEMORIES_READ = 300
LONGEST_QUESTION = 300

_MEETING = regex(r"\b(?:meeting|stand-?up|retro(?:spective)?|all-hands|catch-?up|kick-?off|1:1|let's meet)\b", re.I)
_IS_OFF = regex(r"\b(?:cancell?ed|called off|postponed|skip\w*|no|not|was|were|had|last)\b|n't\b", re.I)
_HAS_CLOCK = regex(r"\d:\d\d|\d ?[ap]\.?m|\bat \w|\bnoon|\bminutes\b|\bhours?\b", re.I)


def coming_meeting(tedder: "Tedder") -> datetime | None:
    """The start of a meeting in the next minutes, by what was said in the conversation and by its reminders."""
    now = tedder.schedule.now()
    reminders = [each for each in tedder.schedule.list() if each.kind == "remind" and _MEETING.search(each.text)]
    starts = [*(datetime.fromisoformat(each.next) for each in reminders), *_spoken_of(tedder, now)]
    return min(
        (each for each in starts if 0 < each.timestamp() - now.timestamp() <= NOTICE.total_seconds()), default=None
    )


def is_open_question(text: str, user: str) -> bool:
    """One that is put to the room, and not to a person."""
    is_question = text.rstrip().endswith("?") and len(text) <= LONGEST_QUESTION and "@" not in text
    return is_question and len(content_stems(text)) > 0 and read_utterance(text, user).intent == "other"


def settled_answer(tedder: "Tedder", question: str) -> Answer | None:
    """Only an answer that the files give, with no doubt. No tool may act on what was not meant for it."""
    cautious = tedder.as_user(tedder.scope.user, tedder.scope.channel)
    cautious.settings = tedder.settings.changed(dry_run=True)
    answer = cautious.ask(question, attended=False, memory=False, scan=False)
    is_sure = answer.exact if answer.tool == "query" else answer.tool == "search" and not answer.notes
    return answer if answer.status == "answered" and answer.citations and is_sure else None


def _spoken_of(tedder: "Tedder", now: datetime) -> Iterator[datetime]:
    """The newest word on each kind of meeting counts, so one that was moved or called off stays so."""
    seen = set[str]()
    for memory in tedder.memory.list(MEMORIES_READ):
        meeting = _MEETING.search(memory.text)
        if (
            not meeting
            or memory.origin != tedder.scope.owner
            or memory.kind == "question"
            or meeting[0].lower() in seen
        ):
            continue
        zone: ZoneInfo = tedder.as_user(memory.user).schedule.zone()
        said_at = datetime.fromisoformat(memory.time).astimezone(zone)
        words = split_when(re.sub(r"\b(?:moved|pushed) to (?=\d)", "at ", memory.text).replace(" is ", " "), said_at)[0]
        if _IS_OFF.search(memory.text):
            seen |= {meeting[0].lower()} if now - said_at < timedelta(days=1) else set()
        elif _HAS_CLOCK.search(words):
            seen.add(meeting[0].lower())
            with suppress(UsageError):
                yield from filter(None, [read_when(words, said_at).next_after(now, zone)])
