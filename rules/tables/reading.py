"""Makes tables of a file or of pasted rows, and says what was chosen or passed over."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from rules.core import limits
from rules.core.errors import RuleError
from rules.core.names import fold, listing, tidy
from rules.core.values import Value, replace
from rules.dice import parse_any, sentences
from rules.documents.grids import read_grids
from rules.documents.text import as_text, stretches
from rules.documents.workbooks import is_workbook
from rules.tables.columns import own_export
from rules.tables.creatures import COUNT_HEADING
from rules.tables.layout import find_tables
from rules.tables.lines import separator_of, unnested
from rules.tables.mending import once_for_each_number, with_digits_joined, without_dates
from rules.tables.numbering import dice_and_rows
from rules.tables.other_tools import exported_tables, from_obsidian, refuse_code
from rules.tables.sketch import DICE, USUAL_SIDES, Doubt, Sketch, too_long
from rules.tables.table import NOTHING, Row, Table, Use, may_be_call, words_of
from rules.tables.titles import names_for

_ALTERNATIVES = re.compile(
    r"\d|\b(?:day|night|male|female|spring|winter|forest|desert|hills|swamp|mountains|minor)\b"
)


class Reading(Value, frozen=True):
    """It is stored while its preview waits."""

    name: str
    tables: list[Table]  # each with the use of its columns that is likeliest
    headings: Sequence[str] = ()  # the lines just above a lone table
    choices: Sequence[str] = ()
    passed_over: Sequence[str] = ()
    problems: Sequence[str] = ()  # of the tables that can't be read
    asks_use: bool = False
    doubt: Doubt | None = None
    as_list: Table | None = None  # what the doubt suggests

    @property
    def is_clean(self) -> bool:
        remarks = self.choices or self.passed_over or self.problems
        return len(self.tables) == 1 and not (remarks or self.asks_use or self.doubt)

    @property
    def is_list_likelier(self) -> bool:
        fits_a_die = self.as_list is not None and len(self.as_list.rows) in USUAL_SIDES
        return self.doubt is Doubt.NUMBERS or (self.doubt is Doubt.TITLE and fits_a_die)

    def only(self, index: int) -> "Reading":
        """Return one of several tables, under the name that was given for them all."""
        table = replace(self.tables[index], name=self.name)
        return Reading(self.name, [table], asks_use=bool(table.columns))


def read_tables(name: str, source: bytes | str, dice: str | None = None) -> Reading:
    """Read every table, or raise RuleError. `dice` may be left out where the text has them."""
    passed_over: list[str] = []
    sketches = _sketches(name, source, passed_over)
    if longer := [each for each in sketches if each.entries[1:]]:
        lone = ("".join(x.entries[0].cells) for x in sketches if len(x.entries) == 1)
        passed_over += (f"the lone row “{text[:40]}”" for text in lone)  # such as "28 Comments"
        sketches = longer
    if not sketches:
        raise RuleError("I found no rows. Write one on each line, like this: 1-3 Goblins")
    if len(sketches) > limits.TABLES:
        raise RuleError(f"That has {len(sketches):,} tables, and you can keep {limits.TABLES}.")
    if len(sketches) == 1:
        (only,) = sketches
        table = _table(name, only, dice, {fold(only.anchor): name})
        asks_use = bool(table.columns) and not only.use
        reading = Reading(name, [table], only.headings, only.choices, passed_over, [], asks_use)
        if not only.otherwise or dice or any(map(DICE.search, only.headings)):
            return reading
        return replace(reading, doubt=only.doubt, as_list=_table(name, only.otherwise, None, {}))
    tables, choices, problems = [], list[str](), []
    names = list(names_for(name, sketches))
    links = {fold(sketch.anchor): each for sketch, each in zip(sketches, names, strict=True)}
    for sketch, each in zip(sketches, names, strict=True):
        try:
            tables.append(_table(each, sketch, dice, links))
            if sketch.doubt is Doubt.TITLE:
                sketch.choices.append(f"I took “{tables[-1].rows[0].text[:40]}” as a row.")
            choices.extend(f"{each}: {choice}" for choice in sketch.choices)
        except RuleError as error:
            problems.append(f"{each}: {str(error).splitlines()[0]}")
    if not tables:
        raise RuleError("\n".join(["None of its tables can be read.", *problems[:10]]))
    return Reading(name, tables, (), choices, passed_over, problems)


def _sketches(name: str, source: bytes | str, passed_over: list[str]) -> list[Sketch]:
    from rules.tables.markup import from_markup  # late, since only the worker needs it

    keeps_lines = True
    if not (isinstance(source, bytes) and is_workbook(source)):
        if (exported := exported_tables(source := as_text(source))) is not None:
            return exported
        if len(source) > limits.TABLES_TEXT:
            raise too_long()
        if own := own_export(source):
            return [own]
        # CSV is taken as it is.
        if not source.startswith('"'):
            typed, source = source, unnested(with_digits_joined(from_markup(from_obsidian(source))))
            keeps_lines = source.count("\n") == len(re.findall(r"\r\n?|\n", typed))
    sketches, room = [], limits.TABLES_LINES
    for grid in read_grids(source, separator_of, passed_over):
        lines = list(islice(grid.lines, room + 1))
        if (room := room - len(lines)) < 0:
            raise too_long()
        lines, dates = without_dates(list(once_for_each_number(lines)))
        found, unused = find_tables(lines, name)
        if unused:
            where = f"{grid.name}, row" if grid.name else "line"
            first = next(tidy(" ".join(x.cells)) for x in lines if x.number == unused[0])
            # A page's lines are not those of the Markdown that is made of it.
            which = (
                stretches((x.number for x in lines), set(unused).__contains__)
                if keeps_lines
                else f"of other text ({len(unused)})"
            )
            passed_over.append(f"{where}{'s' * bool(unused[1:])} {which}, from “{first[:40]}”")
        for sketch in found[:1] if dates else ():
            sketch.choices.append(f"I read dates as the ranges that were typed: {listing(dates)}.")
        for sketch in found:
            sketch.titles += [grid.name] * bool(grid.name)
        sketches += found
    return sketches


def _table(name: str, sketch: Sketch, dice: str | None, links: Mapping[str, str]) -> Table:
    if sketch.problem:
        raise RuleError(sketch.problem)
    refuse_code(sketch)
    if (count := len(sketch.entries)) > limits.TABLE_ROWS:
        raise RuleError(f"A table can have {limits.TABLE_ROWS:,} rows, not {count:,}.")
    if sum(len(cell) for entry in sketch.entries for cell in entry.cells) > limits.TABLE_LENGTH:
        raise RuleError(f"A table can have at most {limits.TABLE_LENGTH:,} characters.")
    dice, rows = dice_and_rows(sketch, dice)
    if empty := [row.span for row in rows if not any(row.cells)]:
        if len(empty) == len(rows):
            raise RuleError("The rows have numbers but no text. Write each like this: 1-3 Goblins")
        sketch.choices.append(f"There is no text for {listing(empty)}, which will show {NOTHING}.")
    rows = [_checked(row, links) for row in rows]
    if not rows[0].more:
        return Table(name=name, dice=dice, rows=tuple(rows))
    columns = (*_distinct(sketch.columns), *[""] * (len(rows[0].cells) - len(sketch.columns)))
    use = sketch.use or _likeliest_use(columns, rows)
    return Table(name=name, dice=dice, rows=tuple(rows), columns=columns, use=use)


def _distinct(headings: Sequence[str]) -> Iterator[str]:
    seen = Counter[str]()
    for heading in (each[: limits.NAME_LENGTH - 3].strip() for each in headings):
        seen[key := fold(words_of(heading))] += 1
        yield f"{heading} {seen[key]}" if key and seen[key] > 1 else heading


def _likeliest_use(columns: Sequence[str], rows: Sequence[Row]) -> Use:
    if not all(columns) or any(COUNT_HEADING.fullmatch(fold(each)) for each in columns):
        return Use.TOGETHER
    if sum(bool(_ALTERNATIVES.search(fold(each))) for each in columns) >= max(2, len(columns) / 3):
        return Use.ALTERNATIVES
    # Lists of short words at equal chances, in which none comes twice, are for making things up.
    words = {x for row in rows for x in row.cells if not re.search(r"\d| .* ", x)}
    is_even = len({row.high - row.low for row in rows}) == 1
    return Use.EACH if is_even and len(words) >= 0.9 * len(rows) * len(columns) else Use.TOGETHER


def _checked(row: Row, links: Mapping[str, str]) -> Row:
    """Return a row whose rolls can be made, and which calls the file's tables by their names."""
    if max(map(len, row.cells)) > limits.ROW_LENGTH:
        raise RuleError(f"Row {row.span} has over {limits.ROW_LENGTH:,} characters.")
    try:
        text, *more = (
            _linked(cell, links) if "[[" in cell or "]]" in cell else cell for cell in row.cells
        )
    except RuleError as error:
        raise RuleError(f"In row {row.span}: {error}") from None
    return replace(row, text=text if any(row.cells) else NOTHING, more=tuple(more))


def _linked(cell: str, links: Mapping[str, str]) -> str:
    pieces = sentences.split(cell, limits.ROW_LENGTH)
    for index in range(1, len(pieces), 2):
        repeats = "".join(re.findall(r"\A\d+x ", pieces[index]))
        if name := links.get(fold(pieces[index].removeprefix(repeats)) or "?"):
            pieces[index] = repeats + name
        elif not may_be_call(pieces[index]):
            parse_any(pieces[index])
    return sentences.join(pieces)


def names_called(table: Table) -> list[str]:
    """Return the rolls in its rows that are names, to be looked up when it is rolled."""
    cells = (cell for row in table.rows for cell in row.cells if "[[" in cell)
    rolls = (roll for cell in cells for roll in sentences.split(cell, limits.ROW_LENGTH)[1::2])
    return [roll for roll in dict.fromkeys(map(tidy, rolls)) if may_be_call(roll)]
