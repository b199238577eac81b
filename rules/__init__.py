"""Mettle's game rules. Pure: no Discord, files, clock or environment; randomness is passed in."""

from rules.errors import RuleError

__all__ = ["RuleError"]
