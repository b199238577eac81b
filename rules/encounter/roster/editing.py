"""Changing a creature by hand."""

from rules.core import limits
from rules.core.errors import RuleError
from rules.core.values import replace
from rules.encounter import moments, rights
from rules.encounter.actions import Edit
from rules.encounter.combat import dying, losses, supplies
from rules.encounter.draft import Draft, only
from rules.encounter.events import Counted, HpSet, Note, StatsSet, StatusSet, who
from rules.encounter.order import go_on_entering
from rules.encounter.roster import naming
from rules.encounter.roster.reminders import tell_of_reminders, tell_of_replaced
from rules.encounter.state import Creature, Go, Slot
from rules.stats import NONE, Counter, Initiative, StatBlock


def edit(draft: Draft, action: Edit) -> None:
    targets, stats = draft.find(action.targets), action.stats
    rights.require_owner(draft.state, action.by, targets)
    if {"morale", "leader"} & {*stats.values, *stats.cleared} or action.hidden is not None:
        draft.require_referee()
    if action == Edit(action.targets, by=action.by):
        raise RuleError("Say what to change, such as hp:5.")
    if action.name is not None:
        only(targets, "Rename creatures")
    if action.hp or action.max_hp is not None or (action.name and not draft.by_referee):
        targets = draft.living(targets)
    if stats.checks or stats.counters:
        _require_few_items(targets)
    if draft.game.slash_counts_dice:
        _refuse_bonuses(targets, stats)
    points = action.hp.roll(len(targets), draft.roller) if action.hp else None
    for index, creature in enumerate(targets):
        if action.hidden and not creature.hidden:
            naming.hide(draft, creature)
        set_points(draft, draft.now(creature), points[index] if points else None, action.max_hp)
        if action.hp and not creature.is_character:
            after = draft.now(creature)
            # Bare dice that set no maximum are only what it has left.
            rolled = action.hp.dice if after.max_hp == after.hp != creature.max_hp else None
            draft.put(replace(after, hit_dice=action.hp.hit_dice or rolled or creature.hit_dice))
    restat(draft, targets, stats, adds=True)  # nobody types a long list again to give one more
    if action.name is not None:
        before = draft.now(targets[0])
        draft.note(Note.RENAMED, before, draft.put(naming.renamed(draft, before, action.name)).name)
    moments.aftermath(draft)  # while they are still hidden
    if action.hidden is False:
        naming.reveal(draft, [draft.now(each) for each in targets if each.hidden])


def _require_few_items(creatures: list[Creature]) -> None:
    held = sum(len(each.stats.checks) + len(each.stats.counters) for each in creatures)
    if held > limits.ITEMS_ADDED_TO:
        raise RuleError(
            f"One step can add to at most {limits.ITEMS_ADDED_TO:,} checks and counters, "
            f"and those creatures have {held:,}. Name fewer at a time."
        )


def _refuse_bonuses(creatures: list[Creature], stats: StatBlock) -> None:
    """Where checks roll under a score, a skill's +2 is meant for that, and not for a d20."""
    known = {check for each in creatures for check in each.stats.checks}
    for each in stats.checks:
        if each.bonus is not None and each not in known:
            raise RuleError(
                f"Here a check is the number to roll under, and no bonus. For “{each}” on a "
                f"score of 12, write {each.name} 3/{12 + each.bonus}."
            )


def restat(
    draft: Draft, creatures: list[Creature], stats: StatBlock, *, adds: bool = False
) -> None:
    """Give the creatures each stat that was typed, apart from hit points."""
    for creature in map(draft.now, creatures):
        _set_stats(draft, creature, stats, adds=adds)
    if stats.side is not None:
        side = draft.side(stats.side)
        moving = [draft.now(each) for each in creatures if each.side != side]
        for creature in moving:
            moved = replace(
                creature, side=side, home_side=_home_after_moving(draft, creature, side)
            )
            draft.note(Note.CHANGED_SIDES, draft.put(moved), side)
        losses.reinforce(draft, map(draft.now, moving))
    if stats.initiative or "initiative" in stats.cleared:
        set_initiative(draft, list(map(draft.now, creatures)), stats.initiative)


