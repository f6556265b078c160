"""Questions from sentences by rule: a date, a figure or a name is taken out and asked for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tedder.core.regex import regex
from tedder.store.passage import Passage
from tedder.text.date_codes import DATE
from tedder.text.language import ENGLISH, FUNCTION_WORDS, GERMAN

FEWEST_WORDS, MOST_WORDS = 7, 40
FEWEST_CUES = 3
LONGEST, LONGEST_CELL = 400, 60
FACTS, NOUNS, WORDS, ANYTHING = TIERS = range(4)
"""What is asked for, the best first. The last blanks a word even in a sentence that does not stand alone."""
BLANK = "____"

_NUMBER = r"\d+(?:[.,]\d+)*"
_ENDS_PHRASE = r"(?=[.,;]| (?:in|on|at|to|for|from|with|by|and|every|before|after|is|are|was|were|has|will)\b)"
_YEAR = r"(?:1\d|20)\d\d\b"
_MONEY = rf"[$€£]\s?{_NUMBER}(?: (?:million|billion))?|{_NUMBER}\s?(?:€|Euro\b|euros\b|dollars\b)"
_AFTER_WORD_OF_TIME = "|".join(rf"(?<=\b{word} )" for word in ("[Ii]n", "[Ss]ince", "until", "[Ss]eit", "Jahr", "von"))
_COUNT = rf"(?<=[a-zß] )(?!{_YEAR}){_NUMBER}"
_NAME = r"[A-Z][a-zà-ÿ]+(?: [A-Z][a-zà-ÿ]+){1,3}"
_GAPS = [
    (rf"(?<!\bthe\ )(?<!\ba\ )(?:{DATE.pattern})", re.I | re.X, "what date", "welchem Datum"),
    (_MONEY, 0, "how much", "wie viel"),
    (rf"{_NUMBER}\s?(?:%|percent\b|per cent\b|Prozent\b)", 0, "what percentage", "wie viel Prozent"),
    (rf"(?:{_AFTER_WORD_OF_TIME}){_YEAR}", 0, "what year", "wann"),
    (rf"{_COUNT}(?= [^\W\d]{{3,}}(?:s|en|e|er)\b)", 0, "how many", None),
    (rf"{_COUNT}(?= [A-ZÄÖÜ]\w{{2,}}(?:s|n|e|er)\b)", 0, None, "wie viele"),
    (rf"(?<=[a-z] ){_NAME}(?! and [A-Z]){_ENDS_PHRASE}", 0, "who or what", None),
]
"""A pattern and its flags, and the words that ask for it in English and German."""
_IDIOM = r"(?:result|other|same|left|right|rest|time|case|fact|whole|first|last|most|least|little|number|moment)\b"
_NOUNS = {
    ENGLISH: (
        regex(rf"\b(?:[Tt]he|[Aa]n?) (?!{_IDIOM})((?!\w+(?:ed|s) )[a-z]+ )?[a-z]{{4,}}(?<!ed){_ENDS_PHRASE}"),
        "what",
    ),
    GERMAN: (
        regex(r"^D(?:er|ie|as) [A-ZÄÖÜ]\w{3,}(?= (?:wird|werden|ist|sind|wurde|wurden|hat|darf|muss)\b)"),
        "wer oder was",
    ),
}
_ANY_WORD = regex(r"(?<=[^\W\d] )[^\W\d_]{6,}(?![\w'’-])|[\u4e00-\u9fff]{2}(?=。)")
_LEANS_ON_OTHERS = regex(
    r"^\W*(?:it|its|he|she|they|his|her|their|this|these|that|those|such|but|and|however|also|then|so|there|here|both|each"
    r"|others?|another|in addition|in other words|for (?:example|instance)|or|next|second|third|thus|hence|therefore"
    r"|er|sie|es|dies\w*|dabei|dort|danach|damit|dann|dazu"
    r"|außerdem|doch|aber|und)\b"
    r"|\b(?:above|below|following|this|these|former|latter|in question|figure|table|section|page"
    r"|dies\w+|oben|unten|folgend\w+|abbildung|tabelle|abschnitt|kapitel|(?:seite|satz|bemerkung|definition) \d+)\b",
    re.I,
)
_COLUMN_NAME = regex(r"[^\W\d]{2}|\d{4}|[A-Z]\d")
"""A figure's labels, which a PDF may give as a table, have none of these."""
_FORMULA = regex(r"[=<>|{}\u0370-\u03ff\u2190-\u22ff]")


