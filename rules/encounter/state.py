"""An encounter at one moment. Frozen: a step makes a new one.

These shapes are the stored and exported format, so a change to them needs a migration.
"""

from enum import StrEnum, auto
from typing import Annotated, Self, TypeVar

from msgspec import Meta, field

from rules.checks import Roll
from rules.core import limits
from rules.core.values import Count, Name, Stat, Value, given_or, replace
from rules.dice import Amount, Kind, Quality, Trial
from rules.games import Game, GameKey, Order, game_of
from rules.morale import Cause, Method, Rating
from rules.siege import Circumstances, Intelligence, heavy_losses
from rules.siege.targets import distance, edible_by_default, locate
from rules.stats import Action, Effect, End, HitPoints, SaveCall, Situation, StatBlock
from rules.stats.clauses import Clauses
from rules.stats.skills import Asked

MONSTERS, PARTY = "Monsters", "Party"  # the sides that creatures and characters join by default

Id = Annotated[str, Meta(pattern=r"\A[0-9a-z.]{1,24}\Z")]
UserId = Annotated[int, Meta(ge=1, le=2**63 - 1)]
_SCORES = Meta(ge=-limits.STAT, le=limits.STAT)
Score = Annotated[int, _SCORES] | Annotated[float, _SCORES]
NumberedName = Annotated[str, Meta(min_length=1, max_length=limits.NAME_LENGTH + 20)]
KindKey = Annotated[str, Meta(max_length=20 * limits.NAME_LENGTH)]  # folding can lengthen a name
Spent = Annotated[tuple[Cause, ...], Meta(max_length=len(Cause))]
Short = Annotated[str, Meta(max_length=100)]
Vitals = tuple[Stat | None, Stat | None, Stat, bool]


class Status(StrEnum):
    FIGHTING = "fighting"
    WARY = "will not close"
    HESITATING = "hesitating"
    FLEEING = "fleeing"
    CORNERED = "cornered"
    DESPERATE = "desperate"
    ESCAPED = "escaped"
    SURRENDERED = "surrendered"
    DOWN = "down"
    KILLED = "killed"


HESITANT = frozenset({Status.WARY, Status.HESITATING})
STEADY = HESITANT | {Status.FIGHTING}
AT_BAY = frozenset({Status.CORNERED, Status.DESPERATE})
STANDING = STEADY | AT_BAY
IN_THE_FIGHT = STANDING | {Status.FLEEING}
IN_PLAY = IN_THE_FIGHT | {Status.DOWN}  # healing can bring the down back
FALLEN = frozenset({Status.DOWN, Status.KILLED})


class Health(StrEnum):
    """All that players learn of a monster's hit points."""

    UNHURT = "unhurt"
    HURT = "hurt"
    BLOODIED = "bloodied"
    NEAR_DEATH = "near death"


class Exemption(StrEnum):
    """Why a unit would make no charge check on a sortie."""

    DESTROYED = "destroyed"
    TOO_INTELLIGENT = "too_intelligent"
    NOT_STARVED = "not_starved"


class Go(StrEnum):
    """Where a creature is in this turn. It keeps this whatever happens to its initiative."""

    WAITING = "waiting"
    UP = "up"
    DONE = "done"
    MISSED = "missed"  # its slot went by while it was not in play


class Slot(Value, frozen=True):
    """A slot in the order of initiative. `arrival` keeps ties in the order that they came."""

    initiative: Score | None
    arrival: Count


class Ongoing(Value, frozen=True, cache_hash=True):
    """An effect at work. It ends in turn `ends`, when play reaches `slot` or else as that opens."""

    name: Name
    ends: Count | None = None
    slot: Slot | None = None
    side: Name | None = None  # in place of a slot, where sides roll for theirs each turn
    hidden: bool = False
    does: Clauses = ()  # with none, it does what the game knows for its name
    save: SaveCall | None = None  # that ends it
    moments: Annotated[tuple[End, ...], Meta(max_length=2 * len(End))] = ()
    source: Id | None = None  # only where it matters who that is
    is_focus: bool = False  # its bearer concentrates on the effects that it made
    closing: bool = False  # the go at whose end it ends has started
    paid_slot: Stat | None = None  # if it stands for an action that lasts: the level, or 0

    @property
    def stands_for_an_action(self) -> bool:
        return self.is_focus or self.paid_slot is not None


