"""Random tables as people and other tools keep them. All the rows are our own."""

import json
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from rules import RuleError
from rules.core import limits
from rules.tables import Doubt, Row, Table, Use, read_tables
from tests.rules.test_tables import read_table
from tests.rules.workbooks import xlsx


def read(text, dice=None):
    table = read_table("weather", text, dice)
    assert read_table("weather", table.as_csv()) == table
    return table.dice, [(row.low, row.high, *row.cells) for row in table.rows]


@pytest.mark.parametrize(
    "text",
    [
        "```text\n1-3 Rain, heavy\n4 Fog\n5-6 Sun\n```",
        "Weather\r\n\r\nd6 Result\r\n1–3. Rain, heavy\r\n4) Fog\r\n5 — 6: Sun\r\n",
        "3 or less Rain, heavy\n4 - Fog\n5+ Sun\n# d6",
        "01-03 Rain,\nheavy\n04 Fog\n05-06 Sun",
        "# Sky\n| d6 | Sky |\n|:-:|---|\n| **1-3** | Rain, heavy |\n| 4 | Fog |\n| 5-6 | Sun |",
        'Roll,Result\n1-3,"Rain, heavy"\n,\n4,Fog\n5-6,Sun',
        "sep=;\nTitle;;\n;1-3;Rain, heavy\n;4.0;Fog\n;5-6;Sun",
        "\ufeff1-3\tRain, heavy\n4\tFog\n5-6\tSun",
        'From,To,Result\n1,3,"Rain, heavy"\n4,4,Fog\n5,6,Sun',
        "Result;Roll\nSun;5-6\nFog;4\nRain, heavy;1-3",
        "d6 / Sky\n1–3 / Rain, heavy\n4 / Fog\n5–6 / Sun",
        "1‒3 Rain, heavy\n4 Fog\n5~6 Sun",
    ],
)
def test_every_layout_gives_the_same_rows(text):
    dice, rows = read(text)
    assert dice in ("1d6", "d6")
    assert rows == [(1, 3, "Rain, heavy"), (4, 4, "Fog"), (5, 6, "Sun")]


@pytest.mark.parametrize(
    "text",
    [
        "2d4 wolves\nRain, heavy\nFog",
        "Weather\n\n2d4 wolves\n\nRain, heavy\nFog\n",
        "In the hills\n- 2d4 wolves\n- Rain, heavy\n- Fog",
        'Result,\n2d4 wolves,\n"Rain, heavy",\nFog,',
        "| Sky |\n|---|\n| 2d4 wolves |\n| Rain, heavy |\n| Fog |",
    ],
)
def test_a_plain_list_has_equal_chances(text):
    assert read(text) == ("1d3", [(1, 1, "2d4 wolves"), (2, 2, "Rain, heavy"), (3, 3, "Fog")])


@pytest.mark.parametrize(
    ("text", "dice", "last"),
    [
        ("01–95 a\n96-00 b", "1d100", (96, 100, "b")),
        ("01-99 a\n00 b", "1d100", (100, 100, "b")),
        ("01-08 a\n09-00 b", "1d100", (9, 100, "b")),
        ("1-8 a\n9-0 b", "1d10", (9, 10, "b")),
        ("2 or less a\n3-11 b\n12+ c", "2d6", (12, 12, "c")),
        ("3-9 a\n10-18 b", "3d6", (10, 18, "b")),
        ("Wilds (2d10)\n2-10 a\n11-20 b", "2d10", (11, 20, "b")),
        ("1,1\n2,2", "1d2", (2, 2, "2")),
        ("11-36 a\n41-66 b", "d66", (41, 66, "b")),
        ("1d8+1d12 Result\n2-10 a\n11-20 b", "1d8+1d12", (11, 20, "b")),
    ],
)
def test_the_dice_follow_from_the_rows(text, dice, last):
    found, rows = read(text)
    assert (found, rows[-1]) == (dice, last)


def test_sixty_six_rows_are_not_a_d66():
    table = read_table("t", "\n".join(f"Thing {n}" for n in range(66)))
    assert list(table.chances().values()) == [Fraction(1, 66)] * 66


@pytest.mark.parametrize(
    ("text", "dice", "cause"),
    [
        ("2-10 a\n11-20 b", None, "Which dice"),
        ("1-3 a\n4-6 b\n7+ c", None, "Which dice"),
        ("1-2 a\n5-6 b", None, "no row for 3-4"),
        ("1-3 a\n2-6 b", None, "1-3 and 2-6"),
        ("d2 Sky d4 Wind\n1 Rain and a\n2 Fog 1 gale", None, "have run together"),
        ("1 A\n2 B\n3 C\n3 D\n4 E", None, "3 and 3"),
        ("1-4 a\n4-6 b", None, "1-4 and 4-6"),
        ("2-6 a", "1d8", "no row for 1, 7-8"),
        ("1,a\n05-Mar,b\n6,c", None, "is a date"),
        ("1 a\n3-2 b", None, "backwards"),
        ("1,a\nl,b\n2,c", None, "can't read “l”"),
        ('[{"roll": 1, "result": "Rain"}]', None, "not a table as Foundry"),
        ("Sky,Weight\nRain,lots\nFog,1", None, "no number"),
        ("Rain\nFog", "2d6", "11 totals"),
        ("Rain\n[[2d6r1]]", None, "In row 2"),
        ("Rain\n[[2d6", None, "In row 2"),
        ("1-6 a", "pbta", "one number"),
        ("1-6 a", "1d6!", "explode"),
        ("Rain, Fog, Sun", None, "only one row"),
        ("Sky,Weight\nRain,\nFog,1", None, "“Rain” has the weight “”"),
        ("table:\n  - roll: 1\n    result: Rain\n  - roll: 2", None, "a program's data"),
        ('const sky = [\n  "Rain",\n  "Fog",\n];', None, "a program's data"),
        ("d2\n1 Rain\n2 Fog for\n30 feet", None, "Row 30 is past the end"),
        ("d2+1 Skies\n1 Rain\n2 Fog\n3 Sun", None, "Which dice"),
        ("Rain\t75\nFog\t50", None, "What are the numbers"),
        ("2d6\n23-56-89-1112\nRainFogHailSunSnow", None, "11 totals"),
        (
            "1. Rain that 3. Hail as big\nsoaks you. as eggs.\n2. Fog 4. Sun",
            None,
            "have run together",
        ),
        ("01-07 Rain\n08-09 1d3 imps\n11-12 Fog", None, "no row for 10"),
        (".. entry::\n  :min: 1\n  :max: 2\n\n  Rain", None, "a program's data"),
        ("1-3\n4\n5-6", None, "no text"),
        (" \n", None, "no rows"),
        pytest.param("a\n" * (limits.TABLE_ROWS + 1), None, "1,000 rows", id="too many"),
    ],
)
def test_a_fault_is_named(text, dice, cause):
    with pytest.raises(RuleError, match=cause):
        read_table("weather", text, dice)


