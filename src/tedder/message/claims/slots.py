"""Work out which slot a clause fills. In doubt it fills none, since a wrong replacement hides a true fact."""

from collections.abc import Callable
from typing import NamedTuple

from tedder.jobs.times.zones import is_zone
from tedder.message.claims import keys, lexicon
from tedder.message.claims.grammar import Clause
from tedder.message.claims.phrase import Phrase, any_of
from tedder.message.claims.values import head, is_name, is_place, is_state, time_attribute, trimmed


class SlotValue(NamedTuple):
    subject: str
    attribute: str
    value: Phrase
    denies: bool = False


LIKING = lexicon.words("like love enjoy adore prefer")
DISLIKING = lexicon.words("hate dislike detest loathe")
CHOOSING = lexicon.words("decide agree choose pick settle opt switch vote")
_CHANGES = lexicon.words(
    "move relocate join start change switch become turn promote reschedule postpone push shift go increase rise drop"
    " buy leave quit migrate raise take get grow come"
)
_ATTRIBUTES = lexicon.words(
    """name colour number size password code address email zone birthday diet job home employer origin pronouns age
    language id username handle status nickname manager"""
)


def _is_job(value: Phrase) -> bool:
    return (value.at(-1) in lexicon.JOBS and value.at(0) not in lexicon.STATES) or value.at(-1).endswith("ologist")


def _is_called(value: Phrase) -> bool:
    return is_name(value) and len(value) <= 3 and not is_state(value)


def _is_zone(value: Phrase) -> bool:
    return bool(value.fits(_ZONE) or (value.fits(".+ time") and is_zone(value.text)))


def _is_proper(value: Phrase) -> bool:
    """Whether a value may be a proper name. Someone who types capitals would have given it one."""
    return is_name(value) and (not value.text.islower() or value.source[1:].islower())


# The verbs, the words between verb and value, the attribute, and a test of the value.
_OF_PEOPLE: tuple[tuple[str, str, str, Callable[[Phrase], bool]], ...] = (
    ("live reside base settle", r"(?:back |here )?(?:in an? (?:\S+ ){1,2})?(?:in|out of)", "home", is_name),
    ("live", "at", "address", lambda value: value.plain[0].isdigit()),
    ("move relocate", r"(?:back |house |here |over )?(?:from (?:\S+ ){1,2})?to", "home", _is_proper),
    ("work", r"(?:as (?:\S+ ){1,4})?(?:at|for)", "employer", is_name),
    ("start", r"(?:working |work |a (?:new )?job )?(?:at|for)", "employer", is_name),
    ("get take have", r"a (?:new )?job at", "employer", is_name),
    ("join", "", "employer", _is_proper),
    ("work", r"as(?: an?| the)?", "job", bool),
    ("promote", r"to(?: an?)?", "job", bool),
    ("get", r"promoted to(?: an?)?", "job", bool),
    ("be become go turn", r"(?:an?)?", "diet", lambda value: value.plain in lexicon.DIETS),
    ("be become", r"an?|the(?: new)?", "job", _is_job),
    ("be turn", "", "age", lambda value: bool(value.fits(r"\d\d?(?: years? old)?"))),
    ("be come", r"(?:originally )?from", "origin", is_name),
    ("be", "born in", "origin", is_name),
    ("be", "born on", "birthday", bool),
    ("be", r"(?:in|on)(?: the)?", "time zone", _is_zone),
    ("call", "", "name", _is_called),
    ("be", "named", "name", _is_called),
    ("go", "by", "name", lambda value: value.is_capitalised),
    ("drive", "an?", "car", bool),
    ("report", "to", "manager", is_name),
)
_WEEKDAY = any_of(lexicon.WEEKDAYS)
_ZONE = (
    r"(?:utc|gmt|cet|cest|[ecmp][sd]t|bst|ist|jst|aest)\S*(?: time)?(?: zone)?|.+ time zone|(?:pacific|eastern) time"
)


def slot_value_of(clause: Clause, speaker: str) -> SlotValue | None:
    subject = keys.subject_key(clause.subject, speaker)
    if subject is None or not clause.rest or not _holds_now(clause):
        return None
    for rule in (_taste, _choice, _role, _of_person, _of_thing):
        if found := rule(clause, subject, speaker):
            return found._replace(denies=found.denies != clause.is_negated) if found.value else None
    return None


