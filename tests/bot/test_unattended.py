"""Goes that nobody is asked about: the monsters' under auto-run, and an away player's."""

import pytest

from tests.bot.table import labels, text_of
from tests.bot.test_few_taps import two_with_no_order
from tests.bot.test_goes import duel, newest, public, up  # noqa: F401


@pytest.fixture
async def auto(duel):  # noqa: F811
    await duel.referee("encounter edit", auto_run=True)
    return duel


def wounds(table):
    return 60 - table.member("Rowena").hp - table.member("Aldo").hp


async def test_the_monsters_answer_in_the_same_message(auto):
    before = len(public(auto))
    blow = await auto.player.press(auto.board, "Dart → Goblin 1, done")
    assert (len(public(auto)) - before, up(auto), wounds(auto)) == (1, ["Aldo"], 6)
    assert blow.pings == [auto.other.id] and blow.title.startswith("⚔️ Rowena")
    assert "Goblin 3" in blow.text and blow.text.count("Up") == 1
    assert "auto-run" in text_of(auto.board)


async def test_undo_takes_back_the_monsters_go_alone_and_leaves_it_to_the_referee(auto):
    await auto.player.press(auto.board, "Dart → Goblin 1, done")
    assert "referee" in (await auto.player("undo")).refused
    await auto.referee("undo")
    assert (len(up(auto)), wounds(auto), auto.member("Goblin 1").hp) == (3, 0, 2)
    await auto.referee("damage", target="Goblin 2", amount="1")
    assert wounds(auto) == 0 and "Plan" in labels(auto.board)


async def test_the_button_turns_it_on_and_runs_and_the_panel_turns_it_off(duel):  # noqa: F811
    await duel.player.press(duel.board, "Dart → Goblin 1, done")
    assert "referees" in (await duel.player.press(duel.board, "Auto-run")).refused
    await duel.referee.press(duel.board, "Auto-run")
    assert (up(duel), wounds(duel)) == (["Aldo"], 6)
    await duel.referee.press(
        (await duel.referee.press(duel.board, "Referee")).message, "Stop auto-run"
    )
    await duel.other.press(
        duel.board, "Next: Rowena" if "Next: Rowena" in labels(duel.board) else "End round 1"
    )
    await duel.player.press(duel.board, "Dart → Goblin 1, done")
    assert (up(duel), wounds(duel)) == (["Goblin 2", "Goblin 3"], 6)


@pytest.mark.parametrize(("label", "hp"), [("+ Smite", 1), ("Add nothing", 2)])
async def test_it_waits_for_an_extra_that_the_monsters_go_would_close(auto, label, hp):
    await auto.player("edit", target="Rowena", attacks="Dart, +99, 2; Smite, extra, 1, 1/day")
    await auto.referee("edit", target="Goblins", ac="10")
    blow = await auto.player.press(auto.board, "Dart → Goblin 1, done", faces=[10])
    assert (blow.pings, wounds(auto)) == ([auto.player.id], 0)
    assert (await auto.other.press(blow.message, label)).refused
    await auto.player.press(blow.message, label)
    assert (auto.member("Goblin 1").hp, up(auto), wounds(auto)) == (hp, ["Aldo"], 6)


async def test_it_leaves_a_foe_with_no_attacks_to_the_referee(auto):
    await auto.referee("edit", target="Goblin 3", attacks="none")
    await auto.player.press(auto.board, "Dart → Goblin 1, done")
    assert (len(up(auto)), wounds(auto)) == (3, 0)


async def test_it_goes_on_into_the_next_round(auto):
    await auto.referee("edit", target="Goblins", initiative="25")
    await auto.player.press(auto.board, "Dart → Goblin 1, done")
    before = wounds(auto)
    blow = await auto.other.press(auto.board, "Dart → Goblin 1, done")
    assert (auto.state.turn, up(auto), wounds(auto) - before) == (2, ["Rowena"], 4)
    assert blow.pings == [auto.player.id] and "Round 2" in blow.text


