"""Each kind of source, in creatures of our own."""

import json
import re
import textwrap

import pytest

from rules.core.errors import RuleError
from rules.importing import Question, QuestionError, read
from tests.rules.game import block


def applied(entry):
    return entry.without("notes")


HAG = block(
    "Fen Hag",
    "52",
    "5e +4",
    initiative="1d20+1",
    xp=450,
    ac="15",
    attacks="Multiattack = Bite + 2x Claw; Bite, +5, 1d8+3 piercing plus 1d6 cold; "
    "Claw, +5, 2d6+3 slashing; Mire Breath, con 12, 4d6 acid, area",
    saves="str +3, dex +1, con +2, int -1, wis +4, cha +0",
    resist="cold; nonmagical nonsilvered slashing; immune acid",
    checks="str +3, dex +1, con +2, int -1, wis +2, cha +0, sleight of hand +3, stealth +5",
)
RESISTS = "cold; slashing from nonmagical attacks that aren't silvered"
ACTIONS = {
    "Multiattack": "The hag makes three attacks: one with its bite and two with its claws.",
    "Bite": "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. "
    "Hit: 7 (1d8 + 3) piercing damage plus 3 (1d6) cold damage.",
    "Claw": "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. "
    "Hit: 10 (2d6 + 3) slashing damage, and the target is dragged under.",
    "Mire Breath": "Each creature nearby must make a DC 12 Constitution saving throw, taking "
    "14 (4d6) acid damage on a failed save, or half as much damage on a successful one.",
    "Spit": "Ranged Weapon Attack: +3 to hit, one target. Hit: If it is wet, it must make a DC 12 "
    "Dexterity saving throw, taking 7 (2d6) acid damage on a failed save, or half as much.",
    "Reed Cage": "Reeds pen one creature. The cage has AC 10, 5 hit points, and no lock.",
}
OF_2014 = f"""# Fens

## Fen Hag

*Medium fey, neutral evil*

**Armor Class** 15 (natural armor)
**Hit Points** 52 (8d8 + 16)

| STR | DEX | CON | INT | WIS | CHA |
|:---:|:---:|:---:|:---:|:---:|:---:|
| 16 (+3) | 12 (+1) | 14 (+2) | 8 (−1) | 14 (+2) | 10 (+0) |

**Saving Throws** Wis +4
**Skills** Sleight of Hand +3, Stealth +5
**Damage Resistances** {RESISTS}
**Damage Immunities** acid
**Challenge** 2 (450 XP)

### Actions

""" + "\n\n".join(f"***{name}.*** {text}" for name, text in ACTIONS.items())
FROM_A_PDF = "\n".join(
    part for line in re.sub(r"[*#|]|:-+:", "", OF_2014).splitlines() for part in textwrap.wrap(line)
)
OF_2024 = f"""Fen Hag
Medium Fey, Neutral Evil
AC 15    Initiative +1 (11)
HP 52 (8d8 + 16)
Str 16 +3 +3   Dex 12 +1 +1   Con 14 +2 +2
Int 8 −1 −1    Wis 14 +2 +4   Cha 10 +0 +0
Skills Sleight of Hand +3,
Stealth +5
Resistances {RESISTS}
Immunities Acid
CR 2 (XP 450, or 700 in lair; PB +2)
Actions
Multiattack. The hag makes one Bite attack and two Claw attacks.
Bite. Melee Attack Roll: +5, reach 5 ft. Hit: 7 (1d8
+ 3) Piercing damage plus 3 (1d6) Cold damage.
Claw. Melee Attack Roll: +5, reach 5 ft. Hit: 10 (2d6 + 3) Slashing damage plus 2 (1d4) Acid
damage if the target is prone.
Mire Breath. Constitution Saving Throw: DC 12, each creature nearby.
Failure: 14 (4d6) Acid damage. Success: Half damage.
"""
SCORES = {
    **{"strength": 16, "dexterity": 12, "constitution": 14},
    **{"intelligence": 8, "wisdom": 14, "charisma": 10},
}
DATABASE = {
    "name": "Fen Hag",
    "armor_class": [{"type": "natural", "value": 15}],
    "hit_points": 52,
    **SCORES,
    "proficiencies": [
        {"value": value, "proficiency": {"index": index}}
        for index, value in (
            ("saving-throw-wis", 4),
            ("skill-sleight-of-hand", 3),
            ("skill-stealth", 5),
        )
    ],
    "damage_resistances": RESISTS.split("; "),
    "damage_immunities": ["acid"],
    "xp": 450,
    "actions": [{"name": f"{name} ", "desc": text} for name, text in ACTIONS.items()],
}
IMPROVED_INITIATIVE = {
    "Name": "Fen Hag",
    "HP": {"Value": 52},
    "AC": {"Value": 15},
    "Abilities": {name[:3].title(): score for name, score in SCORES.items()},
    "Saves": [{"Name": "Wis", "Modifier": 4}],
    "Skills": [{"Name": "Sleight of Hand", "Modifier": 3}, {"Name": "Stealth", "Modifier": "5"}],
    "DamageResistances": RESISTS.split("; "),
    "DamageImmunities": ["acid"],
    "Challenge": "2",
    "Actions": [{"Name": name, "Content": text} for name, text in ACTIONS.items()],
}
FIFTH_EDITION = {
    "2014": OF_2014,
    "PDF": FROM_A_PDF,
    "web page": re.sub(
        r"(Armor Class|Hit Points|Throws|Immunities|Challenge) ", r"\1\n", FROM_A_PDF
    ),
    "2024": OF_2024,
    "Homebrewery": "{{monster,frame\n"
    + OF_2024.replace("−", "--").replace("\nClaw.", "\n\\column\nClaw.").replace("HP", "HP ::")
    + "}}",
    "notes app": OF_2014.replace("## Fen Hag", "```ad-statblock\ntitle: Fen Hag\n<!-- Page 3 -->")
    .replace("(8d8 + 16)", "(`8d8 + 16`)")
    .replace("**Saving Throws**", "**Saves:**"),
    "colons": re.sub(r"\.\*{3}", ":**", OF_2014)
    .replace("Actions", "Actions:")
    .replace("makes three", "makes 3")
    .replace("(natural armor)\n", "| "),
    "wrapped badly": FROM_A_PDF.replace("Wis +4", "Con +2,\nWis +4").replace("cold d", "co-\nld d"),
    "wrapped at the damage": OF_2024.replace(") Slashing damage plus", ")\nSlashing damage. Plus"),
    "a cell to a line": re.sub(
        r"(?m)^(?:Str|Int) .*",
        lambda row: "\n".join(f"<td>{cell}</td>" for cell in row[0].split()),
        OF_2024,
    ),
    "a row of cells to a line": re.sub(
        r"(?m)^(?:Str|Int) .*",
        lambda row: "".join(f"<td>{cell}</td>" for cell in row[0].split()),
        OF_2024,
    ),
    "in a cell": f'name,full_text\nFen Hag,"{OF_2024}"',
    "pasted with floats": f"```json\n{json.dumps(DATABASE | {'wisdom': 14.0, 'xp': 450.0})}\n```",
    "5e-database": json.dumps([DATABASE], indent=1),
    "Improved Initiative": json.dumps([IMPROVED_INITIATIVE]),
}


