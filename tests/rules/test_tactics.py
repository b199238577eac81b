import re

import pytest

from rules import RuleError
from rules.encounter import actions, campaign, order
from rules.encounter.actions import Order
from rules.encounter.combat import attackers, habits
from rules.encounter.combat.tactics import plan
from rules.encounter.events import Spoils
from rules.games import GameKey
from tests.rules.game import PLAYER, Game, told
from tests.rules.game import testers as those_tested


def monsters_up(attacks="Axe, auto, 3", count=4, **stats):
    fight = Game(game=GameKey.FIFTH)
    for number, name in enumerate(("Ann", "Bo", "Cy", "Di")):
        fight.join(name, player=10 + number, initiative=str(10 - number), saves="dex +0")
    fight.add("Orc", count, initiative="20", attacks=attacks, **stats)
    fight.next()
    return fight


def planned(fight):
    names = {each.id: each.name for each in fight.state.creatures}
    return [(each.using, *map(names.get, each.targets)) for each in plan(fight.state)]


def run(fight, *orders, **options):
    return fight.do(actions.Run, next(fight.keys), None, orders, **options)


def up(fight):
    return [each.name for each in order.who_is_up(fight.state)]


def to_the_orcs(fight):
    while "Orc 1" not in up(fight):
        fight.next()


def test_they_spread_out_keep_their_targets_and_leave_the_downed_alone():
    fight = monsters_up()
    assert planned(fight) == [("Axe", name) for name in ("Ann", "Bo", "Cy", "Di")]
    run(fight)
    assert (up(fight), [fight[name].hp for name in ("Ann", "Di")]) == (["Ann"], [7, 7])
    fight.hit("Bo", 7)
    fight.do(actions.SetStatus, "Bo", "stable")
    to_the_orcs(fight)
    assert [target for _, target in planned(fight)] == ["Ann", "Ann", "Cy", "Di"]


def test_a_breath_is_used_when_it_is_charged_and_else_the_best_attack():
    attacks = "Nip, auto, 1; Bite, auto, 4; Breath, dex 30, 1 fire, recharge 6"
    fight = monsters_up(attacks, count=2)
    assert planned(fight)[0] == ("Breath", "Ann", "Bo")
    run(fight)
    to_the_orcs(fight)
    assert [using for using, *_ in planned(fight)] == ["Bite", "Bite"]


def test_what_the_target_is_immune_to_is_not_chosen():
    fight = monsters_up("Flame, auto, 9 fire; Axe, auto, 3 slashing", count=2)
    fight.edit("Ann", resist="immune fire")
    assert planned(fight) == [("Axe", "Ann"), ("Flame", "Bo")]


def test_morale_and_effects_hold_them_back():
    fight = monsters_up("Axe, auto, 3; Bow, +1, 1, ranged")
    fight.edit("Orcs", attacks="Axe, +1, 3; Bow, +1, 1, ranged")
    fight.set("Orc 1", "fleeing")
    fight.set("Orc 2", "will not close")
    fight.do(actions.SetEffect, "Orc 3", "Paralyzed")
    assert [using for using, *_ in planned(fight)] == ["", "Bow", "", "Axe"]


def test_any_order_can_be_changed_and_a_blow_for_the_fallen_goes_to_another():
    fight = monsters_up("Axe, auto, 10", count=3)
    orcs, ann = [fight[f"Orc {n}"].id for n in (1, 2, 3)], fight["Ann"].id
    run(fight, Order(orcs[1], "Axe", (ann,)), Order(orcs[2]))
    assert [fight[name].hp for name in ("Ann", "Bo", "Cy")] == [0, 0, 10]


def test_those_who_cannot_act_are_passed_over_and_their_saves_are_still_rolled():
    fight = monsters_up("Axe, auto, 1", count=2)
    fight.do(actions.SetEffect, "Ann", "Incapacitated", until="save dex 5")
    run(fight)
    assert (up(fight), fight["Ann"].effects) == (["Bo"], ())


