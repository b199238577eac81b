"""What /add's name stands for: one kind of creature, or a band such as "2d4 Goblins, Hobgoblin"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from rules.bestiary.lookup import Found, Lookup
from rules.bestiary.plurals import singulars
from rules.core.errors import RuleError
from rules.core.names import clean_name, fold, singular, tidy
from rules.core.values import replace
from rules.dice import Amount, read_amount
from rules.documents.quantities import COUNT, COUNT_IN_WORDS, read_count
from rules.stats import HitPoints, Recruits, StatBlock, read_stats

_A_STAT = re.compile(r"[,;] ?((?:AC|HD|HP|hp|DX|IQ|AR|DM|ML|THAC0):? ?-?\d+)(?![^()]*\))")
_COUNT_FIRST = re.compile(rf"(?P<count>{COUNT})(?: ?[x×] |[x×]| )(?P<name>.+)", re.IGNORECASE)
_COUNT_LAST = re.compile(rf"(?P<name>.+) [x×] ?(?P<count>{COUNT})", re.IGNORECASE)
_BARE_COUNT_LAST = re.compile(
    rf"(?P<name>.+?)(?:(?P<mark> ?\(|: )|,? )(?P<count>{COUNT})\)?", re.IGNORECASE
)
_WORD_FIRST = re.compile(rf"(?P<count>{COUNT_IN_WORDS}) (?P<name>.+)", re.IGNORECASE)
_STRAY_COUNT = re.compile(rf"(?<!\S)(?:{COUNT}) |\A[x×*+] ", re.IGNORECASE)
_SEPARATOR = re.compile(
    r"( ?[,;]? (?:and|&|plus|(?<!d\d )(?<!d\d\d )\+) (?:an? )?| ?[,;] ?(?:an? )?)", re.IGNORECASE
)
_MOST_SEPARATORS = 2  # inside one name, as in "Wolf, dire"
_MOST_KINDS = 30


class _Part(NamedTuple):
    how_many: str | None
    name: str
    found: Found | None


def muster(text: str, count: int | None, typed: StatBlock, lookup: Lookup) -> list[Recruits]:
    """Return who is to be added. What was typed goes for them all."""
    if (stats := _A_STAT.findall(text))[1:]:  # one may be part of a name
        raise RuleError(
            f"“{stats[0]}” looks like a stat, and no creature. Give stats as options, such as hp, "
            "or paste the whole line into /bestiary import."
        )
    reader = _Reader(lookup)
    recruits = list(reader.recruits(reader.parts(tidy(text), typed, count), typed))
    return _share_out(typed.hp, recruits)


def known_band(text: str, lookup: Lookup) -> list[tuple[str, str]]:
    """Return each kind's count and name, if the text is nothing but names that are known."""
    with suppress(RuleError):
        parts = _Reader(lookup, is_exact=True).parts(tidy(text), StatBlock(), None)
        if all(each.found for each in parts):
            return [(each.how_many or "1", each.name) for each in parts]
    return []


def _for_count(entry: StatBlock, count: str | None) -> StatBlock:
    """An entry that lists hit points for four can be any other number, too."""
    points = hp_list(entry.hp)
    if not points or count is None:
        return entry
    is_enough = count.isdecimal() and 0 < int(count) <= len(points)
    hp = ", ".join(map(str, points[: int(count)])) if is_enough else f"{min(points)}-{max(points)}"
    return read_stats({"hp": hp}).over(entry)


def hp_list(hp: HitPoints | None) -> list[int]:
    """Return the numbers, if there is one for each of several creatures."""
    return list(hp.listed) if hp and len(hp.listed) > 1 else []


def _how_many(count: str) -> Amount:
    low, is_range, high = count.partition("-")
    if is_range and low.isdecimal() and high.isdecimal():
        if int(low) > int(high):
            raise RuleError(f"A range runs from low to high: {high}-{low}.")
        return Amount(((1, int(high) - int(low) + 1),), int(low) - 1)
    return read_amount(count, what="A count")


def _share_out(hp: HitPoints | None, band: list[Recruits]) -> list[Recruits]:
    """Give each kind its own stretch of one list of hit points, if there is one."""
    if not (hp and (points := hp_list(hp))) or len(band) < 2:
        return band
    counts = [each.count or Amount(bonus=1) for each in band]
    if any(n.has_dice for n in counts) or sum(n.bonus for n in counts) != len(points):
        raise RuleError("A list of hit points needs one number for each creature of the band.")
    left = iter(points)
    return [
        replace(each, stats=replace(each.stats, hp=replace(hp, listed=(*islice(left, n.bonus),))))
        for each, n in zip(band, counts, strict=True)
    ]


