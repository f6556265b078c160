"""English with the well-known traces of another first language, by rule."""

import re
from random import Random

from tedder.evals.generation.paraphrase import without_frame

Rule = tuple[str, str]

_ASKING = r"\b((?:[Ww]h(?:at|en|ere|y|ich)|[Hh]ow(?: many| much| long| often)?)(?: (?!do|did|is|are|was|were)[a-z]+)?)"
_NO_ARTICLES = (r"(?<=\s)(?:the|an?) (?=\S)", "")
_NO_DO = (rf"{_ASKING} (?:do|does) (?!not)", r"\1 ")
_NO_COPULA = (rf"{_ASKING} (?:is|are) (?!there|not)", r"\1 ")
_VERB_LAST = (rf"{_ASKING} (is|are|was|were) ((?:the|our|my) [a-z]+)(?=[?.]*$)", r"\1 \3 \2")
_NO_AGREEMENT = (r"\bdoes\b", "do")
_BARE_VERB = (r"\b([Ww]ho (?:exactly )?)(?!(?:wa|ha|doe|goe|i)s\b)([a-z]{2,}[^\Wsih])s\b(?<![xzioh]es)", r"\1\2")
_BARE_PLURAL = (r"\b([Hh]ow many [a-z]+[^\Wsie])s\b", r"\1")
_MUCH = (r"\b([Hh]ow) many\b", r"\1 much")
_UNCOUNTABLE = (r"\b(information|advice|equipment|feedback|software)\b", r"\1s")
_CALLED = (r"\b[Ww]hat (is|are) (.+) called\b", r"how \1 called \2")
_OF_THE = (r"\b((?:the )?[A-Za-z]+)(?<![Ww]hat)(?<![Ww]ho)(?<![Ii]t)(?<!ere)'s ([a-z]+)(?=[?.]*$)", r"the \2 of \1")
_PROGRESSIVE = (r"\b(?:does|do) (.{1,40}?) (work|cost|need|want|mean|open|start|end|belong|contain)\b", r"is \1 \2ing")
_IN_FOR_ON = (r"(?<= )(?:on|at) (?=the|[A-Z])", "in ")

LANGUAGES: dict[str, tuple[list[Rule], str]] = {
    "Spanish": (
        [_NO_DO, _IN_FOR_ON, _OF_THE, _CALLED, _UNCOUNTABLE, (r"\b([Ww])hat is the\b", r"\1hich is the")],
        "I have a doubt, {}",
    ),
    "French": (
        [_NO_DO, _VERB_LAST, _UNCOUNTABLE, _OF_THE, _MUCH, (r"\bcurrently\b", "actually")],
        "Please, can you say me {}",
    ),
    "German": (
        [
            _MUCH,
            _CALLED,
            _UNCOUNTABLE,
            _NO_AGREEMENT,
            (r"\b([Hh]ow) much is\b", r"\1 high is"),
            (r"\b([Ww]hat) is the ([a-z]+ (?:number|address|name))\b", r"how is the \2"),
        ],
        "Can you say me please, {}",
    ),
    "Russian": ([_NO_ARTICLES, _NO_DO, _NO_COPULA, _MUCH, _CALLED], "Tell me please, {}"),
    "Mandarin": (
        [_NO_ARTICLES, _NO_AGREEMENT, _BARE_VERB, _BARE_PLURAL, (r"\bwere\b", "was"), (r"\bare there\b", "have")],
        "Please help to check {}",
    ),
    "Japanese": (
        [_NO_ARTICLES, _BARE_PLURAL, _BARE_VERB, _VERB_LAST, (r"\b([Tt])ell me\b", r"\1each me")],
        "Please teach me, {}",
    ),
    "Hindi": ([_PROGRESSIVE, _VERB_LAST, _NO_ARTICLES, _UNCOUNTABLE], "Kindly tell, {}"),
}
"""The rules of each, and a frame for a question that none of them fits."""


def language_for(text: str, chance: Random) -> str:
    """One that would leave a trace in this text, if any would."""
    fitting = [name for name, (rules, _) in LANGUAGES.items() if any(re.search(rule, text) for rule, _ in rules)]
    return chance.choice(fitting or list(LANGUAGES))


def as_spoken_by(language: str, text: str, chance: Random) -> str:
    rules, frame = LANGUAGES[language]
    changed = text
    for pattern, replacement in chance.sample(rules, len(rules)):
        changed = re.sub(pattern, replacement, changed)
    if changed == text:
        text = without_frame(text)
        is_name = not re.match(
            r"(?:Wh|How\b|Is\b|Are\b|Do|Did\b|Can\b|Please\b|Tell\b|Quick\b|Could\b|Sum|List\b)", text
        )
        return frame.format(text if is_name else text[0].lower() + text[1:])
    return changed[0].upper() + changed[1:] if text[0].isupper() else changed
