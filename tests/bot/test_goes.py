"""A go in a tap or two: the ping's buttons, Run and its plan, and how few messages they take."""

import pytest

from rules.encounter import order
from rules.encounter.state import STANDING
from tests.bot.evening import Evening
from tests.bot.table import labels, menu_of, menus, text_of
from tests.bot.test_attacks import GAMES
from tests.scripted import seeded


def public(table):
    return [each for each in table.posted if not each.ephemeral]


def newest(table):
    return public(table)[-1]


def up(table):
    return [each.name for each in order.who_is_up(table.state)]


async def play_a_round(evening, players):
    """Each player takes a foe of their own, and all is done from the newest message."""
    table, turn = evening.table, evening.table.state.turn
    while table.state.turn == turn:
        ping = newest(table)
        if awaited := order.yet_to_act(table.state):
            user, (character,) = next(iter(awaited.items()))
            foes = [c.name for c in table.state.creatures if c.status in STANDING and not c.player]
            foe = foes[list(players).index(user) % len(foes)]
            usual = (
                f"{character.name}: " * (len(order.players_up(table.state)) > 1)
                + f"Sword → {foe}, done"
            )
            if usual in labels(ping):
                await evening.press(players[user], usual, ping)
            else:
                await evening.choose(players[user], ping, foe)
        else:
            moves = ("Run", "Next", "End round", "End turn", "Roll initiative")
            label = next(x for move in moves for x in labels(ping) if x.startswith(move))
            await evening.press(table.referee, label, ping)


async def four_against_eight(table, game, seed):
    character, monster = GAMES[game]
    table.dice.otherwise = seeded(seed)
    people = [table.player, table.other, table.bystander, table.seat("fourth")]
    await table.referee("encounter start", game=game)
    for name, player in zip(("Rowena", "Aldo", "Mira", "Brom"), people, strict=True):
        await player("join", name=name, hp="40", **character)
    await table.referee("add", name="6 Goblins, 2 Hobgoblins", **monster)
    await table.referee("next" if table.state.initiative else "encounter show")
    return {each.id: each for each in people}


@pytest.mark.parametrize(
    ("game", "taps", "messages"), [("H&OW", 7, 3), ("B/X", 9, 3), ("AD&D 2e", 8, 2), ("5e", 9, 6)]
)
async def test_a_round_of_four_against_eight(table, game, taps, messages):
    players, evening = await four_against_eight(table, game, seed=1), Evening(table)
    before = len(table.posted)
    await play_a_round(evening, players)
    assert (evening.typed, evening.taps, len(table.posted) - before) == (0, taps, messages)


@pytest.fixture
async def duel(table):
    """Rowena is up, then three goblins, then Aldo. Every blow lands, for 2."""
    await table.referee("encounter start", game="5e", morale="off")
    for person, name, score in (table.player, "Rowena", "20"), (table.other, "Aldo", "5"):
        attacks = "Dart, auto, 2; Kick, auto, 1"
        await person("join", name=name, hp="30", ac="10", initiative=score, attacks=attacks)
    attacks = "Stab, auto, 2; Spit, auto, 1"
    await table.referee("add", name="3 Goblins", hp="4", initiative="10", attacks=attacks)
    await table.referee("next")
    return table


async def test_blows_left_over_go_to_the_next_who_fights(duel):
    twice = "Twice = 2x Axe; Axe, +99, 4; Hold, wis 15 negates, paralyzed, concentration"
    await duel.player("edit", target="Rowena", attacks=twice)
    await duel.referee("edit", target="Goblins", ac="10", saves="wis +0")
    await duel.player("attack", target="Goblin 2", using="Hold", faces=[1])
    assert "Twice → Goblin 2, done" in labels(duel.board)
    await duel.player.choose(duel.board, "Goblin 1", faces=[10, 10])
    assert [duel.member(f"Goblin {n}").hp for n in (1, 2, 3)] == [0, 4, 0]