class _Reader:
    def __init__(self, lookup: Lookup, *, is_exact: bool = False) -> None:
        self._lookup, self._is_exact = lookup, is_exact
        self._open_bands: set[str] = set()
        self._kinds = 0

    def parts(self, text: str, typed: StatBlock, count: int | None) -> list[_Part]:
        whole = self._part(None if count is None else str(count), text, typed)
        if whole.found:
            return [whole]
        parts = self._split(text, typed)
        if any(each.how_many for each in parts):
            if count is not None:
                raise RuleError("The name says how many there are, so leave out count.")
            return self._without_doubt(parts, typed)
        # "Grik, the Bold" is one name, and so is "Goblins" if it is given stats of its own.
        if len(parts) == 1 and (count is not None or typed.given.keys() & {"hp", "morale"}):
            return [whole]
        unknown = [
            each.name
            for each in parts
            if not (each.found or self._lookup.singular_of(each.name, typed))
        ]
        if 0 < len(unknown) < len(parts) / 2 and "hp" not in typed.given:
            raise RuleError(
                f"There is no creature called “{unknown[0]}”, though I know the others.\n"
                "To add it with them, give each a number, as in 1 Orc, 1 Grik."
            )
        if unknown:
            return [whole]
        if count is not None:
            raise RuleError("That names several kinds. Leave out count, and write 2 Orcs, 1 Ogre.")
        return self._without_doubt(parts, typed)

    def _without_doubt(self, parts: list[_Part], typed: StatBlock) -> list[_Part]:
        for count, name, found in parts:
            if not found and (_STRAY_COUNT.search(name) or re.fullmatch(COUNT, name)):
                raise RuleError(
                    f"I can't tell what the number in “{name}” counts. Write a band as "
                    "2d4 Goblins, 1 Ogre. If it is part of a name, use count for how many."
                )
            if not found and not count and self._lookup.singular_of(name, typed):
                raise RuleError(f"How many {name}? Write 3 {name}, or 2d4 {name}.")
        return parts

    def _split(self, text: str, typed: StatBlock) -> list[_Part]:
        # Names and separators take turns.
        pieces = _SEPARATOR.split(text.strip(" ,;"))
        if len(pieces) > 2 * _MOST_KINDS * (_MOST_SEPARATORS + 1):
            raise _too_many()
        parts = []
        while pieces:
            # An entry whose own name has a comma wins.
            for size in range(min(len(pieces), 2 * _MOST_SEPARATORS + 1), 0, -2):
                if size > 1 and not self._may_go_on(pieces[size - 1]):
                    continue
                if (part := self._counted("".join(pieces[:size]), typed)).found:
                    break
            if part.name:
                parts.append(part)
            del pieces[: size + 1]
        return parts

    def _may_go_on(self, piece: str) -> bool:
        """Tell quickly if this could belong to the name before it, as in "Wolf, dire, 1d4"."""
        first = re.split(r"[ ()/]", fold(piece).lstrip("("))[0]
        return self._lookup.has_word(first) or bool(read_count(piece.strip("()")))

    def _counted(self, text: str, typed: StatBlock) -> _Part:
        if (plain := self._part(None, text, typed)).found:
            return plain
        if first := _COUNT_FIRST.fullmatch(text) or _COUNT_LAST.fullmatch(text):
            return self._part(read_count(first["count"]), first["name"], typed)
        # "Goblin 3" is a name, but "Goblins 3", "Goblin (3)" and "Goblin 2d4" are counts.
        if (last := _BARE_COUNT_LAST.fullmatch(text)) and (
            not last["count"].isdecimal()
            or self._lookup.singular_of(last["name"], typed)
            or (last["mark"] and self._lookup.find(last["name"], typed))
        ):
            return self._part(read_count(last["count"]), last["name"], typed)
        # So is "Two Goblins", but not "Two Fingers".
        if word := _WORD_FIRST.fullmatch(text):
            spelled = self._part(read_count(word["count"]), word["name"], typed)
            return spelled if spelled.found else plain
        return plain

    def _part(self, count: str | None, name: str, typed: StatBlock) -> _Part:
        several = count not in (None, "1") or bool(hp_list(typed.hp))
        one = self._lookup.singular_of(name, typed)
        others = ([one] if one else singulars(name)) if count or several else []
        # "Bats" are bats before they are the end of "Swarm of Bats".
        find = self._lookup.find if one or self._is_exact else self._lookup.find_or_ask
        for spelling in (name, *others):
            found = find(spelling, typed)
            # With a band called Goblins, "3 Goblins" is still three goblins.
            is_band = found and found.entry.members
            if found and not (
                is_band and (count not in (None, "1") or fold(spelling) in self._open_bands)
            ):
                return _Part(count, name, found)
        if found and count not in (None, "1") and fold(spelling) not in self._open_bands:
            raise RuleError(f"{found.entry.name} is a band, which says how many it has.")
        return _Part(count, singular(name) if several else name, None)

    def recruits(self, parts: list[_Part], typed: StatBlock) -> Iterator[Recruits]:
        for count, name, found in parts:
            self._kinds += 1
            if self._kinds > _MOST_KINDS:
                raise _too_many()
            if found and found.entry.members:
                yield from self._saved_band(found.entry, typed)
                continue
            has_stats = typed.given.keys() & {"hp", "morale"}
            if not (found or has_stats) and (near := self._lookup.nearest(name)):
                raise RuleError(
                    f"There is no creature called “{name}”. Do you mean {near}?\n"
                    "To /add another creature of that name, give its hp."
                )
            plain = typed.over(StatBlock(found.entry.name if found else clean_name(name)))
            stats = typed.over(_for_count(found.entry, count)) if found else plain
            how_many = None if count is None else _how_many(count)
            source = found.source if found and stats != plain else None
            usual_hp = found.entry.hp if found and found.entry.hp != stats.hp else None
            yield Recruits(stats, how_many, source, usual_hp)

    def _saved_band(self, band: StatBlock, typed: StatBlock) -> list[Recruits]:
        shared = replace(typed.joined_with(band), name="", members=None)
        self._open_bands.add(fold(band.name))
        parts = self._without_doubt(self._split(band.members or "", shared), shared)
        recruits = list(self.recruits(parts, shared))
        self._open_bands.remove(fold(band.name))
        return _share_out(None if hp_list(typed.hp) else shared.hp, recruits)


def _too_many() -> RuleError:
    return RuleError(f"A band can have at most {_MOST_KINDS} kinds of creature.")
