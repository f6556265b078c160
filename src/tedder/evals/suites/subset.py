"""A small sample that stands for the whole suite, and changes little when the suite does."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence

from tedder.core.errors import UsageError
from tedder.evals.case import Case, digest


def subset(cases: Sequence[Case], size: int) -> list[Case]:
    """Every tool, tag and kind of variant gets a case, and then each mix of them its share.

    Among equals, a hash of the id chooses, and a question comes before a second variant of another.
    """
    if size < 1:
        raise UsageError(f"The subset's size is {size}. Give 1 or more.")
    ordered = sorted(cases, key=lambda case: digest(case.id))
    chosen: dict[str, Case] = {}
    covered: set[tuple[str, str]] = set()
    counts = Counter(mark for case in cases for mark in _marks(case))
    for mark in sorted(counts, key=lambda mark: (mark[0] == "tag", -counts[mark], mark)):
        if mark not in covered and len(chosen) < size:
            case = next(case for case in ordered if mark in _marks(case))
            chosen[case.id] = case
            covered |= _marks(case)
    # A tag that few cases have would make strata too small to share anything out among.
    common = {mark for mark, count in counts.items() if count * size >= len(cases)}
    strata: dict[tuple[tuple[str, str], ...], list[Case]] = defaultdict(list)
    for case in ordered:
        strata[tuple(sorted(_marks(case) & common))].append(case)
    _share_out(list(strata.values()), chosen, min(size, len(cases)))
    return [case for case in cases if case.id in chosen]


def _marks(case: Case) -> set[tuple[str, str]]:
    return {
        ("variant", case.variant),
        *(("tool", tool) for tool in case.tool[:1]),
        *(("tag", tag) for tag in case.tags),
    }


def _share_out(strata: list[list[Case]], chosen: dict[str, Case], size: int) -> None:
    """By Webster's method, as seats are shared among parties."""
    clusters = Counter(case.cluster for case in chosen.values())
    taken = [sum(case.id in chosen for case in stratum) for stratum in strata]
    queue = [((taken[n] + 0.5) / len(stratum), n) for n, stratum in enumerate(strata)]
    heapq.heapify(queue)
    while len(chosen) < size:
        _, n = heapq.heappop(queue)
        left = (case for case in strata[n] if case.id not in chosen)
        fresh = next((case for case in strata[n] if not clusters[case.cluster]), None)
        if case := fresh or min(left, key=lambda case: clusters[case.cluster], default=None):
            chosen[case.id] = case
            clusters[case.cluster] += 1
            taken[n] += 1
            heapq.heappush(queue, ((taken[n] + 0.5) / len(strata[n]), n))
