"""The main clause of a plain English sentence: its subject, its verb and the rest. Any other sentence gives none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tedder.core.regex import regex
from tedder.evals.generation.verbs import AUXILIARIES, BE, FORMS, HAVE, MODALS, is_participle
from tedder.text.english import MONTH_NAMES
from tedder.text.word_forms import is_plural

LONGEST_SUBJECT, LONGEST_SENTENCE = 8, 400
PRONOUNS = ("It", "He", "She", "They")
PREPOSITIONS = frozenset(
    """about across after against among as at before between by during for from in into near of on over per since
    through to under until with within without""".split()
)
DETERMINERS = frozenset("a an the our every each all your".split())
_MONTH = "|".join(MONTH_NAMES)
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
YEAR = r"(?:1\d|20)\d\d"
DATE = rf"(?:{_DAY} (?:{_MONTH})(?:,? {YEAR})?|(?:{_MONTH})(?: {_DAY}\b)?(?:,? {YEAR})?|{YEAR}(?:-\d\d-\d\d)?)"
_ASIDE = regex(r" \([^()]*\)|\[\w+\]|\*\*")
_NOT_PROSE = regex(r"[|{}<>=\[\]()\"“”`*_?!]|://")
_OPENING = regex(rf"(?:(?:In|On) {DATE},? |(?:If|For|When|After|During|At) [^,]{{3,60}}, )")
_BREAK = regex(
    rf"[;:—–] |—|,(?!\d)(?<!\d,(?= {YEAR}))|\b(?:but|which|while|although|because|whereas|where|who|so that)\b"
)
_LIMITS = regex(r"\b(?:unless|except|if|otherwise|provided|respectively|depending|not|never|no|only|or)\b|n['’]t")
_NO_SUBJECT = frozenset(
    """a an also although and another any as because before both but by despite few following for from further he her
    here his however i if in instead it its later least like many more most much neither no nobody none now on once one
    only other others please same several she since so some such that their then there these they this those though
    thus to today under unlike until what when where whether which while who why with yet you after at during
    either latter former first second third last next new final original rest remaining total result""".split()
)
_NOT_IN_SUBJECT = frozenset(
    """also again already always currently eventually finally first he her his i initially it its later now often
    officially once originally she soon still such that their then these they this those typically usually we when where
    which who whose you other same generally normally sometimes subsequently therefore thus never not""".split()
)


@dataclass(frozen=True)
class Clause:
    """A question runs: ``opening``, the asking words, ``helper``, ``subject``, ``verb`` and ``rest``."""

    opening: str
    subject: str
    helper: str
    verb: str
    """Empty where the helper is the only verb."""
    rest: str
    tail: str
    """What follows the clause in its sentence."""

    @property
    def is_plural(self) -> bool:
        if self.helper in ("is", "was", "does", "has", "are", "were", "do", "have"):
            return self.helper in ("are", "were", "do", "have")
        return is_plural(head_of(self.subject)) and head_of(self.subject).islower()


def head_of(subject: str) -> str:
    """The noun that the rest of it describes."""
    words = subject.split()
    return next((words[n - 1] for n, word in enumerate(words) if n and word in PREPOSITIONS), words[-1])


def clauses_in(sentence: str) -> Iterator[Clause]:
    """The first, and one that follows it with "and" and shares its subject."""
    text = _ASIDE.sub("", " ".join(sentence.split())).removeprefix("- ")
    if len(text) > LONGEST_SENTENCE or not (text[:1].isupper() and text.endswith(".")) or _NOT_PROSE.search(text):
        return
    opening = found[0] if (found := _OPENING.match(text)) else ""
    words = text[len(opening) : -1].split()
    if _LIMITS.search(text[len(opening) :]) or (at := _verb_at(words)) is None or not _is_subject(words[:at]):
        return
    subject, rest = " ".join(words[:at]), words[at:]
    joint = next((n for n in range(1, len(rest) - 1) if rest[n] == "and" and _is_finite(rest[n + 1], rest[0])), None)
    first = _clause(opening, subject, rest[:joint])
    if first:
        yield first
    if first and joint and not first.tail.strip(" ,") and not opening:
        is_passive = first.helper in BE and is_participle(rest[joint + 1])
        if not is_passive and (second := _clause("", subject, rest[joint + 1 :])):
            yield second


def subject_of(sentence: str) -> str | None:
    words = _ASIDE.sub("", sentence).split()
    at = _verb_at(words)
    return " ".join(words[:at]) if at and _is_subject(words[:at]) and words[0] not in PRONOUNS else None


def _is_finite(word: str, first: str) -> bool:
    """Whether it is a second verb like the first."""
    tense = FORMS[first].helper if first in FORMS else "did" if first in ("was", "were") else "does"
    return word in AUXILIARIES or (word in FORMS and FORMS[word].helper == tense)


def _verb_at(words: list[str]) -> int | None:
    for at in range(1, min(LONGEST_SUBJECT + 1, len(words) - 1)):
        word, before, after = words[at], words[at - 1].lower(), words[at + 1]
        if word in AUXILIARIES:
            return at
        if word not in FORMS or before in DETERMINERS | PREPOSITIONS or before.endswith(("'s", "’s")):
            continue
        several = is_plural(before) or before in ("we", "they", "staff", "people")
        agrees = {"do": several, "does": not several or words[at - 1][0].isupper()}.get(FORMS[word].helper, True)
        is_noun = after in AUXILIARIES or (after == "of" and FORMS[word].base != "consist")
        if agrees and not is_noun:
            # In "the desk remains open" and "the travel costs rose", either word could be the verb.
            return None if word.endswith("s") and after in FORMS and FORMS[after].helper != "does" else at
    return None


def _is_subject(words: list[str]) -> bool:
    if len(words) == 1 and words[0].capitalize() in (*PRONOUNS, "We"):
        return True
    lead = words[words[0].lower() == "the" and len(words) > 1]
    if lead.lower() in _NO_SUBJECT and not (lead == "New" and len(words) > 1):
        return False
    if words[0].lower() in PREPOSITIONS or words[-1] in PREPOSITIONS | DETERMINERS | {"and"} or words[0].endswith("ly"):
        return False
    for at, (before, word) in enumerate(zip(["", *words], words, strict=False)):
        may_be_verb = (is_participle(word) or word.endswith("ing")) and at and before.lower() not in DETERMINERS
        is_adverb = word.islower() and word.endswith("ly") and word == words[-1] and not word.endswith(("ply", "ily"))
        if word in _NOT_IN_SUBJECT or may_be_verb or is_adverb or re.search(r"[,;:]", word) or word[0].isdigit():
            return False
        # An article in mid-phrase shows that a verb has gone by unknown, or that a title ran into the sentence.
        if word == before or (at and word.lower() in DETERMINERS and before not in PREPOSITIONS):
            return False
    return True


def _clause(opening: str, subject: str, words: list[str]) -> Clause | None:
    helper, rest = words[0], [word for n, word in enumerate(words[1:]) if n or word not in ("also", "then", "later")]
    verb: list[str] = []
    if helper in FORMS and not (helper in HAVE and rest and (rest[0] == "been" or is_participle(rest[0]))):
        verb, helper = [FORMS[helper].base], FORMS[helper].helper
    elif helper not in BE | HAVE | MODALS:
        return None
    else:
        for word in rest[:3]:
            is_verb = word in ("be", "been") or is_participle(word) or (helper in MODALS and not verb and word in FORMS)
            is_adverb = word in ("first", "last") or (word.islower() and word.endswith("ly"))
            if not (is_verb or is_adverb or word in ("due", "open", "valid", "available", "payable")):
                break
            verb.append(word)
            if not (is_adverb or word in ("be", "been")):
                break
        else:
            return None
        if verb and (verb[-1] in ("first", "last") or verb[-1].endswith("ly")):
            return None
        if not verb and helper not in BE:
            return None
        rest = rest[len(verb) :]
    text = " ".join(rest)
    end = found.start() if (found := _BREAK.search(text)) else len(text)
    if any(word in AUXILIARIES or word == "that" for word in text[:end].split()):
        return None
    return Clause(opening.strip(" ,"), subject, helper, " ".join(verb), text[:end].strip(), text[end:])
