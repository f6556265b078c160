"""The fields that are read out of a log's messages."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tedder.core.regex import regex
from tedder.tables.finders.logs import pairs, slots
from tedder.tables.finders.logs.pairs import Sparse
from tedder.tables.finders.logs.shapes import CUES

_MIN_ROWS = 3
_MAX_FIELDS = 30
_PLAIN_KEYS = {"lvl": "level", "severity": "level", "ip": "ip address", "usr": "user", "username": "user"}
_DURATION_NAMES = ("time", "took", "elapsed", "latency")
_LENGTH_OF_TIME = regex(r"[\d.]+ (?:[nuµm]?s|min|h)")


class Extract(NamedTuple):
    name: str
    values: Sparse
    cues: Sequence[str] = ()


def read(messages: list[str], counts: Sequence[int], labelled: dict[str, Sparse], taken: set[str]) -> list[Extract]:
    """``messages`` are distinct, each standing in ``counts`` rows. ``taken`` has the names of other fields."""
    keyed = [slots.Slot(_field_name(key), True, values, is_labelled=True) for key, values in labelled.items() if values]
    reading = slots.read_messages(messages, counts, keyed)
    found = [Extract(slot.name, slot.values, slot.cues) for slot in reading.slots]
    sizes = [sum(map(counts.__getitem__, extract.values)) for extract in found]
    ranked = sorted(range(len(found)), key=lambda n: -sizes[n])[:_MAX_FIELDS]
    kept = [found[n]._replace(values=slots.in_one_unit(found[n].values)) for n in ranked if sizes[n] >= _MIN_ROWS]
    events = Extract("event", {number: event for number, event in enumerate(reading.events) if event})
    has_address = "ip address" in taken or any(extract.name == "ip address" for extract in kept)
    addresses = _addresses(messages, reading.address_cues, has_address)
    actions = [] if labelled else _action(messages, taken)
    return _named_apart([*addresses, *kept, *actions, events], taken)


def _field_name(key: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.@-]+", " ", key).lower().strip()
    return _PLAIN_KEYS.get(words, words) or key


def _addresses(messages: list[str], cues: list[str], has_first: bool) -> list[Extract]:
    first, second = pairs.find_addresses(messages)
    hardware = [Extract("mac address", pairs.find_hardware_addresses(messages))]
    if has_first:
        return hardware
    common = [word for word, _ in Counter(cues).most_common(4)]
    return [Extract("ip address", first, common), Extract("second ip address", second), *hardware]


def _action(messages: list[str], taken: set[str]) -> list[Extract]:
    """In a log with no columns, a first word from a short list says what was done."""
    if taken - {"time", "message"} or not all(
        message[:1].islower() or message[:3].isupper() for message in messages if message
    ):
        return []
    firsts = {
        number: message.split(None, 1)[0].rstrip(":") for number, message in enumerate(messages) if message.strip()
    }
    kinds = set(firsts.values())
    is_list = 1 < len(kinds) <= min(20, len(firsts) / 3) and all(kind.replace("_", "").isalpha() for kind in kinds)
    return [Extract("action", firsts)] if is_list else []


def _named_apart(extracts: list[Extract], taken: set[str]) -> list[Extract]:
    named = []
    columns, taken = taken, set(taken)
    for extract in filter(lambda extract: extract.values, extracts):
        name, cues = extract.name, list(extract.cues)
        if name in _DURATION_NAMES and _LENGTH_OF_TIME.fullmatch(next(iter(extract.values.values()))):
            name, cues = "duration" if name == "time" else name, [*cues, "duration", *CUES["duration"]]
        name = f"{name} in message" if name in columns else name
        options = (name, *(f"{name} {n}" for n in range(2, len(extracts) + 3)))
        name = next(option for option in options if option not in taken)
        taken.add(name)
        named.append(Extract(name, extract.values, cues))
    return named
