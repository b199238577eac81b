"""A creature's checks: its skills, its abilities and its chances, each as its game means it."""

import re
from contextlib import suppress
from typing import Annotated

from msgspec import Meta

from rules.core.errors import RuleError
from rules.core.names import fold, tidy
from rules.dice import Amount, Trial
from rules.games import NO_GAME, Game
from rules.stats.numbers import require_few
from rules.stats.saves import ABILITIES, Save, SaveCall, find_save, read_call

MOST_CHECKS = 60
_SKILLS = {
    "str": "athletics",
    "dex": "acrobatics, sleight of hand, stealth",
    "int": "arcana, history, investigation, nature, religion",
    "wis": "animal handling, insight, medicine, perception, survival",
    "cha": "deception, intimidation, performance, persuasion",
}
ABILITY_OF = {skill: ability for ability, some in _SKILLS.items() for skill in some.split(", ")}
# The old games' chances, with the other names that each goes by.
CHANCES = {
    "open doors": "open(?:ing)? (?:stuck )?doors?|(?:force )?doors|od",
    "bend bars": "bend bars(?: ?/ ?lift gates)?|bb/lg",
    "listen": "listen(?:ing)?(?: at doors?)?|(?:hear|detect) noises?|ld",
    "secret doors": "(?:find |detect )?secret doors?|sd",
    "find traps": "(?:find|detect) (?:room )?traps?|ft",
    "remove traps": "(?:find ?(?:/|or|&|and) ?)?remove (?:treasure )?traps?",
    "open locks": "(?:open|pick) locks?",
    "pick pockets": "pick ?pockets?",
    "move silently": "move silently",
    "hide in shadows": "hide in shadows",
    "climb": "climb(?: sheer surfaces| walls)?",
    "read languages": "read languages",
    "system shock": "system shock",
}

_D6, _D100 = Amount(((1, 6),)), Amount(((1, 100),))
_ANY_CHANCE = re.compile("|".join(f"({names})" for names in CHANCES.values()))
_HARDER = re.compile(r"([2-9]) ?/ ?(?=[a-z]{2})")
_CHANCE = re.compile(
    r"(?P<name>\D+?):? ?(?:(?P<percent>\d{1,3}) ?%"
    r"|(?P<faces>[1-6])(?:[ -]?in[ -]?6|(?P<slash> ?/ ?6))|1 ?- ?(?P<highest>[2-5]))"
)


class Skill(Save, frozen=True):
    """A bonus to a d20, or a roll of its own. An ability is one too, and is not its save."""

    def __str__(self) -> str:
        trial = self.trial
        if trial and trial.under and trial.needed == Amount(bonus=(needed := trial.needed.bonus)):
            if trial.dice == _D100 and 0 <= needed <= 999:
                return f"{self.name} {needed}%"
            if trial.dice == _D6 and 0 < needed <= 6:
                return f"{self.name} {needed} in 6"
            if str(trial).endswith("/6") or str(trial).startswith("2/"):  # which look like chances
                return f"{self.name} ({trial.dice})<={needed}"
        return super().__str__()


def _skill(text: str, game: Game) -> Skill:
    chance = _CHANCE.fullmatch(fold(text))
    if chance and not (chance["slash"] and game.slash_counts_dice):
        needed = chance["percent"] or chance["faces"] or chance["highest"]
        own, dice = find_save(f"{chance['name']} +0"), _D100 if chance["percent"] else _D6
        if own:
            return Skill(own.name, trial=Trial(dice, Amount(bonus=int(needed)), under=True))
    elif own := find_save(text):
        if own.needed is None:
            return Skill(own.name, own.bonus, trial=own.trial)
        if game.check_dice:
            dice = Amount((game.check_dice,))
            return Skill(own.name, trial=Trial(dice, Amount(bonus=own.needed), under=True))
        raise RuleError(
            f"Is “{tidy(text)}” a bonus, or a number to roll under? Give a bonus its sign, as in "
            f"{own.name} +3, or else write the roll: {own.name} d20<={own.needed}."
        )
    raise RuleError(
        f"I can't read “{tidy(text)}” as a check. These work: perception +5, open doors 2/6, "
        "climb 87%, IQ 3/11."
    )


def chance_called(name: str) -> str:
    found = _ANY_CHANCE.fullmatch(name)
    return list(CHANCES)[found.lastindex - 1] if found and found.lastindex else name


def read_chance(text: str) -> Trial:
    with suppress(RuleError):
        if trial := _skill(f"chance {text}", NO_GAME).trial:
            return trial
    raise RuleError(f"I can't read “{tidy(text)}” as a chance. These work: 1/6, 15%, d20>=18.")


class Asked(SaveCall, frozen=True, tag="asked"):
    """A check or a save, called for by its name."""

    is_save: bool = False
    dice: Annotated[int, Meta(ge=0, le=9)] = 0  # to roll under the score, if not the usual number

    @property
    def is_ability(self) -> bool:
        return self.name in ABILITIES

    @property
    def label(self) -> str:
        return f"{self.dice}/" * bool(self.dice) + self.name + " save" * self.is_save


def find_asked(text: str) -> Asked | None:
    """Read "perception", "DC 15 Stealth check", "wis save", "save vs breath" or "4/DX"."""
    harder = _HARDER.match(words := fold(text))
    words, dice = (words[harder.end() :], int(harder[1])) if harder else (words, 0)
    with suppress(RuleError):
        call = read_call(re.sub(r" check\b", "", words))
        is_save = re.search(r"\bsav(?:e|ing throw)\b|\Avs\b", words) is not None
        return Asked(call.name, call.difficulty, call.negates, call.bonus, is_save, dice)
    return None


def read_skills(text: str, game: Game = NO_GAME) -> tuple[Skill, ...]:
    typed = list(filter(str.strip, re.split(r"[,;\n]", text)))
    require_few(len(typed), MOST_CHECKS, "checks")
    skills: dict[str, Skill] = {}
    for skill in (_skill(each, game) for each in typed):
        if skills.setdefault(skill.name, skill) != skill:
            raise RuleError(f"There are two checks called {skill.name}.")
    return tuple(skills.values())
