import pytest

from tests.bot.table import labels, menu_of


@pytest.fixture
async def siege(table):
    referee = table.referee
    await referee("encounter start")
    await referee(
        "unit add",
        name="Wolf riders",
        figures=24,
        intelligence="animal",
        side="Goblins",
        ridden=True,
        days=10,
        starved=True,
        morale=11,
        position="C3",
        commander=table.player.actor,
    )
    for name, side, position, intelligence in [
        ("Trolls", "Goblins", "C4", "low"),
        ("Spearmen", "Goblins", "3,1", "average"),
        ("Elf archers", "Elves", "C7", "high"),
    ]:
        table.last = await referee(
            "unit add",
            name=name,
            figures=10,
            intelligence=intelligence,
            side=side,
            position=position,
        )
        assert ("Not edible" in table.last.text) is (name == "Trolls")
    return table


async def test_the_wolf_riders(siege):
    referee, commander = siege.referee, siege.player
    assert "10% to charge" in siege.board_text
    sortie = await referee("siege sortie", who="Goblins", faces=[11])
    assert (
        "Holds:** Wolf riders\nd100 = 11, needed 10 or less (10% base, +5 animal, −5 ridden)"
        in sortie.text
    )
    assert "intelligence is average or better:** Spearmen" in sortie.text
    assert "no starvation attrition roll:** Trolls" in sortie.text
    await referee("siege sortie", who="Wolf riders", faces=[])

    await commander("unit losses", unit="wolf", lost=6)
    await referee("unit edit", unit="wolf", figures=24)
    before = siege.state
    charge = await referee.press(siege.board, "End turn 1", faces=[10])
    assert "Charges:** Wolf riders" in charge.text
    assert "Wolf riders → Spearmen, 2 away" in charge.text
    assert "No morale check is needed to start the charge" in charge.text
    assert "stay in contact" in charge.text
    await referee("undo")
    assert siege.state == before
    await referee("next", faces=[10])

    await commander("unit losses", unit="wolf", lost=5)
    assert "needed 50" in (await referee("next", faces=[51])).text
    await commander("unit losses", unit="wolf", lost=1)
    turn = await referee("next", faces=[60, 10])
    assert "Back in control:** Wolf riders\nd100 = 60, needed 60" in turn.text
    # A new charge starts a new count.
    assert "50% to regain" in siege.board_text

    assert "Passes" in (await commander("unit morale", unit="wolf", faces=[5, 6])).text
    failed = await commander("unit morale", unit="wolf", modifier=-1, faces=[5, 6])
    assert "Back in control" in failed.text
    assert "apply the failure's usual results" in failed.text

    await referee("siege advance", days=5, faces=[])
    assert "15 days unfed · starved · 15% to charge" in siege.board_text
    assert "Charges" in (await referee("siege sortie", who="wolf", faces=[15])).text
    await referee("unit morale", unit="wolf", result="failed", faces=[])
    await referee("siege recall")
    await referee("siege hunger", who="wolf", days=0)
    assert not siege.member("Wolf riders").starved


async def test_a_sortie_by_buttons(siege):
    referee, commander = siege.referee, siege.player
    panel = (await referee.press(siege.board, "Referee")).message
    await referee.choose(panel, "Wolf riders", "Trolls")
    sortie = await referee.press(panel, "Sortie", faces=[1])
    assert "Holds:** Trolls" in (await referee.press(sortie.message, "Mark starved", [99])).text

    assert "referees" in (await commander.press(siege.board, "Target")).refused
    menu = (await referee.press(siege.board, "Target")).message
    assert list(menu_of(menu)) == ["Spearmen", "Elf archers"]
    assert "→ Elf archers, 4 away" in (await referee.choose(menu, "Elf archers")).public_text

    assert (await siege.other.press(siege.board, "Let it run")).refused
    await commander.press(siege.board, "Let it run")
    assert "no longer applies" in (await referee.press(sortie.message, "Let it run")).refused
    assert "Left to run" in (await referee.press(siege.board, "End turn 1", faces=[99])).text
    await commander.press(siege.board, "Rein it in")

    await referee.choose(panel, "Elf archers")
    lost = await referee.fill(await referee.press(panel, "Losses"), "10")
    assert "Destroyed:** Elf archers\n🎯 Wolf riders → Spearmen" in lost.public_text

    await referee.press(siege.board, "End sortie", faces=[100])
    assert "End sortie" not in labels(siege.board)
    await referee.choose(panel, "Wolf riders")
    assert "Passes" in (await referee.press(panel, "Morale check", faces=[1, 1])).text
    assert "Back in control" in (await referee("next", faces=[1])).text


