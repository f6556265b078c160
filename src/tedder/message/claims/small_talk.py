"""Recognise talk that neither asks the files nor is worth keeping."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import pairwise

from tedder.message.claims.claim import Courtesy
from tedder.message.claims.lexicon import ASKING, AUXILIARIES, PRAISE, WEEKDAYS, words
from tedder.message.claims.phrase import Phrase, any_of

_GREETINGS = words("hi hello hey hiya heya howdy greetings yo sup hallo moin servus hola ahoy guten")
_THANKS = words("thanks thank thx ty tysm cheers ta appreciate appreciated obliged danke dank dankeschön merci")
_FAREWELLS = words("bye goodbye byebye goodnight gn cya ttyl farewell ciao brb bbl afk gtg g2g laters tschüss tschüs")
_NOISES = words(
    """ok okay k kk alright yes yeah yep yup no nope nah sure oh ah aha hm mhm um uh wow whoa oops ugh meh yay phew aw
    lol lmao rofl omg ha haha hehe gotcha noted understood agreed indeed exactly right true sorry np nvm nevermind
    congrats congratulations likewise ditto tgif welcome absolutely totally definitely yikes woohoo hooray brr roger
    anyway whatever ja nein gut prima klar genau achso gerne"""
)
_TIMES = words("morning afternoon evening night day")
_WEATHER = words(
    """sunny rainy raining pouring snowing freezing cold hot warm chilly windy cloudy foggy humid boiling gloomy grey
    shining scorching drizzling mild wet"""
)
_PASTIMES = (
    WEEKDAYS
    | _TIMES
    | words("weather weekend week coffee tea lunch sun sunshine rain snow holiday holidays break mondays fridays trip")
)
_GLUE = words(
    """i me my you your yourself we it its that this there here all everyone everybody team folks guys people friend
    mate buddy man tedder a an the am is are was been be have has had so very really quite pretty too much many lot lots
    just and but not as to for of on with again now then today tonight tomorrow out outside up doing going feeling
    sounds looks seems such what how one job work stuff thing things everything bit little still finally almost already
    always though enough million bunch ton help helps helped answer asking idea point news see hear know meet looking
    getting thanks will would do did got keeping far course actually honestly about oh dear early first at last
    vielen schön sehr dir euch ihnen tag morgen abend zusammen alles"""
)
_KNOWN = _GREETINGS | _THANKS | _FAREWELLS | _NOISES | _WEATHER | _PASTIMES | _GLUE | PRAISE
_MARKED = _GREETINGS | _THANKS | _FAREWELLS | _NOISES | _WEATHER | PRAISE
_LAUGHTER = re.compile(r"a?(?:h[aei]){2,}h?|l(?:ol)+|x?d|p")
_STRETCHED = re.compile(r"(.)\1+")
_PASTIME, _PRAISE = any_of(_PASTIMES), any_of(PRAISE)
_TAIL = (
    r"(?: (?:today|then|now|again|all|everyone|lately|so far|there|anyway|exactly|for me|this \w+"
    r"|over there|at all|on your end|with you))*"
)

_FORMULAS: dict[Courtesy, str] = {
    "who_are_you": r"(?:who|what) are you|what (?:can|do) you (?:do|help(?: me)? with)|what is your (?:name"
    r"|purpose|job)"
    r"|are you (?:an? )?(?:real |chat)?(?:bot|robot|human|ai|real|person)|(?:introduce|tell me about) yourself"
    r"|how (?:can you help(?: me)?|do you work)|who (?:made|built|created) you|wer bist du|was kannst du",
    "how_are_you": r"how (?:are|have) (?:you|things|we)(?: been)?(?: doing| going| feeling| keeping| holding up)?"
    rf"|how (?:is|was|did|has) (?:it|life|everything|everyone|the (?:weather|weekend|family)|your (?:{_PASTIME}"
    rf"|family))"
    r"(?: going| go| been| doing| treating you| where you are)?|what is (?:up|new|happening|going on)(?: with you)?"
    r"|(?:and|how about|what about) (?:you|yourself)|you|how do you do|how goes it|how you doing"
    rf"|did you (?:have a {_PRAISE}|enjoy (?:the|your)) {_PASTIME}"
    rf"|(?:got |do you have )?any (?:\w+ )?(?:plans for (?:the )?(?:{_PASTIME}|tonight)|weekend plans)"
    rf"|did you sleep well"
    r"|are you (?:ok|okay|well|alright|doing \w+)|what (?:are you|have you been) up to|wie geht(?:s| 's| es)?(?: dir)?",
    "farewell": r"(?:see|catch|talk to|speak to) you(?: all)?(?: (?:on|in|next|at|after|a|the))*(?: \S+)?"
    r"|(?:talk|speak|chat) (?:soon|later|tomorrow)|take (?:care|it easy)|good night|night(?: night)?|later|sleep well"
    rf"|have (?:an? (?:{_PRAISE}|safe)(?: \S+){{1,4}}|fun)|enjoy(?: (?:the|your)(?: \S+){{1,4}})?|safe (?:travels|trip)"
    r"|(?:i (?:am )?)?(?:have to|got to|need to|must|better) (?:go|run|dash|head (?:off|out|home))|(?:until"
    r"|till) next time"
    r"|(?:i am )?(?:(?:signing|logging|heading) (?:off|out|home)|calling it a day|done|off(?= for| now|$))"
    r"(?: for (?:the day|the night|today|now))?|(?:i will )?be (?:right )?back(?: soon| later| in a \w+)?"
    r"|back in (?:a )?\w+(?: min\w*)?|that (?:is|will be) (?:all|it)(?: for(?= ))?|bis (?:bald|morgen|später|dann)"
    r"|gute nacht|auf wiedersehen|schönes wochenende",
    "thanks": r"(?:many )?(?:thanks|thank you|cheers)(?: \w+){0,2} for(?: \S+){1,7}|i owe you(?: one)?"
    r"|you (?:rock|are (?:an?|the) (?:star|legend|lifesaver|genius|gem|hero)|saved (?:me|my day)|made my day)",
    "greeting": rf"(?:good )?{any_of(_TIMES)}(?: to you)?|long time no (?:see|talk|chat|speak)|(?:i am |welcome )?back"
    rf"|(?:happy|merry) (?:{_PASTIME}|new year|christmas|birthday|easter|\w+ day|halloween|thanksgiving"
    rf"|diwali)(?: to you)?"
    rf"|(?:it is )?(?:so )?(?:{_PRAISE}|glad|pleased) to (?:see|meet|hear from|talk to|chat with) you|are you there"
    r"|(?:is )?any(?:one|body) (?:there|here|home)|you there|just (?:saying|wanted to say|(?:dropping"
    r"|stopping) by)(?: \w+){0,3}"
    r"|(?:just )?checking in|it has been (?:a while|ages)|it is been (?:a while|ages)",
    "other": r"(?:i (?=hope (?:you|all)))?hope (?:you(?! can| could)|your|all|everyone|everything|things|it"
    r"|that|the|this)(?: \S+){0,8}"
    r"|never mind|forget (?:about )?it|no (?:problem|worries|rush|biggie|way)|(?:i )?(?:got|get|love|like) (?:it|that)"
    r"|(?:that )?makes (?:\w+ )?sense|i (?:see|agree|know|understand|guess|think so|bet|hear you)"
    r"|fair(?: enough| point)?"
    r"|will do|of course|my (?:bad|pleasure|mistake)|me (?:too|neither)|same(?: here| to you)?|you too"
    r"|(?:i )?can not complain"
    r"|not (?:much|really)|nothing(?: much)?|(?:that|it) (?:works|helps|helped|worked)(?: a lot)?|works|sure thing"
    r"|(?:good luck|congrats|congratulations|well done)(?: (?:on|with)(?: \S+){1,4})?|bless you|just kidding|will try"
    r"|(?:sorry|apologies)(?: (?:to|for|about)(?: \S+){1,4})?|(?:one|just a|give me a|wait a) (?:sec|second"
    r"|moment|minute)"
    r"|(?:hold|hang) on|(?:i am )?hanging in|(?:i am )?(?:so )?glad(?: \S+){1,4}(?<! about)|do not worry(?: about it)?"
    r"|(?:i have (?:got )?)?(?:a |another |one more )?(?:quick |small )?question(?: for you)?|same old(?: same old)?"
    rf"|(?:i (?:am )?)?(?:(?:really|just) )?(?:need(?= (?:a|more|some|my|another|coffee))|could use|time for"
    rf"|grabbing|off to"
    r"|(?:going|off) (?:to (?:grab|get)|for)|back from|getting|having|making)(?: (?:a|more|some|my|another"
    r"|quick|cup of))*"
    rf" (?:coffee|tea|lunch|break|nap|cuppa)(?: break)?|(?:coffee|lunch|tea) time|what an? (?:\w+ )?{_PASTIME}"
    rf"|(?:i (?:am )?)?(?:can not wait for|looking forward to|ready for|roll on) (?:the |this )?(?:{_PASTIME}|it)"
    r"|(?:it )?looks like (?:rain|snow|it \w+(?: \w+){1,3})|the sun is out|(?:thank \w+ )?(?:it is|its|is it) "
    rf"(?:(?:finally|almost|nearly|only) )?(?:the )?{_PASTIME}(?: yet| already)?|(?:almost|nearly"
    rf"|finally) (?:the )?{_PASTIME}"
    r"|(?:that |it )?sounds (?:like )?(?:a )?\w+|keep (?:it up|up the \w+ work)|(?:i )?can not believe it(?: \S+){0,4}"
    r"|did you (?:see|catch|watch) the (?:game|match)(?: \w+){0,2}"
    r"|time flies|(?:could|can) not be better|could be (?:worse|better)|stay (?:warm|dry|safe)|mir geht(?:s| es) gut",
}
_WITH_TAIL = {courtesy: f"(?:{pattern}){_TAIL}" for courtesy, pattern in _FORMULAS.items()}
_RANK: tuple[Courtesy, ...] = ("who_are_you", "how_are_you", "farewell", "thanks", "greeting", "other")
_LONGEST = 30


def courtesy_of(phrase: Phrase, names: Collection[str] = ()) -> Courtesy | None:
    """None unless all of it is small talk. ``names`` are in lower case."""
    if len(phrase) > _LONGEST:
        return None
    cuts = [0, *(n for n in range(len(phrase)) if phrase.pauses_before(n)), len(phrase)]
    found: list[Courtesy] = []
    for start, end in pairwise(cuts):
        part = phrase[start:end]
        if courtesy := _of_stretch(part, names):
            found.append(courtesy)
        elif not (len(part) == 1 and (part.plain in _GLUE or part.plain in names or (found and part.is_capitalised))):
            return _of_stretch(phrase, names)
    return foremost(found) if found else None


def foremost(courtesies: Collection[Courtesy]) -> Courtesy:
    """The one that a reply should answer."""
    return min(courtesies, key=_RANK.index, default="other")


def _of_stretch(phrase: Phrase, names: Collection[str]) -> Courtesy | None:
    if courtesy := _of_formula(phrase) or _of_words(phrase):
        return courtesy
    if len(phrase) > 1 and _is_addressed(phrase, names):
        return _of_formula(phrase[:-1]) or _of_words(phrase[:-1])
    for cut in range(1, min(len(phrase), 5)):
        if (opening := _of_words(phrase[:cut])) and (closing := _of_formula(phrase[cut:])):
            return foremost([opening, closing])
    return None


def _is_addressed(phrase: Phrase, names: Collection[str]) -> bool:
    """Whether the last word is the hearer's name."""
    if phrase.at(-1) in names or phrase.at(-1) == "tedder":
        return True
    if phrase[-1:].is_capitalised:
        return phrase.at(-2) in _GREETINGS | _THANKS | _FAREWELLS | _TIMES | {"you", "there", "again"}
    return len(phrase) == 2 and phrase.at(0) in _GREETINGS | _THANKS and not phrase.pauses_before(1)


