"""A file is written under a hidden name beside its place, and renamed once it is whole."""

import secrets
import time
from contextlib import suppress
from pathlib import Path

ABANDONED_AFTER_SECONDS = 86_400
_NAME = ".tedder-" + "[0-9a-f]" * 8


def draft_beside(target: Path) -> Path:
    """An unused name. The drafts that killed writers left in that folder are cleared."""
    with suppress(OSError):
        for pattern in (_NAME, f"{_NAME}-wal", f"{_NAME}-shm"):
            for old in target.parent.glob(pattern):
                if old.lstat().st_mtime < time.time() - ABANDONED_AFTER_SECONDS:
                    old.unlink()
    return target.with_name(f".tedder-{secrets.token_hex(4)}")
