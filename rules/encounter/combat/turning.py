"""A B/X cleric's turning of the undead, by the table of the Old-School Essentials SRD.

Its columns are 1, 2, 2*, 3, 4, 5, 6 and 7 to 9 hit dice. At level 1 the first three need 7, 9 and
11 on 2d6, and each level moves all of them one column along.
"""

import re
from collections.abc import Sequence

from rules.dice import Amount
from rules.encounter.combat import dying
from rules.encounter.draft import Draft, sum_shown
from rules.encounter.events import AmountRolled, Note
from rules.encounter.state import STANDING, Creature
from rules.stats import Action, Allowance, sorts

_2D6 = Amount(((2, 6),))
_NEEDED = {0: 7, 1: 9, 2: 11}  # by how many columns a monster is beyond the cleric's level
_DESTROYED = -3  # or less
_LAST_COLUMN, _MOST_HIT_DICE = 7, 9
# Old bestiaries give no type.
_UNDEAD = re.compile(
    r"(?i)\A(?!.*\bbat\b).*\b(?:skeleton|zombie|zombraire|ghoul|ghast|wight|wraith|mummy"
    r"|spect(?:re|er)|vampire|ghost|lich|undead)s?\b"
)


def _is_undead(creature: Creature) -> bool | None:
    if types := creature.stats.sort.intersection(sorts.TYPES):
        return "undead" in types
    return False if creature.is_character else bool(_UNDEAD.search(creature.kind)) or None


def _hit_dice(creature: Creature) -> int:
    return creature.whole_hit_dice or 0


def _column(creature: Creature) -> int:
    """One of two hit dice has an asterisk if its blows do more than wound, as a ghoul's do."""
    dice, own = _hit_dice(creature), (a for a in creature.stats.attacks if isinstance(a, Action))
    is_special = dice > 2 or (dice == 2 and any(each.riders or each.effects for each in own))
    return min(_LAST_COLUMN, dice - 1 + is_special)


def _roll(draft: Draft, dice: Amount, purpose: str) -> int:
    total, working = dice.roll(draft.roller)
    draft.tell(AmountRolled(sum_shown(dice, working, total, purpose)))
    return total


def turn(draft: Draft, power: Allowance, targets: Sequence[Creature]) -> list[Creature]:
    """Destroy some, return those who are turned, and tell of the others."""
    beyond = {
        each.id: _column(each) + 1 - power.turning
        for each in targets
        if _is_undead(each) and 0 < _hit_dice(each) <= _MOST_HIT_DICE and each.status in STANDING
    }
    total = _roll(draft, _2D6, "to turn") if _NEEDED.keys() & beyond.values() else 0
    beaten = [
        each
        for each in sorted(targets, key=_column)
        if each.id in beyond and (beyond[each.id] < 0 or total >= _NEEDED.get(beyond[each.id], 99))
    ]
    left, reached = _roll(draft, power.dice, "hit dice") if beaten else 0, list[Creature]()
    for each in beaten:
        if _hit_dice(each) <= left or not reached:  # one always is
            reached.append(each)
            left -= _hit_dice(each)
    for each in targets:
        if each in reached:
            if beyond[each.id] <= _DESTROYED:
                dying.kill(draft, each)
        elif _is_undead(each) is None:
            draft.note(Note.UNMEASURED, each, "type")
        elif _is_undead(each) and not each.hit_dice:
            draft.note(Note.UNMEASURED, each, power.measure)
        else:
            draft.note(Note.UNAFFECTED, each)
    return [each for each in reached if beyond[each.id] > _DESTROYED]
