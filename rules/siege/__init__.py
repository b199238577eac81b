"""Uncontrolled Charge, a siege rule used with AD&D Battlesystem."""

from rules.siege.charge import (
    FACTORS,
    LONG_HUNGER,
    ChargeRoll,
    Circumstances,
    Factor,
    Goal,
    Intelligence,
    any_breaks_loose,
    chance,
    heavy_losses,
    parse_intelligence,
    roll_for,
)
from rules.siege.moves import OFF_THE_MAP, read_moves, read_position
from rules.siege.styles import SOLID_STYLES, styles_of
from rules.siege.targets import LAST_COLUMN, SQUARE_SIZE, Point, is_square, locate, spell_coordinate

__all__ = [
    "FACTORS",
    "LAST_COLUMN",
    "LONG_HUNGER",
    "OFF_THE_MAP",
    "SOLID_STYLES",
    "SQUARE_SIZE",
    "ChargeRoll",
    "Circumstances",
    "Factor",
    "Goal",
    "Intelligence",
    "Point",
    "any_breaks_loose",
    "chance",
    "heavy_losses",
    "is_square",
    "locate",
    "parse_intelligence",
    "read_moves",
    "read_position",
    "roll_for",
    "spell_coordinate",
    "styles_of",
]
