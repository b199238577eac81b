"""The referee's "everyone roll": a check or a save that waits for each player."""

from rules.checks import D20, check
from rules.core import limits
from rules.core.errors import RuleError
from rules.core.names import listing
from rules.core.values import replace
from rules.dice import Amount
from rules.encounter import campaign, order
from rules.encounter.actions import Answer, CallCheck
from rules.encounter.combat import effects, saving
from rules.encounter.combat.harm import Harm
from rules.encounter.combat.striking import at_stake, roll_damage
from rules.encounter.draft import Draft
from rules.encounter.events import AmountRolled, CheckCalled, Checked, HealthChanged
from rules.encounter.party import own_rolls
from rules.encounter.state import (
    IN_PLAY,
    Attempt,
    Blow,
    Call,
    Creature,
    Doubt,
    Encounter,
    Portion,
    Share,
    Status,
)
from rules.stats import SaveCall, family


def call_check(draft: Draft, action: CallCheck) -> None:
    draft.require_referee()
    if action.targets:
        called = draft.living(draft.find(action.targets))
    else:
        party = campaign.party_of(draft.state)
        called = [each for each in party if each.status is not Status.DOWN]
    if not called:
        raise RuleError("Nobody is here to roll. Players use /join, or name others with who.")
    asked = own_rolls.as_meant(draft.game, called, action.asked)
    own = [found for each in called if (found := own_rolls.own_of(draft.game, each.stats, asked))]
    if not own:
        raise RuleError(
            f"No {asked.label} is on the sheet of {listing(each.name for each in called)}. "
            f"Give it with /edit {'saves' if asked.is_save else 'checks'}."
        )
    needs_dc = any(each.bonus is not None for each in own)
    if asked.difficulty is not None and not needs_dc:
        raise RuleError("Each has their own number to reach, so leave out dc. A modifier helps.")
    if (action.damage or action.effect) and needs_dc and asked.difficulty is None:
        raise RuleError("How hard is it? With damage or an effect, give a dc.")
    ids = tuple(each.id for each in called)
    call = Call(
        action.key, asked, ids, action.situation, action.blind, moment=order.moment(draft.state)
    )
    draft.tell(CheckCalled(asked, action.blind, secret=all(each.hidden for each in called)))
    if action.damage or action.effect:
        call = replace(call, harm=_harm(draft, action, call))
    _roll(draft, call, [each for each in called if not _is_asked(draft, call, each)])


def _is_asked(draft: Draft, call: Call, creature: Creature) -> bool:
    has_it = own_rolls.own_of(draft.game, creature.stats, call.asked)
    return bool(creature.player and has_it) and not (creature.hidden or creature.away)


def roll_for_the_away(draft: Draft) -> None:
    for call in draft.state.calls:
        if away := [c for c in map(draft.now, awaited(draft.state, call)) if c.away]:
            _roll(draft, call, away)


def _harm(draft: Draft, action: CallCheck, call: Call) -> Portion:
    """Roll once for everyone. A save halves the damage, and any other check avoids it."""
    asked = call.asked
    shares: list[Share] = []
    if action.damage:
        shares, working = roll_damage(draft, action.damage)
        if any(part.amount.has_dice for part in action.damage.parts):
            draft.tell(AmountRolled(working, secret=True))
    timed = (effects.with_its_end(draft, action.effect),) if action.effect else ()
    negates = asked.negates or not asked.is_save or not shares
    return Portion(tuple(shares), timed, SaveCall(asked.name, asked.difficulty, negates))


def find(state: Encounter, id: str) -> Call:
    for call in state.calls:
        if call.id == id:
            return call
    raise RuleError("That check is over, or was taken back. The referee can call another: /check.")


def awaited(state: Encounter, call: Call) -> list[Creature]:
    return [each for each in state.creatures if each.id in call.awaited and each.status in IN_PLAY]


def holding_up_play(state: Encounter) -> Call | None:
    """Return the newest check if it waits for someone, unless a fight has gone on without it."""
    for call in state.calls[-1:]:
        if awaited(state, call) and (
            call.moment == order.moment(state) or not campaign.foes(state)
        ):
            return call
    return None


def unsettled(state: Encounter, call: Call) -> list[Blow]:
    """Return its harm to those in sight who have no number to roll."""
    return [each for each in state.blows_seen(referee=False) if each.id.startswith(f"{call.id}.")]


def results(call: Call) -> list[Checked]:
    return [Checked(call.asked, each, secret=call.blind or each.hidden) for each in call.attempts]


def answer(draft: Draft, action: Answer) -> None:
    call = find(draft.state, action.call)
    rolling = awaited(draft.state, call)
    if action.for_everyone:
        draft.require_referee()
    else:
        rolling = [each for each in rolling if each.player == action.by]
    if not rolling:
        raise RuleError("You have nobody left to roll for in that check.")
    _roll(draft, call, rolling)


def _roll(draft: Draft, call: Call, creatures: list[Creature]) -> None:
    attempts = tuple(_attempt(draft, call, each) for each in creatures)
    draft.events += results(replace(call, attempts=attempts))
    harm = Harm(draft)
    for each in attempts if call.harm else ():
        assert call.harm
        portion = replace(call.harm, saved=bool(each.passed))
        blow = Blow(
            f"{call.id}.{call.awaited.index(each.id)}.{len(call.attempts)}",
            each.id,
            portions=(portion,),
        )
        if each.passed is None:
            harm.hold(replace(blow, doubt=Doubt.SAVE))
        elif not (portion.saved and portion.save and portion.save.negates):
            harm.land(blow)
    if call.harm:
        told = len(draft.events)
        harm.finish()
        hurt = (e for e in draft.events[told:] if isinstance(e, HealthChanged) and e.is_character)
        took = {each.who.id: each.amount for each in hurt}
        attempts = tuple(replace(each, took=took.get(each.id)) for each in attempts)
    left = tuple(id for id in call.awaited if all(id != each.id for each in attempts))
    call = replace(call, awaited=left, attempts=(*call.attempts, *attempts))
    calls = {each.id: each for each in (*draft.state.calls, call)}
    draft.state = replace(draft.state, calls=tuple(calls.values())[-limits.CALLS :])


def _attempt(draft: Draft, call: Call, creature: Creature) -> Attempt:
    attempt = Attempt(creature.id, creature.name, creature.is_character, creature.hidden)
    against = map(family, at_stake(call.harm) if call.harm else ())
    own, bonuses, failing = own_rolls.prepared(
        draft.game, creature, call.asked, call.situation, against
    )
    if failing:
        return replace(attempt, passed=False, because="" if failing.hidden else failing.name)
    if not own:
        return attempt
    if own.bonus is None:
        roll = saving.roll_own(draft, own, None, bonuses)
    else:
        roll = check(draft.roller, D20, Amount(bonus=own.bonus), call.asked.difficulty, bonuses)
    effects.use_up(draft, creature, (each.name for each in bonuses))
    return replace(attempt, roll=roll, passed=roll.passed if roll else None)
