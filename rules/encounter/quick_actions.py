"""What one tap can do to a creature or a unit, and whom each suits."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from typing import assert_never

from rules.core.errors import RuleError
from rules.core.names import fold
from rules.dice import read_amount
from rules.encounter import actions, rights
from rules.encounter import events as ev
from rules.encounter.state import (
    AT_BAY,
    HESITANT,
    IN_THE_FIGHT,
    Combatant,
    Creature,
    Dying,
    Encounter,
    Exemption,
    Status,
    Unit,
)
from rules.siege import read_position
from rules.stats import Effect, read_harm, read_healing, read_options


class QuickAction(StrEnum):
    """The values are in buttons' ids, so they never change."""

    DAMAGE = "damage"
    HEAL = "heal"
    TEST = "test"
    CORNER = "corner"
    OPEN_WAY = "open"
    ESCAPE = "escape"
    SURRENDER = "yield"
    FIGHT_ON = "stand"  # when cornered
    RALLY = "rally"
    REVEAL = "reveal"
    KILL = "kill"
    EFFECT = "effect"
    HIDDEN_EFFECT = "curse"
    END_EFFECT = "cure"
    LOSSES = "losses"
    CHECK = "check"
    STARVE = "starve"
    SORTIE = "sortie"
    TARGET = "target"
    LET_RUN = "run"
    REIN_IN = "rein"
    MOVE = "move"
    CONTACT = "contact"
    SHAKE = "shake"
    ROUT = "rout"
    STABILIZE = "stable"
    AWAY = "away"
    BACK = "back"


DURING_A_CHARGE = (QuickAction.CONTACT, QuickAction.LET_RUN, QuickAction.REIN_IN)
# The effects that a unit's failed morale check offers.
_FAILURES = {QuickAction.SHAKE: "Shaken", QuickAction.ROUT: "Routed"}
_STABLE = Dying(stable=True)
_FOR_COMMANDERS = (*DURING_A_CHARGE, *_FAILURES)


def suited_to(combatant: Combatant) -> set[QuickAction]:
    suits = _for_creature(combatant) if isinstance(combatant, Creature) else _for_unit(combatant)
    return {action for action, suited in suits.items() if suited}


def _for_creature(creature: Creature) -> dict[QuickAction, bool]:
    status = creature.status
    alive, fleeing = status is not Status.KILLED, status is Status.FLEEING
    return {
        QuickAction.DAMAGE: alive,
        QuickAction.HEAL: alive,
        QuickAction.TEST: creature.tests_morale,
        QuickAction.CORNER: fleeing,
        QuickAction.OPEN_WAY: status in AT_BAY,
        QuickAction.ESCAPE: fleeing,
        QuickAction.SURRENDER: status in IN_THE_FIGHT and status is not Status.FIGHTING,
        QuickAction.FIGHT_ON: fleeing,
        QuickAction.RALLY: fleeing or status in HESITANT,
        QuickAction.REVEAL: creature.hidden,
        QuickAction.KILL: alive,
        QuickAction.STABILIZE: creature.is_character and not (creature.dying or _STABLE).stable,
        QuickAction.EFFECT: alive,
        QuickAction.HIDDEN_EFFECT: alive,
        QuickAction.END_EFFECT: alive and bool(creature.effects),
        QuickAction.AWAY: alive and bool(creature.player) and not creature.away,
        QuickAction.BACK: alive and creature.away,
    }


def _for_unit(unit: Unit) -> dict[QuickAction, bool]:
    if not unit.figures:
        return {}
    shown = {fold(each.name) for each in unit.effects_seen(referee=False)}
    return {
        QuickAction.MOVE: True,
        QuickAction.CONTACT: bool(unit.position and unit.charge and unit.charge.target),
        QuickAction.EFFECT: True,
        QuickAction.HIDDEN_EFFECT: True,
        QuickAction.END_EFFECT: bool(unit.effects),
        **{action: fold(name) not in shown for action, name in _FAILURES.items()},
        QuickAction.LOSSES: True,
        QuickAction.CHECK: unit.morale is not None,
        QuickAction.STARVE: unit.exemption is Exemption.NOT_STARVED,
        QuickAction.SORTIE: not unit.on_sortie,
        QuickAction.TARGET: unit.charge is not None,
        QuickAction.LET_RUN: unit.charge is not None and not unit.charge.let_run,
        QuickAction.REIN_IN: unit.charge is not None and unit.charge.let_run,
    }


def targets(
    state: Encounter, user: int, action: QuickAction, ids: Collection[str] | None
) -> list[Combatant]:
    """Return those among `ids`, or among everyone, that the user can do this to now."""
    suited = [
        each
        for each in state.combatants
        if (ids is None or each.id in ids) and action in suited_to(each)
    ]
    own: list[Combatant] = [c for c in suited if isinstance(c, Creature) and c.player == user]
    if own and action is QuickAction.BACK:
        return own
    if action not in _FOR_COMMANDERS or all(each.commander != user for each in state.units):
        rights.require_referee(state, user)
    if user not in state.referees:
        units = [each for each in suited if isinstance(each, Unit)]
        suited = [each for each in units if each.commander == user]
        if not suited:
            rights.require_commander(state, user, units)
    if not suited:
        raise RuleError(
            "That no longer applies there, so nothing was changed. Press Referee for what does."
        )
    return suited


