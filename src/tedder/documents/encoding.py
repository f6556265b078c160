"""Bytes to text, whichever way they were saved."""

import codecs
import unicodedata

from tedder.core.regex import regex

_UNICODE = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be".split()
_CODE_PAGES = "cp1252 cp1253 cp1254 cp1256 cp932 cp949 euc_jis_2004 gb18030 iso2022_jp_2".split()
# chardet takes no prior. These outscore Windows-1252 for a lone "à" or "£", so they need more letters to go by.
_ALPHABETS = "cp1250 cp1251 cp1255 cp1257 koi8-r big5hkscs".split()
MANY_LETTERS = 7
_ASCII = bytes(range(128))
# Programs write these labels when they mean the larger code page.
_SUPERSETS = {"iso8859-1": "cp1252", "shift_jis_2004": "cp932", "euc_kr": "cp949"}
_UTF8_LETTER = regex(rb"[\xc3\xc5][\x80-\xbf][a-z]|\xe2[\x80\x82][\x80-\xbf]")
_DECLARATION = regex(rb"(?i)(?:charset|coding)\s*[=:]")
_DECLARED_WITHIN = 8192
_COLOUR = regex(r"\x1b\[[\d;]*[mK]")


def encoding_of(data: bytes, declared: str | None = None) -> str:
    """The name of the codec that reads these bytes.

    ``declared`` is a charset from a header or a meta tag. Labels outlive re-saving, so Unicode still competes with it.
    """
    if plain := _plain_encoding(data):
        return plain
    import chardet
    from chardet.registry import lookup_encoding

    label = lookup_encoding(declared or "")
    stated = _SUPERSETS.get(label, label) if label and label not in _UNICODE else None
    likely = _CODE_PAGES + _ALPHABETS if len(set(data.translate(None, _ASCII)[:5000])) >= MANY_LETTERS else _CODE_PAGES
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=_UNICODE + ([stated] if stated else likely),
        no_match_encoding=stated or "cp1252",
        compat_names=False,
    )
    return found["encoding"] or "utf-8"  # None stands for binary data, and a log with many control codes passes for it.


def _plain_encoding(data: bytes) -> str | None:
    """For ASCII or UTF-8 with nothing that speaks against it. chardet says the same, but first loads its models."""
    if not data or b"\0" in data or b"\x1b" in data or data.startswith(codecs.BOM_UTF8):
        return None
    if data.isascii():
        return "ascii"
    if _DECLARATION.search(data, 0, _DECLARED_WITHIN):
        return None
    try:
        data.decode()
    except UnicodeDecodeError:
        return None
    return "utf-8"


def encoding_doubt(data: bytes) -> str | None:
    """Why some letters of a text that declares no charset may be misread."""
    if data.isascii() or data.decode(errors="ignore").encode() == data:
        return None
    if (encoding := encoding_of(data)).startswith(("utf-16", "utf-32")):
        return None
    if encoding.startswith("utf-8") or (encoding == "cp1252" and _UTF8_LETTER.search(data)):
        return "it mixes UTF-8 with another encoding, so some letters are misread; save it as UTF-8"
    if encoding != "cp1252" and len(set(data.translate(None, _ASCII)[:5000])) < MANY_LETTERS:
        return f"its encoding, {encoding}, was guessed from few letters, which may be misread; save it as UTF-8"
    return None


def decode(data: bytes, declared: str | None = None) -> str:
    """The text as it was written. Never fails."""
    return data.decode(encoding_of(data, declared), "replace")


def decode_text(data: bytes, declared: str | None = None) -> str:
    """The text in NFC, with ``\\n`` line ends and no terminal colour codes."""
    text = decode(data, declared)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\x1b" in text:
        text = _COLOUR.sub("", text)
    # Joined files carry marks in the middle, crashed programs leave NULs, and DOS ends with Ctrl-Z.
    text = text.replace("\ufeff", "").replace("\x00", "").removesuffix("\x1a")
    return unicodedata.normalize("NFC", text)
