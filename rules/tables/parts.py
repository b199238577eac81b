"""Divides a document into parts, and ranks each by how surely it is a table."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from rules.core import limits
from rules.core.errors import RuleError
from rules.core.names import fold, tidy
from rules.documents.grids import Line
from rules.documents.sheets import unguard
from rules.tables import columns
from rules.tables.blocks import Block, blocks_in
from rules.tables.lines import UNNUMBERED, Marked, is_heading, text_of
from rules.tables.mending import numbers_apart
from rules.tables.numbering import fits
from rules.tables.sketch import BULLET, DICE, GENERIC

MOST_HEADINGS = 3
_OWN_DICE = re.compile(r"\b(?:d\d|roll|table)|:$", re.IGNORECASE)  # unlike "Wolves (1d4)"


class Rank(IntEnum):
    """How surely some lines are a table. Beside the surest in a document, the rest are prose."""

    LINES = auto()
    LIST = auto()
    GRID = auto()
    DICE = auto()


class Part(NamedTuple):
    rank: Rank
    lines: list[Line]
    marked: list[Marked]
    block: Block | None = None


def parts_of(lines: list[Line], name: str) -> Iterator[Part]:
    """Divide a document, and rank each part by its own look and by the dice just above it."""
    has_grids, near = _is_grid(lines), list[str]()
    for run in _runs(lines):
        pieces = [run] if _is_grid(run) or _stands_alone(run[0]) else blocks_in(run)
        for piece in chain.from_iterable(map(_lists_in, pieces)):
            if isinstance(piece, Block):
                # Beside grids, lines that are only counted are more often steps to follow.
                is_steps = has_grids and all(row[0].isdecimal() for row in piece.rows)
                is_table = not is_steps or _gives_dice(near, len(piece.rows))
                yield Part(Rank.DICE if is_table else Rank.GRID, piece.lines, [], piece)
                near = []
                continue
            rank, marked = _marked(numbers_apart(piece), name)
            if rank is Rank.LINES and _is_a_list_for_dice(piece):
                rank, marked = Rank.LIST, _rows_from(1, piece)
            rows = [i for i, line in enumerate(marked) if line.is_row and rank > Rank.LINES]
            near += map(joined, marked[: min(rows, default=None)])
            if rows:
                rank = Rank.DICE if _gives_dice(near, len(rows)) else rank
                near = list(map(joined, marked[rows[-1] + 1 :]))
            yield Part(rank, piece, marked)


def paragraphs_of(lines: Sequence[Line | Marked]) -> list[slice]:
    starts = [i for i, (a, b) in enumerate(pairwise(lines), 1) if b.number > a.number + 1]
    return [slice(a, b) for a, b in pairwise([0, *starts, len(lines)])]


def _lists_in(piece: Block | list[Line]) -> Iterator[Block | list[Line]]:
    """Set apart each paragraph that is a title with dice, and a line for each of their totals."""
    if isinstance(piece, Block) or _is_grid(piece):
        yield piece
        return
    for is_list, group in groupby((piece[x] for x in paragraphs_of(piece)), _is_a_list_for_dice):
        paragraphs = list(group)
        yield from paragraphs if is_list else [list(chain(*paragraphs))]


def _is_a_list_for_dice(lines: list[Line]) -> bool:
    title = joined(lines[0])
    is_own = _OWN_DICE.search(title)
    found = DICE.search(title) if lines[3:] and is_own and len(title) < 60 else None
    return bool(found and fits(found[0], len(lines) - 1) and not any(x.is_rule for x in lines))


def _gives_dice(above: list[str], rows: int) -> bool:
    """Dice in a title are a list's own. Those in a sentence are only if they fit it."""
    lines = (line.replace("[", " ") for line in above[-MOST_HEADINGS:])
    return any(len(x.split()) < 7 or fits(dice, rows) for x in lines for dice in DICE.findall(x))


