"""What a creature can do on its go, and how that is written. `action_reading` reads it back."""

import re
from collections.abc import Iterable
from enum import StrEnum, auto
from functools import cached_property
from typing import Annotated, NamedTuple

from msgspec import Meta

from rules.core.names import fold
from rules.core.values import Name, Value
from rules.dice import Amount, Damage, Quality, Trial, quality_of
from rules.stats.clauses import MELEE, RANGED, signed
from rules.stats.counters import Cost, Uses
from rules.stats.effects import Duration, Effect
from rules.stats.saves import SaveCall

MOST_IN_A_ROUTINE = 20
MOST_RIDERS = 6
MOST_TARGETS = 99

_MISSILE = re.compile(
    r"(?i)(?:(?<!el)(?<!rain)bow|bolt|blast)s?\b|\(thrown\)"
    r"|\b(?:sling(?:stone|shot)?|dart|blowgun|pistol|musket|ranged|ray)s?\b"
)
# In a name's brackets, as in "(+1, +3 vs undead)", these show a part that is no quality of its own.
_HEDGED = re.compile(r"\b(?:not|non|with|if|when|while|vs|against|str|dex)\b")

Effects = Annotated[tuple[Effect, ...], Meta(max_length=MOST_RIDERS)]


class ToHit(Value, frozen=True, tag="bonus"):
    """A d20 and this, against ascending AC."""

    bonus: Amount

    def __str__(self) -> str:
        return signed(self.bonus)


class Thac0(Value, frozen=True, tag="thac0"):
    number: Annotated[int, Meta(ge=-99, le=99)]

    def __str__(self) -> str:
        return f"THAC0 {self.number}"


class OwnRoll(Value, frozen=True, tag="own"):
    """A roll that passes or fails by itself, such as 3/12."""

    trial: Trial

    def __str__(self) -> str:
        return str(self.trial)


class NoRoll(StrEnum):
    AUTO = auto()
    HEAL = auto()
    EXTRA = auto()  # is added to a hit, once it has landed
    REACTION = auto()  # answers a hit on oneself


Landing = ToHit | Thac0 | OwnRoll | SaveCall | NoRoll


class Tag(StrEnum):
    """A word that says what sort of action it is."""

    RANGED = auto()
    SELF = auto()  # it is for its user alone
    AREA = auto()  # it catches several at once
    SPELL = auto()
    CONCENTRATION = auto()
    ONCE = "once per target"  # until a long rest
    BURST = "when it dies"
    TEMPORARY = auto()  # of healing
    BY_CHOICE = "by choice"  # Run leaves it, as it needs a shield put down or an action first
    UNHINDERED = "not with dis"  # of an extra
    IN_MELEE = "melee only"  # likewise
    ON_THE_HURT = "if hurt"  # likewise: its target was so before the hit
    PAST_COVER = "ignores cover"


class Growing(StrEnum):
    """What a higher slot adds to, by the word that is written after the amount."""

    DICE = ""
    BLOWS = " blow"
    TARGETS = " target"


class Rider(Value, frozen=True):
    """What else a hit brings: perhaps after a save, and perhaps only with a toggle."""

    save: SaveCall | None = None
    damage: Damage | None = None
    effects: Effects = ()
    toggle: Name | None = None

    def __str__(self) -> str:
        dice, mark, comment = str(self.damage or "").partition(" # ")
        text = " and ".join(map(str, filter(None, [dice, *self.effects]))) + mark + comment
        if self.save:
            halves = self.damage and not self.save.negates
            text = f"{self.save.named} {'for half of' if halves else 'or'} {text}"
        return f"with {self.toggle}: {text}" if self.toggle else text


class Allowance(Value, frozen=True):
    """So much of its targets is overcome, as by Sleep."""

    dice: Amount
    in_hit_dice: bool  # or else in hit points
    most: Annotated[int, Meta(ge=0, le=99)] = 0  # hit dice, of any one of them
    turning: Annotated[int, Meta(ge=0, le=99)] = 0  # a cleric's level, if it is for the undead

    @property
    def measure(self) -> str:
        return "hit dice" if self.in_hit_dice else "hit points"

    def __str__(self) -> str:
        if self.turning:
            return f"turns as level {self.turning}"
        return f"{self.dice} {self.measure}" + f" up to {self.most}" * bool(self.most)


