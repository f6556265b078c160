"""Requests about the user's own list of things to do."""

from datetime import datetime

from tedder.jobs.times.parser import split_when
from tedder.tools.router.phrases import (
    ADD,
    CHANGE,
    EVERYTHING,
    FINISH,
    QUESTION,
    REMOVE,
    SHOW,
    as_command,
    first_of,
    has,
    item,
    starts,
    whole,
    with_plain_time,
    without,
)
from tedder.tools.router.route import Route, to_tool

_CUE = (
    r"list|to.?do|task|chore|errand|plate|agenda|docket|\bdone|complete|finish|\boff\b|later|item|"
    r"\bi(?:'ve| \w+)? (?:need|have|must|should|got|gotta)|should i|to do|\bplans?\b"
)
_TODO = r"(?:to[- ]?do|to-?do)(?:'?s)?"
_SORT = (
    rf"(?:{_TODO}|tasks?|chores?|errands?|jobs?|shopping|grocery|groceries|daily|weekly|weekend|current|own|personal|"
    r"work|home|house\w*|cleaning|spring|whole|entire|complete|full|open|pending|remaining|outstanding|action|"
    r"overdue|unfinished|finished|completed|things|today'?s|tomorrow'?s|honey.?do)"
)
_OF_WHAT = (
    r"(?: of (?:\w+ )?(?:(?:things|stuff|items|tasks|chores|errands|jobs|housework|to.?dos?)"
    r"(?: (?:that )?(?:i (?:have|need|want) )?to (?:do|get done|complete|accomplish|finish))?)| to do)"
)
OWN_LIST = (
    rf"\b(?:my (?:{_SORT} ){{0,3}}(?:check ?)?list{_OF_WHAT}?(?! of| price)|"
    rf"(?:(?:my|the|our|a|your) )?(?:{_SORT} ){{0,2}}{_TODO} ?list|the (?:task|chores?) list(?! for| of)|"
    rf"(?:the |a )?list of (?:my (?:tasks|chores|errands)|(?:things|tasks|chores) (?:i (?:have|need) )?to do)|"
    rf"(?:my|our) (?:{_SORT} ){{0,2}}(?:{_TODO}(?: items)?|tasks|chores|errands|action items|things to do)|"
    r"(?:the )?to-?dos|the to[- ]?do'?s|the (?:things|stuff|chores|tasks) (?:that )?i (?:have|need"
    r"|want) to (?:do|get done)|"
    r"my (?:plate|docket))\b"
)
# The rules see the list under one name, which keeps them short.
_LIST = "§"
_ON = r"(?:on ?to|in ?to|to|on|in|under|(?:at|to|on) the (?:top|end|bottom) of)"
_OFF = r"(?:off of|off on|off|from|out of|on|in)"
_DONE = r"(?:done|complete|completed|finished)"
_NUMBERED = r"(?:task|item|to-?do|number) #?\d+"
_TAIL = r"(?:[ ,].*)?"

