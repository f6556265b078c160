"""Turn a sketch into its query, on the table that the query is about."""

from dataclasses import replace
from typing import cast

from tedder.query.evaluator import field_of
from tedder.query.planner.sketch import Output, Sketch
from tedder.query.tree import (
    ROW,
    Aggregate,
    Arithmetic,
    Column,
    Comparison,
    Condition,
    Expression,
    Function,
    Node,
    Number,
    Order,
    Overall,
    Query,
    Related,
    Verdict,
    as_column,
    bare,
    is_aggregated,
    rewritten,
    walk,
)
from tedder.tables.labels import label_fields
from tedder.tables.schema import table_at
from tedder.tables.table import Path, Table

COUNT = Aggregate("count")


def compiled(table: Table, sketch: Sketch) -> tuple[Table, Query]:
    if sketch.lack:
        table, sketch = _rooted(table, sketch)
    query = (
        _compared(sketch) if sketch.versus else _grouped(table, sketch) if _has_groups(sketch) else _flat(table, sketch)
    )
    items = (sketch.group or sketch.column) if sketch.by_item else None
    return table, replace(query, items=items, all_units=sketch.all_units)


def lies_under(node: object, path: Path) -> bool:
    """Whether it reads only the rows that the path leads to, and those beyond them."""
    columns = [each for each in walk(node) if isinstance(each, Column) and not each.formula]
    return bool(columns) and all(each.path[: len(path)] == path for each in columns)


def _rooted(table: Table, sketch: Sketch) -> tuple[Table, Sketch]:
    """Only their own table has the rows that nothing points at."""
    assert sketch.lack
    path, lacked = sketch.lack

    def pointing(test: Comparison, conditions: tuple[Condition, ...]) -> Condition:
        return Condition(test, as_column(Related(Aggregate("count", None, conditions), table.name, path)), (0,))

    own = tuple(each for each in sketch.where if lies_under(each, path))
    others = tuple(each for each in sketch.where if each not in own)
    also = tuple(Output(each.aggregate, seen_from(each.column, path)) for each in sketch.also)
    sort = sketch.sort and (Output(sketch.sort[0].aggregate, seen_from(sketch.sort[0].column, path)), sketch.sort[1])
    moved = seen_from(replace(sketch, where=own, lack=None, once=None, also=(), sort=None), path)
    tests = (*([pointing(">", others)] if others else []), pointing("=", lacked))
    return table_at(table, path), replace(moved, where=moved.where + tests, also=also, sort=sort)


def seen_from(node: Node, path: Path) -> Node:
    def shortened(each: object) -> object:
        is_placed = isinstance(each, Column | Overall) and each.path[: len(path)] == path
        return replace(each, path=each.path[len(path) :]) if is_placed else each  # type: ignore[type-var, attr-defined]

    return rewritten(node, shortened)


def _figure(output: Output, once: Column | None = None) -> Expression:
    aggregate, column = output
    if aggregate == "values" and column:
        return column
    if aggregate == "sum" and column and (ratio := _of_sums(bare(column))):
        return Column(column.field, formula=ratio)
    is_repeated = aggregate in ("sum", "mean", "median") and once and lies_under(column, once.path)
    return Aggregate(cast(Function, aggregate), column, once=once if is_repeated else None)


def _of_sums(formula: Expression) -> Expression | None:
    """Ratios do not add up. Over many rows, a margin is the ratio of their sums."""
    match formula:
        case Arithmetic("/", left, right) if not isinstance(right, Number):
            return Arithmetic("/", Aggregate("sum", left), Aggregate("sum", right))
        case Arithmetic("*", Number() as scale, inner) if ratio := _of_sums(inner):
            return Arithmetic("*", scale, ratio)
    return None


def _outputs(table: Table, sketch: Sketch, first: Expression | None) -> tuple[Expression, ...]:
    """Each once. A row that is shown by its fields is not shown by its name too."""
    more = [_figure(each, sketch.once) for each in sketch.also]
    outputs = list(dict.fromkeys([*([first] if first and not (sketch.replaces and more) else []), *more]))
    for row in [each for each in outputs if isinstance(each, Column) and each.field == ROW]:
        labels = label_fields(table_at(table, row.path).base)
        if any(Column(each.name, path=row.path) in outputs for each in labels):
            outputs.remove(row)
    return tuple(outputs)


def _has_groups(sketch: Sketch) -> bool:
    kinds = {each.aggregate == "values" for each in (*sketch.outputs, *(sketch.sort[:1] if sketch.sort else ()))}
    return bool(sketch.group) or len(kinds) > 1


