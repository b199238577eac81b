"""Ending a fight, which leaves the party in its place, and going back to it."""

from typing import NoReturn

from msgspec.structs import asdict

from rules.core import limits
from rules.core.errors import RuleError
from rules.core.names import fold, listing
from rules.core.values import replace
from rules.encounter import campaign, rights, turns
from rules.encounter.actions import Action, End, Resume
from rules.encounter.combat import effects
from rules.encounter.draft import Draft
from rules.encounter.events import FightEnded, FightResumed
from rules.encounter.state import Campaign, CombatantT, Creature, Encounter, Ongoing


def refuse(draft: Draft, action: Action) -> NoReturn:
    raise RuleError("No fight is running here. Use /encounter start for the next one.")


def end(draft: Draft, action: End) -> None:
    fight = draft.state
    if fight.between_fights:
        refuse(draft, action)
    if fight.referees:
        draft.require_referee()
    # Its referees are the party's, whoever those come to be.
    kept = replace(fight, referees=(), hits=(), calls=(), wandering=None)
    draft.become(replace(campaign.carried(fight), name=fight.name, last_fight=kept))
    effects.drop_orphans(draft)
    draft.events[:] = [FightEnded(campaign.is_peaceful(fight))]
    draft.befallen = {}


def resume(draft: Draft, action: Resume) -> None:
    """Go back to the last fight, with all that has been done to the party since."""
    party = draft.state
    if not (fight := party.last_fight):
        raise RuleError("That fight is running already. /encounter show has its board.")
    if party.referees or not action.moderator:
        rights.require_referee(party, action.by, "Only its referees can bring back an encounter.")
    fight = replace(fight, **{name: getattr(party, name) for name in Campaign.__struct_fields__})
    came, won = campaign.carried(fight), campaign.spoils(fight)
    paid = zip(fight.creatures, campaign.paid(fight, won), strict=True)
    shares = {old.first_id or old.id: new.earned - old.earned for old, new in paid}
    fought, present = _unpaid(came.creatures, shares), _unpaid(party.creatures, shares)
    fight = replace(
        fight,
        absent=_unpaid(party.absent, shares),
        name=party.name,
        xp=max(0, party.xp - won.xp),
        cleared_xp=fight.cleared_xp + party.cleared_xp,
        creatures=_merged(fight, fight.creatures, fought, present),
        units=_merged(fight, fight.units, came.units, party.units),
        day=party.day,
        arrivals=party.arrivals,
        numbers=party.numbers | fight.numbers,
        waiting=(*fight.waiting, *party.waiting)[-limits.BLOWS :],
    )
    names = [fold(each.name) for each in fight.combatants]
    if twice := [each.name for each in party.combatants if names.count(fold(each.name)) > 1]:
        raise RuleError(
            f"That fight has its own {listing(twice)}. First /remove this one, or /edit its name."
        )
    draft.become(fight)
    sides = {each.side for each in fight.combatants}
    if len(names) > limits.COMBATANTS or len(sides) > limits.ENCOUNTER_SIDES:
        raise RuleError("That fight has no room for all who have come since. /remove some.")
    draft.tell(FightResumed())
    effects.drop_orphans(draft)
    turns.roll_missing_initiative(draft)
    draft.befallen = {}


def _unpaid(creatures: tuple[Creature, ...], shares: dict[str, int]) -> tuple[Creature, ...]:
    """Take back their shares of a fight's XP, which is shared when it ends again."""
    return tuple(
        replace(each, earned=max(0, each.earned - shares.get(each.first_id or each.id, 0)))
        for each in creatures
    )


def _merged(
    fight: Encounter,
    fought: tuple[CombatantT, ...],
    came: tuple[CombatantT, ...],
    present: tuple[CombatantT, ...],
) -> tuple[CombatantT, ...]:
    """Return those who fought, changed as the party has changed since it `came` from the fight."""
    then, now = ({each.id: each for each in some} for some in (came, present))
    merged = []
    for old in fought:
        if old.id not in then:
            merged.append(old)
        elif new := now.pop(old.id, None):
            was = asdict(then[old.id])
            changes = {name: value for name, value in asdict(new).items() if value != was[name]}
            if "effects" in changes:
                its_own = [each for each in old.effects if not campaign.outlasts_a_fight(each)]
                changes["effects"] = (*its_own, *_in(fight, new.effects))
            merged.append(replace(old, **changes))
    return (*merged, *(replace(each, effects=_in(fight, each.effects)) for each in now.values()))


def _in(fight: Encounter, lasting: tuple[Ongoing, ...]) -> tuple[Ongoing, ...]:
    """Between fights it is always the first turn."""
    return tuple(replace(each, ends=each.ends and each.ends + fight.turn - 1) for each in lasting)