class Affected(Value, frozen=True, kw_only=True):
    """What creatures and units share: their effects."""

    effects: Annotated[tuple[Ongoing, ...], Meta(max_length=2 * limits.EFFECTS)] = ()
    # Hidden ones that have ended, with no referee told yet.
    lapsed: Annotated[tuple[Name, ...], Meta(max_length=limits.EFFECTS)] = ()

    def effects_seen(self, *, referee: bool) -> list[Ongoing]:
        return [each for each in self.effects if referee or not each.hidden]

    def as_seen(self) -> Self:
        """Return it without its hidden effects, for a choice that must not give them away."""
        return replace(self, effects=tuple(self.effects_seen(referee=False)))


_NO_STATS = StatBlock()


class Dying(Value, frozen=True):
    """How one at 0 hit points stands: a character with death saves, or a troll."""

    successes: Stat = 0
    failures: Stat = 0
    stable: bool = False
    save_due: bool = False  # on this go
    fleeing: bool = False  # as it fell, and so again when it gets up


class Aim(Value, frozen=True):
    """What a creature last did, and to whom."""

    using: Name
    targets: Annotated[tuple[Id, ...], Meta(max_length=limits.COMBATANTS)]


class Creature(Affected, frozen=True):
    id: Id
    name: NumberedName
    kind: Name
    side: Name
    slot: Slot
    number: Count | None = None  # among its kind; none until the table has seen it
    hp: Stat | None = None
    max_hp: Stat | None = None
    temporary_hp: Stat = 0
    stats: StatBlock = _NO_STATS
    status: Status = Status.FIGHTING
    hidden: bool = False
    is_character: bool = False
    player: UserId | None = None
    home_side: Name | None = None  # of a character who has gone over to the foe
    damage_this_turn: Count = 0
    go: Go = Go.WAITING
    hesitates_next: bool = False  # its hesitation waits for its next action
    test_due: bool = False  # of morale, which is left to the referee
    passes: Count = 0
    earlier_wave: bool = False  # it had left the fight when its side started afresh
    spent_triggers: Spent = ()
    used: dict[KindKey, Stat] = field(default_factory=dict)  # of its uses and counters, by name
    dying: Dying | None = None
    stifled: bool = False  # it has taken what stops its healing, since its last go
    seared: Stat = 0  # damage that never regrows
    first_hurt: Count | None = None  # the turn, for one that regrows after a delay
    last: Aim | None = None
    habit: Name | None = None  # a character's last weapon or cantrip, from an earlier fight
    hit_dice: Amount | None = None  # what its hit points were rolled on
    has_last_blow: bool = False  # it was stopped in this go, which its side shares with a foe
    away: bool = False  # its player is, so nobody waits for them
    earned: Count = 0  # its shares of the party's XP
    first_id: Id | None = None  # of a character who has left and joined again

    @property
    def health(self) -> Health | None:
        """Its health as players see it, or nothing if it has no hit points."""
        if self.hp is None or self.max_hp is None:
            return None
        if self.hp * 4 <= self.max_hp:
            return Health.NEAR_DEATH
        if self.hp * 2 <= self.max_hp:
            return Health.BLOODIED
        return Health.HURT if self.hp < self.max_hp else Health.UNHURT

    @property
    def vitals(self) -> Vitals:
        return self.hp, self.max_hp, self.temporary_hp, self.status is Status.KILLED

    @property
    def whole_hit_dice(self) -> int | None:
        return sum(count for count, _ in self.hit_dice.dice) if self.hit_dice else None

    @property
    def is_wounded(self) -> bool:
        return self.hp != self.max_hp or self.status is Status.DOWN

    @property
    def group(self) -> tuple[str, str, Rating | None]:
        return self.side, self.kind, self.stats.morale

    @property
    def tests_morale(self) -> bool:
        return self.stats.morale is not None and self.status in STEADY and not self.hidden

    @property
    def acts(self) -> bool:
        """Whether it has a slot. One who is down and may yet get up keeps theirs."""
        if self.status in IN_THE_FIGHT:
            return not self.hidden
        may_rise = self.is_character or (self.dying is not None and not self.dying.stable)
        return may_rise and self.status in IN_PLAY and not self.hidden

    @property
    def strikes_last(self) -> bool:
        return self.has_last_blow and not self.hidden

    @property
    def sleeps(self) -> bool:
        """Whether the table sees an effect on it that a wound would end."""
        return any(End.DAMAGED in e.moments for e in self.effects if e.moments and not e.hidden)

    @property
    def is_rising(self) -> bool:
        """Whether the table sees a monster that is down and may get up again, as a troll does."""
        return self.status is Status.DOWN and self.acts and not self.is_character

    @property
    def sheet(self) -> StatBlock:
        """What is remembered of a character, for another fight."""
        return replace(
            self.stats, name=self.name, hp=HitPoints((self.max_hp,)) if self.max_hp else None
        )


