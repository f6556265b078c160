"""The local judge against answers of many kinds, languages and lengths. The items are model-written and model-labelled.

python benchmarks/judge.py [a|b] [--misses]
"""

import json
import sys
from collections import Counter
from pathlib import Path

from tedder.core.settings import Settings
from tedder.evals.judge.local import LocalJudge
from tedder.models.local import LocalModels

OUTCOMES = ("right", "wrong pass", "wrong fail", "no verdict")


def main(arguments):
    judge = LocalJudge(LocalModels(Settings.load()))
    lines = Path(__file__).with_name("judge_items.jsonl").read_text(encoding="utf-8").splitlines()
    for half in [each for each in "ab" if each in arguments] or "ab":
        counts = Counter()
        for item in (each for each in map(json.loads, lines) if each["half"] == half):
            found = judge.judge(item["question"], [item["expected"]], item["answer"])
            miss = {True: "wrong pass", False: "wrong fail", None: "no verdict"}[found.correct]
            outcome = "right" if found.correct == item["label"] else miss
            counts[outcome] += 1
            if outcome != "right" and "--misses" in arguments:
                print(f"{outcome}: {item['answer']!r} for {item['expected']!r}: {found.reason}")
        print(f"Half {half}, {counts.total()} answers:", ", ".join(f"{each} {counts[each]}" for each in OUTCOMES))


if __name__ == "__main__":
    main(sys.argv[1:])
