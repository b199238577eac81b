"""What a creature's effects, traits and state do to it. Every roll's modifiers are gathered here.

Two effects of one name count once.
"""

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from rules.checks import Bonus, Why
from rules.dice import Amount, Kind
from rules.encounter.state import IN_THE_FIGHT, Affected, Creature, Ongoing, Status
from rules.games import Game
from rules.stats import (
    ABILITIES,
    CONDITIONS,
    SPELL,
    Clause,
    Effect,
    Resistance,
    Verb,
    effect_key,
    family,
    known_effects,
)
from rules.stats.known_effects import DOWN, FLEEING
from rules.stats.saves import save_key
from rules.stats.skills import ABILITY_OF

_DESPERATION = Bonus(Amount(bonus=1), why=Why.DESPERATE)  # Fight or Flight's DX +1
_AS_EFFECTS = {Status.DOWN: DOWN, Status.FLEEING: FLEEING}
DEATH, CONCENTRATION = "death", "concentration"
_SORTS = {*ABILITIES, *ABILITY_OF, *CONDITIONS, *Kind, DEATH, CONCENTRATION, SPELL}
_SORTS |= {"wand", "breath", "paralysis", *(f"{each} {SPELL}" for each in ABILITIES)}
_BY_SOURCE = (Verb.MARKED, Verb.SPARES_SOURCE)


class Influence(NamedTuple):
    """One clause, and the effect that it is of."""

    clause: Clause
    name: str
    hidden: bool = False
    source: str | None = None
    toggle: str = ""  # the key that must be on, if it depends on one

    @property
    def bonus(self) -> Bonus:
        clause = self.clause
        return Bonus(
            clause.amount, clause.edge, self.name, self.hidden, Why.EFFECT, clause.verb is Verb.AC
        )


Influences = Mapping[Verb, list[Influence]]
_NONE: Influences = {}


def clauses_of(game: Game, effect: Effect | Ongoing) -> tuple[Clause, ...]:
    if effect.does or (isinstance(effect, Ongoing) and effect.stands_for_an_action):
        return effect.does
    known = known_effects(game).get(effect_key(effect.name))
    return known.does if known else ()


def of(game: Game, bearer: Affected, besides: tuple[Effect, ...] = ()) -> Influences:
    """Return all that bears on a creature or a unit, by verb."""
    if not isinstance(bearer, Creature):
        return _gathered(game, bearer.effects, (), None, False)
    if not (bearer.effects or bearer.stats.traits or besides or bearer.status in _AS_EFFECTS):
        return _NONE
    traits, state = bearer.stats.traits, _AS_EFFECTS.get(bearer.status)
    return _gathered(game, bearer.effects, traits + besides, state, bearer.is_character)


@lru_cache(maxsize=1024)
def _gathered(
    game: Game,
    effects: tuple[Ongoing, ...],
    traits: tuple[Effect, ...],
    state: str | None,
    is_character: bool,
) -> Influences:
    of_state = known_effects(game).get(state or "")
    every: list[Effect | Ongoing] = [
        *traits,
        *([of_state] if of_state else []),
        *sorted(effects, key=lambda e: e.hidden),
    ]
    once: dict[object, Influence] = {}
    for effect in every:
        if not (clauses := clauses_of(game, effect)):
            continue
        key = effect_key(effect.name)
        is_toggle = any(each.verb in (Verb.IF_CHOSEN, Verb.IF_ALLY) for each in clauses)
        for clause in clauses:
            if isinstance(effect, Ongoing):
                hidden, source = effect.hidden, effect.source
            else:  # a monster's AC is secret, and so is any trait that is part of it
                is_own = effect is not of_state and not key.endswith("cover")
                hidden, source = clause.verb is Verb.AC and is_own and not is_character, None
            likeness = key, clause, source if clause.verb in _BY_SOURCE else None
            once.setdefault(
                likeness, Influence(clause, effect.name, hidden, source, key * is_toggle)
            )
    by_verb: dict[Verb, list[Influence]] = {}
    for each in once.values():
        by_verb.setdefault(each.clause.verb, []).append(each)
    return by_verb


