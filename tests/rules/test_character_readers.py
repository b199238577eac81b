import json
from contextlib import suppress

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from rules import RuleError
from rules.games import GAMES, NO_GAME, GameKey
from rules.importing.characters import Question, read, to_catch_up, updated, write
from rules.importing.characters.weapons import read_weapon
from rules.stats import StatBlock, read_stats
from rules.stats.skills import ABILITY_OF
from tests.rules import sheets
from tests.rules.sheets import beyond, effect, foundry, item, modifier


def answering(source, *answers, game=NO_GAME):
    """Read a sheet that asks just so many questions."""
    said = {}
    for answer in answers:
        said[read(source, game, said).text] = answer
    return read(source, game, said)


def stats(source, *answers, game=NO_GAME):
    return answering(source, *answers, game=game).sheet.given


def test_a_5e_sheet_in_markdown():
    reading = read(sheets.FIFTH)
    assert reading.sheet.given == {
        "name": "Brenna Oakhand",
        "hp": "44",
        "initiative": "1d20+1",
        "ac": "18",
        "attacks": "Halberd, +6, 1d10+3 slashing; Longbow +1, +5, 1d8+2 piercing, ranged",
        "saves": "str +6, dex +1, con +5, int -1, wis +1, cha +0",
        "checks": "str +3, dex +1, con +2, int -1, wis +1, cha +0, athletics +6, perception +4",
        "counters": "hit dice 5d10+2",
        "traits": "Chain mail (dis stealth checks)",
        "notes": "About: Fighter 5",
    }
    assert (reading.wounds, reading.passed_over) == (6, ("Speed: 30 ft.",))
    assert "athletics" in reading.worked_out[1] and "perception" not in reading.worked_out[1]


def test_spells_and_features_that_are_only_named():
    sheet = """Name: Aldo
Human Cleric 5 (Life)
HP 38, AC 18, CON 14, WIS 18
**Saves** Wis +7
Spell slots: 4/3/2
Spells:
Cantrips: Sacred Flame
1st level: Cure Wounds, Healing Word (1d4+7), Command
2nd level: Hold Person
Equipment: Shield, Potion of Healing (2d4+2)"""
    assert read(sheet.replace(", WIS 18", "")).text == "What is your spell save DC?"
    assert "Spell save DC 15: from class, level and scores" in read(sheet).worked_out
    aldo = stats(sheet)
    assert aldo["attacks"].split("; ") == [
        "Healing Word, heal, 1d4+7, spell, one target, costs slot1, +1d4 per slot",
        "Sacred Flame, dex 15 negates, 2d8 radiant, spell, ignores cover, one target",
        "Cure Wounds, heal, 1d8+4, spell, one target, costs slot1, +1d8 per slot",
        "Hold Person, wis 15 negates, paralyzed until save wis 15 or 1 minute, "
        "spell, concentration, one target, costs slot2, +1 target per slot",
        "Potion of Healing, heal, 2d4+2, one target, 1 use",
    ]
    assert aldo["counters"].startswith("hit dice 5d8+2, slot1 4/long rest, slot2 3/long rest")
    assert aldo["notes"].endswith(
        "one humanoid. Check a target that has no known type.\nSpells: Command"
    )


def test_a_bx_sheet_asks_about_wisdom_and_strength():
    veteran = sheets.BASIC.replace("Level: 2", "Level: 4").replace("D13", "D12")
    assert read(veteran).text.startswith("Should I add Wis's -1")
    assert answering(veteran, "Add it").text.startswith("Should I add Str's +1")
    added = stats(sheets.BASIC)  # whose numbers are the book's, and so have nothing in them
    assert added["traits"] == "Wisdom (-1 spell saves, -1 wand saves)"
    assert (added["name"], added["hp"], added["ac"]) == ("Osk the Quiet", "6", "7 [12]")
    assert added["attacks"] == "sword, THAC0 18, 1d8+1; short bow, THAC0 19, 1d6, ranged; " + (
        "Backstab (sword), THAC0 14, (1d8+1)*2, by choice"
    )
    assert added["saves"] == "death 13, wands 14, paralysis 13, breath 16, spells 15"
    assert added["checks"].startswith("str d20<=13, dex d20<=12")
    assert added["checks"].endswith(
        "open doors 3 in 6, listen 2 in 6, climb 88%, secret doors 1 in 6"
    )
    as_printed = stats(veteran, "It is in", "It is in")
    assert as_printed["attacks"].startswith("sword, THAC0 19, 1d8;") and "traits" not in as_printed


def test_an_off_hand_weapon_keeps_its_name_and_joins_a_routine():
    reading = read(
        "Name: Vex\nRogue 5\nHP 30, AC 15, DEX 18\nSaves: Dex +7, Int +3\nAttacks:\n"
        "Shortsword +7, 1d6+4 piercing\nShortsword (off-hand) +7, 1d6 piercing"
    )
    assert str(reading.sheet.attacks[-1]) == "Two weapons = Shortsword + Shortsword (off-hand)"
    assert not [each for each in reading.doubts if "Shortsword" in each]


def test_a_2e_sheet_has_its_own_saves():
    reading = read(sheets.SECOND)
    assert reading.sheet.given["ac"] == "2 [18]"
    assert reading.sheet.given["attacks"] == "Long sword, THAC0 17, 1d8+2; Lance, THAC0 18, 1d6"
    assert reading.sheet.given["saves"] == (
        "death 12, paralysis 12, wands 14, rod 14, staff 14, petrification 13, polymorph 13, "
        "breath 15, spells 15"
    )
    assert reading.passed_over == ("Long sword: /1d12+2",)


def test_a_heroes_sheet():
    reading = read(sheets.HEROES)
    assert reading.sheet.without("notes").given == {
        "name": "Ketta",
        "hp": "20",
        "armor": "1",
        "attacks": "Rapier, 3/13, 1d6+1; Sling, 3/13, 1d4, ranged",
        "checks": "st 3/11, dx 3/13, iq 3/10, stealth 3/14, lore 3/12, swim 3/12",
    }
    assert not reading.left_out


