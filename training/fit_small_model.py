"""Fit the chance that the passages answer a question, from the built-in model's verdict and Tedder's own confidence.

``python training/fit_small_model.py`` rewrites its part of ``answers/confidence.json``.
"""

import argparse
import json
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import numpy as np
from cases import ask, folders_of, has_answer, opened
from fit_confidence import Example, fitted, held_out
from gold import questions_of

from tedder.answers.confidence import WEIGHTS
from tedder.answers.model import small_model

EACH = 2
"""Questions with an answer, and as many without, from each folder."""


def examples(homes: Path) -> Iterator[Example]:
    for folder in folders_of("manuals", "conversations", "prose"):
        questions = random.Random(folder.name).sample(found := questions_of(folder), len(found))
        with opened(folder, homes, model="local") as tedder:
            for is_answered in (True, False):
                count = 0
                for question in (each for each in questions if has_answer(each) == is_answered and count < EACH):
                    # With no confidence, the model is not asked to write.
                    with patch.object(small_model, "confidence_of", return_value=0.0) as weighed:
                        ask(tedder, question)
                    if weighed.called:
                        count += 1
                        yield Example(small_model.NAME, folder.name, weighed.call_args.args[1], False, is_answered)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="keep the homes and examples here")
    with tempfile.TemporaryDirectory() as scratch:
        kept = parser.parse_args().keep or Path(scratch)
        if not (file := kept / "small-model.json").exists():
            file.write_text(json.dumps(list(examples(kept))))
        gathered = [Example(*each) for each in json.loads(file.read_text())]
    weights = json.loads(WEIGHTS.read_text(encoding="utf-8")) | {small_model.NAME: fitted(gathered)}
    WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")
    are_answered, are_given = np.array([each.is_right for each in gathered]), held_out(gathered) >= small_model.LEAST
    print(f"Of {are_answered.sum()} with an answer, {(are_answered & are_given).sum()} are answered.")
    print(f"Of {(~are_answered).sum()} without one, {(~are_answered & ~are_given).sum()} are declined.")


if __name__ == "__main__":
    main()
