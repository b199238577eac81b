"""What the name, defenses, saves and checks of a posted sheet come to, in its game."""

import re

from rules.core.errors import RuleError
from rules.core.names import fold, tidy
from rules.games import Game
from rules.importing import fifth_edition
from rules.importing.characters import basic, doubts, fifth, heroes
from rules.importing.characters.doubts import numbers
from rules.importing.characters.draft import Draft
from rules.importing.characters.labels import LABEL, field_of
from rules.importing.characters.pasted_actions import Actions
from rules.importing.characters.posts import read_post
from rules.importing.characters.values import (
    A_PAIR,
    ABOUT_A_SCORE,
    BASIC,
    BASIC_SAVES,
    FIFTH,
    OTHER_WORLDS,
    SECOND,
    Values,
    save_for,
)
from rules.stats import ABILITIES
from rules.stats.effects import split_outside_brackets
from rules.stats.known_effects import is_known
from rules.stats.skills import ABILITY_OF, CHANCES
from rules.stats.sorts import race_in

_SECOND_SAVES = {
    "death, paralysis": "death|poison|\\Aparaly\\w+\\Z",
    "wands, rod, staff": "wand|\\A(?!.*spell).*(?:rod|sta[fv])",
    "petrification, polymorph": "paraly|petri|stone|polym",
    "breath": "breath",
    "spells": "",
}
_NOT_A_NAME = re.compile(r"(?i)(?:'s)? ?\b(?:d&d|5e|character sheet)\b|\A\W+")
_NO_NAME = re.compile(
    r"(?i)\b(?:character|sheet|stats|info\w*|campaign|lawful|neutral|chaotic)\b|(?: \S+){6}"
    r"|\b(?:human|gnome|orc|tiefling|dragonborn)\Z"
)
_LEVEL = re.compile(r"(?i)(?:level|lvl) (\d\d?)|(\d\d?)(?:st|nd|rd|th)[ -]level")
_CLASS = re.compile(rf"\b({'|'.join(fifth.HIT_DICE)})(?: \(.*?\))?(?: (\d\d?)\b)?", re.IGNORECASE)
_BASIC_CLASS = r"(?:elf|dwarf|halfling|thief|magic-user)(?: \d\d?)?"
_HUMAN_CLASS = re.compile(r"(?i)\b(?:fighter|cleric|thief|magic-user)\b")
_ANY_CLASS = re.compile(rf"{_CLASS.pattern}|\b{_BASIC_CLASS}|\badventurer\b", re.IGNORECASE)
_A_CLASS_LINE = re.compile(
    rf"(?:[\w-]+,? ){{0,5}}(?:{_CLASS.pattern}|{_BASIC_CLASS})"
    r"(?: \(.*\))?(?: (?:level|lvl) \d\d?(?: \([^()]*\))?)?(?:(?:,| -) [-a-z' \d,]{1,60})?"
    r"(?: / (?:law|neutral|chao)[-a-z]*)?",
    re.IGNORECASE,
)
_ONE_SLOT = r"slot\d \d/long rest"
_A_CHANCE = re.compile(rf"(?i)(?P<label>{'|'.join(CHANCES.values())}):? (?P<value>\d.*)")
# Unlike "with a retainer", or "retainer Wat".
_A_RETAINER = re.compile(
    r"(?:\A|[(,] ?(?:a )?|- |[Tt]he |['’]s )(?i:retainer|hireling|henchman)"
    rf"(?:[,)]|\Z| \([^()\d]*'s | \([a-z -]+\)(?:,|\Z)| (?:of|to) | \(?(?i:{_ANY_CLASS.pattern}))"
)
_ADDS_TO_AC = {"mage armor": 3, "shield of faith": 2, "haste": 2}
_WITH_A_SPELL = re.compile(r"(?i)(\d\d) ?[(\[]\D*?(mage armou?r|shield of faith|haste)\D*")
_BESIDE_HP = re.compile(
    r"\((?!(?:(?:max\w*|total|(?:out )?of):? ?)?\d+(?: max\w*| total)?\))[^()]*\)| [-+]\d+"
)
_MAY_MATTER = re.compile(rf"(?i)\A(?!.{{80}}).*(?:\b(?:{LABEL.pattern})\b|\dd\d)")
_HOW_MANY = r":? [(x]? ?([1-9]\d?)\)?(?=,|\Z)"
_TORCHES = re.compile(
    rf"(?i)(?:\A|[:,] )([1-9]\d?) ?x? torch(?:es\b|(?=,|\Z))|\btorch(?:es)?{_HOW_MANY}"
)
_POTIONS = (
    r"(?i)(?:\A|[:,] )(?:([1-9]\d?) ?x? )?(?:potions? of healing|healing potions?)"
    rf"(?:{_HOW_MANY}|(?: \(DICE\))?(?=,|\.?\Z))"
)
_SHORT_LINE = 60
# Each with its AC, which a character who wears it has at least.
_NOISY_ARMOR = {"padded": 11, "scale mail": 14, "ring mail": 14, "half plate": 15}
_NOISY_ARMOR |= {"chain mail": 16, "splint": 17, "plate": 18}
_POTION_DICE = {FIFTH: "2d4+2", BASIC: "1d6+1", SECOND: "2d4+2"}


