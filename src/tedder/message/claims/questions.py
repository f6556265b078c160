"""Find the slots that a question asks for."""

from collections.abc import Iterator

from tedder.message.chatter import without_chatter
from tedder.message.claims import german, keys
from tedder.message.claims.claim import Wanted
from tedder.message.claims.phrase import Phrase

_LONGEST = 400
_LEAD_IN = (
    r"(?:(?:and|so|ok|hey|hi|please|btw|wait) )*(?:(?:do|can|could) you (?:please |still )?(?:remember|recall"
    r"|know|tell me"
    r"|remind me)|remind me|tell me|remember|i forg[eo]t)(?: of| if| whether)?|and|so|ok|btw"
)
_EARLIER = frozenset("before previously earlier formerly previous old former".split())
_IDLE = _EARLIER | frozenset("now currently again still actually exactly nowadays please originally".split())
_DO, _BE = r"(?:(?:do|does|did) )?", r"(?:(?:am|is|are|was|were) )"
_WHO = r"(?P<who>.+?)"
_WHERE = r"(?:where|(?:in )?(?:which|what) (?:city|town|country|place))"
_WHEN = r"(?:when|(?:on )?(?:what|which) (?:day|date))"

# Each allows the order of a question and of an embedded one: "where do I live", "where I live".
_ASKS_FOR = (
    (
        rf"{_WHERE} (?:{_BE}|ha(?:ve|s) |{_DO}){_WHO} {_BE}?(?:live[sd]?|living|based|reside|moved?"
        rf"|relocated?)(?: in| to)?",
        "home,address,place",
    ),
    (rf"(?:do|does) {_WHO} live in .+", "home"),
    (
        rf"(?:where|who|(?:which|what) (?:company|firm)) (?:{_BE}|{_DO}){_WHO} (?:work(?:s|ed|ing)?"
        rf"|employed)(?: for| at)?",
        "employer",
    ),
    (rf"(?:do|does) {_WHO} work (?:at|for) .+", "employer"),
    (rf"what {_DO}{_WHO} (?:do(?:es)?(?: for (?:a living|work))?|works? as)", "job"),
    (rf"{_WHERE} (?:{_BE}|{_DO}){_WHO} {_BE}?(?:(?:comes? )?from|born)", "origin"),
    (rf"when {_BE}{_WHO} born", "birthday"),
    (rf"how old {_BE}?{_WHO}(?: am| is)?", "age"),
    (rf"what {_BE}?{_WHO} {_BE}?(?:called|named)", "name"),
    (rf"what (?:should|do) you call {_WHO}", "name"),
    (
        rf"(?:what|which)(?: (?:kind of )?car)? {_DO}{_WHO} drives?|(?:what|which) car (?:do"
        rf"|does) (?P<other>.+) (?:have|own)",
        "car",
    ),
    (rf"(?:what|which) time zone (?:{_BE}|{_DO}){_WHO} {_BE}?(?:in|on|use)", "time zone"),
    (rf"who {_DO}{_WHO} reports? to", "manager"),
    (rf"{_BE}{_WHO} (?:an? )?(?:vegan|vegetarian|pescatarian)", "diet"),
    (rf"what (?:diet )?(?:do|does) {_WHO} (?:eat|follow)", "diet"),
    (
        rf"who (?:leads|led|runs|ran|heads|manages|oversees|{_BE}(?:leading|running|managing|in charge of"
        rf"|the (?:lead|leader|head) (?:of|on|for))) {_WHO}",
        "lead,manager",
    ),
    (rf"who (?:owns|owned) {_WHO}", "owner"),
    (
        rf"how (?:long )?(?:do|does) {_WHO} (?:like|prefer|want) (?:\w+ )?(?:answers|replies)(?: to be)?",
        "answer length,answer format",
    ),
    (
        rf"(?:what|which) (?:kind|sort|length) of answers (?:do|does) {_WHO} (?:like|prefer|want)",
        "answer length,answer format",
    ),
    (rf"(?:do|does) {_WHO} (?:like|prefer|want) .+ (?:answers|replies)", "answer length"),
    (rf"(?:what|which) units (?:do|does) {_WHO} (?:use|like|prefer)", "units"),
    (rf"what time (?:{_BE}|{_DO}){_WHO}(?: is| starts?| begins?| at)?", "time,date"),
    (rf"{_WHEN} (?:{_BE}|{_DO}){_WHO}(?: is| starts?| begins?| due| on| take place)?", "date,time"),
    (rf"(?:where|(?:which|what) (?:room|floor)) {_BE}?{_WHO}(?: is| are| located| held| in| on)?", "place"),
)


