"""The nearest questions that a table can answer, for a reply that declines."""

from collections.abc import Callable, Iterator

from rapidfuzz import fuzz

from tedder.message.word_classes import GRAMMAR
from tedder.query.planner.plans import Plan
from tedder.query.planner.profile import profile_of
from tedder.tables.labels import is_keyish
from tedder.tables.schema import is_related
from tedder.tables.table import Field, Table
from tedder.text.word_forms import is_plural, name_words

MOST_SUGGESTED = 3
MOST_TRIED = 5
FEW_VALUES = 30


def suggestions(question: str, table: Table, plan_of: Callable[[str], Plan | None]) -> list[str]:
    """Each has been planned, and is understood in full."""
    tried = list(dict.fromkeys(_drafts(question, table)))[:MOST_TRIED]
    understood = (each for each in tried if (plan := plan_of(each)) and plan.is_understood and not plan.rivals)
    return [each for each, _ in zip(understood, range(MOST_SUGGESTED), strict=False)]


def _drafts(question: str, table: Table) -> Iterator[str]:
    """The fields that look most like the question's words come first."""
    profile, name = profile_of(table), " ".join(name_words(table.name))
    rows = name if is_plural(name) else f"{name} rows" if is_related(table) else "rows"

    def nearest(fields: list[Field]) -> list[str]:
        names = [" ".join(name_words(each.name)) for each in fields if not each.path and each.named_by != "nothing"]
        names = [each for each in names if each not in GRAMMAR]  # "To" and "from" do not stand as nouns.
        return sorted(names, key=lambda each: -max(fuzz.ratio(each, word) for word in question.lower().split()))

    kinds = [each for each in profile.texts if len(each.values) <= FEW_VALUES and not each.path and not is_keyish(each)]
    yield from (
        f"How many {rows} are there per {each}?"
        for each in nearest([it for it in kinds if profile.variety(it) < 0.7])[:1]
    )
    yield f"How many {rows} are there?"
    yield from (f"What is the average {each} of the {rows}?" for each in nearest(profile.amounts)[:2])
