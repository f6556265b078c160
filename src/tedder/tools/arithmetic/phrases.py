"""A sum as people say it, rewritten as the tokens that the parser reads."""

import re

from tedder.text.word_forms import respelled
from tedder.tools.arithmetic.digits import in_digits

_SIGNS = str.maketrans(
    {"×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "[": "(", "]": ")", "’": "'", "²": "^2", "³": "^3"}
    | {"√": " sqrt ", "π": " pi ", "½": " (1/2) ", "¼": " (1/4) ", "¾": " (3/4) ", "°": " degrees "}
    | dict.fromkeys('$€£¥₹?="`', " ")
)
# Words that may stand around a sum. Any other word means that the message is about something else.
FILLERS = frozenset(
    "what what's whats is are was be it it's how much the a an of calculate calc compute evaluate solve work figure "
    "out find get give tell show me us please pls can could would will you u do does did i i'd i'm we need want like "
    "to know help with for quick quickly hey hi hello ok okay so thanks thank equal equals make makes come comes "
    "answer result value total solution this that math maths problem equation sum if when take have just now "
    "exactly about roughly up let let's again determine wondering and in all number calculator tedder my on there "
    "many amount left should got any idea by chance real correct end possible wonder able assist".split()
)
_OFTEN_MISTYPED = (
    "subtract",
    "multiply",
    "multiplied",
    "divide",
    "divided",
    "percent",
    "calculate",
    "square",
    "squared",
)
_SPELLINGS = [
    (r"(?<=\d)k\b", " thousand"),
    (r"(?<=\d)bn\b", " billion"),
    (r"\b(?:dollars?|euros?|pounds?|bucks|usd|eur|gbp|people|persons|friends|ways|evenly|equally|together)\b", " "),
    (r"\bper ?cent(?:age)?\b", "%"),
    (r"\s+", " "),
]
_OPERATORS = [
    (r"(?:raised )?to the power(?: of)?|\*\*", "^"),
    (r"(?:raised )?to the (\d+)(?:st|nd|rd|th)?(?: power)?\b", r"^ \1"),
    (r"\braised to\b", "^"),
    (r"\b(?:square|sq) ?root\b", "sqrt"),
    (r"\bcub(?:e|ed|ic) root\b", "cbrt"),
    (r"(\d+)(?:st|nd|rd|th) root(?: of)?", r"\1 nthroot"),
    (r"\broot\b", "sqrt"),
    (r"\bnatural log(?:arithm)?\b", "ln"),
    (r"\blog(?:arithm)?(?: to)?(?: the)?(?: base |_?(?=(?:2|10)[ (]))(\d+)(?: of)?", r"\1 logbase "),
    (r"\blog(?:arithm)?(?: of)? ([\d.]+)(?: to| in| with)?(?: the)? base (\d+)", r"\2 logbase \1"),
    (r"\bmultiplied (?:by|with)\b|\btimes(?: by)?\b|(?<![a-z])x(?![a-z])", "*"),
    (r"\bdivided (?:by|between|among|into)\b|\bover\b|(?<!%) out of\b(?= \d)", "/"),
    (r"\b(?:plus|added to|increased by)\b", "+"),
    (r"\b(?:minus|negative|take away|less(?! than)|(?:reduced|decreased) by)\b", "-"),
    (r"% ?(?:tip|tax|vat|gratuity|interest|commission|discount)(?: be)? (?:on|for|of)(?: an?| the| my)?", "% of"),
    (r"\boff(?: of| on)?(?: an?)?\b", "off"),
    (r"(?<=\d) (?:bill|meal|tab)\b", ""),
    (r"\b(?:twice|double)\b", "2 *"),
    (r"\btriple\b", "3 *"),
    (r"(?<=[\d)]) factorial\b", "!"),
    (r"\bsquared\b", "^ 2"),
    (r"\bcubed\b", "^ 3"),
    (r"\babsolute value\b", "abs"),
    (r"\b(?:total|sum total|addition) of(?= \S+ ?(?:,|and))|\badd up\b", "sum of"),
    (r"\bdifference between\b", "distance of"),
]
_SYNONYMS = {"sine": "sin", "cosine": "cos", "tangent": "tan", "logarithm": "log", "mean": "average", "avg": "average"}
_SYNONYMS |= {"modulo": "mod", "degree": "degrees", "deg": "degrees", "radians": "", "arcsin": "asin"}
_SYNONYMS |= {"arccos": "acos", "arctan": "atan"}
# Forms that span the whole sum, once the fillers around it are dropped.
_SENTENCES = [
    (r"(?:what )?% of (.+) is (.+)", r"(\2) asshare (\1)"),
    (r"(?:what )?% is (.+) (?:out of|of|/) (.+)", r"(\1) asshare (\2)"),
    (r"(.+) (?:is what|as a) % of (.+)", r"(\1) asshare (\2)"),
    (r"(.+) (?:as a|in) %", r"(\1) asshare 1"),
    (r"% (?:change|increase|difference) from (.+) to (.+)", r"((\2) - (\1)) asshare (\1)"),
    (r"% (?:decrease|drop) from (.+) to (.+)", r"((\1) - (\2)) asshare (\1)"),
    (r"\* (?:does|can|will|would) (.+) (?:go|fit) in(?:to)? (.+)", r"(\2) / (\1)"),
    (r"(.+) (?:divisible by|a multiple of) (.+)", r"(\1) divisible (\2)"),
    (r"remainder (?:of|when|if) (.+?)(?: is)? / (.+)", r"(\1) mod (\2)"),
    (r"(?:subtract|deduct|take|-) (.+?)(?: away)? from (.+)", r"(\2) - (\1)"),
    (r"(.+?) (?:subtracted from|taken from|less than) (.+)", r"(\2) - (\1)"),
    (r"(.+?) more than (.+)", r"(\2) + (\1)"),
    (
        r"(?:divide|split|share) (.+) (?:by|between|among|amongst|into|in) (.+?)(?: (?:equal )?(?:parts"
        r"|pieces|groups|shares))?",
        r"(\1) / (\2)",
    ),
    (r"split ([\d.]+) (\d+)", r"\1 / \2"),
    (r"(.+?) split(?: between| among| by)? (.+)", r"(\1) / (\2)"),
    (r"multiply (.+) (?:by|and|with|\*) (.+)", r"(\1) * (\2)"),
    (r"add (.+%) to (.+)", r"(\2) + \1"),
    (r"add (.+) (?:to|with) (.+)", r"(\1) + (\2)"),
    (r"(?:add|sum|total) ([\d.].*(?:,|and).+)", r"sum of \1"),
    (r"(?:add|subtract|multiply|divide) (.+[-+*/].+)", r"\1"),
    (r"increase (.+) by (.+)", r"(\1) + (\2)"),
    (r"(?:decrease|reduce) (.+) by (.+)", r"(\1) - (\2)"),
    (r"(.+(?:,|and).+) (?:added|summed|combined)", r"sum of \1"),
    (r"(.+(?:,|and).+) multiplied", r"product of \1"),
    (r"([\d.]+) by ([\d.]+)", r"\1 * \2"),
    (r"raise (.+)", r"\1"),
    (r"round (.+) to (\d+) (?:decimal places?|decimals?|places?|dp)", r"(\1) roundto \2"),
    (r"(.+?) subtract (.+)", r"(\1) - (\2)"),
]
_STEPS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}
_TOKEN = r"(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?|[a-z']+|\S"


