"""Stat blocks as books and blogs print them, on one line or on several.

Marsh Lurker (Territorial) ST 14, DX 11, IQ 6, AR -2
Bandit: AC 6, HD 1, hp 4, ML 8

Cave Crawler
Behavior: Territorial (12)    Habitat: Caves
ST: 6-9                       AR: -1
"""

import re

from rules import limits
from rules.bestiary.entries import FIELDS, Reading
from rules.errors import RuleError
from rules.morale import EXAMPLES
from rules.names import fold, tidy

_DICE_OR_NUMBER = r"(?:\d*d\d+|\d+)(?: ?(?:[-–−+]|to) ?(?:\d*d\d+|\d+))*"
_VALUES = {
    "hp": _DICE_OR_NUMBER,
    "hit dice": rf"(?:1/2|½|{_DICE_OR_NUMBER})\**(?: ?\(\d+ ?hp\))?",
    "morale": r"(?:[25]e|ml) ?[-+−]?\d+|[-+−]?\d+|[a-z]+(?: ?\(\d+\)| \d+)?",
    "armor": r"[-–−]? ?\d+|none",
    "initiative": rf"[-+−]?{_DICE_OR_NUMBER}",
}
_VALUE = {
    field: re.compile(rf"(?:{value})(?![\w/]|\.\d)", re.I) for field, value in _VALUES.items()
}
_KEYS = "|".join(key for key, field in FIELDS.items() if field in _VALUES)
# Stats that Mettle has no use for still show where a name ends.
_STAT = re.compile(
    rf"(?<![\w'’])(?P<key>{_KEYS}|ac|dx|iq|en|mv|armou?r class)"
    r"(?: ?(?P<colon>[:=]) ?|(?: |(?<=\w)(?=[-\d]))(?=[-–−+]?[\d½]|(?-i:[A-Z][a-z]+)))",
    re.I,
)
_PAIR = re.compile(r":\s*\S")
_NAMED = re.compile(r"name ?: ?", re.I)
_RATED_NAME = re.compile(r"(.+?) ?\(((?:[^()]|\(\d+\))+)\)")
_RATING_STARTS = tuple(fold(example).partition(" ")[0] for example in EXAMPLES)
_LONGEST_LINE = 2000


def read_blocks(text: str, game: str | None) -> Reading:
    reading = Reading(game)
    start, name = 0, ""  # of the creature being read
    values: list[tuple[str, str]] = []
    after_gap = True

    def finish() -> None:
        if values:
            reading.add(start, [*_name_values(name), *values])
        elif name:
            reading.ignored[f"line {start}"] = None

    for number, typed in enumerate(text.splitlines(), 1):
        if not typed or typed.isspace():
            after_gap = True
            continue
        line = tidy(typed[:_LONGEST_LINE].replace("**", "")).lstrip("#*•- ")
        heading, rest = _split(line, after_gap=after_gap)
        if heading:
            finish()
            start, name, values = number, heading, []
        try:
            found = _stats(rest, need_colon=not heading and not _STAT.match(rest))
        except RuleError as error:
            reading.refuse(number, str(error))
        else:
            start = start or number
            values += found
        after_gap = False
    finish()
    return reading


def _split(line: str, *, after_gap: bool) -> tuple[str, str]:
    """Return the name that a line opens with, if it does, and the rest of the line."""
    named = _NAMED.match(line)
    begin = named.end() if named else 0
    stat = next((each for each in _STAT.finditer(line, begin) if _is_stat(each)), None)
    end = stat.start() if stat else len(line)
    heading = line[begin:end].rstrip(" :,;-–—(")
    # "Habitat: Caves" is a pair that we don't use, and a wrapped sentence is no name.
    prose = heading[:1].islower() or heading.endswith(".") or len(heading) > 2 * limits.NAME_LENGTH
    one_liner = stat is not None and not stat["colon"] and not heading.endswith(".")
    if _PAIR.search(heading) or (prose and not (after_gap or named or one_liner)):
        return "", line
    return heading, line[end:]


def _is_stat(found: re.Match[str]) -> bool:
    """Tell "ST 14" and "Morale Cowardly" from the "St" of "St George"."""
    word_follows = found.string[found.end() : found.end() + 1].isalpha()
    return bool(found["colon"]) or not word_follows or FIELDS.get(fold(found["key"])) == "morale"


def _stats(text: str, *, need_colon: bool) -> list[tuple[str, str]]:
    values = []
    done = 0
    for found in _STAT.finditer(text):
        key = fold(found["key"])
        wanted = key in FIELDS and _is_stat(found) and (found["colon"] or not need_colon)
        if not wanted or found.start() < done:
            continue
        if value := _VALUE[FIELDS[key]].match(text, found.end()):
            values.append((key, value[0]))
            done = value.end()
        elif not re.match(r"[-–—](?: |$)|$", text[found.end() :]):
            raise RuleError(f"I can't read what follows “{found[0].strip()}”.")
    return values


def _name_values(heading: str) -> list[tuple[str, str]]:
    """Return the name, and the rating if it is in brackets after it."""
    rated = _RATED_NAME.fullmatch(heading)
    if rated and fold(rated[2]).startswith(_RATING_STARTS):
        return [("name", rated[1]), ("morale", rated[2])]
    return [("name", heading)]
