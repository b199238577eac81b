"""What the values of a posted sheet come to, in its game."""

import re
from bisect import bisect
from collections import Counter

from rules.core.errors import RuleError
from rules.core.names import fold, singular, tidy
from rules.games import GAMES, KEYS_BY_NAME, Game, GameKey
from rules.importing import fifth_edition
from rules.importing.characters import doubts, fifth, named
from rules.importing.characters.doubts import numbers
from rules.importing.characters.draft import Draft
from rules.importing.characters.labels import HEROES, LABEL, field_of
from rules.importing.characters.posts import SPELL_LEVEL, Post, read_post
from rules.importing.characters.spells import TRAITS, known_as
from rules.importing.characters.weapons import (
    IS_A_WEAPON,
    OFF_HAND,
    Weapon,
    read_weapon,
    usual_kind,
)
from rules.stats import ABILITIES
from rules.stats.effects import split_outside_brackets
from rules.stats.known_effects import is_known
from rules.stats.skills import ABILITY_OF, CHANCES
from rules.stats.sorts import race_in

_HEROES, _BASIC, _SECOND, _FIFTH = (GAMES[key] for key in GameKey)
# AD&D groups them otherwise than B/X. Where a label fits several, the first is meant.
_BASIC_SAVES = {
    "death": "death|poison",
    "wands": "wand",
    "paralysis": "paraly|petri|stone",
    "breath": "breath",
    "spells": "",
}
_SECOND_SAVES = {
    "death, paralysis": "death|poison|\\Aparaly\\w+\\Z",
    "wands, rod, staff": "wand|\\A(?!.*spell).*(?:rod|sta[fv])",
    "petrification, polymorph": "paraly|petri|stone|polym",
    "breath": "breath",
    "spells": "",
}
_GROUPED_AS_IN_SECOND = re.compile(
    r"polym|(?=.*paraly).*(?:death|poison)|(?=.*wand).*(?:rod|sta[fv])"
)
_BASIC_STEPS = (4, 6, 9, 13, 16, 18)  # where B/X's modifier goes up, from -3
_NOT_A_NAME = re.compile(r"(?i)(?:'s)? ?\b(?:d&d|5e|character sheet)\b|\A\W+")
_NO_NAME = re.compile(
    r"(?i)\b(?:character|sheet|stats|info\w*|campaign|lawful|neutral|chaotic)\b|(?: \S+){6}"
    r"|\b(?:human|gnome|orc|tiefling|dragonborn)\Z"
)
_LEVEL = re.compile(r"(?i)(?:level|lvl) (\d\d?)|(\d\d?)(?:st|nd|rd|th)[ -]level")
_CLASS = re.compile(rf"\b({'|'.join(fifth.HIT_DICE)})(?: \(.*?\))?(?: (\d\d?)\b)?", re.IGNORECASE)
_BASIC_CLASS = r"(?:elf|dwarf|halfling|thief|magic-user)(?: \d\d?)?"
_HUMAN_CLASS = re.compile(r"(?i)\b(?:fighter|cleric|thief|magic-user)\b")
_ANY_CLASS = re.compile(rf"{_CLASS.pattern}|\b{_BASIC_CLASS}", re.IGNORECASE)
_A_CLASS_LINE = re.compile(
    rf"(?:[\w-]+,? ){{0,5}}(?:{_CLASS.pattern}|{_BASIC_CLASS})"
    r"(?: \(.*\))?(?: (?:level|lvl) \d\d?)?(?:(?:,| -) [-a-z' \d,]{1,60})?",
    re.IGNORECASE,
)
_OF_A_SPELL = re.compile(r"(?i)concentration|half on (?:a )?(?:save|success)|\d\w\w[ -]level")
_AFTER_A_FEATURE = re.compile(r"\.(?: |\Z)(?![^(]*\))|: | - ")
_DENIAL = re.compile(r"(?i)(?:no|not|none|n/a|[-–—]+)(?: yet)?\.?|(?:\w+ )?at (?:level|lvl) \d+\.?")
_ONE_SLOT = r"slot\d \d/long rest"
# A word alone is a save only if dice follow. "Hex, Bless, Shield" is a list.
_AN_ACTION = re.compile(
    r"[^,:(]+(?:=|, \w+, \d*d?\d"
    r"|, (?:[-+]\d+|\d/\d+|auto|reaction|\w+ \d+|[\w ]+ negates)(?:,|;|\Z))"
)
_NEEDS_NO_THAC0 = re.compile(r"(?i)thac0|, (?:heal|auto|\w+ negates),")
# Words in brackets, unless they give another score, as in "(19 with gauntlets)".
_ABOUT_A_SCORE = re.compile(r"(?i)\((?![12]\d (?:w|in |if ))[^()]*[a-z][^()]*\)")
_A_CHANCE = re.compile(rf"(?i)(?P<label>{'|'.join(CHANCES.values())}):? (?P<value>\d.*)")
# Unlike "with a retainer", or "retainer Wat".
_A_RETAINER = re.compile(
    r"(?:\A|[(,] ?(?:a )?|- |[Tt]he |['’]s )(?i:retainer|hireling|henchman)"
    rf"(?:[,)]|\Z| \([^()\d]*'s | (?:of|to) | \(?(?i:{_ANY_CLASS.pattern}))"
)
_A_PAIR = re.compile(r"(-?\d+) ?(?:[\[(/] ?)(-?\d+)[\])]?")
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
_WEAPON_SKILL = re.compile(
    r"(?:[a-z-]+ )?(?:(?:long|short|great|broad|battle|war|hand|cross|quarter|morning) ?)?"
    rf"(?:{IS_A_WEAPON.pattern}|bow)s?(?! ?[a-z]{{3}})"
)
_SORTS = {
    "sword": "rapier|scimitar|sabre|saber|cutlass",
    "axe": "hatchet",
    "polearm": "halberd|glaive|pike",
}
_POTION_DICE = {_FIFTH: "2d4+2", _BASIC: "1d6+1", _SECOND: "2d4+2"}
_AS_HEROES_HAS_THEM = {"str": "st", "dex": "dx", "int": "iq"}


