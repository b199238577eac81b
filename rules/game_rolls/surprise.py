"""B/X's surprise roll, which each side makes: a d6."""

from collections.abc import Sequence

from rules.game_rolls.game import GameRoll, Hand, Verdict, d

_SURPRISED = 2  # or less


class Surprise(GameRoll, frozen=True):
    TITLE = "B/X surprise"
    NAMES = ("surprise", "surprise roll")
    EXAMPLES = ("surprise -1",)
    OUTCOMES = {"surprised": False, "ready": True}

    modifier: int = 0

    def hands(self) -> list[Hand]:
        return [Hand(1, d(6))]

    def judge(self, values: Sequence[int]) -> Verdict:
        total = values[0] + self.modifier
        return Verdict("surprised" if total <= _SURPRISED else "ready", total)
