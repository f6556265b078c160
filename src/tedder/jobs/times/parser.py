"""Read a time from cron, ISO 8601 or everyday English."""

import re
from datetime import UTC, datetime, timedelta

from tedder.core.errors import UsageError
from tedder.core.regex import regex
from tedder.jobs.times.cron import checked_cron
from tedder.jobs.times.description import describe_moment
from tedder.jobs.times.mentions import spans_saying_when
from tedder.jobs.times.once import moment_named
from tedder.jobs.times.phrases import phrases_from, slots_of
from tedder.jobs.times.repeats import is_repeat, rule_named
from tedder.jobs.times.when import When
from tedder.jobs.times.zones import wall_clock

FURTHEST = timedelta(days=36_525)
_CRON = regex(r"@[a-z]+|[\d*][\d*,/-]* [\d*][\d*,/-]*( [\d*?L][\w*,/#-]*( \S+){0,4})?", re.IGNORECASE)
_CRON_WITHIN = regex(
    r"""(?:\b(?:at|on|with|cron) )*[`'"]?(?P<cron>(?=[^a-z]*\*)[\d*][\d*,/-]*(?: [\d*][\d*,/#-]*){4})[`'"]?"""
)
_EXAMPLES = "Write it like 'tomorrow at 3pm', 'in 20 minutes', 'every Monday at 9' or '0 9 * * 1'."
_TOO_FAR = "That is more than 100 years ahead. Give a nearer time."


def read_when(text: str, now: datetime) -> When:
    """Read a text that is a time and nothing else. ``now`` is in the user's zone. Raises UsageError."""
    text = " ".join(text.split())
    phrases = phrases_from(text, 0)
    left = text[phrases[-1].end if phrases else 0 :].strip(" ,.!?")
    if left and _CRON.fullmatch(text) and ("*" in text or "@" in text or text.count(" ") >= 4):
        return When(cron=checked_cron(text, now))
    if not phrases:
        raise UsageError(f"Cannot read {text[:80]!r} as a time. {_EXAMPLES}")
    if left:
        raise UsageError(f"Cannot read {left[:80]!r} in the time {text[:120]!r}. {_EXAMPLES}")
    slots = slots_of(phrases)
    if slots.pop("loosely", None) not in (None, "sometime", "some time") and not slots.keys() & {"clock", "part"}:
        slots["vague"] = text
    if slots.keys() & {"vague", "relative"}:
        raise UsageError(f"{text!r} does not name an exact time. {_EXAMPLES}")
    try:
        when = rule_named(slots, now) if is_repeat(slots) else When(at=moment_named(slots, now))
        _check_range(when, text, now)
    except (OverflowError, ValueError) as error:  # The calendar ends with the year 9999.
        raise UsageError(_TOO_FAR) from error
    return when


def split_when(text: str, now: datetime) -> tuple[str, str]:
    """The words of a sentence that say when, as ``read_when`` takes them, or ""; and the rest."""
    if "*" in text and (cron := _CRON_WITHIN.search(text[:1000])):
        return cron["cron"], " ".join(text.replace(cron[0], " ").split())
    spans = spans_saying_when(text)
    rest = text
    for start, end in reversed(spans):
        before, after = rest[:start].rstrip(" ,"), rest[end:].lstrip(" ,")
        before = re.sub(r"(?i)(?<=\w) for$", "", before)
        rest = before + (" " if after[:1] not in ".!?;:\n" else "") + after if before else after.lstrip(":;.-–— ")
    return " ".join(" ".join(text[start:end].split()) for start, end in spans), rest.strip() if spans else text


def _check_range(when: When, text: str, now: datetime) -> None:
    if when.at is None:
        return
    ahead = when.at - now.astimezone(UTC)
    if max(ahead, timedelta(seconds=when.every or 0)) > FURTHEST:
        raise UsageError(_TOO_FAR)
    if ahead <= timedelta() and not when.every:
        today = describe_moment(wall_clock(now, now.tzinfo or UTC))
        raise UsageError(f"{text!r} is in the past: it is now {today}. Give a later time.")