async def test_a_captain_is_not_numbered_with_his_band(table):
    await table.referee("encounter start", game="5e")
    await table.referee("add", name="Bandit Captain, 2 Bandits")
    await table.referee("status", target="Monsters", state="killed")
    assert "Bandit Captain, Bandit 1, 2" in table.board_text


async def test_one_tap_attacks_and_pings_the_next_in_one_message(duel):
    board, ping = duel.board.id, newest(duel)
    usual = "Dart → Goblin 1, done", "Dart → Goblin 1"
    assert labels(ping) == [*usual, "Act, done", "Act", "Done", "Referee"]
    assert "whose go it is" in (await duel.other.press(ping, "Dart → Goblin 1, done")).refused
    blow = await duel.player.press(ping, "Dart → Goblin 1, done")
    assert (len(blow.messages), blow.pings) == (1, [duel.referee.id])
    assert "Goblin 1" in blow.title and "Up: Goblin 1-3" in blow.text
    assert (duel.board.id, labels(ping), menus(ping)) == (board, [], [])
    assert "bloodied" in duel.board_text
    await duel.referee("undo")
    assert (up(duel), duel.member("Goblin 1").hp) == (["Rowena"], 4)


async def test_the_ping_remembers_the_last_action_and_target_until_that_falls(duel):
    await duel.player("attack", target="Goblin 3", using="Kick")
    assert "Kick → Goblin 3, done" in labels(duel.board)
    await duel.referee("status", target="Goblin 3", state="killed")
    assert "Kick → Goblin 1, done" in labels(duel.board)
    await duel.player.choose(duel.board, "Goblin 2")
    assert (duel.member("Goblin 2").hp, up(duel)) == (3, ["Goblin 1", "Goblin 2"])


async def test_a_ping_from_before_a_restart_acts_only_as_it_says(duel):
    ping = newest(duel)
    await duel.restart()
    await duel.player("attack", target="Goblin 3", using="Kick")
    assert "no longer on offer" in (await duel.player.press(ping, "Dart → Goblin 1")).refused
    await duel.player.press(ping, "Done")
    assert "/encounter show" in (await duel.player.press(ping, "Done")).refused


async def test_a_referee_who_plays_ends_only_their_own_go(duel):
    await duel.referee("encounter edit", initiative=False)
    await duel.referee("join", name="Sable", hp="9", attacks="Dart, auto, 1")
    await duel.referee.press(duel.board, "Sable: Dart → Goblin 1, done")
    assert (duel.state.turn, duel.state.done) == (1, (duel.referee.id,))


async def test_nobody_waits_for_a_sleeper_who_shares_the_go(duel):
    await duel.referee("encounter edit", initiative=False)
    await duel.referee("effect", target="Aldo", name="Paralyzed")
    assert (await duel.referee("next")).pings == [duel.player.id]
    assert "Waiting for Rowena\n" in duel.board_text + "\n"
    await duel.referee.press(duel.board, "Run")
    await duel.player.press(newest(duel), "Done")
    assert duel.state.turn == 3


async def test_run_does_what_the_panel_said_in_one_step(duel):
    referee = duel.referee
    panel = (await referee.press(duel.board, "Referee")).message
    assert "Run" not in labels(panel)
    await duel.player.press(newest(duel), "Done")
    assert "Goblin 1, 3: Stab → Rowena\nGoblin 2: Stab → Aldo" in text_of(panel)
    assert "referees" in (await duel.player.press(newest(duel), "Run")).refused
    assert "Stab" not in duel.everything_seen_by(duel.player)
    ran = await referee.press(panel, "Run")
    assert len(ran.public) == 1 and ran.pings == [duel.other.id]
    assert (duel.member("Rowena").hp, duel.member("Aldo").hp) == (26, 28)
    await referee.press(panel, "Undo")
    assert (duel.member("Rowena").hp, len(up(duel))) == (30, 3)


