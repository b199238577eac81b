"""Makes rows and columns of numbered lines, as they are copied from a book or a web page."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from rules.core import limits
from rules.core.names import tidy
from rules.documents.grids import Line
from rules.documents.quantities import Span
from rules.tables.chains import Chain, Start, chains_in, parted, plain_start
from rules.tables.lines import wraps
from rules.tables.pages import page_ends
from rules.tables.sketch import BULLET, DICE, GAP, follow_on, follows, is_a_roll
from rules.tables.table import NOTHING

_NUMBER = re.compile(r"(?<![\d+–-])(?<![+×] )(?<!\dd)\d")
_CAPTION = re.compile(r"(?![-a-z(•*])[^.!?]{1,40}(?<![,)])|\d*d\d+ [A-Z].{,60}")
_CALLS_FOR_A_ROLL = re.compile(r"Roll (?:a )?\d*d\d+:?$")
_GLUE = re.compile(r"(?<=[a-z]{2})(?=[A-Z\d])|(?<=[%).])(?=[A-Z])|(?<=\d)(?=[A-Z][a-z])")
_HEADER_OF_COLUMNS = re.compile(
    r"(?:Roll|\d?[dD][\d%]+)(?: [A-Z]\S+){3}(?:(?<!s)|(?: [A-Z]\S+){1,17})"
)
_AT_DICE = re.compile(f"({DICE.pattern})", re.IGNORECASE)
_OF_VALUES = r"(?:no\.?|number|#)(?: (?:app|enc)\w*\.?)?|cr|qty|hd|hp|xp|cost|price|value|modifier"
_HEADER_OF_VALUES = re.compile(
    rf"(roll|\d?d[\d%]+|%) (.{{1,40}}?)((?: (?:{_OF_VALUES}))++)", re.IGNORECASE
)
_VALUE = r"[-+–]?d?\d[-–+\dd,./]*+(?: ?[cegps]p)?|[-–—]"
_DOUBLED = re.compile(r"\d?d\d+ (?!and |or )\w+ \d?d\d+ \w+", re.IGNORECASE)  # "d6 Sky d6 Wind"
# A unit stays with its number, as in "30 GP". The last is for "Bat (1d10) Ghoul (2d4)".
_SEAMS = (" ", r"(?<!\d) (?=[A-Z])| (?=[A-Z][a-z])", r"(?<=\d\)) (?=[A-Z])")
_TERRAIN = r"(?:Barren|City|Desert|Forest|Grassland|Hill|Jungle|Mountain|Ocean|River|Swamp|Wood)s?"
_HEADER_OF_TERRAINS = re.compile(rf".{{,60}}\b{_TERRAIN} {_TERRAIN}")
_DICE_AND_WORDS = re.compile(r"\b\d*d\d+ +[A-Z]")
_HYPHENATED = re.compile(r"(?<=[a-z]-)\n(?!and |or )")
_ONLY_ROLLS_ARE_SO = re.compile(r"\A0\d[-–]|\A\d\d[-–]00 |— \d+[-–]\d")
_RANGES = re.compile(r"(?:(?:\d++[-–]\d++|[–—]) *+){2,}+")
_FACES = "1 2 3 4 5 6"  # over the columns of a d66
_FULL_LINE = 40  # characters. A shorter one was not wrapped
_RUN_TOGETHER = "Its columns have run together. Copy one at a time, or through a spreadsheet."


@dataclass
class Block:
    """A table's rows, each with its numbers first."""

    lines: list[Line]
    rows: list[list[str]] = field(default_factory=list)
    header: list[str] = field(default_factory=list)
    unused: list[int] = field(default_factory=list)  # lines among its rows
    choices: list[str] = field(default_factory=list)
    problem: str = ""


