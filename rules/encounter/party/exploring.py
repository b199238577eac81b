"""Time between fights, the monsters that wander into it, and the XP that is earned."""

from rules.core import limits
from rules.core.errors import RuleError
from rules.core.values import replace
from rules.encounter import campaign, moments, order
from rules.encounter.actions import Award, Next, SetWandering
from rules.encounter.combat import effects, influences, saving, supplies
from rules.encounter.draft import Draft
from rules.encounter.events import Awarded, Note, TimePassed, WanderingRolled, WanderingSet
from rules.encounter.state import IN_PLAY, Creature, Encounter, Status, Wandering
from rules.games import Game
from rules.stats import Save, Verb, own_save

DUNGEON_TURN = 600  # seconds


def _is_pressed(game: Game, creature: Creature) -> bool:
    if creature.status is Status.DOWN and creature.is_character and game.death_saves:
        return not creature.hp and not (creature.dying and creature.dying.stable)
    saves = (each.save for each in creature.effects_seen(referee=False) if each.save)
    return any(own_save(creature.stats.saves, each.name) for each in saves) or any(
        not each.hidden for each in influences.of(game, creature).get(Verb.TAKES, ())
    )


def pressed_for_time(state: Encounter) -> list[Creature]:
    """Return those for whom each round counts: the dying, the burning, any with a save due."""
    alive = (each for each in state.visible_to(None) if each.status in IN_PLAY)
    return [each for each in alive if _is_pressed(state.rules, each)]


def move_on(draft: Draft, action: Next) -> None:
    """Let a dungeon turn go by or, while it would be too long for someone, one round."""
    draft.require_referee()
    order.require_moment(draft.state, action.moment)
    if campaign.foes(draft.state):
        raise RuleError("There are foes here. Use /encounter start to fight, or /remove them.")
    effects.report_lapsed(draft)
    seconds = draft.game.round_seconds if pressed_for_time(draft.state) else DUNGEON_TURN
    draft.tell(TimePassed(seconds, draft.state.clock + seconds))
    living = [each for each in draft.creatures.values() if each.status in IN_PLAY]
    moments.go_starts(draft, living)
    moments.go_ends(draft, map(draft.now, living))
    # The save has been rolled by now.
    draft.events[:] = [e for e in draft.events if getattr(e, "note", None) != Note.DEATH_SAVE_DUE]
    pass_time(draft, seconds)


def pass_time(draft: Draft, seconds: int) -> None:
    """Monsters are rolled for once, however overdue, and only with a referee to tell."""
    moments.time_passes(draft, seconds)
    for creature in list(draft.creatures.values()):
        creature = supplies.refill(draft, creature, supplies.EACH_GO)
        draft.put(replace(creature, damage_this_turn=0))
    wandering, clock = draft.state.wandering, draft.state.clock
    if wandering and wandering.due <= clock and draft.by_referee:
        due = clock + wandering.turns * DUNGEON_TURN
        draft.state = replace(draft.state, wandering=replace(wandering, due=due))
        if roll := saving.roll_own(draft, Save("chance", trial=wandering.chance), None, ()):
            draft.tell(WanderingRolled(wandering.table, roll, secret=True))


def set_wandering(draft: Draft, action: SetWandering) -> None:
    draft.require_referee()
    wandering = None
    if action.table:
        due = draft.state.clock + action.turns * DUNGEON_TURN
        wandering = Wandering(action.table, action.chance, action.turns, due)
    elif not draft.state.wandering:
        raise RuleError("No monsters wander here. Name a table, with /party wandering table.")
    draft.state = replace(draft.state, wandering=wandering)
    draft.tell(WanderingSet(wandering, secret=True))


def award(draft: Draft, action: Award) -> None:
    draft.require_referee()
    total = draft.state.xp + action.xp
    if not action.xp or not 0 <= total <= limits.XP:
        raise RuleError(
            f"The party has {draft.state.xp:,} XP. Add to that or take from it, within 0 and "
            f"{limits.XP:,}."
        )
    draft.state = replace(draft.state, xp=total)
    draft.tell(Awarded(won := campaign.shared(draft.state, action.xp), total))
    for each in campaign.paid(draft.state, won):
        draft.put(each)
