"""What Word keeps outside the text: which paragraphs are headings, and their list numbers."""

import re
from collections.abc import Iterator

from tedder.core.regex import regex
from tedder.documents.package import Xml, attribute, integer, local_name

_HEADING_NAME = regex(
    r"(?:heading|[üu]?berschrift|titre|t[íi]?tulo|titolo|kop|rubrik|overskrift|otsikko|nag[łl]?[óo]?wek"
    r"|nadpis|заголовок|标题|見出し) ?([1-9])"
)
_TITLE_NAMES = {"title", "titel", "titre", "título", "titolo"}
_CONTENTS_NAME = regex(r"(?:toc|verzeichnis) ?\d")
_BODY_OUTLINE_LEVEL = 9
_OFF = ("0", "false", "off")
_RUN_PROPERTIES = ["{*}" + name for name in ("rStyle", "rFonts", "b", "strike", "dstrike", "vanish", "vertAlign")]
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def value(parent: Xml | None, *path: str) -> str:
    """The ``w:val`` of the element at this path, or an empty string."""
    return "" if parent is None else attribute(parent.find("/".join("{*}" + step for step in path)), "val")


def is_on(properties: Xml | None, name: str) -> bool:
    flag = None if properties is None else properties.find("{*}" + name)
    return flag is not None and attribute(flag, "val") not in _OFF


def _properties(run: Xml | None) -> dict[str, str]:
    """One that is switched off is an empty string."""
    given = (
        (local_name(each), attribute(each, "val") or attribute(each, "ascii") or "on")
        for each in (() if run is None else run.iterchildren(*_RUN_PROPERTIES))
    )
    return {name: "" if state in _OFF else state for name, state in given}


class Styles:
    def __init__(self, root: Xml | None) -> None:
        styles = [] if root is None else root.findall("{*}style")
        self._styles = {attribute(style, "styleId"): style for style in styles}
        self._levels: dict[str, int | None] = {}
        self._lists: dict[str, tuple[str, str]] = {}
        self._formats: dict[str, dict[str, str]] = {}

    def name(self, style_id: str) -> str:
        return (value(self._styles.get(style_id), "name") or style_id).lower()

    def is_title(self, style_id: str) -> bool:
        return self.name(style_id) in _TITLE_NAMES

    def is_contents_entry(self, style_id: str) -> bool:
        return bool(_CONTENTS_NAME.fullmatch(self.name(style_id)))

    def heading_level(self, properties: Xml | None, style_id: str) -> int | None:
        if outline := value(properties, "outlineLvl"):
            return _outline_level(outline)
        if style_id not in self._levels:
            self._levels[style_id] = self._style_level(style_id)
        return self._levels[style_id]

    def list_position(self, properties: Xml | None, style_id: str) -> tuple[str, int]:
        """The id of the paragraph's list, if any, and its depth in it."""
        if style_id not in self._lists:
            styles = (self._styles.get(ancestor) for ancestor in self._ancestry(style_id))
            found = ((value(s, "pPr", "numPr", "numId"), value(s, "pPr", "numPr", "ilvl")) for s in styles)
            self._lists[style_id] = next((position for position in found if position[0]), ("", ""))
        list_id, depth = self._lists[style_id]
        list_id = value(properties, "numPr", "numId") or list_id
        return list_id, integer(value(properties, "numPr", "ilvl") or depth, 0)

    def run_format(self, properties: Xml | None, paragraph_style: str) -> dict[str, str]:
        """The value of each property of a run, whether it is the run's own or that of a style."""
        own = _properties(properties)
        return self._style_format(paragraph_style) | self._style_format(own.get("rStyle", "")) | own

    def _style_format(self, style_id: str) -> dict[str, str]:
        if style_id not in self._formats:
            styles = [self._styles[each] for each in self._ancestry(style_id) if each in self._styles]
            found = (_properties(style.find("{*}rPr")) for style in reversed(styles))
            self._formats[style_id] = {name: given for each in found for name, given in each.items()}
        return self._formats[style_id]

    def _style_level(self, style_id: str) -> int | None:
        for ancestor in self._ancestry(style_id):
            if outline := value(self._styles.get(ancestor), "pPr", "outlineLvl"):
                return _outline_level(outline)
            if named := _HEADING_NAME.fullmatch(self.name(ancestor)):
                return int(named[1])
        return 1 if self.is_title(style_id) else None

    def _ancestry(self, style_id: str) -> Iterator[str]:
        seen = set()
        while style_id and style_id not in seen:
            seen.add(style_id)
            yield style_id
            style_id = value(self._styles.get(style_id), "basedOn")


class Numbering:
    """Counts list items as Word does, because people refer to a clause by its number."""

    def __init__(self, root: Xml | None) -> None:
        self._lists: dict[str, tuple[str, dict[int, Xml]]] = {}
        self._restarts: dict[str, dict[int, int]] = {}
        self._counts: dict[str, dict[int, int]] = {}
        if root is None:
            return
        designs = {attribute(design, "abstractNumId"): design for design in root.iterfind("{*}abstractNum")}
        by_style = {value(design, "styleLink"): key for key, design in designs.items() if value(design, "styleLink")}
        for instance in root.iterfind("{*}num"):
            list_id, design_id = attribute(instance, "numId"), value(instance, "abstractNumId")
            design_id = by_style.get(value(designs.get(design_id), "numStyleLink"), design_id)
            levels = [*designs.get(design_id, instance).iter("{*}lvl"), *instance.iter("{*}lvl")]
            self._lists[list_id] = (design_id, {integer(attribute(level, "ilvl"), 0): level for level in levels})
            self._restarts[list_id] = {
                integer(attribute(override, "ilvl"), 0): integer(start, 1)
                for override in instance.iterfind("{*}lvlOverride")
                if (start := value(override, "startOverride"))
            }

    def next_label(self, list_id: str, depth: int) -> str:
        design_id, levels = self._lists.get(list_id, ("", {}))
        if depth not in levels:
            return ""
        if value(levels[depth], "numFmt") == "bullet":
            return "-"
        counts = {level: count for level, count in self._counts.get(design_id, {}).items() if level <= depth}
        # A level that was skipped counts as begun.
        counts = {level: integer(value(levels.get(level), "start"), 1) for level in range(min(depth, 9))} | counts
        following = counts[depth] + 1 if depth in counts else integer(value(levels[depth], "start"), 1)
        counts[depth] = self._restarts[list_id].pop(depth, following)
        self._counts[design_id] = counts

        def number(placeholder: re.Match[str]) -> str:
            level = int(placeholder[1]) - 1
            style = "" if is_on(levels[depth], "isLgl") else value(levels.get(level), "numFmt")
            return list_number(counts.get(level, 1), style)

        return re.sub(r"%([1-9])", number, value(levels[depth], "lvlText")[:100]).strip()


def _outline_level(outline: str) -> int | None:
    level = integer(outline, _BODY_OUTLINE_LEVEL)
    return level + 1 if 0 <= level < _BODY_OUTLINE_LEVEL else None


def list_number(number: int, style: str) -> str:
    """``style`` is Word's name for it, such as ``lowerRoman``."""
    if style == "none":
        return ""
    if style == "decimalZero":
        return f"{number:02}"
    if not style.endswith(("Letter", "Roman")) or not 0 < number < 4000:
        return str(number)
    if style.endswith("Letter"):
        label = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    else:
        label = ""
        for numeral, worth in _ROMAN.items():
            count, number = divmod(number, worth)
            label += numeral * count
    return label.upper() if style.startswith("upper") else label
