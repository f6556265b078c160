"""A case with turns as the cases of a run: one for each turn that is scored."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace

from tedder.core.errors import UsageError
from tedder.evals.case import Case

Slot = tuple[Case, int]
"""A case, and which repeat of it."""


def unfolded(cases: Iterable[Case]) -> list[Case]:
    """A turn has what its conversation has, unless it gives its own. Tags and checks add up."""
    found: dict[str, Case] = {}
    for case in cases:
        for each in [_turn(case, turn, number) for number, turn in enumerate(case.turns, 1)] or [case]:
            if (other := found.setdefault(each.id, each)) is not each:
                raise UsageError(f"{each.place}: The id {each.id} is taken by {other.place}. Give another.")
    return list(found.values())


def _turn(case: Case, turn: Case, number: int) -> Case:
    shared = ("context", "within", "origin", "variant", "how", "facts", "place")
    return replace(
        turn,
        id=f"{case.id}#{turn.id or number}",
        conversation=case.id,
        history=case.history,
        tags=list(dict.fromkeys([*case.tags, *turn.tags])),
        checks=[*case.checks, *(check for check in turn.checks if check not in case.checks)],
        extra=case.extra | turn.extra,
        **{name: getattr(turn, name) or getattr(case, name) for name in shared},
    )


def followed(cases: Sequence[Case]) -> set[str]:
    """The ids of the turns that are not the last of their conversation."""
    last = {case.conversation: case.id for case in cases}
    return {case.id for case in cases if case.conversation and last[case.conversation] != case.id}


def only_scored(cases: Iterable[Case], scored: Container[str]) -> list[Case]:
    """A turn that is not scored leads in to the next that is."""
    found, waiting = [], list[str]()
    for case in cases:
        if case.id in scored:
            found.append(replace(case, lead_in=waiting) if waiting else case)
            waiting = []
        else:
            waiting.append(case.question)
    return found


def grouped(slots: Iterable[Slot]) -> list[list[Slot]]:
    """What is asked in one go: a case, or the turns of a conversation. Every first repeat comes before a second."""
    groups: dict[tuple[str, int], list[Slot]] = defaultdict(list)
    for case, repeat in sorted(slots, key=lambda slot: slot[1]):
        groups[case.conversation or case.id, repeat].append((case, repeat))
    return list(groups.values())


def left_to_do(slots: Iterable[Slot], done: Container[tuple[str, int]]) -> list[list[Slot]]:
    """A conversation that lacks one turn is held again from its start."""
    return [group for group in grouped(slots) if any((case.id, repeat) not in done for case, repeat in group)]
