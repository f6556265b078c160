"""Intervals and tests in which the results of one cluster, such as a question's variants, are not independent."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from fractions import Fraction

Interval = tuple[float, float]
Z = 1.959964
EXACT_BITS = 20_000_000


def _sums(clusters: Sequence[Hashable], values: Sequence[float]) -> list[tuple[float, int]]:
    sums: dict[Hashable, list[float]] = defaultdict(list)
    for cluster, value in zip(clusters, values, strict=True):
        sums[cluster].append(value)
    return [(sum(each), len(each)) for each in sums.values()]


def _variance_of_mean(sums: list[tuple[float, int]]) -> float:
    size = sum(count for _, count in sums)
    mean = sum(total for total, _ in sums) / size
    return sum((total - mean * count) ** 2 for total, count in sums) / size**2


def score_interval(clusters: Sequence[Hashable], passes: Sequence[bool]) -> Interval:
    """Wilson's at 95%, for as many independent cases as the clusters are worth."""
    if not passes:
        return 0.0, 1.0
    sums, size, share = _sums(clusters, passes), len(passes), sum(passes) / len(passes)
    variance = _variance_of_mean(sums)
    worth = min(size, share * (1 - share) / variance) if variance > 1e-15 else size**2 / sum(n * n for _, n in sums)
    middle, spread = share + Z * Z / (2 * worth), Z * math.sqrt(share * (1 - share) / worth + (Z / (2 * worth)) ** 2)
    low, high = ((middle + sign * spread) / (1 + Z * Z / worth) for sign in (-1, 1))
    return min(share, round(max(0.0, low), 4)), max(share, round(min(1.0, high), 4))


def difference_interval(clusters: Sequence[Hashable], differences: Sequence[float]) -> Interval:
    """For the mean at 95%. One made-up flip each way keeps a few equal results from looking certain."""
    mean, size = sum(differences) / len(differences), len(set(clusters))
    spread = Z * math.sqrt(_variance_of_mean(_sums(clusters, differences)) + 2 / (size + 2) ** 2)
    return round(max(-1.0, mean - spread), 4), round(min(1.0, mean + spread), 4)


def chance_of_drop(changes: Sequence[Fraction]) -> float:
    """How often the clusters' changes would sum so low, if each were as likely to have the other sign."""
    scale = math.lcm(*(change.denominator for change in changes))
    sizes = [abs(int(change * scale)) for change in changes if change]
    common = math.gcd(*sizes) or 1
    sizes, gained = [size // common for size in sizes], sum(int(each * scale) for each in changes if each > 0) // common
    width = len(sizes) + 2
    if width * sum(sizes) * max(1, width // 100) > EXACT_BITS:
        return math.erfc((sum(sizes) / 2 - gained - 0.5) / math.sqrt(sum(size * size for size in sizes) / 2)) / 2
    # One large integer holds a polynomial, whose coefficients count the ways to gain each amount.
    ways = 1
    for size in sizes:
        ways += ways << (size * width)
    at_most = (ways & ((1 << ((gained + 1) * width)) - 1)) % ((1 << width) - 1)
    return at_most / (1 << len(sizes))


def chance_of_all_failing(passes: int, before: int, now: int) -> float:
    """How often all of so many passes would fall in the earlier tries by chance (Fisher's exact test)."""
    return math.comb(before, passes) / math.comb(before + now, passes)


def kappa(pairs: Sequence[tuple[bool, bool]]) -> float | None:
    """Cohen's: agreement beyond what chance would give."""
    if not pairs:
        return None
    first, second = (sum(side) / len(pairs) for side in zip(*pairs, strict=True))
    by_chance = first * second + (1 - first) * (1 - second)
    return None if by_chance == 1 else (sum(a == b for a, b in pairs) / len(pairs) - by_chance) / (1 - by_chance)
