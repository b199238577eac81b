"""A character imported again: what their source has changed, and what their player has."""

from typing import NamedTuple

from rules.core.values import replace
from rules.importing.characters.draft import Draft, items_of
from rules.stats import STATS, StatBlock


class Change(NamedTuple):
    stat: str
    before: str  # empty if it is new
    after: str  # empty if it has gone


def updated(kept: StatBlock, last: StatBlock, new: StatBlock) -> tuple[StatBlock, list[str]]:
    """Change `kept` only where `new` differs from `last`. Return that, and what has no room."""
    draft = Draft()
    for stat in kept.values | new.values:
        own, before, after = (items_of(each, stat) for each in (kept, last, new))
        # The first attack is the default, so a new first one, such as a better sword, stays so.
        first = [key for key in list(after)[:1] if key not in own and key not in before]
        for key in dict.fromkeys([*first, *own, *after]):
            is_changed = before.get(key) != after.get(key)
            if item := after.get(key) if is_changed else own.get(key):
                draft.add(stat, item)
    return draft.finish(), draft.left_out


def to_catch_up(
    playing: StatBlock, before: StatBlock, after: StatBlock
) -> tuple[StatBlock, list[Change]]:
    """Return the stats that pass a kept sheet's changes on to a character in play.

    Also return where the two then differ, by a referee's change or an import that was only saved.
    """
    new, _ = updated(playing, before, after)
    same = (stat for stat, text in playing.given.items() if new.given.get(stat) == text)
    gone = tuple(stat for stat in playing.values if stat not in new.values)
    unlike = [each for each in changes(new, after) if each.after and each.stat != "name"]
    return replace(new, cleared=gone).without("name", *same), unlike


def changes(before: StatBlock, after: StatBlock) -> list[Change]:
    found = []
    for stat in STATS:
        old, new = items_of(before, stat), items_of(after, stat)
        found += [Change(stat, old.get(key, ""), new.get(key, "")) for key in old | new]
    return [each for each in found if each.before != each.after]
