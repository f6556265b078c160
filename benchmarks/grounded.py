"""The CPU time of the check ``grounded``, beside the entailer reading all the evidence for each sentence.

python benchmarks/grounded.py
"""

import statistics
import time
from pathlib import Path

import yaml

from tedder.core.settings import Settings
from tedder.evals.case import Case
from tedder.evals.checks.grounded import locally
from tedder.evals.targets.target import Response
from tedder.models.local import LocalModels

TEXTS = Path(__file__).parent.parent / "training/grounding/support.yaml"

models, items = LocalModels(Settings()), yaml.safe_load(TEXTS.read_text(encoding="utf-8"))
entailer, ours, whole = models.entailer(), [], []
for number, item in enumerate(items):
    sentences = [*item["supported"][:2], item["unsupported"][0]]
    evidence = [items[number - back]["context"] for back in range(4)]
    start = time.process_time()
    locally(models, 0.2, Case("", ""), Response(" ".join(sentences), evidence=evidence))
    middle = time.process_time()
    entailer.score([(text, sentence) for text in evidence for sentence in sentences])
    ours.append(middle - start)
    whole.append(time.process_time() - middle)
print(f"Three sentences against 1,000 words: median {statistics.median(ours):.2f} CPU s, longest {max(ours):.2f}")
print(f"{sum(whole) / sum(ours):.1f} times as fast as reading every passage for every sentence")
