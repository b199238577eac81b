import pytest

from tests.bot.table import labels
from tests.rules import sheets
from tests.rules.sheets import beyond, modifier


async def paste(person, text):
    return await person.fill(await person("character import"), text)


async def upload(person, text):
    return await person("character import", file=("sheet.json", text.encode()))


async def kept(table, name):
    return await table.env.bot.store.characters.get(table.player.id, name)


async def imported(table, content="", **files):
    """Have one person post something, and another import it."""
    attachments = [(f"{name}.txt", text.encode()) for name, text in files.items()]
    post = await table.other.actor.send(table.channel, content, attachments=attachments)
    doing = table.player.actor.context_menu(table.channel, "Import", post)
    return await table.player._answer(doing, None)


async def test_a_number_that_does_not_fit_heads_the_preview(table):
    preview = await paste(table.player, f"{sheets.FIFTH}\nArcana +9")
    assert preview.text.index("May be wrong") < preview.text.index("arcana +9")


@pytest.mark.real_worker
async def test_one_press_saves_and_joins_with_the_sheets_wounds(table):
    await table.referee("encounter start", game="5e")
    preview = await paste(table.player, sheets.FIFTH)
    assert not preview.public and await kept(table, "Brenna Oakhand") is None
    assert "Worked out" in preview.text and "Speed" in preview.text
    await table.restart()
    joined = await table.player.press(preview.message, "Save and join")
    assert not joined.public and "Brenna Oakhand" in table.board_text
    brenna = table.member("Brenna Oakhand")
    assert (brenna.hp, brenna.max_hp, brenna.player) == (38, 44, table.player.id)
    assert (await kept(table, "Brenna Oakhand")).attacks == brenna.stats.attacks


async def test_a_level_keeps_wounds_place_and_what_the_player_added(table):
    await table.referee("encounter start", game="5e")
    await table.player.press((await upload(table.player, beyond())).message, "Save and join")
    bow = "Longbow, +4, 1d8+2 piercing, ranged"
    await table.player("join", name="Tam", attacks=f"{bow}; Wand, auto, 1d6")
    await table.referee("edit", target="Tam", attacks=f"{bow}; Wand, auto, 1d6; Loan, +1, 1d4")
    await table.referee("damage", target="Tam", amount="5")
    await table.referee("next")
    slot = table.member("Tam").slot
    preview = await upload(table.player, beyond(modifier("bonus", "initiative", 5), level=5))
    assert "hp: 12 → 44" in preview.text
    await table.player.press(preview.message, "Save and update here", faces=[])
    tam = table.member("Tam")
    assert (tam.hp, tam.max_hp, tam.slot, str(tam.stats.initiative)) == (39, 44, slot, "1d20+7")
    attacks = "Longbow, +5, 1d8+2 piercing, ranged; Wand, auto, 1d6"
    assert tam.stats.given["attacks"] == f"{attacks}; Loan, +1, 1d4"
    assert (await kept(table, "Tam")).given["attacks"] == attacks


async def test_an_import_asks_before_it_undoes_a_referees_change(table):
    await table.referee("encounter start", game="5e")
    await table.player.press((await upload(table.player, beyond())).message, "Save and join")
    own = table.member("Tam").stats.ac
    await table.referee("edit", target="Tam", ac="19")
    preview = await upload(table.player, beyond(level=2))
    asked = await table.player.press(preview.message, "Save and update here")
    assert (table.member("Tam").max_hp, str(table.member("Tam").stats.ac)) == (20, "19")
    await table.player.press(asked.private[0], "Change these too")
    assert table.member("Tam").stats.ac == own


async def test_show_brings_a_character_or_updates_them(table):
    assert "/character import" in (await table.player("character show")).refused
    await table.player.press((await upload(table.player, beyond())).message, "Save")
    await table.referee("encounter start")
    shown = await table.player("character show")
    assert "athletics +3" in shown.text and not shown.public
    await table.player.press(shown.message, "Join")
    await table.player.press((await upload(table.player, beyond(level=2))).message, "Only save")
    assert table.member("Tam").max_hp == 12
    for said in ("20/20", "up to date"):
        shown = await table.player("character show", name="tam")
        assert said in (await table.player.press(shown.message, "Update them here")).text


