"""The stat block: all that describes a creature, in a command, a bestiary or a fight.

To add a stat, give it a field and a notation here, as docs/architecture.md describes.
"""

from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any, NamedTuple, Self

from msgspec import Meta
from msgspec.structs import asdict

from rules.core import limits
from rules.core.errors import RuleError
from rules.core.names import clean_name, fold, tidy
from rules.core.values import Name, Stat, Value, replace
from rules.dice import NONE_SAVED, Amount
from rules.games import NO_GAME, Game
from rules.morale import Rating, parse_rating
from rules.stats import items
from rules.stats.action_reading import Saved, read_attacks
from rules.stats.actions import Attacks, Repertoire
from rules.stats.armor_class import ArmorClass, read_ac
from rules.stats.conditions import family
from rules.stats.counters import MOST_COUNTERS, Counter, read_counters
from rules.stats.effects import Effect, read_traits
from rules.stats.known_effects import standing_traits
from rules.stats.notes import Limit, StatNote, read_notes
from rules.stats.numbers import (
    HitPoints,
    Initiative,
    read_hit_points,
    read_initiative,
    read_whole,
    require_few,
    within,
)
from rules.stats.resistances import Resistance, read_resistances
from rules.stats.saves import Save, read_saves
from rules.stats.skills import MOST_CHECKS, Skill, read_skills
from rules.stats.sorts import race_in

# Typed to take a stat away, where one would otherwise be kept or filled in.
NONE = "none"


class Source(StrEnum):
    """The bestiary that filled in a creature's stats."""

    OWN = "own"
    EXAMPLES = "examples"
    SRD = "srd"
    BASIC_FANTASY = "basic_fantasy"


class StatBlock(Value, frozen=True, dict=True, gc=True):
    """A stat that was not given has its default."""

    name: Annotated[str, Meta(max_length=limits.NAME_LENGTH + 20)] = ""
    hp: HitPoints | None = None
    morale: Rating | None = None
    armor: Stat | None = None
    initiative: Initiative | None = None
    side: Name | None = None
    xp: Stat | None = None
    ac: ArmorClass | None = None
    attacks: Attacks = ()
    saves: tuple[Save, ...] = ()
    resist: tuple[Resistance, ...] = ()
    traits: tuple[Effect, ...] = ()
    checks: tuple[Skill, ...] = ()
    counters: tuple[Counter, ...] = ()
    leader: bool | None = None
    notes: tuple[StatNote, ...] = ()  # what Mettle does not apply, for the referee to run
    members: str | None = None  # makes it a band, such as "2d4 Goblins, Hobgoblin"
    cleared: tuple[str, ...] = ()  # the stats that were typed as "none"

    @cached_property
    def repertoire(self) -> Repertoire:
        return Repertoire.of(self.attacks)

    @property
    def rules_to_run(self) -> list[StatNote]:
        return [each for each in self.notes if not each.is_aside]

    @property
    def sort(self) -> set[str]:
        """What its notes and its name say of its size, type and race."""
        return {*race_in(self.name), *(word for each in self.notes for word in each.sort)}

    @cached_property
    def victims(self) -> dict[str, tuple[str, ...]]:
        """For each action that its note keeps for the willing, the conditions that do as well."""
        return {
            action.name: note.victims
            for action in self.attacks
            for note in self._notes_on(action.name)
            if note.victims is not None
        }

    def _notes_on(self, action: str) -> list[StatNote]:
        name = fold(action.partition(" (")[0])
        return [each for each in self.notes if each.title and fold(each.name) == name]

    def limit_on(self, action: str, effect: str) -> Limit | None:
        """In 5e a note has its action's name for a title. Older books have only prose."""
        kind = family(effect)
        in_prose = (n for n in self.notes if n.limit and kind in n.limit.on)
        limit = next((n.limit for n in (*self._notes_on(action), *in_prose) if n.limit), None)
        return limit and limit.on_effect(kind)

    @property
    def values(self) -> dict[str, Any]:
        """Each stat that was given."""
        return {
            stat: value
            for stat, value in asdict(self).items()
            if value not in (None, "", ()) and stat != "cleared"
        }

    @property
    def given(self) -> dict[str, str]:
        """Each stat that was given or cleared, written as `read_stats` reads it."""
        written = {stat: _NOTATIONS[stat].write(value) for stat, value in self.values.items()}
        written |= dict.fromkeys(self.cleared, NONE)
        return {stat: written[stat] for stat in _NOTATIONS if stat in written}

    def joined_with(self, base: "StatBlock") -> "StatBlock":
        """Return these stats, with the base's wherever one was neither given nor cleared."""
        values = {stat: value for stat, value in base.values.items() if stat not in self.cleared}
        cleared = (stat for stat in (*base.cleared, *self.cleared) if stat not in self.values)
        return StatBlock(**(values | self.values), cleared=tuple(dict.fromkeys(cleared)))

    def over(self, base: "StatBlock") -> "StatBlock":
        """Return these stats joined with the base's, with no more word of those cleared."""
        return replace(self.joined_with(base), cleared=())

    def added_to(self, base: "StatBlock") -> "StatBlock":
        """Return these stats, with the base's other checks and counters where these have any."""
        longer: dict[str, Any] = {}
        for stat, most in (("checks", MOST_CHECKS), ("counters", MOST_COUNTERS)):
            if given := getattr(self, stat):
                longer[stat] = every = items.changed(getattr(base, stat), given)
                _require_room(stat, _NOTATIONS[stat].write(every))
                require_few(len(every), most, stat)
        return replace(self, **longer)

    def without(self, *stats: str) -> "StatBlock":
        values = {stat: value for stat, value in self.values.items() if stat not in stats}
        return StatBlock(**values, cleared=tuple(s for s in self.cleared if s not in stats))

    def changed_as(self, before: "StatBlock", after: "StatBlock") -> "StatBlock":
        """Return these stats with the changes that turned `before` into `after`."""
        old = asdict(before)
        changes = {stat: value for stat, value in asdict(after).items() if value != old[stat]}
        return StatBlock(**(asdict(self) | changes))

    def as_read_in(self, game: Game) -> Self:
        return replace(self, ac=self.ac.as_read_in(game)) if self.ac else self

    def in_a_fight(self) -> "StatBlock":
        """Return what a creature keeps here. Its name, hit points, side and score are its own."""
        is_a_score = self.initiative and not self.initiative.amount.has_dice
        return self.without("name", "hp", "side", "members", *["initiative"] * bool(is_a_score))


