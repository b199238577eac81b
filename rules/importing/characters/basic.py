"""What a B/X character has by their class, though sheets seldom print it.

The numbers are the Old-School Essentials SRD's.
"""

import re
from bisect import bisect

from rules.core.names import fold
from rules.importing.characters.draft import Draft
from rules.importing.characters.values import Values
from rules.stats import Action, Tag, Thac0, ToHit
from rules.stats.skills import chance_called

_CLASSES = re.compile(r"\b(?:cleric|dwarf|elf|fighter|halfling|magic-user|thief|normal human)\b")
_EMPLOYER = re.compile(r"\b(?:retainer|hireling|henchman) (?:of|to) [^,]*|\w+'s\b")
# What a sheet need not say, and would otherwise be listed as not understood.
_APPLIED = {
    "elf": r"immune to ghoul(?:s|'s)?(?: paralysis)?",
    "cleric": "turn(?:ing)? undead",
    "thief": r"back-?stab(?::? \+4 to hit(?:, (?:double|x2) damage)?)?",
}
_KEEN = {
    "listen": ("dwarf", "elf", "halfling"),
    "secret doors": ("elf",),
    "find traps": ("dwarf",),
}
_DOOR_STEPS = (9, 13, 16, 18)  # of Strength
_THIEFS_EAR = (3, 7, 11)  # the levels at which it grows
_BACKSTAB = 4
_FIRST_SAVES = (
    *("11 12 14 16 15", "8 9 10 13 12", "12 13 13 15 15"),
    *("12 13 14 15 16", "13 14 13 16 15", "14 15 16 17 18"),
)
FIRST_THAC0, LEVELS_AT_FIRST = 19, 3  # of every class


def are_a_classes(saves: str) -> bool:
    """Tell if five saves are just as the book has them, and so have nothing added."""
    return " ".join(re.findall(r"\d+", saves)) in _FIRST_SAVES


def class_in(about: str) -> str:
    """Return the one class that is named. A race beside a class is another edition's."""
    classes = set(_CLASSES.findall(_EMPLOYER.sub("", fold(about))))
    return classes.pop() if len(classes) == 1 else ""


def add_what_the_class_gives(sheet: Values) -> None:
    draft, own, level = sheet.draft, sheet.basic_class, sheet.level
    if not own:
        return
    _chances(draft, own, level, sheet.scores.get("str"))
    if own in _APPLIED:
        draft.passed_over[:] = [
            x for x in draft.passed_over if not re.fullmatch(_APPLIED[own], fold(x))
        ]
    given = fold(draft.given("attacks"))
    if own == "cleric" and level and "turn undead" not in given:
        draft.add("attacks", f"Turn Undead, auto, turns as level {level}")
        draft.worked_out.append(f"Turn Undead: by the table, at level {level}")
    if own == "thief" and "backstab" not in given:
        _backstab(draft)


def _chances(draft: Draft, own: str, level: int, strength: int | None) -> None:
    sixths = {name: 1 + (own in keen) for name, keen in _KEEN.items()}
    if own == "thief":  # who finds traps by a percentage
        sixths = {"secret doors": 1} | ({"listen": 2 + bisect(_THIEFS_EAR, level)} if level else {})
    if strength:
        sixths["open doors"] = 1 + bisect(_DOOR_STEPS, strength)
    printed = {chance_called(each.name) for each in draft.finish().checks}
    if chances := [f"{name} {n} in 6" for name, n in sixths.items() if name not in printed]:
        draft.add("checks", *chances)
        draft.worked_out.append(f"From class and Str: {', '.join(chances)}")


def _backstab(draft: Draft) -> None:
    for each in draft.finish().attacks:
        if not isinstance(each, Action) or each.tags or not each.damage:
            continue
        if isinstance(each.lands, Thac0):
            lands = f"THAC0 {each.lands.number - _BACKSTAB}"
        elif isinstance(each.lands, ToHit):
            lands = f"{each.lands.bonus.bonus + _BACKSTAB:+}"
        else:
            continue
        twice = f"({each.damage.parts[0].amount})*2"
        draft.add("attacks", f"Backstab ({each.name}), {lands}, {twice}, {Tag.BY_CHOICE}")
        draft.worked_out.append(f"Backstab: +{_BACKSTAB} to hit, and double damage")
        return
