"""What a folder's sentences and rows state, each as a question with its answer."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from tedder.evals.generation.asking import NAME, SUBJECT, agent_question, askings, how_to
from tedder.evals.generation.clauses import DETERMINERS, PRONOUNS, YEAR, Clause, clauses_in, head_of, subject_of
from tedder.evals.generation.parts import Part
from tedder.evals.generation.question_rules import FACTS, pairs_in
from tedder.store.passage import Passage
from tedder.text.english import MONTH_NAMES, WEEKDAY_NAMES
from tedder.text.language import ENGLISH, FUNCTION_WORDS, GERMAN
from tedder.text.word_forms import is_doer, is_plural, plain_words, root

SHORT_LINE = 50
FILES_OF_ONE_TEAM = 20
"""Among more, "the office" needs its file's title even if no other file has one."""
_ASKING_WORDS = frozenset("often percentage must may every".split())
_CALENDAR = frozenset((*MONTH_NAMES, *WEEKDAY_NAMES))


class Quote(NamedTuple):
    source: str
    text: str
    page: int | None = None
    line: int | None = None


@dataclass(frozen=True)
class Fact:
    """``form`` is its question, with SUBJECT in the subject's place if it has one."""

    form: str
    answer: str
    quote: Quote
    subject: str = ""
    wants: str = ""
    pronoun: str = ""
    """What can stand for the subject."""
    introduction: str = ""
    """The sentence before, where only that names the subject."""
    description: str = ""
    """Words that stand for the answer without giving it away."""
    section: str = ""
    topic: str = ""
    """Its file's title, where the subject could be another file's too."""

    @property
    def question(self) -> str:
        return f"{self.topic}: {self.about(self.subject)}" if self.topic else self.about(self.subject)

    def about(self, subject: str) -> str:
        return self.form.replace(SUBJECT, subject)


def cues_of(text: str) -> set[str]:
    return {root(word) for word in plain_words(text) if word not in FUNCTION_WORDS[ENGLISH] | _ASKING_WORDS}


