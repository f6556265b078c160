"""The English and German words that give a sentence its frame. None of them belongs to a subject."""

import re

from tedder.core.regex import regex


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


ARTICLES = dict.fromkeys("a an ein eine einen einem einer eines".split(), "a")
ARTICLES |= dict.fromkeys("the der die das den dem des".split(), "the")
LOCATIVES = _set("in at on near inside im am auf bei beim")
SOURCES = _set(
    "from ex von vom aus ab departed departing departs leaving left leaves origin sender start started gestartet"
)
TARGETS = _set(
    "to into towards toward bound destination arrived arriving arrives reached reaching landed landing recipient "
    "nach zu zum zur bis ziel until → >"
)
GIVING = _set("gave paid sent sold lent handed shipped delivered transferred gab zahlte schickte verkaufte lieferte")
TAKING = _set("got received bought borrowed collected bekam erhielt kaufte")
# German "hat" and "war" are left out, since in English they may be values.
COPULAS = _set("is are was were be been being has have had ist sind waren wurde wurden wird haben hatte hatten")
PRONOUNS = _set("i we he she it they him her his its their them my our ich wir er sie es ihr ihre sein seine ihm ihn")
PREPOSITIONS = LOCATIVES | _set(
    "about after against as before between by during for from into of off onto out over per through to towards under "
    "until up via with within without ab als aus bis durch für gegen ins mit nach ohne seit über um unter vom von vor "
    "wegen zu zum zur zwischen"
)
NEGATIONS = _set("no not never nothing nobody none kein keine keinen nicht nie nichts niemand")
FUNCTION_WORDS = frozenset(
    {*ARTICLES, *PREPOSITIONS, *COPULAS, *PRONOUNS, *NEGATIONS}
    | _set(
        "'s also and because but could did do does each if me or so than that then there these this those us "
        "what when where which while who whom whose would you your aber auch da dann dass noch oder sich und weil"
    )
)
AGREEING = frozenset({*ARTICLES, *LOCATIVES, *COPULAS, *PRONOUNS, "and", "und", "'s"})
"""Words that change with their neighbours, and say nothing by changing."""
JOINERS = _set("of the and & a in on at to for with upon 's van von der den am im an und zu")
"""These may stand inside a name."""
PARTICLES = _set("de la le da di du del van")
"""These may open a surname."""
CLAUSE_ENDS = _set(", ; and und")
TITLES = {"dr": "doctor", "prof": "professor", "capt": "captain", "sgt": "sergeant", "lt": "lieutenant"}
ABBREVIATIONS = frozenset(TITLES) | _set("mr mrs ms mx st mt ft rev gen col no nr vs ca approx bzw inkl zzgl fr hr")
LETTERED = _set(
    "aisle area bay bed block building category class dock gate grade group hall line lot plan platform plot room row "
    "section sector shift site size team terminal type unit vitamin ward wing zone gruppe halle klasse tor"
)
"""After these, "B." ends a sentence and is nobody's initial."""
FINDING = _set(
    "found discovered saw seen spotted noticed observed sighted encountered detected glimpsed recorded logged noted "
    "catalogued documented came across upon stumbled fand entdeckte sah beobachtete bemerkte"
)
"""Verbs that only say that there is something to record."""
ASIDES = _set(
    "today tonight yesterday again once usual well anyway so oh wow dear guess finally honestly luckily later earlier "
    "now then meanwhile also another heute gestern wieder endlich"
)
"""Words with which a writer varies the start of an entry."""
NUMBER_WORDS = {
    word: str(number)
    for words in (
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
        "seventeen eighteen nineteen twenty",
        "null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
    )
    for number, word in enumerate(words.split())
    if word not in ("null", "elf")
}
SMALL_COUNTS = {"no": "0", "kein": "0", "keine": "0", "keinen": "0"}
SMALL_COUNTS |= {article: "1" for article, kind in ARTICLES.items() if kind == "a"}
"""These count only where other entries have a number."""

MEASURES = {
    "weight": "kg kgs g mg t lb lbs oz kilo kilos kilogram kilograms gram grams tonne tonnes ton tons kilogramm gramm",
    "distance": "km mi mile miles kilometre kilometres kilometer kilometers kilometern",
    "length": "mm cm m ft metre metres meter meters metern feet inch inches",
    "duration": "ms s sec secs second seconds min mins minute minutes h hr hrs hour hours minuten stunde stunden",
    "period": "day days week weeks month months tag tage tagen wochen",
    "years": "year years jahre jahren",
    "volume": "ml l litre litres liter liters gallon gallons",
    "speed": "km/h mph kph m/s knots",
    "temperature": "°c °f ° degrees grad",
    "percentage": "% percent prozent",
    "energy": "kwh kcal",
    "amount": "$ € £ ¥ ₹ usd eur gbp chf dollar dollars euro euros",
}
SHORT_UNITS = {
    word: short
    for short, words in {
        "kg": "kgs kilo kilos kilogram kilograms kilogramm",
        "g": "gram grams gramm",
        "t": "tonne tonnes",
        "km": "kilometre kilometres kilometer kilometers kilometern",
        "mi": "mile miles",
        "m": "metre metres meter meters metern",
        "s": "sec secs second seconds",
        "min": "mins minute minutes minuten",
        "h": "hr hrs hour hours stunde stunden",
        "l": "litre litres liter liters",
        "tage": "tag tagen",
        "jahre": "jahren",
        "°C": "° degrees grad",
    }.items()
    for word in words.split()
}
MEASURE_OF = {unit: measure for measure, units in MEASURES.items() for unit in units.split()}
NAMING_WORDS = {
    word: name
    for name, words in {
        "weight": "weighing weighed weighs wog wiegt",
        "cost": "cost costs costing kostete kostet",
        "age": "aged old year-old",
        "duration": "lasted lasting dauerte",
        "rating": "rated",
        "score": "scored scoring",
        "price": "priced",
        "delay": "delayed late",
        "name": "named namens",
        "diagnosis": "diagnosed",
    }.items()
    for word in words.split()
}
_VERB_ENDING = regex(r"(?:[^e]ed|ing|(?:[^aeioust]|[dt]e)ten?)$")
_PAST = _set(
    "ran flew drove rode swam sold bought brought took gave got saw found made paid sent went came left met beat won "
    "lost caught ate drank wrote read spent lent kept held led built put says said fell rose threw"
)


def singular_stem(word: str) -> str:
    """Equal for a noun and its regular plural."""
    return re.sub(r"(?<=\w\w)(?:ies|e?s|e?n|e|y)$", "", word)


def is_verb(word: str) -> bool:
    """A guess from the form of a lower-case word."""
    return word in _PAST or (len(word) > 4 and _VERB_ENDING.search(word) is not None)