async def test_with_no_initiative_the_last_player_sets_it_off(table):
    await two_with_no_order(table, auto_run=True)
    await table.player.press(table.board, "Rowena: Dart → Rat, done")
    assert wounds(table) == 0
    await table.other.press(table.board, "Aldo: Dart → Rat, done")
    assert (table.state.turn, wounds(table), table.member("Rat").hp) == (2, 2, 7)


async def test_a_fight_with_nobody_to_wait_for_does_not_play_itself_out(auto):
    await auto.referee("edit", target="Goblins", hp="99")
    await auto.referee("status", target="Party", state="away")
    assert auto.state.turn <= 3 and 0 < wounds(auto) <= 12


async def test_one_who_is_away_makes_the_usual_attack_until_they_are_back(duel):  # noqa: F811
    assert "own character" in (await duel.player("status", target="Aldo", state="away")).refused
    await duel.other("status", target="Aldo", state="away")
    await duel.player.press(duel.board, "Dart → Goblin 1, done")
    ran = await duel.referee.press(duel.board, "Run")
    assert (duel.state.turn, up(duel), ran.pings) == (2, ["Rowena"], [duel.player.id])
    assert sum(each.hp for each in duel.state.creatures if not each.player) == 8
    assert "💤 away" in duel.board_text
    await duel.restart()
    assert (await duel.player.press(duel.board, "Back")).refused
    await duel.other.press(duel.board, "Back")
    await duel.player.press(duel.board, next(x for x in labels(duel.board) if ", done" in x))
    await duel.referee.press(duel.board, "Run")
    assert up(duel) == ["Aldo"]


async def test_one_who_is_away_spends_no_slot_and_holds_up_no_check(duel):  # noqa: F811
    spell = {"attacks": "Zap, auto, 3, costs slot1", "counters": "slot1 2/long rest"}
    await duel.referee("edit", target="Rowena", checks="perception +1", **spell)
    await duel.referee("status", target="Rowena", state="away")
    assert len(up(duel)) == 3 and not duel.member("Rowena").used
    card = await duel.referee("check", what="perception", who="Rowena", faces=[9])
    assert "Rowena: 10" in card.text


async def test_it_waits_while_an_area_spell_goes_on(auto):
    aura = "Dart, auto, 2; Aura, auto, 1, area, 1/day, lasts 1 minute"
    await auto.player("edit", target="Rowena", attacks=aura)
    await auto.player("attack", target="Goblins", using="Aura")
    passed = await auto.player("next")
    assert (passed.pings, wounds(auto)) == ([auto.referee.id], 0)
    assert "Aura goes on" in passed.text


async def test_a_fall_in_the_monsters_go_is_in_the_title(auto):
    await auto.referee("edit", target="Aldo", hp="1")
    blow = await auto.player.press(auto.board, "Dart → Goblin 1, done")
    assert "Aldo is down" in blow.title


