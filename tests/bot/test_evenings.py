"""Whole evenings, set-up included. The siege is in test_whole_siege.py."""

import re

import pytest

from rules.encounter.state import Status
from tests.bot.evening import Evening
from tests.bot.table import labels, menu_of, menus
from tests.scripted import seeded

KILLED = Status.KILLED

DELVERS = {
    "Brannoc": """Name: Brannoc
        Class: Fighter  Level: 2
        STR 16 INT 8 WIS 10 DEX 11 CON 13 CHA 9
        HP: 13  AC: 2  THAC0: 19
        Saves: D12 W13 P14 B15 S16
        Weapons: sword (1d8)
        Equipment: plate mail, shield, 6 torches, rope""",
    "Ilyra": """Ilyra, Elf 2
        STR 12 INT 15 WIS 9 DEX 14 CON 10 CHA 11
        HP 9
        AC 4
        THAC0 19
        Saves: Death 12, Wands 13, Paralysis 13, Breath 15, Spells 15
        Weapons: longbow 1d6, sword 1d8
        Spells: Sleep, Read Magic""",
    "Odo": """Name: Odo
        Class: Cleric
        Level: 2
        STR 12, INT 10, WIS 15, DEX 9, CON 12, CHA 12
        Hit points: 10
        Armour class: 3
        THAC0: 19
        Saves: D11 W12 P14 B16 S15
        Weapon: Mace 1d6
        Actions: Cure Light Wounds, heal, 1d6+1, 1/day""",
    "Wren": """Name: Wren
        Class: Thief   Level: 2
        STR 9 INT 12 WIS 8 DEX 16 CON 11 CHA 13
        HP: 7   AC: 5   THAC0: 19
        Saves: D13 W14 P13 B16 S15
        Climb 88%, Find traps 15%, Hear noise 1-2
        Weapons: short bow (1d6), dagger (1d4)
        Torches: 6""",
}
RETAINERS = """/add 1 Hob, 1 Tam side:Party hp:5 ac:6 morale:8 attacks:Spear, THAC0 19, 1d6
    saves:D12 W13 P14 B15 S16"""
WANDERERS = "1-2 2d4 Goblins\n3 2d4 Orcs\n4-5 3d4 Kobolds\n6 1d4+1 Hobgoblins"
HEROES = {
    "Rowena": """Name: Rowena
        ST 13  DX 12  IQ 9  EN 10
        Armor: leather (AR 1)
        Skills: Climb (DX) +1
        Weapons: broadsword 2d6""",
    "Aldo the Quick": """**Aldo the Quick**
        ST: 10
        DX: 13
        IQ: 10
        AR: -1
        Weapons: Short bow (1d6+1), Dagger (1d6-1)""",
    "Brom": """Name: Brom
        ST 14, DX 11, IQ 8, AR 2
        Attacks: Battle axe, 3/11, 3d6""",
    "Mira": """Name: Mira
        ST 11 | DX 12 | IQ 12
        Weapon: Spear 1d6+2""",
}


class Game(Evening):
    """People who go only by the messages and the buttons before them."""

    def __init__(self, table, sheets, seed):
        super().__init__(table)
        table.dice.otherwise = seeded(seed)
        people = [table.player, table.other, table.bystander, table.seat("fourth")]
        self.sheets, self.players = sheets, dict(zip(sheets, people, strict=True))
        self.told = ""

    def heard(self, answer):
        self.told += f"{answer.public_text}\n"
        return super().heard(answer)

    @property
    def controls(self):
        """The newest message that has the buttons of the go."""
        shown = (m for m in reversed(self.table.posted) if not m.ephemeral)
        return next(m for m in shown if "Referee" in labels(m))

    def line_of(self, name):
        return next((x for x in self.table.board_text.splitlines() if f" {name} ·" in x), "")

    def is_able(self, name):
        return not re.search("down|paralyzed", self.line_of(name))

    async def open(self, game):
        await self.type(self.referee, f"/encounter start game:{game}")
        for name, player in self.players.items():
            form = await self.press(player, "Paste a sheet")
            preview = (await self.fill(player, form, self.sheets[name])).message
            # The first answer to each question, and then Save and join.
            while labels(preview):
                preview = (await self.press(player, labels(preview)[0], preview)).messages[0]

    async def take_a_go(self):
        """Make the next usual attack, or else do what is left to the referee."""
        on = self.controls
        if usual := next((x for x in labels(on) if x.endswith(", done")), None):
            named = (name for name in self.players if usual.startswith(name.split()[0][:8]))
            name = next(named, None) or next(filter(self.is_able, self.players))
            return await self.press(self.players[name], usual, on)
        moves = ("Run", "Next", "End round", "End turn", "Roll initiative")
        label = next(x for move in moves for x in labels(on) if x.startswith(move))
        return await self.press(self.referee, label, on)

    async def fight(self, before_a_go=None, after_a_go=None):
        while "End fight" not in labels(self.controls):
            if not (before_a_go and await before_a_go()):
                answer = await self.take_a_go()
                if after_a_go:
                    await after_a_go(answer)
        return await self.press(self.referee, "End fight", self.controls)


