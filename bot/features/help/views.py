"""/help. The rule tables are drawn from the data that the rules use."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from bot.discord.reply import Button, Card, Reply
from bot.discord.text import percent, signed
from bot.features.help import buttons
from bot.table.views.morale import REACTIONS, row_words
from bot.table.views.siege import FACTOR_NAMES, HOW_IT_CHARGES
from rules.game_rolls import GAME_ROLLS
from rules.games import GameKey, game_of
from rules.morale import (
    BEHAVIORS,
    CHART,
    CORNERED_D6,
    HEAVY_DAMAGE,
    RULES,
    Conditions,
    Rating,
    RuleKey,
    stands,
)
from rules.siege import FACTORS, Factor

NOTATION = {
    "Dice": ["3d6+2", "d%", "4dF", "d66", "(1d4)d6"],
    "Keep and drop": ["4d6kh3", "4d6dl1", "1d20+5 adv"],
    "Explode": ["3d6!", "3d6!>=5", "3d6xo", "3d6!!", "3d6!p"],
    "Reroll once, or until clear": ["2d6ro<=2", "2d6rr1"],
    "Clamp each die": ["4d6min2"],
    "Count successes": ["5d10>=8", "5d10t8f1"],
    "Pass or fail": ["1d20+5>=15", "1d20+5 dc 15", "3/12"],
    "Groups and functions": ["{1d8!, 1d6!}kh1", "max(1, 1d4-1)"],
    "As books print them": ["7 (2d6)", "8d6 half", "1d6 × 10gp"],
    "Repeat": ["6x 4d6kh3", "1d20+5; 2d6+3"],
    "Labels": ["1d8[slashing]+2d6[fire]", "1d20 # stealth", "Stealth: 1d20"],
}

_START = """\
Five commands run an evening. Buttons on the board do the rest.

**/roll**
`/roll dice:1d20+5` rolls, anywhere.

**/encounter start**
If a fight is running here, `/encounter end` it first.
`/encounter start game:5e` posts a board, and makes you the referee.

**/add**
`/add name:2d4 Goblins, Ogre` brings in monsters, with their stats from the bestiary.

**/join**, or **Join** on the board
`/join name:Aldo hp:12 ac:16 attacks:Sword, +5, 1d8+3` adds your character, who is remembered.
`/character import` reads their sheet instead.

**/attack**, or **Act** on the board
`/attack target:Goblin 2 attacker:Aldo` rolls to hit, deals the damage and tests the monsters' \
morale. A player with one character can leave out `attacker`."""

_FOR_A_PLAYER = """\
**/join**, or **Join** on the board
`/join name:Aldo hp:12 {sheet}` adds your character, who is remembered. `/character import` \
reads their sheet instead.

**Your go**
The message that pings you has your usual attack. One tap makes it and ends your go, and its menu \
does the same on another target. **Done** ends your go without it.

**Act**, or **/attack**
For all else: your other actions, Adv and Dis, a line in your own words, and what you have missed.

**/roll**
`/roll dice:{roll}` rolls anything, anywhere."""

_FOR_A_REFEREE = """\
**/add**
`/add name:{foes}` brings in monsters. Players press **Join**.

**Run**
Plays all of yours who are up, and passes the go on. **Plan** shows and changes what they do. \
After **Auto-run**, they take each go by themselves.

**Referee**
Opens your private panel, which follows the fight: exact numbers, the hidden, and all that waits \
for you. **Undo** takes back any step.

**/encounter edit**
`/encounter edit nudge:12 hours` pings whoever is awaited, for play by post.

**/encounter end**
Gives a summary and the XP. The party comes to the next fight."""

_BESTIARY_BAND = "2d4 Goblins, Ogre"
# By game: a character's stats, some foes, and a roll.
_EXAMPLES = {
    None: ("armor:1 attacks:Sword, 3/12, 2d6+1", _BESTIARY_BAND, "3/12"),
    GameKey.BASIC: ("ac:4 attacks:Sword, THAC0 19, 1d8", _BESTIARY_BAND, "1d20+1"),
    GameKey.SECOND: (
        "ac:4 attacks:Sword, THAC0 18, 1d8",
        "6 Orcs hp:1d8 ac:6 morale:2e 11 attacks:Axe, THAC0 19, 1d8",
        "1d20<=14",
    ),
    GameKey.FIFTH: ("ac:16 attacks:Sword, +5, 1d8+3", _BESTIARY_BAND, "1d20+5 adv"),
}

