"""A drawing as SVG that stands alone. The colours suit colour-blind readers."""

import re
from collections.abc import Sequence
from html import escape

WIDTH = 760
MARGIN = 24
INK, FAINT, GRID = "#1f2328", "#656d76", "#e4e4e0"
SERIES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#8c6d31")
CHARACTER = 7.2
"""About the width of one, in the labels' size."""


class Canvas:
    def __init__(self, title: str) -> None:
        self._title, self._parts = title, list[str]()
        self.text(MARGIN, 34, cut_to(title, 72), size=17, weight=600)

    def add(self, tag: str, content: str = "", **attributes: object) -> None:
        shown = {
            name.replace("_", "-"): f"{value:.1f}" if isinstance(value, float) and value > 1 else value
            for name, value in attributes.items()
        }
        self._parts.append(
            f"<{tag} " + " ".join(f'{name}="{value}"' for name, value in shown.items()) + f">{content}</{tag}>"
        )

    def text(
        self, x: float, y: float, text: str, anchor: str = "start", fill: str = INK, size: int = 13, weight: int = 400
    ) -> None:
        self.add("text", as_xml(text), x=x, y=y, text_anchor=anchor, fill=fill, font_size=size, font_weight=weight)

    def legend(self, y: float, names: Sequence[str], colours: Sequence[str]) -> float:
        """Returns where it ends."""
        x: float = MARGIN
        for n, name in enumerate(cut_to(name, 80) for name in names):
            width = 40 + CHARACTER * len(name)
            x, y = (MARGIN, y + 22) if x > MARGIN and x + width > WIDTH else (x, y)
            self.add("rect", x=x, y=y - 11, width=12, height=12, rx=2, fill=colours[n % len(colours)])
            self.text(x + 18, y, name)
            x += width
        return y

    def svg(self, height: float) -> str:
        size = f'viewBox="0 0 {WIDTH} {height:.0f}" width="{WIDTH}" height="{height:.0f}"'
        font = 'font-family="system-ui, -apple-system, Segoe UI, Helvetica, Arial, sans-serif"'
        head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font} role="img"><title>{as_xml(self._title)}</title>'
        return "\n".join([head, '<rect width="100%" height="100%" rx="8" fill="#fff"/>', *self._parts, "</svg>\n"])


def cut_to(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def as_xml(text: str) -> str:
    return escape(re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", text))
