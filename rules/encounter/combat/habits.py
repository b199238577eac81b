"""What a player is likely to want of a character, so that a button can offer it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rules.core.errors import RuleError
from rules.core.grouping import grouped
from rules.core.values import replace
from rules.encounter import order
from rules.encounter.combat import attackers, dying, influences, supplies, tactics
from rules.encounter.combat.attacks import spared_by
from rules.encounter.state import IN_THE_FIGHT, Combatant, Creature, Encounter, Status
from rules.games import Game
from rules.stats import Action, Tag, Verb


def is_for_oneself(creature: Creature, name: str) -> bool:
    blows = creature.stats.repertoire.choices.get(name, ())
    return bool(blows) and all(Tag.SELF in each.tags for each in blows)


def has_nobody_else(state: Encounter, creature: Creature, name: str) -> bool:
    """Tell if an action helps, and its user has no friend whom it could be for."""
    if not (blows := creature.stats.repertoire.choices.get(name)):
        return False
    friends = (c for c in state.visible_to(None) if c.side == creature.side and c.id != creature.id)
    return all(attackers.helps(state.rules, each) for each in blows) and all(
        each.status is Status.KILLED for each in friends
    )


def toggles_of(state: Encounter, acting: Iterable[Creature]) -> dict[str, bool]:
    """Return the toggles of several, each on if that is likely for the first of some kind."""
    every: dict[str, bool] = {}
    for first, *_ in grouped(acting, lambda each: each.kind).values():
        for name, is_likely in attackers.toggles(state, first).items():
            every[name] = every.get(name) or is_likely
    return every


def is_spent(creature: Creature, name: str) -> bool:
    return all(supplies.lacking(creature, b) for b in creature.stats.repertoire.choices[name])


def catches_many(creature: Creature) -> bool:
    """Tell if it has an action such as Fireball or Sleep."""
    blows = (each for blows in creature.stats.repertoire.choices.values() for each in blows)
    return any(tactics.is_area(each) or each.allowance for each in blows)


def usual_attack(state: Encounter, creature: Creature) -> str | None:
    """Return its last attack on one foe, if that is ready, or else the likeliest that is free."""
    seen, free, choices = creature.as_seen(), [], creature.stats.repertoire.choices
    last = creature.last.using if creature.last else creature.habit
    # One swing, to finish a foe, is no choice to give up the second.
    swings = (name for name, blows in choices.items() if {b.name for b in blows} == {last})
    last = next((name for name in swings if len(choices[name]) > 1), last)
    for name, blows in choices.items():
        is_single = is_for_one_foe(creature, name)
        # A spell that only holds or charms has done its work, or is a choice to make afresh.
        is_single &= any(b.damage or (b.rolls_to_hit and not b.is_spell) for b in blows)
        is_held = any(each.concentration for each in blows)  # to cast it again would end it
        is_held |= any(Tag.BY_CHOICE in each.tags for each in blows)  # as a backstab is
        if not is_single or is_held or attackers.hindrance(state.rules, seen, blows):
            continue
        if name == last and not (_is_dear(creature, blows) or is_spent(creature, name)):
            return name
        if not any(each.is_limited for each in blows):
            free.append(name)
    # A wizard lists a dagger first, and casts a cantrip. A rogue's weapon brings an extra.
    extras = [each for each in creature.stats.repertoire.extras if not each.cost]

    def dealt(name: str) -> float:
        return sum(map(tactics.worth, [*choices[name], *extras * (not choices[name][0].is_spell)]))

    cantrips = [name for name in free if choices[name][0].is_spell]
    return max(free[:1] + cantrips, key=dealt, default=None)


def _is_dear(creature: Creature, blows: Iterable[Action]) -> bool:
    """Unlike an arrow, a slot or a point of ki is a choice to make afresh."""
    return any(
        each.is_spell or amount > each.blows or counter.uses.refill not in (None, *supplies.EACH_GO)
        for each in blows
        if each.cost
        for counter, amount in supplies.price(creature, replace(each, lasts=None))
    )


def running(creature: Creature) -> list[str]:
    """Return its actions that last from an earlier use."""
    choices = creature.stats.repertoire.choices.items()
    lasting = ((name, blows[0]) for name, blows in choices if blows[0].lasts and not blows[1:])
    return [name for name, action in lasting if supplies.is_running(creature, action)]


def areas_running(state: Encounter) -> Iterator[tuple[Creature, str]]:
    """Yield the characters' spells that catch whoever comes near, as Spirit Guardians does."""
    for each in state.visible_to(None):
        for name in running(each) if each.is_character and each.effects else ():
            if tactics.is_area(each.stats.repertoire.choices[name][0]):
                yield each, name


def likeliest_first(state: Encounter, creature: Creature) -> list[str]:
    """Return its actions: those that are running, healing if a friend is down, and the others."""
    friends = (each for each in state.visible_to(None) if each.side == creature.side)
    is_needed = any(each.status is Status.DOWN for each in friends)
    heals = [each.name for each in creature.stats.repertoire.heals if is_needed]
    return list(dict.fromkeys([*running(creature), *heals, *creature.stats.repertoire.choices]))


