"""Vectors that are the same in every process, kept on disk because making them would delay its first answer."""

import hashlib
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tedder.models.weights import Floats

if TYPE_CHECKING:
    from tedder.models.embedder import Embedder


def kept_vectors(embedder: "Embedder", texts: Sequence[str], width: int, prefix: Path) -> Floats:
    """Never for a user's text, which must not reach the cache."""
    digest = hashlib.sha256("\n".join([embedder.name, *texts]).encode()).hexdigest()[:16]
    return kept(Path(f"{prefix}-{digest}.f32"), (len(texts), width), lambda: embedder.embed(texts))


def kept(path: Path, shape: tuple[int, ...], make: Callable[[], Floats]) -> Floats:
    """Mapped from the file, so processes share one copy. A file that is cut short or unwritable does no harm."""
    with suppress(OSError, ValueError):
        return np.asarray(np.memmap(path, np.float32, "r")).reshape(shape)
    vectors = make().astype(np.float32, copy=False)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch, path.name)
            draft.write_bytes(vectors.tobytes())
            draft.replace(path)
    return vectors