def _of_formula(phrase: Phrase) -> Courtesy | None:
    return next((courtesy for courtesy, pattern in _WITH_TAIL.items() if phrase.fits(pattern)), None)


def _of_words(phrase: Phrase) -> Courtesy | None:
    """Every word is of the kind that small talk is made of, and one marks it as such."""
    said = {_unstretched(word) for word in phrase.said}
    if not said <= _KNOWN or (said and said.isdisjoint(_MARKED)) or _has_substance(phrase):
        return None
    if said & _FAREWELLS:
        return "farewell"
    if said & _THANKS:
        return "thanks"
    return "greeting" if said & _GREETINGS else "other"


def _has_substance(phrase: Phrase) -> bool:
    """Questions such as "How long is the break" and facts such as "I am busy on Friday" use the same words."""
    bare = phrase.without(rf"(?:{any_of(_GREETINGS | _THANKS | _NOISES)} ?)+")
    if bare.at(0) in ASKING | AUXILIARIES:
        return not bare.opens(
            r"what an?|(?:is|was) not (?:it|the weather)|had|have an?|am|how (?:nice|lovely|cool|kind)"
        )
    if bare.fits(rf"(?:best|better|hot|cold|long|bad|wet|quiet) {_PASTIME}(?<!day)(?<!week)"):
        return True
    if bare.opens("i|we") and bare.has(WEEKDAYS | {"tomorrow", "holiday", "mondays", "fridays"}):
        return True
    return (
        bare.has(_PASTIMES | {"team", "work", "job"})
        and not bare.has(PRAISE | _WEATHER | _THANKS)
        and (not bare.fits(rf"team|{any_of(_TIMES)}.*|.*have.*"))
    )


@lru_cache(maxsize=10_000)
def _unstretched(word: str) -> str:
    """ "heyyy" is "hey", and all laughter is "haha"."""
    if word in _KNOWN or len(word) > _LONGEST:
        return word
    if _LAUGHTER.fullmatch(word):
        return "haha"
    shorter = (_STRETCHED.sub(r"\1\1", word), _STRETCHED.sub(r"\1", word))
    return next((each for each in shorter if each in _KNOWN), word)
