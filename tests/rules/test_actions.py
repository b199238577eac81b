"""Actions that heal, call for saves, run out, or answer a hit."""

import pytest

from rules import RuleError
from rules.encounter import actions
from rules.encounter.actions import Revision
from rules.encounter.events import Note, Noted
from rules.stats import read_attacks, read_harm, read_healing
from tests.rules.duel import EVERY_GAME, FIFTH, SAVES, duel
from tests.rules.game import PLAYER, REFEREE, Game, told

EXAMPLES = [
    "Cure Wounds, heal, 1d8+3",
    "Sacred Flame, dex 13 negates, 1d8 radiant",
    "Bite, +4, 2d4+2 piercing, str 11 or prone",
    "Sting, +7, 2d6+4 piercing, con 15 for half of 7d6 poison",
    "Hold Person, wis 13 negates, paralyzed until save, concentration",
    "Bless, auto, Bless for 1 minute, concentration",
    "Longbow, +6, 1d8+3 piercing, ranged",
    "Fire Breath, dex 17, 16d6 fire, recharge 5-6",
    "Second Wind, heal, 1d10+3, 1/short rest",
    "Wand, auto, 3d4+3 force, 1/day",
    "Smite, extra, 2d8 radiant",
]
CURE, FLAME, BITE, STING, HOLD, BLESS, _, BREATH, WIND, WAND, SMITE = EXAMPLES
SHIELD = "Shield, reaction"
every_game = pytest.mark.parametrize("game", EVERY_GAME)


@pytest.mark.parametrize("text", EXAMPLES)
def test_an_action_reads_back(text):
    (action,) = read_attacks(text)
    assert read_attacks(str(action)) == (action,)


@every_game
@pytest.mark.parametrize(
    ("action", "faces", "lost", "effects", "said"),
    [
        (FLAME, [6, 13], 0, [], "Ogre saves"),
        (FLAME, [6, 12], 6, [], "Ogre fails"),
        (BITE, [11, 1, 2, 11], 5, [], "Saves against prone: Ogre"),
        (BITE, [11, 1, 2, 10], 5, ["prone"], "Fails the save against prone: Ogre"),
        (BITE, [10], 0, [], "misses"),
        (STING, [8, 1, 1, *[3] * 7, 15], 6 + 10, [], "Saves against poison, for half"),
        (STING, [8, 1, 1, *[3] * 7, 14], 6 + 21, [], "Fails the save against poison"),
        (HOLD, [12], 0, ["paralyzed"], "until a save (wis 13) or concentration ends"),
        (HOLD, [13], 0, [], "Ogre saves"),
        (BREATH, [*[1] * 16, 17], 8, [], "Saves, for half"),
        (WAND, [1, 2, 3], 9, [], "Wand: 0 left"),
    ],
)
def test_what_an_action_does(game, action, faces, lost, effects, said):
    fight = duel(game, action)
    assert said in told(fight.attack("Ogre", "Ann", action.partition(",")[0], faces=faces))
    assert (100 - fight["Ogre"].hp, fight.effects("Ogre")) == (lost, effects)


def test_a_critical_doubles_the_attacks_dice_and_not_the_poisons():
    fight = duel(ann=STING)
    fight.attack("Ogre", "Ann", "Sting", faces=[20, *[1] * 4, *[1] * 7, 1])
    assert fight["Ogre"].hp == 100 - 8 - 7


@every_game
def test_healing_heals_oneself_or_the_downed(game):
    fight = duel(game, CURE)
    fight.join("Bob", 3)
    fight.hit("Ann, Bob", 10)
    fight.attack("Ann", using="Cure", by=PLAYER, faces=[5])
    assert "is back up" in told(fight.attack("Bob", using="Cure", by=PLAYER, faces=[1]))
    assert (fight["Ann"].hp, fight["Bob"].hp) == (38, 4)
    with pytest.raises(RuleError, match="Nobody attacks themself"):
        fight.attack("Ann", by=PLAYER)


