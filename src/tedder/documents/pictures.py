"""Images. OCR takes seconds, so one that nobody named is read only if it looks like a page."""

import io

from tedder.core.errors import UnreadableError
from tedder.documents.document import Document
from tedder.documents.pdf import read_image
from tedder.documents.pdf.ocr import ocr_available
from tedder.documents.raw import RawFile

_SMALLEST_SIDE = 200
_THUMBNAIL = (64, 64)


def read_picture(raw: RawFile) -> Document:
    if raw.depth and ocr_available():
        if raw.allowance.pictures >= raw.limits.max_pictures:
            raise UnreadableError(f"it is one of over {raw.limits.max_pictures} images; raise max_pictures")
        if not may_show_text(raw.data):
            raise UnreadableError("the image is a photo or an icon; if it shows text, save it as a file and add that")
        raw.allowance.pictures += 1
    return read_image(raw.data)


def may_show_text(data: bytes) -> bool:
    """Whether much of it is paper, or one flat colour as on a screen. A broken image is left for OCR to name."""
    import numpy as np
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data)) as image:
            if max(image.size) < _SMALLEST_SIDE:
                return False
            image.thumbnail(_THUMBNAIL, Image.Resampling.NEAREST)
            pixels = np.asarray(image.convert("RGB"), np.int16).reshape(-1, 3)
    except Exception:  # Pillow's decoders share no base error.
        return True
    is_paper = (pixels.min(axis=1) > 140) & (np.ptp(pixels, axis=1) < 45)
    flat = np.unique(pixels // 4, axis=0, return_counts=True)[1].max()
    return bool(is_paper.mean() > 0.25 or flat > 0.4 * len(pixels))