def _holds_now(clause: Clause) -> bool:
    if clause.is_modal:
        return (clause.verb == "use" and "will" in clause.helpers) or clause.verb in ("prefer", "stand")
    if clause.helpers & {"sometimes", "never", "rarely", "often", "had"}:
        return False
    if clause.form.endswith("ing") and clause.verb in ("move", "relocate", "join", "start", "turn", "drive", "leave"):
        return clause.subject.at(0) == "the"
    if clause.is_past and not clause.rest.opens("born"):
        is_lasting = "been" in clause.helpers and clause.form.endswith("ing")
        is_lasting |= bool(clause.helpers & {"have", "has"}) and clause.rest.has(lexicon.words("since for"))
        return (clause.verb in _CHANGES | CHOOSING and not clause.is_negated) or is_lasting
    return True


def _taste(clause: Clause, subject: str, speaker: str) -> SlotValue | None:
    thing: Phrase | None = clause.rest
    if clause.verb == "be":
        thing = clause.rest.after(r"an? (?:\w+ )?fan of|fond of|into|keen on")
    elif clause.verb not in LIKING | DISLIKING and not (clause.verb == "stand" and clause.is_negated):
        return None
    if not thing or thing.opens("it|that|this|them|you|him|her"):
        return None
    thing = trimmed(thing)
    pair = thing.fits(r"(?P<one>.+?) (?:to|over|rather than|more than|better than) (?P<other>.+)")
    if pair and (clause.verb == "prefer" or "than" in thing.said):
        return SlotValue(subject, keys.ranking(pair["one"], pair["other"]), pair["one"])
    return SlotValue(subject, keys.liking(thing), thing, clause.verb in DISLIKING)


def _choice(clause: Clause, subject: str, speaker: str) -> SlotValue | None:
    if not clause.is_own or clause.verb not in CHOOSING | {"use", "go", "move", "migrate"}:
        return None
    if clause.verb == "go" and clause.rest.at(0) != "with":
        return None
    lead = r"to (?:use|go with|switch to)|(?:from (?:\S+ ){1,2}|over |back )?to|on|with|for"
    found = clause.rest.without(lead).fits(r"(?P<value>\S+(?: \S+){0,2}?) (?:for|as) (?P<purpose>.+)")
    is_action = clause.rest.at(0) == "to" and clause.verb in ("decide", "agree", "choose", "vote", "opt", "use")
    is_moving_house = clause.verb == "move" and clause.subject.plain == "i"
    if not found or is_moving_house or (is_action and not clause.rest.opens("to (?:use|go with|switch to)")):
        return None
    purpose = trimmed(found["purpose"])
    return None if purpose.opens("now|a|an") else SlotValue(subject, keys.choice(purpose), found["value"])


def _role(clause: Clause, subject: str, speaker: str) -> SlotValue | None:
    """Who leads or owns a thing. Of "Priya leads the project", the project is the subject."""
    leading = clause.verb in ("lead", "head", "manage", "run", "oversee", "own")
    attribute = "owner" if clause.verb == "own" else "lead"
    if leading and clause.rest.at(0) == "by":
        return SlotValue(subject, attribute, head(clause.rest[1:]))
    thing = clause.rest.without("up") if leading else None
    if clause.verb in ("be", "take"):
        thing = clause.rest.after(r"in charge of|the (?:new )?(?:lead|leader|head) (?:of|on|for)|over")
    if not thing or not (thing.opens("the|our|project") or thing.is_capitalised or clause.verb in ("lead", "head")):
        return None
    key = None if thing.at(0) in lexicon.PREPOSITIONS else keys.subject_key(head(thing), speaker)
    return SlotValue(key, attribute, clause.subject) if key else None