@pytest.mark.parametrize("kind", FIFTH_EDITION)
def test_a_5e_creature_is_the_same_in_every_form(kind):
    findings = read(FIFTH_EDITION[kind])
    assert (list(map(applied, findings.entries)), findings.problems) == ([HAG], [])
    assert not findings.doubts
    assert findings.entries[0].rules_to_run[0].title == "Claw."


@pytest.mark.parametrize(
    ("skills", "stealth"),
    [("Stealth +5 (+7 in fog)", "stealth +5"), ("Stealth, Perception", None)],
)
def test_skills_that_say_more_or_less_than_a_bonus_are_a_note(skills, stealth):
    (hag,) = read(OF_2014.replace("Sleight of Hand +3, Stealth +5", skills)).entries
    assert next(map(str, hag.checks[-1:]), None) == stealth
    assert f"Skills: {skills}" in map(str, hag.rules_to_run)


def test_a_spreadsheet_that_cannot_show_skills_gives_no_checks():
    assert not read("name,hp,str,dex\nImp,5,8,16").entries[0].checks
    (imp,) = read("name,hp,str,dex,skills\nImp,5,8,16,").entries
    assert imp.given["checks"] == "str -1, dex +3"


def test_a_broken_json_entry_loses_only_itself():
    findings = read(json.dumps([DATABASE, 7, DATABASE | {"actions": [1]}]))
    assert list(map(applied, findings.entries)) == [HAG]
    assert [problem[:7] for problem in findings.problems] == ["Entry 2", "Entry 3"]


def test_a_column_of_abilities_may_hold_modifiers():
    assert [str(entry.morale) for entry in read("Name,Wis,HP\nSeer,3,5\nOaf,-1,5").entries] == [
        "5e +3",
        "5e -1",
    ]


def test_a_column_of_saves_may_have_zero_for_none():
    findings = read("name,wis,wis_save,hp\nSeer,16,0,5\nSage,16,5,5")
    assert [str(entry.morale) for entry in findings.entries] == ["5e +3", "5e +5"]
    assert findings.doubts


