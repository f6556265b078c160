"""Tell what states from what asks. In doubt it asks, since a wrong statement swallows a question."""

from tedder.message.claims import german, lexicon
from tedder.message.claims.grammar import Clause, parse
from tedder.message.claims.lexicon import ASKING, AUXILIARIES, COMMANDS, PREPOSITIONS, SEEKING, lemma
from tedder.message.claims.phrase import Phrase, any_of

_RELATIVES = lexicon.words("who which when where")
_OF_ASKING = lexicon.words(
    "question questions query info information details clarification please wondering curious unsure whether"
)
_DANGLING = lexicon.words("the a an of by called named is are was were to from as and or than their its my our")
_FRONTED = (
    r"(?:as of|since|from|starting|last|next|this|on|every|in) (?:\S+ ){0,2}?(?:"
    + any_of(lexicon.DAYS | lexicon.HOURS)
    + r"|\d{4}|now on|now)|yesterday|today|tomorrow|tonight|these days|nowadays|now|lately|recently|currently"
    r"|usually|sometimes|maybe|perhaps|apparently|unfortunately|sadly|personally|going forward"
)


def main_clause(phrase: Phrase) -> Clause | None:
    """The clause after any opening adverbial, such as "Last week"."""
    rest = phrase.after(_FRONTED)
    return (parse(rest) if rest else None) or parse(phrase)


def opens_asking(phrase: Phrase) -> bool:
    """Whether it starts as a question or a command does."""
    first, second = phrase.at(0), phrase.at(1)
    if first in ASKING or (first in PREPOSITIONS and second in ASKING) or first in lexicon.GERMAN_AUXILIARIES:
        return True
    if first in AUXILIARIES:
        is_name = first in ("will", "may") and second != lemma(second)
        return not is_name
    if first in COMMANDS:
        return second not in AUXILIARIES and (lemma(second) == second or lemma(second) not in lexicon.PLAIN_VERBS)
    return phrase.opens(r"any(?:one|body)?")


def tells(phrase: Phrase) -> bool:
    """Whether a sentence with no question mark is a statement."""
    if german.tells(phrase):
        return True
    is_german = len((lexicon.GERMAN_AUXILIARIES | {"der", "die", "das"}) & set(phrase.said)) > 1
    if is_german or opens_asking(phrase) or phrase.has(_OF_ASKING):
        return False
    clause = main_clause(phrase)
    if clause is None or _asks_within(phrase) or _breaks_off(phrase):
        return False
    if clause.is_own:
        return not _seeks(clause)
    if clause.rest.opens("to (?:know|find out)"):
        return False
    if clause.subject.plain in ("it", "that", "this", "these", "those"):
        return clause.rest.has(lexicon.DAYS) or clause.rest.opens(r"my|(?:at|on) \d\S*")
    is_complaint = clause.is_negated and bool(clause.helpers & {"will", "can"}) and len(clause.rest) < 2
    return clause.subject.plain != "you" and clause.subject.at(0) not in ("this", "your") and not is_complaint


def _breaks_off(phrase: Phrase) -> bool:
    """Whether the phrase leaves a gap to fill in, as "The rent is" does."""
    return (phrase.at(-1) in _DANGLING and not phrase[-1:].is_capitalised) or "__" in phrase.source


def _asks_within(phrase: Phrase) -> bool:
    is_own = phrase.at(0) in lexicon.FIRST_PERSON
    for n, word in enumerate(phrase.said[1:], 1):
        before, following = phrase.at(n - 1), phrase.at(n + 1)
        if word in ASKING:
            opens_clause = word in ("when", "where") and following in lexicon.PRONOUNS | {"people", "my"}
            is_relative = is_own and word in _RELATIVES and following and before not in PREPOSITIONS
            if not (opens_clause or is_relative) or (word in ("when", "where") and following in AUXILIARIES):
                return True
        elif (
            (phrase.pauses_before(n) or before in ("and", "so")) and word in COMMANDS and following in ("me", "the")
        ) or (word in AUXILIARIES and following in ("you", "i", "we", "there") and before not in lexicon.PRONOUNS):
            return True
    return phrase.fits(r".* (?:true or false|yes or no|or not|correct)") is not None


def _seeks(clause: Clause) -> bool:
    """Whether a clause is a first-person way of asking."""
    verb, rest = clause.verb, clause.rest
    if rest.opens("(?:that |if )?you (?:can|could|would|might)"):
        return True
    if verb in ("need", "want", "require", "try", "hope", "have") or (clause.is_modal and verb in ("like", "love")):
        if rest.at(0) == "to":
            return _is_search(rest[1:])
        if verb in ("have", "try", "hope"):
            return rest.opens(r"(?:\S+ )?(?:idea|clue|trouble|doubt)") or (clause.is_negated and rest.at(0) == "the")
        return not clause.is_negated
    if verb == "be":
        return rest.opens(r"sure|confused|lost|unclear|unable|after|(?:interested|keen) (?:in|to) (?:the|know\w*)")
    if clause.helpers & {"can", "could"} and clause.is_negated:
        return verb not in ("eat", "drink", "stand", "work", "make", "have", "attend", "come", "drive", "do", "swim")
    if verb in SEEKING:
        is_news = verb in ("find", "see", "hear", "ask", "check", "confirm") and clause.is_past
        return not (is_news or rest.opens("forward|after") or clause.helpers & {"will", "always", "usually"})
    return verb == "mean" or (verb in ("appreciate", "use") and bool(clause.helpers & {"would", "could"}))


def _is_search(action: Phrase) -> bool:
    return action.at(0) in SEEKING or action.opens(r"(?:learn|read) (?:more|about)|work out|get (?:the|a list)|be told")


def tells_deed(text: str) -> bool:
    """Whether the speaker says that they have done something."""
    clause = main_clause(phrase := Phrase.of(text))
    is_done = clause is not None and clause.is_own and clause.is_past and not (clause.is_negated or clause.is_modal)
    return is_done and not phrase.has(lexicon.words("to almost nearly forgot failed tried yet"))


def asks(sentence: str) -> bool:
    return "?" in sentence or not tells(Phrase.of(sentence))