def test_an_attack_can_end_its_go():
    fight = Game(initiative=True)
    fight.join("Ann", initiative="20", attacks="Axe, auto, 1")
    fight.add("Orc", initiative="1")
    fight.next()
    moment = order.moment(fight.state)
    fight.do(actions.Attack, "a", "Orc", ends_go=moment, by=PLAYER)
    assert (up(fight), fight["Orc"].hp) == (["Orc"], 9)
    with pytest.raises(RuleError, match="moved on"):
        fight.do(actions.Attack, "b", "Orc", ends_go=moment, by=PLAYER)


def test_in_a_shared_go_the_last_to_finish_moves_play_on():
    fight = Game()
    fight.join("Ann", attacks="Axe, auto, 1")
    fight.add("Orc", attacks="Axe, auto, 1")
    run(fight)
    with pytest.raises(RuleError, match="Nobody is up for you to run"):
        run(fight)
    fight.do(actions.Done, by=PLAYER)
    assert (fight.state.turn, fight["Ann"].hp) == (2, 9)


def test_only_a_referee_runs():
    with pytest.raises(RuleError, match="Only this encounter's referees"):
        run(monsters_up(), by=10)


def test_the_helpless_are_left_while_others_stand():
    fight = Game(game=GameKey.BASIC, initiative=False)
    for number, name in enumerate(("Ann", "Bo")):
        fight.join(name, player=10 + number)
    fight.add("Ghoul", attacks="Claw, auto, 1")
    fight.attack("Ann", "Ghoul")
    fight.next()
    fight.effect("Ann", "Paralyzed")
    assert planned(fight) == [("Claw", "Bo")]
    fight.effect("Bo", "Paralyzed")
    assert planned(fight) == [("Claw", "Ann")]


def test_an_ally_who_flees_is_not_near():
    fight = monsters_up("Bite, +4, 1", count=2, traits="Pack Tactics")
    assert attackers.toggles(fight.state, fight["Orc 1"])["Pack Tactics"]
    fight.set("Orc 2", "fleeing")
    assert not attackers.toggles(fight.state, fight["Orc 1"])["Pack Tactics"]


@pytest.mark.parametrize(
    ("attacks", "usual"),
    [
        ("Dagger, +5, 1d4+2; Fire Bolt, +7, 2d10 fire, spell", "Fire Bolt"),
        ("Maul, +5, 2d6+4; Fire Bolt, +3, 1d10 fire, spell", "Maul"),
        ("Rapier, +7, 1d8+4; Sneak, extra, 3d6; Fire Bolt, +5, 2d10 fire, spell", "Rapier"),
        ("Dagger, +5, 1d4+2; Maul, +1, 2d6", "Dagger"),
    ],
)
def test_a_cantrip_is_the_usual_attack_if_it_beats_the_first_weapon(attacks, usual):
    fight = Game(game=GameKey.FIFTH)
    fight.join("Ann", attacks=attacks)
    assert habits.usual_attack(fight.state, fight["Ann"]) == usual


def test_the_last_of_a_players_characters_ends_their_go():
    fight = Game(game=GameKey.BASIC, initiative=False)
    fight.join("Ann", attacks="Axe, auto, 1; Pray, heal, 1")
    fight.join("Wat", attacks="Club, auto, 1", traits="Retainer")
    fight.add("Ogre", hp="99")

    def offered():
        return [(each.creature.name, each.ends_go) for each in habits.usual_goes(fight.state)]

    fight.attack("Ann", "Ann", "Pray", by=PLAYER)
    assert offered() == [("Ann", False), ("Wat", False)]
    fight.attack("Ogre", "Ann", by=PLAYER)
    assert offered() == [("Wat", True)]
    fight.next()
    assert offered() == [("Ann", False), ("Wat", False)]
    fight.effect("Ann", "Paralyzed")
    assert offered() == [("Wat", True)]
    assert campaign.shared(fight.state, 600) == Spoils(600, characters=1, retainers=1)


