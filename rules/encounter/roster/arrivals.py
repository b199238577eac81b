"""Creatures arriving and leaving."""

from rules.core.errors import RuleError
from rules.core.names import fold
from rules.core.values import replace
from rules.encounter import campaign, rights
from rules.encounter.actions import Add, Join, Remove
from rules.encounter.combat import effects, losses, supplies
from rules.encounter.draft import Draft, open_name
from rules.encounter.events import Described, Joined, Note, StatsSet, who
from rules.encounter.order import go_on_entering
from rules.encounter.roster import editing, naming
from rules.encounter.roster.reminders import tell_of_reminders
from rules.encounter.state import MONSTERS, PARTY, Creature, Slot, Status
from rules.encounter.turns import usual_initiative
from rules.morale import Rating
from rules.stats import Initiative, Recruits, StatBlock


def add(draft: Draft, action: Add) -> None:
    draft.require_referee()
    described = []
    for recruits in action.band:
        added = _add_kind(draft, action, recruits)
        points, first = tuple(each.hp for each in added if each.hp is not None), added[0]
        tell_of_reminders(draft, first, first.stats)
        kind = first.kind if len(action.band) > 1 else ""
        described.append(
            Described(
                points, first.stats, first.slot.initiative, recruits.source, kind, secret=True
            )
        )
    draft.events += described


def _add_kind(draft: Draft, action: Add, recruits: Recruits) -> list[Creature]:
    count = max(1, len(recruits.stats.hp.listed) if recruits.stats.hp else 1)
    if (how_many := recruits.count) is not None:
        # Dice bring at least one. Only referees see them, as the table counts heads.
        count = (
            max(1, draft.roll_amount(how_many, secret=True))
            if how_many.has_dice
            else how_many.bonus
        )
    draft.make_room(count)
    kind = open_name(recruits.stats.name)
    if count == 1 and kind[-1].isdigit():
        draft.free_name(kind)
    kind = next((c.kind for c in draft.creatures.values() if fold(c.kind) == fold(kind)), kind)
    added = _create(draft, action.key, kind, recruits, count, MONSTERS)
    names = naming.give_out(draft, kind, count, hidden=action.hidden)
    for creature, (name, number) in zip(added, names, strict=True):
        named = draft.put(replace(creature, name=name, number=number, hidden=action.hidden))
        draft.note(Note.ADDED_HIDDEN if named.hidden else Note.ADDED, named, named.side)
    losses.reinforce(draft, map(draft.now, added))
    if draft.state.by_sides and recruits.stats.initiative:
        editing.set_initiative(draft, list(map(draft.now, added)), recruits.stats.initiative)
    return added


def join(draft: Draft, action: Join) -> None:
    if action.player != action.by:
        draft.require_referee()
    name = fold(action.stats.name or action.sheet.name)
    for creature in draft.creatures.values():
        is_theirs = creature.is_character and creature.player in (action.player, None)
        if is_theirs and fold(creature.name) == name:
            _rejoin(draft, creature, action)
            return
    absent = (c for c in draft.state.absent if (c.player, fold(c.name)) == (action.player, name))
    before = next(absent, None)
    sheet = action.sheet if not before or len(action.sheet.values) > 1 else before.sheet
    stats = action.stats.over(sheet).without("morale")
    draft.make_room(1)
    (creature,) = _create(draft, action.key, draft.free_name(stats.name), Recruits(stats), 1, PARTY)
    # A score typed for this fight does not replace the dice that the character usually rolls.
    lasting = action.stats.in_a_fight().over(sheet.in_a_fight()).without("morale")
    character = replace(
        creature,
        stats=lasting.as_read_in(draft.game),
        hp=creature.hp and max(1, creature.hp - action.wounds * (not before)),
        is_character=True,
        player=action.player,
        number=1,
    )
    character = draft.put(character)
    losses.reinforce(draft, [character])
    defenses = character.stats.ac, character.stats.armor
    draft.tell(Joined(who(character), character.side, character.slot.initiative, *defenses))
    tell_of_reminders(draft, character, action.stats)
    if before:
        _as_they_left(draft, character, before, action.stats)
    if draft.state.by_sides and action.stats.initiative:
        editing.set_initiative(draft, [character], action.stats.initiative)


def _as_they_left(draft: Draft, character: Creature, before: Creature, typed: StatBlock) -> None:
    """Leaving and joining again heals nobody, and only a referee raises the dead."""
    absent = tuple(each for each in draft.state.absent if each is not before)
    draft.state = replace(draft.state, absent=absent)
    first_id = before.first_id or before.id
    character = draft.put(replace(character, earned=before.earned, first_id=first_id))
    if before.status is Status.KILLED:
        rights.require_referee(
            draft.state,
            draft.user,
            f"{before.name} was killed in this campaign. A referee can raise them, with "
            f"/join name:{before.name} and player. Or join as someone new.",
        )
        draft.note(Note.RAISED, character)
        return
    hp, wounds = character.hp, (before.max_hp or 0) - (before.hp or 0)
    if hp is not None:
        hp = 0 if before.hp == 0 else max(1, hp - wounds)
    lasting = tuple(e for e in before.effects if not (e.ends or e.source or e.is_focus))
    back = replace(
        _with_their_stock(character, before, typed),
        hp=hp,
        status=before.status,
        dying=before.dying,
        effects=lasting,
    )
    if draft.put(back).is_wounded or back.used or back.effects_seen(referee=False):
        draft.note(Note.BACK_AS_THEY_LEFT, back)


