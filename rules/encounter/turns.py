"""Moving play on: to the next slot, or to the next turn."""

from rules.core import limits
from rules.core.errors import RuleError
from rules.core.values import replace
from rules.dice import Amount
from rules.encounter import moments, order, rights
from rules.encounter.actions import Advance, Done, Next
from rules.encounter.combat import dying, effects, influences
from rules.encounter.draft import Draft
from rules.encounter.events import (
    DaysPassed,
    FinishedActing,
    Note,
    SidesRolled,
    SlotBegan,
    TurnBegan,
    who,
)
from rules.encounter.siege import charges
from rules.encounter.state import HESITANT, IN_PLAY, IN_THE_FIGHT, Creature, Go, Slot, Status
from rules.stats import Initiative, Span
from rules.stats.effects import SECONDS


def advance_play(draft: Draft, action: Next) -> None:
    if action.end_sortie:
        draft.require_referee()
        charges.end_sortie(draft, list(draft.units.values()))
        move_on(draft, ends_turn=True)
    elif draft.by_referee:
        order.require_moment(draft.state, action.moment)
        if not dying.one_wakes(draft, draft.who_is_up()):
            move_on(draft)
    else:
        finish_acting(draft, Done(action.moment, by=action.by))


def finish_acting(draft: Draft, action: Done) -> None:
    """One who acts alone moves play on. Of several, the last leaves that to the referee."""
    order.require_moment(draft.state, action.moment)
    state = draft.finish()
    own = order.players_up(state).get(action.by)
    # A character who has just been killed on their own go can still hand it on.
    in_the_slot = [c for c in state.creatures if c.player == action.by and c.go is Go.UP]
    if dying.one_wakes(draft, own or ()):
        return
    if order.act_at_once(state) if own else in_the_slot and order.who_is_up(state):
        own = own or [*in_the_slot]
        if action.by in state.done:
            raise RuleError("You are done already. To act again all the same, press Act.")
        draft.state = replace(state, done=(*state.done, action.by))
        able = [c for c in own if not isinstance(c, Creature) or _has_a_go(draft, c)] or own
        everyone = not order.yet_to_act(draft.state)
        draft.tell(FinishedActing(tuple(map(who, able)), everyone=everyone))
        if state.has_run and everyone:
            move_on(draft)
    elif own or in_the_slot:
        move_on(draft)
    else:
        rights.require_referee(
            state,
            action.by,
            "Only a referee, or the player who is up, can move play on. "
            "To act out of turn, press Act.",
        )
        raise RuleError("Done is for players. Press Next to move play on.")


def move_on(draft: Draft, *, ends_turn: bool = False) -> None:
    """Pass the go on, and past those who can do nothing with theirs, for at most a turn."""
    began = draft.state.turn
    effects.report_lapsed(draft)
    _pass_the_go(draft, ends_turn=ends_turn)
    while draft.state.initiative and draft.state.turn <= began + 1 and _nobody_can_act(draft):
        fleeing = {each.id for each in draft.who_is_up() if _only_flees(draft, each)}
        draft.events[:] = [
            SlotBegan(each.who, passed_over=True) if isinstance(each, SlotBegan) else each
            for each in draft.events
            if not (isinstance(each, SlotBegan) and any(one.id in fleeing for one in each.who))
        ]
        _pass_the_go(draft, passed_over=True)
    excuse_the_idle(draft)


def excuse_the_idle(draft: Draft) -> None:
    """Count as done the players who share the go, and have nothing to do with it."""
    state = draft.state
    if idle := tuple(each for each in _idle_players(draft) if each not in state.done):
        draft.state = replace(state, done=state.done + idle, idle=state.idle + idle)
        if state.done and not order.yet_to_act(draft.finish()):
            last = (who(each) for each in draft.who_is_up() if each.player in idle)
            draft.tell(FinishedActing(tuple(last), everyone=True))


def _only_flees(draft: Draft, creature: Creature) -> bool:
    is_fleeing = creature.status is Status.FLEEING and not creature.player
    return is_fleeing and influences.can_act(draft.game, creature)


def _has_a_go(draft: Draft, creature: Creature) -> bool:
    if creature.status is Status.FLEEING and not creature.player:
        return False
    if influences.can_act(draft.game, creature) or dying.is_due(creature):
        return True
    # Being passed over would give a hidden effect away.
    return any(each.hidden for each in creature.effects) and creature.status in IN_THE_FIGHT


def _nobody_can_act(draft: Draft) -> bool:
    """Tell if those who are up have nothing to do, while someone else has."""
    if any(_has_a_go(draft, each) for each in draft.who_is_up()):
        return False
    return any(each.acts and _has_a_go(draft, each) for each in draft.creatures.values())


def _idle_players(draft: Draft) -> tuple[int, ...]:
    up = draft.who_is_up()
    if not (idle := {c.player for c in up if c.player and not _has_a_go(draft, c)}):
        return ()
    busy = {each.player for each in up if _has_a_go(draft, each) or each.has_last_blow}
    commanders = {each.commander for each in draft.units.values()}
    return tuple(sorted(idle - busy - commanders)) if busy else ()


