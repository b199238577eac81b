"""What Run will do, and a referee's changes to that."""

from collections.abc import Collection, Sequence

from rules.core.errors import RuleError
from rules.encounter import campaign, order
from rules.encounter.actions import Order, Revision
from rules.encounter.combat import attackers, habits, revisions, tactics
from rules.encounter.state import STANDING, Creature, Encounter, Go

_MOST_RUN_ON = 20
_SELDOM_WANTED = (Revision.THROUGH, Revision.KNOCK_OUT, Revision.PASS)


def orders(state: Encounter, moment: str, changes: Sequence[Order] = ()) -> list[Order]:
    if moment != order.moment(state) or not (planned := tactics.plan(state)):
        raise RuleError("That go is over. Press Plan when your creatures are up again.")
    changed = {each.attacker: each for each in changes}
    return [changed.get(each.attacker, each) for each in planned]


def as_usual(state: Encounter, planned: Order) -> Order:
    """An absent player's go is what their button offers, or a free way to keep a troll down."""
    creature = next(each for each in state.creatures if each.id == planned.attacker)
    choices = creature.stats.repertoire.choices
    is_free = not any(each.is_limited for each in choices.get(planned.using, ()))
    goes = (each for each in habits.usual_goes(state) if each.creature.id == creature.id)
    if not (go := next(goes, None)):
        return planned if is_free else Order(creature.id)  # a slot is its player's to spend
    is_hindered = attackers.hindrance(state.rules, creature, choices[go.using])  # in secret
    if is_hindered or (go.foes[0].is_rising and is_free):
        return planned
    return Order(planned.attacker, go.using, (go.foes[0].id,))


def _is_plain(creature: Creature) -> bool:
    """Tell if Run can do all that it might."""
    is_for_people = creature.player or creature.hidden or creature.stats.rules_to_run
    return bool(creature.stats.attacks) and not is_for_people


def following(state: Encounter, *, standing_in: bool = False) -> list[Creature]:
    """Return those whom Run goes on to: all until a player, a secret or a rule left to people."""
    found: list[Creature] = []
    if not state.initiative or state.by_sides or (order.players_up(state) and not standing_in):
        return found
    waiting = (each for each in state.creatures if each.go is Go.WAITING and each.acts)
    for slot in order.slots(state, waiting).values():
        if len(found) + len(slot) > _MOST_RUN_ON or not all(map(_is_plain, slot)):
            break
        found += slot
    return found


def left_to_run(state: Encounter) -> list[Creature]:
    """Return the armed whom Run has yet to play in this go."""
    return [each for each in tactics.played(state, None) if each.stats.attacks]


def next_to_run(state: Encounter) -> list[Creature]:
    """Return the monsters who are next, if no more is left of this go than the party's allies."""
    if not state.initiative or state.between_fights or order.unrolled_sides(state, state.creatures):
        return []
    is_opening = not state.slots_opened and campaign.party_of(state) and campaign.foes(state)
    are_done = order.players_up(state) and not order.yet_to_act(state)
    if not (is_opening or are_done) or {c.side for c in left_to_run(state)} - state.party_sides:
        return []
    coming = order.who_is_next(state, state.creatures)
    is_armed = any(each.stats.attacks and each.status in STANDING for each in coming)
    return coming if is_armed and not any(each.player for each in coming) else []


def onward(state: Encounter) -> list[Creature]:
    """Return all whom Run plays besides those who are up."""
    return list({each.id: each for each in (*next_to_run(state), *following(state))}.values())


def later_orders(state: Encounter) -> list[Order]:
    """Return what those whom Run goes on to would do, if nothing changed before their go."""
    first, creatures = tactics.played(state, None), {each.id: each for each in state.creatures}
    tactician = tactics.Tactician(state.rules, state.party_sides)
    return tactician.orders([*first, *onward(state)], creatures)[len(first) :]


def closing_offers(state: Encounter, seen: Collection[str]) -> list[revisions.Offer]:
    """Return Smite, Parry and the like, where the monsters' go would close an unseen hit."""
    up = {each.id for each in order.who_is_up(state) if not each.player}
    fresh = (hit for hit in state.hits if hit.blow.target in up and hit.blow.id not in seen)
    offered = (offer for hit in fresh for offer in revisions.offers(state, hit))
    return [each for each in offered if each.how not in _SELDOM_WANTED and not each.chooser.away]


def needs_no_word(state: Encounter, seen: Collection[str]) -> bool:
    is_asked = state.waiting or any(each.test_due for each in state.creatures)
    return not (is_asked or closing_offers(state, seen) or campaign.is_decided(state))


def _aimed(creature: Creature, using: str, targets: Sequence[str]) -> Order:
    if not (blows := creature.stats.repertoire.choices.get(using)):
        return Order(creature.id)
    if habits.is_for_oneself(creature, using):
        return Order(creature.id, using, (creature.id,))
    if blows[-1].harms:
        targets = [id for id in targets if id != creature.id]
    if all(each.is_single for each in blows):
        targets = targets[:1]
    return Order(creature.id, using, tuple(targets)) if targets else Order(creature.id)


def with_action(state: Encounter, planned: Sequence[Order], using: str) -> tuple[Order, ...]:
    """An attack keeps the foes that were planned, and what helps begins as its user's own."""
    creatures, changed = {each.id: each for each in state.creatures}, []
    for each in planned:
        creature = creatures[each.attacker]
        targets = [creature.id]
        if any(blow.harms for blow in creature.stats.repertoire.choices.get(using, ())):
            foes = [foe.id for foe in habits.foes(state, creature)]
            targets = [id for id in each.targets if id in foes] or foes[:1]
        changed.append(_aimed(creature, using, targets))
    return tuple(changed)


def with_targets(
    state: Encounter, planned: Sequence[Order], targets: Sequence[str]
) -> tuple[Order, ...]:
    """Attackers are dealt round among the targets, and an area takes in them all."""
    creatures, changed = {each.id: each for each in state.creatures}, []
    for place, each in enumerate(planned):
        if not each.using:
            raise RuleError(f"{creatures[each.attacker].name} has no action. Choose one first.")
        first = place % len(targets)
        in_line = [*targets[first:], *targets[:first]]
        changed.append(_aimed(creatures[each.attacker], each.using, in_line))
    return tuple(changed)
