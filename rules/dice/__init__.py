"""The dice language: text -> syntax tree -> a result that keeps every die."""

from rules.dice.parser import parse
from rules.dice.randomness import Rng, system_rng
from rules.dice.roller import Result, roll
from rules.dice.scanner import AmbiguousRollError, NotationError

__all__ = ["AmbiguousRollError", "NotationError", "Result", "Rng", "parse", "roll", "system_rng"]
