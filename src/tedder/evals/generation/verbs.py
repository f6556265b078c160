"""Common English verbs by their forms. A question needs a verb's base: "opened" is asked with "did ... open"."""

from typing import NamedTuple

BE = frozenset("is are was were".split())
HAVE = frozenset("has have had".split())
MODALS = frozenset("can must may should will shall".split())
AUXILIARIES = BE | HAVE | MODALS | frozenset("do does did would could might".split())
_REGULAR = """accept accrue achieve acquire add adopt allow announce appear apply appoint approve arrive attend attract
average award cancel capture carry change charge claim close collect complete comprise consist contain continue convert
cover create debut decline defeat deliver depart design destroy develop die direct discover donate earn employ end
enter establish expand expire feature finish follow form found gain generate graduate handle host include increase
install introduce invade invest issue join kill last launch live maintain manage marry measure merge move occur offer
open operate order own participate perform plan play premiere produce provide publish purchase raise reach receive
record reduce refund reimburse relocate release remain renew replace report require resign retain retire return review
save score seat serve settle ship sign span start stay stop store supervise supply support surrender total transfer
travel use visit wait weigh work""".split()
_IRREGULAR = """become:became:become begin:began:begun bring:brought build:built buy:bought cost:cost
fall:fell:fallen fight:fought get:got give:gave:given go:went:gone grow:grew:grown hold:held keep:kept lead:led
leave:left lose:lost make:made meet:met pay:paid rise:rose:risen run:ran:run sell:sold send:sent spend:spent
take:took:taken teach:taught win:won write:wrote:written""".split()
_DOUBLED = frozenset("cancel occur plan ship span stop total transfer travel".split())
OF_AGENTS = frozenset(
    """approve build chair create design develop direct discover establish found handle lead maintain manage operate own
    produce publish review run service sign supervise supply write acquire audit head invent""".split()
)
"""Whoever does these is asked for with "who"."""


class Form(NamedTuple):
    base: str
    helper: str
    """Does, do or did."""


def _third_person(base: str) -> str:
    if base[-1] == "y" and base[-2] not in "aeou":
        return f"{base[:-1]}ies"
    return f"{base}es" if base.endswith(("s", "sh", "ch", "o")) else f"{base}s"


def _past(base: str) -> str:
    if base in _DOUBLED:
        return f"{base}{base[-1]}ed"
    return f"{base[:-1]}ied" if base[-1] == "y" and base[-2] not in "aeou" else f"{base.removesuffix('e')}ed"


_PARTS = {base: [_past(base)] for base in (*_REGULAR, *sorted(OF_AGENTS))}
_PARTS |= {base: others for base, *others in (each.split(":") for each in _IRREGULAR)}
FORMS = {parts[0]: Form(base, "did") for base, parts in _PARTS.items()}
FORMS |= {base: Form(base, "do") for base in _PARTS if base != "found"}
FORMS |= {_third_person(base): Form(base, "does") for base in _PARTS}
FORMS |= {"has": Form("have", "does"), "have": Form("have", "do"), "had": Form("have", "did")}
PARTICIPLES = {parts[-1]: base for base, parts in _PARTS.items()}
_MORE_PARTICIPLES = frozenset("born set put shown known drawn chosen done found read shut sworn broadcast".split())


def is_participle(word: str) -> bool:
    is_regular = word.endswith("ed") and not word.endswith("eed") and len(word) > 4 and word != "hundred"
    return word.islower() and (is_regular or word in PARTICIPLES or word in _MORE_PARTICIPLES)
