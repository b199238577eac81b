"""Random tables: rolling on them, and their odds."""

from fractions import Fraction

import msgspec
import pytest

from rules import RuleError
from rules.bestiary.catalog import Catalog
from rules.bestiary.lookup import Lookup
from rules.core import limits
from rules.games import GAMES, GameKey
from rules.tables import Table, read_tables
from rules.tables.creatures import band_in, with_sparse_counts_rolled
from rules.tables.passages import Draw, OwnNames, rolls_in, tell
from tests.scripted import Script, seeded


def read_table(name, source, dice=None):
    (table,) = read_tables(name, source, dice).tables
    return table


def rolled(text, rng, saved=None, **texts):
    tables = {name: read_table(name, rows) for name, rows in texts.items()}
    names = OwnNames(saved or {}, tables)
    return rolls_in(tell(names.passage(text), names, tables.__getitem__, rng))


def test_odds_follow_the_modifier_and_join_like_rows():
    table = read_table("t", "2-5 Hostile\n6-8 Wary\n9-11 Hostile\n12 Kind")
    assert table.chances(1) == {
        "Hostile": Fraction(18, 36),
        "Wary": Fraction(15, 36),
        "Kind": Fraction(3, 36),
    }
    assert table.chances(-50) == {"Hostile": 1}


def test_rows_roll_dice_saved_rolls_and_other_tables():
    camp, loot, coins = [2], [1], [5]
    rolls = rolled(
        "Night: Camp-1",
        Script(*camp, *loot, *coins),
        {"purse": "1d6*10"},
        camp="Orcs with [[loot]]\nNothing",
        loot="[[purse]] gp\nA gem",
    )
    assert [each.call.name if isinstance(each, Draw) else each.total for each in rolls] == [
        "camp",
        "loot",
        50,
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("[[t]]", "nest 5 deep"),
        ("[[50x 1d6]] [[50x 1d6]]", "over 100 rolls"),
        ("[[6000d6]] [[6000d6]]", "10,000"),
        pytest.param("[[50x long]]", "8,000 characters", id="long rows"),
        ("[[missing]]", "missing"),
    ],
)
def test_nesting_is_bounded(row, cause):
    with pytest.raises(RuleError, match=cause):
        rolled("t", seeded(), t=f"1-2 {row}", long="1-2 " + "word " * 90)


DUNGEON = "d4,Level 1,Level 2-3\n1-3,Rats,Orcs\n4,Bats,"
NAMES = "d2,Adjective,Noun\n1,Old,Keep\n2,Red,Tower"


def shown(text, *faces, **texts):
    draws = rolled(text, Script(*faces), **texts)
    return ["".join(each.row) for each in draws]


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("t level 1", "Rats"),
        ("Night: T Level 2-3", "Orcs"),
        ("t 2-3", "Orcs"),
        ("t level 2", "Orcs"),
        ("t level 1+1", "Bats"),
        ("t level 2-3+1 # deep", "—"),
    ],
)
def test_a_column_is_picked_by_its_heading(text, row):
    assert shown(text, 3, t=DUNGEON) == [row]


def test_columns_are_each_rolled_or_are_read_together():
    assert shown("t", 1, 2, t=NAMES) == ["Old", "Tower"]
    assert shown("t noun", 1, t=NAMES) == ["Keep"]
    assert shown("t", 1, t="d2,Monster,No.\n1,Ogre,1\n2,Rat,") == ["Monster: Ogre · No.: 1"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[t]] and more", "needs one of Level 1, Level 2-3"),
        ("t level 9", "no column called"),
        ("t level", "Which one"),
        ("sky twice", "table of one column"),
    ],
)
def test_a_column_is_never_guessed(text, cause):
    with pytest.raises(RuleError, match=cause):
        shown(text, t=DUNGEON, sky="Rain\nFog")


def test_a_table_of_the_last_release_opens_and_rolls():
    stored = b'{"name":"t","dice":"1d6","rows":[[1,3,"Rain, heavy"],[4,6,"Fog"]]}'
    table = msgspec.json.decode(stored, type=Table)
    assert table.chances() == {"Rain, heavy": Fraction(1, 2), "Fog": Fraction(1, 2)}
    assert read_table("t", "# 1d6\n1-3\tRain, heavy\n4-6\tFog") == table


