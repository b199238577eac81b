"""Healing, by hand or by an action."""

import re
from collections.abc import Iterable, Iterator

from rules.core.errors import RuleError
from rules.core.names import fold
from rules.core.values import replace
from rules.encounter import rights
from rules.encounter.actions import Heal
from rules.encounter.combat import dying, effects, influences, slots, supplies
from rules.encounter.combat.harm import health_change
from rules.encounter.draft import Draft
from rules.encounter.events import Note, TemporaryHp, who
from rules.encounter.state import Creature, Encounter, Go, Status
from rules.stats import Action, NoRoll, Verb

FOR_A_HIGHER_SLOT = "For a higher slot, use /attack with modifier:slot2."
_PLAIN_WORDS = ("", "hp", "hit points", "healing")


def heal(draft: Draft, action: Heal) -> None:
    rights.require_player(draft.state, action.by)
    targets = draft.living(draft.find(action.targets))
    if action.amount is not None:
        amount = draft.roll_amount(action.amount, secret=all(each.hidden for each in targets))
        is_paid = _pay(draft, action.words, amount * len(targets))
        draft.say(f"{'' if is_paid else action.words} {action.comment}".strip(), targets)
        (give_temporary if action.temporary else restore)(draft, targets, amount)
    elif action.temporary:
        raise RuleError("Temporary hit points need a number or dice.")
    else:
        restore(draft, draft.those_who(targets, lambda c: c.is_wounded, "Unhurt already"), None)


def _own(state: Encounter, user: int) -> list[tuple[Creature, Action]]:
    """Return a player's healing actions: first those that can be paid for, by one who is up."""
    own = (c for c in state.creatures if c.player == user and c.status is not Status.KILLED)
    heals = [
        (creature, each)
        for creature in own
        for each in creature.stats.attacks
        if isinstance(each, Action) and each.lands is NoRoll.HEAL
    ]
    return sorted(heals, key=_unfitness)


def _unfitness(healing: tuple[Creature, Action]) -> tuple[bool, ...]:
    healer = healing[0]
    return bool(supplies.lacking(*healing)), healer.status is Status.DOWN, healer.go is not Go.UP


def called(state: Encounter, user: int, words: str) -> tuple[Creature, Action] | None:
    """Return the player's healing action whose name is in these words, or begins with them."""
    heals, said = _own(state, user), fold(words)
    named = [
        (creature, action)
        for creature, action in heals
        if re.search(rf"\b{re.escape(supplies.key_of(action.name))}s?(?!\w)", said)
    ]
    begun = [each for each in heals if fold(each[1].name).startswith(said)]
    if said in _PLAIN_WORDS or not (named or len({fold(each.name) for _, each in begun}) == 1):
        return None
    return max(named or begun, key=lambda each: len(each[1].name))


def _pay(draft: Draft, words: str, amount: int) -> bool:
    """Healing that is called Lay on Hands uses up the player's own. Tell if the words were used."""
    if fold(words) in _PLAIN_WORDS:
        return True
    if not (found := called(draft.state, draft.user, words)):
        limited = [each for each, action in _own(draft.state, draft.user) if action.is_limited]
        for creature in limited[:1]:
            draft.note(Note.NOTHING_SPENT, creature)
        return False
    healer, action = found
    if slots.level_of(action) and re.search(r"\b(?:slot(?!1)|level|lvl|upcast)", fold(words)):
        raise RuleError(FOR_A_HIGHER_SLOT)
    if action.cost and action.damage and action.damage.mean == action.cost.amount:  # a pool
        action = replace(action, cost=replace(action.cost, amount=amount))
    if lacks := supplies.lacking(healer, action):
        raise RuleError(f"{healer.name} has too little {lacks.name} left.")
    supplies.spend(draft, healer, action)
    return True


def _healable(draft: Draft, targets: Iterable[Creature]) -> Iterator[Creature]:
    for creature in map(draft.now, targets):
        if Verb.NO_HEALING in influences.of(draft.game, creature):
            draft.note(Note.IMMUNE, creature, "healing")
        else:
            yield creature


def give_temporary(draft: Draft, targets: Iterable[Creature], amount: int) -> None:
    for creature in _healable(draft, targets):
        draft.put(replace(creature, temporary_hp=max(amount, creature.temporary_hp)))
        kept = amount <= creature.temporary_hp
        draft.tell(
            TemporaryHp(who(creature), amount, kept, creature.is_character, secret=creature.hidden)
        )


def restore(draft: Draft, targets: Iterable[Creature], most: int | None, by: str = "") -> None:
    """Heal each by up to `most`, or in full. `by` names the effect that does it."""
    for creature in _healable(draft, targets):
        hp, amount, full = creature.hp, most or 0, influences.most_hp(draft.game, creature)
        if hp is not None and full is not None:
            missing = max(0, full - hp)
            amount = missing if most is None else min(most, missing)
            hp += amount
        after = creature if most == 0 else dying.set_hp(draft, creature, hp)
        if after.seared or after.first_hurt:
            left = (full or 0) - (hp or 0)
            hurt = after.first_hurt if left else None
            after = draft.put(replace(after, seared=min(after.seared, left), first_hurt=hurt))
        draft.tell(replace(health_change(creature, after, amount, by), healed=True))
        if creature.status is Status.DOWN and creature.is_character and draft.game.death_saves:
            effects.leave_prone(draft, after)