async def test_any_part_of_the_plan_can_be_changed(duel):
    referee = duel.referee
    await referee("next")
    plan = (await referee.press(newest(duel), "Plan")).message
    await referee.choose(plan, "Goblin 1", "Goblin 2")
    await referee.choose(plan, "Spit")
    await referee.choose(plan, "Aldo")
    await duel.restart()
    await referee.choose(plan, "Goblin 3", menu=0)
    await referee.choose(plan, "Nothing")
    assert "Goblin 1, 2: Spit → Aldo\nGoblin 3: nothing" in text_of(plan)
    assert "has no action" in (await referee.choose(plan, "Aldo")).refused
    await referee.press(plan, "Run")
    assert (duel.member("Rowena").hp, duel.member("Aldo").hp, up(duel)) == (30, 28, ["Aldo"])


async def test_the_board_is_posted_afresh_once_a_round_or_when_far_up(duel):
    boards = []
    for _ in range(6):
        await duel.referee("next")
        boards.append(duel.board.id)
    assert [boards.count(each) for each in dict.fromkeys(boards)] == [2, 3, 1]
    for _ in range(10):
        await duel.referee("damage", target="Aldo", amount="1")
    assert duel.board.id == boards[-1]
    assert (await duel.referee("next")).message.id == duel.board.id


async def test_a_downed_character_has_one_press(duel):
    await duel.referee("damage", target="Aldo", amount="30")
    panel = (await duel.referee.press(duel.board, "Referee")).message
    assert "Dying: Aldo" in text_of(panel) and "Stabilize" in labels(panel)
    await duel.referee("next")
    await duel.referee("next")
    assert labels(newest(duel)) == ["Act", "Death save", "Referee"]
    await duel.other.press(newest(duel), "Death save", faces=[12])
    assert (duel.member("Aldo").dying.successes, up(duel)) == (1, ["Rowena"])


async def test_the_panel_has_uses_waiting_blows_and_legendary_resistance(duel):
    referee = duel.referee
    breath = "Fire Breath, dex 17, 16d6 fire, recharge 5-6"
    await referee("add", name="Wyrm", hp="90", saves="dex +0", attacks=breath)
    panel = (await referee.press(duel.board, "Referee")).message
    assert "Fire Breath 1/1" in text_of(panel)
    await referee("edit", target="Wyrm", traits="Legendary Resistance")
    await duel.player("attack", target="Wyrm", using="Ray, dex 40, 10 cold")
    await referee.press(panel, next(x for x in labels(panel) if x.startswith("Legendary")))
    assert "Legendary Resistance 2/3" in text_of(panel)
    await referee("attack", target="Aldo", attacker="Goblin 1", using="Gas, con 12, 8")
    assert "Does Aldo save" in text_of(panel)
    await referee.press(panel, "Half: Aldo")
    assert duel.member("Aldo").hp == 26


async def test_a_pending_check_is_on_the_panel_and_rolled_from_it(duel):
    panel = (await duel.referee.press(duel.board, "Referee")).message
    await duel.referee("edit", target="Party", checks="perception +2")
    await duel.referee("check", what="Perception", dc=12, who="Party")
    assert "Rowena, Aldo" in text_of(panel)
    label = next(each for each in labels(panel) if each.startswith("Roll"))
    rolled = await duel.referee.press(panel, label)
    assert "Aldo" in rolled.public_text and "Waiting for" not in rolled.public_text
    assert label not in labels(panel) and panel.content.startswith("👑")


async def test_a_panel_outlives_its_token_and_not_its_referee(duel):
    referee, other = duel.referee, duel.other
    await referee("encounter referee", member=other.actor)
    theirs = (await other.press(duel.board, "Referee")).message
    await referee("encounter referee", member=other.actor, remove=True)
    await referee("add", name="Lurker", hidden=True)
    assert "Lurker" not in text_of(theirs)
    await referee.press(duel.board, "Referee")
    await duel.env.advance_time(16 * 60)
    (fresh,) = (await referee("next")).private
    assert "Run" in labels(fresh)


