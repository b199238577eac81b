"""The working copy that one step changes. It is thrown away if the step is refused."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache

from rules.core import limits
from rules.core.errors import RuleError
from rules.core.names import NotFoundError, clean_name, fold, listing
from rules.core.values import replace
from rules.dice import Amount, Mark, Marked, Rng, Roller, Working
from rules.encounter import order, rights
from rules.encounter.actions import Targets
from rules.encounter.events import AimedAtHidden, AmountRolled, Event, Note, Noted, Said, who
from rules.encounter.state import (
    IN_PLAY,
    MONSTERS,
    PARTY,
    Combatant,
    CombatantT,
    Creature,
    Encounter,
    Ongoing,
    SideRecord,
    Status,
    Unit,
    is_alive,
    is_hidden,
)
from rules.encounter.targets import select
from rules.stats import within

# Hidden creatures are numbered apart, so that they leave no gap among those in sight.
HIDDEN_MARK = " H"
_HIDDEN_NAME = re.compile(rf".*{HIDDEN_MARK.lower()}\d+")


_written = lru_cache(maxsize=1024)(Amount.__str__)


def sum_shown(amount: Amount, dice: Working, total: int, words: str = "") -> Working:
    """Return a roll on one line, as in "2d6+1: [3, 4] + 1 = 8 fire"."""
    formula = Marked(Mark.TYPED, [_written(amount)]) if amount.formula else _written(amount)
    shown: Working = (
        [formula, ": ", *dice, f" = {total}"] if amount.dice or amount.formula else dice
    )
    return [*shown, " ", Marked(Mark.TYPED, [words])] if words else shown


class Draft:
    def __init__(self, state: Encounter, user: int, rng: Rng, *, shows_dice: bool = True) -> None:
        self.state = state  # its creatures and units are out of date until `finish`
        self.game = state.rules
        self.creatures = {each.id: each for each in state.creatures}
        self.units = {each.id: each for each in state.units} if state.units else {}
        self.events: list[Event] = []
        self.user = user
        self.rng = rng
        self.roller = Roller(rng, shows_dice=shows_dice)
        # Those whose harm, state or effects have yet to have their aftermath, as they were before.
        self.befallen: dict[str, Creature] = {}
        # What has been done so far, for a hit that may have to be taken back.
        self.began: list[tuple[str, Ongoing]] = []
        self.ended: list[tuple[str, Ongoing]] = []
        self._by_name: set[str] = set()
        self._sources: set[str | None] = set()  # of effects; empty until it is first asked for
        self._serial = -1

    def finish(self) -> Encounter:
        creatures, units = tuple(self.creatures.values()), tuple(self.units.values())
        if self.state.units:  # the siege has lasted as long, though its hungriest unit be gone
            return replace(self.state, creatures=creatures, units=units, day=self.state.siege_day)
        return replace(self.state, creatures=creatures, units=units)

    def become(self, state: Encounter) -> None:
        self.state, self._sources = state, set()
        self.creatures = {each.id: each for each in state.creatures}
        self.units = {each.id: each for each in state.units}

    def now(self, creature: Creature) -> Creature:
        """Return a creature with all that this step has done to it so far."""
        return self.creatures[creature.id]

    def put(self, combatant: CombatantT) -> CombatantT:
        """Add a creature or a unit, or take a changed copy in place of the one with its id."""
        if isinstance(combatant, Creature):
            self.creatures[combatant.id] = combatant
        else:
            self.units[combatant.id] = combatant
        if self._sources and combatant.effects:
            self._sources.update(each.source for each in combatant.effects)
        return combatant

    def befall(self, changed: Creature) -> Creature:
        """Take a change that morale or an effect may have to answer."""
        self.befallen.setdefault(changed.id, self.creatures[changed.id])
        return self.put(changed)

    def may_be_a_source(self, id: str) -> bool:
        """Tell quickly if any effect could be this one's, since a whole side may fall at once."""
        if not self._sources:
            self._sources = {None, *(e.source for c in self.combatants() for e in c.effects)}
        return id in self._sources

    def record(self, side: str) -> SideRecord:
        return self.state.sides.get(side) or SideRecord()

    def put_record(self, side: str, record: SideRecord) -> None:
        if record != self.record(side):
            self.state = replace(self.state, sides=self.state.sides | {side: record})

    def put_side_roll(self, side: str, score: float | None) -> None:
        present = {each.side for each in self.creatures.values()} - {side}
        rolls = {name: roll for name, roll in self.state.side_rolls.items() if name in present}
        self.state = replace(
            self.state, side_rolls=rolls if score is None else rolls | {side: score}
        )

    def tell(self, event: Event) -> None:
        self.events.append(event)

    def note(self, note: Note, about: Combatant, value: str | float = "") -> None:
        self.tell(Noted(note, who(about), value, secret=is_hidden(about)))

    def say(self, words: str, targets: Sequence[Creature]) -> None:
        """Tell a person's own words, if any. They may name a target who is hidden."""
        if words:
            self.tell(Said(words, secret=any(each.hidden for each in targets)))

    def roll_amount(self, amount: Amount, *, secret: bool = False, by_monster: bool = False) -> int:
        """Roll an amount, and tell of any dice. Only a typed number can be too low."""
        total, dice = amount.roll(self.roller)
        if amount.has_dice:
            self.tell(AmountRolled(sum_shown(amount, dice, total), by_monster, secret=secret))
        return within(max(0, total) if amount.has_dice else total, 0, "An amount")

    @property
    def by_referee(self) -> bool:
        return self.user in self.state.referees

    def require_referee(self) -> None:
        rights.require_referee(self.state, self.user)

    def find(self, targets: Targets, reach: Collection[Status] = IN_PLAY) -> list[Creature]:
        """Find creatures. A side, a plural or a range takes in only those within `reach`."""
        if one := self._just_one(targets):
            self._by_name.add(one.id)
            return [one]
        return self._within(
            reach, self._select(targets, self.state.visible_to(self.user), "creature")
        )

    def _just_one(self, targets: Targets) -> Creature | None:
        """Find at once what most buttons and suggestions give: one id, or one very name."""
        if not isinstance(targets, str):
            one = self.creatures.get(targets[0]) if len(targets) == 1 else None
            return one if one and not one.hidden else None
        for each in self.state.creatures:
            if each.name == targets:
                return None if each.hidden or fold(each.side) == fold(targets) else each
        return None

    def who_is_up(self) -> list[Creature]:
        return order.who_is_up(self.state, self.creatures.values())

    def count_as_acted(self, ids: Collection[str]) -> None:
        acted = {*ids, *filter(self.creatures.__contains__, self.state.acted)}
        self.state = replace(self.state, acted=tuple(sorted(acted)))

    def units_meant(self, targets: Targets) -> list[Combatant]:
        """Return everyone meant, if names that were given for creatures take in a unit."""
        if not self.units or not isinstance(targets, str):
            return []
        typed, seen = set(map(fold, targets.split(","))), self.state.visible_to(self.user)
        names_a_unit = any(fold(each.name) in typed for each in self.units.values())
        try:
            found, by_name = select(targets, seen, "creature", loose=not names_a_unit)
        except NotFoundError:
            return self.find_any(targets)
        # A unit's whole name is never the beginning of a creature's.
        is_exact = any(fold(each.name) == fold(targets) for each in found)
        return self.find_any(targets) if by_name and names_a_unit and not is_exact else []

    def require_whole_names(self, targets: Targets, found: Sequence[Combatant]) -> None:
        """Deleting is never done by a beginning."""
        if isinstance(targets, str):
            everyone = [*self.state.visible_to(self.user), *self.units.values()]
            select(targets, [c for c in everyone if type(c) is type(found[0])], "one", whole=True)

    def find_any(self, targets: Targets) -> list[Combatant]:
        """Find creatures and units alike."""
        everyone: list[Combatant] = [*self.state.visible_to(self.user), *self.units.values()]
        noun = "creature or unit" if self.units else "creature"
        return self._within(IN_PLAY, self._select(targets, everyone, noun))

    def _within(self, reach: Collection[Status], found: list[CombatantT]) -> list[CombatantT]:
        if any(map(is_hidden, found)):
            self.tell(AimedAtHidden(secret=True))
        reached = [
            each
            for each in found
            if not isinstance(each, Creature) or each.status in reach or each.id in self._by_name
        ]
        if not reached:
            raise RuleError(
                f"A side, a plural or a range leaves out those who have left the fight: "
                f"{listing(each.name for each in found)}. To reach one, give its own name."
            )
        return reached

    def was_named(self, creature: Creature) -> bool:
        """Tell if a creature was found by its own name, and not only as one of several."""
        return creature.id in self._by_name

    def find_units(self, targets: Targets) -> list[Unit]:
        return self._select(targets, list(self.units.values()), "unit")

    def _select(self, targets: Targets, among: list[CombatantT], noun: str) -> list[CombatantT]:
        found, by_name = select(targets, among, noun, loose=True)
        self._by_name |= by_name
        ids = {each.id for each in found}
        for each in found if isinstance(targets, str) else ():
            is_namesake = fold(each.name) == fold(each.side)
            if is_namesake and any(o.side == each.side and o.id not in ids for o in among):
                self.note(Note.ALONE_NOT_ITS_SIDE, each, each.side)
        return found

    def those_who(
        self, found: list[CombatantT], suits: Callable[[CombatantT], bool], otherwise: str
    ) -> list[CombatantT]:
        """Return those whom an action suits, or refuse it. Others who were named are noted."""
        if not (suited := [each for each in found if suits(each)]):
            raise RuleError(f"{otherwise}: {listing(each.name for each in found)}.")
        for each in found:
            if each.id in self._by_name and not suits(each):
                self.note(Note.PASSED_OVER, each)
        return suited

    def living(self, found: list[CombatantT]) -> list[CombatantT]:
        refusal = "Only a referee's /status brings back the killed. Already killed"
        if all(isinstance(each, Unit) for each in found):
            refusal = "Already destroyed"
        return self.those_who(found, is_alive, refusal)

    def new_id(self, key: str) -> str:
        while True:
            self._serial += 1
            if (id := f"{key}.{self._serial}") not in self.creatures and id not in self.units:
                return id

    def combatants(self) -> list[Combatant]:
        return [*self.creatures.values(), *self.units.values()]

    def affected(self) -> list[Combatant]:
        return [each for each in self.combatants() if each.effects]

    def make_room(self, count: int) -> None:
        if count < 1 or len(self.creatures) + len(self.units) + count > limits.COMBATANTS:
            raise RuleError(
                f"An encounter holds from 1 to {limits.COMBATANTS} creatures and units."
                + " /remove makes room." * (count > 0)
            )

    def side(self, typed: str) -> str:
        """Return a side's name, spelled as it already is in the encounter."""
        name = clean_name(typed)
        sides = {fold(each.side): each.side for each in self.combatants()}
        if fold(name) not in sides and len(sides) >= limits.ENCOUNTER_SIDES:
            raise RuleError(f"An encounter can have at most {limits.ENCOUNTER_SIDES} sides.")
        remembered = {fold(side): side for side in (MONSTERS, PARTY, *self.state.sides)}
        return (remembered | sides).get(fold(name), name)

    def taken_names(self, besides: str = "") -> frozenset[str]:
        return frozenset(fold(each.name) for each in self.combatants() if each.id != besides)

    def free_name(self, typed: str, besides: str = "") -> str:
        """Return a name that no other creature or unit has, or refuse it."""
        name = open_name(typed)
        if fold(name) in self.taken_names(besides):
            raise RuleError(f"“{name}” is in the encounter already. Choose another name.")
        return name


def open_name(typed: str) -> str:
    """Return a name that no hidden creature can have, so that a clash never gives one away."""
    name = clean_name(typed)
    if _HIDDEN_NAME.fullmatch(fold(name)):
        raise RuleError("Names that end in H and a number are kept for hidden creatures.")
    return name


def only(combatants: Sequence[Combatant], what: str) -> None:
    """Refuse an action that needs exactly one target and has several."""
    if len(combatants) > 1:
        raise RuleError(f"{what} one at a time.")
