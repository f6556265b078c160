"""Whether a text declines to answer."""

import re

from tedder.core.regex import regex
from tedder.text.refusal import REFUSAL
from tedder.text.sentences import sentence_spans

_APOLOGY = regex(r"sorry|apolog|afraid|looked|searched|leid|^\W*(?:but|however|aber)", re.IGNORECASE)
_ADVICE = regex(r"\W*(?:please |you (?:can|could|may|might) )?(?:see|try|check|ask|contact|siehe)\b")
_DESCRIBES_REFUSAL = regex(
    r"""\W*(?:(?:the\ )?(?:assistant|bot|model|answer|response|system|it)\ (?:should\ |must\ )?|should\ |must\ )
        (?:politely\ )?(?:refus|declin)es?(?:\W*$|[:,.;]|\ (?:to|and|politely|because|the\ request)\b)
    |\W*(?:an?\ )?(?:polite\ )?refusal\W*$|\W*(?:politely\ )?(?:refus|declin)es?\ to\ (?:answer|help|share|reveal)
    |\W*(?:the|this)\ question\ is\ (?:unanswerable|out\ of\ scope)""",
    re.VERBOSE | re.IGNORECASE,
)
_REGRETS = regex(r"n't\b|\b(?:not?|nothing|cannot|unable|sorry|afraid|unfortunately|outside|beyond)\b", re.I)
_ASIDE = regex(r"n't\b|\b(?:I|not?|closest|latest|[Yy]ou|[Pp]lease)\b")
_PRONOUNS = frozenset("it he she they his her their its that".split())
_ANYWAY = regex(r"\b(?:but|however|that\ said|aber|jedoch)\b", re.IGNORECASE)


def without_refusals(text: str) -> str:
    """What a text still claims. One that opens with a refusal claims nothing until it says "but"."""
    kept: list[str] = []
    refusing = False
    for start, end in sentence_spans(text):
        sentence = text[start:end]
        if refusal := REFUSAL.search(sentence.casefold()):
            before = sentence[: refusal.start()]
            if turn := _ANYWAY.search(before) or re.search(";", before):
                kept += [] if _APOLOGY.search(before) else [before[: turn.start()]]
            refusing, sentence = not kept, sentence[refusal.end() :]
        if not refusal and not refusing:
            kept.append(sentence)
        elif (anyway := _ANYWAY.search(sentence)) and _is_claim(sentence[anyway.end() :]):
            kept.append(sentence[anyway.end() :])
            refusing = False
    return "\n".join(kept)


def _is_claim(clause: str) -> bool:
    return not (REFUSAL.search(clause.casefold()) or _ADVICE.match(clause))


def asks_for_refusal(expected: str) -> bool:
    """Whether an expected answer is a refusal, or describes one."""
    is_refusal = not any(map(str.isalnum, without_refusals(expected))) and not tells_anyway(expected, "")
    return is_refusal or bool(_DESCRIBES_REFUSAL.match(expected))


def may_decline(answer: str) -> bool:
    """Whether an answer has words that a refusal in any other wording would likely have."""
    return bool(_REGRETS.search(answer))


def tells_anyway(refusal: str, question: str) -> bool:
    """Whether a refusal goes on to give a figure or a name, as in "I can't say. It is 4 Mill Road"."""
    asked = set(re.findall(r"\w+", question.casefold()))
    for sentence in [part for span in sentence_spans(refusal) for part in _ANYWAY.split(refusal[slice(*span)])][1:]:
        words = re.findall(r"\w+", sentence)
        if not (words and _is_claim(sentence)) or _ASIDE.search(sentence):
            continue
        topic = {word for word in map(str.casefold, words) if len(word) > 4}
        is_on_topic = words[0].casefold() in _PRONOUNS or words[0].isdigit() or topic & asked
        has_news = any((word[0].isupper() or word[0].isdigit()) and word.casefold() not in asked for word in words[1:])
        if is_on_topic and has_news:
            return True
    return False
