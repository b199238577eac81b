"""Who acts when. A turn is one full round, in which everybody acts.

The next to act is the first in order who has not acted. Nothing points into a list, so arrivals,
removals and changes of initiative make nobody act twice or miss a go.
"""

from collections.abc import Iterable
from functools import partial

from rules.core.errors import RuleError
from rules.core.grouping import grouped
from rules.encounter.state import Combatant, Creature, Encounter, Go, Ongoing, Slot
from rules.stats import End


def slot_of(state: Encounter, creature: Creature) -> Slot:
    return side_slot(state, creature.side) if state.by_sides else creature.slot


def side_slot(state: Encounter, side: str) -> Slot:
    """Sides that tie have the same slot, and so act together."""
    return Slot(state.side_rolls.get(side), arrival=0)


def rank(state: Encounter, slot: Slot) -> tuple[bool, float, int]:
    """Return what slots are sorted by. Those with no initiative go last."""
    return _rank(state.rules.lowest_first, slot)


def _rank(lowest_first: bool, slot: Slot) -> tuple[bool, float, int]:
    score = slot.initiative or 0
    return slot.initiative is None, score if lowest_first else -score, slot.arrival


def slots(state: Encounter, creatures: Iterable[Creature]) -> dict[Slot, list[Creature]]:
    """Return the creatures by slot, in order."""
    by_slot = grouped(creatures, lambda each: slot_of(state, each))
    return dict(sorted(by_slot.items(), key=lambda item: rank(state, item[0])))


def is_reached(state: Encounter, slot: Slot) -> bool:
    return state.up is not None and rank(state, slot) <= rank(state, state.up)


def go_on_entering(state: Encounter, creature: Creature) -> Go:
    """Return where one stands who comes into play, or into a new slot, without having acted."""
    slot = slot_of(state, creature)
    if not is_reached(state, slot):
        return Go.WAITING
    return Go.UP if slot == state.up else Go.MISSED


def who_is_up(state: Encounter, creatures: Iterable[Creature] | None = None) -> list[Creature]:
    """Return those whose go it is. Without initiative, that is everyone."""
    up, everyone = Go.UP, not state.initiative
    every = creatures or state.creatures
    return [c for c in every if (everyone or c.go is up) and (c.acts or c.strikes_last)]


def who_is_next(state: Encounter, creatures: Iterable[Creature]) -> list[Creature]:
    """Return the next slot of this turn, or nobody if the turn is over."""
    still_to_go = Go.WAITING
    waiting = [each for each in creatures if each.go is still_to_go and each.acts]
    its_slots = (
        [slot_of(state, c) for c in waiting] if state.by_sides else [c.slot for c in waiting]
    )
    first = min(set(its_slots), key=partial(_rank, state.rules.lowest_first), default=None)
    return [each for each, slot in zip(waiting, its_slots, strict=True) if slot == first]


def unrolled_sides(state: Encounter, creatures: Iterable[Creature]) -> list[str]:
    waiting = (each.side for each in creatures if each.acts and each.go is Go.WAITING)
    return [
        side for side in dict.fromkeys(waiting) if state.by_sides and side not in state.side_rolls
    ]


def _is_in_order(state: Encounter) -> bool:
    """Initiative orders creatures, so among units alone everyone acts at once."""
    return state.initiative and (not state.units or any(each.acts for each in state.creatures))


def players_up(state: Encounter) -> dict[int, list[Combatant]]:
    """Return the players whose go it is, with their characters and units."""
    players: dict[int, list[Combatant]] = {}
    for creature in who_is_up(state):
        if creature.player:
            players.setdefault(creature.player, []).append(creature)
    for unit in () if _is_in_order(state) else state.units:
        if unit.commander and unit.figures:
            players.setdefault(unit.commander, []).append(unit)
    return players


def act_at_once(state: Encounter) -> bool:
    """Tell if a player shares their go, and so must not move play on for the others."""
    players = players_up(state)
    with_the_referee = not _is_in_order(state) or any(not each.player for each in who_is_up(state))
    return len(players) > 1 or (bool(players) and with_the_referee)


def awaited(state: Encounter) -> list[Combatant]:
    """Return those whose players have yet to press Done."""
    players = players_up(state) if act_at_once(state) and not state.between_fights else {}
    return [each for user, own in players.items() if user not in state.done for each in own]


def yet_to_act(state: Encounter) -> dict[int, list[Combatant]]:
    """Return the players who are up and not done, whether or not they share the go."""
    players = {} if state.between_fights else players_up(state)
    return {user: own for user, own in players.items() if user not in state.done}


def must_act(state: Encounter, mover: int) -> tuple[int, ...]:
    """Return whom to tell that play has moved on. Without initiative, that is all but the mover."""
    awaited, in_order = yet_to_act(state).items(), _is_in_order(state)
    users = [user for user, own in awaited if not all(getattr(c, "away", False) for c in own)]
    is_shared = not in_order or any(not each.player for each in who_is_up(state))
    if not users or (is_shared and (state.units or not state.auto_run)):
        users += state.referees
    return tuple(dict.fromkeys(user for user in users if in_order or user != mover))


def moment(state: Encounter) -> str:
    """Return a mark that differs for each turn and each slot in it."""
    if state.between_fights:
        return f"at{state.clock}"
    return f"{state.turn}.{state.slots_opened}"


def require_moment(state: Encounter, drawn_at: str | None) -> None:
    if drawn_at not in (None, moment(state)):
        raise RuleError(
            "Play has moved on since that button was drawn, so nothing was changed. "
            "Use the newest buttons, or /encounter show."
        )


def turns_left(state: Encounter, effect: Ongoing) -> int | None:
    """Return how long an effect has to run, counting a part of a turn as one."""
    if effect.ends is None:
        return None
    slot = side_slot(state, effect.side) if effect.side else effect.slot
    if slot is None or state.turn > effect.ends:
        return effect.ends - state.turn
    is_closing = slot == state.up and End.END_OF_SOURCES_GO in effect.moments
    return effect.ends - state.turn + (is_closing or not is_reached(state, slot))