SKY = [(1, 3, "Rain"), (4, 4, "Fog"), (5, 5, "Hail"), (6, 6, "Sun")]
FOUNDRY = {
    "name": "Sky",
    "formula": "1d6",
    "results": [{"range": [low, high], "text": f"<p>{x}</p>"} for low, high, x in reversed(SKY)],
}
FORMS = {
    "halves": "|d6|Sky|d6|Sky|\n|-|-|-|-|\n|1-3|Rain|5|Hail|\n|4|Fog|6|Sun|",
    "uneven halves": "1-3,Rain,,6,Sun\n4,Fog,,,\n5,Hail",
    "across": "1-3\tRain\t4\tFog\n5\tHail\t6\tSun",
    "from a PDF": "d6 Sky d6 Sky\n1-3 Rain 5 Hail\n4 Fog 6 Sun",
    "a cell to a line": "1-3\nRain\n4\nFog\n5\nHail\n6\nSun",
    "run together": "D6Sky\n1-3Rain\n4Fog\n5-Hail\n6- Sun",
    "numbers on top": "|d6|1-3|4|5|6|\n|-|-|-|-|-|\n|Sky|Rain|Fog|Hail|Sun|",
    "ends after the text": "Rain;1;3\nFog;4;4\nHail;5;5\nSun;6;6",
    "listed numbers": "1,2,3 Rain\n4 Fog\n5 Hail\n6 Sun",
    "bullets": "- **1-3:** Rain\n- **4:** Fog\n- **5:** Hail\n- **6:** Sun",
    "HTML": "<table><tr><th>d6<th>Sky<tr><td>1-3<td><b>Rain</b>\n<tr><td>4<td>Fog</td></tr>"
    "<tr><td>5<td>Hail<tr><td>6<td>Sun</table>",
    "HTML, with wide cells": '<table><tr><th colspan="2">d6<th>Sky'
    + "".join(f"<tr><td>{a}-{b}<td><td>{x}" for a, b, x in SKY),
    "workbook": xlsx(Sky=[["d6", "Sky"], ["1-3", "Rain"], [4, "Fog"], [5, "Hail"], [6, "Sun"]]),
    "Foundry": json.dumps(FOUNDRY),
    "Foundry's YAML": "formula: 1d6\nresults:\n"
    + "".join(f"  - range: [{low}, {high}]\n    description: {x}\n" for low, high, x in SKY),
    "Roll20": "!import-table --Sky --show\n"
    + "".join(f"!import-table-item --Sky --{x} --{b - a + 1} --\n" for a, b, x in SKY),
    "Roll20's JSON": json.dumps(
        {"name": "Sky", "items": {x: {"name": x, "weight": b - a + 1} for a, b, x in SKY}}
    ),
    "Obsidian": "---\ntags: [sky]\n---\n| `dice: d6` | Sky |\n|--|--|\n| 1-3 | [[Rain]] |\n"
    "| 4 | [[a/Mist.md\\|Fog]] |\n| 5 | [[Ice#Hail]] |\n| 6 | Sun |\n^sky",
}


@pytest.mark.parametrize("form", FORMS)
def test_a_clean_table_is_the_same_in_every_form(form):
    assert read(FORMS[form])[1] == SKY
    assert read_tables("weather", FORMS[form]).is_clean


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("Sky,Weight\nRain,3\nFog,1\nHail,1\nSun,1", "column Weight"),
        ("#,Sky,Weight\n1,Rain,3\n2,Fog,1\n3,Hail,1\n4,Sun,1\n5,Frogs,0", "weight of 0"),
        ("Sky,Weight\nRain,3\nFog,1\nHail,1\nSun,1.000E+00\nTotal,6", "row of totals"),
        ("1-3 Rain\n4 Fog\n5 Hail\n6 Sun\n\nThanks!\n\n28 Comments", "lines 6-8, from “Thanks!”"),
        ("1-3 | Rain |\n4 | Fog |\n5 | Hail |\n6 | Sun |\nhttps://example.com", "line 5"),
        (f"{'Go on. ' * 15}Check on 1d4.\n1-3 Rain\n4 Fog\n5 Hail\n6 Sun", "heading has 1d4"),
        (f"{FORMS['halves']}\n\n```statblock\nhp: 2d8\n- 9\n- 12\n```", "line 6"),
        ("d6 Sky\n1-3 Rain\n4 Fog\nPage 9\nd6 Sky\n5 Hail\n6 Sun", "lines 4-5"),
        ("Skies,1999,,,\nSky,Weight,,,\nRain,3\nFog,1\nHail,1\nSun,1", "column Weight"),
        ("Sky 1-3 Rain 4 Fog 5 Hail 6 Sun", "parted line 1"),
        ("Check on 1d8 each hour\n1-3 Rain\n4 Fog\n5 Hail\n6 Sun", "took 1d6"),
        ("d4 Sky\n1-3 Rain\n4 Fog\n5 Hail\n6 Sun", "only a modifier reaches 5, 6"),
        ("1-3 Rain\n4 Fog\n5 Hail\n6 Sun\nFrom an almanac", "line 5"),
        ("1-3 Rain\n4 Fog\n\n## Page two\n5 Hail\n6 Sun", "line 4"),
    ],
)
def test_what_was_chosen_or_passed_over_is_said(text, remark):
    reading = read_tables("weather", text)
    assert read(text)[1] == SKY and not reading.is_clean
    assert remark in " ".join([*reading.choices, *reading.passed_over])


def test_a_row_can_run_over_several_lines():
    reading = read_tables("t", "1. Rain\nIt pours.\n2. Fog\nIt clings.")
    assert [row.text for row in reading.tables[0].rows] == ["Rain It pours.", "Fog It clings."]
    assert len(reading.choices) == 2


