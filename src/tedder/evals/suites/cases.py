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
    "sources": "sources expected_sources relevant_sources",
    "history": "history chat_history conversation_history",
    "turns": "turns",
    "within": "within in",
    "checks": "checks check",
    "references": "references",
    "origin": "origin",
    "variant": "variant",
    "how": "how",
    "unsupported": "unsupported",
}
_FIELDS = {alias: name for name, aliases in _NAMES.items() for alias in aliases.split()}
_LISTS = ("expected", "tags", "tool", "resource", "sources", "within", "unsupported")
_NOT_TAKEN = {
    "Give the earlier turns as `history`, or several questions as `turns`": "messages conversation dialog dialogue "
    "previous_turns previous_messages follow_up follow_ups followup followups",
    "Give it to the target as `instructions`, or put it in the question": "system system_prompt instructions",
    "Put them in the question": "choices options vars variables",
    "Give it as `context`, or list files under the suite's `documents`": "contexts retrieved_contexts "
    "reference_contexts documents files attachments image images",
    "Put it under `checks`": "assert asserts assertions rubric criteria threshold tolerance regex contains "
    "not_contains must_contain must_not_contain must_include must_not_include forbidden grounded",
    "Take the case out, or choose cases with --tag": "skip disabled",
}
"""Fields of other tools, without which a case would mean something else. Each has what to do in its place."""
_ADVICE = {name: advice for advice, names in _NOT_TAKEN.items() for name in names.split()}
_OF_A_TURN = ("question", "unsupported", "expected", "tool", "resource", "sources", "references")


def cases_from(records: Iterable[Record]) -> list[Case]:
    """A case without an id gets one from its question and context, which outlasts its place in the file."""
    cases: dict[str, Case] = {}
    alike: dict[str, int] = {}
    for record in records:
        case = case_from(record)
        if case.id in cases:
            raise record.mistake(f"The id {case.id} is taken by {cases[case.id].place}. Give another.", "id")
        if not case.id:
            said = [*(text for each in case.history for text in each.values()), *(each.question for each in case.turns)]
            texts = (unicodedata.normalize("NFC", text) for text in (case.question, case.context, *said))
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
        if name == "turns":
            case.turns = _turns(value, record, key)
            continue
        try:
            _set(case, name, key, value)
        except UsageError as error:
            raise record.mistake(str(error), key) from None
    if case.turns:
        if misplaced := [name for name in _OF_A_TURN if getattr(case, name)]:
            raise record.mistake(f"It has both turns and {misplaced[0]}. Move {misplaced[0]} into its turn.")
    elif not case.question:
        if any(field_named(key)[0] == "question" for key in record):
            raise record.mistake("It has no question. Write one, or remove the case.")
        raise record.mistake(f"It has no question. Its fields are: {', '.join(record)[:200] or 'none'}.")
    return case


def _turns(value: Any, record: Record, key: str) -> list[Case]:
    """Each is a case, or only its question."""
    given = _from_cell(value) or []
    if not isinstance(given, list) or not all(isinstance(each, str | dict) for each in given):
        raise record.mistake(f"{key} must be a list, each with a question and what is expected.", key)
    turns: dict[str, Case] = {}
    for number, each in enumerate(given, 1):
        fields = each if isinstance(each, dict) else {"question": each}
        own = each if isinstance(each, Record) else Record(fields, record.file, record.lines.get(key, record.line))
        if nested := [name for name in own if field_named(name)[0] in ("turns", "history") and own[name]]:
            raise own.mistake(f"A turn has no {nested[0]}. Give it beside `turns`.", nested[0])
        turn = case_from(own)
        if turns.setdefault(turn.id or str(number), turn) is not turn:
            raise own.mistake(f"Two turns have the id {turn.id or number}. Give another.", "id")
    return list(turns.values())


def _from_cell(value: Any) -> Any:
    """A spreadsheet's cell holds a list as JSON."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            return json.loads(value, parse_float=str)
    return value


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


def _plain(key: str) -> str:
    return re.sub(r"[\s_-]+", "_", key.strip().lower())


@lru_cache(1000)
def field_named(key: str) -> tuple[str | None, bool]:
    """The field that a name means, and whether it is spelt right. A further column is "expected 2"."""
    plain = _plain(key)
    if name := _FIELDS.get(plain):
        return name, True
    if plain in _ADVICE:
        return None, False
    if (name := _FIELDS.get(re.sub(r"_?(?<!\d)\d+$", "", plain))) in (*_LISTS, "checks"):
        return name, True
    close = difflib.get_close_matches(plain, _FIELDS, 1, 0.84)
    return (_FIELDS[close[0]] if close else None), False


def _set(case: Case, name: str | None, key: str, value: Any) -> None:
    if value is None or value == "":
        return
    if name is None:
        if (advice := _ADVICE.get(_plain(key))) and typed(value):
            raise UsageError(
                f"A case has no {key!r}, and would mean something else without it. {advice}. "
                "If it is only a note, put it under `metadata`."
            )
        case.extra[key] = typed(value)
    elif name == "history":
        if case.history:
            raise UsageError(f"{key} gives the history a second time. Rename or remove one.")
        case.history = history_of(value, key)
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


def history_of(value: Any, key: str) -> list[dict[str, str]]:
    """From exchanges, pairs, or the messages of a chat API."""
    mistake = UsageError(
        f'{key} must list the earlier turns, each as {{"question": ..., "answer": ...}}, '
        'or as {"role": "user" or "assistant", "content": ...}.'
    )
    if not isinstance(value := _from_cell(value) or [], list):
        raise mistake
    pairs: list[list[Any]] = []
    for each in value:
        fields = each if isinstance(each, dict) else {}
        if isinstance(each, list) and len(each) == 2:
            pairs.append(list(each))
        elif "question" in fields and fields.keys() <= {"question", "answer"}:
            pairs.append([fields["question"], fields.get("answer")])
        elif fields.get("role") == "user":
            pairs.append([fields.get("content"), None])
        elif fields.get("role") == "assistant" and (not pairs or pairs[-1][1] is not None):
            pairs.append([None, fields.get("content")])  # A greeting, or a second message in a row.
        elif fields.get("role") == "assistant":
            pairs[-1][1] = fields.get("content")
        else:
            raise mistake
    if any(isinstance(part, list | dict) for pair in pairs for part in pair):
        raise mistake
    return [{"question": _sound(as_text(asked)), "answer": _sound(as_text(said))} for asked, said in pairs]


def _reference(value: Any) -> Reference:
    try:
        return Reference(**{name: as_text(part) for name, part in value.items()})
    except (TypeError, AttributeError):
        raise UsageError(
            "Each of the references needs an answer and a model. `tedder eval reference` writes them."
        ) from None


def _sound(text: str) -> str:
    return text.strip() if text.isascii() else text.encode("utf-8", "replace").decode().strip()
