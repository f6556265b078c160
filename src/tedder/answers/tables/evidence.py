"""What speaks for and against a plan: its doubts, and the features that its confidence is estimated from."""

from collections import Counter

from tedder.answers.confidence import Features
from tedder.answers.tables.reply import brief, doubts_of_data, label
from tedder.core.doubt import Doubt
from tedder.query.planner.link import LESS_LIKELY, UNPLACED, Unplaced
from tedder.query.planner.plans import NEAR, Plan
from tedder.tables.schema import is_related

RIVALS_NAMED = 2
_NARROWING = ("modifier", "predicate", "object")


def is_look_up(plan: Plan) -> bool:
    sketch = plan.reading.sketch
    return sketch.aggregate in ("values", "exists") and not (sketch.order or sketch.step or sketch.versus)


def doubts_of(plan: Plan, has_only_tables: bool = True) -> list[Doubt]:
    """Every reason why the answer is not exact."""
    reading = plan.reading
    doubts = []
    if reading.unplaced:
        words = ", ".join(f'"{each.text}"' for each in reading.unplaced)
        is_unmet = any(_could_change(each, plan) for each in reading.unplaced)
        # In "where did she train?" only the verb says what is asked, and a text may have the answer.
        is_unmet |= reading.is_implied and is_look_up(plan) and not has_only_tables
        doubts.append(Doubt("unmet" if is_unmet else "unplaced", f"I could not place {words}"))
    doubts += [*(Doubt("guess", text) for text in reading.doubts), *doubts_of_data(plan)]
    rivals = {(rival.table, brief(rival.result)): rival for rival in reversed(plan.rivals)}  # Each figure once.
    for rival in sorted(rivals.values(), key=lambda each: each.cost)[: 0 if reading.unplaced else RIVALS_NAMED]:
        where = f" in {label(rival.table)}" if rival.table is not plan.table else ""
        doubts.append(Doubt("rival", f"it could also mean {rival.words}{where}, which gives {brief(rival.result)}"))
    if reading.wants_one and len(plan.result) > 1 and not plan.result.tied:
        doubts.append(Doubt("tie", "the question asks for one, and several fit"))
    return doubts


def _could_change(word: Unplaced, plan: Plan) -> bool:
    """Whether it seems to narrow the rows. That cannot change a look-up that has come down to one of them."""
    sketch = plan.reading.sketch
    if word.part == "name":
        return True
    if word.part == "topic":
        return not (sketch.conditions() or sketch.order or sketch.group or sketch.lack)
    return word.part in _NARROWING and not (
        sketch.aggregate == "values" and not sketch.order and len(plan.result.rows) == 1
    )


def features_of(plan: Plan, doubts: list[Doubt]) -> Features:
    reading, sketch, result = plan.reading, plan.reading.sketch, plan.result
    parts, kinds = Counter(each.part for each in reading.unplaced), Counter(doubt.kind for doubt in doubts)
    is_figure = sketch.aggregate not in ("values", "exists")
    return {
        **{f"unplaced {part}": min(count, 2) for part, count in parts.items()},
        **{f"doubt of {kind}": min(kinds[kind], 2) for kind in ("guess", "tie", "data")},
        "looseness": min(3.0, max(0.0, plan.cost - UNPLACED * len(reading.unplaced))),
        "close rival": max(0.0, 1 - plan.lead / NEAR),
        "words found": min(reading.anchors, 4) / 2,
        "unplaced beside a figure": bool(parts) and is_figure,
        "unplaced and no filter": bool(parts) and not (sketch.conditions() or sketch.order or sketch.group),
        "unplaced among related tables": bool(parts) and is_related(plan.table),
        "a row as a whole": sketch.aggregate == "values" and plan.reading.is_implied,
        "many rows for one": reading.wants_one and len(result) > 1,
        "a plain count": sketch.aggregate == "count" and not (sketch.group or sketch.versus),
        "groups ranked": bool(sketch.group and (sketch.order or sketch.having)),
        "no rows for a loose reading": not len(result.rows) and plan.cost > LESS_LIKELY,
        "tables joined": min(3, len({each.path for each in plan.query.columns()} - {()})),
        "by the order of rows": bool(sketch.step or (sketch.order and not (sketch.order.column or sketch.group))),
    }
