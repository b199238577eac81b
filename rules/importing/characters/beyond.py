"""A character as D&D Beyond's JSON has it: choices and modifiers, and no final number."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from rules.core.names import fold
from rules.dice import Amount, read_amount
from rules.documents.structures import at
from rules.importing import fifth_edition
from rules.importing.characters import fifth
from rules.importing.characters.draft import Draft
from rules.importing.characters.spells import EXTRAS
from rules.stats import ABILITIES, ABILITIES_IN_FULL
from rules.stats.skills import ABILITY_OF

_LIGHT, _MEDIUM, _HEAVY, _SHIELD = 1, 2, 3, 4
_RANGED = 2
_RESETS = {1: "short rest", 2: "long rest", 3: "day"}
_RESPONSES = {"resistance": "", "immunity": "immune", "vulnerability": "vulnerable"}
_TRAINING = {"expertise": 2, "proficiency": 1, "half-proficiency": 0.5}
_DAMAGE_KINDS = "bludgeoning piercing slashing necrotic acid cold fire lightning thunder poison"
_KINDS = dict(enumerate([*_DAMAGE_KINDS.split(), "psychic", "radiant", "force"], 1))
# The ids of what a player can set by hand: a value to use instead, and then those to add.
_BY_HAND = {"AC": (1, 2, 3), "skill": (23, 24, 25), "save": (38, 39, 40), "to hit": (13, 12)}
_NAME_BY_HAND, _DAMAGE_BY_HAND = 8, 10
_NOTHING_BY_HAND = (9, 16, 19, 22)  # an item's notes, where it is shown, its cost and its weight
_UNKNOWN_BY_HAND = {"AC": (4,), "skill": (26, 27), "save": (41,), "to hit": (28, 29)}
_OF_NO_USE = re.compile(
    r"speed|vision|passive|language|sense|size|carrying|score-maximum|choose|extra-att"
    r"|subclass"
)


def _dice(given: Any) -> Amount:
    return read_amount(at(given, "diceString") or str(at(given, "fixedValue") or 0))


class Character:
    def __init__(self, data: Any, draft: Draft) -> None:
        self.data, self.draft, self.classes = data, draft, data["classes"]
        self.levels = {each["definition"]["name"]: each["level"] for each in self.classes}
        self.level = sum(self.levels.values())
        self.prof = fifth_edition.proficiency(self.level)
        self.features = {
            feature["definition"]["id"]: (each, feature)
            for each in self.classes
            for feature in each.get("classFeatures") or ()
        }
        self.modifiers = list(self._in_force())
        self.used: set[int] = set()
        self.mods: dict[int | None, int] = {}  # by the ability's id
        for id, ability in enumerate(ABILITIES_IN_FULL, 1):
            self.mods[id] = fifth_edition.modifier(self._score(id, ability))

    def _in_force(self) -> Iterator[Any]:
        for group, modifiers in self.data["modifiers"].items():
            for each in modifiers if modifiers and group not in ("item", "condition") else ():
                owner, feature = self.features.get(each.get("componentId"), (None, None))
                if group != "class" or not owner:
                    yield each
                elif owner["level"] >= (feature["definition"].get("requiredLevel") or 0):
                    is_taken = owner["isStartingClass"] or each.get("availableToMulticlass", True)
                    yield from [each | {"level": owner["level"]}] * bool(is_taken)
        for item in self.data["inventory"]:
            is_in_use = item["equipped"] or (
                item.get("isAttuned") and not at(item, "definition.canEquip")
            )
            if is_in_use and not at(item, "definition.isConsumable"):
                yield from (each for each in self._granted(item) if each["subType"] != "magic")

    def _granted(self, item: Any) -> list[Any]:
        return [
            each
            for each in item["definition"].get("grantedModifiers") or ()
            if item.get("isAttuned") or not each.get("requiresAttunement")
        ]

    def values(self, kind: str, *of: str, always: bool = False) -> list[int]:
        """Use each modifier of a kind, unless it has dice or holds only sometimes."""
        found = [
            each
            for each in self.modifiers
            if each["type"] == kind and each["subType"] in of and not at(each, "dice.diceCount")
            if always or not each.get("restriction")
        ]
        self.used |= set(map(id, found))
        return [
            ((each.get("value") or 0) + self.mods.get(each.get("statId"), 0))
            * (each.get("level", self.level) if each["subType"].endswith("per-level") else 1)
            + self.prof * (1 in (each.get("bonusTypes") or ()))
            for each in found
        ]

    def bonus(self, *of: str) -> int:
        return sum(self.values("bonus", *of))

    def trained(self, *of: str) -> int:
        times = [n for kind, n in _TRAINING.items() if self.values(kind, *of)]
        return int(self.prof * max(times, default=0))

    def unknown(self, word: str) -> list[str]:
        """Name the modifiers that bear on something, and have not been worked in."""
        found = [x for x in self.modifiers if word in x["subType"] and id(x) not in self.used]
        found = [each for each in found if each["type"] not in ("advantage", "disadvantage")]
        self.used |= set(map(id, found))
        return list(map(_described, found))

    def by_hand(self, id: object = None) -> dict[int, Any]:
        return {
            each["typeId"]: each["value"]
            for each in self.data.get("characterValues") or ()
            if each["value"] not in (None, "")
            and each["value"] is not False
            and (not id or str(each.get("valueId")) == str(id))
        }

    def final(self, what: str, kind: str, id: object, number: int, unknown: list[str]) -> int:
        given, (instead, *added) = self.by_hand(id), _BY_HAND[kind]
        if instead in given:
            return int(given[instead])
        unknown = unknown + ["a setting of your own" for x in _UNKNOWN_BY_HAND[kind] if x in given]
        return self.draft.settle(what, number + sum(int(given.get(x, 0)) for x in added), unknown)

    def _score(self, id: int, ability: str) -> int:
        base, more, instead = (
            sum(each["value"] or 0 for each in self.data[key] if each["id"] == id)
            for key in ("stats", "bonusStats", "overrideStats")
        )
        score = base + sum(self.values("bonus", f"{ability}-score", always=True))
        if score > 20 and not instead:
            asked = f"What is your {ability.title()}?\nIts bonuses pass the usual most of 20."
            score = self.draft.ask_number(asked, 20 + more, score + more) - more
        return int(
            instead or max([score + more, *self.values("set", f"{ability}-score", always=True)])
        )

    def read(self) -> None:
        data, draft, con = self.data, self.draft, self.mods[3]
        draft.add("name", data["name"])
        if not (most := data.get("overrideHitPoints")):
            most = data["baseHitPoints"] + con * self.level + self.bonus("hit-points-per-level")
            most = draft.settle("maximum of hit points", most, self.unknown("per-level"))
            draft.worked_out.append(f"{most} hp: from hit dice and Con")
        draft.add("hp", most + (data.get("bonusHitPoints") or 0))
        draft.wounds = data.get("removedHitPoints") or 0
        self._armor_class()
        self._checks_and_saves()
        dice = [(each["level"], each["definition"]["hitDice"]) for each in self.classes]
        fifth.add_hit_dice(draft, dice, con)
        self._slots()
        for each in self.modifiers:
            if each["type"] in _RESPONSES and self.values(each["type"], each["subType"]):
                draft.add("resist", f"{_RESPONSES[each['type']]} {each['subType']}")
        weapons = [x for x in data["inventory"] if x["definition"]["filterType"] == "Weapon"]
        powers = [*map(self._weapon, weapons), *self._spells(), *self._features()]
        fifth.add_powers(draft, powers, list(self.levels.items()))
        draft.left_out += dict.fromkeys(
            _described(each)
            for each in self.modifiers
            if id(each) not in self.used and each["type"] not in ("proficiency", "expertise")
            if not _OF_NO_USE.search(f"{each['type']} {each['subType']}")
        )
        draft.left_out += (
            f"{each.get('name') or 'A defense'}, which you made by hand"
            for key in ("customActions", "customProficiencies", "customDefenseAdjustments")
            for each in data.get(key) or ()
        )

    def _armor_class(self) -> None:
        worn = [each["definition"] for each in self.data["inventory"] if each["equipped"]]
        worn.sort(key=lambda each: -(each.get("armorClass") or 0))
        armor, shield = (
            [each for each in worn if each.get("armorTypeId") in kinds][:1]
            for kinds in ((_LIGHT, _MEDIUM, _HEAVY), (_SHIELD,))
        )
        dex, with_armor = self.mods[2], self.bonus("armored-armor-class")
        without = max(self.values("set", "unarmored-armor-class"), default=0)
        without += self.bonus("unarmored-armor-class")
        ac = 10 + dex + without
        for each in armor:
            dex = {_MEDIUM: min(dex, 2), _HEAVY: 0}.get(each["armorTypeId"], dex)
            ac = each["armorClass"] + dex + with_armor
        ac += self.bonus("armor-class") + sum(each["armorClass"] for each in shield)
        unknown = [*self.unknown("armor-class"), *self.unknown("ac-max"), *self.unknown("-ac-")]
        unknown += ["a shield with Unarmored Defense"] * bool(shield and "Monk" in self.levels)
        self.draft.add("ac", ac := self.final("AC", "AC", None, ac, unknown))
        names = [each["name"] for each in armor] or ["no armor"]
        self.draft.worked_out.append(
            f"AC {ac}: with {' and '.join(names + [each['name'] for each in shield])}"
        )

    def _checks_and_saves(self) -> None:
        def check(id: int, *of: str) -> int:
            of += ("ability-checks", f"{ABILITIES_IN_FULL[id - 1]}-ability-checks")
            return self.mods[id] + self.trained(*of) + self.bonus(*of)

        for id, ability in enumerate(ABILITIES_IN_FULL, 1):
            of = ("saving-throws", f"{ability}-saving-throws")
            save = self.mods[id] + self.trained(*of) + self.bonus(*of)
            save = self.final(f"{ability} save", "save", id, save, [])
            self.draft.add("saves", f"{ability} {save:+}")
            self.draft.add("checks", f"{ability} {check(id):+}")
        for id, (skill, ability) in enumerate(ABILITY_OF.items(), 2):  # in the same order
            bonus = check(ABILITIES.index(ability) + 1, skill.replace(" ", "-"))
            self.draft.add("checks", f"{skill} {self.final(skill, 'skill', id, bonus, []):+}")
        bonus = (
            self.mods[2] + self.trained("initiative") + self.bonus("initiative", "ability-checks")
        )
        bonus = self.draft.settle("initiative bonus", bonus, self.unknown("initiative"))
        self.draft.add("initiative", f"{bonus:+}")

    def _slots(self) -> None:
        casters = []
        for each in self.classes:
            casts = any(at(part, "canCastSpells") for part in each.values())
            if casts and each["definition"]["name"] != "Warlock":
                rules = each["definition"]["spellRules"]
                rounds_up = rules.get("multiClassSpellSlotRounding") == 2
                casters.append((each["level"], rules["multiClassSpellSlotDivisor"], rounds_up))
        self.slot = fifth.add_slots(self.draft, casters, self.levels.get("Warlock", 0), {})

    def _limit(self, uses: Any) -> str:
        most = (at(uses, "maxUses") or 0) + self.mods.get(at(uses, "statModifierUsesId"), 0)
        most += self.prof * bool(at(uses, "useProficiencyBonus"))
        period = _RESETS.get(at(uses, "resetType"))
        return f"{max(1, most)}/{period}" if period else ""

    def _weapon(self, item: Any) -> fifth.Power:
        about, given = item["definition"], self.by_hand(item["id"])
        name = given.get(_NAME_BY_HAND) or about["name"]
        power = fifth.Power(name, "Weapons", at_hand=item["equipped"])
        if not about.get("damage") and not about.get("fixedDamage"):
            return power
        is_ranged = about["attackType"] == _RANGED
        marks = {each["name"] for each in about["properties"] or ()}
        is_monks = about.get("isMonkWeapon") and "Monk" in self.levels
        mod = self.mods[2 if is_ranged else 1]
        mod = max(self.mods[1], self.mods[2]) if "Finesse" in marks or is_monks else mod
        magic = sum(
            each["value"] or 0 for each in self._granted(item) if each["subType"] == "magic"
        )
        group = "simple-weapons" if about["categoryId"] == 1 else "martial-weapons"
        trained = self.trained(group, re.sub(r"\W+", "-", fold(about["type"] or "")))
        of = ("weapon-attacks", f"{'ranged' if is_ranged else 'melee'}-weapon-attacks")
        to_hit = mod + trained + magic + self.bonus(*of)
        total = self.final(f"bonus to hit with {name}", "to hit", item["id"], to_hit, [])
        if given.keys() & set(_UNKNOWN_BY_HAND["to hit"]):
            mod += total - to_hit  # a pact or a hex changes the ability, for damage too
        known = {_NAME_BY_HAND, _DAMAGE_BY_HAND, *_NOTHING_BY_HAND}
        known |= {*_BY_HAND["to hit"], *_UNKNOWN_BY_HAND["to hit"]}
        unknown = [_described(x) for x in self._granted(item) if x["type"] == "damage"]
        unknown += ["a setting of your own"] * bool(given.keys() - known)
        unknown += ["your Martial Arts die"] * bool(is_monks and self.levels["Monk"] > 4)
        self.draft.doubts += (f"{name}: I did not work in {each}" for each in unknown)
        in_one_hand = not is_ranged and "Two-Handed" not in marks
        mod += magic + int(given.get(_DAMAGE_BY_HAND, 0))
        mod += sum(self.values("damage", *["one-handed-melee-attacks"] * in_one_hand, always=True))
        damage = _dice(about["damage"]) + Amount(bonus=mod + (about.get("fixedDamage") or 0))
        power.to_hit, power.tags = f"{total:+}", ["ranged"] * is_ranged
        power.damage = [f"{damage} {fold(about['damageType'])}{' magical' * about['magic']}"]
        return power

    def _spells(self) -> Iterator[fifth.Power]:
        casting = {
            each["id"]: at(each, "definition.spellCastingAbilityId")
            or at(each, "subclassDefinition.spellCastingAbilityId")
            for each in self.classes
        }
        for known in self.data.get("classSpells") or ():
            yield from (self._spell(x, casting[known["characterClassId"]]) for x in known["spells"])
        usual = next(filter(None, casting.values()), None)
        for group, spells in (self.data.get("spells") or {}).items():
            for each in spells or ():
                is_own = group != "item"  # whose charges and difficulty are the item's
                name = each["definition"]["name"]
                self.draft.left_out += [f"{name}, from an item"] * (not is_own)
                yield from [self._spell(each, usual)] * is_own

    def _spell(self, spell: Any, ability: int | None) -> fifth.Power:
        about = spell["definition"]
        mod = self.mods.get(spell["spellCastingAbilityId"] or ability, 0)
        power = fifth.Power(about["name"], "Spells", halves="half" in str(about["description"]))
        for each in about["modifiers"]:
            is_healing = each["type"] == "bonus" and each["subType"].endswith("hit-points")
            dice = each.get("die") or each.get("dice")
            if not (is_healing or each["type"] == "damage"):
                continue
            for step in at(each, "atHigherLevels.higherLevelDefinitions") or ():
                if not about["level"] and step["level"] <= self.level and step["dice"]:
                    dice = step["dice"]
            more = mod * bool(each.get("usePrimaryStat"))
            if about["name"] == "Eldritch Blast":
                more += sum(self.values("eldritch-blast", "bonus-damage"))
            amount = _dice(dice) + Amount(bonus=more)
            power.damage.append(f"{amount} {'' if is_healing else each['subType']}")
            power.heals = is_healing
            power.tags += ["temporary"] * each["subType"].startswith("temporary")
        if about["requiresAttackRoll"]:
            power.to_hit = f"{mod + self.prof + self.bonus('spell-attacks'):+}"
            power.tags += ["ranged"] * (about["attackType"] == _RANGED)
        if about["requiresSavingThrow"] and about["saveDcAbilityId"]:
            power.save = ABILITIES[about["saveDcAbilityId"] - 1]
        power.dc = spell.get("overrideSaveDc") or 8 + mod + self.prof + self.bonus("spell-save-dc")
        power.tags += ["area"] * bool(at(about, "range.aoeType"))
        power.tags += ["spell"] + ["concentration"] * about["concentration"]
        power.uses = self._limit(spell.get("limitedUse"))
        if about["level"] and not power.uses and spell["usesSpellSlot"]:
            power.tags.append(self.slot.format(about["level"]))
        ready = ("prepared", "alwaysPrepared", "countsAsKnownSpell")
        power.is_cantrip = not about["level"]
        power.at_hand = power.is_cantrip or any(map(spell.get, ready))
        return power

    def _features(self) -> Iterator[fifth.Power]:
        for each in chain(*filter(None, (self.data.get("actions") or {}).values())):
            power = fifth.Power(each["name"], "Features", uses=self._limit(each["limitedUse"]))
            owner, feature = self.features.get(each.get("componentId"), (None, None))
            dice = _dice(at(feature, "levelScale.dice") or each["dice"])
            kind = _KINDS.get(each["damageTypeId"], "")
            mod = self.mods.get(each.get("abilityModifierStatId"), 0)
            power.heals = each["name"] == "Second Wind"
            if power.heals and owner:
                power.damage = [f"1d10+{owner['level']}"]
            elif fold(each["name"]) in EXTRAS and dice.has_dice:
                power.damage = [f"{dice} {kind}"]
            elif each.get("saveStatId") and dice.has_dice:
                power.save, power.damage = ABILITIES[each["saveStatId"] - 1], [f"{dice} {kind}"]
                power.dc = each.get("fixedSaveDc") or 8 + self.prof + mod
                power.halves = "half" in (each.get("description") or "")
                power.tags = ["area"] * bool(at(each, "range.aoeType"))
            elif each.get("isMartialArts") and each["name"] == "Unarmed Strike" and dice.has_dice:
                mod = max(self.mods[1], self.mods[2])
                power.to_hit, power.damage = f"{mod + self.prof:+}", [f"{dice}{mod:+} bludgeoning"]
            yield power
        for owner, feature in self.features.values():
            about = feature["definition"]
            if about["name"] == "Extra Attack" and about["requiredLevel"] <= owner["level"]:
                yield fifth.Power(about["name"], "Features")
        yield from (fifth.Power(x["definition"]["name"], "Features") for x in self.data["feats"])


def _described(modifier: Any) -> str:
    value = at(modifier, "dice.diceString") or modifier.get("value")
    parts = (modifier["type"], value, modifier["subType"], modifier.get("restriction"))
    return " ".join(str(part).replace("-", " ") for part in parts if part)
