import pytest

from rules import RuleError
from rules.siege import Circumstances, Goal, Intelligence, parse_intelligence, roll_for
from rules.siege.targets import edible_by_default, locate, nearest
from tests.scripted import Script, every_roll

LOW = [(10, 50), (5, 55), (15, 45), (10, 50)]


def percent(goal, unit):
    return 100 * every_roll(lambda rng: roll_for(goal, unit, rng).succeeds)[True]


@pytest.mark.parametrize(
    ("intelligence", "row"),
    [
        (Intelligence.LOW, LOW),
        (Intelligence.SEMI, LOW),
        (Intelligence.ANIMAL, [(15, 45), (10, 50), (20, 40), (15, 45)]),
        (Intelligence.UNINTELLIGENT, [(20, 40), (15, 45), (25, 35), (20, 40)]),
    ],
)
def test_the_table_comes_out_as_it_must(intelligence, row):
    columns = [(14, False), (14, True), (15, False), (15, True)]
    for (days, ridden), (charge, regain) in zip(columns, row, strict=True):
        unit = Circumstances(intelligence, days, ridden)
        assert (percent(Goal.CHARGE, unit), percent(Goal.REGAIN, unit)) == (charge, regain)
        mauled = unit._replace(heavy_losses=True)
        assert (percent(Goal.CHARGE, mauled), percent(Goal.REGAIN, mauled)) == (charge, regain + 10)


def test_the_wolf_riders():
    assert percent(Goal.CHARGE, Circumstances(Intelligence.ANIMAL, 10, ridden=True)) == 10


def test_intelligence_by_score_or_name():
    scores = [parse_intelligence(str(score)).name for score in (0, 1, 2, 4, 5, 7, 8)]
    assert scores == ["UNINTELLIGENT", "ANIMAL", "SEMI", "SEMI", "LOW", "LOW", "AVERAGE"]
    names = ["Non", "Non-intelligent", "Unintelligent", "un"]
    assert {parse_intelligence(name) for name in names} == {Intelligence.UNINTELLIGENT}
    assert parse_intelligence("Semi-intelligent (2-4)") is Intelligence.SEMI
    for bad in ("a", "-1", "", "intelligent"):
        with pytest.raises(RuleError):
            parse_intelligence(bad)


def test_trolls_and_golems_are_whole_words():
    names = ["Cave TROLLS", "Stone golem", "Patrollers", "Golemites"]
    assert [edible_by_default(name) for name in names] == [False, False, True, True]


def test_positions():
    assert {locate(text) for text in ("C7", "c 7", "3,7", "(3, 7)", "3 7", "3;7")} == {(300, 700)}
    assert (locate("AA1"), locate("-1.5,2")) == ((2700, 100), (-150, 200))


def test_a_tie_for_nearest_is_rolled_for():
    points = [locate(text) for text in ("9,9", "3,4", "5,0")]
    assert [nearest((0, 0), points, Script(face)) for face in (1, 2)] == [(1, 2), (2, 2)]
    assert nearest((0, 0), points[:2], Script()) == (1, 1)
