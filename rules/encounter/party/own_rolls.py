"""A creature's own check or save by its name, with the effects that bear on it."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from rules.checks import D20, Bonus, Why, net_edge
from rules.core.errors import RuleError
from rules.core.names import fold, listing, tidy
from rules.core.values import replace
from rules.dice import Amount, Kind
from rules.encounter.combat import influences
from rules.encounter.state import Creature, Slot
from rules.games import Game
from rules.stats import CONDITIONS, End, Save, Situation, StatBlock, Verb, own_save, read_situation
from rules.stats.skills import ABILITY_OF, Asked, chance_called, find_asked

_3D6, _D100 = Amount(((3, 6),)), Amount(((1, 100),))
_STANDS_IN = {"find traps": "remove traps"}  # a thief has one chance for both
_ROLLED_ELSEWHERE = {
    "death save": "A death save is rolled on your go: press Death save, which is there then.",
    "initiative": "Initiative is rolled for you as a fight starts. To change it, use /edit.",
}
_LEAST_LIKENESS = 0.75
_AGAINST = re.compile(rf"(?<= save) (?:vs\.?|against) ({'|'.join([*CONDITIONS, *Kind])})\b")
_EDGE = r"adv(?:antage)?|dis(?:ad|adv|advantage)?"
_DIFFICULTY = re.compile(r" (?:dc|vs\.?|versus) ?(\d{1,3})\b")
_REQUEST = re.compile(
    rf"(?P<before>(?:{_EDGE}) )?(?P<name>[^-+]+?)(?: with)?(?P<after>(?: (?:{_EDGE})\b| ?[-+]).*)?"
)


class Prepared(NamedTuple):
    own: Save | None
    bonuses: list[Bonus]
    failing: influences.Influence | None  # what makes it fail with no roll


def own_of(game: Game, stats: StatBlock, asked: Asked) -> Save | None:
    if asked.dice:
        own = own_of(game, stats, replace(asked, dice=0))
        if not (own and own.trial and own.trial.dice == _3D6):
            return None
        return replace(own, trial=replace(own.trial, dice=Amount(((asked.dice, 6),))))
    if asked.is_save:
        return own_save(stats.saves, asked.name)
    # Where checks roll under a score, no skill is its ability's.
    ability = "" if game.check_dice else ABILITY_OF.get(asked.name, "")
    usual = chance_called(asked.name)
    names = (usual, _STANDS_IN.get(usual))
    alike = (each for name in names for each in stats.checks if chance_called(each.name) == name)
    return (
        own_save(stats.checks, asked.name) or own_save(stats.checks, ability) or next(alike, None)
    )


def as_meant(game: Game, creatures: Sequence[Creature], asked: Asked) -> Asked:
    """Take "breath" for a save, if it is nobody's check. An ability is never its save."""
    if asked.is_ability or any(own_of(game, each.stats, asked) for each in creatures):
        return asked
    as_a_save = replace(asked, is_save=True)
    return as_a_save if any(own_of(game, c.stats, as_a_save) for c in creatures) else asked


def names_of(game: Game, stats: StatBlock) -> list[str]:
    """Return all that can be rolled: the listed checks, the other skills, and the saves."""
    skills = [name for name in ABILITY_OF if own_of(game, stats, Asked(name))]
    checks = dict.fromkeys([*(each.name for each in stats.checks), *skills])
    return [*checks, *(f"{each.name} save" for each in stats.saves)]


def prepared(
    game: Game, creature: Creature, asked: Asked, situation: Situation, against: Iterable[str] = ()
) -> Prepared:
    bearing, failing = influences.of(game, creature), []
    if asked.is_save:
        sorts = influences.save_sorts(asked.name) + tuple(against)
        bonuses = influences.on_save(bearing, sorts)
        failing = influences.having(bearing, Verb.FAILS, sorts)
    else:
        sorts = (asked.name, ABILITY_OF.get(asked.name, ""))
        bonuses = [each.bonus for each in influences.having(bearing, Verb.CHECKS, sorts)]
    bonuses += [Bonus(None, edge, why=Why.TYPED) for edge in situation.edges]
    typed = (situation.amount, Amount(bonus=asked.bonus) if asked.bonus else None)
    bonuses += [Bonus(amount, why=Why.TYPED) for amount in typed if amount]
    return Prepared(own_of(game, creature.stats, asked), bonuses, next(iter(failing), None))


def read_modifier(text: str | None) -> Situation:
    situation = read_situation(text)
    if words := (*situation.on, *situation.off):
        raise RuleError(f"A check takes a number, dice, adv or dis, and not “{listing(words)}”.")
    return situation


def on_its_own(sheet: StatBlock) -> Creature:
    """Return a kept character, who is in no party here."""
    return Creature("", sheet.name, sheet.name, "", Slot(None, 0), stats=sheet, is_character=True)