def _with_their_stock(back: Creature, before: Creature, typed: StatBlock) -> Creature:
    """They have the torches that they left with, whatever their sheet says, or what was typed."""
    fresh = {supplies.key_of(each.name) for each in typed.counters if each.is_stock}
    own = {supplies.key_of(each.name): each for each in before.stats.counters if each.is_stock}
    counters = tuple(
        own.get(key, each)
        if each.is_stock and (key := supplies.key_of(each.name)) not in fresh
        else each
        for each in back.stats.counters
    )
    used = {key: count for key, count in before.used.items() if key not in fresh}
    return replace(back, stats=replace(back.stats, counters=counters), used=used)


def _rejoin(draft: Draft, character: Creature, action: Join) -> None:
    """Update a character who is there already, or take up one that has no player."""
    if character.player is None:
        rights.require_referee(
            draft.state,
            action.by,
            f"{character.name} has no player. A referee can give them to you, with "
            f"/join name:{character.name} and player.",
        )
        character = draft.put(replace(character, player=action.player))
        draft.note(Note.RECLAIMED, character)
    if "hp" in action.stats.cleared and character.hp is not None:
        draft.put(replace(character, hp=None, max_hp=None))
        draft.tell(StatsSet(who(character), StatBlock(cleared=("hp",))))
    elif action.stats.hp:
        draft.living([character])
        (most,) = action.stats.hp.roll(1, draft.roller)
        wounds = (character.max_hp or 0) - (character.hp or 0)
        hp = max(1, most - wounds) if character.status is not Status.DOWN else None
        editing.set_points(draft, character, hp, most)
    stats = action.stats
    if action.keeps_place and stats.initiative:
        later, stats = StatBlock(initiative=stats.initiative), stats.without("initiative")
        character = draft.now(character)
        draft.put(replace(character, stats=later.in_a_fight().over(character.stats)))
        draft.tell(StatsSet(who(character), later))
    editing.restat(draft, [character], stats)
    if not draft.events:
        raise RuleError(f"{character.name} is in the encounter already. Give a stat to change.")


def _create(
    draft: Draft, key: str, kind: str, recruits: Recruits, count: int, side: str
) -> list[Creature]:
    stats = recruits.stats
    side = draft.side(stats.side or side)
    points = stats.hp.roll(count, draft.roller) if stats.hp else [None] * count
    slot = _slot(draft, (side, kind, stats.morale), stats.initiative)
    first = Creature(
        "", kind, kind, side, slot, stats=stats.in_a_fight().as_read_in(draft.state.rules)
    )
    first = replace(first, go=go_on_entering(draft.state, first), hit_dice=recruits.hit_dice)
    return [replace(first, id=draft.new_id(key), hp=hp, max_hp=hp) for hp in points]


def _slot(
    draft: Draft, group: tuple[str, str, Rating | None], initiative: Initiative | None
) -> Slot:
    """Return the group's slot, unless the newcomers have a different initiative."""
    # Between fights a score is kept for the next one, and dice wait for it.
    rolls = not draft.state.by_sides and not (
        draft.state.between_fights and (not initiative or initiative.amount.has_dice)
    )
    rolled = initiative.roll(draft.roller) if initiative and rolls else None
    for creature in draft.creatures.values():
        if creature.group == group and rolled in (None, creature.slot.initiative):
            return creature.slot
    state = draft.state = replace(draft.state, arrivals=draft.state.arrivals + 1)
    usual = usual_initiative(draft) if state.initiative and rolls else None
    return Slot(usual.roll(draft.roller) if rolled is None and usual else rolled, state.arrivals)


def remove(draft: Draft, action: Remove) -> None:
    targets, party = draft.find(action.targets, reach=set(Status)), draft.state.party_sides
    draft.require_whole_names(action.targets, targets)
    rights.require_owner(draft.state, action.by, targets)
    for creature in targets:
        draft.note(Note.REMOVED, creature)
    for creature in targets:
        effects.release(draft, creature.id)
        effects.end(draft, creature.id, lambda each: each.source is not None)
        creature = draft.creatures.pop(creature.id)
        losses.remember(draft, creature)
        draft.state = replace(
            draft.state,
            cleared_xp=draft.state.cleared_xp + campaign.worth(draft.game, creature, party),
            absent=campaign.with_absent(draft.state, creature),
        )
