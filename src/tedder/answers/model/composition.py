"""Turn a model's checked reply into an Answer. A figure comes from the query, whatever the model wrote."""

import re
from dataclasses import replace

from tedder.answers.grounding.figures import NUMBER, numbers_in, stands_in
from tedder.answers.model.evidence import Item
from tedder.answers.model.verification import QUOTE_REMOVED, UNVERIFIED, Checked
from tedder.answers.statement import not_exact
from tedder.core.answer import Answer, Scalar, without_markers

NO_CITATION = "The answer cites nothing, so it may not be from the files."
MISREPORTED = "The model's reply did not agree with the query, so this is the query's own result."


def compose(checked: Checked, queries: list[Item], not_found: str) -> Answer:
    """``queries`` are the results that the reply is taken to report if it cites nothing."""
    notes = list(dict.fromkeys(checked.flags))
    if checked.is_not_found:
        text = f"{not_found} {checked.text}".strip()
        return Answer(text, status="not_found", citations=checked.citations, notes=notes)
    cited = [item for item in dict.fromkeys(checked.cited) if item.computed and item.computed.tool == "query"]
    if results := cited or ([] if checked.cited and not checked.unverified else queries[-1:]):
        return _from_queries(checked, results, notes)
    if checked.unverified:
        figures = ", ".join(dict.fromkeys(checked.unverified))
        notes.append(f"Unverified: {figures}. No passage that was cited and no query gives this; the model made it.")
    resource = checked.citations[0].source if checked.citations else None
    notes += [] if checked.citations else [NO_CITATION]
    tool = "memory" if checked.cited and all(item.is_memory for item in checked.cited) else "search"
    return Answer(checked.text, _value(checked), tool=tool, resource=resource, citations=checked.citations, notes=notes)


def with_deeds(answer: Answer, deeds: list[Answer]) -> Answer:
    """An answer that follows the use of a tool is that tool's."""
    if not deeds or answer.query:
        return answer
    notes = [note for note in answer.notes if note != NO_CITATION]
    value = deeds[-1].value if deeds[-1].value is not None and not answer.citations else answer.value
    return replace(answer, tool=deeds[-1].tool, value=value, notes=notes)


def all_of(deeds: list[Answer]) -> Answer | None:
    """What was done must be told, even if the model says nothing of it."""
    earlier = [without_markers(each.answer) for each in deeds[:-1]]
    return replace(deeds[-1], answer="\n".join([*earlier, deeds[-1].answer])) if deeds else None


def _from_queries(checked: Checked, results: list[Item], notes: list[str]) -> Answer:
    answers = [item.computed for item in results if item.computed]
    last = answers[-1]
    if step := results[-1].step:
        step["answers"] = True
    if checked.unverified or (len(answers) == 1 and not _states(checked.text, last.value)):
        return replace(last, notes=[*last.notes, *notes, MISREPORTED])
    working = [line for each in answers for line in each.answer.split("\n") if line.startswith("Query: ")]
    doubts = list(dict.fromkeys(doubt for each in answers for doubt in each.doubts))
    lines = [checked.text, *(without_markers(line) for line in working)]
    if doubts:
        lines.append(not_exact(doubts))
    answer = replace(last, answer="\n".join(lines), doubts=doubts, notes=[*last.notes, *notes], listing=[])
    answer.citations = checked.citations or last.citations
    if len(answers) > 1:
        answer.value, answer.exact = _value(checked), False
    return answer


def _states(text: str, value: object) -> bool:
    """Whether a text gives a query's figure. Words such as "none" and "twelve" will do."""
    if not isinstance(value, int | float):
        return True
    known = numbers_in(f"{abs(value):f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(abs(value)))
    known = {max(known)} if isinstance(value, int) else {each for each in known if abs(float(each) - abs(value)) < 1e-5}
    text = re.sub(r"\[\d+\]", "", text)
    is_in_words = not known.isdisjoint(numbers_in(re.sub(r"\d", "", text))) or (not value and not NUMBER.search(text))
    return is_in_words or any(stands_in(match, known) for match in NUMBER.finditer(text))


def _value(checked: Checked) -> Scalar | list[Scalar] | None:
    given: list[Scalar] = list(dict.fromkeys(checked.short_answers))
    if any(str(each) in claim for each in given for claim in checked.unsupported):
        return None
    if not given or any(mark in str(each) for each in given for mark in (UNVERIFIED, QUOTE_REMOVED)):
        return None
    return given[0] if len(given) == 1 else given
