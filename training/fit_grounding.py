"""Fit the chance that evidence supports a claim, on the claims in ``training/grounding``.

``python training/fit_grounding.py`` rewrites its part of ``answers/confidence.json``.
"""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import yaml
from fit_confidence import Example, fitted, held_out

from tedder.answers.confidence import WEIGHTS
from tedder.answers.grounding.claims import claim_of
from tedder.answers.grounding.support import LEAST, NAME, Grounding
from tedder.core.settings import Settings
from tedder.models.local import LocalModels


def examples() -> Iterator[Example]:
    """Not those that a figure decides, since the weights never see them."""
    models = LocalModels(Settings())
    for path in sorted(Path(__file__).with_name("grounding").glob("*.yaml")):
        for number, item in enumerate(yaml.safe_load(path.read_text(encoding="utf-8"))):
            grounding = Grounding([item["context"]], models)
            for label in ("supported", "unsupported"):
                for claim in map(claim_of, item[label]):
                    if not grounding.new_figures(claim):
                        features = grounding.features(claim)
                        yield Example(NAME, f"{path.stem} {number}", features, False, label == "supported")


def main() -> None:
    gathered = list(examples())
    are_supported, chances = np.array([each.is_right for each in gathered]), held_out(gathered)
    weights = json.loads(WEIGHTS.read_text(encoding="utf-8")) | {NAME: fitted(gathered)}
    WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")
    for least in (LEAST, 0.5):
        passed, others = chances[are_supported] >= least, chances[~are_supported] < least
        print(
            f"At {least}: {passed.sum()} of {len(passed)} supported pass, {others.sum()} of {len(others)} others fail."
        )


if __name__ == "__main__":
    main()
