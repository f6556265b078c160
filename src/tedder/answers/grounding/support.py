"""The chance that evidence supports a claim: entailment and overlap, weighed by training/fit_grounding.py."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from tedder.answers.confidence import Features, confidence_of
from tedder.answers.grounding.figures import NUMBER, numbers_in, stands_in
from tedder.answers.grounding.premises import Premises
from tedder.core.regex import regex
from tedder.models.local import LocalModels
from tedder.text.english import MONTH_NAMES
from tedder.text.language import ENGLISH, detect_language

NAME = "grounding"
LEAST = 0.2
"""One supported claim in twenty falls below it. An answer has several, and false alarms add up."""
SURE = 0.97
"""A narrow premise that entails a claim this surely saves the reading of a wide one."""
LONGEST_PHRASE = 3
_NAME = regex(r"(?<=[\w,] )[A-Z][^\W\d_]+(?: [A-Z][^\W\d_]+)*")
_MONTH_IN_FIGURES = regex(r"\d{4}-(\d\d)-\d\d|\b(\d\d?)[./](\d\d?)[./]\d\d")


@dataclass(frozen=True)
class Support:
    chance: float | None
    """None if it cannot be told."""
    reason: str = ""


class Grounding:
    """``asked`` is the user's own words: an answer may repeat their names and numbers."""

    def __init__(self, evidence: Sequence[str], models: LocalModels, asked: str = "") -> None:
        self._premises = Premises(evidence, detect_language("\n".join(evidence)[:20_000]))
        self._models, self._asked = models, asked
        self._numbers = numbers_in(self._premises.text) | numbers_in(asked)
        self._known = self._premises.counts.keys() | self._premises.stems_of(f"{asked} {_months_in(self._premises)}")

    def support(self, claim: str) -> Support:
        premises, stems = self._premises, self._premises.stems_of(claim)
        if premises.says(claim):
            return Support(1.0)
        if figures := self.new_figures(claim):
            return Support(0.0, f"The evidence has no {', '.join(figures)}.")
        if len(claim.split()) <= LONGEST_PHRASE and stems <= premises.counts.keys():
            return Support(1.0)
        is_translated = detect_language(claim) != ENGLISH and 2 * len(stems - self._known) > len(stems)
        if premises.language != ENGLISH or is_translated:
            return Support(None, "The entailer reads only English.")
        if (features := self.features(claim)) is None:
            return Support(None, " ".join(self._models.notes()) or "The setting entailer is none.")
        nearest, names = premises.nearest(claim), self._new_names(claim)
        reason = f"The nearest evidence is “{nearest.text}”" if nearest else "No evidence is about that."
        return Support(confidence_of(NAME, features), f"The evidence has no {', '.join(names)}." if names else reason)

    def features(self, claim: str) -> Features | None:
        if not (entailer := self._models.entailer()):
            return None
        premises, readings = self._premises, []
        for premise in premises.for_claim(claim):
            readings.append(entailer.score([(premise, claim)])[0])
            if readings[-1][0] > SURE:
                break
        entailed, _, contradicted = max(readings, key=lambda each: each[0])
        stems = premises.stems_of(claim)
        return {
            "entailed": math.log((entailed + 1e-4) / (1 - entailed + 1e-4)) / 5,
            "contradicted": float(contradicted),
            "new words": len(stems - self._known) / max(len(stems), 1),
            "new name": float(bool(self._new_names(claim))),
            "new part of a name": float(any(premises.stems_of(each) - self._known for each in _NAME.findall(claim))),
        }

    def new_figures(self, claim: str) -> list[str]:
        return list(dict.fromkeys(each[0] for each in NUMBER.finditer(claim) if not stands_in(each, self._numbers)))

    def _new_names(self, claim: str) -> list[str]:
        return [
            name
            for name in dict.fromkeys(_NAME.findall(claim))
            if (own := self._premises.stems_of(name)) and own.isdisjoint(self._known)
        ]


def _months_in(premises: Premises) -> str:
    """The names of those that it writes short, or in figures."""
    numbers = {int(each) for found in _MONTH_IN_FIGURES.findall(premises.text) for each in found if each}
    return " ".join(
        name for n, name in enumerate(MONTH_NAMES, 1) if n in numbers or name[:3].lower() in premises.counts
    )
