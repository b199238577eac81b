"""What a step did. Replies, the log and undo notices are all drawn from these.

They are stored, so a change to a name here needs a migration. They hold facts and no wording.
An outcome is kept apart from its working, which `secrecy` may take out.
"""

from enum import StrEnum, auto

from msgspec import Struct, field

from rules.checks import Modifier, Roll
from rules.dice import Working
from rules.encounter.actions import RestKind, Revision, UnitStats
from rules.encounter.state import (
    Attempt,
    Combatant,
    Dying,
    Encounter,
    Exemption,
    Health,
    MoraleMode,
    Status,
    Wandering,
)
from rules.games import GameKey, Order
from rules.morale import Cause, Cornering, Method, Reaction, Test
from rules.siege import ChargeRoll, Goal
from rules.stats import (
    ArmorClass,
    Attacks,
    Clause,
    End,
    Response,
    SaveCall,
    Situation,
    Source,
    StatBlock,
)
from rules.stats.skills import Asked


class Who(Struct, frozen=True, array_like=True):
    """A creature or a unit, and its name at the time."""

    id: str
    name: str


def who(combatant: Combatant) -> Who:
    return Who(combatant.id, combatant.name)


class BaseEvent(Struct, frozen=True, kw_only=True, omit_defaults=True, tag=True):
    secret: bool = False  # only referees may know that it happened


class Note(StrEnum):
    """Something that needs only saying. A comment names the value that goes with it."""

    ADDED = auto()  # the side
    ADDED_HIDDEN = auto()  # the side
    CHANGED_SIDES = auto()  # the side
    RECLAIMED = auto()
    AWAY = auto()
    BACK = auto()
    PASSED_OVER = auto()
    ALONE_NOT_ITS_SIDE = auto()  # the side
    REVEALED = auto()
    WENT_INTO_HIDING = auto()
    HIDDEN_AS = auto()
    RENAMED = auto()  # the new name
    REMOVED = auto()
    INITIATIVE_UNUSED = auto()
    INITIATIVE_SET = auto()  # the score
    RAISED = auto()
    BACK_AS_THEY_LEFT = auto()
    SHEET_KEPT = auto()
    SHEET_KEPT_BESIDE = auto()  # the name that it is still kept under too
    SHEET_NAME_TAKEN = auto()
    SHEET_HAS_NO_ROOM = auto()  # how many can be kept
    EFFECT_ENDED = auto()  # its name
    ONLY_A_REMINDER = auto()  # the trait
    ONE_BLOW = auto()  # the attack
    IS_MELEE = auto()  # the attack
    WOUNDS = auto()  # the action, which is named as if it healed
    COUNTER_HEALS = auto()  # which, and how much
    NO_COUNTER = auto()  # that an action costs
    REPLACED = auto()  # what a list had before
    IMMUNE = auto()  # the effect's name
    NO_SOURCE = auto()  # the effect's name
    MAY_BE_SPARED = auto()  # the book's words
    OWN_LIMIT = auto()  # the same, of a character's action, and so no secret
    AT_MERCY = auto()
    STRIKES_AS_IT_FALLS = auto()
    HAS_A_LIMIT = auto()  # what players are told in their place
    LASTS = auto()  # which action
    CONCENTRATING = auto()  # on what
    CONCENTRATION_ENDED = auto()  # on what
    DID_NOT_REGENERATE = auto()  # the effect
    STABLE = auto()
    DEATH_SAVE_DUE = auto()
    RESTED_TOO_WEAK = auto()
    MAY_RISE = auto()
    BURSTS = auto()  # the action
    DOWN_FOR_THE_REFEREE = auto()
    MASSIVE_DAMAGE = auto()
    KNOCKED_OUT = auto()
    ENDURED = auto()  # the trait
    EVADED = auto()  # the trait
    NO_KIND = auto()  # the attack
    NOT_A_SPELL = auto()  # the trait that would have helped against one
    WILL_NOT_CLOSE = auto()
    NOTHING_TO_RUN = auto()
    NOT_REACHED = auto()
    UNAFFECTED = auto()
    NOT_ITS_SORT = auto()  # by its size, type or race
    NOTHING_SPENT = auto()  # on healing
    UNMEASURED = auto()  # what it lacks
    NOBODY_LEFT = auto()  # the blows that were not made
    COMMANDED_WITH_ITS_SIDE = auto()  # the side
    INEDIBLE_BY_NAME = auto()
    SORTIE_BEGAN = auto()
    SORTIE_ENDED = auto()
    SORTIE_ENDED_CHARGING = auto()
    CHECKED_ALREADY = auto()
    SENT_CHARGING = auto()
    PUT_IN_CONTROL = auto()
    BACK_IN_CONTROL = auto()
    LET_RUN = auto()
    REINED_IN = auto()
    RAN_ON = auto()
    MAULED = auto()
    DESTROYED = auto()
    HUNGER_GREW = auto()  # the days


