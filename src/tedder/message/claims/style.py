"""Read how someone wants to be answered."""

from tedder.message.claims.lexicon import words
from tedder.message.claims.phrase import Phrase

_BRIEF = words("short shorter brief briefer briefly concise concisely terse succinct brevity kurz kurze knapp one-line")
_LONG = words(
    """long longer detailed detail details thorough verbose elaborate lengthy full complete fuller in-depth wordy
    ausführlich ausführliche"""
)
_TURNING = words("not no never less hate dislike stop avoid too without")
_ANSWERS = words(
    "answer answers reply replies response responses respond explanation explanations sentences antworten antworte"
)
_LANGUAGES = words("english german french spanish italian dutch portuguese")
_SETTINGS = {
    "answer length": _BRIEF | _LONG,
    "answer format": words("bullet bullets prose paragraphs table tables"),
    "answer language": _LANGUAGES,
}
_STANDING = r"always|never|from now on|from here on|going forward|in (?:the )?future|by default|henceforth|ab jetzt"
_ADDRESS = r"(?:please|just|(?:can|could|would|will) you|i (?:want|need|would like|would prefer) you to|you should)"
_MANNER = (
    r"(?:do not |stop )?(?:be(?:ing)?(?: \w+){0,2} (?:brief|concise|terse|verbose|detailed|formal|informal"
    r"|thorough|wordy)"
    r"|keep (?:it|things|them|(?:\w+ )?(?:answers|replies|responses))(?: \w+){1,5}"
    r"|(?:give|giving|make|write)(?: me)?(?: \w+){0,3} (?:answers|replies|responses)(?: (?:short|long|brief)\w*)?"
    r"|(?:answer|reply|respond)(?: to me)? (?:briefly|concisely|in (?:\w+ )?(?:sentences?|points|bullets|prose"
    r"|detail|english|german|french|spanish))"
    r"|us(?:e|ing) (?:metric|imperial|celsius|fahrenheit|bullet|emojis?|jargon|british|american)(?: \w+)?)(?: please)?"
    r"|(?:short|shorter|brief|longer|detailed) (?:answers|replies)(?: only| please)+"
)


def wants_brief(text: str) -> bool | None:
    """True for short answers, False for long ones, and None if the text names neither."""
    phrase = Phrase.of(text)
    for n, word in enumerate(phrase.said):
        if word in _BRIEF or word in _LONG:
            return (word in _BRIEF) != phrase[max(0, n - 6) : n].has(_TURNING)
    return None


def setting_of(phrase: Phrase) -> tuple[str, Phrase] | None:
    """The attribute that a preference about answers settles, and its value."""
    is_of_answers = phrase.has(_ANSWERS) or phrase.fits(r"(?:.* )?(?:be|being|keep (?:it|things)|brevity)(?: \S+){0,4}")
    for attribute, values in _SETTINGS.items():
        for n, word in enumerate(phrase.said):
            if word in values and (is_of_answers or word.startswith("bullet")):
                return attribute, phrase[n : n + 1]
    found = phrase.fits(r".*\b(?P<value>metric|imperial)(?: units| system| measurements| please| from now on)*")
    return ("units", found["value"]) if found else None


def is_standing_order(phrase: Phrase) -> bool:
    """Whether it says how to behave from now on, and not what to do once."""
    bare = _without_address(phrase)
    if bare.fits(_MANNER):
        return True
    order = bare.after(_STANDING)
    if order is None:
        closing = bare.fits(r"(?P<order>.+) (?:from now on|going forward|in future|by default)(?: please)?")
        order = closing["order"] if closing else None
    return order is not None and _without_address(order).opens(
        r"(?:always |do not |only )?(?:answer|reply|respond|use|give|show|keep|be|call|include|cite|write|add|put|speak"
        r"|address|mention|say|tell|list|format|explain|ask|suggest|recommend|send|quote|start|end|round|convert|talk"
        r"|translate|assume|make|refer|skip|avoid|sign|check|schedule|book|remind|provide|spell|antworte) \S+"
    )


def name_asked_for(phrase: Phrase) -> tuple[Phrase, bool] | None:
    """The name in "call me Ada", and whether it is refused."""
    found = _without_address(phrase.without(_STANDING)).fits(
        r"(?P<no>do not |stop )?(?:you (?:can|may) |everyone |people )?(?:just )?(?:call(?:s|ing)? me"
        r"|(?:address|refer to) me as)"
        r" (?!(?:at|on|in|when|if|back|later|tomorrow|a|an|about|after|before|now|tonight|asap)\b)"
        r"(?P<name>\S+(?: \S+)??)(?: please| from now on| instead| any more)*"
    )
    return (found["name"], bool(found["no"]) or phrase.at(0) == "never") if found else None


def is_instruction(phrase: Phrase) -> bool:
    """Whether it says how to behave from now on, or what to call the speaker."""
    return is_standing_order(phrase) or name_asked_for(phrase) is not None


def _without_address(phrase: Phrase) -> Phrase:
    return phrase.without(rf"{_ADDRESS}(?: {_ADDRESS})*")
