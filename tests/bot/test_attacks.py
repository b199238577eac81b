import re

import pytest

from rules.encounter import order
from rules.encounter.state import IN_THE_FIGHT
from tests.bot.table import labels, menu_of, text_of
from tests.scripted import FLEES, HOLDS

GAMES = {
    "H&OW": ({"armor": 1, "attacks": "Sword, 3/12, 2d6"}, {}),
    "B/X": (
        {"ac": "4", "attacks": "Sword, THAC0 19, 1d8"},
        {"hp": "4", "ac": "6", "morale": "7", "attacks": "Spear, +0, 1d6"},
    ),
    "AD&D 2e": (
        {"ac": "4", "attacks": "Sword, THAC0 18, 1d8"},
        {"hp": "4", "ac": "6", "morale": "10", "attacks": "Spear, THAC0 20, 1d6"},
    ),
    "5e": (
        {"ac": "16", "attacks": "Sword, +5, 1d8+3"},
        {"hp": "7", "ac": "15", "morale": "-1", "attacks": "Scimitar, +4, 1d6+2"},
    ),
}


async def take_a_go(table, person, attack, target_side):
    """Act, a target, the attack: three taps."""
    foes = [
        c.name for c in table.state.creatures if c.side == target_side and c.status in IN_THE_FIGHT
    ]
    panel = (await person.press(table.board, "Act")).message
    await person.choose(panel, *foes[: 2 if person is table.referee else 1])
    await person.press(panel, attack)
    return panel


@pytest.mark.parametrize("game", GAMES)
async def test_a_whole_fight_by_presses_alone(table, game):
    character, goblin = GAMES[game]
    referee, players = table.referee, {table.player.id: table.player, table.other.id: table.other}
    await referee("encounter start", game=game)
    for name, player in zip(("Rowena", "Aldo"), players.values(), strict=True):
        await player("join", name=name, hp="60", **character)
    await referee("add", name="5 Goblins", **goblin)

    for _ in range(60):
        if "End fight" in labels(table.board):
            break
        moment, up = order.moment(table.state), order.who_is_up(table.state)
        if any(each.status == "fighting" and not each.player for each in up):
            await take_a_go(
                table, referee, goblin.get("attacks", "Spear").partition(",")[0], "Party"
            )
        for player in [players[each.player] for each in up if each.player]:
            if "End fight" not in labels(table.board):
                await player.press(await take_a_go(table, player, "Sword", "Monsters"), "Done")
        if order.moment(table.state) == moment:
            await referee.press(table.board, labels(table.board)[0])

    statuses = {each.status for each in table.state.creatures if each.side == "Monsters"}
    assert "killed" in statuses and statuses <= {"killed", "fleeing"}
    await referee.press(table.board, "End fight")
    assert table.state.between_fights
    assert not any(text_of(each).startswith("⚠️") for each in table.posted)


async def test_one_reply_rolls_hits_kills_and_tests(fight):
    await fight.player("join", attacks="Sword, 3/12, 2d6")
    to_hit, damage = [3, 4, 2], [3, 4]
    answer = await fight.player(
        "attack", target="gob2", faces=[*to_hit, *damage, *FLEES, *HOLDS * 3]
    )
    assert answer.public_text.splitlines()[:4] == [
        "⚔️ Rowena hits Goblin 2, who takes 7 and is killed · 1 flees",
        "Sword: [3, 4, 2] = 9, needed 12 or less",
        "Damage 2d6: [3, 4] = 7",
        "*Morale: an ally was killed*",
    ]
    assert labels(answer.message) == ["Cornered"]
    assert "referee" in (await fight.player("undo")).refused
    await fight.referee("undo")
    assert all(each.status == "fighting" for each in fight.state.creatures)


async def test_again_is_one_tap_and_only_for_the_attackers_own_player(fight):
    await fight.other("join", name="Aldo")
    first = await fight.player("attack", target="Hobgoblin", using="Dart, auto, 3")
    assert "your own character" in (await fight.other.press(first.message, "Again")).refused
    await fight.player.press(first.message, "Again")
    assert fight.member("Hobgoblin").hp == 38


async def test_a_blow_with_no_ac_waits_for_a_button_that_acts_once(fight):
    waiting = await fight.player("attack", target="Hobgoblin", using="Sword, +4, 9")
    assert labels(waiting.message) == ["Hit", "Miss", "Again"]
    assert "the target's player" in (await fight.player.press(waiting.message, "Hit")).refused
    await fight.restart()
    await fight.referee.press(fight.board, "Hit")
    assert "no longer waiting" in (await fight.referee.press(waiting.message, "Miss")).refused
    assert fight.member("Hobgoblin").hp == 33