async def test_toggles_show_what_is_likely_and_act_as_shown(table):
    referee = table.referee
    await referee("encounter start", game="5e", initiative=False)
    await table.player("join", name="Rowena", hp="90", ac="30")
    await referee("add", name="2 Wolves", traits="Pack Tactics", attacks="Bite, +4, 1")
    panel = (await referee.press(table.board, "Act")).message
    assert [x["label"] for x in menus(panel)[0]["options"] if x["default"]] == ["Pack Tactics"]
    await referee.choose(panel, "Rowena")
    assert "adv: Pack Tactics" in (await referee.press(panel, "Bite", faces=[2] * 4)).public_text
    await referee.choose(panel, "Half Cover")
    await referee.choose(panel, "Rowena")
    plain = (await referee.press(panel, "Bite", faces=[2] * 2)).public_text
    assert "Pack Tactics" not in plain and "+ 2 Half Cover" in plain
    assert await referee.suggestions("attack", "modifier", "dis, pa") == ["dis, no Pack Tactics"]
    assert await referee.suggestions("attack", "modifier", "2") == ["2"]


async def test_a_spent_action_is_shown_refused_and_allowed_by_one_press(duel):
    player, referee = duel.player, duel.referee
    await player("join", attacks="Second Wind, heal, 3, 1/short rest; Cure, heal, 1")
    await referee("damage", target="Rowena", amount="9")
    panel = (await player.press(duel.board, "Act")).message
    assert {"Rowena", "Aldo"} < set(menu_of(panel, -1))
    assert "Choose a target" in (await player.press(panel, "Cure")).refused
    await player.press(panel, "Second Wind (self)")
    assert "Second Wind 0/1" in text_of(panel)
    assert not labels((await player.press(panel, "Second Wind (self) (spent)")).message)
    refusal = await referee("attack", target="Rowena", attacker="Rowena")
    assert "no Second Wind left" in refusal.refused
    await referee.press(refusal.message, "Use it anyway")
    assert duel.member("Rowena").hp == 27


async def test_fifteen_actions_fit_and_notes_are_for_referees(duel):
    referee, attacks = duel.referee, "; ".join(f"Move {n}, auto, {n}" for n in range(1, 16))
    await duel.player("join", attacks=attacks)
    await referee("add", name="Mage", hidden=True, attacks=attacks, notes="Spellcasting. At will.")
    panel = (await referee.press(duel.board, "Act")).message
    await referee.choose(panel, "Mage H1")
    assert "Yours to run" in text_of(panel) and "Spellcasting" in text_of(panel)
    await referee.choose(panel, "Aldo")
    await referee.choose(panel, "Move 15")
    own = (await duel.player.press(duel.board, "Act")).message
    assert {*labels(own), *menu_of(own, -1)} >= {f"Move {n}" for n in range(1, 16)}
    assert duel.member("Aldo").hp == 15
    assert "Spellcasting" not in duel.everything_seen_by(duel.player)


async def test_a_reveal_is_told_once_and_a_join_names_armor(duel):
    await duel.referee("add", name="2 Lurkers", hp="1", hidden=True)
    await duel.referee("status", target="Lurker H2", state="revealed")
    assert duel.everything_seen_by(duel.referee).count("Revealed") == 1
    panel = (await duel.referee.press(duel.board, "Referee")).message
    await duel.referee.choose(panel, "Lurker H1")
    await duel.referee.press(panel, "Reveal")
    assert duel.everything_seen_by(duel.referee).count("Revealed") == 2
    assert all(each.message.interaction_metadata is None for each in public(duel)[-2:])
    assert "armor 1" in (await duel.bystander("join", name="Brom", armor=1)).public_text


