"""HTML to a tree whose text knows its source line.

The tree is built from lxml's parser events. lxml's own tree records lines only for tags, and
drops whatever lies too deep or after ``</html>``.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from lxml import etree

from tedder.core.regex import regex
from tedder.documents.encoding import decode_text
from tedder.documents.limits import Limits
from tedder.documents.raw import too_deep

HEADINGS = {f"h{level}": level for level in range(1, 7)}
BLOCK_TAGS = {
    *HEADINGS,
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "dialog"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend"),
    *("li", "main", "menu", "nav", "ol", "p", "pre", "section", "summary", "table", "td", "th", "tr", "ul"),
}
# An unclosed tag nests the rest of the page, so pages get more levels than data does.
_BLOCKS_PER_LEVEL = 10
_TAGS_PER_LEVEL = 100

_LINE_MARK = "\ufdd0"  # A noncharacter: Unicode reserves it for uses like this.
_MARKED_LINE = regex(f"{_LINE_MARK}(\\d+);")
_ATTRIBUTES = r"""(?>[^>=]++|=\s*+"[^"]*+"|=\s*+'[^']*+'|=)*+"""
_TOKEN = regex(
    rf"""(?P<unseen><!--(?:-?>|.*?--!?>)|<(?P<raw>script|style)(?=[\s>]){_ATTRIBUTES}(?<!/)>.*?(?:</(?P=raw)\b[^>]*>|\Z)
        |</(?:body|html)\s*>|<!\[CDATA\[|\]\]>|<[!?][^>]*+>?)
    |(?P<tag></?(?P<name>[a-z][^\s/>]*+){_ATTRIBUTES}>?)
    |[^<\s][^<]*+|<(?><(?![a-z/!?]))*+""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_RAW_TEXT_TAGS = {"script", "style", "title", "textarea", "iframe", "noframes", "noembed", "xmp"}
_NEWLINE_ENTITY = regex(r"&(?:#0*1[03](?!\d)|#[xX]0*[adAD](?![\da-fA-F])|NewLine);?")
_DECLARED_CHARSET = regex(rb"""<(?:meta[^>]{0,200}?charset|\?xml[^>]{0,80}?encoding)\s*=\s*["']?([\w-]+)""", re.I)


class Text(NamedTuple):
    """``line`` is that of the first character that is not white space."""

    text: str
    line: int | None


@dataclass(slots=True, eq=False)
class Element:
    """``length``, ``link_length`` and ``tags`` describe everything inside it."""

    tag: str
    attributes: Mapping[str, str]
    children: "list[Element | Text]" = field(default_factory=list, repr=False)
    length: int = 0
    link_length: int = 0
    tags: set[str] = field(default_factory=set)

    def get(self, name: str) -> str:
        return self.attributes.get(name) or ""

    def walk(self, enters: "Callable[[Element], bool]" = lambda _: True) -> "Iterator[Element | Text | End]":
        """Everything inside, in order. An element that ``enters`` refuses is yielded without its content."""
        stack = [(self, iter(self.children))]
        while stack:
            parent, children = stack[-1]
            for child in children:
                yield child
                if isinstance(child, Element) and enters(child):
                    stack.append((child, iter(child.children)))
                    break
            else:
                stack.pop()
                yield End(parent)

    def find(self, *tags: str, outside: str = "") -> "Iterator[Element]":
        """The elements with one of these tags, leaving out any within an ``outside`` element."""
        for node in self.walk(lambda element: element.tag != outside and not element.tags.isdisjoint(tags)):
            if isinstance(node, Element) and node.tag in tags:
                yield node

    def text(self) -> str:
        """All the text, on one line."""
        parts = []
        for node in self.walk():
            if isinstance(node, Text):
                parts.append(node.text)
            elif (tag := node.element.tag if isinstance(node, End) else node.tag) in BLOCK_TAGS or tag == "br":
                parts.append(" ")
        return " ".join("".join(parts).split())

    def first_line(self) -> int | None:
        return next((node.line for node in self.walk() if isinstance(node, Text) and node.line), None)


class End(NamedTuple):
    element: Element


def decode_html(data: bytes, charset: str | None) -> str:
    declared = _DECLARED_CHARSET.search(data, 0, 16_384)
    if declared and charset in (None, "utf-8", "iso-8859-1"):
        charset = declared[1].decode()
    return decode_text(data, charset)


def parse_html(source: str, limits: Limits) -> Element:
    builder = _TreeBuilder(limits)
    parser = etree.HTMLParser(target=builder, encoding="utf-8", no_network=True, huge_tree=True)  # type: ignore[arg-type]
    etree.fromstring(f"<html>{_mark_lines(source)}".encode(errors="replace"), parser)
    return builder.root


def _mark_lines(source: str) -> str:
    """Write its line number before each piece of text, and remove scripts, styles and comments."""
    source = _NEWLINE_ENTITY.sub(" ", source.replace(_LINE_MARK, ""))
    # A comment that is never closed ends at the next ">", and does not hide the rest of the page.
    last_end = max(source.rfind("-->"), source.rfind("--!>"), 0)
    source = source[:last_end] + source[last_end:].replace("<!--", "<!")
    line, counted = 1, 0

    def mark(token: re.Match[str]) -> str:
        nonlocal line, counted
        if token["unseen"]:
            return ""
        if tag := token["tag"]:
            # XHTML's <title/> would otherwise take in the rest of the file.
            is_empty = tag.endswith("/>") and token["name"].lower() in _RAW_TEXT_TAGS
            return "" if is_empty else tag
        line += source.count("\n", counted, token.start())
        counted = token.start()
        return f"{_LINE_MARK}{line};{token[0].replace('<', '&lt;')}"

    return _TOKEN.sub(mark, source)


class _TreeBuilder:
    """A parser target for lxml."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.root = Element("root", {})
        self.open = [self.root]
        self.open_blocks = 0
        self.pending: list[str] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._add_text()
        element = Element(tag, dict(attributes))
        self.open[-1].children.append(element)
        self.open.append(element)
        self.open_blocks += tag in BLOCK_TAGS
        levels = max(self.open_blocks / _BLOCKS_PER_LEVEL, len(self.open) / _TAGS_PER_LEVEL)
        if levels > self.limits.max_nesting:
            raise too_deep(self.limits)

    def end(self, _tag: str) -> None:
        self._add_text()
        if len(self.open) == 1:
            return
        element = self.open.pop()
        self.open_blocks -= element.tag in BLOCK_TAGS
        if element.tag == "a" and element.get("href"):
            element.link_length = element.length
        parent = self.open[-1]
        parent.length += element.length
        parent.link_length += element.link_length
        parent.tags |= element.tags
        parent.tags.add(element.tag)
        if element.get("role") == "main":
            parent.tags.add("main")

    def data(self, text: str) -> None:
        self.pending.append(text)

    def close(self) -> None:
        while len(self.open) > 1:
            self.end("")

    def _add_text(self) -> None:
        if not self.pending:
            return
        parent = self.open[-1]
        unmarked, *marked = _MARKED_LINE.split("".join(self.pending))
        self.pending.clear()
        if unmarked:
            parent.children.append(Text(unmarked, None))
        for line, text in zip(marked[::2], marked[1::2], strict=True):
            parent.children.append(Text(text.replace("\xad", "").replace("\u200b", ""), int(line)))
            parent.length += len(text.strip())
