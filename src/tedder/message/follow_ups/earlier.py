"""The exchange that a follow-up leans on, and the parts of it that can be taken over."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from tedder.core.answer import without_markers
from tedder.core.regex import regex
from tedder.text.english import BELOW_TWENTY
from tedder.text.word_forms import is_plural

ValuesLike = Callable[[str, str], list[str]]
"""From a value and a question, to the values that stand in the same field of a table."""

MOST_NAMES = 10
AUXILIARY = r"(?:is|are|was|were|do|does|did|have|has|had|can|will|must|should)"
PREPOSITION = r"(?:in|on|at|for|to|from|by|with|without|before|after|since|during|between|over|under|above|below|of)"
COUNT = rf"(?:\d{{1,3}}|{'|'.join(BELOW_TWENTY[1:])}|twenty)"
TIME_UNIT = r"(?:day|week|month|quarter|year)"
OPPOSITES = {
    "top": "bottom", "best": "worst", "highest": "lowest", "most": "least", "largest": "smallest",
    "biggest": "smallest", "greatest": "lowest", "longest": "shortest", "heaviest": "lightest", "busiest": "quietest",
    "dearest": "cheapest",
}  # fmt: skip
"""From each high end to its low one."""
EXTREME = rf"(?:{'|'.join(dict.fromkeys([*OPPOSITES, *OPPOSITES.values()]))}|fewest)"
RANKING = regex(rf"(?<!\bat )\b{EXTREME}\b", re.I)
FIGURE = regex(r"\b(?:total|sum|average|mean|median|maximum|minimum)\b", re.I)
COUNTING = regex(r"(?:how many|(?:what(?:'s| is| was) )?(?:the )?(?:total )?(?:number|count) of|count) ", re.I)
OPENING = regex(rf"(?:(?:what's|what {AUXILIARY}|how much(?: {AUXILIARY})?|show|give|list|me|us|the|our) )*", re.I)

_LISTING = regex(rf"(?:(?:which|what)(?! {AUXILIARY}\b)|list|name|show(?: me)?|give me|who (?:are|were)) ", re.I)
_SHARE = regex(r"what (?:share|percentage|percent|proportion|fraction) ", re.I)
_GROUP = regex(
    rf",? (?:(?:split|grouped|broken down) )?(?<!sorted )(?<!ordered )(?<!divided )(?<!multiplied )"
    rf"(?:by|per|(?:for|in) each) (?P<name>.+?)(?= (?:{PREPOSITION}|{AUXILIARY}|last|this|where|that|sorted)\b|,|$)"
)
_VERB = regex(rf" (?={AUXILIARY} )")


@dataclass(frozen=True)
class Earlier:
    question: str
    """It stands alone."""
    answer: str
    today: date
    values_like: ValuesLike

    @property
    def stem(self) -> str:
        return self.question.rstrip("?.! ")

    @property
    def is_ranking(self) -> bool:
        return bool(RANKING.search(self.question))

    def holds(self, value: str) -> bool:
        """Whether a table has this value."""
        return bool(self.values_like(value, self.question))

    def group(self) -> re.Match[str] | None:
        """Its "by month". "By Ada" and "by card" name a value, and so no group."""
        found = [each for each in _GROUP.finditer(self.stem) if each["name"][0].islower()]
        return next((each for each in reversed(found) if not self.holds(each["name"])), None)

    def ungrouped(self) -> str:
        group = self.group()
        return self.stem[: group.start()] + self.stem[group.end() :] if group else self.stem

    def things(self) -> str | None:
        """What it counted or listed, as a noun phrase."""
        stem = self.ungrouped()
        opening = COUNTING.match(stem) or _LISTING.match(stem)
        if not opening or self.is_ranking or _SHARE.match(stem) or FIGURE.search(stem, opening.end()):
            return None
        rest = re.sub(r"^(?:(?:of|all|the|our) )+", "", stem[opening.end() :], flags=re.I)
        rest = re.sub(r" (?:(?:are|were) there|do we have)\b| in (?:total|all)$|,? sorted by .*", "", rest)
        noun, *clause = _VERB.split(rest, maxsplit=1)
        if not clause or re.search(r"\b(?:that|who|whose|where)\b", noun):
            return f"the {rest}"
        return f"the {noun} that {_as_statement(clause[0])}"

    def rows(self, noun: str = "rows") -> str | None:
        """The same, or else what its figure was taken over."""
        if things := self.things():
            return things
        stem = self.ungrouped()
        tail = re.search(rf" ({PREPOSITION}) (?:all |the |our )*(.+)", re.sub(r"(?i)\bsum of\b", "total", stem))
        if not tail or self.is_ranking or _SHARE.match(stem):
            return None
        is_a_noun = tail[1] in ("of", "for", "on") and any(map(_is_plural_noun, tail[2].split()[:2]))
        return f"the {tail[2]}" if is_a_noun and noun == "rows" else f"the {noun}{tail[0]}"

    def names(self) -> list[str]:
        """Those that the answer gave, unless they are too many to repeat."""
        lines = [each for each in without_markers(self.answer).split("\n") if not each.endswith(":")]
        listed = [each[2:] for each in lines if each.startswith("- ")]
        items = listed or re.split(r", (?=\D)", lines[0] if lines else "")
        names = [re.sub(r"(?:: | \(|, )\W{0,2}\d.*|\.$", "", each).strip() for each in items]
        are_names = all(re.search(r"[^\W\d]", each) and len(each.split()) <= 6 for each in names)
        return names if are_names and len(names) <= MOST_NAMES else []


def _is_plural_noun(word: str) -> bool:
    return word.islower() and is_plural(word)


def _as_statement(clause: str) -> str:
    """ "did we take" as "we did take", and "did Ada do" as "Ada did"."""
    clause = re.sub(rf"^({AUXILIARY}) (we|I|you) ", r"\2 \1 ", clause)
    return re.sub(r"^(do|does|did) (.+?) do\b", r"\2 \1", clause)
