"""Complete a draft with what no form reads: further outputs and groups, its order, and what must count only once."""

from collections.abc import Iterator
from dataclasses import replace

from tedder.query.columns import column_of
from tedder.query.planner.entity_links import EVERY_FIELD
from tedder.query.planner.frame import Draft, Frame, Pick
from tedder.query.planner.link import SLIGHT, UNLIKELY, Link
from tedder.query.planner.profile import is_called
from tedder.query.planner.requests import Request
from tedder.query.planner.sketch import Output, Sketch
from tedder.query.planner.vocabulary import ADDED_UP
from tedder.query.tree import ROW, Column, Order
from tedder.tables.labels import label_fields
from tedder.tables.schema import table_at

_REPEATABLE = ("sum", "mean", "median")


def completed(draft: Draft, frame: Frame) -> Iterator[Draft]:
    """Nothing, if what is asked for besides does not go with the draft."""
    draft, request = _with_shared_figure(draft, frame)
    sketch = draft.sketch
    if request.outputs or request.sort:
        figures = [each for each in request.outputs if each.aggregate != "values"]
        is_one_word = (
            sketch.versus or sketch.aggregate == "exists" or (sketch.aggregate == "share" and not sketch.group)
        )
        is_of_rows = not sketch.group and (sketch.order or sketch.step)
        if (
            is_one_word
            or sketch.shown in ("count", "mean", "figure")
            or (is_of_rows and figures and sketch.aggregate == "values")
        ):
            return
        if sketch.aggregate != "values" and not sketch.group and len(figures) < len(request.outputs):
            draft = draft.dearer(SLIGHT if sketch.aggregate in ("count", "distinct") else UNLIKELY)
        key = request.sort and (request.sort[0] or _first_output(sketch, request.outputs), request.sort[1])
        if key and not sketch.group and all(each.aggregate != "values" for each in (*sketch.outputs, *request.outputs)):
            return
        is_label = sketch.shown == "names" or sketch.aggregate == "values"
        replaces = request.replaces and is_label and len(figures) < len(request.outputs)
        draft = draft.on(also=request.outputs, sort=key, replaces=replaces and _is_mere_name(sketch, frame))
    whole = next((it.column for it in draft.used if it and it.dimension == EVERY_FIELD and it.column), None)
    if whole and sketch.aggregate == "values":
        fields = (each for each in frame.profile.fields if each.path == whole.path)
        draft = draft.on(also=tuple(Output("values", column_of(each)) for each in fields), replaces=True)
    for each in _with_groups(draft, frame):
        is_distinct = bool(frame.of("distinct")) and each.sketch.aggregate == "values" and bool(each.sketch.also)
        yield each.on(once=_once(each.sketch, frame), by_row=_is_by_row(each.sketch, frame), distinct=is_distinct)


def _with_shared_figure(draft: Draft, frame: Frame) -> tuple[Draft, Request]:
    """ "The average age and weight" are two averages, and "the highest fee and its payer" are one row."""
    sketch, request = draft.sketch, frame.request
    plain = [each for each in request.outputs if each.aggregate == "values" and each.column]
    if not plain or len(plain) < len(request.outputs) or request.replaces or sketch.aggregate in ("values", "count"):
        return draft, request
    own = [it for it in request.links if it.role == "field"]
    is_grouping = (
        any(it.start < own[0].start for it in frame.of("per")[-1:] if it.start > frame.links[0].start) if own else True
    )
    are_amounts = all(frame.profile.is_amount(frame.profile.field(each.column)) for each in plain)
    if not is_grouping and (are_amounts or sketch.aggregate == "distinct") and sketch.aggregate != "share":
        return draft, replace(request, outputs=tuple(Output(sketch.aggregate, each.column) for each in plain))
    if sketch.aggregate in ("min", "max") and not sketch.group and not frame.of("per"):
        return draft.on(aggregate="values", order=Order(sketch.column, sketch.aggregate == "max")), request
    return draft, request


def _first_output(sketch: Sketch, others: tuple[Output, ...]) -> Output:
    figure = Output(sketch.aggregate, sketch.column)
    return next((each for each in (figure, *others) if each.aggregate != "values"), figure)


def _is_mere_name(sketch: Sketch, frame: Frame) -> bool:
    column = sketch.group or sketch.column
    return column is not None and (column.field == ROW or frame.profile.field(column) is frame.profile.label)


def _with_groups(draft: Draft, frame: Frame) -> Iterator[Draft]:
    """A "for each" that the form has left over adds a group. Of the rows themselves, it says nothing more."""
    sketch, spare = draft.sketch, [link for link in frame.of("per") if link not in draft.used]
    if not spare or sketch.versus or sketch.order or sketch.step or sketch.shown != "figures":
        yield draft
        return
    link, thing = spare[0], frame.beside(spare[0], 1, "field", "rows")
    is_listing = all(each.aggregate == "values" for each in sketch.outputs)
    is_each = frame.tokens.at(link.end - 1) in ("each", "every")
    adds_up = any(
        it.column and (it.column.formula or is_called(frame.profile.field(it.column), ADDED_UP))
        for it in sketch.outputs
    )
    if is_listing and not sketch.group and (not is_each or (adds_up and thing and thing.column)):
        yield draft
        return
    if thing and thing.column and (sketch.group or sketch.also or is_listing):
        shown = () if thing.column in (sketch.group, sketch.column) else (Output("values", thing.column),)
        is_named = thing.is_entity and any(
            it.column and it.column.path == thing.column.path for it in sketch.outputs if it.aggregate == "values"
        )
        more = draft.on(Pick(used=[link, thing], cost=SLIGHT), also=sketch.also if is_named else (*sketch.also, *shown))
        yield more
    elif thing and is_listing:
        yield draft.on(Pick(used=[link], cost=SLIGHT))
    yield draft


def _entity_at(frame: Frame, column: Column | None) -> Link | None:
    things = (each for each in (*frame.links, *frame.request.links) if each.is_entity and each.column)
    return next(
        (each for each in things if column and column.path and each.column and each.column.path == column.path), None
    )


def _is_by_row(sketch: Sketch, frame: Frame) -> bool:
    """ "The town of the shop with most sales" goes by shop, and "the shop town with most sales" by town."""
    group = sketch.group
    if not group or group.field == ROW or not (thing := _entity_at(frame, group)):
        return False
    named = next((link for link in frame.of("field") if link.column == group), None)
    if frame.profile.field(group).origin in label_fields(table_at(frame.profile.table, group.path).base):
        return True
    is_of_it = named and named.end <= thing.start and frame.tokens.before(thing.start) in ("of", "for", "all")
    return bool(is_of_it and (sketch.order or sketch.having))


def _once(sketch: Sketch, frame: Frame) -> Column | None:
    """A customer's own figure counts once, however many of their orders there are."""
    for each in (it for it in sketch.outputs if it.aggregate in _REPEATABLE and it.column):
        assert each.column
        is_of_the_rows = any(link.anchors for link in frame.of("rows")) and not _entity_at(frame, each.column)
        if each.column.path and not is_of_the_rows:
            return Column(ROW, path=each.column.path)
        if not (each.column.path or each.column.formula) and (
            key := frame.profile.repeated_by(frame.profile.field(each.column))
        ):
            return column_of(key)
    return None
