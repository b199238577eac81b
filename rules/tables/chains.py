"""Finds the numbered rows among plain lines.

One line can't show what its number is: "5-2 thieves" may be row 5, and "30 feet" the end of a
sentence. So a line is read in whichever way makes its numbers follow on from the row before it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from rules.core import limits
from rules.documents.grids import Line
from rules.documents.quantities import SPAN, Span, read_span
from rules.tables.sketch import BULLET, LONGEST_JUMP, USUAL_SIDES, follow_on, follows

_ON_A = r"(?:on an?|(?:a )?roll(?: of)?) (?=[-–+\d]+[:,] )"
_LEAD = re.compile(rf"(?:[-*•+–] +)?(?:{_ON_A}|[(\[#])?", re.IGNORECASE)
_NUMBERED = re.compile(
    rf"""(?P<span>{SPAN}) (?:
        (?P<style> [.:)\]%*-]*+[ ]++ (?:(?:[-–—:=|→/]|--|->|=>)[ ]++ | --(?=[a-z]{{2}}))?
            | [.:)\]–—](?!\d) )
        # A web page's cells, run together.
        | (?P<dash>-?) (?-i: (?=["“]?(?:[A-Z][a-z]|[AI][ ]|[a-z]{{3}})) )
    ) (?P<text>(?![,;]).+)""",
    re.VERBOSE | re.IGNORECASE,
)
_ONE_NUMBER = re.compile(
    r"(\d{1,4})( [-–—] |[-–—.:)] ?+|, ?+(?!\d\d?\W)| ++(?!(?:&|or|and) \d))(.+)"
)
_NUMBERS_FIRST = re.compile(r"\d{1,4}(?: ?[-–—] ?\d{1,4})?")
_WHOLE_END = re.compile(r"\d$(?<![-–—]0)")  # 08-09 is not 08-0 and a 9
_DICE_OR_WORDS = re.compile(r"[1-9]\d?d\d|(?!d\d|\d+\w|(?:st|nd|rd|th)\b)[^-–—0 .,]", re.IGNORECASE)
_WITHIN = re.compile(
    rf"""(?: (?P<in_a_list>(?<=[,;:][ ])) | (?<=[ ,;]) ) \(? {SPAN}
    (?: [.:)][ ]? | [ ][-–—=][ ] | -(?=[A-Z]) | [ ](?(in_a_list)|(?=[A-Z]|\d*d\d)) )""",
    re.VERBOSE,
)
_ENDS_ON_A = re.compile(r"(?<!\ARoll) on an?\Z")
_SIDES = re.compile(r"\b1?d(\d+)\b", re.IGNORECASE)
_HIGHEST_START = 3  # of 3d6


class Start(NamedTuple):
    """One way to take a line for the start of a row."""

    span: Span
    mark: str  # its numbers, as they were written
    text: str
    style: str  # what is between the two
    is_plain: bool = True  # as anyone would read the line by itself


@dataclass
class Chain:
    """The rows of one table, by the index of the line that starts each."""

    rows: list[tuple[int, Start]]
    low: int
    high: int
    inner: "Chain | None" = None  # a list under its last row

    def add(self, index: int, start: Start) -> None:
        if start.span.high == 0 and self.high in (9, 99):  # 00 is the highest face
            start = start._replace(span=Span(self.high + 1, self.high + 1))
        self.rows.append((index, start))
        self.low, self.high = min(self.low, start.span.low), max(self.high, start.span.high)

    @property
    def last(self) -> Start:
        return self.rows[-1][1]

    def names_die_of(self, other: "Chain") -> bool:
        return str(other.high) in _SIDES.findall(self.last.text)


def plain_start(line: str) -> Start | None:
    return next((each for each in _starts(line) if each.is_plain and each.text), None)


def _starts(line: str) -> Iterator[Start]:
    line = line[lead.end() :] if (lead := _LEAD.match(line)) else line
    if span := read_span(line):
        yield Start(span, line, "", "")
        return
    if (found := _NUMBERED.fullmatch(line)) and (span := read_span(found["span"])):
        yield Start(span, found["span"], found["text"], _style(found["style"] or found["dash"]))
    if numbers := _NUMBERS_FIRST.match(line):  # run together, as in "15-171d4 rats"
        for end in range(1, numbers.end() + 1):
            span = read_span(line[:end]) if _WHOLE_END.search(line[:end]) else None
            if span and 0 < span.low <= span.high and _DICE_OR_WORDS.match(line, end):
                yield Start(span, line[:end], line[end:], "", is_plain=False)
    if (found := _ONE_NUMBER.fullmatch(line)) and (span := read_span(found[1])):
        yield Start(span, found[1], found[3], _style(found[2]), is_plain=False)


def _style(between: str) -> str:
    return between.rstrip() or between[:1]


def parted(lines: Sequence[Line]) -> Iterator[Line]:
    """Part "1-3 Rain 4-5 Fog" into rows, unless the next numbered line shows that it is one."""
    starts = [plain_start(line.cells[0]) for line in lines]
    spans = [start.span for start in starts if start]
    following, is_alone = iter(spans[1:]), len(spans) < 2 and len(lines) < 4
    before = None  # the numbers of the last line that had any
    for line, start in zip(lines, starts, strict=True):
        text, after = line.cells[0], next(following, None) if start else None
        cuts: list[int] = []
        if (start or is_alone) and not (start and after and follows(start.span, after)):
            last = start.span if start else Span(0, 0)
            for found in _WITHIN.finditer(text, len(text) - len(start.text) if start else 0):
                span = read_span(found[0].strip(" -–—="))
                if span and (follows(last, span) or (not start and not cuts and span.low < 3)):
                    cuts, last = [*cuts, found.start()], span
            # The last line of a table is parted only if it is the only one, or others were.
            fills_gap = after and follows(last, after)
            is_like_others = start and before and before.high + 1 < start.span.low
            is_last = not after or after.low <= _HIGHEST_START
            if not (fills_gap or (is_last and is_like_others) or (is_alone and cuts[1:])):
                cuts = []
        before = start.span if start else before
        pieces = (text[a:b].strip(" ,;·•" * bool(cuts)) for a, b in pairwise([0, *cuts, len(text)]))
        yield from (Line(line.number, [piece]) for piece in pieces)


def chains_in(lines: Sequence[Line]) -> list[Chain]:
    """Return the tables. One that stands between two rows of another is part of the first row."""
    options = _options(lines)
    chains: list[Chain] = []
    for (index, starts), (_, coming) in pairwise([*options, (0, [])]):
        start = _likeliest(starts, chains, coming)
        if not start:
            continue
        chain, is_followed = chains[-1] if chains else None, _leads_to(start, coming)
        if chains[1:] and _resumes(chains[-2], chains[-1], start):
            chains.pop()
            chains[-1].add(index, start)
        elif chain and follows(chain.last.span, start.span):
            chain.add(index, start)
        elif chain and not is_followed and _is_stray(start, chain, coming):
            continue
        elif chain and not _opens(start, chain, lines, index, is_followed=is_followed):
            chain.add(index, start)  # out of order, or a fault to be named later
        else:
            chains.append(Chain([(index, start)], start.span.low, start.span.high))
    tables: list[Chain] = []
    for each in (x for x in chains if (x.rows[2:] or x.low < x.high) and not _is_a_list(x, lines)):
        if tables and _is_under_last_row(tables[-1], each, lines):
            tables[-1].inner = each
        else:
            tables.append(each)
    return tables


def _is_under_last_row(outer: Chain, inner: Chain, lines: Sequence[Line]) -> bool:
    """With no title or space between them, two lists are apart only if the first looks whole."""
    is_next = lines[inner.rows[0][0]].number == lines[outer.rows[-1][0]].number + 1
    leads_on = outer.last.text.endswith(":") or outer.names_die_of(inner)
    is_cut_short = outer.high < inner.high and outer.high not in USUAL_SIDES
    return is_next and inner.low == 1 and (leads_on or is_cut_short)


def _is_a_list(chain: Chain, lines: Sequence[Line]) -> bool:
    """After a dash, as in "- 2 wolves", a number is a row's only if all of them follow on."""
    (first, start), (last, _) = chain.rows[0], chain.rows[-1]
    if start.style != " " or not BULLET.match(lines[first].cells[0]):
        return False
    bullets = sum(bool(BULLET.match(x.cells[0])) for x in lines[max(0, first - 1) : last + 2])
    return bullets > len(chain.rows) or not follow_on(x.span for _, x in chain.rows)


def _options(lines: Sequence[Line]) -> list[tuple[int, list[Start]]]:
    """Return the ways to take each line that may start a row."""
    every = [list(_starts(line.cells[0])) for line in lines]
    first = next((index for index, starts in enumerate(every) if starts), len(lines))
    for index in range(first + 1, len(lines)):
        if _ENDS_ON_A.search(lines[index - 1].cells[0][-20:]):  # a row's sentence goes on
            every[index] = []
    alone = [starts[0].span if starts and not starts[0].text else None for starts in every]
    options, index = list[tuple[int, list[Start]]](), 0
    while index < len(lines):
        # Where each cell has a line, rows come at even steps, and no number between starts one.
        rows = _evenly_spaced(alone, index)
        if rows[2:]:
            options += ((row, every[row]) for row in rows)
            # Rows with no other numbers may be evenly spaced by chance, and the last one shorter.
            has_values = sum(map(bool, every[index : rows[-1] + 1])) > len(rows)
            index = rows[-1] + (rows.step if has_values else 2)
            continue
        # Otherwise, a number by itself starts a row only if text comes next.
        if every[index] and not (alone[index] and all(alone[index + 1 : index + 2])):
            # That text is its own, unless rows have theirs on one line, as in "2 Fog, 3, 4 Sun".
            takes_next = alone[index] and (not options or alone[options[-1][0]])
            options.append((index, every[index]))
            index += bool(takes_next)
        index += 1
    return options


def _evenly_spaced(spans: list[Span | None], first: int) -> range:
    """Return the longest series of places, from the first, whose numbers follow on."""
    longest = range(0)
    for step in range(2, limits.TABLE_COLUMNS) if spans[first] else ():
        places = range(first, len(spans), step)
        pairs = pairwise(spans[place] for place in places)
        breaks = (n for n, (a, b) in enumerate(pairs, 1) if not (a and b and follows(a, b)))
        longest = max(longest, places[: next(breaks, None)], key=len)
    return longest


def _leads_to(start: Start, coming: list[Start]) -> bool:
    return any(follows(start.span, each.span) for each in coming)


def _likeliest(starts: list[Start], chains: list[Chain], coming: list[Start]) -> Start | None:
    def fit(start: Start) -> tuple[int, bool, bool]:
        before = [x.last for x in chains[-2:] if follows(x.last.span, start.span)]
        is_alike = any(each.style == start.style for each in before)
        is_followed = _leads_to(start, coming)
        # "1-3 gold" is not row 1, unless a row beside it plainly has that style.
        is_odd = start.text[:1].isdigit() and starts[0].is_plain
        styles = {each.style for each in coming if each.is_plain}
        is_shown = start.style in (styles or {""}) or not is_odd
        if not start.is_plain and not (is_alike or (is_followed and is_shown)):
            return -1, False, False
        return bool(before) + is_followed, start.span.low <= start.span.high, is_alike

    best = max(starts, key=fit)
    return best if fit(best)[0] >= 0 else None


def _resumes(outer: Chain, inner: Chain, start: Start) -> bool:
    if not follows(outer.last.span, start.span) or start.style != outer.last.style:
        return False
    if not follows(inner.last.span, start.span):
        is_a_row = inner.last.style == start.style and inner.last.text[:1].isupper()
        is_within = bool(outer.rows[1:]) or inner.rows[0][0] == outer.rows[0][0] + 1
        return is_within and (inner.low < inner.high or not is_a_row)
    # It could go on with either, so the inner one must be seen to be whole.
    is_next = inner.rows[0][0] == outer.rows[-1][0] + 1
    return start.style != inner.last.style or (is_next and outer.names_die_of(inner))


def _is_stray(start: Start, chain: Chain, coming: list[Start]) -> bool:
    """Tell if a line only happens to begin with a number, which a mistyped row does not."""
    is_far = start.span.low > chain.high + LONGEST_JUMP or start.span.high < chain.low - 1
    if _leads_to(chain.last, coming) and start.span.low != 1:
        return is_far or start.style != chain.last.style or not start.text[:1].isupper()
    is_title = any(each.span.low == 1 for each in coming) and start.span.low > chain.high
    is_other = start.style != chain.last.style and bool(chain.rows[1:])
    return is_far and start.span.low == start.span.high and (is_title or is_other)


def _opens(
    start: Start, chain: Chain, lines: Sequence[Line], index: int, *, is_followed: bool
) -> bool:
    low, high = start.span[:2]
    is_apart = lines[index].number > lines[chain.rows[-1][0]].number + 1
    if is_apart and start.style != chain.last.style and low <= chain.high and high >= chain.low:
        return True  # as a footnote does
    if low > chain.high:
        return is_apart and low > chain.high + LONGEST_JUMP and high == low and not is_followed
    is_first = low <= max(chain.low, _HIGHEST_START)
    if is_followed and is_first:
        return is_apart or low < chain.low or low == chain.low < chain.high
    return is_apart and is_first and high >= chain.low and chain.low < chain.high