def test_a_wrapped_line_can_open_with_a_number():
    assert read("1 Fog for\n30 feet\n2 Rain")[1] == [(1, 1, "Fog for 30 feet"), (2, 2, "Rain")]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1 Rain:\n  1. Cold\n  2. Warm\n2 Fog", ["Rain: 1. Cold 2. Warm", "Fog"]),
        ("- Rain\n  - cold\n- Fog", ["Rain - cold", "Fog"]),
        ("d2Beast\n11d6 rats\n22d4 bats", ["1d6 rats", "2d4 bats"]),
        ("1 Rain for 2 days 2 Fog 3 Sun", ["Rain for 2 days", "Fog", "Sun"]),
        ("Kind,d4,Sky\nWet,1,Rain\nWet,2,Fog\nDry,3,Sun\nDry,4,Ice", ["Wet", "Wet", "Dry", "Dry"]),
        ("1-3 Rain 4 Fog and 2 Imps 5 Hail 6 Sun", ["Rain", "Fog and 2 Imps", "Hail", "Sun"]),
        ("1. A:\n  1. B\n  2. C\n2. D:\n  1. E\n  2. F", ["A: 1. B 2. C", "D: 1. E 2. F"]),
        ("1 Rain, see below 2 Fog 3 Sun", ["Rain, see below", "Fog", "Sun"]),
        ("|d4|Sky|\n|-|-|\n|Under 3|Rain|\n|Over 2|Fog|", ["Rain", "Fog"]),
        ("- 1 ogre\n- 2 wolves\n- Rain", ["1 ogre", "2 wolves", "Rain"]),
        ("- 1-4 imps\n- 2-8 bats", ["1-4 imps", "2-8 bats"]),
        ("Wolves (1d4)\nRain\nFog\nSun\n\nHail", ["Wolves (1d4)", "Rain", "Fog", "Sun", "Hail"]),
        ("1 Rain\n2 Fog\n3\n4 Sun", ["Rain", "Fog", "—", "Sun"]),
        ("1-1st\n2-1st\n3-2nd\n4-Last", ["1st", "1st", "2nd", "Last"]),
        ("1rain\n2fog", ["rain", "fog"]),
        ("30 Skies\n\n  1. Rain\n  2. Fog", ["Rain", "Fog"]),
    ],
)
def test_what_is_nested_or_run_together_keeps_to_its_row(text, rows):
    assert [row.text for row in read_table("t", text).rows] == rows


def test_a_first_column_can_name_tables_of_weights():
    text = "Land,Chance,Beast\nFen,75,Newt\nFen,25,Orc\nHill,50,Orc\nHill,50,Elk"
    assert [(x.name, x.dice) for x in read_tables("t", text).tables] == [
        ("t Fen", "1d100"),
        ("t Hill", "1d100"),
    ]


def test_cells_are_as_written():
    rows = "| 2dF | Omen |\n|--|--|\n| -2 | a \\| b |\n| -1 to 0 | **Orc** chief |\n| 1,2 | * |"
    assert read(rows) == ("2df", [(-2, -2, "a | b"), (-1, 0, "Orc chief"), (1, 2, "*")])


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("3 goblins\n2 wolves\n1 ogre", Doubt.NUMBERS),
        ("1 ogre\n2 dire wolves\n3 goblins", Doubt.NUMBERS),
        ("Rain\n---\nFog\nSun", Doubt.HEADINGS),
        ("Hills\n\nRain\nFog", Doubt.HEADINGS),
    ],
)
def test_lines_that_could_all_be_rows_are_asked_about(text, doubt):
    reading = read_tables("t", text)
    assert reading.doubt is doubt
    lines = [line for line in text.splitlines() if line.strip("-")]
    assert [row.text for row in reading.as_list.rows] == lines


@pytest.mark.parametrize(
    ("text", "use"),
    [
        ("d2,Monster,No.,Page\n1,Ogre,1,1\n2,Rat,2,2", Use.TOGETHER),
        ("d2,Gem,Looks\n1,Jet,As black as a well\n2,Opal,Like oil on water", Use.TOGETHER),
        ("d3,Beast,Danger\n1-2,Wolf,Low\n3,Bear,High", Use.TOGETHER),
        ("d2,Level 1,Level 2\n1,Rat,Orc\n2,Bat,Ogre", Use.ALTERNATIVES),
        ("d2,Adjective,Noun\n1,Old,Keep\n2,Red,Tower", Use.EACH),
    ],
)
def test_columns_keep_their_headings_and_have_a_likeliest_use(text, use):
    reading = read_tables("t", text)
    assert reading.asks_use and reading.tables[0].use is use
    assert list(reading.tables[0].columns) == text.partition("\n")[0].split(",")[1:]


@pytest.mark.parametrize(
    "source",
    [
        "# Moor\n\nIt is wet.\n\n|d2|Sky|\n|-|-|\n|1|Rain|\n|2|Fog|\n\n"
        "|d3|Wind|\n|-|-|\n|1-2|Calm|\n|3|Gale|",
        "Sky\n1 Rain\n2 Fog\nWind\n1-2 Calm\n3 Gale",
        "d2,Sky,d3,Wind\n1,Rain,1-2,Calm\n2,Fog,3,Gale",
        "Sky:\n- Rain\n- Fog\nWind:\n- Calm\n- Calm\n- Gale",
        "## Sky\nRain\nFog\n## Wind\nCalm\nCalm\nGale",
        "Table,Roll,Result\nSky,1,Rain\nSky,2,Fog\nWind,1-2,Calm\nWind,3,Gale",
        "Sky, Wind\nRain,Calm\nFog,Calm\n,Gale",
        xlsx(Sky=[[1, "Rain"], [2, "Fog"]], Wind=[["1-2", "Calm"], [3, "Gale"]]),
    ],
    ids=[
        "note",
        "lines",
        "side by side",
        "bullets",
        "headings",
        "named in a column",
        "lists",
        "sheets",
    ],
)
def test_several_tables_are_named_by_their_headings(source):
    assert {each.name: each.chances() for each in read_tables("moor", source).tables} == {
        "moor Sky": {"Rain": Fraction(1, 2), "Fog": Fraction(1, 2)},
        "moor Wind": {"Calm": Fraction(2, 3), "Gale": Fraction(1, 3)},
    }


def test_each_column_of_numbers_is_a_table():
    text = "Hills,Fens,Monster\n1-4,—,Wolf\n5-6,1-2,Orc\n—,3-6,Newt"
    assert {each.name: list(each.chances()) for each in read_tables("t", text).tables} == {
        "t Hills": ["Wolf", "Orc"],
        "t Fens": ["Orc", "Newt"],
    }