class Recruits(Value, frozen=True):
    """Creatures of one kind."""

    stats: StatBlock
    count: Amount | None = None
    source: Source | None = None
    usual_hp: HitPoints | None = None  # its entry's, whose hit dice stand whatever was typed

    @property
    def hit_dice(self) -> Amount | None:
        rolled = (each.rolled_on for each in (self.stats.hp, self.usual_hp) if each)
        return next((each for each in rolled if each and each.dice), None)


class _Typed(NamedTuple):
    text: str
    game: Game
    saved: Saved


class _Notation(NamedTuple):
    read: Callable[[_Typed], object]
    write: Callable[[Any], str] = str
    room: int = limits.STAT_LENGTH


def _listed(separator: str) -> Callable[[Any], str]:
    return lambda items: separator.join(map(str, items))


def _members(text: str) -> str:
    if not 0 < len(members := tidy(text)) <= limits.ROLL_LENGTH:
        raise RuleError(f"A band's members can have from 1 to {limits.ROLL_LENGTH} characters.")
    return members


def _yes_or_no(text: str) -> bool:
    if fold(text) not in ("yes", "true", "no", "false"):
        raise RuleError(f"For leader, write yes or no, not “{tidy(text)}”.")
    return fold(text) in ("yes", "true")


_NOTATIONS = {
    "name": _Notation(lambda typed: clean_name(typed.text)),
    "hp": _Notation(lambda typed: read_hit_points(typed.text)),
    "morale": _Notation(lambda typed: parse_rating(typed.text, typed.game.morale)),
    # Stat blocks print the damage that armor stops as a negative.
    "armor": _Notation(lambda typed: within(abs(read_whole(typed.text, "Armor")), 0, "Armor")),
    "initiative": _Notation(lambda typed: read_initiative(typed.text)),
    "side": _Notation(lambda typed: clean_name(typed.text)),
    "xp": _Notation(lambda typed: within(read_whole(typed.text, "XP"), 0, "XP")),
    "ac": _Notation(lambda typed: read_ac(typed.text).as_read_in(typed.game)),
    "attacks": _Notation(
        lambda typed: read_attacks(typed.text, typed.saved), _listed("; "), limits.ATTACKS_LENGTH
    ),
    "saves": _Notation(lambda typed: read_saves(typed.text), _listed(", ")),
    "resist": _Notation(lambda typed: read_resistances(typed.text), _listed("; ")),
    "traits": _Notation(lambda typed: standing_traits(read_traits(typed.text)), _listed("; ")),
    "checks": _Notation(lambda typed: read_skills(typed.text, typed.game), _listed(", ")),
    "counters": _Notation(lambda typed: read_counters(typed.text), _listed(", ")),
    "leader": _Notation(lambda typed: _yes_or_no(typed.text), lambda yes: "yes" if yes else "no"),
    "notes": _Notation(lambda typed: read_notes(typed.text), _listed("\n"), limits.NOTES_LENGTH),
    "members": _Notation(lambda typed: _members(typed.text)),
}
STATS = tuple(_NOTATIONS)
_NAMES = ("name", "side")  # which may well be "None"


def _require_room(stat: str, text: str) -> None:
    if len(text) > (room := _NOTATIONS[stat].room):
        raise RuleError(f"That {stat} is too long: it can have at most {room:,} characters.")


def read_stats(
    typed: Mapping[str, str | int | None], game: Game = NO_GAME, saved: Saved = NONE_SAVED
) -> StatBlock:
    """Read each stat that was typed, or raise RuleError. `saved` has the typist's saved rolls."""
    values: dict[str, Any] = {}
    cleared = []
    for stat, given in typed.items():
        if given is None:
            continue
        text, notation = str(given), _NOTATIONS[stat]
        _require_room(stat, text)
        is_none = stat not in _NAMES and fold(text) in (NONE, "")
        value = () if is_none else notation.read(_Typed(text, game, saved))
        if value == ():
            cleared.append(stat)
        else:
            _require_room(stat, notation.write(value))
            values[stat] = value
    return StatBlock(**values, cleared=tuple(cleared))
