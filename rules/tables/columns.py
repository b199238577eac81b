"""Which of a table's columns are its numbers, its weights and its results."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, groupby, pairwise, zip_longest

from rules.core import limits
from rules.core.errors import RuleError
from rules.core.names import fold
from rules.documents.grids import Line, split
from rules.documents.quantities import Span, read_span
from rules.documents.sheets import unguard, write_rows
from rules.tables.lines import Marked
from rules.tables.mending import as_one_roll, filled_down, shifted_back
from rules.tables.sketch import DASHES, DICE, Doubt, Entry, Sketch, follow_on, is_a_roll, weighted
from rules.tables.table import Use

_WEIGHTS = {"weight", "weights", "weighting", "chance", "probability", "frequency", "odds", "%"}
_WARES = re.compile(r"\b(?:cost|price|value|lbs?|kg|pounds?|coins|gp|damage)\b", re.IGNORECASE)
_UPPER_ENDS = ("", "to", "max", "high")

_Rows = Sequence[list[str]]
_Column = list[str]  # its heading, and then its cells


def _turned(rows: _Rows) -> list[list[str]]:
    return list(map(list, zip_longest(*rows, fillvalue="")))


def _spans(cells: Sequence[str]) -> list[Span]:
    return list(filter(None, map(read_span, cells)))


def _has_ranges(spans: Sequence[Span]) -> bool:
    return any(span.low != span.high for span in spans)


def _each_is_a_table(rows: _Rows) -> bool:
    """Tell if each row has a name, and then the numbers for the results that head the columns."""
    every = [_spans(row[1:]) for row in rows]
    return any(spans[1:] and _has_ranges(spans) for spans in every) and all(
        spans
        and (spans[0].low == 1 and follow_on(spans))
        and (spans[-1].high or 100) == (every[0][-1].high or 100)
        and [x for x in row if x not in ("", *DASHES) and not read_span(x)] == row[:1]
        for row, spans in zip(rows, every, strict=True)
    )


def numbered_grid(lines: Sequence[Line]) -> list[Marked]:
    """Mark each line with its cell in the column of numbers to roll, if there is one."""
    lines = [
        Line(x.number, y)
        for x, y in zip(lines, shifted_back([x.cells for x in lines]), strict=True)
    ]
    rows, top = [line.cells for line in lines if line.cells[1:]], _spans(lines[0].cells)
    columns = _turned(rows)
    if len(top) > 2 and follow_on(top) and not any(_spans(each[1:]) for each in columns[:2]):
        return [Marked(lines[0].number, each, each[0]) for each in columns]  # it runs across
    header = next((row for row in rows if sum(map(bool, row)) > 1), [])
    if _each_is_a_table(rows[1:]) or (at := _number_column(_turned([header, *rows]))) is None:
        return [Marked(x.number, x.cells) for x in lines]
    # Where a second die picks the row, the first may be given only once.
    has_second = len(_spans(columns[at])) < len(rows) / 2 and any(
        _spans(x) for x in columns[at + 1 : at + 2]
    )
    marks = (
        next(filter(None, x.cells[at : at + 1 + has_second]), "") * bool(x.cells[1:]) for x in lines
    )
    marked = [Marked(x.number, x.cells, mark) for x, mark in zip(lines, marks, strict=True)]
    # A dash in the header's corner is no row's.
    return [x._replace(mark="") if x.cells is header and not _spans(header) else x for x in marked]


def _number_column(columns: list[_Column]) -> int | None:
    """Return the first that is headed as a roll, or else the first that could be one."""
    leftmost = next((index for index, column in enumerate(columns) if any(column[2:])), 0)
    found, is_weighted = {}, has_weights(column[0] for column in columns)
    for index, (heading, *cells) in enumerate(columns):
        spans = _spans(cells)
        is_weights = fold(heading) in _WEIGHTS and not _has_ranges(spans)
        if len(spans) < len(cells) / 3 or (is_weights and not (spans[5:] and follow_on(spans))):
            continue
        is_dice = not heading or DICE.search(heading) or fold(heading) in ("roll", "die")
        if is_weighted and not is_dice and len(set(spans)) < len(spans):  # so they are counts
            continue
        is_likely = (_has_ranges(spans) or read_span(heading)) and follow_on(sorted(set(spans)))
        if index == leftmost or is_likely or is_a_roll(heading) or _are_ends(columns[index:]):
            found[index] = is_a_roll(heading)
    return max(found, key=found.__getitem__, default=None)


def has_weights(headings: Iterable[str]) -> bool:
    return not _WEIGHTS.isdisjoint(map(fold, headings))


def first_row(lines: Sequence[Line]) -> int:
    """Return where rows with no numbers begin: under the first line of several cells."""
    with_weights = (index for index, line in enumerate(lines[:3]) if has_weights(line.cells))
    wide = (index for index, line in enumerate(lines) if sum(map(bool, line.cells)) > 1)
    index = next(chain(with_weights, wide))
    return index if any(map(str.isdecimal, lines[index].cells)) else index + 1


def own_export(text: str) -> Sketch | None:
    """Return a table that is just as Mettle exports one. Nothing in its cells is interpreted."""
    rows = [list(map(unguard, line.cells)) for line in split(text, ",")] if text[:1] == '"' else []
    if not rows[1:] or write_rows(rows) != text or len(set(map(len, rows))) > 1:
        return None
    if len(rows[0]) > limits.TABLE_COLUMNS:
        return None
    own = _as_mettle_writes(rows[0], rows[1:])
    is_own = own.use or (rows[0][1:] == [""] and DICE.search(own.dice_heading))
    return own if is_own and len(own.spans) == len(own.entries) else None


def _as_mettle_writes(header: list[str], rows: _Rows) -> Sketch:
    use = next((each for each in Use if header[0].endswith(f" ({each})")), None)
    entries = [Entry(read_span(row[0]), row[1:]) for row in rows]
    return Sketch(entries, header[1:], header[0].removesuffix(f" ({use})"), use=use)


def tables_in(header: list[str], rows: _Rows, *, is_numbered: bool) -> list[Sketch]:
    """Return the tables of some rows. Those that are parts of one are joined later."""
    if header and (own := _as_mettle_writes(header, rows)).use:
        return [own]
    if header and _each_is_a_table(rows):
        pairs = (zip(map(read_span, row), header, strict=False) for row in rows)
        entries = ([Entry(span, [result]) for span, result in each if span] for each in pairs)
        return [Sketch(each, titles=row[:1]) for each, row in zip(entries, rows, strict=True)]
    if is_numbered and (flat := as_one_roll(header, list(rows))):
        sketches = _read(*flat, is_numbered)
        sketches[0].choices.append("I took the first die as the tens, and the second as the units.")
        return sketches
    # A first column can say which table each row is in, if each of those is whole.
    labelled = groupby(filled_down(list(rows)), lambda row: row[0])
    groups = [(title, [row[1:] for row in each]) for title, each in labelled]
    if (
        groups[1:]
        and rows[0][2:]
        and all(x[1:] and any(x[0]) and not read_span(title) for title, x in groups)
    ):
        parts = [(title, x) for title, each in groups for x in _read(header[1:], each, is_numbered)]
        ends = [(min(x.spans).low, max(x.spans).high) if x.spans else (0, 0) for _, x in parts]
        if min(ends)[0] == max(ends)[0] if is_numbered else ends.count((1, 100)) > len(ends) / 2:
            return [replace(sketch, titles=[title]) for title, sketch in parts]
    return _read(header, rows, is_numbered)


def _read(header: list[str], rows: _Rows, is_numbered: bool) -> list[Sketch]:
    every = _turned([header, *rows])
    columns = [each for each in every if any(each[1:])]
    if not is_numbered:
        return _by_weight(columns) or _unnumbered(columns)
    # An empty column parts tables that stand side by side, each with its own headed numbers.
    sides = [list(side) for is_filled, side in groupby(every, any) if is_filled]
    if sides[1:] and all(x[1:] and x[0][0] and _counts_up(x[0][1:]) for x in sides):
        return [sketch for side in sides for sketch in _numbered(side, 0)]
    first = _number_column(columns) or 0
    if columns[2:] and _are_ends(columns[first:]):
        ends = zip(columns[first][1:], columns.pop(first + 1)[1:], strict=True)
        columns[first][1:] = [f"{low} to {high}" if high else low for low, high in ends]
    # Numbers that are not headed as a roll may only count the rows.
    others = columns[:first] + columns[first + 1 :]
    may_count = all(map(str.isdecimal, columns[first][1:])) and not is_a_roll(columns[first][0])
    return (may_count and _by_weight(others)) or _numbered(columns, first)


def _counts_up(cells: Sequence[str]) -> bool:
    return len(spans := _spans(cells)) > 1 and follow_on(spans)


def _are_ends(columns: list[_Column]) -> bool:
    """Tell if the first two are "from" and "to"."""
    if not columns[1:]:
        return False
    (_, *lows), (heading, *highs) = columns[:2]
    pairs = [(a, b or a) for a, b in zip(lows, highs, strict=True) if a.isdecimal()]
    if lows == highs and fold(heading).partition(" ")[0] not in _UPPER_ENDS:
        return False
    spans = _spans([f"{low} to {high}" for low, high in pairs])
    return len(spans) == len(pairs) > len(lows) / 2 and follow_on(spans)


def _numbered(columns: list[_Column], first: int) -> list[Sketch]:
    """Return a table for each column of numbers."""
    starts = [first]
    for index in range(first + 1, len(columns) - (first == 0)):
        if _has_more_numbers(columns[index], columns[first], is_next=index == starts[-1] + 1):
            starts.append(index)
    # Results follow their numbers, unless the last column is one of numbers.
    between = [columns[a + 1 : b] for a, b in pairwise([-1, *starts, len(columns)])]
    sketches = []
    for place, start in enumerate(starts):
        before, after = filter(None, between[place::-1]), filter(None, between[place + 1 :])
        results = [*between[0], *next(after)] if between[-1] else next(before, [])
        (dice, *headings), *rows = _turned([columns[start], *results])
        sketches.append(sketch := Sketch([], headings, dice))
        for cell, *cells in rows:
            if span := read_span(cell):
                sketch.entries.append(Entry(span, cells))
            # Beside a dash, a result belongs to the other columns of numbers.
            elif cell in DASHES and any(cells) and not starts[1:]:
                sketch.choices.append(f"“{cells[0][:40]}” has no numbers, so it is left out.")
            elif any(cells) and (cell not in ("", *DASHES) or not starts[1:]):
                sketch.problem = f"I can't read “{cell[:40]}” as a row's numbers."
    return sketches


def _has_more_numbers(column: _Column, first: _Column, *, is_next: bool) -> bool:
    """Tell numbers to roll from numbers that are results, such as pages."""
    heading, *cells = column
    spans = _spans(cells := [cell for cell in cells if cell not in ("", *DASHES)])
    if len(spans) <= len(cells) / 2 or len(set(spans)) < len(spans):
        return False
    if is_next:  # as for each level or terrain, beside one column of results
        return follow_on(spans) and spans[0].low < 4 and _has_ranges(spans)
    if heading and not read_span(heading):
        return bool(DICE.search(heading)) or heading == first[0]
    return spans == sorted(spans) or follow_on(spans)


def _by_weight(columns: list[_Column]) -> list[Sketch]:
    for index, (heading, *cells) in enumerate(columns):
        is_numbers = sum(cell.lstrip(".")[:1].isdigit() for cell in cells) >= len(cells) / 2
        word = fold(heading).replace("_", " ").removesuffix(" (%)").split(" ")[-1]
        if word not in _WEIGHTS or not columns[1:] or not is_numbers:
            continue
        headings, *rows = _turned(columns)
        even = Sketch([Entry(None, row) for row in rows], headings)
        if word == "weight" and _WARES.search(" ".join([*headings, *cells])):
            even.choices.append(
                f"I took {heading} as what things weigh. For chances, rename it Chance."
            )
            return [even]
        headings, *rows = _turned(columns[:index] + columns[index + 1 :])
        sketch = weighted(list(zip(cells, rows, strict=True)))
        sizes = [span.high - span.low + 1 for span in sketch.spans]
        if sizes[3:] and sizes == sorted(set(sizes)) and cells[-1] in ("1", "1.0", "100", "100%"):
            spans = (Span(low + 1, high) for low, high in pairwise([0, *sizes]))
            sketch.entries = [Entry(x, y.cells) for x, y in zip(spans, sketch.entries, strict=True)]
            sketch.choices.append(
                f"{heading} rises to {cells[-1]}, so I took it as running totals."
            )
        sketch.columns = headings
        sketch.choices.insert(0, f"I took the column {heading} as chances.")
        if word == "weight":
            sketch.doubt, sketch.otherwise = Doubt.WEIGHTS, even
        return [sketch]
    return []


def _unnumbered(columns: list[_Column]) -> list[Sketch]:
    """Return the table of rows that have equal chances, or the lists side by side."""
    headings, *rows = _turned(columns)
    lists = [[Entry(None, [cell]) for cell in cells if cell] for _, *cells in columns]
    if not any(headings):
        if any(_spans(row) for row in rows):
            raise RuleError("What are the numbers in its rows? Head them Roll, Weight or Number.")
        return [Sketch([*chain(*lists)], choices=["With no headings, I took each cell as a row."])]
    are_lists = all(x[1:] and all(y[1 : len(x) + 1]) for x, y in zip(lists, columns, strict=True))
    if are_lists and len(set(map(len, lists))) > 1:
        return [Sketch(each, [heading]) for heading, each in zip(headings, lists, strict=True)]
    return [Sketch([Entry(None, row) for row in rows], headings)]
