import pytest

from rules import RuleError
from rules.games import GAMES, NO_GAME, GameKey
from rules.stats import read_stats
from tests.rules.duel import duel

BASIC, FIFTH, HEROES = GAMES[GameKey.BASIC], GAMES[GameKey.FIFTH], GAMES[GameKey.HEROES]


@pytest.mark.parametrize(
    ("typed", "game", "written"),
    [
        (
            "Perception +5; Strength: -1\nsleight of hand+7",
            FIFTH,
            "perception +5, str -1, sleight of hand +7",
        ),
        (
            "open doors 2/6, listen 1-in-6, hear noise 1-2",
            BASIC,
            "open doors 2 in 6, listen 1 in 6, hear noise 2 in 6",
        ),
        ("Climb 87 %, STR 14", BASIC, "climb 87%, str d20<=14"),
        ("IQ 3/11, DX 12, ST 3/6", HEROES, "iq 3/11, dx 3/12, st (3d6)<=6"),
        ("doors 3/6, luck 2d6>=8", NO_GAME, "doors 3 in 6, luck (2d6)>=8"),
    ],
)
def test_a_check_is_read_as_its_game_means_it_and_written_for_any_game(typed, game, written):
    stats = read_stats({"checks": typed}, game)
    assert stats.given == {"checks": written}
    assert all(read_stats(stats.given, other) == stats for other in GAMES.values())


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("perception 5", "a bonus, or a number to roll under"),
        ("stealth", "can't read “stealth” as a check"),
        ("dex +1, Dexterity +2", "two checks called dex"),
    ],
)
def test_a_doubtful_check_is_refused(typed, cause):
    with pytest.raises(RuleError, match=cause):
        read_stats({"checks": typed}, FIFTH)


def test_a_bonus_is_refused_where_checks_roll_under_a_score():
    fight = duel(GameKey.HEROES)
    with pytest.raises(RuleError, match="score of 12, write stealth 3/14"):
        fight.edit("Ann", checks="stealth +2")