_FIGHTS = """\
On the board, **Run** plays the monsters who are up, **Next** or **End turn** moves play on, \
**Undo** takes back a step, and \
**Referee** opens a private panel.

`/damage target:Goblin 1-2, Ogre amount:1d6+2` hurts them without a roll to hit. A target can \
also be a plural, a side, or `fleeing`.
`/heal target:Ogre amount:full` heals, by dice, a number or in full.
`/effect target:Rowena name:Poisoned turns:3` counts a condition down on the board.
`/add name:Wolf hidden:True` keeps a creature from the players until it attacks or is revealed.
`/encounter end` gives a summary and the XP. The party and its wounds come to the next fight."""

_PARTY = """\
**Explore** or `/encounter end` leaves the party on the board. **Next** is then ten minutes, \
**Sheet** has a player's checks, counters and torch, and **Check** calls for a roll.

`/edit target:Rowena checks:perception +5, climb 87% counters:arrows 20, hit dice 3d10+2` fills in \
a sheet.
`/check what:perception dc:13 show:blind` has each player press **Roll**, for referees to see.
`/rest kind:long` heals and restores as the table's game says.
`/party xp amount:300` adds to the running XP, and `/party wandering` rolls for monsters in secret.
A player can roll from the sheet too: give `/roll` a name, such as `perception adv`."""

_ATTACKS = """\
An attack is a name, how it lands, and its damage:
- `Sword, +5, 1d8+3` adds 5 to a d20, against AC.
- `Sword, THAC0 19, 1d8` goes against descending AC.
- `Sword, 3/12, 2d6` hits on 12 or less on 3d6.
- `Fireball, dex 14, 8d6 fire` makes each target save, for half.

`/edit target:Rowena attacks:Sword, +5, 1d8+3; Bow, +4, 1d6+2` gives her two, the sword first.
`/attack target:Hobgoblin attacker:Rowena using:Bow modifier:adv` shoots with advantage.
`/attack target:Party attacker:Goblins` has every goblin that still fights attack.
`/damage target:Goblins amount:8d6 fire save:dex 14` rolls once, and each goblin saves.

If a target has no AC or no such save, buttons ask how the blow went."""

_BESTIARY = """\
`/add` looks in your own bestiary, and then in the one built in for the table's game: the 5e \
SRD, Basic Fantasy for B/X, or a few examples.

`/bestiary show name:Goblin` shows an entry, only to you.
`/bestiary save name:Marsh Lurker hp:2d6 morale:Territorial` keeps one of your own.
`/bestiary import` takes pasted stat blocks or, with `file`, a spreadsheet. It shows you what it \
read before anything is saved."""

_SHOW = """\
`/roll dice:1d20 show:me` is for your eyes, until you press **Reveal**. With `show:referee` the \
referees see it too, and with `show:blind` only they do.
`/odds dice:2d6 target:8` gives the exact chance of 8 or more.
`/saved add name:sword dice:1d8+3` names a roll, so that `sword+2` works too."""

_TABLES = """\
`/table add name:wandering` takes rows such as `2-5 [[2d4]] Goblins`, or a plain list. Then use \
`/roll dice:wandering+1`.

Rolls also work inside a sentence: `Aldo swings [[1d20+3]]`."""

_PRIVACY = """\
Mettle reads a message only if you use **Import** on it. It keeps:
- your saved rolls, tables, bestiary and characters, until you remove them
- each channel's running encounter and its parties, with the Discord IDs of those in it, until the \
channel is deleted, or until 14 days after Mettle leaves the server
- private results and long rolls, for {days} days, so that their buttons work

All of it is in one file on the machine that hosts this bot. `/forget` deletes what is stored \
about you."""


class Seat(NamedTuple):
    """Where the reader sits, in a channel that has a table."""

    game: GameKey | None
    referee: bool


def _at_this_table(seat: Seat) -> str:
    game, (sheet, foes, roll) = game_of(seat.game), _EXAMPLES.get(seat.game, _EXAMPLES[None])
    page = _FOR_A_REFEREE if seat.referee else _FOR_A_PLAYER
    morale = f"\n\n**Morale here:** {_RULES[game.morale]}" * seat.referee
    return page.format(sheet=sheet, foes=foes, roll=roll) + morale


def _start(command_ids: Mapping[str, int], seat: Seat | None) -> tuple[str, str]:
    def mention(bold: re.Match[str]) -> str:
        id = command_ids.get(bold[1].partition(" ")[0])
        return f"</{bold[1]}:{id}>" if id else bold[0]

    title, page = "Getting started", _START
    if seat:
        game = game_of(seat.game).name if seat.game else "a fight"
        title, page = f"{'Refereeing' if seat.referee else 'Playing'} {game}", _at_this_table(seat)
    return title, re.sub(r"\*\*/([a-z ]+)\*\*", mention, page)


def _dice() -> str:
    lines = [f"**{use}:** " + ", ".join(f"`{x}`" for x in rolls) for use, rolls in NOTATION.items()]
    return "\n".join([*lines, "", _SHOW])