@pytest.mark.parametrize(
    "text",
    [sheets.FIFTH, sheets.BASIC, sheets.SECOND, sheets.HEROES],
    ids=["5e", "B/X", "2e", "H&OW"],
)
@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "\n\n").replace("|\n\n|", "|\n|"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace(": ", " = ").replace(":** ", "** - "),
        lambda text: f"```\n{text}```",
        str.upper,
        str.lower,
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(text, change):
    assert str(stats(change(text))).lower() == str(stats(text)).lower()


@pytest.mark.parametrize(
    "lines, stat, value",
    [
        ("Passive Perception: 14\nPerception +4", "checks", "perception +4"),
        ("Temporary HP: 5", "hp", "9"),
        ("Skills: +5 Stealth, +2 Arcana", "checks", "stealth +5, arcana +2"),
        (
            "Lvl 5\nDEX: +3 (16)\nSaves: Dex\nSkills: Stealth (expert)",
            "checks",
            "dex +3, stealth +9",
        ),
        ("Stealth +1\nInt: 15  Mod: +2  Save: +4", "saves", "int +4"),
        ("Saving Throws\n+5  Wisdom Saves\nMovement: 30", "saves", "wis +5"),
        ("Total\tSkill\tAbility\tMod\n+5\tarcana\tINT\t+3", "checks", "arcana +5"),
        ("Stats: ac: 15, passive perception: 16, stealth: +2", "checks", "stealth +2"),
        ("Lvl 1, Wis 14\nSaves: Wis\nExpertise: Insight", "checks", "wis +2, insight +6"),
        ("Axe: +6 to hit, 1d6(+4)", "attacks", "Axe, +6, 1d6+4"),
        ("AC 5\n-2 AC against giants", "ac", "5"),
        ("Armor Class\n16\nSpeed\n30", "ac", "16"),
        ('"AC","16"', "ac", "16"),
        ("\x1b[31mAC: 16\x1b[0m", "ac", "16"),
        ("Saves\n8 Poison\n9 Wands\n10 Stone", "saves", "death 8, wands 9, paralysis 10"),
        ("Axe (2H) - +3 - 1d10+1 - 5 - Slashing", "attacks", "Axe (2H), +3, 1d10+1 slashing"),
        ("Attacks: Axe: +5 to hit, 7 (1d8 + 3), or 8 (1d10 + 3)", "attacks", "Axe, +5, 1d8+3"),
        ("Saving Throws: Str +5, Con 4", "saves", "str +5, con +4"),
        ("Initiative: 2\nStealth +1", "initiative", "1d20+2"),
        ("Spell slots: 1st: 4, 2nd: 2", "counters", "slot1 4/long rest, slot2 2/long rest"),
        ("Attacks: Sacred Flame DC 13 Dex, 1d8", "attacks", "Sacred Flame, dex 13 negates, 1d8"),
        ("Attacks: Cure Wounds 1d8+3", "attacks", "Cure Wounds, heal, 1d8+3"),
        ("Axe: +5 to hit, 1d8 + 1d6 fire", "attacks", "Axe, +5, 1d8 + 1d6 fire"),
        ("Attacks\nMace\nAttack: +4\nDamage: 1d6+2", "attacks", "Mace, +4, 1d6+2"),
        ("Attacks: Bite, +4, 2d4, str 11 or prone", "attacks", "Bite, +4, 2d4, str 11 or prone"),
        ("Resistances: fire, poison", "resist", "fire; poison"),
        ("Armor: 5 [14]", "ac", "5 [14]"),
        ("Initiative: d20+4", "initiative", "1d20+4"),
        ("Str 0 Dex 3\nSaves: dex 5", "checks", "str +0, dex +3"),
        ("Stealth: d20+5", "checks", "stealth +5"),
        ("Sword: 1d6+3 piercing, +5 to hit", "attacks", "Sword, +5, 1d6+3 piercing"),
        ("Class: Ranger 3 / Rogue 2\nDEX 18\nSaves: Dex", "saves", "dex +7"),
        (
            "| Ability | Score | Mod | Save |\n|-|-|-|-|\n| Wisdom | 14 | +2 | +4 |",
            "saves",
            "wis +4",
        ),
    ],
)
def test_ways_to_write_a_stat(lines, stat, value):
    assert stats(f"Name: Wren\nHP: 9\n{lines}")[stat] == value


def test_the_options_of_join_are_a_sheet():
    typed = "/join name:Aldo hp:12 ac:16 attacks:Sword, +5, 1d8+3; Bow, +2, 1d6 checks:swim +2"
    assert stats(typed) == {
        "name": "Aldo",
        "hp": "12",
        "ac": "16",
        "attacks": "Sword, +5, 1d8+3; Bow, +2, 1d6",
        "checks": "swim +2",
    }


def test_what_a_sheet_leaves_open_is_asked():
    scores = "Name: Wren\nHP: 9\nSTR 16"
    assert read(scores).choices == ("5e", "B/X", "AD&D 2e")
    assert stats(scores, "5e", "Str and Con", "+3")["saves"] == "str +6"
    assert read("My new one\nHP: 9").choices == ("My new one",)
    assert stats(scores, game=GAMES[GameKey.BASIC])["checks"] == "str d20<=16"
    assert read("Name: Wren\nAC: 12\nAC: 15").choices == ("12", "15")
    assert stats("HP: 9\nAC: 12", "Wren")["name"] == "Wren"


def test_a_bad_attack_costs_no_other():
    many = "\n".join(f"Blade {letter} +4, 1d6" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
    reading = read(f"Name: Wren\nHP: 9\nAC: 12\nAttacks:\nWhip 1d4\n{many}")
    assert len(reading.sheet.attacks) + len(reading.left_out) == 27
    assert "needs its bonus" in reading.left_out[0] and "at most" in reading.left_out[-1]


@pytest.mark.parametrize(
    "source, cause",
    [
        ("See you all on Friday", "found no character"),
        ("Name: A\nHP: 3\nName: B\nHP: 4", "several characters"),
        ('{"name": "Goblin", "type": "npc"}', "no character from"),
        (beyond(classes=None), "lacks some part"),
        (b"%PDF-1.7 cut short", "can't open that PDF"),
        (sheets.pdf({"Other": "form"}), "not the standard fillable"),
        ("# A character from Mettle\nname: Wren\nspeed: 30", "which stat “speed: 30”"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_refusals(source, cause):
    with pytest.raises(RuleError, match=cause):
        read(source)


def test_the_fillable_pdf():
    boxes = {"CharacterName": "Wren", "ClassLevel": "Bard 3", "HPMax": "21", "HPCurrent": "15"}
    boxes |= {"AC": "14", "Initiative": "2", "DEX": "+2", "DEXmod ": "14", "ST Dexterity": "4"}
    boxes |= {"CON": "12", "HDTotal": "3", "HD": "1d8", "Stealth ": "+6", "SlotsTotal 19": "4"}
    boxes |= {"Wpn Name 2": "Rapier", "Wpn2 AtkBonus ": "4", "Wpn2 Damage ": "1d8+2 P"}
    reading = read(sheets.pdf(boxes | {"Equipment": "A lute"}))
    assert reading.sheet.without("notes").given == {
        "name": "Wren",
        "hp": "21",
        "initiative": "1d20+2",
        "ac": "14",
        "attacks": "Rapier, +4, 1d8+2 piercing",
        "saves": "dex +4, con +1",
        "checks": "dex +2, con +1, stealth +6",
        "counters": "hit dice 3d8+1, slot1 4/long rest",
    }
    assert (reading.wounds, reading.passed_over) == (6, ("the box equipment",))


@pytest.mark.parametrize("dump", [json.dumps, yaml.safe_dump])
def test_foundrys_numbers_are_worked_out(dump):
    reading = read(dump(foundry()))
    found = reading.sheet.given
    assert (found["hp"], reading.wounds, found["ac"], found["resist"]) == ("32", 2, "16", "fire")
    assert "wis +7" in found["saves"] and "medicine +10" in found["checks"]
    assert "stealth +4" in found["checks"]
    assert found["counters"] == (
        "hit dice 5d8+1, slot1 4/long rest, slot2 3/long rest, slot3 2/long rest"
    )
    assert "AC 16: with Scale Mail" in reading.worked_out


def test_foundrys_actions_old_and_new():
    base = {"base": {"number": 1, "denomination": 6, "types": ["bludgeoning"]}}
    swing = {"a": {"type": "attack", "damage": {"includeBase": True}}}
    mace = {"damage": base, "activities": swing, "magicalBonus": 1, "type": {"value": "simpleM"}}
    bow = {"actionType": "rwak", "damage": {"parts": [["1d8 + @mod", "piercing"]]}}
    flame = {"level": 0, "save": {"ability": "dex"}, "scaling": {"mode": "cantrip"}}
    heal = {"type": "heal", "healing": {"number": 1, "denomination": 8, "bonus": "@mod"}}
    heal["healing"]["types"] = ["healing"]
    document = foundry(
        item("Mace", "weapon", **mace),
        item("Longbow", "weapon", type={"value": "martialR"}, **bow),
        item("Flame", "spell", damage={"parts": [["1d8", "radiant"]]}, **flame),
        item("Cure", "spell", level=1, activities={"a": heal}),
        item("Odd", "weapon", actionType="mwak", damage={"parts": [["@luck", ""]]}),
    )
    reading = read(json.dumps(document))
    assert list(map(str, reading.sheet.attacks)) == [
        "Mace, +6, 1d6+3 magical bludgeoning",
        "Longbow, +3, 1d8+3 piercing, ranged",
        "Flame, dex 15 negates, 2d8 radiant, spell",
        "Cure, heal, 1d8+4, spell, costs slot1",
    ]
    assert reading.left_out == ("Odd: I can't work out @luck.",)


def test_foundrys_effects_are_applied_or_asked_about():
    def with_ring(*change, **system):
        return json.dumps(foundry(item("Ring", "equipment", [effect(*change)], **system)))

    assert stats(with_ring("attributes.ac.bonus", "+1"))["ac"] == "17"
    assert stats(with_ring("attributes.ac.bonus", "+1", attunement="required"))["ac"] == "16"
    assert "str +4" in stats(with_ring("abilities.str.value", "19", 4))["checks"]
    unknown = with_ring("attributes.ac.value", "2", 1)
    assert read(unknown).text == "What is your AC?\nI make it 16, but can't work in Charm (2)."
    assert stats(unknown, "19")["ac"] == "19"
    with pytest.raises(RuleError, match="whole number"):
        answering(unknown, "lots")


def test_dnd_beyonds_numbers_are_worked_out():
    found = stats(
        beyond(
            modifier("bonus", "armored-armor-class", 1),
            modifier("bonus", "ranged-weapon-attacks", 2),
            modifier("bonus", "hit-points-per-level", 2),
            modifier("proficiency", "strength-saving-throws"),
            modifier("expertise", "athletics"),
            level=5,
        )
    )
    assert (found["hp"], found["ac"], found["initiative"]) == ("54", "17", "1d20+2")
    assert found["attacks"] == "Longbow, +7, 1d8+2 piercing, ranged"
    assert "str +6" in found["saves"] and "athletics +9" in found["checks"]


def test_dnd_beyonds_unknowns_are_asked_about_or_listed():
    assert "can't work in" in read(beyond(modifier("bonus", "dual-wield-armor-class", 1))).text
    assert stats(beyond(characterValues=[{"typeId": 1, "value": 21}]))["ac"] == "21"
    brave = modifier("advantage", "saving-throws", restriction="against fear")
    assert read(beyond(brave)).left_out == ("advantage saving throws against fear",)


def test_an_export_is_read_back_unchanged():
    typed = {"name": "Wren: the *Bold*", "ac": "4", "armor": 1, "initiative": "12", "hp": "9"}
    typed |= {"checks": "climb 87%, iq (3d6)<=6", "notes": "hp: 3\n# no heading", "xp": 5}
    typed |= {"attacks": "Rend = 2x Claw; Claw, +1, 1d4", "traits": "Pack Tactics; Odd (+1 ac)"}
    for sheet in (read_stats(typed), read(sheets.FIFTH).sheet, read(beyond()).sheet):
        assert read(write(sheet).encode()).sheet == sheet


def test_an_update_changes_only_what_the_source_has():
    def sheet(ac, attacks):
        return read_stats({"name": "Wren", "ac": ac, "attacks": attacks})

    last = sheet(14, "Axe, +4, 1d8; Club, +4, 1d4; Dart, +2, 1d4")
    kept = sheet(15, "Axe, +4, 1d8; Club, +4, 1d4; Wand, auto, 1d6")
    new = sheet(14, "Axe, +5, 1d8; Dart, +2, 1d4; Bow, +3, 1d6")
    after = sheet(15, "Axe, +5, 1d8; Wand, auto, 1d6; Bow, +3, 1d6")
    assert updated(kept, last, new) == (after, [])
    assert to_catch_up(kept, kept, after) == (StatBlock(attacks=after.attacks), [])
    assert to_catch_up(last, StatBlock(), after)[0].ac == after.ac


WORDS = sorted({*" ".join([sheets.FIFTH, sheets.BASIC, sheets.SECOND, sheets.HEROES]).split(" ")})


@given(
    st.lists(st.sampled_from([*WORDS, "\n", "|", ":", "0", "-"]), max_size=40),
    st.sampled_from(list(GAMES.values())),
)
def test_any_text_is_read_or_refused(words, game):
    with suppress(RuleError):
        reading = read("Name: Wren\nHP: 9\n" + " ".join(words), game)
        assert isinstance(reading, Question) or read(write(reading.sheet)).sheet == reading.sheet


def test_dnd_beyonds_spells_and_features():
    def spell(name, level, *modifiers, **more):
        about = {"name": name, "level": level, "modifiers": modifiers, "description": "half"}
        about |= {"requiresAttackRoll": False, "requiresSavingThrow": False, "concentration": False}
        return {"definition": about | more, "spellCastingAbilityId": None, "usesSpellSlot": True}

    def fire(dice, **more):
        return modifier("damage", "fire", die={"diceString": dice}, **more)

    at_five = {"higherLevelDefinitions": [{"level": 5, "dice": {"diceString": "2d10"}}]}
    bolt = fire("1d10", atHigherLevels=at_five)
    blast = {"requiresSavingThrow": True, "saveDcAbilityId": 2, "range": {"aoeType": "Sphere"}}
    cure = modifier("bonus", "hit-points", die={"diceString": "1d8"}, usePrimaryStat=True)
    spells = [
        spell("Fire Bolt", 0, bolt, requiresAttackRoll=True, attackType=2),
        spell("Fireball", 3, fire("8d6"), **blast),
        spell("Cure Wounds", 1, cure),
        spell("Bless", 1, concentration=True),
        spell("Knock", 2),
    ]
    mage = {"name": "Mage", "hitDice": 6, "canCastSpells": True, "spellCastingAbilityId": 3}
    mage["spellRules"] = {"multiClassSpellSlotDivisor": 1}
    breath = {"name": "Breath", "dice": {"diceString": "2d6"}, "damageTypeId": 6, "saveStatId": 3}
    breath |= {"limitedUse": {"maxUses": 1, "resetType": 1}, "description": "half as much"}
    sheet = read(
        beyond(
            classes=[{"id": 1, "level": 5, "definition": mage}],
            classSpells=[{"characterClassId": 1, "spells": spells}],
            actions={"race": [breath | {"abilityModifierStatId": 3}], "item": None},
        )
    ).sheet
    assert list(map(str, sheet.attacks[1:])) == [
        "Fire Bolt, +5, 2d10 fire, ranged, spell",
        "Breath, con 13, 2d6 cold, 1/short rest",
        "Fireball, dex 13, 8d6 fire, area, spell, costs slot3, +1d6 per slot",
        "Cure Wounds, heal, 1d8+2, spell, one target, costs slot1, +1d8 per slot",
        "Bless, auto, Bless, spell, concentration, 3 targets, costs slot1, +1 target per slot",
    ]
    assert "slot3 2/long rest" in sheet.given["counters"]
    assert "Spells: Knock" in map(str, sheet.notes)


@pytest.mark.parametrize(
    ("line", "dice"),
    [
        ("Level 5 Wizard", "hit dice 5d6+2"),
        ("Level: 5 High Elf Wizard (Evocation)", "hit dice 5d6+2"),
        ("Human Fighter 3/Wizard 2", "hit dice 3d10+2, other hit dice 2d6+2"),
        ("Class: Level 3 Fighter, Level 2 Wizard", "hit dice 3d10+2, other hit dice 2d6+2"),
    ],
)
def test_a_line_of_classes_gives_hit_dice_and_proficiency(line, dice):
    scores = "Str 8, Dex 14, Con 14, Int 18, Wis 12, Cha 10"
    text = f"Name: Mira\n{line}\nAC 12\nHP 32\n{scores}\nSaves: Int +7\nSkills: Arcana"
    stats = read(text, GAMES[GameKey.FIFTH]).sheet.given
    assert stats["counters"] == dice and stats["checks"].endswith("arcana +7")


@pytest.mark.parametrize(
    "line",
    [
        "Perception: 12 (passive)",
        "Initiative: d6",
        "Long sword +1 3/2 12 1d8+7",
        "Longsword 1d20+3+2, 1d8+3",
        "Javelin +5 (1d6 + STR)",
    ],
)
def test_what_could_be_misread_is_listed(line):
    reading = read(f"Name: Wren\nHP: 9\n{line}")
    assert set(reading.sheet.given) == {"name", "hp"} and reading.passed_over


def test_hit_points_in_parts():
    assert stats("Name: Wren\nHP: 12 (of 45)")["hp"] == "45"
    assert read("Name: Wren\nHP: 10 + 6 + 4").choices == ("10", "20")


def test_a_bonus_that_may_be_a_weapons_magic_is_asked_about():
    assert stats("Name: Wren\nHP: 9\nDagger +1 (1d4+4)", "+7")["attacks"] == "Dagger, +7, 1d4+4"


SCORES = "Name: Wren\nFighter 5\nLevel 5\nHP: 40\nSTR 16 DEX 14 CON 14 INT 8 WIS 12 CHA 10\n"
SOUND = f"{SCORES}Saves: Str +6, Con +5\n"


@pytest.mark.parametrize(
    "text, doubt",
    [
        (f"{SOUND}Stealth +9", "scores and proficiency give: stealth +9"),
        (f"{SOUND}Longsword +6 to hit, 1d8", "give: Longsword +6 for 1d8"),
        (f"{SOUND}Proficiency: +2", "Level 5 does not go with a proficiency bonus of +2"),
        (f"{SOUND}Wisdom +4", "wis +1: the sheet also has +4"),
        (f"{SOUND}Spell slots: 3rd: 2", "not those of any level"),
        (f"{SOUND}AC 15 (17 with a shield)", "AC has other numbers"),
        (f"{SOUND}Athletics (3) 6", "the sheet has (3) 6"),
        (f"{SOUND}Reaction: +1 Armor Class: -1", "only partly understood"),
        (f"{SOUND}Axe: +6 to hit, 1d8+3 slashing, +2 raging", "did not use “+2 raging”"),
        (f"{SOUND}Axe: +6 to hit, 1d8+1 +2", "all of 1d8+1+2"),
        (f"{SCORES}Saves: Strenth and Con", "two saves, but I read: con save"),
        (f"{SOUND}Skills: {', '.join(ABILITY_OF)}", "all these as proficient"),
    ],
    ids=lambda each: each[-30:],
)
def test_a_number_that_does_not_fit_is_doubted(text, doubt):
    assert doubt in " ".join(read(text).doubts)


def test_a_sheet_that_adds_up_is_not_doubted():
    more = "AC 18 (chain mail 16, shield +2)\nPerception +4 (passive 14)\nBow +7 to hit, 1d8+2"
    assert read(SOUND + more).doubts == read(sheets.FIFTH).doubts == ()


def test_bare_modifiers_may_be_saves():
    reading = answering("Name: Wren\nHP: 9\n+5 Wisdom\nStealth +2", "None")
    assert reading.doubts == ("I took these for modifiers, and not saves: wis +5",)


@pytest.mark.parametrize(
    "lines, stat, value",
    [
        ("Javelin: +5 to hit, 1d6+3, Light, Thrown", "attacks", "Javelin, +5, 1d6+3"),
        ("Weapon|Damage|Hit\nAxe|1d8+3|+5", "attacks", "Axe, +5, 1d8+3"),
        ("Skill|Stat|Trained|Total\nHistory (Int)|3|T|6", "checks", "history +6"),
        ("Lvl 1, Dex 14\nSaves Dex +4\nSkill|Prof\nStealth|E", "checks", "dex +2, stealth +6"),
        ("Lvl 1, Wis 14, Cha 10\nSaves: Wisdom & Charisma", "saves", "wis +4, cha +2"),
        ("Spell slots: 1st 4/1, 2nd 0/2", "counters", "slot1 4/long rest, slot2 2/long rest"),
        ('armor_class: "14"', "ac", "14"),
        ("## Familiar\n### Stats\nAC 11\n## Defense\nAC 14", "ac", "14"),
        ("Mount: Pony, AC 10\nAC 14", "ac", "14"),
        (
            "Saves\nParalyzation: 9 Polymorph: 8\nRod: 7\nSpells: 6",
            "saves",
            "death 9, paralysis 9, wands 7, rod 7, staff 7, petrification 8, polymorph 8, spells 6",
        ),
    ],
)
def test_what_a_careless_reading_would_get_wrong(lines, stat, value):
    assert stats(f"Name: Wren\nHP: 9\n{lines}")[stat] == value


@pytest.mark.parametrize(
    "lines, answers, attack",
    [
        ("THAC0 17\nBattle axe +1 (1d8+1)", ["Add it"], "Battle axe +1, THAC0 14, 1d8+3"),
        ("THAC0 17\nBattle axe +1 (1d8+1)", ["It is in"], "Battle axe +1, THAC0 16, 1d8+1"),
        ("Sword +3 to hit, 1d8+2", ["Yes"], "Sword, +3, 1d8+2"),
        ("Sword +2 to hit, 1d8+2", ["No", "17"], "Sword, THAC0 15, 1d8+2"),
    ],
)
def test_an_old_school_weapons_bonus(lines, answers, attack):
    sheet = f"Name: Wren\nHP: 9\nSTR 16\n{lines}"
    assert stats(sheet, *answers, game=GAMES[GameKey.BASIC])["attacks"] == attack


def test_a_heroes_sheet_on_one_line_with_an_adjusted_score():
    found = stats(
        "Name: Wren\nST9 IQ12 DX14(12)\nStealth +1\n2 knives, a hat, a cloak", "12", "As suggested"
    )
    assert found["checks"] == "st 3/9, dx 3/12, iq 3/12, stealth 3/13"


def test_a_retainers_own_sheet_is_read():
    assert stats("Our party\n# Bob the Retainer\nHP: 4", "Bob")["hp"] == "4"


def test_what_may_matter_is_listed_first():
    reading = read("Name: Wren\nHP: 9\nEyes: grey\nMissile THAC0 15")
    assert reading.passed_over == ("Missile THAC0 15", "Eyes: grey")


def test_foundrys_resources_and_a_second_class():
    blast = {"level": 1, "save": {"ability": "dex"}, "damage": {"parts": [["2d6", "fire"]]}}
    wizard = {"levels": 1, "hitDice": "d6", "spellcasting": {"ability": "int"}}
    document = foundry(
        item("Wizard", "class", identifier="wizard", **wizard),
        item("Blast", "spell", sourceClass="wizard", description={"value": "half"}, **blast),
    )
    document["system"]["resources"] = {"primary": {"label": "Ki", "max": 3, "sr": True}}
    document["system"]["attributes"] |= {"prof": 4, "hp": {"max": 40}}
    assert read(json.dumps(document)).choices == ("4", "3")
    found = stats(json.dumps(document), "3")
    assert "Ki 3/short rest" in found["counters"] and "dex 11" in found["attacks"]


def test_foundrys_half_casters_of_2024_and_enchantments():
    paladin = {"levels": 1, "hitDice": "d10", "spellcasting": {"progression": "half"}}
    keen = {"name": "Keen", "type": "enchantment"}
    document = foundry(
        item("Paladin", "class", source={"rules": "2024"}, **paladin), item("Axe", "weapon", [keen])
    )
    document["system"]["attributes"]["hp"] = {"max": 40}
    reading = read(json.dumps(document))
    assert "slot3 3/long rest" in reading.sheet.given["counters"]
    assert reading.doubts == ("Axe has the enchantment Keen, which I did not work in",)


def test_dnd_beyonds_unknown_setting_of_a_weapon():
    off_hand = beyond(characterValues=[{"typeId": 18, "valueId": "1", "value": True}])
    assert read(off_hand).doubts == ("Longbow: I did not work in a setting of your own",)


def of_class(about, lines):
    scores = "STR 16 DEX 14 CON 14 INT 8 WIS 12 CHA 16\nSaves: Wis, Cha\nSpell save DC 14"
    return read(f"Name: Wren\n{about}\n30 / 40 HP\nAC 15\n{scores}\n{lines}")


@pytest.mark.parametrize("slots", ["Spell slots: 4/2", "Slots: 4, 2", "Spell slots: 1/4", ""])
def test_a_caster_never_casts_for_nothing(slots):
    reading = of_class("Human Paladin 5, Oath of Embers", f"{slots}\nSpells: Bless")
    given = reading.sheet.given
    assert "slot1 4/long rest, slot2 2/long rest" in given["counters"]
    assert "costs slot1" in given["attacks"] and (given["hp"], reading.wounds) == ("40", 10)


def test_a_spell_that_spends_nothing_is_said_to():
    reading = of_class("Level 5", "Spells: Bless, Glare (DC 14 Con, 2d10 radiant)")
    assert [each.split()[:2] for each in reading.left_out] == [
        ["Glare", "spends"],
        ["Bless", "spends"],
    ]


@pytest.mark.parametrize(
    ("about", "lines", "wanted"),
    [
        ("Barbarian 5", "Features: Rage", "Rage, auto, Rage, self, 3/long rest"),
        ("Barbarian 9", "Rages: 2/day", "Rage (+3 melee damage"),
        ("Paladin 5", "Features: Divine Smite", "Smite 2, extra, 3d8 radiant # (the referee adds"),
        (
            "Paladin 5",
            "Divine Smite: 2d8\nFeatures: Divine Smite (2d8)",
            "undead or fiends), melee only, costs slot1",
        ),
        ("Rogue 7", "Features: Sneak Attack", "Sneak Attack, extra, 4d6"),
        ("Fighter 2 / Rogue 3", "Features: Sneak Attack", "Sneak Attack, extra, 2d6"),
        ("Warlock 5", "Cantrips: Eldritch Blast", "Eldritch Blast, +6, 1d10 force, ranged"),
        ("Warlock 5", "Cantrips: Eldritch Blast\nInvocations: Agonizing Blast", "1d10+3 force"),
        ("Warlock 5", "Attacks: Eldritch Blast +6, 1d10+3 force", "2x Eldritch Blast"),
        ("Warlock 7", "Slots: 4th: 2\nSpells: Fireball", "9d6 fire, area, spell, costs pact"),
        ("Warlock 7", "Slots: 4th: 2\nSpells: Fireball", "7d8+2, pact 2/short rest"),
        ("Bard 5", "Cantrips: Vicious Mockery", "negates, 2d4 psychic, Vicious Mockery"),
        ("Bard 5", "Attacks: Vicious Mockery DC 14 Wis, 2d4 psychic", "psychic, Vicious Mockery"),
        ("Druid 5", "Spells: Glare (DC 14 Con, 2d10 radiant, 2nd level)", "spell, costs slot2"),
        ("Cleric 5", "Features: Dwarven Resilience", "traits: Dwarven Resilience"),
        ("Warlock 5", "Spells: Hellish Rebuke", "4d10 fire, spell, one target"),
        ("Warlock 5", "Spells: Bane", "Bane, spell, concentration, 5 targets, costs pact"),
        ("Warlock 7", "Spells: Hold Person", "3 targets, costs pact"),
        ("Fighter 3", "Javelin (4) +7, 1d6+4 piercing", "Javelin (thrown), +7"),
        ("Cleric 5", "Spells: Bane", "concentration, 3 targets, costs slot1"),
        ("Cleric 5", "Spells: Cure Wounds (2d8+3)", "2d8+3, spell, one target, costs slot1\n"),
        ("Cleric 5", "Cantrips: Sacred Flame", "ignores cover"),
        ("Fighter 3", "Spear +7 1d6+4 piercing (20/60)", "(thrown), +7, 1d6+4 piercing, ranged"),
        ("Monk 7", "Ki: 7\nFeatures: Evasion", "Ki 7/short rest"),
        ("Monk 7", "Features: Evasion", "traits: Evasion"),
        ("Druid 5", "Features: Wild Shape 2/short rest, Druidic", "Wild Shape 2/short rest"),
    ],
)
def test_what_a_class_only_names(about, lines, wanted):
    assert wanted in write(of_class(f"Class: {about}", lines).sheet)


def test_a_shield_among_weapons_is_no_spell():
    assert not of_class("Fighter 5", "Weapons:\nShield").sheet.attacks


@pytest.mark.parametrize(
    "top",
    [
        "Name: Wren\nElf 2, Half-Mad, Outlander",
        "Wren - Elf 2 - Lawful",
        "Wren | Elf 2 | Lawful",
        "Wren (Elf, level 2)",
        "Name: Wren\nHigh Elf, Level 2",
    ],
)
def test_an_elf_is_known_however_the_sheet_says_so(top):
    assert read(f"{top}\nHP 9\nSpells (2): Light").sheet.sort == {"elf"}


def test_the_saves_of_second_edition_by_their_letters():
    saves = stats("Name: Wren\nHP 9\nSaves: PPDM 8, RSW 10, PP 9, BW 12, Spell 11")["saves"]
    assert saves.startswith("death 8") and saves.endswith("polymorph 9, breath 12, spells 11")


def test_spells_beside_their_slots():
    lines = "1st level (4 slots): Bless, Glare (+6, 1d8 force)\nSorcery Points: 2/3"
    given = of_class("Class: Sorcerer 3", lines).sheet.given
    assert given["attacks"].count("costs slot1") == 2 and "Points 3/long rest" in given["counters"]


@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        ("+1 Axe: +7 to hit, 1d8+4\nFeatures: Extra Attack", "Extra Attack = 2x +1 Axe"),
        ("Axe +1: +7 to hit, 1d8+4\nFeatures: Extra Attack", "Extra Attack = 2x Axe +1"),
        ("Axe +6, 1d8+3\nLongbow +5, 1d8+2\nFeatures: Extra Attack", "(Longbow) = 2x Longbow"),
        ("Cantrips (at will): Light\nLevel 1: Bless", "costs slot1"),
        ("Attacks:\nColossus Slayer +1d8", "Colossus Slayer, extra, 1d8, if hurt, 1/turn"),
        ("Spells: Hex, Bless, Shield", "Shield, reaction"),
        ("Axe (thrown): +6 to hit, 1d6+3", "1d6+3 slashing, ranged"),
        ("Sneak Attack: 2d6", "Sneak Attack, extra, 2d6"),
        ("Eldritch Blast x2 +6, 1d10 force", "= 2x Eldritch Blast"),
        ("Spells: Cure Wounds (2nd level, 2d8+3)", "2d8+3, spell, one target, costs slot2"),
        ("Spells: Orb (DC 14 Dex, 2d6 fire, concentration)", "spell, concentration"),
        ("Cantrips: Sting DC 14 Con 2d4 necrotic", "con 14 negates"),
        ("Attacks: Whip +6, 1d4+3, DC 14 Str or prone", "Whip, +6, 1d4+3 slashing\n"),
        ("Unarmed Strike +6, 1d6+3", "Unarmed Strike, +6"),
        ("Features: Sneak Attack 2d6 (level 3)", "extra, 2d6, not with dis, 1/turn\n"),
        ("Knack (d10) 5/short rest", "Knack 5/short rest"),
    ],
)
def test_a_rangers_lines(lines, wanted):
    assert wanted in write(of_class("Ranger 5", lines).sheet)


def test_an_old_school_spell_makes_no_roll_to_hit():
    sheet = "Name: Wren\nHP 9\nTHAC0 19\nSpells: Zap 2d6, Fireball (5d6, save for half)\nWeapons: "
    found = stats(f"{sheet}Sword +1, +2 vs wolves (1d8)", game=GAMES[GameKey.BASIC])["attacks"]
    assert found == "Fireball, spells, 5d6, spell"


def test_a_spell_that_was_read_whole_has_no_remarks():
    spells = "Thorn Whip (+6, 2d6 piercing), Glare (DC 14 Con, 2d6 cold, half on a save, 1st level)"
    reading = of_class("Druid 5", f"Cantrips: {spells}")
    assert reading.doubts == reading.passed_over == reading.left_out == ()


@pytest.mark.parametrize(
    ("text", "unread"),
    [
        ("Searing Ray (3 rays, +7, 2d6 fire)", "3 rays"),
        ("Searing Ray +7, 3 x 2d6 fire", "3 x"),
        ("Magic Missile: three darts, 1d4+1 force", "three darts"),
        ("Longsword x2 +7, 1d8+4", "x2"),
        ("Eldritch Blast x2 +7, 1d10+4", ""),
        ("Glare (3rd level, 5 feet) DC 15 dex 8d6 fire", ""),
    ],
)
def test_a_count_of_blows_is_not_dropped_in_silence(text, unread):
    assert read_weapon(text, True).unread == unread


def test_what_a_bx_sheet_keeps_in_brackets_is_read_or_doubted():
    sheet = (
        "# Hob (retainer)\nStrength 12 (+0 melee, open doors 4-in-6)\nHP 6, AC 4, THAC0 19\n"
        "Weapons: short bow 1d6 (+2)"
    )
    reading = read(sheet, GAMES[GameKey.BASIC])
    assert reading.sheet.given["checks"].endswith("open doors 4 in 6")
    assert "may be to hit" in reading.doubts[0] and reading.sheet.given["traits"] == "Retainer"


@pytest.mark.parametrize(
    "line",
    [
        "Traits: Extra Attack, Lucky, Dwarven Resilience, Channel Divinity 1/short rest",
        "Features: Style: Dueling, Lucky, Extra Attack, Dwarven Resilience\n"
        "Channel Divinity 1/short rest",
    ],
)
def test_features_act_or_are_noted_under_either_heading(line):
    top = "Name: Tam\nPaladin 5\nHP 40, AC 16\nProficient saves: Wisdom\nWIS 12"
    tam = stats(f"{top}\nSlots: 3 1st, 1 2nd\nAttacks: Mace +6 (1d6+3)\n{line}")
    assert tam["attacks"].startswith("Extra Attack = 2x Mace") and tam["saves"] == "wis +4"
    assert tam["traits"] == "Dwarven Resilience" and "Lucky" in tam["notes"]
    assert tam["counters"] == "slot1 3/long rest, slot2 1/long rest, Channel Divinity 1/short rest"


@pytest.mark.parametrize(
    ("lines", "stat", "wanted"),
    [
        ("STR 18, CON 14\nSaving throws: [x] Strength [x] Constitution", "saves", "str +7, con +5"),
        ("cunning action, uncanny dodge, lucky", "attacks", "uncanny dodge, reaction"),
        ("Traits: Uncanny Dodge, Brave", "attacks", "Uncanny Dodge, reaction"),
        ("Traits: Uncanny Dodge, Brave", "traits", "Brave"),
        ("stealth +10, thieves' tools +10, insight +4", "checks", "thieves' tools +10"),
        ("Slots: 1st 4\nSpells: Mage Armor", "attacks", "auto, Mage Armor, spell, one target"),
    ],
)
def test_a_5e_sheet_as_a_player_types_it(lines, stat, wanted):
    assert wanted in stats(f"Pip\nHalfling Rogue 5\nHP 38, AC 16\nProf +3\n{lines}")[stat]


def test_only_what_was_not_read_is_said_to_be_passed_over():
    lines = "Features: Channel Divinity (1/short rest): Turn Undead\nGear: 6 torches, rope"
    assert set(read(f"Name: Tam\nHP 9, AC 12\nProf +2\n{lines}").passed_over) == {
        "Gear: rope",
        "Channel Divinity: Turn Undead",
    }


@pytest.mark.parametrize(
    ("line", "is_hired"),
    [
        ("Retainer, Fighter 1", True),
        ("Retainer (Brunhild's torchbearer), Normal Man", True),
        ("Fighter 1\nBackground: former henchman", False),
        ("Fighter 3 (with retainer Wat)", False),
        ("Fighter 1 (Brannoc's retainer)", True),
        ("Class: Retainer (Fighter 1)", True),
        ("Retainer of Sister Mira, Fighter 1", True),
        ("Fighter 1\nRetainer: Wat, a torchbearer", False),
    ],
)
def test_a_bx_retainer_is_told_from_their_employer(line, is_hired):
    found = stats(f"Name: Gerta\n{line}\nAC 4, hp 7, THAC0 19", game=GAMES[GameKey.BASIC])
    assert (found.get("traits") == "Retainer") is is_hired


def test_bx_spells_that_are_only_named():
    sheet = "Mordecai\nLevel 6 Magic-User\nHP 6, AC 9\nSpells: Sleep x2, Light, Magic Missile"
    found = stats(sheet, game=GAMES[GameKey.BASIC])
    assert found["attacks"] == (
        "Sleep, auto, Asleep until damaged or 4d4 turns, spell, 2d8 hit dice up to 4, 2/day; "
        "Magic Missile, auto, 3d6+3, spell, one target, 1/day"
    )
    assert "Spells: Light" in found["notes"]


def test_strength_and_dexterity_are_one_question():
    sheet = "Name: Bru\nSTR 16 DEX 13\nHP 9, AC 4, THAC0 19\nWeapons: sword (1d8), bow (1d6)"
    attacks = stats(sheet, "Add it", game=GAMES[GameKey.BASIC])["attacks"]
    assert attacks == "sword, THAC0 17, 1d8+2; bow, THAC0 18, 1d6, ranged"


def test_a_weapons_own_thac0_is_not_its_bearers():
    sheet = "Name: Bru\nHP 40, AC 2\nTHAC0 14\nLong sword +1: #AT 3/2, THAC0 11, Dmg 1d8+5/1d12+5"
    reading = read(sheet, GAMES[GameKey.SECOND])
    assert reading.sheet.given["attacks"] == "Long sword +1, THAC0 11, 1d8+5"
    assert "3/2" in str(reading.doubts + reading.passed_over)


def test_all_that_a_hero_wears_adds_up():
    sheet = "Name: Wren\nST 9 IQ 12 DX 14\nArmor: shield (AR 1), Leather (AR 2, DX -1)"
    assert read(sheet).choices == ("13", "14") and stats(sheet, "13")["armor"] == "3"


def test_a_cleric_whose_class_is_on_a_line_beside_her_background():
    sheet = (
        "Maren\nHill Dwarf Cleric 5 (Life Domain)\nBackground: Acolyte\nHP 48, AC 18\nWIS 18\n"
        "Saves: Wis +7\nSpells: Cure Wounds, Sacred Flame, Sleep\n"
        "Features: Disciple of Life, Bardic Inspiration d8 (4/short rest)"
    )
    found = stats(sheet)
    assert found["attacks"].split("; ") == [
        "Cure Wounds, heal, 1d8+7, spell, one target, costs slot1, +1d8+1 per slot",
        "Sacred Flame, dex 15 negates, 2d8 radiant, spell, ignores cover, one target",
        "Sleep, auto, Asleep until damaged or 1 minute, spell, 5d8 hit points, costs slot1, "
        "+2d8 per slot",
    ]
    assert "Bardic Inspiration 4/short rest" in found["counters"]


def test_an_old_sheet_in_initials():
    sheet = (
        "Oz\nMagic-User 2\nS 9 I 17 W 11 D 12 C 9 Ch 10\nHP 6\nTo hit AC0: 18\nDagger d4\ntorch x3"
    )
    found = stats(sheet, game=GAMES[GameKey.BASIC])
    assert (found["attacks"], found["counters"]) == ("Dagger, THAC0 18, 1d4", "torches 3")
    assert "int d20<=17" in found["checks"] and "cha d20<=10" in found["checks"]


@pytest.mark.parametrize(
    "lines",
    [
        "Weapons:\nSword 2d6\nArmor: leather (AR 1)",
        "Equipment:\nrope\nArmor: leather (AR 1)",
        "AR: leather (AR 1)",
        "Armour rating: leather (AR 1), spare chain (AR 3)",
    ],
)
def test_a_heros_armor_wherever_it_is_listed(lines):
    assert read(f"Name: Wren\nST 9 IQ 12 DX 14\n{lines}").sheet.armor == 1


def test_only_prepared_spells_are_cast():
    lines = "Spells known: Sleep, Magic Missile\nSpells prepared: Sleep"
    found = stats(f"Oz\nMagic-User 1\nHP 3, AC 9\n{lines}", game=GAMES[GameKey.BASIC])
    assert found["attacks"].endswith("up to 4, 1/day") and "Magic Missile" in found["notes"]


def test_an_alignment_is_no_name():
    assert "name" in read("Lawful Good\nPaladin 5\nHP 38, AC 16\nProf +3").text


@pytest.mark.parametrize(
    ("lines", "stat", "value"),
    [
        ("AC 9 [10], HD 1 (4hp), Att 1 × club (1d4), THAC0 19 [0]", "hp", "4"),
        ("AC 9, HD 1 (4hp), Att 1 × club (1d4), THAC0 19", "attacks", "club, THAC0 19, 1d4"),
        ("Elf 2, Lawful    XP 4,150 (+5%)\nHP 4", "notes", "About: Elf 2, Lawful"),
        *(
            (f"Elf 1\nHP 4\n{label}: Bless", "attacks", "Bless, auto, Bless, spell, 1/day")
            for label in ("Spell", "Spell memorised", "Prepared spell")
        ),
        ("HP 9/14, HD 3 (14hp)", "hp", "14"),
        (
            "Elf 1\nHP 4\nSpells known: Bless\nSpells: 2/1",
            "attacks",
            "Bless, auto, Bless, spell, 1/day",
        ),
        ("Level 2 Thief\nHP 4", "notes", "About: Thief 2, human"),
        (
            "HP 4\nSaves 13/14/12/16/15",
            "saves",
            "death 13, wands 14, paralysis 12, breath 16, spells 15",
        ),
        ("HP 4\nAttacks\nSpells: Light\nInfravision, listen 2-in-6", "checks", "listen 2 in 6"),
    ],
)
def test_a_bx_sheet_as_a_player_types_it(lines, stat, value):
    assert stats(f"Name: Wat\n{lines}", game=GAMES[GameKey.BASIC])[stat] == value


def test_a_class_and_its_level_after_the_name():
    tib = stats(
        "Tib - halfling rogue lvl 5\nhp 38, con 14, con save +2\nsneak attack 3d6, brave",
        game=GAMES[GameKey.FIFTH],
    )
    assert (tib["name"], tib["counters"], tib["traits"]) == ("Tib", "hit dice 5d8+2", "brave")


def test_a_bows_plus_may_be_no_magic():
    sheet = "Name: Zed\nHP 6, AC 9, THAC0 19\nWeapons: Longbow +2 (1d6)"
    assert "I took +2 for its magic" in read(sheet, GAMES[GameKey.BASIC]).doubts[0]


def test_a_heros_skills_are_kept_whatever_their_names():
    sheet = "Name: Wren\nST 9 IQ 12 DX 14\nSkills: Stealth +2, Climb +1, Star Lore +1"
    assert stats(sheet, "As suggested")["checks"].endswith(
        "star lore 3/13, stealth 3/16, climb 3/10"
    )


@pytest.mark.parametrize(
    ("line", "attack"),
    [
        ("Melee: Silver dagger +1 to hit, 1d4+1", "Silver dagger, THAC0 18, 1d4+1"),
        ("Melee: Sword +1 (1d8+1)", "Sword +1, THAC0 18, 1d8+1"),
        ("Missile: Long bow, 1d6 (20 arrows)", "Long bow, THAC0 19, 1d6, ranged"),
        ("Missile: Dagger (1d4)", "Dagger (thrown), THAC0 19, 1d4, ranged"),
        ("Melee: +1 to hit, 1d8", "Melee, THAC0 18, 1d8"),
        ("Gear: rope, 2 potions of healing", "Potion of Healing, heal, 1d6+1, one target, 2 uses"),
        ("Gear: 3 potions of healing.", "Potion of Healing, heal, 1d6+1, one target, 3 uses"),
        ("Gear: healing potion x1, rope", "Potion of Healing, heal, 1d6+1, one target, 1 use"),
    ],
)
def test_a_line_of_an_old_school_sheet_gives_its_action(line, attack):
    sheet = f"Name: Osk\nHP 6\nTHAC0 19\n{line}"
    assert stats(sheet, game=GAMES[GameKey.BASIC])["attacks"] == attack


@pytest.mark.parametrize(
    ("top", "sort"),
    [
        ("Old Tam (retainer, Fighter 1)", {"no elf"}),
        ("Name: Tam\nClass: Dwarf 1", {"no elf"}),
        ("Name: Tam\nClass: Elf Thief 1", {"elf"}),
        ("Name: Tam", set()),
    ],
)
def test_a_basic_class_tells_who_is_no_elf(top, sort):
    assert read(f"{top}\nHP 6\nTHAC0 19", GAMES[GameKey.BASIC]).sheet.sort == sort


@pytest.mark.parametrize(
    "scores", ["ST 10, DX 12, IQ 11", "Strength 10\nDexterity 12\nIntelligence 11"]
)
@pytest.mark.parametrize(
    "skills", ["Sword (DX) +2, Bow/DX +1", "Swords +2, Bow +1", "Sword DX +2, Bow DX +1"]
)
def test_a_heros_weapon_skill_is_in_the_attack(scores, skills):
    weapons = "Weapons: Short sword (2d6), Longbow (1d6+2), Crossbow (2d6)"
    sheet = f"Name: Fitch\n{scores}\nSkills: {skills}, Stealth (DX) +1\n{weapons}"
    given = stats(f"{sheet}\nArmor: Leather (-1), small shield (-1)", game=GAMES[GameKey.HEROES])
    assert (given["hp"], given["armor"]) == ("10", "2")
    assert given["attacks"] == (
        "Short sword, 3/14, 2d6; Longbow, 3/13, 1d6+2, ranged; Crossbow, 3/12, 2d6, ranged"
    )


def test_endurance_shows_a_heros_sheet_at_any_table():
    sheet = "Name: Fitch\nStrength 10 / Dexterity 13 / Intelligence 11 / Endurance 9"
    assert stats(sheet)["checks"] == "st 3/10, dx 3/13, iq 3/11"


@pytest.mark.parametrize(
    ("spell", "does"),
    [
        ("Magic Missile", "auto, 1d4+1 force, spell, 3 blows, costs slot1, +1 blow per slot"),
        (
            "Magic Missile: 3d4+3 force",
            "auto, 1d4+1 force, spell, 3 blows, costs slot1, +1 blow per slot",
        ),
        ("Scorching Ray", "+7, 2d6 fire, ranged, spell, 3 blows, costs slot2, +1 blow per slot"),
        (
            "Scorching Ray: +7 to hit, 2d6 fire",
            "+7, 2d6 fire, ranged, spell, 3 blows, costs slot2, +1 blow per slot",
        ),
    ],
)
def test_darts_and_rays_are_blows(spell, does):
    given = stats(f"Name: Cy\nWizard 5\nHP 20\nSpell DC 15\nSpells: {spell}")
    assert given["attacks"] == f"{spell.partition(':')[0]}, {does}"


@pytest.mark.parametrize("gear", ["2 potions of healing (greater)", "1 torch bearer"])
def test_gear_that_only_looks_like_the_usual_is_passed_over(gear):
    reading = read(f"Name: Osk\nHP 6\nGear: {gear}", GAMES[GameKey.FIFTH])
    assert (reading.sheet.given.keys(), reading.passed_over) == ({"name", "hp"}, (f"Gear: {gear}",))


def test_gear_needs_no_count_to_be_one():
    given = stats("Name: Osk\nHP 6\nTHAC0 19\nGear: torch x 2, potion of healing", "B/X")
    assert (given["counters"], given["attacks"][-5:]) == ("torches 2", "1 use")


@pytest.mark.parametrize("race", ["Class: Elven Fighter 1", "Class: Fighter 1\nAncestry: Elf"])
def test_no_elf_is_taken_for_a_human(race):
    assert "no elf" not in read(f"Name: Tam\n{race}\nHP 6", GAMES[GameKey.BASIC]).sheet.sort


@pytest.mark.parametrize(
    ("line", "stat", "given"),
    [
        ("Armor: Leather -1", "armor", "1"),
        ("Armor: Chainmail -3, shield -1", "armor", "4"),
        ("Armor: Leather, stops 1", "armor", "1"),
        ("Armor -2", "armor", "2"),
        ("Armor: Leather armor (-1)", "armor", "1"),
        ("Armor: Plate (AR 5, penalty -2)", "armor", "5"),
        ("Skills: Bastard Sword +2\nBastard sword (2d6)", "attacks", "Bastard sword, 3/14, 2d6"),
        ("Skills: Sword +2\nWeapons: Rapier 1d6", "attacks", "Rapier, 3/14, 1d6"),
        ("**Armor**: Chain -3 (drow make)", "armor", "3"),
        ("Armor: Chainmail -3, Shield (AR 1)", "armor", "4"),
        ("Gear: 1 torch\nBackpack: 6 torches", "counters", "torches 7"),
        ("Gear: 6x torch, rope", "counters", "torches 6"),
        ("Weapons: Mace (2d-1)", "attacks", "Mace, 3/12, 2d6-1"),
        ("Skills: Bow +2\nWeapons: Cross bow (2d6)", "attacks", "Cross bow, 3/12, 2d6, ranged"),
        ("Skills: Swim (ST+1)", "checks", "st 3/10, dx 3/12, iq 3/11, swim 3/11"),
    ],
)
def test_a_line_of_a_heros_sheet(line, stat, given):
    assert stats(f"Name: Fitch\nST 10, DX 12, IQ 11\n{line}")[stat] == given


def test_a_list_of_spells_is_no_level_of_the_characters():
    spells = "Cantrips: Fire Bolt\nLevel 1 (4): Sleep\nLevel 2 (3): Hold Person"
    given = stats(f"Name: Zara\nSorcerer 5\nHP 37\nSpell DC 15\n{spells}")
    assert given["counters"] == "slot1 4/long rest, slot2 3/long rest"
    assert "2d10 fire" in given["attacks"] and "Hold Person" in given["attacks"]


def test_a_dash_can_follow_a_spells_level():
    sheet = "Name: Ilya\nClass: Elf 3\nHP 9\nSpells: 1st - Sleep x2; 2nd - Hold Person"
    attacks = read(sheet, GAMES[GameKey.BASIC]).sheet.attacks
    assert [(each.name, each.uses.most) for each in attacks] == [("Sleep", 2), ("Hold Person", 1)]


@pytest.mark.parametrize(
    ("answers", "attack"),
    [(["Not magic"], "sword, THAC0 17, 1d8+2"), (["Magic", "Add it"], "sword +2, THAC0 15, 1d8+4")],
)
def test_a_bonus_that_strength_would_give_is_asked_about(answers, attack):
    sheet = "Name: Brak\nSTR 16\nHP 9\nTHAC0 19\nAttacks: sword +2 (1d8+2)"
    assert stats(sheet, *answers, game=GAMES[GameKey.BASIC])["attacks"] == attack


@pytest.mark.parametrize("casting", ["Spellcasting: DC 16, +8 to hit", "Spell DC 16 / attack +8"])
def test_a_class_after_a_race_and_a_line_on_casting(casting):
    sheet = f"Name: Odo\nHill Dwarf, Life Cleric, level 5\nHP 38, CON 14\nSaves: Wis +7\n{casting}"
    given = stats(f"{sheet}\nSpells: Guiding Bolt")
    assert given["counters"].startswith("hit dice 5d8+2, slot1 4")
    assert given["attacks"].startswith("Guiding Bolt, +8")


def test_a_thiefs_skills_by_their_initials():
    sheet = "Name: Osk\nHP 4\nCS 87%, TR 10%, HN 1-2, PP 20%\nPP 3, GP 40"
    checks = stats(sheet, game=GAMES[GameKey.BASIC])["checks"]
    assert checks == "listen 2 in 6, remove traps 10%, pick pockets 20%, climb 87%"


@pytest.mark.parametrize(
    ("lines", "game"),
    [
        ("DX 12, ST 9\nArmor: Plate armor (-2 to DX)", GameKey.HEROES),
        ("Gear: potion of healing (2d4+2)", GameKey.BASIC),
    ],
)
def test_a_number_that_is_for_something_else_is_passed_over(lines, game):
    reading = read(f"Name: Osk\nHP 6\n{lines}", GAMES[game])
    assert lines.rpartition(": ")[2] in reading.passed_over[0]
    assert not (reading.sheet.armor or reading.sheet.attacks)


def test_a_class_that_stands_alone_wins_over_one_in_a_phrase():
    sheet = "Name: Odo\nLevel 5\nHill Dwarf\nSon of a cleric\nFighter\nHP 38, CON 14\nSaves: Con +5"
    assert stats(sheet)["counters"] == "hit dice 5d10+2"


FIGHTER = "Name: Bo\nHP: 49\nAC: 17\nSTR 18 DEX 12 CON 16\nSaves: Str +7, Con +6\n"


def test_a_sheet_that_is_written_as_a_stat_block():
    given = stats(
        FIGHTER + "Medium humanoid (half-orc), Fighter 5 (Champion), chaotic good\n"
        "Improved Critical. Crits on 19 or 20.\nAction Surge (1/short rest).\n"
        "Extra Attack. Bo attacks twice.\nSleep. Bo needs a lot.\nActions\nMaul +7, 2d6+4"
    )
    assert given["attacks"] == "Extra Attack = 2x Maul; Maul, +7, 2d6+4 bludgeoning"
    assert given["counters"] == "hit dice 5d10+3, Action Surge 1/short rest"
    assert given["traits"] == "Improved Critical"


@pytest.mark.parametrize(
    ("weapon", "does"),
    [
        ("Short sword", "1d6+4 piercing"),
        ("Longsword +1", "1d6+4 slashing"),
        ("Spear hand", "1d6+4"),
        ("Flame Tongue Longsword", "1d6+4"),
        ("Longsword (magic)", "1d6+4"),
    ],
)
def test_a_5e_weapon_has_the_books_kind(weapon, does):
    assert stats(f"{FIGHTER}Attacks: {weapon}: +7 to hit, 1d6+4")["attacks"].endswith(does)


def test_spells_that_last():
    sheet = FIGHTER + "Class: Cleric 5\nSpell DC 15\nSpells: Spiritual Weapon, Spirit Guardians"
    assert stats(sheet)["attacks"].split("; ") == [
        "Spiritual Weapon, +7, 1d8+4 force, spell, costs slot2, lasts 1 minute, +1d8 per even slot",
        "Spirit Guardians, wis 15, 3d8 radiant, area, spell, concentration, costs slot3, "
        "lasts 10 minutes, +1d8 per slot",
    ]


@pytest.mark.parametrize(
    "header",
    ["SAVES  Death  Wands  Paralysis  Breath  Spells", "D W P B S", "Saves: D  W  P  B  S"],
)
def test_five_saves_under_their_headings(header):
    sheet = f"Name: Pip\nHP 10  AC 5  THAC0 19\n{header}\n   13  14  13  16  15"
    saves = stats(sheet, game=GAMES[GameKey.BASIC])["saves"]
    assert saves == "death 13, wands 14, paralysis 13, breath 16, spells 15"


def test_an_old_sheet_with_no_saves_says_so():
    reading = read("Name: Pip\nHP 10  AC 5  THAC0 19", GAMES[GameKey.BASIC])
    assert "I found no saves" in reading.left_out[0]


def test_a_sheet_in_one_paragraph():
    given = stats(
        "St. Maud, Cleric 3. AC 3, hp 14, THAC0 19, Att mace (1d6) or sling (1d4), "
        "SV D11 W12 P14 B16 S15. Spells: cure light wounds x2. Holy symbol, lantern."
    )
    assert given["name"] == "St. Maud"
    assert [each.split(",")[0] for each in given["attacks"].split("; ")] == [
        "mace",
        "sling",
        "Cure Light Wounds",
        "Cure Paralysis",
        "Turn Undead",
    ]


def test_wounds_to_strength_and_endurance():
    reading = read("Name: Gil\nST 9/10  DX 13  IQ 10  EN 6/10")
    assert (reading.sheet.given["hp"], reading.wounds) == ("20", 5)


@pytest.mark.parametrize(
    "lines",
    [
        "Extra Attack: no\nEvasion: none yet\nRage: -",
        "Extra Attack: not until level 5\nEvasion: no, not till 7\nRage (not yet)",
        "Equipment\nHaste (potion)\nFireball (scroll)",
        "Eldritch Blast 1d10+4\nFireball (10d6)",
        "Next level\nExtra Attack: at level 5",
        "Backstory\nRage. That is all he felt.",
        "Personality\nBrave - to a fault",
    ],
)
def test_a_feature_that_is_denied_or_in_prose_is_none(lines):
    given = stats(f"{FIGHTER}Class: Fighter 4\nMaul +7, 2d6+4\n{lines}")
    assert (given["attacks"], given.get("traits")) == ("Maul, +7, 2d6+4 bludgeoning", None)


def test_a_skill_with_a_mark_of_expertise():
    assert "stealth +10" in stats(FIGHTER + "Stealth (E) ....... +10")["checks"]


def test_a_skill_for_several_weapons_and_one_for_none():
    reading = read(
        "Name: Tor\nST 14, DX 13, IQ 8\nSkills: Axe/Mace +2, Pole Arm +1, Bow +1\n"
        "Weapons: Mace 2d6-1, Battle axe 3d6, Halberd 2d6"
    )
    assert [str(each.lands) for each in reading.sheet.attacks] == ["3/15", "3/15", "3/14"]
    assert "axe 3/15, mace 3/15" in reading.sheet.given["checks"]
    assert reading.doubts == ("I added these skills to no weapon's roll: bow",)


def test_a_score_with_another_in_brackets_is_no_wound():
    assert "What ST" in read("Name: Gil\nST 10 (12 w/ belt) DX 13 IQ 10").text


@pytest.mark.parametrize(
    "line",
    [
        "Extra Attack. From 5th level, attack twice.",
        "Extra Attack: yes",
        "Extra Attack: ✓",
        "Extra Attack - two",
    ],
)
def test_a_feature_with_words_about_it(line):
    assert "2x Maul" in stats(f"{FIGHTER}Class: Fighter 5\nMaul +7, 2d6+4\n{line}")["attacks"]


@pytest.mark.parametrize(
    ("line", "does"),
    [
        ("Fire Bolt +7, 2d10", "+7, 2d10 fire,"),
        ("Fireball (8d6, DC 15 Dex)", "dex 15, 8d6 fire,"),
        ("Cantrips: Sacred Flame (2d8)", "dex 15 negates, 2d8 radiant,"),
        ("Bless (conc.)", "Bless, auto,"),
        ("Spirit Guardians (3d8, Wis half)", "wis 15, 3d8 radiant,"),
    ],
)
def test_a_known_spell_has_what_its_line_leaves_out(line, does):
    assert does in stats(f"{FIGHTER}Class: Cleric 5\nSpell DC 15\n{line}")["attacks"]


def test_an_ac_that_has_a_spell_in_it_is_asked_about():
    question = read(FIGHTER.replace("AC: 17", "AC: 15 (with mage armour)"))
    assert question.text.startswith("What is your AC without") and question.choices == ("12", "15")


def test_turning_undead_is_kept_as_a_note():
    sheet = "Name: Odo. Alignment: Lawful. Level 2. AC 3. HP 9. Turn undead: 1 HD T, 2*HD 7"
    given = stats(sheet, game=GAMES[GameKey.BASIC])
    assert given["name"] == "Odo" and "1 HD T, 2∗HD 7" in given["notes"]


def test_a_throwing_range_before_the_damage():
    line = "Dagger. Melee or Ranged Weapon Attack: +7 to hit, range 20/60 ft. Hit: 6 (1d4 + 4)"
    assert "Dagger (thrown), +7" in stats(FIGHTER + line)["attacks"]


def test_a_sheet_from_a_forum():
    given = stats("[size=5][b]Name:[/b] Nim[/size]\n[B]Hit Points:[/B] 21\n[b]AC:[/b] 12")
    assert given == {"name": "Nim", "hp": "21", "ac": "12"}


def test_a_title_and_the_stats_beside_turning_are_kept():
    sheet = "St. Odo, Cleric 2, Turn Undead: 7, AC: 3, HP: 9, THAC0 19"
    given = stats(sheet, game=GAMES[GameKey.BASIC])
    assert (given["name"], given["hp"]) == ("St. Odo", "9")


@pytest.mark.parametrize(
    "line",
    [
        "Spellcasting (DC 16, +8 to hit)",
        "__Spells__ (spell save DC 16, +8)",
        "spell attack +8, save dc 16",
        "Spellcasting (Int +4, DC 16, +8 to hit)",
        "Spells (DC 16, +4 Int)",
        "Spells (Int 18 [+4], DC 16)",
        "Spells (DC 16, ability +4)",
        "Spells (Int +5, +8 to hit with spell attacks / DC 16)",
        "Spellcasting (DC 16, +8 to hit) Slots: 1st 4/4, 2nd 2/2",
    ],
)
def test_a_spell_dc_wherever_it_is_printed(line):
    sheet = f"{FIGHTER}high elf wizard lvl 3 (evocation)\n{line}\nSpells: Fire Bolt, Shatter"
    attacks = stats(sheet)["attacks"]
    assert "Fire Bolt, +8, 1d10" in attacks and "Shatter, con 16" in attacks


def test_numbers_in_a_heading_are_never_dropped_in_silence():
    reading = read(FIGHTER.replace("Saves:", "Saves (+2 vs magic):"))
    assert "Saves (+2 vs magic)" in reading.passed_over


def test_marks_of_expertise():
    given = stats(f"{FIGHTER}Level 5\nSkills\n[E] Stealth\nThieves' Tools +10 (expertise)")
    assert given["checks"].endswith("stealth +7, thieves' tools +10")


@pytest.mark.parametrize(
    "scores", ["> **ST** 10 | **DX** 13 | **IQ** 9", "ST  DX  IQ  MV\n10  13   9   5"]
)
def test_scores_in_a_quote_or_beside_movement(scores):
    given = stats(f"Name: Wren\n{scores}\nSkills: Dagger+1\nWeapons: Dagger 1d6")
    assert (given["hp"], given["attacks"]) == ("10", "Dagger, 3/14, 1d6")


@pytest.mark.parametrize(
    ("pool", "counter"), [("Ki 5", "Ki 5/short"), ("lay on hands 25", "s 25/")]
)
def test_a_pool_among_features(pool, counter):
    given = stats(f"{FIGHTER}Level 5\nMaul +7, 2d6+4\nFeatures: Extra Attack, {pool}, Lucky")
    assert "2x Maul" in given["attacks"] and counter in given["counters"]


def test_spells_with_no_level_on_the_sheet():
    reading = read(FIGHTER + "Spell save DC 15\nSpells: Shatter, Fire Bolt")
    assert reading.sheet.given["attacks"].startswith("Shatter, con 15")
    assert "Fire Bolt, whose dice go by your level" in str(reading.left_out)


def test_a_name_and_a_class_with_a_bar_between():
    given = stats("Zeb | Rock Gnome Wizard 5 (Abjuration)\nHP: 27\nAC: 12")
    assert (given["name"], given["notes"]) == ("Zeb", "About: Rock Gnome Wizard 5 (Abjuration)")


def test_a_heros_scores_by_both_names_and_ranks_with_no_sign():
    sheet = "Name: Gil\nStrength (ST): 9\nDexterity (DX): 12\nIntelligence (IQ): 10\n"
    given = stats(sheet + "Skills: Dagger 2\nWeapons: Dagger 1d6", game=GAMES[GameKey.HEROES])
    assert (given["hp"], given["attacks"]) == ("9", "Dagger, 3/14, 1d6")


@pytest.mark.parametrize("word", ["range 10", "magic", "arrows 20", "Str", "poison"])
def test_a_word_beside_a_weapon_is_not_a_save(word):
    sheet = f"Name: Pip\nHP 4, AC 15\nAttacks:\nSpear, {word}, 1d6, +3 to hit"
    assert stats(sheet)["attacks"] == "Spear, +3, 1d6"


@pytest.mark.parametrize(
    "line",
    [
        "Spear, THAC0 18, 1d6, ranged",
        "Web, spells 12, 1d6",
        "Fire, breath, 3d6",
        "Stab, extra, 1d6",
    ],
)
def test_an_action_in_mettles_own_notation_is_kept_whole(line):
    sheet = f"Name: Pip\nHP 4, AC 5, THAC0 19\nAttacks:\n{line}"
    assert stats(sheet, game=GAMES[GameKey.BASIC])["attacks"] == line


@pytest.mark.parametrize("name", ["Cpl. Hicks", "THORIN", "Zoë"])
def test_a_name_in_a_paragraph(name):
    assert stats(f"Name: {name}. class: Fighter. HP 9. AC 15.")["name"] == name


@pytest.mark.parametrize("bonus", ["spell attack modifier +8", "attack mod +8", "Int +8 to hit"])
def test_a_printed_spell_attack_is_not_worked_out_from_the_dc(bonus):
    sheet = f"Name: Zeb\nWizard 5\nHP 27\nAC 12\nSpellcasting ({bonus}, DC 15)\nCantrips: Fire Bolt"
    assert stats(sheet)["attacks"].startswith("Fire Bolt, +8,")


_BASIC = "Name: Wat\nHP: 6\nAC: 7\nTHAC0: 19\nSaves: D12 W13 P14 B15 S16\n"


@pytest.mark.parametrize(
    ("lines", "checks"),
    [
        ("Class: Fighter 1", "listen 1 in 6, secret doors 1 in 6, find traps 1 in 6"),
        ("Class: Elf 2", "listen 2 in 6, secret doors 2 in 6, find traps 1 in 6"),
        ("Class: Dwarf 1\nListen 3-in-6", "listen 3 in 6, secret doors 1 in 6, find traps 2 in 6"),
        ("Class: Thief 3\nML 8", "loyalty (2d6)<=8, secret doors 1 in 6, listen 3 in 6"),
        (
            "Class: Thief 1\nSTR 9",
            "str d20<=9, secret doors 1 in 6, listen 2 in 6, open doors 2 in 6",
        ),
        ("Class: Elf Fighter 1", None),
    ],
)
def test_a_bx_class_brings_its_chances(lines, checks):
    assert stats(_BASIC + lines).get("checks") == checks


def test_a_bx_cleric_turns_and_a_torchbearer_is_a_retainer():
    assert stats(_BASIC + "Class: Cleric 3")["attacks"].endswith("turns as level 3")
    reading = answering(_BASIC + "Retainer (torchbearer), Normal Human")
    assert (reading.sheet.given["traits"], reading.passed_over) == ("Retainer", ())


@pytest.mark.parametrize(
    ("line", "stat", "part"),
    [
        ("Second Wind 1/short rest, Extra Attack, Improved Critical", "attacks", "2x Axe"),
        ("lay on hands 15, divine smite, savage attacks", "attacks", "divine smite, extra"),
        ("Arcane Recovery 1/day, Relentless Endurance (1/LR)", "traits", "Relentless Endurance"),
        ("3 first level slots: bless, shield of faith", "counters", "slot1 3/long rest"),
        ("**Spells** (DC 13, +5 to hit) - slots: 4x 1st, 3x 2nd", "counters", "slot2 3/long rest"),
        ("dagger x2 +5, 1d4+3", "attacks", "1d4+3 piercing"),
        ("AC: 16 (chain mail)", "traits", "Chain mail (dis stealth checks)"),
    ],
)
def test_more_ways_to_write_a_5e_line(line, stat, part):
    sheet = "Name: Tor\nPaladin 5\nHP 40\nSTR 16 CHA 14\nprof saves: str, cha\nAxe +6, 1d8+3\n"
    assert part in stats(sheet + line, game=GAMES[GameKey.FIFTH])[stat]


@pytest.mark.parametrize("worn", ["Chainmail (-3 hits, DX -2)", "Leather 2, Shield 1"])
def test_more_ways_to_write_heroes_armor(worn):
    given = stats(
        f"Name: Orm\nST 12 DX 11 IQ 9\nArmor: {worn}\nSkills: Alchemy +1 (IQ)",
        *["9"] * ("DX" in worn),
    )
    assert (given["armor"], given["checks"].split(", ")[-1]) == ("3", "alchemy 3/10")


@pytest.mark.parametrize(
    ("lines", "attacks"),
    [
        ("Fighter 1\nDEX 16\nAtt: sling 1d4", "sling, THAC0 17, 1d4, ranged"),
        ("Halfling 5\nDEX 16\nMissile +3\nsling (1d4)", "sling, THAC0 16, 1d4, ranged"),
        ("Thief 3 / Chaotic\nclub (1d4)", "club, THAC0 19, 1d4; Backstab (club), THAC0 15, 1d4*2"),
    ],
)
def test_a_thac0_that_can_have_nothing_in_it_is_not_asked_about(lines, attacks):
    assert stats(_BASIC + lines)["attacks"].startswith(attacks)


def test_a_heroes_armor_and_wounds_are_read_beside_the_scores():
    sheet = "Name: Pell\nST 11 (9 now), DX 13, IQ 10, EN 10\nMace 2d6\nLeather AR -2, DX -1"
    assert read(sheet).choices == ("12", "13")
    reading = answering(sheet, "12")
    given = reading.sheet.given
    assert (given["hp"], reading.wounds, given["armor"]) == ("21", 2, "2")
    assert given["attacks"] == "Mace, 3/12, 2d6"


_CASTER = "Name: Wen\nWizard 3\nHP 17\nINT 16 DEX 14\nsaves int, wis\n"


@pytest.mark.parametrize(
    ("lines", "stat", "part"),
    [
        ("## Spellcasting\nSave DC 14, attack +6\nCantrips: Fire Bolt", "attacks", "Bolt, +6"),
        ("4 1st-level slots, 2 2nd-level slots", "counters", "slot1 4/long rest, slot2 2/"),
        ("Slots: 1st [ ][x][ ][ ]  2nd [ ][ ]", "counters", "slot1 4/long rest, slot2 2/"),
        ("cantrips - fire bolt\n1st (4) - sleep, shield", "attacks", "shield, reaction"),
        ("cunning action, lucky (reroll 1s), brave", "traits", "brave"),
        ("Attack bonus: +5 melee, +4 ranged\nLongsword 1d8+3", "attacks", "Longsword, +5"),
        ("To hit: +5 melee / +4 missile\nLongsword 1d8+3", "attacks", "Longsword, +5"),
        ("Sneak Attack 3d6, Cunning Action, Uncanny Dodge, ,", "attacks", "Uncanny Dodge, re"),
        ("Cantrips: Fire Bolt\nLevel 1 - Shield", "attacks", "Shield, reaction"),
        ("proficient in arcana, history", "checks", "arcana +5, history +5"),
        ("slots: 4 1st / 3 2nd", "counters", "slot2 3/long rest"),
        ("AC 17\nEquipment: splint, rope", "traits", "Splint (dis"),
    ],
)
def test_lines_of_a_caster(lines, stat, part):
    assert part in stats(_CASTER + lines, game=GAMES[GameKey.FIFTH])[stat]


@pytest.mark.parametrize(
    "lines", ["AC 18 (breastplate, shield)\nLoot: chain mail", "AC 17 (half plate, mithral)"]
)
def test_armor_that_is_not_worn_or_is_quiet_hinders_nobody(lines):
    assert "traits" not in stats(_CASTER + lines, game=GAMES[GameKey.FIFTH])


@pytest.mark.parametrize(
    ("lines", "attacks"),
    [
        ("Retainer of Odo the cleric\nLevel 1\nclub (1d4)", "club, THAC0 19, 1d4"),
        ("Halfling 2\nDEX 16\nSling (1d4)", "Sling, THAC0 16, 1d4, ranged"),
        ("Fighter 2\nSTR 16\nSword +1 (1d8)", "Sword +1, THAC0 16, 1d8+3"),
    ],
)
def test_what_a_bx_class_and_a_magic_sword_add(lines, attacks):
    assert stats(_BASIC + lines)["attacks"] == attacks


def test_heroes_skills_with_no_score_are_one_question():
    sheet = "Name: Pip\nST 9 DX 13 IQ 11\ncloth armor, stops 1 hit\nSkills: Climb +1, Lore +2"
    assert "lore IQ, climb ST" in read(sheet).text
    assert stats(sheet, "As suggested")["checks"].endswith("lore 3/13, climb 3/10")
    given = stats(sheet, "Climb (DX)")
    assert given["armor"] == "1" and given["checks"].endswith("lore 3/13, climb 3/14")
    with pytest.raises(RuleError, match="lore IQ, climb ST"):
        stats(sheet, "swim DX")


def test_a_better_first_weapon_stays_the_default():
    old, new = (read(f"{_BASIC}Weapons: {x} (1d8), Bow (1d6)").sheet for x in ("Mace", "Sword"))
    assert [each.name for each in updated(old, old, new)[0].attacks] == ["Sword", "Bow"]


@pytest.mark.parametrize(
    "line",
    ["Leather armor AR 2", "Armor: Leather armor 2", "Armor: Hide 2", "Armor: Chainmail AR 2"],
)
def test_what_a_heros_armor_stops(line):
    assert stats(f"Name: Pip\nST 9 DX 13 IQ 11\n{line}")["armor"] == "2"


@pytest.mark.parametrize("line", ["Level 5 - Wizard", "Level 5 - Wizard (Evocation)"])
def test_a_class_after_its_level_is_no_list_of_spells(line):
    sheet = f"Name: Ila\n{line}\nHP 27\nAC 12\nSpells: Shield"
    assert "slot3 2/" in stats(sheet, game=GAMES[GameKey.FIFTH])["counters"]
