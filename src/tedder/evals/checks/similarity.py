"""Closeness in meaning to the known good answers."""

import base64

import numpy as np

from tedder.core.errors import UsageError
from tedder.evals.case import Case
from tedder.models.embedder import Embedder
from tedder.models.local import LocalModels
from tedder.search.semantic import STORED
from tedder.text.language import detect_language


def embedder_for(case: Case, models: LocalModels) -> Embedder | None:
    return models.embedder(detect_language(case.question))


def packed(embedder: Embedder, text: str) -> str:
    return base64.b64encode(embedder.embed([text])[0].astype(STORED).tobytes()).decode()


def similarity(case: Case, answer: str, models: LocalModels) -> float:
    """The cosine to the nearest. A reference's stored embedding serves if the embedder is the same."""
    embedder = embedder_for(case, models)
    if embedder is None:
        raise UsageError(" ".join(["The check similarity needs the setting embedder.", *models.problems.values()]))
    stored = {each.answer: each.embedding for each in case.references if each.embedder == embedder.name}
    good = [base64.b64decode(stored.get(text) or packed(embedder, text)) for text in case.good_answers]
    given = embedder.embed([answer])[0]
    return min(1.0, max(float(np.frombuffer(each, STORED).astype(np.float32) @ given) for each in good))
