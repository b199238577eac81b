"""The sheets that players keep. What they change in their own character is kept; no more."""

from collections.abc import Mapping

from rules.core import limits
from rules.core.names import fold
from rules.core.values import Value, replace
from rules.encounter import actions
from rules.encounter.events import Event, Note, Noted, who
from rules.encounter.state import Creature, Encounter
from rules.stats import StatBlock, items
from rules.stats.counters import MOST_COUNTERS
from rules.stats.items import Item
from rules.stats.skills import MOST_CHECKS


class SheetChange(Value, frozen=True):
    before: StatBlock | None  # None if it was not kept until now
    after: StatBlock

    def taken_back(self, present: StatBlock | None, *, by_its_player: bool) -> StatBlock | None:
        """Return the sheet as undo leaves it. Nobody else's undo deletes one."""
        if not present:
            return None
        if self.before:  # what has been changed elsewhere since then stays
            same = [
                s
                for s in self.after.__struct_fields__
                if getattr(present, s) == getattr(self.after, s)
            ]
            back = {
                stat: getattr(self.before if stat in same else present, stat)
                for stat in self.after.__struct_fields__
            }
            return StatBlock(**back)
        return None if by_its_player and present == self.after else present


def changed(
    action: actions.Action, before: Encounter, after: Encounter
) -> list[tuple[StatBlock | None, Creature]]:
    """Return the user's characters whose sheets a step has changed, each with the old one."""
    if not isinstance(action, actions.Join | actions.Edit):
        return []
    old = {each.id: each.sheet for each in before.creatures if each.player == action.by}
    own = (each for each in after.creatures if each.player == action.by)
    return [(old.get(each.id), each) for each in own if old.get(each.id) != each.sheet]


def _item_by_item(
    kept: tuple[Item, ...], old: tuple[Item, ...], new: tuple[Item, ...]
) -> tuple[Item, ...]:
    """Return the kept list with only the changes that turned `old` into `new`."""
    if kept == old:
        return new
    return items.changed(kept, [x for x in new if x not in old], [x for x in old if x not in new])


def keep(
    old: StatBlock | None, character: Creature, kept: Mapping[str, StatBlock]
) -> tuple[SheetChange | None, Event | None]:
    """Return what to keep of a character, and what to say of that. `kept` is by folded name."""
    new, key = character.sheet, fold(character.name)
    is_renamed = old is not None and fold(old.name) != key
    if is_renamed and key in kept:
        return None, Noted(Note.SHEET_NAME_TAKEN, who(character))
    if key not in kept and len(kept) >= limits.CHARACTERS:
        return None, Noted(Note.SHEET_HAS_NO_ROOM, who(character), limits.CHARACTERS)
    if old and (earlier := kept.get(fold(old.name))):
        # What a referee has changed is for this campaign only.
        checks = _item_by_item(earlier.checks, old.checks, new.checks)[-MOST_CHECKS:]
        counters = _item_by_item(earlier.counters, old.counters, new.counters)[-MOST_COUNTERS:]
        new = replace(earlier.changed_as(old, new), checks=checks, counters=counters)
        if is_renamed:
            return SheetChange(None, new), Noted(Note.SHEET_KEPT_BESIDE, who(character), old.name)
    is_news = key in kept and kept[key] != new
    return SheetChange(kept.get(key), new), Noted(
        Note.SHEET_KEPT, who(character)
    ) if is_news else None
