"""What the map of a siege shows. It is for the whole table, so nothing here may be a secret.

Equal tokens make the same picture, which is how a step that changes none of them draws nothing.
"""

from typing import NamedTuple

from bot.discord.text import counted, shorten
from rules.encounter import Encounter

_ALT_TEXT_ROOM = 1024


class Token(NamedTuple):
    name: str
    side: str
    figures: int
    position: str
    starving: bool
    inedible: bool
    uncontrolled: bool
    prey: str | None  # its name


Tokens = tuple[Token, ...]


def tokens_of(state: Encounter) -> Tokens:
    names = {unit.id: unit.name for unit in state.units}
    return tuple(
        Token(
            unit.name,
            unit.side,
            unit.figures,
            unit.position,
            starving=unit.starved,
            inedible=not unit.edible,
            uncontrolled=unit.charge is not None,
            prey=names.get(unit.charge.target or "") if unit.charge else None,
        )
        for unit in state.units
        if unit.position and unit.figures
    )


def alt_text(tokens: Tokens) -> str:
    """Say where everyone is. The uncontrolled come first, since the end may be cut."""
    told = [f"A map of {counted(len(tokens), 'unit')}."]
    for token in sorted(tokens, key=lambda each: not each.uncontrolled):
        facts = [f"{token.figures} at {token.position}"]
        facts += ["starving"] * token.starving + ["inedible"] * token.inedible
        facts += [f"charging {token.prey or 'nobody yet'}"] * token.uncontrolled
        told.append(f"{token.name} ({token.side}): {', '.join(facts)}.")
    return shorten(" ".join(told), _ALT_TEXT_ROOM)
