import json
from fractions import Fraction

import pytest

from rules import RuleError
from rules.encounter import actions, order, transfer
from rules.encounter.combat.attrition import attrition
from rules.encounter.events import ChargeRolled, Note, Targeted, who
from rules.encounter.state import Status
from rules.encounter.targets import select
from rules.games import GameKey
from rules.morale import Method
from tests.rules import game as played
from tests.rules.game import Game, unit_stats
from tests.scripted import FLEES, HOLDS


def test_a_death_tests_only_the_steady_and_rated_of_its_side():
    game = Game()
    game.add("Goblin", 9, morale="Cowardly")
    game.add("Lurker", morale="Cowardly", hidden=True)
    game.add("Golem", morale="Fearless")
    game.add("Statue")
    game.add("Rival", morale="Cowardly", side="Others")
    game.join("Turncoat", side="monsters")
    for number, status in enumerate(
        ["hesitating", "fleeing", "desperate", "escaped", "surrendered", "down"], 3
    ):
        assert not played.testers(game.do(actions.SetStatus, f"Goblin {number}", Status(status)))
    assert game.hit("Goblin 1") == ["Goblin 2", "Goblin 3", "Goblin 9"]
    assert game.hit("Turncoat", 10) == []
    assert game["Turncoat"].status is Status.DOWN
    assert len(played.testers(game.do(actions.SetStatus, "Turncoat", Status.KILLED))) == 3
    assert not played.testers(game.do(actions.Remove, "Goblin 9"))


def test_heavy_damage_is_after_armor_once_a_turn_and_not_undone_by_healing():
    game = Game()
    game.add("Ogre", 2, hp="500", morale="Aggressive", armor=2)
    assert game.hit("Ogre 1", 31) == []
    game.do(actions.Heal, "Ogre 1", "29")
    assert game.hit("Ogre 1", 3) == ["Ogre 1"]
    assert game.hit("Ogre 1", 99) == []
    game.next()
    assert game.hit("Ogre 1", 31) == []
    game.next()
    assert game.hit("Ogre 1", 32) == ["Ogre 1"]


def test_several_triggers_test_in_turn_until_the_creature_breaks():
    game = Game()
    game.add("Goblin", 2, morale="Cowardly")
    game.add("Ogre", 2, hp="99", morale="Aggressive")
    tested = game.hit("Monsters", 30, faces=[*FLEES, *HOLDS, *HOLDS, *HOLDS])
    assert tested == ["Ogre 1", "Ogre 2", "Ogre 2", "Ogre 2"]


def test_healing_raises_the_down_but_never_the_killed():
    game = Game()
    game.join("Rowena")
    game.add("Goblin")
    game.hit("Rowena, Goblin")
    game.do(actions.Heal, "Rowena, Goblin", "3")
    assert [(each.hp, each.status) for each in game.state.creatures] == [
        (3, "fighting"),
        (0, "killed"),
    ]


def test_without_hit_points_only_the_referee_kills():
    game = Game()
    game.add("Shade", hp=None, morale="Cowardly")
    assert game.hit("Shade") == ["Shade"]
    assert game["Shade"].status is Status.FIGHTING


def test_the_worst_hesitation_stands_until_the_turn_ends():
    game = Game(method=Method.CHART)
    game.add("Orc", morale="Unpredictable")
    for faces, status in [
        ([2, 3], "will not close"),
        ([3, 4], "hesitating"),
        ([2, 3], "hesitating"),
        ([1, 1], "hesitating"),
    ]:
        game.do(actions.CallMorale, "Orc", faces=faces)
        assert game["Orc"].status == status
    game.next()
    assert game["Orc"].status is Status.FIGHTING


def test_one_who_has_acted_hesitates_on_its_next_action():
    game = Game(initiative=True)
    game.add("Early", initiative="20")
    game.join("Rowena", initiative="10")
    game.add("Late", initiative="1")
    game.next(), game.next()
    game.do(actions.SetStatus, "Early, Late", Status.HESITATING)
    seen = []
    for _ in range(3):
        game.next()
        seen.append([each.name for each in game.state.creatures if each.status == "hesitating"])
    assert seen == [["Early", "Late"], ["Early"], []]


