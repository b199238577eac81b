"""What the weapons, spells and features of a posted sheet come to, in its game."""

import re
from collections import Counter

from rules.core.names import fold, singular
from rules.importing.characters import basic, fifth, named
from rules.importing.characters.doubts import numbers
from rules.importing.characters.posts import SPELL_LEVEL
from rules.importing.characters.spells import TRAITS, known_as
from rules.importing.characters.values import BASIC, FIFTH, OTHER_WORLDS, SECOND, Values
from rules.importing.characters.weapons import OFF_HAND, Weapon, read_weapon, usual_kind
from rules.stats import ABILITIES
from rules.stats.effects import split_outside_brackets
from rules.stats.saves import ONLY_SAVES, USUAL_SAVES

_OF_A_SPELL = re.compile(r"(?i)concentration|half on (?:a )?(?:save|success)|\d\w\w[ -]level")
_AFTER_A_FEATURE = re.compile(r"\.(?: |\Z)(?![^(]*\))|: | - ")
_DENIAL = re.compile(
    r"(?i)[^\w✓]*+(?:no\b(?! da?m)|not\b|none|false|n/a|next|0?\Z"
    r"|(?:\w+ )?at (?:level|lvl) \d+\W*\Z)"
)
_A_POOL = re.compile(r"(?i)\b(?:lay on hands|ki|ki points|sorcery points) \d+")
_OF_A_CASTING = re.compile(
    r"(?i) \((?=[^()]*(?:conc|\bc\b|dc|save|ritual|action|level|\d))[^()]*\)"
)
# Mettle's notation takes any word for a save, but a sheet's "range 10" or "Dex" is none.
_SAVE = rf"(?:{'|'.join(USUAL_SAVES)})s? \d+"
_WITH_NO_ROLL = "|".join(("heal", "extra", *ONLY_SAVES))
# A word alone is a save only if dice follow. "Hex, Bless, Shield" is a list.
_AN_ACTION = re.compile(
    rf"(?i)[^,:(]+(?:=|, (?:{_WITH_NO_ROLL}), \d*d?\d"
    rf"|, (?:[-+]\d+|\d/\d+|auto|reaction|[\w ]+ negates|thac0 \d+|{_SAVE})(?:,|;|\Z))"
)
_NEEDS_NO_THAC0 = re.compile(rf"(?i)thac0|, (?:auto|{_WITH_NO_ROLL}|[\w ]+ negates|{_SAVE}),")
_FOR_A_REACH = re.compile(r"(?i)(melee|missiles?):? ([-+]\d)")
_FOR_MISSILES = re.compile(r"(?i)([-+]\d) (?:missiles?|ranged)")
_SORTS = {
    "sword": "rapier|scimitar|sabre|saber|cutlass",
    "axe": "hatchet",
    "polearm": "halberd|glaive|pike",
}


