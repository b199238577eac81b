"""The goes that are played with nobody asked: the monsters' under auto-run, and the away's."""

from collections.abc import Collection, Sequence

from rules.encounter import actions, campaign, order, plans
from rules.encounter.combat import habits, tactics
from rules.encounter.events import Event, FinishedActing, SlotBegan, TurnBegan
from rules.encounter.state import Creature, Encounter


def away_and_awaited(state: Encounter) -> list[Creature]:
    """Return those who are awaited, once all of them are away."""
    awaited = [each for own in order.yet_to_act(state).values() for each in own]
    away = [each for each in awaited if isinstance(each, Creature) and each.away]
    return away if away == awaited else []


def can_play(state: Encounter, seen: Collection[str]) -> bool:
    """Tell if play waits for nobody. `seen` are the hits that people know of."""
    if state.between_fights or state.units or campaign.is_peaceful(state):
        return False
    if not _has_begun(state):
        return state.auto_run and bool(plans.next_to_run(state))
    if not plans.needs_no_word(state, seen):
        return False
    if order.yet_to_act(state):
        return bool(away_and_awaited(state))
    left = {each.id for each in tactics.played(state, None)}
    foes = [each for each in campaign.foes(state) if each.id in left]
    # Only a person can say who is within Spirit Guardians.
    is_caught = bool(foes) and any(habits.areas_running(state))
    return state.auto_run and not is_caught and not any(map(_needs_a_referee, foes))


def _has_begun(state: Encounter) -> bool:
    return bool(state.slots_opened) or not state.initiative


def _needs_a_referee(foe: Creature) -> bool:
    """Run would play a mage as one with a dagger."""
    casts = any(each.name.endswith("Spellcasting") for each in foe.stats.notes)
    return casts or not foe.stats.attacks


def choosers(state: Encounter) -> tuple[int, ...]:
    """Return the players on whose Smite or the like auto-run waits, if on nothing else."""
    if not state.auto_run or not can_play(state, state.hit_ids):
        return ()
    players = [each.chooser.player for each in plans.closing_offers(state, ())]
    return tuple(filter(None, players)) if all(players) else ()


def _leads_on(before: Encounter, action: actions.Action, events: Sequence[Event]) -> bool:
    """A step does if it ends a go or a wait. So a go that was undone is left to the referee."""
    match action:
        case actions.Configure(auto_run=True):
            return True
        case actions.Revise():
            return _has_begun(before)
        case actions.Add():
            return False
    if any(isinstance(each, FinishedActing | SlotBegan | TurnBegan) for each in events):
        return True
    return _has_begun(before) and not can_play(before, before.hit_ids)


def sequel(
    before: Encounter, action: actions.Action, events: Sequence[Event], now: Encounter, key: str
) -> actions.PlayOn | None:
    """Return what is next played after a person's step, which `before` and `events` are of."""
    if not (now.auto_run or any(each.away for each in now.creatures)):
        return None
    # A fight in which nobody is waited for must not play itself out.
    if not _leads_on(before, action, events) or now.turn > before.turn + 1:
        return None
    seen = before.hit_ids
    if isinstance(action, actions.Revise):  # whose user may have more to add
        sources = {hit.blow.source for hit in before.hits if hit.blow.id == action.hit}
        seen = tuple(hit.blow.id for hit in before.hits if hit.blow.source not in sources)
    return (
        actions.PlayOn(key, order.moment(now), seen, by=action.by) if can_play(now, seen) else None
    )
