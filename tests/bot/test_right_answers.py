"""Commands and buttons that could plausibly be misread, each with what must come of it."""

import pytest

from rules.encounter import events as ev
from rules.encounter.state import Status
from tests.bot.table import controls, labels
from tests.scripted import FLEES, GROUP_HOLDS, STAYS


@pytest.mark.parametrize(
    ("options", "armor", "morale"),
    [
        ({"name": "Dragon"}, 5, "Aggressive"),
        ({"name": "Dragon", "hp": "200"}, None, "Aggressive"),
        ({"name": "Dragon", "hp": "200", "armor": 2}, 2, "Aggressive"),
        ({"name": "Orc", "hp": "1d8", "morale": "ML 6"}, None, "ML 6"),
        ({"name": "Orc", "morale": "Cowardly"}, 1, "Cowardly"),
    ],
)
async def test_an_example_lends_no_numbers_to_another_games_creature(table, options, armor, morale):
    await table.referee("encounter start")
    await table.referee("add", **options)
    (creature,) = table.state.creatures
    assert (creature.stats.armor, str(creature.stats.morale)) == (armor, morale)


@pytest.mark.parametrize(
    ("plural", "one"),
    [
        ("Wolves", "Wolf"),
        ("Thieves", "Thief"),
        ("Men-at-arms", "Man-at-arms"),
        ("Cyclopes", "Cyclops"),
        ("Drow", "Drow"),
    ],
)
async def test_plurals(table, plural, one):
    await table.referee("encounter start")
    await table.referee("bestiary save", name=one, hp="5")
    await table.referee("add", name=plural, count=2)
    await table.referee("damage", target=plural if plural != one else "Monsters", amount="1")
    assert [(each.name, each.hp) for each in table.state.creatures] == [
        (f"{one} 1", 4),
        (f"{one} 2", 4),
    ]


async def test_a_creatures_exact_name_beats_a_rating(fight):
    await fight.referee("add", name="Fanatic", count=3, morale="Cowardly")
    for number in (1, 2):
        await fight.referee("morale", who=f"Fanatic {number}", faces=FLEES)
        assert fight.member(f"Fanatic {number}").status is Status.FLEEING


async def test_a_renamed_creature_does_not_name_its_whole_slot(fight):
    await fight.referee("encounter edit", initiative=True)
    await fight.referee("edit", target="Goblin 1", name="Snaga")
    await fight.referee("next")
    assert labels(fight.board)[0] == "Next: Snaga & Goblin ×3"


async def test_one_undo_button_takes_back_one_step_after_a_change_of_referee(fight):
    await fight.referee("encounter referee", member=fight.other.actor)
    undo = fight.board.components
    answers = [await fight.referee.press(fight.post_as_the_bot(undo), "Undo") for _ in range(3)]
    assert ["no longer the last" in each.refused for each in answers] == [False, True, True]
    assert "/undo" not in answers[1].refused
    assert len(fight.state.creatures) == 5


async def test_an_undo_from_before_a_new_referee_keeps_them_over_a_restart(fight):
    for amount in ("1", "2"):
        await fight.referee("damage", target="Rowena", amount=amount)
    await fight.referee("encounter referee", member=fight.other.actor)
    await fight.referee("undo")
    await fight.restart()
    assert not (await fight.other("undo")).refused
    assert fight.member("Rowena").hp == 12


async def test_the_panels_selection_clears_and_fights_on_rallies(fight):
    referee = fight.referee
    await referee("status", target="Goblin 1", state="fleeing")
    panel = (await referee.press(fight.board, "Referee")).message
    await referee.choose(panel, "Goblin 1")
    await referee.press(panel, "Fights on")
    assert fight.member("Goblin 1").status is Status.FIGHTING
    assert not any(option.get("default") for option in controls(panel)[0]["options"])


async def test_a_blind_test_is_revealed_only_while_it_stands(fight):
    async def players_log():
        return await (await fight.player("encounter log")).file()

    referee, before = fight.referee, await players_log()
    undone = await referee("morale", who="Goblin 1", show="blind", faces=FLEES)
    await referee("undo")
    assert "taken back" in (await referee.press(undone.private[0], "Reveal")).refused

    standing = await referee("morale", who="Goblin 2", show="blind", faces=FLEES)
    assert await players_log() == before
    await referee.press(standing.private[0], "Reveal")
    assert b"Goblin 2" in (await players_log()).removeprefix(before)


