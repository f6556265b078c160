"""Bytes to clean text, whichever way they were saved."""

import codecs
import re
import unicodedata

from tedder.documents.code_pages import guess_code_page

_SAMPLE_BYTES = 65_536
# UTF-32 comes first because its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_CONTROL = re.compile("[\x00-\x06\x0e-\x19\x1c-\x1e]")
_UNDECODED = re.compile("[\udc80-\udcff]")
# Leaves out the rare blocks that two Windows-1252 characters, such as ß“, spell by accident.
_LIKELY_UTF8 = re.compile("[\xa0-\u017f\u0300-\u06ff\u0900-\ud7ff\uf900-\U0001ffff]")
_WINDOWS_1252 = "".join(bytes([byte]).decode("cp1252", "ignore") or "\ufffd" for byte in range(256))
_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")

# Programs write these labels when they mean the larger code page.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
_SEVEN_BIT = ("iso2022", "utf-7", "hz")
_NATIONAL = ("cp", "iso8859", "koi8", "mac", "euc", "gb", "big5", "shift", "tis", "johab")
# Servers and templates declare these by default, so they are no evidence.
_DEFAULT_LABELS = {"iso8859-1", "cp1252"}


def decode_text(data: bytes, declared: str | None = None) -> str:
    """Decode to NFC text with ``\\n`` line ends and no terminal colour codes. Never fails.

    ``declared`` is a charset from a header or a meta tag. Labels outlive re-saving, so it counts
    only where the bytes themselves do not show a Unicode encoding.
    """
    text = _decode(data, _codec(declared))
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\x1b" in text:
        text = _COLOUR.sub("", text)
    # Joined files carry marks in the middle, crashed programs leave NULs, and DOS ends with Ctrl-Z.
    text = text.replace("\ufeff", "").replace("\x00", "").removesuffix("\x1a")
    return unicodedata.normalize("NFC", text)


def preview(data: bytes, size: int = 4096) -> str:
    """The start of the text, decoded just well enough to recognise a format."""
    return data[:size].decode(_wide_encoding(data) or "utf-8", "replace").lstrip("\ufeff \t\r\n")


def as_utf8_if_wide(data: bytes) -> bytes:
    """For parsers that need ASCII to be ASCII."""
    wide = _wide_encoding(data)
    return (data.decode(wide, "replace").encode() if wide else data).removeprefix(codecs.BOM_UTF8)


def is_binary(data: bytes) -> bool:
    sample = data[:_SAMPLE_BYTES].decode(_wide_encoding(data) or "latin-1", "replace")
    sample = re.sub("\x00{16,}", "\x00", sample)
    controls = len(_CONTROL.findall(sample)) + sample.count("\ufffd")
    return controls > len(sample) * (0.02 if controls > 2 else 0.2)


def _decode(data: bytes, declared: str) -> str:
    if wide := _wide_encoding(data):
        return data.decode(wide, "replace")
    if data.isascii():
        if declared.startswith(_SEVEN_BIT):
            return data.decode(declared, "replace")
        return data.decode("iso2022_jp" if b"\x1b$B" in data else "ascii", "replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return _decode_legacy(data, declared)


def _decode_legacy(data: bytes, declared: str) -> str:
    text = data.decode("utf-8", "surrogateescape")
    valid, stray = len(_LIKELY_UTF8.findall(text)), len(_UNDECODED.findall(text))
    if data.startswith(codecs.BOM_UTF8) or valid >= stray:
        return _UNDECODED.sub(lambda byte: _WINDOWS_1252[ord(byte[0]) - 0xDC00], text)
    if declared.startswith(_NATIONAL) and declared not in _DEFAULT_LABELS:
        text = data.decode(declared, "replace")
        if text.count("\ufffd") * 20 < stray:
            return text
    encoding = guess_code_page(data)
    if encoding == "cp1252" and valid:
        # Two programs wrote to this file, one of them in UTF-8.
        return re.sub(rb"[^\n]*\n?", _line_as_utf8, data).decode("utf-8")
    return data.decode(encoding, "replace")


def _line_as_utf8(line: re.Match[bytes]) -> bytes:
    try:
        return line[0].decode("utf-8").encode()
    except UnicodeDecodeError:
        return line[0].decode("cp1252", "replace").encode()


def _codec(label: str | None) -> str:
    label = (label or "").strip().lower().removeprefix("x-").replace("windows-", "cp")
    try:
        name = codecs.lookup(label).name
    except (LookupError, ValueError):
        return ""
    return _SUPERSETS.get(name, name)


def _wide_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32, by a byte-order mark or by where the zero bytes stand."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    sample = re.sub(b"(?:\0{4}){2,}", b"", data[:4096])
    if b"\0" not in sample or len(sample) < 4:
        return None
    zeros = [sample[offset::4].count(0) / len(sample[offset::4]) for offset in range(4)]
    if zeros[3] == 1 and zeros[2] > 0.8 > zeros[0]:
        return "utf-32-le"
    if zeros[0] == 1 and zeros[1] > 0.8 > zeros[3]:
        return "utf-32-be"
    even, odd = zeros[0] + zeros[2], zeros[1] + zeros[3]
    if min(even, odd) * 3 > max(even, odd):
        return None
    encoding = "utf-16-le" if odd > even else "utf-16-be"
    # Narrow text with a stray NUL has many more spaces and line ends as bytes than as pairs.
    text = sample.decode(encoding, "replace")
    spaces = text.count(" ") + text.count("\n")
    return encoding if max(even, odd) > 0.6 or spaces * 3 > sample.count(b" ") + sample.count(b"\n") else None
