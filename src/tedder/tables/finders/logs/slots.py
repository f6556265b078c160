"""The values inside message templates, each named by the words beside it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from operator import itemgetter

from tedder.core.regex import regex
from tedder.tables.finders.logs import templates
from tedder.tables.finders.logs.pairs import Sparse
from tedder.tables.finders.logs.shapes import IPV4
from tedder.tables.finders.logs.templates import (
    NAMING_WORDS,
    PREPOSITIONS,
    SMALL_WORDS,
    WILD,
    Skeleton,
    Variant,
    core,
    is_verb,
)

_SECONDS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1.0, "min": 60.0, "h": 3600.0}
_BYTES = {"bytes": 1.0, "kb": 1e3, "mb": 1e6, "gb": 1e9, "kib": 2.0**10, "mib": 2.0**20, "gib": 2.0**30}
_SPELT = {
    "ms": "msec millis millisecond milliseconds",
    "s": "sec secs second seconds",
    "min": "mins minute minutes",
    "h": "hour hours",
    "bytes": "b byte",
}
_UNITS = {unit: unit for unit in _SECONDS | _BYTES} | {w: unit for unit, words in _SPELT.items() for w in words.split()}
_MEASURE = regex(r"(-?\d[\d,]*+(?:\.\d++)?) ?([^\W\d]*+)")
_NUMBER = regex(r"[-$€£]?\d[\d,.]*+%?")
_ADDRESS = regex(rf"(?<![\w.]){IPV4}(?::\d+)?$")
_MAX_SLOTS = 200
_NO_NAMES = frozenset("ok done success failure error warning info debug true false".split())
_LASTED = frozenset("took take takes taken elapsed time duration latency lasted".split())


@dataclass
class Slot:
    name: str
    is_firm: bool
    """Named by a noun, and not merely by a verb or preposition."""
    values: Sparse = field(default_factory=dict)
    cues: list[str] = field(default_factory=list)
    is_labelled: bool = False
    """Written as key=value."""
    leads: set[str] = field(default_factory=set)
    """Pairs of words before it: "login for" in "login for unknown user ann" shows what "login for ann" means."""


@dataclass
class Reading:
    events: list[str | None]
    slots: list[Slot]
    address_cues: list[str]


def read_messages(messages: Sequence[str], counts: Sequence[int], labelled: list[Slot]) -> Reading:
    by_template: dict[Skeleton, list[Variant]] = defaultdict(list)
    for variant in templates.group(messages):
        by_template[variant.template() if variant.open_words else variant.words].append(variant)
    reading = Reading([None] * len(messages), [], [])
    slots: dict[tuple[str, str], Slot] = {}
    for template, variants in by_template.items():
        members = [number for variant in variants for number in variant.members]
        words = list(template)
        for n, values in _columns(template, variants, messages).items():
            is_name = n > 0 and template[n - 1].lower() in NAMING_WORDS
            if not is_name and _is_fixed(values) and sum(counts[number] for number in members[:3]) > 2:
                words[n] = values[0]
            if "=" not in template[n]:
                _add_slot(reading, slots, template, n, dict(zip(members, map(core, values), strict=True)))
        event = " ".join(words)
        for number in members:
            reading.events[number] = event
    reading.slots = _merged([*labelled, *slots.values()])
    return reading


def _columns(template: Skeleton, variants: list[Variant], messages: Sequence[str]) -> dict[int, list[str]]:
    """The tokens that stand in each of a template's gaps."""
    gaps = [n for n, word in enumerate(template) if core(word) == WILD]
    if not gaps or not all(variant.places for variant in variants):
        return {}
    columns: dict[int, list[str]] = {n: [] for n in gaps}
    for variant in variants:
        take = itemgetter(*(variant.places[n] for n in gaps), 0)
        rows = [take(templates.tokens(messages[number])) for number in variant.members]
        for n, column in zip(gaps, zip(*rows, strict=True), strict=False):
            columns[n] += column if WILD in variant.words[n] else [variant.words[n]] * len(rows)
    return columns


def _is_fixed(values: list[str]) -> bool:
    """A name with a digit in it, such as utf8, that every message has."""
    first = values[0]
    return first[0].isalpha() and not first.isalpha() and " " not in first and len(set(values)) == 1


def _add_slot(reading: Reading, slots: dict[tuple[str, str], Slot], template: Skeleton, n: int, values: Sparse) -> None:
    before = _words_before(template, n)
    after = core(template[n + 1]).lower() if n + 1 < len(template) and template[n].endswith(WILD) else ""
    sample = list(values.values())[:50]
    if 2 * sum(bool(_ADDRESS.search(value, 0, 80)) for value in sample) > len(sample):
        reading.address_cues += before[:1]
        return
    is_number = all(_NUMBER.fullmatch(value) for value in sample)
    if is_number and after in _UNITS:
        values = {number: f"{value} {after}" for number, value in values.items()}
    measure = _measure(next(iter(values.values())))
    kind = "" if not measure else "duration" if measure[1] in _SECONDS else "size"
    name, is_firm = (_name_measure(before, kind), True) if kind else _name(before, after, is_number)
    if not name or name in _NO_NAMES or name.startswith("-"):
        return
    # A message's first word is more often a verb.
    is_firm &= n > 1 or is_number or bool(kind) or name in NAMING_WORDS or template[0][0].isupper()
    # "user 0" is a name among names, but "block 7" and "block blk_7" need not be one field.
    if is_number and not kind and name not in NAMING_WORDS:
        kind = "number"
    slot = slots.setdefault((name, kind), Slot(name, is_firm))
    if next(iter(values)) in slot.values:
        slot = slots.setdefault((f"second {name}", kind), Slot(f"second {name}", is_firm))
    if next(iter(values)) not in slot.values:
        slot.values |= values
        slot.leads.update(f"{first} {second}" for second, first in pairwise(before))
        slot.cues += [word for word in before[:1] if word not in slot.cues and word != name]