async def test_saving_one_stat_keeps_the_others(table):
    await table.referee("bestiary save", name="Imp", hp="3", morale="ML 7", armor=1)
    await table.referee("bestiary save", name="imp", hp="4", morale="none")
    imp = await table.env.bot.store.bestiaries.get(table.referee.id, "Imp")
    assert (str(imp.hp), imp.morale, imp.armor) == ("4", None, 1)


async def test_a_fight_whose_people_were_forgotten_can_be_taken_up_again(fight):
    await fight.referee("damage", target="Rowena", amount="5")
    await fight.referee("encounter referee", member=fight.other.actor)
    for person in (fight.referee, fight.player):
        await person.press((await person("forget")).message, "Delete it all")
    assert "A referee can give them" in (await fight.bystander("join", name="Rowena")).refused
    await fight.other("join", name="rowena", player=fight.player.actor)
    assert fight.state.referees == (fight.other.id,)
    assert (fight.member("Rowena").player, fight.member("Rowena").hp) == (fight.player.id, 7)
    assert "in the encounter already" in (await fight.bystander("join", name="Rowena")).refused


async def test_a_siege_says_what_happened_and_why_not(table):
    referee = table.referee
    await referee("encounter start")
    dogs = {"figures": 20, "intelligence": "low", "starved": True, "morale": 9, "position": "A1"}
    await referee("unit add", name="Dogs", commander=table.player.actor, **dogs)
    await referee("unit add", name="Rats", **dogs)
    await referee("siege sortie", who="Dogs", faces=STAYS)
    older = table.board.components

    await table.player("unit morale", unit="Dogs", modifier=-20, faces=GROUP_HOLDS)
    assert [each.why for each in (await table.events())[0].test.modifiers] == ["commander"]
    moved = await referee("unit edit", unit="Dogs", name="Hounds", position="b2", morale=7)
    assert moved.public_text.splitlines()[::2] == [
        "✏️ Dogs is now called Hounds",
        "👣 **Moves:** Hounds (A1 → B2)",
    ]
    panel = (await referee.press(table.board, "Referee")).message
    await referee.choose(panel, "Hounds")
    await referee.fill(await referee.press(panel, "Losses"), "2d6", faces=[3, 4])
    assert list(map(type, await table.events())) == [ev.AmountRolled, ev.FiguresLost]

    assert "Not on the sortie" in (await referee("siege recall", who="Rats")).refused
    await referee("next", faces=STAYS)
    await referee.press(table.post_as_the_bot(older), "End sortie")
    assert not table.member("Hounds").on_sortie


async def test_a_saved_roll_is_a_term_and_a_button_keeps_its_meaning(table):
    player = table.player
    await player("saved add", name="sword", dice="1d8+3")
    assert (await player("roll", dice="3#sword", faces=[1, 2, 3])).title == "🎲 4, 5, 6"
    assert not (await player("roll", dice="2sword", faces=[])).public
    await player("saved add", name="poison", dice="2d4")
    theirs = await table.other("roll", dice="1d8 + poison", faces=[2])
    assert (await player.press(theirs.message, "Again", faces=[2])).title == "🎲 2"


async def test_an_explosion_that_could_be_a_count_offers_the_count(table):
    summed = await table.player("roll", dice="4d10!>=8", faces=[1, 2, 3, 4])
    counted = await table.player.press(summed.message, "4d10!cs>=8", faces=[1, 2, 8, 9])
    assert (summed.title, counted.title) == ("🎲 10", "🎲 2 successes")


@pytest.mark.parametrize(
    ("amount", "faces", "dealt"),
    [
        ("7 (2d6)", [1, 2], 3),
        ("8d6 half", [3] * 8, 12),
        ("5 fire", [], 5),
        ("1d4 times 10", [2], 20),
    ],
)
async def test_printed_dice_as_an_amount(fight, amount, faces, dealt):
    await fight.referee("add", name="Statue", hp="45 (10d8)")
    await fight.player("damage", target="Statue", amount=amount, faces=faces)
    assert fight.member("Statue").hp == 45 - dealt
