"""Words from the picture of a page, through the optional ``ocr`` extra."""

from __future__ import annotations

import math
import os
import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Any, NamedTuple

from tedder.core.regex import regex
from tedder.documents.pdf.characters import clean_word
from tedder.documents.pdf.geometry import Font, Word

if TYPE_CHECKING:
    from numpy.typing import NDArray

_LOCK = threading.Lock()
_LEGIBLE, _LEGIBLE_LINE, _CONFIDENT, _SURE = 0.6, 0.75, 0.88, 0.96
# Layout works in points, so a scan is scaled until its body text has this size.
_BODY_SIZE = 10.0
_FEWEST_EDGES = 200
_TOP_AND_BOTTOM = ((0, 1), (3, 2))
# Fewer shapes than this may be a logo or a smudge.
_FEWEST_SHAPES = 5
# The model knows only some letters of Greek and Vietnamese, and takes Cyrillic ones for Greek.
_HALF_KNOWN = regex(r"[^\W\d]{2}[α-ω]|[ơư\u1ea0-\u1ef9]")


class OcrError(Exception):
    """The extra is installed but does not work."""


class Recognised(NamedTuple):
    """``partial`` says that there is also writing which OCR cannot read."""

    words: list[Word]
    partial: bool


@dataclass(slots=True)
class _Strip:
    """One stretch of writing. The corners run clockwise from the top left. ``shapes`` counts its letters by eye."""

    text: str
    confidence: float
    corners: list[list[float]]
    shapes: int
    stroke: float

    @property
    def legible(self) -> bool:
        """The model skips letters that it does not know, and is confident of the rest."""
        # A Chinese or Japanese character may be several shapes.
        letters = sum(3 if letter > "\u2e7f" else 1 for letter in self.text.replace(" ", ""))
        complete = (self.confidence >= _SURE and self.shapes < 2 * letters + 4) or self.shapes <= 1.15 * letters + 1
        needed = _SURE if _HALF_KNOWN.search(self.text) else _LEGIBLE_LINE if self.shapes > 12 else _LEGIBLE
        return bool(self.text) and self.confidence >= needed and complete

    @property
    def width(self) -> float:
        return math.dist(self.corners[0], self.corners[1])

    @property
    def height(self) -> float:
        return math.dist(self.corners[0], self.corners[3])


def ocr_available() -> bool:
    """Whether the ``ocr`` extra is installed. Does not import it."""
    return find_spec("rapidocr") is not None


def is_blank(picture: NDArray[Any]) -> bool:
    """Whether a grey picture shows no more than specks and rules. Letters have edges both ways."""
    marks = abs(picture.astype("int16") - int(picture.mean())) > 48
    across, down = marks[:, 1:] != marks[:, :-1], marks[1:] != marks[:-1]
    return bool(min(across.sum(), down.sum()) < _FEWEST_EDGES)


def shows_lines(picture: NDArray[Any]) -> bool:
    """Whether a grey picture is mostly paper with lines of writing, unlike a photo or a chart."""
    ink = picture < 170
    written = (ink[:, 1:] != ink[:, :-1]).sum(axis=1) > 40
    lines = (written[1:] & ~written[:-1]).sum()
    return bool(ink.size and ink.mean() < 0.25 and lines >= 4 and written.mean() > 0.12)


def recognise(picture: NDArray[Any]) -> Recognised:
    """The words in a grey picture, whichever way up it was scanned."""
    with _LOCK:
        found, _ = _read_upright(picture)
    strips = [strip for strip in found if strip.legible]
    missed = sum(strip.shapes for strip in found if not strip.legible and strip.shapes >= _FEWEST_SHAPES)
    # What looks legible amid a foreign script is mostly letters that resemble Latin ones.
    if missed > sum(strip.shapes for strip in strips):
        strips = [strip for strip in strips if strip.confidence >= _SURE and len(strip.text) >= 20]
    partial = missed > 0 or any(_HALF_KNOWN.search(strip.text) for strip in strips)
    return Recognised(_place(strips) if strips else [], partial)


def characters(picture: NDArray[Any]) -> Iterator[tuple[str, tuple[float, ...]]]:
    """Each with its left, top, right and bottom in the picture as it is given, spread evenly over its line."""
    import numpy as np

    with _LOCK:
        strips, turns = _read_upright(picture)
    height, width = picture.shape
    for strip in strips:
        x, y = np.array(strip.corners).T
        corners = np.array([(x, y), (width - y, x), (width - x, height - y), (y, height - x)][turns]).T
        for index, character in enumerate(strip.text):
            shares = np.array([[index], [index + 1]]) / len(strip.text)
            own = np.vstack([corners[a] + shares * (corners[b] - corners[a]) for a, b in _TOP_AND_BOTTOM])
            yield character, (*own.min(axis=0).tolist(), *own.max(axis=0).tolist())
        yield " ", (0, 0, 0, 0)


