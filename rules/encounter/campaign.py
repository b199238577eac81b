"""From one fight to the next: who comes over, and what the last one was worth."""

from collections.abc import Iterable

from rules.core import limits
from rules.core.grouping import grouped
from rules.core.names import fold
from rules.core.values import replace
from rules.dice import Rng
from rules.encounter import order, settings, turns
from rules.encounter.actions import Configure
from rules.encounter.combat import effects, influences, supplies, ties
from rules.encounter.draft import Draft
from rules.encounter.events import CameOver, Checked, Continued, Event, Opened, Spoils, who
from rules.encounter.state import (
    FALLEN,
    STANDING,
    Affected,
    Campaign,
    Creature,
    Encounter,
    Ongoing,
    Slot,
    Status,
)
from rules.games import Game
from rules.stats import End, Verb

_FOR_ONE_FIGHT = {End.NEXT_GO, End.END_OF_GO, End.END_OF_SOURCES_GO, End.STANDS, End.RELEASED}


def open_encounter(
    action: Configure, last: Encounter | None, rng: Rng
) -> tuple[Encounter, list[Event]]:
    """Start a campaign's next encounter or, with no last one, a new campaign."""
    if last is None:
        state = settings.start(action)
        return state, [Opened(state.turn, state.game)]
    state = carried(last)
    if last.last_fight and is_peaceful(last.last_fight):  # no fight has had its name
        state = replace(state, name=last.name)
    dead = [c for c in last.creatures if c.is_character and c.status is Status.KILLED]
    living = tuple(each for each in state.creatures if each.status is not Status.KILLED)
    state = replace(state, absent=with_absent(last, *dead), creatures=living)
    draft = Draft(settings.configured(state, action), action.by, rng)
    effects.drop_orphans(draft)
    draft.events[:] = [Continued(last.name, len(last.referees))]
    for each in party_of(draft.finish()):
        points = (each.hp, each.max_hp) if each.is_character else (None, None)
        seen = dict.fromkeys(effect.name for effect in each.effects_seen(referee=False))
        draft.tell(CameOver(who(each), *points, tuple(seen)))
    for call in last.calls[-1:]:  # its card closes now, which is when surprise is judged
        if call.blind and call.moment == order.moment(last):
            draft.events += (Checked(call.asked, each, secret=True) for each in call.attempts)
    turns.roll_missing_initiative(draft)
    return draft.finish(), draft.events


def carried(last: Encounter) -> Encounter:
    """Return what goes on: the party and the units, and any foes who have come since a fight."""
    sides, won = last.party_sides, spoils(last)
    staying = [
        each
        for each in paid(last, won)
        if each.is_character
        or each.side in sides
        or (last.between_fights and each.status in STANDING)
        if each.is_character or each.status is not Status.KILLED
    ]
    idle = _casters(last.creatures) - _casters([*staying, *last.units])
    staying = [
        replace(c, effects=tuple(e for e in c.effects if not (e.is_focus and c.id in idle)))
        for c in staying
    ]
    kinds = {fold(each.kind) for each in staying}
    units = (
        replace(each, on_sortie=False, checked=0, charge=None, effects=_lasting(last, each))
        for each in last.units
        if each.figures
    )
    return replace(
        Encounter(**{name: getattr(last, name) for name in Campaign.__struct_fields__}),
        xp=last.xp + won.xp,
        lull=True,
        creatures=tuple(refreshed(last, each) for each in staying),
        units=tuple(units),
        day=last.siege_day,
        arrivals=last.arrivals,
        numbers={key: n for key, n in last.numbers.items() if key.rpartition(" ")[0] in kinds},
    )


def _casters(bearers: Iterable[Affected]) -> set[str | None]:
    """Return the ids of those who concentrate on a spell that is on any of these."""
    return {e.source for each in bearers for e in each.effects if End.CONCENTRATION in e.moments}


def outlasts_a_fight(effect: Ongoing) -> bool:
    return _FOR_ONE_FIGHT.isdisjoint(effect.moments)


def _lasting(last: Encounter, bearer: Affected) -> tuple[Ongoing, ...]:
    """What was put on between fights is meant for the next one."""
    kept = (each for each in bearer.effects if last.between_fights or outlasts_a_fight(each))
    kept = (each for each in kept if not influences.routs(last.rules, each))
    timed = ((each, order.turns_left(last, each)) for each in kept)
    return tuple(
        replace(each, ends=left and 1 + left, slot=None, side=None) for each, left in timed
    )


