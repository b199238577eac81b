"""What people can do to an encounter. None changes nothing, and the only text is names."""

from collections.abc import Sequence
from enum import StrEnum, auto
from typing import Literal

from msgspec import Struct

from rules import stats as stat
from rules.core.values import Value
from rules.dice import Amount, Trial
from rules.dice import Damage as Hurt
from rules.encounter.state import MoraleMode, Status
from rules.games import GameKey
from rules.games import Order as TurnOrder
from rules.morale import Method
from rules.siege import Intelligence
from rules.stats import Attacks, Effect, HitPoints, Recruits, Situation, StatBlock
from rules.stats.skills import Asked

# Names as they were typed, or the ids that a button carries.
Targets = str | tuple[str, ...]


class Action(Struct, frozen=True, kw_only=True):
    by: int  # the user who does it


class Add(Action, frozen=True):
    # Ids are made from the key, which is never used twice. A counter in the state would be
    # wound back by undo, and an old button could then act on the wrong creature.
    key: str
    band: Sequence[Recruits]
    hidden: bool = False


class Join(Action, frozen=True):
    key: str
    stats: StatBlock  # as typed
    player: int
    sheet: StatBlock = StatBlock()  # the name, and what is remembered of that character
    wounds: int = 0  # of one who is new to the campaign
    keeps_place: bool = False  # a new initiative is for the next fight, and is not rolled now


class Edit(Action, frozen=True):
    targets: Targets
    stats: StatBlock = StatBlock()
    name: str | None = None
    hp: HitPoints | None = None
    max_hp: int | None = None
    hidden: bool | None = None


class Remove(Action, frozen=True):
    targets: Targets


class Damage(Action, frozen=True):
    targets: Targets
    harm: stat.Action
    ignore_armor: bool = False
    key: str = "blow"  # for the ids of its blows
    comment: str = ""


class Attack(Action, frozen=True):
    key: str
    targets: Targets
    using: str | Attacks | None = None  # an action's name, or one written in place
    attackers: Targets | None = None
    situation: Situation = Situation()
    anyway: bool = False  # a referee's word that what is spent may be used
    ends_go: str | None = None  # the moment, if the attacker is then done
    words: str = ""  # the player's own, to be told with it
    has_spares: bool = False  # the later targets are only for blows that are left over


class Order(Value, frozen=True):
    """What one creature will do on its go. With nothing to use, it does nothing."""

    attacker: str
    using: str = ""
    targets: tuple[str, ...] = ()


class Run(Action, frozen=True):
    """Play those who are up and have no player, or else those of `ids`, and pass the go on."""

    key: str
    moment: str | None = None
    orders: tuple[Order, ...] = ()  # in place of what these would choose
    ids: tuple[str, ...] | None = None
    onward: bool = False  # through the goes that follow, while they need nobody's word


class PlayOn(Action, frozen=True):
    """Take a go that needs nobody's word. `by` is whoever's step has led to it."""

    key: str
    moment: str
    seen: tuple[str, ...] = ()  # the hits that people have had a chance to answer


class Settle(Action, frozen=True):
    blow: str
    in_full: bool  # a hit, a failed save, or no mere weapon


class Revision(StrEnum):
    """What can be done about a blow once it has landed. The values are in buttons' ids."""

    EXTRA = auto()
    REACTION = auto()
    RESIST = auto()  # a failed save succeeds
    THROUGH = auto()  # it counts as magical
    KNOCK_OUT = auto()
    PASS = auto()  # on any extra, so that auto-run waits no longer


class Revise(Action, frozen=True):
    hit: str
    how: Revision
    using: str = ""  # the extra or the reaction


class Heal(Action, frozen=True):
    targets: Targets
    amount: Amount | None  # None for in full
    temporary: bool = False
    words: str = ""  # that came after the amount, and may name the action that pays for it
    comment: str = ""


OtherState = Literal["way open", "revealed", "stable", "away", "back"]


class SetStatus(Action, frozen=True):
    targets: Targets
    status: Status | OtherState