def test_a_table_can_follow_one_that_ends_in_00():
    tables = read_tables("t", "01-99 Rain\n00 Fog\nWind\n1 Calm\n2 Gale").tables
    assert [each.dice for each in tables] == ["1d100", "1d2"]


def test_a_bad_table_loses_only_itself():
    reading = read_tables("t", "Sky\n1 Rain\n2 Fog\nWind\n1 Calm\n3 Gale")
    assert [each.name for each in reading.tables] == ["t Sky"]
    assert reading.problems == ["t Wind: With 1d3, there is no row for 2."]


def test_a_notes_rolls_and_links_become_mettles():
    note = (
        "|dice: d2|Day|\n|-|-|\n|1|`dice: 1d4|avg` [[Bats]]|\n|2|`dice: 2[[Moor#^w]]`|\n\n"
        "|dice: d2|Wind|\n|-|-|\n|1|Calm|\n|2|Gale|\n^w"
    )
    day, _ = read_tables("moor", note).tables
    assert [row.text for row in day.rows] == ["[[1d4]] Bats", "[[2x moor Wind]]"]


def test_foundrys_rolls_and_links_become_mettles():
    results = [
        {"range": [1, 1], "text": "[[/r 1d4 # bats]] @UUID[Actor.x]{Bats}, [[/save dex 12]]"},
        {"range": [2, 2], "text": "Wind", "documentCollection": "RollTable"},
        {"range": [2, 2], "text": "Rain"},
        {"range": [3, 3], "text": ""},
    ]
    table = read_table("t", json.dumps({"results": results}))
    assert list(table.chances()) == ["[[1d4]] Bats, dex 12 save", "[[Wind]]; Rain", "—"]


TEXT = st.text("ab1 ,;|\"'=*-#`<^:", max_size=8).map(lambda text: " ".join(text.split()) or "x")


@st.composite
def tables(draw):
    width, low, rows = draw(st.integers(1, 3)), draw(st.integers(-2, 2)), []
    for size in draw(st.lists(st.integers(1, 3), min_size=2, max_size=5)):
        text, *more = (draw(TEXT) for _ in range(width))
        start = rows[-1].high + 1 if rows else low
        rows.append(Row(start, start + size - 1, text, tuple(more)))
    dice = f"1d{rows[-1].high - low + 1}{low - 1:+}"
    if width == 1:
        return Table("t", dice, tuple(rows))
    columns = draw(st.permutations(["", "d6", "Weight", "1-2", "=A, b"]))[:width]
    return Table("t", dice, tuple(rows), tuple(columns), draw(st.sampled_from(Use)))


@given(tables())
@example(Table("t", "1d2-2", (Row(-1, -1, "|"), Row(0, 0, ";1;"))))
def test_an_export_imports_unchanged_and_at_once(table):
    reading = read_tables("t", table.as_csv().encode("utf-8-sig"))
    assert reading.tables == [table] and reading.is_clean


PIECES = [
    *'|,;\t\n\n\n"*—:',
    "1",
    "2",
    "3-4",
    "d4",
    " ",
    "Rat",
    "a",
    "- ",
    "# ",
    "--",
    "^a",
    "Weight",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_refused_or_gives_tables_that_can_be_rolled(text):
    with suppress(RuleError):
        for table in read_tables("t", text).tables:
            assert sum(table.chances().values()) == 1


def rows_of(source):
    return [
        [(row.span, *row.cells) for row in each.rows] for each in read_tables("t", source).tables
    ]


AS_COPIED = {
    "numbers last": "Rain   01-03\nFog   04\nHail   05\nSun   06",
    "across the page": "1-3 Rain 4 Fog\n5 Hail 6 Sun",
    "in a sentence": "Sky (d6): 1-3 Rain, 4 Fog, 5 Hail, 6 Sun",
    "from high to low": "Roll d6:\n- 5+: Sun\n- 4: Fog\n- 3-: Rain",
    "with a page's foot": "d6 Sky\n1-3 Rain\n4 Fog\n12\nCHAPTER TWO\nd6 Sky\n5 Hail\n6 Sun",
    "lone bars": "d6\n| Sky\n|\n1-3\n| Rain\n|\n4\n| Fog\n|\n5\n| Hail\n|\n6\n| Sun",
    "notes under it": "1-3 Rain\n4 Fog\n5 Hail\n6 Sun\n  - Rain is wet.\n  - Fog is not.",
    "a callout": "> > [!tip|wide] `dice: d6`\n> >\n> > 1-3 Rain\n> > 4 Fog\n> > 5 Hail\n> > 6 Sun",
    "a number below": "1-3: Rain\n4: Fog\n5: Hail\n6: Sun\n\n6 is rare here.",
    "a page": "<html><nav><li>Home</nav><p>1-3 Rain<br>4 Fog</p><ol start=5><li>Hail<li>Sun</ol>",
    "MediaWiki": "{|\n! d6 !! Sky\n|-\n| 1-3 || [[Wet|Rain]]\n|-\n| 4\n| '''Fog'''\n|-\n"
    "| 5 || Hail\n|-\n| 6 || Sun\n|}",
    "BBCode": "[table]" + "".join(f"[tr][td]{a}-{b}[td]{x}" for a, b, x in SKY) + "[/table]",
    "LaTeX": "\\begin{tabular}{ll}\n" + "".join(f"{a}--{b} & {x} \\\\\n" for a, b, x in SKY),
    "a box": "┌──┬──┐\n" + "".join(f"│{a}-{b}│{x}│\n" for a, b, x in SKY) + "└──┴──┘",
    "fractions": "Sky,Chance\nRain,0.5\nFog,1/6\nHail,1/6\nSun,1 in 6",
    "a dash in the corner": "- | Sky\n1-3 | Rain\n4 | Fog\n5 | Hail\n6 | Sun",
    "dates": "d6,Sky\n3-Jan,Rain\n4,Fog\n5,Hail\n6,Sun",
    "a workbook's dates": xlsx(Sky=[["2024-03-01", "Rain"], [4, "Fog"], [5, "Hail"], [6, "Sun"]]),
}


@pytest.mark.parametrize("form", AS_COPIED)
def test_a_table_is_found_however_it_was_copied(form):
    table = read_table("t", AS_COPIED[form])
    texts = [table.row_at(total).text for total in range(1, 7)]
    hail = "Sun" if form == "from high to low" else "Hail"
    assert texts == ["Rain", "Rain", "Rain", "Fog", hail, "Sun"]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1 -ish\n2 -ling\n3 -wick", ["-ish", "-ling", "-wick"]),
        ("1-Rain\n2-2 imps\n3-Fog", ["Rain", "2 imps", "Fog"]),
        ("1 -2 to hit\n2 Fog\n3 -1 to save", ["-2 to hit", "Fog", "-1 to save"]),
        ("1-14calm\n15-171d4 imps\n18-202d6 bats", ["calm", "1d4 imps", "2d6 bats"]),
        ("1 Gain 1 XP\n2 Gain 2 XP\n3 Gain 3 XP", ["Gain 1 XP", "Gain 2 XP", "Gain 3 XP"]),
        ("1-4 Rain\n5 Imp:\n1-3 Red\n4 Blue\n6 Sun", ["Rain", "Imp: 1-3 Red 4 Blue", "Sun"]),
        ("## 1. Rain\nIt pours.\n## 2. Fog\nIt clings.", ["Rain It pours.", "Fog It clings."]),
        ("1\nA\nb\nc\n2\nD\ne\nf\n3\nG\n4\nH", ["A b c", "D e f", "G", "H"]),
        ("1\n3 imps\n2\n3 orcs", ["3 imps", "3 orcs"]),
        ("| Rain\n| Fog\n| Hail", ["Rain", "Fog", "Hail"]),
        ("1,a\n2,\n3,c", ["a", "—", "c"]),
        ("|d4|Sky|\n|-|-|\n|1, 3|Rain|\n|2 & 4|Fog|", ["Rain", "Fog", "Rain", "Fog"]),
        ("Skies\n\nI like these.\n\nRain\nFog\nSun\nHail\n\nBye", ["Rain", "Fog", "Sun", "Hail"]),
    ],
)
def test_a_line_is_read_by_the_rows_around_it(text, rows):
    assert [row.text for row in read_table("t", text).rows] == rows


