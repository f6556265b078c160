"""A reading's result as an answer that shows the cells used."""

from tedder.answers.statements.arithmetic import Result, written
from tedder.answers.statements.readings import Reading
from tedder.core.answer import Answer, Citation, markers
from tedder.store.source import file_name
from tedder.tables.statements.statement import Cell

_FORMS = {
    "look-up": "{item}{when}",
    "change": "the change in {item} from {second} to {first}",
    "percentage change": "the percentage change in {item} from {second} to {first}",
    "average": "the average of {item}{when}",
    "total": "the sum of {item}{when}",
    "difference": "the difference between {first} and {second}",
    "share": "{first} as a percentage of {second}",
    "ratio": "{first} divided by {second}",
    "highest": "the period in which {item} is highest",
    "lowest": "the period in which {item} is lowest",
    "periods": "the periods in which {item} is {bound}",
    "count": "the number of periods in which {item} is {bound}",
    "comparison": "{first} compared with {second}",
}


def worked_answer(reading: Reading, result: Result, bound: str) -> Answer:
    cells, source = list(dict.fromkeys(reading.cells)), reading.statement.source
    cited = {cell: Citation(source, cell.row.page, cell.row.line, cell.row.text) for cell in cells}
    citations, query = list(dict.fromkeys(cited.values())), in_words(reading, bound)
    lines = [f"{result.text} {markers(len(citations))}"]
    if len(cells) > 1:
        lines += [f"- {it.place}: {written(it.figure)} [{citations.index(cited[it]) + 1}]" for it in cells]
    working = f": {result.working}" if result.working else ""
    lines.append(f"Query: {query}{working} (in {file_name(source)}).")
    text = "\n".join(lines)
    return Answer(text, result.value, exact=True, tool="query", resource=source, citations=citations, query=query)


def absent_answer(reading: Reading) -> Answer:
    series = reading.matches[0].series
    held = ", ".join(map(str, sorted({cell.period for cell in series.cells})))
    absent = " or ".join(map(str, reading.absent))
    text = f"{file_name(reading.statement.source)} gives {series.name} for {held}, but not for {absent}."
    return Answer(text, status="not_found", tool="query")


def in_words(reading: Reading, bound: str = "") -> str:
    names = {cell: _item(reading, cell) for cell in reading.cells}
    items, operation = list(dict.fromkeys(names.values())), reading.cue.operation
    periods = ", ".join(dict.fromkeys(str(cell.period) for cell in reading.cells if any(cell.period)))

    def operand(cells: list[Cell]) -> str:
        when = " and ".join(str(cell.period) for cell in cells if any(cell.period))
        said = when if "change" in operation else " in ".join(filter(None, [names[cells[0]], when]))
        return f"the average of {said}" if len(cells) > 1 else said

    first, second = operand(reading.operands[0]), operand(reading.operands[-1])
    when = f" in {periods}" if periods else ""
    words = _FORMS[operation].format(item=" and ".join(items), when=when, first=first, second=second, bound=bound)
    return words.replace("change in", "fall in", 1) if "change" in operation and reading.cue.is_downward else words


def _item(reading: Reading, cell: Cell) -> str:
    series = next(match.series for match in reading.matches if cell in match.series.cells)
    name = f"{series.name} total".strip() if series.is_total and not series.label else series.name
    return f"{name} ({series.heading})" if series.heading not in ("", series.name) else name or cell.place