async def test_questions_are_answered_by_a_press_or_typed(table):
    asked = await paste(table.player, "HP: 9\nSTR 16")
    assert labels(asked.message) == ["5e", "B/X", "AD&D 2e"]
    asked = await table.player.press(asked.message, "5e")
    preview = await table.player.fill(await table.player.press(asked.message, "Type it"), "Wren")
    preview = await table.player.press(preview.message, "None")
    await table.player.press(preview.message, "Save")
    assert (await kept(table, "Wren")).given["saves"] == "str +3"


async def test_a_correction_outlasts_the_next_import(table):
    form = await table.player.press((await upload(table.player, beyond())).message, "Correct")
    preview = await table.player.fill(form, "# A character from Mettle\nname: Tam\nhp: 12\nac: 19")
    await table.player.press(preview.message, "Save")
    await table.player.press((await upload(table.player, beyond(level=2))).message, "Save")
    tam = (await kept(table, "Tam")).given
    assert (tam["hp"], tam["ac"]) == ("20", "19")


async def test_an_export_imports_back_and_forget_leaves_nothing(table):
    await table.player.press((await paste(table.player, sheets.SECOND)).message, "Save")
    exported = (await (await table.player("character export")).file()).decode()
    assert "Nothing has changed" in (await upload(table.player, exported)).title
    await table.other.press((await upload(table.other, exported)).message, "Save")
    store = table.env.bot.store
    assert await store.characters.last(table.other.id) == await kept(table, "Sir Aldous")
    asked = await table.player("forget")
    await table.player.press(asked.message, labels(asked.message)[0])
    assert await store.characters.sources.all(table.player.id) == {}


async def test_a_preview_does_not_overwrite_a_later_change(fight):
    preview = await paste(fight.player, "Name: Rowena\nHP: 20")
    await fight.player("join", name="Rowena", ac="17")
    refused = (await fight.player.press(preview.message, "Only save")).refused
    assert "has changed since that preview" in refused


async def test_import_takes_what_a_post_plainly_is(table):
    assert "Import Brenna Oakhand?" in (await imported(table, sheets.FIFTH)).title
    assert "Import Tam?" in (await imported(table, "Here's mine!", tam=beyond())).title
    creatures = await imported(table, "Bandit: AC 6, HD 1, hp 4, ML 8")
    assert "Import 1 creature?" in creatures.title and not creatures.public
    asked = await imported(table, "1-3 Goblins\n4-6 Nothing")
    form = await table.player.press(asked.message, "A random table")
    assert "Saved" in (await table.player.fill(form, {"name": "woods"})).title
    assert await table.env.bot.store.tables.names(table.player.id) == ["woods"]


async def test_import_asks_where_a_post_is_not_plain(table):
    asked = await imported(table, "**Grik**\nHP: 7\nAC: 15")
    assert labels(asked.message) == ["My character", "Creatures"]
    assert "Import Grik?" in (await table.player.press(asked.message, "My character")).title
    asked = await imported(table, "See you on Friday")
    assert "no creatures" in (await table.player.press(asked.message, "Creatures")).refused
    asked = await imported(table, tam=beyond(), osk=sheets.BASIC)
    assert labels(asked.message) == ["My character: tam.txt", "My character: osk.txt"]


async def test_a_newcomer_joins_the_party_between_fights(fight):
    await fight.referee("encounter end")
    joined = await fight.other.press((await upload(fight.other, beyond())).message, "Save and join")
    assert "Tam" in joined.text and "Tam" in fight.board_text
    await fight.referee("encounter start")
    assert fight.member("Tam").player == fight.other.id


@pytest.mark.parametrize(
    ("game", "more", "read"),
    [
        ("5e", "Class: Cleric 1\nSpells: Bless", "costs slot1"),
        ("B/X", "THAC0 19\nWeapons: sword (1d8)", "THAC0 19, 1d8"),
        ("AD&D 2e", "THAC0 20\nHear noise 15", "15%"),
    ],
)
async def test_a_sheet_that_does_not_show_its_game_is_read_by_the_tables(table, game, more, read):
    await table.referee("encounter start", game=game)
    form = await table.player("character import")
    assert read in (await table.player.fill(form, f"Name: Osk\nHP 6\nAC 7\n{more}")).text
