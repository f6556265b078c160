"""Find the subject, the verb group and the complement of an English clause."""

from dataclasses import dataclass

from tedder.message.claims import lexicon
from tedder.message.claims.lexicon import ADVERBS, AUXILIARIES, DETERMINERS, MODALS, PREPOSITIONS, is_past, lemma
from tedder.message.claims.phrase import Phrase

_LONGEST_SUBJECT = 8
_NEGATIONS = lexicon.words("not never no longer")
_NOT_IN_SUBJECT = lexicon.ASKING | lexicon.words("i we you me us that they he she if whether to")
_PAST_WITHOUT_OBJECT = lexicon.words(
    "move relocate go become come grow resign retire arrive decide agree switch say quit die begin fall rise"
    " crash break slip fail stop expire happen end drop increase leak return"
)
_TAKES_BARE_OBJECT = lexicon.words("join leave choose win buy get take")
_OBJECT_OPENERS = lexicon.words("the a an my our his her their us me")
_ALSO_NOUNS = lexicon.words("work lead move use drive run leave end open start switch close handle")


@dataclass(frozen=True)
class Clause:
    subject: Phrase
    helpers: frozenset[str]
    """The auxiliaries and adverbs of the verb group."""
    form: str
    """The main verb as it was inflected."""
    rest: Phrase

    @property
    def verb(self) -> str:
        return lemma(self.form)

    @property
    def is_negated(self) -> bool:
        return not self.helpers.isdisjoint(_NEGATIONS)

    @property
    def is_past(self) -> bool:
        """Whether the clause is in the past. A passive such as "is based" is not."""
        if self.helpers & {"was", "were", "did", "had"}:
            return True
        return is_past(self.form) and not self.helpers & {"am", "is", "are"}

    @property
    def is_modal(self) -> bool:
        return self.form in MODALS or not self.helpers.isdisjoint(MODALS)

    @property
    def is_own(self) -> bool:
        """Whether the speaker is the subject."""
        return self.subject.plain in ("i", "we")


def parse(phrase: Phrase) -> Clause | None:
    """The phrase as a clause, or None unless a subject opens it and a finite verb follows."""
    first = phrase.at(0)
    if first in ("i", "we", "you", "he", "she", "they", "it"):
        return predicate(phrase[:1], phrase[1:])
    if first in AUXILIARIES - {"will", "may"} or first in PREPOSITIONS or first in lexicon.ASKING:
        return None
    if first in ADVERBS - {"all", "both"} or first in ("sounds", "looks", "seems", "feels", "hope"):
        return None
    for n in range(1, min(len(phrase), _LONGEST_SUBJECT + 1)):
        if phrase.at(n) in _NOT_IN_SUBJECT or phrase.pauses_before(n):
            return None
        verb = _past_adverbs(phrase, n)
        if _is_finite(phrase[:n], phrase[verb : verb + 6]):
            return predicate(phrase[:n], phrase[n:])
    return None


def predicate(subject: Phrase, phrase: Phrase) -> Clause | None:
    """The clause whose verb group opens the phrase."""
    n = _past_adverbs(phrase, 0)
    helpers = set(phrase.said[:n])
    while phrase.at(n) in AUXILIARIES | {"been", "be"}:
        following = _past_adverbs(phrase, n + 1)
        helpers.update(phrase.said[n + 1 : following])
        if not _is_helped(phrase.at(n), phrase.at(following)):
            return Clause(subject, frozenset(helpers), phrase.at(n), phrase[following:])
        helpers.add(phrase.at(n))
        n = following
    if n >= len(phrase) or not phrase.at(n).isalpha() or phrase.at(n) in DETERMINERS | PREPOSITIONS | {"and"}:
        return None
    return Clause(subject, frozenset(helpers), phrase.at(n), phrase[n + 1 :])


def _past_adverbs(phrase: Phrase, n: int) -> int:
    while phrase.at(n) in ADVERBS or phrase.at(n) in _NEGATIONS:
        n += 1
    return n


def _is_helped(auxiliary: str, word: str) -> bool:
    if auxiliary in lexicon.BE:
        return lemma(word) in lexicon.VERBS and (word.endswith("ing") or is_past(word))
    if auxiliary in ("have", "has", "had"):
        return is_past(word)
    return word.isalpha() and word not in DETERMINERS and (auxiliary in MODALS or word in lexicon.VERBS)


def _is_finite(subject: Phrase, rest: Phrase) -> bool:
    """Whether a finite verb follows the subject. Keywords such as "invoices paid in May" have none."""
    word, following = rest.at(0), rest.at(1)
    if subject.at(-1) in (DETERMINERS | PREPOSITIONS | {"'s", "and"}) - {"this", "that", "these", "those"}:
        return False
    if word in AUXILIARIES:
        return word != "may" or following in lexicon.VERBS
    if following in AUXILIARIES or following in ("of", "by") or word.endswith("ing"):
        return False
    verb, has_object = lemma(word), following in _OBJECT_OPENERS
    is_definite = subject.at(0) in DETERMINERS or "'s" in subject.said
    if not is_definite and len(subject) > (3 if "and" in subject.said else 2):
        return False
    is_singular = not subject.at(-1).endswith("s") and not subject.has(PREPOSITIONS)
    if is_past(word):
        if not (is_definite or is_singular or has_object):
            return False
        is_active = verb in _PAST_WITHOUT_OBJECT or (is_singular and verb in _TAKES_BARE_OBJECT | {"change", "start"})
        is_dated = is_definite and is_singular and following in ("yesterday", "today", "last")
        return has_object or is_dated or ((is_active or subject.at(0) == "my") and (is_definite or bool(following)))
    has_other_verb = rest.has(AUXILIARIES - {"may", "am"}) and verb not in ("say", "think", "know")
    if not following or has_other_verb:
        return False
    if word == verb:
        is_plural = subject.at(-1).endswith("s") or "and" in subject.said
        return is_plural and verb in lexicon.PLAIN_VERBS and (is_definite or verb not in _ALSO_NOUNS)
    return _is_present(subject, rest, is_definite)


def _is_present(subject: Phrase, rest: Phrase, is_definite: bool) -> bool:
    verb, following = lemma(rest.at(0)), rest.at(1)
    if verb not in lexicon.VERBS:
        return False
    if following in _OBJECT_OPENERS or (verb == "report" and following == "to"):
        return True
    if verb in lexicon.PLAIN_VERBS:
        return is_definite or verb not in _ALSO_NOUNS or following not in ("for", "and") or verb == "work"
    return is_definite and (following not in PREPOSITIONS or verb in ("ship", "launch", "deliver", "finish", "study"))
