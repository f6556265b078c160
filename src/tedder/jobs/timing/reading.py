"""Read a time from cron, ISO 8601 or everyday English."""

import re
from contextlib import suppress
from datetime import datetime
from typing import cast
from zoneinfo import ZoneInfo

from tedder.core.errors import UsageError
from tedder.jobs.timing.phrases import phrases_in, without
from tedder.jobs.timing.resolving import Parts
from tedder.jobs.timing.when import DAY, When

LONGEST_TIME = 200
FURTHEST = 100 * 366 * DAY
ADVICE = 'Write it as "tomorrow at 9", "on Mondays at nine", "in 20 minutes", 2027-03-01T09:00, or cron.'
_SHORTHANDS = {
    "hourly": "0 * * * *",
    "daily": "0 0 * * *",
    "weekly": "0 0 * * 0",
    "monthly": "0 0 1 * *",
    "yearly": "0 0 1 1 *",
}
_CRON = re.compile(r"[\d*][\d*,/-]* [\d*][\d*,/-]*(?: [\w*,/#-]+){3,4}")
_CRON_WITHIN = re.compile(
    r"(?:\b(?:at|on|with|cron) )*[`'\"]?(?P<cron>(?=[^a-z]*\*)[\d*][\d*,/-]*(?: [\d*][\d*,/#-]*){4})[`'\"]?"
)
_FILLERS = re.compile(r"\b(?:and|at|on|the|of|sharp|please)\b|[,.!]", re.I)


def read_when(text: str, now: datetime) -> When:
    """All of the text is a time. ``now`` is in the user's zone."""
    text = " ".join(text.split())
    if not 0 < len(text) <= LONGEST_TIME:
        raise UsageError(f"The time has {len(text):,} characters. {ADVICE}")
    try:
        when = _cron(text, now) or _iso(text, now) or _in_words(text, now)
    except (ValueError, OverflowError) as error:
        raise UsageError(f"There is no such time as {text!r}: {error}. Check it.") from error
    first = when.next_after(now, cast(ZoneInfo, now.tzinfo))
    if first is None:
        raise UsageError(f"{text!r} {'never comes' if when.cron else 'has passed'}. Give a later time.")
    if first.timestamp() - now.timestamp() > FURTHEST:
        raise UsageError(f"{text!r} is over 100 years away. Give an earlier time.")
    return when


def split_when(text: str, now: datetime) -> tuple[str, str]:
    """The words of a sentence that say when, as ``read_when`` takes them, or ""; and the rest."""
    if "*" in text and (cron := _CRON_WITHIN.search(text[:1000])):
        return cron["cron"], " ".join(text.replace(cron[0], " ").split())
    found = phrases_in(text, is_whole=False)
    # In "remind me tomorrow about the party on Friday", the second day belongs to the party.
    roles = {"near": "day", "date": "day", "days": "day", "delay": "day"}
    kept = found[:1]
    for each in found[1:]:
        is_beside = not text[kept[-1].match.end() : each.match.start()].strip(" ,")
        if is_beside or all(roles.get(each.kind, each.kind) != roles.get(other.kind, other.kind) for other in kept):
            kept.append(each)
    if any(each.kind == "delay" and re.search(r"min|hour|sec|\d[hm]\b", each.match[0]) for each in kept[:1]):
        kept = kept[:1]
    return " ".join(each.match[0] for each in kept), without(text, kept) if kept else text


def _cron(text: str, now: datetime) -> When | None:
    text = _SHORTHANDS.get(text[1:].lower(), text) if text.startswith("@") else text
    if not _CRON.fullmatch(text):
        return None
    from cronsim import CronSim, CronSimError

    try:
        CronSim(text, now)
    except CronSimError as error:
        raise UsageError(
            f"{text!r} is not valid cron: {error}. Its fields are minute, hour, day, month and weekday."
        ) from error
    if len(text.split()) > 5:
        raise UsageError("Cron takes five fields here, with no seconds. Leave out the first.")
    return When(cron=text)


def _iso(text: str, now: datetime) -> When | None:
    if re.fullmatch(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.+Z-]*", text, re.I):
        with suppress(ValueError):
            moment = datetime.fromisoformat(text.upper())
            return When(at=moment if moment.tzinfo else moment.replace(tzinfo=now.tzinfo))
    return None


def _in_words(text: str, now: datetime) -> When:
    found = phrases_in(text, is_whole=True)
    if left := _FILLERS.sub(" ", without(text, found)).strip() or text * (not found):
        raise UsageError(f"I cannot read {' '.join(left.split())!r} as part of a time. {ADVICE}")
    parts = Parts(now)
    for phrase in found:
        parts.take(phrase)
    return parts.when()
