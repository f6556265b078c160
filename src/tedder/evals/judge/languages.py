"""What the judge must know of languages other than English: how they deny, agree, count and give dates."""

import re

from text_to_num import alpha2digit

from tedder.core.regex import regex
from tedder.text.language import ENGLISH, FUNCTION_WORDS, GERMAN, UNKNOWN, detect_language

HAN = "\u3400-\u9fff"
KANA = "\u3040-\u30ff"

DENIES_LAST = (
    "ではな(?:く|い|かった)て?|ではありません|じゃな(?:く|い)て?|でなく|ません|(?<![少危])な(?:い|かった)"
    "|아니[가-힣]{0,2}|아닙니다|아닌|않[가-힣]{0,3}"
)
"""Negations that follow what they deny, in scripts that are cut into single characters."""
_DENIES_NEXT = "并非|並非|而非|不是|没有?|沒有?|不(?![仅僅但过過错錯同少久断斷到只管超低动動])|ไม่(?:ใช่)?"
PARTICLES = f"{DENIES_LAST}|{_DENIES_NEXT}|而是|但是|แต่|いいえ|はい"
WORDS_DENYING_LAST = frozenset({"degil", "degildir", "नहीं"})
TURNS = frozenset(
    "mais sino pero ma bensi maar mas utan tylko lecz ale nybrz vaan mutta hanem ama tetapi melainkan а но αλλα بل אלא "
    "बल्कि 而是 但是 แต่".split()
)
# Without accents, as the judge reads them.
_MEANINGS = {
    "no": "nao nee nein nej ei нет ні οχι hayir いいえ",
    "not": """pas ni jamais aucun aucune nunca nem nessun nessuno niet geen nooit inte ikke neni nikoli nincs bukan
        tidak khong не ни δεν ليس ليست لا لم לא""",
    "yes": "oui si sim tak ano evet kylla igen да так ναι はい",
}
_AMBIGUOUS = {"non": "no", "nu": "no", "sans": "without", "sin": "without", "senza": "without", "zonder": "without"}
_IN_ENGLISH = {word: meaning for meaning, words in _MEANINGS.items() for word in words.split()} | _AMBIGUOUS
_ALSO_ENGLISH = frozenset([*_AMBIGUOUS, "ni", "nee", "ei", "si", "sim", "tak", "ano", "nem"])
_PARTICLE = regex(f"{DENIES_LAST}|{_DENIES_NEXT}")
_ELISION = regex(r"\b(?:[cdjlmnst]|(?:jus|lors|puis)?qu|(?:d[ae]|a|ne|su)ll|un)'(?=\w)", re.IGNORECASE)
_NO_LONGER = regex(r"\b(n(?:'|e )\w+) plus\b(?! d[e']| qu)", re.IGNORECASE)
_NUMBER_WORDS = frozenset("fr es it nl pt".split())
_MONTH_NAMES = """January janvier enero gennaio janeiro januari | February fevrier febrero febbraio fevereiro februari
    | March mars marzo marco maart | April avril abril aprile | May mai mayo maggio maio mei
    | June juin junio giugno junho | July juillet julio luglio julho | August aout agosto augustus
    | September septembre septiembre settembre setembro | October octobre octubre ottobre outubro
    | November novembre noviembre novembro | December decembre diciembre dicembre dezembro"""
_MONTHS = {name: english for english, *names in map(str.split, _MONTH_NAMES.split("|")) for name in names}
_DATE = regex(
    rf"(?:\b(\d\d?)(?:er|o)? (?:de )?)?\b({'|'.join(_MONTHS)})\b(?: (?:del? )?(?=\d{{4}})|(?(1)|(?!)))", re.IGNORECASE
)
_HAN_DATE = regex(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日号일]")
_CASE_ENDING = regex(r"(?<=\w{3})'(?=[a-z]{1,5}\b)")


def language_of(question: str, answer: str) -> str:
    """The language to read both in. A short question may have just one word to go by."""
    # "No" is a word of too many languages to tell one.
    found = [detect_language(re.sub(r"(?i)\bno\b", "", text[:1000]), UNKNOWN) for text in (answer, question)]
    if other := next((each for each in found if each not in (ENGLISH, UNKNOWN)), None):
        return other
    if ENGLISH in found:
        return ENGLISH
    for text in (question, answer):
        words = set(re.findall(r"\w\w+", text[:1000].lower()))
        best = max(FUNCTION_WORDS, key=lambda language: len(words & FUNCTION_WORDS[language]))
        if words & FUNCTION_WORDS[best]:
            return best
    return UNKNOWN


def in_english(word: str, language: str) -> str | None:
    """The English for a folded word that denies or agrees. It may be a word of another language than the text's."""
    if _PARTICLE.fullmatch(word) or word in WORDS_DENYING_LAST:
        return "not"
    is_foreign = language not in (ENGLISH, GERMAN)
    return _IN_ENGLISH.get(word) if is_foreign or word not in _ALSO_ENGLISH else None


def respelt(text: str, language: str) -> str:
    """The text with dates and numbers as the judge reads them, and words parted from clitics: d'Orléans, Ankara'da."""
    text = _HAN_DATE.sub(r" \1-\2-\3 ", text)
    if language == ENGLISH:
        return text
    if language == GERMAN:
        return _CASE_ENDING.sub(" ", text)
    if language == "pt":
        text = re.sub(r"(?i)\bno\b", "em", text)  # It means "in the".
    if language in _NUMBER_WORDS:
        text = alpha2digit(text, language, 2)  # "Un" is also an article.
    text = _DATE.sub(
        lambda date: f"{date[1] or ''} {_MONTHS.get(date[2].lower(), date[2])} ", _NO_LONGER.sub(r"\1 pas", text)
    )
    return _CASE_ENDING.sub(" ", _ELISION.sub("", text))