@pytest.mark.parametrize(
    "text",
    [
        "d4  Beast  No.\n1   Imp    2\n2   Elk    3\n3   Bat    1\n4   Ox     5",
        "d4\nBeast\nNo.\n1\nImp\n2\n2\nElk\n3\n3\nBat\n1\n4\nOx\n5\nThat is all.",
        "d4BeastNo.\n1Imp2\n2Elk3\n3Bat1\n4Oxen5",
    ],
    ids=["lined up", "a cell to a line", "run together"],
)
def test_plain_lines_can_have_columns(text):
    table = read_table("t", text)
    assert table.columns == ("Beast", "No.")
    assert [row.more for row in table.rows] == [("2",), ("3",), ("1",), ("5",)]


@pytest.mark.parametrize(
    "text",
    [
        "d4 Sky d4 Wind\n1 Rain 1 Calm\n2 Fog 2 Gust\n3 Hail 3 Gale\n4 Sun 4 Storm",
        "d4 Sky\nRain\nFog\nHail\nSun\n\nWind (d4)\nCalm\nGust\nGale\nStorm",
        "|d4|Sky|\n|-|-|\n|1|Rain|\n|2|Fog|\n|3|Hail|\n|4|Sun|\n\n"
        "|Wind|\n|-|\n|Calm|\n|Gust|\n|Gale|\n|Storm|",
        "Sky\n  Rain\n  Fog\n  Hail\n  Sun\nWind\n  Calm\n  Gust\n  Gale\n  Storm",
        "Sky|1|Rain\n2|Fog\n3|Hail\n4|Sun\nWind|1|Calm\n2|Gust\n3|Gale\n4|Storm",
        "Sky,,Wind,\nd4,Result,d4,Result\n1,Rain,1,Calm\n2,Fog,2,Gust\n3,Hail,3,Gale\n4,Sun,4,Storm",
        "## Sky\n- Cap (d6)\n\nRoll d4:\n1. Rain\n2. Fog\n3. Hail\n4. Sun\n\n* A note.\n"
        "Wind Table\nIt may change daily\nThen roll d4:\n1. Calm\n2. Gust\n3. Gale\n4. Storm",
    ],
)
def test_tables_are_told_apart_and_named(text):
    assert {x.name: list(x.chances()) for x in read_tables("t", text).tables} == {
        "t Sky": ["Rain", "Fog", "Hail", "Sun"],
        "t Wind": ["Calm", "Gust", "Gale", "Storm"],
    }


def test_like_tables_are_named_by_their_sections():
    text = "".join(f"# {x}\n## {y}\n1 A\n2 B\n## Wind\n1 A\n2 B\n" for x, y in ["FS", "HS"])
    names = [each.name for each in read_tables("t", text).tables]
    assert names == ["t F S", "t F Wind", "t H S", "t H Wind"]


PAIRS = [(tens, units) for tens in range(1, 7) for units in range(1, 7)]


@pytest.mark.parametrize(
    "text",
    [
        ",1,2,3,4,5,6" + "".join(f"\n{a}" * (b == 1) + f",x{a}{b}" for a, b in PAIRS),
        "d6,d6,Thing\n" + "".join(f"{a if b == 1 else ''},{b},x{a}{b}\n" for a, b in PAIRS),
        "".join(f"{a}-{b} x{a}{b}\n" for a, b in PAIRS),
        "".join(f"{a}{b} x{a}{b} {a + 3}{b} x{a + 3}{b}\n" for a, b in PAIRS[:18]),
    ],
    ids=["square", "two columns", "two faces", "halves"],
)
def test_a_d66_has_many_layouts(text):
    assert read(text) == ("d66", [(10 * a + b, 10 * a + b, f"x{a}{b}") for a, b in PAIRS])


@pytest.mark.parametrize(
    ("text", "dice"),
    [
        ("Roll d20 and add your level.\n2-10 a\n11-25 b", "d20"),
        ("Roll 3d, add your margin.\n4-10 a\n11-30 b", "3d6"),
        ("Lasts 1d10+4 rounds. Roll 1d4\n1-2 a\n3-4 b", "1d4"),
        ("01-50 a\n51-100 b\n101 c\n102 d", "1d100"),
        ("2d4Beast\n21 Imp\n32d6 Rats\n4-8Bats", "2d4"),
        ("0-50 a\n51-00 b", "1d100"),
        ("111-366 a\n411-666 b", "1d6*100+1d6*10+1d6"),
    ],
)
def test_dice_are_found_in_the_words_above(text, dice):
    assert read_table("t", text).dice == dice