@every_game
@pytest.mark.parametrize(("name", "target"), [("Second Wind", "Ann"), ("Wand", "Ogre")])
def test_what_is_spent_is_refused_unless_a_referee_allows_it(game, name, target):
    fight = duel(game, f"{WIND}; {WAND}")
    assert f"{name}: 0 left" in told(fight.attack(target, using=name, by=PLAYER))
    with pytest.raises(RuleError, match=f"Ann has no {name} left"):
        fight.attack(target, using=name, by=PLAYER)
    with pytest.raises(RuleError, match="referees"):
        fight.do(actions.Attack, "a", target, name, anyway=True, by=PLAYER)
    assert name in told(fight.do(actions.Attack, "a", target, name, "Ann", anyway=True))


@every_game
def test_a_recharge_is_rolled_as_its_go_starts_and_only_when_spent(game):
    fight = duel(game, ogre="Spit, auto, 1, recharge 5-6", initiative=True)
    fight.next(faces=[])
    fight.attack("Ann", using="Spit")
    fight.next(faces=[])
    assert "Spit" not in told(fight.next(faces=[4]))
    with pytest.raises(RuleError, match="Ogre has no Spit left"):
        fight.attack("Ann", using="Spit")
    fight.next(faces=[]), fight.next(faces=[5])
    fight.attack("Ann", using="Spit")
    assert fight["Ann"].hp == 38


def test_actions_share_a_counter():
    fight = duel(ann="Bolt, auto, 1, costs slot; Smite, extra, 1, costs slot")
    fight.edit("Ann", counters="slot 2/long rest")
    fight.attack("Ogre", "Ann")
    assert "slot: 1 left" in told(fight.revise("Smite"))
    fight.attack("Ogre", "Ann", "Bolt")
    assert not fight.offers()


# Extras


@every_game
def test_an_extra_is_added_once_by_its_player(game):
    fight = duel(game, SMITE)
    fight.join("Bob", 3)
    fight.attack("Ogre", "Ann", faces=[10])
    assert not fight.offers()
    fight.attack("Ogre", "Ann", faces=[11])
    with pytest.raises(RuleError, match="for Ann's player"):
        fight.revise("Smite", by=3)
    fight.revise("Smite", faces=[3, 4], by=PLAYER)
    assert (fight["Ogre"].hp, fight.offers()) == (88, [])
    with pytest.raises(RuleError, match="button under a hit"):
        fight.attack("Ogre", "Ann", "Smite")


def test_an_extra_is_doubled_on_a_critical_and_armor_stops_the_blow_once():
    fight = duel(ann=SMITE, armor=7)
    fight.attack("Ogre", "Ann", faces=[20])
    fight.revise("Smite", faces=[2, 2, 2, 2])
    assert fight["Ogre"].hp == 100 - (5 + 8 - 7)


def test_an_extra_is_the_same_blow_for_morale():
    fight = duel(None, "Maul, +4, 20; Smite, extra, 10; Venom, extra, 30", morale="Aggressive")
    fight.attack("Ogre", "Ann", "Maul", faces=[11])
    assert "30 damage in one turn" in told(fight.revise("Smite", faces=[1, 1, 1]))
    fight.revise("Venom", faces=[])


@pytest.mark.parametrize(("rolled", "keeps"), [(14, False), (15, True)])
def test_an_extra_is_the_same_blow_for_concentration(rolled, keeps):
    fight = duel(ann="Smite, extra, 25", ogre="Haste, auto, concentration")
    fight.attack("Ogre", "Ogre", "Haste")
    fight.attack("Ogre", "Ann", faces=[13, rolled])
    assert ("Keeps Haste going" in told(fight.revise("Smite", faces=[]))) == keeps
    assert bool(fight.effects("Ogre")) == keeps


def test_an_extra_is_the_same_blow_for_massive_damage():
    fight = duel(ogre="Maul, +4, 70; Rend, extra, 10")
    fight.attack("Ann", "Ogre", "Maul", faces=[11])
    assert "massive damage" in told(fight.revise("Rend"))


def test_a_blow_that_resistance_stopped_can_be_let_through_by_a_referee():
    fight = duel(resist="immune nonmagical slashing")
    fight.attack("Ogre", "Ann", faces=[11])
    with pytest.raises(RuleError, match="referees"):
        fight.revise("through", by=PLAYER)
    fight.revise("through")
    assert (fight["Ogre"].hp, fight.offers()) == (95, [])


# Reactions


