"""XML as text and as records. Elements that repeat and have fields become the rows of a table."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import cast

from tedder.core.errors import UnreadableError
from tedder.documents.code import code_blocks
from tedder.documents.document import Block, Document, Heading, Lines, Paragraph, Row, Table
from tedder.documents.headings import MAX_HEADING_LENGTH
from tedder.documents.merged_cells import CELL_BYTES
from tedder.documents.package import Xml, clean, local_name, parse_xml
from tedder.documents.raw import RawFile

_SENTENCE_WORDS = 8
_TITLES = ("title", "head", "heading")
_FIELDS = ("field", "column", "col", "cell", "property", "attribute", "value", "data")
_NAMES = ("id", "name", "title", "number", "no", "date", "year", "code", "key")

Path = tuple[str, ...]
Fields = dict[str, str]
Records = list[tuple[Fields, int | None]]
"""The elements at one path, each with its line."""


def read_xml(raw: RawFile) -> Document:
    try:
        root = parse_xml(raw.text().encode(), raw.limits, "it", encoding="utf-8")
    except UnreadableError as error:
        if "max_nesting" in str(error):
            raise
        return Document("code", code_blocks(raw.text()), warnings=["it is not well-formed XML, so it was read as text"])
    outline = _Outline(root)
    blocks = list(outline.blocks(root, (_name(root),)))
    for path, records in outline.records.items():
        is_namesake = sum(other[-1] == path[-1] for other in outline.records) > 1
        blocks += [Heading(" ".join(path[-2:]) if is_namesake else path[-1], 1), _table(records, raw)]
    return Document("xml", blocks)


def _table(records: Records, raw: RawFile) -> Table:
    names = list(dict.fromkeys(name for fields, _ in records for name in fields))
    raw.allowance.spend(len(names) * len(records) * CELL_BYTES)
    grid = (([fields.get(name, "") for name in names], line) for fields, line in records)
    rows = [Row(cells, "\t".join(cells), None, line) for cells, line in grid]
    raw.allowance.spend(sum(len(row.text) for row in rows))
    return Table([Row(names, "\t".join(names))], rows)


class _Outline:
    def __init__(self, root: Xml) -> None:
        self.records: dict[Path, Records] = defaultdict(list)
        self._repeated: set[Path] = set()
        self._with_fields: set[Path] = set()
        self._prose: set[Path] = set()
        """The paths that hold running text: a sentence with markup in it, or several paragraphs."""
        self._forms: set[Path] = set()
        self._survey(root, (_name(root),))

    def _survey(self, element: Xml, path: Path) -> None:
        counts = Counter(map(_name, element))
        self._repeated.update((*path, name) for name, count in counts.items() if count > 1)
        if len(element) or _attributes(element):
            self._with_fields.add(path)
        if sum(counts[_name(child)] == 1 and not len(child) and not _is_sentence(child.text) for child in element) > 2:
            self._forms.add(path)
        paragraphs = (child for child in element if counts[_name(child)] > 1 and not _attributes(child))
        if _is_mixed(element) or any(_is_sentence(child.text) for child in paragraphs):
            self._prose.update(path[:length] for length in range(1, len(path) + 1))
        if not _is_mixed(element):
            for child in element:
                self._survey(child, (*path, _name(child)))

    def _is_record(self, path: Path) -> bool:
        return path in self._repeated and path in self._with_fields and (path in self._forms or path not in self._prose)

    def blocks(self, element: Xml, path: Path) -> Iterator[Block]:
        """What is no record, under the names of the elements that it is in."""
        if not len(element) or _is_mixed(element):
            yield from _leaf(element, is_listed=path in self._repeated)
            return
        title = next((child for child in islice(element, 2) if _name(child) in _TITLES), None)
        heading = "" if title is None else _text(title)
        if not 0 < len(heading) <= MAX_HEADING_LENGTH:
            title, heading = None, path[-1]
        inner = list(_leaf(element, is_listed=False, with_text=False))
        # An element's own fields come first, so that no inner element's heading stands over them.
        for child in element if path in self._prose else sorted(element, key=lambda child: len(child) > 0):
            if self._is_record(own := (*path, _name(child))):
                self._add_record(child, own, {})
            elif child is not title:
                inner += self.blocks(child, own)
        if inner or title is not None:
            yield Heading(heading, len(path), line=_line(element))
            yield from inner

    def _add_record(self, element: Xml, path: Path, around: Fields) -> None:
        fields: Fields = {}
        inner: list[tuple[Xml, Path]] = []
        self._gather(element, path, "", fields, inner)
        if fields:
            self.records[path].append((around | fields, _line(element)))
        # An amount repeated for each inner row would be summed too often.
        names = {name: text for name, text in fields.items() if name.lower().endswith(_NAMES) or text[:1].isalpha()}
        for child, own in inner:
            self._add_record(child, own, around | {f"{path[-1]} {name}": text for name, text in names.items()})

    def _gather(self, element: Xml, path: Path, name: str, fields: Fields, inner: list[tuple[Xml, Path]]) -> None:
        found = {f"{name} {key}".lstrip(): text for key, text in _attributes(element).items()}
        found[name or path[-1]] = _text(element) if _is_mixed(element) else clean(element.text or "")
        for key, text in found.items():
            if text:
                fields[key] = f"{fields[key]}, {text}" if key in fields else text
        for child in () if _is_mixed(element) else element:
            if self._is_record(own := (*path, _name(child))):
                inner.append((child, own))
            else:
                self._gather(child, own, f"{name} {own[-1]}".lstrip(), fields, inner)


def _leaf(element: Xml, is_listed: bool, with_text: bool = True) -> Iterator[Block]:
    name, text, line = _name(element), _text(element) if with_text else "", _line(element)
    if text and (_is_mixed(element) or (is_listed and _is_sentence(text)) or name in ("p", "para")):
        yield Paragraph(text, line=line)
    elif text:
        yield Lines(f"{name}: {text}", line=line)
    for key, given in _attributes(element).items():
        yield Lines(f"{name} {key}: {given}", line=line)


def _name(element: Xml) -> str:
    """``<field name="price">`` is a price."""
    return clean(element.get("name") or "") if _is_named_field(element) else local_name(element)


def _is_named_field(element: Xml) -> bool:
    return not len(element) and bool(element.get("name") and element.text) and local_name(element) in _FIELDS


def _attributes(element: Xml) -> Fields:
    if _is_named_field(element):
        return {}
    given = ((str(key), clean(str(text))) for key, text in element.items())
    return {key.rpartition("}")[2]: text for key, text in given if text and "XMLSchema-instance" not in key}


def _line(element: Xml) -> int | None:
    return cast(int | None, element.sourceline)


def _text(element: Xml) -> str:
    return clean("".join(map(str, element.itertext())))


def _is_mixed(element: Xml) -> bool:
    return len(element) > 0 and any(text and text.strip() for text in (element.text, *(it.tail for it in element)))


def _is_sentence(text: str | None) -> bool:
    return text is not None and len(text.split(None, _SENTENCE_WORDS)) >= _SENTENCE_WORDS
