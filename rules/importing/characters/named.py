"""The spells and features that a sheet need only name.

`spells` has those of 5e. Those of B/X have the Old-School Essentials SRD's numbers.
"""

import re
from bisect import bisect
from collections import Counter
from functools import cached_property
from typing import Any

from rules.core.names import fold
from rules.importing import fifth_edition
from rules.importing.characters import fifth
from rules.importing.characters.draft import Draft
from rules.importing.characters.spells import TRAITS, known_as
from rules.stats.counters import find_uses

# What each does, and what is left to the referee.
_BASIC_SPELLS = {
    "magic missile": ("auto, {missiles}d6+{missiles}, one target", ""),
    "cure light wounds": ("heal, 1d6+1, one target", ""),
    "sleep": ("auto, Asleep for 4d4 turns or damaged, 2d8 hit dice up to 4", ""),
    "hold person": (
        "spells negates, paralyzed for 9 turns",
        "Any humanoid can be paralyzed: 1d4, or one at -2 to save.",
    ),
    "bless": ("auto, Bless", "It is for those who are not yet in melee."),
    **dict.fromkeys(("fireball", "fire ball"), ("spells, {level}d6 fire, area", "")),
    "lightning bolt": ("spells, {level}d6 lightning, area", ""),
}
_OTHER_USES = {"cure light wounds": "Cure Paralysis, auto, cures paralyzed, one target"}
_TIMES = re.compile(r"(?P<name>.+?)(?: ?\(?[x×] ?(?P<times>[1-9])\)?)?")
SMITE, _HANDS = "divine smite", "lay on hands"
_BEST_SMITE = 4  # the slot above which it grows no more
# How many of a class's levels make one of a full caster's.
_CASTERS = {"paladin": 2, "ranger": 2} | dict.fromkeys(
    ("bard", "cleric", "druid", "sorcerer", "wizard"), 1
)
_CASTS_BY = {
    "wizard": "int",
    **dict.fromkeys(("cleric", "druid", "ranger"), "wis"),
    **dict.fromkeys(("bard", "paladin", "sorcerer", "warlock"), "cha"),
}
# What refills those that a sheet gives as a bare number.
_POOLS = {"ki": "short rest", "ki points": "short rest"} | dict.fromkeys(
    ("rage", "sorcery points", "lay on hands"), "long rest"
)
_COUNTED = re.compile(
    r"(?P<name>[a-z' ]{2,30}?)[-:( ]+(?P<die>1?d\d+)?\)?,? ?\(?"
    r"(?:\d+ ?/ ?)?(?P<most>\d{1,3})(?: ?uses| ?x| ?hp(?: pool)?| points)?"
    r"(?P<refill> ?(?:/|per) ?[a-z]+(?: rest)?+)?(?P<rest>\)|\)?[,:]? .*)?",
    re.IGNORECASE,
)
_LEVEL = re.compile(r"(?i)\b([1-9])(?:st|nd|rd|th)\b(?:[ -]level)?|\b(?:level|lvl) ([1-9])\b")


def level_in(text: str) -> int:
    return next((int(a or b) for a, b in _LEVEL.findall(text)), 0)


def is_usual(name: str) -> bool:
    """Among weapons, a shield is no spell."""
    return bool(known_as(name).does) and fold(name) != "shield"


def is_known_by_name(name: str) -> bool:
    return is_usual(name) or fold(name) in ("extra attack", "disciple of life", *TRAITS)


def is_a_feature(name: str) -> bool:
    """Tell if it is known by name, and is no spell. A spell's name can begin any sentence."""
    return is_known_by_name(name) and "spell" not in known_as(name).tags


