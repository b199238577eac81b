"""The largest things that the limits allow."""

import itertools
import random
import string
from functools import cache

from rules.core import limits
from rules.core.values import replace
from rules.dice import Kind
from rules.encounter import actions
from rules.encounter.state import Ongoing, Status
from rules.stats import Response, read_harm
from rules.stats.skills import MOST_CHECKS
from tests.rules.game import REFEREE, Game, block

LONGEST_OPTION = 2 * limits.ROLL_LENGTH
NEVER_BREAKS = "Aggressive (18)"
HALF = f"Goblin 1-{limits.COMBATANTS // 2}"
KILL_HALF = actions.Damage(HALF, read_harm("100"), by=REFEREE)

_source = random.Random(0)


def filled(piece, size, start="", end=""):
    """Return a text of at most `size` characters that repeats a piece."""
    return start + piece * ((size - len(start + end)) // len(piece)) + end


def listed(items, size=LONGEST_OPTION):
    return ",".join(itertools.islice(itertools.cycle(items), size))[:size].rpartition(",")[0]


def long_name():
    """Return a name that compresses badly, and is full of markup to escape."""
    return "".join(_source.choices(string.ascii_letters + "*_~|éжλ竜", k=limits.NAME_LENGTH))


def long_dice():
    return "+".join(f"1d{_source.randrange(10, 100)}" for _ in range(limits.ROLL_LENGTH // 5))


def steady_horde():
    """Killing half of these calls for 10,000 tests."""
    game = Game()
    game.add("Goblin", limits.COMBATANTS, morale=NEVER_BREAKS)
    return game.state


def raise_half(state):
    ids = tuple(each.id for each in state.creatures[: limits.COMBATANTS // 2])
    return actions.SetStatus(ids, Status.FIGHTING, by=REFEREE)


@cache
def bulkiest():
    """An encounter in which all that can be long is, and no two things are alike."""
    game = Game(initiative=True)
    for number in range(limits.COMBATANTS):
        morale = f"{_source.choice(['Cowardly', 'Territorial', 'Aggressive'])} ({number % 3 + 16})"
        game.add(long_name(), morale=morale, initiative=str(number), hp="1000")
    hidden_or_not = [True, False] * (limits.EFFECTS - 1)
    creatures = tuple(
        replace(
            each,
            effects=tuple(Ongoing(long_name(), 1000, each.slot, hidden=h) for h in hidden_or_not),
            stats=block(initiative=long_dice()).over(each.stats),
        )
        for each in game.state.creatures
    )
    numbers = {long_name(): 1 for _ in range(limits.KINDS_NUMBERED)}
    return replace(game.state, creatures=creatures, numbers=numbers)


def _word():
    return "".join(_source.choices("bcghjqvw", k=5))


def long_stats():
    """Return attacks, saves and resistances that are long, and like no other creature's."""
    weapons = [f"{_word()}{_word()}, +{n}, {long_dice()[:74]}" for n in range(limits.ATTACKS - 1)]
    twice = f"Flurry = 2x {weapons[0].partition(',')[0]}"
    return {
        "ac": "12",
        "attacks": "; ".join([twice, *weapons]),
        "saves": ", ".join(["dex +2", *(f"{_word()} +1" for _ in range(9))]),
        "resist": "; ".join(f"{how} {kind}" for how in Response for kind in Kind),
    }


def _armed(stats):
    """A dummy, and as many attackers as fit. `stats` is called for each."""
    game = Game()
    game.add("Dummy", hp=str(limits.STAT), ac="10", side="Dummies")
    for _ in range(limits.COMBATANTS - 1):
        game.add("Orc", hp="1000", morale=NEVER_BREAKS, **stats())
    return game.state


@cache
def armies():
    plain = {"ac": "12", "attacks": "Flurry = 2x Axe; Axe, +4, 1d8+2", "saves": "dex +2"}
    return {"alike": _armed(lambda: plain), "all different": _armed(long_stats)}


@cache
def experts():
    """Creatures with room for one more check, no two of which are alike."""
    return _armed(lambda: {"checks": ", ".join(f"{_word()} 15%" for _ in range(MOST_CHECKS - 1))})


@cache
def sheet():
    """A bestiary of nearly the most bytes and the most entries."""
    dice = filled("lucky ", limits.ROLL_LENGTH, "1d6 # ")
    rows = [f"{long_name()},{dice},{dice}\n" for _ in range(1_900)]
    return "".join(["Name,HP,Initiative\n", *rows]).encode()


def bulkiest_bestiary():
    names = [long_name() for _ in range(limits.BESTIARY_ENTRIES)]
    return {
        name: block(name, hp=long_dice(), initiative=long_dice(), side=name, **long_stats())
        for name in names
    }


def longest_saved_rolls():
    return {f"weapon of many words {n} of mine": long_dice() for n in range(limits.SAVED_ROLLS)}


ROLLS = [
    "10000d1000000",
    "10000d1000000kh5000",
    "50x 200d20kh100",
    "50x 99d2!!",
    "50x 100d6rr1min2kh50",
    "5000d6!>=5cs>=4",
    "50x " + filled("1d6+", limits.ROLL_LENGTH - 4, end="1"),
    "50x " + filled("d6+", limits.ROLL_LENGTH - 4, end="1"),
    "50x {" + filled("d6,", limits.ROLL_LENGTH - 12, end="1") + "}kh9",
    "50x " + filled("d6/7+", limits.ROLL_LENGTH - 4, end="1"),
    "50x " + filled("d6[*]+", limits.ROLL_LENGTH - 4, end="1"),
    "50x " + filled("max(d6,d8)+", limits.ROLL_LENGTH - 4, end="1"),
    ";".join(["200d20kh9"] * limits.RESULTS),
    "(" * 19 + "1" + ")d2" * 19,
    "50x yz 40 30 30",
    "50x nwod 100",
    "50x coc 60",
]
# Pieces to repeat, for whatever reads a person's text.
PIECES = [
    *"([{19d+-,.:#a*<\\;!xéﷺ ",
    *["1 ", " a", "a ", "1,", "1.", "1d", "d6 ", "1d6 ", ":a", "1-", "a,", "(1", "1 x ", "7 (2d6)"],
    *["2d6r1+", "2d6r1;", "1d20 crit ", " fire", " advantge", " plus 1", "kh1", "1d6x2+"],
    *["1d6 sw ", "g1,", "g1-9,", "goblins,"],
]


def crafted(size):
    """Return texts of one repeated piece: bare, after dice, and with an ending that spoils it."""
    frames = [("", ""), ("1d20", ""), ("1d20 ", "?"), ("", " 2d6r1")]
    return [filled(piece, size, *frame) for piece in PIECES for frame in frames]
