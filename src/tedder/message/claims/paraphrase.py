"""Say a claim back to someone."""

from tedder.core.regex import regex
from tedder.message.claims import style
from tedder.message.claims.lexicon import ADVERBS, words
from tedder.message.claims.phrase import Phrase

_PIECE = regex(
    r"""(?P<kept>"[^"\n]{0,400}"|“[^“”\n]{0,400}”|`[^`]{0,2000}`|(?<!\w)['‘](?:[^'‘’\n]"
    r"|(?<=\w)['’](?=\w)){1,400}['’](?!\w))"""
    r"|\w+(?:['’./@-]\w+)*"
)
_SECOND_PERSON = {
    "i": "you", "me": "you", "my": "your", "mine": "yours", "myself": "yourself", "i'm": "you're", "im": "you're",
    "i've": "you've", "ive": "you've", "i'll": "you'll", "i'd": "you'd",
}  # fmt: skip
_AGREEING = {"am": "are", "was": "were", "wasn't": "weren't"}
_NUMBERED = words("war part phase chapter type class level stage volume act section grade tier annex appendix title")
_RULERS = words("elizabeth charles james henry george napoleon francis")
_UNTURNABLE = words("you your yours yourself ich mich mir mein meine")
_OURS = words("we our us ours")


def retold(text: str, speaker: str, hearer: str | None) -> str:
    """A claim in the second person for its speaker, and as a quotation for anyone else."""
    turned = _turned(text)
    phrase = Phrase.of(text)
    is_order = style.is_instruction(phrase)
    is_personal = is_order or turned != text or phrase.has(_UNTURNABLE - {"you", "your"})
    if hearer is None or hearer.casefold() != speaker.casefold():
        name = speaker[:1].upper() + speaker[1:]
        return f'{name} said: "{text}"' if is_personal or phrase.has(_OURS) else text
    # "Call you Ada" and "You told you" would be nonsense.
    if is_order or (is_personal and phrase.has(_UNTURNABLE)):
        return f'You said: "{text}"'
    return turned[:1].upper() + turned[1:] if turned[:1] != text[:1] else turned


def _turned(text: str) -> str:
    pieces, done, before, follows_i = [], 0, "", False
    for match in _PIECE.finditer(text):
        word, gap = match[0], text[done : match.start()]
        plain = word.lower().replace("’", "'")
        is_pronoun = plain in _SECOND_PERSON and not _is_lookalike(word, before if gap == " " else "")
        if is_pronoun:
            opens_sentence = not before or gap.strip()[-1:] in (".", "!", "?")
            word = _SECOND_PERSON[plain].capitalize() if opens_sentence else _SECOND_PERSON[plain]
        elif follows_i:
            word = _AGREEING.get(plain, word)
        follows_i = (is_pronoun and plain == "i") or (follows_i and plain in ADVERBS | {"never"})
        pieces += [gap, word]
        done, before = match.end(), plain
    return "".join(pieces) + text[done:]


def _is_lookalike(word: str, before: str) -> bool:
    """Whether a word is a numeral, an abbreviation or a noun that is spelled like a pronoun."""
    if word == "I":
        return before in _NUMBERED or before in _RULERS
    return word in ("ME", "IM") or (word.lower() == "mine" and before in ("the", "a", "coal", "gold", "salt", "copper"))