def add_basic_spells(
    draft: Draft, level: int, bare: list[tuple[str, str]], actions: set[str]
) -> list[tuple[str, str]]:
    """Add those that are known, once a day for each time that they are listed. Return the rest."""
    uses: Counter[str] = Counter()
    rest = []
    for heading, text in bare:
        found = _TIMES.fullmatch(fold(text))
        if (
            level
            and heading == "spells"
            and found
            and found["name"] in _BASIC_SPELLS.keys() - actions
        ):
            uses[found["name"]] += int(found["times"] or 1)
        else:
            rest.append((heading, text))
    for key, times in uses.items():
        (does, left), name = _BASIC_SPELLS[key], key.title()
        does = does.format(level=level, missiles=1 + 2 * ((level - 1) // 5))
        draft.add("attacks", f"{name}, {does}, spell, {times}/day")
        if key in _OTHER_USES:
            draft.add("attacks", f"{_OTHER_USES[key]}, spell, costs {name}")
        draft.add("notes", *[f"{name}. {left}"] * bool(left))
        draft.worked_out.append("Spells: each once a day for each time that it is listed")
    return rest


class Powers:
    """One character's spells and features, and the slots and uses that they spend."""

    def __init__(
        self, draft: Draft, level: int, classes: dict[str, int], mods: dict[str, int]
    ) -> None:
        self._draft, self._level, self._classes, self._mods = draft, level, classes, mods
        self._uses: dict[str, str] = {}  # by name, where the sheet gives them
        self._pact = fifth.pact_slot(classes.get("warlock", 0))

    @cached_property
    def _slot_levels(self) -> list[int]:
        self._add_missing_slots()
        printed = fold(self._draft.given("counters"))
        return sorted({int(n) for n in re.findall(r"slot([1-9]) ", printed)})

    def _add_missing_slots(self) -> None:
        """A sheet that has spells, and shows no slots, gets its class's."""
        draft, printed = self._draft, fold(self._draft.given("counters"))
        casters = [(n, _CASTERS[c], False) for c, n in self._classes.items() if c in _CASTERS]
        casters = [] if "slot" in printed else casters
        warlock = 0 if "pact" in printed else self._classes.get("warlock", 0)
        fifth.add_slots(draft, casters, warlock, {})
        draft.worked_out += ["Spell slots: from class and level"] * bool(casters or warlock)

    def _cost(self, name: str, level: int) -> str:
        if level in self._slot_levels:
            return f"costs slot{level}"
        if level <= self._pact:
            return "costs pact"
        self._draft.left_out.append(f"{name} spends nothing: I found no slots of its level")
        return ""

    def count(self, text: str) -> str:
        """Keep the uses in "Wild Shape 2/short rest", and return its name if it has any."""
        if not (found := _COUNTED.fullmatch(text)):
            return ""
        name = re.sub(r"(?i)\A(rage)s\Z", r"\1", found["name"])
        uses = find_uses(found["most"] + (found["refill"] or f"/{_POOLS.get(fold(name))}"))
        if not uses:
            return ""
        if is_usual(name) and fold(name) != _HANDS:
            self._uses[fold(name)] = str(uses)
        elif fold(name) not in TRAITS:  # which counts for itself
            self._draft.add("counters", f"{name} {uses}")
        if rest := f"{found['die'] or ''}{(found['rest'] or '').lstrip(')')}".strip(",: "):
            self._draft.passed_over.append(f"{name}: {rest}")
        return name

    def add(self, name: str, does: str, tags: list[str], level: int = 0) -> None:
        """Add an action, with what goes with its name. `level` is the sheet's for it, if any."""
        draft, key = self._draft, fold(name)
        usual, uses = known_as(name), self._uses.get(key)
        own = [each for each in usual.tags.split(", ") if not (uses and find_uses(each))]
        level = level or usual.level
        cost = uses or (self._cost(name, level) if level else "")
        warlock = self._classes.get("warlock", 0)
        draft.add("attacks", fifth.written(name, does, [*tags, *own, cost], warlock))
        fifth.note_what_is_left(draft, name)
        fifth.add_beams(draft, name, does, self._level)

    def add_by_name(self, name: str, dc: int | None, hit: int | None, known: str) -> bool:
        """Tell if it is known well enough to add. `known` is all that the sheet names, folded."""
        key, draft, usual = fold(name), self._draft, known_as(name)
        if not (does := usual.does):
            return False
        if not self._level and (key == _HANDS or re.search(r"{(?!dc|hit)", does)):
            draft.left_out.append(f"{name}, whose dice go by your level. Add a line: Level 5")
            return False
        if dc is None and re.search("{(?:dc|hit|mod)", does):
            dc = hit + 8 if hit else self._usual_dc()
            draft.worked_out += [f"Spell save DC {dc}: from the spell attack"] * bool(hit)
        if key == "rage" and (barbarian := self._level_as("barbarian")) < 20:
            self._uses.setdefault(key, f"{2 + bisect((3, 6, 12, 17), barbarian)}/long rest")
        if key == _HANDS and key not in fold(draft.given("counters")):
            draft.add("counters", f"{name} {5 * self._level_as('paladin')}/long rest")
        gaps, level = self._gaps(dc or 0, hit, agonizing="agonizing blast" in known), usual.level
        slots = self._slot_levels if level else []
        if level and level not in slots and key not in self._uses:
            level = max(level, self._pact)
        tags = []
        if level and does.startswith("heal") and "disciple of life" in known:
            gaps["mod"] += 2 + level
            tags = [f"+{usual.grows}+1 per slot"] * (level in slots)
        self.add(name, usual.from_slot(level).format(**gaps), tags, level)
        for n in (each for each in slots if key == SMITE and 1 < each <= _BEST_SMITE):
            self.add(f"{name} {n}", usual.from_slot(n), [], n)
        draft.worked_out.append("Spells and features that have no numbers: by the SRD 5.1")
        return True

    def _usual_dc(self) -> int:
        abilities = {_CASTS_BY[each] for each in self._classes if each in _CASTS_BY}
        if (
            not self._level
            or len(abilities) != 1
            or (mod := self._mods.get(abilities.pop())) is None
        ):
            return self._draft.ask_number("What is your spell save DC?")
        dc = 8 + fifth_edition.proficiency(self._level) + mod
        self._draft.worked_out.append(f"Spell save DC {dc}: from class, level and scores")
        return dc

    def _level_as(self, name: str) -> int:
        return self._classes.get(name) or self._level

    def _gaps(self, dc: int, hit: int | None, *, agonizing: bool) -> dict[str, Any]:
        mod = dc - 8 - fifth_edition.proficiency(self._level)
        return {
            "dc": dc,
            "hit": f"{hit or dc - 8:+}",
            "mod": mod,
            "agony": f"{mod:+}" * agonizing,
            "dice": fifth.cantrip_dice(self._level),
            "sneak": (self._level_as("rogue") + 1) // 2,
            "fighter": self._level_as("fighter"),
            "rage": fifth.rage(self._level_as("barbarian")),
        }
