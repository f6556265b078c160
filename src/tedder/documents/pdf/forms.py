"""The values typed into a form's fields, which are no part of the text layer."""

import ctypes
from collections.abc import Callable

import pypdfium2
import pypdfium2.raw as pdfium

from tedder.documents.pdf.characters import clean_word
from tedder.documents.pdf.geometry import Font, Word

_TICKED = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED = (pdfium.FPDF_FORMFIELD_TEXTFIELD, pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)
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

    def values(self, page: pypdfium2.PdfPage) -> list[Word]:
        """Each filled field as one word at the field's place, so that it is read beside its label."""
        words = []
        for index in range(pdfium.FPDFPage_GetAnnotCount(page) if self._handle else 0):
            annotation = pdfium.FPDFPage_GetAnnot(page, index)
            rect = pdfium.FS_RECTF()
            text = self._value(annotation)
            if text and pdfium.FPDFAnnot_GetRect(annotation, rect):
                baseline = max((rect.top + rect.bottom) / 2 - 3, rect.top - 1.4 * _NOMINAL_SIZE)
                right = min(rect.right, rect.left + len(text) * _NOMINAL_SIZE / 2)
                words.append(Word(text, rect.left, right, -baseline, Font(_NOMINAL_SIZE)))
            pdfium.FPDFPage_CloseAnnot(annotation)
        return words

    def _value(self, annotation: object) -> str:
        kind = pdfium.FPDFAnnot_GetFormFieldType(self._handle, annotation)
        if kind in _TICKED:
            return "" if _string(pdfium.FPDFAnnot_GetStringValue, annotation, b"AS") in ("", "Off") else "[x]"
        return _string(pdfium.FPDFAnnot_GetFormFieldValue, self._handle, annotation) if kind in _TYPED else ""


def _string(getter: Callable[..., int], *arguments: object) -> str:
    length = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (length // 2))()
    getter(*arguments, buffer, length)
    return " ".join(filter(None, map(clean_word, bytes(buffer).decode("utf-16-le", "ignore").split())))
