"""The questions of a message that asks several at once."""

import re

from tedder.core.regex import regex

MOST = 3
FEWEST_WORDS = 3
_ASKS = r"(?:wh(?:at|o|en|ere|y|ich)|how|is|are|can|do|does|did|should|will)\b"
_OPENS = regex(_ASKS, re.IGNORECASE)
_JOINT = regex(rf"(?<=\?)\s+(?:(?:and|also),? )*|,? and (?:also )?(?={_ASKS} (?!be\b))", re.IGNORECASE)
_OF_ONE_SUBJECT = regex(r"(?:is|are|can|do|does|did|should|will) (?!i\b|we\b|it\b|they\b|you\b|there\b|the\b)", re.I)


def parts_of(question: str) -> list[str]:
    """Nothing, unless each part is a question of its own."""
    parts = _JOINT.split(question)
    are_whole = all(len(each.split()) >= FEWEST_WORDS and _OPENS.match(each) for each in parts)
    # "Which shops are open and are in Peru?" is one.
    is_one = question.count("?") < 2 and any(map(_OF_ONE_SUBJECT.match, parts[1:]))
    if not 2 <= len(parts) <= MOST or not are_whole or is_one or re.search(r'["“`]', question):
        return []
    return [each[0].upper() + each[1:].rstrip("?. ") + "?" for each in parts]