def tokens_of(text: str) -> list[str]:
    text = respelled(text.lower().translate(_SIGNS), _OFTEN_MISTYPED)
    text = re.sub(r"(?<![\d,])\d{1,3}(?:,\d{3})+(?!\d)", lambda found: found[0].replace(",", ""), text)
    for pattern, spelling in _SPELLINGS:
        text = re.sub(pattern, spelling, text)
    text = in_digits(text)
    for pattern, symbol in _OPERATORS:
        text = re.sub(pattern, symbol, text)
    first, *steps = re.split(r",? (?:and )?then ", text)
    text = _bare_sum(first)
    for step in steps:
        step = re.sub(rf"({'|'.join(_STEPS)})(?: it| that)?(?: by)?", lambda verb: _STEPS[verb[1]], step)
        text = f"({text}) {_without_ending(step)}"
    tokens = (_SYNONYMS.get(token, token) for token in re.findall(_TOKEN, text))
    return [token for token in tokens if token not in ("", "the")]


def _without_ending(text: str) -> str:
    words = text.split()
    while words and words[-1].strip(".,!:") in FILLERS:
        words.pop()
    return " ".join(words).rstrip(".,")


def _bare_sum(text: str) -> str:
    words = _without_ending(text).split()
    while words and words[0].strip(".,!:") in FILLERS and not _opens_list(words):
        del words[0]
    text = " ".join(words)
    for pattern, form in _SENTENCES:
        if found := re.fullmatch(pattern, text):
            return found.expand(form)
    return text


def _opens_list(words: list[str]) -> bool:
    if words[0] == "take":
        return "from" in words
    return words[0] in ("sum", "total") and any("," in word or word == "and" for word in words[1:])
