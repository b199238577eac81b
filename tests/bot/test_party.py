"""Play between fights."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.features.checks import cog as checks
from bot.store import Store, history
from bot.store.database import Database
from rules.core.values import replace
from rules.encounter import actions
from rules.encounter.events import EffectBegan, Noted
from tests.bot.table import labels, menu_of, menus, text_of
from tests.bot.test_secrets import MARKS
from tests.scripted import seeded

ROWENA = {
    "name": "Rowena",
    "hp": "30",
    "checks": "perception +5, dex +3, str +1",
    "saves": "dex +3, wis +1",
    "counters": "torches 2, ki 2/short rest, slot1 2/long rest, hit dice 4d10+2",
}
ODO = {"name": "Odo", "hp": "20", "checks": "wis +2, dex -1", "saves": "dex -1, wis +4"}


@pytest.fixture
async def party(table):
    """Two characters of 5e, after a fight with a goblin."""
    await table.referee("encounter start", name="Ford", game="5e", morale="off")
    await table.player("join", **ROWENA)
    await table.other("join", **ODO)
    await table.referee("add", name="Goblin", count=2)
    await table.referee("status", target="Goblin 1", state="killed")
    await table.referee("encounter end")
    return table


def points(table):
    return {each.name: each.hp for each in table.state.creatures if each.is_character}


def effects(table, name):
    return [each.name for each in table.member(name).effects]


async def opened(table, person, label):
    return (await person.press(table.board, label)).message


async def pick(person, message, start, **options):
    """Choose by the beginning of a label, from whichever menu has it first."""
    for menu in range(len(menus(message))):
        for label in menu_of(message, menu):
            if label.startswith(start):
                return await person.choose(message, label, menu=menu, **options)
    raise AssertionError(f"no {start} to choose")


async def test_an_hour_in_a_dungeon(table):
    referee, thief, fighter = table.referee, table.player, table.other
    await referee("encounter start", game="B/X")
    await thief(
        "join",
        name="Fen",
        hp="5",
        checks="climb 87%, listen 2/6",
        saves="D13 W14 P13 B16 S15",
        counters="torches 3",
    )
    await fighter(
        "join",
        name="Brand",
        hp="9",
        checks="open doors 3/6, listen 1/6",
        saves="D12 W13 P14 B15 S16",
    )
    await referee("add", name="Porter", side="Party", hp="4", checks="listen 1/6", morale="none")
    await referee("encounter end")
    await referee.fill(await referee("table add", name="crypt"), "1-6 3 Skeletons")
    await referee("party wandering", table="crypt")

    sheet = await opened(table, thief, "Sheet")
    await thief.press(sheet, "Light a torch")
    assert "Torch (60 minutes)" in table.board_text and "torches 2/3" in table.board_text
    await referee.press(table.board, "Next: 10 minutes", faces=[])

    panel = await opened(table, referee, "Check")
    await pick(referee, panel, "Listen")
    card = (await referee.press(panel, "Call blind", faces=[4])).public[0]
    await thief.press(card, "Roll", faces=[2])
    await referee.press(card, "Roll for the rest", faces=[2])
    assert "Rolled blind" in text_of(card) and "passes" not in text_of(card)
    results = (await referee.press(card, "Results")).text
    assert all(each in results for each in ("Fen: passes", "Brand: fails", "Porter: fails"))
    quiet = await referee.press(table.board, "Next: 10 minutes", faces=[2])
    assert [each.id for each in quiet.messages] == [table.board.id]
    assert "20 minutes gone" in quiet.text and "wander" not in quiet.text

    await table.restart()
    doors = await pick(fighter, await opened(table, fighter, "Sheet"), "Open doors", faces=[3])
    assert "Just passes" in doors.public_text
    assert "Fails by 1" in (await pick(thief, sheet, "Climb", faces=[88])).public_text
    trap = (await referee("check", what="breath", who="Fen, Brand", damage="4")).public[0]
    await thief.press(trap, "Roll", faces=[16])
    await fighter.press(trap, "Roll", faces=[14])
    assert points(table) == {"Fen": 3, "Brand": 5}
    for faces in ([], [6], []):
        await referee.press(table.board, "Next: 10 minutes", faces=faces)
    assert effects(table, "Fen") == ["Torch"]

    met = await referee.press(table.board, "Next: 10 minutes", faces=[1, 3])
    assert "Torch ends" in met.public_text and "1 hour gone" in table.board_text
    assert "Skeleton" not in table.everything_seen_by(thief)
    await referee.press(met.private[-1], "Add to fight")
    assert not table.state.between_fights and points(table) == {"Fen": 3, "Brand": 5}
    await referee("edit", target="Skeletons", xp=10)
    await referee("status", target="Skeletons", state="killed")
    ended = await referee.press(table.board, "End fight")
    assert "10 each for 2 characters, and 5 each for 1 retainer" in ended.public_text
    await referee.fill(await referee.press(table.board, "XP"), "300")
    await thief.press(await opened(table, thief, "Rest"), "Long rest", faces=[1, 3])
    assert points(table) == {"Fen": 4, "Brand": 8}
    assert "1 day 1 hour gone · ⭐ 330 XP" in table.board_text


async def test_an_hour_of_exploring_in_fifth_edition(party):
    referee, player, other = party.referee, party.player, party.other
    await other("effect", target="Rowena", name="Guidance")
    stealth = await player("roll", dice="Stealth adv", faces=[4, 11, 2])
    assert "🎲 16" in stealth.text and "Guidance ends" in stealth.text
    assert "🎲 7" in (await player.press(stealth.messages[0], "Again", faces=[4, 1])).text

    panel = await opened(party, referee, "Check")
    await pick(referee, panel, "Perception")
    await pick(referee, panel, "DC 13")
    called = await referee.press(panel, "Call for it")
    assert called.pings == [player.id, other.id]
    await player.press(called.message, "Roll", faces=[8])
    assert "Rowena: passes" in text_of(called.message) and "for Odo" in text_of(called.message)
    await party.restart()
    await other.press(called.message, "Roll", faces=[10])
    assert "Odo: fails" in text_of(called.message) and not labels(called.message)

    trap = await referee(
        "check",
        what="dex save",
        dc=14,
        damage="2d6 fire",
        effect="Poisoned for 1 hour",
        faces=[5, 4],
    )
    await player.press(trap.message, "Roll", faces=[11])
    await other.press(trap.message, "Roll", faces=[14])
    assert points(party) == {"Rowena": 26, "Odo": 11}
    assert "🎲 5" in (await other("roll", dice="insight", faces=[3, 18])).text
    assert "🎲 7" in (await other("roll", dice="wis save", faces=[3])).text

    sheet = await opened(party, player, "Sheet")
    for counter in ("ki", "slot1"):
        assert not (await pick(player, sheet, counter)).public
    rested = await player("rest", kind="short")
    assert "ki 2/2, slot1 1/2" in party.board_text and effects(party, "Odo") == []
    assert (await other.press(rested.message, "Rowena: heal 1d10+2")).refused
    before = len(party.posted)
    for face in (1, 9):
        await player.press(rested.message, "Rowena: heal 1d10+2", faces=[face])
    assert len(party.posted) == before and text_of(rested.message).count("Rowena heals") == 2
    assert "Rowena: heal 1d10+2" not in labels(rested.message)
    await player("damage", target="Rowena", amount="1")
    await pick(player, sheet, "hit dice", faces=[1])
    await other("rest", kind="long")
    assert points(party) == {"Rowena": 30, "Odo": 20}
    assert "slot1 2/2, hit dice 3/4" in party.board_text and "9 hours" in party.board_text


async def test_a_slow_edit_of_the_card_loses_nobodys_roll(party, monkeypatch):
    card = (await party.referee("check", what="perception")).message
    edit, answers = (
        checks.edit_pressed,
        [actions.Answer(party.state.calls[0].id, by=party.other.id)],
    )

    async def overtaken(interaction, message):
        while answers:
            await party.env.bot.store.encounters.apply(party.fight, answers.pop(), seeded(1), "a")
        await edit(interaction, message)

    monkeypatch.setattr(checks, "edit_pressed", overtaken)
    await party.player.press(card, "Roll")
    assert "Rowena:" in text_of(card) and "Odo:" in text_of(card) and not labels(card)


async def test_nobody_rolls_twice_or_for_another(party):
    card = (await party.referee("check", what="perception", dc=20)).message
    await party.player.press(card, "Roll")
    for person in (party.player, party.bystander):
        assert "nobody left to roll for" in (await person.press(card, "Roll")).refused
    assert "referees" in (await party.other.press(card, "Roll for the rest")).refused
    assert "Only a referee can undo" in (await party.player("undo")).refused
    await party.referee("undo", steps=2)
    assert "taken back" in text_of(card) and not labels(card)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"what": "juggling"}, "No juggling is on the sheet of Rowena"),
        ({"what": "1d20"}, "can't read “1d20” as a check"),
        ({"what": "dex save 12", "dc": 13}, "two DCs"),
        ({"what": "dex save", "damage": "3"}, "give a dc"),
        ({"what": "dex save", "dc": 9, "damage": "3, con 12"}, "only an amount and a kind"),
        ({"what": "stealth", "modifier": "half cover"}, "not “half cover”"),
    ],
)
async def test_a_check_that_cannot_be_made_is_refused(party, options, cause):
    assert cause in (await party.referee("check", **options)).refused


async def test_a_trap_waits_for_one_with_no_such_save(party):
    await party.referee("add", name="Mule", hp="9", side="Party", saves="none")
    await party.referee("check", what="dex save", dc=12, damage="6")
    await party.referee.press(party.board, "Half")
    assert party.member("Mule").hp == 6


@pytest.mark.parametrize("show", ["blind", "everyone"])
async def test_no_secret_of_a_check_reaches_a_player(party, show):
    referee, player = party.referee, party.player
    await referee("encounter edit", rolls="private")
    await referee("add", name="Zzyzx", hp="7777", hidden=True, checks="perception +313")
    await referee("add", name="Mule", hp="4242", side="Party", checks="perception +313")
    await referee("effect", target="Rowena", name="Xxeffect", does="+313 checks", hidden=True)
    await referee.fill(await referee("table add", name="Qqq"), "1-6 Zzyzx")
    await referee("party wandering", table="Qqq", chance="6/6", every=1)
    await referee("check", what="perception", who="Zzyzx H1")
    called = await referee("check", what="perception", who="Party, Zzyzx H1", dc=313, show=show)
    await player.press(called.message, "Roll", faces=[19])
    assert "337" in (await referee.press(called.message, "Results")).text
    assert (await player.press(called.message, "Results")).refused
    await player("roll", dice="perception", faces=[1])
    await player("odds", dice="perception")
    await player.press(party.board, "Sheet")
    await player("rest", kind="short")
    assert "Zzyzx" in (await referee("next")).text
    await referee("undo", steps=4)
    await referee.press(party.board, "Start fight")
    await referee("encounter end")
    seen = party.everything_seen_by(player) + str(await player.suggestions("check", "who"))
    assert not MARKS.search(seen) and not any(
        total in seen.split() for total in ("337", "24") if show == "blind"
    )


async def test_a_blind_result_stays_out_of_a_players_log(party):
    card = (await party.referee("check", what="perception", show="blind")).message
    await party.player.press(card, "Roll", faces=[17])
    for person, knows in ((party.player, False), (party.referee, True)):
        assert ("= 22" in (await (await person("encounter log")).file()).decode()) is knows


@pytest.mark.parametrize(
    ("typed", "faces", "outcome"),
    [
        ("PERCEPTION check", [10], "🎲 15"),
        ("athletics with disadvantage", [10, 4], "🎲 5"),
        ("adv dex save +1d4 # the pit", [3, 9, 2], "🎲 14"),
        ("perception dc 15", [10], "Just passes"),
        ("Rowena: Strength -2", [10], "🎲 9"),
        ("iq adv +1", [6, 6, 6, 4, 4, 4], "Just passes"),
        ("climb -10", [78], "Fails by 1"),
        ("breath +1d4", [12, 3], "Just passes"),
    ],
)
async def test_a_roll_by_name(party, typed, faces, outcome):
    more = {"checks": f"{ROWENA['checks']}, IQ 3/11, climb 87%", "saves": "dex +3, breath 15"}
    await party.player("edit", target="Rowena", **more)
    assert outcome in (await party.player("roll", dice=typed, faces=faces)).title
    assert not (await party.player("odds", dice=typed)).refused


async def test_whose_roll_it_is(party):
    player = party.player
    assert (await player.suggestions("roll", "dice", "ste"))[0] == "stealth"
    assert "wis save" in await player.suggestions("odds", "dice", "wis")
    assert "55" in (await player("odds", dice="perception", target=15)).text
    elsewhere = party.guild.create_text_channel("elsewhere")
    assert "🎲 6" in (await player("roll", dice="perception", faces=[1], channel=elsewhere)).text
    assert "has no str save" in (await player("roll", dice="str save")).refused
    await player("effect", target="Rowena", name="Stunned")
    assert "fails that save with no roll" in (await player("roll", dice="dex save")).refused

    await player("saved add", name="stealth", dice="1d4")
    saved = await player("roll", dice="stealth", faces=[4])
    assert "🎲 4" in saved.text and "This is your saved roll" in saved.text
    from_the_sheet = await pick(player, await opened(party, player, "Sheet"), "Stealth", faces=[9])
    assert "🎲 12" in from_the_sheet.public_text
    await player("saved remove", name="stealth")
    assert "🎲 4" in (await player("roll", dice="stealth", faces=[1])).text
    await player("join", name="Pip", checks="perception +0")
    assert "Rowena: perception" in (await player("roll", dice="perception")).refused
    assert "🎲 2" in (await player("roll", dice="pip: perception", faces=[2])).text


async def test_the_fight_comes_back_with_what_was_done_since(party):
    referee = party.referee
    await referee("encounter resume")
    await referee("effect", target="Rowena", name="Dodge")
    await referee("effect", target="Odo, Goblin 2", name="Bless")
    await referee("next")
    await referee("effect", target="Rowena", name="Shield")
    fight = party.state
    await referee("encounter end")
    await referee("damage", target="Odo", amount="5")
    await party.player("effect", target="Rowena", name="Cursed", turns=3)
    await party.bystander("join", name="Pip", hp="4", faces=[])
    await referee("party xp", amount=7)
    await referee("add", name="Goblin", count=2)
    assert "has its own Goblin 1" in (await referee("encounter resume")).refused
    await referee("undo")
    await party.restart()
    await referee("encounter resume")
    assert (party.state.turn, party.state.up, party.state.xp) == (fight.turn, fight.up, 7)
    assert points(party) == {"Rowena": 30, "Odo": 15, "Pip": 4}
    assert party.member("Goblin 2") in fight.creatures and party.member("Pip").slot.initiative
    assert (
        effects(party, "Rowena")[-2:] == ["Shield", "Cursed"]
        and "Cursed (3 rounds)" in party.board_text
    )
    await referee("encounter end")
    assert party.state.xp == 57


async def test_undo_reaches_back_into_the_fight(party):
    await party.referee("undo", steps=2)
    await party.restart()
    assert party.member("Goblin 1").hp and not party.state.between_fights
    assert "is running here" in (await party.other("encounter start")).refused


async def test_a_strangers_encounter_leaves_the_party_as_it_was(party):
    board = party.board
    await party.bystander("encounter start")
    assert (await party.referee.press(board, "Next: 10 minutes")).refused
    await party.bystander("join", name="Pip", hp="4")
    await party.bystander("encounter end")
    assert "25/30" in (await party.player("damage", target="Rowena", amount="5")).text
    assert "3/4" in (await party.bystander("damage", target="Pip", amount="1")).text
    assert "Rowena (25/30 hp)" in (await party.referee("encounter start")).text


async def test_time_slows_for_the_dying(party):
    await party.referee("damage", target="Odo", amount="20")
    assert "still counts for Odo" in (await party.player("rest", kind="long")).refused
    for _ in range(3):
        await party.referee.press(party.board, "Next round", faces=[10])
    assert "Next: 10 minutes" in labels(party.board) and party.state.clock == 18
    await party.player("rest", kind="long")
    assert points(party)["Odo"] == 1


async def test_foes_wait_for_the_fight_to_start(party):
    await party.referee("add", name="Wolf", hp="5", faces=[])
    assert "There are foes here" in (await party.referee("next")).refused
    assert "referees" in (await party.player.press(party.board, "Start fight")).refused
    await party.referee.press(party.board, "Start fight", faces=[3, 2, 1])
    assert [each.name for each in party.state.creatures] == ["Rowena", "Odo", "Wolf"]


async def test_units_carry_over(party):
    await party.referee("unit add", name="Dogs", figures=9, intelligence="animal", days=3)
    await party.referee("siege advance", days=2)
    assert "No fight is running" in (await party.referee("siege sortie", who="Dogs")).refused
    await party.referee("encounter start")
    await party.referee("encounter end")
    assert (party.member("Dogs").days, party.state.siege_day) == (5, 5)


async def test_a_party_can_be_exported(party):
    await party.referee("check", what="perception")
    exported = json.loads(await (await party.referee("encounter export")).file())["encounter"]
    assert [each["name"] for each in exported["creatures"]] == ["Rowena", "Odo"]
    assert not {"last_fight", "calls"} & set(exported)


@pytest.mark.parametrize("who", ["player", "referee"])
async def test_forgetting_reaches_the_party_and_its_last_fight(party, who):
    person = getattr(party, who)
    await party.referee.fill(await party.referee("table add", name="Qqq"), "1-6 Rats")
    await party.referee("party wandering", table="Qqq")
    await party.player.press((await party.referee("check", what="stealth")).message, "Roll")
    await person.press((await person("forget")).message, "Delete it all")
    for _ in range(2):
        stored = await party.database.run(lambda db: history._past(db, party.fight.id, 50))
        states = b"".join([history.encode(party.state), *stored.values()]).decode()
        assert str(person.id) not in states
        assert ("Qqq" in states) is (who == "player")
        await party.restart()


async def test_a_fight_that_a_release_ended_has_a_party(tmp_path):
    path = shutil.copy(Path(__file__).parents[1] / "fixtures" / "played-v2.sqlite", tmp_path / "db")
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE encounters SET status = 'ended'")
        (channel,) = db.execute("SELECT channel FROM encounters").fetchone()
    with closing(Database(str(path))) as database:
        encounters = Store(database).encounters
        party = await encounters.running(channel)
        fight, referee = party.state.last_fight, party.state.referees[0]
        await encounters.apply(party, actions.Award(5, by=referee), seeded(1), "a")
        await encounters.resume(
            channel, actions.Resume(by=referee), seeded(1), "b", party.state.name
        )
        unpaid = [replace(each, earned=0) for each in party.state.creatures]
    assert [*unpaid, *party.state.units] == fight.combatants and party.state.xp == fight.xp + 5


async def test_a_forecast_between_fights_rolls_initiative(party):
    for person, name in ((party.player, "Rowena"), (party.other, "Odo")):
        await person("edit", target=name, attacks="Zap, auto, 99", initiative="+0", ac="10")
    await party.referee(
        "bestiary save", name="Imp", hp="1", attacks="Zap, auto, 99", initiative="+30"
    )
    forecast = await party.referee("forecast", foes="2 Imps")
    assert "Party wins under" in forecast.text
    await party.referee.press(forecast.message, "Add to fight")
    assert not party.state.between_fights and party.member("Imp 2").slot.initiative > 30


async def test_a_spell_is_cast_between_fights(party):
    await party.player("edit", target="Rowena", attacks="Cure Wounds, heal, 1d8+3, costs slot1")
    await party.referee("damage", target="Odo", amount="9")
    await party.player("attack", target="Odo", faces=[4])
    assert points(party)["Odo"] == 18 and "slot1 1/2" in party.board_text


async def test_a_long_rest_in_5e_takes_off_a_level_of_exhaustion(table):
    await table.referee("encounter start", game="5e")
    await table.player("join", name="Ann", hp="20")
    await table.referee("effect", target="Ann", name="Exhaustion 4")
    await table.player("rest", kind="short")
    for left in (["Exhaustion 3"], ["Exhaustion 2"], ["Exhaustion"], []):
        await table.player("rest", kind="long")
        assert [each.name for each in table.member("Ann").effects] == left


async def test_a_checks_card_follows_an_undo(party):
    card = (await party.referee("check", what="perception", dc=20)).message
    before = text_of(card).partition("\n")[2]
    await party.referee.press(card, "Roll for the rest")
    await party.referee("undo")
    assert text_of(card).partition("\n")[2] == before and "Roll" in labels(card)


async def test_a_trap_asks_about_one_who_has_no_such_save(party):
    await party.referee("add", name="Dobbin", hp="20", side="Party")
    card = (await party.referee("check", what="dex save", dc=10, damage="8 fire")).public[0]
    await party.referee.press(card, "Half: Dobbin")
    assert party.member("Dobbin").hp == 16 and "Half: Dobbin" not in labels(card)


async def test_add_to_fight_is_undone_at_one_press(party):
    await party.referee.fill(
        await party.referee("table add", name="lurkers"), "1 2d4 Orcs\n2 1d4 Ogres"
    )
    before = party.state
    await party.referee.press((await party.referee("roll", dice="lurkers")).message, "Add to fight")
    await party.restart()
    assert "Nothing is left" in (await party.player("undo")).refused
    await party.referee.press(party.board, "Undo")
    assert party.state == before and "Start fight" in labels(party.board)
    await party.referee("encounter resume")
    assert party.state.name == "Ford"


async def test_start_fight_opens_the_first_go_and_undo_goes_back_to_the_party(party):
    await party.referee("add", name="Ogre", initiative="30")
    before = party.state
    assert "Up: Ogre" in (await party.referee.press(party.board, "Start fight")).title
    await party.referee("undo")
    await party.referee("undo")
    assert party.state == before


@pytest.mark.parametrize(
    ("band", "options", "is_described"),
    [("2 Orcs", {}, False), ("2 Orcs", {"hp": "9"}, True), ("Mage", {}, True), ("Grik", {}, True)],
)
async def test_only_a_creature_that_needs_a_look_is_described(party, band, options, is_described):
    assert bool((await party.referee("add", name=band, **options)).private) is is_described


async def test_a_roll_by_name_takes_a_difficulty_anywhere(party):
    for dice in ("stealth adv vs 12", "stealth dc 12 adv"):
        assert "≥ 12" in (await party.player("roll", dice=dice, faces=[4, 11])).text


@pytest.mark.parametrize("command", ["roll", "odds"])
async def test_a_name_that_is_not_on_the_sheet_is_told_what_is(party, command):
    refused = (await party.player(command, dice="juggling")).refused
    assert "one of Rowena's checks" in refused and "perception" in refused
    assert "Do you mean perception?" in (await party.player(command, dice="perceptoin")).refused
    assert "press Death save" in (await party.player(command, dice="death save")).refused


async def test_a_save_can_say_what_it_is_against(party):
    await party.player("edit", target="Rowena", saves="con +2", traits="Hardy (adv poison saves)")
    assert "2d20kh1" in (await party.player("roll", dice="con save vs poison")).text
    assert "2d20" not in (await party.player("roll", dice="con save")).text


async def test_several_hit_dice_at_one_press(party):
    await party.referee("damage", target="Rowena", amount="25")
    rested = (await party.referee("rest", kind="short")).message
    await party.player.press(rested, "Rowena: heal 1d10+2", faces=[6])
    assert labels(rested) == ["Rowena: heal 1d10+2", "Rowena: 2 hit dice"]
    await party.player.press(rested, "Rowena: 2 hit dice", faces=[3, 4])
    assert points(party)["Rowena"] == 24 and "hit dice 1/4" in party.board_text
    assert "[3]" in text_of(rested) and "[4]" in text_of(rested)


async def test_a_sheet_outlasts_a_fight(party):
    sheet = (await party.player.press(party.board, "Sheet")).message
    await party.referee("encounter start")
    await party.referee("encounter end")
    await party.player.press(sheet, "Light a torch")
    assert effects(party, "Rowena") == ["Torch"]


async def test_a_check_under_the_first_word_of_a_name(party):
    await party.player("join", name="Brannoc the Bold", hp="9", checks="perception +1")
    assert "Brannoc the Bold" in (await party.player("roll", dice="Brannoc: perception")).text


async def test_a_player_sees_what_is_left_of_their_own_spell(party):
    sheet = "Name: Oz\nWizard 1\nHP 8, AC 12\nProf +2\nSpells: Sleep, Light"
    shown = await party.bystander.fill(await party.bystander("character import"), sheet)
    await party.bystander.press(shown.message, "Save and join")
    panel = await party.bystander.press(party.board, "Act")
    assert "non-undead" in panel.text and "Light" not in panel.text


async def test_sleep_on_all_of_a_band_that_came_between_fights(table):
    await table.referee("encounter start", game="B/X", initiative=False)
    await table.player("join", name="Oz", hp="4", attacks="Sleep, auto, Asleep, 2d8 hit dice")
    await table.referee("encounter end")
    await table.referee("add", name="Orcs", hp="7, 5, 3")
    await table.other("join", name="Cy", hp="1d4", side="Elves")
    await table.referee("encounter start")
    panel = (await table.player.press(table.board, "Act")).message
    await table.player.choose(panel, "All foes")
    await table.player.press(panel, "Sleep", faces=[2, 1])
    assert [effects(table, f"Orc {n}") for n in (1, 2, 3)] == [["Asleep"]] * 3
    assert all(each.who.name != "Cy" for each in await table.events((EffectBegan, Noted)))


async def test_a_check_is_found_without_its_apostrophe(party):
    await party.player("edit", target="Rowena", checks="thieves' tools +7")
    assert "+ 7" in (await party.player("roll", dice="thieves tools")).text


async def test_the_recap_keeps_a_kill_that_ended_the_round(table):
    await table.referee("encounter start", game="5e", morale="off")
    await table.other("join", name="Odo", hp="9", initiative="20", attacks="Mace, +1, 1")
    await table.player(
        "join", name="Ann", hp="9", initiative="1", attacks="Both = 2x Axe; Axe, +9, 9"
    )
    await table.referee("add", name="3 Rats", hp="1", initiative="10")
    for _ in range(3):
        await table.referee("next")
    await table.player.press(table.board, "Both → Rat 1, done", faces=[9, 9])
    assert "2 killed" in (await table.other.press(table.board, "Act")).text


async def test_the_board_is_not_headed_by_a_go_that_has_passed(party):
    await party.referee("add", name="Orc", initiative="99")
    await party.referee.press(party.board, "Start fight")
    assert "Up: Orc" in text_of(party.board)
    await party.referee.press(party.board, "Run")
    assert "Up: Orc" not in text_of(party.board)


async def test_the_board_is_not_headed_by_an_end_that_was_undone(party):
    assert "ended in" in text_of(party.board)
    await party.referee("undo")
    assert "ended in" not in text_of(party.board)


async def test_one_who_cannot_act_lights_no_torch(party):
    await party.referee("effect", target="Rowena", name="Paralyzed")
    sheet = (await party.player.press(party.board, "Sheet")).message
    assert "cannot act" in (await party.player.press(sheet, "Light a torch")).refused
    assert "cannot act" in (await party.player("roll", dice="perception")).text


async def test_the_menu_of_targets_serves_a_player_with_two_characters(table):
    await table.referee("encounter start", game="B/X", initiative=False)
    for person, name in ((table.player, "Al"), (table.player, "Hob"), (table.other, "Cy")):
        await person("join", name=name, hp="9", attacks="Axe, auto, 1")
    await table.referee("add", name="2 Zombies", hp="9")
    for _ in ("Al", "Hob"):
        await table.player.choose(table.board, "Zombie 2")
    assert table.member("Zombie 2").hp == 7 and table.state.done == (table.player.id,)


async def test_healing_in_full_ends_the_ills_that_would_pass_and_spares_what_helps(party):
    for name, until in (("Paralyzed", "1 hour"), ("Bless", None), ("Petrified", None)):
        await party.referee(
            "effect", target="Rowena", name=name, **{"until": until} if until else {}
        )
    await party.referee.press(await opened(party, party.referee, "Rest"), "Heal in full")
    assert effects(party, "Rowena") == ["Bless", "Petrified"]


@pytest.mark.parametrize("typed", ["1200", "1,200", "1 200"])
async def test_xp_can_have_a_mark_for_its_thousands(party, typed):
    before = party.state.xp
    await party.referee.fill(await party.referee.press(party.board, "XP"), typed)
    assert party.state.xp == before + 1200


async def test_a_harder_test_rolls_more_dice_under_the_score(table):
    await table.referee("encounter start", game="H&OW")
    await table.player("join", name="Fitch", hp="10", checks="DX 3/12, luck +1")
    rolled = await table.player("roll", dice="4/DX", faces=[3, 3, 3, 4])
    assert "Fails by 1" in rolled.title
    card = (await table.referee("check", what="4/DX")).message
    await table.player.press(card, "Roll", faces=[3, 3, 3, 3])
    assert "4/DX" in text_of(card) and table.state.calls[0].attempts[0].passed
    assert "No 4/luck" in (await table.referee("check", what="4/luck")).refused


async def test_no_player_learns_a_blind_checks_dc(party):
    await party.referee("check", what="perception", dc=17, show="blind")
    logs = [await (await each("encounter log")).file() for each in (party.player, party.referee)]
    assert [b"DC 17" in each for each in logs] == [False, True]


async def test_a_trap_brings_a_fresh_board_in_place_of_an_old_one(party):
    await party.env.advance_time(7200)
    card = (await party.referee("check", what="dex save", dc=99, damage="2")).public[0]
    await party.env.advance_time(7200)
    await party.player.press(card, "Roll")
    assert "28/30" in party.board_text


async def test_a_name_is_kept_for_the_first_fight(table):
    await table.referee("encounter start", name="The Mill", game="5e")
    await table.player("join", **ROWENA)
    await table.referee.press(table.board, "Explore")
    await table.referee("add", name="2 Goblins")
    await table.referee.press(table.board, "Start fight")
    assert table.state.name == "The Mill"