NEWT = block(
    "Newt, Giant",
    "3d8",
    "ML 8",
    xp=35,
    ac="6 [13]",
    attacks="Full attack = 2x Claw + Bite; Claw, THAC0 17, 1d4; Bite, THAC0 17, 1d6+1",
    saves="death 12, poison 12, wands 13, paralysis 14, breath 15, spells 16",
)
BASIC = {
    "wrapped": "Newt, Giant: AC 6 [13], HD 3*, Att 2 × claw (1d4), 1 × bite\n(1d6+1 + disease) or "
    "gaze, THAC0 17 [+2], SV D12\nW13 P14 B15 S16 (3), ML\n8, XP 35",
    "table": "# Newt, Giant\n\nA wet thing.\n\n| Armour Class | 6 [13] |\n| --- | --- |\n"
    "| Hit Dice | 3 |\n| Attacks | [2 × claw (1d4), 1 × bite (1d6+1)] or breath |\n"
    "| THAC0 | 17 [+2] |\n| Saving Throws | D12 W13 P14 B15 S16 (3) |\n| Morale | 8 |\n| XP | 35 |",
    "Basic Fantasy": "Newt, Giant*\nArmor Class: 14\nHit Dice: 3\n"
    "No. of Attacks: 2 claws, 1 bite + hug\nDamage: 1d4 claw, 1d6+1 bite, 2d6 hug\n"
    "Save As: Fighter: 3\nMorale: 8\nXP: 35\n\nAn old one has 5 hit dice.",
    "blog": "> ## Newt, Giant\n> **AC** 6 [13] **HD** 3 **THAC0** 17 [+2]\n>\n"
    "> **Attacks** 2x claw (1d4), bite (1d6+1), gaze\n>\n> **Move** 60' **Morale** 8\n>\n"
    "> **Saves** D12 W13 P14 B15 S16 (2)\n> **Intelligence** 13. Sly\n> **XP** 35",
    "module": "Newt, Giant (AC 6 [13]; HD 3; #AT 2 claws/1 bite/1 gaze; D 1-4/1-4/2-7; Save F3; "
    "ML 8; XP 35)",
}


@pytest.mark.parametrize("kind", BASIC)
def test_a_basic_creature_is_the_same_in_every_form(kind):
    findings = read(BASIC[kind])
    assert (list(map(applied, findings.entries)), findings.problems) == ([NEWT], [])
    assert findings.entries[0].rules_to_run[0].title == "Attacks:"


@pytest.mark.parametrize(
    ("text", "stats"),
    [
        (
            "Stalker\nARMOR CLASS: 6  HIT DICE: 2+1  THAC0: 19\n"
            "DAMAGE/ATTACK: 2-8  MORALE: Steady (11-12)",
            {
                "hp": "2d8+1",
                "morale": "2e 11",
                "ac": "6",
                "attacks": "Attack, THAC0 19, 2d4",
                "saves": "wands 15, breath 16, death 13, paralysis 13, petrify 14, spells 16",
            },
        ),
        (
            "Stalker ST 14, DX 11, AR -2, DM 1d6+1",
            {"hp": "14", "armor": 2, "attacks": "Attack, 3/11, 1d6+1"},
        ),
        (
            "# Stalker\n\n4 HP, 1 Armor, 8 STR, 11 DEX, 14 WIL, hook (d6), claws (d8+d8)",
            {
                "hp": "4",
                "armor": 1,
                "attacks": "Hook, auto, 1d6; Claws, auto, {d8,d8}kh1",
                "saves": "str d20<=8, dex d20<=11, wil d20<=14",
            },
        ),
        (
            "Stalker\nIt waits.\nAC 12, HP 9, ATK 1 spear (close/near) +2 (1d6), MV near, LV 2",
            {"hp": "9", "ac": "12", "attacks": "Spear, +2, 1d6"},
        ),
        ("Stalker: Hit Dice: 1 Hit Point, morale cowardly", {"hp": "1", "morale": "Cowardly"}),
    ],
    ids=["2e", "H&OW", "Cairn", "Shadowdark", "loose"],
)
def test_other_games(text, stats):
    assert list(map(applied, read(text).entries)) == [block("Stalker", **stats)]


@pytest.mark.parametrize("stat", ["SV T2", "Att 1 × bite (1d6)", "XP 10/20", "Morale: special"])
def test_what_is_unsure_is_left_out_and_said(stat):
    findings = read(f"Imp: AC 5, hp 3, {stat}")
    assert list(map(applied, findings.entries)) == [block("Imp", "3", ac="5")]
    assert len(findings.doubts) == 1


