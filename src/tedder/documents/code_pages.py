"""Guess the code page of text that is not Unicode.

A general guesser needs long text, and takes "ouvre à sept" for something else. So Latin and East
Asian text is recognised by its alphabet first, and Windows-1252 is left only for good reason.
"""

import re
from collections import Counter

_SAMPLE_BYTES = 32_768
_ASCII = bytes(range(128))
_WESTERN = ("äöüßé", "àâæçéèêëîïôœùûü", "áéíñóúü", "áâãàçéêíóôõú", "àèéìòù", "åäöé", "æøåé")
_CENTRAL = ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíľĺňóôŕšťúýž", "áéíóöőúüű", "čćđšž", "ăâîşţ")
_LATIN_ALPHABETS = {
    "cp1252": _WESTERN,
    "cp1250": _CENTRAL,
    "iso8859-2": _CENTRAL,
    "cp1254": ("çğıİöşüâ",),
    "cp1257": ("ąčęėįšųūž", "āčēģīķļņšūž"),
    "mac-roman": _WESTERN,
    "cp850": _WESTERN,
}
_SIGNS = "€£¥¢§©®™°±²³µ·×÷¼½¾«»‹›„‚“”‘¿¡ºª•†‰"
_JOINERS = "’´–—…\xa0\xad"
_OTHER_ALPHABETS = ["cp1251", "koi8_r", "cp866", "iso8859_5", "cp1253", "cp1255", "cp1256", "cp874"]
# Each East Asian standard keeps its everyday characters in one range. Narrow ranges come first, to win ties.
_EVERYDAY_CHARACTERS = {
    "cp949": rb"[\xa1-\xa3\xb0-\xc8][\xa1-\xfe]",
    "gb18030": rb"[\xa1-\xa3\xb0-\xd7][\xa1-\xfe]",
    "euc_jp": rb"[\xa1\xa3-\xa5\xb0-\xcf][\xa1-\xfe]",
    "cp932": rb"[\x81-\x83\x88-\x98][\x40-\xfc]",
    "cp950": rb"[\xa1\xa4-\xc6][\x40-\xfe]",
}


def guess_code_page(data: bytes) -> str:
    sample = _non_ascii_sample(data)
    high = len(sample.translate(None, _ASCII))
    fits = {encoding: _latin_fit(sample, encoding) for encoding in _LATIN_ALPHABETS}
    best = max(fits, key=lambda encoding: fits[encoding])
    # Accents stand alone among ASCII letters; other scripts fill whole words.
    in_words = sum(map(len, re.findall(rb"[\x80-\xff]{4,}", sample)))
    in_pairs = sum(map(len, re.findall(rb"(?:[\x80-\xff][@-\xff]){2,}", sample)))
    is_foreign = in_words * 3 > high or (in_pairs > high and (in_words or fits[best] < 0.8 * high))
    if is_foreign and (encoding := _east_asian(sample) or (in_words and _other_script(sample))):
        return encoding
    # A few foreign names fit some other code page by chance, so that takes a clear lead.
    lead = fits[best] - fits["cp1252"]
    has_undefined = "\ufffd" in sample.decode("cp1252", "replace")
    clear = lead >= max(1 if has_undefined else 3, 0.04 * high) and fits[best] >= 0.9 * high
    return best if clear else "cp1252"


def _east_asian(sample: bytes) -> str | None:
    def everyday_share(encoding: str) -> float:
        characters = re.findall(rb"(" + _EVERYDAY_CHARACTERS[encoding] + rb")|[\x80-\xff][@-\xff]?", sample)
        undefined = sample.decode(encoding, "replace").count("\ufffd")
        return (sum(map(bool, characters)) - 5 * undefined) / len(characters)

    best = max(_EVERYDAY_CHARACTERS, key=everyday_share)
    return best if everyday_share(best) > 0.85 else None


def _other_script(sample: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # Nearly any short text is also valid as rare East Asian characters.
    candidates = _OTHER_ALPHABETS + (list(_EVERYDAY_CHARACTERS) if len(sample) > 200 else [])
    match = from_bytes(sample, cp_isolation=candidates, preemptive_behaviour=False).best()
    return match.encoding if match else None


def _non_ascii_sample(data: bytes) -> bytes:
    """The first stretches that hold evidence, however far into the file they are."""
    sample = bytearray()
    for stretch in re.finditer(rb"[\x80-\xff][^\n<]{0,2000}", data):
        start = stretch.start()
        sample += re.split(rb"[\n>]", data[max(0, start - 20) : start])[-1] + stretch[0] + b"\n"
        if len(sample) > _SAMPLE_BYTES:
            break
    return bytes(sample)


def _latin_fit(sample: bytes, encoding: str) -> int:
    """How many non-ASCII characters make sense in the one language that suits them best."""
    text = sample.decode(encoding, "replace")
    counts = Counter(re.findall(r"[^\x00-\x7f]", text))
    # A sign between letters, or a capital after a small letter, betrays the wrong code page.
    misplaced = len(re.findall(f"(?<=[a-zA-Z])[{_SIGNS}](?=[a-z])", text))
    misplaced += sum(letter.isupper() for letter in re.findall(r"(?<=[a-z])[^\x00-\x7f]", text))
    return -misplaced + max(
        sum(counts[character] for character in set(letters + letters.upper() + _SIGNS + _JOINERS))
        for letters in _LATIN_ALPHABETS[encoding]
    )
