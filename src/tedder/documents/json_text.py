"""JSON and JSON Lines. Records keep their source text, under headings made of the keys around them."""

import json
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import NamedTuple

from tedder.core.regex import regex
from tedder.documents.code import code_blocks
from tedder.documents.document import Block, Document, Heading, Lines, Paragraph
from tedder.documents.limits import Limits
from tedder.documents.raw import RawFile, too_deep

_MAX_RECORD_LENGTH = 2000
_MAX_WARNINGS = 10
_NAME_KEYS = ("name", "title", "id", "key", "label", "date")
# Numbers stay text: only the extent of a value is needed, and huge integers would not convert.
_DECODER = json.JSONDecoder(strict=False, parse_int=str, parse_float=str)
_STRING = regex(r'"(?>[^"\\\n]++|\\.)*+"?')
_GAP = regex(r"[\s,:]*")
_SPACE = regex(r"\s*")
_COMMENT_LINE = regex(r"^[ \t]*+(?:#|//|/\*.*\*/[ \t]*$).*", re.MULTILINE)
_ESCAPES = regex(r"\\\\|(?:\\u(?!00[01]|0022|005[cC])[0-9a-fA-F]{4})+")
LIST_OF_RECORDS = regex(r"\[\s*\{")


class _Value(NamedTuple):
    """Offsets into the source. ``opening`` is that of the key, or of the value in a list."""

    key: str | None
    opening: int
    start: int
    end: int


def read_json(raw: RawFile) -> Document:
    text = raw.text()
    if _has_record_lines(text):
        return _read_lines(text, raw.limits)
    if _depth(text) > raw.limits.max_nesting:
        raise too_deep(raw.limits)
    text, comments = _without_comments(text)
    try:
        values = list(_top_level_values(text))
    except json.JSONDecodeError as error:
        warning = f"it is not valid JSON (line {error.lineno}: {error.msg}), so it was read as text"
        return Document("text", code_blocks(_unescape(raw.text())), warnings=[warning])
    outline = _Outline(text)
    if len(values) == 1:
        outline.add_contents(values[0], 1)
    else:
        outline.add_items(values, 1)
    return Document("json", [*comments, *outline.blocks])


def read_json_lines(raw: RawFile) -> Document:
    text = raw.text()
    is_pretty_printed = text.lstrip().partition("\n")[0].strip() in ("{", "[")
    return read_json(raw) if is_pretty_printed else _read_lines(text, raw.limits)


def is_comment(line: str) -> bool:
    return line.startswith(("#", "//", "/*", "-- ", ";"))


def _without_comments(text: str) -> tuple[str, list[Block]]:
    """Their lines stay, so that the others keep their numbers."""
    if not _COMMENT_LINE.search(text):
        return text, []
    lines = enumerate(text.split("\n"), 1)
    comments: list[Block] = [Paragraph(line.strip(), line=n) for n, line in lines if _COMMENT_LINE.match(line)]
    return _COMMENT_LINE.sub("", text), comments


def _has_record_lines(text: str) -> bool:
    lines = [line for line in text[:1_000_000].split("\n", 50)[:50] if line.strip() and not is_comment(line)][:20]
    whole = sum(1 for line in lines if line[0] + line.rstrip()[-1] in ("{}", "[]"))
    return whole > 1 and whole * 2 > len(lines) and lines[0].strip() not in ("[", "{")


def _read_lines(text: str, limits: Limits) -> Document:
    blocks: list[Block] = []
    broken: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not (record := line.strip()):
            continue
        if record.count("[") + record.count("{") > limits.max_nesting and _depth(record) > limits.max_nesting:
            raise too_deep(limits)
        try:
            _DECODER.decode(record)
        except json.JSONDecodeError as error:
            if not is_comment(record):
                broken.append(f"line {number} is not valid JSON ({error.msg}), so it was read as text")
        blocks.append(Lines(_unescape(record), None, number))
    if len(broken) > _MAX_WARNINGS:
        broken[_MAX_WARNINGS:] = [f"{len(broken) - _MAX_WARNINGS} more lines are not valid JSON"]
    return Document("jsonl", blocks, warnings=broken)


def _depth(text: str) -> int:
    brackets = re.sub(r"[^\[\]{}]+", "", _STRING.sub("", text))
    return max(accumulate(1 if bracket in "[{" else -1 for bracket in brackets), default=0)


def _skip(gap: re.Pattern[str], text: str, position: int) -> int:
    match = gap.match(text, position)
    return match.end() if match else position