class Actions:
    def __init__(self, sheet: Values) -> None:
        self.sheet, self.post, self.draft, self.game = sheet, sheet.post, sheet.draft, sheet.game
        self.powers = named.Powers(sheet.draft, sheet.level, sheet.classes, sheet.mods)
        self.weapons: dict[bool, str] = {}  # the first of each reach, by whether it is ranged
        self.by_reach: dict[bool, int] = {}  # what the sheet adds to hit, by whether it is in melee
        self.off_hand = ""
        self.skills_used: set[str] = set()

    def read(self) -> None:
        if self.game is BASIC:
            self._leave_the_spellbook()
            self._bonuses_by_reach()
        self._attacks()
        skills = self.sheet.weapon_skills.items()
        if idle := [each for each, bonus in skills if bonus and each not in self.skills_used]:
            self.draft.doubts.append(f"I added these skills to no weapon's roll: {', '.join(idle)}")

    def _leave_the_spellbook(self) -> None:
        """Beside spells that are prepared, those that are only known cannot be cast."""
        post = self.post
        spells = Counter(each for each in post.powers if each[0] == "spells")
        others = (line for _, line in spells - Counter(post.spellbook))
        if any(re.match(r"(?!Level 0).*[A-Za-z]{3}", line) for line in others):
            self.draft.note("Spells known", [line for _, line in post.spellbook])
            for each in post.spellbook:
                post.powers.remove(each)

    def _attacks(self) -> None:
        draft = self.draft
        thac0, bonus = self.sheet.number("thac0"), self.sheet.number("attack bonus")
        actions: set[str] = set()
        bare: list[tuple[str, str]] = []  # what has no numbers, each with its heading
        lines = [(line, is_called_one, "") for line, is_called_one in self.post.attacks]
        for line, is_called_one, heading in lines + [(x, False, h) for h, x in self.post.powers]:
            if (is_called_one or heading) and self._is_own_notation(line):
                actions.add(fold(line.partition(",")[0]))
                continue
            listed = named.level_in(line.partition(":")[0]) if SPELL_LEVEL.match(line) else None
            for text in filter(None, _each_weapon(line, is_called_one, bool(heading))):
                weapon = read_weapon(text, is_called_one, heading)
                if weapon and heading == "spells":
                    weapon = self._as_spell(weapon, fold(text), is_cantrip=listed == 0)
                weapon = weapon and self._magic_or_not(weapon)
                if weapon and fold(weapon.name) == named.SMITE:  # whose dice go by the slot
                    bare.append(("features", weapon.name))
                elif weapon and (written := self._attack(weapon, thac0, bonus)):
                    self._add(weapon, written, heading, named.level_in(text) or listed)
                    actions.add(fold(weapon.name))
                elif (
                    weapon and self.game is FIFTH and _has_the_books_dice(weapon, self.sheet.level)
                ):
                    bare.append(("spells", weapon.name))
                    draft.passed_over.append(text)
                elif weapon:
                    draft.left_out.append(f"{text}, which needs its bonus to hit, or its save")
                elif (
                    heading and len(text.partition("(")[0].split()) < 5 + text[0].isupper()
                ) or named.is_known_by_name(text):
                    bare.append((heading or "features", text.strip(". ")))
                else:
                    draft.passed_over.append(text)
        if self.game is FIFTH:
            bare = self._by_name(bare, actions)
        elif self.game is BASIC:
            bare = named.add_basic_spells(draft, self.sheet.level, bare, actions)
        elif self.game is OTHER_WORLDS and any(under == "spells" for under, _ in bare):
            draft.left_out.append(
                "Spells are only noted. For a button, add a line like this under Correct: "
                "attacks: Bolt, 3/12, 2d6, spell, costs 2 hp"
            )
        for heading in ("spells", "features"):
            draft.note(heading.title(), [name for under, name in bare if under == heading])

    def _magic_or_not(self, weapon: Weapon) -> Weapon:
        """With Str 16, "sword +2 (1d8+2)" may be any sword."""
        ability = weapon.ability
        if not weapon.magic or weapon.magic != self.sheet.basic_modifier(ability):
            return weapon
        asked = f"Is {weapon.name} {weapon.magic:+} magic?\nYour {ability.title()} adds as much."
        is_magic = self.draft.ask(asked, "Magic", "Not magic", takes_others=False) == "Magic"
        return weapon if is_magic else weapon._replace(magic=0)

    def _as_spell(self, weapon: Weapon, text: str, *, is_cantrip: bool) -> Weapon | None:
        lands, tags = weapon.lands, weapon.tags + ["concentration"] * ("concentration" in text)
        if self.game is not FIFTH and not lands:  # which no THAC0 rolls for
            if "save" not in text:
                return None
            lands = "spells"
        is_a_save = lands == "spells" or fold(lands[:3]) in ABILITIES
        if is_a_save and "half" not in text and (is_cantrip or "negate" in text):
            lands = f"{lands.removesuffix(' negates')} negates"
        unread = _OF_A_SPELL.sub("", weapon.unread).strip(",() ")
        return weapon._replace(lands=lands, tags=tags, unread=unread)

    def _add(self, weapon: Weapon, written: str, heading: str, level: int | None) -> None:
        draft = self.draft
        is_spell = heading == "spells" or fold(weapon.name) == "magic missile"
        is_spell |= bool(level) and heading != "features"
        level = level if is_spell else None
        tags = weapon.tags + ["spell"] * is_spell
        if self.game is not FIFTH:
            magic = f" +{weapon.magic}" * bool(weapon.magic and "THAC0" in written)
            name = weapon.name.removesuffix(magic) + magic
            draft.add("attacks", ", ".join([name, written, *tags]))
            draft.left_out += ["How often spells can be cast. Add 1/day under Correct"] * is_spell
        else:
            if " " not in weapon.damage:
                is_a_weapon = written[0] in "+-" and not is_spell
                kind = known_as(weapon.name).kind or usual_kind(weapon) * is_a_weapon
                written = f"{written} {kind}".strip()
            self.powers.add(weapon.name, written, tags, level or 0)
            if OFF_HAND.search(weapon.name):
                self.off_hand = weapon.name
            elif written[0] in "+-" and not (is_spell or named.is_usual(weapon.name)):
                self.weapons.setdefault(bool(weapon.tags), weapon.name)
                if not weapon.tags:
                    fifth.add_throw(draft, weapon.name, written, weapon.text)
            if is_spell and level is None and not named.is_usual(weapon.name):
                draft.left_out.append(f"{weapon.name} spends no slot, as I don't know its level")
        if re.search(r"(?<![\w/])[-+] ?\d", weapon.unread):
            draft.doubts.append(f"{weapon.name}, {written}: I did not use “{weapon.unread}”")
        elif weapon.unread:
            draft.passed_over.append(f"{weapon.name}: {weapon.unread}")
        if weapon.may_be_to_hit:
            draft.doubts.append(f"{weapon.name}, {written}: its bonus may be to hit, not damage")
        if re.search(r"(?:[-+]\d+){2}", weapon.damage):
            draft.doubts.append(f"{weapon.name}: I took all of {weapon.damage} for damage")
        if weapon.magic and "THAC0" in written and "+" not in weapon.damage:
            more = ", and added it to damage" * (not weapon.tags)
            draft.doubts.append(
                f"{weapon.name}, {written}: I took {weapon.magic:+} for its magic{more}. "
                f"For a plain bonus, write {weapon.magic:+} to hit"
            )

    def _by_name(self, bare: list[tuple[str, str]], actions: set[str]) -> list[tuple[str, str]]:
        """Add what is known by its name, and return the rest."""
        draft, powers, noted = self.draft, self.powers, []
        dc, hit = self.sheet.number("spell dc"), self.sheet.number("spell attack")
        known = fold(str([bare, draft.passed_over, self.post.lists]))
        for line in list(draft.passed_over):
            is_counted = bool(powers.count(line))
            head, *about = [line] if is_counted else _AFTER_A_FEATURE.split(line, 1)
            if not (is_counted or self._names_a_power(line, head)):
                continue
            draft.passed_over.remove(line)
            draft.passed_over += (f"{head}: {each}" for each in about if each)
            bare.append(("features", head))
        names = {(powers.count(text) or text.partition(" (")[0]): (h, text) for h, text in bare}
        fighter = self.sheet.classes.get("fighter", 0 if self.sheet.classes else self.sheet.level)
        for name, (heading, text) in names.items():
            key = fold(name)
            if key == "extra attack" and self.weapons:
                first, *others = self.weapons.values()
                draft.add_first("attacks", fifth.extra_attack(first, fighter))
                draft.add("attacks", *(fifth.extra_attack(x, fighter, f" ({x})") for x in others))
            elif key in TRAITS:
                draft.add("traits", name)
            elif key == "disciple of life":
                draft.worked_out.append(f"{name}: added to healing spells that have no numbers")
                noted.append((heading, f"{name} (on healing whose dice the sheet gives)"))
            elif key in actions or (key == "agonizing blast" and "Eldritch Blast" in names):
                continue
            elif not powers.add_by_name(name, dc, hit, known):
                noted.append((heading, text))
                continue
            if name != text and not powers.count(text):
                draft.passed_over.append(f"{name}:{text.removeprefix(name)}")
        if self.off_hand and (main := self.weapons.get(False)):
            blows = fifth.attacks_of(fighter) if "extra attack" in map(fold, names) else 1
            draft.add("attacks", f"Two weapons = {blows}x {main} + {self.off_hand}")
        return noted

    def _names_a_power(self, line: str, head: str) -> bool:
        """Tell "Evasion. Half damage" from "Evasion: no", and "Bless (conc.)" from a scroll."""
        name = head.partition(" (")[0]
        rest = line.removeprefix(name)
        if line in self.post.prose or (rest != "." and _DENIAL.match(rest)):
            return False
        if self.powers.count(head) or named.is_a_feature(name):
            return True
        return named.is_usual(name) and bool(_OF_A_CASTING.fullmatch(rest))

    def _is_own_notation(self, line: str) -> bool:
        """A bonus alone means an ascending AC, unless the sheet has a THAC0 for it to add to."""
        if "thac0" in self.post.values and not _NEEDS_NO_THAC0.search(line):
            return False
        return bool(_AN_ACTION.match(line)) and self.draft.accepts("attacks", line)

    def _attack(self, weapon: Weapon, thac0: int | None, bonus: int | None) -> str:
        """Return how it lands, and its damage."""
        draft, lands, damage = self.draft, weapon.lands, weapon.damage
        is_a_bonus = lands[:1] in ("", "+", "-")
        is_old_school = self.game in (BASIC, SECOND)
        if is_old_school and lands and is_a_bonus and not thac0:
            asked = "Is a weapon's bonus all that you add to hit?\nIt may be only its magic, say."
            is_plain = bonus is not None and not weapon.magic
            if is_plain or draft.ask(asked, "Yes", "No", takes_others=False) == "Yes":
                return f"{lands}, {damage}"
        if self.game is OTHER_WORLDS and is_a_bonus and "dx" in self.sheet.scores:
            skills = self.sheet.weapon_skills.items()
            own = {each: n for each, n in skills if _is_for(each, weapon.name)}
            self.skills_used.update(own)
            skill = max(own.values(), default=0)
            skill *= not lands or bool(weapon.magic)  # any other bonus is taken to hold it
            lands = f"3/{self.sheet.scores['dx'] + int(lands or 0) + skill}"
            draft.worked_out.append(f"{weapon.name} {lands}: from DX" + " and skill" * bool(skill))
        elif is_old_school and is_a_bonus:
            to_hit, more = (
                self._strength(weapon, thac0, bonus) if weapon.magic or not lands else (0, 0)
            )
            to_hit += int(lands or 0)
            if not thac0 and bonus is None:
                thac0 = draft.ask_number("What is your THAC0?", self.game.ac_sum)
            lands = f"THAC0 {thac0 - to_hit}" if thac0 else f"{(bonus or 0) + to_hit:+}"
            if not weapon.tags and not re.search(r"\d[-+]", damage):
                more += weapon.magic  # which a bow adds only to hit
            if more:
                damage = self._with_strength(weapon, more)
            draft.worked_out += [f"{weapon.name}: {lands}, {damage}"] * bool(to_hit or more)
        elif lands in ("+1", "+2", "+3") and re.search(rf"\+[{lands[1]}-9]\b", damage):
            asked = f"What do you add to hit with {weapon.name}?\nIts {lands} may be its magic."
            lands = f"{draft.ask_number(asked, lands):+}"
        elif not lands and bonus is not None:
            lands = f"{bonus:+}"
        return lands and f"{lands}, {damage}"

    def _with_strength(self, weapon: Weapon, more: int) -> str:
        """Any bonus to damage beyond a weapon's magic is likely to be Strength's already."""
        dice, bonus, rest = re.split(r"(?<=\d)([-+]\d+|)(?= |\Z)", weapon.damage, maxsplit=1)
        if int(bonus or 0) not in (0, weapon.magic):
            self.draft.doubts.append(f"{weapon.name}: I took {weapon.damage} to include Str")
            return weapon.damage
        return f"{dice}{int(bonus or 0) + more:+}{rest}".replace("+0", "")

    def _strength(self, weapon: Weapon, thac0: int | None, bonus: int | None) -> tuple[int, int]:
        """Return what an old-school score adds to hit and to damage, if the player wants it."""
        ability = weapon.ability
        score, name = self.sheet.scores.get(ability, 10), ability.title()
        if self.game is SECOND and not 7 < score < 16:
            asked = f"What does {name} add to {{}}?\nLeave out what your weapons' numbers have."
            to_hit = self.draft.ask_number(asked.format("hit"), "+0", "+1", "+2", "+3")
            if ability == "dex":
                return to_hit, 0
            return to_hit, self.draft.ask_number(asked.format("damage"), "+0", "+1", "+2", "+3")
        mods = {each: self.sheet.basic_modifier(each) for each in ("str", "dex")}
        both = [f"{each.title()}'s {n:+}" for each, n in mods.items() if n]
        both += ["a halfling's +1"] * (self.sheet.basic_class == "halfling")
        asked = f"Should I add {' or '.join(both)} to your rolls to hit?\nA class's THAC0 lacks it."
        if mods["str"]:
            asked += " Melee damage gets Str too, unless it has a bonus already."
        is_melee = ability == "str"
        to_damage = mods[ability] * is_melee
        to_hit = mods[ability] + (self.sheet.basic_class == "halfling" and not is_melee)
        if is_melee in self.by_reach:
            return self.by_reach[is_melee], to_damage
        # No class has more than this so early, so nothing has been added to it.
        is_bare = thac0 == basic.FIRST_THAC0 if thac0 else bonus == 0
        is_bare &= 0 < self.sheet.level <= basic.LEVELS_AT_FIRST
        return (to_hit, to_damage) if to_hit and (is_bare or self.sheet.wants(asked)) else (0, 0)

    def _bonuses_by_reach(self) -> None:
        """Read "Melee +1, Missile +2", beside a THAC0 that can have neither in it."""
        values, unread = self.sheet.values, self.draft.passed_over
        if "melee, after attack bonus" in unread and "thac0" not in values:  # +1 melee, +2 missile
            both = [x for x in map(_FOR_MISSILES.fullmatch, unread) if x]
            for each in both[:1]:
                self.by_reach = {True: self.sheet.number("attack bonus") or 0, False: int(each[1])}
                values["attack bonus"] = ["+0"]
                unread.remove("melee, after attack bonus")
                unread.remove(each[0])
        base = numbers("".join(values.get("thac0", values.get("attack bonus", []))))
        if base[:1] not in ([basic.FIRST_THAC0], [0]):
            return
        for line in list(self.draft.passed_over):
            if all(found := list(map(_FOR_A_REACH.fullmatch, re.split(r" ?[,|] ", line)))):
                self.by_reach |= {fold(x[1]) == "melee": int(x[2]) for x in found if x}
                self.draft.passed_over.remove(line)


