"""Words from the picture of a page, through the optional ``ocr`` extra."""

from __future__ import annotations

import math
import os
import re
import threading
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Any

from tedder.documents.pdf.characters import clean_word
from tedder.documents.pdf.geometry import Font, Word

if TYPE_CHECKING:
    from numpy.typing import NDArray

_LOCK = threading.Lock()
_LEGIBLE, _CONFIDENT = 0.6, 0.88
# Layout works in points, so a scan is scaled until its body text has this size.
_BODY_SIZE = 10.0
_FEWEST_EDGES = 200


class OcrError(Exception):
    """The extra is installed but does not work."""


@dataclass(slots=True)
class _Strip:
    """One recognised stretch of text. The corners run clockwise from the top left."""

    text: str
    confidence: float
    corners: list[list[float]]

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


def recognise(picture: NDArray[Any]) -> list[Word]:
    """The words in a grey picture, whichever way up it was scanned."""
    with _LOCK:
        picture, strips = _read_upright(picture)
    strips = [strip for strip in strips if strip.confidence >= _LEGIBLE]
    if not strips:
        return []
    long = [strip for strip in strips if len(strip.text) >= 20] or strips
    skew = median(_slope(strip) for strip in long)
    height = median(strip.height for strip in long)
    pitch = median(strip.width / len(strip.text) for strip in long)
    stroke = median(_stroke_width(picture, strip) for strip in long)
    words = []
    for strip in strips:
        # A box's height is noisy, so text counts as larger only if its letters are wider too.
        ratio = min(strip.height / height, strip.width / len(strip.text) / pitch)
        bold = len(strip.text) > 3 and _stroke_width(picture, strip) > 1.25 * stroke
        font = Font(_BODY_SIZE * (2 if ratio > 1.7 else 1.4 if ratio > 1.3 else 1), bold)
        words += _words(strip, font, skew, _BODY_SIZE / (0.85 * height))
    return words


def _read_upright(picture: NDArray[Any]) -> tuple[NDArray[Any], list[_Strip]]:
    strips = _read(picture)
    if 2 * sum(strip.height > 2 * strip.width for strip in strips) > len(strips):
        picture = picture.T[::-1]
        strips = _read(picture)
    if strips and _confidence(strips) < _CONFIDENT:
        turned = _read(picture[::-1, ::-1])
        if _confidence(turned) > _confidence(strips):
            return picture[::-1, ::-1], turned
    return picture, strips


def _confidence(strips: list[_Strip]) -> float:
    length = sum(strip.width for strip in strips)
    return sum(strip.confidence * strip.width for strip in strips) / max(length, 1)


def _read(picture: NDArray[Any]) -> list[_Strip]:
    try:
        result = _engine()(picture.copy())
    except Exception as error:  # RapidOCR, OpenCV and ONNX Runtime share no base error.
        raise OcrError(str(error) or type(error).__name__) from error
    if getattr(result, "txts", None) is None or getattr(result, "boxes", None) is None:
        return []
    found = zip(result.txts, result.scores, result.boxes, strict=True)
    return [_Strip(text.strip(), float(score), box.tolist()) for text, score, box in found if text.strip()]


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


def _stroke_width(picture: NDArray[Any], strip: _Strip) -> float:
    """The ink's area over its outline, which is larger in bold type."""
    xs, ys = zip(*strip.corners, strict=True)
    patch = picture[max(0, int(min(ys))) : int(max(ys)) + 1, max(0, int(min(xs))) : int(max(xs)) + 1]
    if not patch.size:
        return 0.0
    ink = patch < (int(patch.min()) + int(patch.max())) / 2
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