def band(rows, game=GameKey.FIFTH, call="[[t]]"):
    table, names = read_table("t", rows), OwnNames({}, ["t"])
    lookup = Lookup(Catalog({}.get, tuple), GAMES[game])
    found = band_in(tell(call, names, lambda _: table, seeded()), lookup)
    return found and (found.text, found.is_sure)


@pytest.mark.parametrize(
    ("row", "text"),
    [
        ("[[1d1]] Wolves", "1 Wolf"),
        ("[[1d1+2]] Goblins, Hobgoblin", "3 Goblins, 1 Hobgoblin"),
        ("1d6 + 2 goblins", "1d6+2 goblins"),
        ("1d6 × 10 commoners", "1d6*10 commoners"),
        ("2 - 8 Goblins", "2-8 Goblins"),
        ("Goblins (1d6 + 2)", "1d6+2 Goblins"),
        ("Goblins: 2d4", "2d4 Goblins"),
        ("Goblin, 1-6", "1-6 Goblin"),
        ("Rat, Giant (3d6)", "3d6 Rat, Giant"),
        ("Wolf, Dire (1d4) and Bear, Black (1)", "1d4 Wolf, Dire, 1 Bear, Black"),
        ("Two ogres.", "2 ogres"),
    ],
)
def test_a_row_that_is_only_a_band_needs_no_checking(row, text):
    assert band(f"1-2\t{row}") == (text, True)


@pytest.mark.parametrize(
    ("row", "text"),
    [
        ("An ogre eating a horse", "1 ogre"),
        ("A troll waits under the bridge", "1 troll"),
        ("1d6 hungry wolves", "1d6 wolves"),
        ("1d6 dire wolves, since wolves roam", "1d6 dire wolves"),
        ("1d6 dire goblins", "1d6 dire goblins"),
        ("A pack of wolves (2d4)", "2d4 wolves"),
        ("1d4 orcs led by an orc war chief", "1d4 orcs, 1 orc war chief"),
        ("1d4 zombies. If a zombie bites, save", "1d4 zombies"),
        ("1 goblin boss", "1 goblin boss"),
        ("Ogre (30 gp), asleep", "1 Ogre"),
        ("Wolves", "Wolves"),
        ("Wolf Pack", "Wolves"),
        ("A goblin MR 25, WIZ 4 Armed with a club", "1 goblin"),
        ("1d3 Bandits (scouts from the fort in Hex 9)", "1d3 Bandits"),
        ("1 Brown Bear (sleepy, guards a hive)", "1 Brown Bear"),
        ("Goblins and wolves, feasting", "Goblins, wolves"),
        ("1 Nixie, once the pet of the troll", "1 Nixie"),
        ("1d2 Orcs and 1 Marsh Caller", "1d2 Orcs, 1 Marsh Caller"),
        ("A griffin on a crag", "1 Griffon"),
        ("1d4 animated skeletons", "1d4 skeletons"),
        ("(2d6) Stirges in a chimney", "2d6 Stirges"),
        ("Mudlings (2D4), fishing", "2d4 Mudlings"),
        ("Dire Bear", "1 Dire Bear"),
        ("Sleeping Owlbear (1)", "1 Owlbear"),
        ("Rival Party (Lvl 2) (1d4+1)", "1d4+1 Rival Party"),
        ("Beetle, Oil 1d6", "1d6 Oil Beetle"),
        ("2d4 Mudlings with 30 gp", "2d4 Mudlings"),
        ("Spider, Crab (1d4)", "1d4 Crab Spider"),
        ("Beetle, Fire (1d8)", "1d8 Giant Fire Beetle"),
        ("Lizard Man (2d4)", "2d4 Lizard Man"),
        ("Goblin (C) (2-8)", "2-8 Goblin"),
        ("1d4 orcs or 1d6 goblins", "1d4 orcs"),
        ("1d6 Giant Rats: AC 13, Mv 40', Sv F1, Ml 8", "1d6 Giant Rats"),
        ("2 Swords", "2 Flying Sword"),
    ],
)
def test_what_is_not_all_understood_is_put_up_for_correction(row, text):
    assert band(f"1-2\t{row}") == (text, False)


