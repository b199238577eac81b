"""An evening of several fights."""

import pytest

from rules.encounter import order
from rules.games import GameKey
from tests.bot.table import controls, labels, menu_of, text_of
from tests.rules.game import block
from tests.scripted import GROUP_HOLDS


def party(table):
    return {
        each.name: (each.hp, each.status) for each in table.state.creatures if each.side == "Party"
    }


@pytest.mark.parametrize("game", ["H&OW", "B/X"])
async def test_three_fights_in_a_row(table, game):
    referee, player, other = table.referee, table.player, table.other
    await referee("encounter start", game=game, rolls="private")
    await referee("encounter referee", member=table.bystander.actor)
    await player("join", name="Rowena", hp="14")
    await other("join", name="Aldo", hp="6")
    await referee("add", name="Mule, 2 Guards", side="Party", hp="5", morale="none", armor=0)
    await referee("add", name="3 Rats", hp="2", xp=5)
    await referee("damage", target="Rowena, Aldo, Guard 1, Rats", amount="7")
    await referee("effect", target="Rowena", name="Cursed")
    await referee("effect", target="Rowena", name="Blessed", turns=9)
    first = table.state
    shares = (
        "3 each for 2 characters, and 1 each for 2 retainers" if game == "B/X" else "7 each for 2"
    )
    assert f"15 XP**: {shares}" in (await referee("encounter end")).public_text

    await table.restart()
    started = await referee("encounter start")
    await referee("add", name="2d4 Bats", hp="1")
    wounded = {
        "Rowena": (7, "fighting"),
        "Aldo": (0, "down"),
        "Mule": (5, "fighting"),
        "Guard 2": (5, "fighting"),
    }
    assert party(table) == wounded
    assert [each.name for each in table.member("Rowena").effects] == ["Cursed", "Blessed"]
    for setting in ("game", "referees", "private_rolls", "initiative", "order"):
        assert getattr(table.state, setting) == getattr(first, setting)
    assert "Rowena (7/14 hp, Cursed, Blessed)" in started.public_text
    await player.press((await player.press(table.board, "Rest")).message, "Heal in full")
    assert party(table) == wounded | {"Rowena": (14, "fighting"), "Aldo": (6, "fighting")}
    assert "Rest" not in labels(table.board)
    await referee("damage", target="Rowena", amount="3")
    await referee("status", target="Aldo", state="killed")
    await referee("encounter end")

    await table.restart()
    await table.bystander("encounter start")
    assert list(party(table)) == ["Rowena", "Mule", "Guard 2"]
    await player("heal", target="Party", amount="FULL")
    assert table.member("Rowena").hp == 14


@pytest.mark.parametrize(("who", "options"), [("referee", {"fresh": True}), ("other", {})])
async def test_a_fresh_start_or_another_referee_brings_nothing_over(fight, who, options):
    await fight.referee("encounter edit", game="5e")
    await fight.referee("encounter end")
    await getattr(fight, who)("encounter start", **options)
    assert (fight.state.creatures, fight.state.game) == ((), None)
    assert fight.state.referees == (getattr(fight, who).id,)


async def test_initiative_is_rolled_anew_with_each_ones_own_dice(table):
    await table.referee("encounter start", game="5e")
    await table.player("join", name="Rowena", initiative="+2", faces=[10])
    await table.player("edit", target="Rowena", initiative="3")
    await table.other("join", name="Aldo", initiative="19")
    await table.referee("encounter end")
    await table.referee("encounter start", faces=[5, 6])
    assert [each.slot.initiative for each in table.state.creatures] == [7, 6]


