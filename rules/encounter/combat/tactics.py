"""What a creature would do with its go. Run and the forecast both choose by this.

It heals a fallen friend if it can, uses a breath that is charged, and otherwise makes its most
damaging attack. It keeps its target until that falls, and a new one is whoever has the fewest on
them or, for a pack, just one. Mettle knows no distances, so an area takes in half of the foes,
and at least two.
"""

from collections.abc import Collection, Mapping, Sequence
from operator import attrgetter

from rules.dice import Kind
from rules.encounter import order
from rules.encounter.actions import Order
from rules.encounter.combat import attackers, influences, supplies
from rules.encounter.combat.attacks import spared_by
from rules.encounter.state import IN_THE_FIGHT, STANDING, Creature, Encounter, Status
from rules.games import Game
from rules.stats import (
    MELEE,
    Action,
    NoRoll,
    Refill,
    Resistance,
    Tag,
    Verb,
    effect_key,
    felt,
    responses,
)

_LEAST_IN_AN_AREA = 2
_WORTH_OF_AN_EFFECT = 0.1  # in points of damage: better than nothing
_DISABLING = ("paralyzed", "petrified", "stunned")  # a blow that may bring one is worth two
_id = attrgetter("id")


def plan(state: Encounter, ids: Collection[str] | None = None) -> list[Order]:
    """Return the orders of those who are up and have no player, or else of those in `ids`."""
    creatures = {each.id: each for each in state.creatures}
    return Tactician(state.rules, state.party_sides).orders(played(state, ids), creatures)


def played(state: Encounter, ids: Collection[str] | None) -> list[Creature]:
    up = [] if state.has_run and ids is None else order.who_is_up(state)
    if ids is not None:
        return [each for each in up if each.id in ids]
    return [each for each in up if not each.player and each.id not in state.acted]


def is_area(action: Action) -> bool:
    halves = bool(action.damage) and getattr(action.lands, "negates", True) is False
    return (halves and action.targets != 1) or Tag.AREA in action.tags


def is_for_others_goes(creature: Creature, action: Action) -> bool:
    """Tell a legendary action, which is paid for from what comes back each round."""
    price = supplies.price(creature, action) if action.cost else ()
    return any(counter.uses.refill is Refill.ROUND for counter, _ in price)


def is_legendary(creature: Creature) -> bool:
    choices = creature.stats.repertoire.choices.values()
    return any(is_for_others_goes(creature, blows[0]) for blows in choices)


def worth(
    action: Action, resist: Sequence[Resistance] = (), only: set[Kind] | None = None
) -> float:
    """Return about how much damage an action deals to one who has these resistances."""
    riders = [each for each in action.riders if not each.toggle]
    every = [(action.damage, 1.0), *((r.damage, 0.5 if r.save else 1.0) for r in riders)]
    total = _WORTH_OF_AN_EFFECT * bool(action.effects or riders)
    for damage, share in every:
        for part in damage.parts if damage else ():
            if only is not None and part.kind not in only:
                continue
            how = responses(resist, part.kind, part.qualities, attack=action.rolls_to_hit)
            total += share * felt(round(2 * part.amount.mean), how) / 2
    brings = {effect_key(each.name) for r in riders for each in r.effects if not each.stage}
    return total * action.blows * (1 if brings.isdisjoint(_DISABLING) else 2)