_CLEAR = (
    rf"(?:i'?m|i am|i(?:'ve| have)?) (?:{_DONE}|did)(?: with)? (?:everything on )?§,? (?:so )?"
    rf"(?:please )?{REMOVE} it(?: all| out)?",
    r"§ (?:(?:needs to|should|can|to) be )?(?:cleared|emptied|wiped|erased|deleted)(?: out)?",
    rf"(?:{REMOVE}|clean)(?: out| off| up)? (?:all (?:of )?)?§(?: (?:completely|entirely|out|clean|now|for \w+))*",
    rf"(?:{REMOVE}|take|get)(?: out| off)? {EVERYTHING} {_OFF} §{_TAIL}",
    rf"{REMOVE}(?: out)? (?:all )?(?:the )?(?:contents|items|entries) of §",
    r"(?:make sure|ensure)(?: that)? § is(?: \w+)? (?:blank|empty|clear|cleared|wiped)",
    r"make §(?: \w+)? (?:blank|empty)|start § (?:over|again|afresh)",
)
_CHANGE = (
    rf"{CHANGE} (?P<text>.+?) (?:on|in) § (?:to|with|for|into)(?: say| read)? (?P<new>.+)",
    rf"{CHANGE} (?P<text>.+?) (?:to|with|for|into) (?P<new>.+) (?:on|in) §",
    rf"(?:on|in) §,? {CHANGE} (?P<text>.+?) (?:to|with|for) (?P<new>.+)",
    rf"{CHANGE} (?P<text>{_NUMBERED}) (?:to|with)(?: say| read)? (?P<new>.+)",
    rf"{CHANGE} (?:the|my) (?P<text>.+?) (?:task|to-?do) to (?P<new>.+)",
    r"(?:change|edit|update|modify) §(?P<text>)(?P<new>)",
)
_FINISH = (
    rf"(?:mark|set|flag|tick|check)(?: off)? (?P<text>.+?)(?: (?:on|in) §)? (?:as )?{_DONE}(?: (?:on|in) §)?",
    rf"(?:i(?:'ve|'m| have| am)? )?(?:just |already )?(?:finished|completed|did(?! i| you)|done)(?: with)? "
    rf"(?P<text>.+?)[,;]? (?:so |and )?(?:you can |please )?(?:{FINISH}|take|scratch) (?:it|that|them) off.*",
    rf"(?P<text>.+?)(?: (?:is|are) {_DONE})?[,;] (?:so )?(?:you can |please )?{FINISH} (?:it|that|them) off.*",
    rf"(?:take|{FINISH}) (?P<text>.+?) off[,;]? i(?:'ve| have)? (?:already )?(?:did|done|finished) (?:it|that|them).*",
    rf"i(?:'ve| have)? (?:finished|completed|did) (?P<text>.+?)[,;]? so {REMOVE} (?:it|that|them)",
    rf"(?P<text>.+?) (?:is|are) {_DONE}[,;]? (?:so )?(?:you can |please )?take (?:it|that|them) off.*",
    rf"(?:cross|tick|check|mark) (?:off|out(?=.*§)) (?P<text>.+?)(?: {_OFF} §)?",
    rf"{FINISH} (?P<text>.+?) (?:off|out)(?: of| on| from)? §{_TAIL}",
    r"(?:cross|tick|check) (?!.*\b(?:is|are|was|were|if|whether|who|days?|time)\b)(?P<text>.+?) off|"
    r"cross out (?P<out>.+)",
    rf"(?:i(?:'ve| have)? )?(?:finish(?:ed)?|completed?|done(?: with)?|did) (?P<text>{_NUMBERED}|.+(?= (?:on|from)"
    r" §)).*",
    rf"(?P<text>{_NUMBERED}|.+(?= on §))(?: on §)? is {_DONE}",
)
_REMOVE = (
    rf"(?:{REMOVE}|take|get|pull|cut)(?: off| out)? (?P<text>.+?) (?:off of|off|from|out of) §{_TAIL}",
    rf"(?:{REMOVE}|take off|take out) (?P<text>.+?) (?:on|in) §{_TAIL}",
    rf"(?:on|from|in) §,? (?:please )?(?:{REMOVE}|take off) (?P<text>.+)",
    rf"(?:{REMOVE}|take) (?:from|off)(?: of)? §[:,]? (?P<text>.+)",
    rf"{REMOVE} (?P<text>{_NUMBERED})",
    r"i no longer (?:need|have) to (?P<text>[^,?]+)",
    rf"no (?:more )?need (?:for|to have) (?P<text>.+?) (?:on|in) §{_TAIL}",
    rf"{REMOVE} (?:the|my) (?P<text>.+) (?:task|to-?do)",
    rf"i (?:don'?t|do not|no longer) (?:need|want|have)(?: to)? (?P<text>.+?) (?:on|in) §{_TAIL}",
    rf"(?:i (?:don'?t|do not|no longer) (?:need|want|have)(?: to)? )?(?P<text>.+?)(?: any ?more)?[,;]? (?:so |and )?"
    rf"(?:you can |please )?(?:{REMOVE}|take) (?:it|that|them) {_OFF}(?: of)? §",
    r"(?P<text>.+?) (?:(?:can|should|needs to|to) (?:come|go|be taken|be)(?: removed| deleted)? (?:off|from)(?: of)?|"
    r"(?:removed|deleted) from|taken off(?: of)?) §",
)
_ADD = (
    rf"(?:make|create|add) an? (?:new )?(?:entry|item|note|task) {_ON} § (?:for|to|about|called|saying) (?P<text>.+)",
    rf"(?:can|could) (?P<text>.+?) (?:be|get) (?:added|put|placed) {_ON} §",
    rf"(?:{_ON} )?§,? (?:i )?(?:needs?|should|must|want)(?: to)?(?: have| include)? (?P<text>.+?)"
    r"(?: added(?: to it)?| on it)?",
    r"(?:i (?:need|have) to |(?:remind me|remember) to )?(?P<text>.+?)[,;]? (?:so |and |by )?(?:can you |"
    rf"please )?{ADD}(?:t?ing)? "
    rf"(?:it|that|this|them) {_ON} §(?P<after>.*)",
    rf"(?:i (?:need|have) to |remind me to )?(?P<text>.+?)[,;] (?:so |and |please )*{ADD} {_ON} §",
    rf"(?:don'?t forget to |remember to )?{ADD} {_ON} §[:,]?(?: that i (?:need|have) to| to)?(?P<text>.*)",
    rf"(?:don'?t forget to |remember to )?{ADD}(?:t?ing)? (?P<text>.+?)(?: down)? {_ON} §(?P<after>.*)",
    rf"{_ON} §,? (?:please |can you |i need (?:you to )?)?{ADD} (?P<text>.+)",
    r"(?:update|amend) § (?:with|to include|to add|by adding|and add) (?P<text>.+)",
    rf"(?:make sure|ensure)(?: that)? (?P<text>.+?) (?:is|are|gets|goes)(?: put| added)? {_ON} §",
    r"(?P<text>.+?) (?:(?:needs? to|should|must|has to|can|to) (?:be|go)(?: put| added| placed)?|added|put|goes)"
    rf" {_ON} §",
    rf"(?:(?:add|create|make|new)(?: an?)?(?: new)? (?:task|{_TODO})(?: item)?(?:[:,]| [-–]| to| for| called|$)|"
    rf"(?:{_TODO}|task|§) ?:|(?:todo|§) add\b)(?P<text>.*)",
    rf"{ADD} (?P<text>.+?)(?: down)? as a (?:task|to.?do)(?P<after>.*)",
    r"i(?:'ve| have| still)? (?:need to|have to|must|got to|gotta|should) (?!know|see|ask you|find out|understand)"
    r"(?P<text>[^,?]+) (?:later(?: on)?|at some point|sometime)(?P<after> today| tonight| tomorrow| this \w+)?",
)
_LOOK_FOR = (
    r"(?:.*\b(?:if|whether) )(?:i (?:have|put|added) )?(?P<text>.+?)(?: is| are)?(?: already| still)? (?:on|in|to) §.*",
    r"(?:is|are|was)(?: there)? (?P<text>.+?)(?: already| still| listed| included| somewhere)* (?:on|in) §.*",
    rf"(?:did|have|do) (?:i|you|we) (?:already |ever |remember to )?(?:have|got|added|written|{ADD}) "
    r"(?P<text>.+?)(?: listed| down)? (?:on|in|to) §.*",
    r"does § (?:have|include|contain|mention|say) (?P<text>.+?)(?: (?:on|in) it)?",
    r"is (?P<text>.+?) (?:something|a thing|one of the things) (?:that )?i (?:still )?(?:have|need) to do.*",
    rf"(?:did|have) i (?:already )?{ADD}(?:ed)? (?P<text>.+?) as an? (?:task|chore|to.?do)",
    r"(?:check|search|look (?:at|in|on|through)) § for (?P<text>.+)",
)
_DAY = r"(?: (?:for |on |by )?(?:today|tomorrow|tonight|now|next|later|left|still|(?:this|next) \w+|\w+day))*"
_WHAT_IS_LEFT = (
    r"(?:what|which|how many) (?:chores|errands|to.?dos) (?:are (?:waiting|left|pending|outstanding"
    rf"|due)|remain){_DAY}",
    rf"(?:tell|show|instruct|remind|advise) me what(?:'s| is| there is)?(?: left)? to (?:do|get done){_DAY}",
    r"(?:what(?:'?s| is| are)|(?:tell|show|read) me)(?: on)? my (?:plans?|agenda)(?: for)? (?:today|tomorrow|the day)",
    r"(?:(?:tell|show|remind) me |list |know )?(?:what|which|anything)(?: else| all| things| tasks| chores|"
    r" errands| jobs)?"
    r"(?: is it| is there)?(?: (?:do|have|must|should|am|did))? i(?: still)?"
    r"(?: (?:have|need|got|supposed|meant|plan|planned|left|want|wanted))*(?: to)? (?:do|get done|finish|"
    rf"complete){_DAY}",
    r"what(?:'?s| is| else is)? (?:left|still|remains|needs|remaining)(?: for me)?(?: to)? (?:do|be done|doing|"
    rf"get done){_DAY}",
    rf"(?:do i have|have i got|is there|are there) any(?:thing| tasks| chores| errands| to.?dos)(?: left| else)?"
    rf"(?: i (?:need|have))?(?: to do){_DAY}",
    r"(?:(?:what|which|how many) (?:tasks|chores|errands|to.?dos) (?:do i have|have i got)|"
    r"do i have any (?:tasks|chores))"
    rf"(?: to do)?{_DAY}",
    rf"(?:(?:show|list)(?: me)?(?: all)?(?: open)? (?:tasks|{_TODO})|todo|what'?s on the list|"
    rf"what is on the list){_DAY}",
)


