"""The ways in which one expected answer may be given."""

import re

from tedder.core.regex import regex

_ASIDE = regex(r"\(([^()]*)\)")
_NICKNAME = regex(r'(?<=\w )["“](\w+)["”](?= [A-Z])')
_NAME = r"[A-Z][\w.'-]*(?: (?:(?:of|the|de|van|von) )*[A-Z][\w.'-]*)*"
# "the Welsh poet Dylan Thomas": what comes before the name only describes it.
_DESCRIBED_NAME = regex(rf"(?:[\w-]+ ){{0,4}}?([a-z-]{{3,}}) (?:the )?({_NAME})")
# "Leeds beat York" describes no one: a name opens it, and the word before the other names no calling.
_STATEMENT = regex(
    r"(?!(?:The|An?) |\w+(?:an|sh|ese|ch) )(?:[A-Z][\w.'-]* )+(?:[a-z-]+ )*[a-z-]+"
    r"(?<![eo]r)(?<!ist)(?<!ian)(?<!ess)(?<!man)(?<![ae]nt) [A-Z]"
)
_NOT_A_DESCRIPTION = frozenset(
    """and not nor for from with without before after near than under over into against except between outside
    the van von der den del bin und nicht vor nach""".split()
)
# Not US itself, which would be found in "ask us". It is matched as initials.
_ALIASES = dict.fromkeys(("US", "USA", "United States", "United States of America"), ("USA", "United States"))
_ALIASES |= dict.fromkeys(("UK", "United Kingdom"), ("UK", "United Kingdom"))
MOST_WORDS = 12


def variants(expected: str, asks_who: bool) -> list[str]:
    """The expected answer itself comes first."""
    found = [expected]
    if len(expected.split()) <= MOST_WORDS and len(expected) < 200:
        bare = " ".join(_NICKNAME.sub("", _ASIDE.sub("", expected)).split())
        found += [bare, *(aside for aside in _ASIDE.findall(expected) if aside.isalpha() and aside.isupper())]
        if len(options := re.split(r",? (?:or|oder) ", bare)) == 2 and not re.search(r"\d|\b(?:more|less)\b|,", bare):
            found += options
        if asks_who and (name := _DESCRIBED_NAME.fullmatch(bare)) and _NOT_A_DESCRIPTION.isdisjoint(bare.split()[1:-1]):
            found += [] if _STATEMENT.match(bare) else [name[2]]
        found += _ALIASES.get(re.sub(r"^[Tt]he |\.", "", bare), ())
    return list(dict.fromkeys(filter(None, found)))
