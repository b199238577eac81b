import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules import RuleError
from rules.documents import decode
from rules.documents.grids import SEPARATORS, split
from rules.documents.markdown import plain
from rules.documents.quantities import read_whole
from rules.documents.sheets import read_table, write_rows
from rules.documents.text import as_text
from tests.rules.workbooks import ods, xlsx

HEADINGS = {"unit": "name", "figures": "figures", "men": "figures"}
CELLS = [[("unit", "Pikes"), ("figures", "20")], [("unit", "Bows"), ("figures", "8")]]


@pytest.mark.parametrize(
    "source",
    [
        "Unit,Figures\nPikes,20\nBows,8",
        "My army\n\nUNIT;Figures (now)\nPikes;20\n;\nBows;8\nTotal:;28".encode("utf-16"),
        "| **Unit** | Figures |\n|:-:|--|\n| **Pikes** | 20 |\n| Bows | 8 |",
        "No\tUnit\tFigures\n1\tPikes\t20\n2\tBows\t8\nTotals\t\t28",
        ods(Army=[["My army"], ["Unit", "Figures"], ["Pikes", 20], ["Bows", 8]]),
    ],
    ids=["csv", "untidy", "markdown", "totals beside the names", "ods"],
)
def test_every_form_gives_the_same_cells(source):
    assert [row.cells for row in read_table(source, HEADINGS).rows] == CELLS


def test_each_sheet_and_each_header_has_its_own_columns():
    table = read_table(
        ods(
            Foot=[["Unit", "Men", "Pay"], ["Pikes", 20, 3], ["Men", "Unit"], [8, "Bows"]],
            Notes=[["March at dawn"]],
        ),
        HEADINGS,
    )
    assert [(row.place, dict(row.cells)) for row in table.rows] == [
        ("Foot, row 2", {"unit": "Pikes", "men": "20"}),
        ("Foot, row 4", {"unit": "Bows", "men": "8"}),
    ]
    assert table.passed_over == ["column Pay", "sheet Notes"]


def test_text_with_no_header_is_no_table():
    assert read_table("Pikes, 20", HEADINGS) is None


def test_a_workbook_that_unpacks_to_something_huge_is_refused():
    with pytest.raises(RuleError, match="too big"):
        read_table(ods(Army=[" " * 40_000_000]), HEADINGS)


def test_merged_cells_share_a_value_and_what_is_hidden_or_broken_is_listed():
    army = [["My army"], ["Unit", "Figures"], ["Pikes", 20], ["Bows"], ["Carts", "#REF!"]]
    table = read_table(xlsx(["A1:B1", "B3:B4"], ["Old"], Army=army, Old=army), HEADINGS)
    assert [row.typed for row in table.rows] == [["Pikes", "20"], ["Bows", "20"], ["Carts", ""]]
    assert table.passed_over == ["#REF! (Army, row 5)", "hidden sheet Old", "Row 1"]


def test_merged_cells_of_an_ods_share_a_value():
    gap = '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
    pikes = (
        '<table:table-row><table:table-cell table:number-columns-repeated="2"/>'
        '<table:table-cell office:value-type="string"><text:p>Pikes</text:p></table:table-cell>'
        '<table:table-cell table:number-rows-spanned="2" office:value-type="float" '
        'office:value="20"/></table:table-row>'
    )
    book = ods(Notes=[["Dawn"]], Army=[["", "", "Unit", "Men"], gap, pikes, ["", "", "Bows"]])
    assert [row.typed[2:] for row in read_table(book, HEADINGS).rows] == [
        ["Pikes", "20"],
        ["Bows", "20"],
    ]


def test_an_open_quote_spoils_only_its_own_row():
    table = read_table('Unit,Figures\n"Pikes,20\nBows,8', HEADINGS)
    assert [row.problem for row in table.rows] == ["A quote is left open.", ""]


def test_text_is_not_taken_for_a_picture_by_its_first_letters():
    assert decode(b"RIFFRAFF: AC 9") == "RIFFRAFF: AC 9"
    with pytest.raises(RuleError, match="picture"):
        decode(b"RIFF\x24\0\0\0WEBP")


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("**Orc** chief", "Orc chief"),
        ('[Elf](/a_(b) "Elf (c)") (1d4)', "Elf (1d4)"),
        ("Rain<br>and &amp; <b>fog</b>", "Rain and & fog"),
        *[(text, text) for text in ("*", "2d6*10 or 1d4*5", "[[1d4]] bats", "<name> waits")],
    ],
)
def test_markdown_gives_the_words_that_it_shows(markdown, shown):
    assert plain(markdown) == shown


@given(st.integers(0, 10**8), st.sampled_from(["", ",", ".", " ", "\xa0", "'"]))
def test_a_whole_number_is_read_with_any_thousands_mark(number, mark):
    text = f"{number:,}".replace(",", mark)
    if re.fullmatch(r"\d+\.000", text):
        with pytest.raises(RuleError, match="without the point"):
            read_whole(text)
    else:
        assert read_whole(text) == number


CELL = st.text("ab1 é,;\t|\"'=*_`[<&\\-", max_size=6).map(lambda text: " ".join(f"x{text}".split()))
ROWS = st.lists(st.lists(CELL, min_size=2, max_size=2), min_size=1, max_size=5)


def saved_as(form, rows):
    if form == "xlsx":
        return xlsx(Army=rows)
    if form == "markdown":
        lines = [" | ".join(re.sub(r"[^\w ]", r"\\\g<0>", cell) for cell in row) for row in rows]
        return "\n".join(f"| {line} |" for line in [lines[0], "-|-", *lines[1:]])
    text = io.StringIO()
    csv.writer(text, delimiter=form).writerows(rows)
    return text.getvalue().encode("utf-16")


@given(ROWS, st.sampled_from([*SEPARATORS, "markdown", "xlsx"]))
def test_any_cells_are_read_back_from_every_form(rows, form):
    table = read_table(saved_as(form, [["Unit", "Figures"], *rows]), HEADINGS)
    assert [row.typed for row in table.rows] == rows


@given(st.lists(CELL.map(lambda text: text[1:].strip() or "Total") | st.just("```"), min_size=1))
def test_what_is_written_is_read_back(names):
    table = read_table(write_rows([["Unit"], *([name] for name in names)]), HEADINGS)
    assert [row.cells[0][1] for row in table.rows] == names


@given(st.text('ab,;|"\n ', max_size=40), st.sampled_from(["", *SEPARATORS]))
def test_no_letter_of_any_text_is_lost_or_moved(text, separator):
    cells = "".join(cell for line in split(text, separator) for cell in line.cells)
    assert re.findall("[ab]", cells) == re.findall("[ab]", text)


def test_colors_are_no_part_of_a_text():
    assert as_text(b"\x1b[1;31mBite.\x1b[0m +4") == "Bite. +4"
