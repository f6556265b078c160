"""Set aside the greetings, thanks and talk of asking that stand around a question.

No phrases are listed. A stretch at either end is chatter if every word of it is about the conversation itself,
so a word that could be the subject is never lost.
"""

import re
from typing import NamedTuple

from tedder.core.regex import regex

_COURTESIES = frozenset(
    """hi hello hey hiya howdy greetings dear please pls plz kindly thanks thank thx cheers regards sorry apologies
    excuse pardon ok okay alright btw um hmm oh question curious wondering curiosity
    hallo moin servus bitte danke dank entschuldigung frage""".split()
)
"""One of these is enough."""
_TALK = frozenset(
    """ask asking asked tell telling say teach know wonder wondered check checking confirm clarify remind remember
    recall forgot forget forgotten advise inform help find look looking figure understand see need needed want wanted
    like love mind bother trouble disturb interested appreciate appreciated grateful helpful idea ideas clue doubt
    query thing favour favor sure unsure hoping trying possible urgent urgently asap quick good way advance
    sag sage sagen wissen weißt weisst fragen helfen guten""".split()
)
"""These need company: "Help: ..." may name a subject, and "Help me: ..." does not."""
_SMALL = frozenset(
    """i me my you your u us we anyone anybody someone somebody everyone all there team guys folks tedder
    a an the this that it one another any some no not of to for if in on up out with about by and but so also
    am is are was be been have has had got do does can could would will may might cannot let able happen seem
    im id ive ill its thats cant dont couldnt didnt just really very much many lot more quickly again now then well
    still anywhere here small little short simple silly stupid dumb last great nice kind best chance exactly
    ich mir mich du sie ihr kannst können könntest könnten möchte würde gern gerne wollte habe eine kurze kurz mal
    vielen schön im voraus tag morgen abend""".split()
)
_CHATTER = _COURTESIES | _TALK | _SMALL
_TIMES_OF_DAY = frozenset("morning afternoon evening day".split())
_AUXILIARIES = frozenset("is are was were do does did has have can could may must should will would am".split())
_HEARERS = frozenset("you u anyone anybody someone somebody".split())
ASKING = frozenset(
    """who whom whose what whats which when where why how wer wie wieviele wann wo warum welche welcher
    welches""".split()
)
_COMMANDS = frozenset("list count name find explain describe summarise summarize sum recap compare calculate".split())
_HANDING = frozenset("give show tell".split())
_PREPOSITIONS = frozenset("in on at for to from by with since until".split())
_SPELLABLE = sorted(word for word in _COURTESIES | _TALK | {"could", "would", "exactly"} if len(word) > 3)
_LONGEST = 24

_WORD = regex(r"\w+(?:['’-]\w+)*")
_PAUSE = regex(r"[,;:.!?…]+\s|\s[-–]+\s|[—\n]")
_STOP = regex(r"[.!?…]\s|\n")
_QUOTE = regex(r"""["“”„«»`'‘’]""")
# What follows these is a reason for courtesy, in any words, unless it names something.
_EXCUSE = regex(r"(?:(?:sorry|apologies) (?:to|for|if)|(?:thanks|thank you) for|(?:i )?hope (?:you|all))\b", re.I)
_WANTS_A_THING = regex(r"\b(?:(?:tell|remind) (?:me|us)|know|(?P<loosely>need|want))$")
_THING = regex(
    r"the (?P<noun>(?:[\w'’-]++ ?){1,4}?)(?:(?<= )(?:(?P<of>of|for)|in|on|at|with|that|we)\b[^,;:?]*)?\W*", re.I
)
_LAST_COURTESY = regex(r"(?<=\w) (?:please|pls|plz|thx|bitte|thanks(?!\W*\?)|thank you(?!\W*\?))(?=\W*$)", re.I)
_TAKES_WORDS = regex(r"(?:sa(?:y|id)|mention|contain|wr[io]te|word|phrase|term|g[ia]ve|sen[dt]|of$|to$|or$|and$)")


class _Word(NamedTuple):
    plain: str
    start: int
    end: int
    gap: str
    """What stands between it and the word before."""


def without_chatter(text: str) -> str:
    """The question alone, or the text as it is if there is nothing to set aside."""
    bare = _without_opening(_without_closing(text)) if _has_subject(text, _words(text)) else text
    if bare == text:
        return text
    if _words(bare)[0].plain in ASKING | {"whether"} and not re.search(r"\?|[.!]\s", bare):
        bare = bare.rstrip(".! ") + "?"
    return bare[0].upper() + bare[1:] if text[0].isupper() else bare


def _words(text: str) -> list[_Word]:
    words: list[_Word] = []
    for match in _WORD.finditer(text):
        gap = text[words[-1].end if words else 0 : match.start()]
        words.append(_Word(re.sub("['’]", "", match[0].lower()), *match.span(), gap))
    return words


def _without_opening(text: str) -> str:
    words, kept, first = _words(text), text, 0
    for cut in range(1, min(len(words), _LONGEST)):
        before, rest = words[first:cut], words[cut:]
        paused = bool(_PAUSE.search(rest[0].gap))
        if not _is_chatter(text, before, paused):
            if paused:
                break
            continue
        if not _has_subject(text, rest):
            break
        if paused:
            after = re.sub(r"^(?:but|so) ", "", text[before[-1].end :].lstrip(",;:.!?…-–— \t\r\n"), flags=re.I)
            if "," in rest[0].gap and _is_name(text, rest[0]) and not _opens(rest):
                break  # As in "Hello, Dolly".
            kept, first = after, cut
        if not _QUOTE.search(rest[0].gap):
            kept = _asked_by([word.plain for word in before], rest, text[rest[0].start :]) or kept
    return kept