def test_a_count_that_became_a_date_is_a_range_again():
    sheet = [["d2", "Beast", "No."], [1, "Imp", "2024-02-08"], [2, "Elk", "2024-06-01"]]
    assert rows_of(xlsx(Moor=sheet)) == [[("1", "Imp", "2-8"), ("2", "Elk", "1-6")]]


def test_chances_that_rise_to_one_are_running_totals():
    table = read_table("t", "Sky,Chance\nRain,.5\nFog,.6\nHail,.7\nSun,1")
    assert list(table.chances().values()) == [Fraction(each, 10) for each in (5, 1, 1, 3)]


def test_a_weight_may_be_in_pounds():
    priced = read_tables("t", "Item,Cost,Weight\nRope,1,10\nLamp,5,2")
    assert priced.tables[0].dice == "1d2" and "what things weigh" in priced.choices[0]
    bare = read_tables("t", "Item,Weight\nRope,10\nLamp,2")
    assert bare.doubt is Doubt.WEIGHTS
    assert (bare.tables[0].dice, bare.as_list.rows[0].cells) == ("1d12", ("Rope", "10"))


def test_foundry_draws_every_result_that_has_the_total():
    results = [{"range": [1, 4], "text": "Rain"}, {"range": [2, 2], "text": "Wind"}]
    compendium = "\n".join(json.dumps({"name": x, "results": results}) for x in "AB")
    assert rows_of(compendium) == [[("1", "Rain"), ("2", "Rain; Wind"), ("3-4", "Rain")]] * 2


def test_an_empty_column_parts_two_tables():
    text = """| Score | Bonus | | Total roll | News |
|---|---|---|---|---|
| 3-8 | -1 | | 2-6 | None |
| 9-12 | 0 | | 7-10 | A hint |
| 13-18 | +1 | | 11-12 | The truth |"""
    scores, news = read_tables("news", text).tables
    assert (scores.dice, news.dice, news.columns) == ("3d6", "2d6", ())
    assert [row.text for row in news.rows] == ["None", "A hint", "The truth"]


def test_the_end_of_a_table_is_refused_for_its_gap():
    with pytest.raises(RuleError, match="no row for 1-95"):
        read_tables("storms", "## Storms (d100)\n- 96-98: Gale\n- 99-100: Hurricane")


def test_a_modifier_in_a_heading_is_not_passed_over():
    reading = read_tables("loot", "Roll d4 + your level\n1-2 Rags\n3-4 Silk")
    assert reading.tables[0].dice == "d4" and "adds something" in reading.choices[0]


@pytest.mark.parametrize(
    ("text", "is_likelier"),
    [("Inn Signs\nThe Ox\nThe Keg\nThe Owl\nThe Oar", True), ("\n".join("ABCDEFGHIJKLMN"), False)],
)
def test_a_bare_lists_first_line_is_asked_about(text, is_likelier):
    reading = read_tables("t", text)
    assert reading.doubt is Doubt.TITLE and reading.is_list_likelier == is_likelier
    assert [row.text for row in reading.as_list.rows] == text.splitlines()[1:]


@pytest.mark.parametrize(
    ("text", "dice"),
    [
        ("- Rain\n- Fog\n- Sun\n- Ice\n- Hail", None),
        ("# Sky\nRain\nFog\nSun\nIce\nHail", None),
        ("Rain\nFog\nSun\nIce\nHail", "d5"),
        ("Rain\nFog\nSun\nIce", None),
    ],
)
def test_dashes_a_heading_dice_or_a_usual_length_show_that_the_first_line_is_a_row(text, dice):
    assert read_tables("t", text, dice).is_clean


def test_each_sheets_first_row_is_shown():
    inns = [["Inns"], ["Ox"], ["Keg"], ["Owl"], ["Oar"]]
    reading = read_tables("t", xlsx(A=inns, B=[["Rain"], ["Fog"], ["Sun"]]))
    assert "“Inns” as a row" in reading.choices[0]


@pytest.mark.parametrize(
    "text",
    [
        "d4 | Beast |\nCR |\nNo. |\n1 | Giant imp |\n2 |\n2 |\n2 | Elk |\n3 |\n1d3 |\n"
        "3 | Bat | ||\n4 | Ox |\n4 |\n5 |",
        "d4 Beast CR No.\n1 Giant imp 2 2\n2 Elk 3 1d3\n3 Bat — —\n4 Ox 4 5",
    ],
    ids=["broken at its bars", "single spaces"],
)
def test_columns_of_values_keep_to_their_rows(text):
    table = read_table("t", text)
    assert table.columns == ("Beast", "CR", "No.")
    assert [row.cells for row in table.rows] == [
        ("Giant imp", "2", "2"),
        ("Elk", "3", "1d3"),
        ("Bat", "—", "—"),
        ("Ox", "4", "5"),
    ]


def test_capitals_part_cells_if_each_row_has_one_for_each_heading():
    text = "d4 Who Does Where\n" + "".join(f"{n} Old monk Digs In a crypt\n" for n in range(1, 5))
    assert read_table("t", text).rows[0].cells == ("Old monk", "Digs", "In a crypt")


@pytest.mark.parametrize(
    "row",
    [
        '<td title="a > b">Rain &amp; fog',
        "<td><![if x]>Rain &amp; fog<![endif]><!-- <td>Snow -->",
        "<td><script>a('<td>')</script><p>Rain</p>&amp;<br/>fog",
    ],
)
def test_a_page_is_read_as_it_shows(row):
    page = f"<table><tr><td>1{row}<tr><td>2<td>Sun"
    assert rows_of(page) == [[("1", "Rain & fog"), ("2", "Sun")]]


@pytest.mark.parametrize(
    ("text", "dice", "last"),
    [
        ("1 -- Rain\n2 --Fog\n3 -- Hail\n4 --sun", "1d4", "sun"),
        ("Sky (3d6)\n1-7 Rain\n8-17 Fog\n18 Sun", "3d6", "Sun"),
        ("Sky (1d4 + 1d2)\n2-4 Rain\n5-6 Sun", "1d4+1d2", "Sun"),
    ],
)
def test_a_blogs_slips_change_neither_dice_nor_rows(text, dice, last):
    reading = read_tables("t", text)
    assert (reading.tables[0].dice, reading.tables[0].rows[-1].text) == (dice, last)
    assert reading.is_clean and not any("-" in row.text for row in reading.tables[0].rows)