class Delve(Game):
    has_slept = has_cured = False

    async def play(self):
        """Twelve turns. The first band to come is fought, and the party hides from any other."""
        referee = self.referee
        await self.open("B/X")
        await self.type(referee, RETAINERS)
        await self.press(referee, "Explore")
        await self.fill(referee, await self.type(referee, "/table add wandering"), WANDERERS)
        await self.type(referee, "/party wandering table:wandering")
        has_met = False
        for turn in range(1, 13):
            await self.keep_a_light()
            passed = await self.press(referee, "Next: 10 minutes")
            band = next((m for m in passed.private if "Add to fight" in labels(m)), None)
            if not has_met and (band or turn == 8):
                band = band or (await self.type(referee, "/roll wandering")).message
                await self.press(referee, "Add to fight", band)
                has_met = await self.fight(before_a_go=self.cast_sleep)
                await self.cure()
            if turn == 10:
                await self.type(referee, "/add 3 Ghouls")
                await self.press(referee, "Start fight")
                await self.fight()
                await self.cure()
        await self.fill(referee, await self.press(referee, "XP"), "600")

    async def keep_a_light(self):
        bearer = next(filter(self.is_able, ("Wren", "Brannoc")), None)
        if bearer and "Torch" not in self.table.board_text:
            sheet = await self.press(self.players[bearer], "Sheet")
            await self.press(self.players[bearer], "Light a torch", sheet.message)

    async def cast_sleep(self):
        on, elf = self.controls, self.players["Ilyra"]
        if self.has_slept or not any(x.startswith("Ilyra") for x in labels(on)) or not menus(on):
            return False
        panel = (await self.press(elf, "Act, done", on)).message
        foes = ["All foes"] if "All foes" in menu_of(panel, 1) else menu_of(on)
        await self.choose(elf, panel, *foes, menu=1)
        await self.press(elf, "Sleep", panel)
        self.has_slept = True
        return True

    async def cure(self):
        hurt = [name for name in self.players if "▱▱▱" in self.line_of(name)]
        if hurt and self.is_able("Odo") and not self.has_cured:
            self.has_cured = await self.act(self.players["Odo"], "Cure Light Wounds", hurt[0])


class Adventure(Game):
    has_cornered = False

    async def play(self):
        referee = self.referee
        await self.open("H&OW")
        await self.type(referee, "/add 4 Goblins, Hobgoblin")
        await self.fight(after_a_go=self.corner)
        await self.type(referee, "/encounter start method:chart")
        await self.type(referee, "/add 3 Wolves")
        await self.fight(after_a_go=self.corner)
        if "▱▱▱" in self.table.board_text:
            await self.press(referee, "Long rest", (await self.press(referee, "Rest")).message)
        await self.type(referee, "/add 2 Bandits, Orc")
        await self.press(referee, "Start fight")
        await self.fight(after_a_go=self.corner)

    async def corner(self, answer):
        """The first to flee runs into a dead end."""
        if not self.has_cornered and "Cornered" in labels(answer.message):
            self.has_cornered = asked = await self.press(self.referee, "Cornered", answer.message)
            if asked.private:
                await self.choose(self.referee, asked.message, next(iter(menu_of(asked.message))))


async def test_twelve_turns_in_a_dungeon(table):
    delve = Delve(table, DELVERS, seed=9)
    await delve.play()
    for news in (
        # Sleepers count as beaten for XP: 3 goblins at 5.
        "**Asleep, for 120 minutes or until damaged:** Goblin 1-3",
        "Helpless: Goblin 1-3",
        "**15 XP**: 2 each for 4 characters, and 1 each for 2 retainers",
        "**Not of a kind to be paralyzed:** Ilyra",
        "**75 XP**: 12 each for 4 characters, and 6 each for 2 retainers",
    ):
        assert news in delve.told
    assert "Paralyzed" in delve.told.title() and "The book limits this" not in delve.told
    assert not table.member("Ilyra").effects and delve.told.count("Torch ends") == 2
    assert "2 hours gone · ⭐ 690 XP" in table.board_text
    assert "torches 4/6" in table.board_text
    assert delve.counts == {"typed": 6, "forms": 6, "taps": 55}
    assert delve.messages == {"public": 26, "private": 18}


async def test_three_fights_of_heroes_and_other_worlds(table):
    adventure = Adventure(table, HEROES, seed=21)
    await adventure.play()
    for news in (
        "**Flees:** Goblin 2 (5+2+1 = 8), Goblin 3 (1+3+5 = 9), over 7",
        "**Fights on:** Goblin 4 (4+1+2 = 7), within 7",
        "Surrenders: Goblin 2",
        "**Hesitates, makes no attack:** Wolf 2 (4+3 → 8)",
        "**Flees:** Wolf 3 (5+5 → 11)",
        "Killed: Bandit 1, Bandit 2, Orc",
    ):
        assert news in adventure.told
    assert table.member("Rowena").stats.armor == 1
    assert adventure.counts == {"typed": 5, "forms": 4, "taps": 39}
    assert adventure.messages == {"public": 18, "private": 12}


