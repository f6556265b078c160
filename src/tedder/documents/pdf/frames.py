"""An image file, seen as scanned pages."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tedder.core.errors import UnreadableError
from tedder.documents.pdf.rendering import bounded_scale
from tedder.documents.pdf.source import DamagedPageError, PageText

_MAX_PIXELS = 120_000_000


class Frames:
    """The pages of a TIFF, or any other image as one page. Needs Pillow, which the ``ocr`` extra brings."""

    def __init__(self, data: bytes) -> None:
        from PIL import Image

        try:
            self._image = Image.open(io.BytesIO(data))
            self.page_count: int = getattr(self._image, "n_frames", 1) if self._image.format == "TIFF" else 1
        except Image.DecompressionBombError as error:
            raise UnreadableError("The image has too many pixels to read. Save a smaller copy.") from error
        except (OSError, ValueError, TypeError, SyntaxError) as error:
            raise UnreadableError("The image is corrupt or of an unknown kind. Save it as PNG or JPEG.") from error

    def text(self, number: int) -> PageText:
        return PageText(needs_ocr=True)

    def picture(self, number: int) -> NDArray[Any]:
        """The page in grey on white, upright and at a bounded size."""
        from PIL import Image, ImageOps

        try:
            self._image.seek(number - 1)
            if self._image.width * self._image.height > _MAX_PIXELS:
                raise UnreadableError("The image has too many pixels to read. Save a smaller copy.")
            frame = ImageOps.exif_transpose(self._image)
            if frame.mode.startswith("I;16"):
                frame = Image.fromarray((np.asarray(frame) >> 8).astype(np.uint8))
            if frame.has_transparency_data:
                frame = Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame.convert("RGBA"))
            scale = bounded_scale(frame.size, 1)
            return np.array(frame.convert("L").resize([max(1, round(side * scale)) for side in frame.size]))
        except (OSError, ValueError, EOFError, SyntaxError) as error:
            raise DamagedPageError from error
