"""Whether a text affirms, denies or declines."""

import re
from collections.abc import Sequence

from tedder.evals.judge.tokens import Token
from tedder.evals.judge.word_relations import are_rivals
from tedder.text.sentences import sentence_spans

NEGATORS = frozenset(
    "not no never neither nor without nicht nie niemals weder ohne kein keine keinen keiner keinem".split()
)
_RULES_OUT = frozenset("instead unlike except statt anstatt".split())
_VERBS = frozenset("is are was were did does do has have had will can ist sind war hat".split())
_CALLS_WRONG = frozenset("wrong incorrect false falsch".split())
_YES = frozenset("yes yeah yep true correct ja richtig".split())
_NO = frozenset("no nope false incorrect nein falsch".split())
# "Not until May" and "must not exceed 5 kg" do give May and 5 kg.
_ENDS_NEGATION = frozenset("and und which who until unless before after exceed beyond bis".split())
_CALLS_RIGHT = frozenset("answer correct right true case found mentioned stated richtig antwort".split())
MOST_WORDS_NEGATED = 3

_NOT = r"(?:\ ?not|n'?t|'t)"
_REFUSAL = re.compile(
    rf"""\b(?:(?:i|we)(?:'m|\ am|\ was)?\ (?:(?:do|did|can|could|will|wo){_NOT}|unable\ to|not\ able\ to)
        \ (?:find|know|say|tell|answer|determine|help|see|locate|confirm|verify|provide|have)
    |(?:i'm|i\ am)\ (?:not\ sure|unsure)|(?:can|could){_NOT}\ be\ (?:determined|answered)
    |(?:files?|documents?|sources?|context|text|passages?)\ (?:do|does|did){_NOT}\ (?:say|mention|contain|specify|state)
    |(?:no|not\ enough|insufficient)\ (?:relevant\ )?(?:information|mention)\b|nothing\ (?:matches|to\ answer)
    |not\ (?:be\ )?(?:found|mentioned|stated|specified)\ in\ the\ (?:\w+\ )?(?:file|document|source|context|text)
    |^\W*(?:(?:the\ )?(?:answer|information|it|that|this)\ (?:is\ |was\ )?)?
        not\ (?:found|mentioned|stated|specified)\W*$
    |^\W*(?:unknown|unanswerable|n/a|no\ (?:answer|idea)|not_found|(?:do{_NOT})\ know|unbekannt)\W*$
    |^\W*(?:sorry,\ )?(?:unable\ to|(?:can|could){_NOT})\ (?:find|answer|determine)
    |finde\ ich\ (?:nichts|keine)|weiss\ (?:ich|es)\ nicht|ich\ weiss\ nicht|keine\ (?:informationen|angaben?|ahnung)
    |nicht(?:s\ (?:dazu\ )?|\ )(?:gefunden|finden|beantworten))""",
    re.VERBOSE,
)
_APOLOGY = re.compile(r"sorry|apolog|afraid|looked|searched|leid|^\W*(?:but|however|aber)", re.IGNORECASE)
_ADVICE = re.compile(r"\W*(?:please |you (?:can|could|may|might) )?(?:see|try|check|ask|contact|siehe)\b")
_ANYWAY = re.compile(r"\b(?:but|however|that\ said|aber|jedoch)\b", re.IGNORECASE)


def without_refusals(text: str) -> str:
    """What a text still claims. One that opens with a refusal claims nothing until it says "but"."""
    kept: list[str] = []
    refusing = False
    for start, end in sentence_spans(text):
        sentence = text[start:end]
        if refusal := _REFUSAL.search(sentence.casefold()):
            before = sentence[: refusal.start()]
            if turn := _ANYWAY.search(before) or re.search(";", before):
                kept += [] if _APOLOGY.search(before) else [before[: turn.start()]]
            refusing, sentence = not kept, sentence[refusal.end() :]
        if not refusal and not refusing:
            kept.append(sentence)
        elif (anyway := _ANYWAY.search(sentence)) and _is_claim(sentence[anyway.end() :]):
            kept.append(sentence[anyway.end() :])
            refusing = False
    return "\n".join(kept)


