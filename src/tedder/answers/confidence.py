"""The chance that a candidate is right: a logistic model for each answerer, fitted by training/fit_confidence.py."""

import json
import math
from functools import cache
from pathlib import Path

Features = dict[str, float]
WEIGHTS = Path(__file__).with_name("confidence.json")
POOLED = "any"
"""Fitted to all answers that were given. It serves the answerers that have no model of their own."""


def confidence_of(answerer: str, features: Features) -> float:
    weights = _weights().get(answerer) or _weights()[POOLED]
    odds = weights["bias"] + sum(weights.get(name, 0.0) * value for name, value in features.items())
    return 1 / (1 + math.exp(-max(-30.0, min(30.0, odds))))


@cache
def _weights() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return weights
