"""Whom a spell such as Sleep overcomes: the weakest first, until its roll is used up."""

from collections.abc import Sequence

from rules.encounter.combat import effects, turning
from rules.encounter.draft import Draft
from rules.encounter.events import Note
from rules.encounter.state import Creature
from rules.stats import Action, Allowance, effect_key

_OUT_ALREADY = ("asleep", "unconscious")


def overcome(
    draft: Draft, user: Creature | None, action: Action, targets: Sequence[Creature]
) -> list[Creature]:
    """Return those whom it reaches, and tell of the others. The immune use none of it."""
    allowance = action.allowance
    if allowance and allowance.turning:
        return turning.turn(draft, allowance, targets)
    if not allowance or (not targets[1:] and _is_just_over(allowance, targets[0])):
        return list(targets)
    secret = all(each.hidden for each in targets)
    by_monster = user is not None and not user.is_character
    limits = {
        each.name: user.stats.limit_on(action.name, each.name) if user else None
        for each in action.effects
    }
    left, spared = draft.roll_amount(allowance.dice, secret=secret, by_monster=by_monster), set()
    for each in sorted(targets, key=lambda each: _size(allowance, each) or 0):
        if all(effects.is_immune(draft, each, name, limit) for name, limit in limits.items()):
            continue
        size = _size(allowance, each)
        if size is None or size > left or _is_over(allowance, each) or _is_out(each):
            spared.add(each.id)
        else:
            left -= size
    # They are told as they were named, since the order of their hit points is a secret.
    for each in (each for each in targets if each.id in spared):
        if _size(allowance, each) is None:
            draft.note(Note.UNMEASURED, each, allowance.measure)
        else:
            draft.note(Note.UNAFFECTED, each)
    return [each for each in targets if each.id not in spared]


def _size(allowance: Allowance, creature: Creature) -> int | None:
    return creature.whole_hit_dice if allowance.in_hit_dice else creature.hp


def _is_over(allowance: Allowance, creature: Creature) -> bool:
    """4+1 hit dice are more than 4."""
    plus = creature.hit_dice.bonus if creature.hit_dice else 0
    return bool(allowance.most) and (_size(allowance, creature) or 0, plus) > (allowance.most, 0)


def _is_just_over(allowance: Allowance, creature: Creature) -> bool:
    """B/X's Sleep can take a lone ogre in place of its roll."""
    plus = creature.hit_dice.bonus if creature.hit_dice else 0
    return (_size(allowance, creature), plus) == (allowance.most, 1)


def _is_out(creature: Creature) -> bool:
    names = (effect_key(each.name) for each in creature.effects_seen(referee=False))
    return creature.hp == 0 or any(name in _OUT_ALREADY for name in names)
