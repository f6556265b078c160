"""The answerer for the user's time zone, and for what time it is there."""

import re
from collections.abc import Iterator
from dataclasses import replace
from zoneinfo import ZoneInfo

from tedder.answers.candidate import Candidate, final
from tedder.answers.context import Context
from tedder.answers.talk import note
from tedder.core.answer import Answer
from tedder.core.errors import UsageError
from tedder.core.regex import regex
from tedder.jobs.times.description import describe_moment
from tedder.jobs.times.zones import is_zone, zone_named
from tedder.memory.conversation import Conversation
from tedder.message.claims.claim import Claim, Utterance
from tedder.message.message import Message

ZONE = "time zone"
_WHAT_IS = r"what(?:['’]?s| is)"
_TIME = regex(
    rf"(?:what (?:time|day|date) is it|what day is today|{_WHAT_IS} (?:today['’]?s date|the (?:time|date(?= today))))"
    r"(?: today| now| right now| here)*[?. ]*",
    re.I,
)
_OWN_ZONE = regex(rf"(?:{_WHAT_IS} my time ?zone|(?:what|which) time ?zone am i (?:in|on))[?. ]*", re.I)


def propose(message: Message, context: Context) -> Iterator[Candidate]:
    """A zone that the user names is set before anything else reads a time."""
    conversation, slot = context.conversation, f"{context.conversation.scope.user.casefold()}|{ZONE}"
    if context.request.has_functions or conversation.book.settings.dry_run:
        return
    claims = conversation.said.claims
    if named := [each for each in claims if each.slot == slot and each.value and not each.denies]:
        is_all = len(named) == len(claims) and conversation.said.intent != "other"
        if not is_all:
            context.notes.append(_setting(named[-1], conversation))
        elif is_zone(named[-1].value or ""):
            noted = note(conversation)
            yield final("talk", replace(noted, answer=f"{noted.answer}\n{_setting(named[-1], conversation)}"))
        else:
            refusal, conversation.said = _setting(named[-1], conversation), Utterance("other")
            yield final("talk", Answer(refusal, status="not_found", tool="memory"))
    elif _TIME.fullmatch(message.text) and not conversation.is_confined:
        now = conversation.scheduler.now()
        yield final("talk", Answer(f"It is {describe_moment(now)} in {now.tzinfo}.", tool=None))
    elif _OWN_ZONE.fullmatch(message.text) and (zone := _unless_told(conversation)):
        yield final("talk", Answer(f"Your time zone is {zone.key}.", zone.key, tool="memory"))


def _setting(claim: Claim, conversation: Conversation) -> str:
    """A zone that cannot be set is not remembered either."""
    scheduler, said = conversation.scheduler, conversation.said
    try:
        zone = scheduler.set_zone(claim.value or "")
    except UsageError as error:
        conversation.said = replace(said, claims=tuple(each for each in said.claims if each != claim))
        return f"Your time zone is still {scheduler.zone().key}. {error}"
    has_others = any(each.user == scheduler.scope.user and each.zone != zone.key for each in scheduler.list())
    kept = " Those that are set already keep their time." if has_others else ""
    return f"Your reminders will go by {zone.key}, where it is {describe_moment(scheduler.now())}.{kept}"


def _unless_told(conversation: Conversation) -> ZoneInfo | None:
    """The user's own zone, unless a memory says the same in their words."""
    scheduler, told = conversation.scheduler, conversation.setting(ZONE)
    if not scheduler.schedules.zone(conversation.scope.user):
        return None
    zone, words = scheduler.zone(), (told and told.value) or ""
    return None if is_zone(words) and zone_named(words) == zone else zone
