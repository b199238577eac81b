"""Looking a creature up: what is offered, what is asked, and what is withheld from players."""

import pytest

from tests.bot.table import labels

LOOKUPS = [
    ("bestiary show", {"name": "Dire Wolf"}),
    ("bestiary show", {"name": "wolf, dire", "game": "B/X"}),
    ("bestiary save", {"name": "Dire Wolf", "xp": 1}),
    ("morale", {"who": "Dire Wolf"}),
    ("cornered", {"who": "Dire Wolf"}),
]


@pytest.fixture
async def wolves(table):
    await table.referee("encounter start", game="B/X")
    await table.player("join", name="Rowena", hp="12")
    await table.referee("add", name="Dire Wolf", count=2, hidden=True)
    return table


@pytest.mark.parametrize(("command", "options"), LOOKUPS)
async def test_a_player_gets_no_numbers_for_a_kind_in_sight(wolves, command, options):
    await wolves.referee("edit", target="hidden", hidden=False)
    for person in wolves.player, wolves.bystander:
        assert "referees" in (await person(command, **options)).refused
    assert not (await wolves.referee("bestiary show", name="Dire Wolf")).refused


@pytest.mark.parametrize(("command", "options"), LOOKUPS)
async def test_a_hidden_creature_changes_no_answer(wolves, command, options):
    wolves.dice.otherwise = lambda count, sides: [1] * count
    lurking = await wolves.player(command, **options)
    await wolves.player("bestiary remove", name="Dire Wolf")
    await wolves.referee("remove", target="hidden")
    assert (await wolves.player(command, **options)).text == lurking.text
    assert not lurking.refused


async def test_the_list_withholds_a_kind_in_sight_and_ones_own_entry_is_open(table):
    await table.referee("encounter start")
    await table.other("bestiary save", name="Goblin", hp="77")
    before = (await table.player("bestiary list")).text.splitlines()
    await table.referee("add", name="Goblin")
    after = (await table.player("bestiary list")).text.splitlines()
    assert [line for line in after if line not in before] == ["**Goblin** · *on the board*"]
    assert "77 hp" in (await table.other("bestiary show", name="Goblin")).text
    assert "7 hp" not in (await table.player("odds", dice="Goblin")).text


async def test_saving_a_built_in_name_starts_from_that_entry(table):
    referee = table.referee
    await referee("encounter start", game="5e")
    assert "Goblin in the SRD 5.1" in (await referee("bestiary save", name="Goblin", hp="5")).text
    await referee("add", name="Goblin")
    goblin = table.member("Goblin")
    assert (goblin.hp, goblin.stats.given["ac"]) == (5, "15")
    assert "Scimitar" in goblin.stats.given["attacks"] and goblin.stats.morale


async def test_part_of_a_units_name_is_asked_about(table):
    referee = table.referee
    await referee("encounter start")
    await referee("unit add", name="Wolf riders", figures=24, intelligence="animal", morale=11)
    question = await referee("morale", who="Wolf", faces=[])
    assert not question.public
    assert labels(question.message) == ["Wolf riders", "The bestiary's Wolf"]
    assert "Wolf riders" in (await referee.press(question.message, "Wolf riders", [3, 4])).text
    assert (await referee.press(question.message, "The bestiary's Wolf", [1, 1, 1])).public


async def test_an_old_question_about_a_saved_roll_overwrites_nothing(table):
    player = table.player
    question = (await player("saved add", name="axe", dice="2d6r1")).message
    await player("saved add", name="axe", dice="1d12")
    assert "out of date" in (await player.press(question, labels(question)[0])).refused
    assert "1d12" in (await player("saved list")).text


@pytest.mark.parametrize("name", ["Goblin (hidden)", "3 hidden goblins"])
async def test_a_name_that_asks_for_hiding_is_not_announced(fight, name):
    assert "give hidden" in (await fight.referee("add", name=name)).refused
    assert not (await fight.referee("add", name=name, hp="5")).refused


async def test_morale_for_a_bestiarys_name_leaves_a_longer_name_alone(table):
    await table.referee("encounter start")
    await table.referee("add", name="Dire Wolf", hp="9", morale="Cowardly")
    assert "Dire" not in (await table.referee("morale", who="Wolf")).title
    assert "Dire Wolf" in (await table.referee("damage", target="wolf", amount="1")).text


async def test_names_with_commas_are_told_apart_in_a_refusal(fight):
    await fight.referee("add", name="Grik, the Bold", hp="5")
    assert "; Grik, the Bold;" in (await fight.referee("heal", target="Zed", amount="1")).refused


async def test_one_slip_does_not_make_a_list_into_one_creature(fight):
    assert "“Gobln”" in (await fight.referee("add", name="Ogre, Gobln, Wolf")).refused
