"""The creatures that rolled rows name, as a band that /add would take."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rules.bestiary import Band, Lookup, band_named_in, known_band
from rules.core.names import fold
from rules.dice import Result, Rng, roll
from rules.documents.quantities import COUNT, COUNT_IN_WORDS, read_count
from rules.tables.passages import Draw, Told

COUNT_HEADING = re.compile(
    r"(?:no|nr|num|number|#)\.?(?: ?(?:app|enc|of(?! att)|in |\()[\w. ()]*)?|count|qty\.?|quantity"
    r"|amount|how many|na|appearing|group size"
)
# The numbers under any other heading may be counts.
_NEVER_A_COUNT = re.compile(
    r"\b(?:hd|hit|hp|ac|ml|morale|xp|cr|level|pages?|pg|p|damage|dmg|att\w*|move|treasure)\b"
)
_AN_END = re.compile(r"(?:min|max)(?:imum|\.)?(?: (?:no\.?|#|number|count|qty|app\w*))?")
_LEADING_COUNT = re.compile(rf"[x×]? ?({COUNT})(?= ?\(| of |$)", re.IGNORECASE)
_NAMES = re.compile(r"monster|creature|encounter|enem|foe|beast", re.IGNORECASE)
_LESSENED = re.compile(
    r"(?P<comma>^|, )(?P<count>(?P<dice>\d{0,3})d\d{1,3}-(?P<less>\d{1,3})) "
    r"(?P<name>(?:[^,]|, (?!d?\d))+)"
)
_OWN_COUNT = re.compile(rf"\d|(?!an? )(?:{COUNT_IN_WORDS}) ", re.IGNORECASE)
_LARGEST_LIKELY = 20
_LONGEST = 500  # characters, each word of which may be looked up


class _Row(NamedTuple):
    main: str
    remarks: str  # its other cells
    is_met: bool  # a heading says that it names creatures
    is_count_clear: bool


def band_in(told: Told, lookup: Lookup) -> Band | None:
    rows = [each for draw in _draws(told) for each in _rows(draw, lookup)]
    if sum(len(row.main + row.remarks) for row in rows) > _LONGEST:
        return None
    found = (band_named_in(row.main, row.remarks, lookup, guesses=row.is_met) for row in rows)
    if not (bands := list(filter(None, found))):
        return None
    is_sure = all(band.is_sure for band in bands) and all(row.is_count_clear for row in rows)
    is_sure &= len(bands) == len(rows)  # or a row may name one whom no bestiary has
    unknown = [name for band in bands for name in band.unknown]
    return Band(", ".join(band.text for band in bands), is_sure, unknown)


def with_sparse_counts_rolled(band: str, rng: Rng) -> str:
    """Roll each count such as 1d4-3, and leave out a kind that has none. /add always brings one."""

    def rolled(kind: re.Match[str]) -> str:
        dice, less = int(kind["dice"] or 1), int(kind["less"])
        if dice > less:
            return kind[0]
        total = roll(kind["count"], rng)[0].total
        return f"{kind['comma']}{total} {kind['name']}" if total > 0 else ""

    return _LESSENED.sub(rolled, band).strip(", ")


def _draws(told: Told) -> Iterator[Draw]:
    return (x for part in told if not isinstance(part, str) for x in part if isinstance(x, Draw))


def _rows(draw: Draw, lookup: Lookup) -> Iterator[_Row]:
    """Yield the row that was drawn, and any that its cells drew from other tables."""
    lairs_last = sorted(draw.cells, key=lambda cell: "lair" in fold(cell[0]))
    headed = [_plain(x) for heading, x in lairs_last if COUNT_HEADING.fullmatch(fold(heading))]
    others = [each for each in draw.cells if not COUNT_HEADING.fullmatch(fold(each[0]))]
    main, remarks, numbers = "", [], []
    others.sort(key=lambda x: (bool(read_count(_plain(x[1]))), not _NAMES.search(x[0])))
    for index, (heading, told) in enumerate(others):
        has_words = any(part.strip() for part in told if isinstance(part, str))
        if (inner := list(_draws(told))) and not has_words and not headed:
            yield from (each for draw in inner for each in _rows(draw, lookup))
            continue
        is_a_number = read_count(text := _plain(told))
        if not (index or is_a_number):
            main = text
            continue
        remarks.append(f"{text} {heading}" if is_a_number else text)  # "Berserkers summoned"
        if (is_a_number or re.search(r"\d", text)) and not _NEVER_A_COUNT.search(fold(heading)):
            numbers.append((heading, text))
    count, is_clear = _count_for(main, headed, numbers, lookup)
    main = f"{main} ({count})" if main and count else main
    yield _Row(main, ", ".join(remarks), any(_NAMES.search(x) for x, _ in others), is_clear)


def _count_for(
    main: str, headed: list[str], numbers: list[tuple[str, str]], lookup: Lookup
) -> tuple[str, bool]:
    """Return the count that a row's other cells give, if any, and whether that is beyond doubt.

    `headed` are the cells under a count's heading, and `numbers` any others, with their headings.
    """
    ends = {fold(heading)[:3]: x for heading, x in numbers if _AN_END.fullmatch(fold(heading))}
    if ends.keys() >= {"min", "max"}:
        headed = [*headed, "-".join(dict.fromkeys((ends["min"], ends["max"])))]
    if counts := [text for text in headed if any(map(str.isalnum, text))]:
        # A count that was rolled apart from its creature has no main text.
        is_clear = bool(main and len(counts) == 1 and read_count(counts[0]))
        return _count_in(counts[0]) or counts[0], is_clear
    if not numbers or _OWN_COUNT.match(main):
        return "", True
    is_known = len(main) < _LONGEST and known_band(main, lookup)
    likely = (x for heading, x in numbers if _is_likely(heading, x) and (is_known or not heading))
    return _count_in(next(likely, "")) or "", False


def _is_likely(heading: str, cell: str) -> bool:
    """A plain number is more often a stat, if it is large or has a heading that is not known."""
    count = _count_in(cell) or "0"
    return not count.isdecimal() or (not heading and 0 < int(count) <= _LARGEST_LIKELY)


def _count_in(cell: str) -> str | None:
    """Return 2d4 for "2d4 (6d10)", whose second count is for a lair."""
    found = _LEADING_COUNT.match(cell)
    return read_count(found[1] if found else cell)


def _plain(told: Told) -> str:
    return "".join(part if isinstance(part, str) else _rolled(part) for part in told)


def _rolled(rolls: list[Result | Draw]) -> str:
    return ", ".join(_plain(x.row) if isinstance(x, Draw) else str(max(0, x.total)) for x in rolls)