class Noted(BaseEvent, frozen=True):
    note: Note
    who: Who | None = None
    value: str | int | float = ""


class Transcribed(BaseEvent, frozen=True):
    """A line from a log of format 1, which kept its words. The detail is for referees alone."""

    icon: str
    text: str
    name: str = ""
    detail: str = ""


class AimedAtHidden(BaseEvent, frozen=True):
    """The action named a hidden creature, so its very words are secret."""


class Settings(Struct, frozen=True):
    game: GameKey | None
    method: Method
    private_rolls: bool
    order: Order | None
    morale: MoraleMode = MoraleMode.AUTOMATIC
    nudge: int = 0
    auto_run: bool = False

    @classmethod
    def of(cls, state: Encounter) -> "Settings":
        order = state.order if state.initiative else None
        running = state.morale, state.nudge, state.auto_run
        return cls(state.game, state.method, state.private_rolls, order, *running)


class Opened(BaseEvent, frozen=True):
    turn: int
    game: GameKey | None = None


class Continued(BaseEvent, frozen=True):
    """The settings and referees of the channel's last encounter came over."""

    last_name: str
    referees: int


class CameOver(BaseEvent, frozen=True):
    who: Who
    hp: int | None  # a character's
    max_hp: int | None
    effects: tuple[str, ...]


class Configured(BaseEvent, frozen=True):
    name: str
    settings: Settings


class RefereeChanged(BaseEvent, frozen=True):
    user: int
    name: str
    removed: bool


class TurnBegan(BaseEvent, frozen=True):
    turn: int
    game: GameKey | None = None


class SidesRolled(BaseEvent, frozen=True):
    rolls: dict[str, int]


class FinishedActing(BaseEvent, frozen=True):
    who: tuple[Who, ...]
    everyone: bool  # no player is awaited any more


class SlotBegan(BaseEvent, frozen=True):
    who: tuple[Who, ...]
    passed_over: bool = False  # none of them could act


class Joined(BaseEvent, frozen=True):
    who: Who
    side: str
    initiative: int | float | None
    ac: ArmorClass | None = None
    armor: int | None = None


class Described(BaseEvent, frozen=True):
    """The numbers of creatures that were just added."""

    hp: tuple[int, ...]
    stats: StatBlock
    initiative: int | float | None
    source: Source | None
    kind: str = ""  # if several kinds came together


class StatsSet(BaseEvent, frozen=True):
    who: Who
    stats: StatBlock  # only those that were given


class HpSet(BaseEvent, frozen=True):
    who: Who
    hp: int
    max_hp: int


class AmountRolled(BaseEvent, frozen=True):
    working: Working
    by_monster: bool = False


class HealthChanged(BaseEvent, frozen=True):
    who: Who
    healed: bool
    amount: int | None  # None where it would tell of a monster's hit points
    is_character: bool = False
    stopped: int = 0  # by armor
    health: Health | None = None
    hp: int | None = None
    max_hp: int | None = None
    became: Status | None = None
    still_down: bool = False
    responses: tuple[Response, ...] = ()
    absorbed: int = 0  # of the amount, by temporary hit points
    by: str = ""  # the effect that did it
    met_by: tuple[str, ...] = ()  # the effects in sight that the responses come of


class TemporaryHp(BaseEvent, frozen=True):
    who: Who
    amount: int | None
    kept: bool  # it had as many already, and they do not stack
    is_character: bool = False


class AttackOrdered(BaseEvent, frozen=True):
    """What was asked for, so that it can be asked for again."""

    attackers: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    using: str | Attacks | None = None
    situation: Situation = Situation()


