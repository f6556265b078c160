"""A scan's verdicts as an answer that says how much was read."""

from collections import Counter

from tedder.answers.scan.cues import wants_list, wants_share
from tedder.answers.scan.units import Unit
from tedder.answers.tables.reply import ROWS_CITED, VALUES_SHOWN
from tedder.core.answer import Answer, Scalar, markers
from tedder.core.trace import Trace
from tedder.store.source import file_name

JUDGED = "a language model judged each item"
LONGEST_ENTRY = 160


class Tally:
    """A verdict of ``None`` is an item that was not read."""

    def __init__(self, question: str, units: list[Unit], verdicts: list[bool | None], model: str) -> None:
        self._question, self._units, self._model = question, units, model
        self._matched = [unit for unit, verdict in zip(units, verdicts, strict=True) if verdict]
        read = sum(verdict is not None for verdict in verdicts)
        self._coverage = {"read": read, "total": len(units), "matched": len(self._matched)}

    def record(self, trace: Trace) -> None:
        cited = (unit.citation for unit in self._matched)
        trace.note("scan", **self._coverage, places=[(it.source, it.page, it.line, it.quote) for it in cited])

    def answer(self) -> Answer:
        read, total, matched = self._coverage.values()
        as_list = wants_list(self._question)
        cited = self._matched[: VALUES_SHOWN if as_list else ROWS_CITED]
        value: Scalar | list[Scalar] = matched
        figure = f"{matched:,} of {total:,}"
        if wants_share(self._question):
            value = (1000 * matched // total if read < total else round(1000 * matched / max(1, total))) / 10
            figure = f"{value:g}% ({figure})"
        lines = [figure if read == total else f"At least {figure}" if read else f"None of the {total:,} was read."]
        if as_list:
            value = list(map(_entry, self._matched))
            lines += [f"- {_entry(unit)} [{number}]" for number, unit in enumerate(cited, 1)]
            if matched > len(cited):
                lines.append(f"and {matched - len(cited):,} more")
        else:
            lines[0] = f"{lines[0]} {markers(len(cited))}".rstrip()
        kinds = Counter(unit.kind for unit in self._units)
        names = list(dict.fromkeys(unit.citation.source for unit in self._units))
        where = file_name(names[0]) if len(names) == 1 else f"{len(names):,} sources"
        counted = " and ".join(f"{kind}s" for kind, _ in kinds.most_common())
        lines.append(f"Scan: {matched:,} matched of {read:,} read of {total:,} {counted} in {where}, by {self._model}.")
        if 0 < read < total:
            lines.append("Ask again to read the rest; what was read is kept.")
        answer = Answer("\n".join(lines), value if read else None, tool="scan", coverage=self._coverage)
        answer.citations = [unit.citation for unit in cited]
        answer.resource = cited[0].citation.source if cited else None
        answer.doubts = [JUDGED] + ([f"{total - read:,} items were not read"] if read < total else [])
        return answer


def _entry(unit: Unit) -> str:
    if unit.kind == "file":
        return file_name(unit.citation.source)
    text = " ".join(unit.text.split())
    return text if len(text) <= LONGEST_ENTRY else f"{text[:LONGEST_ENTRY].rsplit(None, 1)[0]} …"
