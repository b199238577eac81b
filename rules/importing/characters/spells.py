"""The 5e spells and features that Mettle knows by name, with the SRD 5.1's numbers."""

import re
from enum import Enum, auto
from typing import NamedTuple

from rules.core.names import fold
from rules.dice import Kind

_DICE = re.compile(r"\b\d+d\d+(?:\+1\b)?")


class InFiles(Enum):
    """What to make of one in another program's file."""

    ITS_DICE = auto()
    THE_BOOK = auto()  # as the file has only prose, or dice that would mislead
    A_NOTE = auto()


class Known(NamedTuple):
    does: str = ""  # for a sheet that only names it, with gaps for its user's numbers
    level: int = 0  # of the slot that it spends
    tags: str = ""  # which a file has for itself
    brings: str = ""  # whatever numbers its source has
    grows: str = ""  # with each higher slot
    left: str = ""  # what Mettle does not apply, which is kept as a note
    in_files: InFiles = InFiles.ITS_DICE
    blows: int = 1
    step: int = 1  # it grows with every so many slots

    @property
    def dice(self) -> str:
        """Those of one blow, from its lowest slot."""
        return found[0] if (found := _DICE.search(self.does)) else ""

    @property
    def kind(self) -> str:
        return next((word for word in self.does.replace(",", "").split() if word in list(Kind)), "")

    @property
    def dice_of_all(self) -> str:
        return re.sub(r"(?<![d\d])\d+", lambda n: str(int(n[0]) * self.blows), self.dice)

    def from_slot(self, level: int) -> str:
        """Return what it does, if it is always cast from this slot."""
        if not _DICE.fullmatch(self.grows):
            return self.does
        (count, sides), (more, _) = self.dice.split("d"), self.grows.split("d")
        more_dice = int(more) * ((level - self.level) // self.step)
        return self.does.replace(self.dice, f"{int(count) + more_dice}d{sides}")


_HELD, _AREA, _RAY, _ONE = "spell, concentration", "area, spell", "ranged, spell", "one target"
_BOOK, _NOTE = InFiles.THE_BOOK, InFiles.A_NOTE
_UNTYPED = "Check a target that has no known type."
_LIVING = f"It heals any other than an undead or a construct. {_UNTYPED}"
_HOLD = "wis {dc} negates, paralyzed until save or 1 minute"
_SLEEP = "auto, Asleep for 1 minute or damaged, 5d8 hit points"


def _effect(level: int, tags: str, brings: str = "", grows: str = "", left: str = "") -> Known:
    """Return one whose name is that of an effect."""
    return Known("auto", level, tags, brings, grows, left, _BOOK)


KNOWN = {
    "acid splash": Known("dex {dc} negates, {dice}d6 acid", 0, "spell, 2 targets"),
    "eldritch blast": Known("{hit}, 1d10{agony} force", 0, _RAY),
    "fire bolt": Known("{hit}, {dice}d10 fire", 0, _RAY),
    "guidance": _effect(0, _HELD, _ONE),
    "poison spray": Known("con {dc} negates, {dice}d12 poison", 0, "spell", _ONE),
    "produce flame": Known("{hit}, {dice}d8 fire", 0, _RAY),
    "ray of frost": Known("{hit}, {dice}d8 cold", 0, _RAY, left="A hit slows by 10 feet."),
    "sacred flame": Known(
        "dex {dc} negates, {dice}d8 radiant", 0, "spell", f"ignores cover, {_ONE}"
    ),
    "shocking grasp": Known(
        "{hit}, {dice}d8 lightning",
        0,
        "spell",
        "Shocked (no reactions) until next go",
        left="It has advantage against metal armor.",
    ),
    "vicious mockery": Known(
        "wis {dc} negates, {dice}d4 psychic", 0, "spell", f"Vicious Mockery, {_ONE}"
    ),
    "bane": Known("cha {dc} negates, Bane", 1, _HELD, "3 targets", "1 target", in_files=_BOOK),
    "bless": _effect(1, _HELD, "3 targets", "1 target"),
    "burning hands": Known("dex {dc}, 3d6 fire", 1, _AREA, grows="1d6"),
    "cure wounds": Known("heal, 1d8{mod:+}", 1, "spell", _ONE, "1d8", _LIVING),
    "divine favor": _effect(1, _HELD),
    "faerie fire": Known("dex {dc} negates, Faerie Fire", 1, _HELD, in_files=_BOOK),
    "guiding bolt": Known("{hit}, 4d6 radiant", 1, _RAY, "Guiding Bolt", "1d6"),
    "healing word": Known("heal, 1d4{mod:+}", 1, "spell", _ONE, "1d4", _LIVING),
    "hellish rebuke": Known("dex {dc}, 2d10 fire", 1, "spell", _ONE, "1d10"),
    "hex": _effect(1, _HELD, _ONE, left="Its curse on checks, and a higher slot's longer time."),
    "hunter's mark": _effect(1, _HELD, _ONE),
    "inflict wounds": Known("{hit}, 3d10 necrotic", 1, "spell", grows="1d10"),
    "mage armor": _effect(1, "spell", _ONE, left="It is only for one who wears no armor."),
    "magic missile": Known(
        "auto, 1d4+1 force", 1, "spell", _ONE, left="Shield stops it.", in_files=_BOOK, blows=3
    ),
    "shield": Known("reaction", 1, "spell", left="It also stops Magic Missile.", in_files=_BOOK),
    "shield of faith": _effect(1, _HELD, _ONE),
    "sleep": Known(
        _SLEEP, 1, "spell", "", "2d8", f"The non-undead who can be charmed fall asleep. {_UNTYPED}"
    ),
    "thunderwave": Known("con {dc}, 2d8 thunder", 1, _AREA, grows="1d8"),
    "blur": _effect(2, _HELD),
    "flaming sphere": Known("dex {dc}, 2d6 fire", 2, _HELD, "lasts 1 minute", "1d6"),
    "hold person": Known(
        _HOLD, 2, _HELD, _ONE, "1 target", f"It paralyzes one humanoid. {_UNTYPED}", _BOOK
    ),
    "moonbeam": Known("con {dc}, 2d10 radiant", 2, f"area, {_HELD}", "lasts 1 minute", "1d10"),
    "prayer of healing": Known(
        "heal, 2d8{mod:+}", 2, "spell", "6 targets", "1d8", "It takes 10 minutes to cast."
    ),
    "scorching ray": Known("{hit}, 2d6 fire", 2, _RAY, in_files=_BOOK, blows=3),
    "shatter": Known("con {dc}, 3d8 thunder", 2, _AREA, grows="1d8"),
    "spiritual weapon": Known(
        "{hit}, 1d8{mod:+} force", 2, "spell", "lasts 1 minute", "1d8", step=2
    ),
    "fireball": Known("dex {dc}, 8d6 fire", 3, _AREA, grows="1d6"),
    "haste": _effect(
        3, _HELD, _ONE, left="The extra action, and the go that is lost when it ends."
    ),
    "lightning bolt": Known("dex {dc}, 8d6 lightning", 3, _AREA, grows="1d6"),
    "mass healing word": Known("heal, 1d4{mod:+}", 3, "spell", "6 targets", "1d4"),
    "spirit guardians": Known(
        "wis {dc}, 3d8 radiant",
        3,
        f"area, {_HELD}",
        "lasts 10 minutes",
        "1d8",
        "Use it again on each foe who enters it or starts a go in it.",
    ),
    "colossus slayer": Known("extra, 1d8", brings="if hurt, 1/turn"),
    "divine smite": Known("extra, 2d8 radiant", 1, grows="1d8"),
    "lay on hands": Known(
        "heal, 5",
        0,
        "costs 5 Lay on Hands",
        _ONE,
        "",
        "For another amount, use /heal with 12 lay on hands.",
        _NOTE,
    ),
    "rage": Known("auto, {rage}", in_files=_BOOK),
    "reckless attack": Known("auto, Reckless", 0, "self"),
    "second wind": Known("heal, 1d10+{fighter}", 0, "self, 1/short rest"),
    "sneak attack": Known(
        "extra, {sneak}d6",
        brings="not with dis, 1/turn",
        left="It needs advantage, or an ally beside the target.",
    ),
    "uncanny dodge": Known("reaction", in_files=_BOOK),
    # These need their numbers from the sheet.
    "divine strike": Known(brings="1/turn"),
    "mass cure wounds": Known(brings="6 targets"),
    **dict.fromkeys(("heal", "toll the dead", "blight", "harm"), Known(brings=_ONE)),
    **dict.fromkeys(("finger of death", "mind sliver", "frostbite"), Known(brings=_ONE)),
    **dict.fromkeys(("heat metal", "booming blade", "green-flame blade"), Known(in_files=_NOTE)),
    **dict.fromkeys(("song of rest", "aid", "goodberry"), Known(in_files=_NOTE)),
    "deflect missiles": Known(in_files=_NOTE),
}
EXTRAS = ("sneak attack", "divine smite", "divine strike", "colossus slayer")
TRAITS = (
    *("evasion", "danger sense", "improved critical", "brave", "fey ancestry"),
    *("dwarven resilience", "hellish resistance", "relentless endurance"),
)


def known_as(name: str) -> Known:
    return KNOWN.get(fold(name), Known())
