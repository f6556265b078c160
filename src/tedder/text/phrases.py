"""Find a phrase in text, however its letters, spaces and apostrophes are written."""

import re
import unicodedata
from bisect import bisect_right
from itertools import accumulate

from tedder.core.regex import regex
from tedder.text.language import ENGLISH, FUNCTION_WORDS, STEMMERS
from tedder.text.sentences import Span
from tedder.text.terms import ACCENTS, LONGEST_TERM, PLAIN_LETTERS, UNSPACED, stem
from tedder.text.word_forms import singular

_LETTER = rf"(?:[^\W_{UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"
_TOKEN = regex(rf"{_LETTER}+|[\s_]+|.")
_WORD_START = regex(_LETTER)
_UNSPACED_START = regex(f"[{UNSPACED}]")
_ALIKE = {chr(code): plain for code, plain in PLAIN_LETTERS.items()}
_ALIKE |= dict.fromkeys("’‘ʼ´`′", "'") | dict.fromkeys("“”„", '"') | dict.fromkeys("‐‑", "-")
_PLURAL_ENDINGS = "s es ies ves zes en ren i a ices ice eese eet eeth eople".split()
_ENDINGS_ELSEWHERE = {"de": "s es e en n er ern", "nl": "s en", "fr": "s x"}


class _Folding(dict[int, str]):
    """For ``str.translate``. Going by the character lets a match be traced back to the text."""

    def __missing__(self, code: int) -> str:
        plain = _ALIKE.get(chr(code)) or ACCENTS.sub("", unicodedata.normalize("NFKD", chr(code))).casefold()
        self[code] = "".join(_ALIKE.get(each, each) for each in unicodedata.normalize("NFC", plain))
        return self[code]


_FOLDING = _Folding()


def fold(text: str) -> str:
    return text.translate(_FOLDING)


class Phrase:
    """Whole words. Unless ``literal``, each may be singular or plural, and a hyphen is as good as a space."""

    def __init__(self, phrase: str, literal: bool, language: str) -> None:
        folded = fold(unicodedata.normalize("NFC", phrase)).strip()
        tokens = _TOKEN.findall(folded if literal else folded.removesuffix("'s") or folded)
        forms = {word: [word] if literal else _forms(word, language) for word in tokens if _WORD_START.match(word)}
        indexed = [word for word in forms if word.isascii() and word.isalpha() and len(word) < LONGEST_TERM - 3]
        self.terms = {stem(form, language) for form in forms[max(indexed, key=len)]} if indexed else set()
        """A passage has one of these if the longest word stands in it. Empty where the index cannot tell."""
        self.is_one_word = len(tokens) == 1
        pattern = "".join(_pattern(tokens, n, forms, literal) for n in range(len(tokens)))
        if tokens and _WORD_START.match(tokens[0]):
            pattern = rf"(?<!{_LETTER})" + (r"(?<!\d[.,])" if tokens[0][0].isdigit() else "") + pattern
        if tokens and _WORD_START.match(tokens[-1]):
            pattern += (
                rf"(?!{_LETTER}|'t\b)" + (r"(?![.,]\d)" if tokens[-1][-1].isdigit() else "") + rf"(?:'s(?!{_LETTER}))?"
            )
        self._pattern = re.compile(pattern or "(?!)")

    def spans(self, text: str) -> list[Span]:
        spans = [match.span() for match in self._pattern.finditer(fold(text))]
        if not spans or all(len(_FOLDING[ord(each)]) == 1 for each in set(text)):
            return spans
        ends = list(accumulate(len(_FOLDING[ord(each)]) for each in text))
        return [(bisect_right(ends, start), bisect_right(ends, end)) for start, end in spans]


def _pattern(tokens: list[str], n: int, forms: dict[str, list[str]], literal: bool) -> str:
    token, following = tokens[n], "".join(tokens[n + 1 : n + 2])
    if token in forms:
        return f"(?:{'|'.join(map(re.escape, forms[token]))})"
    joins_words = n > 0 and tokens[n - 1] in forms and following in forms
    if token.isspace() or (token == "-" and joins_words and not literal):
        # Stars and underscores mark emphasis.
        return r"[\s*_]++" if literal or not joins_words else r"(?:[\s*_]++|-\s*+)"
    if token == "." and following.isspace() and not literal:
        return r"\.?"
    may_wrap = following.strip() and (token == "-" or _UNSPACED_START.match(token))
    return re.escape(token) + (r"(?:\n[ \t]*)?" if may_wrap else "")


def _forms(word: str, language: str) -> list[str]:
    small_words = FUNCTION_WORDS.get(language, frozenset())
    if len(word) < 2 or not word.isalpha() or word in small_words:
        return [word]
    forms = _stem_forms(word, language) if language in STEMMERS and language != ENGLISH else _english_forms(word)
    return sorted({word} | (forms - small_words), key=lambda form: (-len(form), form))


def _english_forms(word: str) -> set[str]:
    base = singular(word)
    tried = (base[: len(base) - cut] + ending for cut in range(min(6, len(base))) for ending in _PLURAL_ENDINGS)
    forms = {base, *(form for form in tried if singular(form) == base)}
    if word.endswith(("s", "o", "z")):
        forms.add(word + "es")
    if len(word) > 6 and word.endswith(("man", "men")):
        forms |= {word[:-2] + "an", word[:-2] + "en"}
    return forms | ({base + "s"} if len(base) == 2 or base.endswith("u") else set())


def _stem_forms(word: str, language: str) -> set[str]:
    endings = ["", *_ENDINGS_ELSEWHERE.get(language, "s es").split()]
    tried = {word.removesuffix(old) + new for old in endings for new in endings}
    return {form for form in tried if stem(form, language) == stem(word, language)} | {word + "s"}
