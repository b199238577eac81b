"""What a step did. Replies, the log and undo notices are all drawn from these.

Events hold names as they were at the time. They are stored, so a change needs a migration.
An outcome is kept apart from its working, which `secrecy` may take out.
"""

from enum import StrEnum

from msgspec import Struct

from rules.encounter.state import Status
from rules.morale import Cornering, Judgement, Reaction
from rules.siege import ChargeRoll, Goal


class BaseEvent(Struct, frozen=True, kw_only=True, omit_defaults=True, tag=True):
    secret: bool = False  # only referees may know that it happened


class Topic(StrEnum):
    ARRIVAL = "arrival"
    CHANGE = "change"
    EFFECT = "effect"
    HUNGER = "hunger"
    SORTIE = "sortie"
    CHARGE = "charge"
    CONTROL = "control"
    LOSS = "loss"
    NOTICE = "notice"


class Noted(BaseEvent, frozen=True):
    """Something that needs only saying: "what: name". The detail is for referees alone."""

    topic: Topic
    what: str
    name: str = ""
    detail: str = ""


class AimedAtHidden(BaseEvent, frozen=True):
    """The action named a hidden creature, so its very words are secret."""


class AmountRolled(BaseEvent, frozen=True):
    working: str  # as the caller drew it


class HealthChanged(BaseEvent, frozen=True):
    name: str
    healed: bool
    amount: int
    stopped: int  # by armor
    health: str  # in a word
    hp: int | None
    max_hp: int | None
    is_character: bool
    became: Status | None


class StatusSet(BaseEvent, frozen=True):
    name: str
    status: Status


class MoraleTested(BaseEvent, frozen=True):
    names: tuple[str, ...]
    cause: str
    reaction: Reaction
    judgement: Judgement | None
    secret_cause: bool = False
    on_next_action: bool = False  # it has acted already, so its hesitation waits


class Cornered(BaseEvent, frozen=True):
    name: str
    reaction: Reaction | None  # None: the referee chooses
    cornering: Cornering | None


class TurnBegan(BaseEvent, frozen=True):
    turn: int


class SlotBegan(BaseEvent, frozen=True):
    names: tuple[str, ...]


class ChargeRolled(BaseEvent, frozen=True):
    name: str
    goal: Goal
    succeeded: bool
    roll: ChargeRoll | None


class Targeted(BaseEvent, frozen=True):
    """An uncontrolled unit's target. With none, `choices` says how many there are to pick from."""

    name: str
    target: str | None
    distance: float | None = None
    choices: int = 0


class UnitMoraleChecked(BaseEvent, frozen=True):
    name: str
    passed: bool
    judgement: Judgement | None  # None if it was rolled elsewhere


class RefereeChanged(BaseEvent, frozen=True):
    user: int
    name: str
    removed: bool


Event = (
    Noted
    | AimedAtHidden
    | AmountRolled
    | HealthChanged
    | StatusSet
    | MoraleTested
    | Cornered
    | TurnBegan
    | SlotBegan
    | ChargeRolled
    | Targeted
    | UnitMoraleChecked
    | RefereeChanged
)
