"""Fields from sentences that have no slot: a flag for one that is optional, a text for alternatives."""

from dataclasses import dataclass

import numpy as np

from tedder.core.regex import regex
from tedder.tables.field_types import field_from_codes
from tedder.tables.finders.prose.frame_words import NEGATIONS
from tedder.tables.finders.prose.tokens import common_start, is_content
from tedder.tables.table import MISSING, Field, Integers, Mask
from tedder.text.terms import stem

_WORD = regex(r"\w+(?:[-']\w+)*")
_MOST = 60
_LONGEST_NAME = 5


@dataclass
class _Statement:
    text: str
    meaning: frozenset[str]
    rows: Mask


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _telling_words(text: str) -> list[str]:
    return [word for word in words_of(text) if is_content(word) or word in NEGATIONS]


def statement_fields(found: list[tuple[str, Integers]], fit: Mask) -> list[Field]:
    groups: list[list[_Statement]] = []
    total = int(fit.sum())
    for statement in _without_paraphrases(found, fit):
        if statement.rows.sum() == total:
            continue
        if group := next((group for group in groups if _is_alternative(statement, group, total)), None):
            group.append(statement)
        else:
            groups.append([statement])
    return [_flag(group[0], fit) if len(group) == 1 else _text(group) for group in groups]


def _without_paraphrases(found: list[tuple[str, Integers]], fit: Mask) -> list[_Statement]:
    statements: dict[frozenset[str], _Statement] = {}
    for text, rows in sorted(found, key=lambda item: -len(item[1]))[:_MOST]:
        if meaning := frozenset(stem(word, "en") for word in _telling_words(text)):
            statement = statements.setdefault(meaning, _Statement(text, meaning, np.zeros_like(fit)))
            statement.rows[rows] = fit[rows]
    return [statement for statement in statements.values() if statement.rows.any()]


def _is_alternative(statement: _Statement, group: list[_Statement], total: int) -> bool:
    taken = np.logical_or.reduce([other.rows for other in group])
    if (taken & statement.rows).any():
        return False
    size, others = int(statement.rows.sum()), int(taken.sum())
    return size * others >= 4 * total or size + others >= 0.9 * total or len(statement.meaning & group[0].meaning) > 1


def _flag(statement: _Statement, fit: Mask) -> Field:
    words = _telling_words(statement.text)
    codes = np.where(fit, np.where(statement.rows, 0, 1), MISSING).astype(np.int32)
    return field_from_codes(" ".join(words[:_LONGEST_NAME]), codes, ["yes", "no"], named_by="text", cues=words)


def _text(group: list[_Statement]) -> Field:
    codes = np.full(len(group[0].rows), MISSING, np.int32)
    for code, statement in enumerate(group):
        codes[statement.rows] = code
    texts = [statement.text.split() for statement in group]
    shared = common_start(texts)[: min(map(len, texts)) - 1]
    cues = _telling_words(" ".join(shared))
    values = [" ".join(words[len(shared) if cues else 0 :]) for words in texts]
    return field_from_codes(cues[0] if cues else "", codes, values, named_by="text" if cues else "nothing", cues=cues)
