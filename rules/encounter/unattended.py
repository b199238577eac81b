"""The goes that are played with nobody asked: the monsters' under auto-run, and the away's."""

from collections.abc import Collection, Sequence

from rules.encounter import actions, campaign, order, plans
from rules.encounter.combat import tactics
from rules.encounter.events import Event, FinishedActing, SlotBegan, TurnBegan
from rules.encounter.state import Creature, Encounter


def to_play(state: Encounter, seen: Collection[str]) -> list[Creature] | None:
    """Return whom to play: nobody if play only moves on, or None if a person is awaited."""
    if state.between_fights or state.units or campaign.is_peaceful(state):
        return None
    if state.auto_run and not state.slots_opened and plans.next_to_run(state):
        return []
    if not plans.needs_no_word(state, seen):
        return None
    if awaited := [each for own in order.yet_to_act(state).values() for each in own]:
        away = [each for each in awaited if isinstance(each, Creature) and each.away]
        return away if away == awaited else None
    left, foes = tactics.played(state, None), campaign.foes(state)
    is_by_hand = any(each in foes and not each.stats.attacks for each in left)
    return left if state.auto_run and not is_by_hand else None


def _leads_on(action: actions.Action, events: Sequence[Event]) -> bool:
    match action:
        case actions.Revise() | actions.Configure(auto_run=True) | actions.SetStatus(status="away"):
            return True
    return any(isinstance(each, FinishedActing | SlotBegan | TurnBegan) for each in events)


def sequel(
    before: Encounter, action: actions.Action, events: Sequence[Event], now: Encounter
) -> actions.PlayOn | None:
    """Return what is next played after a person's step, which `before` and `events` are of."""
    if not (now.auto_run or any(each.away for each in now.creatures)):
        return None
    # A fight in which nobody is waited for must not play itself out.
    if not _leads_on(action, events) or now.turn > before.turn + 1:
        return None
    # One who adds to a hit may have more to add.
    seen = () if isinstance(action, actions.Revise) else tuple(h.blow.id for h in before.hits)
    if to_play(now, seen) is None:
        return None
    return actions.PlayOn("", order.moment(now), seen, by=action.by)