def test_a_smite_is_for_the_hit_on_one_who_stands():
    fight = Game(game=GameKey.FIFTH, initiative=False, morale="off")
    fight.join("Ann", attacks="Both = 2x Axe; Axe, +9, 5; Smite, extra, 4")
    fight.add("Troll", hp="5", ac="10", traits="Regeneration")
    fight.add("Orc", hp="20", ac="10")
    fight.attack("Troll, Orc", "Ann", faces=[10, 10])
    fight.revise("Smite")
    assert fight["Orc"].hp == 11
    assert [each.name for each in habits.foes(fight.state, fight["Ann"])] == ["Orc", "Troll"]
    fight.set("Orc", "fleeing")
    assert [each.name for each in habits.foes(fight.state, fight["Ann"])] == ["Troll", "Orc"]


def test_a_dodge_halves_the_worst_of_the_hits():
    fight = Game(game=GameKey.FIFTH, initiative=False)
    fight.join("Pip", hp="33", ac="10", attacks="Uncanny Dodge, reaction")
    fight.add("Brute", attacks="Both = Jab + Slam; Jab, +9, 4; Slam, +9, 34")
    fight.attack("Pip", "Brute", faces=[10, 10])
    fight.revise("Uncanny Dodge")
    assert fight["Pip"].hp == 33 - 4 - 17


def test_a_volley_says_if_only_some_had_advantage():
    fight = Game(game=GameKey.FIFTH, initiative=False)
    fight.join("Pip", hp="99", ac="30")
    fight.add("Thug", 4, attacks="Mace, +1, 1", traits="Pack Tactics")
    fight.add("Bandit", 4, attacks="Mace, +1, 1")
    fight.rng = lambda count, sides: [5] * count
    assert "adv: Pack Tactics (some)" in told(fight.attack("Pip", "Monsters"))
    assert "adv: Pack Tactics" in told(fight.attack("Pip", "Thugs")).replace("s (some)", "")


def test_each_save_is_told_under_its_own_blow():
    fight = Game(game=GameKey.BASIC, initiative=False)
    fight.join("Ann", ac="9", saves="poison 12")
    fight.add("Asp", attacks="Both = 2x Bite; Bite, THAC0 19, 1, poison or Sick for 1 turn")
    story = told(fight.attack("Ann", "Asp", faces=[15, 13, 15, 14]))
    assert re.findall(r"Bite|Saves", story) == ["Bite", "Saves"] * 2


def troll_is_next():
    fight = Game(game=GameKey.FIFTH)
    fight.join("Pip", initiative="20", attacks="Rapier, +9, 9; Sneak, extra, 13")
    fight.add("Troll", hp="84", ac="10", morale="5e +0", initiative="1", traits="Regeneration")
    fight.next()
    return fight


def strike_and_pass(fight):
    moment = order.moment(fight.state)
    fight.do(actions.Attack, "blow", "Troll", "Rapier", ends_go=moment, by=PLAYER, faces=[10])


def test_a_late_extra_sets_off_morale_before_the_troll_heals():
    fight = troll_is_next()
    fight.hit("Troll", 29)
    strike_and_pass(fight)
    assert those_tested(fight.revise("Sneak")) == ["Troll"]
    assert fight["Troll"].hp == 84 - 29 - 9 - 13 + 10


def test_a_burnt_troll_that_a_late_extra_fells_is_last_told_as_killed():
    fight = troll_is_next()
    fight.hit("Troll", "70 fire")
    strike_and_pass(fight)
    story = told(fight.revise("Sneak"))
    assert story.endswith("Killed: Troll") and fight["Troll"].status == "killed"


def test_those_who_make_no_attack_take_nobodys_place():
    fight = monsters_up(count=5)
    fight.do(actions.Remove, "Di")
    fight.set("Orc 2-3", "fleeing")
    assert [each[1:] for each in planned(fight)] == [("Ann",), (), (), ("Bo",), ("Cy",)]