@pytest.mark.parametrize(
    ("action", "attacks"),
    [
        ("Reed whip. Melee Weapon Attack: +3 to hit. Hit 4 (1d4 + 2)", "Reed whip, +3, 1d4+2"),
        ("+1 Épée. Melee Attack Roll: +3, reach 5 ft. (1d4) fire damage.", "+1 Épée, +3, 1d4 fire"),
        ("awl #2. Melee Weapon Attack: +3 to hit. Hit: 1 acid damage.", "awl #2, +3, 1 acid"),
        ("Awl: +3 to hit, one target, 1d4 piercing.", "Awl, +3, 1d4 piercing"),
        ("Awl: Melee Weapon Attack, +3 to hit, 1d4 piercing damage.", "Awl, +3, 1d4 piercing"),
        ("Net. Ranged Attack Roll: +3. If it burns, it deals 1d4 fire damage.", None),
    ],
)
def test_5e_actions_as_people_type_them(action, attacks):
    findings = read(f"Imp\nAC 12\nHP 5\nActions\n{action}")
    assert findings.entries[0].given.get("attacks") == attacks
    assert bool(findings.entries[0].notes) == (attacks is None)


@pytest.mark.parametrize(
    ("text", "stat", "value"),
    [
        ("Imp\nAC 5 Hd 2 Mv 90'\n/ 30' flying sv D8 W9 P10 B10 S12 ML 11", "morale", "ML 11"),
        ("Imp: AC 13, HD 2, SV D8 W9 P10 B10 S12", "ac", "6 [13]"),
        ("Imp: AC 13 ‡, HD 2, Sv N/A", "ac", "7 [12]"),
        ("Imp: AC any, HD 2, #At Spit, Mv 0, XP 5. It stinks.", "hp", "2d8"),
        ("Imp: AC 13, HD 1, Sv F1\nHP 6 ☐☐☐☐☐ ☐\n4 ☐☐☐☐", "hp", "6, 4 (1d8)"),
        ("Imp [AC 7, HD 2 (turn as 3 HD), ML 6]", "morale", "ML 6"),
        ("Imp: HD 3 + 1, #AT 1, DG 1d6, ML 8", "attacks", "Attack, THAC0 16, 1d6"),
        ("Imp: AC 2; hp 9; THAC0 14; #AT 3/2; Dmg 1d8; SZ M", "attacks", "Attack, THAC0 14, 1d8"),
        ("Imp: AC 2; HD 1; #AT 1 (horn/hoof); D 1-4; ML 8", "attacks", "Horn, THAC0 19, 1d4"),
        ("Imp: AC 12, HP 9, ATK 1 bite + 2 (1d6)", "attacks", "Bite, +2, 1d6"),
        ("Imp (4 HP, 8 STR, 14 DEX, hook (d6))", "attacks", "Hook, auto, 1d6"),
        ("Imp (4 HP, 8 STR, 14 DEX, hook (d6))", "initiative", None),
        ("Imp\nSmall, wicked thing\nof the woods.\nAC 12, HP 9", "hp", "9"),
        ("Imp\nA wicked thing\nAC 12, HP 9", "hp", "9"),
        ("2. Imp: AC 12 • Initiative +2 (12) • HP 9", "initiative", "1d20+2"),
        (
            "> [!note] Imp\nHP 9\nStr Dex Con Int Wis Cha\n> |---|\n+1 +2 +2 +1 -3 +2",
            "morale",
            "5e -3",
        ),
        (
            "Imp\nAC: 9\nHP: 9\nMV: near\nS: +2 D: +3, C: +0, I: -2, W: +1, Ch: -2",
            "saves",
            "str +2, dex +3, con +0, int -2, wis +1, cha -2",
        ),
        ("Imp: AC 14 [5], HD 2", "ac", "5 [14]"),
        ("Imp: AC 5/14, HD 2", "ac", "5 [14]"),
        ("Imp: AC 5/7, HD 2", "ac", None),
        ("Imp: AC 12, HP 9, Att bite (+2, 1d6)", "attacks", "Bite, +2, 1d6"),
        ("Imp: AC 7, HD 1, Ml 12. It never runs.", "morale", "ML 12"),
        ("Encounter: 3 Imp. AC 7, HD 1", "ac", "7"),
        (
            "Name,S,D,C,I,W,Ch,HP\nImp,2,+3,0,-2,1,−2,5",
            "saves",
            "str +2, dex +3, con +0, int -2, wis +1, cha -2",
        ),
        ("Imp\nIntelligence: 15\nArmor Class: 0\nHit Points: 9", "saves", None),
        ("Imp: AC 5, HD 2\n▶ Shy: Hides in jars.", "notes", "Shy: Hides in jars."),
        ("Imp: AAC 9, HD 2", "ac", "10 [9]"),
        (
            "Imp\nTerrain Fen\nTreasure nil\nAC 3\nHP 4\nSpecial Attacks Hug\nSize S\nML 7-9",
            "morale",
            "ML 7",
        ),
        ("Imp\nHit Dice2\nSaving ThrowsD12 W13 P14 B15 S16\nMorale7", "morale", "ML 7"),
        ("Imp: AC 2, HD 1, THAC0 19, Dmg 1- 8", "attacks", "Attack, THAC0 19, 1d8"),
        ('---\nname: "Imp"\nkind: x\nac: 14\nATK: "1 spray +4 (1d6)"', "attacks", "Spray, +4, 1d6"),
        (
            "# Imp\nHP 9\n\n| S | D | C | I | W | Ch |\n|---|\n| +2 | +3 | +0 | -2 | +1 | -2 |",
            "saves",
            "str +2, dex +3, con +0, int -2, wis +1, cha -2",
        ),
        ("They follow.\n2. Imp\nAC 12, HP 9", "hp", "9"),
        ("Name;HD\nImp;0,5", "hp", "1d4"),
        ('Name,Con,Wis,Sav. Throws,CR,HP\nImp,10,14,"Con, Wis",9,5', "morale", "5e +6"),
        ("Name,Wis,Saves,HP\nImp,14,Wis,5", "morale", None),
        ("Name,To Hit,Damage\nImp,4,7 (2d4 + 2)", "attacks", "Attack, +4, 2d4+2"),
        (
            'Name,Atk\nImp,"Awl +4 (1d4), Bow +2 to hit, 1d6"',
            "attacks",
            "Awl, +4, 1d4; Bow, +2, 1d6, ranged",
        ),
        ("| Name | HD |\n|---|---|\n| *[Imp](imp.md)* | 2\\* |", "hp", "2d8"),
    ],
)
def test_a_stat_as_it_is_really_printed(text, stat, value):
    (entry,) = read(text).entries
    assert (entry.name, entry.given.get(stat)) == ("Imp", value)