@pytest.mark.parametrize(
    "row",
    [
        "Goblin tracks",
        "2 days pass",
        "1,200 Coins",
        "2d6 Gold Pieces",
        "Gems (2d6)",
        "0 Goblins",
        "[[1d1-3]] trolls",
        "A Well",
        "A rope",
        "Make a DC 12 Con save",
    ],
)
def test_a_row_with_no_creatures_has_no_band(row):
    assert band(f"1-2\t{row}") is None


@pytest.mark.parametrize(
    ("rows", "found"),
    [
        ("d2,Monster,No.,Page\n1-2,Ogre,1,16", ("1 Ogre", True)),
        ('d2,Page,Qty,Creature\n1-2,16,2d4,"Wolf, Dire"', ("2d4 Wolf, Dire", True)),
        ("d2,Monster,Min,Max\n1-2,Ogre,2,8", ("2-8 Ogre", True)),
        ("1-2\tTwo Ogres\t450", ("2 Ogres", True)),
        ("d2,Monster,Min #,Max #\n1-2,Ogre,2,8", ("2-8 Ogre", True)),
        ("d2,Horn,Berserkers Summoned\n1-2,Iron,2d4+2", ("2d4+2 Berserkers", False)),
        ("d2,Monster,No.,Doing\n1-2,Ogre,2,Hunting an elk", ("2 Ogre", False)),
        ("d2,Monster,No.,Doing\n1-2,Ogre,2,Stalking the rear scout", ("2 Ogre", False)),
        ("d2,Encounter,Who\n1-2,Wolf Pack,5 Wolves on a scent", ("5 Wolves", False)),
        ("d2,Encounter,Who\n1-2,Ambush,6 Mudfolk hiding in reeds", ("6 Mudfolk", False)),
    ],
)
def test_a_count_can_be_in_a_column(rows, found):
    assert band(rows) == found


@pytest.mark.parametrize(
    ("rows", "text"),
    [
        ("1-2\tGoblin\t2d4", "2d4 Goblin"),
        ("1-2\t4\tGoblin", "4 Goblin"),
        ("1-2\tGoblin\tx3", "3 Goblin"),
        ("1-2\tGoblin\t2d4 (6d10)", "2d4 Goblin"),
        ("d2,Monster,Anzahl\n1-2,Goblin,1d6", "1d6 Goblin"),
        ("d2,Monster,Exp\n1-2,Ogre,450", "1 Ogre"),
        ("d2,Monster,Min Lvl,Max Lvl\n1-2,Ogre,3,9", "1 Ogre"),
        ("d2,Monster,No. in lair,No. appearing\n1-2,Goblin,6d10,2d4", "2d4 Goblin"),
        ("d2,Monster,No.,Notes\n1-2,Goblin,2d4,with two wolves", "2d4 Goblin, 2 wolves"),
        ("1-2\tAn ogre with 2 or 3 orcs", "1 ogre, 3 orcs"),
        ("1-2\tGoblin\tA dozen", "12 Goblin"),
        ("d2,Monster,No.\n1-2,Goblin,2d4 (6d10)", "2d4 Goblin"),
        ("d2,Monster,No.,No. in lair\n1-2,Goblin,2d4,6d10", "2d4 Goblin"),
        ("d2,Monster,No. (Dungeon),No. (Wild)\n1-2,Goblin,2d4,6d10", "2d4 Goblin"),
        ('d2,Monster,Notes\n1-2,Goblin,"2d4 of them, asleep"', "2d4 Goblin"),
        ("d2,Monster,Notes\n1-2,Goblin,There are 5", "1 Goblin"),
    ],
)
def test_a_number_that_may_be_the_count_is_put_up_for_correction(rows, text):
    assert band(rows) == (text, False)


@pytest.mark.parametrize("heading", ["HD", "Page", "No. of Attacks", "XP each"])
def test_a_column_of_stats_is_no_count(heading):
    assert band(f"d2,Monster,{heading}\n1-2,Goblin,3") == ("1 Goblin", True)


def test_a_kind_of_which_none_come_is_left_out_of_its_band():
    text = "1d4-3 Wolf, Dire, 2d4-1 Orcs, d6-2 Imps"
    assert with_sparse_counts_rolled(text, Script(3, 5)) == "2d4-1 Orcs, 3 Imps"


