"""Say an English question in other words, by rule."""

import re
from random import Random

from tedder.core.regex import regex

_OPENINGS = [
    (r"What is the (?=\w)", ["What's the ", "Tell me the ", "I need the "]),
    (r"What (?:are|were) the (?=\w)", ["List the ", "Tell me the "]),
    (r"How many (\w+) are there\b", [r"What is the number of \1", r"Count the \1"]),
    (r"How much is (?=the )", ["What is the amount of "]),
    (r"How much does (.+) cost\b", [r"What does \1 cost", r"What is the price of \1"]),
    (r"How (?:do|can) I ", ["What is the way to ", "Explain how to ", "How would I "]),
    (r"When (?=(?:is|was|did|does|do|will)\b)", ["When exactly ", "At what point "]),
    (r"Where (?=(?:is|was|did|does|do|are)\b)", ["In what place ", "Whereabouts "]),
    (r"Who (?=\w)", ["Who exactly "]),
    (r"Why (?=\w)", ["For what reason "]),
    (r"Summari[sz]e ", ["Give me a summary of ", "Sum up ", "Write a short overview of "]),
    (r"Explain (?=the|this|how|why|what)", ["Help me understand ", "Walk me through "]),
    (r"(?:List|Show me) (?=all|the)", ["Give me ", "I want to see "]),
]
_EITHER_WAY = """buy/purchase bought/purchased big/large biggest/largest ill/sick often/frequently choose/pick
chose/picked mistake/error fix/repair allowed/permitted needed/required lives/resides built/constructed
happen/occur began/started happened/occurred"""
_ONE_WAY = "begin/start begins/starts respond/reply shop/store leads/heads main/chief"
_SYNONYMS = dict(pair.split("/") for pair in f"{_EITHER_WAY} {_ONE_WAY}".split())
_SYNONYMS |= dict(pair.split("/")[::-1] for pair in _EITHER_WAY.split())
_SYNONYM = regex(rf"(?<!\ba )(?<!\ban )(?<![-'])\b(?:{'|'.join(_SYNONYMS)})\b(?![-'])")
_BEFORE = ["Quick question: ", "I was wondering: ", "Could you check this for me: ", "Please tell me: "]
_AFTER = [" Thanks.", " I can't find it.", " I need to know this."]
_STARTS_PLAIN = regex(
    r"(?:Wh(?:o|at|en|ere|y|ich|ose)|How|Is|Are|Was|Were|Do|Does|Did|Can|Should|Tell|List|Give|Show|Explain|Sum|In|At|For)"
    r"\b|Summari|Count\b|Write\b|Help\b|Walk\b|Whereabouts"
)
_STATES = regex(r"(?:Tell|I need|List|Count|Explain|Give|Sum|Write|Help|Walk|I want)\b")


def reword(text: str, chance: Random) -> str:
    """Another opening and other words where the rules know some; otherwise, or as well, another frame."""
    changed = text[:1].upper() + text[1:] if _STARTS_PLAIN.match(text.capitalize()) else text
    for pattern, others in _OPENINGS:
        if found := re.match(pattern, changed):
            changed = found.expand(chance.choice(others)) + changed[found.end() :]
            changed = re.sub(r"\?$", ".", changed) if _STATES.match(changed) else changed
            break
    changed = _SYNONYM.sub(lambda word: _SYNONYMS[word[0]] if chance.random() < 0.7 else word[0], changed)
    if changed.casefold() != text.casefold() and (_STATES.match(changed) or chance.random() < 0.7):
        return changed
    if chance.random() < 0.3 and changed.endswith(("?", ".")):
        return changed + chance.choice(_AFTER)
    return chance.choice(_BEFORE) + (changed[0].lower() + changed[1:] if _STARTS_PLAIN.match(changed) else changed)


def without_frame(text: str) -> str:
    return next((text.removeprefix(frame) for frame in _BEFORE if text.startswith(frame)), text)
