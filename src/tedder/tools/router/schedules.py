"""Cut the arguments out of a request about a reminder, an alarm or a timer."""

from datetime import datetime

from tedder.jobs.times.parser import split_when
from tedder.tools.router.phrases import (
    CHANGE,
    REMOVE,
    as_command,
    first_of,
    has,
    item,
    starts,
    whole,
    with_plain_time,
    without,
)

_NOUN = r"(?:reminders?|alarms?|timers?|(?:scheduled|recurring|cron) (?:jobs?|tasks?))"
_NOUNS = rf"(?:list of )?{_NOUN}(?: list)?"
_STOP = rf"(?:{REMOVE}|stop|turn off|switch off|disable|dismiss|unschedule|forget(?: about)?)"
_NUMBERED = rf"(?:{_NOUN}|job|schedule) (?:number )?#?(?P<text>\d+)"

# The words that ask for the reminder. What is to be said follows them, or else stands before them.
_REQUEST = (
    r"\b(?:(?:remind(?:ing)?|ping|nudge|alert|notify|buzz|poke|wake|tell|prompt) (?:me|us|everyone|the team)(?: up)?"
    r"|let me know|(?:be|get) (?:reminded|notified|told)|reminding|"
    r"(?P<noun>reminder|alarm|timer)s?|an? (?:nudge|notification|heads.up)|"
    r"forget(?:ting)?(?! to (?:remind|tell me))"
    r"|remember)\b"
)
_LINKS = (
    r"^\W*(?:(?:for|later|again|to remind me|(?:that )?i (?:need to|have to|should|must)|to|that|about|abt|of|re(?=:)|"
    r"regarding|saying|says|so(?: that)? i(?: don.?t forget| remember)?|when it'?s time)\b\W*?(?: |$))+"
)
_DELETING = (
    rf"{_STOP}(?: out)? (?P<text>all|every)(?: of)?(?: my| the| our)? {_NOUNS}",
    rf"{_STOP} {_NUMBERED}",
    rf"(?:{_STOP}|take) (?P<text>.+?) (?:from|off|off of) (?:my|the) {_NOUNS}",
    rf"{_STOP} (?:(?:my|the|that|our) )?{_NOUN} (?:to|for|about|at|on|that|called) (?P<text>.+)",
    rf"{_STOP} (?:(?:my|the|that|our) )?(?P<text>(?:\S+ ){{0,6}}?){_NOUNS}",
    rf"{_STOP} (?:my|the) (?P<text>(?:daily|weekly|nightly|monthly|hourly|scheduled) .+)",
    r"(?:stop|quit) (?:reminding|pinging|nudging) (?:me|us)(?: to| about| of)?(?P<text>.*)",
    r"(?:don'?t|do not|no need to) remind me(?: to| about| of) (?P<text>.+?)(?: any ?more| again)?",
    rf"i (?:don'?t|no longer) need (?:the|my) (?P<text>.+) {_NOUN}(?: any ?more)?",
)
_CHANGING = (
    rf"{CHANGE}(?: back)? {_NUMBERED}(?: (?:to|until|for|by) (?P<new>.+))?",
    rf"{CHANGE} (?:my|the) {_NOUN} (?:to|for|about) (?P<text>.+?)(?: from .+)? (?:to|until) (?P<new>.+)",
    rf"{CHANGE}(?: back)? (?:(?:my|the|that) )?(?P<text>(?:\S+ ){{0,6}}?){_NOUN}(?: back)?(?: from .+?)?"
    r"(?: (?:to|until|till|for|by) (?P<new>.+))?",
)


def schedule_arguments(action: str, message: str, now: datetime) -> dict[str, str] | None:
    """The schedule tool's arguments, or None if the action would set or delete something and no words say so."""
    command = as_command(message)
    if action == "create":
        return _creation(command, now)
    if action == "delete":
        return _deletion(command)
    return _change(command, now) if action == "change" else {"action": action}


def _creation(command: str, now: datetime) -> dict[str, str] | None:
    before, after, noun = "", command, ""
    if found := whole(rf"(?:add|put|save) (.+?) (?:to|on|in|as) (?:my|a|the) {_NOUNS}(.*)", command):
        after, before = found.groups()
    elif found := has(r"\bremind me\b", command) or has(_REQUEST, command):
        before, after = command[: found.start()], command[found.end() :]
        noun = (found.groupdict().get("noun") or "").lower()
    elif not split_when(command, now)[0]:
        return None
    after = without(r"^\W*(?:(?:set|made|for me|for myself|please|up)\b ?)+", after)
    if noun == "timer" and (span := has(r"(?:for )?((?:half )?\w+)[ -]((?:sec|min|hour|hr)\w*)", before + after)):
        when, rest = f"in {span[1]} {span[2]}", after.replace(span[0], "")
    else:
        when, rest = split_when(with_plain_time(after), now)
        when = _joined(split_when(before, now)[0], when, now)
    if when and starts(r"(?:wh(?:at|o|ich|ere)|how|if|whether)\b", rest):
        return {"action": "create", "kind": "ask", "text": rest, "when": when}
    # In "I have to ring Bo, so remind me at six" the subject comes first.
    text = _subject(rest) or _subject(split_when(before.rpartition(",")[0], now)[1])
    default = "wake up" if has(r"\bwake me\b", command) else noun if noun in ("alarm", "timer") else ""
    return {"action": "create", "kind": "remind", "text": text or default, "when": when}


def _subject(words: str) -> str:
    return item(without(r"\b(?:later(?: on)?|for|is)$", without(_LINKS, words)))


def _joined(first: str, second: str, now: datetime) -> str:
    """One time from its two parts, as in "a daily reminder at 9"."""
    both, rest = split_when(f"{first} {second}", now) if first and second else ("", "")
    return both if both and not rest else second or first


def _deletion(command: str) -> dict[str, str] | None:
    if not (found := first_of(_DELETING, command)):
        return None
    named = item(found["text"])
    is_all = whole("all|every|everything", named) or (not named and has(r"(?:s|list)$", command))
    return {"action": "delete", "text": "all" if is_all else named}


def _change(command: str, now: datetime) -> dict[str, str]:
    if not (found := first_of(_CHANGING, command)):
        return {"action": "change"}
    new = found["new"] or ""
    when, rest = split_when(new, now)
    if not when and whole(r"\d\d?(?::\d\d)?(?: ?[ap]m)?|noon|midnight", new):
        when, rest = f"at {new}", ""
    if starts("(?:say|read) ", new):
        when, rest = "", new.partition(" ")[2]
    return {"action": "change", "text": item(found["text"]), "when": when, "new_text": item(rest)}
