"""Questions of each kind without a model. Each expected answer is copied from a quote, or computed."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from random import Random
from typing import TypeVar

from tedder.evals.generation.asking import HOW, NAME, SUBJECT
from tedder.evals.generation.clauses import YEAR
from tedder.evals.generation.facts import Fact, Folder, cues_of
from tedder.evals.generation.kinds import FOLLOW_UP, HARD, PLAIN, UNANSWERABLE, Question, in_turns, spread
from tedder.evals.generation.table_facts import cell_facts, sheets_in

K = TypeVar("K")
V = TypeVar("V")
YEARS_BEFORE = 7
_GIVEN_NAMES = "Marit Tobias Ilse Corwin Nadira Emeric Sunniva Lorcan".split()
_SURNAMES = """Halvorden Brackwell Ostrevant Quillfeld Marrowby Tenbrook Ashgrave Vellacourt Dunmarrow Kestwick
Larchmere Pellingham Rooksby Selwarden Thornquist Wexcombe""".split()
_KINDS_OF_NAME = frozenset(
    """academy act airport association bank building center centre church club college company corporation council
    empire festival group hall hospital hotel inc institute ltd museum park project railway school station street
    team treaty university""".split()
)
_OPTION_WORDS = "turbo quorum staggered ledger beacon mosaic cascade dormant sticky tiered".split()
_PAST = {"is": "was", "are": "were", "does": "did", "do": "did"}


class RuleWriter:
    def __init__(self, folder: Folder, seed: int) -> None:
        self._folder, self._chance = folder, Random(seed)
        self._sheets = sheets_in(folder)
        facts = [*folder.facts(), *cell_facts(self._sheets, self._chance)]
        self._facts = spread(((fact.quote.source, fact) for fact in facts), self._chance)

    def write(self, kind: str) -> list[Question]:
        """All that there are: each way of making one takes its turn."""
        ways: dict[str, list[Callable[[], Iterable[Question]]]] = {
            PLAIN: [self._plain],
            HARD: [self._bridged, self._computed, self._years_apart, self._over_two_sentences, self._in_two_parts],
            UNANSWERABLE: [self._about_a_stranger, self._about_another_year, self._about_another_option],
            FOLLOW_UP: [self._with_a_pronoun, self._with_another_subject, self._with_another_aim],
        }
        return in_turns([list(way()) for way in ways[kind]])

    def _plain(self) -> Iterator[Question]:
        return (Question(PLAIN, it.question, [it.answer], [it.quote]) for it in self._facts if not it.introduction)

    def _bridged(self) -> Iterator[Question]:
        """One fact's answer is the subject of another, which the question does not name."""
        about = _grouped((fact.subject, fact) for fact in self._facts if fact.subject and not fact.topic)
        for first in (fact for fact in self._facts if fact.description and fact.answer[0].isupper()):
            for second in about.get(first.answer, [])[:2]:
                question = second.about(first.description)
                is_new = not cues_of(second.answer) <= cues_of(question)
                # Among many tables, two that share a name are seldom about the same thing.
                is_new = is_new and not (self._folder.is_varied and "cell" in (first.wants, second.wants))
                if second.quote != first.quote and is_new and not second.form.endswith(" by?"):
                    yield Question(HARD, question, [second.answer], [first.quote, second.quote])

    def _computed(self) -> list[Question]:
        facts = (fact for sheet in self._sheets for fact in sheet.computed(self._chance))
        return spread(
            ((it.quote.source, Question(HARD, it.form, [it.answer], [it.quote])) for it in facts), self._chance
        )

    def _years_apart(self) -> Iterator[Question]:
        """Of two things to which the same happened."""
        dated = (
            fact for fact in self._facts if fact.wants == "time" and not fact.topic and re.fullmatch(YEAR, fact.answer)
        )
        for form, facts in _grouped((fact.form, fact) for fact in dated).items():
            if found := re.fullmatch(rf"When (was|did) {SUBJECT} (\w+)\?", form):
                for pair in zip(facts[::2], facts[1::2], strict=False):
                    early, late = sorted(pair, key=lambda fact: fact.answer)
                    if (years := int(late.answer) - int(early.answer)) > 1:
                        question = f"How many years after {early.subject} {found[1]} {late.subject} {found[2]}?"
                        yield Question(HARD, question, [str(years)], [early.quote, late.quote])

    def _over_two_sentences(self) -> Iterator[Question]:
        for fact in (each for each in self._facts if each.introduction):
            yield Question(
                HARD, fact.question, [fact.answer], [fact.quote._replace(text=fact.introduction), fact.quote]
            )

    def _in_two_parts(self) -> Iterator[Question]:
        """Two facts in different sentences, about the same thing, under one heading, or else in one file."""
        facts = [fact for fact in reversed(self._facts) if fact.wants and "," not in fact.form]
        taken: set[Fact] = set()
        about = _grouped(
            ((it.subject, it.topic, it.quote.source if it.wants == "cell" else ""), it) for it in facts if it.subject
        )
        beside = _grouped(((it.quote.source, it.section), it) for it in facts if it.section)
        in_a_file = _grouped((it.quote.source, it) for it in facts if it.wants != "cell")
        for group in [*about.values(), *beside.values(), *in_a_file.values()]:
            for one, other in pairwise(group):
                is_apart = one.quote != other.quote and one.answer != other.answer and other.topic in ("", one.topic)
                second = other.about(other.pronoun if other.pronoun and one.subject == other.subject else other.subject)
                question = f"{one.question[:-1]}, and {second[0].lower()}{second[1:]}"
                is_open = not any(cues_of(each.answer) <= cues_of(question) for each in (one, other))
                if is_apart and is_open and not {one, other} & taken:
                    taken |= {one, other}
                    yield Question(HARD, question, [one.answer, other.answer], [one.quote, other.quote])

    def _about_a_stranger(self) -> Iterator[Question]:
        """A real question, about a name that no file has."""
        surnames = [name for name in _SURNAMES if not self._folder.mentions(name)]
        for fact in self._facts if surnames else ():
            found = re.fullmatch(rf"(the )?({NAME})", fact.subject)
            words = found[2].split() if found else []
            if not found or fact.topic or not all(word.isalpha() and word[1:].islower() for word in words):
                continue
            surname = self._chance.choice(surnames)
            is_person = fact.pronoun in ("he", "she") or re.search(r"(?:born|die|graduate|marry|retire)", fact.form)
            if len(words) == 1 and self._folder.is_common(words[0]):
                continue
            if len(words) == 1 or (is_person and not found[1]):
                name = f"{self._chance.choice(_GIVEN_NAMES)} {surname}" if is_person else surname
            elif words[0].lower() in _KINDS_OF_NAME:
                name = f"{words[0]} {surname}"
            else:
                is_kind = words[-1].lower() in _KINDS_OF_NAME or self._folder.mentions_plainly(words[-1])
                name = f"{surname} {words[-1]}" if is_kind else surname
            note = f"No file mentions {surname}. The like question about {fact.subject} has an answer."
            yield Question(UNANSWERABLE, fact.about((found[1] or "") + name), [], [fact.quote], note=note)

    def _about_another_year(self) -> Iterator[Question]:
        """What holds now, asked of a year well before any that its file mentions."""
        years = _grouped((it.source, year) for it in self._folder.sentences for year in re.findall(YEAR, it.text))
        for fact in self._facts:
            found = re.search(rf"\b(is|are|does|do) {SUBJECT}", fact.form)
            year = min(map(int, years.get(fact.quote.source, ["2020"]))) - YEARS_BEFORE
            if found and fact.wants == "amount" and year > 1980 and not self._folder.mentions(str(year)):
                past = replace(fact, form=fact.form.replace(found[0], f"{_PAST[found[1]]} {SUBJECT}"))
                note = f"No file mentions {year}. {fact.quote.source} says what holds now."
                yield Question(UNANSWERABLE, f"{past.question[:-1]} in {year}?", [], [fact.quote], note=note)

    def _about_another_option(self) -> Iterator[Question]:
        """One that is spelt as the manual's own are."""
        words = [word for word in _OPTION_WORDS if not self._folder.mentions(word)]
        options = (
            fact for fact in self._facts if fact.wants == "means" and re.fullmatch(r"--[a-z-]+|[A-Z_]{6,}", fact.answer)
        )
        for word, fact in zip(words, options, strict=False):
            option = f"{fact.answer}-{word}" if fact.answer[0] == "-" else f"{fact.answer}_{word.upper()}"
            note = f"No file mentions {word}. There is only {fact.answer}."
            yield Question(UNANSWERABLE, f"What does `{option}` do?", [], [fact.quote], note=note)

    def _with_a_pronoun(self) -> Iterator[Question]:
        about = _grouped(((fact.quote.source, fact.subject), fact) for fact in self._facts)
        for fact in (each for each in reversed(self._facts) if each.pronoun):
            question = fact.about(fact.pronoun)
            if re.fullmatch(r"What \w+ \w+\?", question):  # "What is it?" asks for no figure.
                continue
            turns = [(it.question, f"{it.answer}.") for it in about[fact.quote.source, fact.subject] if it != fact]
            turns += [(f"Tell me about {fact.subject}.", fact.introduction)] if fact.introduction else []
            where = f" ({fact.topic})" if fact.topic else ""
            turns.append((f"I have a question about {fact.subject}{where}.", "What would you like to know?"))
            asked, said = next(
                (turn for turn in turns if fact.answer not in " ".join(turn) and turn[1][:-1] not in question),
                turns[-1],
            )
            yield Question(FOLLOW_UP, question, [fact.answer], [fact.quote], [{"question": asked, "answer": said}])

    def _with_another_subject(self) -> Iterator[Question]:
        """The same question again, with only its subject said."""
        named = (fact for fact in self._facts if fact.subject and not fact.topic)
        alike = _grouped(((it.form, it.quote.source if it.wants == "cell" else ""), it) for it in named)
        pairs = ([*zip(facts[::2], facts[1::2], strict=False)] for facts in alike.values())
        for first, second in in_turns(pairs):
            if first.answer != second.answer and first.subject != second.subject:
                history = [{"question": first.question, "answer": f"{first.answer}."}]
                yield Question(FOLLOW_UP, f"What about {second.subject}?", [second.answer], [second.quote], history)

    def _with_another_aim(self) -> Iterator[Question]:
        """After one "how do I", another from the same file, which leaves out those words and the file's title."""
        for facts in _grouped((fact.quote.source, fact) for fact in self._facts if fact.wants == "means").values():
            for first, second in zip(facts[::2], facts[1::2], strict=False):
                if first.answer != second.answer:
                    history = [{"question": first.question, "answer": f"Use {first.answer}."}]
                    question = f"And to {second.form.removeprefix(HOW)}"
                    yield Question(FOLLOW_UP, question, [second.answer], [second.quote], history)


def _grouped(pairs: Iterable[tuple[K, V]]) -> dict[K, list[V]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return dict(groups)
