"""Tell what a question asks from what it says about how to answer."""

import re

from tedder.core.regex import regex
from tedder.text.sentences import sentence_spans

_INSTRUCTION = regex(
    r"""(?:please\ )?(?:answer|respond|reply|round|assume|pretend|act\ as|you\ are|be\ (?:brief|concise)|cite|keep\ it
    |note\ that
    |(?:name|list|give)\ (?:them(?:\ all)?|all\ of\ them|each(?:\ one)?|every\ one)(?=\W*$)
    |(?:give|provide|format|base)\ (?:a|an|the|your)\ (?:response|answer|reply))\b
    |if\b.*\b(?:state|say|answer|explain|reply)\b""",
    re.IGNORECASE | re.VERBOSE,
)

WEAK_WORDS = frozenset(
    """able according actually answer approximately assume based basically briefly currently describe detail details
    exactly explain find following generally get give happen happened important information just know like list mainly
    make making mention mentioned occurred please primarily provide question really rely relying respond response
    roughly say says show shown tell useful using versus vs beschreibe bitte eigentlich erklare genau geschah hoch
    lange laut nenne nennen oft passiert sag sage zeige""".split()
)
"""These frame a question more often than they name its subject, however rare they are in the files."""
_KIND_OF_TIME = regex(r"\b(?:which|what) (day|date|time)\b(?![ -](?:zone|limit|frame|format)s?\b)", re.I)


def weak_words(text: str) -> frozenset[str]:
    """Also the "day" of "On which day", which only says "when": the passage has a date there, and not the word."""
    return WEAK_WORDS | {word.lower() for word in _KIND_OF_TIME.findall(text)}


def without_instructions(text: str) -> str:
    """Drop sentences such as "Answer in one word.", and the lead-in of "Answer briefly: who won?"."""
    kept = []
    for start, end in sentence_spans(text):
        sentence = text[start:end]
        if not _INSTRUCTION.match(sentence):
            kept.append(sentence)
        elif sentence.endswith("?"):
            kept.append(sentence.rpartition(": ")[2])
    return " ".join(kept) or text
