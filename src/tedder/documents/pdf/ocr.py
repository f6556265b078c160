"""Text from the picture of a page, through the optional ``ocr`` extra."""

from importlib.util import find_spec


def ocr_available() -> bool:
    """Whether the ``ocr`` extra is installed. Does not import it."""
    return find_spec("rapidocr") is not None
