"""A creature's line on the board, which like creatures in a like state share."""

from collections.abc import Iterable, Sequence

from bot.discord.reply import Choice
from bot.discord.text import escape, unescape
from bot.table.views import words
from rules.encounter import order
from rules.encounter.state import Affected, Creature, Encounter, Ongoing, Status

_BAR = 5


def _bar(hp: int, most: int) -> str:
    """Full only when unhurt, and empty only at 0."""
    filled = _BAR if hp == most else min(_BAR - 1, -(-hp * _BAR // most))
    return "▰" * filled + "▱" * (_BAR - filled)


def _effect(state: Encounter, effect: Ongoing) -> str:
    left = order.turns_left(state, effect)
    ends = (
        []
        if left is None
        else [words.lasting(state.rules, left, in_a_fight=not state.between_fights)]
    )
    ends += ["save ends"] if effect.save else []
    name = "🙈 " * effect.hidden + escape(effect.name)
    return name + (f" ({', '.join(ends)})" if ends else "")


def _dying(creature: Creature) -> list[str]:
    if not (dying := creature.dying) or not creature.is_character:
        return ["knocked out" if dying.stable else "may get up"] if dying else []
    return ["stable" if dying.stable else words.death_saves(dying)]


def effects_part(state: Encounter, affected: Affected, *, referee: bool) -> list[str]:
    seen = affected.effects_seen(referee=referee)
    parts = {
        "✨": dict.fromkeys(_effect(state, each) for each in seen if not each.is_focus),
        "🧠": [_effect(state, each) for each in seen if each.is_focus],
    }
    return [f"{icon} {', '.join(names)}" for icon, names in parts.items() if names]


def condition(
    state: Encounter, creature: Creature, numbers: Sequence[str] | None = None
) -> list[str]:
    """Say how a creature is. Given a referee's `numbers` for its health, it hides nothing."""
    is_down = creature.status is Status.DOWN
    parts = list(numbers or [words.HEALTH[None if is_down else creature.health]])
    if numbers is None and creature.is_character and creature.hp is not None:
        parts = [f"{_bar(creature.hp, creature.max_hp or 1)} {creature.hp}/{creature.max_hp}"]
    # Armor from another game's fight still stops damage, which this table would not expect.
    is_foreign = creature.is_character and "armor" not in state.rules.defenses
    if numbers is None and is_foreign and (armor := creature.stats.given.get("armor")):
        parts.append(f"armor {armor}")
    if creature.temporary_hp and (creature.is_character or numbers):
        parts.append(f"💙 {creature.temporary_hp}")
    if creature.status is not Status.FIGHTING:
        later = " on its next action" if creature.hesitates_next else ""
        parts.append(f"**{words.STATUSES[creature.status][1]}**{later}")
        parts += _dying(creature)
    parts += ["💤 away"] * creature.away
    parts += effects_part(state, creature, referee=numbers is not None)
    return list(filter(None, parts))


def choice(state: Encounter, creature: Creature, selected: bool = False) -> Choice:
    """Return a creature as a target in a menu, with what the table can see of it."""
    seen = unescape(" · ".join([escape(creature.side), *condition(state, creature)]))
    return Choice(creature.name, creature.id, seen, selected)


def line(alike: Sequence[Creature], parts: Sequence[str]) -> str:
    icon, word = words.STATUSES[alike[0].status]
    who = words.numbered(each.name for each in alike)
    if alike[0].status is Status.KILLED:
        return f"{icon} ~~{who}~~ · {word}"
    return " · ".join([f"{icon} {who}", *parts])


def lines(state: Encounter, creatures: Iterable[Creature]) -> list[str]:
    alike: dict[object, tuple[list[Creature], list[str]]] = {}
    for creature in creatures:
        if creature.status is Status.KILLED:
            alike.setdefault(Status.KILLED, ([], []))[0].append(creature)
        else:
            parts = condition(state, creature)
            alike.setdefault((creature.kind, *parts), ([], parts))[0].append(creature)
    return [line(*each) for each in sorted(alike.values(), key=lambda each: not each[0][0].acts)]
