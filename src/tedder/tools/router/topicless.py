"""Questions that name no topic, such as "what was I meant to do today?".

The files cannot answer those, so they are about the user's own list or reminders, whatever the order of the words.
"""

import re

from tedder.tools.router.phrases import QUESTION, SHOW, has, starts
from tedder.tools.router.route import Route, to_tool

_PLAIN = frozenset(
    "a an the this that those these it its there any all some anything something everything else other what whats "
    "which how many much if whether when i im ive id me my myself you your s m ve d ll re t is are was were am be been "
    "being do does did doing done have has had got get gotten go going can could should must would will to of for on "
    "in at up out off about with and so not yet still already again left next first now later earlier before today "
    "tomorrow tonight day week weekend morning afternoon evening monday tuesday wednesday thursday friday saturday "
    "sunday thing things stuff item items kind sort list need needs needed want wanted wanting supposed meant plan "
    "planned plans trying tried ask asked tell told say said know let show read give hear see check look back over "
    "through aloud please help make made set put wrote written down saved keep bear mind sure care take finish "
    "complete accomplish accomplished tackle remain remains remaining outstanding pending current currently upcoming "
    "task tasks chore chores errand errands remind reminded reminding reminder reminders remember remembering recall "
    "forget forgot forgotten forgetting don didn dont didnt shouldn important exactly previously recently "
    "last one they them inform every each docket agenda lined coming waiting due way gotta right jobs job".split()
)
_HERE_AND_NOW = frozenset("i me my im ive today tomorrow tonight reminder reminders left".split())
_REMEMBERING = r"\b(?:remind(?:ed|ing|ers?)|to remind|(?:to|be|should i) (?:remember\w*|recall)|forget\w*|in mind)\b"
_DUTY = (
    r"\b(?:tasks?|chores?|errands?|jobs|docket|(?:for me|gotta|need\w*|have|got|supposed|meant|left|plan\w*|"
    r"should i|must i)\b.*"
    r"\b(?:do|doing|done|finish|complete|accomplish\w*|tackle|care of)|"
    r"(?:i have|i got|planned|pending|outstanding)(?: going on| on| left| lined up)? (?:for )?(?:today|tomorrow|"
    r"tonight|this \w+))\b"
)


def topicless_route(text: str) -> Route | None:
    words = re.findall(r"[^\W_]+", text.lower())
    if not _PLAIN.issuperset(words) or _HERE_AND_NOW.isdisjoint(words):
        return None
    asks = starts(
        rf"{QUESTION}|{SHOW}\b|let me|remind me|inform|.*, what\b|i (?:\w+ ){{0,2}}(?:know|hear|see|forgot)\b", text
    )
    # "What do I need to do that?" and "how do I do it?" follow up on an answer.
    if not asks or has(
        r"^(?:how(?! m)|when)|\b(?:do|for|about|with|before|finish|complete) (?:it|that|this|those|so)$", text
    ):
        return None
    if has(r"\b(?:is|are|was|were|do) (?:\w+ )?reminders?(?: for| about)?$", text) and len(words) < 5:
        return None
    if has(_REMEMBERING, text):
        return to_tool("schedule", "asks what was to be remembered", action="list")
    if has(_DUTY, text) and not has(r"^(?:do|should|did) i (?:have|need) to\b|^what should i do(?: next| now)?$", text):
        return to_tool("todo", "asks what is left to do", action="list")
    return None
