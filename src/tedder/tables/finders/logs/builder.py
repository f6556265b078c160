"""Make a table of a log's entries."""

from collections import Counter
from dataclasses import replace

import numpy as np

from tedder.core.regex import regex
from tedder.tables.field_types import field_from_codes, fold, interned, make_field
from tedder.tables.finders.logs import messages, pairs, prefix, repeats, stamps
from tedder.tables.finders.logs.columns import Cells, name_columns
from tedder.tables.finders.logs.entries import Entries
from tedder.tables.finders.logs.pairs import Sparse
from tedder.tables.finders.logs.prefix import Prefix
from tedder.tables.finders.logs.shapes import CUES
from tedder.tables.table import MISSING, REPETITION, Field, Integers, Namer, Table, Units
from tedder.text.terms import words

_NOTICE = regex(r"\b(?:added|removed|joined|left|quit|created|changed|encrypted|pinned|admin|known as)\b")
_DEED = regex(r" (?:changed|created|added|removed|pinned) \w")
_BY_THE_APP = "\u200e"
_IN_PLACE_OF_TEXT = regex(r"omitted|attached|deleted|weggelassen|Anhang|gelöscht|https?:|call\b|POLL")
_TIME_KEYS = ("time", "ts", "timestamp", "@timestamp", "t", "date")
_EVENTS_IN_CONSTANTS = 2000
_MANY_VALUES = 20_000


def build(name: str, entries: Entries, found: Prefix) -> Table:
    header = _take_header(entries, found)
    if "sender" in found.names:
        entries.leave_out(_notices(entries, found.names.index("sender")))
    added, doubt = ([], None) if "sender" in found.names else repeats.unfold(entries)
    columns: list[Cells] = list(zip(*entries.columns, strict=True))
    fit = np.ones(len(entries.texts), np.bool_)
    fit[entries.strays] = False
    for index in found.needed:
        fit &= np.array([cell is not None for cell in columns[index]])
    named = name_columns(found, columns, header)
    firsts = named.pop("rest", None) or ([""] * len(fit) if "rest" in found.names else entries.messages)
    fields = [stamps.time_field(named.pop("time"), found.spelling)] if found.spelling and "time" in named else []
    fields += [_column(title, cells) for title, cells in named.items()]
    table = Table(name, "log", fields, Units(entries.texts, _integers(entries.pages), _integers(entries.lines), fit))
    table.left_out, table.doubt = entries.left_out, doubt
    if "sender" in named:
        fields.append(_column("message", _whole_messages(entries)))
    else:
        _add_message_fields(table, entries, firsts, found)
    if added:
        fields.append(make_field(REPETITION, ["yes" if each else None for each in added], named_by="meaning"))
        table.notes.append(repeats.NOTE)
    return table


def _add_message_fields(table: Table, entries: Entries, firsts: Cells, found: Prefix) -> None:
    fields = table.fields
    codes, texts = interned(firsts)
    labelled = pairs.find_pairs(texts)
    if found is prefix.ALL_PAIRS:
        fields += _time_from_pairs(labelled, codes)
    if (said := labelled.get("msg") or labelled.get("message")) and 2 * len(said) > len(texts):
        del labelled["msg" if labelled.get("msg") else "message"]
        texts = [said.get(number, "") for number in range(len(texts))]
        if found is prefix.ALL_PAIRS:
            entries.messages = [texts[code] for code in codes.tolist()]
    counts = np.bincount(codes, minlength=len(texts))
    taken = {"message", *(field.name for field in fields)}
    for extract in messages.read(texts, counts.tolist(), labelled, taken):
        field = _from_sparse(extract.name, extract.values, codes, len(texts))
        if len(field.values) and (extract.name != "event" or "rest" not in found.names):
            fields.append(replace(field, cues=list(dict.fromkeys([*field.cues, *extract.cues]))))
    if entries.continuations and all(field.name != "exception" for field in fields):
        raised = [pairs.find_exception(text) for text in entries.texts]
        fields += [_column("exception", raised)] if any(raised) else []
    table.constants = _constants(next((field for field in fields if field.name == "event"), None))
    fields.append(_column("message", _whole_messages(entries)))


