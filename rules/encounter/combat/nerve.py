"""Morale tests that fire by themselves. Each rule's triggers say when; nothing here knows a game.

Falls are taken in order, then lost leaders, then wounds. Each trigger is one test, until the
creature breaks.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rules import morale
from rules.checks import Modifier, rolled
from rules.core.values import replace
from rules.encounter.combat import effects, influences, losses
from rules.encounter.combat.influences import standing
from rules.encounter.draft import Draft
from rules.encounter.events import Cornered, MoraleDue, MoraleTested, Note, who
from rules.encounter.state import (
    FALLEN,
    HESITANT,
    STANDING,
    Creature,
    Encounter,
    Go,
    MoraleMode,
    Status,
)
from rules.games import Game
from rules.morale import SEVERITY, Cause, Conditions, Fall, Losses, Rating, Reaction, RuleKey, Wound
from rules.stats import Verb

_STATUS_AFTER = {
    Reaction.WILL_NOT_CLOSE: Status.WARY,
    Reaction.NO_ATTACK: Status.HESITATING,
    Reaction.FLEES: Status.FLEEING,
    Reaction.SURRENDERS: Status.SURRENDERED,
    Reaction.DESPERATE: Status.DESPERATE,
}


class _Due(NamedTuple):
    """A test that those of a side who go by these rules must make."""

    side: str
    rules: frozenset[RuleKey]
    cause: Cause
    secret_cause: bool


def answer(draft: Draft, changed: Sequence[Creature]) -> None:
    """Make the tests that follow from what befell these creatures, given as they were before."""
    game = draft.game
    for (side, rules, cause, secret), times in _tests_due(draft, changed).items():
        concerned = [
            each
            for each in draft.creatures.values()
            if each.side == side and each.stats.morale and each.stats.morale.key in rules
        ]
        _when_due(draft, concerned, cause, times, secret_cause=secret)
    for before in changed:
        creature = draft.creatures[before.id]
        if (amount := creature.damage_this_turn - before.damage_this_turn) > 0:
            _after_wound(draft, creature, amount)
        # One who has only now fled has an aftermath of its own to come.
        is_trapped = creature.effects and _is_trapped(game, creature)
        if is_trapped and creature.id not in draft.befallen and not _is_trapped(game, before):
            corner(draft, creature)


def fall_of(after: Losses, was: Status, status: Status) -> Fall:
    """Return what it means that one creature has gone from `was` to `status`."""
    killed = status is Status.KILLED
    before = Losses(after.size, after.dead - killed, after.fallen - (was not in FALLEN), False)
    return Fall(killed, before, after)


def _tests_due(draft: Draft, changed: Sequence[Creature]) -> dict[_Due, int]:
    """Count one fall at a time, so that a blow that kills three passes each threshold in turn."""
    game, creatures = draft.game, draft.creatures
    were = {
        before.id: was
        for before in changed
        if (was := standing(game, before)) is not standing(game, creatures[before.id])
    }
    if not were:
        return {}
    counted = {id: (each, were.get(id) or standing(game, each)) for id, each in creatures.items()}
    keys: dict[str, dict[RuleKey, None]] = {}  # the rules that each side goes by
    for each in creatures.values():
        if each.stats.morale:
            keys.setdefault(each.side, {})[each.stats.morale.key] = None
    due: list[_Due] = []
    latest: dict[str, Losses] = {}  # of one side, so that a massacre is not counted at each fall
    for id, was in were.items():
        counted[id] = creature, status = creatures[id], standing(game, creatures[id])
        side, known = creature.side, latest.get(creature.side)
        latest = {side: losses.recount(known, creature, was, status)} if known else {}
        has_fallen = status in FALLEN and was is not Status.KILLED
        if has_fallen and side in keys and not creature.earlier_wave:
            latest = latest or {side: losses.count(draft.state, counted.values(), side)}
            due += _after_fall(draft, creature, was, keys[side], latest[side])
        if creature.stats.leader and was in STANDING and status not in STANDING:
            minding = frozenset(key for key, rule in morale.RULES.items() if rule.minds_its_leader)
            due.append(_Due(side, minding, Cause.LEADER_LOST, creature.hidden))
    return Counter(due) if due else {}


def _after_fall(
    draft: Draft,
    victim: Creature,
    was: Status,
    keys: Iterable[RuleKey],
    after: Losses,
) -> list[_Due]:
    side = victim.side
    fall = fall_of(after, was, victim.status)
    record = draft.record(side)
    fired = [
        (key, trigger)
        for key in keys
        for trigger in morale.RULES[key].on_fall
        if trigger.cause not in record.spent_triggers and trigger.applies(fall)
    ]
    if spent := tuple(trigger.cause for _, trigger in fired if trigger.once):
        draft.put_record(side, replace(record, spent_triggers=record.spent_triggers + spent))
    # A hidden effect may be what felled it.
    secret = victim.hidden or (
        victim.status not in FALLEN and any(e.hidden for e in victim.effects)
    )
    return [_Due(side, frozenset({key}), trigger.cause, secret) for key, trigger in fired]


def _after_wound(draft: Draft, creature: Creature, amount: int) -> None:
    # A trigger is not spent on one who cannot test now.
    rating, hp, most = creature.stats.morale, creature.hp, creature.max_hp
    if not rating or not rating.rule.on_wound or not can_test(draft.game, creature):
        return
    wound = Wound(amount, creature.damage_this_turn, hp is not None and hp * 2 <= (most or 0))
    for trigger in rating.rule.on_wound:
        if trigger.cause not in creature.spent_triggers and trigger.applies(wound):
            if trigger.once:
                spent = (*creature.spent_triggers, trigger.cause)
                creature = draft.put(replace(creature, spent_triggers=spent))
            _when_due(draft, [creature], trigger.cause)


def _is_trapped(game: Game, creature: Creature) -> bool:
    if creature.status is not Status.FLEEING:
        return False
    return influences.can_act(game, creature) and Verb.NO_MOVES in influences.of(game, creature)


def corner(draft: Draft, creature: Creature) -> None:
    cornering = morale.corner(creature.stats.morale, draft.rng)
    if cornering.reaction:
        set_status(draft, creature, _STATUS_AFTER.get(cornering.reaction, Status.CORNERED))
    draft.tell(Cornered(who(creature), cornering.reaction, cornering, secret=creature.hidden))


def can_test(game: Game, creature: Creature) -> bool:
    return creature.tests_morale and (not creature.effects or influences.can_act(game, creature))


def rollers(game: Game, creatures: Sequence[Creature]) -> list[tuple[Rating, list[Creature]]]:
    """Split those who can test into the sets that each share one roll."""
    sets: dict[object, tuple[Rating, list[Creature]]] = {}
    for creature in creatures:
        if (rating := creature.stats.morale) and can_test(game, creature):
            key: object = creature.id
            if rating.rule.rolls_as_group and len(creatures) > 1:
                # Newcomers test, though the rest of their group has passed for good.
                dice = morale.dice_for(rating, Conditions(passes=creature.passes))
                bonuses = influences.on_morale(game, creature, rating.rule.save)
                key = creature.group, dice, *bonuses
            sets.setdefault(key, (rating, []))[1].append(creature)
    return list(sets.values())


def _when_due(
    draft: Draft,
    creatures: Sequence[Creature],
    cause: Cause,
    times: int = 1,
    *,
    secret_cause: bool = False,
) -> None:
    if draft.state.morale is MoraleMode.AUTOMATIC:
        run_tests(draft, creatures, cause, times=times, secret_cause=secret_cause)
    elif draft.state.morale is MoraleMode.ASK:
        testers = [
            who(each)
            for rating, alike in rollers(draft.game, creatures)
            for each in alike
            if morale.stands(rating, Conditions(passes=each.passes)) < 1
        ]
        for each in testers:
            draft.put(replace(draft.creatures[each.id], test_due=True))
        if testers:
            draft.tell(MoraleDue(tuple(testers), cause, secret_cause, times))


def run_tests(
    draft: Draft,
    creatures: Sequence[Creature],
    cause: Cause,
    *,
    times: int = 1,
    called: Conditions | None = None,
    secret_cause: bool = False,
) -> None:
    """Test those who can. `called` has the method and modifier, if the referee asked for it."""
    method, typed, _ = called or Conditions(draft.state.method)
    sets, testers = rollers(draft.game, creatures), []
    for rating, (first, *_) in sets:
        modifiers: tuple[Modifier, ...] = typed
        if bonuses := influences.on_morale(draft.game, first, rating.rule.save):
            modifiers += rolled(bonuses, draft.roller)
        testers.append((rating, Conditions(method, modifiers, first.passes)))
    made = morale.until_broken(testers, times, draft.rng)
    for (rating, alike), tests in zip(sets, made, strict=True):
        worst = max(tests, key=lambda each: SEVERITY[each.reaction]) if times > 1 else tests[0]
        reaction = worst.reaction
        if not worst.faces and reaction is Reaction.FIGHTS_ON and not called:
            continue  # it has no need to test, which is not news
        later = _STATUS_AFTER.get(reaction) in HESITANT and _too_late(draft.state, alike[0])
        rolls = tuple(each.faces for each in tests) if tests[1:] else ()
        draft.tell(
            MoraleTested(tuple(map(who, alike)), cause, reaction, worst, secret_cause, later, rolls)
        )
        for creature in map(draft.now, alike):
            if creature.test_due:
                creature = draft.put(replace(creature, test_due=False))
            if reaction is not Reaction.FIGHTS_ON:
                _shake(draft, creature, _STATUS_AFTER[reaction])
            elif worst.faces and rating.rule.enough_passes:
                draft.put(replace(creature, passes=creature.passes + len(tests)))
            if worst.modifiers:
                effects.use_up(draft, creature, (each.name for each in worst.modifiers))


def _shake(draft: Draft, creature: Creature, status: Status) -> None:
    # The worst hesitation stands, unless it has been served already.
    served = _too_late(draft.state, creature) and not creature.hesitates_next
    worse_already = creature.status is Status.HESITATING and status is Status.WARY and not served
    set_status(draft, creature, Status.HESITATING if worse_already else status)


def _too_late(state: Encounter, creature: Creature) -> bool:
    return state.initiative and creature.go in (Go.DONE, Go.MISSED)


def set_status(draft: Draft, creature: Creature, status: Status) -> Creature:
    """Every change of status comes through here, so that nothing of the last one lingers."""
    for burst in creature.stats.repertoire.bursts if status is Status.KILLED else ():
        draft.note(Note.BURSTS, creature, burst.name)
    return draft.befall(
        replace(
            creature,
            status=status,
            # One who has already acted hesitates on its next action instead.
            hesitates_next=status in HESITANT and _too_late(draft.state, creature),
            test_due=creature.test_due and status in STANDING,
            earlier_wave=creature.earlier_wave and status not in STANDING,
            dying=creature.dying if status is Status.DOWN else None,
            has_last_blow=creature.has_last_blow and status in FALLEN,
        )
    )