class Tactician:
    """Chooses for one encounter, and remembers how each kind ranks its actions."""

    def __init__(self, game: Game, party: Collection[str]) -> None:
        self._game, self._party = game, party
        self._ranked: dict[object, list[str]] = {}

    def foes_of(self, side: str, creatures: Mapping[str, Creature]) -> list[Creature]:
        """Return those worth attacking: who stand and are not helpless, or else whoever is left."""
        party, is_party = self._party, side in self._party
        foes = [c for c in creatures.values() if (c.side in party) is not is_party and not c.hidden]
        foes = foes or [c for c in creatures.values() if c.side != side and not c.hidden]
        if standing := [each for each in foes if each.status in STANDING]:
            return [c for c in standing if not (c.effects and self._is_out(c))] or standing
        return [c for c in foes if c.status in IN_THE_FIGHT or c.is_rising]

    def _is_out(self, foe: Creature) -> bool:
        return influences.is_helpless(self._game, foe) or influences.is_asleep(self._game, foe)

    def orders(self, acting: Sequence[Creature], creatures: Mapping[str, Creature]) -> list[Order]:
        orders: list[Order] = []
        foes: dict[str, list[Creature]] = {}
        engaged: dict[str, int] = {}  # how many are on each
        healed: set[str] = set()
        for creature in acting:
            if creature.side not in foes:
                foes[creature.side] = self.foes_of(creature.side, creatures)
            chosen = (
                self._healing(creature, creatures, healed)
                if creature.stats.repertoire.heals
                else None
            )
            orders.append(chosen or self.attack(creature, foes[creature.side], creatures, engaged))
        return orders

    def _healing(
        self, creature: Creature, creatures: Mapping[str, Creature], healed: set[str]
    ) -> Order | None:
        friends = (c for c in creatures.values() if c.side == creature.side and c.id not in healed)
        if not (fallen := next((c for c in friends if c.status is Status.DOWN), None)):
            return None
        for action in creature.stats.repertoire.heals:
            if self._can(creature, (action,)):
                healed.add(fallen.id)
                return Order(creature.id, action.name, (fallen.id,))
        return None

    def _can(self, creature: Creature, blows: Sequence[Action]) -> bool:
        if blows[-1].is_limited and supplies.lacking(creature, blows[-1]):
            return False
        return not attackers.hindrance(self._game, creature, blows)

    def attack(
        self,
        creature: Creature,
        foes: list[Creature],
        creatures: Mapping[str, Creature],
        engaged: dict[str, int],
        *,
        legendary: bool = False,
    ) -> Order:
        if spared := spared_by(self._game, creature):
            foes = [each for each in foes if each.id not in spared]
        if not foes:
            return Order(creature.id)
        kept = (
            creatures.get(creature.last.targets[0])
            if creature.last and creature.last.targets
            else None
        )
        is_engaged = kept is not None and kept.id in map(_id, foes)
        target = (
            kept if kept and is_engaged else self._new_target(creature, foes, creatures, engaged)
        )
        choices, every = creature.stats.repertoire.choices, creatures.values()
        in_an_area = min(len(foes), max(_LEAST_IN_AN_AREA, (len(foes) + 1) // 2))
        for name in self._ranking(creature, target, in_an_area):
            first = (blows := choices[name])[0]
            if first.cost and is_for_others_goes(creature, first) is not legendary:
                continue
            if (legendary and not first.cost) or not self._can(creature, blows):
                continue
            if (
                creature.status is Status.WARY
                and not is_engaged
                and blows[-1].reach == MELEE
                and blows[-1].rolls_to_hit
            ):
                continue  # it will not close
            if _has_just_breathed(creature, name, blows[-1]):
                continue
            if not blows[-1].damage and _has_all(target, blows[-1]):
                continue
            # Only a charge, which opens the fight, would knock down one whom it then tramples.
            needed = blows[-1:] if creature.last and _is_a_charge(blows) else blows
            if all(b.is_choosy and attackers.unfit(creature, b, target, every) for b in needed):
                continue
            if creature.stats.victims and self._would_resist(target, creature, blows):
                continue
            if not is_engaged:
                engaged[target.id] = engaged.get(target.id, 0) + 1
            if blows[-1].is_single and first.is_single:
                return Order(creature.id, name, (target.id,))
            others = [each.id for each in foes if each is not target]
            caught = in_an_area if any(map(is_area, blows)) else 1
            caught = caught if blows[1:] else min(caught, first.targets or caught)
            return Order(creature.id, name, (target.id, *others[: caught - 1]))
        return Order(creature.id)

    def _would_resist(self, target: Creature, user: Creature, blows: Sequence[Action]) -> bool:
        """Only a referee can say that one is willing, as for a vampire's bite."""
        has = {effect_key(each.name) for each in target.effects if not each.hidden}
        has |= set() if influences.can_act(self._game, target) else {"incapacitated"}
        victims = user.stats.victims
        return any(has.isdisjoint(victims[each.name]) for each in blows if each.name in victims)

    def _new_target(
        self,
        creature: Creature,
        foes: list[Creature],
        creatures: Mapping[str, Creature],
        engaged: dict[str, int],
    ) -> Creature:
        if not engaged:
            for each in creatures.values():
                if each.last and each.last.targets and each.status in STANDING:
                    engaged[each.last.targets[0]] = engaged.get(each.last.targets[0], 0) + 1
        able = [each for each in foes if not each.effects or influences.can_act(self._game, each)]
        if Verb.IF_ALLY in influences.of(self._game, creature):
            able = [each for each in able if engaged.get(each.id) == 1] or able
        return min(able or foes, key=lambda each: engaged.get(each.id, 0))

    def _ranking(self, creature: Creature, target: Creature, in_an_area: int) -> list[str]:
        """Return the names of its harmful choices, best first."""
        key = id(creature.stats.attacks), id(target.stats.resist), in_an_area, bool(target.dying)
        if (ranked := self._ranked.get(key)) is None:
            worths, resist, deadly = {}, target.stats.resist, self._deadly(target)
            own = creature.stats.repertoire.choices
            for name, blows in own.items():
                harmful = [each for each in blows if each.harms and each.lands is not NoRoll.HEAL]
                dealt = sum(
                    worth(b, resist, deadly) * (in_an_area if is_area(b) else 1) for b in harmful
                )
                if harmful and not any(Tag.BY_CHOICE in each.tags for each in harmful):
                    is_breath = dealt > 0 and any(b.uses and b.uses.recharge for b in harmful)
                    worths[name] = is_breath, dealt
            ranked = self._ranked[key] = sorted(worths, key=worths.__getitem__, reverse=True)
        return ranked

    def _deadly(self, target: Creature) -> set[Kind] | None:
        """Return the only kinds that count, against one who may get up again."""
        if not target.dying:
            return None
        bearing = influences.of(self._game, target)
        healing = (*bearing.get(Verb.HEALS, ()), *bearing.get(Verb.REGROWS, ()))
        return {kind for each in healing for kind in each.clause.kinds}


def _has_just_breathed(creature: Creature, name: str, action: Action) -> bool:
    """A breath that has so many uses a day, and no recharge, is for every other round."""
    is_daily = action.uses and action.uses.refill is Refill.DAY and Tag.AREA in action.tags
    is_the_last = creature.last and creature.last.using == name
    return bool(is_daily and is_the_last and not action.is_spell and creature.stats.attacks[1:])


def _is_a_charge(blows: Sequence[Action]) -> bool:
    return bool(blows[-1].needs) and any(each.toggle for each in blows[0].riders)


def _has_all(target: Creature, action: Action) -> bool:
    """Tell if an action that only puts on effects would add nothing."""
    has = {effect_key(each.name) for each in target.effects if not each.hidden}
    return not action.riders and all(effect_key(each.name) in has for each in action.effects)