def _pass_the_go(draft: Draft, *, ends_turn: bool = False, passed_over: bool = False) -> None:
    everyone, up = not draft.state.initiative, Go.UP
    ending = [each for each in draft.creatures.values() if everyone or each.go is up]
    moments.go_ends(draft, ending, closes_hits=not passed_over)
    close_slot(draft)
    if ends_turn or everyone or not _open_slot(draft):
        charges.try_to_regain(draft)
        _open_turn(draft)


def pass_days(draft: Draft, action: Advance) -> None:
    draft.require_referee()
    if not 1 <= action.days <= limits.STAT:
        raise RuleError(f"From 1 to {limits.STAT:,} days can pass.")
    draft.tell(DaysPassed(action.days))
    draft.state = replace(draft.state, day=draft.state.siege_day + action.days)
    for unit in list(draft.units.values()):
        unit = draft.put(replace(unit, on_sortie=False, charge=None))
        if unit.figures and (unit.days or unit.starved):
            days = draft.put(replace(unit, days=min(limits.STAT, unit.days + action.days))).days
            draft.note(Note.HUNGER_GREW, unit, days)
    for creature in draft.state.creatures:
        draft.put(replace(creature, hesitates_next=False))
    moments.time_passes(draft, action.days * SECONDS[Span.DAY])
    if not draft.state.between_fights:
        _open_turn(draft)


def close_slot(draft: Draft) -> None:
    draft.state = replace(draft.state, done=(), idle=(), acted=(), has_run=False, lull=False)
    up, done = Go.UP, Go.DONE
    for creature in [each for each in draft.creatures.values() if each.go is up]:
        status = Status.FIGHTING if creature.hesitates_next else creature.status
        draft.put(
            replace(
                creature,
                go=done,
                status=status,
                hesitates_next=False,
                test_due=False,
                has_last_blow=False,
            )
        )


def _open_turn(draft: Draft) -> None:
    state = draft.state
    draft.state = replace(
        state,
        turn=state.turn + 1,
        clock=state.clock + draft.game.round_seconds,
        up=None,
        slots_opened=0,
        side_rolls={},
        done=(),
        idle=(),
        acted=(),
        # One who has no go, being dead, has nothing else to close the hits on it.
        hits=tuple(hit for hit in state.hits if hit.turn == state.turn),
    )
    draft.tell(TurnBegan(draft.state.turn, draft.state.game))
    for creature in list(draft.creatures.values()):
        waits = creature.hesitates_next and draft.state.initiative
        status = Status.FIGHTING if creature.status in HESITANT and not waits else creature.status
        draft.put(
            replace(
                creature,
                status=status,
                hesitates_next=waits,
                go=Go.WAITING,
                damage_this_turn=0,
                has_last_blow=False,
            )
        )
    if draft.units:
        charges.make_checks(draft, list(draft.units.values()))
        charges.find_targets(draft, news_for=draft.state.units)
    if not draft.state.initiative or not _open_slot(draft):
        effects.expire(draft)
        moments.go_starts(draft, draft.who_is_up())


def usual_initiative(draft: Draft) -> Initiative | None:
    sides = draft.game.initiative_die
    return Initiative(Amount(((1, sides),))) if sides else None


def roll_missing_initiative(draft: Draft) -> None:
    """Roll for each group that has no score, with its own dice or else the game's."""
    state = draft.state
    if not state.initiative or state.by_sides or state.between_fights:
        return
    scores: dict[Slot, float] = {}
    for creature in list(draft.creatures.values()):
        if creature.slot.initiative is not None or creature.status not in IN_PLAY:
            continue
        if dice := creature.stats.initiative or usual_initiative(draft):
            if creature.slot not in scores:
                scores[creature.slot] = dice.roll(draft.roller)
            score = scores[creature.slot]
            draft.put(replace(creature, slot=replace(creature.slot, initiative=score)))
            draft.note(Note.INITIATIVE_SET, creature, score)


def _roll_for_sides(draft: Draft) -> None:
    if draft.state.by_sides and (
        sides := order.unrolled_sides(draft.state, draft.creatures.values())
    ):
        rolls = dict(zip(sides, draft.rng(len(sides), draft.state.rules.side_die), strict=True))
        for side, roll in rolls.items():
            draft.put_side_roll(side, roll)
        draft.tell(SidesRolled(rolls))


def _open_slot(draft: Draft) -> bool:
    """Open the turn's next slot, and tell if there was one."""
    if not (acting := order.who_is_next(draft.state, draft.creatures.values())):
        return False
    if draft.state.by_sides or None in [each.slot.initiative for each in draft.creatures.values()]:
        roll_missing_initiative(draft)
        _roll_for_sides(draft)
        acting = order.who_is_next(draft.state, draft.creatures.values())
    state, waiting, up = draft.state, Go.WAITING, Go.UP
    slot = order.slot_of(state, acting[0])
    state = draft.state = replace(state, up=slot, slots_opened=state.slots_opened + 1)
    for creature in acting:
        draft.put(replace(creature, go=up))
    for creature in [c for c in draft.creatures.values() if c.go is waiting and not c.acts]:
        draft.put(replace(creature, go=order.go_on_entering(state, creature)))
    at = len(draft.events)
    effects.expire(draft)
    moments.go_starts(draft, acting)
    able = [each for each in acting if _has_a_go(draft, draft.now(each))]
    draft.events.insert(at, SlotBegan(tuple(map(who, able or acting))))
    return True
