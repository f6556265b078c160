"""What was added on top of a page: comments, stamps, strikes and the values of a form's fields."""

import re
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from tedder.documents.pdf.calls import string
from tedder.documents.pdf.geometry import Area, Comment, Font, Word, area_of
from tedder.documents.runs import TICKED, UNTICKED

_BOXES = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED = (pdfium.FPDF_FORMFIELD_TEXTFIELD, pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)
_WORDLESS = (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP)
_NOMINAL_SIZE = 10.0


class Form:
    """A document's form. Close it before the document."""

    def __init__(self, pdf: pypdfium2.PdfDocument) -> None:
        # PdfDocument.init_forms would log a complaint about every form that also has an XFA version.
        self._config = pdfium.FPDF_FORMFILLINFO(version=2)
        self._handle = pdfium.FPDFDOC_InitFormFillEnvironment(pdf, self._config) if pdf.get_formtype() else None

    def close(self) -> None:
        if self._handle:
            pdfium.FPDFDOC_ExitFormFillEnvironment(self._handle)

    def value(self, widget: Any) -> str:
        kind = pdfium.FPDFAnnot_GetFormFieldType(self._handle, widget) if self._handle else None
        if kind in _BOXES:
            return UNTICKED if _entry(widget, b"AS") in ("", "Off") else TICKED
        return string(pdfium.FPDFAnnot_GetFormFieldValue, self._handle, widget) if kind in _TYPED else ""


class Annotations:
    """Those of one page, whose words run at ``angle``.

    ``values`` has each field as one word at the field's place, so that it is read beside its label.
    """

    def __init__(self, page: pypdfium2.PdfPage, form: Form, angle: int) -> None:
        self.values: list[Word] = []
        self.fields: list[Area] = []
        self.comments: list[Comment] = []
        self.strikes: list[Area] = []
        self._form, self._angle = form, angle
        for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
            annotation, rect = pdfium.FPDFPage_GetAnnot(page, index), pdfium.FS_RECTF()
            kind = pdfium.FPDFAnnot_GetSubtype(annotation)
            hidden = pdfium.FPDFAnnot_GetFlags(annotation) & pdfium.FPDF_ANNOT_FLAG_HIDDEN
            if kind not in _WORDLESS and not hidden and pdfium.FPDFAnnot_GetRect(annotation, rect):
                self._add(annotation, kind, self._area([rect.left, rect.right], [rect.bottom, rect.top]))
            pdfium.FPDFPage_CloseAnnot(annotation)

    def _add(self, annotation: Any, kind: int, area: Area) -> None:
        if kind == pdfium.FPDF_ANNOT_WIDGET:
            self.fields.append(area)
            if text := self._form.value(annotation):
                baseline = min(area.y + 3, area.top + 1.4 * _NOMINAL_SIZE)
                right = min(area.x1, area.x0 + max(2, len(text)) * _NOMINAL_SIZE / 2)
                self.values.append(Word(text, area.x0, right, baseline, Font(_NOMINAL_SIZE)))
            return
        marked = self._marked(annotation) or [area]
        if kind == pdfium.FPDF_ANNOT_STRIKEOUT:
            self.strikes += [each._replace(top=each.y, bottom=each.y) for each in marked]
        text, label = _entry(annotation, b"Contents"), "Comment"
        if kind == pdfium.FPDF_ANNOT_STAMP:
            name = re.fullmatch(r"(?:SB|SH)?((?:[A-Z][a-z]+)+)", _entry(annotation, b"Name"))
            text, label = text or (" ".join(re.findall("[A-Z][a-z]+", name[1])) if name else ""), "Stamp"
        text = text or " ".join(re.sub("<[^<>]*>", " ", _entry(annotation, b"RC")).split())
        if text:
            author = _entry(annotation, b"T")
            opening = f"{label} by {author}" if author else label
            self.comments.append(Comment(f"{opening}: {text}", marked[0].x, marked[0].y))

    def _marked(self, annotation: Any) -> list[Area]:
        """Each line of text that a highlight or a strike covers."""
        areas, quad = [], pdfium.FS_QUADPOINTSF()
        for index in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
            if pdfium.FPDFAnnot_GetAttachmentPoints(annotation, index, quad):
                areas.append(self._area([quad.x1, quad.x2, quad.x3, quad.x4], [quad.y1, quad.y2, quad.y3, quad.y4]))
        return areas

    def _area(self, xs: list[float], ys: list[float]) -> Area:
        return area_of((min(xs), min(ys), max(xs), max(ys)), self._angle)


def _entry(annotation: Any, key: bytes) -> str:
    return string(pdfium.FPDFAnnot_GetStringValue, annotation, key)