def _of_person(clause: Clause, subject: str, speaker: str) -> SlotValue | None:
    is_kin = clause.subject.has(lexicon.COMPANIONS | {"manager", "boss"})
    is_thing = clause.subject.at(0) in lexicon.DETERMINERS or "'s" in clause.subject.said
    if is_thing and not is_kin and clause.verb not in ("live", "work"):
        return None
    if clause.form in ("left", "quit") and _is_proper(head(clause.rest)):
        return SlotValue(subject, "employer", head(clause.rest), True)
    for verbs, lead, attribute, accepts in _OF_PEOPLE:
        if clause.verb not in verbs.split() or (clause.verb == "call" and clause.form != "called"):
            continue
        rest = clause.rest.after(lead) if lead else clause.rest
        if rest is None and attribute == "diet":
            rest = clause.rest
        if rest and accepts(value := head(rest)) and not _is_passing(rest, attribute):
            return SlotValue(subject, attribute, value)
    is_introduction = clause.subject.plain == "i" or clause.subject.at(-1) in lexicon.COMPANIONS
    value = head(clause.rest)
    if clause.verb == "be" and is_introduction and _is_called(value):
        is_named = value.plain == speaker or (value.is_capitalised and not value.plain.endswith(("ish", "an", "ese")))
        return SlotValue(subject, "name", value) if is_named else None
    return None


def _is_passing(rest: Phrase, attribute: str) -> bool:
    """Whether a stay is too short to be a home, as "in Rome for a week" is."""
    passing = (
        rf".* (?:for (?:a|the|one|two|three|\d) (?:week|weekend|day)s?|(?:this|next) week|on {_WEEKDAY}s?|temporarily)"
    )
    return attribute == "home" and rest.fits(passing) is not None


def _of_thing(clause: Clause, subject: str, speaker: str) -> SlotValue | None:
    if clause.is_own:
        found = clause.rest.fits(r"(?P<thing>(?:my|our|the) .+?) (?P<rest>(?:from .+ )?to .+)")
        if not found or clause.verb not in ("change", "move", "reschedule", "push", "switch", "postpone"):
            return None
        return slot_value_of(Clause(found["thing"], frozenset(), clause.form, found["rest"]), speaker)
    if clause.verb == "be" or (clause.verb in ("locate", "base", "hold") and not clause.is_past):
        rest = trimmed(clause.rest)
        return _equated(clause, subject, speaker, rest, rest.without("at|on|in|due(?: on| by)?"))
    if clause.verb in ("start", "begin", "take") and (when := time_attribute(rest := clause.rest.without("place"))):
        return SlotValue(subject, when, trimmed(rest.without("at|on|in")))
    changed = clause.rest.fits(
        r"(?:(?:up|down|back|forward|moved|pushed|changed) )*(?:from .+? )?(?P<rest>(?:to|until) .+)"
    )
    if changed and clause.verb in _CHANGES and clause.form not in ("goes", "go", "going", "comes", "gets"):
        rest = trimmed(changed["rest"])
        return _equated(clause, subject, speaker, rest if clause.verb in ("move", "relocate") else rest[1:], rest[1:])
    return None


def _equated(clause: Clause, subject: str, speaker: str, rest: Phrase, value: Phrase) -> SlotValue | None:
    """The slot that "X is Y" fills. ``rest`` is the value with any preposition before it."""
    owned = keys.owned(clause.subject, speaker)
    noun = owned[1] if owned else subject
    is_attribute = noun.rpartition(" ")[2] in _ATTRIBUTES or noun.startswith(("favourite ", "preferred "))
    if rest.opens(r"(?:on|at|in|off) (?:an? )?(?:holiday|vacation|(?:\w+ )?leave|lunch|break|meeting|sick|trip)"):
        return None
    if is_attribute and (noun.startswith("favourite ") or noun.endswith("colour") or not is_state(value)):
        return SlotValue(*(owned or (subject, "value")), value)
    is_bare_number = rest.plain.isdigit() and clause.verb not in ("reschedule", "push", "postpone", "shift")
    if (when := time_attribute(value)) and not is_bare_number:
        return SlotValue(subject, when, value)
    if is_place(rest):
        return SlotValue(subject, "place", value)
    if is_state(rest) or is_state(value) or clause.subject.at(-1) in lexicon.COMPANIONS:
        return None
    if owned:
        return SlotValue(*owned, value)
    is_exact = value.is_capitalised or any(letter.isdigit() for letter in value.plain)
    return SlotValue(subject, "value", value) if is_exact and clause.subject.at(0) == "the" else None