def friendly_sides(state: Encounter, creature: Creature) -> set[str]:
    return party if creature.side in (party := state.party_sides) else {creature.side}


def foes(state: Encounter, creature: Creature) -> list[Creature]:
    """Return its foes in sight: its last target first, and last those who flee, sleep or lie."""
    friendly, last = friendly_sides(state, creature), creature.last.targets if creature.last else ()
    spared = spared_by(state.rules, creature.as_seen())
    others = (c for c in state.visible_to(None) if c.side not in friendly and c.id not in spared)
    found = [each for each in others if each.status in IN_THE_FIGHT or each.is_rising]
    return sorted(
        found, key=lambda c: (c.sleeps, c.status is Status.FLEEING, c.is_rising, c.id not in last)
    )


def plain_targets(state: Encounter, acting: Sequence[Creature], name: str) -> list[Creature]:
    """Return whom a character's action is for if nobody is chosen, where that is plain to see."""
    user, blows = acting[0], acting[0].stats.repertoire.choices.get(name, ())
    if acting[1:] or not user.player or not blows:
        return []
    if blows[0].allowance:  # which finds the weakest by itself
        return [each for each in foes(state, user) if not each.is_rising]
    if is_for_one_foe(user, name):
        last = user.last.targets if user.last and len(user.last.targets) == 1 else ()
        every = foes(state, user)
        found = (each for each in every[:1] if each.id in last or not every[1:])
        return [each for each in found if not (each.sleeps or each.is_rising)]
    if blows[0] in user.stats.repertoire.heals:
        friends = (each for each in state.visible_to(None) if each.side == user.side)
        fallen = [each for each in friends if each.status is Status.DOWN]
        return [] if fallen[1:] else fallen
    is_a_ward = (
        blows[0].targets == 1 and blows[0].effects and attackers.helps(state.rules, blows[0])
    )
    has_it = any(each.name == name for each in user.effects_seen(referee=False))
    return [user] if is_a_ward and not has_it else []


def is_for_one_foe(creature: Creature, name: str) -> bool:
    blows = creature.stats.repertoire.choices.get(name, ())
    return bool(blows) and all(b.harms and not (tactics.is_area(b) or b.allowance) for b in blows)


class UsualGo(NamedTuple):
    creature: Creature
    using: str
    foes: list[Creature]
    ends_go: bool  # its player has nobody else to act with

    @property
    def besides(self) -> list[str]:
        """The blows that it can add for nothing."""
        choices = self.creature.stats.repertoire.choices
        return [x for x in running(self.creature) if x != self.using and choices[x][0].is_single]

    def in_line(self, game: Game, target: str) -> tuple[str, ...]:
        """Return the target, and after it those who get the blows that its fall leaves over.

        One who bears an effect such as sleep is struck only by choice, as is one who flees while
        the target fights.
        """
        blows = self.creature.stats.repertoire.choices[self.using]
        times = 2 if Verb.TWICE in influences.of(game, self.creature) else 1
        count = times * sum(each.blows for each in blows)
        spare = count - 1 if all(each.rolls_to_hit for each in blows) else 0
        flees = any(each.id == target and each.status is Status.FLEEING for each in self.foes)
        struck = (Status.FIGHTING, Status.FLEEING) if flees else (Status.FIGHTING,)
        others = [
            each.id
            for each in self.foes
            if each.id != target and each.status in struck and not each.effects_seen(referee=False)
        ]
        return target, *others[:spare]


def left_to_act(state: Encounter, own: Sequence[Combatant]) -> list[Combatant]:
    """Return those of a player's who have something left to do. One alone may have kept the go."""
    return [
        each
        for each in own
        if each.id not in state.acted or not own[1:]
        if not isinstance(each, Creature)
        or influences.can_act(state.rules, each.as_seen())
        or dying.is_due(each)
        or each.has_last_blow
    ]


def usual_goes(state: Encounter) -> Iterator[UsualGo]:
    """Yield what each character who is awaited would likely do."""
    for every in order.yet_to_act(state).values():
        own = left_to_act(state, every)
        for each in own:
            using = isinstance(each, Creature) and usual_attack(state, each)
            if isinstance(each, Creature) and using and (in_sight := foes(state, each)):
                yield UsualGo(each, using, in_sight, not own[1:])


def own_usual_go(state: Encounter, user: int, moment: str, id: str | None = None) -> UsualGo:
    """Return the usual go of a player's character: the one with this id, or else their next."""
    order.require_moment(state, moment)
    if user not in order.yet_to_act(state):
        raise RuleError("That is for a player whose go it is. To act out of turn, press Act.")
    for each in usual_goes(state):
        if each.creature.player == user and id in (None, each.creature.id):
            return each
    raise RuleError("That is not your character's attack. Press Act for yours.")