def _save_for(label: str, words_of: dict[str, str]) -> str:
    return next(names for names, words in words_of.items() if re.search(words, label))


class _Sheet:
    def __init__(self, post: Post, draft: Draft, usual: Game) -> None:
        self.post, self.draft = post, draft
        self.values = {key: list(dict.fromkeys(each)) for key, each in post.values.items()}
        has_only_three = self.values.keys() & {*ABILITIES, "thac0"} == _AS_HEROES_HAS_THEM.keys()
        if has_only_three and (usual is _HEROES or "en" in self.values):
            self.values = {_AS_HEROES_HAS_THEM.get(k, k): each for k, each in self.values.items()}
        self.scores = {each: score for each in ABILITIES if (score := self._score(each))}
        if len(self.values.keys() & ABILITIES) > 1 and max(self.scores.values(), default=0) <= 5:
            self.scores = {}  # they are modifiers with no sign
        self.game = draft.game = self._game(usual)

    def text(self, key: str, what: str = "") -> str:
        """Use a value up. If the sheet has two, ask."""
        first, *others = self.values.pop(key, None) or [""]
        if any(numbers(each)[:1] != numbers(first)[:1] for each in others):
            asked = f"What is your {what or key}?\nThe sheet has more than one."
            return self.draft.ask(asked, first, *others)
        is_a_pair = key in ("ac", "hp") and _A_PAIR.fullmatch(first)
        if doubts.has_a_rival(first) and not is_a_pair:
            self.draft.doubts.append(f"The sheet's {what or key} has other numbers by it: {first}")
        return first

    def number(self, key: str) -> int | None:
        return next(iter(numbers(self.text(key))), None)

    def _score(self, ability: str) -> int | None:
        """A sheet may give the score, the modifier, or both in either order."""
        typed = _ABOUT_A_SCORE.sub("", " ".join(self.values.get(ability, ())))
        scores = [int(x) for x in re.findall(r"(?<![-+\d/])\d\d?\b(?!%)", typed) if int(x) >= 3]
        if len(distinct := {each for each in scores if each > 5} or {*scores[:1]}) > 1:
            asked = f"What is your {ability.title()} score?\nThe sheet has more than one."
            return self.draft.ask_number(asked, *sorted(distinct))
        return next(iter(distinct), None)

    def _game(self, usual: Game) -> Game:
        """Return the game that the sheet is plainly for. Ask only where that matters."""
        keys, typed = self.values.keys() | self.post.trained.keys(), str(self.post.values)
        if len(keys & set(HEROES)) > 1 and "thac0" not in keys:
            return _HEROES
        labels = {label for label, _ in self.post.old_saves}
        is_second = any(map(_GROUPED_AS_IN_SECOND.search, labels))
        if is_second or keys & {"bend bars", "system shock"} or "'18/" in typed:
            return _SECOND
        if len({_save_for(each, _BASIC_SAVES) for each in labels}) > 2:
            return _SECOND if usual is _SECOND else _BASIC
        if "thac0" in keys:
            games = [_BASIC, _SECOND]
        elif keys & {
            "proficiency",
            "spell dc",
            *ABILITY_OF,
            *(f"{each} save" for each in ABILITIES),
        }:
            return _FIFTH
        elif keys & set(ABILITIES):
            games = [_FIFTH, _BASIC, _SECOND]
        else:
            return usual
        if usual in games:
            return usual
        asked = "Which game is this character for?\nThe same scores mean other things in each."
        name = self.draft.ask(asked, *(each.name for each in games), takes_others=False)
        return GAMES[KEYS_BY_NAME[name]]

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
        may_follow = self.game is _FIFTH and not any(map(_CLASS.fullmatch, draft.passed_over))
        for at, line in enumerate(filter(_A_CLASS_LINE.fullmatch, lines)):
            # A 5e race can look like a B/X class, as in "Hill Dwarf, Life Cleric, level 5".
            if not any(map(_CLASS.search, about)) and (not at or (at == 1 and may_follow)):
                draft.passed_over.remove(line)
                about.insert(at, line.replace(" - ", ", ").removesuffix(", after level"))
        for other in [x for x in draft.passed_over if about and _CLASS.fullmatch(x)]:
            draft.passed_over.remove(other)
            about.append(other)
        self._note_if_hired([post.title, name, *about])
        levels = [n for n in numbers(" ".join(self.values.pop("level", [])[:1]))[:1] if n <= 36]
        told = ", ".join([post.title, name, *about])
        has_a_race = race_in(" ".join([told, *draft.passed_over]))
        if self.game is _BASIC and _HUMAN_CLASS.search(told) and about and not has_a_race:
            about.append("human")  # whom a ghoul does not spare
        draft.note("About", about + [f"level {each}" for each in levels])
        levels = levels or [n for each in about for n in numbers(each) if 0 < n <= 20]
        self.level = sum(levels or [int(a or b) for a, b in _LEVEL.findall(post.title)])
        classes = _CLASS.findall(fold(", ".join(about)))
        self.classes = {name: int(n or self.level * (len(classes) == 1)) for name, n in classes}
        self.weapon_skills: dict[str, int] = {}  # in H&OW
        self.skills_used: set[str] = set()
        self.proficiency = 0  # in 5e, if the sheet shows it
        self.mods: dict[str, int] = {}  # likewise
        self._hit_points()
        self._defenses()
        if self.game is _FIFTH:
            self._fifth()
        elif self.game is _HEROES:
            self._heroes()
        else:
            self._old_school()
        if self.classes.keys() == {"warlock"} and self.level:  # whose slots are of another sort
            post.lists = [each for each in post.lists if not re.fullmatch(_ONE_SLOT, each[1])]
        for stat, text in post.lists:
            if stat == "traits":
                self._traits(text)
            elif not draft.accepts(stat, text):
                draft.passed_over.append(text)
        self.powers = named.Powers(draft, self.level, self.classes, self.mods)
        self.weapons: dict[bool, str] = {}  # the first of each reach, by whether it is ranged
        self.off_hand = ""
        if self.game is _BASIC:
            self._leave_the_spellbook()
        self._attacks()
        if idle := [x for x, n in self.weapon_skills.items() if n and x not in self.skills_used]:
            draft.doubts.append(f"I added these skills to no weapon's roll: {', '.join(idle)}")
        draft.passed_over += map(" ".join, post.old_saves)
        self._carried(_TORCHES, "counters", "torches {}")
        if dice := _POTION_DICE.get(self.game):
            potion = f"Potion of Healing, heal, {dice}, one target, {{}} uses"
            self._carried(re.compile(_POTIONS.replace("DICE", re.escape(dice))), "attacks", potion)
        draft.passed_over += (f"{key} {x}" for key, texts in self.values.items() for x in texts)
        draft.passed_over.sort(key=lambda line: not _MAY_MATTER.search(line))  # few are shown
        if self.game is _FIFTH:
            draft.doubts += doubts.in_fifth(draft.finish(), self.level, self.proficiency)

    def _note_if_hired(self, top: list[str]) -> None:
        says_so = [*map(_A_RETAINER.search, top), *map(_A_RETAINER.match, self.draft.passed_over)]
        if self.game.retainers and any(says_so):
            self.draft.add("traits", "Retainer")
            self.draft.worked_out.append("A retainer, who gets half a share of XP")

    def _leave_the_spellbook(self) -> None:
        """Beside spells that are prepared, those that are only known cannot be cast."""
        post = self.post
        spells = Counter(each for each in post.powers if each[0] == "spells")
        others = (line for _, line in spells - Counter(post.spellbook))
        if any(re.match(r"(?!Level 0).*[A-Za-z]{3}", line) for line in others):
            self.draft.note("Spells known", [line for _, line in post.spellbook])
            for each in post.spellbook:
                post.powers.remove(each)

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
        if self.game is not _HEROES and re.match(
            r"\d\d|\d \[", "".join(self.values.get("armor", ()))
        ):
            self.values.setdefault("ac", self.values.pop("armor"))
        draft, ac, ascending = self.draft, self.text("ac", "AC"), self.number("ascending ac")
        if self.game is _FIFTH and (raised := _WITH_A_SPELL.fullmatch(ac)):
            shown, spell = int(raised[1]), raised[2].title()
            more = _ADDS_TO_AC[fold(spell).replace("armour", "armor")]
            asked = f"What is your AC without {spell}?\nCast here, it adds {more}."
            draft.add("ac", draft.ask_number(asked, shown - more, shown))
        elif both := _A_PAIR.fullmatch(ac):
            low, high = sorted(map(int, both.groups()))
            is_one = low < 10 <= high and self.game is not _FIFTH and low + high in (19, 20)
            asked = f"What is your AC?\nThe sheet has {ac}."
            draft.add("ac", f"{low} [{high}]" if is_one else draft.ask(asked, *both.groups()))
        elif found := numbers(ac)[:1] + [ascending] * (ascending is not None):
            draft.add("ac", f"{found[0]}" + "".join(f" [{each}]" for each in found[1:]))
        if (armor := self.number("armor")) is not None:
            draft.add("armor", armor)
        if (bonus := self.number("initiative")) is not None:
            die = self.game.initiative_die or 20
            draft.add("initiative", f"1d{die}{bonus:+}")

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

    def _heroes(self) -> None:
        draft, self.scores = self.draft, {}
        lost = {"st": 0, "en": 0}
        for each in filter(self.values.get, HEROES):
            first, *adjusted = numbers(typed := self.values.pop(each)[0])
            if each in lost and re.fullmatch(r"\d+ ?/ ?\d+", typed) and first <= adjusted[0]:
                lost[each], first, adjusted = adjusted[0] - first, adjusted[0], []
            what = "is your EN" if each == "en" else f"{each.upper()} do you roll against"
            asked = f"What {what}?\nThe sheet has more than one."
            self.scores[each] = draft.ask_number(asked, *adjusted, first) if adjusted else first
        strength, endurance = self.scores.get("st"), self.scores.pop("en", 0)
        self.draft.add("checks", *(f"{each} 3/{score}" for each, score in self.scores.items()))
        if strength and "hp" not in self.post.values:
            asked = f"What are your hit points?\nYour ST is {strength}, and your EN {endurance}."
            hp = draft.ask_number(asked, strength, strength + endurance) if endurance else strength
            draft.add("hp", hp)
            draft.wounds = lost["st"] + lost["en"] * (hp > strength)
        lists = self.post.lists
        for each in filter(self.values.get, [*ABILITY_OF, *CHANCES]):  # names that others use too
            lists += (("checks", f"{each} {typed}") for typed in self.values.pop(each))
        for index, (stat, text) in enumerate(lists):
            is_a_weapons = _WEAPON_SKILL.match(fold(text))
            is_bare = is_a_weapons and not re.search(r"\b(?:st|dx|iq)\b", fold(text))
            typed = text.replace(" +", " dx +") if is_bare else text
            skill = re.fullmatch(r"(\D+?) ?[(/]?\b(st|dx|iq)\)?:? ?(\+\d)?\)?", fold(typed))
            if stat == "checks" and skill and skill[2] in self.scores:
                if is_a_weapons and skill[2] == "dx":
                    self.weapon_skills[skill[1]] = int(skill[3] or 0)
                name = re.sub(" ?/ ?", " or ", skill[1])
                lists[index] = stat, f"{name} 3/{self.scores[skill[2]] + int(skill[3] or 0)}"
                self.draft.worked_out.append(f"{lists[index][1]}: from {skill[2].upper()}")
            elif stat == "checks" and re.fullmatch(r"\D+\+\d", text):
                lists[index] = "notes", f"Skill {text}"  # which is no bonus to a d20
                self.draft.left_out.append(
                    f"{text}, which needs (ST), (DX) or (IQ) before its bonus"
                )

    def _old_school(self) -> None:
        self.draft.add("checks", *(f"{each} d20<={score}" for each, score in self.scores.items()))
        for each in self.scores:
            for remark in _ABOUT_A_SCORE.findall(" ".join(self.values.pop(each))):
                for chance in filter(None, map(_A_CHANCE.fullmatch, re.split(", ?", remark[1:-1]))):
                    self.values.setdefault(field_of(chance["label"]), [chance["value"]])
        if len(self.post.old_saves) > 2:
            self._five_saves(_SECOND_SAVES if self.game is _SECOND else _BASIC_SAVES)
            self._wisdom()
        elif self.game in (_BASIC, _SECOND) and "saves" not in dict(self.post.lists):
            self.draft.left_out.append("I found no saves. Add a line: saves: D12 W13 P14 B15 S16")
        for each in CHANCES:
            if typed := re.sub(r" ?\(.*", "", self.text(each).lstrip("(")).rstrip(")"):
                if typed.isdecimal() and (self.game is not _SECOND or each != "open doors"):
                    typed += " in 6" if int(typed) < 6 and self.game is _BASIC else "%"
                if typed[0] in "+-":  # which changes a chance, and is none
                    self.draft.passed_over.append(f"{each} {typed}")
                else:
                    self.post.lists.append(("checks", f"{each} {typed}"))

    def _five_saves(self, words_of: dict[str, str]) -> None:
        while self.post.old_saves:
            label, typed = self.post.old_saves.pop(0)
            self.values.setdefault(f"save against {_save_for(label, words_of)}", []).append(typed)
        for names in words_of:
            if needed := self.number(f"save against {names}"):
                self.draft.add("saves", *(f"{name} {needed}" for name in names.split(", ")))
            else:
                self.draft.left_out.append(f"I found no save against {names}.")

    def _basic_modifier(self, ability: str) -> int:
        return (bisect(_BASIC_STEPS, self.scores.get(ability, 10)) - 3) * (self.game is _BASIC)

    def _wants(self, asked: str) -> bool:
        return self.draft.ask(asked, "Add it", "It is in", takes_others=False) == "Add it"

    def _wisdom(self) -> None:
        mod = self._basic_modifier("wis")
        asked = f"Should I add Wis's {mod:+} to your saves against magic?\nA class's saves lack it."
        if mod and self._wants(asked):
            self.draft.add("traits", f"Wisdom ({mod:+} spell saves, {mod:+} wand saves)")

    def _attacks(self) -> None:
        draft, thac0, bonus = self.draft, self.number("thac0"), self.number("attack bonus")
        actions: set[str] = set()
        bare: list[tuple[str, str]] = []  # what has no numbers, each with its heading
        lines = [(line, is_called_one, "") for line, is_called_one in self.post.attacks]
        for line, is_called_one, heading in lines + [(x, False, h) for h, x in self.post.powers]:
            if (is_called_one or heading) and self._is_own_notation(line):
                actions.add(fold(line.partition(",")[0]))
                continue
            listed = named.level_in(line.partition(":")[0]) if SPELL_LEVEL.match(line) else None
            for text in _each_weapon(line, is_called_one, bool(heading)):
                weapon = read_weapon(text, is_called_one, heading)
                if weapon and heading == "spells":
                    weapon = self._as_spell(weapon, fold(text), is_cantrip=listed == 0)
                weapon = weapon and self._magic_or_not(weapon)
                if weapon and fold(weapon.name) == named.SMITE:  # whose dice go by the slot
                    bare.append(("features", weapon.name))
                elif weapon and (written := self._attack(weapon, thac0, bonus)):
                    self._add(weapon, written, heading, named.level_in(text) or listed)
                    actions.add(fold(weapon.name))
                elif weapon and self.game is _FIFTH and named.is_usual(weapon.name):
                    bare.append(("spells", weapon.name))
                    draft.passed_over.append(text)
                elif weapon:
                    draft.left_out.append(f"{text}, which needs its bonus to hit, or its save")
                elif (
                    heading and len(text.partition("(")[0].split()) < 5
                ) or named.is_known_by_name(text):
                    bare.append((heading or "features", text.strip(". ")))
                else:
                    draft.passed_over.append(text)
        if self.game is _FIFTH:
            bare = self._by_name(bare, actions)
        elif self.game is _BASIC:
            bare = named.add_basic_spells(draft, self.level, bare, actions)
        for heading in ("spells", "features"):
            draft.note(heading.title(), [name for under, name in bare if under == heading])

    def _magic_or_not(self, weapon: Weapon) -> Weapon:
        """With Str 16, "sword +2 (1d8+2)" may be any sword."""
        ability = weapon.ability
        if not weapon.magic or weapon.magic != self._basic_modifier(ability):
            return weapon
        asked = f"Is {weapon.name} {weapon.magic:+} magic?\nYour {ability.title()} adds as much."
        is_magic = self.draft.ask(asked, "Magic", "Not magic", takes_others=False) == "Magic"
        return weapon if is_magic else weapon._replace(magic=0)

    def _as_spell(self, weapon: Weapon, text: str, *, is_cantrip: bool) -> Weapon | None:
        lands, tags = weapon.lands, weapon.tags + ["concentration"] * ("concentration" in text)
        if self.game is not _FIFTH and not lands:  # which no THAC0 rolls for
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
        if self.game is not _FIFTH:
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
            more = ", which may add to damage too" * (not weapon.tags)
            draft.doubts.append(
                f"{weapon.name}, {written}: I took {weapon.magic:+} for its magic{more}. "
                f"For a plain bonus, write {weapon.magic:+} to hit"
            )

    def _by_name(self, bare: list[tuple[str, str]], actions: set[str]) -> list[tuple[str, str]]:
        """Add what is known by its name, and return the rest."""
        draft, powers, noted = self.draft, self.powers, []
        dc, hit = self.number("spell dc"), self.number("spell attack")
        known = fold(str([bare, draft.passed_over, self.post.lists]))
        for line in list(draft.passed_over):
            head, *about = [line] if powers.count(line) else _AFTER_A_FEATURE.split(line, 1)
            if about and (line in self.post.prose or _DENIAL.fullmatch(about[0])):
                continue
            name = head.partition(" (")[0]
            is_named = named.is_a_feature(name) if about else named.is_known_by_name(name)
            if not (powers.count(head) or is_named):
                continue
            draft.passed_over.remove(line)
            draft.passed_over += (f"{head}: {each}" for each in about if each)
            bare.append(("features", head))
        names = {(powers.count(text) or text.partition(" (")[0]): (h, text) for h, text in bare}
        fighter = self.classes.get("fighter", 0 if self.classes else self.level)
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

    def _is_own_notation(self, line: str) -> bool:
        """A bonus alone means an ascending AC, unless the sheet has a THAC0 for it to add to."""
        if "thac0" in self.post.values and not _NEEDS_NO_THAC0.search(line):
            return False
        return bool(_AN_ACTION.match(line)) and self.draft.accepts("attacks", line)

    def _attack(self, weapon: Weapon, thac0: int | None, bonus: int | None) -> str:
        """Return how it lands, and its damage."""
        draft, lands, damage = self.draft, weapon.lands, weapon.damage
        is_a_bonus = lands[:1] in ("", "+", "-")
        is_old_school = self.game in (_BASIC, _SECOND)
        if is_old_school and lands and is_a_bonus and not thac0:
            asked = "Is a weapon's bonus all that you add to hit?\nIt may be only its magic, say."
            is_plain = bonus is not None and not weapon.magic
            if is_plain or draft.ask(asked, "Yes", "No", takes_others=False) == "Yes":
                return f"{lands}, {damage}"
        if self.game is _HEROES and is_a_bonus and "dx" in self.scores:
            skills = self.weapon_skills.items()
            own = {each: n for each, n in skills if _is_for(each, weapon.name)}
            self.skills_used.update(own)
            skill = max(own.values(), default=0)
            skill *= not lands or bool(weapon.magic)  # any other bonus is taken to hold it
            lands = f"3/{self.scores['dx'] + int(lands or 0) + skill}"
            draft.worked_out.append(f"{weapon.name} {lands}: from DX" + " and skill" * bool(skill))
        elif is_old_school and is_a_bonus:
            to_hit, more = self._strength(weapon) if weapon.magic or not lands else (0, 0)
            to_hit += int(lands or 0)
            if not thac0 and bonus is None:
                thac0 = draft.ask_number("What is your THAC0?", self.game.ac_sum)
            lands = f"THAC0 {thac0 - to_hit}" if thac0 else f"{(bonus or 0) + to_hit:+}"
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

    def _strength(self, weapon: Weapon) -> tuple[int, int]:
        """Return what an old-school score adds to hit and to damage, if the player wants it."""
        ability = weapon.ability
        score, name = self.scores.get(ability, 10), ability.title()
        if self.game is _SECOND and not 7 < score < 16:
            asked = f"What does {name} add to {{}}?\nLeave out what your weapons' numbers have."
            to_hit = self.draft.ask_number(asked.format("hit"), "+0", "+1", "+2", "+3")
            if ability == "dex":
                return to_hit, 0
            return to_hit, self.draft.ask_number(asked.format("damage"), "+0", "+1", "+2", "+3")
        mod, mods = self._basic_modifier(ability), map(self._basic_modifier, ("str", "dex"))
        both = [f"{name}'s {n:+}" for name, n in zip(("Str", "Dex"), mods, strict=True) if n]
        asked = f"Should I add {' or '.join(both)} to your rolls to hit?\nA class's THAC0 lacks it."
        if self._basic_modifier("str"):
            asked += " Melee damage gets Str too, unless it has a bonus already."
        if mod and self._wants(asked):
            return mod, mod * (ability == "str")
        return 0, 0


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
        is_prose = ": " in bare and not any(map(named.is_known_by_name, names))
        if not is_prose and not re.search(r"\dd\d|[-+]\d|\b\d\d\b", bare):
            return names
    for marks in (";", ";,|"):
        items = split_outside_brackets(line, marks)
        found = [bool(read_weapon(each, is_called_one)) for each in items]
        if any(re.match(r"\s*[-+]\d+(?: to hit)?\s*\Z", each) for each in items):
            break
        if (found[0] and sum(found) > 1) if is_called_one else any(found) and len(items) > 1:
            return items
    return [line]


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
