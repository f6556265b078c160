"""Choose the images in folders and archives that are worth seconds of OCR each."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from tedder.core import advice
from tedder.core.errors import UnreadableError
from tedder.knowledge.folders import Listing

ENDINGS = {f".{each}" for each in "png jpg jpeg tif tiff webp bmp gif heic avif".split()}
NOT_READ = "not read by OCR:"


def thin_out(listing: Listing, most: int, is_stored: Callable[[Path], bool], read: Callable[[Path], bytes]) -> None:
    """The folders with the fewest images are read, up to ``most`` images. One that is mostly stored is kept whole."""
    folders: dict[Path, list[Path]] = defaultdict(list)
    for path in (each for each in listing.files if each.suffix.lower() in ENDINGS):
        folders[path.parent].append(path)
    left_out: set[Path] = set()
    for folder, pictures in sorted(folders.items(), key=lambda each: len(each[1])):
        most -= len(pictures)
        new = [path for path in pictures if not is_stored(path)]
        if 2 * len(new) <= len(pictures):
            continue
        unread, reason = _unread(new, most >= 0, read)
        if unread:
            left_out.update(unread)
            count = f"{len(unread):,} images in it were" if len(unread) > 1 else "The image was"
            listing.skipped[folder if len(unread) > 1 else unread[0]] = f"{count} {NOT_READ} {reason}"
    listing.files = [path for path in listing.files if path not in left_out]


def _unread(pictures: list[Path], has_room: bool, read: Callable[[Path], bytes]) -> tuple[list[Path], str]:
    from tedder.documents.pdf.ocr import ocr_available
    from tedder.documents.pictures import may_show_text

    def is_photo(path: Path) -> bool:
        try:
            return not may_show_text(read(path))
        except UnreadableError:
            return False

    if not ocr_available():
        return pictures, f"images need the `ocr` extra {advice.INSTALL_EXTRA.format('ocr')}."
    if not has_room:
        return pictures, f"there are too many. {advice.ADD_SOME_PICTURES} or raise max_pictures."
    photos = list(filter(is_photo, pictures))
    # Among scans, one that looks like a photo is more likely a scan too.
    return photos if 2 * len(photos) >= len(pictures) else [], f"photos and icons are skipped. {advice.ADD_PICTURES}"