def _home_after_moving(draft: Draft, creature: Creature, side: str) -> str | None:
    """A charmed character does not make allies of the side that they go to."""
    if not creature.is_character or side in draft.state.party_sides:
        return None
    is_foreign = any(each.side == side for each in draft.state.creatures)
    return (creature.home_side or creature.side) if is_foreign else None


def set_initiative(draft: Draft, creatures: list[Creature], initiative: Initiative | None) -> None:
    """By sides, a number is the side's score for this turn, and dice are kept for later."""
    if draft.state.by_sides and initiative and initiative.amount.has_dice:
        for creature in creatures:
            draft.note(Note.INITIATIVE_UNUSED, creature)
        return
    score = initiative.roll(draft.roller) if initiative else None
    for creature in creatures:
        _set_score(draft, creature, score)


def set_points(draft: Draft, creature: Creature, hp: int | None, max_hp: int | None) -> None:
    if hp is None and max_hp is None:
        return
    if max_hp is None:
        max_hp = max(creature.max_hp or 1, hp or 0)
    elif not 1 <= max_hp <= limits.STAT or (hp or 0) > max_hp:
        raise RuleError(f"max_hp must be from 1 to {limits.STAT:,}, and no less than hp.")
    if hp is None:
        hp = max_hp if creature.hp is None else min(creature.hp, max_hp)
    after = draft.put(replace(creature, max_hp=max_hp))
    if hp != creature.hp:
        after = dying.set_hp(draft, after, hp)
    # The table sees what players do to their characters, but not a monster's numbers.
    draft.tell(HpSet(who(creature), hp, max_hp, secret=not creature.is_character))
    if after.status is not creature.status:
        draft.tell(StatusSet(who(creature), after.status, secret=creature.hidden))


def _recounted(draft: Draft, creature: Creature, typed: tuple[Counter, ...]) -> tuple[Counter, ...]:
    """A bare number of slots, or of an action's uses, is how many are left. Return the others."""
    fixed, others = supplies.fixed(creature), []
    for each in typed:
        if not (each.is_stock and (own := fixed.get(supplies.key_of(each.name)))):
            others.append(each)
            continue
        if (left := each.uses.most) > own.uses.most:
            raise RuleError(
                f"{creature.name} has {own} at most. To raise that, give a counter with its rest, "
                "or an action's uses in attacks."
            )
        creature = supplies.change(draft, creature, own, supplies.left_of(creature, own) - left)
        secret = creature.hidden or not creature.is_character
        draft.tell(Counted(who(creature), own.name, left, secret=secret))
    return tuple(others)


def _set_stats(draft: Draft, creature: Creature, typed: StatBlock, *, adds: bool) -> None:
    if adds and typed.counters:
        typed = replace(typed, counters=_recounted(draft, creature, typed.counters))
        creature = draft.now(creature)
    stats = typed.added_to(creature.stats) if adds else typed
    if stats.morale is not None and creature.is_character:
        raise RuleError(
            "A player's character never tests morale. "
            "For a retainer's loyalty, give checks:loyalty 2d6<=7, and use /check."
        )
    after = draft.put(replace(creature, stats=stats.in_a_fight().over(creature.stats)))
    if creature.used:
        # A new number of torches is how many there are now.
        old, counted = supplies.stock(creature), typed.counters if adds else ()
        stock = supplies.stock(after).items()
        fresh = {key for key, each in stock if each != old.get(key) or each in counted}
        draft.put(replace(after, used={k: n for k, n in after.used.items() if k not in fresh}))
    if (told := typed.in_a_fight().without("initiative")) != StatBlock():
        draft.tell(StatsSet(who(creature), told, secret=not creature.is_character))
    tell_of_replaced(draft, creature, stats)
    tell_of_reminders(draft, draft.now(creature), stats)


def _set_score(draft: Draft, creature: Creature, score: float | None) -> None:
    if draft.state.by_sides:
        draft.put_side_roll(creature.side, score)
    else:
        creature = draft.put(replace(creature, slot=Slot(score, creature.slot.arrival)))
    # One who was too late for its old slot may be in time for the new one.
    if creature.go is Go.MISSED:
        draft.put(replace(creature, go=go_on_entering(draft.state, creature)))
    draft.note(Note.INITIATIVE_SET, creature, NONE if score is None else score)
