"""Nothing that a person owns is lost, or handed to another, unless they say so."""

import pytest

from tests.bot.table import menu_of


async def kept(table, person):
    sheets = await table.env.bot.store.characters.all(person.id)
    return {name: sheet.without("name").given for name, sheet in sheets.items()}


async def next_fight(table, **settings):
    await table.referee("encounter end")
    return await table.referee("encounter start", **settings)


@pytest.mark.parametrize("way_back", ["encounter start", "encounter resume"])
async def test_nobody_elses_encounter_displaces_a_campaign(fight, way_back):
    await fight.referee("encounter edit", game="5e")
    await fight.referee("damage", target="Rowena", amount="5")
    await fight.referee("encounter end")
    for _ in range(7):
        await fight.player("encounter start", fresh=True)
        await fight.player("encounter referee", member=fight.referee.actor)
        await fight.player("encounter end")
    await fight.restart()
    await fight.referee(way_back)
    assert (fight.member("Rowena").hp, fight.state.game) == (7, "fifth")


async def test_a_fresh_start_leaves_the_earlier_campaign_to_be_resumed_by_name(fight):
    await next_fight(fight, name="One-shot", fresh=True)
    await fight.referee("encounter end")
    await fight.referee("encounter resume", name="Ford")
    assert fight.member("Rowena").player == fight.player.id


@pytest.mark.parametrize("undoer", ["player", "referee"])
async def test_undo_takes_back_what_was_kept(fight, undoer):
    await fight.player("edit", target="Rowena", ac="15")
    edited = await fight.player("edit", target="Rowena", ac="none", max_hp=4)
    assert "Kept" in edited.text and await kept(fight, fight.player) == {"Rowena": {"hp": "4"}}
    await fight.restart()
    await getattr(fight, undoer)("undo")
    assert await kept(fight, fight.player) == {"Rowena": {"hp": "12", "ac": "15"}}


async def test_a_rename_and_its_undo_lose_no_sheet(fight):
    await next_fight(fight)
    renamed = await fight.player("edit", target="Rowena", name="Bran")
    assert "Rowena is now called Bran" in renamed.title
    assert list(await kept(fight, fight.player)) == ["Bran", "Rowena"]
    await fight.player("undo")
    assert await kept(fight, fight.player) == {"Rowena": {"hp": "12"}}


async def test_a_torch_burns_on_into_the_next_fight(fight):
    await fight.player("effect", target="Rowena", name="Torch", turns=60)
    for _ in range(3):
        await fight.referee("next")
    assert "Torch (57" in fight.board_text
    await next_fight(fight)
    assert "Torch (57" in fight.board_text


@pytest.mark.parametrize("how", ["next fight", "removed"])
async def test_only_a_referee_raises_the_dead(fight, how):
    await fight.referee("status", target="Rowena", state="killed")
    await (fight.player("remove", target="Rowena") if how == "removed" else next_fight(fight))
    menu = (await fight.player.press(fight.board, "Join")).message
    for answer in (await fight.player.choose(menu, "Rowena"), await fight.player("join")):
        assert "Rowena was killed" in answer.refused
    await fight.referee("join", name="Rowena", player=fight.player.actor)
    assert (fight.member("Rowena").hp, fight.member("Rowena").status) == (12, "fighting")


@pytest.mark.parametrize(("game", "order"), [("H&OW", None), ("5e", "individual")])
async def test_a_change_of_game_brings_its_defaults(table, game, order):
    await table.referee("encounter start", game="B/X")
    await next_fight(table, game=game)
    assert (table.state.order if table.state.initiative else None) == order


async def test_one_character_does_not_make_a_side_the_party(table):
    await table.referee("encounter start")
    await table.player("join", name="Rowena", side="Monsters")
    await table.referee("add", name="3 Brutes", hp="9", xp=50)
    await table.referee("damage", target="Brute 1", amount="9")
    assert "50 XP" in (await table.referee("encounter end")).public_text
    await table.referee("encounter start")
    assert [each.name for each in table.state.creatures] == ["Rowena"]


async def test_xp_is_for_foes_though_hidden_and_never_for_allies(table):
    await table.referee("encounter start")
    await table.player("join", name="Rowena", side="Heroes")
    await table.referee("add", name="Hound", hp="5", xp=7, side="Heroes")
    await table.referee("add", name="Brute", hp="5", xp=50, hidden=True)
    await table.referee("damage", target="Hound, hidden", amount="5")
    await table.player("remove", target="Rowena")
    assert "**50 XP" in (await table.referee("encounter end")).text


async def test_a_5e_rest_ends_temporary_hit_points(fight):
    await fight.referee("heal", target="Rowena", amount="6", temporary=True)
    await next_fight(fight, game="5e")
    await fight.player("rest", kind="long")
    assert fight.member("Rowena").temporary_hp == 0


async def test_the_only_referee_can_hand_over_before_being_forgotten(fight):
    question = await fight.referee("forget")
    assert list(menu_of(question.message)) == ["Rowena's player"]
    again = await fight.referee.choose(question.message, "Rowena's player")
    await fight.referee.press(again.private[-1], "Delete it all")
    assert fight.state.referees == (fight.player.id,)


async def test_a_forgotten_referees_secrets_go_to_nobody(fight):
    await fight.referee("add", name="Lurker", hp="9", hidden=True)
    question = await fight.referee("forget")
    await fight.referee.press(question.message, "End 1 fight and delete it all")
    player = fight.player
    assert "no referee" in (await player("encounter referee", member=player.actor)).refused
    assert "Only its referees" in (await player("encounter resume")).refused
    assert b"Lurker" not in await (await player("encounter log")).file()
    await player("encounter start")
    assert not fight.state.creatures


async def test_an_import_does_not_store_a_forgotten_player_again(fight):
    await fight.other("join", name="Aldo")
    export = await (await fight.referee("encounter export")).file()
    await fight.referee("encounter end")
    await fight.player.press((await fight.player("forget")).message, "Delete it all")
    imported = await fight.referee("encounter import", file=("e.json", export))
    assert "With no player: Rowena." in imported.text
    assert fight.state.people == {fight.referee.id, fight.other.id}
    assert "A referee can give them" in (await fight.bystander("join", name="Rowena")).refused


async def test_a_players_new_counter_is_kept_without_the_referees(fight):
    await fight.referee("edit", target="Rowena", counters="doom 3")
    await fight.player("edit", target="Rowena", counters="arrows 20")
    kept = await fight.env.bot.store.characters.last(fight.player.id)
    assert kept.given["counters"] == "arrows 20"
    assert fight.member("Rowena").stats.given["counters"] == "doom 3, arrows 20"
