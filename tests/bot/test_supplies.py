"""What healing and reactions spend, and counting what is left."""

import pytest

from tests.bot.test_goes import duel, newest, public, up  # noqa: F401


async def test_healing_that_names_an_action_pays_for_it(duel):  # noqa: F811
    hands = {"attacks": "Lay on Hands, heal, 5, costs 5 hands", "counters": "hands 15/long rest"}
    await duel.player("edit", target="Rowena", **hands)
    both = await duel.player("heal", target="Aldo, Rowena", amount="6 (lay on hand)")
    assert "3 left" in both.text
    assert (
        "too little" in (await duel.player("heal", target="Aldo", amount="4 Lay on Hands")).refused
    )


async def test_a_reaction_that_costs_hit_points_is_paid_for(duel):  # noqa: F811
    await duel.player("edit", target="Rowena", ac="10", attacks="Shield, reaction, costs 2 hp")
    await duel.referee("edit", target="Goblin 1", attacks="Bite, +0, 1")
    bite = await duel.referee("attack", attacker="Goblin 1", target="Rowena", faces=[11])
    await duel.player.press(bite.message, "Shield")
    assert duel.member("Rowena").hp == 28


async def test_healing_that_names_no_action_says_so(duel):  # noqa: F811
    await duel.player("edit", target="Rowena", attacks="Potion of Healing, heal, 2d4, 2 uses")
    assert "1 left" in (await duel.player("heal", target="Aldo", amount="2d4 potion")).text
    assert "0 left" in (await duel.player("heal", target="Aldo", amount="potion of healing")).text
    assert "nothing was spent" in (await duel.player("heal", target="Aldo", amount="3 PoH")).text


@pytest.mark.parametrize(
    ("command", "given", "left"),
    [("join", 6, "4/6"), ("join", 4, "4/4"), ("edit", 6, "6/6"), ("edit", 3, "3/3")],
)
async def test_a_new_number_of_torches_is_how_many_there_are(table, command, given, left):
    await table.referee("encounter start")
    burn = {"counters": "torches 6, ki 3/long rest", "attacks": "Burn, auto, 1, costs 2 torches"}
    await table.player("join", name="Rowena", hp="9", **burn)
    await table.referee("add", name="Rat", hp="9")
    await table.player("attack", target="Rat")
    who = {"name" if command == "join" else "target": "Rowena"}
    await table.player(command, counters=f"torches {given}", **who)
    assert f"torches {left}" in (await table.player.press(table.board, "Act")).text


_HEALER = {
    "attacks": "Heal, heal, 70, costs slot6; "
    "Cure, heal, 1d8, costs slot1; Wind, heal, 9, self, 1/day",
    "counters": "slot1 4/long rest, slot6 1/long rest",
}


@pytest.mark.parametrize(
    ("amount", "used"),
    [
        ("2d4 potion of healing", {}),
        ("8 wind", {"wind": 1}),
        ("5 cure # 1st level", {"slot1": 1}),
        ("2 wind # no cure", {"wind": 1}),
    ],
)
async def test_healing_spends_the_action_whose_whole_name_it_has(duel, amount, used):  # noqa: F811
    await duel.player("edit", target="Rowena", **_HEALER)
    await duel.player("heal", target="Rowena", amount=amount)
    assert duel.member("Rowena").used == used


@pytest.mark.parametrize("amount", ["2d8 cure slot2", "cure slot2", "9 cure at 2nd level"])
async def test_healing_from_a_higher_slot_is_never_free(duel, amount):  # noqa: F811
    await duel.player("edit", target="Rowena", **_HEALER)
    assert "higher slot" in (await duel.player("heal", target="Aldo", amount=amount)).refused


async def test_of_two_healers_it_is_one_who_can(duel):  # noqa: F811
    for name in "Cid", "Cy", "Cal":
        await duel.player("join", name=name, hp="9", attacks="Cure, heal, 1d8, 1/day")
    await duel.referee("status", target="Cid", state="killed")
    for _ in range(2):
        await duel.player("heal", target="Aldo", amount="3 cure")
    assert [bool(duel.member(name).used) for name in ("Cid", "Cy", "Cal")] == [False, True, True]


@pytest.mark.parametrize("command", ["heal", "damage"])
async def test_a_comment_on_an_amount_is_told(duel, command):  # noqa: F811
    assert "“rockfall”" in (await duel.referee(command, target="Aldo", amount="3 # rockfall")).text


async def test_a_bare_number_of_slots_is_how_many_are_left(duel):  # noqa: F811
    await duel.player("edit", target="Rowena", **_HEALER)
    told = await duel.player("edit", target="Rowena", counters="slot1 1")
    rowena = duel.member("Rowena")
    assert (rowena.used, str(rowena.stats.counters[0])) == ({"slot1": 3}, "slot1 4/long rest")
    assert "Kept" not in told.text
    assert "4/long rest" in (await duel.player("edit", target="Rowena", counters="slot1 5")).refused


@pytest.mark.parametrize(("typed", "left"), [({}, "3/5"), ({"counters": "arrows 30"}, "30/30")])
async def test_leaving_and_joining_again_refills_nothing(duel, typed, left):  # noqa: F811
    bow = "Bow, auto, 1, costs 2 arrows"
    await duel.player("join", name="Cat", hp="9", attacks=bow, counters="arrows 20")
    await duel.referee("edit", target="Cat", counters="arrows 5")
    await duel.player("attack", target="Goblin 1", attacker="Cat")
    await duel.player("remove", target="Rowena, Cat")
    await duel.player("join", name="Cat", **typed)
    assert f"arrows {left}" in (await duel.player.press(duel.board, "Act")).text


async def test_a_potion_is_spent_for_one_who_is_down_and_by_a_saved_roll(duel):  # noqa: F811
    await duel.player("edit", target="Rowena", attacks="Potion, heal, 2d4, 3 uses")
    await duel.player("saved add", name="potion", dice="2d4")
    await duel.referee("damage", target="Rowena", amount="30")
    assert "2 left" in (await duel.player("heal", target="Rowena", amount="potion+2")).text


async def test_an_actions_uses_are_counted_under_its_name(duel):  # noqa: F811
    await duel.player("edit", target="Rowena", attacks="Touch, heal, 2d4, 3/day")
    await duel.player("edit", target="Rowena", counters="Touch 1")
    assert (duel.member("Rowena").used, duel.member("Rowena").stats.counters) == ({"touch": 2}, ())
    await duel.player("edit", target="Rowena", counters="Touch 3/day")
    await duel.referee("encounter end")
    assert not (await duel.player.press(duel.board, "Sheet")).refused