def test_a_hesitation_that_was_served_does_not_worsen_the_next():
    game = Game(initiative=True, method=Method.CHART)
    game.add("Orc", morale="Unpredictable", initiative="20")
    game.join("Rowena")
    game.do(actions.CallMorale, "Orc", faces=[3, 4])
    game.next(), game.next()
    (test,) = game.do(actions.CallMorale, "Orc", faces=[2, 3])
    game.next()
    assert (test.on_next_action, game["Orc"].status) == (True, Status.WARY)


def test_a_word_to_a_side_spares_those_who_are_out_of_the_fight():
    game = Game()
    game.add("Orc", 3)
    game.do(actions.SetStatus, "Orc 1", Status.ESCAPED)
    game.do(actions.SetStatus, "Orc 2", Status.SURRENDERED)
    game.do(actions.SetStatus, "Monsters", Status.FLEEING)
    assert [each.status for each in game.state.creatures] == ["escaped", "surrendered", "fleeing"]
    game.do(actions.SetStatus, "Orc 2-3", Status.FIGHTING)
    assert [each.status for each in game.state.creatures] == ["escaped", "surrendered", "fighting"]


def test_an_unpredictable_creature_rolls_once_for_each_cornering():
    game = Game()
    game.add("Orc", morale="Unpredictable")
    game.do(actions.SetStatus, "Orc", Status.FLEEING)
    game.do(actions.Corner, "Orc", faces=[4])
    assert game["Orc"].status is Status.CORNERED
    with pytest.raises(RuleError, match="Not fleeing"):
        game.do(actions.Corner, "Orc")
    game.do(actions.SetStatus, "Orc", "way open")
    game.do(actions.Corner, "fleeing", faces=[3])
    assert game["Orc"].status is Status.SURRENDERED


@pytest.mark.parametrize(
    ("morale", "size", "tests"),
    [
        ("ML 8", 2, [2]),
        ("ML 8", 4, [1, 1, 0]),
        ("ML 8", 5, [1, 0, 1, 0]),
        ("ML 12", 4, [0, 0, 0]),
        ("2e 12", 8, [0, 1, 0, 1, 1, 1, 1]),
        ("2e 12", 9, [0, 0, 1, 0, 1, 1, 1, 1]),
        ("2e 12", 3, [1, 1]),
        ("5e +2", 4, [0, 1, 0]),
        ("5e +2", 5, [0, 0, 1, 0]),
    ],
)
@pytest.mark.parametrize("clear_the_dead", [False, True])
def test_each_games_triggers_at_their_boundaries(morale, size, tests, clear_the_dead):
    game = Game()
    game.add("Orc", size, morale=morale)
    rolls = []
    for number in range(1, size):
        rolls.append(len(game.hit(f"Orc {number}")))
        if clear_the_dead:
            game.do(actions.Remove, f"Orc {number}")
    assert rolls == tests


def test_bx_details():
    game = Game()
    game.add("Orc", 4, morale="ML 8")
    game.add("Rat", 2, morale="ML 2")
    assert played.testers(game.do(actions.SetStatus, "Orc 1-2", Status.DOWN)) == []
    halved = game.do(actions.SetStatus, "Orc 3", Status.DOWN, faces=[1, 1])
    assert played.testers(halved) == ["Orc 4", "Rat 1, Rat 2"]
    assert game["Rat 1"].status is Status.FLEEING
    game.do(actions.CallMorale, "Orc 4", faces=[1, 1])
    assert game.hit("Orc 1", faces=[]) == []
    game.do(actions.CallMorale, "Orc 4", faces=[])


def test_5e_details():
    game = Game()
    game.add("Guard", 2, hp="11", morale="5e +0")
    game.join("Rowena")
    assert [game.hit("Guard 1", 5), game.hit("Guard 1", 1)] == [[], ["Guard 1"]]
    game.do(actions.Heal, "Guard 1", "9")
    assert game.hit("Guard 1", 6) == []
    game.hit("Rowena")
    assert game.hit("Guard 1") == []


def test_the_forecast_is_exact():
    game = Game()
    game.add("Orc", 6, morale="ML 8")
    holds = Fraction(26, 36)
    assert attrition(game.state, "Monsters").expected == [5 * holds, 4 * holds, 3 * holds**2]