async def test_joining_again_updates_and_ones_own_edits_are_remembered(fight):
    player, kept = fight.player, fight.env.bot.store.characters
    await fight.referee("damage", target="Rowena", amount="5")
    await player("join", hp="16", armor=1)
    assert (fight.member("Rowena").hp, fight.member("Rowena").max_hp) == (11, 16)
    await player("edit", target="Rowena", name="Ro", armor=2)
    await fight.referee("edit", target="Ro", armor=9)
    await player("join", name="Squire", hp="4")
    sheets = await kept.all(player.id)
    assert {name: (str(each.hp), each.armor) for name, each in sheets.items()} == {
        "Ro": ("16", 2),
        "Rowena": ("16", 1),
        "Squire": ("4", None),
    }

    await player("remove", target="Party")
    menu = (await player.press(fight.board, "Join")).message
    assert list(menu_of(menu)) == ["Ro", "Rowena", "Squire"]
    await player.choose(menu, "Ro")
    assert (fight.member("Ro").hp, fight.member("Ro").max_hp) == (11, 16)


async def test_a_person_keeps_twenty_characters_and_is_told_of_the_next(fight):
    answers = [
        await fight.player("join", name=f"Hero {letter}") for letter in "ABCDEFGHIJKLMNOPQRST"
    ]
    assert ["not kept" in each.text.lower() for each in answers] == [False] * 19 + [True]
    assert fight.member("Hero T")
    await fight.player("character remove", name="hero a")
    await fight.player("join", name="Hero T", hp="3")
    assert "Hero T" in (await fight.player("character list")).text


async def test_the_boards_join_has_a_form_for_a_newcomer_and_for_changes(fight):
    other = fight.other
    await fight.referee("encounter edit", game="H&OW")
    await other.fill(
        await other.press(fight.board, "Join"), {"name": "Aldo", "hp": "9", "initiative": "+1"}
    )
    aldo = fight.member("Aldo")
    assert (aldo.hp, aldo.player, str(aldo.stats.initiative)) == (9, other.id, "1d20+1")
    form = await other.press((await other.press(fight.board, "Join")).message, "Edit Aldo")
    asked = await other.fill(form, {"name": "Aldous", "hp": "10", "initiative": "1d20+1"})
    await other.press(asked.message, "Rename Aldo")
    changed = fight.member("Aldous")
    assert (changed.id, changed.max_hp, changed.slot) == (aldo.id, 10, aldo.slot)


async def test_a_blind_roll_between_fights_is_for_the_last_fights_referees(fight):
    await fight.referee("encounter end")
    (stub,) = (await fight.player("roll", dice="1d20", show="blind")).public
    for _ in range(2):
        await fight.other("encounter start")
        assert "Only the referees" in (await fight.other.press(stub, "Open")).refused
        assert not (await fight.referee.press(stub, "Open")).refused
        await fight.other("encounter end")


@pytest.fixture
async def by_sides(table):
    await table.referee("encounter start", game="B/X")
    await table.player("join", name="Rowena", hp="8")
    await table.other("join", name="Aldo", hp="8")
    await table.referee("add", name="3 Orcs, 1 Ogre", hp="5", morale="8")
    return table


def sides_up(table):
    return sorted({each.side for each in order.who_is_up(table.state)})


async def test_a_round_by_sides_takes_two_presses_and_rolls_anew(by_sides):
    referee = by_sides.referee
    party_wins, monsters_win, tie = [5, 2], [1, 6], [3, 3]
    assert str(by_sides.member("Orc 1").stats.morale) == "ML 8"
    first = await referee.press(by_sides.board, "Roll initiative", party_wins)
    assert (sides_up(by_sides), first.pings) == (["Party"], [by_sides.player.id, by_sides.other.id])
    await referee.press(by_sides.board, "Next: Monsters", [])
    await referee.press(by_sides.board, "End round 1", monsters_win)
    assert (by_sides.state.turn, sides_up(by_sides)) == (2, ["Monsters"])
    await referee("next")
    await referee("next", faces=tie)
    assert (sides_up(by_sides), labels(by_sides.board)[0]) == (["Monsters", "Party"], "End round 3")


async def test_2e_rolls_d10_and_the_lowest_goes_first(by_sides):
    await by_sides.referee("encounter edit", game="AD&D 2e")
    await by_sides.referee("next", faces=[10, 9])
    assert (by_sides.state.game, sides_up(by_sides)) == (GameKey.SECOND, ["Monsters"])


