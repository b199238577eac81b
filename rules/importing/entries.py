"""How a record's values become a stat block.

A name, hit points, morale, armor or initiative that cannot be read makes the entry a bad one. Any
other stat is then left out, with a doubt.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from enum import StrEnum

from rules.core import limits
from rules.core.errors import RuleError
from rules.core.names import fold
from rules.documents.quantities import DATE, without_thousands_marks
from rules.games import GAMES as TABLE_GAMES
from rules.games import GameKey
from rules.importing import advanced, fifth_edition, old_school
from rules.importing import old_school_specials as specials
from rules.importing.fifth_features import Features
from rules.importing.paragraphs import RULE_WORDS
from rules.importing.records import FIELDS, Fields
from rules.morale import RULES, RuleKey
from rules.stats import StatBlock, read_stats


class Question(StrEnum):
    """What a file may leave open. The values are stored, as are the answers."""

    GAME = "game"  # of a bare morale number
    ARMOR = "armor"
    INITIATIVE = "initiative"


Answers = Mapping[Question, str]
BARE_NUMBER_GAMES = {rule.name: rule.prefix for rule in RULES.values() if rule.example}
IS_AC, STOPS_DAMAGE, IS_BONUS, IS_SCORE = "ac", "armor", "bonus", "score"

_MOST_PLAIN_ARMOR = 3  # more than this is as likely to be an AC
_LEAST_PLAIN_SCORE = 10  # less than this is as likely to be a bonus
_NUMBER = re.compile(r"([-+]?) ?(\d{1,9})(?:[.,]0+)?")
# In "7 (9 with a leader)" or "12 in human form", the first number is the usual one.
_USUAL = re.compile(
    r"([-+]?\d{1,9}(?: ?\[ ?\d\d? ?\])?)((?: ?[(†‡]|(?: -)? [a-z\"“]|[,.;!] |-\d).*)?"
)
_NAMED_RANGE = re.compile(
    r"(?:(?:very )?steady|unreliable|unsteady|average|elite|champion|fanatic|fearless)"
    r" ?\((\d\d?)(?: ?- ?(\d\d?))?\)"
)
_WHOLE_HIT_DICE = re.compile(r"([1-9]\d?)(\+\d\d?|-1)?")
_HIT_DICE = re.compile(
    r"(\d{1,3}|1[/⁄][24]) ?([-+] ?\d{1,3})?\**(?: ?\((?:\+\d+|[a-z ]+(?:\d+ hd)?)\))?"
)
_REMARK = re.compile(r"\([^()]*\b(?!hit |points?|dice)[a-z]{3}")
_PARTS_OF_A_DIE = {"0.5": "1/2", "0.25": "1/4"}
_POINTS = re.compile(r"(?:[^()]*\()?(\d[-+\dd ]{0,12}?) ?(?:hp|hit points?)\)?\**")


class QuestionError(RuleError):
    """A column could be read in several ways, and only its owner knows which."""

    def __init__(self, question: Question, example: str) -> None:
        super().__init__(example)
        self.question = question


def read_entry(fields: Fields, answers: Answers) -> StatBlock:
    if not fields["name"]:
        raise RuleError("The name is missing.")
    armor_is_ac = _armor_is_ac(fields, answers)
    entry = read_stats(
        {
            "name": fields["name"],
            "hp": _hit_points(fields) or None,
            "morale": _morale(fields, answers) or None,
            "armor": None if armor_is_ac else _armor(fields) or None,
            "initiative": _initiative(fields, answers) or None,
            "side": fields["side"] or None,
        }
    )
    features = None if _in_short(fields) else Features(fields.paragraphs)
    special = "; ".join(fields.every("special"))
    readers: dict[str, Callable[[], str]] = {
        "ac": lambda: _armor_class(fields, fields["armor" if armor_is_ac else "ac"]),
        "attacks": lambda: _attacks(fields, features),
        "saves": lambda: _saves(fields, entry),
        "resist": lambda: _joined(
            fields["resist"],
            fifth_edition.resistances(fields),
            *([] if features else specials.immunities(fields["ac"], special, fields.prose)),
        ),
        "traits": lambda: _joined(
            fields["traits"],
            *(features.traits if features else specials.regeneration(fields.prose)),
        ),
        "counters": lambda: _joined(fields["counters"], *(features.counters if features else ())),
        "checks": lambda: fields["checks"] or fifth_edition.checks(fields),
        "leader": lambda: fields["leader"],
        "xp": lambda: _xp(fields),
        "members": lambda: fields["members"],
        "notes": lambda: _notes(fields, features),
    }
    for stat, read in readers.items():
        try:
            entry = read_stats({stat: read() or None}).over(entry)
        except RuleError as error:
            fields.doubt(f"Its {stat} stat is left out. {error}")
            if stat in ("ac", "saves", "traits") and fields.every(stat):
                fields.notes.append(
                    f"{stat.upper() if stat == 'ac' else stat.title()}: {fields.every(stat)[0]}."
                )
            elif stat == "attacks" and not features:
                fields.notes.append(old_school.printed_attacks(fields))
            elif features and stat in ("attacks", "traits"):
                features.notes = list(map(str, fields.paragraphs))
    # A table that is only of ratings is for a referee who counts hit points on paper.
    is_rated_row = fields["morale"] and not fields.lines
    if not (entry.hp or entry.attacks or entry.members or is_rated_row):
        raise RuleError(" ".join(["It has no hit points and no attack.", *fields.doubts[:1]]))
    return entry.over(StatBlock())


def _joined(*items: str) -> str:
    return "; ".join(filter(None, items))


def _in_short(fields: Fields) -> bool:
    """Tell if its attacks are among its stats, as they are in any game but 5e."""
    is_old = fields["hit dice"] and not (fields["challenge"] or fields["dex"])
    return bool(fields["attacks"] or fields["damage"] or fields.is_cairn or is_old)


def _notes(fields: Fields, features: Features | None) -> str:
    speed = [  # one that is only a speed is no rule to run
        f"{'Movement:' if RULE_WORDS.search(each) else 'Speed'} {each.rstrip('.')}."
        for each in fields.every("speed")
    ]
    special = [
        f"{name.capitalize()}: {each.rstrip('.')}."
        for name in ("special", "magic resistance")
        for each in fields.every(name)
    ]
    special += (
        f"{name.capitalize()}: {each}."
        for name in ("hp", "hit dice", "morale", "saves")
        for each in fields.every(name)
        if _REMARK.search(fold(each)) and not any(each in note for note in fields.notes)
    )
    told = features.notes if features else fields.rules
    sort = [f"{fields.sort.capitalize()}."] if fields.sort else []
    notes = "\n".join([*sort, *speed, *fields.notes, *special, *told, *fields.every("notes")])
    if len(notes) > limits.NOTES_LENGTH:
        fields.doubt(f"Its notes are cut to {limits.NOTES_LENGTH:,} characters.")
    return notes[: limits.NOTES_LENGTH]


def _answer(answers: Answers, question: Question, fields: Fields, name: str) -> str:
    if question not in answers:
        raise QuestionError(question, f"{fields['name']} has {name} {fields[name]}."[:200])
    return answers[question]


def _usual(fields: Fields, what: str, text: str) -> str:
    """Return the first of several numbers, and say so."""
    if not (found := _USUAL.fullmatch(fold(text))):
        return text
    if re.search(r"\d", found[2] or ""):
        fields.doubt(f"I took {what} {found[1]} from “{text}”.")
    return found[1]


def _with_hit_dice(hp: str, fields: Fields) -> str:
    """Sleep goes by hit dice in the old games, so only there are they kept beside a number."""
    if fields["challenge"] or fields["dex"]:
        return re.sub(r"\A(\d+) ?\( ?\d*d\d[^()]*\)\Z", r"\1", hp)
    text = fold(fields["hit dice"]).partition("(")[0].replace(" ", "").rstrip("*")
    if whole := _WHOLE_HIT_DICE.fullmatch(text):
        text = f"{whole[1]}d8{whole[2] or ''}"
    elif text in ("½", "1/2", "1⁄2"):
        text = "1d4"
    is_plain = re.fullmatch(r"\d{1,4}(?:, ?\d\d?)* \(\d\d?d\d\d?(?:[-+]\d\d?)?\)", f"{hp} ({text})")
    return f"{hp} ({text})" if is_plain else hp


def _hit_points(fields: Fields) -> str:
    if hp := fields["hp"]:
        if DATE.match(hp):
            raise RuleError(f"A spreadsheet has turned a range into the date {hp}. Write 6 to 9.")
        wounded = re.fullmatch(r"(\d{1,6}) ?/ ?(\d{1,6})", hp)
        # In a spreadsheet, which has no lines of text, it is as likely to be a date.
        if wounded and fields.lines and int(wounded[1]) <= int(wounded[2]):
            fields.doubt(f"I took {wounded[2]} from “{hp}”, as its full hit points.")
            return wounded[2]
        return _with_hit_dice(hp, fields)
    if not (text := fold(fields["hit dice"])) and fields["challenge"] and fields.lines:
        fields.doubt("I found no hit points for it.")
    text = _PARTS_OF_A_DIE.get(text.replace(",", "."), text)
    if points := _POINTS.fullmatch(text):
        return _with_hit_dice(points[1], fields)
    if not text or re.match(r"\d*d\d", text):
        return fields["hit dice"]
    found = _HIT_DICE.fullmatch(text)
    dice = int(found[1]) if found and found[1].isdecimal() else 0
    bonus = int(((found and found[2]) or "0").replace(" ", ""))
    # "1-1" is a die less one, but "5-12" is a range of hit dice.
    if -bonus > (3 if dice == 1 else dice) or re.match(r"\d+\**(?: to | or |, )\d", text):
        fields.doubt(f"It has no hit points, since its hit dice vary: {text}.")
        return ""
    if re.match(r"\d[-+\d]* \d++(?![/⁄])", text):
        raise RuleError("These look like several creatures side by side. Give each its own block.")
    if not found:
        raise RuleError(f"I can't read “{text}” as hit dice. These work: 2, 3+1 or 2d10.")
    if fields["challenge"]:
        fields.doubt("I took its hit dice as d8s, with nothing for Constitution.")
    part_of_a_die = "1d2" if found[1].endswith("4") else "1d4"
    return (f"{dice}d8" if dice else part_of_a_die) + (f"{bonus:+}" if bonus else "")


def _morale(fields: Fields, answers: Answers) -> str:
    text = fields["morale"]
    if not text:
        wisdom = fifth_edition.saves(fields).get("wis")
        return "" if wisdom is None or fields.is_shadowdark else f"5e {wisdom:+}"
    if fold(text) in ("special", "varies", "see below"):
        fields.doubt(f"It never tests morale, which is given as “{text}”.")
        return ""
    if named := _NAMED_RANGE.match(fold(text)):
        if named[2] or named.end() < len(text):
            fields.doubt(f"I took morale {named[1]} from “{text}”.")
        return f"2e {named[1]}"
    if not (number := _NUMBER.fullmatch(fold(_usual(fields, "morale", text)))):
        return text
    # 2e's adventures print ML too, beside a THAC0.
    if (fields.key_of("morale") == "ml" and not fields["thac0"]) or old_school.is_basic(fields):
        return f"ML {number[1]}{number[2]}"
    game = _answer(answers, Question.GAME, fields, "morale")
    return f"{BARE_NUMBER_GAMES[game]} {number[1]}{number[2]}"


def _armor_is_ac(fields: Fields, answers: Answers) -> bool:
    text = fold(fields["armor"])
    has_ac = any(FIELDS[key] == "ac" for key in fields.keys)
    if not text or has_ac or fields.key_of("armor") not in ("armor", "armour"):
        return False
    if not (number := re.match(r"-?\d{1,9}", text)):
        return False
    plays_with_ac = fields["hit dice"] or fields["thac0"] or "ml" in fields.keys
    unclear = plays_with_ac or int(number[0]) > _MOST_PLAIN_ARMOR or Question.ARMOR in answers
    return bool(unclear and not fields.is_cairn) and (
        _answer(answers, Question.ARMOR, fields, "armor") == IS_AC
    )


def _armor(fields: Fields) -> int:
    text = fields["armor"] or "0"
    if number := _NUMBER.fullmatch(fold(text).partition(" (")[0]):
        return int(number[2])
    if not fields["ac"]:
        raise RuleError(f"Armor is the damage that it stops, a whole number, not “{text}”.")
    fields.notes.append(f"Armor: {text}.")
    return 0


def _initiative(fields: Fields, answers: Answers) -> str:
    # 2024's "+2 (12)" gives the bonus, and then the usual score.
    text = re.sub(r"(?<=\d) ?\(\d+\)$", "", fields["initiative"])
    if not text:
        dexterity = fifth_edition.modifiers(fields).get("dex")
        return "" if dexterity is None or fields.is_shadowdark else f"{dexterity:+}"
    if not re.fullmatch(r"\d{1,9}", text):
        return text
    if fields.key_of("initiative").endswith(("bonus", "mod")):
        return f"+{text}"
    unclear = int(text) < _LEAST_PLAIN_SCORE or Question.INITIATIVE in answers
    if unclear and _answer(answers, Question.INITIATIVE, fields, "initiative") == IS_BONUS:
        return f"+{text}"
    return text


def _armor_class(fields: Fields, text: str) -> str:
    basic_sum = TABLE_GAMES[GameKey.BASIC].ac_sum
    if not text and (text := fields["ascending ac"]).isdecimal():
        return f"{basic_sum - int(text)} [{text}]"
    ac = _usual(fields, "AC", text)
    if re.search(r"\(.*(?:only|\bhit\b|immun|silver)", fold(text)) or (
        text != ac and re.search(r"\d\D+\d", text) and not re.fullmatch(r"[-\d ]+\[\d+\]", text)
    ):
        fields.notes.append(f"AC {text}.")
    if old_school.ascends(fields) and ac.isdecimal():
        own_sum = old_school.BASIC_FANTASY_SUM if old_school.is_basic_fantasy(fields) else basic_sum
        descending = own_sum - int(ac)
        return f"{descending} [{basic_sum - descending}]"
    return ac


def _attacks(fields: Fields, features: Features | None) -> str:
    if not (fields["damage"] or fields["missiles"]) and "," in fields["attacks"]:
        with suppress(RuleError):
            return read_stats({"attacks": fields["attacks"]}).given["attacks"]
    found = features.attacks if features else old_school.attacks(fields)
    if more := found[limits.ATTACKS :]:
        fields.notes.append(f"More attacks. {'; '.join(more)}")
    return "; ".join(found[: limits.ATTACKS])


def _saves(fields: Fields, entry: StatBlock) -> str:
    has_scores = fifth_edition.modifiers(fields) or not fields["saves"]
    if has_scores and (bonuses := fifth_edition.saves(fields)):
        return ", ".join(f"{ability} {bonus:+}" for ability, bonus in bonuses.items())
    if not fields["saves"] and entry.morale and entry.morale.key is RuleKey.SECOND:
        return advanced.second_edition_saves(fields)
    return old_school.saves(fields)


def _xp(fields: Fields) -> str:
    by_table = old_school.is_basic_fantasy(fields) or (
        old_school.is_basic(fields) and not (fields["xp"] or old_school.has_one_save(fields))
    )
    if by_table and (xp := specials.xp(fold(fields["hit dice"]))):
        return str(xp)
    text = fields["xp"] or fifth_edition.xp(fields["challenge"])
    return _usual(fields, "XP", without_thousands_marks(text))
