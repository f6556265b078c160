"""How often the gate raises an alarm on simulated targets, unchanged and changed.

python benchmarks/gate.py
"""

import random

from tedder.evals.gate import Pair, always_failing, dropped

TRIALS = 4000
UNCHANGED = [
    (shares, repeats, variants)
    for shares in ([0.5] * 30, [0.8] * 100, [0.95] * 100, [0.95] * 300, [1] * 30 + [0.5] * 4, [1] * 30 + [0.5] * 8)
    for repeats, variants in ((1, 1), (1, 4), (3, 1), (5, 1))
]
CHANGED = {
    "300 cases fall from 95% to 85%": ([0.95] * 300, [0.85] * 300, 1),
    "100 cases fall from 95% to 85%": ([0.95] * 100, [0.85] * 100, 1),
    "1 of 100 cases at 95% breaks, 3 repeats": ([1] + [0.95] * 99, [0] + [0.95] * 99, 3),
    "1 of 100 cases at 95% breaks, 5 repeats": ([1] + [0.95] * 99, [0] + [0.95] * 99, 5),
}


def alarms(before: list[float], now: list[float], repeats: int, variants: int = 1) -> float:
    """The variants of a question pass or fail together."""
    chance, count = random.Random(1), 0
    for _ in range(TRIALS):
        pairs = {}
        for n, shares in enumerate(zip(before, now, strict=True)):
            a, b = (sum(chance.random() < share for _ in range(repeats)) for share in shares)
            pairs |= {f"{n} {variant}": Pair(str(n), a, repeats, b, repeats) for variant in range(variants)}
        count += dropped(list(pairs.values()))[0] or bool(always_failing(pairs))
    return count / TRIALS


false = sorted(alarms(shares, shares, repeats, variants) for shares, repeats, variants in UNCHANGED)
print(f"False alarms on {len(false)} unchanged targets: {false[0]:.1%} to {false[-1]:.1%}")
for name, change in CHANGED.items():
    print(f"{name}: caught {alarms(*change):.1%}")
