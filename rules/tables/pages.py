"""Finds what a book prints where its pages end, in the midst of a table."""

import re
from collections.abc import Sequence

from rules.core.names import tidy
from rules.documents.grids import Line
from rules.documents.quantities import Span
from rules.tables.chains import plain_start
from rules.tables.lines import wraps
from rules.tables.sketch import follows

_RUNNING_HEAD = re.compile(r"[A-Z]\S*+(?: [^\sa-z]\S*+| of| the| and){1,8}+(?<![.,!?])")
_HEAD_AND_PAGE = re.compile(r"(?:[A-Z][a-z]++ ){3,8}+(?:[\d.]++ )?(?<!Level )\d{2,3}")
_LINES_IN_A_PAGE = 20  # at the least
_LINES_IN_A_ROW = 40  # at the most


def page_ends(lines: Sequence[Line]) -> set[int]:
    """Return the lines of each page's number and running head, where a table goes on past them."""
    texts, found = [tidy(line.cells[0]) for line in lines], set[int]()
    ends = [at for at, x in enumerate(texts) if x.isdecimal() or _HEAD_AND_PAGE.fullmatch(x)]
    for at in ends if len(ends) <= max(1, len(lines) / _LINES_IN_A_PAGE) else ():  # or are cells
        before = _spans_in(texts[max(0, at - _LINES_IN_A_ROW) : at])
        after = _spans_in(texts[at + 1 : at + _LINES_IN_A_ROW])
        goes_on = bool(after) and any(follows(each, after[0]) for each in before)
        heads = [i for i in (at - 1, at + 1) if _RUNNING_HEAD.fullmatch("".join(texts[i : i + 1]))]
        if not texts[at].isdecimal() and (goes_on or any(map(wraps, texts[at + 1 : at + 2]))):
            found.add(at)
        elif heads and goes_on:
            found |= {at, heads[0]}
    return {lines[at].number for at in found}


def _spans_in(texts: list[str]) -> list[Span]:
    return [start.span for start in map(plain_start, texts) if start]