class Charge(Value, frozen=True):
    """An uncontrolled charge under way."""

    figures: Stat  # when it began
    target: Id | None = None
    let_run: bool = False


class Unit(Affected, frozen=True):
    id: Id
    name: Name
    side: Name
    figures: Stat
    intelligence: Intelligence
    ridden: bool = False
    said_edible: bool | None = None  # by the referee; otherwise its name decides
    morale: Stat | None = None
    days: Stat = 0
    starved: bool = False
    position: Short | None = None
    commander: UserId | None = None
    on_sortie: bool = False
    checked: Count = 0  # the last turn in which its charge check was made or forgone
    charge: Charge | None = None
    commander_name: Short = ""  # as it was when the unit was given

    @property
    def edible(self) -> bool:
        return given_or(self.said_edible, edible_by_default(self.name))

    @property
    def circumstances(self) -> Circumstances:
        charge = self.charge
        mauled = charge is not None and heavy_losses(charge.figures - self.figures, charge.figures)
        return Circumstances(self.intelligence, self.days, self.ridden, mauled)

    def distance_to(self, other: "Unit") -> float | None:
        """Return the distance in a straight line, if both have positions."""
        if self.position and other.position:
            return distance(locate(self.position), locate(other.position))
        return None

    @property
    def exemption(self) -> Exemption | None:
        if not self.figures:
            return Exemption.DESTROYED
        if not self.intelligence.can_charge:
            return Exemption.TOO_INTELLIGENT
        return None if self.starved else Exemption.NOT_STARVED


Combatant = Creature | Unit
CombatantT = TypeVar("CombatantT", bound=Combatant)


def is_hidden(combatant: Combatant) -> bool:
    return isinstance(combatant, Creature) and combatant.hidden


def is_alive(combatant: Combatant) -> bool:
    if isinstance(combatant, Unit):
        return combatant.figures > 0
    return combatant.status is not Status.KILLED


class Share(Value, frozen=True):
    """So much damage of one kind."""

    amount: Annotated[int, Meta(ge=-limits.STAT, le=limits.STAT)]
    kind: Kind | None = None
    qualities: Annotated[tuple[Quality, ...], Meta(max_length=2 * len(Quality))] = ()


class Portion(Value, frozen=True):
    """The part of a blow that one save decides, or that none does."""

    shares: Annotated[tuple[Share, ...], Meta(max_length=limits.ROLL_LENGTH)] = ()
    effects: Annotated[tuple[Effect, ...], Meta(max_length=limits.EFFECTS)] = ()
    save: SaveCall | None = None
    saved: bool = False
    badly: bool | None = None  # it failed by 5 or more, if that is known


class Doubt(StrEnum):
    """What a blow waits to be told."""

    HIT = auto()  # the target has no AC
    SAVE = auto()  # or no such save
    WEAPON = auto()  # it resists weapons, and the damage is of no kind


