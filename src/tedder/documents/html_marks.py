"""Turn what a page says by its look into text: struck-out words go, and powers, equations and ticks are spelt out."""

import re

from tedder.core.regex import regex
from tedder.documents.equations import joined
from tedder.documents.html_tree import BLOCK_TAGS, Element, Text
from tedder.documents.runs import TICKED, UNTICKED, Position, placed

_LOOKS = {
    "struck": regex(r"text-decoration(?:-line)?\s*:[^;]*line-through"),
    "raised": regex(r"vertical-align\s*:\s*super"),
    "lowered": regex(r"vertical-align\s*:\s*sub"),
}
_TAGS = {"s": "struck", "del": "struck", "strike": "struck", "sup": "raised", "sub": "lowered"}
_CLASSES = {"line-through": "struck", "text-decoration-line-through": "struck"}
_STYLE_SHEET = regex(r"<style\b[^<>]*+>([^<]*+(?:<!--[^<]*+)?)", re.IGNORECASE)
_CLASS_SELECTOR = regex(r"\s*\w*\.([\w-]+)\s*")
_TYPED_INPUTS = ("", "text", "number", "date", "time", "email", "tel", "url")
_LONGEST_MARK = 40


def spell_out(root: Element, source: str) -> bool:
    """Returns whether any text was struck out."""
    classes = _CLASSES | _styled_classes(source)
    before, has_struck = "", False
    for node in root.walk():
        if isinstance(node, Text):
            before = node.text if len(node.text) > _LONGEST_MARK else before[-_LONGEST_MARK:] + node.text
        elif isinstance(node, Element):
            before = "" if node.tag in BLOCK_TAGS else before
            look = _look(node, classes)
            if look == "struck":
                has_struck |= node.length > 0
                # The element stays, so that a cell keeps its place and an item its number.
                node.children = []
            elif (text := _spelt(node, look, before)) is not None:
                node.tag, node.children, node.length = "span", [Text(text, node.first_line())], len(text)
    return has_struck


def _spelt(element: Element, look: str | None, before: str) -> str | None:
    if (
        look
        and element.length <= _LONGEST_MARK
        and element.tags.isdisjoint(BLOCK_TAGS)
        and element.tag not in BLOCK_TAGS
    ):
        position: Position = "raised" if look == "raised" else "lowered"
        return placed(before, "".join(node.text for node in element.walk() if isinstance(node, Text)), position)
    if element.tag == "math":
        return " ".join(_equation(element).split())
    if element.tag == "select":
        chosen = (option.text() for option in element.find("option") if "selected" in option.attributes)
        return f" {', '.join(chosen)} "
    if element.tag != "input":
        return None
    if (kind := element.get("type").lower()) in ("checkbox", "radio"):
        return f" {TICKED if 'checked' in element.attributes else UNTICKED} "
    return f" {element.get('value')} " if kind in _TYPED_INPUTS else None


def _equation(element: Element) -> str:
    parts = [_equation(child) for child in element.children if isinstance(child, Element)]
    return joined(element.tag, parts, element.attributes) if parts else element.text()


def _look(element: Element, classes: dict[str, str]) -> str | None:
    if element.tag in _TAGS or not element.attributes:
        return _TAGS.get(element.tag)
    named = (classes[name] for name in element.get("class").split() if name in classes)
    return _styled_look(element.get("style")) or next(named, None)


def _styled_look(style: str) -> str | None:
    return next((look for look, pattern in _LOOKS.items() if pattern.search(style.lower())), None) if style else None


def _styled_classes(source: str) -> dict[str, str]:
    """Word processors export each format as a class of its own."""
    rules = (rule.rpartition("{") for sheet in _STYLE_SHEET.findall(source) for rule in sheet.split("}"))
    return {
        named[1]: look
        for selectors, _, style in rules
        if (look := _styled_look(style))
        for selector in selectors.split(",")
        if (named := _CLASS_SELECTOR.fullmatch(selector))
    }
