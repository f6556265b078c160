"""Tell languages apart by their commonest words."""

from collections import Counter

from tedder.core.regex import regex

ENGLISH = "en"
GERMAN = "de"
UNKNOWN = "und"

STEMMERS = {
    "en": "english",
    "de": "german",
    "fr": "french",
    "es": "spanish",
    "it": "italian",
    "nl": "dutch",
    "pt": "portuguese",
    "ru": "russian",
}

_FUNCTION_WORDS = {
    "en": """a about after again all also am an and any are as at be because been before being between both but by
        can could did do does doing during each for from had has have having he her here hers him his how i if in
        into is it its many me might much my no nor not of on onto or our ours s shall she should so some such t than
        that the their theirs them then there these they this those through to too until upon us very was we were
        what when where whether which while who whom whose why will with within would you your yours""",
    "de": """aber alle als also am an auch auf aus bei beim bin bis da dabei damit dann darf das dass dem den denen
        denn der deren des dessen die dies diese diesem diesen dieser dieses doch du durch ein eine einem einen einer
        eines er es für gab gegen gibt habe haben hat hatte hatten ich ihm ihn ihr ihre ihrem ihren ihrer im in ins
        ist kann kein keine können konnte man mein meine mich mir mit muss nach nicht noch nur ob oder sein seine
        seinem seinen seiner seit sich sie sind so soll über um und uns unser unsere unter viel viele vielen vom von
        vor während wann war waren warum was welche welchem welchen welcher welches wem wen wenn wer werden weshalb
        wessen wie wieso wieviel wir wird wo wobei wodurch wofür woher wohin womit woran worauf woraus worin worum
        wogegen wovon wozu wurde wurden zu zum zur zwischen""",
    "fr": """à a au aux avec ce cette combien comment dans de des du elle en est et il je la le les mais ne nous on
        où par pas pour pourquoi quand que quel quelle qui se sont sur un une vous""",
    "es": """a al como cómo con cuál cuándo cuántos de del dónde el en es está la las lo los más no para pero por que
        qué quién se son su un una y""",
    "it": """a al che chi come con da dei del della di dove e è gli i il in la le nel non per più quale quando si
        sono un una""",
    "nl": """aan als bij dat de die een en er het hoe hoeveel ik in is met naar niet om ook op te van voor waar
        wanneer was wat we wie wordt zijn""",
    "pt": """a ao as com como da das de do dos e é em foi mais na não no o onde os para por qual quando que quem se
        são um uma""",
    "ru": "а в где для и из как когда кто на не но о он она по с сколько что это я",
}
FUNCTION_WORDS = {language: frozenset(words.split()) for language, words in _FUNCTION_WORDS.items()}

_WORD = regex(r"[^\W\d_]+")
_NOT_LATIN = regex(r"[^\W\d_\u0000-\u024f\u1e00-\u1eff]")


def detect_language(text: str, default: str = ENGLISH) -> str:
    """The language whose function words stand out. Code, tables and keywords get the default."""
    words = _WORD.findall(text.lower())
    counts = Counter(word for word in words if len(word) > 1)
    # A word counts a few times at most, so that a column of "de" or "no" decides nothing.
    evidence = {
        language: sum(min(counts[word], 5) for word in known & counts.keys())
        for language, known in FUNCTION_WORDS.items()
    }
    has_umlaut = any(letter in text for letter in "äöüß")
    evidence[GERMAN] += has_umlaut and evidence[ENGLISH] == 0
    best = max(evidence, key=lambda language: (evidence[language], language == default))
    # One "Das" may be a name. In a few words, or beside an umlaut, it is all the evidence there can be.
    needed = 3 if best not in (ENGLISH, GERMAN) else 1 if len(words) <= 6 else 2
    varied = len(FUNCTION_WORDS[best] & counts.keys()) >= needed or (best == GERMAN and has_umlaut)
    if varied and evidence[best] > min(len(words) / 25, 20):
        return best
    return UNKNOWN if len(_NOT_LATIN.findall(text)) > sum(map(len, words)) / 2 else default
