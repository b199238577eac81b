"""What happens at 0 hit points, and on leaving it.

A creature is killed, unless it will get up again. A character is down and, in a game with death
saves, follows the SRD 5.1: three failures kill, three successes make stable, and a 20 wakes.
"""

from collections.abc import Iterable

from rules.checks import D20, check
from rules.core.values import replace
from rules.encounter.combat import effects, influences, nerve, ties
from rules.encounter.draft import Draft
from rules.encounter.events import DeathSaved, Note, StatusSet, who
from rules.encounter.state import Combatant, Creature, Dying, Status
from rules.games import Game
from rules.stats import Verb

_DIFFICULTY = 10
ENOUGH = 3  # successes or failures


def may_rise(game: Game, creature: Creature) -> bool:
    """Tell if it heals even from 0, as a troll does, until the right damage stops that."""
    bearing = influences.of(game, creature)
    for each in (*bearing.get(Verb.HEALS, ()), *bearing.get(Verb.REGROWS, ())):
        if each.clause.kinds and not each.clause.while_standing:
            return creature.seared < (creature.max_hp or 0)
    return False


def set_hp(draft: Draft, creature: Creature, hp: int | None) -> Creature:
    """Give a living creature these hit points. At 0 it falls, and above 0 the down get up."""
    creature = draft.befall(replace(creature, hp=hp))
    if hp == 0:
        return creature if creature.status is Status.DOWN else fall(draft, creature)
    if creature.status is Status.DOWN:
        flees = creature.dying and creature.dying.fleeing
        return nerve.set_status(draft, creature, Status.FLEEING if flees else Status.FIGHTING)
    return creature


def fall(draft: Draft, creature: Creature, *, knocked_out: bool = False) -> Creature:
    dying = None
    creature = ties.leave_a_blow(draft, creature)
    if knocked_out:
        dying = Dying(stable=creature.is_character or not may_rise(draft.game, creature))
        draft.note(Note.KNOCKED_OUT, creature)
    elif creature.is_character:
        dying = Dying() if draft.game.death_saves else None
    elif may_rise(draft.game, creature):
        dying = Dying(fleeing=creature.status is Status.FLEEING)
    else:
        return nerve.set_status(draft, creature, Status.KILLED)
    return nerve.set_status(draft, replace(creature, dying=dying), Status.DOWN)


def wound_at_zero(
    draft: Draft, creature: Creature, beyond: int, *, was_down: bool, critical: bool
) -> Creature:
    """Deal with damage that leaves one down. `beyond` is what its hit points did not take."""
    if not creature.is_character:
        is_finished = was_down and not may_rise(draft.game, creature)
        return nerve.set_status(draft, creature, Status.KILLED) if is_finished else creature
    if not draft.game.death_saves:
        if draft.game.dead_at_zero and not was_down:
            draft.note(Note.DOWN_FOR_THE_REFEREE, creature)
        return creature
    if beyond >= (influences.most_hp(draft.game, creature) or 1):
        draft.note(Note.MASSIVE_DAMAGE, creature)
        return nerve.set_status(draft, creature, Status.KILLED)
    if not was_down:
        return creature
    so_far = creature.dying or Dying()
    dying = replace(so_far, failures=so_far.failures + 1 + critical, stable=False)
    draft.tell(DeathSaved(who(creature), None, dying, secret=creature.hidden))
    return _counted(draft, creature, dying)


def _counted(draft: Draft, creature: Creature, dying: Dying) -> Creature:
    if dying.failures >= ENOUGH:
        return nerve.set_status(draft, creature, Status.KILLED)
    return draft.put(replace(creature, dying=Dying(stable=True) if dying.stable else dying))


def open_go(draft: Draft, creature: Creature) -> None:
    """Start the go of one who is down, once it has had its chance to heal."""
    dying = creature.dying or Dying()
    if creature.status is not Status.DOWN:
        return
    if not creature.is_character:
        if creature.acts and not may_rise(draft.game, creature):
            kill(draft, creature)
    elif draft.game.death_saves and not dying.stable and not creature.hp:
        draft.put(replace(creature, dying=replace(dying, save_due=True)))
        draft.note(Note.DEATH_SAVE_DUE, creature)


def kill(draft: Draft, creature: Creature) -> None:
    """Kill one who has taken no damage to tell of."""
    nerve.set_status(draft, creature, Status.KILLED)
    draft.tell(StatusSet(who(creature), Status.KILLED, secret=creature.hidden))


def is_due(each: Combatant) -> bool:
    return isinstance(each, Creature) and each.dying is not None and each.dying.save_due


def one_wakes(draft: Draft, up: Iterable[Combatant]) -> bool:
    """Roll the death saves that are due as a go is to end. One who wakes has that go first."""
    saved = [death_save(draft, draft.creatures[each.id]) for each in up if is_due(each)]
    return any(each.status is Status.FIGHTING for each in saved)


def death_save(draft: Draft, creature: Creature) -> Creature:
    bonuses = influences.on_death_save(influences.of(draft.game, creature))
    roll, so_far = check(draft.roller, D20, None, _DIFFICULTY, bonuses), creature.dying or Dying()
    failures = 2 if roll.natural == 1 else int(not roll.passed and roll.natural != 20)
    successes = so_far.successes + (not failures)
    dying = Dying(successes, so_far.failures + failures, stable=successes >= ENOUGH)
    after = set_hp(draft, creature, 1) if roll.natural == 20 else _counted(draft, creature, dying)
    became = None if after.status is Status.DOWN else after.status
    draft.tell(DeathSaved(who(creature), roll, dying, became, secret=creature.hidden))
    effects.use_up(draft, after, (each.name for each in bonuses))
    effects.stand_up(draft, draft.now(after))  # if it woke, its go has just started
    return draft.now(after)