def order_of_play(game, presses):
    seen = []
    for _ in range(presses):
        game.next()
        seen.append("+".join(each.name for each in order.who_is_up(game.state)))
    return seen


@pytest.fixture
def queue():
    game = Game(initiative=True)
    for name, initiative in [("Last", None), ("A", "20"), ("B", "10"), ("C", "10"), ("D", "-0+1")]:
        game.add(name, initiative=initiative)
    assert order_of_play(game, 2) == ["A", "B"]
    return game


@pytest.mark.parametrize(
    ("change", "then"),
    [
        (lambda game: game.do(actions.Remove, "B"), "C D Last A C"),
        (lambda game: game.do(actions.Remove, "A"), "C D Last B C"),
        (lambda game: game.add("Tied", initiative="10"), "C Tied D Last A"),
        (lambda game: game.add("Quick", initiative="15"), "C D Last A Quick"),
        (lambda game: game.add("C"), "C+C 2 D Last A B"),
        (lambda game: game.add("Unseen", initiative="5", hidden=True), "C D Last A B"),
        (lambda game: game.hit("C"), "D Last A B D"),
        (lambda game: game.edit("A", initiative="5"), "C D Last B C"),
        (lambda game: game.edit("D", initiative="30"), "D C Last D A"),
    ],
)
def test_nobody_is_skipped_or_repeated(queue, change, then):
    change(queue)
    assert " ".join(order_of_play(queue, 5)) == then


def test_a_newcomer_whose_initiative_is_corrected_gets_its_go(queue):
    queue.join("Late", initiative="21")
    queue.edit("Late", initiative="2")
    assert order_of_play(queue, 3) == ["C", "Late", "D"]


@pytest.mark.parametrize(("removed", "presses"), [(None, 10), ("A", 8), ("B", 9)])
def test_an_effect_lasts_its_whole_turns(queue, removed, presses):
    queue.do(actions.SetEffect, "D", "Marked", 2)
    if removed:
        queue.do(actions.Remove, removed)
    lasted = 0
    while queue["D"].effects:
        queue.next()
        lasted += 1
    assert (lasted, queue.state.turn) == (presses, 3)


def test_numbers_are_never_used_twice():
    game = Game()
    game.add("Wolf", 4)
    game.do(actions.Remove, "Wolf 1, 4")
    game.add("wolf")
    game.add("Ogre")
    game.add("Ogre")
    assert game.names == ["Wolf 2", "Wolf 3", "Wolf 5", "Ogre", "Ogre 2"]


def test_a_creature_that_hides_comes_back_under_its_name():
    game = Game()
    game.add("Wolf", 2)
    game.add("Giant")
    game.edit("Giant", name="Ogre")
    game.edit("Wolf 1, Ogre", hidden=True)
    assert [each.name for each in game.state.visible_to(None)] == ["Wolf 2"]
    game.do(actions.SetStatus, "hidden", "revealed")
    assert sorted(game.names) == ["Ogre", "Wolf 1", "Wolf 2"]


@pytest.fixture
def crowd():
    game = Game()
    game.join("Rowena")
    game.join("Row")
    game.join("Ka’ro")
    game.add("Goblin", 12)
    game.add("Wolf, dire", 2)
    game.add("Ogre")
    game.add("Goblin King")
    game.do(actions.Remove, "Goblin 1")
    return game.state.creatures


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("row", "Row"),
        ("rowe", "Rowena"),
        ("KA'RO", "Ka’ro"),
        ("goblin 1–3, ogre,", "Goblin 2|Goblin 3|Ogre"),
        ("gob2, 4, 10-11", "Goblin 2|Goblin 4|Goblin 10|Goblin 11"),
        ("ogre, wolf, dire 2, Ogre 1", "Ogre|Wolf, dire 2"),
        ("party", "Rowena|Row|Ka’ro"),
        ("ogres", "Ogre"),
        ("wolves, dire", "Wolf, dire 1|Wolf, dire 2"),
        ("goblins 2-3", "Goblin 2|Goblin 3"),
    ],
)
def test_targets(crowd, typed, found):
    assert "|".join(each.name for each in select(typed, crowd, "creature")[0]) == found