@pytest.mark.parametrize(("roll", "offered"), [(11, True), (15, True), (16, False), (20, False)])
def test_shield_is_offered_only_where_it_turns_the_hit(roll, offered):
    fight = duel(ann=SHIELD)
    fight.attack("Ann", "Ogre", faces=[roll])
    assert fight.offers() == ["Shield"] * offered


def test_shield_takes_back_the_hit_with_all_that_it_set_off():
    fight = duel(ann=f"{SHIELD}; {BLESS}", ogre=BITE, initiative=True)
    fight.join("Bob", 3, initiative="0")
    fight.attack("Bob", "Ann", "Bless")
    fight.do(actions.Heal, "Ann", "2", True)
    fight.next()
    fight.attack("Ann", using="Bite", faces=[11, 4, 4, 1, 1])
    assert (fight.effects("Ann"), fight.effects("Bob")) == (["prone"], [])
    with pytest.raises(RuleError, match="for Ann's player"):
        fight.revise("Shield", by=3)
    assert "1 hit misses" in told(fight.revise("Shield", by=PLAYER, faces=[]))
    assert (fight["Ann"].hp, fight["Ann"].temporary_hp) == (40, 2)
    assert (fight.effects("Ann"), fight.effects("Bob")) == (["*Bless", "Shield"], ["Bless"])
    assert "19 against AC 15 + 5 Shield" in told(fight.attack("Ann", faces=[15]))
    fight.attack("Ann", faces=[16, 20])
    assert not fight.offers()
    fight.next()
    assert "Shield ends" in told(fight.next())


def test_shield_answers_a_whole_volley_from_the_first_hit_that_it_turns():
    fight = duel(ann=SHIELD, ogre="Flurry = 8x Club")
    fight.attack("Ann", "Ogre", "Flurry", faces=[18, 12, 3, 16, 15, 20, 11, 2])
    assert fight["Ann"].hp == 10
    assert "3 hits miss" in told(fight.revise("Shield", faces=[]))
    assert fight["Ann"].hp == 25


def test_shield_still_works_once_play_has_moved_on_until_her_go_is_over():
    fight = duel(ann=SHIELD, initiative=True)
    fight.next()
    fight.attack("Ann", faces=[11])
    fight.next()
    moved_on = fight.state
    fight.revise("Shield")
    assert (fight["Ann"].hp, fight.effects("Ann"), fight["Ann"].used) == (40, [], {})
    fight.state = moved_on
    fight.next()
    with pytest.raises(RuleError, match="gone too far"):
        fight.do(actions.Revise, moved_on.hits[0].blow.id, Revision.REACTION, "Shield")


def test_a_late_reaction_neither_undoes_an_earlier_one_nor_brings_back_what_has_ended():
    fight = duel(ann="Uncanny Dodge, reaction", ogre="Trip, +4, 10, prone", initiative=True)
    fight.next()
    fight.attack("Ann", using="Trip"), fight.attack("Ann", using="Trip")
    both = fight.state
    fight.revise("Uncanny Dodge", 1)
    fight.next()
    assert not fight.offers()
    fight.state = both
    fight.next()
    fight.revise("Uncanny Dodge")
    assert (fight["Ann"].hp, fight.effects("Ann")) == (25, [])


def test_a_reaction_is_used_once_between_goes():
    fight = duel(ann=f"{SHIELD}; Uncanny Dodge, reaction", initiative=True)
    fight.next()
    fight.attack("Ann", faces=[11])
    fight.revise("Uncanny Dodge")
    assert fight["Ann"].hp == 38
    fight.attack("Ann", faces=[11])
    assert not fight.offers()
    fight.next()
    assert not fight.offers()


@pytest.mark.parametrize("damage", [40, 80])
def test_shield_takes_back_a_fall_or_a_death_and_the_rout_that_followed(damage):
    fight = duel(ann=f"{SHIELD}; Grab, +4, 1, grappled", ogre=f"Maul, +4, {damage}")
    fight.add("Mule", side="Party", morale="ML 7")
    fight.attack("Ogre", "Ann", "Grab")
    fight.rng = lambda count, sides: [min(sides, 11)] * count
    fight.attack("Ann", "Ogre", "Maul")
    assert (fight["Mule"].status, fight.effects("Ogre")) == ("fleeing", [])
    assert "Never lost their nerve: Mule" in told(fight.revise("Shield", by=PLAYER))
    assert fight.statuses() == ["fighting"] * 3
    assert (fight["Ann"].hp, fight["Ann"].dying, fight.effects("Ogre")) == (40, None, ["grappled"])
    assert fight.hit("Ann", 40) == ["Mule"]


