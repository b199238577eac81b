"""What morale knows of a side's losses.

Removing those who have left the fight changes no count. Those still in hiding are not counted, so
that a test never gives them away.
"""

from collections.abc import Iterable

from rules.core import limits
from rules.core.values import replace
from rules.encounter.combat.influences import standing
from rules.encounter.draft import Draft
from rules.encounter.state import (
    FALLEN,
    IN_THE_FIGHT,
    STANDING,
    Creature,
    Encounter,
    Shaken,
    SideRecord,
    Status,
)
from rules.morale import Cause, Losses


def _is_counted(creature: Creature, status: Status) -> bool:
    return not creature.earlier_wave and (status in FALLEN or not creature.hidden)


def _has_cleared_losses(record: SideRecord) -> bool:
    return bool(record.cleared_dead or record.cleared_down or record.earlier_losses)


def count(state: Encounter, creatures: Iterable[tuple[Creature, Status]], side: str) -> Losses:
    """Take stock of a side, with each creature given the status to count it by."""
    record = state.sides.get(side) or SideRecord()
    dead = record.cleared_dead
    fallen = dead + record.cleared_down
    size = fallen + record.cleared_others
    foes_too = any(_has_cleared_losses(each) for name, each in state.sides.items() if name != side)
    for creature, status in creatures:
        if creature.side != side:
            foes_too = foes_too or status in FALLEN
        elif _is_counted(creature, status):
            size += 1
            fallen += status in FALLEN
            dead += status is Status.KILLED
    return Losses(size, dead, fallen, foes_too)


def recount(before: Losses, creature: Creature, was: Status, status: Status) -> Losses:
    """Return a side's stock once one of its own has gone from `was` to `status`."""
    size, dead, fallen, foes_too = before
    for each, sign in ((was, -1), (status, 1)):
        if _is_counted(creature, each):
            size += sign
            fallen += sign * (each in FALLEN)
            dead += sign * (each is Status.KILLED)
    return Losses(size, dead, fallen, foes_too)


def at_present(draft: Draft, side: str) -> Losses:
    counted = ((each, standing(draft.game, each)) for each in draft.creatures.values())
    return count(draft.state, counted, side)


def still_calls_for(draft: Draft, side: str, test: Shaken) -> bool:
    """Tell if a test would have been made, though a fall has been taken back."""
    if test.cause is Cause.LEADER_LOST:
        leaders = (c for c in draft.creatures.values() if c.side == side and c.stats.leader)
        return any(standing(draft.game, each) not in STANDING for each in leaders)
    now = at_present(draft, side)
    return now.dead >= test.dead and now.still_reaches(test.cause)


def renew_triggers(draft: Draft, side: str) -> None:
    """A threshold that the side is no longer at can be reached again."""
    now, record = at_present(draft, side), draft.record(side)
    spent = tuple(filter(now.still_reaches, record.spent_triggers))
    draft.put_record(side, replace(record, spent_triggers=spent))


def reinforce(draft: Draft, arrivals: Iterable[Creature]) -> None:
    """Take account of creatures that have just come into sight on their sides."""
    arrived = {
        each.id: each for each in arrivals if each.status in IN_THE_FIGHT and not each.hidden
    }
    for side in {each.side for each in arrived.values()}:
        record = draft.record(side)
        earlier = [c for c in draft.creatures.values() if c.side == side and c.id not in arrived]
        if any(each.status in STANDING and not each.hidden for each in earlier):
            renew_triggers(draft, side)
            continue
        for creature in earlier:
            if creature.status not in STANDING:
                draft.put(replace(creature, earlier_wave=True))
        draft.put_record(side, SideRecord(earlier_losses=_has_cleared_losses(record)))


def remember(draft: Draft, removed: Creature) -> None:
    """Keep the count of one who is taken off the board."""
    record, status = draft.record(removed.side), removed.status
    if not _is_counted(removed, status):
        record = replace(record, earlier_losses=record.earlier_losses or status in FALLEN)
    elif status is Status.KILLED:
        record = replace(record, cleared_dead=record.cleared_dead + 1)
    elif status is Status.DOWN:
        record = replace(record, cleared_down=record.cleared_down + 1)
    elif status not in IN_THE_FIGHT:
        record = replace(record, cleared_others=record.cleared_others + 1)
    draft.put_record(removed.side, record)


def tidy_records(draft: Draft) -> None:
    """Of sides with nobody left, all that matters is whether some had losses, so few are kept."""
    records, present = draft.state.sides, {each.side for each in draft.creatures.values()}
    if records.keys() <= present:
        return
    gone = [side for side in records if side not in present and _has_cleared_losses(records[side])]
    kept = present.union(gone[-limits.ENCOUNTER_SIDES :])
    draft.state = replace(
        draft.state, sides={side: records[side] for side in records if side in kept}
    )
