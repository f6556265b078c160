"""The lines and small figures that are drawn on a page."""

import ctypes
from collections.abc import Iterator
from ctypes import c_int, c_void_p
from itertools import repeat
from typing import Any, Literal, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from tedder.documents.pdf.calls import address, unchecked
from tedder.documents.pdf.geometry import Area, Box, Ruling, area_of

_THIN = 3.2
_LARGEST_FIGURE = 22
_MAX_NESTING = 4
_MAX_POINTS = 200

_page_object = unchecked(pdfium.FPDFPage_GetObject, c_void_p, c_void_p, c_int)
_form_object = unchecked(pdfium.FPDFFormObj_GetObject, c_void_p, c_void_p, ctypes.c_ulong)
_object_type = unchecked(pdfium.FPDFPageObj_GetType, c_int, c_void_p)
_bounds = unchecked(pdfium.FPDFPageObj_GetBounds, c_int, *[c_void_p] * 5)
_draw_mode = unchecked(pdfium.FPDFPath_GetDrawMode, c_int, *[c_void_p] * 3)


class Figure(NamedTuple):
    """A shape about as large as a letter. Use it only while its page is open."""

    area: Area
    path: int

    @property
    def is_stroked(self) -> bool:
        return _is_stroked(self.path)

    @property
    def is_light(self) -> bool:
        """Whether it is filled with white, or not at all."""
        filled, colour = c_int(), [ctypes.c_uint() for _ in range(4)]
        pdfium.FPDFPath_GetDrawMode(_object(self.path), filled, c_int())
        pdfium.FPDFPageObj_GetFillColor(_object(self.path), *colour)
        return not filled.value or min(part.value for part in colour[:3]) > 220

    def outline(self) -> Literal["square", "round"] | None:
        """Which of the two it is, if an upright square or a circle. Their points all lie near their bounds."""
        path, x, y = _object(self.path), ctypes.c_float(), ctypes.c_float()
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
        objects = map(_page_object, repeat(address(page.raw)), range(pdfium.FPDFPage_CountObjects(page)))
        for path, box in _paths(list(objects), _MAX_NESTING):
            x0, top, x1, bottom = area = area_of(box, angle)
            width, height = x1 - x0, bottom - top
            if height <= _THIN:
                if width > _THIN:
                    self.ruling.rules.append(area)
            elif width <= _THIN:
                self.ruling.walls.append(area)
            elif max(width, height) <= _LARGEST_FIGURE:
                self.figures.append(Figure(area, path))
            elif _is_stroked(path) and pdfium.FPDFPath_CountSegments(_object(path)) == 5:
                self.ruling.walls += [area._replace(x1=x0), area._replace(x0=x1)]
                self.ruling.rules += [area._replace(bottom=top), area._replace(top=bottom)]


def _paths(objects: list[int], depth: int) -> Iterator[tuple[int, Box]]:
    sides = (ctypes.c_float * 4)()
    places = [ctypes.addressof(sides) + 4 * index for index in range(4)]
    for item, kind in zip(objects, map(_object_type, objects), strict=True):
        if kind == pdfium.FPDF_PAGEOBJ_TEXT:
            continue
        if kind == pdfium.FPDF_PAGEOBJ_PATH and _bounds(item, *places):
            yield item, (sides[0], sides[1], sides[2], sides[3])
        elif kind == pdfium.FPDF_PAGEOBJ_FORM and depth:
            raw = pdfium.FS_MATRIX()
            pdfium.FPDFPageObj_GetMatrix(_object(item), raw)
            matrix = pypdfium2.PdfMatrix.from_raw(raw)
            inner = map(_form_object, repeat(item), range(pdfium.FPDFFormObj_CountObjects(_object(item))))
            yield from ((path, matrix.on_rect(*box)) for path, box in _paths(list(inner), depth - 1))


def _is_stroked(path: int) -> bool:
    stroked = c_int()
    _draw_mode(path, ctypes.byref(c_int()), ctypes.byref(stroked))
    return bool(stroked.value)


def _object(item: int) -> Any:
    return ctypes.cast(item, pdfium.FPDF_PAGEOBJECT)