async def test_a_burnt_troll_dies_of_an_extra_that_is_added_as_its_go_begins(table):
    attacks = "Rapier, +9, 4; Sneak Attack, extra, 9"
    await table.referee("encounter start", game="5e", morale="off")
    await table.player("join", name="Sable", hp="30", initiative="20", attacks=attacks)
    await table.referee("add", name="Troll", initiative="10")
    await table.referee("next")
    await table.referee("damage", target="Troll", amount="75 fire")
    blow = await table.player.press(table.board, "Rapier → Troll, done", faces=[10])
    added = await table.player.press(blow.message, "+ Sneak Attack")
    assert table.member("Troll").status == "killed"
    assert "End fight" in labels(added.message)


async def test_act_done_ends_the_go_with_the_action_in_one_message(duel):
    ping = newest(duel)
    assert "whose go it is" in (await duel.other.press(ping, "Act, done")).refused
    panel = (await duel.player.press(ping, "Act, done")).message
    await duel.player.choose(panel, "Goblin 2")
    (told,) = (await duel.player.press(panel, "Kick")).public
    assert told.content.endswith(f"next: <@{duel.referee.id}>")
    assert (duel.member("Goblin 2").hp, len(up(duel))) == (3, 3)


async def test_act_done_can_be_unticked(duel):
    panel = (await duel.player.press(duel.board, "Act, done")).message
    await duel.player.choose(panel, "Goblin 2")
    await duel.player.choose(panel, menu=0)
    await duel.player.press(panel, "Kick")
    assert (duel.member("Goblin 2").hp, up(duel)) == (3, ["Rowena"])


async def test_run_says_who_hesitates(duel):
    await duel.player("next")
    await duel.referee("status", target="Goblin 1", state="hesitating")
    told = (await duel.referee.press(duel.board, "Run")).public_text
    assert "No attack (hesitating" in told
    assert duel.member("Rowena").hp + duel.member("Aldo").hp == 60 - 2 * 2


async def test_a_fleeing_troll_that_drops_gets_up_fleeing(duel):
    await duel.referee("add", name="Troll", initiative="15")
    await duel.referee("status", target="Troll", state="fleeing")
    await duel.referee("damage", target="Troll", amount="200")
    assert "back up, still fleeing" in (await duel.player("next")).public_text
    assert (duel.member("Troll").status, duel.member("Troll").hp) == ("fleeing", 10)


async def test_the_go_is_played_from_the_news_of_an_arrival_or_a_cornering(duel):
    await duel.referee("add", name="Snark", hp="9", morale="Cowardly", initiative="1")
    arrival = newest(duel)
    assert "Dart → Goblin 1, done" in labels(arrival)
    await duel.referee("status", target="Snark", state="fleeing")
    await duel.referee("cornered", who="Snark")
    assert "Done" not in labels(arrival)
    await duel.player.press(newest(duel), "Dart → Goblin 1, done")
    assert duel.member("Goblin 1").hp == 2


async def test_the_blows_of_a_shared_go_gather_until_the_referee_is_pinged(table):
    await table.referee("encounter start", game="H&OW", morale="off")
    people = {"Rowena": table.player, "Aldo": table.other, "Mira": table.bystander}
    for name, person in people.items():
        await person("join", name=name, hp="9", attacks="Dart, auto, 2")
    await table.referee("add", name="Snark", hp="30")
    first = newest(table)
    for name, person in people.items():
        assert newest(table).id == first.id
        last = await person.press(first, f"{name}: Dart → Snark, done")
    assert "Rowena hits" in text_of(first) and "Aldo hits" in text_of(first)
    assert "Mira hits" in last.title and last.pings == [table.referee.id]


async def with_a_snark_next(duel, **options):
    snark = {"hp": "9", "initiative": "8", "attacks": "Bite, auto, 5"}
    await duel.referee("add", name="Snark", **snark, **options)
    await duel.player("next")


