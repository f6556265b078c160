"""Read one record from its lines, and tell whether records are alike."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from tedder.core.regex import regex
from tedder.tables.finders.keyed.lines import Line, plain_value

MIN_RECORDS = 3
_MAX_UNFIT = 0.34
_TALK = regex(r"[.!?…][\"'”’)]?$|\b(?:I|[Yy]ou|[Ww]e|me|my|your|it's|don't)\b")
_QUESTION_KEYS = {"q", "a", "question", "answer", "frage", "antwort", "f", "user", "assistant"}


@dataclass
class Record:
    text: str
    page: int = 0
    line: int = 0
    values: dict[str, str] = field(default_factory=dict)
    title: str = ""
    section: str = ""
    free_text: str = ""
    is_fit: bool = True


def read_record(lines: Sequence[Line], common: Container[str]) -> Record:
    """A key that is not ``common`` counts only among other keys: in free text it is a word and a colon."""
    first = next((line for line in lines if not line.is_frame), lines[0])
    own = lines[lines.index(first) :]
    text = "\n".join(line.text if not line.opens else f"\n{line.text}" for line in own).strip()
    record = Record(text.lstrip("# ") if first.level else text, first.page, first.number)
    free: list[str] = []
    key, indent, parent = "", 0, first
    for n, line in enumerate(own):
        if line.level and not record.title and len(record.values) + len(free) == 0:
            record.title = line.value
        elif line.key and _is_key(own, n, common, indent if key else None):
            is_nested = bool(parent.key) and not parent.value and line.indent > parent.indent
            key, indent = f"{parent.key} {line.key}" if is_nested else line.key, line.indent
            parent = parent if is_nested else line
            for pair in ((key, line.value), *line.more):
                _set(record, *pair)
        elif key and not line.level and not line.is_frame and _continues(own, n, record.values[key]):
            record.values[key] = _continued(record.values[key], line.text)
        else:
            key = ""
            free += [] if line.is_frame else [line.value if line.level else line.text.strip()]
    record.values = {key: plain_value(value) for key, value in record.values.items()}
    record.free_text = "\n".join(free)
    return record


def _set(record: Record, key: str, value: str) -> None:
    if key in record.values:
        record.is_fit = False
        value = f"{record.values[key]}, {value}"
    record.values[key] = value


def _is_key(lines: Sequence[Line], n: int, common: Container[str], indent: int | None) -> bool:
    line = lines[n]
    if line.key in common:
        return True
    if indent is not None and not line.opens:
        return line.indent <= indent or not lines[n - 1].value
    return n + 1 < len(lines) and lines[n + 1].key in common and (indent is not None or not lines[n + 1].opens)


def _continues(lines: Sequence[Line], n: int, value: str) -> bool:
    line = lines[n]
    if line.text.lstrip().startswith((";", "# ", "//")):
        return False
    if line.opens:
        return not value
    if not value or line.text[0] in " \t-*•" or line.text[0].islower() or value.endswith(","):
        return True
    for later in lines[n + 1 : n + 12]:
        if later.key or later.opens:
            return not later.opens
    return len(lines[n - 1].text) > 60 and not value.endswith((".", "!", "?"))


def _continued(value: str, text: str) -> str:
    text = text.strip()
    if value in ("", "|", ">", "|-", ">-"):
        return text[2:] if text[:2] in ("- ", "* ", "• ") else text
    return f"{value}, {text[2:]}" if text[:2] in ("- ", "* ", "• ") else f"{value} {text}"


def core_keys(records: Sequence[Record]) -> set[str]:
    counts = Counter(key for record in records for key in record.values)
    return {key for key, count in counts.items() if count >= max(2, 0.6 * len(records))}


def mark_unlike(records: Sequence[Record]) -> None:
    """Unlike the rest is a record that lacks most of the usual keys, or has mostly keys of its own."""
    core = core_keys(records)
    counts = Counter(key for record in records for key in record.values)
    for record in records:
        shared = len(core & record.values.keys())
        strange = sum(counts[key] <= max(1, len(records) / 50) for key in record.values)
        if shared * 3 <= len(core) or (strange >= max(1, shared) and shared < len(core)):
            record.is_fit = False


def are_records(records: Sequence[Record], fewest_keys: int = 2) -> bool:
    """Speakers in a dialogue and the Q and A of a FAQ recur like keys, but all their values are sentences."""
    fit = [record for record in records if record.is_fit]
    if len(fit) < max(MIN_RECORDS - (len(records) > 2), (1 - _MAX_UNFIT) * len(records)):
        return False
    core, sample = core_keys(fit), fit[:200]
    if len(core) < fewest_keys or core <= _QUESTION_KEYS:
        return False
    values = [[record.values[key] for record in sample if record.values.get(key)] for key in core]
    return any(sum(bool(_TALK.search(value)) for value in some) < 0.4 * len(some) for some in values)