class Said(BaseEvent, frozen=True):
    """A player's own words for an action. None are left of one who has been forgotten."""

    words: str


class Hindrance(StrEnum):
    """Why one who was to act does not."""

    STATUS = auto()
    NO_SUCH_ATTACK = auto()
    EFFECT = auto()
    SPENT = auto()
    UNFIT = auto()  # its target is not one that the action can be used on


class HeldBack(BaseEvent, frozen=True):
    who: Who
    why: Hindrance
    status: Status | None = None
    name: str = ""  # of the effect, or of what is spent


class Verdict(StrEnum):
    MISS = auto()
    FUMBLE = auto()
    HIT = auto()
    NATURAL_HIT = auto()
    CRITICAL = auto()
    WAITS = auto()

    @property
    def lands(self) -> bool:
        return self in LANDING


LANDING = frozenset({Verdict.HIT, Verdict.NATURAL_HIT, Verdict.CRITICAL})


class Attacked(BaseEvent, frozen=True):
    attacker: str
    attack: str
    target: Who
    verdict: Verdict
    roll: Roll | None = None
    damage: Working = field(default_factory=list)
    by_character: bool = False
    against_secret_ac: bool = False
    blow: str | None = None  # its id
    settled: bool = False  # by hand, after waiting
    ac: ArmorClass | None = None
    because: str = ""  # the effect that made it critical, or spared it the roll
    secret_damage: bool = False  # a hidden effect is among its dice
    weapon_in_doubt: bool = False
    added: tuple[str, ...] = ()  # the effects in sight that changed its damage


class Used(BaseEvent, frozen=True):
    """An action that has no roll to hit."""

    attacker: str
    attack: str
    save: SaveCall | None = None
    by_character: bool = False


class Purpose(StrEnum):
    """What a save is for."""

    HALF = auto()
    NOTHING = auto()  # to suffer nothing
    RECOVERY = auto()  # from an effect
    CONCENTRATION = auto()
    FORTITUDE = auto()


class Saved(BaseEvent, frozen=True):
    who: Who
    save: SaveCall
    passed: bool | None  # None if it has no such save
    roll: Roll | None = None
    is_character: bool = False
    blow: str | None = None
    settled: bool = False
    purpose: Purpose = Purpose.HALF
    about: str = ""  # the effect that is at stake
    because: str = ""  # the effect that made it fail with no roll
    by_monster: bool = False  # whose difficulty it is


class Spent(BaseEvent, frozen=True):
    """A character has used something of which they have only so much."""

    who: Who
    name: str
    left: int


class Recharged(BaseEvent, frozen=True):
    who: Who
    name: str
    roll: Roll


class DeathSaved(BaseEvent, frozen=True):
    """A death save or, with no roll, the failures that a wound has cost."""

    who: Who
    roll: Roll | None
    dying: Dying
    became: Status | None = None


class Revised(BaseEvent, frozen=True):
    who: Who  # who did it, or else whom it is done for
    how: Revision
    name: str = ""
    turned: int = 0  # hits that now miss
    hp: int | None = None  # a character's, once the blow is taken back
    restored: tuple[str, ...] = ()  # effects
    rallied: tuple[Who, ...] = ()


class StatusSet(BaseEvent, frozen=True):
    who: Who
    status: Status


class EffectBegan(BaseEvent, frozen=True):
    who: Who
    name: str
    turns: int | None
    game: GameKey | None = None
    does: tuple[Clause, ...] | None = None  # with none in it, it is a reminder
    save: SaveCall | None = None
    moments: tuple[End, ...] = ()
    source: str = ""
    by_monster: bool = False


class MoraleTested(BaseEvent, frozen=True):
    who: tuple[Who, ...]
    cause: Cause | None  # None once a secret one is taken out
    reaction: Reaction
    test: Test | None
    secret_cause: bool = False
    on_next_action: bool = False  # it has acted already, so its hesitation waits
    rolls: tuple[tuple[int, ...], ...] = ()  # all of them, if the test is the worst of several
    modifiers: tuple[Modifier, ...] = ()  # those of effects in sight, once the test is taken out


class MoraleDue(BaseEvent, frozen=True):
    """A test that is left to the referee."""

    who: tuple[Who, ...]
    cause: Cause | None
    secret_cause: bool = False
    times: int = 1