async def test_run_goes_on_until_a_player_is_up_as_one_step(duel):
    await with_a_snark_next(duel)
    panel = await duel.referee.press(duel.board, "Referee")
    assert "as things stand now:*\nSnark: Bite → Aldo" in panel.text
    before = len(public(duel))
    await duel.referee.press(duel.board, "Run")
    (told,) = public(duel)[before:]
    assert up(duel) == ["Aldo"] and "Up: Snark" not in text_of(told)
    assert duel.member("Rowena").hp + duel.member("Aldo").hp == 60 - 3 * 2 - 5
    await duel.referee("undo")
    assert (len(up(duel)), duel.member("Rowena").hp, duel.member("Aldo").hp) == (3, 30, 30)


async def test_run_stops_before_the_hidden(duel):
    await with_a_snark_next(duel, hidden=True)
    await duel.referee.press(duel.board, "Run")
    assert duel.member("Rowena").hp + duel.member("Aldo").hp == 60 - 3 * 2


async def test_the_plan_runs_one_go(duel):
    await with_a_snark_next(duel)
    await duel.referee.press((await duel.referee.press(duel.board, "Plan")).message, "Run")
    assert up(duel) == ["Snark"]


async def test_monsters_who_only_flee_need_no_press(duel):
    await duel.referee("status", target="Goblins", state="fleeing")
    told = (await duel.player("next")).text
    assert up(duel) == ["Aldo"] and "Fleeing" in told and "Cannot act" not in told


@pytest.mark.parametrize(("sneak", "hp"), [(3, 20 - 2 - 3 + 5), (30, 5)])
async def test_an_extra_comes_before_what_has_regenerated_since(duel, sneak, hp):
    await duel.player("edit", target="Rowena", attacks=f"Dart, +9, 2; Sneak, extra, {sneak}")
    troll = {"hp": "40", "ac": "5", "initiative": "15", "traits": "Regrowth: heals 5 unless fire"}
    await duel.referee("add", name="Troll", **troll)
    await duel.referee("damage", target="Troll", amount="20")
    blow = (await duel.player.choose(duel.board, "Troll", faces=[10])).public[-1]
    assert duel.member("Troll").hp == 23
    await duel.player.press(blow, "+ Sneak")
    assert (duel.member("Troll").hp, up(duel)) == (hp, ["Troll"])


async def test_an_extra_outlasts_a_go_that_was_passed_over(duel):
    await duel.player("edit", target="Rowena", attacks="Dart, +9, 2; Sneak, extra, 1")
    await duel.referee("edit", target="Goblins", ac="5")
    await duel.referee("status", target="Goblins", state="fleeing")
    blow = (await duel.player.press(duel.board, "Dart → Goblin 1, done", faces=[10])).public[-1]
    await duel.player.press(blow, "+ Sneak")
    assert (duel.member("Goblin 1").hp, up(duel)) == (1, ["Aldo"])


async def test_a_morale_test_that_is_due_waits_on_the_panel(table):
    await table.referee("encounter start", game="B/X", morale="ask")
    await table.referee("add", name="3 Goblins", hp="4", morale="7")
    panel = (await table.referee.press(table.board, "Referee")).message
    await table.referee("damage", target="Goblin 1", amount="4")
    assert "Morale is due: Goblin 2, Goblin 3" in text_of(panel)
    which = (await table.referee.press(panel, "Test morale")).message
    await table.referee.press(which, "All 2", faces=[1, 1])
    assert "Morale is due" not in text_of(panel)


async def test_run_passes_the_go_to_the_monsters_when_nothing_else_is_left(table):
    await table.referee("encounter start", game="B/X")
    await table.player("join", name="Fen", hp="20", initiative="6")
    await table.other("join", name="Brand", hp="20")
    await table.referee("add", name="Imp", attacks="Sting, auto, 2", initiative="1")
    await table.referee("next")
    await table.player.press(table.board, "Done")
    assert "Run" not in labels(table.board)
    await table.other.press(table.board, "Done")
    await table.referee.press(table.board, "Run")
    assert (table.member("Fen").hp, table.state.turn) == (18, 2)


