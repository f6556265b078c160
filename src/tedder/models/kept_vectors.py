"""The vectors of texts that ship with Tedder, kept on disk because embedding them takes a second or more."""

import hashlib
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tedder.models.weights import Floats

if TYPE_CHECKING:
    from tedder.models.embedder import Embedder


def kept_vectors(embedder: "Embedder", texts: Sequence[str], width: int, prefix: Path) -> Floats:
    """Never for a user's text, which must not reach the cache. A file that is damaged or unwritable does no harm."""
    digest = hashlib.sha256("\n".join([embedder.name, *texts]).encode()).hexdigest()[:16]
    path = Path(f"{prefix}-{digest}.f32")
    with suppress(OSError, ValueError):
        return np.frombuffer(path.read_bytes(), dtype=np.float32).reshape(len(texts), width)
    vectors = embedder.embed(texts).astype(np.float32)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch, path.name)
            draft.write_bytes(vectors.tobytes())
            draft.replace(path)
    return vectors
