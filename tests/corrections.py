"""What the sources of the built-in lists get wrong, or leave to another page of their books."""

# In the text of the SRD, by the creature whose block it is: as it is printed, and as it should be.
SRD = {
    "Ancient Green Dragon": [("***Multiattack", "###### Actions\n\n***Multiattack")],
    "Bandit Captain": [("5 (1d4 + 2)", "5 (1d4 + 3)")],
    "Giant Crocodile": [("**Senses**", "**Skills** Stealth +5\n\n**Senses**")],
    "Guardian Naga": [("**Saving Throws** Dex +6, Con +5, Wis +5, Cha +6\n\n", "")],
    "Horned Devil": [("148 (17d10+55)", "178 (17d10+85)")],
    "Hydra": [("as many bite attacks as", "five bite attacks at first. It makes as many as")],
    "Mage": [("4 (1d4 + 1)", "4 (1d4 + 2)")],
    "Manticore": [("twenty-four", "24")],
    "Merrow": [("11 (2d6+3)", "11 (2d6+4)")],
    "Spirit Naga": [
        ("**Damage Imm", "**Saving Throws** Dex +6, Con +5, Wis +5, Cha +6\n\n**Damage Imm")
    ],
}

# The SRD has no morale. Those that have no fear to feel, or no will of their own, never test.
MINDLESS = ("Skeleton", "Zombie")

_REGROWS = {"traits": "Regeneration (heals 1 except fire or acid)"}


def _dragon(dice, kind="", resist=""):
    """A dragon's breath does 1d8 for each hit die, and can be used as many times a day."""
    return {
        "attacks": f"+Breath, breath, {dice}d8 {kind}, area, {dice}/day",
        "notes": "+Breath. A dragon can breathe no more often than every other round.",
    } | ({"resist": resist} if resist else {})


def _hellhound(dice):
    return {
        "attacks": f"Bite, THAC0 {20 - dice}, 1d6; Breath, breath, {dice}d6 fire, area, {dice}/day"
    }


# Stats of Basic Fantasy's that only prose gives. Each replaces what was read or, after a +, adds.
BASIC_FANTASY = {
    "Deceiver (Panther-Hydra)": {
        "attacks": "Full attack = 2x Snake bite + Panther bite; Snake bite, THAC0 14, 1d6; "
        "Panther bite, THAC0 14, 1d8"
    },
    "Greater Deceiver": {
        "attacks": "Full attack = 2x Snake bite + Panther bite; "
        "Snake bite, THAC0 13, 1d6, poison or Slain (dies); Panther bite, THAC0 13, 2d6"
    },
    "Dragon, Cloud": _dragon(11),
    "Dragon, Desert (Blue Dragon)": _dragon(
        9, "lightning", "lightning; immune nonmagical lightning"
    ),
    "Dragon, Forest (Green Dragon)": _dragon(8, "poison", "immune poison"),
    "Dragon, Ice (White Dragon)": _dragon(6, "cold", "cold; immune nonmagical cold"),
    "Dragon, Mountain (Red Dragon)": _dragon(10, "fire", "fire; immune nonmagical fire"),
    "Dragon, Plains (Yellow Dragon)": _dragon(5, "fire"),
    "Dragon, Sea (Gray Dragon)": _dragon(8),
    "Dragon, Swamp (Black Dragon)": _dragon(7, "acid", "immune acid"),
    "Basilisk, Common": {"attacks": "+Gaze, petrify negates, petrified, ranged"},
    "Basilisk, Greater": {"attacks": "+Gaze, petrify negates, petrified, ranged"},
    "Medusa": {"attacks": "+Gaze, petrify negates, petrified, ranged"},
    "Ghast": {
        "attacks": "Full attack = 2x Claw + Bite; "
        "Claw, THAC0 18, 1d4, paralysis or paralyzed for 2d8 turns; "
        "Bite, THAC0 18, 1d4, paralysis or paralyzed for 2d8 turns",
        "resist": "immune asleep, charmed, paralyzed",
    },
    "Djinni": {"resist": "+cold; immune nonmagical cold"},
    "Dragon Turtle": {"resist": "immune poison"},
    "Efreeti": {"resist": "+fire; immune nonmagical fire"},
    "Giant, Fire": {"resist": "immune fire"},
    "Giant, Frost": {"resist": "immune cold"},
    "Giant, Storm": {"resist": "lightning"},
    "Mummy": {"resist": "+vulnerable fire"},
    "Salamander, Flame": {"resist": "+immune fire"},
    "Salamander, Frost": {"resist": "+immune cold"},
    "Shadow": {"resist": "+immune asleep, charmed"},
    "Golem, Iron": {"attacks": "+Breath, breath negates, Slain (dies), area"},
    "Gorgon": {"attacks": "+Breath, petrify negates, petrified, area, 8/day"},
    "Living Statue, Iron": {"attacks": "Full attack = 2x Fist; Fist, THAC0 16, 1d8"},
    "Living Statue, Stone": {"attacks": "Full attack = 2x Lava spray; Lava spray, THAC0 15, 2d6"},
    "Salamander, Lightning": {
        "attacks": "Full attack = 2x Bite; Bite, THAC0 11, 2d4",
        "resist": "+immune lightning",
    },
    "Salamander, Sand": {
        "attacks": "Bite, THAC0 16, 1d6, petrify or petrified",
        "resist": "+slashing; immune piercing",
    },
    "Spectre": {"attacks": "Touch, THAC0 14, Drained"},
    "Unicorn": {
        "attacks": "Full attack = 2x Hoof + Horn; Hoof, THAC0 16, 1d8; Horn, THAC0 13, 1d6+3"
    },
    **{f"Hellhound, {n} HD": _hellhound(n) for n in range(3, 8)},
    **dict.fromkeys(("Trollwife", "Urgoblin"), _REGROWS),
    **{
        f"Trollkin, {age}, {dice} HD": _REGROWS
        for age, pair in {"Infant": (1, 2), "Juvenile": (3, 4), "Adolescent": (5, 6)}.items()
        for dice in pair
    },
}

