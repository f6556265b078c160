"""YAML with each value as it was written, and each mapping's lines."""

import math
import re
from contextlib import suppress
from itertools import pairwise
from typing import Any

import yaml

from tedder.core.errors import UsageError
from tedder.evals.suites.records import TOO_MANY, Bare, Record

MOST_NODES = 5_000_000
"""With aliases unfolded."""
DEEPEST = 50
_TOO_DEEP = f"It is nested more than {DEEPEST} deep. Flatten it."


def read_yaml(text: str, name: str, most: float = math.inf) -> Record | list[Any]:
    _check_size(text, name, most)
    try:
        root = yaml.compose(text, _Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        is_unclosed = error.context_mark and error.context and ("quoted" in error.context or "flow" in error.context)
        mark = error.context_mark if is_unclosed else mark
        advice = "Check the indentation, and quote a text that holds a colon or starts with a bracket."
        if "flow" in (error.context or ""):
            advice = "Close each bracket. Between brackets, quote a text that holds a question mark, comma or colon."
        raise UsageError(f"{name}, line {mark.line + 1 if mark else 1}: {error.problem}. {advice}") from error
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise UsageError(f"{name}, line {line}: It holds a control character. Remove it.") from error
    except RecursionError:
        raise UsageError(f"{name} is nested more than {DEEPEST} deep. Flatten it.") from None
    found = None if root is None else _Reader(name, text).read(root, 0)[0]
    if not isinstance(found, Record | list):
        raise UsageError(f"{name} holds no cases. Write a list of them, such as `- question: ...`.")
    return found


def _check_size(text: str, name: str, most: float) -> None:
    """With libyaml, which is many times as quick as the parser that reads the file and words its mistakes."""
    entries = [0]  # Of each list or mapping that is open.
    with suppress(yaml.YAMLError, UnicodeError):
        for event in yaml.parse(text, yaml.CBaseLoader) if yaml.__with_libyaml__ else ():
            if isinstance(event, yaml.CollectionEndEvent):
                entries.pop()
            elif isinstance(event, yaml.CollectionStartEvent):
                entries[-1] += 1
                if entries[-1] > most or len(entries) > DEEPEST + 1:
                    problem = TOO_MANY if entries[-1] > most else _TOO_DEEP
                    raise UsageError(f"{name}, line {event.start_mark.line + 1 if event.start_mark else 1}: {problem}")
                entries.append(0)


def as_yaml(data: Any) -> str:
    return yaml.dump(data, Dumper=_Writer, sort_keys=False, allow_unicode=True, width=120)


class _Loader(yaml.BaseLoader):
    def fetch_flow_collection_start(self, token: Any) -> None:
        """The scanner's work on each token grows with the brackets that are open."""
        if self.flow_level > DEEPEST:
            raise RecursionError
        super().fetch_flow_collection_start(token)


class _Writer(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        """Lines stay lines. The rarer line breaks outlast only double quotes."""
        has_rare_break = any(mark in value for mark in "\x85\u2028\u2029")
        return super().represent_scalar(tag, value, '"' if has_rare_break else "|" if "\n" in value else style)


class _Reader:
    def __init__(self, name: str, text: str) -> None:
        self._name, self._text = name, text
        self._read: dict[int, tuple[Any, int]] = {}
        self._heights: dict[int, int] = {}

    def read(self, node: yaml.Node, depth: int) -> tuple[Any, int]:
        """The value, and its size in nodes."""
        if isinstance(node, yaml.ScalarNode):
            is_null = not node.style and node.value in ("", "~", "null")
            return None if is_null else node.value if node.style else Bare(node.value), 1 + len(node.value) // 100
        if id(node) not in self._read:
            if depth > DEEPEST:
                raise self._mistake(node, _TOO_DEEP)
            is_list = isinstance(node, yaml.SequenceNode)
            if getattr(node, "flow_style", False) and not self._name.lower().endswith(".json"):
                self._require_whole_texts(node)
            parts = [self.read(each if is_list else each[1], depth + 1) for each in node.value]
            values, size = [value for value, _ in parts], 1 + sum(size for _, size in parts)
            below = (self._heights.get(id(each if is_list else each[1]), -1) for each in node.value)
            self._heights[id(node)] = 1 + max(below, default=-1)
            if self._heights[id(node)] > DEEPEST:  # Aliases nest without brackets.
                raise self._mistake(node, _TOO_DEEP)
            if size > MOST_NODES:
                raise self._mistake(node, f"Its aliases unfold to over {MOST_NODES:,} values. Use fewer.")
            self._read[id(node)] = values if is_list else self._record(node, values), size
        return self._read[id(node)]

    def _require_whole_texts(self, node: yaml.Node) -> None:
        """Between brackets, a comma silently ends a text: [1,996] would accept 1."""
        for before, after in pairwise(node.value):
            if isinstance(node, yaml.SequenceNode):
                written = self._text[before.start_mark.index : after.end_mark.index]
                if re.fullmatch(r"[^\s\"']*\d,\d{3}(?:\.\d+)?", written):
                    raise self._mistake(after, f"{written} is two values. Quote it, or put a space after the comma.")
            elif after[1].value == "" and ":" not in self._text[after[0].end_mark.index : after[1].end_mark.index]:
                raise self._mistake(
                    after[0], f"A comma cuts a text short before {after[0].value!r:.60}. Quote the text."
                )

    def _record(self, node: yaml.Node, values: list[Any]) -> Record:
        fields: dict[str, Any] = {}
        lines: dict[str, int] = {}
        for (key, _), value in zip(node.value, values, strict=True):
            if not isinstance(key.value, str):
                raise self._mistake(key, 'Put a text that starts with {{ in quotes, as in "{{id}}".')
            if key.value in lines:
                raise self._mistake(
                    key, f"{key.value} is given twice. Remove one, or start the next entry with a dash."
                )
            if key.value == "<<" and isinstance(value, dict):
                fields = value | fields
            else:
                fields[key.value], lines[key.value] = value, key.start_mark.line + 1
        return Record(fields, self._name, node.start_mark.line + 1, lines)

    def _mistake(self, node: yaml.Node, message: str) -> UsageError:
        return UsageError(f"{self._name}, line {node.start_mark.line + 1}: {message}")
