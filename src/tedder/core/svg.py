"""A drawing as SVG that stands alone, light or dark as its viewer is. The colours suit colour-blind readers."""

import re
import textwrap
from collections.abc import Sequence
from html import escape

WIDTH = 460
"""Narrow, so that its text is still 11 pixels high when a phone shrinks it."""
MARGIN = 16
INK, FAINT, GRID = "#1f2328", "#656d76", "#e4e4e0"
SERIES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#8c6d31")
CHARACTER = 7.2
"""About the width of one, in the labels' size."""
PAPER = "#fefefe"
_DARK = {
    PAPER: "#1e2125",
    INK: "#e6e6e3",
    FAINT: "#9aa3ad",
    GRID: "#32363c",
    "#0072b2": "#2f8fd0",
    "#555555": "#b4b4b4",
}
_STYLE = "".join(
    f'.chart [{part}="{light}"]{{{part}:{dark}}}' for light, dark in _DARK.items() for part in ("fill", "stroke")
)


class Canvas:
    def __init__(self, title: str, width: int = WIDTH, margin: int = MARGIN) -> None:
        """``top`` is where the title's last line stands."""
        self._title, self._parts, self._width, self._margin = title, list[str](), width, margin
        self.top = self.paragraph(margin, 28, cut_to(title, 150), size=15, weight=600)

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

    def paragraph(self, x: float, y: float, text: str, fill: str = INK, size: int = 13, weight: int = 400) -> float:
        """Wrapped at the right margin. Returns where its last line stands."""
        character = CHARACTER * size / 13 * (1.1 if weight > 400 else 1)
        lines = textwrap.wrap(text, int((self._width - self._margin - x) / character)) or [""]
        for n, line in enumerate(lines):
            self.text(x, y + n * (size + 4), line, fill=fill, size=size, weight=weight)
        return y + (len(lines) - 1) * (size + 4)

    def legend(self, y: float, names: Sequence[str], colours: Sequence[str]) -> float:
        """Returns where it ends."""
        x: float = self._margin
        for n, name in enumerate(cut_to(name, 80) for name in names):
            width = 40 + CHARACTER * len(name)
            x, y = (self._margin, y + 22) if x > self._margin and x + width > self._width else (x, y)
            self.add("rect", x=x, y=y - 11, width=12, height=12, rx=2, fill=colours[n % len(colours)])
            y = self.paragraph(x + 18, y, name)
            x += width
        return y

    def svg(self, height: float) -> str:
        size = f'viewBox="0 0 {self._width} {height:.0f}" width="{self._width}" height="{height:.0f}"'
        font = 'font-family="system-ui, -apple-system, Segoe UI, Helvetica, Arial, sans-serif"'
        head = f'<svg xmlns="http://www.w3.org/2000/svg" class="chart" {size} {font} role="img">'
        about = f"<title>{as_xml(self._title)}</title><style>@media (prefers-color-scheme:dark){{{_STYLE}}}</style>"
        paper = f'<rect width="100%" height="100%" rx="8" fill="{PAPER}"/>'
        return "\n".join([head + about, paper, *self._parts, "</svg>\n"])


def cut_to(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def as_xml(text: str) -> str:
    return escape(re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", text))