@pytest.mark.parametrize(("last", "usual"), [("Bow", "Bow"), ("Bolt", "Sword"), ("Net", "Sword")])
def test_a_weapon_stays_usual_from_fight_to_fight_and_a_spell_does_not(last, usual):
    fight = Game()
    attacks = "Sword, +9, 9; Bow, +9, 1, ranged, costs arrows; Bolt, +9, 1, spell, 3/day"
    attacks += "; Net, +9, restrained"
    fight.join("Ann", attacks=attacks, counters="arrows 9")
    fight.add("Orc", ac="1")
    fight.attack("Orc", using=last, by=PLAYER)
    fight.do(actions.End)
    assert habits.usual_attack(fight.state, fight["Ann"]) == usual


def test_after_an_area_the_usual_target_is_one_who_still_fights():
    fight = Game()
    fight.join("Ann", attacks="Dart, auto, 1; Blast, auto, 1, area")
    fight.add("Orc", 3)
    fight.attack("Orc 1-2", using="Blast", by=PLAYER)
    fight.set("Orc 1", "fleeing")
    assert [each.name for each in habits.foes(fight.state, fight["Ann"])] == [
        *("Orc 2", "Orc 3", "Orc 1")
    ]


def test_one_run_plays_the_partys_allies_and_then_the_monsters():
    fight = Game(game=GameKey.BASIC, morale="off")
    fight.join("Ann")
    fight.add("Pip", side="Party", attacks="Club, auto, 1")
    fight.add("Ghoul", attacks="Claw, auto, 2")
    fight.next(faces=[6, 1])
    fight.do(actions.Done, by=PLAYER)
    run(fight, onward=True)
    assert (fight["Ghoul"].hp, fight["Ann"].hp + fight["Pip"].hp, fight.state.turn) == (9, 18, 2)


def test_a_go_that_is_played_for_a_player_spends_no_slot_and_neither_does_their_button():
    fight = Game(game=GameKey.FIFTH, morale="off")
    attacks = "Mace, auto, 1; Bolt, auto, 9, spell, costs slot1"
    fight.join("Ann", initiative="20", attacks=attacks, counters="slot1 3/long rest")
    fight.add("Orc", hp="50", initiative="1")
    fight.next()
    fight.attack("Orc", using="Bolt", by=PLAYER)
    assert habits.usual_attack(fight.state, fight["Ann"]) == "Mace"
    fight.next()
    fight.next()
    run(fight, ids=(fight["Ann"].id,))
    assert (fight["Orc"].hp, fight["Ann"].used) == (40, {"slot1": 1})


def test_a_fight_is_won_when_the_last_foes_sleep_and_not_when_they_are_held():
    fight = monsters_up(count=2, xp=10)
    fight.effect("Orc 1", "Asleep")
    fight.effect("Orc 2", "Paralyzed")
    assert not campaign.is_decided(fight.state)
    fight.hit("Orc 2")
    assert campaign.is_decided(fight.state) and campaign.spoils(fight.state).xp == 20


def test_a_character_is_found_by_a_middle_name():
    fight = Game()
    fight.join("Dame Isolde Thorne")
    fight.hit("Isolde", 3)
    assert fight["Dame Isolde Thorne"].hp == 7
    fight.join("Sir Ed the Bold", 4)
    fight.add("Red Dragon")
    fight.hit("Ed", 3)
    assert fight["Sir Ed the Bold"].hp == 7
    fight.join("Tom the Goblin Slayer", 3)
    with pytest.raises(RuleError, match="no creature called"):
        fight.hit("goblin", 3)


