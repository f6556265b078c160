"""Read a whole message, a sentence at a time."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import pairwise

from tedder.core.regex import regex
from tedder.message.claims import lexicon, orders, style
from tedder.message.claims.claim import Claim, Utterance
from tedder.message.claims.mood import asks, main_clause, opens_asking, tells
from tedder.message.claims.phrase import LONGEST_MATCHED, Phrase
from tedder.message.claims.sharing import THAT, Sharing, sharing_of, told_for_team
from tedder.message.claims.small_talk import courtesy_of, foremost
from tedder.message.claims.statements import claims_of
from tedder.message.shape import shape_of
from tedder.text.quotation import Quoting
from tedder.text.sentences import sentence_spans

LONGEST_REPORT = 500
_BREAK = regex(r"""(?<=[?!]) +(?=[a-z])|(?<=[a-z]{4}\.) +(?=[a-z])|(?<= EST\.) +|(?<![,\s]) ?\n(?!\s*[a-z]{2})""")
_FILLER = (
    r"oh|ah|um|hmm|well|so|ok|okay|and|but|also|actually|anyway|btw|by the way|hi|hey|hello|yeah|yes|lol|haha|ugh|tbh"
    r"|honestly|hallo|übrigens|tedder"
)
_ANNOUNCING = r"no|wait|(?:quick |small )?(?:update|correction)|heads up|(?:good|big|bad) news|guess what|ps|decision"
_SUBJECTLESS = r"(?:just|finally|recently) (?:moved|relocated|joined|started|got|bought|turned) .+"
_SETTING_ZONE = (
    r"(?:(?:please|(?:can|could|would) you) )*"
    r"(?:set|change|switch|update) my time zone (?:to|as) (?P<zone>.+?)(?: please)?"
)
_LAST_FILLER = r"(?P<rest>.+?)(?: (?:btw|by the way|lol|haha|fyi|tbh|thanks|thx))+"


def read_utterance(text: str, speaker: str, names: Collection[str] = ()) -> Utterance:
    """A message's intent and claims. ``names`` are the other people known in the conversation.

    Nothing in a quotation is a claim or an order.
    """
    quoting, speaker = Quoting.of(text, speaker), speaker.casefold()
    known = {name.casefold() for name in names} | {speaker}
    parts: list[tuple[Utterance, str]] = []
    is_dictating = is_dictating_for_team = False
    for sentence in _sentences(quoting.masked()):
        for_team = told_for_team(sentence)
        if not for_team and parts and parts[-1][0].claims and sharing_of(sentence) == Sharing(THAT, True):
            parts[-1] = _for_team(parts[-1][0]), parts[-1][1]
            continue
        part = _read_sentence(for_team or sentence, speaker, known)
        if is_dictating and part.intent in ("other", "statement") and "?" not in sentence:
            part = Utterance("remember", tuple(claims_of(Phrase.of(sentence), speaker)))
        if part.intent == "remember" and not part.claims:
            is_dictating, is_dictating_for_team = True, bool(for_team)
        elif part.intent == "remember" and (for_team or is_dictating_for_team):
            part = _for_team(part)
        parts.append((part, sentence))
    said = _restored(_beside_pasted(parts, quoting) if quoting.has_pasted else _joined(parts), quoting)
    return _with_circumstances(said, text)


def _for_team(part: Utterance) -> Utterance:
    intent = "remember" if part.intent == "statement" else part.intent
    return replace(part, intent=intent, claims=tuple(replace(each, is_for_team=True) for each in part.claims))


def _with_circumstances(said: Utterance, text: str) -> Utterance:
    """A fault that is reported is a question, and no lasting fact. What is told before a how-to is part of it."""
    if said.intent not in ("statement", "other") or not said.claims:
        return said
    if shape_of(text[:LONGEST_REPORT], has_no_span=False) == "fix":
        return Utterance("other")
    return replace(said, question="") if shape_of(said.question, has_no_span=False) in ("steps", "reason") else said


def _beside_pasted(parts: list[tuple[Utterance, str]], quoting: Quoting) -> Utterance:
    """The rest of such a message is about what is pasted, unless the speaker dictates or tells of themselves."""
    dictated = [claim for part, _ in parts if part.intent == "remember" for claim in part.claims]
    told = [claim for part, _ in parts if part.intent != "remember" for claim in part.claims]
    own = [each for each in told if Phrase.of(each.text).at(0) in lexicon.FIRST_PERSON]
    claims = (*dictated, *(each for each in own if not quoting.shows_pasted(each.text)))
    if order := next((part for part, _ in parts if part.intent in ("forget", "recite")), None):
        return replace(order, claims=claims)
    return Utterance("remember" if dictated and not any("?" in sentence for _, sentence in parts) else "other", claims)


def _restored(said: Utterance, quoting: Quoting) -> Utterance:
    if not quoting.quotations:
        return said
    claims = tuple(
        replace(
            each,
            text=quoting.restored(each.text, attributed=True),
            slot=each.slot and quoting.restored(each.slot).casefold(),
            value=each.value and quoting.restored(each.value),
        )
        for each in said.claims
    )
    return replace(said, claims=claims, topic=quoting.restored(said.topic), question=quoting.restored(said.question))


def _sentences(text: str) -> Iterator[str]:
    for start, end in sentence_spans(text):
        yield from (part for part in map(str.strip, _BREAK.split(text[start:end])) if part)


def _joined(parts: list[tuple[Utterance, str]]) -> Utterance:
    intents = {part.intent for part, _ in parts}
    claims = tuple(claim for part, _ in parts for claim in part.claims)
    if intents <= {"small_talk"}:
        return Utterance("small_talk", courtesy=foremost([part.courtesy for part, _ in parts]))
    if order := next((part for part, _ in parts if part.intent in ("forget", "recite")), None):
        return replace(order, claims=claims)
    if "other" not in intents and claims:
        return Utterance("remember" if "remember" in intents else "statement", claims)
    if "remember" in intents and claims and not any(asks(sentence) for part, sentence in parts if not part.claims):
        return Utterance("remember", claims)
    kept: list[Claim] = []
    asked: list[str] = []
    for part, sentence in parts:
        own = [claim for claim in part.claims if part.intent == "remember" or _is_own(claim)]
        kept += own
        if part.question or not (own or part.intent == "small_talk"):
            asked.append(part.question or sentence)
    return Utterance("other", tuple(kept), question=" ".join(asked) if kept else "")


def _is_own(claim: Claim) -> bool:
    phrase = Phrase.of(claim.text)
    clause = main_clause(phrase)
    is_order = style.is_instruction(phrase)
    return is_order or (clause.subject if clause else phrase).at(0) in lexicon.FIRST_PERSON


def _read_sentence(sentence: str, speaker: str, names: Collection[str]) -> Utterance:
    whole = Phrase.of(sentence)
    if courtesy := courtesy_of(whole, names):
        return Utterance("small_talk", courtesy=courtesy)
    phrase = _without_opening(whole, names)
    core = _without_closing(phrase, names)
    is_asked = "?" in sentence and not (len(core) < len(phrase) and courtesy_of(phrase[len(core) :]) == "how_are_you")
    if courtesy := courtesy_of(core, names):
        return Utterance("small_talk", courtesy=courtesy)
    if order := orders.forgetting(core) or orders.reciting(core):
        return order
    if zone := core.fits(_SETTING_ZONE):
        return Utterance("remember", tuple(claims_of(Phrase.of(f"My time zone is {zone['zone'].text}"), speaker)))
    if mixed := _told_then_asked(phrase, speaker, is_asked):
        return mixed
    if (claims := orders.remembered(core, speaker, is_asked)) is not None:
        return Utterance("remember", tuple(claims))
    if core.fits(_SUBJECTLESS):
        core = Phrase.of(f"I {core.text[0].lower()}{core.text[1:]}")
    if _is_wish(core) or (not is_asked and tells(core)):
        return Utterance("statement", tuple(claims_of(core, speaker)))
    return Utterance("other")


def _is_wish(phrase: Phrase) -> bool:
    if phrase.fits(r"i (?:want|need|would like)(?: \w+){0,3} (?:answers|replies|responses)(?: \w+){0,4}"):
        return style.setting_of(phrase) is not None and not phrase.has(lexicon.words("about on for of"))
    return style.is_instruction(phrase)


def _told_then_asked(phrase: Phrase, speaker: str, is_asked: bool) -> Utterance | None:
    """Part a claim from the question after it, as in "I'm vegan, so which caterer suits?"."""
    told = phrase.without("since|as|because|given that|now that|fyi|remember(?: that)?")
    if told.at(0) not in lexicon.FIRST_PERSON or len(told) > LONGEST_MATCHED:
        return None
    for n in range(2, len(told) - 1):
        rest = told[n:].without("(?:and|but|so)(?: then)?")
        is_apart = told.pauses_before(n) or len(rest) < len(told) - n
        is_inverted = rest.opens(r"(?:what|where|when|how(?: \w+)?) (?:is|are|do|does|can|should)|(?:can|could) you")
        if is_inverted or (is_apart and _is_question(rest, is_asked)):
            if not rest or not tells(told[:n]) or courtesy_of(told[:n]) or told[:n].has(lexicon.HEDGES):
                return None
            question = rest.source[rest.words[0].start :]
            return Utterance("other", tuple(claims_of(told[:n], speaker)), question=question)
    return None


def _is_question(phrase: Phrase, is_asked: bool) -> bool:
    if phrase.opens(r"i (?:need|want|would like|wonder)"):
        return not tells(phrase)
    if phrase.opens("please (?:remember|note|do not forget)"):
        return False
    if not opens_asking(phrase) or _is_wish(phrase) or phrase.fits(r"\w+ (?:not )?(?:i|we|it|he|she|they)(?: not)?"):
        return False
    is_plain = phrase.opens(r"what|how|please|\w+ (?:me|you)|(?:list|find|summari[sz]e|explain|show|recommend|suggest)")
    return is_asked or is_plain


def _without_opening(phrase: Phrase, names: Collection[str]) -> Phrase:
    """The phrase less its opening greetings and filler."""
    for _ in range(6):
        pause = next((n for n in range(1, min(len(phrase), 9)) if phrase.pauses_before(n)), 0)
        lead = phrase[:pause]
        if pause and (courtesy_of(lead, names) or lead.fits(_ANNOUNCING) or lead.plain in names):
            phrase = phrase[pause:]
        elif not phrase.opens("so you know") and (rest := phrase.after(rf"(?:{_FILLER})(?: there(?= i ))?")):
            phrase = rest
        else:
            break
    return phrase


def _without_closing(phrase: Phrase, names: Collection[str]) -> Phrase:
    pauses = [n for n in range(max(1, len(phrase) - 8), len(phrase)) if phrase.pauses_before(n)]
    for end, start in pairwise([len(phrase), *reversed(pauses)]):
        closing = phrase[start:end]
        is_value = ":" in phrase.gap(start) or closing.fits("right|yes|no|true|ok|okay")
        if is_value or not courtesy_of(closing, names):
            break
        phrase = phrase[:start]
    found = phrase.fits(_LAST_FILLER)
    return found["rest"] if found else phrase
