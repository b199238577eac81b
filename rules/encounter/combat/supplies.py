"""Uses and counters: what is left of them, spending them, and getting them back."""

from collections.abc import Collection, Iterator
from itertools import chain
from typing import NamedTuple

from rules.checks import check
from rules.core.errors import RuleError
from rules.core.names import fold, singular
from rules.core.values import replace
from rules.dice import Amount
from rules.encounter.combat import influences, slots
from rules.encounter.draft import Draft
from rules.encounter.events import HpSet, Recharged, Spent, who
from rules.encounter.state import Creature
from rules.games import Game
from rules.stats import RECHARGE_DIE, Action, Counter, NoRoll, Refill, Uses, Verb
from rules.stats.counters import slot_level

REACTION = Counter("reaction", Uses(1, Refill.ROUND))
EACH_GO = (Refill.TURN, Refill.ROUND)
_HP = "hp"  # which an action can cost, as a spell does in H&OW
_ON = "\n"  # which no name has
_D6 = Amount(((1, RECHARGE_DIE),))


class Supply(NamedTuple):
    counter: Counter
    left: int


def key_of(name: str) -> str:
    return singular(fold(name))


def left_of(creature: Creature, counter: Counter) -> int:
    return max(0, counter.uses.most - creature.used.get(key_of(counter.name), 0))


def daily(game: Game, creature: Creature, verb: Verb) -> list[Counter]:
    """Return what it can do only so often by a trait, such as Legendary Resistance, as counters."""
    return [
        Counter(each.name, Uses(each.clause.amount.bonus if each.clause.amount else 1, Refill.DAY))
        for each in influences.of(game, creature).get(verb, ())
    ]


def _uses(creature: Creature) -> Iterator[Counter]:
    for each in creature.stats.attacks:
        if isinstance(each, Action) and each.uses:
            yield Counter(each.name, each.uses)


def _counters(game: Game, creature: Creature) -> Iterator[Counter]:
    yield from _uses(creature)
    yield from creature.stats.counters
    if creature.stats.traits or creature.effects:
        yield from daily(game, creature, Verb.PASSES) + daily(game, creature, Verb.ENDURES)


def supplies(game: Game, creature: Creature) -> list[Supply]:
    """Players read a character's, so those of a hidden effect are left out."""
    seen = creature.as_seen() if creature.is_character else creature
    by_key = {key_of(each.name): each for each in _counters(game, seen)}
    return [Supply(each, left_of(creature, each)) for each in by_key.values()]


def is_running(creature: Creature, action: Action) -> bool:
    """Tell if an action lasts from its last use, or is a mark that waits for another bearer."""
    if action.lasts:
        return slots.paid_already(creature, action) is not None
    return action.concentration and any(
        each.is_focus and each.ends and each.name == action.name for each in creature.effects
    )


def price(creature: Creature, action: Action) -> list[tuple[Counter, int]]:
    """Return what an action takes of each counter."""
    if is_running(creature, action):
        return []
    takes = [(Counter(action.name, action.uses), 1)] if action.uses else []
    if action.lands is NoRoll.REACTION:
        takes.append((REACTION, 1))
    if cost := action.cost:
        every = chain(creature.stats.counters, _uses(creature))
        own = next((each for each in every if key_of(each.name) == key_of(cost.counter)), None)
        # With no such counter, there is none of it to spend. Nobody spends their last hit point.
        most = max(0, (creature.hp or 0) - 1) if key_of(cost.counter) == _HP else 0
        takes.append((own or Counter(cost.counter, Uses(most)), cost.amount))
    return takes


def _is_hit_points(creature: Creature, counter: Counter) -> bool:
    return key_of(counter.name) == _HP and counter not in creature.stats.counters


def lacking(creature: Creature, action: Action) -> Counter | None:
    """Return the counter of which too little is left, if there is one."""
    if not action.is_limited:
        return None
    short = (c for c, amount in price(creature, action) if left_of(creature, c) < amount)
    return next(short, None)