@pytest.mark.parametrize(
    "since",
    [
        lambda fight: fight.attack("Ann", "Bob", CURE),
        lambda fight: fight.do(actions.Heal, "Ann", "1"),
        lambda fight: fight.set("Ann", "killed"),
        lambda fight: fight.edit("Ann", max_hp=20),
        lambda fight: fight.attack("Ann", "Ogre"),
    ],
)
def test_a_hit_is_not_taken_back_where_that_would_undo_something_else(since):
    fight = duel(ann=SHIELD, ogre="Maul, +4, 40")
    fight.join("Bob", 3)
    fight.attack("Ann", "Ogre", "Maul", faces=[11])
    since(fight)
    assert not fight.offers()


def test_the_paralyzed_have_no_reaction_but_can_turn_the_hit_that_paralyzed_them():
    fight = duel(ann=SHIELD, ogre="Claw, +4, 1, paralyzed")
    fight.attack("Ann", "Ogre", "Claw", faces=[11])
    fight.revise("Shield")
    assert fight.effects("Ann") == ["Shield"]
    fight.next()
    fight.effect("Ann", "Paralyzed")
    fight.attack("Ann", "Ogre", faces=[11, 11])
    assert not [name for name in fight.offers() if name == "Shield"]


@every_game
def test_a_monsters_parry_is_offered_whatever_the_roll_and_answers_one_blow(game):
    fight = duel(game, "Bow, +4, 1, ranged", "Parry, reaction, +2 melee ac")
    fight.attack("Ogre", "Ann", "Bow", faces=[11])
    assert not fight.offers()
    fight.attack("Ogre", "Ann", faces=[13])
    with pytest.raises(RuleError, match="for a referee to choose"):
        fight.revise("Parry", by=PLAYER)
    with pytest.raises(RuleError, match="would not turn that hit"):
        fight.revise("Parry")
    fight.attack("Ogre", "Ann", "Two = 2x Jab; Jab, +4, 10", faces=[12, 11])
    fight.revise("Parry", by=REFEREE)
    assert (fight["Ogre"].hp, fight.effects("Ogre")) == (100 - 1 - 5 - 10, [])


def test_a_parry_takes_back_an_extra_with_its_hit_and_never_loses_anothers():
    fight = duel(ann="Stun, extra, 10, stunned", ogre="Parry, reaction, +2 ac")
    fight.attack("Ogre", "Ann", "Two = 2x Jab; Jab, +4, 1", faces=[11, 11])
    fight.revise("Stun")
    assert (fight.effects("Ogre"), fight.offers()) == (["stunned"], ["Parry", "Stun"])
    fight.revise("Parry")
    assert (fight["Ogre"].hp, fight.effects("Ogre")) == (99, [])


def test_an_answer_to_a_hit_takes_no_concentration():
    with pytest.raises(RuleError, match="cannot need concentration"):
        read_attacks("Smite, extra, 1d6, concentration")


def test_legendary_resistance_turns_three_failed_saves_and_frees_nobody_else():
    fight = duel(FIFTH, f"{HOLD}; Blast, dex 13, 20", traits="Legendary Resistance")
    fight.add("Rat", saves=SAVES)
    fight.attack("Ogre, Rat", "Ann", "Hold", faces=[1, 1])
    with pytest.raises(RuleError, match="for a referee to choose"):
        fight.revise("resist", by=PLAYER)
    assert "Ogre saves after all" in told(fight.revise("resist"))
    assert list(map(fight.effects, fight.names)) == [["*Hold Person"], [], ["paralyzed"]]
    fight.attack("Ogre", "Ann", "Hold", faces=[1])
    assert "No longer concentrates" in told(fight.revise("resist"))
    fight.attack("Ogre", "Ann", "Blast", faces=[13])
    assert not fight.offers()
    fight.attack("Ogre", "Ann", "Blast", faces=[1])
    fight.revise("resist")
    fight.attack("Ogre", "Ann", "Blast", faces=[1])
    assert (fight["Ogre"].hp, fight.offers()) == (60, [])