class Action(Value, frozen=True, tag="action", dict=True, gc=True):
    """What follows from its fields is worked out once, since every blow asks."""

    name: Name
    lands: Landing
    damage: Damage | None = None  # or the healing
    effects: Effects = ()
    riders: Annotated[tuple[Rider, ...], Meta(max_length=MOST_RIDERS)] = ()
    tags: Annotated[tuple[Tag, ...], Meta(max_length=len(Tag))] = ()
    uses: Uses | None = None
    cost: Cost | None = None
    needs: Name | None = None  # a condition that its target must have
    holds: Annotated[int, Meta(ge=0, le=99)] = 0  # grappling so many, it can reach no others
    targets: Annotated[int, Meta(ge=0, le=MOST_TARGETS)] = 0  # at most, if it says
    bloodied: Damage | None = None  # its damage once its user is down to half
    per_slot: Amount | None = None  # what each higher slot adds, to what `growing` names
    allowance: Allowance | None = None
    blows: Annotated[int, Meta(ge=1, le=MOST_IN_A_ROUTINE)] = 1  # for the one price
    by_even_slots: bool = False  # only every second one adds it
    cures: Name | None = None  # a condition
    lasts: Duration | None = None  # once paid for, it can be used again for so long

    @cached_property
    def answers_a_hit(self) -> bool:
        return self.lands is NoRoll.EXTRA or self.lands is NoRoll.REACTION

    @cached_property
    def is_a_burst(self) -> bool:
        return Tag.BURST in self.tags

    @cached_property
    def rolls_to_hit(self) -> bool:
        return not isinstance(self.lands, NoRoll | SaveCall)

    @cached_property
    def reach(self) -> str:
        return RANGED if Tag.RANGED in self.tags else MELEE

    @cached_property
    def is_single(self) -> bool:
        """Whether it is one blow at one creature."""
        return self.harms and not isinstance(self.lands, SaveCall) and Tag.AREA not in self.tags

    @cached_property
    def is_limited(self) -> bool:
        return bool(self.uses or self.cost) or self.lands is NoRoll.REACTION

    @cached_property
    def is_choosy(self) -> bool:
        """Whether there are some on whom it cannot be used."""
        return bool(self.needs or self.holds) or Tag.ONCE in self.tags

    @cached_property
    def is_spell(self) -> bool:
        return Tag.SPELL in self.tags or self.concentration

    @cached_property
    def qualities(self) -> tuple[Quality, ...]:
        """A weapon's are in its name, as in "Sword +1" or "Silver dagger"."""
        pieces = re.split(r"\(([^()]*)\)", fold(self.name))
        asides = (part for each in pieces[1::2] for part in re.split(",| / ", each))
        words = " ".join([*pieces[::2], *(x for x in asides if not _HEDGED.search(x))]).split()
        words = [re.sub(r"\A\+[1-5]\Z", "magical", each) for each in words]
        return tuple(filter(None, map(quality_of, words + ["magical"] * self.is_spell)))

    @cached_property
    def concentration(self) -> bool:
        return Tag.CONCENTRATION in self.tags

    @cached_property
    def harms(self) -> bool:
        """Whether it is an attack of any kind, which nobody makes on themself."""
        return self.lands is not NoRoll.HEAL and (
            self.lands is not NoRoll.AUTO or bool(self.damage)
        )

    @property
    def growing(self) -> Growing:
        if self.blows > 1:
            return Growing.BLOWS
        return Growing.DICE if self.damage or self.allowance else Growing.TARGETS

    @property
    def most_targets(self) -> str:
        return "one target" if self.targets == 1 else f"{self.targets} targets"

    def __str__(self) -> str:
        uses = str(self.uses or "")
        uses += (" use" if uses == "1" else " uses") * uses.isdecimal()
        even = "even " * self.by_even_slots
        parts = (
            *(
                self.name,
                self.lands,
                self.damage,
                self.bloodied and f"{self.bloodied} when bloodied",
            ),
            *(*self.effects, *self.riders, *self.tags, self.needs and f"if {self.needs}"),
            self.cures and f"cures {self.cures}",
            self.blows > 1 and f"{self.blows} blows",
            *(self.allowance, self.targets and self.most_targets),
            *(self.holds and f"holds {self.holds}", uses, self.cost),
            self.lasts and f"lasts {self.lasts}",
            self.per_slot and f"{signed(self.per_slot)}{self.growing} per {even}slot",
        )
        return ", ".join(map(str, filter(None, parts)))


class Routine(Value, frozen=True, tag="routine"):
    """Several actions as one, each by its name and so many times."""

    name: Name
    blows: Annotated[
        tuple[tuple[Annotated[int, Meta(ge=1, le=MOST_IN_A_ROUTINE)], Name], ...],
        Meta(min_length=1, max_length=MOST_IN_A_ROUTINE),
    ]

    def __str__(self) -> str:
        blows = (f"{times}x {name}" if times > 1 else name for times, name in self.blows)
        return f"{self.name} = {' + '.join(blows)}"


Attacks = tuple[Action | Routine, ...]


def names_a_missile(name: str) -> bool:
    return bool(_MISSILE.search(name))


def blows_of(chosen: Action | Routine, attacks: Attacks) -> tuple[Action, ...]:
    """Return the actions that one choice comes to."""
    if isinstance(chosen, Action):
        return (chosen,)
    return tuple(
        each
        for times, name in chosen.blows
        for each in attacks
        if each.name == name and isinstance(each, Action)
        for _ in range(times)
    )


def on_its_go(attacks: Iterable[Action | Routine]) -> list[Action | Routine]:
    """Return what can be chosen on a go. The first is the default."""
    return [a for a in attacks if isinstance(a, Routine) or not (a.answers_a_hit or a.is_a_burst)]


class Repertoire(NamedTuple):
    """A creature's actions, sorted by when they can be used."""

    choices: dict[str, tuple[Action, ...]]  # the blows of each that it can make on its go
    heals: tuple[Action, ...]  # that can raise a friend
    extras: tuple[Action, ...]
    reactions: tuple[Action, ...]
    bursts: tuple[Action, ...]
    toggles: tuple[str, ...]  # that its riders depend on

    @classmethod
    def of(cls, attacks: Attacks) -> "Repertoire":
        actions = [each for each in attacks if isinstance(each, Action)]
        return cls(
            {each.name: blows_of(each, attacks) for each in on_its_go(attacks)},
            tuple(
                a
                for a in actions
                if a.lands is NoRoll.HEAL and not {Tag.TEMPORARY, Tag.SELF} & {*a.tags}
            ),
            tuple(each for each in actions if each.lands is NoRoll.EXTRA),
            tuple(each for each in actions if each.lands is NoRoll.REACTION),
            tuple(each for each in actions if each.is_a_burst),
            tuple({r.toggle: None for each in actions for r in each.riders if r.toggle}),
        )