def blocks_in(run: Sequence[Line]) -> Iterator[Block | list[Line]]:
    """Yield each table, and the lines between them."""
    printed = page_ends(run)
    lines = list(parted([x for x in run if not x.is_rule and x.number not in printed]))
    chains, done = chains_in(lines), 0
    starts = [*(chain.rows[0][0] for chain in chains), len(lines)]
    is_in_columns = False
    for chain, (first, limit) in zip(chains, pairwise(starts), strict=True):
        end = _end(chain, lines, limit)
        above = [line for line in lines[done:first] if line.cells != [NOTHING]]
        block = Block(lines[first:end], unused=sorted(printed) * (not done))
        bounds = pairwise([*(index for index, _ in chain.rows), end])
        _fill(block, [start for _, start in chain.rows], [lines[a:b] for a, b in bounds], above)
        # On a page in columns, the lines that seem to carry a row on are the other column's.
        is_in_columns |= block.problem == _RUN_TOGETHER
        if is_in_columns and block.choices:
            block.problem = _RUN_TOGETHER
        if (inner := chain.inner) and inner.high > chain.high and not chain.names_die_of(inner):
            block.problem = (
                f"I can't tell where the list under row {chain.last.mark} ends. "
                "Indent it, or give it a title if it is a table of its own."
            )
        if twice := [a.number for a, b in pairwise(lines[first:end]) if a.number == b.number]:
            block.choices.append(f"I parted line {twice[0]} into rows, at its numbers.")
            following = chain.high + 1
            if re.search(rf"\b{following}\b.*\b{following + 1}\b", chain.last.text):
                block.problem = f"I can't tell where row {following} begins. Give it a line."
        yield from filter(None, (above, block))
        done = end
    yield from filter(None, [lines[done:] if chains else list(run)])