class Folder:
    """The parts of some files, each with its file's name."""

    def __init__(self, parts: Sequence[tuple[str, Part]]) -> None:
        self.parts = parts
        self.passages = [(name, passage) for name, part in parts for passage in part.passages]
        self.is_varied = len({name for name, _ in parts}) > FILES_OF_ONE_TEAM

    @cached_property
    def sentences(self) -> list[Quote]:
        return [quote for name, passage in self.passages for _, quote in quotes_in(name, passage)]

    @cached_property
    def _words(self) -> Counter[str]:
        """As they are written where no sentence starts."""
        return Counter(word for each in self.sentences for word in re.findall(r"[\w-]+", each.text)[1:])

    @cached_property
    def _holders(self) -> dict[str, set[int]]:
        holders = defaultdict(set)
        for number, sentence in enumerate(self.sentences):
            for cue in cues_of(sentence.text):
                holders[cue].add(number)
        return dict(holders)

    @cached_property
    def _headings(self) -> set[str]:
        return cues_of(" ".join({each.text.removesuffix(each.body) + name for name, each in self.passages}))

    def mentions(self, word: str) -> bool:
        return any(cue in self._holders or cue in self._headings for cue in cues_of(word))

    def mentions_plainly(self, word: str) -> bool:
        return word.lower() in self._words

    def is_common(self, word: str) -> bool:
        """Whether it is written more often without a capital than with one."""
        return self._words[word.lower()] > self._words[word] or word.lower() in FUNCTION_WORDS[ENGLISH]

    def nearest(self, question: str, count: int) -> list[Quote]:
        """The sentences that share the most, and the rarest, of its words."""
        scores: dict[int, float] = defaultdict(float)
        for cue in sorted(cues_of(question)):
            for number in (holders := self._holders.get(cue, ())):
                scores[number] += len(holders) ** -0.5
        return [self.sentences[number] for number in sorted(scores, key=lambda n: (-scores[n], n))[:count]]

    def facts(self) -> list[Fact]:
        """Those of its prose."""
        found: list[Fact] = []
        for name, part in self.parts:
            for passage in (each for each in part.passages if not each.columns):
                if part.language == ENGLISH:
                    found += filter(self._has_one_answer, self._facts_in(name, passage))
                elif part.language == GERMAN:
                    pairs = (it for it in pairs_in(passage, GERMAN, FACTS) if not re.search("[,:;]", it.question))
                    found += (Fact(it.question, it.answer, Quote(name, it.quote, it.page, it.line)) for it in pairs)
        answers = defaultdict(set)
        for fact in found:
            answers[fact.question].add(fact.answer)
        return list({fact.question: fact for fact in found if len(answers[fact.question]) == 1}.values())

    def _facts_in(self, name: str, passage: Passage) -> Iterator[Fact]:
        opener = ""
        for start, quote in quotes_in(name, passage):
            part = passage.part_at(start)
            first, _, rest = passage.body[start:].partition("\n")
            # A short line above a capital may be a title that has no mark of one.
            is_glued = len(first) < min(len(quote.text) - 1, SHORT_LINE) and rest[:1].isupper()
            if part.syntax or is_glued:
                opener = ""
                continue
            if how := how_to(quote.text):
                titles = [title.text for title in passage.headings] or [name]
                topic = titles[0] if self.is_varied else ""
                yield Fact(how.form, how.answer, quote, wants=how.wants, section=titles[-1], topic=topic)
            for clause in clauses_in(quote.text):
                yield from self._facts_of(clause, quote, passage, "" if start == part.start else opener)
            opener = quote.text if start == part.start else ""

    def _facts_of(self, clause: Clause, quote: Quote, passage: Passage, opener: str) -> Iterator[Fact]:
        """A pronoun is trusted only just after a paragraph's first sentence, for whose subject it then stands."""
        known = Fact("", "", quote, self._in_mid_sentence(clause.subject), pronoun=_pronoun_for(clause))
        if clause.subject.capitalize() in PRONOUNS:
            if not (named := subject_of(opener)) or not _agrees(clause.subject.lower(), named):
                return
            subject = self._in_mid_sentence(named)
            known = Fact("", "", quote, subject, pronoun=clause.subject.lower(), introduction=opener)
        elif (who := agent_question(clause)) and not self.is_common(clause.subject.split()[0]):
            yield Fact(who[0], clause.subject, quote, wants="name", description=who[1])
        titles = [title.text for title in passage.headings] or [quote.source]
        subject = _in_full(known.subject, titles[0])
        known = replace(
            known, subject=subject, section=titles[-1], topic=titles[0] if self._is_shared(subject, quote) else ""
        )
        if known.topic and not passage.headings and re.search(r"\d{5}|\d[a-f]\d", quote.source):
            return  # The file's name is an id, which tells nobody what is meant.
        for asking in askings(clause):
            fact = replace(known, **asking._asdict())
            # What someone once had or was depends on the occasion, which the title gives.
            if clause.helper in ("did", "was", "were") and (fact.wants == "amount" or not clause.verb):
                fact = replace(fact, topic=titles[0] if not re.search(YEAR, fact.form) else fact.topic)
            if self._stands_alone(fact, clause):
                yield replace(fact, description=_description(fact))

    def _is_shared(self, subject: str, quote: Quote) -> bool:
        """Whether it is no name, and other files speak of such a thing too."""
        if _is_named(subject) or not (cues := cues_of(subject)):
            return False
        holders = set.intersection(*(self._holders.get(cue, set()) for cue in cues))
        return self.is_varied or any(self.sentences[number].source != quote.source for number in holders)

    def _in_mid_sentence(self, subject: str) -> str:
        first, *others = subject.split()
        is_in_name = bool(others) and others[0][0].isupper() and first.lower() not in DETERMINERS
        is_unknown_word = not self._words[first] and (is_plural(first.lower()) or bool(others))
        is_plain = first[1:].islower() and not first.endswith(("'s", "’s")) and not is_in_name
        return subject[0].lower() + subject[1:] if is_plain and (self.is_common(first) or is_unknown_word) else subject

    def _stands_alone(self, fact: Fact, clause: Clause) -> bool:
        """A story's "the army" could be any. A rule's "the night shift" is the team's own."""
        is_past = clause.helper in ("did", "was", "were", "had")
        cues = cues_of(fact.about(fact.subject))
        if is_past and fact.wants == "amount" and not re.search(YEAR, fact.form):
            # In a diary or a log, the same may have happened on other days and in other words.
            holders = [self._holders.get(cue, set()) for cue in cues_of(fact.subject)]
            if not holders or len(set.intersection(*holders)) > 2:
                return False
        if _is_named(fact.subject):
            return len(cues) > (1 if " " in fact.subject else 2)
        if is_past:
            return False
        return len(cues_of(fact.subject)) > 1 or len(cues) > 2

    def _has_one_answer(self, fact: Fact) -> bool:
        """No other sentence has all the question's words without its answer."""
        cues, answer = cues_of(fact.about(fact.subject)), cues_of(fact.answer)
        if answer <= cues_of(fact.question):
            return False
        holders = sorted((self._holders.get(cue, set()) for cue in cues), key=len)
        rivals = (self.sentences[number] for number in set.intersection(*holders)) if holders else ()
        return all(answer <= cues_of(each.text) or each.text == fact.introduction for each in rivals)


