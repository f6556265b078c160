"""Requests to see, change or stop what is scheduled."""

from datetime import datetime

from tedder.jobs.times.parser import split_when
from tedder.tools.router.new_reminders import NOUN, NOUNS, new_reminder
from tedder.tools.router.phrases import CHANGE, QUESTION, REMOVE, SHOW, as_command, first_of, has, item, starts, whole
from tedder.tools.router.route import Route, to_tool
from tedder.tools.router.todos import OWN_LIST

_CUE = (
    r"told to|slip my|let me know|alert|remind|remember|recall|in mind|forg[eo]t|alarm|timer|schedul"
    r"|\bjobs?\b|(?:ping|nudge|alert|notify|wake|"
    r"buzz|poke|bug)"
    r" (?:me|us)|notif"
)
_NUMBERED = rf"(?:{NOUN}|job|schedule) (?:number )?#?(?P<text>\d+)"
_STOP = rf"(?:{REMOVE}|stop|turn off|switch off|disable|dismiss|unschedule|forget(?: about)?)"

_DELETE = (
    rf"{_STOP}(?: out)? (?P<text>all|every)(?: of)?(?: my| the| our)? {NOUNS}",
    rf"{_STOP} {_NUMBERED}",
    rf"(?:{_STOP}|take) (?P<text>.+?) (?:from|off|off of) (?:my|the) {NOUNS}",
    rf"{_STOP} (?:(?:my|the|that|our) )?{NOUN} (?:to|for|about|at|on|that|called) (?P<text>.+)",
    rf"{_STOP} (?:(?:my|the|that|our) )?(?P<text>(?:\S+ ){{0,6}}?){NOUNS}",
    rf"{_STOP} (?:my|the) (?P<text>(?:daily|weekly|nightly|monthly|hourly|scheduled) .+)",
    r"(?:stop|quit) (?:reminding|pinging|nudging) (?:me|us)(?: to| about| of)?(?P<text>.*)",
    r"(?:don'?t|do not|no need to) remind me(?: to| about| of) (?P<text>.+?)(?: any ?more| again)?",
    rf"i (?:don'?t|no longer) need (?:the|my) (?P<text>.+) {NOUN}(?: any ?more)?",
)
_CHANGE = (
    rf"{CHANGE}(?: back)? {_NUMBERED}(?: (?:to|until|for|by) (?P<new>.+))?",
    rf"{CHANGE} (?:my|the) {NOUN} (?:to|for|about) (?P<text>.+?)(?: from .+)? (?:to|until) (?P<new>.+)",
    rf"{CHANGE}(?: back)? (?:(?:my|the|that) )?(?P<text>(?:\S+ ){{0,6}}?){NOUN}(?: back)?(?: from .+?)?"
    r"(?: (?:to|until|till|for|by) (?P<new>.+))?",
)
_HISTORY = (
    rf"(?:(?:show|list|give)(?: me)? )?(?:(?:my|the) )?(?:(?:{NOUN}|job|schedule) (?:history|log|runs)|"
    rf"history of (?:my|the) (?:{NOUN}|jobs)|(?:past|missed) {NOUN})",
    rf"(?:when )?(?:did|has|have) my (?:\S+ ){{0,3}}(?:{NOUN}|jobs?) (?:last )?(?:run|fired?|go(?:ne)? off)\b.*",
    rf"(?:what|which) {NOUN} (?:have |has )?(?:ran|run|fired|went off|did i miss)\b.*",
)
_MENTIONS = (
    r"\b(?:on|in) the (?:reminders? list|list of reminders)\b",
    rf"\bmy (?:\S+ ){{0,2}}{NOUNS}\b(?! (?:letter|email|code|fee|system|template))",
    rf"\b{NOUN}\b.*\b(?:(?:do|did|have) i (?:have|set|got|make|made|create|ask)|i(?:'ve| have)? (?:have|set|made|"
    r"created)\b)",
    r"(?:^|\b(?:know|check|see|me) )(?:(?:do|did|have) i|did you|have you|if i|whether i)"
    rf" (?:\w+ ){{1,5}}{NOUN}(?: (?:set|to|for|about|on|"
    r"today|tomorrow)\b|$)",
    rf"^(?:(?:are|is) there )?(?:any|an?) {NOUN}(?: (?:set|(?:about|for) \w+(?: \w+){{0,2}}|to .+|today"
    r"|tomorrow|coming up|due))*$",
    rf"^(?:(?:{SHOW}|what(?:'?s| is| are)(?: on| in)?)(?: me| out| back)?(?: all)?(?: of)?(?: the)? )?"
    r"(?:(?:current|active|upcoming|pending|saved|today'?s) )?(?=\w+s\b|list|\w+ list|"
    rf"\w+ \w+s\b){NOUNS}(?: for \w+day| for tomorrow)?$",
    rf"^(?:what|which|how many) {NOUN} (?:are|is) (?:set|there|active|due|pending|running|coming up)\b(?! in| to| by)",
    r"\b(?:i (?:\w+ ){0,3}(?:ask|tell|told|want|have|had|need)\w* (?:for )?you|you (?:were )?(?:supposed|going|meant)) "
    r"to (?:remind me|help me remember)",
    r"\b(?:what|anything|something|things?)\b.*\bi\b.*\b(?:to be|being|get) reminded\b",
    r"\b(?:what|anything|something|things?)\b.*\b(?:i (?:\w+ ){0,2}(?:supposed|meant|trying|want|wanted|needed)) to "
    r"(?:remember|not forget|recall|(?:keep|bear) in mind)(?: to do| today| tomorrow| later| again)?$",
    r"^what (?:do|did) i (?:need|have) to remember(?: to do| today| tomorrow)?$",
    r"^what (?:have (?:i|you) (?:got )?|do (?:i|you) have |did i )scheduled?(?: for \w+)?$|^what(?:'?s| is) scheduled$",
    r"^(?:show|list)(?: me)?(?: all)?(?: my (?:jobs|schedules?)| schedules)$",
)


