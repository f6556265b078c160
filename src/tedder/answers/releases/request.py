"""What a question about versions asks for."""

import re
from dataclasses import dataclass
from typing import Literal

from tedder.core.regex import regex
from tedder.search.question import meaningful_words
from tedder.text.language import ENGLISH
from tedder.text.versions import Release, releases_in

Kind = Literal["latest", "date", "changes", "range", "origin"]

_LATEST = regex(
    r"\b(?:latest|newest|current|most recent|last)\b(?: [\w-]+){0,2}? (?:version|release|update)\b"
    r"|\b(?:version|release) is (?:the )?(?:latest|newest|current|most recent)\b|^\W*what(?:'s|s| is) new\b[^\d]*$",
    re.IGNORECASE,
)
_WHEN = regex(
    r"\bwhen\b.*\b(?:released?|out|published|shipped|ship)\b|\brelease date\b|\b(?:what|which) (?:date|day)\b", re.I
)
_CHANGES = regex(
    r"\b(?:new|chang\w+|fix\w*|add\w*|remov\w+|deprecat\w+|breaking|features?|notes|improve\w+|differen\w+|bring|brought"
    r"|introduc\w+|happened|bugs?|miss\w*|broke)\b|\bwhat(?:'s|s| is| was) in\b",
    re.IGNORECASE,
)
_DEED = r"(?:add|introduc|fix|remov|drop|deprecat|support|land|arriv|appear|br[io]u?n?g|stabili|g[eo]t|start|came)\w*"
_ORIGIN = regex(
    rf"\b(?:which|what) (?:[\w-]+ )?(?:version|release)\b(?! (?:of|do i|am i|is (?:required|needed)|should)\b)"
    rf".*\b{_DEED}"
    r"|\b(?:since|from|as of) (?:which|what) (?:version|release)\b"
    r"|^\W*when (?:was|were|did) .*\b(?:add(?:ed)?|introduced?|deprecated?)\b",
    re.IGNORECASE,
)
_SINCE = regex(r"\b(?:since|after|upgrad\w+ from)\b", re.IGNORECASE)
_FRAME = frozenset(
    """version versions release releases released latest newest current recent last most stable update new whats change
    changes changed changelog notes date day came come out publish published ship shipped happened list show tell give
    since upgrade upgrading difference different bring brought first get got v exactly summarise summarize summary
    number available anything things stuff going go""".split()
)


@dataclass(frozen=True)
class Request:
    """``words`` are those that neither frame it nor are its versions."""

    kind: Kind
    releases: list[Release]
    words: list[str]
    is_of_the_latest: bool


def request_in(question: str) -> Request | None:
    releases, is_latest = releases_in(question), bool(_LATEST.search(question))
    rest = question
    for each in releases:
        rest = re.sub(rf"v?{re.escape(each.name)}(?:\.x)?", " ", rest, count=1)
    releases += releases_in(re.sub(r"(?<=\d)\.x\b", "", question)) if not releases else []
    words = [
        each for each in meaningful_words(rest, ENGLISH) if each not in _FRAME and not each.isdigit() and each != "x"
    ]
    kind: Kind
    if _ORIGIN.search(question) and not is_latest:
        kind, words = "origin", meaningful_words(question, ENGLISH)
    elif not (releases or is_latest):
        return None
    elif _WHEN.search(question):
        kind = "date"
    elif not _CHANGES.search(question):
        kind = "changes" if releases else "latest"
        if releases and words:
            return None
    else:
        kind = "range" if len(releases) + is_latest == 2 or (releases and _SINCE.search(question)) else "changes"
    return Request(kind, releases, words, is_latest)