def quotes_in(name: str, passage: Passage) -> Iterator[tuple[int, Quote]]:
    """Each sentence or row, with where it starts."""
    for start, end in passage.sentences():
        yield start, Quote(name, " ".join(passage.body[start:end].split()), passage.page, passage.line_at(start))


def _is_named(subject: str) -> bool:
    """In "the Blu-ray edition" and "the EP", the capitals name no one thing."""
    names = [name for name in re.findall(NAME, subject) if name not in _CALENDAR]
    if not subject.startswith("the "):
        return bool(names)
    is_defined_term = subject in ("the Company", "the Group", "the Board", "the Bank", "the Plan")
    return not is_defined_term and any(" " in it or (subject.endswith(it) and not it.isupper()) for it in names)


def _in_full(subject: str, title: str) -> str:
    """A surname or a work's name, as the title has it."""
    name = title.partition(" (")[0]
    is_short = re.fullmatch(NAME, subject) and re.fullmatch(NAME, name) and name.endswith(f" {subject}")
    return name if (is_short and " of " not in name) or (" " in name and name.lower() == subject.lower()) else subject


def _pronoun_for(clause: Clause) -> str:
    """None for a bare name or a role, which may be a person's."""
    head = head_of(clause.subject)
    if clause.subject.split()[0] in ("We", "Every", "Each", "All"):
        return ""
    if clause.is_plural or (clause.helper == "did" and clause.subject.startswith("The ") and is_plural(head.lower())):
        return "they"
    is_thing = not is_doer(head) if head.islower() else clause.subject.startswith("The ")
    return "it" if is_thing else ""


def _agrees(pronoun: str, subject: str) -> bool:
    head = head_of(subject)
    if pronoun in ("he", "she"):
        return bool(re.fullmatch(NAME, subject)) and not subject.startswith("The ")
    return (pronoun == "they") == (is_plural(head.lower()) and (head.islower() or subject.startswith("The ")))


def _description(fact: Fact) -> str:
    if fact.wants != "name" or fact.topic:
        return ""
    if found := re.fullmatch(r"Who (is|was|are|were) (.*) by\?", fact.question):
        return f"whoever {fact.subject} {found[1]}{found[2].removeprefix(fact.subject)} by"
    return fact.subject if re.fullmatch(rf"\w+ \w+ {SUBJECT}\?", fact.form) else ""
