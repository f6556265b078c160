"""The figures that a question's operators ask for: counts, sums, means and shares."""

from collections.abc import Iterator
from itertools import islice
from typing import cast

from tedder.message.word_classes import AUXILIARIES
from tedder.query.columns import column_of
from tedder.query.planner.counts import counted, counts_rows_of
from tedder.query.planner.frame import Draft, Frame, Pick
from tedder.query.planner.link import SECOND_BEST, UNLIKELY, Link
from tedder.query.planner.measures import measures
from tedder.query.planner.profile import is_called
from tedder.query.planner.sketch import Sketch, Summary
from tedder.query.planner.vocabulary import ADDED_UP

_UNCLEAR_WHOLE = "it is not clear what the share is a share of"


def figures(frame: Frame, *but: Link | None) -> Iterator[Draft]:
    """``but`` are links that have another use."""
    counts = frame.of("count", "much")
    for link in frame.of("sum", "mean", "median", "range"):
        for measure in measures(frame, link, *but):
            if link.role == "range" or frame.profile.field(measure.column).kind != "date":
                yield _arithmetic(frame, link, measure)
        if link.role == "sum" and not counts and all(map(frame.is_plural, frame.noun_phrase(link)[-1:])):
            yield from (each.dearer(UNLIKELY + SECOND_BEST) for each in counted(frame, link, *but))
    for link in counts[:1]:
        yield from counted(frame, link, *but)
    for link in frame.of("share"):
        yield from _shares(frame, link, *but)


def _arithmetic(frame: Frame, link: Link, measure: Pick) -> Draft:
    own, profile = frame.profile.field(measure.column), frame.profile
    is_odd = profile.is_identifier(own)
    is_odd |= profile.is_flag(own) and set(measure.used).isdisjoint(frame.noun_phrase(link))
    # The mean of a flag is not taken over only the rows that have it set.
    flags = [each for each in frame.flags() if each.column == measure.column]
    sketch = Sketch(cast(Summary, link.role), measure.column, frame.where(*flags))
    doubt = f"{own.name} is not an amount" if is_odd and link.role == "sum" else None
    return Draft(sketch, [link, *frame.of("count", "much")], UNLIKELY * is_odd, doubt).on(measure)


def _shares(frame: Frame, link: Link, *but: Link | None) -> Iterator[Draft]:
    if not frame.conditions and not frame.of("per"):
        return
    whole, doubt = _whole(frame, link)
    sketch = Sketch("share", None, frame.where(*whole), tuple(each.condition for each in whole if each.condition))
    draft = Draft(sketch, [link], doubt=doubt)
    if link.sense == "rate" and not frame.flags():
        draft = draft.dearer(UNLIKELY, "it is not clear which rate is meant")
    yield draft
    if not any(map(frame.is_plural, frame.of("rows", "field"))) and frame.of("rows"):
        # A share "of all that was invoiced" may be one of the money.
        amounts = (each for each in frame.profile.amounts if not each.path and is_called(each, ADDED_UP))
        yield from (draft.on(Pick(cost=SECOND_BEST), column=column_of(each)) for each in islice(amounts, 1))
    for each in frame.noun_phrase(link):
        if each.role == "field" and each not in but and frame.profile.is_amount(frame.field_of(each)):
            column = None if counts_rows_of(frame, each) else each.column
            yield draft.on(Pick(used=[each, *frame.of("sum")]), column=column)


def _whole(frame: Frame, link: Link) -> tuple[list[Link], str | None]:
    """In "what share of cats had fleas", the conditions before the verb say what it is a share of."""
    words, conditions = frame.tokens.words, frame.conditions
    verb = next((n for n in range(link.end, len(words)) if words[n] in AUXILIARIES | {"that", "who", "which"}), 0)
    plain_verbs = (each.end for each in frame.of("rows") if frame.tokens.at(each.end).endswith("ed"))
    verb = verb or next(plain_verbs, 0)
    whole = [each for each in conditions if each.start < link.start or frame.tokens.before(each.start) == "among"]
    rest = [each for each in conditions if each not in whole]
    flags = frame.flags()
    if len(flags) == 1 and (link.sense == "rate" or (not verb and flags[0] is conditions[-1])):
        return [each for each in conditions if each not in flags], None
    if not rest:
        return whole[:-1], None
    if rest[0].start < verb <= rest[-1].start:
        is_unclear = rest[-2].start > verb and rest[-1].sense == "date"
        return whole + [each for each in rest if each.start < verb], _UNCLEAR_WHOLE if is_unclear else None
    if len(rest) == 1 or (0 < verb < rest[0].start and rest[-1].sense != "date"):
        return whole, None
    return whole + ([each for each in rest if each.sense == "date"] or rest[:-1]), _UNCLEAR_WHOLE
