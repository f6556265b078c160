"""How well a target's ranked passages cover the sources that a case expects."""

from collections.abc import Sequence
from typing import Any

from tedder.evals.targets.documents import is_named

TOP_K = 5
MEASURES = ("mrr", "recall", "precision")


def measured(wanted: Sequence[str], ranked: Sequence[str], k: int) -> dict[str, Any]:
    """``ranked`` has the source of each passage, best first.

    ``rank`` is that of the first passage from a wanted source, and ``missing`` those not among the first ``k``.
    """
    wanted, top = list(dict.fromkeys(wanted)), ranked[:k]
    hits = [any(is_named(source, name) for name in wanted) for source in ranked]
    missing = [name for name in wanted if not any(is_named(source, name) for source in top)]
    return {
        "rank": hits.index(True) + 1 if any(hits) else None,
        "recall": round(1 - len(missing) / len(wanted), 4),
        "precision": round(sum(hits[:k]) / len(top), 4) if top else 0.0,
        "missing": missing,
    }


def means(measures: Sequence[dict[str, Any]]) -> dict[str, float]:
    """``mrr`` is the mean reciprocal rank, to which a miss adds nothing."""
    whole = [each | {"mrr": 1 / each["rank"] if each["rank"] else 0} for each in measures]
    return {name: round(sum(each[name] for each in whole) / len(whole), 4) for name in MEASURES}


def label(measure: str, k: int) -> str:
    return "mean reciprocal rank" if measure == "mrr" else f"{measure} at {k}"
