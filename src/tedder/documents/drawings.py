"""The text and data of the charts and diagrams that Word and PowerPoint share."""

from collections.abc import Iterator
from datetime import date, timedelta

from tedder.documents.document import Block, Paragraph, Row, Table
from tedder.documents.equations import office_equation
from tedder.documents.package import Package, Relation, Xml, attribute, clean, integer, local_name
from tedder.documents.runs import Run, current_text, in_font

_DAY_ZERO = date(1899, 12, 30)


def drawing_text(element: Xml) -> str:
    return clean(current_text(drawing_runs(element)))


def drawing_runs(parent: Xml) -> Iterator[Run]:
    for child in parent:
        name = local_name(child)
        if name == "t":
            look = parent.find("{*}rPr")
            height = integer(attribute(look, "baseline").rstrip("%"), 0)
            text = in_font(child.text or "", attribute(parent.find("{*}rPr/{*}latin"), "typeface"))
            is_struck = attribute(look, "strike") not in ("", "noStrike")
            yield Run(text, is_struck, "raised" if height > 0 else "lowered" if height else "")
        elif name == "oMath":
            yield Run(office_equation(child))
        elif name != "Fallback":
            yield Run(" " if name in ("p", "br") else "")
            yield from drawing_runs(child)


def linked_drawing(link: Xml, package: Package, relations: dict[str, Relation], page: int | None) -> list[Block]:
    """The blocks of a ``chart`` element, or of the ``relIds`` element of a SmartArt diagram."""
    is_chart = local_name(link) == "chart"
    relation = relations.get(attribute(link, "id" if is_chart else "dm"))
    with package.optional("a chart or diagram"):
        if relation and is_chart:
            return _chart_blocks(package.xml(relation.part), page)
        if relation:
            texts = map(drawing_text, package.xml(relation.part).iter("{*}p"))
            return [Paragraph(text, page) for text in texts if text]
    return []


def _chart_blocks(chart: Xml, page: int | None) -> list[Block]:
    titles = (drawing_text(title) or clean(title.findtext(".//{*}v") or "") for title in chart.iter("{*}title"))
    blocks: list[Block] = [Paragraph(title, page) for title in titles if title]
    # Series that share their categories share a table.
    tables: dict[tuple[tuple[int, str], ...], list[tuple[str, dict[int, str]]]] = {}
    for series in chart.iter("{*}ser"):
        name = clean(series.findtext("{*}tx//{*}v") or "")
        categories = _points(series.find("{*}cat")) or _points(series.find("{*}xVal"))
        values = _points(series.find("{*}val")) or _points(series.find("{*}yVal"))
        tables.setdefault(tuple(categories.items()), []).append((name, values))
    for labels, columns in tables.items():
        categories = dict(labels)
        indexes = sorted({index for _, values in columns for index in values})
        header = ["", *(name for name, _ in columns)]
        body = [[categories.get(i, str(i + 1)), *(values.get(i, "") for _, values in columns)] for i in indexes]
        rows = [Row(cells, "\t".join(cells), page) for cells in (header, *body)]
        if body:
            blocks.append(Table(rows[:1] if any(header) else [], rows[1:]))
    return blocks


def _points(source: Xml | None) -> dict[int, str]:
    if source is None:
        return {}
    is_numeric = source.find("{*}numRef") is not None or source.find("{*}numLit") is not None
    is_date = "yy" in (source.findtext(".//{*}formatCode") or "").lower()
    points: dict[int, str] = {}
    for point in source.iter("{*}pt"):
        index, value = integer(point.get("idx"), 0), clean(point.findtext("{*}v") or "")
        shown = _number(value, is_date) if is_numeric else value
        points[index] = f"{points.get(index, '')} {shown}".strip()
    return points


def _number(value: str, is_date: bool) -> str:
    try:
        return (_DAY_ZERO + timedelta(float(value))).isoformat() if is_date else f"{float(value):.15g}"
    except (ValueError, OverflowError):
        return value