def wanted_slots(question: str, speaker: str) -> list[Wanted]:
    """The slots that a question asks for, best first."""
    if len(question) > _LONGEST:
        return []
    speaker = speaker.casefold()
    asked = Phrase.of(question).without(_LEAD_IN)
    return _wanted(asked, speaker) or _wanted(Phrase.of(without_chatter(question)).without(_LEAD_IN), speaker)


def _wanted(asked: Phrase, speaker: str) -> list[Wanted]:
    is_past = asked.has(_EARLIER) or bool(asked.fits(r".* (?:did .+ use|used) to .*|where did .+ (?:live|work)"))
    plain = f" {asked.plain} ".partition(" before ")[0] + " "
    for idle in (" use to ", " used to ", " these days ", " right now ", " at the moment "):
        plain = plain.replace(idle, " ") if is_past or " to " not in idle else plain
    said = [word for n, word in enumerate(plain.split()) if word not in _IDLE or (word, n) == ("old", 1)]
    bare = Phrase.of(" ".join(said).replace(" 's", "'s"))
    is_past = is_past and not (bare.opens("how old") and not asked[2:].has(_EARLIER))
    slots = dict.fromkeys([*_named(bare, speaker), *_by_wording(bare, speaker), *_tastes(bare, speaker)])
    return german.wanted(asked, speaker) or [Wanted(slot, is_past) for slot in slots]


def _by_wording(asked: Phrase, speaker: str) -> Iterator[str]:
    for pattern, attributes in _ASKS_FOR:
        found = asked.fits(pattern)
        if found and (subject := keys.subject_key(found["who"] or found["other"], speaker)):
            yield from (f"{subject}|{attribute}" for attribute in attributes.split(","))
            return


def _named(asked: Phrase, speaker: str) -> Iterator[str]:
    """The question names the attribute, as in "what is my shoe size"."""
    found = asked.fits(rf"(?:(?P<how>what|who|which|when|where|how much) {_BE}?)?(?P<thing>.+?)(?: is| are| called)?")
    if not found or found["thing"].opens(r"do|does|did|am|is|are"):
        return
    thing, how = found["thing"], found["how"].plain
    if of := thing.fits(r"the name of (?P<who>my .+)"):
        thing = of["who"]
    owned, subject = keys.owned(thing, speaker), keys.subject_key(thing, speaker)
    if owned and (how not in ("when", "where") or owned[1] in ("birthday", "home", "origin")):
        yield "|".join(owned)
        if owned[1] == "name" and (owner := thing.fits(r"(?P<who>.+) 's name")):
            role = keys.owned(owner["who"], speaker)
            if role:
                yield "|".join(role)
        if subject and "'s" not in thing.said and how == "who":
            yield f"{subject}|name"
        if owned[1] == "address":
            yield f"{owned[0]}|home"
    if subject and thing.at(0) in ("the", "our") and how in ("what", "who", "which", "how much"):
        yield from (f"{subject}|value", f"we|{subject}", f"{subject}|date")


def _tastes(asked: Phrase, speaker: str) -> Iterator[str]:
    ranked = asked.fits(
        rf"(?:(?:which|what) )?(?:do|does) {_WHO} (?:prefer|like) (?P<one>.+) (?:or|to|over) (?P<other>.+)"
    )
    liked = asked.fits(rf"{_DO}{_WHO} (?:like|love|enjoy|hate|dislike|prefer)s? (?P<thing>.+)")
    chosen = asked.fits(
        r"(?:what|which)(?: \w+){0,2}? (?:do|did|are|have|am) (?P<who>we|i) (?:use|using|cho(?:ose|sen)|pick(?:ed)?"
        r"|(?:decided?|settled?|agreed?)(?: on| to use)?|switch(?:ed)? to|go with) (?:for|as) (?P<purpose>.+)"
    ) or asked.fits(r"(?:what|which) (?P<purpose>.+) (?:do|did|are) (?P<who>we|i) (?:use|using|choose|pick|decide on)")
    favourite = asked.fits(rf"(?:what|which) (?P<thing>.+) (?:do|does) {_WHO} (?:like (?:best|most)|prefer)")
    if ranked and (subject := keys.subject_key(ranked["who"], speaker)):
        yield f"{subject}|{keys.ranking(ranked['one'], ranked['other'])}"
    if liked and (subject := keys.subject_key(liked["who"], speaker)) and not liked["who"].opens("what|who|which|how"):
        yield f"{subject}|{keys.liking(liked['thing'])}"
    if chosen:
        yield f"{keys.subject_key(chosen['who'], speaker)}|{keys.choice(chosen['purpose'])}"
    if favourite and (subject := keys.subject_key(favourite["who"], speaker)):
        yield f"{subject}|favourite {keys.noun_key(favourite['thing'])}"
