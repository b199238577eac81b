"""An evening of 5e with unforced dice, played by people who go by what the bot shows."""

import re

from tests.bot.evening import Evening
from tests.bot.table import labels, menu_of, menus, text_of
from tests.scripted import seeded

SHEETS = {
    "Brom": """
Brom
Dwarf Fighter 5 (Champion)
AC 18 (chain mail, shield)
HP 49
Speed 25 ft
Initiative +1
STR 18 (+4) DEX 12 (+1) CON 16 (+3) INT 8 (-1) WIS 12 (+1) CHA 10 (+0)
Saving Throws: Str +7, Con +6
Skills: Athletics +7, Perception +4, Intimidation +3, Survival +4
Hit Dice: 5d10
Attacks:
Battleaxe +7 to hit, 1d8+6 slashing
Handaxe +7 to hit, 1d6+4 slashing, range 20/60
Features: Extra Attack, Second Wind, Action Surge, Improved Critical
""",
    "Mira": """
Name: Mira
Class: Wizard 5
Race: High Elf
AC: 12
HP: 32
Str 8, Dex 14, Con 14, Int 18, Wis 12, Cha 10
Saves: Int +7, Wis +4
Skills: Arcana +7, History +7, Investigation +7, Perception +4
Spell save DC: 15
Spell attack: +7
Spell slots: 4/3/2
Attacks:
Fire Bolt +7, 2d10 fire
Dagger +5, 1d4+2 piercing
Spells:
Fireball: DC 15 Dex save, 8d6 fire, half on a success (3rd level)
Magic Missile: 3d4+3 force (1st level)
Shield, Mage Armor, Misty Step, Detect Magic
""",
    "Aldo": """
Name: Aldo
Human Cleric 5 (Life)
Armor Class: 18
Hit Points: 38
STR 14 DEX 10 CON 14 INT 10 WIS 18 CHA 12
Saving throws: Wisdom +7, Charisma +4
Skills: Insight +7, Medicine +7, Religion +3, Persuasion +4
Spell save DC 15, spell attack +7
Slots: 1st 4, 2nd 3, 3rd 2
Weapons: Mace +5 (1d6+2 bludgeoning)
Cantrips: Sacred Flame (DC 15 Dex, 2d8 radiant), Guidance
Spells: Bless, Cure Wounds (1d8+7), Healing Word (1d4+7), Hold Person, Spiritual Weapon
""",
    "Sable": """
**Sable** - Halfling Rogue 5
**AC** 16 | **HP** 38 | **Init** +4
STR 8 | DEX 18 | CON 14 | INT 12 | WIS 12 | CHA 13
**Saves** Dex +7, Int +4
**Skills** Stealth +10, Perception +7, Acrobatics +7, Sleight of Hand +7, Deception +4
**Attacks**
- Rapier: +7 to hit, 1d8+4 piercing
- Shortbow: +7 to hit, 1d6+4 piercing (80/320)
- Sneak Attack: 3d6
**Features** Cunning Action, Uncanny Dodge, Lucky
""",
}


