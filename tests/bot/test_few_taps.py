"""Buttons that save a tap, and who is called when a shared go ends."""

import pytest

from tests.bot.table import labels, text_of
from tests.bot.test_goes import duel, newest, public, up  # noqa: F401


async def test_one_tap_makes_the_attacks_of_all_a_players_characters(table):
    await table.referee("encounter start", morale="off")
    for person, name in (table.player, "Rowena"), (table.player, "Wat"), (table.other, "Aldo"):
        await person("join", name=name, hp="30", attacks="Dart, auto, 1")
    await table.referee("add", name="Rat", hp="9", attacks="Bite, auto, 2")
    assert (await table.bystander.press(table.board, "Rowena and the rest: attack, done")).refused
    await table.player.press(table.board, "Rowena and the rest: attack, done")
    assert (table.member("Rat").hp, table.state.done) == (7, (table.player.id,))
    assert "Rowena and the rest: attack, done" not in labels(table.board)


async def test_act_names_the_target_that_goes_without_saying(duel):  # noqa: F811
    spells = "Ward, auto, Mage Armor, one target; Mend, heal, 3; Doze, auto, Asleep, 5d8 hit points"
    await duel.player("edit", target="Rowena", attacks=f"Kick, auto, 1; {spells}")
    panel = (await duel.player.press(duel.board, "Act")).message
    assert labels(panel)[:4] == ["Kick", "Ward → Rowena", "Mend", "Doze → all foes"]
    assert "Choose a target" in (await duel.player.press(panel, "Kick")).refused
    await duel.player("attack", target="Goblin 2", using="Kick")
    await duel.referee("damage", target="Aldo", amount="30")
    panel = (await duel.player.press(duel.board, "Act")).message
    await duel.player.press(panel, "Kick → Goblin 2")
    await duel.player.press(panel, "Mend → Aldo")
    assert (duel.member("Goblin 2").hp, duel.member("Aldo").hp) == (2, 3)
    await duel.referee("status", target="Goblin 2", state="killed")
    assert "Choose a target" in (await duel.player.press(panel, "Kick → Goblin 2")).refused


async def test_a_reaction_is_offered_again_with_the_go_that_would_close_it(duel):  # noqa: F811
    await duel.other("edit", target="Aldo", attacks="Dart, auto, 2; Shield, reaction")
    await duel.referee("attack", attacker="Goblin 1", target="Aldo", using="Jab, +2, 3", faces=[9])
    await duel.player.press(duel.board, "Dart → Goblin 1, done")
    await duel.referee("next")
    await duel.other.press(newest(duel), "Shield")
    assert duel.member("Aldo").hp == 30


async def test_a_torch_that_goes_out_is_lit_again_with_one_tap(table):
    await table.referee("encounter start", game="B/X")
    await table.player("join", name="Wren", hp="4", counters="torches 3")
    await table.referee.press(table.board, "Explore")
    await table.player("effect", target="Wren", name="Torch", until="1 turn")
    out = await table.referee("next")
    assert "own character" in (await table.other.press(out.message, "Wren: light another")).refused
    await table.player.press(out.message, "Wren: light another")
    assert "Torch (60 minutes)" in table.board_text and "torches 2/3" in table.board_text
    assert "Torch ends" in (await table.referee("status", target="Wren", state="killed")).text


async def test_act_never_takes_a_friend_for_the_last_foe(duel):  # noqa: F811
    await duel.player("attack", target="Aldo", using="Kick")
    panel = (await duel.player.press(duel.board, "Act")).message
    assert "Choose a target" in (await duel.player.press(panel, "Dart")).refused


async def test_one_swing_leaves_both_as_the_usual_attack(duel):  # noqa: F811
    attacks = "Dart, auto, 1; Twice = 2x Dart; Surge = 4x Dart"
    await duel.player("edit", target="Rowena", attacks=attacks)
    await duel.player("attack", target="Goblin 1", using="Dart")
    assert "Twice → Goblin 1, done" in labels(duel.board)


async def two_with_no_order(table, **settings):
    await table.referee("encounter start", morale="off", **settings)
    for person, name in (table.player, "Rowena"), (table.other, "Aldo"):
        await person("join", name=name, hp="30", attacks="Dart, auto, 1")
    await table.referee("add", name="Rat", hp="9", attacks="Bite, auto, 2")


async def test_the_last_to_type_next_calls_the_referee(table):
    await two_with_no_order(table)
    await table.player("next")
    assert (await table.other("next")).pings == [table.referee.id]


async def test_the_referee_is_called_when_the_last_who_is_awaited_falls(table):
    await two_with_no_order(table)
    await table.player("next")
    fall = await table.player("damage", target="Aldo", amount="30")
    assert "Everyone is done" in fall.text and fall.pings == [table.referee.id]


async def test_act_done_leaves_the_go_open_for_a_players_retainer(table):
    await table.referee("encounter start", morale="off")
    attacks = "Dart, auto, 1; Sling, auto, 2"
    for person, name in (table.player, "Rowena"), (table.player, "Wat"), (table.other, "Aldo"):
        await person("join", name=name, hp="30", attacks=attacks)
    await table.referee("add", name="Rat", hp="9")
    for done in (), (table.player.id,):
        panel = await table.player.press(table.board, "Act, done")
        await table.player.press(panel.message, "Sling → Rat")
        assert table.state.done == done
    assert table.member("Rat").hp == 5 and len(table.state.acted) == 2


async def test_a_long_name_gives_way_to_its_first_word(table):
    await table.referee("encounter start", morale="off")
    for name in "Brannoc Ironhand of Hesk", "Wat":
        await table.player("join", name=name, hp="30", attacks="Broadsword, auto, 1")
    await table.referee("add", name="Hobgoblin", hp="9")
    wanted = {"Brannoc and the rest: attack, done", "Brannoc: Broadsword → Hobgoblin"}
    assert wanted <= set(labels(table.board))


async def test_blind_results_reach_the_referee_as_the_fight_starts(table):
    await table.referee("encounter start", game="5e")
    await table.player("join", name="Rowena", hp="9", checks="perception +1")
    await table.referee("encounter end")
    card = await table.referee("check", what="perception", dc=14, show="blind")
    await table.player.press(card.message, "Roll", faces=[16])
    await table.referee("add", name="2 Wolves")
    begun = await table.referee.press(table.board, "Start fight")
    told = [each for each in begun.messages if "[16]" in text_of(each)]
    assert told and not any("[16]" in text_of(each) for each in public(table))


@pytest.mark.parametrize("command", ["morale", "cornered"])
async def test_part_of_a_name_on_the_board_is_pointed_out(table, command):
    await table.referee("encounter start")
    await table.referee("add", name="Cave bear", hp="9", morale="Cowardly")
    assert "For Cave bear, give the whole name" in (await table.referee(command, who="bear")).text


async def test_two_letters_swapped_in_a_short_name_are_asked_about(table):
    await table.referee("encounter start", game="5e")
    assert "Do you mean Ogre" in (await table.referee("add", name="2 Ogers")).text


async def test_a_stat_line_is_no_band(table):
    await table.referee("encounter start")
    line = "Marsh Lurker ST 14, DX 11, IQ 6, AR -2, Territorial"
    assert "“DX 11” looks like a stat" in (await table.referee("add", name=line)).refused
