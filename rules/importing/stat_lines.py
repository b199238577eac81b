"""One line of a printed block: the name that it opens with, and its keys and values."""

import re
from collections import defaultdict
from typing import NamedTuple

from rules.core.names import fold
from rules.importing.paragraphs import RULE_WORDS
from rules.importing.records import FIELDS
from rules.morale import EXAMPLES, Behavior
from rules.stats import ABILITIES


def _any_of(*keys: str) -> str:
    """Return a pattern for a verbose regex. Sorted by first letter, it is several times quicker."""
    endings = defaultdict(list)
    for key in sorted(keys, key=len, reverse=True):
        endings[key[0]].append(re.escape(key[1:]))
    pattern = "|".join(f"[{first}](?:{'|'.join(rest)})" for first, rest in endings.items())
    # As in "No. of Attacks" and "Level/X.P."
    return pattern.replace(r"o\ ", r"o\.?\ ").replace("/xp", r"/x\.?p")


# Stats that Mettle has no use for still show where a name or a value ends.
_UNUSED = (
    *("iq", "en", "encountered", "al", "lv", "na", "tt", "sz", "size"),
    *("alignment", "treasure", "treasure type", "no appearing", "number appearing", "habitat"),
    *("climate/terrain", "frequency", "organization", "activity cycle", "diet", "no enc"),
    *("senses", "languages", "gear", "proficiency bonus", "hoard class", "environment"),
    *("rarity", "no encountered", "lair probability", "wandering group", "lair group"),
)
_NOT_IN_BLOCKS = (
    "name",
    "side",
    "members",
    "text",
    "cairn attacks",
    "traits",
    "counters",
    "notes",
    "checks",
    "leader",
)
_KEYS = _any_of(
    *_UNUSED,
    *(
        key
        for key, name in FIELDS.items()
        if name not in _NOT_IN_BLOCKS and "(" not in key and key != "special"
    ),
)
_SCORES = {key for key, name in FIELDS.items() if name in ABILITIES}
_RATING_WORDS = tuple(fold(example).partition(" ")[0] for example in EXAMPLES)
# A key is one only where a value follows it, in one of these ways.
_KEY = re.compile(
    rf"""(?<![\w'’/])(?=[a-z#])
    (?!(?:(?<=weapon[ ])|(?<=spell[ ])|(?<=melee[ ])|(?<=ranged[ ]))attack:)  # a 5e action
    (?!magic[ ]resistance:.*advantage)  # a 5e trait
    (?P<key>{_KEYS})
    (?: \.?[ ]?(?P<colon>::?|=)[ ]?
      | \.?[ ]?(?=[-+]?[\d½])
      | (?<=throws)(?=d\d)  # a web page's cells, run together
      | (?:(?<=morale)|(?<=behavior)|(?<=behaviour)|(?<=ml))
        [ ](?=[a-z]+[ ]?\(\d|{"|".join(_RATING_WORDS)})
      | (?-i:(?<=Att)|(?<=\#A[Tt])|(?<=A[Tt][Kk])|(?<=SV)|(?<=Sv)|(?<=Save)|(?<=Saves)(?=[ ]D\d)
           |(?<=MV)|(?<=AL)|(?<=DM)|(?<=Dam)|(?<=S[ZADQ])|(?<=MR)|(?<=TT)
           |(?<=/XP)|(?<=sv)(?=[ ]D\d))[ ](?!As)
    )""",
    re.I | re.VERBOSE,
)
# These take the rest of their line, and need no colon.
_WHOLE_LINE = re.compile(
    r"(?![A-Za-z' -]{3,30}\. [A-Z][a-z]* [a-z])"  # a trait such as Speed Boost
    r"(?P<key>(?:Damage |Condition )?(?:Resistances?|Immunities|Vulnerabilities)|Saving Throws"
    r"|Skills|Senses|Languages|Gear|Speed|Challenge(?: Rating)?(?=[: ]+\d)|CR(?=[: ]+\d)"
    r"|Alignment|Treasure Type|Attacks(?=[: ]+[\d\[])|Save As"
    r"|Climate|Terrain|Frequency|Organization|Activity Cycle|Diet|% (?i:in lair)|Type(?=:)"
    r"|Special(?=:)"
    r"|Special (?:Attacks|Defenses)(?= \w)|(?:Treasure|Size)(?= (?:[A-Z]|[Nn]il|None)\b))"
    r"(?:[ :]++|$)(?P<value>[^:]*+(?:: ?\d+)?)$"
)
# OSRIC's keys have no colon, and many have words for a value.
_IN_CAPITALS = re.compile(
    r"(?:FREQUENCY|NO\. ENCOUNTERED|SIZE|ALIGNMENT|SENSES|LAIR CHANCE|LOOT"
    r"|INTELLIGENCE(?= [A-Z][a-z])|(?P<used>(?:MELEE|MISSILE) ATTACKS"
    r"|(?:ARMOUR CLASS|MORALE|EXPERIENCE)(?= [A-Z][a-z/]))) +(?!:)"
)
_LABEL = re.compile(
    r"(?<![\w/.])(?<!Magic-)(?!Fighter|Magic-User|Cleric|Thief)[A-Z][\w/-]*+: ?(?!\d+\))"
)
_NUMBER_FIRST = re.compile(
    r"(?:^|(?<=[,:;] )|(?<=[ (])(?=\d+ hp, \d))"
    r"(\d{1,9}) ?(hp|hd|armou?r|str|dex|wil)(?: ?\([a-z ]*\))?(?=[,;.]|$)",
    re.I,
)
_SHORT_FOR_DAMAGE = re.compile(r"(?<=[,;] )D:? (?=\d+[-d]\d)")
_BARE_BEHAVIOR = re.compile(rf"(?<=[,;] )(?=(?:{'|'.join(Behavior)})(?:[,;.]|$))", re.I)
_AMOUNTS = ("hp", "hit dice", "armor", "initiative")
_AFTER_AN_AMOUNT = re.compile(
    r" \([a-z ]+\)"  # a remark
    r"|[,;.]? (?!hp|hit |points?|to \d|or \d)(?=[a-z]{2}|a )(?![^()]*+\))",  # words, but no unit
    re.I,
)
_UP_TO_A_STOP = re.compile(r"(?:\([^()]*+\)|\b(?:ft|vs)\.|(?!; |\. [A-Z]|, S:? ?[-+]\d).)++")
_LISTS = (
    *("attacks", "missiles", "damage", "saves", "skills", "special"),
    *("resist", "resistant", "immune", "vulnerable", "immune to conditions"),
)
_NAMED = re.compile(r"(?:name|title) ?: ?", re.I)
_SENTENCE_END = re.compile(r"[.,;!?]$|[a-z)]{4}\. ")
_SMALL_WORDS = ("of", "the", "and", "or")
_RATED_NAME = re.compile(r"(.+?) ?\(((?:[^()]|\(\d+\))+)\)")
_LONGEST_NAME = 100


