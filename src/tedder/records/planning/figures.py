"""The figures that a question may ask for: counts, sums, means and shares."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

import numpy as np

from tedder.records.planning.frame import Draft, Frame, Pick
from tedder.records.planning.link import UNLIKELY, Link
from tedder.records.planning.profile import column_of, is_called, is_quantity
from tedder.records.planning.vocabulary import AUXILIARIES, THINGS, UNITS
from tedder.records.query import Aggregate, Query
from tedder.records.table import Field
from tedder.records.word_forms import is_plural, name_words, singular


def figures(frame: Frame, *but: Link | None) -> Iterator[Draft]:
    """Those that an operator in the question asks for. ``but`` are links that have another use."""
    counts = frame.of("count", "much")
    for link in frame.of("sum", "mean", "median", "range"):
        for measure in frame.measures(link, *but):
            own = frame.profile.field(measure.column)
            is_odd = (own.kind == "date" and link.role != "range") or frame.profile.is_identifier(own)
            is_odd |= frame.profile.is_flag(own) and not set(measure.used) & set(frame.noun_phrase(link))
            doubt = f"{own.name} is not an amount" if is_odd and link.role == "sum" else None
            draft = Draft(
                Query(cast(Aggregate, link.role), measure.column, frame.where()), [link, *counts], doubt=doubt
            )
            yield draft.on(replace(measure, cost=measure.cost + UNLIKELY * is_odd), where=_freed(frame, measure))
        if link.role == "sum" and not counts:
            yield from (replace(each, cost=each.cost + 0.8) for each in counted(frame, link, *but))
    for link in counts[:1]:
        yield from counted(frame, link, *but)
    for link in frame.of("share"):
        yield from _shares(frame, link, *but)


def _freed(frame: Frame, measure: Pick) -> object:
    """The mean of a flag is not taken over the rows that have it set."""
    return frame.where(*(link for link in frame.conditions if link.sense == "flag" and link.column == measure.column))


def counted(frame: Frame, operator: Link, *but: Link | None) -> Iterator[Draft]:
    """What the noun after "how many" or "most" counts: rows, a field's different values, or its sum."""
    phrase = [link for link in frame.noun_phrase(operator) if link not in but]
    nouns = [link for link in phrase if link.role in ("field", "rows", "unknown", "condition")]
    nouns = [link for link in nouns if link is nouns[0] or not frame.wording.at(link.end - 1).endswith("ed")]
    noun = nouns[-1] if nouns else None
    base = Draft(Query("count", None, frame.where()), [operator, *frame.of("count", "sum")])
    if operator.role == "much":
        yield from (
            base.on(measure, aggregate="sum", column=measure.column) for measure in frame.measures(operator, *but)
        )
        return
    for link in (each for each in nouns if each.role == "field" and not frame.is_fixed(each.column)):
        is_modifier = (
            link is not noun and frame.field_of(link) not in frame.profile.amounts and not frame.of("distinct")
        )
        doubt = f'"{frame.wording.of(link)}" may be a condition' if is_modifier else None
        yield from _of_field(frame, base.on(Pick(None, [link], 0.3 * (link is not noun), doubt)), link)
    for link in (each for each in frame.of("field") if each not in nouns and each not in but):
        if frame.of("distinct"):
            yield from _of_field(frame, base.on(Pick(used=[link], cost=0.2)), link)
        elif frame.field_of(link) in frame.profile.amounts and not (noun and noun.sense in ("named", "unit")):
            doubt = f"it is not clear whether to count rows or to add up {frame.field_of(link).name}"
            yield base.on(
                Pick(link.column, [link], 0.5 + 0.4 * bool(noun and noun.role != "unknown"), doubt),
                aggregate="sum",
                column=link.column,
            )
    if not noun or noun.role != "field" or frame.is_fixed(noun.column):
        yield from _of_rows(frame, base, noun)


def _of_rows(frame: Frame, base: Draft, noun: Link | None) -> Iterator[Draft]:
    profile = frame.profile
    counts_units = bool(noun and noun.role == "rows" and noun.sense == "unit") or profile.table.layout == "log"
    reads_text = all(link.sense in ("text", "date") for link in frame.conditions)
    draft = base.on(Pick(), all_units=counts_units and (reads_text or profile.table.layout == "prose"))
    if noun and noun.role == "condition" and noun.column and noun.condition and noun.condition.test in ("is", "any"):
        *sums, draft = _or_their_quantity(frame, draft)
        yield from sums
        if profile.variety(frame.field_of(noun)) > 0.9 and profile.measures and len(noun.condition.values) == 1:
            draft = replace(draft, cost=draft.cost + UNLIKELY, doubt=f'"{frame.wording.of(noun)}" names one row')
            for link in frame.of("field"):
                yield base.on(Pick(used=[link], cost=0.1), aggregate="sum", column=link.column)
    elif noun and noun.role == "rows" and not noun.sense and noun.anchors and _names_one_row(frame):
        draft = replace(draft, doubt="the question names one row, so it may ask for a figure in it")
    yield from _or_their_quantity(frame, draft) if noun and noun.sense == "thing" else [draft]
    if frame.of("distinct") and profile.label and (not noun or noun.role != "condition"):
        is_sure = (
            profile.variety(profile.label) == 1 and profile.label.kind != "date" and not frame.of("distinct")[0].sense
        )
        doubt = None if is_sure else "the question names no field whose different values could be counted"
        yield base.on(
            Pick(None, frame.of("distinct"), 0.7, doubt), aggregate="distinct", column=column_of(profile.label)
        )