def test_a_row_keeps_the_roll_for_its_own_small_table():
    text = "1 Rain\n2 Fog\n3 Hail\nRoll 1d2\n1 light\n2 heavy\n4 Sun\n5 Ice\n6 Mud"
    assert "Roll 1d2" in read_tables("t", text).tables[0].rows[2].text


def test_three_dashes_mark_a_row_that_one_column_lacks():
    text = "Day | Night | Who\n1-4 | --- | Monk\n5-6 | 1-2 | Thug\n--- | 3-6 | Rat"
    rows = [[row.text for row in table.rows] for table in read_tables("t", text).tables]
    assert rows == [["Monk", "Thug"], ["Thug", "Rat"]]


@pytest.mark.parametrize(
    ("rows", "last"),
    [
        ("4 A cart. Roll 1d2\n1 Salt\n2 Wool", "A cart. Roll 1d2 1 Salt 2 Wool"),
        ("4 A cart of:\n1 Salt\n2 Wool\n3 Iron", "A cart of: 1 Salt 2 Wool 3 Iron"),
        ("4 An ogre who is:\n- Asleep\n- Rich", "An ogre who is: - Asleep - Rich"),
        ("- Lost\n4 An ogre\n- Asleep\n- Rich", "An ogre - Asleep - Rich"),
    ],
)
def test_a_list_that_the_last_row_leads_to_is_part_of_it(rows, last):
    (table,) = read_tables("t", f"1 Bandits\n2 Wolves\n3 Monks\n{rows}").tables
    assert (table.dice, table.rows[-1].text) == ("1d4", last)


def test_two_whole_lists_with_nothing_between_them_are_two_tables():
    text = "1 Ash\n2 Elm\n3 Oak\n4 Yew\n1 Owl\n2 Jay\n3 Wren\n4 Kite\n5 Crow\n6 Rook"
    assert [table.dice for table in read_tables("t", text).tables] == ["1d4", "1d6"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 Monks\n2 Carts\n1 Salt\n2 Wool\n3 Elk\n4 Fog", "where the list under row 2 ends"),
        ("1 Ash1 Owl\n2 Elm2 Jay\n3 Oak3 Wren\n4 Yew4 Kite", "run together"),
        ("1 Ash 1 Owl\n2 Elm 2 Jay\n3 Oak 3 Wren\n4 Yew 4 Kite\n5 Crow\n6 Rook", "run together"),
        (
            "d4 Beast d4 Room\n1 Rat Full of\n2 Elk 1 old crates\n3 Bat\n4 Ox\n"
            "d4 Lair\n1 Den The door\nSticks in the wet.\n2 Pit\n3 Nest\n4 Hole",
            "None of its tables",
        ),
        ("Sky: 1: rain 2: fog 3: hail 4: sun 5 ice 6: mud", "where row 5 begins"),
        ("2d4 Sky\n1-2 Rain\n3 Fog\n4 Sun", "give 1d4 as dice"),
    ],
)
def test_rows_that_cannot_be_told_apart_are_refused_by_the_cause(text, cause):
    with pytest.raises(RuleError, match=cause):
        read_tables("t", text)


def test_a_table_of_weights_is_read_beside_one_with_dice():
    text = "|d2|Sky|\n|-|-|\n|1|Rain|\n|2|Sun|\n\n|%|Beast|\n|-|-|\n|25|Rat|\n|75|Elk|"
    assert read_tables("t", text).tables[1].chances()["Elk"] == Fraction(3, 4)


def test_rows_that_share_lines_are_parted_to_the_end_of_each_table():
    text = "Sky\n1 Rain 2 Fog\n3 Hail 4 Sun\nBeast\n1 Rat 2 Elk\n3 Bat 4 Ox"
    assert [table.rows[-1].text for table in read_tables("t", text).tables] == ["Sun", "Ox"]


@pytest.mark.parametrize(
    ("heading", "is_clean"), [("d2 Beast Mood Lair", False), ("d2 Deep Forest Beasts", True)]
)
def test_columns_that_may_have_run_together_are_shown_first(heading, is_clean):
    text = f"{heading}\n1 Giant rat Wary Old well\n2 Elk Calm Glade"
    assert read_tables("t", text).is_clean == is_clean


def test_a_boxed_table_has_its_own_header_and_not_the_last_row_of_another():
    rule = "+-----+-----+-----+"
    coins = [rule, "| | cp | sp | gp |", "| Purse | 6d6 | 3d6 | 1d6 |", rule]
    rows = ["| 1‒3 | Rain | Cold |", rule, "| 4‒6 | Sun | Warm |", rule]
    text = "\n".join([*coins, "", rule, "| d6 | Sky | Air |", rule.replace("-", "="), *rows])
    table = read_table("weather", text)
    assert (table.columns, [row.span for row in table.rows]) == (("Sky", "Air"), ["1-3", "4-6"])


@pytest.mark.parametrize(
    "text",
    [
        "<line>Roll a d4:</line>\n<line>1-3. Rain</line>\n<line>4. Sun</line>",
        "sky: [\n  { label: 'Rain', weight: 3 },\n  { label: 'Sun' }\n]",
        'SKY = [\n    ("Rain", 3),\n    ("Fog", 2),\n    ("Sun", 1),\n]',
        "---\nname: Sky\ntable:\n-  2* rain\n-  fog\n-  sun",
        "- $1d6+season$ hours of rain\n- $1d4$ hours of fog",
    ],
)
def test_code_is_no_plain_list(text):
    with pytest.raises(RuleError, match="a program's data"):
        read_tables("weather", text)


@pytest.mark.parametrize("top", ["", "tags: dnd\nsource: me\n\n"])
@pytest.mark.parametrize("mark", ["-", "{}."])
def test_a_list_can_have_brackets_prices_and_tildes(top, mark):
    rows = ["(nothing)", "Hat $5-$10", "Coat $8/$12", "Boots $1-$2", "[[1d4]] bats", "~20 arrows"]
    lines = (f"{mark.format(n)} {row}".replace(". ~", " ~") for n, row in enumerate(rows, 1))
    assert [row.text for row in read_table("loot", top + "\n".join(lines)).rows] == rows