def action_for(
    quick: QuickAction,
    combatants: Sequence[Combatant],
    by: int,
    form: Mapping[str, str],
    saved: Mapping[str, str],
    key: str,
) -> actions.Action:
    """Return what the tap does. `form` has any answers, and `saved` the user's rolls."""
    ids, typed = tuple(each.id for each in combatants), form.get("text", "")
    match quick:
        case QuickAction.DAMAGE:
            return actions.Damage(ids, read_harm(typed, None, saved), key=key, by=by)
        case QuickAction.HEAL:
            return actions.Heal(ids, read_healing(typed, saved), by=by)
        case QuickAction.TEST:
            return actions.CallMorale(ids, by=by)
        case QuickAction.CORNER:
            return actions.Corner(ids, by=by)
        case QuickAction.OPEN_WAY:
            return actions.SetStatus(ids, "way open", by=by)
        case QuickAction.ESCAPE:
            return actions.SetStatus(ids, Status.ESCAPED, by=by)
        case QuickAction.SURRENDER:
            return actions.SetStatus(ids, Status.SURRENDERED, by=by)
        case QuickAction.FIGHT_ON:
            return actions.SetStatus(ids, Status.CORNERED, by=by)
        case QuickAction.RALLY:
            return actions.SetStatus(ids, Status.FIGHTING, by=by)
        case QuickAction.REVEAL:
            return actions.SetStatus(ids, "revealed", by=by)
        case QuickAction.KILL:
            return actions.SetStatus(ids, Status.KILLED, by=by)
        case QuickAction.EFFECT | QuickAction.HIDDEN_EFFECT:
            effect = read_options(typed, form.get("does"), form.get("turns"), None)
            return actions.SetEffect(ids, effect, quick is QuickAction.HIDDEN_EFFECT, by=by)
        case QuickAction.END_EFFECT:
            return actions.EndEffect(ids, typed, by=by)
        case QuickAction.SHAKE | QuickAction.ROUT:
            return actions.SetEffect(ids, Effect(_FAILURES[quick]), by=by)
        case QuickAction.STABILIZE:
            return actions.SetStatus(ids, "stable", by=by)
        case QuickAction.AWAY:
            return actions.SetStatus(ids, "away", by=by)
        case QuickAction.BACK:
            return actions.SetStatus(ids, "back", by=by)
        case QuickAction.MOVE:
            return actions.EditUnit(ids, actions.UnitStats(position=read_position(typed)), by=by)
        case QuickAction.CONTACT:
            return actions.Contact(ids, by=by)
        case QuickAction.LOSSES:
            return actions.Losses(ids, read_amount(typed, saved), by=by)
        case QuickAction.CHECK:
            return actions.UnitMorale(ids, by=by)
        case QuickAction.STARVE:
            return actions.Hunger(ids, starved=True, by=by)
        case QuickAction.SORTIE:
            return actions.Sortie(ids, by=by)
        case QuickAction.TARGET:
            return actions.EditUnit(ids, prey=(typed,), by=by)
        case QuickAction.LET_RUN | QuickAction.REIN_IN:
            return actions.LetRun(ids, runs=quick is QuickAction.LET_RUN, by=by)
        case _:
            assert_never(quick)


def likely_after(events: Sequence[ev.Event]) -> defaultdict[QuickAction, set[str]]:
    """Return the taps that are likely to be wanted after these events, and the ids of whom for."""
    ids: defaultdict[QuickAction, set[str]] = defaultdict(set)
    for event in events:
        match event:
            case ev.MoraleTested():
                ids[QuickAction.CORNER].update(each.id for each in event.who)
            case ev.MoraleDue():
                ids[QuickAction.TEST].update(each.id for each in event.who)
            case ev.Noted(ev.Note.DOWN_FOR_THE_REFEREE | ev.Note.AT_MERCY, ev.Who(id)):
                ids[QuickAction.KILL].add(id)
            case ev.StatusSet():
                ids[QuickAction.CORNER].add(event.who.id)
            case ev.Cornered(reaction=None):
                ids[QuickAction.SURRENDER].add(event.who.id)
                ids[QuickAction.FIGHT_ON].add(event.who.id)
            case ev.Cornered():
                ids[QuickAction.OPEN_WAY].add(event.who.id)
            case ev.Targeted():
                ids[QuickAction.TARGET].add(event.who.id)
                ids[QuickAction.CONTACT].add(event.who.id)
                ids[QuickAction.LET_RUN].add(event.who.id)
            case ev.UnitMoraleChecked(passed=False):
                for action in _FAILURES:
                    ids[action].add(event.who.id)
            case ev.Exempted(exemption=Exemption.NOT_STARVED):
                ids[QuickAction.STARVE].add(event.who.id)
    return ids
