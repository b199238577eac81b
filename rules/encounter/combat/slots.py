"""Casting from a higher slot: spending slot3 on a spell that costs slot1."""

from collections.abc import Collection

from rules.core.errors import RuleError
from rules.core.values import replace
from rules.dice import Amount
from rules.encounter.state import Creature
from rules.stats import Action, Cost, Counter
from rules.stats.actions import MOST_IN_A_ROUTINE, MOST_TARGETS, Growing
from rules.stats.counters import slot_level


def level_of(action: Action) -> int:
    return slot_level(action.cost.counter) if action.cost else 0


def above(creature: Creature, level: int) -> list[Counter]:
    higher = (each for each in creature.stats.counters if 0 < level < slot_level(each.name))
    return sorted(higher, key=lambda each: slot_level(each.name))


def to_choose_from(creature: Creature) -> list[Counter]:
    """Return the slots that are higher than one of its spells needs."""
    levels = (
        level_of(each) for blows in creature.stats.repertoire.choices.values() for each in blows
    )
    return above(creature, min(filter(None, levels), default=0))


def raised(blows: tuple[Action, ...], toggles: Collection[str]) -> tuple[Action, ...]:
    """Return the blows as they are from the slot that is among the toggles, if one is."""
    slots = sorted(set(filter(slot_level, toggles)))
    if not (slots and blows):
        return blows
    if slots[1:]:
        raise RuleError("Choose one slot.")
    if not any(map(level_of, blows)):
        raise RuleError(f"{blows[0].name} spends no slot, so leave out {slots[0]}.")
    return tuple(_from(slots[0], each) if level_of(each) else each for each in blows)


def paid_already(creature: Creature, action: Action) -> int | None:
    """Return the slot from which an action that lasts is running, unless this is a higher one."""
    paid = (each.paid_slot for each in creature.effects if each.name == action.name)
    return next((each for each in paid if each is not None and each >= level_of(action)), None)


def as_it_runs(creature: Creature, action: Action) -> Action:
    paid = paid_already(creature, action)
    return _from(f"slot{paid}", action) if paid else action


def _from(slot: str, spell: Action) -> Action:
    levels = slot_level(slot) - level_of(spell)
    if levels < 0:
        raise RuleError(f"{spell.name} {spell.cost}, which is higher than {slot}.")
    if spell.by_even_slots:
        levels = slot_level(slot) // 2 - level_of(spell) // 2
    spell, each = replace(spell, cost=Cost(slot)), spell.per_slot
    if levels and spell.growing is not Growing.TARGETS and not each:
        raise RuleError(
            f"I don't know what a higher slot adds to {spell.name}. "
            "End that action with, say, +1d6 per slot, or +0 per slot."
        )
    if not (levels and each):
        return spell
    more = Amount(tuple((n * levels, sides) for n, sides in each.dice), each.bonus * levels)
    if spell.growing is Growing.BLOWS:
        return replace(spell, blows=min(spell.blows + more.bonus, MOST_IN_A_ROUTINE))
    if damage := spell.damage:
        first, *others = damage.parts
        parts = (replace(first, amount=first.amount + more), *others)
        return replace(spell, damage=replace(damage, parts=parts))
    if allowance := spell.allowance:
        return replace(spell, allowance=replace(allowance, dice=allowance.dice + more))
    return replace(spell, targets=min(spell.targets + more.bonus, MOST_TARGETS))