class _Sheet(Values):
    def _name(self) -> str:
        """A first line is a name if it is a heading, or if a class comes next."""
        draft, post = self.draft, self.post
        title, *rest = re.split(r",| - | \(| \||:", _NOT_A_NAME.sub("", post.title).strip("-: "))
        following = [*rest[:2], *self.values.get("about", ())[:1], *draft.passed_over[:1]]
        has_a_class = any(map(_ANY_CLASS.search, following)) and not _ANY_CLASS.search(title)
        is_sure = (post.is_headed or has_a_class) and not _NO_NAME.search(title)
        is_sure |= "name" in self.values
        name, *others = self.values.pop("name", None) or [title]
        if not (name and is_sure) or others:
            guesses = (x for x in draft.passed_over[:1] if not (numbers(x) or _NO_NAME.search(x)))
            others += [] if is_sure else guesses
            name = draft.ask("What is your character's name?", *filter(None, [name, *others]))
        draft.add("name", name or "Nameless")
        return name

    def read(self) -> None:
        draft, post = self.draft, self.post
        name = self._name()
        if fold(post.title) not in ("", fold(name)):
            rest = re.sub(r"\A\((.*)\)\Z", r"\1", post.title.removeprefix(name).strip(" ,-|"))
            rest = rest.replace(" | ", ", ")
            draft.passed_over.append(rest if _A_CLASS_LINE.fullmatch(rest) else post.title)
        about = self.values.pop("about", [])
        for at, line in enumerate(draft.passed_over):  # as in "Elf 2, Lawful    XP 4,150"
            first, _, others = line.partition(" | ")
            if others and numbers(first) and _A_CLASS_LINE.fullmatch(first):
                draft.passed_over[at : at + 1] = first, others
                break
        lines = [x for x in draft.passed_over if numbers(x) or "level" in self.values]
        may_follow = self.game is FIFTH and not any(map(_CLASS.fullmatch, draft.passed_over))
        for at, line in enumerate(filter(_A_CLASS_LINE.fullmatch, lines)):
            # A 5e race can look like a B/X class, as in "Hill Dwarf, Life Cleric, level 5".
            if not any(map(_CLASS.search, about)) and (not at or (at == 1 and may_follow)):
                draft.passed_over.remove(line)
                about.insert(at, line.replace(" - ", ", ").removesuffix(", after level"))
        for other in [x for x in draft.passed_over if about and _CLASS.fullmatch(x)]:
            draft.passed_over.remove(other)
            about.append(other)
        about += self._hired([post.title, name, *about])
        levels = [n for n in numbers(" ".join(self.values.pop("level", [])[:1]))[:1] if n <= 36]
        told = ", ".join([post.title, name, *about])
        has_a_race = race_in(" ".join([told, *draft.passed_over]))
        if self.game is BASIC and _HUMAN_CLASS.search(told) and about and not has_a_race:
            about.append("human")  # whom a ghoul does not spare
        draft.note("About", about + [f"level {each}" for each in levels])
        levels = levels or [n for each in about for n in numbers(each) if 0 < n <= 20]
        self.level = sum(levels or [int(a or b) for a, b in _LEVEL.findall(post.title)])
        classes = _CLASS.findall(fold(", ".join(about)))
        self.classes = {name: int(n or self.level * (len(classes) == 1)) for name, n in classes}
        self.basic_class = basic.class_in(", ".join(about)) if self.game is BASIC else ""
        self.proficiency = 0  # in 5e, if the sheet shows it
        self._hit_points()
        self._defenses()
        if self.game is FIFTH:
            self._fifth()
        elif self.game is OTHER_WORLDS:
            heroes.read_scores_and_skills(self)
        else:
            self._old_school()
        if self.classes.keys() == {"warlock"} and self.level:  # whose slots are of another sort
            post.lists = [each for each in post.lists if not re.fullmatch(_ONE_SLOT, each[1])]
        for stat, text in post.lists:
            if stat == "traits":
                self._traits(text)
            elif not draft.accepts(stat, text):
                draft.passed_over.append(text)
        Actions(self).read()
        if self.game is BASIC:
            basic.add_what_the_class_gives(self)
        draft.passed_over += map(" ".join, post.old_saves)
        self._carried(_TORCHES, "counters", "torches {}")
        if dice := _POTION_DICE.get(self.game):
            potion = f"Potion of Healing, heal, {dice}, one target, {{}} uses"
            self._carried(re.compile(_POTIONS.replace("DICE", re.escape(dice))), "attacks", potion)
        draft.passed_over += (f"{key} {x}" for key, texts in self.values.items() for x in texts)
        draft.passed_over.sort(key=lambda line: not _MAY_MATTER.search(line))  # few are shown
        if self.game is FIFTH:
            draft.doubts += doubts.in_fifth(draft.finish(), self.level, self.proficiency)

    def _hired(self, top: list[str]) -> list[str]:
        """Mark a retainer, and return the short lines that say no more than that of them."""
        lines = list(filter(_A_RETAINER.match, self.draft.passed_over))
        if not self.game.retainers or not (lines or any(map(_A_RETAINER.search, top))):
            return []
        self.draft.add("traits", "Retainer")
        self.draft.worked_out.append("A retainer, who gets half a share of XP")
        lines = [each for each in lines if not numbers(each) and len(each) < _SHORT_LINE]
        self.draft.passed_over[:] = [x for x in self.draft.passed_over if x not in lines]
        return lines

    def _traits(self, line: str) -> None:
        """Under Traits, a sheet has Mettle's own beside features that are only named."""
        for each in split_outside_brackets(line, ";" if ":" in line else ";,"):
            acts = is_known(each) or re.search("[(:]", each)
            if each and not (acts and self.draft.accepts("traits", each)):
                self.post.powers.append(("features", each))

    def _carried(self, counted: re.Pattern[str], stat: str, written: str) -> None:
        """Take something that is counted out of a list of gear."""
        every = list(filter(None, map(counted.search, self.draft.passed_over)))
        if every:
            self.draft.add(stat, written.format(sum(int(x[1] or x[2] or 1) for x in every)))
        for found in every:
            at, label = self.draft.passed_over.index(found.string), ":" * (found[0][0] == ":")
            rest = f"{found.string[: found.start()]}{label}{found.string[found.end() :]}"
            rest = tidy(re.sub(r"([:,]) ?,", r"\1", rest)).strip(", ")
            self.draft.passed_over[at : at + 1] = [rest] if rest and rest[-1] != ":" else []

    def _hit_points(self) -> None:
        now = self.number("current hp")
        typed = self.text("hp", "maximum of hit points")
        both = numbers(_BESIDE_HP.sub("", fold(typed)))
        if (both and both[0] > 0) or both[1:]:
            most = max(both[:2])
            self.draft.add("hp", most)
            self.draft.wounds = max(0, most - (min(both[:2]) if now is None else max(now, 0)))
        elif now:
            asked = f"What is your maximum of hit points?\nThe sheet has only the present {now}."
            self.draft.add("hp", self.draft.ask_number(asked, now))

    def _defenses(self) -> None:
        if self.game is not OTHER_WORLDS and re.match(
            r"\d\d|\d \[", "".join(self.values.get("armor", ()))
        ):
            self.values.setdefault("ac", self.values.pop("armor"))
        draft, ac, ascending = self.draft, self.text("ac", "AC"), self.number("ascending ac")
        if self.game is FIFTH and numbers(ac):
            self._noisy_armor(ac)
        if self.game is FIFTH and (raised := _WITH_A_SPELL.fullmatch(ac)):
            shown, spell = int(raised[1]), raised[2].title()
            more = _ADDS_TO_AC[fold(spell).replace("armour", "armor")]
            asked = f"What is your AC without {spell}?\nCast here, it adds {more}."
            draft.add("ac", draft.ask_number(asked, shown - more, shown))
        elif both := A_PAIR.fullmatch(ac):
            low, high = sorted(map(int, both.groups()))
            is_one = low < 10 <= high and self.game is not FIFTH and low + high in (19, 20)
            asked = f"What is your AC?\nThe sheet has {ac}."
            draft.add("ac", f"{low} [{high}]" if is_one else draft.ask(asked, *both.groups()))
        elif found := numbers(ac)[:1] + [ascending] * (ascending is not None):
            draft.add("ac", f"{found[0]}" + "".join(f" [{each}]" for each in found[1:]))
        if (armor := self.number("armor")) is not None:
            draft.add("armor", armor)
        if (bonus := self.number("initiative")) is not None:
            die = self.game.initiative_die or 20
            draft.add("initiative", f"1d{die}{bonus:+}")

    def _noisy_armor(self, ac: str) -> None:
        """Find it beside the AC or else among the gear, if the AC shows that it is worn."""
        gear = (
            [ac]
            if re.search(r"(?i)mail|plate|leather|hide|splint|shirt|mage", ac)
            else [ac, *self.draft.passed_over]
        )
        if re.search(r"mithral|medium armou?r master", fold(str([gear, self.post.powers]))):
            return
        pieces = re.split(r" ?[,:;()+|] ?", fold(", ".join(gear)))
        named = {re.sub(r"[- ]|armou?r\Z", "", each) for each in pieces}
        for name, least in _NOISY_ARMOR.items():
            if name.replace(" ", "") in named and least <= numbers(ac)[0] <= least + 5:
                self.draft.add("traits", f"{name.capitalize()} (dis stealth checks)")
                self.draft.worked_out.append(f"Disadvantage on Stealth: from {name}")
                return

    def _fifth(self) -> None:
        draft, mods = self.draft, self.mods
        for each in ABILITIES:
            printed = numbers(typed := " ".join(self.values.pop(each, [])))
            if score := self.scores.get(each):
                mods[each] = fifth_edition.modifier(score)
            elif printed:
                mods[each] = printed[0]
            if others := [x for x in re.findall(r"[-+]\d+", typed) if int(x) != mods[each]]:
                draft.doubts.append(f"{each} {mods[each]:+}: the sheet also has {others[0]}")
        draft.add("checks", *(f"{each} {mod:+}" for each, mod in mods.items()))
        prof = self.number("proficiency") or (self.level and fifth_edition.proficiency(self.level))
        worked_out = []
        saves = {f"{each} save" for each in ABILITIES}
        if mods and not saves & {*self.values, *self.post.trained}:
            if bare := [f"{each} {mod:+}" for each, mod in mods.items() if each not in self.scores]:
                draft.doubts.append(f"I took these for modifiers, and not saves: {', '.join(bare)}")
            asked = (
                "Which saves are you proficient in?\nI found none. Type them like this: str, con"
            )
            for each in re.findall(r"[a-z]+", fold(draft.ask(asked, "None"))):
                if each[:3] not in (*ABILITIES, "non", "and"):
                    raise RuleError(f"“{each}” is no ability. Write them like this: str, con")
                self.post.trained[f"{each[:3]} save"] = 1
        for key, ability in (ABILITY_OF | {f"{each} save": each for each in ABILITIES}).items():
            # With no sign, 10 or more is as likely a passive score. It is passed over.
            is_passive = key in ABILITY_OF and re.match(r"\d\d", self.values.get(key, [""])[0])
            bonus, times = None if is_passive else self.number(key), self.post.trained.get(key, 0)
            if bonus is None and ability in mods and (times or key not in ABILITY_OF):
                if times and not prof:
                    prof = draft.ask_number("What is your proficiency bonus?", "+2", "+3", "+4")
                bonus = mods[ability] + prof * times
                worked_out.append(key)
            if bonus is not None:
                stat = "checks" if key in ABILITY_OF else "saves"
                draft.add(stat, f"{key.removesuffix(' save')} {bonus:+}")
            elif times:
                draft.left_out.append(f"{key}, which needs its bonus or a score")
        self.proficiency = prof
        if "initiative" not in self.post.values and "dex" in mods:
            draft.add("initiative", f"{mods['dex']:+}")
            worked_out.append("initiative")
        draft.worked_out += [f"From scores: {', '.join(worked_out)}"] * bool(worked_out)
        typed = " ".join(self.values.get("hit dice", ()))
        dice = {int(sides): int(n or 1) for n, sides in re.findall(r"(?i)(\d*) ?d(\d+)", typed)}
        classes = [(n if dice.keys() - {d} else max(n, self.level), d) for d, n in dice.items()]
        classes = classes or [(n, fifth.HIT_DICE[each]) for each, n in self.classes.items() if n]
        if classes and "con" in mods:
            self.values.pop("hit dice", None)
            fifth.add_hit_dice(draft, classes, mods["con"])
            draft.worked_out.append("Hit dice: one for each level, with Con")

    def _old_school(self) -> None:
        self.draft.add("checks", *(f"{each} d20<={score}" for each, score in self.scores.items()))
        for each in self.scores:
            for remark in ABOUT_A_SCORE.findall(" ".join(self.values.pop(each))):
                for chance in filter(None, map(_A_CHANCE.fullmatch, re.split(", ?", remark[1:-1]))):
                    self.values.setdefault(field_of(chance["label"]), [chance["value"]])
        if self.game is BASIC and re.fullmatch(
            r"[2-9]|1[0-2]", "".join(self.values.get("loyalty", ()))
        ):
            self.draft.add("checks", f"loyalty 2d6<={self.number('loyalty')}")
        if len(self.post.old_saves) > 2:
            self._five_saves(_SECOND_SAVES if self.game is SECOND else BASIC_SAVES)
            self._wisdom()
        elif self.game in (BASIC, SECOND) and "saves" not in dict(self.post.lists):
            self.draft.left_out.append("I found no saves. Add a line: saves: D12 W13 P14 B15 S16")
        for each in CHANCES:
            if typed := re.sub(r" ?\(.*", "", self.text(each).lstrip("(")).rstrip(")"):
                if typed.isdecimal() and (self.game is not SECOND or each != "open doors"):
                    typed += " in 6" if int(typed) < 6 and self.game is BASIC else "%"
                if typed[0] in "+-":  # which changes a chance, and is none
                    self.draft.passed_over.append(f"{each} {typed}")
                else:
                    self.post.lists.append(("checks", f"{each} {typed}"))

    def _five_saves(self, words_of: dict[str, str]) -> None:
        while self.post.old_saves:
            label, typed = self.post.old_saves.pop(0)
            self.values.setdefault(f"save against {save_for(label, words_of)}", []).append(typed)
        for names in words_of:
            if needed := self.number(f"save against {names}"):
                self.draft.add("saves", *(f"{name} {needed}" for name in names.split(", ")))
            else:
                self.draft.left_out.append(f"I found no save against {names}.")

    def _wisdom(self) -> None:
        mod = self.basic_modifier("wis")
        asked = f"Should I add Wis's {mod:+} to your saves against magic?\nA class's saves lack it."
        if mod and (basic.are_a_classes(self.draft.given("saves")) or self.wants(asked)):
            self.draft.add("traits", f"Wisdom ({mod:+} spell saves, {mod:+} wand saves)")
            self.draft.worked_out.append(f"Saves against magic: {mod:+} from Wis")


def read(text: str, draft: Draft, usual: Game) -> None:
    """`usual` is the table's game, for a sheet that does not show its own."""
    post = read_post(text, draft)
    if not post.values.keys() & {"hp", "current hp", "ac", "st", *ABILITIES}:
        raise RuleError(
            "I found no character there. A sheet has lines such as these:\n"
            "Name: Rowena\nHP: 14\nAC: 15\nAttacks: Sword +4, 1d8+2"
        )
    if len(set(post.values.get("name", ()))) > 1 < len(post.values.get("hp", ())):
        raise RuleError("That seems to be several characters. Import them one at a time.")
    _Sheet(post, draft, usual).read()