async def old_school(table, foes):
    await table.referee("encounter start", game="B/X", initiative=False)
    sword = "Two-handed sword, THAC0 19, 1d10"
    await table.player("join", name="Fen", hp="20", ac="9", saves="paralysis 14", attacks=sword)
    await table.other("join", name="Brand", hp="9")
    await table.referee("add", name=foes)


async def test_a_second_paralysis_does_not_cut_the_first_short(table):
    await old_school(table, "Ghoul")
    claw = {"target": "Fen", "attacker": "Ghoul", "using": "Claw"}
    await table.referee("attack", **claw, faces=[15, 1, 5, 6, 1])
    await table.referee("attack", **claw, faces=[1, 1, 1, 1])
    assert "paralyzed (110 minutes)" in table.board_text
    await table.referee("effect", target="Fen", name="paralyzed", until="2 turns")
    assert "paralyzed (20 minutes)" in table.board_text


async def test_the_usual_attack_spares_a_sleeper_and_names_its_target_whole(table):
    await old_school(table, "Goblin, Hobgoblin")
    await table.referee("effect", target="Goblin", name="Sleep")
    assert "Fen: Two-handed swo… → Hobgoblin, done" in labels(table.board)


@pytest.fixture
def evening(table):
    return Evening(table)


@pytest.fixture
def players(table):
    return [table.player, table.other, table.bystander, table.seat("fourth"), table.seat("fifth")]


async def test_five_against_a_dozen_in_fifth_edition(evening, players):
    referee, (mira, *fighters) = evening.referee, players
    evening.load_dice(d20=13, d8=5, d6=3)
    await evening.type(referee, "/encounter start game:5e")
    wizard = "Fire Bolt, +7, 2d10 fire\nFireball, dex 16, 8d6 fire"
    await evening.join(mira, name="Mira", hp="27", ac="12", initiative="+9", attacks=wizard)
    for player, name, bonus in zip(
        fighters, ("Aldo", "Brom", "Rowena", "Sable"), "8765", strict=True
    ):
        sword = "Longsword, +7, 1d8+6 slashing"
        await evening.join(
            player, name=name, hp="44", ac="17", initiative=f"+{bonus}", attacks=sword
        )
    await evening.type(referee, "/add 8 Goblins, 3 Hobgoblins, Ogre")
    await evening.press(referee, "Next: Mira")

    goblins = [f"Goblin {number}" for number in range(1, 9)]
    await evening.act(mira, "Fireball", *goblins[:5], "Ogre")
    assert evening.hp(*goblins, "Ogre") == [0] * 5 + [7] * 3 + [59 - 24]
    await evening.press(mira, "Next: Aldo")
    turns = zip(fighters, ("Brom", "Rowena", "Sable", "Goblin ×3"), strict=True)
    for (player, after), foe in zip(
        turns, ("Hobgoblin 1", "Hobgoblin 2", "Ogre", "Ogre"), strict=True
    ):
        await evening.act(player, "Longsword", foe)
        await evening.press(player, f"Next: {after}")
    await evening.act(referee, "Scimitar", "Aldo", "Brom")
    await evening.press(referee, "Next: Hobgoblin 3")
    await evening.act(referee, "Longsword", "Mira")
    await evening.press(referee, "Next: Ogre")
    await evening.act(referee, "Greatclub", "Sable")
    # The hobgoblin has an ally near, so Martial Advantage adds 6.
    assert evening.hp("Mira", "Aldo", "Brom", "Sable") == [27 - 12, 44 - 5 - 5, 44 - 5, 44 - 14]

    await evening.press(referee, "End round 1")
    await evening.act(mira, "Fireball", *goblins[5:], "Hobgoblin 3", "Ogre")
    assert list(evening.statuses().values()) == [KILLED] * 12
    summary = await evening.press(referee, "End fight")
    # 8 × 50 + 3 × 100 + 450
    assert "1,150 XP**: 230 each" in summary.public_text
    assert evening.counts == {"typed": 2, "forms": 5, "taps": 61}


async def test_a_roll_by_thac0_says_what_it_needed(table):
    await old_school(table, "Ogre")
    blow = await table.referee(
        "attack", target="Fen", attacker="Ogre", using="Club, THAC0 15, 1", faces=[7]
    )
    assert "hits Fen" in blow.title and "needed 6" in blow.text


async def test_the_second_blow_of_the_hasted_goes_to_the_next_foe(table):
    await old_school(table, "2 Kobolds")
    await table.referee("effect", target="Fen", name="Haste")
    usual = next(x for x in labels(table.board) if x.startswith("Fen"))
    assert "2 killed" in (await table.player.press(table.board, usual, [19, 9, 19, 9])).text
