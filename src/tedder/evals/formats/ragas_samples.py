"""A data set of Ragas's samples, under their present names or the earlier ones."""

from typing import Any

from tedder.evals.case import digest
from tedder.evals.formats.imported import (
    Imported,
    UnsupportedError,
    case_at,
    conversation,
    is_chat,
    listed,
    role_of,
    structured,
    tags_of,
    text_of,
    unaskable,
)
from tedder.evals.placeholders import as_text
from tedder.evals.suites.records import Record, typed

RECORDED = "recorded"
_EARLIER_NAMES = {
    "question": "user_input",
    "answer": "response",
    "contexts": "retrieved_contexts",
    "ground_truth": "reference",
    "ground_truths": "reference",
}
_READ = ("id", "user_input", "response", "retrieved_contexts", "reference", "reference_context_ids", "grading_notes")
_TAGGED = ("synthesizer_name", "evolution_type", "persona_name", "query_style", "query_length")
_UNSCORED = ("reference_tool_calls", "reference_topics", "rubrics")
_METRICS = (
    "A Ragas data set names no metrics, so the judge compares each answer with its reference, "
    "and `grounded` checks it where the sample has retrieved contexts or no reference."
)
_REFERENCE_CONTEXTS = (
    "reference_contexts are not scored, nor handed to the target, which must find its own. "
    "Retrieval is scored by reference_context_ids."
)


def read_samples(rows: list[Record]) -> Imported:
    """Where each sample holds a response, those are the default target, as they are what Ragas scores."""
    notes = [_METRICS, *([_REFERENCE_CONTEXTS] if any(row.get("reference_contexts") for row in rows) else [])]
    cases, replies = list[Record](), dict[str, dict[str, Any]]()
    for row in rows:
        sample = _sample(row)
        case, response = _case(row, sample, notes)
        own = as_text(sample.get("id")) or digest(case["question"], case.get("history"))[:10]
        case["id"] = own if sample.get("id") or own not in replies else f"{own}-{len(cases) + 1}"
        found = {"evidence": _texts(sample, "retrieved_contexts"), "sources": _texts(sample, "retrieved_context_ids")}
        replies[case["id"]] = {"answer": response} | {name: part for name, part in found.items() if part}
        cases.append(case)
    top = Record({"cases": cases}, rows[0].file, 1)
    if any(reply["answer"] for reply in replies.values()):

        def recorded(id: str, history: Any) -> dict[str, Any]:
            """It takes the history, since the response was given after it."""
            if not replies.get(id, {}).get("answer"):
                raise LookupError("The file has no response to this. Give --target.")
            return replies[id]

        top |= {"target": RECORDED, "targets": {RECORDED: {"python": recorded}}}
        notes.append(f"The target {RECORDED}, the default, gives the file's own responses. Another is asked afresh.")
    return Imported(top, notes)


def _sample(row: Record) -> dict[str, Any]:
    inner = structured(row.get("eval_sample"))
    fields = {name: value for name, value in row.items() if name != "eval_sample"}
    fields |= inner if isinstance(inner, dict) else {}
    sample = {_EARLIER_NAMES.get(name, name): value for name, value in fields.items() if value not in (None, "", "NaN")}
    if "ground_truths" in fields:
        sample["reference"] = structured(sample.get("reference"))
    if "user_input" not in sample:
        raise row.mistake("It has no user_input. Write one, or remove the sample.")
    return sample


def _texts(sample: dict[str, Any], name: str) -> list[str]:
    return [as_text(each) for each in listed(structured(sample.get(name)))]


def _case(row: Record, sample: dict[str, Any], notes: list[str]) -> tuple[Record, str]:
    """With its recorded response."""
    others = {name: typed(structured(value)) for name, value in sample.items() if name not in _READ}
    about = {"tags": tags_of({name: others.get(name) for name in _TAGGED}), "metadata": others}
    given, response = structured(sample["user_input"]), as_text(sample.get("response"))
    try:
        if is_chat(given) and role_of(given[-1]) == "assistant" and not given[-1].get("tool_calls"):
            given, response = given[:-1], text_of(given[-1]["content"])
        asked = conversation(given, notes) if is_chat(given) else {"question": as_text(sample["user_input"])}
    except UnsupportedError as error:
        return unaskable(row, given[0]["content"], error, **about), response
    expected, lacking = listed(sample.get("reference")), [name for name in _UNSCORED if others.get(name)]
    checks: list[Any] = ["judge"] if expected else []
    if criteria := as_text(sample.get("grading_notes")):
        checks.append({"assert": {"type": "llm-rubric", "value": f"The answer covers these points: {criteria}"}})
    if _texts(sample, "retrieved_contexts") or not (checks or lacking):
        checks.append("grounded")
    expects = {"expected": expected, "sources": _texts(sample, "reference_context_ids"), "unsupported": lacking}
    return case_at(row, asked | expects | {"checks": [] if checks == ["judge"] else checks} | about), response
