"""The few German statements and questions that are understood."""

from tedder.message.claims.claim import Claim, Wanted
from tedder.message.claims.lexicon import ASKING
from tedder.message.claims.phrase import Phrase

_NOW = r"(?:(?:jetzt|nun|gerade|inzwischen|seit \S+) )?"
_VALUE = r"(?P<value>\S+(?: (?!und |nicht)\S+){0,2}?)"
_SETTLES = {
    "home": (
        rf"ich (?:wohne|lebe) {_NOW}(?P<no>nicht (?:mehr )?)?in {_VALUE}",
        rf"ich bin {_NOW}nach {_VALUE} (?:um)?gezogen",
        rf"ich in {_VALUE} (?:wohne|lebe)",
    ),
    "employer": (rf"ich arbeite {_NOW}(?P<no>nicht (?:mehr )?)?bei {_VALUE}", rf"ich bei {_VALUE} arbeite"),
    "job": (rf"ich arbeite {_NOW}als {_VALUE}",),
    "name": (rf"(?:ich hei(?:ß|ss)e|mein name ist|nenne? mich) {_VALUE}",),
    "origin": (rf"ich komme aus {_VALUE}",),
    "age": (r"ich bin (?P<value>\d+) jahre alt",),
}
_ASKS_FOR = {
    "home": r"wo (?:wohne|lebe) ich(?: jetzt)?",
    "employer": r"wo arbeite ich(?: jetzt)?",
    "name": r"wie hei(?:ß|ss)e ich",
    "origin": r"woher komme ich",
    "age": r"wie alt bin ich",
}


def tells(phrase: Phrase) -> bool:
    opening = r"ich (?:wohne|lebe|arbeite|hei(?:ß|ss)e|komme|mag|liebe|hasse|bin(?! auf der suche| nicht sicher))"
    return phrase.opens(rf"{opening}|mein name ist|nenne? mich") and not phrase.has(ASKING)


def claim_of(phrase: Phrase, text: str, speaker: str) -> Claim | None:
    if phrase.at(0) not in ("ich", "mein", "nenn", "nenne"):
        return None
    for attribute, patterns in _SETTLES.items():
        for pattern in patterns:
            if found := phrase.fits(pattern):
                return Claim("fact", text, f"{speaker}|{attribute}", found["value"].text, bool(found.get("no")))
    return Claim("preference" if phrase.at(1) in ("mag", "liebe", "hasse") else "fact", text)


def wanted(phrase: Phrase, speaker: str) -> list[Wanted]:
    return [Wanted(f"{speaker}|{attribute}") for attribute, pattern in _ASKS_FOR.items() if phrase.fits(pattern)]