def test_only_so_many_tables_are_opened():
    tables = {f"t{number}": "Rain\nFog" for number in range(limits.NESTED_TABLES + 1)}
    with pytest.raises(RuleError, match="different tables"):
        rolled("; ".join(tables), seeded(), **tables)


def test_a_question_about_a_sentence_offers_whole_sentences():
    question = OwnNames({"axe": "1d8"}, ()).passage("Hits [[axe]] and [[2d6r1]].")
    assert question.readings[0].text == "Hits [[1d8 # axe]] and [[2d6ro1]]."


@pytest.mark.parametrize("text", ["reaction", "1d6+reaction", "reaction twice", "reaction*2"])
def test_a_table_is_never_a_number_or_the_game_of_its_name(text):
    with pytest.raises(RuleError, match="is a table"):
        OwnNames({}, ["Reaction"]).read(text)


def test_a_table_copied_from_a_pdf_whose_spaces_are_tabs_and_returns():
    text = "d2 Ideal\n1 Keep old ways.\n2 Help all in need.".replace(" ", "\t\r \xa0")
    assert [row.text for row in read_table("t", text).rows] == [
        "Keep old ways.",
        "Help all in need.",
    ]


def rows_read(text):
    tables = read_tables("t", text).tables
    return [[(row.span, *row.cells) for row in table.rows] for table in tables]


def test_a_row_that_is_only_for_the_second_column_of_numbers():
    text = "Day Night Who\n1-4 1-2 Elk\n5-7 — Hawk\n— 3-6 Ghoul\n8-9 7-8 Wolf\n10 9-10 Ogre"
    day, night = rows_read(text.replace(" ", "\t"))
    assert day == [("1-4", "Elk"), ("5-7", "Hawk"), ("8-9", "Wolf"), ("10", "Ogre")]
    assert night == [("1-2", "Elk"), ("3-6", "Ghoul"), ("7-8", "Wolf"), ("9-10", "Ogre")]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Monster,Min,Max,Weight\nImp,2,8,3\nRat,2,6,2\nOgre,1,1,1", ("1-3", "Imp", "2", "8")),
        (
            "\\begin{DndTable}[header=Dunes]{cX}\nd2 & Who \\\\\n1 & \\textbf{Imp} \\\\\n"
            "2 & Rat \\\\\n\\end{DndTable}",
            ("1", "Imp"),
        ),
        ("Qty,Monster,Weight\n2,Imp,5\n2,Orc,3\n1,Ogre,1\n3,Elk,1", ("1-5", "2", "Imp")),
        ("<table><tr><td>1<td>Giant<sup>1</sup><tr><td>2<td>Rat</table>", ("1", "Giant¹")),
        (
            "d4 Beast Monster Mortal\n"
            + "".join(f"{n} Bat, Giant (1d6) Imp (2) Elf (1d4)\n" for n in "1234"),
            ("1", "Bat, Giant (1d6)", "Imp (2)", "Elf (1d4)"),
        ),
    ],
)
def test_layouts_of_wandering_monsters(text, first):
    assert rows_read(text)[0][0] == first


def test_terrains_that_share_each_row_are_not_saved_unseen():
    text = "Roll (d4) Desert Grassland\n1 Camel Boar\n2 Giant, Fire Lion\n3 Hawk Wolf\n4 Imp Elk"
    assert "heads several columns" in read_tables("t", text).choices[0]


def test_a_first_column_of_numbers_that_is_mostly_dashes():
    *_, night = rows_read("Day\tNight\tWho\n-\t1-2\tGhoul\n-\t3-4\tRat\n-\t5\tBat\n1-6\t6\tCat")
    assert [(row[0], row[-1]) for row in night][2:] == [("5", "Bat"), ("6", "Cat")]


def test_two_tables_of_things_and_their_weights():
    table = "d4,Item,Weight\n1,Rope,10\n2,Axe,4\n3,Pot,3\n4,Pan,2\n"
    assert list(map(len, rows_read(table * 2))) == [4, 4]


def test_a_band_of_several_rolls_is_checked_if_one_gave_nobody():
    assert band("1 Goblin\n2 Zorblax", call="[[20x t]]")[1] is False
    assert band("1 Goblin\n2 Orc", call="[[20x t]]")[1] is True
