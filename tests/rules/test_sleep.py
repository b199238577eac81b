"""A roll that overcomes the weakest of its targets first."""

import pytest

from rules import RuleError, importing
from rules.encounter import actions
from rules.encounter.combat.habits import usual_goes
from rules.games import GameKey
from rules.stats import read_attacks
from tests.rules.game import PLAYER, Game, told

BASIC = "Sleep, auto, Asleep for 1 turn, 2d8 hit dice up to 4"
FIFTH = "Sleep, auto, Asleep, 5d8 hit points, costs slot1, +2d8 per slot"


def sleepers(fight):
    return [name for name in fight.names if fight.effects(name)]


@pytest.fixture
def lair():
    fight = Game(game=GameKey.BASIC, initiative=False)
    fight.join("Oz", attacks=BASIC)
    fight.add("Bugbear", hp="3d8+1")
    fight.add("Goblin", 3, hp="1d8-1")
    fight.add("Ogre", hp="4d8+1")
    fight.add("Ghoul", hp="2d8", resist="immune asleep")
    return fight


@pytest.mark.parametrize(
    ("faces", "asleep"),
    [
        ([1, 1], ["Goblin 1", "Goblin 2"]),
        ([2, 3], ["Goblin 1", "Goblin 2", "Goblin 3"]),
        ([3, 3], ["Bugbear", "Goblin 1", "Goblin 2", "Goblin 3"]),
        ([8, 8], ["Bugbear", "Goblin 1", "Goblin 2", "Goblin 3"]),
    ],
)
def test_hit_dice(lair, faces, asleep):
    story = told(lair.attack("Monsters", "Oz", faces=faces))
    assert sleepers(lair) == asleep
    assert "Immune to Asleep: Ghoul" in story and "Ogre" in story.partition("Unaffected")[2]


def test_an_ogre_sleeps_only_as_the_lone_target(lair):
    lair.attack("Ogre", "Oz", faces=[])
    assert sleepers(lair) == ["Ogre"]


def test_hit_dice_are_not_guessed_from_hit_points(lair):
    lair.add("Hermit", hp="3")
    assert "I don't know its hit dice" in told(lair.attack("Hermit", "Oz", faces=[8, 8]))
    assert not sleepers(lair)


@pytest.mark.parametrize(("slot", "faces", "count"), [(None, [3] * 5, 2), ("slot2", [3] * 7, 3)])
def test_hit_points_as_they_are_now(slot, faces, count):
    fight = Game(game=GameKey.FIFTH, initiative=False, morale="off")
    fight.join("Oz", attacks=FIFTH, counters="slot1 2, slot2 1")
    fight.add("Orc", 3, hp="15, 7, 7")
    fight.hit("Orc 1", 8)
    fight.attack("Orcs", "Oz", modifier=slot, faces=faces)
    assert len(sleepers(fight)) == count


def test_one_who_is_put_to_sleep_in_a_tie_has_its_blow():
    fight = Game(game=GameKey.BASIC)
    fight.join("Oz", attacks=BASIC)
    fight.add("Orc", hp="1d8", attacks="Axe, auto, 3")
    fight.next(faces=[4, 4])
    assert "The sides tied" in told(fight.attack("Orc", "Oz"))
    fight.do(actions.Run, "run")
    assert fight["Oz"].hp == 7


@pytest.mark.parametrize("text", [BASIC, FIFTH])
def test_it_reads_back(text):
    (action,) = read_attacks(text)
    assert read_attacks(str(action)) == (action,)


def test_it_is_not_for_damage():
    with pytest.raises(RuleError, match="for effects alone"):
        read_attacks("Nap, auto, Asleep, 2d8 hit dice, 1d6 fire")


def test_the_table_cannot_rank_the_unaffected():
    fight = Game(game=GameKey.FIFTH, initiative=False)
    fight.join("Oz", attacks=FIFTH, counters="slot1 2")
    fight.add("Orc", 4, hp="15, 9, 20, 12")
    assert "Unaffected: Orc 1-4" in told(fight.attack("Orcs", "Oz", faces=[1] * 5))


def test_one_who_is_woken_in_5e_lies_until_its_go():
    fight = Game(game=GameKey.FIFTH, morale="off")
    fight.join("Oz", initiative="20")
    fight.add("Orc", initiative="1")
    fight.next()
    fight.effect("Orc", "Asleep")
    fight.hit("Orc", 1)
    assert fight.effects("Orc") == ["prone"]
    fight.next()
    assert not fight.effects("Orc")


def test_sleep_is_its_casters_part_of_a_players_go(lair):
    lair.join("Wat", attacks="Club, auto, 1")
    lair.attack("Goblins", "Oz", faces=[1, 1], by=PLAYER)
    assert [(each.creature.name, each.ends_go) for each in usual_goes(lair.state)] == [
        ("Wat", True)
    ]


def test_hit_dice_are_known_however_they_were_given():
    block = "Orc\nAC 6 [13], HD 1 (4hp), Att 1 x axe (1d6), THAC0 19 [0], ML 6"
    (orc,) = importing.read(block).entries
    assert str(orc.hp) == "4 (1d8)"
    fight = Game(game=GameKey.BASIC)
    fight.join("Oz", attacks=BASIC)
    fight.add("Orc", hp=str(orc.hp))
    fight.add("Thug", count=2, hp="4, 5 (1d8)")
    fight.add("Bandit", hp=None)
    fight.edit("Bandit", hp="1d8")
    fight.rng = lambda count, sides: [2] * count
    fight.attack("Monsters", "Oz")
    assert all(each.effects for each in fight.state.creatures[1:])


@pytest.mark.parametrize(
    ("given", "dice"),
    [("HD ½ (2hp)", "1d4"), ("HD 4 + 1, hp 19", "4d8+1"), ("HD 1, hp 4,5", "1d8")],
)
def test_hit_dice_beside_hit_points(given, dice):
    (entry,) = importing.read(f"Imp: AC 6, {given}, ML 8").entries
    assert str(entry.hp.hit_dice) == dice


@pytest.mark.parametrize(("first", "then", "dice"), [("40", "1d6", "None"), ("1d8", "9d8", "9d8")])
def test_edited_dice_are_hit_dice_only_if_they_set_the_maximum(first, then, dice):
    fight = Game(game=GameKey.BASIC)
    fight.rng = lambda count, sides: [2] * count
    fight.add("Giant", hp=first)
    fight.edit("Giant", hp=then)
    assert str(fight["Giant"].hit_dice) == dice