def refreshed(last: Encounter, old: Creature) -> Creature:
    """Return a creature with its wounds and what lasts, and nothing else of the last fight."""
    return Creature(
        old.id,
        old.name,
        old.kind,
        old.home_side or old.side,
        old.slot if last.between_fights else Slot(None, old.slot.arrival),
        number=old.number,
        hp=old.hp,
        max_hp=old.max_hp,
        temporary_hp=old.temporary_hp,
        stats=old.stats,
        status=old.status if old.status in FALLEN else Status.FIGHTING,
        hidden=old.hidden,
        is_character=old.is_character,
        player=old.player,
        effects=_lasting(last, old),
        used=supplies.used_beyond_a_go(last.rules, old),
        dying=old.dying and replace(old.dying, save_due=False),
        hit_dice=old.hit_dice,
        habit=_habit(old),
        away=old.away,
        earned=old.earned,
        first_id=old.first_id,
    )


def _habit(creature: Creature) -> str | None:
    using = creature.last.using if creature.last and creature.is_character else ""
    blows = creature.stats.repertoire.choices.get(using, ())
    is_free = all(b.rolls_to_hit and b.damage and not b.uses for b in blows)
    is_free &= not any(each.is_spell and each.cost for each in blows)
    return using if blows and is_free else creature.habit


def with_absent(state: Encounter, *leaving: Creature) -> tuple[Creature, ...]:
    """Remember characters who leave. When there are too many, the living are forgotten first."""
    absent = [*state.absent, *(refreshed(state, each) for each in leaving if each.player)]
    absent.sort(key=lambda each: each.status is Status.KILLED)
    return tuple(absent[-limits.ABSENT :])


def stands(game: Game, creature: Creature) -> bool:
    """Tell if it is neither out of the fight nor at anyone's mercy, as a monster that sleeps is."""
    if not creature.is_character and influences.is_asleep(game, creature):
        return False
    return creature.status in STANDING and not influences.is_helpless(game, creature)


def worth(game: Game, creature: Creature, party: set[str]) -> int:
    """Return the XP for a creature, if it is a foe that is felled, cowed, routed or helpless."""
    is_beaten = creature.status in FALLEN or not (stands(game, creature) or creature.hidden)
    is_foe = creature.side not in party and not creature.is_character
    return (creature.stats.xp or 0) if is_beaten and is_foe else 0


def party_of(state: Encounter) -> list[Creature]:
    """Return the living characters and their allies, as the table sees them."""
    sides = state.party_sides
    living = (each for each in state.visible_to(None) if each.status is not Status.KILLED)
    return [each for each in living if each.is_character or each.side in sides]


def foes(state: Encounter) -> list[Creature]:
    """Return those in sight who stand against the party."""
    sides = state.party_sides
    others = (c for c in state.visible_to(None) if not c.is_character and c.side not in sides)
    return [each for each in others if each.status in STANDING]


def _shares(state: Encounter) -> dict[str, int]:
    """Return by what each one's share is divided. An ally worth 0 XP, as a mule is, has none."""
    living = [c for c in state.creatures if c.is_character and c.status is not Status.KILLED]
    hired = {c.id: 1 + (Verb.HALF_SHARE in influences.of(state.rules, c)) for c in living}
    allies = (c for c in party_of(state) if not c.is_character and c.stats.xp != 0)
    return hired | {each.id: 2 for each in allies if state.rules.retainers}


def shared(state: Encounter, xp: int) -> Spoils:
    divisors = list(_shares(state).values())
    return Spoils(xp, divisors.count(1), divisors.count(2))


def paid(state: Encounter, won: Spoils) -> list[Creature]:
    """Return everyone, and each who shares in the XP with their share added."""
    shares = _shares(state) if won.xp and won.characters else {}
    return [
        replace(c, earned=max(0, c.earned + int(won.each / shares[c.id]))) if c.id in shares else c
        for c in state.creatures
    ]


def spoils(state: Encounter) -> Spoils:
    party = state.party_sides
    return shared(
        state, state.cleared_xp + sum(worth(state.rules, each, party) for each in state.creatures)
    )


def is_decided(state: Encounter) -> bool:
    """Tell if the table can see that the foes have all been beaten, or the party has."""
    sides = state.party_sides
    camps = grouped(state.visible_to(None), lambda each: each.side in sides).values()
    # A troll that may get up again is not beaten yet.
    return len(camps) == 2 and not all(
        any(c.is_rising or stands(state.rules, c) or ties.owes_a_blow(state, c) for c in camp)
        for camp in camps
    )


def is_peaceful(state: Encounter) -> bool:
    """Tell if the table can see nobody whom the party has fought, or could fight."""
    sides = {each.side for each in state.visible_to(None)}
    return sides <= state.party_sides and state.turn == 1 and not state.units
