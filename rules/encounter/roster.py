"""Creatures arriving, changing and leaving."""

from typing import Any

from msgspec.structs import replace

from rules import limits
from rules.encounter import rights, triggers
from rules.encounter.actions import Add, Edit, Join, Remove, Stats
from rules.encounter.draft import HIDDEN_MARK, Draft, only, open_name
from rules.encounter.events import StatusSet, Topic
from rules.encounter.health import status_at
from rules.encounter.state import Creature, Place, Status
from rules.encounter.turns import has_gone_by
from rules.errors import RuleError
from rules.morale import optional_rating
from rules.names import fold
from rules.stats import clean_armor, roll_hp, roll_initiative

MONSTERS = "Monsters"
PARTY = "Party"


def add(draft: Draft, action: Add) -> None:
    draft.require_referee()
    draft.make_room(action.count)
    kind = open_name(action.stats.name or "")
    if action.count == 1 and kind[-1].isdigit():
        draft.free_name(kind)
    kind = next(
        (each.kind for each in draft.creatures.values() if fold(each.kind) == fold(kind)), kind
    )
    added = _create(draft, action.key, kind, action.stats, action.count, MONSTERS)
    names = _number(draft, kind, action.count, hidden=action.hidden)
    for creature, (name, number) in zip(added, names, strict=True):
        named = replace(creature, name=name, number=number, hidden=action.hidden)
        draft.creatures[named.id] = named
        what = "Added, hidden, to" if named.hidden else "Added to"
        draft.note(Topic.ARRIVAL, f"{what} {named.side}", named)
    draft.tell_referees(_description(added, action.source))


def join(draft: Draft, action: Join) -> None:
    if action.player != action.by:
        draft.require_referee()
    draft.make_room(1)
    name = draft.free_name(action.stats.name or "")
    (creature,) = _create(draft, action.key, name, replace(action.stats, morale=None), 1, PARTY)
    character = replace(creature, is_character=True, player=action.player, number=1)
    draft.creatures[character.id] = character
    initiative = character.place.initiative
    at = "" if initiative is None else f", at initiative {initiative}"
    draft.note(Topic.ARRIVAL, f"Joins {character.side}{at}", character)


def _create(
    draft: Draft, key: str, kind: str, stats: Stats, count: int, side: str
) -> list[Creature]:
    side, morale = draft.side(stats.side or side), optional_rating(stats.morale)
    armor = clean_armor(stats.armor or 0)
    points = roll_hp(stats.hp, count, draft.rng) if stats.hp else None
    place = _place(draft, (side, kind, morale), stats.initiative)
    missed = has_gone_by(draft.state, place)
    first = Creature("", kind, kind, side, place, armor=armor, morale=morale, missed=missed)
    return [
        replace(first, id=f"{key}.{index}", hp=hp, max_hp=hp)
        for index, hp in enumerate(points or [None] * count)
    ]


def _place(draft: Draft, group: tuple[str, str, str | None], initiative: str | None) -> Place:
    """Return the group's slot, unless the newcomers have a different initiative."""
    rolled = roll_initiative(initiative, draft.rng) if initiative else None
    for creature in draft.creatures.values():
        if creature.group == group and rolled in (None, creature.place.initiative):
            return creature.place
    draft.set(arrivals=draft.state.arrivals + 1)
    return Place(rolled, draft.state.arrivals)


def _number(draft: Draft, kind: str, count: int, *, hidden: bool) -> list[tuple[str, int | None]]:
    """Give out names, never using a number twice. The first of a kind, if alone, shows none."""
    stem = kind + (HIDDEN_MARK if hidden else " ")
    counter, taken = fold(f"{stem}#"), draft.taken_names()
    number = draft.state.numbers.get(counter, 0)
    names: list[tuple[str, int | None]] = []
    while len(names) < count:
        number += 1
        name = kind if number == count == 1 and not hidden else f"{stem}{number}"
        if fold(name) not in taken:
            names.append((name, None if hidden else number))
    draft.set(numbers=draft.state.numbers | {counter: number})
    return names


def _description(added: list[Creature], source: str) -> str:
    creature = added[0]
    points = [str(each.hp) for each in added]
    hp = ", ".join(points) if len(set(points)) > 1 else points[0]
    parts = [
        "No hit points: killed only by hand" if creature.hp is None else f"Hit points: {hp}",
        f"Morale: {creature.morale}" if creature.morale else "No morale rating: never tests",
    ]
    if creature.armor:
        parts.append(f"Armor {creature.armor}")
    if creature.place.initiative is not None:
        parts.append(f"Initiative {creature.place.initiative}")
    if source:
        parts.append(f"From {source}")
    return ". ".join(parts) + "."


def reveal(draft: Draft, creatures: list[Creature]) -> None:
    """Bring hidden creatures into sight, numbering them as if they had only now arrived."""
    kinds: dict[str, list[Creature]] = {}
    for creature in creatures:
        kinds.setdefault(creature.kind, []).append(creature)
    for kind, hidden in kinds.items():
        unseen = sum(each.number is None for each in hidden)
        fresh = iter(_number(draft, kind, unseen, hidden=False))
        for creature in hidden:
            name, number = _name_before(draft, creature) if creature.number else next(fresh)
            shown = draft.change(creature, name=name, number=number, hidden=False)
            draft.creatures[shown.id] = draft.creatures.pop(shown.id)
            draft.note(Topic.ARRIVAL, "Revealed", shown)


