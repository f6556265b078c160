"""What only a page's pixels can tell. The caller holds the lock ``PDFIUM``."""

from contextlib import closing
from typing import Any

import numpy as np
import pypdfium2
from numpy.typing import NDArray

from tedder.documents.pdf.geometry import Area, Box, Word, area_of
from tedder.documents.pdf.ocr import shows_lines

SCAN_SCALE = 200 / 72
_MAX_PIXELS = 5_000_000
_MAX_SIDE_PIXELS = 4000
# Smaller pictures, as a share of the page, are logos and figures.
_SMALLEST_INSERT = 0.12


def bounded_scale(size: tuple[float, float], wanted: float) -> float:
    """Pixels per unit. Small pages are enlarged: they are often scans that state a wrong resolution."""
    width, height = max(size[0], 1), max(size[1], 1)
    wanted = max(wanted, 1200 / max(width, height))
    return float(min(wanted, (_MAX_PIXELS / (width * height)) ** 0.5, _MAX_SIDE_PIXELS / max(width, height)))


def patches(page: pypdfium2.PdfPage, boxes: list[Box], scale: float) -> list[NDArray[Any]]:
    """Parts of the page in grey, turned as the page is shown."""
    if not boxes:
        return []
    found = []
    with closing(page.render(scale=bounded_scale(page.get_size(), scale), grayscale=True)) as bitmap:
        pixels, to_pixels = bitmap.to_numpy().reshape(bitmap.height, bitmap.width), bitmap.get_posconv(page).to_bitmap
        for left, bottom, right, top in boxes:
            (x0, x1), (y0, y1) = map(sorted, zip(to_pixels(left, bottom), to_pixels(right, top), strict=True))
            found.append(pixels[max(0, y0) : max(0, y1), max(0, x0) : max(0, x1)].copy())
    return found


def shown(page: pypdfium2.PdfPage, rules: list[Area], angle: int) -> list[Area]:
    """The rules that can be seen: one may be clipped, painted over or in the colour of its background."""

    def has_line(patch: NDArray[Any]) -> bool:
        patch = patch.T if (angle - page.get_rotation()) % 180 else patch
        inked = abs(patch - np.median(patch)) > 30
        return bool(inked[len(patch) * 3 // 10 : len(patch) * 7 // 10 + 1].mean(axis=1).max() > 0.9)

    # Turning an area by the same angle once more gives back its box.
    around = patches(page, [area_of((rule.x0, rule.y - 5, rule.x1, rule.y + 5), angle) for rule in rules], 2)
    return [rule for rule, patch in zip(rules, around, strict=True) if patch.size and has_line(patch)]


def written_pictures(page: pypdfium2.PdfPage, boxes: list[Box], words: list[Word], angle: int) -> list[NDArray[Any]]:
    """The large pictures that show lines of writing, other than the backgrounds of ``words``."""

    def is_insert(box: Box) -> bool:
        x0, top, x1, bottom = area_of(box, angle)
        is_large = (x1 - x0) * (bottom - top) > _SMALLEST_INSERT * page.get_width() * page.get_height()
        return is_large and not any(x0 < word.x0 < x1 and top < word.y < bottom for word in words)

    inserts = patches(page, list(filter(is_insert, dict.fromkeys(boxes))), SCAN_SCALE)
    return [patch for patch in inserts if patch.size and shows_lines(patch)]
