"""The lines and small figures that are drawn on a page."""

import ctypes
from collections.abc import Callable, Iterator
from ctypes import c_int
from itertools import compress, repeat
from operator import sub
from typing import Any, Literal, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from tedder.documents.pdf.calls import unchecked
from tedder.documents.pdf.geometry import Area, Box, Ruling, area_of

_THIN = 3.2
_LARGEST_FIGURE = 22
_MAX_NESTING = 4
_MAX_POINTS = 200

_page_object = unchecked(pdfium.FPDFPage_GetObject, pdfium.FPDF_PAGEOBJECT)
_object_type = unchecked(pdfium.FPDFPageObj_GetType)
_bounds = unchecked(pdfium.FPDFPageObj_GetBounds)
_draw_mode = unchecked(pdfium.FPDFPath_GetDrawMode)


class Figure(NamedTuple):
    """A shape about as large as a letter. Use it only while its page is open."""

    area: Area
    path: Any

    @property
    def is_stroked(self) -> bool:
        return _is_stroked(self.path)

    @property
    def is_light(self) -> bool:
        """Whether it is filled with white, or not at all."""
        filled, colour = c_int(), [ctypes.c_uint() for _ in range(4)]
        pdfium.FPDFPath_GetDrawMode(self.path, filled, c_int())
        pdfium.FPDFPageObj_GetFillColor(self.path, *colour)
        return not filled.value or min(part.value for part in colour[:3]) > 220

    def outline(self) -> Literal["square", "round"] | None:
        """Which of the two it is, if an upright square or a circle. Their points all lie near their bounds."""
        path, x, y = self.path, ctypes.c_float(), ctypes.c_float()
        count = pdfium.FPDFPath_CountSegments(path)
        if not 4 <= count <= _MAX_POINTS:
            return None
        points, kinds = [], []
        for index in range(count):
            segment = pdfium.FPDFPath_GetPathSegment(path, index)
            pdfium.FPDFPathSegment_GetPoint(segment, x, y)
            points.append((x.value, y.value))
            kinds.append(pdfium.FPDFPathSegment_GetType(segment))
        (left, *_, right), (low, *_, high) = (sorted(values) for values in zip(*points, strict=True))
        side = right - left
        insets = [(min(x - left, right - x), min(y - low, high - y)) for x, y in points]
        steps = zip(points, points[1:], kinds[1:], strict=False)
        slants = (min(abs(a[0] - b[0]), abs(a[1] - b[1])) for a, b, kind in steps if kind == pdfium.FPDF_SEGMENT_LINETO)
        if max([*map(min, insets), *slants]) > 0.17 * side:
            return None
        return "round" if min(map(max, insets)) > 0.11 * side else "square"


class Shapes:
    """Those of one page, whose words run at ``angle``."""

    def __init__(self, page: pypdfium2.PdfPage, angle: int) -> None:
        self.ruling = Ruling()
        self.figures: list[Figure] = []
        self.pictures: list[Box] = []
        for path, kind, box in _drawn(page.raw, _page_object, pdfium.FPDFPage_CountObjects(page), _MAX_NESTING):
            x0, top, x1, bottom = area = area_of(box, angle)
            width, height = x1 - x0, bottom - top
            if kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                self.pictures.append(box)
            elif height <= _THIN:
                if width > _THIN:
                    self.ruling.rules.append(area)
            elif width <= _THIN:
                self.ruling.walls.append(area)
            elif max(width, height) <= _LARGEST_FIGURE:
                self.figures.append(Figure(area, path))
            elif _is_stroked(path) and pdfium.FPDFPath_CountSegments(path) == 5:
                self.ruling.walls += [area._replace(x1=x0), area._replace(x0=x1)]
                self.ruling.rules += [area._replace(bottom=top), area._replace(top=bottom)]


def _drawn(parent: Any, child: Callable[..., Any], count: int, depth: int) -> Iterator[tuple[Any, int, Box]]:
    """Each path and image, with its kind and its place on the page."""
    sides = (ctypes.c_float * 4)()
    places = [ctypes.byref(sides, 4 * index) for index in range(4)]
    # Nearly all are text, often a letter each, and are passed over without a step of Python.
    kinds = list(map(_object_type, map(child, repeat(parent), range(count))))
    for index in compress(range(count), map(sub, kinds, repeat(pdfium.FPDF_PAGEOBJ_TEXT))):
        item, kind = child(parent, index), kinds[index]
        if kind in (pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE) and _bounds(item, *places):
            yield item, kind, (sides[0], sides[1], sides[2], sides[3])
        elif kind == pdfium.FPDF_PAGEOBJ_FORM and depth:
            raw = pdfium.FS_MATRIX()
            pdfium.FPDFPageObj_GetMatrix(item, raw)
            matrix = pypdfium2.PdfMatrix.from_raw(raw)
            inner = _drawn(item, pdfium.FPDFFormObj_GetObject, pdfium.FPDFFormObj_CountObjects(item), depth - 1)
            yield from ((each, own, matrix.on_rect(*box)) for each, own, box in inner)


def _is_stroked(path: Any) -> bool:
    stroked = c_int()
    _draw_mode(path, ctypes.byref(c_int()), ctypes.byref(stroked))
    return bool(stroked.value)
