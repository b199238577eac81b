"""The rating of a creature that never tests, in any game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from rules.morale.rating import Conditions, Judgement, Rating, Reaction


@dataclass(frozen=True)
class Fearless(Rating):
    GAME = "Any game"
    EXAMPLES = ("Fearless",)
    SUMMARY = "Never tests."

    @classmethod
    def read(cls, text: str) -> Self | None:
        return cls() if text == "fearless" else None

    def __str__(self) -> str:
        return "Fearless"

    def dice(self, conditions: Conditions) -> None:
        return None

    def judge(self, faces: Sequence[int], conditions: Conditions) -> Judgement:
        return Judgement(str(self), "no test", (), "never tests", Reaction.FIGHTS_ON)
