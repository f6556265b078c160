"""A place in a source, in words. Every surface shows these."""

_PARTS = {
    **dict.fromkeys(("xlsx", "xls", "ods"), "sheet"),
    **dict.fromkeys(("pptx", "ppt", "odp"), "slide"),
    "sqlite": "table",
    "notebook": "cell",
}
"""What a page is, in the formats that have none."""


def part_of(format: str | None) -> str:
    return _PARTS.get(format or "", "page")


def has_sheets(format: str | None) -> bool:
    """Whether its pages are grids with names."""
    return part_of(format) in ("sheet", "table")


def where_in(format: str | None, page: int | None, line: int | None, sheet: str | None = None) -> str:
    """Such as ``page 2``, ``line 7`` or ``sheet "Orders", row 4``. Empty if the format has no places."""
    part = f'{part_of(format)} "{sheet}"' if sheet else f"{part_of(format)} {page}"
    unit = "row" if has_sheets(format) or format == "parquet" else "line"
    return ", ".join(filter(None, [part if page else "", f"{unit} {line}" if line else ""]))


def placed(source: str, where: str) -> str:
    return ", ".join(filter(None, [source, where]))
