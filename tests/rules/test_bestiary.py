import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules import RuleError
from rules.bestiary import built_in
from rules.bestiary.catalog import Catalog
from rules.bestiary.lookup import Lookup
from rules.core.names import fold, tidy
from rules.core.values import replace
from rules.games import GAMES, GameKey
from rules.importing import Question, QuestionError, read, write_files
from tests.rules.game import block

EXPECTED = [
    block("Wolf, dire", "6-9", "Territorial (12)", 1),
    block("Bandit", "2d8+1", "ML 8"),
]
DRAINS = "Special: drains 1 hp 2 times and then lets go."
CLEAN = 'Name,HP,Morale,Armor\n"Wolf, dire",6-9,Territorial (12),1\nBandit,2d8+1,ML 8,\n'


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "My monsters, by name\n\n" + CLEAN + ",,,\n\n",
        "Monsters\nsep=,\n" + CLEAN + CLEAN,
        "Creature\n\n" + CLEAN,
        CLEAN.replace("HP", "Hits") + "Total,,,1",
        "```\n| Name | HP | Morale | AR | Armor (AC) |\n|---|:---:|---|---|---|\n"
        "| Wolf, dire | 6-9 | Territorial (12) | 1 | 13 |\n| Bandit | 2d8+1 | ML 8 | | 12 |\n```",
        "name;hit points;behaviour;armour\nWolf, dire;6 to 9;territorial(12);-1,0\n;;;\n"
        "Bandit;2d8+1;ml8;-\n",
        " AR \tLair\tMONSTER\tST:\tBehavior\n−1\tbites\t Wolf, dire \t6–9\tTerritorial 12\n"
        '\t"two\nlines"\tBandit\t2d8+1\tML 8\n',
        'Name, AC, HD, HP, ML, Behavior, AR\n"Wolf, dire", 7, 4, 6-9, , Territorial (12), 1\n'
        "Bandit, 6, 2+1*, , 8\n",
    ],
)
def test_tables_as_people_save_them(text):
    assert [replace(entry, ac=None) for entry in read(text).entries] == EXPECTED


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        (
            "Marsh Lurker (Territorial) ST 14, DX 11, IQ 6, AR -2",
            [block("Marsh Lurker", "14", "Territorial", 2)],
        ),
        (
            "Bandit: AC 6, HD 1, hp 4, ML 8\nwolf: AC 7 [12], HD 2+2, ML 8 (10 in a pack)",
            [
                block("Bandit", "4 (1d8)", "ML 8", ac="6"),
                block(
                    "wolf", "2d8+2", "ML 8", ac="7 [12]", xp=25, notes="Morale: 8 (10 in a pack)."
                ),
            ],
        ),
        (
            "Monster, Rust: AC 2, HD 5\nWolf: 9 hp, AC 7, ML 8\nRat: AL N, AC 7, HD 1-4 hp, ML: 5",
            [
                block("Monster, Rust", "5d8", ac="2"),
                block("Wolf", "9", "ML 8", ac="7"),
                block("Rat", "1-4", "ML 5", ac="7"),
            ],
        ),
        ("Titan: AC 0, hp 1,200, ML steady (11)", [block("Titan", "1200", "2e 11", ac="0")]),
        (
            "Goblin\nSmall humanoid, neutral evil\nArmor Class 15\nHit Points 7 (2d6)\nSpeed 30",
            [block("Goblin", "7 (2d6)", ac="15", notes="Small humanoid.\nSpeed 30.")],
        ),
        (
            "Orc\nArmor Class 6 [13]\nHit Dice 1 (4hp)\nMovement 60’ (20’)\nMorale Aggressive",
            [block("Orc", "4 (1d8)", "Aggressive", ac="6 [13]", xp=10, notes="Speed 60’ (20’).")],
        ),
        (
            "Crawler\n\nA pale thing.\n\nBehavior: Cowardly  Habitat: Caves and\nUnderground\n"
            "ST: 6  Habitat: Bogs\nImp\nST: 2",
            [block("Crawler", "6", "Cowardly"), block("Imp", "2")],
        ),
        ("Rat (giant): AC 7, HD ½, ML 8", [block("Rat (giant)", "1d4", "ML 8", ac="7")]),
        (
            "Ogre ST 30, AR -1, armed with a club\nBehavior: Cowardly, but sly",
            [
                block(
                    "Ogre",
                    "30",
                    "Cowardly",
                    1,
                    notes="Note. armed with a club.\nNote. but sly.",
                )
            ],
        ),
        ("St George (Aggressive (15)) ST 9", [block("St George", "9", "Aggressive (15)")]),
        (
            "MONSTERS\n\nCave Crawler\nEncountered: 1-6   Habitat: Caves\n"
            "Behavior: Territorial (12) No. Appearing: 2\nSpecial: drains 1 hp 2 times and\n"
            "then lets go\nST: 6-9\tDX: 11\nMV: 4 AR: -1\n"
            "Bog Imp\nST: 3 Behavior: Cowardly\nAR: 0 IQ: 9",
            [
                block("Cave Crawler", "6-9", "Territorial (12)", 1, notes=f"Speed 4.\n{DRAINS}"),
                block("Bog Imp", "3", "Cowardly"),
            ],
        ),
    ],
)
def test_stat_blocks(text, entries):
    assert read(text).entries == entries


