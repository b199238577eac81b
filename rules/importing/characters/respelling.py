"""Other ways to write a line of a sheet, each turned into the one way that `posts` reads."""

import re
from collections.abc import Callable

from rules.core.names import fold
from rules.importing.characters.fifth import HIT_DICE
from rules.importing.characters.labels import LABEL, SECTIONS
from rules.importing.characters.layout import NO_TICK, TICK
from rules.importing.characters.spells import known_as
from rules.stats import ABILITIES
from rules.stats.skills import ABILITY_OF

_Respellings = list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]]

_ORDINAL = r"\d(?:st|nd|rd|th)"
_LEVEL = rf"(?:level \d|{_ORDINAL}(?:[ -]level)?)"
_IN_WORDS = {"first": "1st", "second": "2nd", "third": "3rd", "fourth": "4th", "fifth": "5th"}
_ABILITY = "|".join(ABILITIES)
_CLASSES = "|".join([*HIT_DICE, "thief", "magic-user", "elf", "dwarf", "halfling"])
_AND = r"(?:,| and| &| \+) "
_OF_STATS = "|".join(SECTIONS[each] for each in ("saves", "checks", "stats"))
_THIEF_SKILLS = {
    **{"CS": "climb", "TR": "remove traps", "HN": "listen", "HS": "hide in shadows"},
    **{"MS": "move silently", "OL": "open locks", "PP": "pick pockets"},
}
_THIEFS = re.compile(rf"\b({'|'.join(_THIEF_SKILLS)})(?=:? \d)")
_WORN = (
    "(?:cloth|padded|hide|leather|brigandine|chain(?: ?mail)?|mail|scale|plate|shield|buckler|helm)"
    "(?: armou?r)?"
)
_DASHED = re.compile(rf"(?i)({_LEVEL}) - ([a-z].*)")
_OF_HEROES = re.compile(r"(?i)\b(?:dx|iq|endurance)\W{1,4}\d\d?\b")
_ARMOR_LINE = re.compile(r"(?i)\b(armou?r(?: rating)?\W)(.{1,200})")


def _compiled(table: dict[str, str | Callable[[re.Match[str]], str]]) -> _Respellings:
    return [(re.compile(pattern, re.IGNORECASE), plainer) for pattern, plainer in table.items()]


_OF_SLOTS = _compiled(
    {
        rf"({_ORDINAL}:?)((?: ?[{TICK}{NO_TICK}]){{1,4}})": (
            lambda boxes: f"{boxes[1]} {len(boxes[2].replace(' ', ''))} "
        ),
        rf"(?<=\d )(?:{'|'.join(_IN_WORDS)})\b(?! wind)": lambda word: _IN_WORDS[fold(word[0])],
        r"\A((?:spell )?slots) (?=\d)": r"\1: ",
        rf"(?<=\d\w\w) / (?=[1-4] ?x? {_ORDINAL})": ", ",
        rf"(\A|, )([1-4]) ?x? ({_ORDINAL}[ -]level) (?:spell )?slots": r"\1\3 (\2 slots)",
    }
)
_UNDER_SPELLS = _compiled({r"\A(?:save )?dc\b(?=:? \d\d)": "Spell DC"})
_ANYWHERE = _compiled(
    {
        rf"\A(level \d\d?) - (?=[a-z -]{{0,30}}\b(?:{_CLASSES})\Z)": r"\1 ",
        r"\A(?=sneak attack:? \(?\d+d6\)?, [a-z]+ [a-z]+,)": "Features: ",
        r"\Anormal (?:man|woman)\Z": "Class: Normal human",
        r"\Aspell:(?= [a-z])": "Spells:",  # unlike the save
        rf"\A({_LEVEL} \([1-4])\)(?::| -)(?= [a-z])": r"\1 slots):",
        r"\Aspell(?:casting:?)? (?:save )?dc:? (\d\d)[ ,/]+(?:attack:? )?(\+\d\d?)(?: to hit)?\Z": (
            r"Spell DC \1, spell attack \2"
        ),
        r"(?=.*spell attack)\A(.*?, )save dc\b": r"\1spell dc",
        r"(spell attack.*, )save dc\b": r"\1spell dc",
        r"\b(?:attack bonus|to hit):? ([-+]\d) melee[,/ ]+([-+]\d) (?:missiles?|ranged)": (
            r"Attack bonus: \1 melee, \2 missile"
        ),
        # B/X and 2e print them in the same order.
        r"\b(?:sv|saves?):? " + " ?/ ?".join([r"(\d\d?)"] * 5) + r"(?![\d/])": (
            r"Saves: D\1 W\2 P\3 B\4 S\5"
        ),
        rf"\Aprof\w*(?: in|:) ({_ABILITY})\w*{_AND}({_ABILITY})\w* saves\Z": r"Saves: \1, \2",
        rf"\Aproficient in:? (?=(?:{'|'.join(ABILITY_OF)})\b)": "Skills: ",
        rf"\A({_OF_STATS}) (?=(?:{LABEL.pattern}) [-+\d])": r"\1: ",
        rf"\A({SECTIONS['saves']}) (?=(?:{_ABILITY})\w*{_AND}[a-z]+\Z)": r"\1: ",
    }
)
_STOPS = _compiled(
    {
        r"(?<=[a-z]{3}) \(-(\d)(?: hits?)?(, [^()]*)?\)": r" (AR \1\2)",
        r"(?<=[a-z]{3}),? (?:-|stops )(\d)\b(?: hits?)?(?! ?dx|[^()]*\))": r" (AR \1)",
        rf"\b({_WORN}),? (?:ar:? ?-?)?(\d)(?=,|\Z)": r"\1 (AR \2)",
    }
)
_ARMOR_FIRST = _compiled(
    {
        rf"(?m)^(?:[a-z]+ )?{_WORN} (?=ar:? ?-?\d)": "",
        rf"(?m)^((?:[a-z]+ )?{_WORN})(?=,? (?:stops |\(?-)\d)": r"Armor: \1",
        r"(?<=[(,] )(-\d) dx\b": r"DX \1",
    }
)


def _respelled(text: str, table: _Respellings) -> str:
    for pattern, plainer in table:
        text = pattern.sub(plainer, text)
    return text


def plainer_line(line: str, section: str) -> str:
    if "slot" in fold(line):
        line = _respelled(line, _OF_SLOTS)
    if section == "spells":
        line = _respelled(line, _UNDER_SPELLS)
    # "Level 1 - Sleep" lists spells, and "Level 5 - Champion" does not.
    dashed = _DASHED.match(line)
    if dashed and (section == "spells" or any(known_as(x).does for x in dashed[2].split(", "))):
        line = f"{dashed[1]}: {dashed[2]}"
    if len(_THIEFS.findall(line)) > 2:
        line = _THIEFS.sub(lambda found: _THIEF_SKILLS[found[1]], line)
    return _respelled(line, _ANYWHERE)


def plainer_if_heroes(text: str) -> str:
    """In Heroes & Other Worlds armor is no AC, so its minus is what it stops. Every die is a d6."""
    if not _OF_HEROES.search(text):
        return text
    text = _respelled(text, _ARMOR_FIRST)
    text = _ARMOR_LINE.sub(lambda line: line[1] + _respelled(line[2], _STOPS), text)
    return re.sub(r"\b([1-9])d\b", r"\1d6", text)