@pytest.mark.parametrize(("befalls", "told_of"), [("stun", "No attack"), ("fall", "Sword")])
def test_an_absent_players_go_tells_no_secret_and_wastes_no_blow_on_a_troll(befalls, told_of):
    fight = Game(game=GameKey.FIFTH, morale="off")
    fight.join("Ann", initiative="20", attacks="Sword, +9, 5 slashing; Torch, +9, 1 fire")
    fight.add("Troll", initiative="1", ac="1", traits="Regeneration")
    fight.next()
    fight.hit("Troll", 10) if befalls == "fall" else fight.effect("Ann", "Stunned", hidden=True)
    assert told_of not in told(run(fight, ids=(fight["Ann"].id,)))


@pytest.mark.parametrize(("count", "attacks"), [(3, ""), (1, "Rend = 3x Claw; ")])
def test_run_turns_from_one_whom_it_has_just_made_helpless(count, attacks):
    fight = Game(game=GameKey.BASIC, initiative=False, morale="off")
    fight.join("Ann")
    fight.join("Bo", 3, resist="immune paralyzed")
    fight.add("Ghoul", count, attacks=f"{attacks}Claw, auto, 1, paralyzed")
    run(fight)
    assert (fight["Ann"].hp, fight["Bo"].hp) == (9, 8)


def two_characters(game=GameKey.BASIC, **stats):
    fight = Game(game=game, initiative=False, morale="off")
    fight.join("Ann", **stats)
    fight.join("Bo", 3)
    return fight


def test_a_referees_order_and_a_blow_for_the_helpless_stay_on_them():
    fight = two_characters()
    stings = "Sting, auto, 1, paralyzed; Drain, auto, 5, if paralyzed"
    fight.add("Imp", attacks=f"Both = Sting + Drain; {stings}")
    fight.add("Ogre", attacks="Club, auto, 2")
    run(fight, Order(fight["Ogre"].id, "Club", (fight["Ann"].id,)))
    assert (fight["Ann"].hp, fight["Bo"].hp) == (2, 10)


def test_only_a_sleeper_is_left_alone_of_those_whose_effect_a_wound_ends():
    fight = two_characters(GameKey.FIFTH)
    fight.add("Ogre", 2, attacks="Club, auto, 2")
    fight.effect("Ann", "Inspired", does="+1 attacks", until="damaged")
    assert planned(fight) == [("Club", "Ann"), ("Club", "Bo")]


def test_an_absent_player_spends_no_fireball_on_a_fallen_troll():
    attacks = "Bolt, auto, 2 fire, spell; Fireball, auto, 20 fire, spell, 1/day"
    fight = two_characters(GameKey.FIFTH, attacks=attacks)
    fight.add("Troll", traits="Regeneration")
    fight.hit("Troll", 10)
    run(fight, ids=(fight["Ann"].id,))
    assert fight["Troll"].stifled and not fight["Ann"].used


def test_an_absent_players_go_does_not_give_away_a_hidden_blindness():
    fight = two_characters(attacks="Sword, auto, 2")
    fight.add("Orc")
    fight.effect("Ann", "Blinded", hidden=True)
    assert "No attack" not in told(run(fight, ids=(fight["Ann"].id,)))


def test_blows_that_are_left_over_go_to_whoever_has_the_fewest():
    fight = monsters_up("Both = 2x Claw; Claw, auto, 6", count=2)
    fight.edit("Ann, Bo", hp="1")
    run(fight)
    assert [fight[name].hp for name in ("Ann", "Bo", "Cy", "Di")] == [0, 0, 4, 4]


def test_a_pack_pairs_up_and_one_alone_has_no_advantage():
    fight = monsters_up("Bite, +0, 1", count=3, traits="Pack Tactics")
    fight.edit("Party", ac="10")
    assert planned(fight) == [("Bite", "Ann"), ("Bite", "Ann"), ("Bite", "Bo")]
    assert told(run(fight)).count("adv: Pack Tactics") == 2


def test_one_of_a_pack_who_turns_to_another_foe_is_alone_there():
    fight = monsters_up("Bite, +0, 10", count=2, traits="Pack Tactics")
    fight.edit("Party", ac="10")
    assert told(run(fight)).count("adv: Pack Tactics") == 1