@pytest.mark.parametrize(
    ("heading", "question", "answer", "stats"),
    [
        ("Morale", Question.GAME, "B/X", {"morale": "ML 8"}),
        ("Morale", Question.GAME, "D&D 5e", {"morale": "5e +8"}),
        ("Armor", Question.ARMOR, "ac", {"ac": "8"}),
        ("Armor", Question.ARMOR, "armor", {"armor": 8}),
        ("Initiative", Question.INITIATIVE, "bonus", {"initiative": "1d20+8"}),
        ("Initiative", Question.INITIATIVE, "score", {"initiative": "8"}),
    ],
)
def test_an_ambiguous_column_is_asked_about(heading, question, answer, stats):
    text = f"Name,{heading},HP\nOrc,8,5"
    with pytest.raises(QuestionError, match="Line 2") as asked:
        read(text)
    assert asked.value.question is question
    assert read(text, {question: answer}).entries == [block("Orc", "5", **stats)]


def test_a_bad_row_loses_only_itself():
    findings = read("Name,HP,Lair\nImp,3\nOgre,lots\nimp,4\nRat,1\nTotal,8")
    assert [entry.name for entry in findings.entries] == ["Imp", "Rat"]
    assert [problem[:6] for problem in findings.problems] == ["Line 3", "Line 4"]
    assert len(findings.passed_over) == 2


def test_only_a_version_1_export_has_a_creature_called_total():
    export = '"Name","HP","Morale","Armor","Initiative","Side"\n"Total","9","","5","3",""\n'
    assert read(export).entries == [block("Total", "9", armor=5, initiative="3")]
    sheet = "Name,HP,Morale,Armor,Initiative,Side\nImp,9\nTotal,9"
    assert read(sheet).entries == [block("Imp", "9")]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Name,HP\n\nOgre,lots\n,4", "Line 3: .*hit points.*\nLine 4: The name is missing"),
        ("Name,HP\nImp,9-Jun", "Line 2: .*date"),
        ("Name,HP\nImp,9/6", "Line 2"),
        ("Name,HP\nImp,0", "Line 2: Hit points must be from 1"),
        ("Name,HP\nWolf, dire,3", "Line 2: .*more cells"),
        ('Name,HP\n"Imp,3', "Line 2: .*quote"),
        ('Name,HP,Lair\nImp,3,"small', "Line 2: .*quote"),
        ("Name,ST,HP\nImp,3,4", "Line 2: .*two values"),
        ("Name,AR\nImp,chain", "Line 2: Armor"),
        ("Imp\nST: lots", "Line 1: .*lots"),
        ("Imp: ML 14", "Line 1: ML runs"),
        ("HP,Morale\n3,Cowardly", "needs a Name column"),
        ("Hydra: AC 5, HD: many", "Line 1: .*hit dice"),
        ('{"name": "Imp", "desc": ["Small"]}', "That is JSON or YAML, but"),
        ('[{"name": "Imp", "hit_po', "JSON.*broken"),
        ("some notes", "no creatures"),
    ],
)
def test_problems_are_reported_by_line(text, problem):
    with pytest.raises(RuleError, match=problem):
        read(text)


