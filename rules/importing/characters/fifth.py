"""The arithmetic of a 5e character, for sources that store no final numbers."""

import re
from bisect import bisect
from collections.abc import Mapping
from dataclasses import dataclass, field
from string import capwords

from rules.core.names import fold, tidy
from rules.games import GAMES, GameKey
from rules.importing.characters.draft import Draft
from rules.importing.characters.spells import EXTRAS, TRAITS, InFiles, known_as
from rules.stats import known_effects
from rules.stats.counters import find_cost, find_uses

# A full caster's slots of each spell level, at each level.
SLOTS = (
    *("", "2", "3", "42", "43", "432", "433", "4331", "4332", "43331", "43332", "433321"),
    *("433321", "4333211", "4333211", "43332111", "43332111", "433321111", "433331111"),
    *("433332111", "433332211"),
)
_THROWN = re.compile(r"(?i)javelin|hand ?axe|light hammer|\bthrown\b|\b[23]0 ?/ ?(?:60|120)\b")
HIT_DICE = {
    **dict.fromkeys(("sorcerer", "wizard"), 6),
    **dict.fromkeys(("bard", "cleric", "druid", "monk", "rogue", "warlock"), 8),
    **dict.fromkeys(("fighter", "paladin", "ranger"), 10),
    "barbarian": 12,
}


def cantrip_dice(level: int) -> int:
    return 1 + bisect((5, 11, 17), level)


