"""What B/X and its kin say in a regular way: poison, paralysis, regeneration, immunities and XP."""

import re
from typing import TypeVar

from rules.core.names import fold
from rules.documents.quantities import DICE

# The hit dice of each row, in which a plus is a half, its XP, and more for each asterisk.
_XP: dict[float, tuple[int, int]] = {
    **{0: (5, 1), 1: (10, 3), 1.5: (15, 4), 2: (20, 5), 2.5: (25, 10), 3: (35, 15), 3.5: (50, 25)},
    **{4: (75, 50), 4.5: (125, 75), 5: (175, 125), 5.5: (225, 175), 6: (275, 225), 6.5: (350, 300)},
    **{7: (450, 400), 8: (650, 550), 9: (900, 700), 11: (1100, 800), 13: (1350, 950)},
    **{17: (2000, 1150), 21: (2500, 2000)},
}
_XP_PAST_THE_TABLE = 250
_WHOLE_DICE = re.compile(r"(\d{1,3}) ?(?:(\+) ?\d+|(-) ?[12])?\**(?: ?\(|$)")
_UNDER_ONE_DIE = re.compile(r"1[/⁄]\d|½|0[.,]|[-\d d]{1,9}(?:hp|hit point)")

_SAVE = r"\bsav(?:e|ing throw) (?:vs|versus|against)"
# A word in an attack, its save, the effect of failing, and the prose that says it is so.
_RIDERS = {
    "poison": (
        "poison",
        "Poisoned",
        r"poison(?: at[a-z ]* [-+]\d)? or die(?! in| within)|causes death \("
        r"|kill the victim unless",
    ),
    "paraly": ("paralysis", "paralyzed", None),
    "petrif": ("petrify", "petrified", None),
}
_LASTS = re.compile(rf"paraly[a-z]+:? (?:for )?({DICE}|\d+) (turn|round)s?")
_REGAINS = re.compile(
    r"(?:heals?|regains?|regaining|regenerates?) (\d\d?) ?(?:hp|hit points?)[a-z ]{0,12}? "
    r"(?:each|per|every|a) round(?!,? \(?(?:while|when|if|in|unless|only|as long)\b)"
)
_ONLY_BY = re.compile(
    r"(?:only be (?:harmed|hit|damaged)|(?:harmed|hit|damaged) only|only (?:harmed|hit)) by "
    r"(?:(silver)[a-z ]{0,14} or )?magic(?![a-z ]*(?:,|\bor) (?:fire|acid|cold|iron|holy|silver))"
)
# As AD&D lists it among special defenses. Mettle does not tell +1 from +2.
_NEEDED_TO_HIT = re.compile(
    r"(?:\b(?:(silver)[a-z ]{0,10}|(?P<other>[a-z]++))(?: or |/))?"
    r"(?:\+\d(?: or better)?(?: magic(?:al)?)?|magic(?:al)?) "
    r"weapons? (?:is |are )?(?:needed |required )?to hit"
)
_MINDLESS = re.compile(
    r"immune to [^.]{0,60}?(?:sleep, charm,? (?:and|or) hold|charm, hold, sleep)"
)

_Row = TypeVar("_Row")


def row_for(table: dict[float, _Row], hit_dice: float) -> _Row:
    """Look in a table whose keys are the hit dice at which each row starts."""
    return table[max(row for row in table if row <= max(0, hit_dice))]


def prose(paragraphs: list[str]) -> str:
    """Return folded text in which only the end of a sentence has a stop."""
    return re.sub(
        r"\b(vs|e\.g|i\.e)\.", lambda m: m[1].replace(".", ""), fold(" ".join(paragraphs))
    )


def riders(printed: str, text: str) -> list[str]:
    """Return what a blow brings besides damage. Poison kills only where the text says so."""
    found = ["Drained"] if re.search(r"(?:energy|level) drain", printed) else []
    for word, (save, effect, kills) in _RIDERS.items():
        if word not in printed or re.search("breath|gaze", printed):
            continue
        said = [each for each in text.split(". ") if re.search(f"{_SAVE} {word}", each)]
        # There may be no save, or one that is changed in words that are not known.
        otherwise = rf"\bno sav|{word}[^.]*(?:[-+]\d (?:to )?sav|save (?:at )?[-+]\d|or die)"
        if "no sav" in printed or (not said and re.search(otherwise, text)):
            continue
        meant = next((each for each in said if kills and re.search(kills, each)), None)
        about = meant or "".join(said[:1]) or printed.partition("sav")[2]
        bonus = re.search(r"(?<![\w(])[-+]\d\b", about)
        lasts = _LASTS.search(text) if save == "paralysis" else None
        found.append(
            f"{save}{f' at {bonus[0]}' if bonus else ''} or {'Slain (dies)' if meant else effect}"
            + (f" for {lasts[1]} {lasts[2]}s" if lasts else "")
        )
    return found


def regeneration(text: str) -> list[str]:
    if "regenerat" not in text or not (regains := _REGAINS.search(text)):
        return []
    burns = re.search(r"fire (?:and|or) acid[^.]*(?:cannot|can't|not) (?:be )?regenerat", text)
    delay = re.search(r"(\d) rounds after being", text)
    return [
        f"Regeneration (heals {regains[1]}{' except fire or acid' if burns else ''}"
        f"{f' after {delay[1]} rounds' if delay else ''})"
    ]


def immunities(ac: str, special: str, text: str) -> list[str]:
    """Basic Fantasy marks the AC of what only silver or magic can harm."""
    found = ["immune asleep, charmed, paralyzed"] if _MINDLESS.search(text) else []
    needed = _NEEDED_TO_HIT.search(fold(special))
    only = _ONLY_BY.search(text) or (None if needed and needed["other"] else needed)
    if re.search(r"\(s\)|†", ac) or (only and only[1] and "(m)" not in ac):
        return ["immune nonmagical nonsilvered", *found]
    return ["immune nonmagical", *found] if only or re.search(r"\(m\)|‡", ac) else found


def xp(hit_dice: str) -> int | None:
    """Return what B/X awards."""
    found, size = _WHOLE_DICE.match(hit_dice), 0.0
    if not _UNDER_ONE_DIE.match(hit_dice):
        if not found:
            return None
        size = int(found[1]) + 0.5 * bool(found[2]) - (found[1] == "1" and bool(found[3]))
    more = _XP_PAST_THE_TABLE * max(0, int(size) - int(max(_XP)))
    base, each = row_for(_XP, size)
    return base + more + hit_dice.count("*") * (each + more)