class Blow(Value, frozen=True):
    """What one action does to one creature."""

    id: Id
    target: Id
    source: Id | None = None
    attacker: NumberedName | None = None
    attack: Name | None = None
    portions: Annotated[tuple[Portion, ...], Meta(max_length=limits.EFFECTS)] = ()
    is_attack: bool = False  # as against a fall, a trap or a fireball
    critical: bool = False
    hindered: bool = False  # it was rolled with disadvantage
    ignore_armor: bool = False
    knocks_out: bool = False
    # Of one that waits:
    doubt: Doubt | None = None
    total: Score | None = None  # the roll to hit, if the table may know it
    action: Action | None = None  # to roll if it lands
    follows: Id | None = None  # the hit that it rides on

    @property
    def save(self) -> SaveCall | None:
        """The first save that was not made."""
        return next((each.save for each in self.portions if each.save and not each.saved), None)


class Shaken(Value, frozen=True):
    """One who lost their nerve when several of their side fell together."""

    id: Id
    before: Status
    after: Status
    cause: Cause
    dead: Count = 0  # that the side needs for this test, where each death calls for one


class Hit(Value, frozen=True):
    """A blow that has landed and can still be revised, with all that it takes to take it back."""

    blow: Blow
    before: Creature  # its target, without the stats
    after: Vitals  # if anything else changes these, it can be revised no more
    turn: Count
    dealt: Count = 0
    margin: int | None = None  # by which it beat the AC, unless a natural 20 made sure of it
    melee: bool = False
    began: tuple[tuple[Id, Ongoing], ...] = ()
    ended: tuple[tuple[Id, Ongoing], ...] = ()
    shaken: tuple[tuple[Id, Status, Status], ...] = ()  # by morale: who, from what, to what
    shared: tuple[Shaken, ...] = ()  # by this fall and others
    saves: dict[Short, int] = field(default_factory=dict)  # totals that it called for, by purpose
    extras: tuple[Name, ...] = ()  # that have been added
    late: bool = False  # the target's go has started since
    regained: Count = 0  # by the target, as that go started
    final: bool = False  # what has come of it cannot be taken back


class Attempt(Value, frozen=True):
    """How one creature did in a check. With no roll and no outcome, it has no such check."""

    id: Id
    name: NumberedName
    is_character: bool = False
    hidden: bool = False
    roll: Roll | None = None
    passed: bool | None = None
    because: str = ""  # the effect that made it fail with no roll
    took: Count | None = None  # damage, if it is a character's


class Call(Value, frozen=True):
    """A check that a referee has called for."""

    id: Id
    asked: Asked
    awaited: tuple[Id, ...]
    situation: Situation = Situation()
    blind: bool = False
    harm: Portion | None = None  # to those who fail
    attempts: tuple[Attempt, ...] = ()
    moment: Short = ""  # of play, at which it was called


class Wandering(Value, frozen=True):
    table: Name  # among those of the referee who lets the time pass
    chance: Trial
    turns: Stat  # from one roll to the next
    due: Count  # on the clock


class SideRecord(Value, frozen=True):
    """What morale remembers about a side."""

    # Those who had left the fight, and have since been removed from the board.
    cleared_dead: Count = 0
    cleared_down: Count = 0
    cleared_others: Count = 0
    earlier_losses: bool = False  # among those of an earlier wave who have been removed
    spent_triggers: Spent = ()


class MoraleMode(StrEnum):
    """What happens when a test is due."""

    AUTOMATIC = auto()
    ASK = auto()
    OFF = auto()


class Campaign(Value, frozen=True):
    """What a referee keeps in a channel from one encounter to the next, besides the party."""

    referees: tuple[UserId, ...]
    method: Method = Method.TEST
    private_rolls: bool = False
    game: GameKey | None = None
    initiative: bool = False
    order: Order = Order.INDIVIDUAL
    morale: MoraleMode = MoraleMode.AUTOMATIC
    nudge: Count = 0  # seconds of real time after which whoever is awaited is pinged, if any
    clock: Count = 0  # seconds of the game's time
    xp: Count = 0  # from the encounters before this one, and from the referee
    wandering: Wandering | None = None
    # Characters who were killed or have left, so that joining again heals nobody.
    absent: Annotated[tuple[Creature, ...], Meta(max_length=limits.ABSENT)] = ()
    auto_run: bool = False  # those with no player take their go without a press of Run
    styles: dict[Name, Annotated[int, Meta(ge=0, le=9)]] = field(default_factory=dict)  # on the map