def _has_the_books_dice(weapon: Weapon, level: int) -> bool:
    does = known_as(weapon.name).does.replace("{dice}", str(fifth.cantrip_dice(level)))
    return named.is_usual(weapon.name) and weapon.damage.split()[0] in re.split("[ ,{]", does)


def _is_for(skill: str, weapon: str) -> bool:
    """A skill may be for several, as "Axe/Mace" is."""
    weapon = fold(weapon).replace(" ", "")
    weapon += "".join(sort for sort, names in _SORTS.items() if re.search(names, weapon))
    sorts = (singular(each.replace(" ", "")) for each in skill.split("/"))
    return any(x in weapon and ("crossbow" in x) == ("crossbow" in weapon) for x in sorts)


def _each_weapon(line: str, is_called_one: bool, may_be_names: bool) -> list[str]:
    """Split a list of weapons, but not the clauses of one."""
    if may_be_names:
        line = SPELL_LEVEL.sub("", line)
        names, bare = split_outside_brackets(line, ";,|"), re.sub(r"\([^()]*\)", "", line)
        bare = _A_POOL.sub("", bare)
        is_prose = ": " in bare and not any(map(named.is_known_by_name, names))
        if not is_prose and not re.search(r"\dd\d|[-+]\d|\b\d\d\b(?! ?f[te]|')", bare):
            return names
    for marks in (";", ";,|"):
        items = split_outside_brackets(line, marks)
        found = [bool(read_weapon(each, is_called_one)) for each in items]
        if any(re.match(r"\s*[-+]\d+(?: to hit)?\s*\Z", each) for each in items):
            break
        if (found[0] and sum(found) > 1) if is_called_one else any(found) and len(items) > 1:
            return items
    return [line]
