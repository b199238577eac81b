"""Rolls as books print them, as players say them, and as other bots spell them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules import RuleError
from rules.dice import (
    AmbiguousRollError,
    NotationError,
    Question,
    Roller,
    parse,
    parse_any,
    read,
    read_amount,
    roll,
    spell_roll,
)
from rules.dice.tree import Labelled, walk
from rules.stats import read_hit_points
from tests.rules.dice import meaning
from tests.scripted import Script, seeded


@pytest.mark.parametrize(
    ("text", "same_as"),
    [
        # As books print them.
        ("7 (2d6)", "2d6"),
        ("7(2d6)", "2d6"),
        ("12 (2d6 + 5) bludgeoning damage", "2d6+5"),
        ("66 (12d10)", "12d10"),
        ("1 (1d4 − 2)", "1d4-2"),
        ("2d6 + 3 slashing damage plus 3 (1d6) fire", "3d6+3"),
        ("9 (1d8 + 5) cold damage plus 5 (2d4) acid damage", "1d8+5+2d4"),
        ("1d10 + 2 piercing damage plus 1d4 acid damage", "1d10+2+1d4"),
        ("1d6 × 1,000", "1d6*1000"),
        ("(1d6 × 1,000)", "1d6*1000"),
        ("2d4 × 3,000cp", "2d4*3000"),
        ("1d6 × 1 000", "1d6*1000"),
        ("1d6 × 10gp", "1d6*10"),
        ("2d6 × 10’", "2d6*10"),
        ("1d8 + poison", "1d8"),
        ("1d6 + energy drain (1 level)", "1d6"),
        ("1-6", "1d6"),
        ("1–100", "1d100"),
        ("1-66", "1d33*2-1d2+1"),
        ("2-in-6", "1d6<=2"),
        # As players say them.
        ("/r 1d20", "1d20"),
        ("1d20+5 dc 15", "1d20+5>=15"),
        ("1d20+5 vs 15", "1d20+5>=15"),
        ("1d20+5 DC15 adv", "2d20kh1+5>=15"),
        ("1d20+5 (climb dc 15)", "1d20+5>=15"),
        ("1d20+5 stealth advantage", "2d20kh1+5"),
        ("2d8 sleep HD", "2d8"),
        ("1d20+5 dc 15 climb", "1d20+5>=15"),
        ("Stealth: 1d20+5 vs. DC 15", "1d20+5>=15"),
        ("(Stealth) 1d20+5", "1d20+5"),
        ("Attack: 1d20+5; Stats: 2#4d6kh3", "1d20+5; 2x 4d6kh3"),
        ("/roll dice:2d6+1", "2d6+1"),
        ("1d20+5 plus 2", "1d20+7"),
        ("1d20 minus 1", "1d20-1"),
        ("1d20 plus two", "1d20+2"),
        ("1d20 add 5", "1d20+5"),
        ("8d6 quartered", "8d6/4"),
        ("2d20 keep higher", "2d20kh1"),
        ("4d6 lowest dropped", "4d6kh3"),
        ("1d20 w/ advantage", "2d20kh1"),
        ("1d4 times 10", "1d4*10"),
        ("3d6 divided by 2", "3d6/2"),
        ("8d6 half", "8d6/2"),
        ("2d6+3 fire, halved", "(2d6+3)/2"),
        ("3d6 half rounded up", "ceil(3d6/2)"),
        ("7 (2d6) fire half", "2d6/2"),
        ("8 2d6+1 half", "8x (2d6+1)/2"),
        ("2d6 double", "2d6*2"),
        ("4d6 d1", "4d6kh3"),
        ("4d6 kh 3", "4d6kh3"),
        ("4d6 drop lowest", "4d6kh3"),
        ("4d6+1 drop the lowest for strength", "4d6kh3+1"),
        ("2d20 take the highest + 5", "2d20kh1+5"),
        ("2d6 reroll 1s and 2s once", "2d6ro<=2"),
        ("4dF>=1", "(4dF)>=1"),
        ("4dF>=0", "(4dF)>=0"),
        ("3 4dFkh2", "3x 4dFkh2"),
        ("1d20-(1d20 adv)", "1d20-2d20kh1"),
        # What only looks like one of those.
        ("10-3", "7"),
        ("5-10+20", "15"),
        ("7/2", "3"),
        ("max(1,100)", "100"),
        ("6 (4d6kh3)", "6x 4d6kh3"),
        ("2 (1d20+5)", "2x 1d20+5"),
        ("8d6/2 half", "8d6/2"),
        ("1d20 - -2", "1d20+2"),
        ("{1d20+5}>=15", "1d20+5>=15"),
        ("{1d8, 1d6}kh1>=4", "max(1d8, 1d6)>=4"),
        ("1d10t8+1d10t8", "2d10t8"),
    ],
)
def test_what_has_one_meaning_is_honored(text, same_as):
    assert meaning(text) == meaning(same_as)


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("1d20+5 ignoring disadvantage", ["2d20kl1+5", "1d20+5"]),
        ("1d20+5 advantage if flanking", ["2d20kh1+5", "1d20+5"]),
        ("1d20+5 avd", ["2d20kh1+5", "1d20+5"]),
        ("1d20+5 dsi", ["2d20kl1+5", "1d20+5"]),
        ("2d6 dc 9 turn undead", ["(2d6)>=9", "(2d6)<=9", "2d6"]),
        ("7 (2d6) r1", ["2d6ro1", "2d6rr1", "2d6"]),
        ("1d20+5 dc 15 half", ["(1d20+5)/2>=15", "1d20+5>=15"]),
        ("5d10 half reroll 1s once", ["5d10ro1/2", "5d10ro1"]),
        ("5d10 d1 exploding", ["5d10!dl1", "5d10dl1"]),
        ("2d6+3 crit", ["4d6+3", "(2d6+3)*2", "2d6+3"]),
        ("8d6 fireball half", ["8d6/2", "8d6"]),
        ("1d8 cold + 1d6 fire half", ["(1d8+1d6)/2", "1d8+1d6"]),
        ("1d6 exploding", ["1d6!", "1d6"]),
        ("2d20 hk", ["2d20kh1", "2d20"]),
        ("2d6 reroll ones", ["2d6ro1", "2d6rr1", "2d6"]),
        ("2d4-3 (minimum 1)", ["max(1, 2d4-3)", "2d4-3", "2d4-3"]),
        ("2d6 max damage", ["12", "2d6"]),
        ("1d20+5 twice", ["2x 1d20+5", "1d20+5"]),
        ("4d6 drop lowest 6 times", ["6x 4d6kh3", "4d6kh3"]),
        ("1d20+5 advantge", ["2d20kh1+5", "1d20+5"]),
        ("1d20+5 disad", ["2d20kl1+5", "1d20+5"]),
        ("1d20 adv1", ["2d20kh1", "1d20"]),
        ("2d8 dis2 + 1", ["4d8kl2+1", "2d8+1"]),
        ("2d6+5 dc 15", ["2d6+5>=15", "2d6+5<=15", "2d6+5"]),
        ("1d100 vs 60", ["1d100>=60", "1d100<=60", "1d100"]),
        ("1d20+5 vs 15 orcs", ["1d20+5>=15", "1d20+5<=15", "1d20+5"]),
        ("1d20+5 bite, dc 11 or poisoned", ["1d20+5>=11", "1d20+5<=11", "1d20+5"]),
        ("1d20+5 sword vs AC 15", ["1d20+5>=15", "1d20+5<=15", "1d20+5"]),
        ("5d10 difficulty 8", ["(5d10)>=8", "(5d10)<=8", "5d10t8", "5d10"]),
        ("1d100 under 60", ["1d100>=60", "1d100<=60", "1d100"]),
        ("2d6 2x", ["2x 2d6", "2d6*2", "2d6"]),
        ("4d6 kh three", ["4d6kh3", "4d6kh1"]),
        ("Stealth with advantage: 1d20+5", ["2d20kh1+5", "1d20+5"]),
        ("+d20+4", ["2d20kh1+4", "1d20+4"]),
        ("-d20+4", ["2d20kl1+4", "4-1d20"]),
        ("+d%", ["2d10kl1*10-10+1d10", "1d100"]),
        ("3 -d20", ["3-1d20", "3x 2d20kl1", "3x -1d20"]),
        ("+4 to hit", ["1d20+4", "4"]),
        ("3-18", ["3d6", "1d16+2", "-15"]),
        ("4/3", ["(4d6)<=3", "1"]),
        ("5/4", ["(5d6)<=4", "1"]),
        ("13 (2d6+5)", ["2d6+5", "13", "13x 2d6+5"]),
        ("1d8 (2d10)", ["1d8", "2d10", "1d8; 2d10"]),
        ("1d8 or 1d10", ["1d8", "1d10", "1d8; 1d10"]),
        ("1d8 or by weapon +1", ["1d8", "1d8+1"]),
        ("1d20 d4", ["1d20+1d4", "1d20; 1d4", "1d20"]),
        ("1d20 5", ["1d20+5", "1d20"]),
        ("2d6 k boji", ["2d6kh1", "2d6"]),
        ("1d20cs>19+5", ["1d20+5", "(1d20cs=20)+5"]),
        ("1d12t10+3", ["1d12+3>=10", "(1d12t10)+3"]),
        ("1d12+3 t10", ["1d12+3>=10", "1d12+3"]),
        ("1d20+5 kh1", ["2d20kh1+5", "1d20+5"]),
        ("2d6+3 ro1", ["2d6ro1+3", "2d6+3"]),
        ("{2d8+3}>8", ["2d8+3>8", "2d8t5"]),
        ("{1d20,1d20}>10", ["(2d20)>10", "2d20t10"]),
        ("{3d6!!}>8", ["(3d6!!)>8", "3d6!!t8"]),
        ("{2d6+1, 1d4*2}<9", ["2d6+1+1d4*2<9"]),
        ("{2d6}d1", ["2d6kh1", "2d6"]),
        ("4d6--2", ["4d6+2", "4d6-2", "4d6-8"]),
        ("4d6++3", ["4d6+3", "4d6+12"]),
        ("2d4r1+1d6x2", [f"2d4{r}1+1d6{x}2" for r in ("ro", "rr") for x in ("*", "!=")]),
    ],
)
def test_each_answer_means_what_it_should(text, answers):
    with pytest.raises(AmbiguousRollError) as question:
        parse(text)
    assert [meaning(each.text) for each in question.value.readings] == list(map(meaning, answers))


@pytest.mark.parametrize(
    ("dice", "modifier"),
    [
        ("5d10", "t7ds10"),
        ("3d8", "tl2ds"),
        ("4d6", "i1"),
        ("2d8", "i"),
        ("5d10 t8 f1", "c"),
        ("2d12", "gb"),
        ("2d3", "fudge"),
        ("3d1+5", "t4b1"),
        ("5d8", "km2d1"),
        ("3d8!", "adv2"),
    ],
)
def test_another_bots_modifier_is_refused_by_name(dice, modifier):
    with pytest.raises(NotationError, match=f"“{modifier}”"):
        parse(f"{dice} {modifier}")


@pytest.mark.parametrize(
    "text",
    ["3 sw8", "2 5yz", "4 vtm6h1 + 2", "3 coc 60", "2 pbta +1", "2 dheart", "coc 60", "4cod"],
)
def test_a_games_shortcut_is_never_a_bare_number(text):
    with pytest.raises(RuleError, match=r"gives an outcome|this game's roll"):
        parse(text)


@pytest.mark.parametrize("dice", ["1d20+5", "2d6"])
@pytest.mark.parametrize(
    "comment",
    [
        *["rod of fire", "half-orc", "half cover", "save for half", "half on a save", "reroll"],
        *["double axe", "exploding barrel", "crit table", "take the high ground", "keep watch"],
        *["vantage point", "adventure", "I attack", "vs 2 goblins", "target 2", "room B12"],
        *["de plus en plus", "ataque e dano", "i goblin", "die Wache", "hod k útoku", "ещё раз"],
    ],
)
def test_real_comments_stay_comments(dice, comment):
    (statement,) = parse(f"{dice} {comment}")
    assert (spell_roll([statement], comments=False).partition("[")[0], statement.comment) == (
        dice,
        comment,
    )


def test_damage_labels_stay_with_their_terms():
    (statement,) = parse("2d6+3 slashing plus 1d6 fire")
    labelled = [node for node in walk(statement.expression) if isinstance(node, Labelled)]
    assert [(each.node.text, each.label) for each in labelled] == [
        ("3", "slashing"),
        ("1d6", "fire"),
    ]


@pytest.mark.parametrize(
    ("text", "alternatives"),
    [
        ("8d10!>=8", ["8d10!cs>=8"]),
        ("1d8!>=4", ["(1d8!)>=4"]),
        ("2d6!>=5 # climb", ["2d6!cs>=5 # climb", "(2d6!)>=5 # climb"]),
        ("8d10!>=9t8", []),
        ("8d10!", []),
    ],
)
def test_an_explosions_comparison_stays_and_offers_the_others(text, alternatives):
    (statement,) = parse(text)
    assert statement.expression.explode
    assert [each.text for each in statement.alternatives] == alternatives
    assert not any(parse(each)[0].alternatives for each in alternatives)


@pytest.mark.parametrize(
    ("text", "faces", "amount"),
    [
        ("5 fire", [], 5),
        ("+5", [], 5),
        ("7 half", [], 3),
        ("2d6 half", [3, 4], 3),
        ("1-6", [4], 4),
        ("7 (2d6) cold damage plus 2 (1d4) acid damage", [1, 2, 3], 6),
    ],
)
def test_amounts(text, faces, amount):
    assert read_amount(text).total(Roller(Script(*faces))) == amount


@pytest.mark.parametrize(
    ("text", "cause"),
    [("+4 to hit", "misread"), ("2d6 crit", "misread"), ("3 (4d6kh3)", "come to one number")],
)
def test_doubtful_amounts_deal_nothing(text, cause):
    with pytest.raises(RuleError, match=cause):
        read_amount(text)


@pytest.mark.parametrize(
    ("text", "hp"),
    [("7 (2d6)", "7"), ("66 (12d10)", "66"), ("20 (3d8 + 3) HP", "20"), ("4hp", "4")],
)
def test_printed_hit_points_take_the_number(text, hp):
    assert read_hit_points(text).listed == (int(hp),)


PIECES = [
    *[
        "7",
        "(2d6)",
        "1d4",
        "d1",
        "1,000",
        "+",
        "-",
        "x",
        ";",
        ",",
        "plus",
        "or",
        "vs",
        "dc",
        "fire",
    ],
    *["half", "crit", "exploding", "drop", "lowest", "reroll", "1s", "min", "twice", "poison"],
    *["kh", "t8", "r1", "e7", "!>=4", "cs>19", "adv", "adv1", "disad", "--2", "gp"],
]


@settings(max_examples=600, derandomize=True)
@given(st.sampled_from(["", "1d20", "4d6", "2d6+3"]), st.lists(st.sampled_from(PIECES), max_size=2))
def test_every_suggestion_parses(dice, pieces):
    try:
        statements = parse(" ".join([dice, *pieces]))
        suggestions = [each.text for statement in statements for each in statement.alternatives]
    except AmbiguousRollError as question:
        suggestions = [each.text for each in question.readings]
    except NotationError as error:
        suggestions = error.example.split(" or ")
    for suggestion in suggestions:
        try:
            parse_any(suggestion)
        except AmbiguousRollError:
            assert len(pieces) > 1  # two doubts can have too many answers to ask at once


@settings(max_examples=600, derandomize=True)
@given(st.sampled_from(["", "1d20", "4d6", "3/12"]), st.lists(st.sampled_from(PIECES), max_size=3))
def test_a_roll_that_is_spelled_out_rolls_the_same(dice, pieces):
    text = " ".join([dice, *pieces])
    try:
        results = roll(text, seeded())
    except RuleError:
        return
    again = roll(spell_roll(parse(text)), seeded())
    assert [(r.total, r.passed) for r in again] == [(r.total, r.passed) for r in results]


def test_rival_readings_are_returned():
    assert read("1d6x2") == Question([("1d6*2", "multiply by 2"), ("1d6!=2", "explode on 2")])