def _game_rolls() -> str:
    lines = [
        f"**{game.TITLE}:** " + ", ".join(f"`{each}`" for each in game.EXAMPLES)
        for game in GAME_ROLLS
    ]
    return "\n".join(["These work in `/roll`, `/odds` and `/saved`.", *lines, "", _TABLES])


_RULES = {
    RuleKey.FLIGHT: f"Each creature tests when one of its side is killed, when it takes "
    f"{HEAVY_DAMAGE} damage in one turn, or when the referee calls for it.",
    RuleKey.BASIC: "Each group rolls 2d6, and flees on a total over its score. It tests on the "
    "side's first death and when half of the side has fallen. 2 always fails, 12 never tests, and "
    "after 2 passes a group tests no more.",
    RuleKey.SECOND: "Each group rolls 2d10, and holds at or under its rating. It tests when a "
    "quarter of the side has fallen, when half has, on each death after that, and when a leader "
    "falls or flees.",
    RuleKey.FIFTH: "d20 plus the Wisdom save bonus, and 10 or more holds. A creature tests alone "
    "when it first falls to half its hit points. Each group tests when the side is halved while "
    "the other sides have lost nobody, and when a leader falls or flees.",
    RuleKey.FEARLESS: "Never tests.",
}


def _morale() -> str:
    lines = [_RULES[RuleKey.FLIGHT], "", "**The test:** 3d6, and over the number it flees."]
    d6 = "d6: " + ", ".join(
        f"{row_words(row)} {REACTIONS[row.reaction].title.lower()}" for row in CORNERED_D6
    )
    for name, behavior in BEHAVIORS.items():
        holds = percent(stands(Rating(RuleKey.FLIGHT, behavior.number, name), Conditions()))
        label = REACTIONS[behavior.cornered].label
        cornered = label[0].lower() + label[1:] if behavior.cornered else d6
        lines.append(
            f"- **{name}** {behavior.number}, holds {holds}. "
            f"Chart {signed(behavior.chart_modifier)}. "
            f"Cornered: {cornered}."
        )
    lines += ["", "**The chart:** 2d6 plus the chart modifier."]
    lines += [f"- **{row_words(row)}:** {REACTIONS[row.reaction].label}" for row in CHART]
    own = "`/morale who:Territorial (12)` tests a creature with a number of its own, at any time."
    return "\n".join([*lines, "", own])


def _games() -> str:
    examples = {key: Rating(key, RULES[key].example) for key in _RULES} | {
        RuleKey.FLIGHT: "Cowardly"
    }
    return "\n\n".join(
        f"**{RULES[key].name}**, as `{examples[key]}`\n{summary}" for key, summary in _RULES.items()
    )


def _siege() -> str:
    base = FACTORS[Factor.BASE]
    return "\n".join(
        [
            "A unit of low intelligence or less that has made a starvation attrition roll checks "
            "at the start of each turn of a sortie. If it loses control, it charges the nearest "
            f"edible unit, friend or foe. {HOW_IT_CHARGES} A failed morale check restores control.",
            "",
            f"**d100: {base.charge}% to charge, {base.regain}% to regain control**",
            *(
                f"- {FACTOR_NAMES[factor]}: {signed(x.charge)} to charge, "
                f"{signed(x.regain)} to regain"
                for factor, x in FACTORS.items()
                if x is not base
            ),
            "",
            "`/charge check intelligence:animal days:10` makes one roll, and tracks nothing.",
            "`/unit import` takes both armies from a spreadsheet, and `/unit add` one unit.",
            "`/siege sortie who:Goblins` starts a sortie. **End turn** then makes every check.",
            "`/move moves:Wolf riders E4, Trolls D2` moves units on the board's map.",
        ]
    )


def help_reply(
    topic: buttons.HelpTopic,
    command_ids: Mapping[str, int],
    kept_days: int,
    seat: Seat | None = None,
) -> Reply:
    pages: dict[buttons.HelpTopic, tuple[str, str]] = {
        "start": _start(command_ids, seat),
        "fights": ("Fights", _FIGHTS),
        "party": ("Between fights", _PARTY),
        "attacks": ("Attacks", _ATTACKS),
        "bestiary": ("Bestiary", _BESTIARY),
        "dice": ("Dice", _dice()),
        "rolls": ("Game rolls and tables", _game_rolls()),
        "morale": ("Fight or Flight", _morale()),
        "games": ("Other games' morale", _games()),
        "siege": ("Uncontrolled Charge", _siege()),
        "privacy": ("Privacy", _PRIVACY.format(days=kept_days)),
    }
    title, body = pages[topic]
    others = [
        Button(name, buttons.Help(key).id) for key, (name, _) in pages.items() if key != topic
    ]
    return Reply((Card(f"📘 {title}", body),), tuple(others))
