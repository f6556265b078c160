"""What the noun after "how many" or "most" counts: rows, a field's different values, or a field's sum."""

from collections.abc import Iterator

import numpy as np

from tedder.query.columns import column_of
from tedder.query.planner.frame import Draft, Frame, Pick
from tedder.query.planner.link import LESS_LIKELY, SECOND_BEST, SLIGHT, UNLIKELY, Link
from tedder.query.planner.measures import measures
from tedder.query.planner.profile import has_plural_name, is_called, is_quantity
from tedder.query.planner.sketch import Sketch
from tedder.query.planner.vocabulary import CALENDAR, THINGS, TRADING, UNITS
from tedder.query.tree import ROW, Column, Condition
from tedder.tables.labels import holds_people, is_keyish, label_fields, nouns_of
from tedder.tables.schema import schema_of, table_at
from tedder.tables.table import REPETITION, Field
from tedder.text.word_forms import singular

_LINES = ("line", "lines", "zeilen")
_PRESENT = ("do", "does")
_PAST = ("did", "was", "were")


def counted(frame: Frame, operator: Link, *but: Link | None) -> Iterator[Draft]:
    base = Draft(Sketch("count", None, frame.where()), [operator, *frame.of("count", "sum")])
    if operator.role == "much":
        for measure in measures(frame, operator, *but):
            yield base.on(measure, aggregate="sum", column=measure.column)
        return
    nouns = [link for link in frame.noun_phrase(operator) if link not in but]
    nouns = [link for link in nouns if link.role in ("field", "rows", "unknown", "condition")]
    nouns = nouns[:1] + [link for link in nouns[1:] if not _is_a_verb(frame.tokens.at(link.end - 1))]
    before = frame.beside(operator, -1, "field", "rows")
    if not nouns and before and before not in but and before.end == operator.start and _is_a_noun(operator, frame):
        nouns = [before]  # As in "the order count".
    noun = nouns[-1] if nouns else None
    for link in (each for each in frame.of("field") if each not in but):
        if link not in nouns:
            yield from _of_distant_field(frame, base, link, noun)
        elif not frame.is_fixed(link.column):
            is_amount = frame.profile.is_amount(frame.field_of(link)) and noun is not None and noun.role != "rows"
            may_filter = link is not noun and not is_amount
            if link.is_entity and may_filter:
                continue  # "Customer orders" are orders.
            doubt = f'"{frame.tokens.of(link)}" may be a condition' if may_filter and not frame.of("distinct") else None
            yield from _of_field(
                frame, base.on(Pick(None, [link], 0.3 * (link is not noun) + 0.3 * bool(doubt), doubt)), link
            )
    yield from _of_things(frame, base, noun)


def _of_things(frame: Frame, base: Draft, noun: Link | None) -> Iterator[Draft]:
    """The rows, or the pieces that they stand for."""
    sold = [each for each in frame.of("field") if each.sense == "verb" and is_quantity(frame.field_of(each))]
    # "How many teas do we sell" asks for the range, more likely than for the packets.
    is_range = bool(noun and _are_goods(frame, noun) and frame.tokens.at(noun.end) in _PRESENT)
    if noun and noun.is_entity and not frame.of("distinct"):
        # "How many books did we sell" asks for the copies.
        if sold and not _are_people(frame, noun):
            copies = Pick(used=[noun, *sold], cost=SLIGHT + SECOND_BEST * is_range)
            yield base.on(copies, aggregate="sum", column=sold[0].column)
        elif _are_goods(frame, noun) and _is_an_object(frame, noun):
            yield from _or_their_quantity(frame, base.on(Pick(used=[noun], cost=SLIGHT)))[:-1]
    if not noun or noun.role != "field" or frame.is_fixed(noun.column):
        for draft in _of_rows(frame, base, noun):
            yield draft.dearer(SECOND_BEST * (is_range and draft.sketch.aggregate == "sum"))


def _is_a_verb(word: str) -> bool:
    return word.endswith("ed") or word in TRADING


def _is_a_noun(operator: Link, frame: Frame) -> bool:
    return singular(frame.tokens.of(operator).lower()) == "count"


def counts_rows_of(frame: Frame, link: Link) -> bool:
    """A "bill" field is counted by "how many bills". A "goals" or a "gold" field is added up."""
    own, word = frame.field_of(link), singular(frame.tokens.at(link.end - 1))
    if link.column and link.column.formula:
        return False
    names_it = is_called(own, {word}) or not (_is_tally(own) or word in UNITS)
    is_singular = not has_plural_name(own) and not is_quantity(own)
    return names_it and is_singular and frame.is_plural(link) and link.sense != "unit"