def _asked_by(lead: list[str], rest: list[_Word], text: str) -> str | None:
    """The question that a lead-in runs into with no pause."""
    first, second = rest[0].plain, rest[1].plain if rest[1:] else ""
    if first in ASKING or (first in _PREPOSITIONS and second in ASKING):
        return None if lead[-1] in _PREPOSITIONS and lead[-1] != "to" else text
    if first in ("if", "whether") and lead[-1] in _TALK | {"me", "us", "wondering", "curious"}:
        return None if second in _HEARERS else "whether" + text[len(first) :]
    is_request = lead[-1] in _COURTESIES | _HEARERS and "do" not in lead
    if is_request and (first in _COMMANDS or (first in _HANDING and second in ("me", "us"))):
        return text
    if first in _AUXILIARIES and lead[-1] in _COURTESIES - {"question"}:
        return text
    wish, thing = _WANTS_A_THING.search(" ".join(lead)), _THING.fullmatch(text)
    if wish and thing and (thing["of"] or not wish["loosely"]):
        return f"what {'are' if re.search(r'[^siu]s ?$', thing['noun'], re.I) else 'is'} {text}"
    return None


def _without_closing(text: str) -> str:
    words = _words(text)
    end = len(words)
    for cut in range(len(words) - 1, max(0, len(words) - _LONGEST), -1):
        gap, closing = words[cut].gap, words[cut:end]
        if not _PAUSE.search(gap):
            continue
        if not _is_chatter(text, closing, True) or _QUOTE.search(text[closing[-1].end :]):
            break
        said = {_mended(word.plain) for word in closing}
        if _STOP.search(gap):
            # After a mere statement, "Can you help?" is the question.
            is_spare = bool(said & _COURTESIES) or _asks(text[: closing[0].start])
        else:
            is_spare = bool(said & (_COURTESIES | _HEARERS | {"possible"})) and not _is_name(text, closing[0])
        if not is_spare:
            break
        end = cut
    if end < len(words):
        text = text[: words[end].start].rstrip(",;:-–—( \t\r\n")
        if text[-1].isalnum() and words[0].plain in _AUXILIARIES:
            text += "?"
    last = _LAST_COURTESY.search(text)
    if last and not last[0].istitle() and _asks(before := text[: last.start()]):
        return text if _TAKES_WORDS.match(_words(before)[-1].plain) else before + text[last.end() :]
    return text


def _is_chatter(text: str, words: list[_Word], is_whole: bool) -> bool:
    """``is_whole`` says that a pause follows."""
    if any(_QUOTE.search(word.gap) for word in words[1:]) or (words[0].start and not text[0].isalnum()):
        return False
    if is_whole and _EXCUSE.match(text, words[0].start):
        return not any(_is_name(text, word) or word.plain in ASKING or not word.plain.isalpha() for word in words[1:])
    # A short word alone is as likely meant: "tanks" is not "thanks".
    may_slip = len(words) > 1 or len(words[0].plain) > 5 or "?" in words[0].gap
    said = [_mended(word.plain) if may_slip else word.plain for word in words]
    if is_whole and len(said) == 1 and said[0] in {"so", "well", "also"}:
        return True
    said = [word for n, word in enumerate(said) if not (word in _TIMES_OF_DAY and "good" in said[:n])] or said
    if not set(said) <= _CHATTER or _asks_of_the_files(said):
        return False
    is_request = said[0] in _AUXILIARIES and said[-1] in _HEARERS and not is_whole
    return is_request or not _COURTESIES.isdisjoint(said) or (len(words) > 1 and not _TALK.isdisjoint(said))


def _asks_of_the_files(said: list[str]) -> bool:
    """Unlike "Can you check" and "May I ask", "Do we check" and "Do I need to ask" are questions themselves."""
    opening = next((n for n, word in enumerate(said) if word not in _COURTESIES), 0)
    verb, subject, *rest = [*said[opening:], "", ""]
    if verb not in _AUXILIARIES or (verb in ("was", "am", "would", "have") and subject not in ("i", "we", "it")):
        return False
    if subject in _HEARERS:
        return verb in ("do", "does") and {"know", "remember", "recall", "mind", "idea"}.isdisjoint(rest)
    if subject == "i" and verb in ("can", "could", "may"):
        return {"ask", "know", "check"}.isdisjoint(rest)
    return _HEARERS.isdisjoint(rest) and rest[:3] != ["possible", "to", "know"]


def _mended(word: str) -> str:
    """The word of chatter that this is one slip from, if any."""
    if len(word) < 4 or word in _CHATTER:
        return word
    alike = [each for each in _SPELLABLE if each[0] == word[0]]
    near = [each for each in alike if sorted(each) == sorted(word) or (len(each) > 4 and each[-1] == word[-1])]
    if not near:
        return word
    from rapidfuzz.distance import OSA

    return next((each for each in near if OSA.distance(word, each) == 1), word)


def _has_subject(text: str, words: list[_Word]) -> bool:
    return any(word.plain not in _CHATTER or (word.gap == " " and _is_name(text, word)) for word in words)


def _opens(words: list[_Word]) -> bool:
    return words[0].plain in ASKING | _AUXILIARIES | _COMMANDS | _HANDING | _CHATTER


def _asks(text: str) -> bool:
    said = [word.plain for word in _words(text)]
    return "?" in text or not (ASKING | _COMMANDS | _HANDING).isdisjoint(said) or said[0] in _AUXILIARIES


def _is_name(text: str, word: _Word) -> bool:
    return text[word.start : word.end].istitle() and word.plain not in ("i", "im", "id", "ive", "ill")