def _names_one_row(frame: Frame) -> bool:
    values = [
        link
        for link in frame.conditions
        if link.condition and link.condition.test == "is" and len(link.condition.values) == 1
    ]
    return bool(frame.profile.amounts) and any(frame.profile.variety(frame.field_of(link)) == 1 for link in values)


def _or_their_quantity(frame: Frame, rows: Draft) -> list[Draft]:
    """ "How many apples" may count the apples in some rows, or else those rows."""
    quantities = [column_of(own) for own in frame.profile.amounts if is_quantity(own)]
    sums = [rows.on(Pick(), aggregate="sum", column=column) for column in quantities]
    return [*sums, replace(rows, cost=rows.cost + 0.2 * bool(sums))]


def _of_field(frame: Frame, base: Draft, link: Link) -> Iterator[Draft]:
    own, profile = frame.field_of(link), frame.profile
    distinct = base.on(Pick(used=frame.of("distinct")), aggregate="distinct", column=link.column)
    rows = base.on(Pick(), column=link.column)
    if link.sense == "cue" and own.kind == "text":
        doubt = f'"{frame.wording.of(link)}" may not mean the field {own.name}'
        yield distinct.on(Pick(cost=0.2 if frame.of("distinct") else UNLIKELY, doubt=doubt))
    elif any(not each.sense or own not in profile.amounts for each in frame.of("distinct")):
        yield distinct
    elif link.cost and link.sense != "unit" and singular(frame.wording.at(link.end - 1)) in profile.title_words:
        yield base
    elif frame.names_another_thing(link):
        doubt = f'"{frame.wording.of(link)}" may not mean the field {own.name}'
        yield base.on(Pick(cost=0.3, doubt=doubt))
    elif own.kind == "text" and singular(frame.wording.at(link.end - 1)) in THINGS and profile.variety(own) < 0.3:
        is_header = own.named_by == "header" and link.cost < 0.3
        yield replace(
            distinct, cost=distinct.cost + (0.2 if frame.conditions else -0.1) * is_header + UNLIKELY * (not is_header)
        )
        yield from _or_their_quantity(frame, rows)
    elif link.sense == "part":
        yield distinct
        yield replace(rows, cost=rows.cost + UNLIKELY)
    elif own in profile.amounts or (own.kind == "text" and profile.is_ordered(own) and _is_plural_name(own)):
        # A "bill" field is counted by "how many bills". A "goals" or a "gold" field is added up.
        is_own_word = is_called(own, {singular(frame.wording.at(link.end - 1))}) and link.sense != "unit"
        is_tally = not own.unit and bool(np.all(own.numbers % 1 == 0))
        is_named = is_own_word or (not is_tally and singular(frame.wording.at(link.end - 1)) not in UNITS)
        is_thing = is_named and frame.is_plural(link) and not _is_plural_name(own) and not is_quantity(own)
        yield base.on(Pick(cost=is_thing * (0.2 if is_tally else UNLIKELY)), aggregate="sum", column=link.column)
        if is_thing:
            yield rows
    elif own in profile.free_texts or any(each.sense == "named" and each.start == link.start for each in frame.links):
        yield rows
    elif not profile.is_flag(own):
        yield distinct
        is_near_key = profile.variety(own) > 0.3 and bool(frame.conditions)
        yield replace(rows, cost=rows.cost + (0.1 if is_near_key else UNLIKELY))


def _is_plural_name(own: Field) -> bool:
    return any(map(is_plural, name_words(own.name)))


def _shares(frame: Frame, link: Link, *but: Link | None) -> Iterator[Draft]:
    """In "what share of cats had fleas", the conditions before the verb say what it is a share of."""
    words, conditions = frame.wording.words, frame.conditions
    if not conditions and not frame.of("per"):
        return
    verb = next((n for n in range(link.end, len(words)) if words[n] in AUXILIARIES | {"that", "who", "which"}), 0)
    among = [each for each in conditions if each.start < link.start or frame.wording.before(each.start) == "among"]
    rest = [each for each in conditions if each not in among]
    flags = [each for each in conditions if each.sense == "flag"]
    doubt = None
    if len(flags) == 1 and (link.sense == "rate" or (not verb and flags[0] is conditions[-1])):
        among = [each for each in conditions if each not in flags]
    elif rest and rest[0].start < verb < rest[-1].start:
        among += [each for each in rest if each.start < verb]
        late = [each for each in rest if each.start > verb]
        doubt = "it is not clear what the share is a share of" if len(late) > 1 and late[-1].sense == "date" else None
    elif len(rest) > 1 and not (verb and verb < rest[0].start and rest[-1].sense != "date"):
        among += [each for each in rest if each.sense == "date"] or rest[:-1]
        doubt = "it is not clear what the share is a share of"
    elif not rest:
        among = among[:-1]
    query = Query("share", None, frame.where(*among), tuple(each.condition for each in among if each.condition))
    is_bare_rate = link.sense == "rate" and not flags
    draft = Draft(
        query, [link], UNLIKELY * is_bare_rate, "it is not clear which rate is meant" if is_bare_rate else doubt
    )
    yield draft
    for each in frame.noun_phrase(link):
        if each.role == "field" and each not in but and frame.field_of(each) in frame.profile.amounts:
            is_thing = frame.is_plural(each) and not _is_plural_name(frame.field_of(each))
            yield draft.on(
                Pick(used=[each, *frame.of("sum")], cost=UNLIKELY * is_thing), column=None if is_thing else each.column
            )
            if is_thing:
                yield draft.on(Pick(used=[each]))