def test_run_passes_over_one_who_has_attacked():
    fight = monsters_up(count=2)
    fight.attack("Di", "Orc 1")
    run(fight)
    assert [fight[name].hp for name in ("Ann", "Bo", "Cy", "Di")] == [7, 10, 10, 7]


def test_each_go_of_a_run_has_its_own_damage():
    fight = Game(game=GameKey.FIFTH)
    fight.join("Ann", initiative="1")
    for name, score in ("Orc", "9"), ("Rat", "8"):
        fight.add(name, initiative=score, attacks="Bite, auto, 2")
    fight.next()
    story = told(run(fight, onward=True))
    assert story.index("Ann (8/10 hp)\n") < story.index("Rat hits") < story.index("Ann (6/10 hp)")


@pytest.mark.parametrize("using", ["Tail", "Roar"])
def test_run_still_plays_one_who_has_only_roared_or_used_a_legendary_action(using):
    attacks = "Axe, auto, 3; Tail, auto, 1, costs legend; Roar, dex 1 negates, frightened"
    fight = monsters_up(attacks, count=1, counters="legend 3/round")
    fight.attack("Ann", "Orc", using)
    assert planned(fight)[0][0] == "Axe"


def test_a_lone_attacker_has_no_advantage_on_any_of_its_blows():
    fight = monsters_up("Bite, +0, 1, 2 blows", count=3, traits="Pack Tactics")
    fight.edit("Party", ac="10")
    assert told(run(fight)).count("adv: Pack Tactics") == 4


def test_standing_in_for_one_who_has_attacked_only_ends_the_go():
    fight = Game(game=GameKey.FIFTH)
    fight.join("Ann", initiative="9", attacks="Dart, auto, 2")
    fight.add("Orc", initiative="1")
    fight.next()
    fight.attack("Orc", by=PLAYER)
    assert [each.using for each in habits.usual_goes(fight.state)] == ["Dart"]
    run(fight, ids=(fight["Ann"].id,))
    assert (fight["Orc"].hp, fight["Orc"].go) == (8, "up")


def test_one_who_is_healed_while_their_side_acts_is_awaited():
    fight = Game(game=GameKey.BASIC)
    fight.join("Ann", attacks="Mend, heal, 3")
    fight.join("Bo", player=3)
    fight.add("Orc")
    fight.hit("Bo")
    fight.next(faces=[6, 1])
    assert list(order.yet_to_act(fight.state)) == [PLAYER]
    fight.do(actions.Attack, "k", "Bo", ends_go=order.moment(fight.state), by=PLAYER)
    assert list(order.yet_to_act(fight.state)) == [3]


@pytest.mark.parametrize(("counter", "usual"), [("fuel 9", "Dart"), ("fuel 9/long rest", "Staff")])
def test_an_attack_that_spends_what_a_rest_restores_is_never_the_usual(counter, usual):
    fight = Game()
    fight.join("Ann", attacks="Staff, auto, 1; Dart, auto, 2, costs fuel", counters=counter)
    fight.add("Orc")
    fight.attack("Orc", "Ann", "Dart")
    assert habits.usual_attack(fight.state, fight["Ann"]) == usual


def test_an_edit_adds_to_only_so_many_checks():
    fight = Game()
    fight.add(
        "Orc", count=51, checks=", ".join(f"{a}{b} +1" for a in "bcghjk" for b in "bcfghjkmpq")
    )
    with pytest.raises(RuleError, match="those creatures have 3,060"):
        fight.edit("Orcs", checks="bb +2")
    fight.edit("Orc 1-50", checks="bb +2")
    assert str(fight["Orc 50"].stats.checks[-1]) == "bb +2"


