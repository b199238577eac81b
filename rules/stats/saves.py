"""Saving throws: a creature's own, and the one that an action calls for."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated

from msgspec import Meta

from rules.core.errors import RuleError
from rules.core.names import fold, singular, tidy
from rules.core.values import Value, replace
from rules.dice import Trial, read_trial

ABILITIES_IN_FULL = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
ABILITIES = tuple(name[:3] for name in ABILITIES_IN_FULL)
_LETTERS = {"d": "death", "w": "wands", "p": "paralysis", "b": "breath", "s": "spells"}
_BY_LETTERS = re.compile(r"[ ,]*".join(rf"{letter}:? ?(\d\d?)" for letter in _LETTERS))
_ALSO_CALLED = {
    "paralyzation": "paralysis",
    "stave": "staff",
    **dict.fromkeys(("petrify", "stone"), "petrification"),
    **dict.fromkeys(("dragon breath", "breath weapon"), "breath"),
}
# B/X has five saves, which stand in for those that a creature does not list.
_GOES_WITH = {"poison": "death", "petrification": "paralysis", "rod": "spell", "staff": "spell"}
# AD&D groups them otherwise, and its sheets give each group by its letters.
_GROUPS = {
    "ppdm": ("paralysis", "poison", "death"),
    "rsw": ("rod", "staff", "wands"),
    "pp": ("petrification", "polymorph"),
    "bw": ("breath",),
    "sp": ("spells",),
}
ONLY_SAVES = (*_LETTERS.values(), "dodge")
USUAL_SAVES = (*ONLY_SAVES, *ABILITIES, *ABILITIES_IN_FULL, *_GOES_WITH)

_NAME = r"[^\W\d_]{1,20}(?:(?:' ?| )[^\W\d_]{1,20}){0,3}?"
_OWN = re.compile(rf"(?P<name>{_NAME}):? ?(?P<value>[-+\d(].*|(?<= )d[\d%].*)")
_CALLED = re.compile(
    rf"(?:save )?(?:vs\.? )?(?:dc ?(?P<before>\d{{1,3}}) )?(?P<name>{_NAME})"
    r"(?: sav(?:e|ing throw))?(?: (?:dc ?)?(?P<after>\d{1,3}))?(?: (?:at )?(?P<bonus>[-+]\d\d?))?"
    r"(?:(?: for)? half|(?P<negates> negates))?"
)

SaveName = Annotated[str, Meta(min_length=1, max_length=100)]
_Number = Annotated[int, Meta(ge=-999, le=999)]


class Save(Value, frozen=True):
    """A bonus to a d20, a number that a d20 must reach, or a roll of its own."""

    name: SaveName
    bonus: _Number | None = None
    needed: _Number | None = None
    trial: Trial | None = None

    def __str__(self) -> str:
        value = (self.trial or self.needed) if self.bonus is None else f"{self.bonus:+}"
        return f"{self.name} {value or 0}"


class SaveCall(Value, frozen=True, tag="save"):
    """The target must make this save. With no difficulty, the target's own number says what."""

    name: SaveName
    difficulty: _Number | None = None
    negates: bool = False  # a success takes no damage, where otherwise it takes half
    bonus: _Number = 0  # to the target's roll, as against a weak poison

    @property
    def named(self) -> str:
        parts = (self.name, self.difficulty, f"at {self.bonus:+}" if self.bonus else None)
        return " ".join(str(part) for part in parts if part is not None)

    def __str__(self) -> str:
        return self.named + " negates" * self.negates


def usual_name(name: str) -> str:
    return name[:3] if name in ABILITIES_IN_FULL else name


def read_call(text: str) -> SaveCall:
    """Read "dex 14", "DC 14 Dexterity", "wis 13 negates" or "breath"."""
    found = _CALLED.fullmatch(fold(text)) if len(text) <= 100 else None
    if not found or (found["before"] and found["after"]) or found["name"] == "dc":
        raise RuleError(f"I can't read “{tidy(text)}” as a save. These work: dex 14, or breath.")
    difficulty = found["before"] or found["after"]
    return SaveCall(
        usual_name(found["name"]),
        int(difficulty) if difficulty else None,
        bool(found["negates"]),
        int(found["bonus"] or 0),
    )


def find_save(text: str) -> Save | None:
    if found := _OWN.fullmatch(fold(text)):
        name, value = usual_name(found["name"]), found["value"].strip()
        if re.fullmatch(r"[-+] ?\d{1,3}", value):
            return Save(name, bonus=int(value.replace(" ", "")))
        if re.fullmatch(r"\d\d?", value):
            return Save(name, needed=int(value))
        if not re.search("[a-z]", re.sub(r"d[\d%]|k[hl]", "", value)) and (
            own := read_trial(value)
        ):
            return Save(name, trial=own)
    return None


def _save(text: str) -> Save:
    if found := find_save(text):
        return found
    raise RuleError(
        f"I can't read “{tidy(text)}” as a save. These work: dex +2, breath 15, dodge 3/11."
    )


def read_saves(text: str) -> tuple[Save, ...]:
    if lettered := _BY_LETTERS.fullmatch(fold(text)):
        numbers = map(int, lettered.groups())
        return tuple(Save(name, needed=next(numbers)) for name in _LETTERS.values())
    saves: dict[str, Save] = {}
    read = [_save(each) for each in re.split(r"[,;\n]", text) if each.strip()]
    named = {each.name for each in read}  # which win over their groups
    read = [
        replace(save, name=name)
        for save in read
        for name in _GROUPS.get(save.name, (save.name,))
        if name == save.name or name not in named
    ]
    if slip := next((each for each in read if each.needed and len(each.name) == 1), None):
        raise RuleError(
            f"I can't tell which save “{slip}” is. Give each by its name, as in spells 16, "
            "or all five: D12 W13 P14 B15 S16."
        )
    for save in read:
        if saves.setdefault(save.name, save) != save:
            raise RuleError(f"There are two saves called {save.name}.")
    return tuple(saves.values())


@lru_cache(maxsize=512)
def _plain_name(name: str) -> str:
    return singular(_ALSO_CALLED.get(singular(name), name.replace("'", "")))


@lru_cache(maxsize=512)
def save_key(name: str) -> str:
    """Return what all the names of one save have in common."""
    plain = _plain_name(name)
    return singular(_GOES_WITH.get(plain, plain))


def own_save(saves: Iterable[Save], name: str) -> Save | None:
    """Return the save of that name, or else one that goes with it."""
    found = None
    for save in saves:
        if _plain_name(save.name) == _plain_name(name):
            return save
        if not found and save_key(save.name) == save_key(name):
            found = save
    return found