async def test_players_who_act_at_once_press_done_and_the_last_pings_the_referee(by_sides):
    player, other = by_sides.player, by_sides.other
    assert other.id in (await by_sides.referee("next", faces=[6, 1])).pings
    await by_sides.env.advance_time(3 * 86_400)
    board = by_sides.board
    await player.press(board, "Done")
    assert (by_sides.board.id, by_sides.board_text.splitlines()[-1]) == (
        board.id,
        "⌛ Waiting for Aldo",
    )
    assert "done already" in (await player.press(board, "Done")).refused
    assert "the player who is up" in (await by_sides.bystander.press(board, "Done")).refused
    last = await other("next")
    assert f"<@{by_sides.referee.id}>" in last.public_text
    assert sides_up(by_sides) == ["Party"]


async def test_an_effect_by_sides_ends_when_its_side_comes_round(by_sides):
    referee = by_sides.referee
    await referee("next", faces=[6, 1])
    await referee("effect", target="Ogre", name="Held", turns=1)
    await referee("next")
    await referee("next", faces=[1, 6])
    assert "Held (1 round)" in by_sides.board_text
    await referee("next")
    assert not by_sides.member("Ogre").effects


async def test_xp_counts_the_beaten_even_when_removed_and_no_friend(by_sides):
    referee = by_sides.referee
    await referee("edit", target="Monsters", xp=10)
    await referee("add", name="Mule", side="Party", hp="1", xp=1000)
    await referee("damage", target="Orc 1, Mule", amount="5", faces=GROUP_HOLDS * 2)
    await referee("remove", target="Orc 1")
    await referee("status", target="Orc 2", state="surrendered")
    assert "20 XP**: 10 each" in (await referee("encounter end")).public_text


@pytest.mark.parametrize(
    ("options", "faces", "added"),
    [
        (
            {"name": "2d4 Imps, Wolf, dire, 2 Wolves", "hp": "4"},
            [1, 1],
            "Imp 1|Imp 2|Wolf, dire|Wolf 1|Wolf 2",
        ),
        ({"name": "wolf, dire"}, [], "Wolf, dire"),
        ({"name": "Grik, the Bold"}, [], "Grik, the Bold"),
        ({"name": "Imp x2 and a Bat"}, [], "Imp 1|Imp 2|Bat"),
        ({"name": "Ford ambush"}, [], "Wolf, dire 1|Wolf, dire 2|Chief"),
        ({"name": "Imps"}, [], "Imp 1|Imp 2"),
    ],
)
async def test_bands(table, options, faces, added):
    referee = table.referee
    await referee("encounter start")
    await referee("bestiary save", name="Wolf, dire", hp="20")
    await referee("bestiary save", name="Ford ambush", members="2 Wolves, dire, Chief")
    await referee("bestiary save", name="Imps", members="2 Imps")
    await referee("add", faces=faces, **options)
    assert "|".join(each.name for each in table.state.creatures) == added


@pytest.mark.parametrize(
    ("options", "points"),
    [
        ({"name": "Orcs", "hp": "7, 5, 3"}, [7, 5, 3]),
        ({"name": "2 Orcs, 1 Ogre", "hp": "7,5,19"}, [7, 5, 19]),
        ({"name": "Titan", "hp": "1,200"}, [1200]),
    ],
)
async def test_hit_points_as_modules_list_them(table, options, points):
    await table.referee("encounter start")
    await table.referee("add", **options)
    assert [each.hp for each in table.state.creatures] == points


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"name": "Orc", "hp": "7, 5, 3", "count": 4}, "3 lots of hit points"),
        ({"name": "1d4 Orcs, 1 Ogre", "hp": "7, 5, 3"}, "one number for each creature"),
        ({"name": "2 Orcs", "count": 3}, "leave out count"),
    ],
)
async def test_a_count_that_disagrees_adds_nobody(table, options, cause):
    await table.referee("encounter start")
    assert cause in (await table.referee("add", **options)).refused
    assert not table.state.creatures


