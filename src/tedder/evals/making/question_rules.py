"""Questions from sentences by rule: a date, a figure or a name is taken out and asked for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tedder.core.dates import DATE
from tedder.core.language import ENGLISH, FUNCTION_WORDS, GERMAN
from tedder.store.passage import Passage

FEWEST_WORDS, MOST_WORDS = 7, 40
FEWEST_CUES = 3
LONGEST = 400
LAST_TIER = 2
BLANK = "____"

_NUMBER = r"\d+(?:[.,]\d+)*"
_ENDS_PHRASE = r"(?=[.,;]| (?:in|on|at|to|for|from|with|by|and|every|before|after|is|are|was|were|has|will)\b)"
_GAPS = [
    (DATE.pattern, re.I | re.X, "what date", "welchem Datum"),
    (
        rf"[$€£]\s?{_NUMBER}(?: (?:million|billion))?|{_NUMBER}\s?(?:€|Euro\b|euros\b|dollars\b)",
        0,
        "how much",
        "wie viel",
    ),
    (rf"{_NUMBER}\s?(?:%|percent\b|per cent\b|Prozent\b)", 0, "what percentage", "wie viel Prozent"),
    (
        r"(?:(?<=\b[Ii]n )|(?<=\b[Ss]ince )|(?<=\b[Ss]eit )|(?<=\bJahr )|(?<=\buntil ))(?:1\d|20)\d\d\b",
        0,
        "what year",
        "wann",
    ),
    (rf"(?<=[a-zß] ){_NUMBER}(?= [^\W\d]{{3,}}(?:s|en|e|er)\b)", 0, "how many", "wie viele"),
    (rf"(?<=[a-z] )[A-Z][a-zà-ÿ]+(?: [A-Z][a-zà-ÿ]+){{1,3}}{_ENDS_PHRASE}", 0, "who or what", None),
]
"""A pattern and its flags, and the words that ask for it in English and German."""
_NOUNS = {
    ENGLISH: (re.compile(rf"\b(?:[Tt]he|[Aa]n?) ((?!\w+(?:ed|s) )[a-z]+ )?[a-z]{{4,}}{_ENDS_PHRASE}"), "what"),
    GERMAN: (
        re.compile(r"^D(?:er|ie|as) [A-ZÄÖÜ]\w{3,}(?= (?:wird|werden|ist|sind|wurde|wurden|hat|darf|muss)\b)"),
        "wer oder was",
    ),
}
_ANY_WORD = re.compile(r"(?<=[^\W\d] )[^\W\d_]{6,}(?![\w'’-])|[\u4e00-\u9fff]{2}(?=。)")
_LEANS_ON_OTHERS = re.compile(
    r"^\W*(?:it|its|he|she|they|his|her|their|this|these|that|those|such|but|and|however|also|then|so|there|here|both|each"
    r"|other|another|in addition|for example|er|sie|es|dies\w*|dabei|dort|danach|damit|dann|dazu"
    r"|außerdem|doch|aber|und)\b"
    r"|\b(?:above|below|following|this|these|former|latter|figure|table|section|page|dies\w+|oben|unten|folgend\w+)\b",
    re.I,
)


class Pair(NamedTuple):
    question: str
    answer: str
    quote: str
    page: int | None
    line: int | None


def pairs_in(passage: Passage, language: str, tier: int) -> Iterator[Pair]:
    """At most one for each sentence or row. Tier 0 asks for figures and names, 1 for nouns, and 2 blanks any word."""
    for start, end in passage.sentences():
        quote, cells = " ".join(passage.body[start:end].split()), passage.part_at(start).cells
        asked = _from_row(passage, cells, language) if cells else _from_sentence(quote, language, tier)
        if asked:
            yield Pair(*asked, quote, passage.page, passage.line_at(start))


def _from_row(passage: Passage, cells: list[str], language: str) -> tuple[str, str] | None:
    named = [(name.strip(), cell.strip()) for name, cell in zip(passage.columns, cells, strict=False)]
    if len(named) < 2 or not named[0][1]:
        return None
    usable = [(name, cell) for name, cell in named[1:] if name and 0 < len(cell) < 60 and cell != named[0][1]]
    if not usable:
        return None
    (name, cell), key = usable[len(named[0][1]) % len(usable)], named[0][1]
    forms = {ENGLISH: f"What is the {name} of {key}?", GERMAN: f"Was ist bei {key} unter {name} angegeben?"}
    return forms.get(language, f"{key}, {name}: {BLANK}?"), cell


def _from_sentence(sentence: str, language: str, tier: int) -> tuple[str, str] | None:
    is_whole = FEWEST_WORDS <= len(sentence.split()) <= MOST_WORDS and sentence[0].isupper() and sentence[-1] == "."
    if len(sentence) > LONGEST or (tier < LAST_TIER and (not is_whole or _LEANS_ON_OTHERS.search(sentence))):
        return None
    for found, asking in _gaps(sentence, language, tier):
        if found is None or asking is None or sentence.count(found[0]) > 1:
            continue
        before, after = sentence[: found.start()], sentence[found.end() :].rstrip(".。")
        cues = set(re.findall(r"\w{3,}", f"{before} {after}".lower())) - FUNCTION_WORDS.get(language, frozenset())
        if tier == LAST_TIER or (len(cues) >= FEWEST_CUES and not re.match(r"[\w–-]", after)):
            before = re.sub(r"\b(?:[Tt]he|[Aa]n?) $", "", before) if asking == "who or what" else before
            question = f"{before}{asking}{after}?"
            return question[0].upper() + question[1:], found[0].rstrip(".")
    return None


def _gaps(sentence: str, language: str, tier: int) -> list[tuple[re.Match[str] | None, str | None]]:
    """In a language that the rules do not know, a blank asks."""
    if tier == LAST_TIER:
        return [(max(_ANY_WORD.finditer(sentence), key=lambda word: len(word[0]), default=None), BLANK)]
    if tier:
        return [(_NOUNS[language][0].search(sentence), _NOUNS[language][1])] if language in _NOUNS else []
    return [
        (re.search(pattern, sentence, flags), {ENGLISH: english, GERMAN: german}.get(language, BLANK))
        for pattern, flags, english, german in _GAPS
    ]
