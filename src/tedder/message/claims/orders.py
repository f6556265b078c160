"""Read what is said to the memory itself: remember, forget and recite."""

from tedder.message.claims import lexicon
from tedder.message.claims.claim import Claim, Utterance
from tedder.message.claims.grammar import parse
from tedder.message.claims.phrase import Phrase
from tedder.message.claims.statements import as_typed, claims_of

_POLITE = r"(?:(?:please|just|also|now|bitte|(?:can|could|would|will) you|i (?:want|need|would like) you to) )*"
_REMEMBER = (
    r"(?:always )?remember|memori[sz]e|(?:keep|bear) in mind|(?:do not|never) forget|(?:make a|take) note"
    r"|note(?: down)?"
    r"|for (?:the record|(?:future |your )?reference|your information)|fyi|(?:just )?so you know|you should know"
    r"|merke? dir(?: bitte)?|vergiss nicht|denk dran"
)
_ME = (
    r"me|myself|mich|(?:everything|all|anything|alles)(?: (?:that )?(?:i (?:have )?(?:ever )?(?:told|said|shared)"
    r"(?: (?:to |with )?you| here| so far)*"
    r"|you (?:know|remember)))?|my (?:data|memories|details|preferences|information)|(?:all )?your memor(?:y|ies)"
)
_THAT = (
    r"that|this|das|(?:what|the last thing|everything(?= i just)) i (?:just )?(?:said|told you)"
    r"|(?:that|the|my) last \w+"
)
_KNOWN = r"(?:you (?:know|remember|have(?: stored| saved)?)|i (?:have )?(?:said|told you))"
_HELD = rf"(?:what|everything|all|anything|alles)(?: that)?(?: {_KNOWN})? (?:about|on|regarding|über)"


def remembered(phrase: Phrase, speaker: str, is_asked: bool) -> list[Claim] | None:
    """The claims of "remember that ...". Empty if they are in other sentences."""
    rest = phrase.after(f"{_POLITE}(?:{_REMEMBER})")
    if rest is None:
        found = phrase.fits(
            rf"(?P<told>.+?) (?:so )?{_POLITE}(?:remember|note|do not forget) (?:that|this)(?: please)?"
        )
        is_apart = found and phrase.pauses_before(len(found["told"])) and not is_asked
        return claims_of(found["told"], speaker) if found and is_apart else None
    lead = phrase[: len(phrase) - len(rest)]
    if not rest or rest.fits("(?:this|that|it|the following)(?: please| for me)?"):
        return [] if (rest and not is_asked) or phrase.source.rstrip().endswith(":") else None
    is_marked = phrase.pauses_before(len(lead)) or rest.opens("that|dass|to")
    is_request = lead.opens("(?:please )?(?:can|could|would|will) you")
    if is_asked and not (is_request and (rest.opens("that|to") or parse(rest))):
        return None
    if not is_marked and (rest.at(0) in lexicon.ASKING | {"if", "whether"} or _is_keyword(lead, rest)):
        return None
    if rest.at(0) == "to" and len(rest) > 1:
        claims = claims_of(rest[1:], speaker)
        is_order = claims[0].kind == "preference"
        return claims if is_order else [Claim("task", as_typed(rest[1:]), value=rest[1:].text)]
    if rest.at(0) == "this" and rest.pauses_before(1):
        rest = rest[1:]
    return claims_of(rest.without("that|dass") or rest, speaker)


def _is_keyword(lead: Phrase, rest: Phrase) -> bool:
    """Whether the verb is only part of a search, as in "note taking policy" or "remember me checkbox"."""
    return (lead.at(-1) in ("note", "down") and parse(rest) is None) or rest.at(0) == "me"


def forgetting(phrase: Phrase) -> Utterance | None:
    rest = phrase.after(rf"{_POLITE}(?:you can )?(?:forget|vergiss|stop remembering|do not remember|unlearn)")
    ids = r"(?P<ids>\d+(?:(?: and)? \d+)*)"
    if numbered := phrase.fits(rf"{_POLITE}(?:forget|delete(?= memor)) (?:memory |memories )?{ids}"):
        return Utterance("forget", topic="memory " + ", ".join(each for each in numbered["ids"].said if each != "and"))
    if rest is None:
        rest = _erased(phrase)
    elif not rest.opens(
        r"that|this|about|my|our|the|me|everything|all|what|where|who|when|how|which|i|we|das+|alles|wo"
    ):
        rest = rest if rest.is_capitalised or "'s" in rest.said else None
    if not rest or rest.fits("(?:about )?it|nicht.*"):
        return None
    return Utterance("forget", topic=_topic(rest))


def _erased(phrase: Phrase) -> Phrase | None:
    """The topic of "delete ...", if the phrase says that it is about the memory."""
    rest = phrase.after(rf"{_POLITE}(?:delete|erase|remove|wipe|clear|drop|scratch)")
    if rest is None:
        return None
    if found := rest.fits(r"(?P<topic>.+) from (?:your )?memory(?: please)?"):
        return found["topic"]
    if topic := rest.after(r"(?:the|your|that|all|any) memor(?:y|ies) (?:of|about|that)"):
        return topic
    is_of_memory = rest.opens(rf"(?:what|everything|all|anything)(?: that)? (?:{_KNOWN}|about me)|your memor(?:y|ies)")
    return rest if is_of_memory or rest.fits("the fact that .+|what i just said") else None


def reciting(phrase: Phrase) -> Utterance | None:
    bare = phrase.without(rf"{_POLITE}(?:(?:tell|show|give|remind) me|list|show)")
    what = r"(?:what(?: else| all| things| exactly)?|everything|all|how much|anything)(?: that)?"
    about = r"(?: (?:about|of|on|regarding) (?P<topic>.+?))?(?: so far| now| already| please)*"
    found = bare.fits(
        rf"{what} (?:(?:do |can )?you (?:still )?(?:remember|recall)|(?:have |did )?i (?:have )?(?:told|tell"
        rf"|said to) you"
        rf"|(?:have you|you have) (?:remembered|stored|saved|learn(?:ed|t)|memori[sz]ed)|is in your memory){about}"
    ) or bare.fits(rf"(?:do you remember anything|(?:what are )?your memories){about}")
    if found:
        return Utterance("recite", topic=_topic(found["topic"]) if found["topic"] else "me")
    is_of_speaker = bare.fits(
        rf"(?:{what} (?:do )?you (?:know|have)|do you know anything) (?:about|of|on) me(?: so far| now| already"
        rf"| please)*"
        r"|(?:what are )?(?:all )?my (?:preferences|memories)|who am i|do you (?:remember|know) (?:me|who i am)"
        r"|about (?:me|myself)|was wei(?:ß|ss)t du über mich"
    )
    return Utterance("recite", topic="me") if is_of_speaker else None


def _topic(phrase: Phrase) -> str:
    if phrase.at(-1) == "please" and len(phrase) > 1:
        phrase = phrase[:-1]
    if phrase.fits(_THAT) or (phrase.at(0) == "that" and phrase.pauses_before(1)):
        return "that"
    topic = phrase.without(rf"{_HELD}|about|(?:the fact )?that(?: i (?:said|told you))?|dass") or phrase
    return "me" if topic.fits(_ME) else "that" if topic.fits(_THAT) else topic.text