async def test_a_fireball_on_several_is_one_command(fight):
    await fight.referee("edit", target="Goblin 1-3", saves="dex +2")
    answer = await fight.player(
        "damage", target="Goblins", amount="4 fire", save="dex 14", faces=[12, 11, 20]
    )
    await fight.referee.press(answer.message, "Half")
    assert [each.hp for each in fight.state.creatures[1:5]] == [4, 2, 4, 4]


async def test_the_form_takes_attacks_one_to_a_line_and_a_bare_ac_is_shown_both_ways(table):
    await table.referee("encounter start", game="B/X")
    sheet = {"name": "Aldo", "hp": "6", "ac": "4", "attacks": "Sword, +1, 1d8\nBow, +0, 1d6"}
    joined = await table.player.fill(await table.player.press(table.board, "Join"), sheet)
    assert "4 \\[15]" in joined.text
    assert labels((await table.player.press(table.board, "Act")).message)[:2] == ["Sword", "Bow"]
    assert await table.player.suggestions("attack", "using", "b") == ["Bow"]


async def test_a_referee_attacks_with_all_who_are_up_or_with_one_group(fight):
    referee = fight.referee
    await referee("edit", target="Rowena", hp="500")
    panel = (await referee.press(fight.board, "Act")).message
    assert list(menu_of(panel)) == ["All of them", "Goblin 1-4", "Hobgoblin"]
    await referee.choose(panel, "Rowena", menu=-1)
    everyone = await referee.press(panel, "Attack", faces=[6] * 15)
    assert "0 of 5 hit" in everyone.public_text
    await referee.choose(panel, "Goblin 1-4")
    await referee.choose(panel, "Rowena", menu=-1)
    assert "0 of 4 hit" in (await referee.press(panel, "Sling", faces=[6] * 12)).public_text


async def test_a_volley_of_a_hundred_is_a_few_lines(table):
    await table.referee("encounter start", game="5e")
    await table.referee("add", name="100 Archers", hp="5", attacks="Bow, +4, 1d6+2")
    await table.referee("add", name="4 Knights", hp="500", ac="15", side="Knights")
    volley = await table.referee("attack", target="Knights", attacker="Archers")
    assert len(volley.public_text.splitlines()) <= 9
    assert all(each.hp < 500 for each in table.state.creatures[100:])


async def test_a_reply_offers_only_its_own_waiting_blows_and_no_private_total(fight):
    referee = fight.referee
    await referee("encounter edit", rolls="private")
    await referee("edit", target="Hobgoblin", saves="dex +0")
    waiting = await referee("attack", target="Rowena", attacker="Goblin 1-2", using="Axe, +500, 1")
    assert labels(waiting.public[0])[:2] == ["Hit: Rowena", "Miss: Rowena"]
    assert not re.search(r"\b5\d\d\b", fight.everything_seen_by(fight.player))
    settled = await referee("damage", target="Hobgoblin", amount="4", save="dex 14")
    assert not labels(settled.public[0])


async def test_a_saved_roll_keeps_its_kind_of_damage(fight):
    await fight.referee("edit", target="Hobgoblin", resist="immune fire")
    await fight.player("saved add", name="blast", dice="8d6 fire")
    for amount in ("blast", "blast+2", "blast half"):
        assert (await fight.player("damage", target="Hobgoblin", amount=amount)).public
        assert fight.member("Hobgoblin").hp == 40, amount


async def test_a_higher_slot_is_ticked_on_the_panel_for_one_action(table):
    await table.referee("encounter start", game="5e")
    spell = "Zap, auto, 1d4 force, costs slot1, +1d4 per slot"
    await table.player("join", name="Ilyra", attacks=spell, counters="slot1 1, slot2 1")
    await table.referee("add", name="Ogre", hp="50")
    panel = (await table.player.press(table.board, "Act")).message
    await table.player.choose(panel, "slot2", menu=0)
    for faces, hp in (([2, 3], 45), ([4], 41)):
        await table.player.choose(panel, "Ogre", menu=-1)
        await table.player.press(panel, "Zap", faces=faces)
        assert table.state.creatures[-1].hp == hp
