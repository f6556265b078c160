"""Whether a text affirms or denies."""

from collections.abc import Sequence

from tedder.evals.judge.tokens import Token
from tedder.evals.judge.word_relations import are_rivals
from tedder.text.language import ENGLISH, FUNCTION_WORDS

NEGATORS = frozenset(
    "not no never neither nor without nicht nie niemals weder ohne kein keine keinen keiner keinem".split()
)
_RULES_OUT = frozenset("instead unlike except statt anstatt".split())
_VERBS = frozenset("is are was were did does do has have had will can ist sind war hat".split())
_CALLS_WRONG = frozenset("wrong incorrect false falsch".split())
_YES = frozenset("yes yeah yep true correct ja richtig".split())
_NO = frozenset("no nope false incorrect nein falsch".split())
# "Not until May" and "must not exceed 5 kg" do give May and 5 kg.
_ENDS_NEGATION = frozenset("and und which who until unless before after exceed beyond bis 是".split())
_CALLS_RIGHT = frozenset("answer correct right true case found mentioned stated richtig antwort".split())
_AFTER_YES_OR_NO = FUNCTION_WORDS[ENGLISH] | {"only", "das", "der", "die", "er", "sie"}
MOST_WORDS_NEGATED = 3


def is_negated(tokens: Sequence[Token], first: int, last: int) -> bool:
    """Whether the clause denies the tokens from ``first`` to ``last``: "not in Paris", "Paris is not"."""
    clause, passed = tokens[first].clause, 0
    for place in range(first - 1, max(first - 10, -1), -1):
        token, following = tokens[place], tokens[place + 1]
        if token.clause != clause or passed > MOST_WORDS_NEGATED or token.text in _ENDS_NEGATION:
            break
        if _denies(token, following, place == 0) and not token.looks_back and (token.text != "without" or not passed):
            return True
        if token.text in _RULES_OUT or (token.text, following.text) == ("rather", "than"):
            return not passed
        if token.text == "than" and tokens[place - 1].text != "rather":
            break
        passed += not token.is_filler
    after = [token for token in tokens[last + 1 : last + 8] if token.clause == tokens[last].clause]
    return any(token.looks_back for token in after) or _is_denied_by(after)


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
        # "No it isn't" is a no. "No se permite" is not, and "Si vous voulez" is no yes.
        runs_on = following is not None and following.is_filler and following.text in _AFTER_YES_OR_NO
        if (ends_clause and (before is None or before.text in ("is", "lautet"))) or (place == 0 and runs_on):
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
