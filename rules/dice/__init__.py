"""The dice language: text -> syntax tree -> a result that keeps every die."""

from rules.dice import display, sentences
from rules.dice.amounts import Amount, Trial, read_amount, read_trial
from rules.dice.damage import Damage, Part, read_damage
from rules.dice.description import describe
from rules.dice.display import Mark, Marked, Working, breakdown
from rules.dice.errors import AmbiguousRollError, NotationError, UnknownNameError
from rules.dice.games import game_examples
from rules.dice.kinds import PHYSICAL, Kind, Quality, kind_of, quality_of
from rules.dice.prefixes import evenly
from rules.dice.pushing import Pushable, push, pushable
from rules.dice.randomness import Rng, system_rng
from rules.dice.reader import (
    NONE_SAVED,
    Question,
    Roll,
    is_notation,
    may_name_saved,
    parse,
    parse_any,
    read,
    roll_name,
    settled,
)
from rules.dice.roller import Result, Roller, roll, roll_each
from rules.dice.spelling import spell_roll
from rules.dice.tree import Meaning, Statement

__all__ = [
    "NONE_SAVED",
    "PHYSICAL",
    "AmbiguousRollError",
    "Amount",
    "Damage",
    "Kind",
    "Mark",
    "Marked",
    "Meaning",
    "NotationError",
    "Part",
    "Pushable",
    "Quality",
    "Question",
    "Result",
    "Rng",
    "Roll",
    "Roller",
    "Statement",
    "Trial",
    "UnknownNameError",
    "Working",
    "breakdown",
    "describe",
    "display",
    "evenly",
    "game_examples",
    "is_notation",
    "kind_of",
    "may_name_saved",
    "parse",
    "parse_any",
    "push",
    "pushable",
    "quality_of",
    "read",
    "read_amount",
    "read_damage",
    "read_trial",
    "roll",
    "roll_each",
    "roll_name",
    "sentences",
    "settled",
    "spell_roll",
    "system_rng",
]
