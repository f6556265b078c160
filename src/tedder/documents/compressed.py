"""Unpack a single file that is compressed with gzip, bzip2 or xz, as rotated logs and manuals are."""

import io
import re
from dataclasses import replace
from importlib import import_module

from tedder.core.errors import UnreadableError
from tedder.core.regex import regex
from tedder.documents.limits import MEGABYTE
from tedder.documents.raw import RawFile, damaged
from tedder.documents.signatures import TAR

_MODULES = {rb"\x1f\x8b": "gzip", rb"BZh\d1AY": "bz2", rb"\xfd7zXZ": "lzma"}
_ENDING = regex(r"\.(?:gz|bz2|xz)$", re.IGNORECASE)


def unpacked(raw: RawFile) -> RawFile:
    """The file inside, or the file itself if it is not compressed. Only one layer is taken off."""
    module = next((name for signature, name in _MODULES.items() if re.match(signature, raw.data)), None)
    if module is None:
        return raw
    pieces: list[bytes] = []
    size = 0
    try:
        with import_module(module).open(io.BytesIO(raw.data)) as stream:
            while piece := stream.read(MEGABYTE):
                raw.allowance.spend(len(piece))
                pieces.append(piece)
                size += len(piece)
                if size > raw.limits.max_file_mb * MEGABYTE and not TAR.match(pieces[0]):
                    limit = raw.limits.max_file_mb
                    raise UnreadableError(f"it unpacks to more than {limit} MB; split it, or raise max_file_mb")
    except (EOFError, OSError) as error:
        raise damaged("its compressed data is cut off or broken") from error
    if not pieces:
        raise UnreadableError("the file is empty once unpacked; check that it is the right file")
    return replace(raw, data=b"".join(pieces), name=_ENDING.sub("", raw.name))
