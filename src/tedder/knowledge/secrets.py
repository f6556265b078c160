"""Tell the files and folders that hold keys and passwords, or a program's own copies, from those that people mean."""

import os
from pathlib import Path

from tedder.documents.unwanted import OF_AN_ENVIRONMENT, SNIFFED_BYTES, may_be_secret


def reason_to_skip(path: Path, is_folder: bool) -> str | None:
    """A link is judged by its target too."""
    if is_folder:
        is_environment = any(os.path.lexists(path / name) for name in OF_AN_ENVIRONMENT)
        return "It is a Python environment. To add it anyway, name it." if is_environment else None
    names = {path.name, Path(os.path.realpath(path)).name} if path.is_symlink() else {path.name}
    start = _start_of(path)
    if any(may_be_secret(name, start) for name in names):
        return "It may hold keys or passwords. To add it anyway, name it."
    return None


def _start_of(path: Path) -> bytes:
    try:
        if not path.is_file():
            return b""
        with path.open("rb", buffering=0) as file:
            return file.read(SNIFFED_BYTES)
    except OSError:
        return b""