_SLIP = "Its flag says that a save takes nothing, but its own text says half."
_DEAFENED = "It leaves out deafened, and nearly always has blinded twice."
_BY_CHALLENGE = "Its XP is not that of its own challenge rating."
_BY_SCORES = "Its bonus is not what its own scores and proficiency give. Ours is."
_BY_FORM = "It has an entry for each form. Ours has the first AC, and a note of the other."
_NOT_AN_ATTACK = "It has a bonus of 0 for what only refers to an action, or rolls no attack."
# Where the 5e-database differs and the list stands, by how srd_comparison opens each difference.
DATABASE_DIFFERS = {
    "Aboleth": {"Tentacle": "The acid comes of the disease, which is a note."},
    "Adult Red Dragon": {"Fire Breath": _SLIP},
    "Adult Silver Dragon": dict.fromkeys(("Wing", "attacks"), "8, 5 and Strength's 8 make 21."),
    "Ancient White Dragon": {"Cold Breath": _SLIP},
    "Basilisk": {"AC": "Two other copies of the SRD have 15."},
    **dict.fromkeys(
        ("Black Bear", "Brown Bear", "Gynosphinx", "Purple Worm"),
        dict.fromkeys(("Bite", "Claw", "Tail", "attacks"), _BY_SCORES),
    ),
    **dict.fromkeys(
        ("Black Pudding", "Flying Sword", "Ochre Jelly", "Rug of Smothering", "Shrieker"),
        dict.fromkeys(("conditions", "resist"), _DEAFENED),
    ),
    **{
        name: {"xp": _BY_CHALLENGE}
        for name in ("Brass Dragon Wyrmling", "Dretch", "Gnome, Deep (Svirfneblin)", "Riding Horse")
    },
    "Cult Fanatic": {"hp": "6d8 and Constitution's 6 make 33."},
    "Green Dragon Wyrmling": {"Poison Breath": _SLIP},
    "Hezrou": dict.fromkeys(("Claws", "attacks"), "It calls the Claw Claws."),
    "Hydra": dict.fromkeys(("Multiattack", "attacks"), "Ours has five bites, for five heads."),
    "Ice Devil": {"resist": "It leaves out the immunity to cold."},
    "Iron Golem": dict.fromkeys(("Poison Breath", "attacks"), "The SRD has Recharge 6."),
    "Kraken": {
        **dict.fromkeys(("Bite", "Tentacle", "attacks"), _BY_SCORES),
        "Lightning Storm": _NOT_AN_ATTACK,
    },
    "Lich": {"Disrupt Life": _SLIP},
    "Manticore": {"attacks": "It spells out the 24 spikes, which leaves them a note."},
    "Quasit": dict.fromkeys(("Claw", "attacks"), "It calls the Claws Claw."),
    "Roper": {"Multiattack": "Reel is only movement, and is a note."},
    "Shambling Mound": {
        **dict.fromkeys(("conditions", "resist"), _DEAFENED),
        "Multiattack": "Engulf depends on two hits, and is a note.",
    },
    "Shield Guardian": {"traits": "A stray stop in its Regeneration leaves that a note."},
    "Vampire": dict.fromkeys(("Unarmed", "Bite"), _NOT_AN_ATTACK),
    "Veteran": {"Multiattack": "It counts two shortswords, where its own text has one."},
    "Violet Fungus": {
        **dict.fromkeys(("conditions", "resist"), _DEAFENED),
        "Multiattack": "A routine cannot roll for its length, so the 1d4 is a note.",
    },
    "Werebear": {"AC": _BY_FORM},
    "Wereboar": {"AC": _BY_FORM},
    "Werewolf": dict.fromkeys(("AC", "attacks"), _BY_FORM),
    "Winter Wolf": {"Cold Breath": _SLIP},
}
for _why, _names in {
    "It leaves out skills, though its own passive Perception has the bonus.": (
        *("Black Bear", "Half-Red Dragon Veteran", "Swarm of Ravens"),
    ),
    "Its bonus is no multiple of proficiency over the score's. Ours is.": ("Lich", "Priest"),
    "It lacks a skill whose bonus, in ours, fits the scores.": ("Spy", "Werewolf"),
}.items():
    for _name in _names:
        DATABASE_DIFFERS[_name] = DATABASE_DIFFERS.get(_name, {}) | {"skills": _why, "checks": _why}