@pytest.mark.parametrize(
    "text",
    [
        "Imps\nRed imp\nAC 12, HP 9",
        "Name,CR,HP\nImp,04-Jan,5",
        "Name,HD,CR\nImp,3,1",
        "Cellar: Imp. AC 7, HD 1",
        "Imp\nBook of Fiends\nAC 7, HD 1",
        "Name,S,D,C,I,W,Ch,HP\nImp,2,,0,0,1,1,5",
    ],
)
def test_a_guess_is_a_doubt(text):
    assert len(read(text).doubts) == 1


def test_ml_beside_a_thac0_may_be_2e():
    text = "Imp: AC 5; HD 2; THAC0 19; ML 11"
    with pytest.raises(QuestionError):
        read(text)
    assert str(read(text, {Question.GAME: "AD&D 2e"}).entries[0].morale) == "2e 11"


@pytest.mark.parametrize("name", ["4 Imps", "Imps (4)", "1d6 Imps", "Imps x4", "Room 2: 4x Imps"])
def test_a_count_is_no_part_of_a_name(name):
    findings = read(f"{name}: AC 7, HD 1\n7 Headed Newt: AC 5, HD 7")
    assert [entry.name for entry in findings.entries] == ["Imps", "7 Headed Newt"]
    assert len(findings.passed_over) == 1


@pytest.mark.parametrize("name", ["odd\x07hum", "Odd\nhum", "Hit and Run"])
def test_a_json_action_is_accounted_for_whatever_its_name(name):
    findings = read(json.dumps([DATABASE | {"actions": [{"name": name, "desc": "It hums."}]}]))
    assert len(findings.entries[0].notes) == 1


IN_COLUMNS = "Newt\n\tRed\tBlue\nArmor Class:\t6\t4\nHit Dice:\t1\t2+1\nMove:\t9\nML:\t7\t9"


@pytest.mark.parametrize(
    "text",
    [
        IN_COLUMNS,
        IN_COLUMNS.replace("\tRed", "Red"),
        re.sub(r"(?m)^.*\t.*", r"| \g<0> |", IN_COLUMNS).replace("\t", " | "),
    ],
)
def test_creatures_side_by_side(text):
    assert read(text).entries == [
        block("Newt, Red", "1d8", "ML 7", ac="6", notes="Speed 9."),
        block("Newt, Blue", "2d8+1", "ML 9", ac="4", notes="Speed 9."),
    ]


def test_cells_that_do_not_line_up_are_not_guessed_at():
    with pytest.raises(RuleError, match="line up"):
        read("\tRed\tBlue\tGreen\nAC\t6\t4\t2\nHD\t1\t2")


def test_columns_with_only_spaces_between_are_refused_as_such():
    with pytest.raises(RuleError, match="side by side"):
        read("Imp\nArmor Class: 14 15\nHit Dice: 4 5")


