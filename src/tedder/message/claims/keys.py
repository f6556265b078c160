"""Name slots, so that claims and questions arrive at the same keys."""

from tedder.message.claims import lexicon
from tedder.message.claims.phrase import Phrase
from tedder.text.language import ENGLISH
from tedder.text.terms import stem

_PADDING = lexicon.words("the a an our new current next")
_VAGUE = lexicon.words("it that this these those there he she they you them him her his their your one some no any")
_LONGEST = 6
_SYNONYMS = {
    synonym: attribute
    for attribute, synonyms in {
        "home": "home city,city,home base,place of residence",
        "address": "home address",
        "employer": "company,workplace",
        "job": "job title,role,title,profession,occupation,position",
        "name": "first name,preferred name",
        "manager": "boss,line manager,supervisor",
        "birthday": "date of birth,birth date,bday",
        "origin": "hometown,home town,birthplace",
        "phone number": "number,mobile number,telephone number,cell number",
        "email": "email address",
        "time zone": "tz",
    }.items()
    for synonym in synonyms.split(",")
}


def noun_key(phrase: Phrase) -> str:
    return " ".join(word for word in phrase.said if word not in _PADDING).replace(" 's", "'s").casefold()


def attribute_key(phrase: Phrase) -> str:
    key = noun_key(phrase)
    return _SYNONYMS.get(key, key)


def subject_key(phrase: Phrase, speaker: str) -> str | None:
    """The key of a subject, or None where it is unclear who or what is meant."""
    if phrase.plain in ("i", "me"):
        return speaker
    if phrase.plain in ("we", "us"):
        return "we"
    if len(phrase) > _LONGEST or phrase.has(_VAGUE) or phrase.at(0) in ("a", "an") or "and" in phrase.said:
        return None
    if phrase.at(0) == "my":
        return None if phrase.at(-1) in lexicon.ONE_OF_MANY else f"{speaker}'s {attribute_key(phrase[1:])}"
    return noun_key(phrase) or None


def owned(phrase: Phrase, speaker: str) -> tuple[str, str] | None:
    """The subject and attribute in "my car", "our budget" or "my sister's birthday"."""
    if found := phrase.fits(r"(?P<owner>.+) 's (?P<thing>.+)"):
        owner, thing = subject_key(found["owner"], speaker), found["thing"]
    else:
        owner, thing = {"my": speaker, "our": "we"}.get(phrase.at(0)), phrase[1:]
    if not owner or not noun_key(thing) or len(thing) > _LONGEST or thing.at(-1) in lexicon.ONE_OF_MANY:
        return None
    return owner, attribute_key(thing)


def liking(thing: Phrase) -> str:
    return f"likes {_stems(thing)}"


def ranking(one: Phrase, other: Phrase) -> str:
    return "prefers " + " or ".join(sorted((_stems(one), _stems(other))))


def choice(purpose: Phrase) -> str:
    return f"choice for {_stems(purpose)}"


def _stems(phrase: Phrase) -> str:
    return " ".join(stem(word, ENGLISH) for word in noun_key(phrase).split())
