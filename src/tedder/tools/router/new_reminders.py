"""Requests for a reminder, an alarm or a timer."""

from datetime import datetime

from tedder.jobs.times.parser import split_when
from tedder.tools.router.phrases import QUESTION, SHOW, first_of, has, item, starts, whole, with_plain_time, without
from tedder.tools.router.route import Route, to_tool
from tedder.tools.router.todos import OWN_LIST

NOUN = r"(?:reminders?|alarms?|timers?|(?:scheduled|recurring|cron) (?:jobs?|tasks?))"
NOUNS = rf"(?:(?:list of )?{NOUN}(?: list)?|list of things to remember)"
_REMIND = r"(?:remind|ping|nudge|alert|notify|buzz|poke|bug) (?:me|us|everyone|the team)\b"
_ASKS = r"(?:again,? )?(?:of |about )?(?:wh(?:at|o|om|ose|ich|ere|y|en)(?:'?s|'re)?|how|if|whether)\b"
_MAKE = r"(?:set|create|make|add|schedule|put|start|give|send|leave|save|have|get|open)(?: me| myself)?(?: up| in| on)?"
_CREATE = (
    r"(?P<sort>\w+[ -](?:sec|min|hour)\w* |\d[\d:]* ?[ap]m )(?P<noun>timer|alarm)(?P<text>.*)",
    rf"(?:{_MAKE} )?(?:an?|another|new|one more) (?P<sort>(?:[\w:-]+ ){{0,3}}?)(?P<noun>reminder|alarm|"
    r"timer|alert)\b(?P<text>.*)",
    rf"{_MAKE} (?:my |the )?(?P<sort>(?:\d\S* (?:\w+ )?)?)(?P<noun>reminder|alarm|timer)s?\b(?P<text>.*)",
    r"(?P<noun>reminder|alarm|timer)(?: needed| please)?(?P<text>(?::|,| to| for| at| in \d) .+)",
    r"(?:keep|stop) me from forgetting(?P<text>.*)",
    rf"(?:add|put|set|save|place) (?P<text>.+?) (?:to|on|in|as) (?:my|a|the) {NOUNS}(?P<sort>.*)",
    r"(?:don'?t|do not) let (?P<text>.+?) slip my mind(?P<sort>.*)",
    r"let me know(?P<text> (?:at|in) \d\S*(?: \w+)? (?:that|to) .+)",
    r"(?:(?:be|get) (?:reminded|notified|alerted|pinged|told(?= to))|(?:keep )?reminding(?: me)?)\b(?P<text>.*)",
    r"(?:(?:don'?t|do not|never) let (?:me|us) forget|(?:make sure )?(?:that )?i (?:don'?t|do not) forget|"
    r"i (?:don'?t want to|mustn'?t|must not|can'?t|cannot) forget(?= to)|don'?t forget(?= to)|"
    r"remember(?= to (?!always|never|.*\byour?\b))|"
    r"(?:make sure )?i remember(?= to))(?P<text>.*)",
)


def new_reminder(command: str, now: datetime) -> Route | None:
    if found := whole(rf"{_REMIND} ?: ?(?!{_ASKS})(.+)", command):
        return reminder(found[1], "", now)
    if found := has(rf"\b{_REMIND}", command):
        return _reminder_by_verb(command[: found.start()], command[found.end() :].strip(" ,:"), now)
    if found := whole(r"(.*?)\bwake me(?: up)?\b(.*)", command):
        when = split_when(found[1] + found[2], now)[0]
        return to_tool("schedule", "an alarm", action="create", kind="remind", text="wake up", when=when)
    if found := first_of(_CREATE, command):
        parts = found.groupdict()
        if starts(r" (?:is|was|gets|goes|letter|email|fee|system|code|of (?:how|wh\w+))\b", parts["text"]):
            return None
        return reminder(parts["text"], parts.get("sort") or "", now, (parts.get("noun") or "").lower())
    if found := whole(
        r"(.+?)[,;.]? (?:so |and )?(?:please |can you )?((?:set|make|create|add) (?:up )?a reminder.*|"
        r"don'?t let me forget.*)",
        command,
    ):
        inner = new_reminder(found[2], now)
        if inner and not starts(QUESTION, found[1]) and not has(r"\b(?:how|who|they|we|will|to)$", found[1]):
            return reminder(
                inner.arguments.get("text") or found[1], f"{inner.arguments.get('when', '')} {found[1]}", now
            )
    return None


def _reminder_by_verb(before: str, after: str, now: datetime) -> Route | None:
    before = without(r"\b(?:please|(?:can|could|will|would) you|so|and)\b", before).strip(" ,;.")
    if has(rf"\b(?:to|not|don'?t|never|they|that|which|you|they'll|will)$|^{SHOW}\b", before):
        return None
    when, rest = split_when(after, now)
    if starts(_ASKS, after):
        is_event = starts(r"when (?:it'?s|it is) time|when i (?:get|arrive|leave)", after)
        return reminder(after, before, now) if is_event else None
    if starts(r"(?:of|about) ", after) and not starts(r"to\b", rest):
        if has(rf"{OWN_LIST}|\b{NOUN}|\bi (?:\w+ ){{0,3}}to (?:do|remember|be reminded)", after) and not when:
            return None
        # "Remind me of the rent" asks for a fact, unless it says when.
        if not (when or split_when(before, now)[0] or starts("about ", after) or has(r"later|something", after)):
            return None
    elif after and not (when or before or starts(r"(?:to|not|that|later|again$|i|in|at|on|for|before|after)\b", after)):
        return None
    if when and starts(_ASKS, rest):
        return to_tool("schedule", "a question for later", action="create", kind="ask", text=rest, when=when)
    if not item(without(r"^(?:to|about|of)\b", rest)) and (subject := item(split_when(before, now)[1])):
        return reminder(subject, f"{when} {before}", now)
    return reminder(after, before, now)


def reminder(words: str, beside: str, now: datetime, noun: str = "") -> Route:
    words = without(r"^\W*(?:(?:set|made|for me|for myself|please|up)\b ?)+", words)
    if noun == "timer" and (span := has(r"(?:for )?((?:half )?\w+)[ -]((?:sec|min|hour|hr)\w*)", f"{beside} {words}")):
        when, rest = f"in {span[1]} {span[2]}", words.replace(span[0], "")
    else:
        when, rest = split_when(with_plain_time(words), now)
        when = _joined(split_when(beside, now)[0], when, now)
    lead = (
        r"^\W*(?:(?:for|later|again|to remind me|that i (?:need|have) to|i (?:need|have) to|to|that|about|of|"
        r"re(?=:)|regarding|saying|says|so(?: that)? i (?:don.?t forget|remember))\b\W*?(?: |$))+"
    )
    text = item(without(r"\b(?:later(?: on)?|for)$", without(lead, rest))) or (
        noun if noun in ("alarm", "timer") else ""
    )
    return to_tool("schedule", "asks to be reminded", action="create", kind="remind", text=text, when=when)


def _joined(first: str, second: str, now: datetime) -> str:
    """A time in two places, as in "a daily reminder at 9"."""
    both, rest = split_when(f"{first} {second}", now) if first and second else ("", "")
    return both if both and not rest else second or first
