"""Read and write the files that users name."""

import os
import stat
from pathlib import Path

from tedder.core.drafts import draft_beside
from tedder.core.errors import UsageError
from tedder.documents.encoding import decode
from tedder.documents.limits import MEGABYTE

LARGEST_MB = 200


def read_text(path: Path) -> str:
    return decoded(read_bytes(path), str(path))


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe.
            data = b"" if size > LARGEST_MB * MEGABYTE else file.read(LARGEST_MB * MEGABYTE + 1)
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot read {path}: {getattr(error, 'strerror', error)}. Check the path.") from error
    if max(size, len(data)) > LARGEST_MB * MEGABYTE:
        raise UsageError(f"{path} is larger than {LARGEST_MB} MB. Split it.")
    return data


def decoded(data: bytes, name: str) -> str:
    """In any encoding that a spreadsheet or an editor saves."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UsageError(f"{name} is a workbook or an archive. Save it as CSV.")
    return decode(data)


def require_new(path: Path, overwrite: bool) -> None:
    """Before any work or money is spent."""
    if os.path.lexists(path) and not overwrite:
        raise UsageError(f"{path} exists already. Choose another name, or give --overwrite.")
    if path.is_dir() or not path.absolute().parent.is_dir():
        raise UsageError(f"Cannot write {path}: it is a folder, or its folder does not exist. Choose another place.")


def write_text(path: Path, text: str, is_private: bool = False) -> None:
    """A file appears whole or not at all. One that it replaces keeps its mode, unless this is private."""
    data, target = text.encode("utf-8", "replace"), Path(os.path.realpath(path))
    draft = draft_beside(target)
    try:
        if path.exists() and not path.is_file():  # Such as /dev/stdout.
            path.write_bytes(data)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(0o600 if is_private else stat.S_IMODE(target.stat().st_mode) if target.exists() else 0o666)
        draft.write_bytes(data)
        draft.replace(target)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
    finally:
        if os.path.lexists(draft):
            draft.unlink()