def pact_slot(warlock_level: int) -> int:
    return min(5, (warlock_level + 1) // 2)


def rage(barbarian_level: int) -> str:
    usual = str(known_effects(GAMES[GameKey.FIFTH])["rage"])
    more = bisect((9, 16), barbarian_level)
    return usual.replace("+2", f"+{2 + more}") if more else "Rage"


def add_beams(draft: Draft, name: str, does: str, level: int) -> None:
    """This cantrip grows by more attacks, and not by more dice."""
    if fold(name) == "eldritch blast" and " 1d10" in does and (beams := cantrip_dice(level)) > 1:
        draft.add_first("attacks", f"{name}s = {beams}x {name}")


def attacks_of(fighter_level: int) -> int:
    """Return how many blows Extra Attack gives."""
    return 2 + bisect((11, 20), fighter_level)


def extra_attack(weapon: str, fighter_level: int, aside: str = "") -> str:
    return f"Extra Attack{aside} = {attacks_of(fighter_level)}x {weapon}"


def plain_name(name: str) -> str:
    """Return a name without the marks that Mettle's notation would act on."""
    return tidy(re.sub(r"[,;=#<>]", " ", name))


def add_slots(
    draft: Draft, casters: list[tuple[int, int, bool]], pact_level: int, overrides: dict[int, int]
) -> str:
    """Add the slots, and return what a spell of level {} costs.

    Each caster is a level, how many of those make a full caster's, and whether that rounds up.
    """
    full = sum(
        -(-level // share)
        if rounds_up or (len(casters) == 1 and level >= share)
        else level // share
        for level, share, rounds_up in casters
    )
    slots = dict(enumerate(map(int, SLOTS[min(full, 20)]), 1)) | overrides
    draft.add("counters", *(f"slot{level} {most}/long rest" for level, most in slots.items()))
    if pact_level:
        most = sum(pact_level >= level for level in (1, 2, 11, 17))
        draft.add("counters", f"pact {most}/short rest")
    return "costs pact" if pact_level and not slots else "costs slot{}"


def add_hit_dice(draft: Draft, classes: list[tuple[int, int]], con: int) -> None:
    """`classes` has each one's level and the sides of its die."""
    for number, die in enumerate(dict.fromkeys(sides for _, sides in classes)):
        count = sum(level for level, sides in classes if sides == die)
        draft.add("counters", f"{'other ' * number}hit dice {count}d{die}{con:+}")


def written(name: str, does: str, more: list[str], warlock_level: int) -> str:
    """Return an action with what goes with its name. The source's own count of uses wins."""
    if fold(name).startswith("divine smite"):  # a comment is shown with every roll
        does += " # (the referee adds 1d8 on undead or fiends), melee only"
    known, more = known_as(name), list(filter(None, more))
    slots = {f"costs slot{n}": n for n in range(10)} | {"costs pact": pact_slot(warlock_level)}
    higher = max(0, max((slots.get(each, 0) for each in more), default=0) - known.level)
    has_uses, grows = any(map(find_uses, more)), known.grows
    brings = [each for each in known.brings.split(", ") if not (has_uses and find_uses(each))]
    if known.blows > 1:
        does = " ".join(known.dice if x == known.dice_of_all else x for x in does.split())
    if known.blows > 1 and known.dice in does.split():
        brings, grows = [f"{known.blows + higher} blows"], "1 blow"
        more = [each for each in more if each not in ("one target", "area")]
    elif higher and grows.endswith("target"):
        brings = [f"{int(known.brings.split()[0].replace('one', '1')) + higher} targets"]
    if not (has_uses or any(map(find_cost, more))):
        brings = [each for each in brings if not each.startswith("lasts")]
    is_the_books = f"costs slot{known.level}" in more and f" {known.dice}" in f" {does}"
    has_growth = does.startswith("extra") or any(each.endswith("per slot") for each in more)
    slot = "even slot" if known.step > 1 else "slot"
    more += [f"+{grows} per {slot}"] * bool(grows and is_the_books and not has_growth)
    return ", ".join([name, does, *dict.fromkeys(filter(None, [*brings, *more]))])


def add_throw(draft: Draft, name: str, does: str, about: str = "") -> None:
    """Add the other way to use a melee weapon, if it is one that is mostly thrown or says so."""
    name = re.sub(r" \(x?\d+\)", "", name)  # how many are carried
    if _THROWN.search(f"{name} {about}") and "(" not in name:
        draft.add("attacks", f"{name} (thrown), {does}, ranged")


def note_what_is_left(draft: Draft, name: str) -> None:
    if left := known_as(name).left:
        draft.add("notes", f"{capwords(name)}. {left}")


@dataclass
class Power:
    """A weapon, a spell or a feature."""

    name: str
    kind: str  # the heading that it is noted under, if it can't be an action
    to_hit: str = ""
    save: str = ""
    dc: int = 0
    halves: bool | None = None  # on a save, if the file says
    damage: list[str] = field(default_factory=list)
    heals: bool = False
    tags: list[str] = field(default_factory=list)  # its cost too
    uses: str = ""
    is_cantrip: bool = False
    at_hand: bool = True

    def written(self, levels: Mapping[str, int] = {}) -> str:
        key, damage, known = fold(self.name), " + ".join(self.damage), known_as(self.name)
        halves = "area" in self.tags if self.halves is None else self.halves
        if known.in_files is InFiles.THE_BOOK:
            raging = rage(levels.get("Barbarian", 0))
            does = known.does.format(dc=self.dc, hit=self.to_hit, rage=raging)
        elif known.in_files is InFiles.A_NOTE:
            does = ""
        elif damage[:1] in ("", "-", "0") or (len(self.damage) > 1 and self.kind != "Weapons"):
            does = ""  # several lots are choices or stages as often as they are a sum
        elif self.heals or key in EXTRAS:
            does = f"{'heal' if self.heals else 'extra'}, {damage}"
        elif self.to_hit:
            does = f"{self.to_hit}, {damage}"
        elif self.save and (halves or self.is_cantrip) and "smite" not in key:
            does = f"{self.save} {self.dc}{' negates' * self.is_cantrip}, {damage}"
        else:
            does = ""
        more, warlock = [*self.tags, self.uses], levels.get("Warlock", 0)
        return does and written(plain_name(self.name), does, more, warlock)


def add_powers(draft: Draft, powers: list[Power], levels: list[tuple[str, int]]) -> None:
    """Add those that can be actions, what is at hand first, and note the others and the classes."""
    draft.note("Class", [f"{name} {level}" for name, level in levels])
    powers = sorted(powers, key=lambda each: (not each.at_hand, each.kind != "Weapons"))
    draft.add("traits", *(each.name for each in powers if fold(each.name) in TRAITS))
    powers = [each for each in powers if fold(each.name) not in TRAITS]
    usable = [each for each in powers if each.written()]
    has_two = any(fold(each.name).startswith("extra attack") for each in powers)
    actions = [each.written(dict(levels)) for each in usable]
    if has_two and usable and usable[0].kind == "Weapons":
        actions.insert(0, extra_attack(plain_name(usable[0].name), dict(levels).get("Fighter", 0)))
    draft.add("attacks", *actions)
    for each in usable:
        note_what_is_left(draft, each.name)
        if each.kind == "Weapons" and each.to_hit and not each.tags:
            add_throw(draft, *each.written().split(", ", 1))
        add_beams(draft, each.name, each.written(), sum(level for _, level in levels))
    counted = (each for each in powers if each.uses and each not in usable)
    draft.add("counters", *(f"{plain_name(each.name)} {each.uses}" for each in counted))
    for kind in ("Weapons", "Features", "Spells"):
        draft.note(kind, [each.name for each in powers if each.kind == kind and each not in usable])
    if any(each.kind == "Spells" for each in usable):
        draft.worked_out.append("Spells: with their dice and little else")
    draft.worked_out.append("Initiative, attacks, saves and checks: from scores and level")
