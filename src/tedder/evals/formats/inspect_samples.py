"""A data set of Inspect's samples."""

import re
from string import ascii_uppercase
from typing import Any

from tedder.evals.formats.imported import (
    Imported,
    UnsupportedError,
    case_at,
    conversation,
    is_chat,
    listed,
    structured,
    tags_of,
    unaskable,
)
from tedder.evals.placeholders import as_text
from tedder.evals.suites.records import Record, typed

_READ = ("id", "input", "target", "choices", "metadata")
_OF_A_SANDBOX = ("sandbox", "files", "setup")
_SCORER = "An Inspect data set names no solver or scorer, so the judge compares each answer with its target."


def read_samples(rows: list[Record]) -> Imported:
    notes = [_SCORER] if not all(row.get("choices") for row in rows) else []
    cases = [_case(row, notes) for row in rows]
    return Imported(Record({"cases": cases}, rows[0].file, 1), notes)


def _case(row: Record, notes: list[str]) -> Record:
    metadata = typed(structured(row.get("metadata")))
    others = {name: typed(value) for name, value in row.items() if name not in _READ}
    kept = (metadata if isinstance(metadata, dict) else {}) | others
    about = {"id": as_text(row.get("id")), "tags": tags_of(metadata), "metadata": kept}
    given, targets = structured(row.get("input")), [as_text(each).strip() for each in listed(row.get("target"))]
    if not given:
        raise row.mistake("It has no input. Write one, or remove the sample.")
    try:
        if needs := [name for name in _OF_A_SANDBOX if row.get(name)]:
            raise UnsupportedError(f"the sample's {' and '.join(needs)}")
        asked = conversation(given, notes) if is_chat(given) else {"question": as_text(row["input"])}
        expects = _choice(asked["question"], row["choices"], targets) if row.get("choices") else {"expected": targets}
    except UnsupportedError as error:
        return unaskable(row, row["input"], error, **about)
    return case_at(row, about | asked | expects)


def _choice(question: str, given: Any, targets: list[str]) -> dict[str, Any]:
    """The target is the letters of all the right choices, or their texts."""
    given = structured(given)
    choices = [as_text(each).strip() for each in (given if isinstance(given, list) else _parted(as_text(given)))]
    if len(choices) > len(ascii_uppercase):
        raise UnsupportedError(f"more than {len(ascii_uppercase)} choices")
    lettered = dict(zip(ascii_uppercase, choices, strict=False))
    right: set[str] = set()
    for target in targets:
        letters = re.split(r"[,\s]+", target.upper())
        if not set(letters) <= lettered.keys():
            letters = [letter for letter, choice in lettered.items() if choice == target]
        if not letters:
            raise UnsupportedError("a target that names none of the choices")
        right.update(letters)
    wanted = "the letters of all the right choices, in order" if len(right) > 1 else "the letter of the right choice"
    lines = [question, "", *(f"{letter}) {choice}" for letter, choice in lettered.items())]
    asked = "\n".join([*lines, "", f'End your reply with "ANSWER:" and {wanted}.'])
    if not right:
        return {"question": asked}
    pattern = r"\W+(?:and )?".join(sorted(right))
    spelt = rf"(?:\W+{re.escape(lettered[min(right)])})?" if len(right) == 1 else ""
    check = {"regex": rf"(?i)(?:\A|ANSWER:)\W*{pattern}{spelt}\W*\Z"}
    return {"question": asked, "expected": [", ".join(sorted(right))], "checks": [check]}


def _parted(choices: str) -> list[str]:
    return choices.split(",") if "," in choices else choices.split()
