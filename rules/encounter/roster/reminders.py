"""Stats that do less than they seem to, or something else. Untold, they would be trusted."""

import re
from collections.abc import Iterator

from rules.core.names import fold, listing
from rules.encounter.combat import influences, supplies
from rules.encounter.draft import Draft
from rules.encounter.events import Note, Noted, who
from rules.encounter.state import Creature
from rules.games import Game, Naturals
from rules.stats import MELEE, Action, StatBlock, names_a_missile

_SEVERAL = re.compile(r"(?i)\A(?:[2-9] ?[x×]?|two|three) (?!hand)|[x×] ?[2-9]\Z|\([2-9]\)")
_HEALING = re.compile(r"(?i)\b(?:cure|heal|healing)\b")
_HIT_DICE = re.compile(r"(?i)\bhit dic?e\b|\bhd\b")


def tell_of_reminders(draft: Draft, creature: Creature, given: StatBlock) -> None:
    for note, value in _surprises(draft.game, creature, given):
        _tell(draft, note, creature, value)


def tell_of_replaced(draft: Draft, before: Creature, given: StatBlock) -> None:
    for stat in ("attacks", "saves", "checks", "counters", "traits"):
        new = {fold(each.name) for each in getattr(given, stat)}
        lost = [e.name for e in getattr(before.stats, stat) if new and fold(e.name) not in new]
        if lost:
            _tell(draft, Note.REPLACED, before, listing(lost))


def _tell(draft: Draft, note: Note, creature: Creature, value: str) -> None:
    secret = creature.hidden or not creature.is_character
    draft.tell(Noted(note, who(creature), value, secret=secret))


def _surprises(game: Game, creature: Creature, given: StatBlock) -> Iterator[tuple[Note, str]]:
    for trait in given.traits:
        if not influences.clauses_of(game, trait):
            yield Note.ONLY_A_REMINDER, trait.name
        for clause in influences.idle(creature, trait.does):
            yield Note.ONLY_A_REMINDER, f"“{clause}”"
    for counter in given.counters:
        if counter.heals and not _HIT_DICE.search(counter.name):
            yield Note.COUNTER_HEALS, f"{counter.name} heals {counter.heals}"
    has_reach = game.naturals is not Naturals.NOTHING
    for action in (each for each in given.attacks if isinstance(each, Action)):
        name, rolls = action.name, action.rolls_to_hit
        if rolls and _SEVERAL.search(name):
            yield Note.ONE_BLOW, name
        if rolls and has_reach and action.reach == MELEE and names_a_missile(name):
            yield Note.IS_MELEE, name
        if action.cost and not all(each.uses.most for each, _ in supplies.price(creature, action)):
            yield Note.NO_COUNTER, action.cost.counter
        if action.damage and action.harms and _HEALING.search(name):
            yield Note.WOUNDS, name
        if action.damage and action.damage.comment.startswith(("+", "plus ")):
            yield Note.ONLY_A_REMINDER, f"“{action.damage.comment}”"