def test_a_name_that_is_repeated_takes_its_hit_dice():
    entries = read("Worm: AC 5, HD 3\nWorm: AC 5, HD 4*").entries
    assert [entry.name for entry in entries] == ["Worm", "Worm, 4 HD"]


def test_shadowdarks_modifiers_give_no_5e_morale_or_initiative():
    table = "|STR|DEX|CON|INT|WIS|CHA|\n|-|-|-|-|-|-|\n|+4|+1|+3|-2|+2|-3|"
    (entry,) = read(f"# Stalker\nAC 13, HP 30, LV 6\n{table}").entries
    assert (entry.morale, entry.initiative, str(entry.saves[0])) == (None, None, "str +4")


IMP = "## Imp\nAC 12\nHP 5\nChallenge 1\n"
AWL = "Melee Weapon Attack: +3 to hit, reach 5 ft., one target. Hit: 2 (1d4) acid damage"
BURN = "must succeed on a DC 12 Dexterity saving throw or take 7 (2d6) fire damage"
OLD_IMP = "Imp: AC 5, HD 2, THAC0 18, "


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"{IMP}- **Sly:** It lies well", "It lies well"),
        (f"{IMP}### Special Abilities\n**Sly.** It lies well.", "It lies well"),
        (f"{IMP}## Lore\nIt is old.\n## Actions\nHum. It hums.", "It hums"),
        (f"{IMP}Gear Teeth. It eats clocks.", "eats clocks"),
        (f"{IMP}### Second Phase\nIt gains 20 hit points.", "20 hit points"),
        (f"{IMP}Gaze. It stares.\n\nMirrors turn it.\n\nActions\nAwl. {AWL}.", "Mirrors turn"),
        (f"{IMP}Damage Resistances damage from nonmagical weapons", "nonmagical weapons"),
        (f"{IMP}Actions\nAwl. Only at night. {AWL}.", "Only at night"),
        (f"{IMP}Actions\nFlare. It flares and vanishes. Each creature {BURN}.", "vanishes"),
        (f"{IMP}Actions\nMultiattack. It makes two Awl attacks wildly.\nAwl. {AWL}.", "wildly"),
        (f"{IMP}Legendary Actions\nIt can take 2 legendary actions. Not when wet.", "when wet"),
        ("# Imp\nIt is immune to fire.\nAC 5, HD 2", "immune to fire"),
        (f"{OLD_IMP}TT C; breathes smoke", "breathes smoke"),
        (f"{OLD_IMP}MV 9, immune to fire", "immune to fire"),
        (f"{OLD_IMP}MR 35%", "35%"),
        (f"{OLD_IMP}Morale Cowardly\nSlimy: Can't be held", "Can't be held"),
        ("Imp: AC 5 (silver to hit), HD 2", "silver to hit"),
        ("Imp: AC 5, HD 2, ML 8, Att awl (1d4 plus weariness)", "plus weariness"),
        ("Imp: AC 5, HD 2, ML 8, #AT 1, D 1d4 or by weapon", "or by weapon"),
        ("Imp: AC 5, HD 2, ML 8 (never in its lair)", "never in its lair"),
    ],
)
def test_what_is_not_applied_is_kept(text, words):
    (entry,) = read(text).entries
    assert words in " ".join(map(str, entry.rules_to_run))


def test_what_is_not_kept_is_named():
    text = "# Foes\n## Imp\nA small red thing.\nAC 5, HD 2, AL C\n# Traps\nA pit for 1d6 damage."
    assert read(text).passed_over == ["AL", "lines 1, 5-6", "Imp's “A small red thing…”"]
    findings = read(json.dumps(DATABASE | {"senses": "Dim", "lair": "A DC 12 saving throw."}))
    assert (findings.passed_over, len(findings.doubts)) == (["senses", "lair"], 1)