class Encounter(Campaign, frozen=True):
    """A campaign, and the fight that it holds or, between fights, its party."""

    name: Name = "Encounter"
    turn: Count = 1
    up: Slot | None = None  # stays when its creatures leave, so that nobody is skipped
    slots_opened: Count = 0  # in this turn
    side_rolls: dict[Name, Score] = field(default_factory=dict)  # in this turn
    done: tuple[UserId, ...] = ()  # of the players who are acting at once
    idle: tuple[UserId, ...] = ()  # those of them who count as done, having nobody who can act
    # Those who have attacked in this go.
    acted: Annotated[tuple[str, ...], Meta(max_length=limits.COMBATANTS)] = ()
    has_run: bool = False  # the referee has played their creatures, in a go that players share
    lull: bool = False  # the party has come from its last fight, and may still rest
    cleared_xp: Count = 0  # of the beaten who have been removed
    creatures: tuple[Creature, ...] = ()
    units: tuple[Unit, ...] = ()
    day: Count = 1  # as last counted; see `siege_day`
    sortie_began: Count | None = None  # the turn in which the latest did
    waiting: Annotated[tuple[Blow, ...], Meta(max_length=limits.BLOWS)] = ()
    hits: Annotated[tuple[Hit, ...], Meta(max_length=limits.OPEN_HITS)] = ()
    # Whether an attack whose damage has no kind is a weapon's, by its user's kind and its name.
    weapons: dict[KindKey, bool] = field(default_factory=dict)
    arrivals: Count = 0
    numbers: dict[KindKey, Count] = field(default_factory=dict)  # the highest given to each kind
    sides: dict[Name, SideRecord] = field(default_factory=dict)
    calls: tuple[Call, ...] = ()
    last_fight: "Encounter | None" = None  # as it ended; kept only until the next begins

    @property
    def between_fights(self) -> bool:
        return self.last_fight is not None

    @property
    def rules(self) -> Game:
        return game_of(self.game)

    @property
    def by_sides(self) -> bool:
        return self.initiative and self.order is Order.SIDES

    @property
    def siege_day(self) -> int:
        """A siege that is entered midway has lasted as long as its longest hunger."""
        return max([self.day, *(each.days for each in self.units)])

    @property
    def sortie_turn(self) -> int | None:
        if self.sortie_began and any(each.on_sortie for each in self.units):
            return self.turn - self.sortie_began + 1
        return None

    @property
    def party_sides(self) -> set[str]:
        """One character among others does not make their side the party."""
        homes = [c.home_side or c.side for c in (*self.creatures, *self.absent) if c.is_character]
        homes = [side for side in homes if side != MONSTERS]
        others = {each.side for each in self.creatures if not each.is_character}
        shared = (side for side in homes if homes.count(side) > 1 or len(homes) == 1)
        return {PARTY, *shared, *(side for side in homes if side not in others)}

    def visible_to(self, user: int | None) -> list[Creature]:
        """Return the creatures that a user may know of. None stands for the whole table."""
        return [each for each in self.creatures if not each.hidden or user in self.referees]

    @property
    def hit_ids(self) -> tuple[str, ...]:
        return tuple(hit.blow.id for hit in self.hits)

    def blows_seen(self, *, referee: bool) -> list[Blow]:
        hidden = {each.id for each in self.creatures if each.hidden and not referee}
        return [each for each in self.waiting if each.target not in hidden]

    @property
    def combatants(self) -> list[Combatant]:
        return [*self.creatures, *self.units]

    @property
    def people(self) -> set[int]:
        """Everyone whom the encounter names."""
        named = [each.player for each in (*self.creatures, *self.absent)]
        named += [each.commander for each in self.units]
        named += self.last_fight.people if self.last_fight else ()
        return {user for user in (*self.referees, *self.done, *named) if user}
