"""Play where a go takes a day."""

import time
from types import SimpleNamespace

import pytest

from bot.store import nudges
from tests.bot.table import labels, text_of
from tests.bot.test_encounter import in_a_thread
from tests.bot.test_goes import duel, newest, public, up  # noqa: F401

HOUR = 3600


@pytest.fixture
async def slow(duel, monkeypatch):  # noqa: F811
    """The duel with nudges. `wait` lets time pass, and returns what was posted meanwhile."""
    ahead = [0]
    monkeypatch.setattr(nudges, "time", SimpleNamespace(time=lambda: time.time() + ahead[0]))

    async def wait(seconds):
        before = len(public(duel))
        ahead[0] += seconds
        await duel.env.advance_time(61)
        return public(duel)[before:]

    duel.wait = wait
    await duel.referee("encounter edit", nudge="12 hours")
    return duel


async def test_a_nudge_comes_once_for_a_go_whatever_restarts(slow):
    assert "nudges after 12 hours" in text_of(slow.board)
    assert not await slow.wait(11 * HOUR)
    await slow.referee("damage", target="Aldo", amount="1")
    await slow.restart()
    (nudge,) = await slow.wait(HOUR)
    assert nudge.content == f"⏰ Waiting for Rowena <@{slow.player.id}> <@{slow.referee.id}>"
    await slow.referee("damage", target="Aldo", amount="1")
    await slow.restart()
    assert not await slow.wait(100 * HOUR)
    await slow.player.press(nudge, "Dart → Goblin 1, done")
    (nudge,) = await slow.wait(100 * HOUR)
    assert f"<@{slow.referee.id}>" in nudge.content and "Run" in labels(nudge)


@pytest.mark.parametrize(("label", "hp"), [("Referee: play it", 2), ("Referee: skip it", 4)])
async def test_a_referee_plays_or_skips_with_one_press(slow, label, hp):
    (nudge,) = await slow.wait(12 * HOUR)
    assert "referees" in (await slow.other.press(nudge, label)).refused
    await slow.referee.press(nudge, label)
    assert (slow.member("Goblin 1").hp, len(up(slow))) == (hp, 3)
    assert "moved on" in (await slow.referee.press(nudge, label)).refused


@pytest.mark.parametrize("call", [("encounter end", {}), ("encounter edit", {"nudge": "off"})])
async def test_no_nudge_comes_once_it_is_off_or_over(slow, call):
    await slow.referee(call[0], **call[1])
    assert not await slow.wait(100 * HOUR)


async def test_nudges_that_fell_due_together_are_spread_out(slow):
    for number in range(12):
        channel = slow.guild.create_text_channel(f"table-{number}")
        await slow.referee("encounter start", channel=channel, nudge="1 hour")
        await slow.player("join", channel=channel, name="Rowena")
    await slow.wait(2 * HOUR)
    spent = "SELECT count(*) FROM nudges WHERE due IS NULL"
    assert await slow.database.query(spent) == [(10,)]
    await slow.wait(0)
    assert await slow.database.query(spent) == [(12,)]


@pytest.mark.parametrize("typed", ["soon", "3 rounds", "1d4 hours", "0 hours", "31 days", "12"])
async def test_a_nudge_needs_a_length_of_real_time(slow, typed):
    assert "12 hours" in (await slow.referee("encounter edit", nudge=typed)).refused


async def test_act_opens_with_what_was_missed_and_no_secret(slow):
    player, referee = slow.player, slow.referee
    await player.press(slow.board, "Dart → Goblin 1, done")
    await referee("add", name="Lurker", hidden=True)
    await referee.press(slow.board, "Run")
    await slow.other.choose(slow.board, "Goblin 2")
    missed = (await player.press(slow.board, "Act")).text
    assert missed.startswith("🕰️ Since you last acted")
    assert "Rowena" in missed.split("Goblin 2")[0] and "Aldo" in missed
    assert "Lurker" not in missed and "Goblin 1," not in missed
    assert "Since" not in (await slow.other.press(slow.board, "Act")).text


async def test_own_words_are_told_as_text_and_forgotten_with_their_author(slow):
    player = slow.player
    panel = (await player.press(slow.board, "Act")).message
    await player.choose(panel, "Goblin 2")
    await player.fill(await player.press(panel, "Say…"), "For *Osric*! @everyone")
    assert "“For \\*Osric\\*! \\@everyone”" in (await player.press(panel, "Kick")).public_text
    assert "Osric" not in text_of(panel) + str(panel.components)
    assert "300 characters" in (await player("attack", target="Goblin 2", say="a" * 301)).refused
    assert b"Osric" in await (await slow.referee("encounter log")).file()
    await player.press((await player("forget")).message, "Delete it all")
    assert b"Osric" not in await (await slow.referee("encounter log")).file()


async def test_a_board_days_old_in_an_archived_thread_works_at_the_first_press(table):
    env, referee = table.env, table.referee
    table.channel = in_a_thread(table)
    await referee("encounter start", initiative=True)
    await table.player("join", name="Rowena", hp="9", initiative="9", attacks="Dart, auto, 1")
    await referee("add", name="Goblin", hp="5", armor=0, initiative="1")
    await referee("next")
    old = table.board
    await env.advance_time(2 * HOUR)
    env.backend.get_channel(table.channel.id).thread_metadata.archived = True
    await table.restart()
    env.inject_error("PATCH", "/channels/*/messages/*", status=400, code=50083, times=None)
    blow = await table.player.press(old, "Dart → Goblin, done")
    assert [each.id for each in blow.messages] == [table.board.id] != [old.id]
    assert (blow.pings, table.member("Goblin").hp) == ([referee.id], 4)


async def test_a_check_that_holds_up_the_party_is_nudged_once(slow):
    await slow.referee("remove", target="Goblins")
    await slow.referee("edit", target="Party", checks="perception +2")
    await slow.referee.press(slow.board, "Explore")
    await slow.player.press((await slow.referee("check", what="perception")).message, "Roll")
    (nudge,) = await slow.wait(12 * HOUR)
    assert nudge.content == f"⏰ Waiting for Aldo <@{slow.other.id}> <@{slow.referee.id}>"
    assert not await slow.wait(100 * HOUR)
    await slow.other.press(nudge, "Roll perception", faces=[9])
    assert "Aldo: 11" in text_of(nudge)
    assert newest(slow).content == f"🎯 All have rolled: Perception <@{slow.referee.id}>"


async def test_a_check_in_a_fight_is_nudged_until_play_goes_on_without_it(slow):
    await slow.referee("edit", target="Aldo", saves="dex +1")
    await slow.referee("check", what="dex save", who="Aldo", dc=10)
    (nudge,) = await slow.wait(12 * HOUR)
    assert "Waiting for Aldo" in nudge.content and "Roll dex save" in labels(nudge)
    await slow.referee("next")
    (nudge,) = await slow.wait(12 * HOUR)
    assert "Waiting for the referee" in nudge.content


async def test_a_referee_who_stands_in_can_run_the_monsters_with_it(slow):
    (nudge,) = await slow.wait(12 * HOUR)
    told = await slow.referee.press(nudge, "Play it, and Run")
    assert len(told.public) == 1 and "Rowena" in told.text and "Stab" in told.text
    assert "Aldo" in told.text.partition("Up:")[2]