def _notices(entries: Entries, sender: int) -> set[int]:
    """A line such as "Ana joined" is no one's message, though an iPhone gives it a sender."""

    def is_notice(name: str | None, message: str) -> bool:
        if name:
            return bool(
                _DEED.search(name) or (message.startswith(_BY_THE_APP) and not _IN_PLACE_OF_TEXT.search(message))
            )
        return bool(_NOTICE.search(message)) or (bool(message) and ": " not in message and not message.startswith("* "))

    # The app marks the start of a line that holds a picture too.
    rows = (row for row, text in enumerate(entries.texts) if not text.startswith(_BY_THE_APP))
    return {row for row in rows if is_notice(entries.columns[row][sender], entries.messages[row])}


def _take_header(entries: Entries, found: Prefix) -> list[str]:
    """The first line of a delimited log may name its columns."""
    if not found.delimiter or entries.strays[:1] != [0] or any(map(str.isdigit, entries.texts[0])):
        return []
    header = [cell.strip().lower() for cell in entries.texts[0].split(found.delimiter)]
    if len(header) <= len(found.names):
        return []
    entries.leave_out({0})
    return header


def _time_from_pairs(labelled: dict[str, Sparse], codes: Integers) -> list[Field]:
    for key in filter(labelled.get, _TIME_KEYS):
        sample = list(labelled[key].values())[:200]
        spelling, stamped, _ = prefix.find_spelling(sample)
        if spelling and len(stamped) == len(sample) and all(stamps.is_whole(stamp, spelling) for stamp in sample):
            values = labelled.pop(key)
            field = stamps.time_field(list(map(values.get, codes.tolist())), spelling)
            return [replace(field, name="date") if key == "date" else field]
    return []


def _whole_messages(entries: Entries) -> Cells:
    whole = list(entries.messages)
    for row, lines in entries.continuations.items():
        whole[row] = "\n".join([whole[row], *lines])
    return whole


def _column(name: str, cells: Cells) -> Field:
    return _field(name, *interned(cells))


def _field(name: str, codes: Integers, texts: list[str]) -> Field:
    named_by: Namer = "nothing" if name.startswith("column ") else "text"
    cues = list(CUES.get(name, ()))
    is_text = name in ("message", "event") or (
        len(texts) > _MANY_VALUES and make_field(name, texts[:: len(texts) // 200]).kind == "text"
    )
    if not is_text:
        return field_from_codes(name, codes, texts, named_by=named_by, cues=cues)
    # Messages and ids are most of a log's values, and seeking a number in each would take most of the time.
    places: dict[str, int] = {"": MISSING}
    merged = np.fromiter((places.setdefault(key, len(places) - 1) for key in map(fold, texts)), np.int32, len(texts))
    found, firsts = np.unique(merged, return_index=True)
    values = [texts[n].strip() for n in firsts[found != MISSING].tolist()]
    codes = np.append(merged, np.int32(MISSING))[codes]
    return Field(name, "text", codes, values, np.full(len(values), np.nan), named_by=named_by, cues=cues)


def _from_sparse(name: str, values: Sparse, codes: Integers, size: int) -> Field:
    own, texts = interned(list(values.values()))
    by_message = np.full(size, MISSING, np.int32)
    by_message[list(values)] = own
    return _field(name, by_message[codes], texts)


def _constants(events: Field | None) -> dict[str, int]:
    constants: Counter[str] = Counter()
    if events and len(events.values) <= _EVENTS_IN_CONSTANTS:
        counts = np.bincount(events.codes[events.codes != MISSING], minlength=len(events.values))
        for event, count in zip(events.values, counts.tolist(), strict=True):
            constants.update(dict.fromkeys(filter(str.isalpha, words(event)), count))
    return dict(constants)


def _integers(numbers: list[int]) -> Integers:
    return np.array(numbers, np.int32)