@pytest.mark.parametrize(
    "text",
    [
        "1d4 Sky\n1 Rain\n2 Fog that hides all but the nearest of the trees\nSome Book 1.2\n27\n"
        "1d4 Sky\n3 Sun\n4 Hail",
        "1d4 Sky\n1 Rain\n2 Fog that hides all but the nearest of the trees\n27\n"
        "The Book of Skies\n3 Sun\n4 Hail",
        "Air 1d4 Sky 1 Rain 2 Fog that hides all but the nearest of the trees 1d4 Sky 3 Sun 4 Hail",
    ],
)
def test_what_stands_at_a_page_break_is_in_no_row(text):
    texts = [row[2] for row in read(text)[1]]
    assert texts == ["Rain", "Fog that hides all but the nearest of the trees", "Sun", "Hail"]


def test_a_number_after_on_a_starts_no_row():
    text = (
        "d6 Gift\n1-2 Roll again: on a 1, a hat; on a 2, a cap; on a\n3, a hood; on a 4, a veil; "
    )
    dice, rows = read(text + "on a\n5, a wig.\n3-6 Nothing")
    assert (dice, [row[:2] for row in rows]) == ("d6", [(1, 2), (3, 6)])


def test_cells_from_a_pdf_that_word_made():
    text = "d4~ Size~ Load~\n1-2~ 3~ft.~ 20~lb.~\n3~ 4~ft.~ 40~lb.~\n4~ 5~ft.~ 60~lb.~"
    assert read(text.replace("~", "\t\r \xa0"))[1][0] == (1, 2, "3 ft.", "20 lb.")


def test_a_first_cell_that_wraps_is_refused():
    text = "d4   Bead   Spell\n1   Red   Bless\n2   Tan   Cure\n3   Jet   Ward\n4   Wind\nwalking"
    with pytest.raises(RuleError, match="where the cells of row 4 end"):
        read(text)


def test_rows_of_ranges_under_their_results():
    text = "Map,Lost,Near,There\nGood,-,-,1-6\nFair,1,2-3,4-6\nPoor,1-3,4-5,6\nFalse,1-4,5-6,-"
    tables = read_tables("trip", text).tables
    assert [each.name for each in tables] == ["trip Fair", "trip Poor", "trip False"]
    assert [(row.span, row.text) for row in tables[2].rows] == [("1-4", "Lost"), ("5-6", "Near")]


@pytest.mark.parametrize(
    ("text", "second"),
    [
        ("1d4 Orcs\n1 Tracks\n2 Camp of 1d4 Orcs\n3 Drums\n4 Trap", "Camp of 1d4 Orcs"),
        ("1-3\nHeavy Driving Rain\n4\nThick Sea Fog\n5-6\nSun", "Thick Sea Fog"),
        ("Roll on a\n1 Rain\n2 Snow\n3 Sun\n4 Fog", "Snow"),
        ("1 Rain\n2 A cry -\nthen half-\nseen\n3 Sun\n4 Fog", "A cry - then half-seen"),
        ("1 Rain\n2 Fog.\nThe Great Sky Book 5.1 210\n3 Sun\n4 Ice", "Fog."),
        ("1-2 1-2 trolls\n3-4 3-6 ogres\n5-6 7-12 orcs\n7-8 20-40 goblins", "3-6 ogres"),
        ("1 Rain\n2\nThe Black Knight\n3 Sun\n4 Fog", "The Black Knight"),
        ("1 Rain\n2 Ambush on a\n1-2 on a d6\n3 Fog\n4 Sun", "Ambush on a 1-2 on a d6"),
        ("1: 1-10 gp\n2: 11-50 gp\n3: 51-100 gp\n4: 101-500 gp", "11-50 gp"),
        ("1 Rain\n2 Fog\nThe Great Sky Book 5.1 210\nthat lifts\n3 Sun\n4 Ice", "Fog that lifts"),
        (
            "1 Tin d4 + 1 men\n2 Tan d4 + 2 men\n3 Red d4 + 3 men\n4 Jet d4 + 4 men",
            "Tan d4 + 2 men",
        ),
        ("1 Cut.\nArm: 1\nLeg: 2\n2 Torn.\nArm: 3\nLeg: 4", "Torn. Arm: 3 Leg: 4"),
    ],
)
def test_a_row_keeps_all_of_its_own_words(text, second):
    assert read(text)[1][1][2] == second


@pytest.mark.parametrize(
    "text",
    [
        "d20 d100 Card\n1-5 01-10 Sun\n6-10 11-40 Moon\n11-15 41-60 Key\n16-20 61-00 Gem",
        "d20 d12 Foe\n1-4 1-2 Orcs\n5-8 3-4 Rats\n9-10 5 Bats\n11-15 6-8 Ants\n16-20 9-12 Elves",
        "Day Night Foe\n1-4 1-2 Monks\n5-8 3-6 Bandits\n9-12 7-12 1d6 wolves\n13-20 13-20 Ghouls",
        "1-10 1-5 1d4 orcs\n11-20 6-30 rats\n21-50 31-60 1d6 bats\n51-100 61-100 1d8 ants",
        "Seen once or\ndescribed\n01-43 44-53 54-73 74-00",
    ],
)
def test_more_ranges_beside_the_numbers_are_no_text(text):
    with pytest.raises(RuleError, match="run together"):
        read(text)


def test_a_footnote_under_a_plain_list_is_no_row():
    reading = read_tables("cards", "Sun\nMoon*\nStar\nKey*\n*Only in a large deck")
    assert [row.text for row in reading.tables[0].rows] == ["Sun", "Moon*", "Star", "Key*"]
    assert "Only in a large deck" in reading.passed_over[0]


@pytest.mark.parametrize(
    "end", ["Lord Grey.\n57\nThe Great Sky Book", "Human Fighter Level 3\nor so"]
)
def test_a_rows_own_capitals_are_no_running_head(end):
    text = f"1 Rain\n2 A courier who carries a sealed letter to the keep of\n{end}\n3 Sun\n4 Ice"
    assert end.splitlines()[0] in read(text)[1][1][2]


def test_a_unit_is_no_column():
    rows = (
        f"{n} {x} Golem {n}0 days 5,000 GP" for n, x in enumerate(["Tin", "Ice", "Wax", "Ash"], 1)
    )
    assert read("\n".join(["1d4 Golem Time Cost", *rows]))[1][0][2:] == (
        "Tin Golem 10 days 5,000 GP",
    )
