"""What OpenDocument keeps outside the text: the format of each style, and the numbers of lists."""

import re

from tedder.documents.flow import BULLET
from tedder.documents.package import Xml, attribute, integer, local_name
from tedder.documents.runs import Position, Run, in_font
from tedder.documents.word_styles import list_number

Look = dict[str, str]
Counts = dict[int, int]
"""The last number at each level of one list."""

_NUMBER_FORMATS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman", "": "none"}


class OpenStyles:
    def __init__(self, *roots: Xml) -> None:
        self._styles = {attribute(each, "name"): each for root in roots for each in root.iter("{*}style")}
        self._lists = {
            attribute(each, "name") if local_name(each) == "list-style" else None: each
            for root in roots
            for each in root.iter("{*}list-style", "{*}outline-style")
        }
        self._looks: dict[str, Look] = {}

    def look(self, name: str) -> Look:
        """A style's text properties with those that it inherits, and its ``list-style-name``."""
        if name not in self._looks:
            self._looks[name] = {}  # A style may be its own ancestor.
            if (style := self._styles.get(name)) is not None:
                given = (pair for each in (style, *style.iterfind("{*}text-properties")) for pair in each.items())
                own = {str(key).rpartition("}")[2]: str(value) for key, value in given}
                self._looks[name] = self.look(own.get("parent-style-name", "")) | own
        return self._looks[name]

    def next_label(self, list_style: str | None, counts: Counts, level: int, start: str = "") -> str:
        """The style None numbers the headings."""
        levels = {integer(attribute(each, "level"), 1): each for each in self._lists.get(list_style, ())}
        if level not in levels or local_name(levels[level]).endswith(("bullet", "image")):
            return BULLET if list_style is not None else ""
        for deeper in [each for each in counts if each > level]:
            del counts[deeper]
        first = {each: integer(attribute(levels.get(each), "start-value"), 1) for each in range(1, level + 1)}
        counts[level] = integer(start, counts[level] + 1 if level in counts else first[level])
        shown = [each for each in first if each > level - integer(attribute(levels[level], "display-levels"), 1)]
        formats = (_NUMBER_FORMATS.get(attribute(levels.get(each), "num-format"), "") for each in shown)
        numbers = map(list_number, [counts.setdefault(each, first[each]) for each in shown], formats)
        number = ".".join(filter(None, numbers))
        return number and f"{attribute(levels[level], 'num-prefix')}{number}{attribute(levels[level], 'num-suffix')}"


def styled(text: str | None, look: Look) -> Run:
    if not text or look.get("display") == "none":
        return Run("")
    height = look.get("text-position", "0")
    position: Position = "lowered" if height.startswith(("sub", "-")) else "" if height[:1] == "0" else "raised"
    is_struck = look.get("text-line-through-style", "none") != "none"
    text = in_font(re.sub(r"\s+", " ", text), look.get("font-name", ""))
    return Run(text, is_struck, position, look.get("font-weight") == "bold")