def _top_level_values(text: str) -> Iterator[_Value]:
    end = 0
    while (start := _skip(_SPACE, text, end)) < len(text):
        end = _DECODER.raw_decode(text, start)[1]
        yield _Value(None, start, start, end)


def _unescape(text: str) -> str:
    """Decode ``\\uXXXX``, but not where the result would end a string or a line."""
    if "\\u" not in text:
        return text

    def decode(escapes: re.Match[str]) -> str:
        if escapes[0] == "\\\\":
            return escapes[0]
        return bytes.fromhex(escapes[0].replace("\\u", "")).decode("utf-16-be", "replace")

    return unicodedata.normalize("NFC", _ESCAPES.sub(decode, text))


class _Outline:
    """Walks valid JSON by offsets."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.newlines = [newline.start() for newline in re.finditer("\n", text)]
        self.blocks: list[Block] = []

    def add_contents(self, value: _Value, level: int) -> None:
        opener = self.text[value.start]
        if opener == "[":
            self.add_items(self._children(value), level)
        elif opener == "{" and self._needs_outline(value):
            self._add_members(self._children(value), level)
        elif self.text[value.start + 1 : value.end].strip() != "}":
            self._add_source(value.start, value.end)

    def add_items(self, items: list[_Value], level: int) -> None:
        # Once one record has headings inside it, the next needs its own to end them.
        titled = any(self._is_large(item) and self._has_sections(item) for item in items)
        number = 0
        for are_records, group in groupby(items, self._is_container):
            run = list(group)
            if not are_records and not titled:
                self._add_source(run[0].start, run[-1].end)
                continue
            for item in run:
                number += 1
                if titled:
                    self.blocks.append(self._item_heading(item, number, level))
                if titled and self._is_large(item):
                    self.add_contents(item, level + 1)
                else:
                    self._add_source(item.start, item.end)

    def _add_members(self, members: list[_Value], level: int) -> None:
        """An object's own fields come first, so that no nested key's heading stands over them."""
        sections: list[_Value] = []
        for kind, group in groupby(members, self._member_kind):
            run = list(group)
            if kind == "section":
                sections += run
            elif kind == "record":
                for member in run:
                    self._add_source(member.opening, member.end)
            else:
                self._add_source(run[0].opening, run[-1].end)
        for section in sections:
            self.blocks.append(Heading(_title(section.key or "(no key)"), level, line=self._line(section.opening)))
            self.add_contents(section, level + 1)

    def _member_kind(self, member: _Value) -> str:
        if self._needs_outline(member):
            return "section"
        return "record" if self.text[member.start] == "{" else "field"

    def _item_heading(self, item: _Value, number: int, level: int) -> Heading:
        fields = {(child.key or "").lower(): child for child in self._children(item)}
        for key in _NAME_KEYS:
            if (field := fields.get(key)) and not self._is_container(field) and 2 < field.end - field.start < 200:
                name = _unescape(self.text[field.start : field.end]).strip('"')
                return Heading(_title(name), level, line=self._line(field.start))
        return Heading(f"item {number}", level)

    def _needs_outline(self, value: _Value) -> bool:
        if not self._is_container(value):
            return False
        return self._is_large(value) or bool(LIST_OF_RECORDS.search(self.text, value.start, value.end))

    def _has_sections(self, value: _Value) -> bool:
        return any(self._is_container(child) and self._is_large(child) for child in self._children(value))

    def _is_large(self, value: _Value) -> bool:
        return value.end - value.start > _MAX_RECORD_LENGTH

    def _is_container(self, value: _Value) -> bool:
        return self.text[value.start] in "[{"

    def _children(self, value: _Value) -> list[_Value]:
        children: list[_Value] = []
        end = value.start + 1
        while self._is_container(value) and (opening := _skip(_GAP, self.text, end)) < value.end - 1:
            key, start = None, opening
            if self.text[value.start] == "{":
                end = _DECODER.raw_decode(self.text, opening)[1]
                key, start = _unescape(self.text[opening + 1 : end - 1]), _skip(_GAP, self.text, end)
            end = _DECODER.raw_decode(self.text, start)[1]
            children.append(_Value(key, opening, start, end))
        return children

    def _add_source(self, start: int, end: int) -> None:
        self.blocks.append(Lines(_unescape(self.text[start:end]), None, self._line(start)))

    def _line(self, offset: int) -> int:
        return bisect_left(self.newlines, offset) + 1


def _title(text: str) -> str:
    return " ".join(text.split()) or "(blank)"