class Pair(NamedTuple):
    question: str
    answer: str
    quote: str
    page: int | None
    line: int | None


def pairs_in(passage: Passage, language: str, tier: int) -> Iterator[Pair]:
    """At most one for each sentence or row."""
    for start, end in passage.sentences():
        quote, cells = " ".join(passage.body[start:end].split()), passage.part_at(start).cells
        asked = _from_row(passage, cells, language, tier) if cells else _from_sentence(quote, language, tier)
        if asked:
            yield Pair(*asked, quote, passage.page, passage.line_at(start))


def _from_row(passage: Passage, cells: list[str], language: str, tier: int) -> tuple[str, str] | None:
    """A row goes by its first cell with words, or else by its first cell and that column's name."""
    named = [(name.strip(), cell.strip()) for name, cell in zip(passage.columns, cells, strict=False)]
    if len(named) < 2 or not named[0][1]:
        return None
    key = next((cell for _, cell in named if re.search(r"[^\W\d]{2}", cell)), named[0][1])
    usable = [(name, cell) for name, cell in named[1:] if name and cell != key and _is_short_value(cell)]
    usable = [each for each in usable if tier == ANYTHING or _COLUMN_NAME.search(each[0])]
    if not usable:
        return None
    name, cell = usable[len(key) % len(usable)]
    if not any(map(str.isalpha, key)):
        key = f"{named[0][0]} {key}".strip()
    forms = {ENGLISH: f'What is listed under "{name}" for {key}?', GERMAN: f"Was ist bei {key} unter {name} angegeben?"}
    return forms.get(language, f"{key}, {name}: {BLANK}?"), cell


def _is_short_value(cell: str) -> bool:
    return len(cell) < LONGEST_CELL and any(map(str.isalnum, cell))


def _stands_alone(sentence: str, language: str) -> bool:
    words = sentence.split()
    is_whole = FEWEST_WORDS <= len(words) <= MOST_WORDS and sentence[0].isupper() and sentence[-1] == "."
    is_list_of_names = sum(word[0].islower() for word in words) < len(words) / 4
    has_formula = language in _NOUNS and _FORMULA.search(sentence)
    return is_whole and not (is_list_of_names or has_formula or _LEANS_ON_OTHERS.search(sentence))


def _from_sentence(sentence: str, language: str, tier: int) -> tuple[str, str] | None:
    if len(sentence) > LONGEST or not (tier == ANYTHING or _stands_alone(sentence, language)):
        return None
    for found, asking in _gaps(sentence, language, tier):
        if found is None or asking is None or sentence.count(found[0]) > 1:
            continue
        before, after = sentence[: found.start()], sentence[found.end() :].rstrip(".。")
        if asking == "who or what":
            if re.search(r" [A-Z]\w+ $", before):  # It would be only the end of a name.
                continue
            before = re.sub(r"\b(?:[Tt]he|[Aa]n?) $", "", before)
        cues = set(re.findall(r"\w{3,}", f"{before} {after}".lower())) - FUNCTION_WORDS.get(language, frozenset())
        if tier == ANYTHING or (len(cues) >= FEWEST_CUES and not re.match(r"[\w–-]", after)):
            question = f"{before}{asking}{after}?"
            return question[0].upper() + question[1:], found[0].rstrip(".")
    return None


def _gaps(sentence: str, language: str, tier: int) -> list[tuple[re.Match[str] | None, str | None]]:
    """In a language that the rules do not know, a blank asks."""
    if tier == FACTS:
        return [
            (re.search(pattern, sentence, flags), {ENGLISH: english, GERMAN: german}.get(language, BLANK))
            for pattern, flags, english, german in _GAPS
        ]
    if tier == NOUNS:
        return [(_NOUNS[language][0].search(sentence), _NOUNS[language][1])] if language in _NOUNS else []
    # A capital marks a name or a German noun, which make better answers than other words.
    words = _ANY_WORD.finditer(sentence)
    return [(max(words, key=lambda word: (word[0][0].isupper(), len(word[0])), default=None), BLANK)]
