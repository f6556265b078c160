"""Turn a statement into claims."""

from tedder.core.regex import regex
from tedder.message.claims import german, lexicon, style
from tedder.message.claims.claim import Claim, ClaimKind
from tedder.message.claims.grammar import Clause
from tedder.message.claims.mood import main_clause, tells
from tedder.message.claims.phrase import LONGEST_MATCHED, Phrase
from tedder.message.claims.slots import CHOOSING, DISLIKING, LIKING, slot_value_of
from tedder.message.claims.small_talk import courtesy_of

_CLOSING = regex(r"""[.!]?["'”’`)\]}>%]+""")
_OPENING = "\"'“‘„`([{<"
_JOINING = lexicon.words("and but so")


def claims_of(phrase: Phrase, speaker: str) -> list[Claim]:
    """One claim, or one for each coordinated clause if a slot is filled: replacing it must not hide the others."""
    if len(phrase) <= LONGEST_MATCHED and not phrase.has(lexicon.HEDGES | lexicon.REPORTING):
        parts = [part for part in _coordinated(phrase) if not courtesy_of(part)]
        claims = [_claim_of(part, speaker) for part in parts]
        if any(claim.slot for claim in claims):
            return claims
    return [_claim_of(phrase, speaker)]


def as_typed(phrase: Phrase) -> str:
    """The phrase's text, with the quotation marks and brackets at its ends."""
    start, end = phrase.words[0].start, phrase.words[-1].end
    closing = _CLOSING.match(phrase.source, end)
    is_opened = start > 0 and phrase.source[start - 1] in _OPENING
    return phrase.source[start - is_opened : closing.end() if closing else end]


def _coordinated(phrase: Phrase) -> list[Phrase]:
    if job := phrase.fits(r"(?P<works>i (?:\w+ )?work) as .+? (?P<employer>(?:at|for) .+)"):
        return [phrase[: -len(job["employer"])], Phrase.of(f"{job['works'].text} {job['employer'].text}")]
    clause = main_clause(phrase)
    for n in range(2, len(phrase) - 1):
        is_joined = phrase.at(n) in _JOINING
        if not (is_joined or phrase.pauses_before(n)) or not _states(phrase[:n]):
            continue
        rest = phrase[n + is_joined :]
        verb = rest.without(r"now|also|still|currently|just|no longer").at(0)
        if clause and (lexicon.lemma(verb) in lexicon.VERBS or verb in lexicon.AUXILIARIES) and len(rest) > 1:
            if verb.endswith("ing"):
                continue
            rest = Phrase.of(f"{clause.subject.text} {as_typed(rest)}")
        if _states(rest):
            return [phrase[:n], *_coordinated(rest)]
    return [phrase]


def _states(phrase: Phrase) -> bool:
    return tells(phrase) or style.is_instruction(phrase)


def _claim_of(phrase: Phrase, speaker: str) -> Claim:
    text = as_typed(phrase)
    is_asserted = not phrase.has(lexicon.HEDGES) and text[0] not in _OPENING and len(phrase) <= LONGEST_MATCHED
    if is_asserted and (claim := german.claim_of(phrase, text, speaker)):
        return claim
    if named := style.name_asked_for(phrase):
        return Claim("preference", text, f"{speaker}|name", named[0].text, named[1])
    clause = main_clause(phrase)
    is_order = style.is_standing_order(phrase)
    kind: ClaimKind = "preference" if is_order else _kind_of(clause) if clause else "fact"
    if not is_asserted:
        return Claim(kind, text)
    is_own_wish = is_order or (kind == "preference" and clause is not None and clause.subject.at(0) in ("i", "my"))
    if is_own_wish and (setting := style.setting_of(phrase)):
        return Claim(kind, text, f"{speaker}|{setting[0]}", setting[1].text)
    if clause is None or is_order:
        return Claim(kind, text)
    if action := _commitment(phrase, clause):
        return Claim("task", text, value=action.text)
    if found := slot_value_of(clause, speaker):
        return Claim(kind, text, f"{found.subject}|{found.attribute}", found.value.text, found.denies)
    return Claim(kind, text)


def _kind_of(clause: Clause) -> ClaimKind:
    verb, rest = clause.verb, clause.rest
    if verb in LIKING | DISLIKING | {"stand", "rather"} or clause.subject.has(lexicon.words("favourite preferred")):
        return "preference"
    if (verb == "be" and rest.opens(r"an? (?:\w+ )?fan|fond|into|keen")) or (verb == "want" and style.setting_of(rest)):
        return "preference"
    if (verb in CHOOSING and (clause.is_past or clause.is_own)) or (verb == "go" and rest.at(0) == "with"):
        return "decision"
    if clause.subject.plain == "we" and "will" in clause.helpers:
        return "decision"
    feeling = next((word for word in rest.said if word not in lexicon.DEGREES), "")
    is_felt = verb in ("feel", "worry") or (verb in ("be", "get") and feeling in lexicon.FEELINGS)
    return "feeling" if clause.is_own and (is_felt or rest.opens("forward to")) else "fact"


def _commitment(phrase: Phrase, clause: Clause) -> Phrase | None:
    """What the speaker has undertaken to do."""
    if clause.subject.plain != "i" or clause.is_negated or clause.helpers & {"always", "usually", "often", "sometimes"}:
        return None
    action = None
    if clause.form in ("need", "have", "got", "promised", "promise") and not clause.is_modal:
        action = clause.rest.after("to|remember to")
    elif clause.helpers & {"must", "will"}:
        action = phrase[len(phrase) - len(clause.rest) - 1 :]
    if not action or len(action) < 2 or action.opens(r"be|say|admit|\w+ing(?<!bring)(?<!ring)(?<!ping)|miss|turn \d+"):
        return None
    return action.without("remember to")