def _sorted(sketch: Sketch) -> Order | None:
    return sketch.sort and Order(as_column(_figure(sketch.sort[0], sketch.once)), sketch.sort[1], None)


def _flat(table: Table, sketch: Sketch) -> Query:
    if sketch.aggregate == "exists":
        return Query((Verdict(Condition(">", as_column(COUNT), (0,)), sketch.verdicts),), sketch.where)
    if sketch.aggregate == "share":
        return Query((Aggregate("share", sketch.column, sketch.where),), sketch.among)
    outputs = _outputs(table, sketch, _figure(Output(sketch.aggregate, sketch.column), sketch.once))
    order = sketch.order or _sorted(sketch)
    is_listing = not is_aggregated(outputs)
    # The three highest may be equal.
    may_repeat = is_listing and order and (order.limit or 0) > 1 and field_of(table, outputs[0]).kind == "number"
    is_of_others = all(column.path for column in Query(outputs).columns())
    distinct = is_listing and not may_repeat and (len(outputs) == 1 or sketch.distinct or is_of_others)
    return Query(outputs, sketch.where, order=order, distinct=distinct, step=sketch.step, among=sketch.among)


def _grouped(table: Table, sketch: Sketch) -> Query:
    figure, where = _figure(Output(sketch.aggregate, sketch.column), sketch.once), sketch.where + sketch.among
    if isinstance(figure, Aggregate) and sketch.group and _counts_empty_groups(sketch):
        own = tuple(each for each in sketch.where if sketch.group in walk(each))
        figure, where = (
            replace(figure, where=tuple(each for each in sketch.where if each not in own)),
            own + sketch.among,
        )
    shown = _outputs(table, sketch, sketch.group or figure)
    plain = tuple(each for each in shown if isinstance(each, Column) and not is_aggregated(each))
    row = [Column(ROW, path=sketch.group.path)] if sketch.by_row and sketch.group else []
    groups = tuple(dict.fromkeys([*row, *filter(None, [sketch.group]), *plain]))
    figures = tuple(dict.fromkeys([figure, *(each for each in shown if each not in plain)]))
    having = (Condition(sketch.having[0], as_column(figure), (sketch.having[1],)),) if sketch.having else ()
    order = replace(sketch.order, column=as_column(figure)) if sketch.order else _sorted(sketch)
    if order and order.column and not is_aggregated(order.column):
        groups = tuple(dict.fromkeys([*groups, order.column]))
    outputs: dict[str, tuple[Expression, ...]] = {
        "figures": (*plain, *(each for each in figures if each not in plain)),
        "names": (*plain, *(each for each in shown if each not in plain)),
        "figure": (figure,),
        "count": (Aggregate("count", figure),),
        "mean": (Aggregate("mean", figure),),
    }
    return Query(outputs[sketch.shown], where, groups, having, order)


def _counts_empty_groups(sketch: Sketch) -> bool:
    """A group with no matching row has a count too, and that may be the lowest."""
    wants_few = (sketch.order and not sketch.order.descending) or (sketch.having and "<" in sketch.having[0])
    return sketch.aggregate == "share" or (sketch.aggregate == "count" and bool(wants_few))


def _compared(sketch: Sketch) -> Query:
    assert sketch.versus
    shared = tuple(each for each in sketch.where if each in sketch.versus.where)
    left, right = (_side(each, shared) for each in (sketch, sketch.versus))
    figures: dict[str, Expression] = {
        "difference": Arithmetic("gap", left, right),
        "minus": Arithmetic("-", left, right),
        "change": Arithmetic("-", right, left),
        "ratio": Arithmetic("/", left, right),
        "growth": Arithmetic("*", Number(100), Arithmetic("/", Arithmetic("-", right, left), left)),
        "percentage": Arithmetic("*", Number(100), Arithmetic("/", left, right)),
    }
    test = Condition(cast(Comparison, sketch.relation), as_column(left), against=right)
    figure = figures.get(sketch.relation) or Verdict(test, sketch.verdicts)
    if not sketch.group:
        return Query((figure,), shared + sketch.among)
    order = sketch.order and replace(sketch.order, column=as_column(figure))
    outputs = (sketch.group,) if sketch.shown == "names" else (sketch.group, figure)
    return Query(outputs, shared + sketch.among, (sketch.group,), order=order)


def _side(sketch: Sketch, shared: tuple[Condition, ...]) -> Aggregate:
    function = "only" if sketch.aggregate == "values" else cast(Function, sketch.aggregate)
    return Aggregate(function, sketch.column, tuple(each for each in sketch.where if each not in shared))