@pytest.mark.parametrize(
    ("text", "attacks"),
    [
        (f"Awl. {AWL} + 3 (1d6) fire damage.", "Awl, +3, 1d4 acid + 1d6 fire"),
        (f"Awl. {AWL} plus 3 (1d6) fire damage on a critical hit.", "Awl, +3, 1d4 acid"),
        (f"Awl. {AWL} plus 3 (1d6) fire damage (DC 12 Con half).", "Awl, +3, 1d4 acid"),
        (f"Awl. {AWL}, and the target is stunned unless it is undead.", "Awl, +3, 1d4 acid"),
        (f"Awl. {AWL}, or 5 (2d4) acid damage if the target is bloodied.", "Awl, +3, 1d4 acid"),
        (f"Awl. {AWL} plus 3 (1d6) fire damage, or one-half with a save.", "Awl, +3, 1d4 acid"),
        (f"Awl. {AWL}, and the target is stunned until two turns pass.", "Awl, +3, 1d4 acid"),
        (f"Awl. (Recharge 6) {AWL}.", "Awl, +3, 1d4 acid, recharge 6"),
        ("Longbow. +3 to hit, 1d8 piercing.", "Longbow, +3, 1d8 piercing, ranged"),
        (f"Flare. Creatures nearby {BURN}, half on a success.", "Flare, dex 12, 2d6 fire, area"),
        (f"Flare. Each creature {BURN}, or 3 (1d6) on a success.", None),
        (f"Rays. It shoots one of the following: Each creature {BURN}.", None),
        (f"Overheat. The imp {BURN}.", None),
        (
            "Multiattack. It makes two Awl attacks. It then makes one Pin attack.\n"
            f"Awl. {AWL}.\nPin. {AWL}.",
            "Multiattack = 2x Awl + Pin; Awl, +3, 1d4 acid; Pin, +3, 1d4 acid",
        ),
        (
            "Multiattack. It makes two Awl attacks, or it makes three Pin attacks.\n"
            f"Awl. {AWL}.\nPin. {AWL}.",
            "Multiattack = 2x Awl; Multiattack (Pin) = 3x Pin; Awl, +3, 1d4 acid; "
            "Pin, +3, 1d4 acid",
        ),
        (
            f"Multiattack. It makes two Awl attacks or, if wet, three Awl attacks.\nAwl. {AWL}.",
            "Awl, +3, 1d4 acid",
        ),
    ],
)
def test_a_5e_action_does_no_more_than_it_says(text, attacks):
    assert read(f"{IMP}Actions\n{text}").entries[0].given.get("attacks") == attacks


@pytest.mark.parametrize(
    "text",
    [
        f"{IMP}Knit. It regains 5 hit points at the start of its turn, provided it is wet.",
        f"{IMP}Ward. It has advantage on saving throws against spells and other magical effects "
        "while it is wet.",
        f"{OLD_IMP}XP 20\nRegeneration: Regains 2 hp per round while it is wet.",
    ],
)
def test_a_trait_that_holds_only_sometimes_stays_text(text):
    (entry,) = read(text).entries
    assert (entry.traits, len(entry.rules_to_run)) == ((), 1)


@pytest.mark.parametrize(
    ("stats", "attacks", "doubts"),
    [
        ("Att 2×claw (1d4)", "Full attack = 2x Claw; Claw, THAC0 18, 1d4", 0),
        ("Att 1 bite (1d6 + 1d4 fire)", "Bite, THAC0 18, 1d6 + 1d4 fire", 0),
        ("Att 1 bite (1hp + poison)", "Bite, THAC0 18, 1, poison or Poisoned", 0),
        ("Att 1 bite (1d4 + poison)\nSpecial: poison (+4 save or die)", "Bite, THAC0 18, 1d4", 0),
        ("Att 1 sword +1 (1d8+1)", "Sword, THAC0 18, 1d8+1", 1),
        ("#AT 1, D 1-4/1-8", "Attack, THAC0 18, 1d4; Attack 2, THAC0 18, 1d8", 1),
        ("#AT 1 bite or 1 weapon, D 1d4 or by weapon", "Bite, THAC0 18, 1d4", 0),
        ("Att 1 bite (1d6 + paralysis, no save)", "Bite, THAC0 18, 1d6", 0),
    ],
)
def test_old_school_attacks(stats, attacks, doubts):
    findings = read(OLD_IMP + stats)
    assert (findings.entries[0].given["attacks"], len(findings.doubts)) == (attacks, doubts)


def test_swords_and_wizardry_has_its_own_save_bonus_and_xp():
    (imp,) = read("Imp: HD 3; AC 6[13]; Atk bite (1d6); Move 9; Save 14; CL/XP 4/120").entries
    saves = "death 14, poison 14, wands 14, paralysis 14, breath 14, spells 14"
    attacks = "Bite, THAC0 16, 1d6"
    assert applied(imp) == block("Imp", "3d8", xp=120, ac="6 [13]", attacks=attacks, saves=saves)


def test_a_title_is_found_however_the_lines_are_wrapped():
    spells = "Spellcasting. It knows these:\nAt will: light"
    ward = "Magic Resistance. It has advantage on saving throws against spells."
    awl = AWL.replace(" Attack", "\nAttack")
    (imp,) = read(f"{IMP}{spells}\n{ward}\nActions\nAwl. {awl}.").entries
    assert (imp.given["traits"], imp.attacks[0].name) == ("Magic Resistance", "Awl")


def test_two_creatures_may_share_a_line():
    entries = read("Imps (2): AC 6; HD 2. Newts (4): HD 2; AC 8.").entries
    assert entries == [block("Imps", "2d8", ac="6"), block("Newts", "2d8", ac="8")]


