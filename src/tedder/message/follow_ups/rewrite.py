"""Follow a chain of follow-ups back to the question that began it."""

import re
from collections.abc import Sequence
from datetime import date

from tedder.core.regex import regex
from tedder.message.definitions import DEFINED
from tedder.message.file_requests import file_request_in
from tedder.message.follow_ups.earlier import Earlier, ValuesLike
from tedder.message.follow_ups.pronouns import dangling_pronoun, has_pronoun, with_referent
from tedder.message.follow_ups.refinements import refinement_in
from tedder.message.follow_ups.subject import CORRECTION
from tedder.message.follow_ups.swaps import swapped
from tedder.message.history import Exchange
from tedder.message.typos import tidied

LONGEST_LEANT_ON = 2000
LONGEST_FRAGMENT = 4
"""Words."""
_ELLIPSIS = regex(
    rf"(?:(?:(?:and )?(?:what|how) about|and|und) |{CORRECTION.pattern})(?P<new>.+?)(?: instead)?[?.! ]*", re.I
)
_ASKS = regex(r"(?:who|whom|whose|what|which|when|where|why|how|is|are|was|were|do|does|did|can)\b", re.I)
_COURTESY = regex(r"(?:(?:thanks|thank you|ok|okay|great|good|nice|cool|perfect|i see)\W*)*", re.I)


def standalone(
    question: str, history: Sequence[Exchange], values_like: ValuesLike | None = None, today: date | None = None
) -> str:
    """The question as it is, unless it leans on the last exchange and can be resolved."""
    if not history:
        return question
    if choice := _choice_in(question, history[-1].answer):
        return (
            f"{standalone(tidied(history[-1].question), history[:-1], values_like, today).rstrip('?. ')} in {choice}?"
        )
    refinement, elliptic = refinement_in(question), _ELLIPSIS.fullmatch(question)
    if not (refinement or elliptic or has_pronoun(question)):
        return question
    if not (earlier := last_question(history, values_like, today)):
        return question
    if refinement:
        return refinement(earlier) or question
    if elliptic and not _ASKS.match(elliptic["new"]) and not dangling_pronoun(elliptic["new"]):
        return swapped(earlier, elliptic["new"]) or question
    return with_referent(f"{elliptic['new']}?" if elliptic else question, earlier)


def _choice_in(said: str, answer: str) -> str | None:
    """The few words that pick one of the options which the last answer asked back about."""
    asked, _, options = answer.partition("\n- ")
    choice = re.sub(r"(?i)^(?:(?:i mean|the|in|for) )+| one$", "", said.strip("?.! "))
    is_offered = choice and len(choice.split()) <= LONGEST_FRAGMENT and choice.casefold() in options.casefold()
    return choice if is_offered and asked.endswith("do you mean?") else None


def last_question(history: Sequence[Exchange], values_like: ValuesLike | None, today: date | None) -> Earlier | None:
    """Thanks, a definition and "chart it" leave the subject as it was. An unresolved follow-up leaves none."""
    for place in reversed(range(len(history))):
        said, answer, _ = history[place]
        if len(said) > LONGEST_LEANT_ON:
            return None
        request = file_request_in(said)
        if _COURTESY.fullmatch(said) or answer.startswith(DEFINED) or (request and not request.question):
            continue
        question = standalone(request.question if request else tidied(said), history[:place], values_like, today)
        if dangling_reference(question, has_history=place > 0):
            return None
        return Earlier(question, answer[:LONGEST_LEANT_ON], today or date.today(), values_like or _no_values)
    return None


def dangling_reference(question: str, has_history: bool = False) -> str | None:
    """The words by which a question leans on another. "What about parking?" may open a conversation."""
    elliptic = _ELLIPSIS.fullmatch(question) if has_history or question.lower().startswith("and ") else None
    is_elliptic = elliptic and not _ASKS.match(elliptic["new"]) and len(elliptic["new"].split()) <= LONGEST_FRAGMENT
    return dangling_pronoun(question) or (question.strip("?.! ") if is_elliptic or refinement_in(question) else None)


def _no_values(value: str, question: str) -> list[str]:
    return []