class CallMorale(Action, frozen=True):
    targets: Targets
    method: Method | None = None
    modifier: int = 0


class Corner(Action, frozen=True):
    targets: Targets


class SetEffect(Action, frozen=True):
    targets: Targets
    effect: Effect
    hidden: bool = False


class EndEffect(Action, frozen=True):
    targets: Targets
    name: str


class Next(Action, frozen=True):
    moment: str | None = None  # a button acts only at the moment that it was drawn for
    end_sortie: bool = False


class Done(Action, frozen=True):
    moment: str | None = None


class End(Action, frozen=True):
    """End the fight, and go on with the party."""


class Resume(Action, frozen=True):
    moderator: bool = False  # who may bring back a fight that has no referee


class RestKind(StrEnum):
    """The values are in buttons' ids."""

    SHORT = auto()
    LONG = auto()
    FULL = auto()  # which restores everything, and takes no time


class Rest(Action, frozen=True):
    kind: RestKind = RestKind.FULL


class Count(Action, frozen=True):
    target: str
    counter: str
    change: int  # in what is left


class UseUp(Action, frozen=True):
    """End the effects that last until they have changed a roll, as they now have."""

    target: str
    names: Sequence[str]


class LightTorch(Action, frozen=True):
    target: str


class Award(Action, frozen=True):
    xp: int


class SetWandering(Action, frozen=True):
    table: str | None  # None to stop
    chance: Trial
    turns: int


class CallCheck(Action, frozen=True):
    key: str
    asked: Asked
    targets: Targets | None = None  # None for the party
    situation: Situation = Situation()
    blind: bool = False
    damage: Hurt | None = None
    effect: Effect | None = None


class Answer(Action, frozen=True):
    call: str
    for_everyone: bool = False  # who is still awaited


class Configure(Action, frozen=True):
    name: str | None = None
    method: Method | None = None
    private_rolls: bool | None = None
    initiative: bool | None = None
    order: TurnOrder | None = None
    game: GameKey | Literal["none"] | None = None
    morale: MoraleMode | None = None
    nudge: int | None = None  # seconds, or 0 for never
    auto_run: bool | None = None


class SetReferee(Action, frozen=True):
    user: int
    name: str
    remove: bool = False
    moderator: bool = False  # whether the one who does it has Manage Messages


class UnitStats(Value, frozen=True, kw_only=True):
    """What describes a unit."""

    name: str | None = None
    figures: int | None = None
    intelligence: Intelligence | None = None
    side: str | None = None
    ridden: bool | None = None
    edible: bool | None = None
    morale: int | None = None
    days: int | None = None
    starved: bool | None = None
    position: str | None = None  # as `read_position` gives it
    commander: int | None = None  # 0 for nobody
    commander_name: str | None = None


class AddUnit(Action, frozen=True):
    key: str
    stats: UnitStats


class AddUnits(Action, frozen=True):
    key: str
    stats: Sequence[UnitStats]


class EditUnit(Action, frozen=True):
    targets: Targets
    stats: UnitStats = UnitStats()
    controlled: bool | None = None
    prey: Targets | None = None


class Move(Action, frozen=True):
    moves: Sequence[tuple[str, str]]  # who, and the position


class Contact(Action, frozen=True):
    targets: Targets


class RemoveUnit(Action, frozen=True):
    targets: Targets


class Losses(Action, frozen=True):
    targets: Targets
    lost: Amount


class UnitMorale(Action, frozen=True):
    targets: Targets
    modifier: int = 0
    passed: bool | None = None  # a result rolled elsewhere


class LetRun(Action, frozen=True):
    targets: Targets
    runs: bool = True


class Hunger(Action, frozen=True):
    targets: Targets
    days: int | None = None
    starved: bool | None = None


class Advance(Action, frozen=True):
    days: int


class Sortie(Action, frozen=True):
    targets: Targets


class Recall(Action, frozen=True):
    targets: Targets | None = None
