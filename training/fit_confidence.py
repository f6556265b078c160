"""Fit the confidence models, and print how well they are calibrated on folders that they were not fitted to.

``python training/fit_confidence.py`` rewrites ``answers/confidence.json``.
"""

import argparse
import json
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
from cases import TABLES, Question, ask, folders_of, is_right, opened
from gold import questions_of
from numpy.typing import NDArray

from tedder.answers import memory
from tedder.answers.confidence import POOLED, WEIGHTS
from tedder.answers.passages import answerer as passages
from tedder.answers.releases import answerer as releases
from tedder.answers.statement import LEAST_FOR_FIGURE, LEAST_FOR_QUOTE, LEAST_FOR_TEXT
from tedder.answers.statements import answerer as statements
from tedder.answers.tables import answerer as tables
from tedder.assistant import assistant

PENALTY = 1.0
FOLDS = 5
STRAYS = 12
ANSWERERS = {"tables": [tables.propose], "passages": [releases.propose, passages.propose]}
ANSWERERS["memory"] = [memory.propose_about_asker, memory.propose]
ANSWERERS["statements"] = [statements.propose]
LEAST = {"tables": LEAST_FOR_FIGURE, "statements": LEAST_FOR_FIGURE, "explanations": LEAST_FOR_TEXT}
MODELS = {"passages": ["passages", "explanations", "releases"]}


class Example(NamedTuple):
    answerer: str
    folder: str
    features: dict[str, float]
    has_doubts: bool
    is_right: bool


def _homes_for(answerer: str) -> list[tuple[Path, Path | None, int]]:
    """Each answerer also meets the questions that are another's. With each folder, how many questions to step over."""
    prose, data = folders_of("prose"), folders_of(*TABLES)
    if answerer == "memory":
        return [(each, None, 1) for each in folders_of("memories")]
    if answerer == "statements":
        return [(each, None, 1) for each in folders_of("statements")]
    mixed: list[tuple[Path, Path | None, int]] = [(it, data[3 * n], 1) for n, it in enumerate(prose)]
    mixed += [(each, None, 1) for each in folders_of("manuals", "conversations") if answerer == "passages"]
    return mixed + [(each, None, 1 if answerer == "tables" else 6) for each in data]


def _strays(folder: Path) -> list[Question]:
    """Questions about other texts, which this one does not answer."""
    texts = folders_of("prose", "manuals", "conversations")
    if folder not in texts:
        return []
    others = [each for each in texts if each.parent != folder.parent]
    asked = [each["question"] for other in others for each in questions_of(other) if not each.get("history")]
    return [{"question": each} for each in random.Random(folder.name).sample(asked, STRAYS)]


def examples_of(answerer: str, homes: Path) -> Iterator[Example]:
    for folder, beside, step in _homes_for(answerer):
        with opened(folder, homes, beside) as tedder, patch.object(assistant, "ANSWERERS", ANSWERERS[answerer]):
            for question in [*questions_of(folder)[::step], *(_strays(folder) if answerer == "passages" else ())]:
                with patch.object(assistant, "choose", wraps=assistant.choose) as choose:
                    ask(tedder, question)
                for each in choose.call_args.args[1].candidates if choose.called else ():
                    is_fitted = each.answerer in MODELS.get(answerer, [answerer])
                    if is_fitted and each.answer.status == "answered" and not each.is_blocked:
                        features = {name: float(value) for name, value in each.features.items()}
                        right = is_right(question, each.answer, folder)
                        yield Example(each.answerer, folder.name, features, bool(each.doubts), right)


def fitted(examples: list[Example]) -> dict[str, float]:
    """Without the measures whose weight goes against their own tendency: that only fits a quirk of the examples."""
    names = ["bias", *sorted({name for each in examples for name in each.features})]
    wanted = np.array([each.is_right for each in examples], np.float64)
    while True:
        inputs = _matrix(examples, names)
        weights = _regression(inputs, wanted)
        agreement = weights * (inputs.T @ (wanted - wanted.mean())) * ~np.isin(inputs, (0, 1)).all(axis=0)
        if agreement.min() >= 0:
            return {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)}
        del names[int(agreement.argmin())]


def _regression(inputs: NDArray[np.float64], wanted: NDArray[np.float64]) -> NDArray[np.float64]:
    """Logistic, with a ridge, by Newton's method."""
    weights, ridge = np.zeros(inputs.shape[1]), np.diag([PENALTY / 4, *[PENALTY] * (inputs.shape[1] - 1)])
    for _ in range(15):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T @ (inputs * (chances * (1 - chances))[:, None]) + ridge
        weights += np.linalg.solve(curvature, inputs.T @ (wanted - chances) - ridge @ weights)
    return weights


def _matrix(examples: list[Example], names: list[str]) -> NDArray[np.float64]:
    return np.array([[({"bias": 1.0} | each.features).get(name, 0.0) for name in names] for each in examples])


def held_out(examples: list[Example]) -> NDArray[np.float64]:
    """Each example's confidence, by a model that has seen nothing of its folder."""
    folders, chances = sorted({each.folder for each in examples}), np.zeros(len(examples))
    for fold in range(FOLDS):
        is_out = np.array([each.folder in folders[fold::FOLDS] for each in examples])
        weights = fitted([each for each, out in zip(examples, is_out, strict=True) if not out])
        chances[is_out] = 1 / (1 + np.exp(-_matrix(examples, list(weights))[is_out] @ np.array([*weights.values()])))
    return chances


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="keep the homes and examples here; delete a file to gather it anew")
    weights: dict[str, Any] = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    given: list[Example] = []
    with tempfile.TemporaryDirectory() as scratch:
        kept = parser.parse_args().keep or Path(scratch)
        for answerer in ANSWERERS:
            if not (file := kept / f"{answerer}.json").exists():
                file.write_text(json.dumps(list(examples_of(answerer, kept))))
            gathered = [Example(*each) for each in json.loads(file.read_text())]
            for name in MODELS.get(answerer, [answerer]):
                examples = [each for each in gathered if each.answerer == name]
                weights[name], chances = fitted(examples), held_out(examples)
                least = LEAST.get(name, LEAST_FOR_QUOTE)
                given += [each for each, chance in zip(examples, chances, strict=True) if chance >= least]
                _report(name, chances, np.array([each.is_right for each in examples]), least)
    weights[POOLED] = fitted([each._replace(features={"doubts": float(each.has_doubts)}) for each in given])
    WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


def _report(answerer: str, chances: NDArray[np.float64], are_right: NDArray[np.bool_], least: float) -> None:
    print(f"{answerer}: {len(chances)} candidates, {are_right.mean():.2f} right")
    for bar in sorted({least, 0.5, 0.7, 0.9}):
        if (chosen := chances >= bar).any():
            said, right = chances[chosen].mean(), are_right[chosen].mean()
            print(f"  from {bar}: {chosen.mean():.2f} of them; said {said:.2f}, right {right:.2f}")


if __name__ == "__main__":
    main()