def test_those_who_fled_for_their_leader_come_back_when_it_saves_after_all():
    fight = duel(ann=HOLD, traits="Legendary Resistance", leader=True)
    fight.add("Rat", 5, saves=SAVES, morale="5e +0")
    assert "4 flee" in told(fight.attack("Ogre, Rat 1", "Ann", "Hold", faces=[1, 1, 1]))
    assert "Never lost their nerve: Rat 2-5" in told(fight.revise("resist"))


@pytest.mark.parametrize(
    ("read", "before", "word", "after"),
    [
        (read_attacks, "Mace, +5, 1d6 + 2d6 radiant", "against", "undead"),
        (read_attacks, "Breath, dex 15, 8d6 fire", "Recharge", "5-6"),
        (read_attacks, "Claws, +3, 1d4", "each", ""),
        (read_attacks, "Bite, +3, 1d4", "save", "or die"),
        (read_attacks, "Ward, heal, 5", "temp", "hp"),
        (read_harm, "2d6", "healing", ""),
        (read_harm, "2d6", "nonlethal", ""),
        (read_harm, "12", "resisted", ""),
        (read_harm, "7", "max", "hp"),
        (read_harm, "2", "levels", ""),
        (read_harm, "2d6 fire", "ignoring", "resistance"),
        (read_harm, "2d6 fire", "per round", ""),
        (lambda text: read_healing(text, {}), "5", "temporary", "hp"),
    ],
)
def test_a_rule_is_not_taken_for_a_comment_unless_it_is_marked(read, before, word, after):
    with pytest.raises(RuleError, match=f"“{word}” would not be applied"):
        read(f"{before} {word} {after}")
    assert read(f"{before} # {word} {after}")


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("2d6 fire from the trap", "2d6 fire # from the trap"),
        ("1d6 plus poison", "1d6 # plus poison"),
        ("1d8 vs the ogre", "1d8 # vs the ogre"),
    ],
)
def test_other_words_are_a_comment_that_does_not_repeat_the_kind(typed, read):
    assert str(read_harm(typed).damage) == read


def test_a_trait_that_does_nothing_in_this_game_is_said_to():
    def reminders(events):
        notes = [each for each in events if isinstance(each, Noted)]
        return [(e.value, e.secret) for e in notes if e.note is Note.ONLY_A_REMINDER]

    game = Game()
    traits = "Lucky; Pack Tactics; Keen (+1 attacks)"
    assert reminders(game.add("Wolf", traits=traits)) == [("Lucky", True), ("Pack Tactics", True)]
    assert reminders(game.join("Rowena", traits="Lucky")) == [("Lucky", False)]
    assert reminders(game.edit("Rowena", traits="Brave")) == [("Brave", False)]


def test_an_attack_is_found_by_the_end_of_its_name_if_only_one_ends_so():
    fight = duel(ann="Short bow, auto, 1; Fire Bolt, auto, 2; Ice Bolt, auto, 4")
    fight.attack("Ogre", "Ann", "bow")
    fight.attack("Ogre", "Ann", "firebolt")
    assert fight["Ogre"].hp == 97
    with pytest.raises(RuleError, match="no such attack"):
        fight.attack("Ogre", "Ann", "bolt")


def test_a_cost_with_no_counter_is_pointed_out():
    assert "Has no EN to spend" in told(duel().edit("Ann", attacks="Bolt, auto, 2, costs 2 EN"))


def test_an_action_can_cost_hit_points_but_never_the_last():
    fight = duel(ann="Bolt, auto, 2, costs 20 hp")
    fight.attack("Ogre", "Ann", "Bolt")
    assert (fight["Ann"].hp, fight["Ogre"].hp) == (20, 98)
    with pytest.raises(RuleError, match="too few hit points"):
        fight.attack("Ogre", "Ann", "Bolt")


def test_an_extra_can_be_for_one_who_was_hurt_already():
    fight = duel(ann="Slayer, extra, 3, if hurt")
    fight.attack("Ogre", "Ann", faces=[15])
    assert not fight.offers()
    fight.attack("Ogre", "Ann", faces=[15])
    fight.revise("Slayer")
    assert fight["Ogre"].hp == 87