class StatLine(NamedTuple):
    name: str
    values: list[tuple[str, str]]  # only those that Mettle has a use for
    ends_in_free_text: bool = False
    aside: str = ""  # between the colon after the name and the stats
    rest: tuple[str, ...] = ()  # what is no stat's value
    unused: tuple[str, ...] = ()  # the keys that Mettle has no use for


def read_line(line: str) -> StatLine | None:
    """Return what a line gives, or None if it is not a line of stats."""
    if loud := _IN_CAPITALS.match(line):
        used = [(fold(loud["used"]), line[loud.end() :])] if loud["used"] else []
        return StatLine("", used, ends_in_free_text=not used)
    if (whole := _WHOLE_LINE.match(line)) and not _has_more_stats(whole):
        heading = fold(whole["key"])
        if heading in FIELDS:
            return StatLine("", [(heading, whole["value"])], heading == "special")
        return StatLine("", [], rest=(line,) * bool(RULE_WORDS.search(line)), unused=(heading,))
    # Stats begin where a name ends, so the rest of a long description needs no search.
    head = line[: _LONGEST_NAME + 20]
    if not re.search(r"[\d½:=]|(?i:morale|behavio|ml )", head):
        return None
    line = _SHORT_FOR_DAMAGE.sub("Dmg ", line)
    if " IQ " in head and not re.search(r"(?i)behavio|morale", line):  # Heroes & Other Worlds
        line = _BARE_BEHAVIOR.sub("Behavior: ", line, count=1)
    swapped, count = _NUMBER_FIRST.subn(r"\2 \1", line)
    if count > 1 or (count and (_KEY.search(line) or ": " in line)):  # but not "Hound, 3 HD"
        line, head = swapped, swapped[: len(head)]
    named = _NAMED.match(line)
    begin = named.end() if named else 0
    if not _KEY.search(head, begin):
        return StatLine(line[begin:].strip('"'), []) if named else None
    keys = _keys(line, begin)
    if not keys:
        return None
    name = line[begin : keys[0].start()].rstrip(" :,;-([.")
    one_liner = len(keys) > 1 and not all(key["colon"] for key in keys)
    aside = name.partition(":")[2].strip()
    if ":" in name:
        # "Wolf: neutral, AC 7, HD 2" names a creature, and "Habitat: Caves" does not.
        name = name.partition(":")[0] if one_liner else ""
        keys = keys if one_liner else [key for key in keys if key["colon"]]
    if name and not named and not _opens_stats(name, line, keys):
        return None
    if not keys or (not name and keys[0][0].islower() and line.endswith(".") and not one_liner):
        return None
    values, rest, unused, free = [], [], [], False
    if not name and (opening := line[: keys[0].start()].strip(" ,;-([")):
        rest.append(opening)
    for key, end in zip(keys, [*(key.start() for key in keys[1:]), len(line)], strict=True):
        known, text = fold(key["key"]).replace(".", ""), line[key.end() : end]
        value = _value(text, FIELDS.get(known, ""))
        free = bool(_LABEL.search(text)) or known not in FIELDS
        if known in FIELDS:
            values.append((known, _trimmed(value)))
        elif RULE_WORDS.search(value):
            rest.append(_trimmed(key[0] + value))
        else:
            unused.append(known)
        rest.append(_trimmed(text[len(value) :]))
    rest = [each for each in rest if re.search(r"\w", each)]
    return StatLine(name, values, free, aside, tuple(rest), tuple(unused))