def todo_route(text: str, now: datetime) -> Route | None:
    if not has(_CUE, text) or _LIST in text:
        return None
    marked = _with_list_marked(text)
    # A reason may come first, as in "that is sorted, so take it off".
    last_clause = whole(r".+(?:[,;.]| so| and) (?:so |now |please |can you |you can )*(.+§.*)", marked)
    for order in (marked, last_clause[1]) if last_clause else (marked,):
        if not starts(QUESTION, marked) and (change := _change_asked(order, now)):
            return change
    if found := first_of(_LOOK_FOR, marked):
        sought = without(r"^(?:anything|something|a task|an item) (?:about|for|to)\b", found["text"])
        return to_tool("todo", "asks what is on the list", action="list", text=_filter(sought))
    if first_of(_WHAT_IS_LEFT, as_command(marked)):
        return to_tool("todo", "asks what is left to do", action="list")
    if _LIST not in marked or has(r"\b(?:according to|policy|contract|handbook)\b|§ (?:as|under) ", marked):
        return None
    is_plain = starts(rf"{QUESTION}|{SHOW}|§$|remind me|let me|(?:pull|bring) up", as_command(marked))
    return to_tool("todo", "names the user's list", action="list", is_sure=bool(is_plain))


def _with_list_marked(text: str) -> str:
    found = has(OWN_LIST, text)
    if not found and starts(rf"(?:{ADD}|{REMOVE}|{FINISH}|take) (?!me\b|us\b)", as_command(text)):
        # After an order, a list that is not plainly the user's can still be no other.
        found = has(
            r"(?:(?<=to )|(?<=on )|(?<=off )|(?<=off of )|(?<=from )|(?<=clear ))(?:my \w+ |(?:the |our )?(?:shopping |"
            r"grocery )?)list(?: of (?:chores|tasks|errands))?(?=:|$)",
            text,
        )
        found = None if starts("list ", text) else found
    return f"{text[: found.start()]}{_LIST}{text[found.end() :]}" if found else text


