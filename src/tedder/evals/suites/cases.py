"""A record as a case."""

import difflib
import json
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any

from tedder.core.errors import UsageError
from tedder.evals.case import Case, Reference, digest
from tedder.evals.placeholders import as_text
from tedder.evals.suites.records import MOST_CASES, QUESTION_NAMES, TOO_MANY, Record, typed

_NAMES = {
    "id": "id case_id",
    "question": " ".join(QUESTION_NAMES),
    "expected": "expected expected_answer expected_answers expected_output ground_truth answer answers "
    "good_answer good_answers known_good_answers",
    "context": "context context_data",
    "tags": "tags tag",
    "tool": "tool expected_tool",
    "resource": "resource resource_id expected_resource expected_resource_id",
    "within": "within in",
    "checks": "checks check",
    "references": "references",
    "origin": "origin",
    "variant": "variant",
    "how": "how",
}
_FIELDS = {alias: name for name, aliases in _NAMES.items() for alias in aliases.split()}
_LISTS = ("expected", "tags", "tool", "resource", "within")


def cases_from(records: Iterable[Record]) -> list[Case]:
    """A case without an id gets one from its question and context, which outlasts its place in the file."""
    cases: dict[str, Case] = {}
    alike: dict[str, int] = {}
    for record in records:
        case = case_from(record)
        if case.id in cases:
            raise record.mistake(f"The id {case.id} is taken by {cases[case.id].place}. Give another.", "id")
        if not case.id:
            texts = (unicodedata.normalize("NFC", text) for text in (case.question, case.context))
            own = digest(*texts, case.within)[:10]
            alike[own] = alike.get(own, 0) + 1
            case.id = own if alike[own] == 1 else f"{own}-{alike[own]}"
        cases[case.id] = case
        if len(cases) > MOST_CASES:
            raise record.mistake(TOO_MANY)
    return list(cases.values())


def case_from(record: Record) -> Case:
    case = Case("", "", place=record.place())
    _require_one_name(record)
    for key, value in record.items():
        name, is_known = field_named(key)
        if name and not is_known:
            raise record.mistake(f"There is no field {key!r}. Did you mean {name}?", key)
        try:
            _set(case, name, key, value)
        except UsageError as error:
            raise record.mistake(str(error), key) from None
    if not case.question:
        if any(field_named(key)[0] == "question" for key in record):
            raise record.mistake("It has no question. Write one, or remove the case.")
        raise record.mistake(f"It has no question. Its fields are: {', '.join(record)[:200] or 'none'}.")
    return case


def _require_one_name(record: Record) -> None:
    """Beside "expected", an "answer" is what some assistant said, and must not count as a good one."""
    first: dict[str, str] = {}
    for key in record:
        name, is_known = field_named(key)
        if is_known and name in ("expected", "tool", "resource"):
            other = first.setdefault(name, key)
            if other != key and _stem(other) != _stem(key):
                raise record.mistake(
                    f"Both {other!r} and {key!r} would say what is expected. Rename or remove one.", key
                )


def _stem(key: str) -> str:
    return re.sub(r"[^a-z]", "", key.lower())


@lru_cache(1000)
def field_named(key: str) -> tuple[str | None, bool]:
    """The field that a name means, and whether it is spelt right. A further column is "expected 2"."""
    plain = re.sub(r"[\s_-]+", "_", key.strip().lower())
    if name := _FIELDS.get(plain):
        return name, True
    if (name := _FIELDS.get(re.sub(r"_?(?<!\d)\d+$", "", plain))) in (*_LISTS, "checks"):
        return name, True
    close = difflib.get_close_matches(plain, _FIELDS, 1, 0.84)
    return (_FIELDS[close[0]] if close else None), False


def _set(case: Case, name: str | None, key: str, value: Any) -> None:
    if value is None or value == "":
        return
    if name is None:
        case.extra[key] = typed(value)
    elif name in _LISTS:
        getattr(case, name).extend(texts_of(value, key, ",;" if name in ("tags", "tool") else ""))
    elif name == "checks":
        case.checks += typed(value if isinstance(value, list) else [value])
    elif name == "references":
        case.references = list(map(_reference, value if isinstance(value, list) else [value]))
    elif name != "context" and isinstance(value, list | dict):
        raise UsageError(f"{key} must be one text. Put it in quotes if it holds a colon.")
    elif getattr(case, name):
        raise UsageError(f"{key} gives the {name} a second time. Rename or remove one.")
    else:
        setattr(case, name, _sound(as_text(typed(value) if isinstance(value, list | dict) else value)))


def texts_of(value: Any, key: str, separators: str = "") -> list[str]:
    """One text or several. A spreadsheet's cell may hold them as a JSON list."""
    if isinstance(value, str) and value.startswith('["'):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    elif isinstance(value, str) and separators:
        value = re.split(f"[{separators}\n]", value)
    values = value if isinstance(value, list) else [value]
    if any(isinstance(each, dict) for each in values):
        raise UsageError(f"{key} must be a text or a list of texts. Put it in quotes if it holds a colon.")
    texts = ("; ".join(map(as_text, each)) if isinstance(each, list) else as_text(each) for each in values)
    return list(filter(None, map(_sound, texts)))


def _reference(value: Any) -> Reference:
    try:
        return Reference(**{name: as_text(part) for name, part in value.items()})
    except (TypeError, AttributeError):
        raise UsageError(
            "Each of the references needs an answer and a model. `tedder eval reference` writes them."
        ) from None


def _sound(text: str) -> str:
    return text.strip() if text.isascii() else text.encode("utf-8", "replace").decode().strip()
