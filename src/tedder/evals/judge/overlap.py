"""How much of an expected answer's wording an answer has, and whether it puts something else in its place."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from tedder.evals.judge.expected import MOST_MENTIONS, ExpectedAnswer
from tedder.evals.judge.figures import same_figure
from tedder.evals.judge.stance import NEGATORS, is_negated
from tedder.evals.judge.tokens import Token
from tedder.evals.judge.word_relations import QUALIFIERS, are_rivals, same_word, stands_for

MOST_WORDS_IN_TERM = 3
"""Content words. In a longer phrase, another word in one place is more likely a paraphrase than another thing."""
_BEFORE_A_VERB = frozenset("to that which who it".split())
_AUXILIARIES = frozenset("must may can should shall will not is are was were be been has have had".split())


@dataclass(frozen=True)
class Overlap:
    cover: float
    """The share of the telling words that one sentence of the answer has."""
    sentence: int = 0
    negated: bool = False
    replaced: bool = False
    """Another word stands where a missing one belongs, as in John Smith for Jane Smith."""
    lacks_item: bool = False
    swap: tuple[str, str] | None = None
    """The expected word and the answer's, if that is all in which a sentence differs."""


class Alignment:
    """Where the words of an expected answer are in an answer. A ``word`` is a place in the former."""

    def __init__(self, phrase: ExpectedAnswer, answer: Sequence[Token]) -> None:
        self._phrase, self._wanted, self._answer = phrase, phrase.tokens, answer
        self._mentions = self._find_mentions()
        self._mentioned = {place for places in self._mentions.values() for place in places}

    def overlap(self) -> Overlap:
        telling = self._phrase.telling
        sentences: dict[int, dict[int, int]] = defaultdict(dict)
        spoilt = set()
        for word, places in self._mentions.items():
            for place in places:
                if any(self._is_replaced(word, place, step) for step in (-1, 1)):
                    spoilt.add(self._answer[place].sentence)
                elif word in telling:
                    sentences[self._answer[place].sentence].setdefault(word, place)
        if not sentences:
            return Overlap(0, replaced=bool(spoilt) or self._has_rival(self._answer))
        sentence, found = max(sentences.items(), key=lambda entry: len(entry[1]))
        words = {word for word in telling if word in found or self._is_shortened(word, found)}
        is_spoilt = (bool(spoilt) or self._is_other_bearer(found)) if self._phrase.is_name else sentence in spoilt
        said = [token for token in self._answer if token.sentence == sentence]
        denied = any(is_negated(self._answer, place, place) for place in found.values())
        return Overlap(
            cover=len(words) / len(telling),
            sentence=sentence,
            negated=denied != any(is_negated(self._wanted, word, word) for word in found),
            replaced=(len(words) < len(telling) and is_spoilt) or self._has_rival(said),
            lacks_item=not all(any(map(self._mentions.get, item)) for item in self._phrase.items),
            swap=self._swap(found) if self._is_near_copy(said) else None,
        )

    def _find_mentions(self) -> dict[int, list[int]]:
        spellings: dict[tuple[str, object], list[int]] = defaultdict(list)
        for place, token in enumerate(self._answer):
            spellings[token.text, token.unit].append(place)
        # Words are compared only with those of the same first letter, which keeps a long answer quick.
        shelves: dict[str, list[list[int]]] = defaultdict(list)
        for (text, _), places in spellings.items():
            shelves[text[:1] if self._answer[places[0]].kind == "word" else ""].append(places)
        mentions = {}
        for word in self._phrase.content:
            token, found = self._wanted[word], []
            if token.kind != "word" or token.days:
                found += [places for places in shelves[""] if same_figure(token, self._answer[places[0]])]
            if token.kind == "word":
                strict = token.is_capitalised and (self._phrase.is_name or word > 0)
                found += [at for at in shelves[token.text[:1]] if same_word(token, self._answer[at[0]], strict)]
            mentions[word] = sorted(place for places in found for place in places)[:MOST_MENTIONS]
        return mentions

    def _is_replaced(self, word: int, place: int, step: int) -> bool:
        """Whether, on one side of a word that both have, the answer has a stranger for the expected word."""
        wanted, answer = self._wanted, self._answer
        next_word, next_place = word + step, place + step
        while 0 <= next_word < len(wanted) and wanted[next_word].is_filler:  # The "of" in Bank of England.
            next_place += step * (0 <= next_place < len(answer) and answer[next_place].text == wanted[next_word].text)
            next_word += step
        if next_word not in self._mentions or not 0 <= next_place < len(answer) or next_place in self._mentioned:
            return False
        missing, other = wanted[next_word], answer[next_place]
        apart = other.clause != answer[place].clause and missing.clause == wanted[word].clause
        if apart or other.is_filler or other.kind != missing.kind or other.sentence != answer[place].sentence:
            return False
        if missing.is_capitalised and (wanted[word].is_capitalised or other.is_capitalised):
            return self._is_other_name(next_word, place, step, other)
        is_verb = step < 0 and next_place > 0 and answer[next_place - 1].text in _BEFORE_A_VERB
        is_term = len(self._mentions) <= MOST_WORDS_IN_TERM and abs(next_place - place) == abs(next_word - word)
        return is_term and not (is_verb or other.is_asked or missing.is_asked or self._mentions[next_word])

    def _is_near_copy(self, said: Sequence[Token]) -> bool:
        """Whether the answer stays close to the expected sentence. Much longer prose is likely in its own words."""
        return sum(not (token.is_filler or token.is_asked) for token in said) <= 2 * len(self._mentions)

    def _swap(self, found: dict[int, int]) -> tuple[str, str] | None:
        missing = [word for word in self._phrase.telling if word not in found]
        if len(missing) != 1 or self._phrase.is_name or len(self._mentions) <= MOST_WORDS_IN_TERM:
            return None
        (word,), wanted, answer = missing, self._wanted, self._answer
        if wanted[word].text.endswith("ed") or (word and wanted[word - 1].text in _BEFORE_A_VERB | _AUXILIARIES):
            return None  # The embedder does not know which verbs mean the same.
        before = [other for other in self._mentions if other < word][-1:]
        after = [other for other in self._mentions if other > word][:1]
        slots = [{place + word - beside for place in self._mentions[beside]} for beside in before + after]
        for place in sorted(set.intersection(*slots) - self._mentioned):
            if 0 <= place < len(answer) and answer[place].kind == "word" and not answer[place].is_filler:
                return wanted[word].text, answer[place].text
        return None

    def _is_other_name(self, missing: int, place: int, step: int, other: Token) -> bool:
        for further in range(place + step, place + step * (MOST_WORDS_IN_TERM + 1), step):
            if not 0 <= further < len(self._answer) or self._answer[further].clause != self._answer[place].clause:
                break
            if further in self._mentions[missing]:
                return False  # It is a middle name.
            if self._answer[further].text in ("and", "or", "und"):
                break
        looks_like_name = other.is_capitalised or not (self._answer[place].is_capitalised or other.is_asked)
        return looks_like_name and not self._may_stand_for(missing, other)

    def _is_other_bearer(self, found: dict[int, int]) -> bool:
        """Whether the end of a name stands for another who bears it: York for New York, or "Smith, John"."""
        if 0 in found or (place := found.get(len(self._wanted) - 1)) is None:
            return False
        if self._wanted[0].text in QUALIFIERS and len(self._wanted) == 2:
            return True
        rest = self._answer[place + 1 : place + 3]
        return len(rest) == 1 and rest[0].is_capitalised and not self._may_stand_for(0, rest[0])

    def _may_stand_for(self, word: int, other: Token) -> bool:
        """Whether a word may stand for part of a name. Given names may be shortened, but the last may not."""
        given_names = self._wanted[:-1] if word < len(self._wanted) - 1 else []
        return any(stands_for(token.text, other.text) for token in given_names if token.is_capitalised)

    def _is_shortened(self, word: int, found: dict[int, int]) -> bool:
        """Whether an initial or a nickname stands for this word, just before a later word of the name."""
        before = (
            self._answer[max(0, place - MOST_WORDS_IN_TERM) : place] for later, place in found.items() if later > word
        )
        return self._phrase.is_name and any(
            token.kind == "word" and stands_for(self._wanted[word].text, token.text) for run in before for token in run
        )

    def _has_rival(self, said: Sequence[Token]) -> bool:
        ours, theirs = {token.text for token in self._wanted}, {token.text for token in said}
        if not NEGATORS.isdisjoint(ours):  # "Forbidden" is "not allowed".
            return False
        return any(are_rivals(one, other) for one in ours - theirs for other in theirs - ours)
