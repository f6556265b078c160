"""Work out a sum, and tell a sum from a question that only has numbers in it."""

import re
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction

from tedder.core.errors import UsageError
from tedder.core.regex import regex
from tedder.tools.arithmetic.evaluation import Number, evaluate
from tedder.tools.arithmetic.parser import EXAMPLE, Term, parse
from tedder.tools.arithmetic.phrases import FILLERS, tokens_of

MAX_CHARACTERS = 500
MAX_TOKENS = 200
SHOWN_DIGITS = 10
_MAX_EXACT_PLACES = 20

_MATHS = frozenset("math maths mathematics arithmetic calculation calculations calculator equation equations".split())
_MATHS |= {"sums", "multiplication", "subtraction", "calculate", "algebra"}
_ASKING = FILLERS | _MATHS | set("some little bit simple basic few problems question use open doing solving".split())
_ASKING |= {"something", "homework", "at", "good", "able", "assist", "assistance", "hard", "couple", "questions"}
_OPERATION = regex(
    r"[-+*/×÷−–^%!√²³(·]|\d ?x|\b(?:x|plus|minus|times|over|less|more|mod|add|sum|total|sub\w+|deduct|take|mul|"
    r"to the|by|combined|"
    r"divi|split|share|per ?cent|half|halve|third|quarter|\w+ths?\b|twice|double|triple|squar|cub|root|sqrt|cbrt|"
    r"power|rais|log|ln|exp|abs|a?(?:rc)?(?:sin|cos|tan)|factorial|product|average|avg|mean|median|difference|"
    r"quotient|round|increase|decrease|reduce|out of|off|pi\b)"
)
_ALGEBRA = (
    r"\b(?:derivative|integral|integrate|differentiate|factor|factori[sz]e|simplify|solve|expand)\b.*"
    r"(?:\b\d*[xy] ?(?:[+^=]|- |plus|minus|squared|cubed|equals)|\b(?:for|of) \d*x\W*$)"
)
# Dates, telephone numbers, ranges and names such as 9/11 are written like sums, but without spaces.
_LABEL = regex(
    r"(?<![\w.])(?:\d+(?:-\d+){2,}|\d{1,4}/\d\d?/\d{2,4}|(?:19|20)\d\d ?[-/–] ?(?:19|20)\d\d|(?:19|20)\d\d[-/–]\d\d?"
    r"|9/11|24[/x]7|50/50|20/20|7-11|\d{3}-\d{4}|0\d+[-/]\d+|\d+[-/]0\d+|\(\d+\)[ \d-]+|\d+ ?\(\d+\))(?![\d.]\d)"
)


@dataclass(frozen=True)
class Calculation:
    value: int | float
    expression: str
    shown: str
    is_exact: bool


def calculate(text: str) -> Calculation:
    term = _read(text)
    value = evaluate(term)
    shown, is_exact = _shown(value)
    if term.name == "divisible":
        shown += ", so it is not divisible" if value else ", so it is divisible"
    plain = int(value) if isinstance(value, Fraction) and value.denominator == 1 else float(value)
    return Calculation(plain, str(term), shown + ("%" if term.name == "asshare" else ""), is_exact)


def is_arithmetic(text: str) -> bool:
    """Whether the message is a sum and nothing else, even one with no answer, or asks for help with one."""
    if len(text) > MAX_CHARACTERS:
        return bool(re.fullmatch(r"[\d\s()+*/^.-]+", text)) and "(" in text
    text = text.lower().replace("’", "'")
    words = set(re.findall(r"[\w']+", text))
    if words & _MATHS and words <= _ASKING:
        return not re.match(r"what(?:'?s| is| was| are)\b", text) and len(words) > 1
    if re.search(_ALGEBRA, text):
        return True
    if not _OPERATION.search(text) or not _could_be_all_sum(words) or _is_label(text):
        return False
    try:
        return _operates(_read(text), text)
    except UsageError:
        return text.count("(") > 20


def _could_be_all_sum(words: set[str]) -> bool:
    """Whether no word rules a sum out. This spares most questions the parser."""
    return not words & {"who", "which", "where", "why", "whose", "were", "has", "had"}


def _is_label(text: str) -> bool:
    if re.search(r"calc|compute|evaluate|solve|work out|=", text):
        return False
    label = _LABEL.search(text)
    if label and not re.search(r"\d", text[: label.start()] + text[label.end() :]):
        return not re.fullmatch(r"\d+ [-/] \d+", label[0])
    return bool(re.search(r"^when (?:is|was)|\bon \d+[-/]\d+\W*$|\bsum(?:mary)? up \d+\W*$|^\W*\d+[-–]\d+\W*$", text))


def _operates(term: Term, text: str) -> bool:
    """Whether a term has an operation. A lone number, even as -5, 20% or "a third", has none."""
    if term.name in ("negate", "%", "degrees"):
        return _operates(term.parts[0], text)
    if term.name == "/" and str(term).count(" ") == 2 and re.search(r"half|quarter|third|ths?\b", text):
        return False
    return bool(term.parts) or term.name == "pi"


def _read(text: str) -> Term:
    if len(text) > MAX_CHARACTERS or len(tokens := tokens_of(text)) > MAX_TOKENS:
        raise UsageError(f"My limit is {MAX_CHARACTERS} characters or {MAX_TOKENS} parts. Work the sum out in steps.")
    if all(token in _ASKING for token in tokens):
        raise UsageError(f"What shall I work out? {EXAMPLE}")
    if re.search(_ALGEBRA, text.lower()):
        raise UsageError(f"I work with numbers, and cannot do algebra or calculus. {EXAMPLE}")
    return parse(tokens)


def _shown(value: Number) -> tuple[str, bool]:
    if isinstance(value, Fraction) and 10**_MAX_EXACT_PLACES % value.denominator == 0:
        whole, places = divmod(abs(int(value * 10**_MAX_EXACT_PLACES)), 10**_MAX_EXACT_PLACES)
        return f"{'-' if value < 0 else ''}{whole:,}.{places:0{_MAX_EXACT_PLACES}}".rstrip("0").rstrip("."), True
    if abs(float(value)) >= 1e15 or 0 < abs(float(value)) < 1e-6:
        return f"{float(value):.{SHOWN_DIGITS}g}", False
    # Large amounts keep their cents.
    context = Context(prec=max(SHOWN_DIGITS, len(str(abs(int(value)))) + 2))
    return f"{Decimal(float(value) + 0.0).normalize(context):,f}", False