def _filter(text: str) -> str:
    return "" if starts(r"(?:anything|something|any|much|a lot)\b", text) else item(text)


def _change_asked(marked: str, now: datetime) -> Route | None:
    command = as_command(marked)
    if first_of(_CLEAR, command):
        return to_tool("todo", "empties the list", action="clear")
    if found := first_of(_CHANGE, command):
        when, rest = split_when(found["new"], now)
        new = {"due": when} if when and not item(rest) else {"new_text": item(found["new"])}
        return to_tool("todo", "changes an item", is_sure=True, action="change", text=item(found["text"]), **new)
    for action, patterns in (("finish", _FINISH), ("remove", _REMOVE)):
        if found := first_of(patterns, command):
            named = found["text"] or found.groupdict().get("out") or ""
            return to_tool("todo", f"a verb to {action} an item", action=action, text=item(named))
    if starts(SHOW + r" (?!.* (?:on|to) §)|.*\b(?:if|whether|what)\b.*§", command) and not starts(
        "add|put|make", command
    ):
        return None
    if found := first_of(_ADD, command) or whole(_ADD[-1], marked):
        return addition(found["text"], found.groupdict().get("after") or "", now)
    if found := whole(r"i(?:'d| would)? (?:need|want|like) (?!to )(.+) on §", marked):
        return addition(found[1], "", now)
    return None


def addition(words: str, after: str, now: datetime) -> Route:
    lead = r"^\W*(?:(?:that )?i (?:need|have) to|(?:the|an?) (?:chore|task|item|job) (?:of|to|called))\b"
    words = item(without(lead, words)) or without(r"^\W*(?:to\b)?", after)
    due, rest = split_when(words, now)
    due = without(r"^(?:due )?(?:by|before|for|due)\b", due or split_when(with_plain_time(after), now)[0])
    text = item(without(r"\b(?:by|before|for|due)$", rest) if due else words)
    return to_tool("todo", "a verb to add an item", action="add", text=text, due=due)