class OwnRoll(NamedTuple):
    text: str  # in the dice's notation
    creature: Creature
    uses_up: list[str]  # effects


@lru_cache(maxsize=256)  # a table asks for the same few all evening
def _read_request(request: str) -> tuple[Asked | None, str]:
    """Return what is asked for, and the words that modify it."""
    reach = "".join(f" dc {number}" for number in _DIFFICULTY.findall(request))
    if not (found := _REQUEST.fullmatch(_DIFFICULTY.sub("", request))):
        return None, ""
    return find_asked(found["name"] + reach), f"{found['before'] or ''}{found['after'] or ''}"


def _called(name: str, characters: Sequence[Creature]) -> list[Creature]:
    """A name's first words will do, as "Brannoc" does for Brannoc the Bold."""
    whole = [each for each in characters if fold(each.name) == name]
    return whole or [each for each in characters if fold(each.name).startswith(f"{name} ")]


def find(text: str, game: Game, characters: Sequence[Creature]) -> OwnRoll | None:
    """Write "stealth adv" or "Rowena: wis save +2" as dice. Hidden effects are left out."""
    text, _, comment = text.partition("#")
    request = fold(text)
    name, colon, rest = request.rpartition(":")
    if colon and (meant := _called(name, characters)):
        characters, request = meant, rest.strip()
    asked, modifier = _read_request(_AGAINST.sub("", request))
    if not asked or asked.negates:
        return None
    asked = as_meant(game, characters, asked)
    if not (able := [each for each in characters if own_of(game, each.stats, asked)]):
        if characters and (asked.is_ability or asked.name in ABILITY_OF):
            how = "under Act, with More stats" if asked.is_save else "with /edit, under checks"
            raise RuleError(f"Your sheet has no {asked.label}. Add it {how}.")
        return None
    if able[1:]:
        raise RuleError(f"Say whose it is: {listing(f'{c.name}: {request}' for c in able)}.")
    creature = able[0].as_seen()
    situation = read_modifier(modifier) if modifier else Situation()
    own, bonuses, failing = prepared(game, creature, asked, situation, _AGAINST.findall(request))
    if failing:
        raise RuleError(f"{creature.name} fails that save with no roll: {failing.name}.")
    assert own
    named = list(dict.fromkeys(each.name for each in bonuses if each.name))
    # One who is paralyzed can listen but not climb, which is the referee's to say.
    is_unable = not asked.is_save and not influences.can_act(game, creature)
    remarks = [*named, "cannot act" * is_unable, comment.strip()]
    about = " · ".join(filter(None, [f"{creature.name}: {asked.label}", *remarks]))
    used = [e.name for e in creature.effects if End.USED in e.moments and e.name in named]
    return OwnRoll(f"{_notation(own, asked, bonuses)} # {about}", creature, used)


def not_on_the_sheet(text: str, game: Game, character: Creature) -> RuleError:
    if advice := _ROLLED_ELSEWHERE.get(fold(text)):
        return RuleError(advice)
    known = names_of(game, character.stats)
    if near := get_close_matches(fold(text), known, 1, _LEAST_LIKENESS):
        return RuleError(f"{character.name} has no “{tidy(text)}”. Do you mean {near[0]}?")
    return RuleError(
        f"“{tidy(text)}” is not dice, a saved roll or one of {character.name}'s checks.\n"
        + f"Those are {listing(known)}. " * bool(known)
        + "Add a check under Act, with More stats. For an action, use /attack."
    )


def _notation(own: Save, asked: Asked, bonuses: Sequence[Bonus]) -> str:
    if asked.difficulty is not None and own.bonus is None:
        raise RuleError(f"That has its own number to reach ({own}), so leave out the DC.")
    trial, edge = own.trial, net_edge(bonuses)
    added = sum((each.amount for each in bonuses if each.amount), Amount(bonus=own.bonus or 0))
    dice, under = (trial.dice, trial.under) if trial else (D20, False)
    # Straight after several dice, a comparison could count successes.
    rolled = str(dice) if dice in (D20, _D100) else f"({dice})"
    if edge and dice == D20:
        rolled = "2d20kh1" if (edge > 0) != under else "2d20kl1"
    elif edge:
        rolled = f"{'max' if (edge > 0) != under else 'min'}({dice}, {dice})"
    if trial and under:
        needed = trial.needed + added
        return f"{rolled} <= ({needed})" if needed.has_dice else f"{rolled} <= {needed}"
    total = rolled if added == Amount() else f"{rolled} + {added}".replace("+ -", "- ")
    reach = trial.needed if trial else own.needed or asked.difficulty
    return total if reach is None else f"{total} >= {reach}"