def _is_claim(clause: str) -> bool:
    return not (_REFUSAL.search(clause.casefold()) or _ADVICE.match(clause))


def is_negated(tokens: Sequence[Token], first: int, last: int) -> bool:
    """Whether the clause denies the tokens from ``first`` to ``last``: "not in Paris", "Paris is not"."""
    clause, passed = tokens[first].clause, 0
    for place in range(first - 1, max(first - 10, -1), -1):
        token, following = tokens[place], tokens[place + 1]
        if token.clause != clause or passed > MOST_WORDS_NEGATED or token.text in _ENDS_NEGATION:
            break
        if _denies(token, following, place == 0) and (token.text != "without" or not passed):
            return True
        if token.text in _RULES_OUT or (token.text, following.text) == ("rather", "than"):
            return not passed
        if token.text == "than" and tokens[place - 1].text != "rather":
            break
        passed += not token.is_filler
    return _is_denied_by([token for token in tokens[last + 1 : last + 8] if token.clause == tokens[last].clause])


def affirmed(tokens: Sequence[Token]) -> list[Token]:
    return [token for place, token in enumerate(tokens) if not is_negated(tokens, place, place)]


def _is_denied_by(after: Sequence[Token]) -> bool:
    """Whether what was asked is denied. "£500 is not refundable" still says how much the deposit is."""
    verb, second, third = ([token.text for token in after] + [""] * 3)[:3]
    if verb not in _VERBS or third in ("only", "just"):
        return verb == "nicht"
    denied = next((token for token in after[2:] if not token.is_filler and token.text != "longer"), None)
    is_relevant = denied is None or denied.is_asked or denied.text in _CALLS_RIGHT
    return second in _CALLS_WRONG or (second in NEGATORS and is_relevant)


def without_asked_negation(answer: Sequence[Token]) -> list[Token]:
    """Drop the question's own "not": "Bob did not sign" does not deny that Bob is who did not sign."""
    kept = []
    for place, token in enumerate(answer):
        following = answer[place + 1 : place + 2]
        negates_verb = place and answer[place - 1].text in _VERBS - {"is", "was", "ist", "war"}
        if token.text not in NEGATORS or not (negates_verb or any(t.is_asked and not t.is_filler for t in following)):
            kept.append(token)
    return kept


def _denies(token: Token, following: Token, opens_text: bool) -> bool:
    in_a_title = token.is_capitalised and following.is_capitalised and not opens_text
    is_idiom = following.text in ("only", "just", "nur", "more", "less", "fewer", "later", "longer", "doubt")
    is_numbering = token.written == "No" and following.kind == "number"
    return token.text in NEGATORS and (following.text == "longer" or not (in_a_title or is_idiom or is_numbering))


def said_yes(tokens: Sequence[Token]) -> bool | None:
    """The first yes or no that stands alone in its clause, or ends an "the answer is"."""
    for place, token in enumerate(tokens[:200]):
        if token.text not in _YES and token.text not in _NO:
            continue
        before = tokens[place - 1] if place and tokens[place - 1].clause == token.clause else None
        following = tokens[place + 1] if place + 1 < len(tokens) else None
        ends_clause = following is None or following.clause != token.clause
        if (ends_clause and (before is None or before.text in ("is", "lautet"))) or (
            place == 0 and following and following.is_filler and following.text != "more"
        ):
            return token.text in _YES
    return None


def implied_yes(question: Sequence[Token], answer: Sequence[Token]) -> bool | None:
    """The yes or no that a restatement of the question implies. A yes must restate all of it."""
    asked = {token.stem for token in question if not token.is_filler}
    sentences: dict[int, set[str]] = {}
    for token in answer:
        sentences.setdefault(token.sentence, set()).add(token.text if token.text in NEGATORS else token.stem)
    closest = max(sentences.values(), key=lambda stems: len(stems & asked), default=set())
    if closest & NEGATORS:
        return False if 2 * len(closest & asked) >= len(asked) or len(answer) <= 4 else None
    if asked and asked <= closest:
        return True
    missing = [token.text for token in question if token.stem in asked - closest]
    return False if len(missing) == 1 and any(are_rivals(missing[0], token.text) for token in answer) else None