class Cornered(BaseEvent, frozen=True):
    who: Who
    reaction: Reaction | None  # None: the referee chooses
    cornering: Cornering | None


class UnitChanged(BaseEvent, frozen=True):
    who: Who
    stats: UnitStats  # only those that were given, and never who the commander is
    new_commander: bool = False
    no_commander: bool = False


class Moved(BaseEvent, frozen=True):
    who: Who
    start: str | None
    end: str | None
    meets: str | None = None  # the prey that it is now in contact with


class Eligibility(BaseEvent, frozen=True):
    """Whether a new unit could charge on a sortie."""

    exemption: Exemption | None


class Exempted(BaseEvent, frozen=True):
    """A unit went on a sortie, and makes no charge check."""

    who: Who
    exemption: Exemption


class DaysPassed(BaseEvent, frozen=True):
    days: int


class HungerSet(BaseEvent, frozen=True):
    who: Who
    days: int
    starved: bool


class FiguresLost(BaseEvent, frozen=True):
    who: Who
    lost: int
    left: int


class ChargeRolled(BaseEvent, frozen=True):
    who: Who
    goal: Goal
    succeeded: bool
    roll: ChargeRoll | None


class Targeted(BaseEvent, frozen=True):
    """An uncontrolled unit's target. With none, `choices` says how many there are to pick from."""

    who: Who
    target: str | None
    distance: float | None = None
    choices: int = 0


class UnitMoraleChecked(BaseEvent, frozen=True):
    who: Who
    passed: bool
    test: Test | None  # None if it was rolled elsewhere


class FightEnded(BaseEvent, frozen=True):
    was_peaceful: bool = False


class FightResumed(BaseEvent, frozen=True):
    pass


class TimePassed(BaseEvent, frozen=True):
    seconds: int
    clock: int


class Rested(BaseEvent, frozen=True):
    kind: RestKind
    seconds: int


class Counted(BaseEvent, frozen=True):
    who: Who
    name: str
    left: int


class Spoils(Struct, frozen=True):
    """XP, and how many share it."""

    xp: int
    characters: int
    retainers: int = 0

    @property
    def each(self) -> int:
        return int(self.xp / (self.characters + self.retainers))


class Awarded(BaseEvent, frozen=True):
    spoils: Spoils
    total: int


class WanderingSet(BaseEvent, frozen=True):
    wandering: Wandering | None


class WanderingRolled(BaseEvent, frozen=True):
    table: str
    roll: Roll


class CheckCalled(BaseEvent, frozen=True):
    asked: Asked
    blind: bool = False


class Checked(BaseEvent, frozen=True):
    asked: Asked
    attempt: Attempt


PartyEvent = (
    FightEnded
    | FightResumed
    | TimePassed
    | Rested
    | Counted
    | Awarded
    | WanderingSet
    | WanderingRolled
    | CheckCalled
    | Checked
)
EncounterEvent = (
    Noted
    | Opened
    | Continued
    | CameOver
    | SidesRolled
    | FinishedActing
    | Transcribed
    | AimedAtHidden
    | Configured
    | RefereeChanged
    | TurnBegan
    | SlotBegan
    | Said
)
CreatureEvent = (
    Joined
    | Described
    | StatsSet
    | HpSet
    | AmountRolled
    | HealthChanged
    | TemporaryHp
    | StatusSet
    | EffectBegan
    | Cornered
    | MoraleDue
    | Spent
    | Recharged
)
SiegeEvent = (
    UnitChanged
    | Moved
    | Eligibility
    | Exempted
    | DaysPassed
    | HungerSet
    | FiguresLost
    | ChargeRolled
    | Targeted
    | UnitMoraleChecked
)
AttackEvent = AttackOrdered | HeldBack | Attacked | Used | Saved | DeathSaved | Revised
Event = EncounterEvent | CreatureEvent | AttackEvent | MoraleTested | SiegeEvent | PartyEvent


_EXPLANATIONS = (AimedAtHidden, AmountRolled, AttackOrdered, Spent, Said)


def only_explains(event: Event) -> bool:
    """Tell if an event is no news by itself, but says how the others came about."""
    if isinstance(event, Noted):
        return event.note in (Note.PASSED_OVER, Note.ALONE_NOT_ITS_SIDE)
    return isinstance(event, _EXPLANATIONS)
