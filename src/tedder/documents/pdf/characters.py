"""Turn the characters that PDFs hold into ordinary text."""

import re
import unicodedata

from tedder.core.regex import regex

# Accents that TeX and typewriter-style producers draw as glyphs of their own.
COMBINING_ACCENTS = {
    "`": "\u0300",
    "´": "\u0301",
    "ˆ": "\u0302",
    "˜": "\u0303",
    "¯": "\u0304",
    "˘": "\u0306",
    "˙": "\u0307",
    "¨": "\u0308",
    "˚": "\u030a",
    "˝": "\u030b",
    "ˇ": "\u030c",
    "¸": "\u0327",
    "˛": "\u0328",
}
SOFT_HYPHEN = "\u00ad"

_PRESENTATION_FORM = regex("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5\U0001d400-\U0001d7ff]")
_INVISIBLE = regex("[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ufffd-\uffff]")
_PRIVATE_USE = regex("[\ue000-\uf8ff]")
_UNDECODED = regex("[\x00\x01\x03-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
# TeX's bitmap fonts have no Unicode map, so their ligatures arrive as font positions.
_TEX_LIGATURES = dict(
    zip("\x0b\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f", "ff fi ffi ffl ff fi fl ffi ffl".split(), strict=True)
)
_TEX_LIGATURE = regex("(?<=[a-z]){0}|{0}(?=[a-z])".format(f"[{''.join(_TEX_LIGATURES)}]"))


def clean_word(text: str) -> str:
    """The word in NFC, with ligatures spelled out and nothing invisible but a final soft hyphen."""
    if text.isascii() and text.isprintable():
        return text
    if _PRIVATE_USE.fullmatch(text):
        return "•"  # Symbol fonts keep their bullets there.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    # PDFium reports a hyphen at a line's end as one of these two.
    text = re.sub("[\ufffe\x02\u2010\u2011]", "-", text)
    text = _TEX_LIGATURE.sub(lambda match: _TEX_LIGATURES[match[0]], text)
    text = _PRESENTATION_FORM.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    text = _PRIVATE_USE.sub("", _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", text[:-1].replace(SOFT_HYPHEN, "") + text[-1:])


def undecoded_share(text: str) -> float:
    """The share of characters that stand for no letter, as when a font lacks its Unicode map."""
    return len(_UNDECODED.findall(text)) / max(1, len(text) - text.count(" "))