async def test_next_does_not_name_those_who_only_flee(duel):
    await duel.referee("status", target="Goblins", state="fleeing")
    assert "Next: Aldo" in labels(duel.board)


async def test_a_spell_that_only_holds_is_no_usual_attack(duel):
    await duel.player("edit", target="Rowena", attacks="Dart, auto, 2; Hold, auto, paralyzed")
    await duel.player("attack", target="Goblin 1", using="Hold")
    assert "Dart → Goblin 1, done" in labels(duel.board)


async def test_a_board_never_has_one_label_for_two_blows(table):
    await table.referee("encounter start")
    await table.player("join", name="Fen", hp="20")
    await table.referee("add", name="Imp", attacks="Sting, +4, 2")
    for _ in range(2):
        await table.referee.press(table.board, "Run", faces=[10])
        await table.player.press(table.board, "Done")
    assert labels(table.board).count("Hit") == 1


async def test_the_plan_says_that_legendary_actions_are_the_referees(table):
    await table.referee("encounter start", game="5e")
    await table.player("join", name="Ann", hp="10", ac="10", initiative="1")
    await table.referee("add", name="Unicorn", initiative="20")
    panel = await table.referee.press(table.board, "Referee")
    assert "Legendary actions are yours to take, from Act: Unicorn" in panel.text


async def test_in_a_shared_go_each_has_act_done_and_a_label_that_names_the_attack(table):
    await table.referee("encounter start", morale="off")
    attacks = "Fireball, auto, 2; Kick, auto, 1"
    await table.player("join", name="Wenna the Grey of Ashdale", hp="9", attacks=attacks)
    await table.other("join", name="Odo", hp="9", attacks=attacks)
    await table.referee("add", name="Lizardfolk", hp="9", armor=0)
    assert "Wenna: Fireball → Lizardfolk, done" in labels(table.board)
    panel = (await table.player.press(table.board, "Act, done")).message
    await table.player.choose(panel, "Lizardfolk")
    await table.player.press(panel, "Kick")
    assert (table.member("Lizardfolk").hp, table.state.done) == (8, (table.player.id,))


async def test_a_typed_attack_offers_to_end_the_go(duel):
    attack = await duel.player("attack", target="Goblin 1")
    assert "Done" not in labels((await duel.other("attack", target="Goblin 2")).message)
    await duel.player.press(attack.message, "Done")
    assert up(duel) == ["Goblin 1", "Goblin 2", "Goblin 3"]


async def test_an_action_that_lasts_gets_a_button(duel):
    attacks = "Dart, auto, 2; Blade, auto, 1, 1/day, lasts 1 minute"
    await duel.player("edit", target="Rowena", attacks=attacks)
    assert "Blade → Goblin 1" not in labels(duel.board)
    await duel.player("attack", target="Goblin 1", using="Blade")
    await duel.player.press(duel.board, "Blade → Goblin 1")
    assert (duel.member("Goblin 1").hp, up(duel)) == (2, ["Rowena"])


async def test_healing_comes_first_among_many_actions_when_a_friend_is_down(duel):
    many = "; ".join(f"Cut {letter}, auto, 1" for letter in "ABCDEFGHIJKLMNOPQRSTUVW")
    await duel.player("edit", target="Rowena", attacks=f"{many}; Mend, heal, 4")
    assert "Mend" not in labels((await duel.player.press(duel.board, "Act")).message)
    await duel.referee("damage", target="Aldo", amount="30")
    assert "Mend → Aldo" in labels((await duel.player.press(duel.board, "Act")).message)


async def test_a_volley_says_who_struck_whom(duel):
    await duel.referee("edit", target="Goblins", attacks="Thrice = 3x Jab; Jab, +0, 1")
    run = await duel.referee("attack", attacker="Goblins", target="Party", faces=[2] * 9)
    assert "Rowena (Goblin 1: 2, 2, 2; Goblin 3: 2, 2, 2)" in run.public_text