def _place(strips: list[_Strip]) -> list[Word]:
    long = [strip for strip in strips if len(strip.text) >= 20] or strips
    skew = median(_slope(strip) for strip in long)
    height = median(strip.height for strip in long)
    pitch = median(strip.width / len(strip.text) for strip in long)
    stroke = median(strip.stroke for strip in long)
    words = []
    for strip in strips:
        # A box's height is noisy, so text counts as larger only if its letters are wider too.
        ratio = min(strip.height / height, strip.width / len(strip.text) / pitch)
        bold = len(strip.text) > 3 and strip.stroke > 1.25 * stroke
        font = Font(_BODY_SIZE * (2 if ratio > 1.7 else 1.4 if ratio > 1.3 else 1), bold)
        words += _words(strip, font, skew, _BODY_SIZE / (0.85 * height))
    return words


def _read_upright(picture: NDArray[Any]) -> tuple[list[_Strip], int]:
    """And by how many quarters the picture was turned to the left."""
    strips, turns = _read(picture), 0
    if 2 * sum(strip.height > 2 * strip.width for strip in strips) > len(strips):
        picture = picture.T[::-1]
        strips, turns = _read(picture), 1
    if strips and _confidence(strips) < _CONFIDENT:
        return max((strips, turns), (_read(picture[::-1, ::-1]), turns + 2), key=lambda it: _confidence(it[0]))
    return strips, turns


def _confidence(strips: list[_Strip]) -> float:
    length = sum(strip.width for strip in strips)
    return sum(strip.confidence * strip.width for strip in strips if strip.text) / max(length, 1)


def _read(picture: NDArray[Any]) -> list[_Strip]:
    try:
        # Calling the engine itself would drop the lines in which it read nothing.
        engine = _engine()
        lines, _, read, patches = engine.run_ocr_steps(*engine.preprocess_img(engine.load_img(picture.copy())))
    except Exception as error:  # RapidOCR, OpenCV and ONNX Runtime share no base error.
        raise OcrError(str(error) or type(error).__name__) from error
    if lines.boxes is None or read.txts is None:
        return []
    found = zip(read.txts, read.scores, lines.boxes, map(_ink, patches), strict=True)
    return [
        _Strip(text.strip(), float(score), box.tolist(), _shape_count(ink), _stroke_width(ink))
        for text, score, box, ink in found
    ]


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import rapidocr

    settings: dict[str, object] = {
        "Global.log_level": "critical",
        "Global.text_score": 0.0,
        "Global.max_side_len": 4000,
        # The per-line classifier turns some upright lines over, so whole pages are turned instead.
        "Global.use_cls": False,
        "Rec.rec_batch_num": 1,
        # Finding lines needs fewer pixels than reading them, and is what takes the memory.
        "Det.limit_type": "max",
        "Det.limit_side_len": 1400,
        # Idle threads spin, which doubles the cost when the cores are busy.
        "EngineConfig.onnxruntime.intra_op_num_threads": max(1, min(4, (os.cpu_count() or 1) // 2)),
    }
    # Naming the wheel's own models keeps RapidOCR from ever downloading one.
    for step in ("Det", "Cls", "Rec"):
        models = sorted((Path(rapidocr.__file__).parent / "models").glob(f"*_{step.lower()}_*.onnx"))
        if not models:
            raise FileNotFoundError("RapidOCR's bundled models are missing")
        settings[f"{step}.model_path"] = str(models[-1])
    return rapidocr.RapidOCR(params=settings)


def _slope(strip: _Strip) -> float:
    (x0, y0), (x1, y1) = strip.corners[:2]
    return math.atan2(y1 - y0, x1 - x0)


def _ink(patch: NDArray[Any]) -> NDArray[Any]:
    dark: NDArray[Any] = patch[:, :, 0] < (int(patch.min()) + int(patch.max())) / 2
    return dark if dark.mean() < 0.5 else ~dark


def _shape_count(ink: NDArray[Any]) -> int:
    """How many separate shapes stand in a line. Dots and dashes are too flat to count."""
    band = ink[len(ink) * 15 // 100 : len(ink) * 75 // 100 + 1]
    heights = band.sum(axis=0)
    tall = "".join(" " if not height else "|" if height > 0.25 * len(band) else "." for height in heights)
    return sum("|" in shape for shape in tall.split())


def _stroke_width(ink: NDArray[Any]) -> float:
    """The ink's area over its outline, which is larger in bold type."""
    return float(ink.sum() / max(1, (ink[:, 1:] != ink[:, :-1]).sum()))


def _words(strip: _Strip, font: Font, skew: float, scale: float) -> list[Word]:
    """Spread a strip's words evenly over its width, with the page's skew taken out."""
    centre_x, centre_y = (sum(values) / 4 for values in zip(*strip.corners, strict=True))
    x = (centre_x * math.cos(skew) + centre_y * math.sin(skew)) * scale
    y = (centre_y * math.cos(skew) - centre_x * math.sin(skew)) * scale + 0.3 * font.size
    # The detector pads its boxes.
    width = max(strip.width - 0.3 * strip.height, strip.width / 2) * scale
    left, step = x - width / 2, width / len(strip.text)
    overhang = max(0.0, step - 0.25 * font.size) / 2
    words = [
        Word(clean_word(word[0]), left + word.start() * step, left + word.end() * step, y, font)
        for word in re.finditer(r"\S+", strip.text)
    ]
    for word in words[1:]:
        word.x0 -= 2 * overhang
    return [word for word in words if word.text]