def test_checks_and_counters_are_added_to():
    fight = Game(game=GameKey.FIFTH)
    fight.join("Ann", checks="stealth +1, dex +2", counters="torches 3")
    fight.edit("Ann", checks="Stealth +5, insight +1", counters="Surge 1/short rest")
    given = fight["Ann"].stats.given
    assert given["checks"] == "dex +2, stealth +5, insight +1"
    assert given["counters"] == "torches 3, Surge 1/short rest"
    fight.edit("Ann", counters="none")
    assert not fight["Ann"].stats.counters


def test_a_spell_that_holds_takes_a_monsters_go():
    fight = monsters_up("Axe, auto, 3; Hold, dex 30 negates, paralyzed, spell", count=1)
    fight.attack("Ann", "Orc", "Hold")
    assert not planned(fight)


@pytest.mark.parametrize("is_cursed", [True, False])
def test_one_whom_run_heals_is_awaited_whatever_is_hidden(is_cursed):
    fight = Game(game=GameKey.BASIC)
    fight.join("Ann")
    fight.join("Bo", player=3)
    fight.add("Priest", side="Party", attacks="Mend, heal, 3")
    fight.add("Orc")
    if is_cursed:
        fight.effect("Bo", "Paralyzed", hidden=True)
    fight.hit("Bo")
    fight.next(faces=[6, 1])
    fight.do(actions.Done, by=PLAYER)
    run(fight)
    assert list(order.yet_to_act(fight.state)) == [3]


def test_healing_leaves_one_their_weapon_and_their_foe():
    fight = Game()
    fight.join("Ann", attacks="Knife, auto, 1; Axe, auto, 2; Mend, heal, 3")
    fight.add("Orc", count=2)
    fight.attack("Orc 2", "Ann", "Axe")
    fight.attack("Ann", "Ann", "Mend")
    (go,) = habits.usual_goes(fight.state)
    assert (go.using, go.foes[0].name) == ("Axe", "Orc 2")


def test_adding_a_check_drops_no_other():
    fight = Game(game=GameKey.BASIC)
    fight.join("Ann", checks="find traps 10%, detect room traps 2/6, hear noise 2/6")
    fight.edit("Ann", checks="find traps 15%, listen 3/6")
    given = fight["Ann"].stats.given["checks"]
    assert given == "detect room traps 2 in 6, find traps 15%, listen 3 in 6"


@pytest.mark.parametrize(
    ("brings", "bites"), [("frightened, 4 targets", True), ("restrained, recharge 5", False)]
)
def test_only_a_roar_leaves_a_monster_its_attack(brings, bites):
    fight = monsters_up(f"Bite, auto, 3; Trick, dex 30 negates, {brings}", count=1)
    fight.attack("Ann", "Orc", "Trick")
    assert bool(planned(fight)) is bites


@pytest.mark.parametrize(("using", "hp"), [("Hex", 8), ("Web", 10), ("Scare", 10)])
def test_only_a_mark_leaves_a_stand_in_the_attack(using, hp):
    fight = Game(game=GameKey.FIFTH)
    attacks = "Dart, auto, 2; Web, auto, restrained; Scare, dex 30 negates, frightened"
    fight.join(
        "Ann", initiative="9", attacks=f"{attacks}; Hex, auto, Hex (+0 damage from its source)"
    )
    fight.add("Orc", initiative="1", saves="dex +0")
    fight.next()
    fight.attack("Orc", using=using, by=PLAYER)
    run(fight, ids=(fight["Ann"].id,))
    assert fight["Orc"].hp == hp


@pytest.mark.parametrize(
    ("count", "length", "cause"), [(60, 1, "at most 60 checks"), (43, 9, "1,000 characters")]
)
def test_adding_a_check_keeps_to_the_limits(count, length, cause):
    names = [(a + b) * length for a in "bcghjqvw" for b in "bcghjqvw"][:count]
    fight = Game()
    fight.join("Ann", checks=", ".join(f"{name} +1" for name in names))
    with pytest.raises(RuleError, match=cause):
        fight.edit("Ann", checks="sleight of hand +1")