def having(
    influences: Influences, verb: Verb, only: Collection[str] = (), toggles: Collection[str] = ()
) -> list[Influence]:
    """Return those of a verb that apply to a roll of the sorts in `only`, with these toggles on."""
    return [
        each
        for each in influences.get(verb, ())
        if (
            not (sort := each.clause.only)
            or sort in only
            or save_key(sort) in only
            or family(sort) in only
        )
        and (not each.toggle or each.toggle in toggles)
    ]


def idle(creature: Creature, clauses: Iterable[Clause]) -> list[Clause]:
    """Return those for a sort of save or check that never comes up, such as "mental saves"."""
    own = {save_key(each.name) for each in (*creature.stats.saves, *creature.stats.checks)}
    return [
        each
        for each in clauses
        if each.verb in (Verb.SAVES, Verb.CHECKS, Verb.FAILS) and each.only
        if not {each.only, family(each.only), save_key(each.only)} & (own | _SORTS)
    ]


def _bonuses(influences: Iterable[Influence]) -> list[Bonus]:
    return [each.bonus for each in influences]


def on_attack(
    attacker: Creature, own: Influences, theirs: Influences, reach: str, toggles: Collection[str]
) -> list[Bonus]:
    bonuses = [_DESPERATION] if attacker.status is Status.DESPERATE else []
    if own:
        bonuses += _bonuses(having(own, Verb.ATTACKS, (reach,), toggles))
    if theirs:
        for verb in (Verb.AGAINST, Verb.AC):
            bonuses += _bonuses(having(theirs, verb, (reach,)))
    return bonuses


def save_sorts(name: str, *, spell: bool = False) -> tuple[str, ...]:
    return (save_key(name), SPELL, f"{save_key(name)} {SPELL}") if spell else (save_key(name),)


def on_save(influences: Influences, sorts: Collection[str]) -> list[Bonus]:
    return _bonuses(having(influences, Verb.SAVES, sorts)) if influences else []


def on_death_save(influences: Influences) -> list[Bonus]:
    """It is no save against poison, though B/X has one for both."""
    return _bonuses(
        e for e in having(influences, Verb.SAVES, (DEATH,)) if e.clause.only != "poison"
    )


def on_morale(game: Game, bearer: Affected, save: str | None = None) -> list[Bonus]:
    """`save` is the saving throw that the test is, if it is one."""
    if not (influences := of(game, bearer)):
        return []
    as_a_save = on_save(influences, save_sorts(save)) if save else []
    return _bonuses(having(influences, Verb.MORALE)) + as_a_save


def resistances(creature: Creature, influences: Influences) -> tuple[Resistance, ...]:
    if not influences or Verb.RESIST not in influences:
        return creature.stats.resist
    more = (each.clause.resistance for each in having(influences, Verb.RESIST))
    return (*creature.stats.resist, *filter(None, more))


def can_act(game: Game, creature: Creature) -> bool:
    if creature.status not in IN_THE_FIGHT:
        return False
    return not (bearing := of(game, creature)) or Verb.NO_ACTIONS not in bearing


def is_helpless(game: Game, creature: Creature) -> bool:
    """Tell if the table can see that it is at anyone's mercy, as a sleeper is in B/X."""
    return any(not each.hidden for each in of(game, creature).get(Verb.HELPLESS, ()))


def routs(game: Game, effect: Ongoing) -> bool:
    return any(each.verb is Verb.FLEES for each in clauses_of(game, effect))


def is_asleep(game: Game, creature: Creature) -> bool:
    return creature.sleeps and not can_act(game, creature.as_seen())


def standing(game: Game, creature: Creature) -> Status:
    """Return the status that morale counts it by: one who cannot act is as good as down."""
    is_affected = creature.effects and creature.status in IN_THE_FIGHT and not creature.hidden
    return Status.DOWN if is_affected and not can_act(game, creature) else creature.status


def most_hp(game: Game, creature: Creature) -> int | None:
    if creature.max_hp and creature.effects and Verb.HALF_HP in of(game, creature):
        return max(1, creature.max_hp // 2)
    return creature.max_hp