@pytest.mark.parametrize(
    ("command", "options", "cause"),
    [
        ("siege hunger", {"who": "wolf", "days": -1}, "days must be from 0"),
        ("siege hunger", {"who": "wolf"}, "Give the days"),
        ("siege advance", {"days": -3}, "From 1"),
        ("siege recall", {}, "no sortie"),
        ("siege sortie", {"who": "Dwarves"}, "no unit called"),
        ("unit losses", {"unit": "wolf", "lost": 25}, "1 to 24"),
        ("unit edit", {"unit": "wolf", "position": "by the gate"}, "12,30 or C7"),
        ("unit edit", {"unit": "wolf", "controlled": False, "target": "Trolls"}, "edible"),
        ("unit edit", {"unit": "wolf", "target": "Elf"}, "in control"),
        ("unit morale", {"unit": "Trolls"}, "no morale rating"),
        ("unit add", {"name": "trolls", "figures": 1, "intelligence": "low"}, "already"),
        ("unit add", {"name": "Rats", "figures": 0, "intelligence": "low"}, "one figure"),
    ],
)
async def test_nonsense_changes_nothing(siege, command, options, cause):
    before = siege.state
    assert cause in (await siege.referee(command, **options)).refused
    assert siege.state is before


async def test_mark_starved_offers_only_the_units_of_that_sortie(siege):
    for name, side in [("Dogs", "Goblins"), ("Ogres", "Elves")]:
        await siege.referee("unit add", name=name, figures=5, intelligence="low", side=side)
    sortie = await siege.referee("siege sortie", who="Goblins")
    which = (await siege.referee.press(sortie.message, "Mark starved")).message
    await siege.referee.press(which, "All 2")
    assert [unit.name for unit in siege.state.units if unit.starved] == [
        "Wolf riders",
        "Trolls",
        "Dogs",
    ]


async def test_only_a_referee_or_its_commander_acts_for_a_unit(siege):
    assert "commander" in (await siege.player("unit losses", unit="Trolls", lost=1)).refused
    assert "referees" in (await siege.player("unit remove", unit="wolf")).refused
    assert await siege.player.suggestions("unit losses", "unit", "wo") == ["Wolf riders"]
    await siege.referee("unit remove", unit="Goblins")
    assert [unit.name for unit in siege.state.units] == ["Elf archers"]


async def test_two_hundred_units_on_a_sortie_fit(table):
    referee = table.referee
    await referee("encounter start")
    for number in range(200):
        await referee(
            "unit add",
            name=f"The {number}th pack of ravening wolves of the north",
            figures=9,
            intelligence="non",
            starved=True,
            position=f"{number % 15},{number // 15}",
        )
    await referee("siege sortie", who="Monsters")
    turn = await referee("next")
    whole = (await turn.file()).decode()
    assert "d100, needed 20 or less (10% base, +10 unintelligent)" in whole
    assert all(unit.name in whole for unit in table.state.units)
    which = (await referee.press(table.board, "Target")).message
    prey = (await referee.choose(which, next(iter(menu_of(which))))).message
    await referee.press(prey, "Next page ▶")
    assert "Page 2 of 10" in prey.embeds[0].footer.text