def _name_before(draft: Draft, creature: Creature) -> tuple[str, int | None]:
    """Return the name that the table knew a creature by before it hid."""
    alone = draft.state.numbers.get(fold(f"{creature.kind} #"), 0) <= 1
    name = creature.kind if alone else f"{creature.kind} {creature.number}"
    if fold(name) in draft.taken_names():
        return _number(draft, creature.kind, 1, hidden=False)[0]
    return name, creature.number


def _hide(draft: Draft, creature: Creature) -> None:
    if creature.is_character:
        raise RuleError("A player's character cannot be hidden. Use /effect to mark it instead.")
    draft.note(Topic.CHANGE, "Out of sight", creature)
    ((name, _),) = _number(draft, creature.kind, 1, hidden=True)
    draft.note(Topic.CHANGE, "Hidden as", draft.change(creature, name=name, hidden=True))


def edit(draft: Draft, action: Edit) -> None:
    targets, stats = draft.find(action.targets), action.stats
    rights.require_owner(draft.state, action.by, targets)
    if stats.morale is not None or action.hidden is not None:
        draft.require_referee()
    if stats == Stats() and action.max_hp is None and action.hidden is None:
        raise RuleError("Say what to change, such as hp:5.")
    if stats.name is not None:
        only(targets, "Rename creatures")
    points = roll_hp(stats.hp, len(targets), draft.rng, least=0) if stats.hp else None
    initiative = roll_initiative(stats.initiative, draft.rng) if stats.initiative else None

    for index, creature in enumerate(targets):
        if action.hidden and not creature.hidden:
            _hide(draft, creature)
        _edit_health(draft, creature, points[index] if points else None, action.max_hp)
        _edit_description(draft, draft.creatures[creature.id], stats, initiative)
    triggers.after_harm(draft, targets)
    if action.hidden is False:
        reveal(draft, [draft.creatures[each.id] for each in targets if each.hidden])


def _edit_health(draft: Draft, creature: Creature, hp: int | None, max_hp: int | None) -> None:
    if hp is None and max_hp is None:
        return
    if max_hp is None:
        max_hp = max(creature.max_hp or 1, hp or 0)
    elif not 1 <= max_hp <= limits.STAT or (hp or 0) > max_hp:
        raise RuleError(f"max_hp must be from 1 to {limits.STAT:,}, and no less than hp.")
    if hp is None:
        hp = max_hp if creature.hp is None else min(creature.hp, max_hp)
    status = creature.status if hp == creature.hp else status_at(creature, hp)
    changed = draft.change(creature, hp=hp, max_hp=max_hp, status=status)
    _note_edit(draft, changed, f"{hp}/{max_hp} hp")
    if status is not creature.status:
        draft.events.append(StatusSet(changed.name, status, secret=changed.hidden))


def _edit_description(
    draft: Draft, creature: Creature, stats: Stats, initiative: int | None
) -> None:
    changes: dict[str, Any] = {}
    if stats.armor is not None:
        changes["armor"] = clean_armor(stats.armor)
    if stats.morale is not None:
        if creature.is_character:
            raise RuleError("A player's character never tests morale.")
        changes["morale"] = optional_rating(stats.morale)
    if changes:
        said = ", ".join(f"{field} {value or 'none'}" for field, value in changes.items())
        _note_edit(draft, creature, said)
    if stats.side is not None:
        changes["side"] = draft.side(stats.side)
        draft.note(Topic.CHANGE, f"Joins {changes['side']}", creature)
    if initiative is not None:
        changes["place"] = Place(initiative, creature.place.arrival)
        changes["missed"] = creature.missed and has_gone_by(draft.state, changes["place"])
        draft.note(Topic.CHANGE, f"Initiative {initiative}", creature)
    if stats.name is not None:
        changes |= _renamed(draft, creature, stats.name)
        draft.note(Topic.CHANGE, f"Renamed {changes['name']}", creature)
    draft.change(creature, **changes)


def _renamed(draft: Draft, creature: Creature, typed: str) -> dict[str, Any]:
    if creature.hidden:
        kind = open_name(typed)
        return {"kind": kind, "name": _number(draft, kind, 1, hidden=True)[0][0], "number": None}
    name = draft.free_name(typed, besides=creature.id)
    return {"kind": name, "name": name, "number": 1}


def _note_edit(draft: Draft, creature: Creature, said: str) -> None:
    """The table sees what players do to their characters, but not a monster's numbers."""
    if creature.is_character:
        draft.note(Topic.CHANGE, f"Now {said}", creature)
    else:
        draft.tell_referees(f"Now {said}", creature.name)


def remove(draft: Draft, action: Remove) -> None:
    targets = draft.find(action.targets)
    rights.require_owner(draft.state, action.by, targets)
    for creature in targets:
        del draft.creatures[creature.id]
        # Tidying the dead away must not make the side forget its losses.
        if creature.status is Status.KILLED:
            cleared = draft.record(creature.side).cleared_dead + 1
            draft.change_record(creature.side, cleared_dead=cleared)
        draft.note(Topic.CHANGE, "Removed", creature)
    # A side with nobody left starts afresh if its name is used again.
    remaining = {each.side for each in draft.creatures.values()}
    draft.set(sides={name: kept for name, kept in draft.state.sides.items() if name in remaining})