async def test_a_round_from_the_panel(by_sides):
    referee = by_sides.referee
    await referee("add", name="Lurker", hidden=True)
    panel = (await referee.press(by_sides.board, "Referee")).message
    await referee.press(panel, "Roll initiative", [1, 6])
    assert next(iter(menu_of(panel))) == "Orc 1"
    assert "Lurker H1" in menu_of(panel)
    await referee.choose(panel, "Orc 1", "Orc 2")
    form = await referee.press(panel, "Hidden effect")
    assert form.result.modal["title"] == "Hidden effect: Orc 1, 2"
    await referee.fill(form, {"text": "Charmed", "turns": "2"})
    assert ("Charmed" in text_of(panel), "Charmed" in by_sides.board_text) == (True, False)
    await referee.press(panel, "Undo")
    assert not by_sides.member("Orc 1").effects

    await referee("next")
    assert "End round 1" in labels(panel)
    await by_sides.restart()
    await referee("next")
    assert "Play has moved on" in (await referee.press(panel, "End round 1")).refused
    assert "End round 1" not in labels(panel)


async def test_no_action_is_dropped_for_lack_of_room(fight):
    referee = fight.referee
    await referee("add", name="Lurker", hidden=True)
    await referee("effect", target="Rowena", name="Wet")
    await referee("status", target="Goblin 1", state="fleeing")
    await referee("unit add", name="Dogs", figures=5, intelligence="low", morale=9)
    await referee("unit edit", unit="Dogs", controlled=False)
    panel = (await referee.press(fight.board, "Referee")).message
    await referee.choose(panel, *menu_of(panel))
    actions = {option["label"]: option["value"] for option in controls(panel)[1]["options"]}
    assert len(actions) == 15 and {"Damage", "Losses", "Move"} < set(labels(panel))
    await referee.actor.select(
        panel, [actions["Let it run"]], custom_id=controls(panel)[1]["custom_id"]
    )
    assert fight.member("Dogs").charge.let_run


async def test_a_charmed_character_makes_no_allies_of_the_foe(by_sides):
    referee = by_sides.referee
    await referee("edit", target="Monsters", xp=100)
    await referee("edit", target="Aldo", side="Monsters")
    await referee("status", target="Orcs", state="surrendered")
    assert "300 XP" in (await referee("encounter end")).public_text
    await referee("encounter start")
    assert [(each.name, each.side) for each in by_sides.state.creatures] == [
        ("Rowena", "Party"),
        ("Aldo", "Party"),
    ]


async def test_by_sides_a_number_is_the_sides_score_and_dice_are_not(by_sides):
    await by_sides.player("join", initiative="+2", faces=[])
    await by_sides.referee("add", name="Imp", side="Others", initiative="4")
    await by_sides.referee("next", faces=[1, 2])
    assert by_sides.state.side_rolls == {"Others": 4, "Party": 1, "Monsters": 2}


async def test_a_player_cannot_undo_to_roll_initiative_again(by_sides):
    await by_sides.other("remove", target="Aldo")
    await by_sides.referee("next", faces=[1, 6])
    await by_sides.referee("next")
    await by_sides.player("next", faces=[1, 6])
    assert "Only a referee can undo" in (await by_sides.player("undo")).refused


async def test_a_kept_character_takes_only_its_players_own_changes(fight):
    player, kept = fight.player, fight.env.bot.store.characters
    form = await player.press((await player.press(fight.board, "Join")).message, "Edit Rowena")
    await fight.referee("edit", target="Rowena", ac="18", max_hp=20)
    await player.fill(form, {"name": "Rowena", "hp": "12", "attacks": "Axe, +1, 1d8"})
    rowena = fight.member("Rowena")
    assert (rowena.max_hp, rowena.stats) == (20, block(ac="18", attacks="Axe, +1, 1d8"))
    sheet = block("Rowena", "12", attacks="Axe, +1, 1d8")
    assert await kept.all(player.id) == {"Rowena": sheet}

    await player("remove", target="Rowena")
    await player("join", name="Bea", hp="3")
    await player("edit", target="Bea", name="Rowena")
    assert await kept.get(player.id, "Rowena") == sheet