@pytest.mark.parametrize("typed", ["Goblin 1", "ro", "Goblin 13-20", "Ogre, Orc", ",", "fleeing"])
def test_a_target_is_never_guessed(crowd, typed):
    with pytest.raises(RuleError, match="Which one" if typed == "ro" else "no creature called"):
        select(typed, crowd, "creature")


def charge_rolls(events):
    return [(each.who.name, each.goal) for each in events if isinstance(each, ChargeRolled)]


def test_who_checks_and_when():
    game = Game()
    game.unit("Fed", starved=False, days=40)
    game.unit("Clever", intelligence="average")
    game.unit("Home", side="Keep")
    game.unit("Dogs")
    assert charge_rolls(game.do(actions.Sortie, "Monsters", faces=[1])) == [("Dogs", "charge")]
    game.do(actions.EditUnit, "Dogs", controlled=True, faces=[])
    assert charge_rolls(game.next([1])) == [("Dogs", "charge")]
    game.do(actions.Recall)
    assert charge_rolls(game.next([51])) == charge_rolls(game.next([50])) == [("Dogs", "regain")]
    assert not charge_rolls(game.next([]))


def test_losses_count_from_the_start_of_the_charge():
    game = Game()
    game.unit("Dogs", figures=30)
    game.do(actions.Losses, "Dogs", "6")
    game.do(actions.Sortie, "Dogs", faces=[1])
    game.do(actions.Losses, "Dogs", "5")
    assert not game["Dogs"].circumstances.heavy_losses
    game.do(actions.Losses, "Dogs", "1")
    assert game["Dogs"].circumstances.heavy_losses


def test_a_target_is_kept_until_it_is_gone_and_needs_every_position():
    game = Game()
    game.unit("Dogs", position="0,0")
    assert Targeted(who(game["Dogs"]), None) in game.do(actions.Sortie, "Dogs", faces=[1])
    assert Targeted(who(game["Dogs"]), None) in game.next([100])
    game.unit("Far", position="9,0")
    game.unit("Near", position="1,0")
    game.unit("Lost")
    game.next([100])
    assert game["Dogs"].charge.target == game["Far"].id
    assert Targeted(who(game["Dogs"]), None, choices=2) in game.do(actions.RemoveUnit, "Far")
    placed = game.do(actions.EditUnit, "Lost", unit_stats(position="5,5"))
    assert Targeted(who(game["Dogs"]), "Near", 1, 1) in placed


@pytest.mark.parametrize(
    "spoil",
    [
        lambda state: state["creatures"].append(state["creatures"][0]),
        lambda state: state["creatures"][0].update(hp=99),
        lambda state: state["creatures"][0].update(hp=-1),
        lambda state: state["creatures"][0].update(stats={"morale": "Brave"}),
        lambda state: state["creatures"][0].update(id="a:b"),
        lambda state: state["creatures"][0].update(name="a\nb"),
        lambda state: state["creatures"][0].update(name="\ud800"),
        lambda state: state["units"][0].update(position="nowhere"),
        lambda state: state.update(turn="soon"),
        lambda state: state.update(surprise=True),
        lambda state: state.clear(),
    ],
)
def test_a_tampered_export_is_refused(spoil):
    game = Game()
    game.add("Orc")
    game.unit("Dogs")
    document = json.loads(transfer.export(game.state))
    spoil(document["encounter"])
    with pytest.raises(RuleError, match="damaged"):
        transfer.restore(json.dumps(document).encode())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_export_that_an_editor_saved_again_opens(encoding):
    game = Game()
    game.join("Ka’ro")
    assert transfer.restore(transfer.export(game.state).decode().encode(encoding)) == game.state


def test_everyone_acts_once_when_the_initiative_of_one_who_is_up_changes():
    game = Game(initiative=True)
    game.join("Aldo", initiative="6")
    game.add("Orc", initiative="3")
    assert order_of_play(game, 1) == ["Aldo"]
    game.edit("Party", initiative="1")
    game.edit("Monsters", initiative="6")
    assert order.who_is_up(game.state) == [game["Aldo"]]
    game.do(actions.Next, by=played.PLAYER)
    assert order.who_is_up(game.state) == [game["Orc"]]
    assert order_of_play(game, 2) == ["Orc", "Aldo"]


