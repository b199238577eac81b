"""Sides that tie on initiative act at once, so one who is stopped in that go can still strike."""

from rules.core.values import replace
from rules.encounter.combat import attackers, influences
from rules.encounter.draft import Draft
from rules.encounter.events import Note
from rules.encounter.state import Creature, Encounter, Go


def is_in_a_tie(draft: Draft, creature: Creature) -> bool:
    if not draft.state.by_sides or creature.go is not Go.UP:
        return False
    return any(each.go is Go.UP and each.side != creature.side for each in draft.creatures.values())


def _has_acted(state: Encounter, creature: Creature) -> bool:
    is_done = creature.player in state.done if creature.player else state.has_run
    return is_done or creature.id in state.acted


def owes_a_blow(state: Encounter, creature: Creature) -> bool:
    return creature.has_last_blow and not _has_acted(state, creature)


def leave_a_blow(draft: Draft, creature: Creature) -> Creature:
    """Call this just before a creature falls, or loses the power to act."""
    if not (is_in_a_tie(draft, creature) and influences.can_act(draft.game, creature)):
        return creature
    creature = replace(creature, has_last_blow=False)
    blows = next(filter(attackers.harm_any, creature.stats.repertoire.choices.values()), ())
    if not (creature.hidden or _has_acted(draft.state, creature)):
        # What is told leaves out any hidden effect that stops the blow.
        if not attackers.hindrance(draft.game, creature.as_seen(), blows):
            draft.note(Note.STRIKES_AS_IT_FALLS, creature)
        is_able = not attackers.hindrance(draft.game, creature, blows)
        creature = replace(creature, has_last_blow=is_able)
    return draft.put(creature)


def note_blow(draft: Draft, creature: Creature) -> None:
    if creature.has_last_blow:
        draft.put(replace(creature, has_last_blow=False))
    if creature.id not in draft.state.acted and is_in_a_tie(draft, creature):
        draft.count_as_acted([creature.id])