def _has_more_stats(whole: re.Match[str]) -> bool:
    more = r"\b(?:AC|HD|HP|ML|THAC0|Morale|CR|Challenge|Initiative|XP):? [-+]?\d(?![^()]*+\))"
    return bool(re.search(more, whole["value"]))


def _keys(line: str, begin: int) -> list[re.Match[str]]:
    """Find the keys, but not those in a remark: "Morale 7 (9 with a king of HD 3)"."""
    keys: list[re.Match[str]] = []
    for key in _KEY.finditer(line, begin):
        since = line[keys[-1].end() : key.start()] if keys else ""
        in_remark = since.count("(") > since.count(")") and fold(key["key"]) != "hp"
        # As in "Hound, 3 HD: hp 12".
        ends_name = not keys and line[: key.start()].rstrip()[-1:].isdigit() and key["colon"]
        is_a_save = (
            keys and FIELDS.get(fold(keys[-1]["key"])) == "saves" and fold(key["key"]) in _SCORES
        ) and line[key.end() :].startswith(("+", "-"))
        if not (in_remark or is_a_save or (ends_name and _KEY.match(line, key.end()))):
            keys.append(key)
    return keys


def _opens_stats(name: str, line: str, keys: list[re.Match[str]]) -> bool:
    """Tell "Wolf: AC 7, HD 2" from a sentence that mentions a stat."""
    main = {FIELDS.get(fold(key["key"])) for key in keys} & {"ac", "hp", "hit dice", "morale"}
    if (len(main) > 1 or (main and len(keys) > 3)) and line[len(name) :].startswith(":"):
        return True
    return bool(main) and is_name(name) and (len(main) > 1 or not line.endswith("."))


def _value(text: str, field: str) -> str:
    """Return the start of what follows a key, without any description or label after it."""
    value = _LABEL.split(text, maxsplit=1)[0]
    if field not in _LISTS and (found := _UP_TO_A_STOP.match(value[: _LONGEST_NAME * 3])):
        value = found[0]
    if field in _AMOUNTS and value[:1] in "-+½0123456789":
        return _AFTER_AN_AMOUNT.split(value, maxsplit=1)[0]
    return value.partition(", ")[0] if field == "morale" and value[:1].isalpha() else value


def _trimmed(value: str) -> str:
    value = value.strip(' ,;.(•·"')
    unopened = sum(map(value.count, ")]")) > sum(map(value.count, "(["))
    return value[:-1] if unopened and value.endswith((")", "]")) else value


def is_name(text: str) -> bool:
    """Tell a name from a description."""
    if len(text) > _LONGEST_NAME or _SENTENCE_END.search(text) or ": " in text:
        return False
    return lower_case_words(text) <= 2 and bool(re.search(r"[^\W\d_]{2}", text))


def lower_case_words(text: str) -> int:
    return sum(word.islower() and word not in _SMALL_WORDS for word in text.split())


def name_values(name: str) -> list[tuple[str, str]]:
    """Return the name, and the rating if it is in brackets after it."""
    rated = _RATED_NAME.fullmatch(name[:_LONGEST_NAME])
    if rated and fold(rated[2]).startswith(_RATING_WORDS):
        return [("name", rated[1]), ("morale", rated[2])]
    return [("name", name)]