def test_a_challenge_rating_may_come_first():
    one = "## Imp\nSmall fiend\nChallenge: 1\n\nAC 12\nHP 5\n\nSaving Throws: Wis +3\n\n"
    entries = read(one + one.replace("Imp", "Elder Imp").replace(": 1", ": 2")).entries
    found = [(each.name, each.xp, str(each.morale)) for each in entries]
    assert found == [("Imp", 200, "5e +3"), ("Elder Imp", 450, "5e +3")]


def test_a_stat_that_is_run_into_another_line_is_a_doubt():
    (doubt,) = read("Imp\nSmall fiend, evilArmor Class 13\nHit Points 9").doubts
    assert "its AC" in doubt


def test_a_limit_on_a_reaction_and_a_count_of_legendary_actions_are_obeyed():
    (imp,) = read(
        f"{IMP}Actions\nAwl. {AWL}.\nReactions\nParry (1/Day). The imp adds 2 to its AC against "
        "that attack.\nLegendary Actions\nLegendary Action Uses: 2.\nJab. It makes one Awl attack."
    ).entries
    assert "Parry (+2 melee ac), 1/day" in imp.given["attacks"]
    assert imp.given["counters"] == "legendary actions 2/round"


def test_programs_add_proficiency_to_initiative():
    scores = {name[:3]: score for name, score in SCORES.items()}
    tools = {"name": "Imp", "hp": {"average": 5}, "ac": [12], "cr": "5", **scores}
    system = {
        "abilities": {name: {"value": score} for name, score in scores.items()},
        "attributes": {"hp": {"max": 5}, "ac": {"flat": 12}, "init": {"bonus": "@prof"}},
        "details": {"cr": 5},
        "traits": {},
        "bonuses": {"mwak": {"damage": "2"}},
    }
    actor = {"name": "Elder Imp", "type": "npc", "system": system, "items": []}
    findings = read(json.dumps([tools | {"initiative": {"proficiency": 1}}, actor]))
    assert [each.given["initiative"] for each in findings.entries] == ["1d20+4"] * 2
    assert "bonus to damage" in findings.doubts[0]


def test_a_5e_block_whose_hit_points_were_not_found_says_so():
    findings = read("Stalker\nArmor Class 13\nChallenge 1\nAwl: +3 to hit, 1d4 piercing.")
    assert (findings.entries[0].hp, len(findings.doubts)) == (None, 1)


def test_obsidian_has_other_keys_and_rolls():
    awl = "Melee Weapon Attack: `dice:1d20+3|noform|text(+3)` to hit. Hit: 2 (`1d4`) acid damage."
    (imp,) = read(
        "```statblock\nname: Imp\nhp: 5\ncr: 1\nresistant: cold | Hide\nvulnerable: fire\n"
        f'actions:\n  - name: Awl\n    desc: "{awl}"\n```'
    ).entries
    assert imp.given["attacks"] == "Awl, +3, 1d4 acid"
    assert imp.given["resist"] == "cold; vulnerable fire"


@pytest.mark.parametrize(
    ("hit_dice", "intelligence", "death", "spells"),
    [
        ("5+6", "Low (5-7)", 10, 13),
        ("5+6", "Non- (0)", 10, 16),
        ("1-1", "Low (5-7)", 16, 19),
        ("1/2", "Animal (1)", 16, 19),
        ("24", "Genius (17-18)", 3, 6),
    ],
)
def test_a_2e_monster_saves_as_a_warrior_of_its_hit_dice(hit_dice, intelligence, death, spells):
    text = f"Stalker\nINTELLIGENCE: {intelligence}\nHIT DICE: {hit_dice}\nMORALE: Steady (11-12)"
    (entry,) = read(text).entries
    assert re.fullmatch(f".*death {death}, .*spells {spells}", entry.given["saves"])


@pytest.mark.parametrize(
    ("defense", "resist"),
    [
        ("+1 or better weapon to hit", "immune nonmagical"),
        ("Silver or +1 weapon needed to hit", "immune nonmagical nonsilvered"),
        ("Immune to fire. Needs +1 or better weapon to hit", "immune nonmagical"),
        ("Silver/+1 weapon to hit", "immune nonmagical nonsilvered"),
        ("Cold iron or +2 magical weapon to hit", None),
    ],
)
def test_a_2e_monster_that_needs_a_magic_weapon(defense, resist):
    (entry,) = read(f"Stalker\nHIT DICE: 4\nARMOR CLASS: 5\nSPECIAL DEFENSES: {defense}").entries
    assert entry.given.get("resist") == resist


def test_a_behavior_needs_no_label_in_a_line_of_heroes():
    (entry,) = read("Marsh Lurker ST 14, DX 11, IQ 6, AR -2, Territorial").entries
    assert str(entry.morale) == "Territorial"