def next_slot(creature: Creature, spent: Counter) -> Counter | None:
    higher = slots.above(creature, slot_level(spent.name))
    return next((each for each in higher if left_of(creature, each)), None)


class SpentError(RuleError):
    """A referee may have it used all the same."""

    def __init__(self, creature: Creature, counter: Counter) -> None:
        lack = f"{'too little' if left_of(creature, counter) else 'no'} {counter.name} left"
        if _is_hit_points(creature, counter):
            lack = "too few hit points for that, as it cannot take their last"
        elif not counter.uses.most:
            lack = f"no counter called {counter.name}"
        self.lack = f"{creature.name} has {lack}."
        if slot := next_slot(creature, counter):
            self.lack += f" Tick {slot.name} in Act's first menu, or give modifier:{slot.name}."
        super().__init__(f"{self.lack} A referee can allow it, with /attack anyway:True.")


def change(draft: Draft, creature: Creature, counter: Counter, by: int) -> Creature:
    """Spend so much of a counter or, with a negative number, get it back."""
    key = key_of(counter.name)
    used = max(0, min(counter.uses.most, creature.used.get(key, 0) + by))
    others = {name: count for name, count in creature.used.items() if name != key}
    return draft.put(replace(creature, used=others | {key: used} if used else others))


def spend(draft: Draft, creature: Creature, action: Action) -> Creature:
    for counter, amount in price(creature, action):
        if _is_hit_points(creature, counter) and creature.hp:
            creature = draft.put(replace(creature, hp=(hp := max(1, creature.hp - amount))))
            secret = creature.hidden or not creature.is_character
            draft.tell(HpSet(who(creature), hp, creature.max_hp or hp, secret=secret))
            continue
        creature = change(draft, creature, counter, amount)
        is_routine = counter is REACTION or counter.uses.refill is Refill.TURN
        if creature.is_character and not is_routine:
            left = left_of(creature, counter)
            draft.tell(Spent(who(creature), counter.name, left, secret=creature.hidden))
    return creature


def use_on(action: Action, target: Creature) -> str:
    """Return the key by which a creature remembers what it can do only once to each."""
    return f"{action.name}{_ON}{target.id}"


def refill(draft: Draft, creature: Creature, when: Collection[Refill]) -> Creature:
    if Refill.DAY in when:
        used = {key: count for key, count in creature.used.items() if _ON not in key}
        creature = draft.put(replace(creature, used=used))
    for counter in (*_counters(draft.game, creature), REACTION):
        if counter.uses.refill in when:
            creature = change(draft, creature, counter, -counter.uses.most)
    return creature


def fixed(creature: Creature) -> dict[str, Counter]:
    """Return by its key each counter whose most a bare number does not set."""
    refilled = (each for each in creature.stats.counters if not each.is_stock)
    return {key_of(each.name): each for each in chain(refilled, _uses(creature))}


def stock(creature: Creature) -> dict[str, Counter]:
    """Return what never refills, such as torches and potions, by its key."""
    every = chain(creature.stats.counters, _uses(creature))
    return {key_of(each.name): each for each in every if each.is_stock}


def used_beyond_a_go(game: Game, creature: Creature) -> dict[str, int]:
    counters = (*_counters(game, creature), REACTION)
    back = {key_of(each.name) for each in counters if each.uses.refill in EACH_GO}
    return {key: count for key, count in creature.used.items() if key not in back}


def open_go(draft: Draft, creature: Creature) -> None:
    creature = refill(draft, creature, EACH_GO)
    for counter in _counters(draft.game, creature):
        if counter.uses.recharge and not left_of(creature, counter):
            roll = check(draft.roller, _D6, None, counter.uses.recharge)
            secret = not creature.is_character
            draft.tell(Recharged(who(creature), counter.name, roll, secret=secret))
            if roll.passed:
                creature = change(draft, creature, counter, -1)
