"""What the pages call a field that the text leaves unnamed: what it holds, and not its place."""

import re
from collections import Counter
from collections.abc import Mapping

from tedder.tables.overview import FieldOverview, TableOverview

NUMBERED = re.compile(r"\bfield \d+\b")
_KINDS = {"number": "number", "date": "date", "clock": "time", "flag": "yes or no"}
_MONEY = ("$", "€", "£", "¥")
SAMPLES = 2
LONGEST_SAMPLE = 20


def labels_of(table: TableOverview) -> dict[str, str]:
    """By the field's stored name."""
    fields = [each for each in table.fields if each.named_by == "nothing" and NUMBERED.fullmatch(each.name)]
    kinds = [_kind(each) for each in fields]
    counts = Counter([*kinds, *(each.name for each in table.fields)])
    return {
        each.name: kind if counts[kind] == 1 and each.kind != "text" else f"{kind} ({_samples(each)})"
        for each, kind in zip(fields, kinds, strict=True)
    }


def relabelled(text: str, labels: Mapping[str, str]) -> str:
    return NUMBERED.sub(lambda name: labels.get(name[0], name[0]), text)


def _kind(field: FieldOverview) -> str:
    if field.kind == "text":
        return "name" if all(each[:1].isupper() for each in field.samples) else "kind"
    if field.kind == "number" and field.unit:
        return "amount" if field.unit in _MONEY else f"number of {field.unit}"
    return _KINDS[field.kind]


def _samples(field: FieldOverview) -> str:
    return ", ".join([*(each[:LONGEST_SAMPLE] for each in field.samples[:SAMPLES]), "…"])
