"""Turn text into terms: no letter case, accents or inflection."""

import re
import string
import threading
import unicodedata
from functools import lru_cache
from pathlib import PurePath

import Stemmer

from tedder.core.regex import regex
from tedder.text.date_codes import with_date_codes
from tedder.text.language import STEMMERS

LONGEST_TERM = 60

ACCENTS = regex("[\u0300-\u036f\u00ad\u200b-\u200d]")
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = regex(rf"([{UNSPACED}]+)|((?:[^\W_{UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+)")
_PIECE = regex(r"\d+|[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ONLY_DIGITS = regex(r"[-0-9*:/#()\[\]]{1,40}[.,]?")
_DIGITS = regex("[0-9]+")
THOUSANDS = regex(r"(?<=\d)[,.'’](?=\d{3}(?!\d))")
PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
_stemmers = threading.local()  # A stemmer must not be shared between threads.


def words(text: str) -> list[str]:
    """Plain lower-case words. ``maxRetries2`` gives its pieces too; Chinese gives pairs of characters."""
    if (bare := text.strip(string.punctuation)).isascii() and bare.isalpha() and bare[1:].islower():
        return [bare.lower()] if len(bare) <= LONGEST_TERM else []
    if not text.isascii():
        text = unicodedata.normalize("NFC", ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    found = []
    for unspaced, word in _WORD.findall(THOUSANDS.sub("", text)):
        if unspaced:
            found += [unspaced[n : n + 2] for n in range(max(1, len(unspaced) - 1))]
        elif not word.isascii():
            found.append(word.casefold().translate(PLAIN_LETTERS)[:LONGEST_TERM])
        elif len(word) <= LONGEST_TERM:
            found.append(word.lower())
            if not (word.isdigit() or (word.isalpha() and word[1:].islower())):
                pieces = _PIECE.findall(word)
                found += [piece.lower() for piece in pieces if len(piece) > 1] if 1 < len(pieces) < 7 else []
    return found


def stem(word: str, language: str) -> str:
    if language not in STEMMERS:
        return word
    if (stemmer := getattr(_stemmers, language, None)) is None:
        stemmer = Stemmer.Stemmer(STEMMERS[language], 0)
        setattr(_stemmers, language, stemmer)
    return stemmer.stemWord(word) or word


@lru_cache(maxsize=100_000)
def chunk_terms(chunk: str, language: str) -> tuple[str, ...]:
    """The terms of text that holds no white space."""
    if chunk.isdigit() and chunk.isascii() and len(chunk) <= 40:
        return (chunk,)
    if _ONLY_DIGITS.fullmatch(chunk):
        return tuple(_DIGITS.findall(chunk))
    return tuple(stem(word, language) for word in words(chunk))


def terms(text: str, language: str) -> list[str]:
    return [term for chunk in with_date_codes(text).split() for term in chunk_terms(chunk, language)]


def label_of(name: str, title: str | None) -> str:
    """The words of a source's file name and title."""
    return " ".join(dict.fromkeys(re.findall(r"[^\W_]+", f"{PurePath(name).stem} {title or ''}")[:24]))
