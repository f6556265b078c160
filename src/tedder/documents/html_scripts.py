"""Tell a page whose content is drawn by scripts, which are never run."""

import re

from tedder.core.regex import regex
from tedder.documents.html_tree import Element

SHELL_LENGTH = 200
"""A page with fewer characters than this around the scripts' place is only their shell."""

_MOUNTS = {"root", "app", "__next", "__nuxt", "___gatsby", "react-root", "swagger-ui"}
_WAITING = regex(r"\W*(?:loading|please wait|wird geladen|lädt|chargement|cargando)\b.{0,30}", re.IGNORECASE)
_SCRIPTS_ASKED_FOR = regex(r"\b(?:enabl|requir|turn on|disabl|a[ck]tiv)\w*\b.{0,40}javascript", re.IGNORECASE)


def has_place_for_scripts(root: Element) -> bool:
    """Whether a part is empty for a script to fill: an app's mount point, or a table with nothing under its header."""
    return any(map(_is_unfilled, (node for node in root.walk() if isinstance(node, Element))))


def asks_for_scripts(root: Element) -> bool:
    if any("javascript" in notice.text().lower() for notice in root.find("noscript")):
        return True
    text = root.text()
    return bool(_WAITING.fullmatch(text) or _SCRIPTS_ASKED_FOR.search(text))


def _is_unfilled(element: Element) -> bool:
    if element.tag == "table":
        return "th" in element.tags and "td" not in element.tags and element.length > 0
    is_mount = element.tag == "app-root" or element.get("id") in _MOUNTS
    return is_mount and element.length < SHELL_LENGTH and bool(_WAITING.fullmatch(element.text() or "loading"))