def test_a_referee_hears_of_a_hidden_effect_that_a_players_next_ended():
    game = Game(initiative=True)
    game.join("Aldo")
    game.add("Ogre", hidden=True)
    game.next()
    game.do(actions.SetEffect, "hidden", "Asleep", 1)
    game.do(actions.Next, by=played.PLAYER)
    assert game["Ogre H1"].lapsed == ("Asleep",)
    ended = game.next()[0]
    assert (ended.note, ended.secret, game["Ogre H1"].lapsed) == (Note.EFFECT_ENDED, True, ())


def test_a_key_that_comes_again_makes_no_id_twice():
    game = Game()
    game.unit("Dogs")
    game.keys = iter("00")
    game.unit("Wolves")
    game.add("Orc", 2)
    assert len({each.id for each in game.state.combatants}) == 4


def test_a_rename_never_changes_whether_a_unit_is_edible():
    game = Game()
    game.unit("Trolls")
    game.unit("Pigs")
    for old, new in [("Trolls", "Big lads"), ("Pigs", "Troll pigs")]:
        game.do(actions.EditUnit, old, unit_stats(name=new))
    assert [each.edible for each in game.state.units] == [False, True]


def test_a_name_that_is_also_its_sides_says_which_was_taken():
    game = Game()
    game.unit("Elves", side="Elves")
    game.unit("Archers", side="Elves")
    assert game.do(actions.Hunger, "Elves", 3)[0].note is Note.ALONE_NOT_ITS_SIDE
    assert [each.days for each in game.state.units] == [3, 0]
    game.do(actions.Hunger, "all elves", 5)
    assert [each.days for each in game.state.units] == [5, 5]


def targets_told(events):
    return [(each.who.name, each.target) for each in events if isinstance(each, Targeted)]


def test_a_unit_that_is_sent_charging_gets_one_right_target():
    game = Game()
    for name, position in [("Dogs", "A1"), ("Rats", "A2"), ("Men", "A5"), ("Elves", "A9")]:
        game.unit(name, position=position)
    before = game.state
    aimed = game.do(actions.EditUnit, "Dogs", controlled=False, prey="Elves")
    assert targets_told(aimed) == [("Dogs", "Elves")]
    game.state = before
    both = game.do(actions.EditUnit, "Dogs, Rats", unit_stats(edible=False), controlled=False)
    assert targets_told(both) == [("Dogs", "Men"), ("Rats", "Men")]


def test_decimals_break_ties_of_initiative():
    game = Game(initiative=True)
    for name, initiative in [
        ("A", "14"),
        ("B", "14.1"),
        ("C", "14.8"),
        ("D", "29/2"),
        ("E", "1d1+13.5"),
    ]:
        game.add(name, initiative=initiative)
    assert order_of_play(game, 5) == ["C", "E", "B", "A", "D"]


def test_each_keeps_the_share_of_xp_that_they_were_there_for():
    fight = Game(game=GameKey.BASIC)
    fight.join("Ann")
    fight.join("Wat", traits="Retainer")
    fight.add("Orc", xp=40)
    fight.hit("Orc")
    fight.do(actions.End)
    fight.join("Bo")
    fight.do(actions.Award, 300)
    fight.do(actions.Resume, False)
    fight.do(actions.Remove, "Bo")
    fight.do(actions.End)
    fight.join("Bo")
    assert [fight[name].earned for name in ("Ann", "Wat", "Bo")] == [120, 60, 100]


@pytest.mark.parametrize(("back_in_time", "earned"), [(True, [100, 100]), (False, [0, 200])])
def test_one_who_leaves_is_not_paid_twice_for_a_resumed_fight(back_in_time, earned):
    fight = Game(game=GameKey.BASIC)
    fight.join("Ann")
    fight.join("Bo")
    fight.add("Orc", xp=200)
    fight.hit("Orc")
    fight.do(actions.End)
    fight.do(actions.Remove, "Ann")
    if back_in_time:
        fight.join("Ann")
        fight.do(actions.Edit, "Ann", name="Anna")
    fight.do(actions.Resume, False)
    fight.do(actions.End)
    if not back_in_time:
        fight.join("Ann")
    assert [fight[name].earned for name in ("Anna" if back_in_time else "Ann", "Bo")] == earned
