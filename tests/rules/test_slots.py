"""Casting from a higher slot."""

import pytest

from rules import RuleError
from rules.games import GameKey
from rules.stats import read_attacks
from tests.rules.duel import duel
from tests.rules.game import Game

SPELLS = (
    "Darts, auto, 3d4+3 force, costs slot1, +1d4+1 per slot; "
    "Bless, auto, Bless, one target, costs slot1, +1 target per slot; "
    "Blast, auto, 2d6 fire, costs slot2; Blur, auto, Blur, costs slot2"
)


@pytest.fixture
def fight():
    fight = duel(ann=SPELLS)
    fight.edit("Ann", counters="slot1 1, slot2 1, slot3 1")
    return fight


@pytest.mark.parametrize("modifier", ["slot3", "Slot 3"])
def test_each_higher_slot_adds_its_dice(fight, modifier):
    fight.attack("Ogre", "Ann", "Darts", modifier, faces=[1, 1, 1, 4, 4])
    assert (fight["Ogre"].hp, fight["Ann"].used) == (100 - 11 - 5, {"slot3": 1})


def test_a_higher_slot_adds_targets(fight):
    fight.add("Bo", side="Party")
    with pytest.raises(RuleError, match="one target"):
        fight.attack("Ann, Bo", "Ann", "Bless")
    fight.attack("Ann, Bo", "Ann", "Bless", "slot2")
    assert fight.effects("Bo") == ["Bless"]


def test_a_spell_with_no_dice_only_spends_the_higher_slot(fight):
    fight.attack("Ann", "Ann", "Blur", "slot3")
    assert (fight.effects("Ann"), fight["Ann"].used) == (["Blur"], {"slot3": 1})


def test_a_spent_slot_points_to_the_next_that_is_left(fight):
    fight.attack("Ogre", "Ann", "Darts")
    fight.attack("Ogre", "Ann", "Blast")
    with pytest.raises(RuleError, match="modifier:slot3"):
        fight.attack("Ogre", "Ann", "Darts")


@pytest.mark.parametrize(
    ("using", "modifier", "cause"),
    [
        ("Blast", "slot3", "what a higher slot adds"),
        ("Blast", "slot1", "higher than slot1"),
        ("Sword", "slot2", "spends no slot"),
        ("Darts", "slot2, slot3", "one slot"),
        ("Darts", "slot9", "no counter called slot9"),
    ],
)
def test_a_slot_that_does_not_fit_is_refused(fight, using, modifier, cause):
    with pytest.raises(RuleError, match=cause):
        fight.attack("Ogre", "Ann", using, modifier)


@pytest.mark.parametrize(
    "text",
    [
        "Zap, auto, 1d4, +1d4 per slot",
        "Zap, auto, 1d4, costs ki, +1d4 per slot",
        "Zap, auto, 1d4, costs slot1, +1 target per slot",
        "Bless, auto, Bless, costs slot1, +1d4 per slot",
        "Bless, auto, Bless, costs slot1, +1 target per slot",
        "Smite, extra, 2d8, costs slot1, +1d8 per slot",
    ],
)
def test_growth_that_could_not_act_is_refused(text):
    with pytest.raises(RuleError, match="slot"):
        read_attacks(text)


def test_a_reaction_takes_the_next_slot_that_is_left():
    fight = duel(ann="Darts, auto, 3, costs slot1; Shield, reaction, costs slot1")
    fight.edit("Ann", counters="slot1 1, slot3 1, slot2 1")
    fight.attack("Ogre", "Ann", "Darts")
    fight.attack("Ann", "Ogre", faces=[12])
    fight.revise("Shield")
    assert (fight["Ann"].hp, fight["Ann"].used) == (40, {"slot1": 1, "slot2": 1, "reaction": 1})


def test_an_action_that_lasts_is_paid_for_once():
    fight = Game(game=GameKey.FIFTH)
    weapon = "Blade, auto, 1 force, spell, costs slot2, lasts 2 rounds, +2 per slot"
    fight.join("Oz", attacks=weapon, counters="slot2 1/long rest, slot3 1/long rest")
    fight.add("Ogre", hp="50")
    assert str(fight["Oz"].stats.attacks[0]) == weapon
    for modifier, hp in [(None, 49), (None, 48), ("slot3", 45), (None, 42), ("slot3", 39)]:
        fight.attack("Ogre", "Oz", modifier=modifier)
        assert (fight["Ogre"].hp, fight.effects("Oz")) == (hp, ["Blade"])
    assert fight["Oz"].used == {"slot2": 1, "slot3": 1}
    while fight.effects("Oz"):
        fight.next()
    assert fight.state.turn <= 3
    with pytest.raises(RuleError, match="no slot2 left"):
        fight.attack("Ogre", "Oz")


def test_one_that_needs_concentration_lasts_no_longer_than_that():
    fight = Game(game=GameKey.FIFTH)
    spells = "Ring, auto, 1, concentration, 1/day, lasts 1 minute; Bless, auto, concentration"
    fight.join("Oz", attacks=spells)
    fight.add("Ogre")
    fight.attack("Ogre", "Oz")
    fight.attack("Ogre", "Oz")
    assert (fight["Ogre"].hp, fight.effects("Oz")) == (8, ["*Ring"])
    fight.attack("Oz", "Oz", "Bless")
    with pytest.raises(RuleError, match="no Ring left"):
        fight.attack("Ogre", "Oz")


@pytest.mark.parametrize("text", ["Sting, +4, 1d4, poisoned, 1/day", "Sting, +4, 1d4"])
def test_only_dice_with_a_price_can_last(text):
    with pytest.raises(RuleError, match="paid for once"):
        read_attacks(f"{text}, lasts 1 minute")


@pytest.mark.parametrize(("slot", "hp"), [("slot3", 9), ("slot4", 7), ("slot5", 7)])
def test_growth_with_every_even_slot(slot, hp):
    fight = Game(game=GameKey.FIFTH)
    blade = "Blade, auto, 1, costs slot2, +2 per even slot"
    fight.join("Oz", attacks=blade, counters=f"slot2 1/long rest, {slot} 1/long rest")
    fight.add("Ogre")
    fight.attack("Ogre", "Oz", modifier=slot)
    assert (fight["Ogre"].hp, str(fight["Oz"].stats.attacks[0])) == (hp, blade)