def _words_before(template: Skeleton, n: int) -> list[str]:
    """The fixed words that lead up to a gap within its clause, the nearest first."""
    words: list[str] = []
    for token in reversed(template[max(0, n - 4) : n]):
        word = token.lstrip(templates.OPENERS).lower()
        word = word if words else word.removesuffix(":")
        if word in ("=", "#", "->") and not words:
            continue
        if not word.replace("_", "").replace("-", "").replace(" ", "").isalpha():
            break
        words.append(word.replace("_", " "))
    return words


def _name(before: list[str], after: str, is_number: bool) -> tuple[str, bool]:
    last = before[0] if before else ""
    is_noun = bool(last) and last not in SMALL_WORDS and not is_verb(last)
    is_plural = (
        after.isalpha() and after.endswith("s") and not after.endswith(("ss", "us")) and after not in SMALL_WORDS
    )
    if is_number and is_plural and last not in NAMING_WORDS and last not in ("id", "port"):
        return after, True
    if last in ("id", "number", "code", "name", "count") and before[1:] and before[1] not in PREPOSITIONS:
        return f"{before[1]} {last}", True
    if is_noun:
        return last, True
    if last in ("is", "was", "of") and before[1:] and before[1] not in SMALL_WORDS and not is_verb(before[1]):
        return before[1], is_number
    if last in SMALL_WORDS and before[1:] and before[1] not in SMALL_WORDS:
        return f"{before[1]} {last}", False
    return (last if is_verb(last) or (last in PREPOSITIONS and not is_number) else ""), False


def _name_measure(before: list[str], kind: str) -> str:
    """What took 5 s is not what is retried in 5 s."""
    word = next((word for word in before if word not in SMALL_WORDS), "")
    if kind == "size":
        return word if word in ("free", "limit", "memory", "used", "sent", "received") else kind
    is_wait = word.startswith(("retry", "wait", "sleep", "expir", "reconnect", "restart", "next")) or "every" in before
    if is_wait or (word and word == before[0] and word not in _LASTED and not is_verb(word)):
        return word
    return "timeout" if {"timed", "timeout"} & set(before) else kind


def _measure(value: str) -> tuple[float, str] | None:
    match = _MEASURE.fullmatch(value)
    if not match or match[2].lower() not in _UNITS:
        return None
    return float(match[1].replace(",", "")), _UNITS[match[2].lower()]


def in_one_unit(values: Sparse) -> Sparse:
    """Measures such as 120ms and 1.2s, all in their commonest unit. Other values are as they were."""
    if not _measure(next(iter(values.values()))):
        return values
    measures = {value: found for value in set(values.values()) if (found := _measure(value))}
    units = Counter(unit for _, unit in measures.values())
    common = max(sorted(units), key=units.__getitem__)
    scale = _SECONDS if common in _SECONDS else _BYTES
    if not units.keys() <= scale.keys() or ({"kb", "mb", "gb"} & units.keys() and len(units) > 1):
        # A megabyte may be 1,000 or 1,024 kilobytes.
        return values
    texts = {value: f"{size * scale[unit] / scale[common]:.9f}" for value, (size, unit) in measures.items()}
    texts = {value: f"{text.rstrip('0').rstrip('.')} {common}" for value, text in texts.items()}
    return {number: texts.get(value, value) for number, value in values.items()}


def _merged(slots: list[Slot]) -> list[Slot]:
    """A slot that no noun names joins one with the same values: "for root" is a user, as in "user root"."""
    kept: list[tuple[Slot, set[str]]] = []
    for slot in sorted(slots, key=lambda slot: (not slot.is_firm, -len(slot.values)))[:_MAX_SLOTS]:
        counts = Counter(slot.values.values())
        hosts = (pair for pair in kept if _belongs(slot, counts, *pair) and _may_join(slot, pair[0]))
        host, known = next(hosts, (None, set()))
        known.update(counts)
        if not host:
            kept.append((slot, known))
            continue
        host.values |= slot.values
        last = slot.name.split()[-1]
        if not host.is_firm and host.name != slot.name:
            # Either verb as its name would stand for the other's lines too.
            host.name = last if last in PREPOSITIONS and host.name.split()[-1] == last else "name"
            host.cues = [cue for cue in host.cues if cue in PREPOSITIONS]
        host.cues += [last] if last in PREPOSITIONS and last not in host.cues else []
    return [slot for slot, known in kept if len(known) > 1 or _is_telling(slot, known)]


def _is_telling(slot: Slot, values: set[str]) -> bool:
    """Whether a slot that never changes is still worth a field."""
    is_amount = slot.is_firm and all(_NUMBER.fullmatch(value) or _measure(value) for value in values)
    return slot.is_labelled or slot.name in NAMING_WORDS or is_amount


def _belongs(slot: Slot, counts: Counter[str], other: Slot, known: set[str]) -> bool:
    if slot.is_firm:
        return slot.name == other.name and (slot.is_labelled != other.is_labelled)
    if _NUMBER.fullmatch(next(iter(counts))) and all(map(_NUMBER.fullmatch, counts)):
        return False
    if other.name in NAMING_WORDS and slot.name in other.leads:
        return True
    return 2 * sum(counts[value] for value in known.intersection(counts)) >= len(slot.values)


def _may_join(slot: Slot, other: Slot) -> bool:
    are_opposed = {"from", "to"} <= {*slot.name.split(), *other.name.split(), *other.cues}
    return not are_opposed and slot.values.keys().isdisjoint(other.values)