def tidied(lines: Sequence[Line]) -> list[Line]:
    width = limits.TABLE_COLUMNS
    if any(any(line.cells[width:]) for line in lines):
        raise RuleError(f"A table can have at most {width} columns.")
    is_markdown = any(is_heading(line.cells[0]) or "**" in line.cells[0] for line in lines)
    return [
        Line(number, [unguard(tidy(cell)) for cell in cells[:width]])
        if cells[1:]
        else Line(number, [text_of(cells[0], is_markdown=is_markdown)])
        for number, cells, _ in lines
    ]


def _is_grid(lines: Sequence[Line]) -> bool:
    return any(line.cells[1:] for line in lines)


def _runs(lines: list[Line]) -> Iterator[list[Line]]:
    """Divide lines at each heading, and around each table in Markdown."""
    is_ruled = any(line.is_rule and line.cells[1:] for line in lines)
    start = 0
    for index, (before, line) in enumerate(pairwise(lines), 1):
        was_row, is_row = bool(before.cells[1:]), bool(line.cells[1:])
        leaves_table = was_row != is_row or (is_row and line.number > before.number + 1)
        if _stands_alone(before) or _stands_alone(line) or (is_ruled and leaves_table):
            yield lines[start:index]
            start = index
    if lines:
        yield lines[start:]


def _stands_alone(line: Line) -> bool:
    first, *others = line.cells
    return (is_heading(first) or (first[:1] == "^" and " " not in first)) and not any(others)


def joined(line: Line | Marked) -> str:
    return tidy(", ".join(filter(None, line.cells)))


def unbulleted(text: str) -> str:
    return text[found.end() :] if (found := BULLET.match(text)) else text


def _marked(run: list[Line], name: str) -> tuple[Rank, list[Marked]]:
    """Mark the rows in the surest way that finds any."""
    lines = [line for line in run if not line.is_rule]
    rule = next((index for index, line in enumerate(run) if line.is_rule), 0)
    if _stands_alone(run[0]) or not lines:
        return Rank.LINES, [Marked(x.number, x.cells) for x in lines]
    if _is_grid(run):
        marked = columns.numbered_grid(lines)
        if sum(bool(line.span) for line in marked) > 1 or (marked[-1].span and len(marked) < 3):
            return Rank.DICE, marked
        if rule or any(sum(map(bool, line.cells)) > 1 for line in lines):
            return Rank.GRID, _rows_from(rule or columns.first_row(lines), lines)
    lines = [Line(line.number, [joined(line)]) for line in lines]
    if any(BULLET.match(line.cells[0]) for line in lines):
        return Rank.LIST, [
            Marked(number, [unbulleted(text)], UNNUMBERED * bool(BULLET.match(text)))
            for number, (text,), _ in lines
        ]
    start = next((i for i, line in enumerate(lines) if not is_title(line.cells[0], name)), 0)
    marked = _rows_from(start or (rule if rule < len(lines) / 2 + 1 else 0), lines)
    *others, last = (line.cells[0] for line in lines)
    if last[:1] in "*†" and any(last[:1] in x[1:] for x in others) and last.count(last[:1]) == 1:
        marked[-1] = marked[-1]._replace(mark="")
    # Beside lines that stand close together, one that stands apart is a title or a remark.
    numbers = {line.number for line in run}
    apart = {x for x in numbers if x - 1 not in numbers and x + 1 not in numbers}
    has_prose = any(x.number in apart and x.cells[0].endswith((".", "!")) for x in lines)
    if len(apart) < len(lines) / 2 and (has_prose or lines[0].number in apart):
        marked = [x._replace(mark="") if x.number in apart else x for x in marked]
    return Rank.LINES, marked


def _rows_from(start: int, lines: list[Line]) -> list[Marked]:
    """A line that ends in a colon begins another list."""
    return [
        Marked(x.number, x.cells, UNNUMBERED * (i >= start and not joined(x).endswith(":")))
        for i, x in enumerate(lines)
    ]


def is_title(text: str, name: str) -> bool:
    """Unlike "d6 Weather" or "2d6", "2d6 wolves" is a row."""
    has_dice = DICE.match(text) if text[:1] in "dD" else DICE.fullmatch(text)
    return fold(text) in (*GENERIC, fold(name)) or text.endswith(":") or bool(has_dice)