def _end(chain: Chain, lines: Sequence[Line], limit: int) -> int:
    """Return where the last row ends. It runs on only as the others do."""
    if chain.inner:
        return _end(chain.inner, lines, limit)
    sizes = sorted(b - a - (not start.text) for (a, start), (b, _) in pairwise(chain.rows)) or [1]
    usual, last = sizes[(len(sizes) - 1) // 2], chain.rows[-1][0] + (not chain.last.text)
    is_even = sizes[0] == sizes[-1]
    if is_even and usual > 1 and not chain.last.text and sizes[1:]:  # a cell to a line
        return min(last + usual, limit)
    first, *others = (BULLET.match(line.cells[0]) for line in lines[chain.rows[0][0] : last + 1])
    has_items = chain.last.text.endswith(":") or (any(others) and not first)
    begun = {index for index, _ in chain.rows}
    among = (lines[at].cells[0] for at in range(chain.rows[0][0], last) if at not in begun)
    labels = {text.partition(" ")[0] for text in among if text.partition(" ")[0].endswith(":")}
    for end in range(last + 1, limit):
        before, line = lines[end - 1], lines[end]
        is_next, text = line.number == before.number + 1, line.cells[0]
        is_title = limit < len(lines) and end == limit - 1  # of the next table
        is_due = end - last < usual and (is_even or not is_title)
        may_go_on = _is_cut(before) or (usual > 1 and not _CAPTION.fullmatch(text))
        goes_on = wraps(text) or (may_go_on and sizes[-1] > 1 and not is_title)
        goes_on |= text.partition(" ")[0] in labels
        if not (is_due or (is_next and (goes_on or (has_items and BULLET.match(text))))):
            return end
    return limit


def _is_cut(line: Line) -> bool:
    """Tell if a line stops at the margin, short of the end of its sentence."""
    return len(line.cells[0]) > _FULL_LINE and line.cells[0][-1] not in '.!?)"”*'


def _fill(block: Block, starts: list[Start], rows: list[list[Line]], above: list[Line]) -> None:
    """Take the columns in the first way that fits, and their header from the lines above."""
    # A dash after only one row's number, as in "6- Miss", means "or less".
    dashed = [start for start in starts if start.style.startswith("-")]
    marks = [start.mark + "-" * (dashed == [start]) for start in starts]
    starts, rows = _without_header(block, starts, rows, above[-1].cells[0] if above else "")
    if cells := _a_cell_to_a_line(starts, rows):
        block.rows = [[mark, *each] for mark, each in zip(marks, cells, strict=True)]
        block.header = _header_of_lines(above, len(cells[0]))
        return
    texts = _unwrapped(block, starts, rows)
    if above and (title := above[-1].cells[0].removesuffix(_FACES)) != above[-1].cells[0]:
        above[-1:] = [above[-1]._replace(cells=[x]) for x in (title, f"Roll {_FACES}") if x]
    heading = above[-1].cells[0] if above else ""
    is_wrapped = any(x != start.text for x, start in zip(texts, starts, strict=True) if start.text)
    # With single spaces, nothing shows which column a wrapped line is of.
    spaced = [] if is_wrapped else _single_spaced(heading, texts)
    if beside := _side_by_side(starts, [x.text for x in starts] if is_wrapped else texts):
        block.rows, block.problem = beside, _RUN_TOGETHER * is_wrapped
    elif cells := _aligned(starts, rows) or _unglued(starts) or spaced:
        block.rows = [[mark, *each] for mark, each in zip(marks, cells, strict=True)]
        block.choices.clear()
        wrapped = (start for start, row in zip(starts, rows, strict=True) if start.text and row[1:])
        if short := [x.mark for x in wrapped if not GAP.search(x.text) and x.style]:
            block.problem = f"I can't tell where the cells of row {short[0]} end. Give it one line."
    else:
        block.rows = [[mark, text] for mark, text in zip(marks, texts, strict=True)]
        is_glued = not starts[0].style and is_a_roll(heading) and _GLUE.split(heading)[2:]
        has_another = _DOUBLED.fullmatch(heading) or (is_wrapped and _go_on_within(starts, texts))
        has_another = has_another or _count_again(starts) or _begin_with_more_ranges(starts, texts)
        if has_another or (is_glued and starts[0].text):
            block.problem = _RUN_TOGETHER
        elif _HEADER_OF_TERRAINS.match(heading) or (
            _HEADER_OF_COLUMNS.fullmatch(tidy(heading)) and "Table" not in heading
        ):
            block.choices.append(
                f"If “{heading}” heads several columns, each row has them all. "
                "To part them, put | between the cells."
            )
    block.rows = [list(map(tidy, row)) for row in block.rows]
    if block.rows[0][2:] and (header := _header(heading, len(block.rows[0]))):
        block.header = header
        above.pop()


def _without_header(
    block: Block, starts: list[Start], rows: list[list[Line]], heading: str
) -> tuple[list[Start], list[list[Line]]]:
    """Where a page or a column ends, the header comes again."""
    if not (found := _DICE_AND_WORDS.search(heading)):
        return starts, rows
    block.unused += (x.number for row in rows for x in row[1:] if x.cells == [heading])
    if rows[0][0].number == rows[-1][0].number:  # they were all on one line
        header = f" {heading[found.start() :]}"
        starts = [each._replace(text=each.text.removesuffix(header)) for each in starts]
    return starts, [[first, *(x for x in more if x.cells != [heading])] for first, *more in rows]


def _header(heading: str, width: int) -> list[str]:
    """Part a line in the first way that gives each column a heading. The numbers may have none."""
    gaps, glued, at_dice = GAP.split(heading), _GLUE.split(heading), _AT_DICE.split(heading)[1:]
    ways = (gaps, glued, at_dice, _with_values(heading), heading.split(), ["", *gaps])
    return next((list(map(tidy, way)) for way in ways if len(way) == width), [])


def _unwrapped(block: Block, starts: list[Start], rows: list[list[Line]]) -> list[str]:
    """Return each row's text. A caption among rows of one line, such as a page's, is none of it."""
    more = (row[1 + (not start.text) :] for start, row in zip(starts, rows, strict=True))
    long_rows = sum(any(not wraps(line.cells[0]) for line in lines) for lines in more)
    texts = []
    for start, row in zip(starts, rows, strict=True):
        parts = [start.text] * bool(start.text)
        for before, (number, (text,), _) in pairwise(row):
            is_cut = number == before.number + 1 and _is_cut(before)
            is_own = is_cut or plain_start(text) or _CALLS_FOR_A_ROLL.match(text)
            is_caption = _CAPTION.fullmatch(text) and not is_own
            if parts and is_caption and long_rows <= len(rows) / 3:
                block.unused.append(number)
                continue
            if parts and not wraps(text):
                block.choices.append(f"I joined “{text[:40]}” to the row above it.")
            parts.append(text)
        texts.append(_HYPHENATED.sub("", "\n".join(parts)).replace("\n", " "))
    return texts


def _a_cell_to_a_line(starts: list[Start], rows: list[list[Line]]) -> list[list[str]]:
    cells = [[line.cells[0] for line in row[1:]] for row in rows]
    if any(start.text for start in starts) or len(set(map(len, cells))) > 1:
        return []
    is_wrapped = all(any(map(wraps, row[1:])) and not wraps(row[0]) for row in cells)
    if is_wrapped or not 1 < len(cells[0]) < limits.TABLE_COLUMNS:
        return []
    filled = (column for column in zip(*cells, strict=True) if set(column) != {NOTHING})
    return list(map(list, zip(*filled, strict=True)))


def _header_of_lines(above: list[Line], width: int) -> list[str]:
    texts = [line.cells[0] for line in above[-width - 1 :]]
    if len(texts) < width or any(len(text) > _FULL_LINE for text in texts[-width:]):
        return []
    has_corner = len(texts) > width and is_a_roll(texts[0])
    if not has_corner and any(map(DICE.search, texts[-width:])):
        return []
    del above[-width - has_corner :]
    return [texts[0] * has_corner, *texts[-width:]]


def _aligned(starts: list[Start], rows: list[list[Line]]) -> list[list[str]]:
    """Return the cells of columns that are lined up with spaces."""
    pieces = [GAP.split(start.text) for start in starts]
    ((width, count),) = Counter(map(len, pieces)).most_common(1)
    if not 1 < width < limits.TABLE_COLUMNS or count < max(2, 0.6 * len(rows)):
        return []

    def places(row: list[Line], texts: list[str]) -> list[int]:
        ends = [0, *(gap.end() for gap in GAP.finditer(row[0].cells[0]))]
        return ends[-len(texts) :]

    full = [index for index, each in enumerate(pieces) if len(each) == width]
    model = places(rows[full[0]], pieces[full[0]])
    widest = max(range(width), key=lambda column: sum(len(pieces[i][column]) for i in full))
    grid = []
    for row, texts in zip(rows, pieces, strict=True):
        cells = texts if len(texts) == width else [texts[0], *[""] * (width - 1)]
        if cells is not texts:  # each goes to the column that it stands nearest to
            for place, text in zip(places(row, texts)[1:], texts[1:], strict=False):
                cells[min((abs(x - place), i) for i, x in enumerate(model))[1]] += f" {text}"
        for more in (GAP.split(line.cells[0]) for line in row[1:]):
            for column, text in enumerate(more):
                cells[column if len(more) == width else widest] += f" {text}"
        grid.append(cells)
    return grid


def _single_spaced(heading: str, texts: list[str]) -> list[list[str]]:
    """Part rows as their header is: at words or capitals, or before the values that it names."""
    first, *names = heading.split() or [""]
    for seam in _SEAMS if is_a_roll(first) and names[2:] and texts[3:] else ():
        rows = [re.split(seam, text) for text in texts]
        if all(len(row) == len(names) and row[0] not in ("The", "A") for row in rows):
            return rows
    blanks = [""] * (len(_with_values(heading)) - 2)
    found = [re.fullmatch("(.+?)" + f" ({_VALUE})" * len(blanks), text) for text in texts]
    if not blanks or sum(map(bool, found)) < 0.75 * len(texts):
        return []
    return [[*x.groups()] if x else [text, *blanks] for x, text in zip(found, texts, strict=True)]


def _with_values(heading: str) -> list[str]:
    """Part "d6 Wandering Monster No. Appearing XP" in four."""
    found = _HEADER_OF_VALUES.fullmatch(heading)
    return [found[1], found[2], *re.findall(_OF_VALUES, found[3], re.IGNORECASE)] if found else []


def _unglued(starts: list[Start]) -> list[list[str]]:
    """Part cells that touch, as in "1OgreCave12", if that gives each row as many."""
    rows = [_GLUE.split(start.text) for start in starts]
    is_even = len(set(map(len, rows))) == 1 and 1 < len(rows[0]) < limits.TABLE_COLUMNS
    return rows if is_even and not any(start.style for start in starts) else []


def _side_by_side(starts: list[Start], texts: list[str]) -> list[list[str]]:
    """Part "1 Ash 51 Oak" or "1 Ash 1 Elm", where the later numbers follow on down the page."""
    rows = [[start.mark, text] for start, text in zip(starts, texts, strict=True)]
    last = starts[-1].span
    while len(rows[0]) < limits.TABLE_COLUMNS:
        options = (_next_column(rows, x, starts[0].style) for x in (last, Span(0, 0), Span(1, 1)))
        column = max(options, key=len)
        # Only the last column of one table may be short, and "1 Lose 1 turn" is one row.
        goes_on = bool(column) and follows(last, column[0][1].span)
        least = max(2, min(len(rows) - 1, max(4, len(rows) / 2)) if goes_on else len(rows) * 0.75)
        if len(column) < least or len({text for text, _ in column}) <= len(column) / 3 + 0.5:
            break
        for row, (text, start) in zip(rows, column, strict=False):
            row[-1:] = [text, start.mark, start.text]
        for row in rows[len(column) :]:
            row += ["", ""]
        last = column[-1][1].span
    return rows if rows[0][2:] else []


def _next_column(rows: list[list[str]], last: Span, style: str) -> list[tuple[str, Start]]:
    column = []
    for *_, text in rows:
        if not (found := _row_within(text, last, style)):
            break
        column.append(found)
        last = found[1].span
    return column


def _row_within(text: str, last: Span, style: str) -> tuple[str, Start] | None:
    """Return the text before the row that follows `last`, and that row."""
    earlier = None
    for found in _NUMBER.finditer(text[: limits.ROW_LENGTH], 1):
        before, rest = text[: found.start()], text[found.start() :]
        start = plain_start(rest) if not style or before.endswith(" ") else None
        if start and start.style == style:
            if follows(last, start.span):  # unless it is in a list of the row's own
                return None if earlier and follows(earlier, start.span) else (before, start)
            earlier = start.span
    return None


def _go_on_within(starts: list[Start], texts: list[str]) -> bool:
    """Tell if the rows after the last are among the others' words, as from a page in columns."""
    breaks = (a.span for a, b in pairwise(starts) if not follows(a.span, b.span))
    last, count = next(breaks, starts[-1].span), 0
    for text in texts:
        if (found := _row_within(text, last, starts[0].style)) and found[1].text[0].isupper():
            last, count = found[1].span, count + 1
    return count > 1 and count >= len(texts) / 3


def _begin_with_more_ranges(starts: list[Start], texts: list[str]) -> bool:
    """Tell a second column of numbers to roll from counts, such as "1-10 gp"."""
    inner = [found for each in starts if (found := plain_start(each.text))]
    ranged = [each for each in inner if each.span.low < each.span.high]
    is_rising = all(a.span.high < b.span.low for a, b in pairwise(ranged))
    is_rising &= len(ranged) > 2 and any(each.span.low < each.span.high for each in starts)
    is_whole = follow_on(each.span for each in inner) and len({each.text for each in inner}) > 3
    is_rising &= is_whole or any(map(_ONLY_ROLLS_ARE_SO.search, texts))
    return is_rising or all(_RANGES.fullmatch(start.text) for start in starts)


def _count_again(starts: list[Start]) -> bool:
    """Tell if the first rows have their numbers twice, as in "1 Ash1 Owl" and "2 Elm2 Jay"."""
    again = (re.search(rf"\D{re.escape(x.mark)}[.):]? (.+)", x.text) for x in starts)
    others = [found[1] for found in takewhile(bool, again) if found]
    return len(set(others)) > max(3, len(others) * 0.75)  # unlike "Lose 2 turns", "Lose 3 turns"
