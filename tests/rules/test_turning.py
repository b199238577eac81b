"""A cleric's turning of the undead, and the effects that rout or keep one standing."""

from copy import copy
from fractions import Fraction

import pytest

from rules.encounter import actions
from rules.encounter.state import Status
from rules.stats import read_attacks
from tests.rules.duel import BASIC, EVERY_GAME, duel
from tests.rules.game import Game, told

GHOUL = {"hp": "2d8", "attacks": "Claw, THAC0 18, 1d3, paralysis or paralyzed"}
COLUMNS = [{"hp": "1d8"}, {"hp": "2d8"}, GHOUL, *({"hp": f"{n}d8"} for n in (3, 4, 5, 6, 8))]
TABLE = {
    1: "7 9 11 - - - - -",
    2: "T 7 9 11 - - - -",
    3: "T T 7 9 11 - - -",
    4: "D T T 7 9 11 - -",
    7: "D D D D T T 7 9",
    10: "D D D D D D D T",
    11: "D D D D D D D D",
}
CHANCES = {"7": Fraction(21, 36), "9": Fraction(10, 36), "11": Fraction(3, 36), "T": 1, "-": 0}


def crypt(level):
    fight = Game(game=BASIC, initiative=False, morale="off")
    fight.join("Maud", hp="9", ac="4", attacks=f"Turn, auto, turns as level {level}")
    return fight


def with_status(fight, status):
    return [name for name in fight.names if fight[name].status is status]


@pytest.mark.parametrize("level", TABLE)
def test_the_table(level):
    def outcome(fork):
        fork.attack("Horror", "Maud")
        return fork["Horror"].status

    for stats, printed in zip(COLUMNS, TABLE[level].split(), strict=True):
        fight = crypt(level)
        fight.add("Horror", notes="Medium undead", **stats)
        chances = fight.chances(outcome)
        assert chances.get(Status.KILLED, 0) == (printed == "D")
        assert chances.get(Status.FLEEING, 0) == CHANCES.get(printed, 0)


def test_the_weakest_go_first_and_the_living_are_left():
    fight = crypt(3)
    fight.add("Ghoul", 2, **GHOUL)
    fight.add("Skeleton", 3, hp="1d8")
    fight.add("Vampire Bat", hp="1d8")
    fight.add("Wolf", hp="1d8", notes="Medium beast")
    story = told(fight.attack("Monsters", "Maud", faces=[3, 4, 3, 3]))
    assert with_status(fight, Status.FLEEING) == ["Ghoul 1", *(f"Skeleton {n}" for n in (1, 2, 3))]
    assert "7 to turn" in story and "6 hit dice" in story
    assert "type, so that is the referee's to run: Vampire Bat" in story
    assert "Unaffected: Ghoul 2, Wolf" in story


def test_it_reads_back():
    (action,) = read_attacks("Turn, auto, turns as level 2")
    assert read_attacks(str(action)) == (action,)


@pytest.mark.parametrize("game", EVERY_GAME)
@pytest.mark.parametrize("name", ["Fleeing", "Turned"])
def test_an_effect_that_routs_sets_the_state_while_it_lasts(game, name):
    fight = duel(game)
    fight.effect("Ogre", name, until="1 round")
    assert fight["Ogre"].status is Status.FLEEING
    fight.next()
    assert fight["Ogre"].status is Status.FIGHTING


def test_one_who_is_rallied_is_no_longer_turned():
    fight = duel(BASIC)
    fight.effect("Ogre", "Turned")
    fight.set("Ogre", Status.FIGHTING)
    assert not fight.effects("Ogre")


def test_relentless_endurance_is_once_a_day_and_not_against_death_outright():
    fight = duel()
    fight.edit("Ann", traits="Relentless Endurance")
    fight.effect("Ann", "Rage")
    slain = copy(fight)
    slain.hit("Ann", "80 fire")
    assert slain["Ann"].status is Status.KILLED
    blaze = fight.attack("Ann", "Ogre", "Blaze, auto, 79 fire")
    assert "Stays up, by Relentless Endurance" in told(blaze)
    assert (fight["Ann"].hp, fight.effects("Ann")) == (1, ["Rage"])
    fight.hit("Ann", "1 fire")
    assert fight["Ann"].status is Status.DOWN


def test_a_hit_that_is_turned_aside_gives_it_back():
    fight = duel(ann="Shield, reaction")
    fight.edit("Ann", traits="Relentless Endurance", hp="3")
    fight.attack("Ann", "Ogre", faces=[11])
    assert fight["Ann"].hp == 1
    fight.revise("Shield")
    fight.hit("Ann", "5")
    assert fight["Ann"].hp == 1


def test_no_rout_outlasts_the_fight():
    fight = duel(BASIC)
    fight.effect("Ann", "Fleeing")
    fight.do(actions.End)
    assert (fight["Ann"].status, fight.effects("Ann")) == (Status.FIGHTING, [])


@pytest.mark.parametrize("game", EVERY_GAME)
def test_one_who_fled_before_the_effect_flees_after_it(game):
    fight = duel(game)
    fight.set("Ogre", Status.FLEEING)
    fight.effect("Ogre", "Fleeing", until="1 round")
    fight.next()
    assert fight["Ogre"].status is Status.FLEEING