def _of_distant_field(frame: Frame, base: Draft, link: Link, noun: Link | None) -> Iterator[Draft]:
    """As in "how many people attended"."""
    own = frame.field_of(link)
    if link.is_entity and not frame.of("distinct"):
        return
    if frame.of("distinct"):
        cost = SECOND_BEST + LESS_LIKELY * bool(noun and noun.role == "field")
        yield from _of_field(frame, base.on(Pick(used=[link], cost=cost)), link)
    elif frame.profile.is_amount(own) and not (noun and noun.sense in ("named", "unit")):
        cost = 0.5 + LESS_LIKELY * bool(noun and noun.role != "unknown")
        doubt = f"it is not clear whether to count rows or to add up {own.name}"
        yield base.on(Pick(None, [link], cost, doubt), aggregate="sum", column=link.column)


def _of_rows(frame: Frame, base: Draft, noun: Link | None) -> Iterator[Draft]:
    profile, layout = frame.profile, frame.profile.table.layout
    counts_units = bool(noun and noun.sense == "unit") or layout == "log"
    reads_text = all(link.sense in ("text", "date") for link in frame.conditions)
    rows = base.on(all_units=counts_units and (reads_text or layout == "prose"))
    if noun and frame.tokens.at(noun.end - 1) in _LINES and any(it.name == REPETITION for it in profile.table.fields):
        rows = rows.on(where=(*rows.sketch.where, Condition("missing", Column(REPETITION))))
    if (
        noun
        and noun.column
        and noun.column.path
        and (frame.of("distinct") or any(each.anchors and each.start > noun.start for each in frame.of("rows")))
    ):
        # In "how many dramas won a prize", the films are counted. Of goods, it is the pieces.
        are_pieces = _are_goods(frame, noun) and _is_an_object(frame, noun) and not frame.of("distinct")
        kinds = Pick(used=frame.of("distinct"), cost=UNLIKELY * are_pieces)
        yield base.on(kinds, aggregate="distinct", column=Column(ROW, path=noun.column.path))
        rows = rows if _are_goods(frame, noun) else rows.dearer(LESS_LIKELY)
    keys = {profile.repeated_by(frame.field_of(link)) if link.column else None for link in frame.conditions}
    is_unnamed = not noun or noun.role != "rows" or not (noun.anchors or noun.sense == "unit")
    if (
        is_unnamed
        and len(keys) == 1
        and (key := keys.pop())
        and not any(it.field is key for it in schema_of(profile.table).links)
    ):
        # What holds for all the lines of an order is said of the order.
        yield base.on(aggregate="distinct", column=column_of(key))
        rows = rows.dearer(SECOND_BEST)
    if noun and noun.column and noun.condition and noun.condition.test in ("is", "any"):
        yield from _of_value(frame, rows, noun)
        return
    if noun and noun.role == "rows" and not noun.sense and noun.anchors and _names_one_row(frame, frame.conditions):
        rows = rows.dearer(0, "the question names one row, so it may ask for a figure in it")
    yield from _or_their_quantity(frame, rows) if noun and noun.sense == "thing" else [rows]
    if (distinct := frame.of("distinct")) and (label := profile.label):
        is_sure = profile.variety(label) == 1 and label.kind != "date" and not distinct[0].sense
        doubt = None if is_sure else "the question names no field whose different values could be counted"
        yield base.on(
            Pick(None, distinct, UNLIKELY + (SLIGHT if is_sure else 1.0), doubt),
            aggregate="distinct",
            column=column_of(label),
        )


def _are_goods(frame: Frame, noun: Link) -> bool:
    """Whether it names things in a related table that have a price or a stock, and that the rows give a quantity of."""
    profile, path = frame.profile, noun.column.path if noun.column else ()
    if not path or not any(is_quantity(own) and not own.path for own in profile.amounts):
        return False
    things = table_at(profile.table, path[:1]).base
    is_priced = any(is_called(own, {"price", "stock"}) for own in things.fields)
    has_names = not any(map(is_keyish, label_fields(things)))  # An order has a price too, but only a number.
    return has_names and (is_priced or not THINGS.isdisjoint(nouns_of(things)[-1:])) and not _are_people(frame, noun)


def _are_people(frame: Frame, noun: Link) -> bool:
    return bool(noun.column and noun.column.path and holds_people(table_at(frame.profile.table, noun.column.path).base))


def _is_an_object(frame: Frame, noun: Link) -> bool:
    """As in "how many hampers did she buy" and "were sold", where something was done to them."""
    verb, after = frame.tokens.at(noun.end), frame.tokens.words[noun.end :]
    return "never" not in after and verb not in _PRESENT and (verb in _PAST or not TRADING.isdisjoint(after))