def reminder_route(text: str, now: datetime) -> Route | None:
    """Orders that name a reminder. They come before the list's rules, since what is to be said may name the list."""
    if not has(_CUE, text) or starts(QUESTION, text):
        return None
    command = as_command(text)
    if found := first_of(_DELETE, command):
        named = item(found["text"])
        is_all = whole("all|every|everything", named) or (not named and has(r"(?:s|list)$", command))
        return to_tool("schedule", "a verb to stop a reminder", action="delete", text="all" if is_all else named)
    if found := first_of(_CHANGE, command):
        return _changed(item(found["text"]), found["new"] or "", now)
    is_for_list = has(rf"(?:[,;]|\band|\bby) (?:put|add)\w* (?:(?:it|that|this) )?(?:on|to) {OWN_LIST}$", text)
    return None if is_for_list or first_of(_HISTORY, text) else new_reminder(command, now)


def reminders_asked_for(text: str) -> Route | None:
    if not has(_CUE, text):
        return None
    if first_of(_HISTORY, text):
        return to_tool("schedule", "asks what has run", action="history")
    if any(has(pattern, as_command(text)) for pattern in _MENTIONS):
        return to_tool("schedule", "asks for the user's reminders", action="list")
    return None


def _changed(named: str, new: str, now: datetime) -> Route:
    when, rest = split_when(new, now)
    if not when and whole(r"\d\d?(?::\d\d)?(?: ?[ap]m)?|noon|midnight", new):
        when, rest = f"at {new}", ""
    if starts("(?:say|read) ", new):
        when, rest = "", new.partition(" ")[2]
    return to_tool(
        "schedule", "a verb to change a reminder", action="change", text=named, when=when, new_text=item(rest)
    )