async def test_each_of_two_with_shield_has_a_button(auto):
    shielded = {"attacks": "Dart, auto, 2; Shield, reaction, +90 ac"}
    await auto.referee("edit", target="Party", **shielded)
    await auto.referee("edit", target="Goblins", attacks="Stab, +20, 2")
    auto.dice.otherwise = lambda count, sides: [sides // 2] * count
    blow = await auto.player.press(auto.board, "Dart → Goblin 1, done")
    assert {"Shield: Rowena", "Shield: Aldo"} < set(labels(blow.message))


async def test_the_referee_is_pinged_when_play_stops_at_one_who_is_away(duel):  # noqa: F811
    await duel.referee("edit", target="Aldo", initiative="15")
    await duel.other("status", target="Aldo", state="away")
    await duel.referee("status", target="Goblin 2-3", state="killed")
    await duel.referee("edit", target="Goblin 1", hp="1")
    blow = await duel.player.press(duel.board, "Dart → Goblin 1, done")
    assert blow.pings == [duel.referee.id] and "End fight" in labels(blow.message)


async def test_going_away_starts_no_fight(table):
    await table.referee("encounter start", game="5e", auto_run=True)
    await table.player("join", name="Rowena", hp="9", initiative="1", attacks="Dart, auto, 1")
    await table.referee("add", name="Goblin", initiative="20")
    await table.player("status", target="Rowena", state="away")
    assert not up(table)


async def test_a_hidden_effect_that_keeps_one_up_is_not_named(duel):  # noqa: F811
    pact = {"name": "Pact", "does": "drops to 1 hp once a day", "hidden": True}
    await duel.referee("effect", target="Rowena", **pact)
    await duel.referee("damage", target="Rowena", amount="35")
    await duel.player.press(duel.board, "Act")
    assert duel.member("Rowena").hp == 1 and "Pact" not in duel.everything_seen_by(duel.player)


async def test_with_no_initiative_only_the_last_to_add_to_a_hit_is_waited_for(table):
    await table.referee("encounter start", game="5e", auto_run=True, initiative=False)
    for person, name in (table.player, "Rowena"), (table.other, "Aldo"):
        await person("join", name=name, hp="30", attacks=f"Dart, +30, 1; {name}'s, extra, 1")
    await table.referee("add", name="Rat", hp="99", ac="1", attacks="Bite, auto, 2")
    await table.player.press(table.board, "Rowena: Dart → Rat, done", faces=[9])
    blow = await table.other.press(table.board, "Aldo: Dart → Rat, done", faces=[9])
    assert table.other.id in blow.pings and table.referee.id not in blow.pings
    ran = await table.other.press(blow.message, "+ Aldo's")
    assert wounds(table) == 2 and table.referee.id not in ran.pings


async def test_going_away_rolls_a_check_that_waits(duel):  # noqa: F811
    await duel.referee("edit", target="Rowena", checks="perception +1")
    card = await duel.referee("check", what="perception")
    assert card.pings == [duel.player.id]  # Aldo has no such check to wait for
    assert "10" in (await duel.player("status", target="Rowena", state="away", faces=[9])).text


async def test_it_goes_on_when_an_extra_kills_the_one_who_is_up(auto):
    await auto.referee("status", target="Goblin 2-3", state="killed")
    await auto.referee("add", name="Rat", hp="9", initiative="1", attacks="Bite, auto, 1")
    await auto.referee("edit", target="Goblin 1", ac="10")
    await auto.player("edit", target="Rowena", attacks="Dart, +99, 2; Smite, extra, 9")
    blow = await auto.player.press(auto.board, "Dart → Goblin 1, done", faces=[10])
    added = await auto.player.press(blow.message, "+ Smite")
    assert (up(auto), added.pings) == (["Aldo"], [auto.other.id])


async def test_one_who_falls_in_a_shared_go_is_not_waited_for(table):
    await two_with_no_order(table, auto_run=True)
    await table.player.press(table.board, "Done")
    await table.referee("damage", target="Aldo", amount="30")
    assert (table.state.turn, table.member("Rowena").hp) == (2, 28)


async def test_it_leaves_a_caster_to_the_referee(auto):
    await auto.referee("add", name="Mage", initiative="15")
    blow = await auto.player.press(auto.board, "Dart → Goblin 1, done")
    assert (up(auto), blow.pings) == (["Mage"], [auto.referee.id])


async def test_an_extra_on_an_ambush_does_not_begin_the_fight(table):
    await table.referee("encounter start", game="5e", auto_run=True)
    own = {"hp": "30", "initiative": "5", "attacks": "Dart, +30, 1; Sneak, extra, 1"}
    await table.player("join", name="Rowena", **own)
    await table.referee("add", name="Rat", hp="9", ac="1", initiative="20", attacks="Bite, auto, 2")
    blow = await table.player("attack", target="Rat", faces=[9])
    await table.player.press(blow.message, "+ Sneak")
    assert (table.member("Rat").hp, table.member("Rowena").hp) == (7, 30)
