"""What a typed name means, where it could be a rating, a creature, a side or a bestiary entry."""

from collections.abc import Iterable
from typing import NamedTuple

from rules.bestiary import Lookup, built_in
from rules.core.errors import RuleError
from rules.core.names import NotFoundError, fold, pick, tidy
from rules.dice import is_notation
from rules.encounter import Encounter, rights
from rules.encounter.state import Creature, Unit
from rules.encounter.targets import select
from rules.games import NO_GAME
from rules.morale import EXAMPLES, Rating, find_rating
from rules.stats import StatBlock


class Side(NamedTuple):
    state: Encounter
    name: str

    @property
    def units(self) -> list[Unit]:
        return [each for each in self.state.units if each.side == self.name]

    @property
    def has_creatures(self) -> bool:
        return any(each.side == self.name for each in self.state.creatures)


def sides_seen(state: Encounter | None, user: int) -> set[str]:
    if state is None:
        return set()
    return {each.side for each in state.visible_to(user)} | {each.side for each in state.units}


def of_odds(typed: str, state: Encounter | None, user: int) -> Rating | Side | None:
    """Return the rating or the side whose odds are wanted, or None for dice."""
    if is_notation(typed):
        return None
    # A unit's odds are listed among its side's.
    sides = {fold(each.name): each.side for each in (state.units if state else ())}
    sides |= {fold(side): side for side in sides_seen(state, user)}
    if state and (side := sides.get(fold(typed))):
        if user not in state.referees and (rating := find_rating(typed)):
            return rating
        rights.require_referee(state, user)
        return Side(state, side)
    return find_rating(typed)


def nearest_odds(typed: str, state: Encounter | None, user: int, lookup: Lookup) -> str | None:
    """Return the side or the rating whose odds are meant by a creature's name or by "morale 8"."""
    if (word := fold(typed).removeprefix("morale ")) != fold(typed):
        rating = find_rating(word, lookup.game.morale) or find_rating(f"ML {word}")
        return str(rating) if rating else None
    for creature in state.visible_to(user) if state else ():
        if fold(typed) in (fold(creature.name), fold(creature.name.rstrip("0123456789"))):
            return creature.side
    found = lookup.find(typed)
    return str(found.entry.morale) if found and found.entry.morale else None


def of_morale(typed: str, state: Encounter | None, user: int) -> Rating | None:
    """Return the rating that is spelled, or None for creatures or units of the encounter.

    Raises NotFoundError if it is neither, and the bestiary is then the place to look.
    """
    creatures = state.visible_to(user) if state else []
    game = state.rules if state else NO_GAME
    # Only a whole name means a unit: beside "Goblin spears", "Goblin" is still the bestiary's.
    of_units = {fold(name) for u in (state.units if state else ()) for name in (u.name, u.side)}
    if of_units & {fold(typed), *map(fold, typed.split(","))}:
        return None
    # "Fanatic 2" spells a 2e rating, unless a creature has that very name.
    names = {fold(name) for each in creatures for name in (each.name, each.side)}
    if fold(typed) not in names and (rating := find_rating(typed, game.morale)):
        return rating
    select(typed, creatures, "creature")
    return None


def creatures_begun(typed: str, state: Encounter | None, user: int) -> list[Creature]:
    """Return a referee's creatures that a word may be short for, as "bear" is for "Cave bear"."""
    if not state or user not in state.referees:
        return []
    try:
        return select(typed, state.visible_to(user), "creature", loose=True).found
    except RuleError:
        return []


def units_begun(typed: str, state: Encounter | None) -> list[Unit]:
    """Return the units that a word may be short for, as "Wolf" is for "Wolf riders"."""
    units = state.units if state and fold(typed) else ()
    return [each for each in units if each.figures and f" {fold(typed)}" in f" {fold(each.name)}"]


def rated_entry(typed: str, own_names: Iterable[str], lookup: Lookup) -> StatBlock:
    """Return a bestiary entry, or one for a behavior whose name is only begun."""
    if found := lookup.find_or_ask(typed):
        return found.entry
    behaviors = [StatBlock(word, morale=find_rating(word)) for word in EXAMPLES if word.isalpha()]
    known = {fold(entry.name): entry for entry in behaviors} | built_in.entries_of(lookup.game)
    names = {key: entry.name for key, entry in known.items()} | {fold(n): n for n in own_names}
    try:
        key = pick(typed, {name: key for key, name in names.items()}, "rating")
    except NotFoundError:
        key = ""
    if not (entry := lookup.own.get(key) or known.get(key)):
        raise RuleError(
            f"“{tidy(typed)}” is not a rating, a bestiary name or a creature here. "
            f"These work: {', '.join(EXAMPLES)}."
        )
    return entry
