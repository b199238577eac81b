"""Characters as players post them, and as other programs save them."""

import io
import json

from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, RectangleObject, TextStringObject

FIFTH = """\
# Brenna Oakhand
**Class:** Fighter 5
**HP:** 38 / 44
**AC:** 18 (chain mail, shield)
**Speed:** 30 ft.
**Hit Dice:** 5d10

| STR | DEX | CON | INT | WIS | CHA |
|---|---|---|---|---|---|
| 16 (+3) | 12 (+1) | 14 (+2) | 8 (-1) | 13 (+1) | 10 (+0) |

## Saving Throws
- [x] Strength
- [ ] Dexterity
- [x] Constitution

## Skills
- [x] Athletics
- [ ] Stealth
- Perception (Wis): +4

## Attacks
| Name | Atk Bonus | Damage |
|---|---|---|
| Halberd | +6 | 1d10 + 3 (S) |
| Longbow +1 | 5 | 1d8 + 2 (P) |
"""
BASIC = """\
Name: Osk the Quiet
Class: Thief   Level: 2
STR 13 INT 9 WIS 8 DEX 12 CON 11 CHA 7
HP: 6   AC: 7
Saves: D13 W14 P13 B16 S15
AC:   9  8  7  6  5  4  3  2  1  0
Roll: 10 11 12 13 14 15 16 17 18 19
Climb sheer surfaces 88%, Hear noise 1-2, Open doors: 3-in-6
Equipment: sword (1d8), leather, short bow (1d6), 6 torches
"""
SECOND = """\
Name: Sir Aldous
Class: Paladin 3
Strength: 15
Dexterity: 11
Hit Points: 24
Armor Class: 2
THAC0: 18
Paralyzation, Poison, or Death Magic: 12
Rod, Staff, or Wand: 14
Petrification or Polymorph: 13
Breath Weapon: 15
Spell: 15
Bend Bars/Lift Gates: 7%
Weapons:
Long sword, THAC0 17, 1d8+2/1d12+2
Lance 1-6
"""
HEROES = """\
**Ketta, adventurer**
ST 11, DX 13, IQ 10, EN 9
AR -1
Skills: Stealth (DX) +1, Lore/IQ +2, Swim +1 (ST)
Weapons: Rapier 1d6+1; Sling 1d4
"""


def pdf(boxes):
    writer = PdfWriter()
    writer.add_blank_page(600, 800)
    for name, text in boxes.items():
        box = {"/T": TextStringObject(name), "/V": TextStringObject(text)}
        box |= {"/Subtype": NameObject("/Widget"), "/Rect": RectangleObject([0, 0, 9, 9])}
        writer.add_annotation(0, DictionaryObject({NameObject(k): v for k, v in box.items()}))
    writer.write(file := io.BytesIO())
    return file.getvalue()


def item(name, kind, effects=(), **system):
    return {"name": name, "type": kind, "system": system, "effects": list(effects)}


def effect(key, value, mode=2):
    changes = [{"key": f"system.{key}", "mode": mode, "value": value}]
    return {"name": "Charm", "transfer": True, "changes": changes}


def foundry(*items):
    """A cleric of level 5, with Str 14, Dex 16, Con 12 and Wis 18."""
    scores = {"str": 14, "dex": 16, "con": 12, "int": 10, "wis": 18, "cha": 8}
    rolls = {"type": "HitPoints", "value": {"1": "max", "2": "avg", "3": 2, "4": 7, "5": "avg"}}
    cleric = {"levels": 5, "hd": {"denomination": "d8"}, "spellcasting": {"progression": "full"}}
    system = {
        "abilities": {k: {"value": v, "proficient": int(k == "wis")} for k, v in scores.items()},
        "attributes": {"ac": {"calc": "default"}, "hp": {"value": 30}, "spellcasting": "wis"},
        "skills": {"med": {"value": 2}, "ste": {"value": 0.5}},
        "traits": {"weaponProf": {"value": ["sim"]}, "dr": {"value": ["fire"]}},
    }
    scale = {"armor": {"value": 14, "dex": 2}, "type": {"value": "medium"}, "equipped": True}
    every = [
        item("Cleric", "class", advancement=[rolls], **cleric),
        item("Scale Mail", "equipment", **scale),
        *items,
    ]
    return {"name": "Ilse", "type": "character", "system": system, "items": every}


def modifier(kind, of, value=None, **more):
    return {"type": kind, "subType": of, "value": value, **more}


def beyond(*modifiers, level=1, **more):
    """A fighter with Str 16, Dex 14 and Con 14, who has a longbow and wears chain mail."""
    bow = {"name": "Longbow", "type": "Longbow", "filterType": "Weapon", "magic": False}
    bow |= {"attackType": 2, "categoryId": 2, "properties": [{"name": "Two-Handed"}]}
    bow |= {"damage": {"diceString": "1d8"}, "damageType": "Piercing"}
    mail = {"name": "Chain Mail", "filterType": "Armor", "armorClass": 16, "armorTypeId": 3}
    blank = [{"id": id, "value": None} for id in range(1, 7)]
    usual = [modifier("bonus", "strength-score", 1), modifier("proficiency", "martial-weapons")]
    character = {
        "name": "Tam",
        "stats": [{"id": id, "value": n} for id, n in enumerate((15, 14, 14, 10, 10, 10), 1)],
        "bonusStats": blank,
        "overrideStats": blank,
        "baseHitPoints": 4 + 6 * level,
        "classes": [{"id": 1, "level": level, "definition": {"name": "Fighter", "hitDice": 10}}],
        "inventory": [
            {"id": id, "equipped": True, "definition": each}
            for id, each in enumerate((bow, mail), 1)
        ],
        "modifiers": {"race": [*usual, *modifiers]},
        "feats": [],
    }
    return json.dumps({"data": character | more})