NAMES = (
    st.text("=+-@'\",;\t| aÉ1", min_size=1, max_size=8) | st.text(min_size=1, max_size=20)
).filter(tidy) | st.sampled_from(["Name", "none", "-", "Total"])
ENTRIES = st.builds(
    block,
    name=NAMES,
    hp=st.sampled_from([None, "7", "6-9", "-1+2d6", "2d6 tough"]),
    morale=st.sampled_from([None, "Cowardly", "5e -1", "2e 12"]),
    armor=st.sampled_from([None, -3, 1, 8]),
    initiative=st.sampled_from([None, "+2", "12", "3", "0", "-1d4"]),
    side=st.none() | NAMES,
    xp=st.sampled_from([None, 0, 1200]),
    ac=st.sampled_from([None, "15", "-1 [20]"]),
    attacks=st.sampled_from([None, "Maul = 2x Claw; Claw, +5, 1d4 fire", "Axe, 3/10, 2d6"]),
    saves=st.sampled_from([None, "dex +2, wis -1", "fighter 4"]),
    resist=st.sampled_from([None, "fire; immune poison"]),
    traits=st.sampled_from([None, "Pack Tactics; Regeneration (heals 10 unless fire)"]),
    counters=st.sampled_from([None, "Breath recharge 5-6, legendary actions 3/round"]),
    checks=st.sampled_from([None, "stealth +6"]),
    leader=st.sampled_from([None, "yes", "no"]),
    notes=st.sampled_from([None, '=It "bites", twice.\n- Then it flees.', "Total"]),
    members=st.sampled_from([None, "2d4 Goblins, Ogre"]),
)


@given(st.lists(ENTRIES, min_size=1, max_size=4, unique_by=lambda entry: fold(entry.name)))
def test_an_export_imports_unchanged_and_starts_no_formula(entries):
    (data,) = write_files(entries)
    assert read(data).entries == entries
    for row in csv.reader(io.StringIO(data.decode("utf-8-sig"))):
        assert not any(cell.startswith(tuple("=+-@")) or cell == "6-9" for cell in row)


@pytest.mark.parametrize("game", [GameKey.HEROES, GameKey.BASIC, GameKey.FIFTH])
def test_the_built_in_entries_are_valid(game):
    entries = built_in.entries_of(GAMES[game]).values()
    assert entries
    assert all(block(**entry.given) == entry and entry.hp for entry in entries)


def lookup(game, *own):
    entries = {fold(name): block(name, "1") for name in own}
    return Lookup(Catalog(entries.get, entries.keys), GAMES[game])


@pytest.mark.parametrize(
    ("game", "own", "typed", "found"),
    [
        (GameKey.BASIC, [], "giant ant", "Ant, Giant"),
        (GameKey.BASIC, [], "Red Dragon", "Dragon, Mountain (Red Dragon)"),
        (GameKey.BASIC, [], "Werewolf", "Lycanthrope, Werewolf"),
        (GameKey.FIFTH, [], "Wolf, Dire", "Dire Wolf"),
        (GameKey.FIFTH, ["Rat, Giant"], "Giant Rat", "Rat, Giant"),
        (GameKey.FIFTH, ["Goblin Chief"], "Chief", "Goblin Chief"),
        (GameKey.FIFTH, ["Old Wolf", "Wolf (tame)"], "Wolf", "Wolf"),
    ],
)
def test_a_name_finds_the_entry_that_fits_best(game, own, typed, found):
    assert lookup(game, *own).find_or_ask(typed).entry.name == found


def test_part_of_a_name_is_never_a_guess():
    with pytest.raises(RuleError, match="Black Bear; Brown Bear"):
        lookup(GameKey.FIFTH).find_or_ask("Bear")
    assert lookup(GameKey.FIFTH).find_or_ask("Captain", block(hp="9")) is None
    assert lookup(GameKey.FIFTH).find_or_ask("Zombie, Ogre") is None
    assert [lookup(GameKey.FIFTH).find(word) for word in ("Bear", "Sword")] == [None, None]
    assert lookup(GameKey.SECOND).find_or_ask("Goblin") is None


@pytest.mark.parametrize("xp", ["1800", '"1,800"', "1.800", "1 800", "1\u202f800", "1.8E+03"])
def test_xp_as_spreadsheets_write_it(xp):
    assert read(f"Name,HP,XP\nOgre,9,{xp}").entries[0].xp == 1800


@pytest.mark.parametrize("name", ["Wight*", "**Wight**", "Wight **"])
def test_a_name_is_imported_without_its_asterisks(name):
    assert read(f"Name,HP\n{name},9").entries[0].name == "Wight"


def test_a_size_is_not_the_end_of_a_name():
    assert Lookup(Catalog({}.get, list), GAMES[GameKey.BASIC]).find_or_ask("Medium") is None
