"""Hold one answer against each of the expected answers."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tedder.core.regex import regex
from tedder.evals.judge import characters, figures, roles, stance
from tedder.evals.judge.expected import ExpectedAnswer
from tedder.evals.judge.finding import PASS_MARK, Finding, best_of
from tedder.evals.judge.overlap import Alignment, Overlap
from tedder.evals.judge.semantics import Meaning
from tedder.evals.judge.tokens import Token, tokenize
from tedder.evals.judge.variants import variants
from tedder.evals.judge.word_relations import may_be_place_and_people
from tedder.text.language import ENGLISH, GERMAN, UNKNOWN

LIKENESS_WEIGHT = 2 / 3
"""The rest goes to shared words. So an answer that shares half of them needs a cosine of 0.5."""
LEAST_LIKENESS_ALONE = 0.82
"""With no word shared. Below this, things of one kind (tea, coffee) are as alike as two names for one thing."""
LEAST_LIKENESS_OF_WORDS = 0.65
"""Of two words that stand in the same place. Most synonyms are above it, most other things below."""
COVER_ALONE_WEIGHT = 0.8
"""With no model, clearly more than half of the words must be shared."""

_ASKS_WHO = regex(r"\b(?:who|whom|wer|wen|wem)\b", re.IGNORECASE)
_ASKS_WHERE = regex(r"\b(?:where|country|nationality|origin)\b", re.IGNORECASE)
_ASKS_FOR_NAME = regex(r"\b(?:who|whom|where|which|what(?:'s| is| was))\b", re.IGNORECASE)
_ASKS_THE_DAY = regex(r"\b(?:date|day|month|deadline|due|datum|tag|monat|frist|fallig)\b", re.IGNORECASE)
_ASKS_FOR_FIGURE = regex(r"\b(?:when|year|date|how (?:many|much|long|old|tall|far)|wann|wie ?viele?)\b", re.I)


class _Unsettled(NamedTuple):
    phrase: ExpectedAnswer
    shared: Overlap


_DENIES = Finding(0.0, "denies the expected answer")
_LACKS = Finding(0.0, "lacks the expected answer")
_OTHER_NAME = Finding(0.1, "gives another name")
_OTHER_THING = Finding(0.1, "gives something else of the same kind")
_WAVERS = Finding(0.2, "offers more than one answer")
_IN_PASSING = Finding(0.4, "mentions the expected answer, but gives another")
_EXCHANGED = Finding(0.0, "has the roles the other way round")
_UNSURE_OF_ROLES = Finding(None, "cannot tell whether the roles are the expected ones")
_OTHER_WORDING = Finding(None, "cannot tell whether other wording means the same in this language")


class Comparison:
    def __init__(self, question: str, answer: str, language: str, meaning: Meaning) -> None:
        self._language, self._meaning = language, meaning
        self._asks_who, self._asks_the_day, self._asks_for_figure = (
            bool(pattern.search(question)) for pattern in (_ASKS_WHO, _ASKS_THE_DAY, _ASKS_FOR_FIGURE)
        )
        self._asks_where = bool(_ASKS_WHERE.search(question))
        self._asks_for_fact = self._asks_for_figure or bool(_ASKS_FOR_NAME.search(question))
        self._asking = tokenize(question, language)
        self._asked = {token.stem for token in self._asking}
        self.answer = self.tokens(answer)
        if any(token.text in stance.NEGATORS for token in self._asking):
            self.answer = stance.without_asked_negation(self.answer)

    def best(self, expected: Sequence[str]) -> Finding:
        findings, unsettled = [], []
        for text in (variant for each in expected for variant in variants(each, self._asks_who)):
            result = self._by_rules(ExpectedAnswer(text, self.tokens(text)))
            if isinstance(result, _Unsettled):
                unsettled.append(result)
            elif result.score == 1:
                return result
            else:
                findings.append(result)
        if not any(finding.passes for finding in findings):
            findings += [self._by_meaning(*case) for case in unsettled]
        return best_of(findings)

    def fact_in(self, sentence: str) -> str | None:
        """The figure or name in an expected sentence, if that is all that the question wants. The rest is detail."""
        news = [token for token in self.tokens(sentence) if not (token.is_asked or token.is_filler)]
        if not self._asks_for_fact or not any(token.kind != "word" or token.is_capitalised for token in news):
            return None
        if (span := self._meaning.asked_for(sentence)) is None:
            return sentence if self._asks_for_figure else None
        fact = ExpectedAnswer(span, self.tokens(span))
        return span if fact.content and (fact.is_name or (fact.figures and self._asks_for_figure)) else None

    def tokens(self, text: str) -> list[Token]:
        tokens = tokenize(text, self._language)
        for token in tokens:
            token.is_asked = token.stem in self._asked
        return tokens

    def _by_rules(self, phrase: ExpectedAnswer) -> Finding | _Unsettled:
        if (yes := stance.said_yes(phrase.tokens)) is not None:
            return self._by_yes_or_no(phrase, yes)
        if figures.wavers(phrase.tokens, self.answer):
            return _WAVERS
        if places := phrase.places_in(self.answer):
            return self._by_very_words(phrase, places)
        if not phrase.telling:
            return _LACKS
        if fault := self._figure_fault(phrase):
            return fault
        if roles.is_exchanged(phrase, self.answer):
            return _EXCHANGED
        if characters.is_unspaced(phrase):
            return characters.by_characters(phrase, self.answer)
        if roles.is_recast(phrase, self.answer, strictly=self._meaning.language == ENGLISH):
            return self._by_inference(phrase)
        if self._gives_other_side(phrase):
            return _UNSURE_OF_ROLES
        return self._by_words(phrase)

    def _gives_other_side(self, phrase: ExpectedAnswer) -> bool:
        """Whether it names one side of "Leeds beat York", and not the one that the reader finds to be asked for."""
        said = {token.stem for token in self.answer}
        for relation in roles.relations(phrase)[:1]:
            has_first, has_last = relation.first.stem in said, relation.last.stem in said
            is_clause = any(not token.is_filler and f"-{token.written}" not in phrase.text for token in relation.verbs)
            if relation.is_of_names and is_clause and has_first != has_last and not relation.first.is_asked:
                span = self._meaning.asked_for(phrase.text)
                return span is None or has_first != any(t.stem == relation.first.stem for t in self.tokens(span))
        return False

    def _by_inference(self, phrase: ExpectedAnswer) -> Finding:
        (found,) = self._meaning.inferences([phrase.text]) or ["unsure"]
        if found == "follows":
            return Finding(0.9, "says the same in other words")
        if found == "unsure":
            return _UNSURE_OF_ROLES
        return Finding(0.1, "has the expected words, but says something else with them")

    def _by_yes_or_no(self, phrase: ExpectedAnswer, yes: bool) -> Finding:
        said = stance.said_yes(self.answer)
        if said is None:
            said = stance.implied_yes(self._asking, self.answer)
        if said is None:
            return Finding(0.2, "says neither yes nor no")
        word = "yes" if said else "no"
        if said != yes:
            return Finding(0.0, f"says {word}")
        has_figures = any(token.kind != "word" and not token.is_asked for token in self.answer)
        return (self._figure_fault(phrase) if has_figures else None) or Finding(1.0, f"says {word}, as expected")

    def _by_very_words(self, phrase: ExpectedAnswer, places: list[tuple[int, int]]) -> Finding:
        places = [place for place in places if not stance.is_negated(self.answer, *place)]
        if not places:
            return _DENIES
        if all(phrase.is_renamed_at(self.answer, first) for first, _ in places):
            return _OTHER_NAME
        if phrase.is_given_away and not self._chooses(phrase, places):
            return _IN_PASSING
        if phrase.is_name and self._wavers_on_name(*places[0]):
            return _WAVERS
        if self._gives_other_figure(phrase) or self._gives_other_person(phrase, places[0][0]):
            return _IN_PASSING
        if all(characters.may_end_longer_word(self.answer, first) for first, _ in places):
            return Finding(None, "cannot tell whether the expected word is only part of another")
        if self._may_deny_unseen(phrase):
            return Finding(None, "cannot tell, in this language, which of its answers it means")
        return Finding(1.0, "has the expected answer")

    def _may_deny_unseen(self, phrase: ExpectedAnswer) -> bool:
        """Whether it sets a rival beside the expected answer, in a language whose "not" may be unknown here."""
        if self._language != UNKNOWN or any(token.text in stance.NEGATORS for token in self.answer):
            return False
        own = {token.text for token in phrase.tokens}
        news = [token for token in self.answer if not token.is_asked and token.text not in own]
        has_name = phrase.is_name and any(token.is_capitalised and token is not self.answer[0] for token in news)
        has_figure = any(figures.is_rival(phrase.tokens[place], token) for place in phrase.figures for token in news)
        has_prose = any(token.written.islower() for token in news) and not any(token.is_filler for token in news)
        return has_prose and (has_name or has_figure)

    def _wavers_on_name(self, first: int, last: int) -> bool:
        """Whether the answer is just "this name or that one". In prose, an "or" is more often an alias."""
        rest = [token for token in self.answer[:first] + self.answer[last + 1 :] if not token.is_asked]
        words = [token for token in rest if not token.is_filler and token.text not in ("or", "either")]
        has_or = any(token.text in ("or", "oder") for token in rest)
        return has_or and bool(words) and all(token.is_capitalised for token in words)

    def _gives_other_person(self, phrase: ExpectedAnswer, first: int) -> bool:
        """Whether the reader takes another name, in an earlier sentence, for the answer."""
        earlier = [token for token in self.answer[1:first] if token.sentence < self.answer[first].sentence]
        names = {token.text for token in earlier if token.is_capitalised and not (token.is_asked or token.is_filler)}
        if not (self._asks_who and phrase.is_name and names) or (span := self._meaning.span(sure=True)) is None:
            return False
        meant = {token.text for token in self.tokens(span)}
        return bool(meant & names) and meant.isdisjoint(token.text for token in phrase.tokens)

    def _chooses(self, phrase: ExpectedAnswer, places: list[tuple[int, int]]) -> bool:
        """Whether words that the question has too are given as the answer, and not just repeated."""
        words = ["", *(token.text for token in self.answer), ""]
        if all({words[first], words[last + 2]} & {"or", "oder"} or words[first] == "than" for first, last in places):
            return False
        if places[0][0] == 0 or (span := self._meaning.span()) is None:
            return True
        return bool(phrase.places_in(self.tokens(span)))

    def _gives_other_figure(self, phrase: ExpectedAnswer) -> bool:
        """Whether the reader takes an earlier, rival figure for the answer."""
        if len(phrase.figures) != 1:
            return False
        wanted = phrase.tokens[phrase.figures[0]]
        first = next((t for t in self.answer if figures.is_rival(wanted, t) or figures.same_figure(wanted, t)), wanted)
        if figures.same_figure(wanted, first) or (span := self._meaning.span(sure=True)) is None:
            return False
        meant = self.tokens(span)
        return any(figures.is_rival(wanted, token) for token in meant) and not figures.states(wanted, meant, False)

    def _figure_fault(self, phrase: ExpectedAnswer) -> Finding | None:
        for place in phrase.figures:
            wanted = phrase.tokens[place]
            if not (self._states(phrase, place) or self._states_coarsely(wanted) or self._may_omit(phrase, wanted)):
                return Finding(0.0, f"lacks the expected {wanted.kind}")
        return None

    def _may_omit(self, phrase: ExpectedAnswer, wanted: Token) -> bool:
        """Whether a part may be left out. Asked who, "Ada Byrne" will do for "Ada Byrne, in 1920"."""
        is_aside = self._asks_who and not self._asks_for_figure and len(phrase.telling) - len(phrase.figures) > 1
        return is_aside and bool(wanted.days) and not any(figures.is_rival(wanted, token) for token in self.answer)

    def _states(self, phrase: ExpectedAnswer, place: int) -> bool:
        return figures.states(phrase.tokens[place], self.answer, stance.is_negated(phrase.tokens, place, place))

    def _states_coarsely(self, wanted: Token) -> bool:
        has_day = any(day.day for token in self.answer for day in token.days)
        is_enough = has_day or not self._asks_the_day
        return is_enough and figures.states_coarsely(wanted, self.answer, self._asking)

    def _by_words(self, phrase: ExpectedAnswer) -> Finding | _Unsettled:
        shared = Alignment(phrase, phrase.with_compounds(self.answer)).overlap()
        only_figures = len(phrase.figures) == len(phrase.telling)
        if shared.replaced:
            return _OTHER_NAME if phrase.is_name else _OTHER_THING
        if shared.negated and not only_figures:
            return _DENIES
        if phrase.figures and (only_figures or self._asks_for_figure):
            return self._by_figures(phrase)
        if shared.lacks_item:
            return Finding(0.4 * shared.cover, "lacks part of the expected list")
        if shared.cover == 1:
            return Finding(0.9, "has the expected words")
        if phrase.is_abbreviated_in(self.answer):
            if not phrase.is_abbreviated_in(stance.affirmed(self.answer)):
                return _DENIES
            return Finding(0.7, "has the expected name, abbreviated or in full")
        return _Unsettled(phrase, shared)

    def _by_figures(self, phrase: ExpectedAnswer) -> Finding:
        if not all(self._states(phrase, place) for place in phrase.figures):
            return Finding(0.6, "has the date, less exactly")
        if figures.is_reversed(phrase.tokens, self.answer):
            return Finding(0.1, "has the numbers the other way round")
        return _IN_PASSING if self._gives_other_figure(phrase) else Finding(0.95, "has the expected figures")

    def _by_meaning(self, phrase: ExpectedAnswer, shared: Overlap) -> Finding:
        sentence = phrase.with_compounds([token for token in self.answer if token.sentence == shared.sentence])
        news = [token for token in sentence if not token.is_asked]
        if not shared.cover and (not news or _has_negator(news) != _has_negator(phrase.tokens)):
            return _LACKS
        # To an embedder, all names of a kind are alike.
        if not shared.cover and phrase.is_name:
            return self._by_place_and_people(phrase, news)
        if shared.swap and self._meaning.word_likeness(*shared.swap) < LEAST_LIKENESS_OF_WORDS:
            return _OTHER_THING
        likeness = self._meaning.likeness(phrase.text, " ".join(token.written for token in news or sentence))
        if likeness is None:
            score = COVER_ALONE_WEIGHT * shared.cover
        elif not shared.cover and likeness < LEAST_LIKENESS_ALONE:
            score = PASS_MARK * max(likeness, 0)
        else:
            score = LIKENESS_WEIGHT * min(max(likeness, 0), 1) + (1 - LIKENESS_WEIGHT) * shared.cover
        if score >= PASS_MARK and self._meaning.language not in (ENGLISH, GERMAN):
            return _OTHER_WORDING
        return Finding(
            score, "close to the expected answer" if score >= PASS_MARK else "not close to the expected answer"
        )

    def _by_place_and_people(self, phrase: ExpectedAnswer, news: Sequence[Token]) -> Finding:
        """Match a place with its people. Asked where, "Italian" will do for Italy."""
        words = [token for token in news if not token.is_filler]
        if not self._asks_where or len(phrase.content) != 1 or len(words) > 2:
            return _LACKS
        name = phrase.tokens[phrase.content[0]].text
        form = next((token.text for token in words if may_be_place_and_people(name, token.text)), None)
        if form is None or any(token.is_capitalised and token.text != form for token in words):
            return _LACKS
        if self._meaning.word_likeness(name, form) < LEAST_LIKENESS_OF_WORDS:
            return _LACKS
        return Finding(0.6, "has another form of the expected name")


def _has_negator(tokens: Sequence[Token]) -> bool:
    return any(token.text in stance.NEGATORS for token in tokens)