class Session(Evening):
    """People who read the board and the messages, and never the state."""

    def __init__(self, table, seed):
        super().__init__(table)
        table.dice.otherwise = seeded(seed)
        people = table.player, table.other, table.bystander, table.seat("fourth")
        self.players = dict(zip(SHEETS, people, strict=True))

    @property
    def public(self):
        return [each for each in self.table.posted if not each.ephemeral]

    @property
    def story(self):
        return "\n".join(map(text_of, self.public))

    @property
    def health(self):
        return {name: int(hp) for name, hp in re.findall(r"(\w+)\W+ (\d+)/\d+", self.lines("[▰▱]"))}

    def told_in_order(self, *phrases):
        return re.search(".*?".join(map(re.escape, phrases)), self.story, re.DOTALL)

    def lines(self, pattern):
        return "\n".join(x for x in self.table.board_text.splitlines() if re.search(pattern, x))

    def offered(self, pattern, on=None):
        """Return a button of the board, or of a message."""
        return next((x for x in labels(on or self.table.board) if re.search(pattern, x)), None)

    async def tap(self, person, pattern):
        return await self.press(person, self.offered(pattern))

    async def bring(self, name):
        player = self.players[name]
        shown = await self.fill(player, await self.type(player, "/character import"), SHEETS[name])
        await self.press(player, "Save and join", shown.message)

    async def all_check(self, what):
        card = (await self.type(self.referee, f"/check {what}")).message
        for name, player in self.players.items():
            if name in text_of(card).partition("Waiting for")[2]:
                await self.press(player, "Roll", card)

    async def one_checks(self, name, skill):
        living = (each for each in (name, *self.players) if each in self.health)
        player = self.players[next(living)]
        sheet = (await self.tap(player, "Sheet")).message
        await self.choose(player, sheet, next(x for x in menu_of(sheet) if skill in x))

    async def use(self, name, action, pick=lambda names: []):
        """Take a go from Act. `pick` chooses among the targets that it offers."""
        player = self.players[name]
        panel = (
            await self.tap(player, "^Act, done$" if self.offered("^Act, done") else "^Act$")
        ).message
        last = len(menus(panel)) - 1
        if targets := pick(list(menu_of(panel, last))):
            await self.choose(player, panel, *targets, menu=last)
        await self.press(player, action, panel)
        if "Done" in labels(panel) and not self.offered("End fight"):
            await self.press(player, "Done", panel)

    async def go(self, name, plans):
        player = self.players[name]
        if self.offered("Death save"):
            await self.tap(player, "Death save")
        elif name == "Aldo" and self.fallen and self.can_heal:
            await self.use(name, "Healing Word", lambda _: self.fallen[:1])
        elif name == "Mira" and self.lines("Troll.*may get up"):
            await self.use(name, "Fire Bolt", lambda _: ["Troll"])
        elif plans.get(name):
            await self.use(name, *plans[name].pop(0))
        elif name == "Brom" and self.health[name] < 20 and "Brom uses Second" not in self.story:
            await self.use(name, "Second Wind (self)")
        else:
            await self.tap(player, ", done$" if self.offered(", done$") else "^Next|^End round")

    @property
    def fallen(self):
        return [each for each in self.players if each in self.lines(r"\*down\*")]

    @property
    def can_heal(self):
        return self.health.get("Aldo") and not re.search(
            r"Aldo [^\n]*\n(?:.*\n){0,2}🔋 slot1: 0", self.story
        )

    def is_there(self, name):
        return True

    async def react(self):
        blow = self.public[-1]
        for pattern, name in (("Sneak", "Sable"), ("Uncanny", "Sable"), ("^Shield", "Mira")):
            if self.is_there(name) and (label := self.offered(pattern, blow)):
                await self.press(self.players[name], label, blow)

    async def fight(self, band, **plans):
        await self.type(self.referee, f"/add {band}")
        await self.tap(self.referee, self.offered("^Start fight|^Run") or "^Next")
        for _ in range(100):
            await self.react()
            if self.offered("End fight"):
                return await self.tap(self.referee, "End fight")
            if name := next((each for each in self.players if each in self.lines("▶️")), None):
                await self.go(name, plans)
            else:
                await self.tap(self.referee, "^Run" if self.offered("^Run") else "^Next|^End round")
        raise AssertionError("The fight has no end.")

    async def tend_the_dying(self):
        while self.offered("Next round"):
            if self.can_heal:
                await self.use("Aldo", "Cure Wounds", lambda _: self.fallen[:1])
            else:
                await self.tap(self.referee, "Next round")

    async def rest(self):
        """Each spends hit dice until they are within about a die of full."""
        asked = await self.tap(self.referee, "Rest")
        await self.press(self.referee, "Short rest", asked.message)
        for name, most in (("Brom", 49), ("Mira", 32), ("Aldo", 38), ("Sable", 38)):
            while most - self.health.get(name, most) >= 8:
                card = self.public[-1]
                if not (label := self.offered(rf"{name}: \d", card) or self.offered(name, card)):
                    break
                await self.press(self.players[name], label, card)


def foes(names):
    return [each for each in names if each not in (*SHEETS, "All foes")]


async def play(evening):
    await evening.type(evening.referee, "/encounter start game:5e")
    for name in SHEETS:
        await evening.bring(name)
    await evening.all_check("perception dc:13")
    for name, skill in (("Brom", "Survival"), ("Sable", "Stealth"), ("Aldo", "Persuasion")):
        await evening.one_checks(name, skill)
    await evening.all_check("dex save dc:14 damage:2d6 fire")
    await evening.fight(
        "Bandit Captain, 2 Thugs, 4 Bandits",
        Mira=[("Fireball", lambda names: foes(names)[-4:])],
        Aldo=[("Hold Person", lambda names: foes(names)[:1])],
    )
    await evening.tend_the_dying()
    for name, skill in (("Mira", "Investigation"), ("Aldo", "Insight"), ("Brom", "Athletics")):
        await evening.one_checks(name, skill)
    await evening.rest()
    await evening.one_checks("Mira", "Arcana")
    await evening.all_check("stealth dc:12")
    await evening.fight(
        "Troll, Ogre",
        Mira=[("Fireball", foes)],
        Aldo=[("Bless", lambda names: [each for each in names if each in SHEETS][:3])],
    )


async def test_an_evening_of_fifth_edition(table):
    evening = Session(table, seed=1)
    await play(evening)
    assert evening.told_in_order(
        "Mira uses Fireball (dex 15): 3 of 4 fail to save, 4 killed · 1 flees",
        "Aldo uses Hold Person",
        "750 XP",
        "Short rest",
        "Brom heals 10",
        "Bless from Aldo",
        "Takes 23 and is down:** Mira",
        "Death save: Mira ([6] + 2 Bless = 8",
        "Heals 8 and is back up:** Mira",
        "Heals and is back up:** Troll",
        "Troll, who takes 13 and is down",
        "Killed:** Troll",
        "2,250 XP",
    )
    assert evening.health == {"Brom": 12, "Mira": 8, "Aldo": 36, "Sable": 33}
    assert evening.counts == {"typed": 10, "forms": 4, "taps": 95}
    assert (len(table.posted), len(evening.public)) == (65, 42)
