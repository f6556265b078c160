"""Chance in the making of a prompt. Each choice depends on the seed alone, so a seed replays them all."""

import random
import secrets
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

from tedder.core.settings import Settings

T = TypeVar("T")

TEMPERATURES = (0.3, 1.2)
PENALTIES = (0.0, 0.6)
MOST_TRIMMED = 0.6
HEXAGRAM_CHANCE = 0.2
FIRST_HEXAGRAM = 0x4DC0
"""Unicode has all 64, with their names, in the order of King Wen."""


@dataclass(frozen=True)
class Variety:
    seed: int

    @classmethod
    def of(cls, settings: Settings) -> Self | None:
        if settings.seed is not None:
            return cls(settings.seed)
        return cls(secrets.randbelow(2**31)) if settings.variety else None

    def count(self, block: str, most: int) -> int:
        return self._chance(block).randint(1, most)

    def sampling(self) -> dict[str, float]:
        ranges = {"temperature": TEMPERATURES, "frequency_penalty": PENALTIES, "presence_penalty": PENALTIES}
        return {name: round(self._chance(name).uniform(*ends), 2) for name, ends in ranges.items()}

    def trimmed(self, newest_first: Sequence[T], spared: int) -> list[T]:
        """The items without a random share of the older ones."""
        chance = self._chance("trimming")
        share = chance.uniform(0, MOST_TRIMMED)
        return [each for age, each in enumerate(newest_first) if age < spared or chance.random() >= share]

    def hexagram(self) -> str | None:
        chance = self._chance("hexagram")
        if chance.random() >= HEXAGRAM_CHANCE:
            return None
        sign = chr(FIRST_HEXAGRAM + (number := chance.randrange(64)))
        return f"{sign} {number + 1}, {unicodedata.name(sign).removeprefix('HEXAGRAM FOR ').capitalize()}"

    def _chance(self, choice: str) -> random.Random:
        return random.Random(f"{self.seed} {choice}")