def _of_value(frame: Frame, rows: Draft, noun: Link) -> Iterator[Draft]:
    """Where a row is headed "employees", "how many employees" is not 1."""
    *sums, counted_rows = _or_their_quantity(frame, rows, frame.field_of(noun))
    yield from sums
    if _are_goods(frame, noun):
        yield counted_rows.dearer(LESS_LIKELY)  # An order is no hamper.
        return
    if _names_one_row(frame, [noun]):
        counted_rows = counted_rows.dearer(UNLIKELY, f'"{frame.tokens.of(noun)}" names one row')
        for link in (each for each in frame.of("field") if frame.profile.is_ordered(frame.field_of(each))):
            yield rows.on(Pick(used=[link], cost=SLIGHT), aggregate="sum", column=link.column)
    yield counted_rows


def _names_one_row(frame: Frame, links: list[Link]) -> bool:
    single = [
        link for link in links if link.condition and link.condition.test == "is" and not link.condition.values[1:]
    ]
    has_figures = any(field.kind == "number" or frame.profile.is_ordered(field) for field in frame.profile.fields)
    return has_figures and any(frame.profile.variety(frame.field_of(link)) > 0.9 for link in single)


def _or_their_quantity(frame: Frame, rows: Draft, things: Field | None = None) -> list[Draft]:
    """The apples in some rows may be what "how many apples" counts, or else those rows."""
    quantities = [column_of(own) for own in frame.profile.amounts if frame.profile.counts(own, things)]
    sums = [rows.on(aggregate="sum", column=column) for column in quantities]
    return [*sums, rows.dearer(SECOND_BEST * bool(sums))]


def _of_field(frame: Frame, base: Draft, link: Link) -> Iterator[Draft]:
    own, profile, word = frame.field_of(link), frame.profile, singular(frame.tokens.at(link.end - 1))
    distinct = base.on(Pick(used=frame.of("distinct")), aggregate="distinct", column=link.column)
    rows = base.on(column=link.column)
    doubt = f'"{frame.tokens.of(link)}" may not mean the field {own.name}'
    is_loose = profile.table.layout == "log" and link.cost >= LESS_LIKELY and not frame.of("distinct")
    if link.is_entity:
        yield distinct
    elif (is_loose or link.sense in ("cue", "guess", "verb")) and own.kind == "text":
        yield distinct.dearer(SECOND_BEST if frame.of("distinct") else UNLIKELY, doubt)
    elif any(not each.sense or not profile.is_amount(own) for each in frame.of("distinct")):
        is_another = frame.names_another_thing(link) and not any(each.sense for each in frame.of("distinct"))
        yield distinct.dearer(0, doubt if is_another else None)
    elif (link.cost and link.sense != "unit" and word in profile.title_words) or profile.is_row_noun(word):
        yield base
    elif frame.names_another_thing(link):
        yield base.dearer(0.3, doubt if own.kind != "date" else None)
    elif link.sense == "part":
        is_calendar = link.column is not None and link.column.part == "month"
        yield from (distinct.dearer(LESS_LIKELY * is_calendar), rows.dearer(UNLIKELY))
    elif profile.is_amount(own) or (own.kind == "text" and profile.is_ordered(own) and has_plural_name(own)):
        total = base.on(aggregate="sum", column=link.column).dearer(LESS_LIKELY * (link.sense in ("cue", "verb")))
        is_thing = counts_rows_of(frame, link)
        yield from (rows, total.dearer(SECOND_BEST if _is_tally(own) else UNLIKELY)) if is_thing else (total,)
    elif own in profile.free_texts or (profile.table.layout == "log" and own.name == "event"):
        yield rows
    elif own.kind == "text" and word in THINGS and profile.variety(own) < 0.3:
        is_header = own.named_by == "header" and link.cost < 0.3
        yield distinct.dearer(UNLIKELY if not is_header else SECOND_BEST if frame.conditions else -SLIGHT)
        yield from _or_their_quantity(frame, base, own)
    elif not profile.is_flag(own):
        if word in CALENDAR or (link.cost and own.named_by == "meaning"):
            # Of "how many months", January 2020 and January 2021 are two.
            has_coarser = word in CALENDAR and any(
                is_called(each, {"year", "month"} - {word}) for each in profile.fields
            )
            rival = distinct.dearer(UNLIKELY if has_coarser else SECOND_BEST)
            yield from (rows, rival) if frame.conditions else (distinct, rows.dearer(SECOND_BEST))
            return
        is_near_key = (
            profile.variety(own) > 0.3 and bool(frame.conditions) and not any(each.negated for each in frame.where())
        )
        yield from (distinct, rows.dearer(SLIGHT if is_near_key else UNLIKELY))


def _is_tally(own: Field) -> bool:
    return not own.unit and bool(np.all(own.numbers % 1 == 0))
