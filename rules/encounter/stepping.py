"""One step: an action, with all that it sets off."""

from collections.abc import Callable
from typing import Any

from rules.core.errors import RuleError
from rules.core.values import replace
from rules.dice import Rng
from rules.encounter import actions, goes, moments, settings, turns
from rules.encounter.combat import attacks, effects, health, hits, losses, statuses
from rules.encounter.draft import Draft
from rules.encounter.events import Event, only_explains
from rules.encounter.party import calls, exploring, interludes, resting
from rules.encounter.roster import arrivals, editing
from rules.encounter.siege import movement, redirecting, units
from rules.encounter.state import Encounter
from rules.siege import styles_of

_Handlers = dict[type[actions.Action], Callable[[Draft, Any], None]]
_HANDLERS: _Handlers = {
    actions.Configure: settings.configure,
    actions.SetReferee: settings.set_referee,
    actions.Add: arrivals.add,
    actions.Join: arrivals.join,
    actions.Edit: editing.edit,
    actions.Remove: arrivals.remove,
    actions.Damage: attacks.damage,
    actions.Attack: goes.attack,
    actions.Run: goes.run,
    actions.PlayOn: goes.play_on,
    actions.Settle: attacks.settle,
    actions.Revise: goes.revise,
    actions.Heal: health.heal,
    actions.SetStatus: statuses.set_status,
    actions.CallMorale: statuses.call_morale,
    actions.Corner: statuses.corner,
    actions.SetEffect: effects.set_effect,
    actions.EndEffect: effects.end_effect,
    actions.Next: turns.advance_play,
    actions.Done: turns.finish_acting,
    actions.Advance: turns.pass_days,
    actions.AddUnit: units.add,
    actions.AddUnits: units.add_several,
    actions.EditUnit: units.edit,
    actions.Move: movement.move,
    actions.Contact: movement.make_contact,
    actions.RemoveUnit: units.remove,
    actions.Losses: units.take_losses,
    actions.UnitMorale: units.check_morale,
    actions.LetRun: units.let_run,
    actions.Hunger: units.set_hunger,
    actions.Sortie: units.sortie,
    actions.Recall: units.recall,
    actions.End: interludes.end,
    actions.Resume: interludes.resume,
    actions.Rest: resting.rest,
    actions.Count: resting.count,
    actions.UseUp: resting.use_up,
    actions.LightTorch: resting.light_torch,
    actions.Award: exploring.award,
    actions.SetWandering: exploring.set_wandering,
    actions.CallCheck: calls.call_check,
    actions.Answer: calls.answer,
}
_BETWEEN_FIGHTS: _Handlers = {
    **_HANDLERS,
    actions.Next: exploring.move_on,
    actions.Attack: attacks.attack,  # which has no go to end
    **dict.fromkeys((actions.Done, actions.Run, actions.Sortie), interludes.refuse),
}


def step(state: Encounter, action: actions.Action, rng: Rng) -> tuple[Encounter, list[Event]]:
    """Take an action with all that it sets off, or raise RuleError. `state` is never changed."""
    draft = Draft(state, action.by, rng)
    if state.units:
        action = redirecting.redirected(draft, action)
    (_BETWEEN_FIGHTS if state.between_fights else _HANDLERS)[type(action)](draft, action)
    moments.aftermath(draft)
    if not draft.state.between_fights:
        turns.excuse_the_idle(draft)
    if (
        draft.units
        and (sides := {u.side for u in draft.units.values()}) != draft.state.styles.keys()
    ):
        draft.state = replace(draft.state, styles=styles_of(sides, draft.state.styles))
    if draft.state.sides:
        losses.tidy_records(draft)
    if draft.state.waiting or draft.state.hits:
        hits.drop_needless_blows(draft)
    # This comes last, so that no step can be stored with nothing to tell.
    if all(map(only_explains, reversed(draft.events))):
        raise RuleError("That changes nothing.")
    return draft.finish(), draft.events
