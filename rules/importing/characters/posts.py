"""Finds the values in a sheet as a player posts it. `pasted` adds them up."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from rules.core.names import fold, tidy
from rules.importing.characters.draft import Draft
from rules.importing.characters.fifth import HIT_DICE
from rules.importing.characters.labels import LABEL, SCORES, SECTIONS, field_of, section_of
from rules.importing.characters.layout import HEADING, NO_TICK, TICK, lines_of
from rules.importing.characters.named import is_known_by_name
from rules.importing.characters.respelling import plainer_if_heroes, plainer_line
from rules.importing.characters.weapons import IS_A_WEAPON
from rules.stats import ABILITIES
from rules.stats.skills import ABILITY_OF, CHANCES

_L = f"(?:{LABEL.pattern})"
_OUTSIDE = r"(?![^()\[\]]{0,200}[)\]])"
_BETWEEN = re.compile(
    rf"(?:[|•·;]|,(?!\d{{3}})| / (?=[a-z])|\. (?={_L}:? [-+\d])"
    rf"|(?<=[a-z\d)]) (?=[{TICK}{NO_TICK}] ?{_L})"
    rf"|(?<=[a-z]) (?:&|and) (?={_L}\.?\Z)|(?<=[\d)\]%]) (?={_L}(?: \(\w+\))?[:= ]? ?[-+\d]"
    rf"|[a-z]+(?: [a-z]+)?:)){_OUTSIDE}",
    re.IGNORECASE,
)
_AFTER_WORDS = re.compile(
    rf"(: [^:,;|]+?)(?<!player)(?<!passive)(?<!temp)(?<!temporary) (?={_L}:)", re.IGNORECASE
)
_SEPARATED = re.compile(
    rf"\A({_L}|{'|'.join(SECTIONS.values())})(?: ?[,;|=] ?(?!{_L}\b)| - | = )", re.IGNORECASE
)
_CLASS_AND_LEVEL = re.compile(
    r"(?:(?:level|lvl):? (?P<first>\d\d?) )?"
    rf"(?P<words>(?:[a-z-]+ ){{0,3}}(?:{'|'.join(HIT_DICE)}|thief|magic-user)(?: \([^()\d]*\))?)"
    r"(?: (?P<last>\d\d?))?",
    re.IGNORECASE,
)
_ABILITY = "|".join(ABILITIES)
_TRAINING = r" \((?:[ep]|exp\w*|prof\w*)\)"  # which a bonus has in it already
_STAT = re.compile(
    rf"(?:(?P<before>[-+]?\d\d?|\d\d\d|\d+ ?/ ?\d+) )?(?P<label>{_L})(?![a-z'])"
    rf"(?: ?\((?:{_ABILITY}|hp|lvl)\w*\)|{_TRAINING}(?= +[-+])"
    r"| \(\d*d[-+\d]+\)(?= \d))?"
    r"(?: ?[:=.]| - | \|)? ?(?P<value>.*)",
    re.IGNORECASE,
)
_NUMBER = re.compile(
    r"[(\[]?[-+]? ?\d{1,4}(?:d\d+)?(?: ?(?:/|of|-|[- ]?in[- ]?) ?\d+)?%?[)\]]?"
    r"(?: ?[(\[][^()]*[)\]]| [-+]\d\d?\b)*(?= |\.?\Z)|d\d+",
    re.IGNORECASE,
)
_SAVE_WORD = (
    r"(?:death|poisons?|paraly\w+|petri\w+|polym\w*\.?|stone|wands?|rods?|sta(?:ff|ve)s?|breath"
    r"|spells?)"
)
_JOINING = (
    r"(?:[ ,/&]|-like devices"
    r"|\b(?:or|and|magic(?:al)?|ray|turn|to|dragon|weapons?|attacks?|save|vs\.?)\b)"
)
_OLD_SAVE = re.compile(
    rf"(?<![a-z]){_JOINING}{{0,9}}(?P<label>{_SAVE_WORD}(?:{_JOINING}|{_SAVE_WORD}){{0,20}}?)"
    r"(?: ?\(\w\))?[:=| ]+(?P<needed>\d\d?)\+?(?![\w/%])",
    re.IGNORECASE,
)
_NUMBER_FIRST = re.compile(rf"\A(\d\d?) ((?:{_JOINING}|{_SAVE_WORD}){{1,20}})\Z", re.IGNORECASE)
_GROUPS = {"ppdm": "death", "rsw": "wands", "pp": "polymorph", "bw": "breath", "sp": "spells"}
_LETTERED = re.compile(r"\b" + "[ ,/|;]*".join(rf"{x}:? ?(\d\d?)" for x in "dwpbs"), re.IGNORECASE)
_SLOTS = re.compile(
    r"(?:(?:level|lvl|l) ?([1-9])|([1-9])(?:st|nd|rd|th)(?:[ -]level)?)(?: slots)?[ :(=x×|-]+"
    r"(?:([0-4]) ?/ ?)?([0-4])\b(?! +\d\b)\)?",
    re.IGNORECASE,
)
_COUNT_FIRST = re.compile(r"([1-4]) ?x? ([1-9])(?:st|nd|rd|th)(?:[ -]level)?")
SPELL_LEVEL = re.compile(r"(?i)\A(?:level \d|\d(?:st|nd|rd|th)(?:[ -]level)?)(?::| -) ")
_NEXT_LEVEL = re.compile(r"; (?=(?:[Ll]evel \d|\d(?:st|nd|rd|th)\b[^-:;]{0,6})(?::| -) )")
_SHARED_LINE = re.compile(rf"saving throws[ |]+(?=(?:{'|'.join(ABILITY_OF)}))", re.IGNORECASE)
_CARRIES_ON = re.compile(
    r"(?:attack|atk|to hit|hit|damage|dmg)\b[^:]{0,12}: ?[-+d\d]", re.IGNORECASE
)
# Under a heading, which says nothing of where its list ends.
_IS_A_CHECK = re.compile(
    r"(?i)\A(?!spell)\D+(?:[-+]\d\d?|\d+%|\d(?:[ -]in[ -]|/)\d+)\Z|\b(?:st|dx|iq)\b"
)
_ADJUSTMENT = re.compile(r"(?i)\A(?!.*\dd\d).*(?<!\w)[-+]\d")
_WORN = re.compile(r"(?i)[a-z ]+\([ad]r:? ?-?(\d)(?:[,;] ?([^()]*))?\)")  # leather (AR 1, DX -1)
_ALL_WORN = re.compile(
    rf"(?i)\b(?:armou?r(?: rating)?|[ad]r)[:= ](?:[,+&]? ?{_WORN.pattern[4:]}){{1,4}}"
)
_WORN_BESIDES = re.compile("(?i)shield|buckler|helm")
_OTHERS = (
    r"(?:familiar|companion|wild ?shape|mount|steed|pet|sidekick|retainer|hireling|henchm[ae]n)s?\b"
)
# Down to a heading that is no deeper; or a paragraph under a label; or a line after one.
_ANOTHERS_STATS = re.compile(
    rf"^(#{{1,6}}) .*\b{_OTHERS}.*(?:\n(?!(?!\1#)#+ ).*)*"
    rf"|^[-*_ ]*(?:animal )?{_OTHERS}(?:[*_: ]*(?:\n.+)+|[*_ ]*[:(].*)",
    re.IGNORECASE | re.MULTILINE,
)
_TURNING = re.compile(r"(?i)turn(?:ing)? undead: (?!.*[:%]).*\b(?:hd|skeleton)")
_IN_A_HEADING = re.compile(r"\(([^()\d]*+\d[^()]*)\)")
# Any other bonus beside a spell DC is an ability's, or proficiency.
_TO_HIT = re.compile(
    r"(?i)(?:attack|atk|hit)[a-z :]{0,12}(\+\d\d?)\b|(\+\d\d?) (?:to |spell )?(?:hit|attack|atk)"
    r"|(?:\A|[,;/|] ?)(\+\d\d?) ?(?:\Z|[,;/|])"
)
_WITH_USES = re.compile(
    r"(?i) \(?\d\d?(?: ?x| uses| ?hp| points)?(?: ?(?:/|per) ?[a-z]+(?: rest)?)?\)?\Z"
    r"| \([^()]*\)\Z"
)
_LISTS = ("spells", "other")  # under which a feature's name means something else
_HAS_DAMAGE = re.compile(r"\b\d*d(?!20)\d+|\(\d-\d\d?\)", re.IGNORECASE)


@dataclass
class Post:
    values: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # by field
    trained: dict[str, int] = field(default_factory=dict)  # and how many times over
    attacks: list[tuple[str, bool]] = field(default_factory=list)  # each, and if it is called one
    powers: list[tuple[str, str]] = field(default_factory=list)  # "spells" or "features", a line
    lists: list[tuple[str, str]] = field(default_factory=list)  # a stat, and some of its text
    spellbook: list[tuple[str, str]] = field(default_factory=list)  # those of them only "known"
    prose: list[str] = field(default_factory=list)  # lines under a heading such as Backstory
    title: str = ""
    is_headed: bool = False  # its title is a heading, and not just its first line
    old_saves: list[tuple[str, str]] = field(default_factory=list)  # a label, and its number


def read_post(text: str, draft: Draft) -> Post:
    post, section, is_known = Post(), "", False
    if re.match(r"\s*(?:/join )?name: ?\S[^\n]* (?:hp|ac|attacks):\S", text):  # as a command has it
        text = re.sub(rf" (?=(?:hp|ac|armor|initiative|{'|'.join(SECTIONS)}):)", "\n", text)
    text = plainer_if_heroes(text)
    for typed in lines_of(_without_others(text.strip().removeprefix("/join "), draft)):
        line = _SEPARATED.sub(r"\1: ", typed.removeprefix(HEADING).strip())
        if shared := _SHARED_LINE.match(line):
            section, line = "saves", line[shared.end() :]
        line = plainer_line(line, section)
        label, _, rest = line.partition(":")
        here = section_of(label)
        if here and (aside := _IN_A_HEADING.search(label)):
            _read_aside(post, draft, aside, here)
        is_known, before = "known" in fold(label) if here else is_known, len(post.powers)
        if here == "spells" and section == "saves" and rest.strip().isdecimal():
            here = ""  # the last of the five saves
        if not line:
            continue
        if _TURNING.match(line):  # whose hit dice are not the cleric's
            post.lists.append(("notes", line))
            continue
        if section == "attacks" and here in ("spells", "features", "other"):
            section = ""
        if post.powers and SPELL_LEVEL.match(line) and re.match(r" [A-Za-z]", rest):
            here, rest = "spells", line
        if fold(label).startswith("cantrips") and rest.strip():
            rest = f"Level 0: {rest.strip()}"
        if here == "expertise":
            here, rest = "checks", re.sub(r"(?<=\w)(?=,|\Z)", " (expert)", rest)
        if re.match(
            r"(?i)(?:weapon|attack)s?\b[a-z |/]*\bdamage\b[a-z |/]*\Z|weapons? (?:&|and) ", line
        ):
            section = "attacks"  # under the header of a table that has no bars
        elif section == "attacks" and post.attacks and _CARRIES_ON.match(line):
            post.attacks[-1] = (f"{post.attacks[-1][0]} {line}", True)
        elif here and not rest.strip():
            section = here
        elif (post.title or post.values) and (classes := _classes(line)):
            post.values["about"] += classes
        elif not _read_line(
            post, draft, rest.strip() if here else line, here or section, bool(here)
        ):
            if not (post.title or post.values) and (typed.startswith(HEADING) or ": " not in line):
                post.title, post.is_headed = line, typed.startswith(HEADING)
            else:
                section = "" if typed.startswith(HEADING) else section
                draft.passed_over.append(line)
                post.prose += [line] * (section == "other")
        post.spellbook += post.powers[before:] * is_known
    return post


def _read_aside(post: Post, draft: Draft, aside: re.Match[str], section: str) -> None:
    """Read the brackets of a heading such as "Spellcasting (DC 15, +7 to hit)"."""
    dc = re.search(r"(?i)\bdc:? ?(\d\d)\b", aside[1])
    if section == "spells" and dc:
        post.values["spell dc"].append(dc[1])
        post.values["spell attack"] += map("".join, _TO_HIT.findall(aside[1])[:1])
    else:
        draft.passed_over.append(aside.string)


def _without_others(text: str, draft: Draft) -> str:
    """A familiar's bite is not its master's. Above any number may be a retainer's own title."""
    text = "\n".join(map(str.rstrip, text.splitlines()))
    top = re.split(r"(?<=\d)", text, maxsplit=1)[0]
    first, _, rest = text[len(top) :].partition("\n")
    draft.passed_over += (tidy(each[0].strip("#")) for each in _ANOTHERS_STATS.finditer(rest))
    return f"{top}{first}\n{_ANOTHERS_STATS.sub('', rest)}"


def _classes(line: str) -> list[str]:
    """Read a line such as "Level 5 Wizard" or "Fighter 3 / Wizard 2", each with its level last."""
    parts = re.split(r" ?[/,] ?", re.sub(r"(?i)\Aclass(?:es)?: ", "", line))
    found = [x for x in map(_CLASS_AND_LEVEL.fullmatch, parts) if x and (x["first"] or x["last"])]
    if len(found) < len(parts) or not (found[1:] or found[0]["first"]):
        return []
    return [f"{each['words']} {each['last'] or each['first']}" for each in found]


def _read_line(post: Post, draft: Draft, line: str, section: str, is_labelled: bool) -> bool:
    """Tell if the line gave anything. What is left of one that did is passed over."""
    # A list by level. "2/4" is how many are left, and fits no class.
    if section == "slots" and re.fullmatch(r"4(?: ?[/,] ?[1-3]){1,8}", line):
        line = " ".join(f"L{n} {most}" for n, most in enumerate(re.findall(r"\d", line), 1))
    if section == "slots" and re.fullmatch(rf"(?:{_COUNT_FIRST.pattern},? ?)+", line):
        line = _COUNT_FIRST.sub(r"L\2 \1", line)
    if (section == "slots" or "slot" in fold(line)) and (slots := _SLOTS.findall(line)):
        for a, b, *counts in slots:  # what is left and the most, in either order
            if max(counts) != "0":
                post.lists.append(("counters", f"slot{a or b} {max(counts)}/long rest"))
        unread = re.sub(r"(?i)spell|slots?", "", _SLOTS.sub("", line))
        if not slots[1:] and re.match(r"\W*: [A-Za-z]", unread):
            post.powers.append(("spells", f"Level {a or b}: {line.partition(': ')[2]}"))
        elif re.search(r"\w", unread):
            draft.passed_over.append(line)
        return True
    if section in ("resist", "immune", "vulnerable") and is_labelled:
        post.lists.append(("resist", f"{section} {line}".replace("resist immune", "immune")))
        return True
    if section in ("counters", "traits", "notes") and is_labelled:
        post.lists.append((section, line))
        return True
    if fold(line).startswith("choose"):  # a class's rules, and not what was chosen
        return False
    if found := re.match(rf"(?i)({SCORES})\b.*\bsave:? ([-+]\d\d?)\Z", line):
        post.values[f"{field_of(found[1])} save"].append(found[2])
        line = re.sub(r"(?i)\bsave:? \S+\Z|\bmod:? \S+", "", line)
    line = _NUMBER_FIRST.sub(r"\2 \1", line) if section == "saves" else line
    line = _ALL_WORN.sub(lambda found: _armor_of(found, draft), line)
    rest = line if section == "attacks" else _without_old_saves(post, line)
    pieces = [tidy(each) for each in _BETWEEN.split(_AFTER_WORDS.sub(r"\1|", rest))]
    pieces = [each for each in pieces if each.strip(".:- ")]
    stats = [_stat(each, section) for each in pieces]
    if not any(stats) and section not in _LISTS and _are_features(pieces):
        section = "features"
    if not (stats and stats[0]) and section in ("spells", "features"):
        post.powers += ((section, each) for each in _NEXT_LEVEL.split(line))
        return True
    if stats[1:] and not stats[0] and _is_a_weapon(pieces):
        stats = [None] * len(pieces)  # its THAC0 is its own
    if sum(each[0] in ABILITY_OF for each in stats if each) > 1 and not section:
        section = "checks"
    if not (stats and stats[0]) and section in ("attacks", "other"):
        stats = [None] * len(pieces)  # prose, which may speak of anything
    if not any(stats) and (section == "attacks" or _HAS_DAMAGE.search(rest)):
        post.attacks.append((line, section == "attacks"))
        return True
    if not any(stats) and rest == line and section not in ("checks", "saves"):
        return False
    beside = [piece for piece, stat in zip(pieces, stats, strict=True) if not stat]
    if any(x and x[0] in ("hp", "ac") for x in stats) and any(map(_ADJUSTMENT.search, beside)):
        draft.doubts.append(f"I only partly understood the line with hp or AC: {line[:99]}")
    for piece, stat in zip(pieces, stats, strict=True):
        bare = re.sub(f"(?i){_TRAINING}", "", piece) if re.search(r"[-+]\d", piece) else piece
        if stat:
            _keep(post, draft, piece, *stat)
        elif _HAS_DAMAGE.search(piece) and "<" not in piece:
            post.attacks.append((piece, False))
        elif section in ("checks", "saves") and (is_labelled or _IS_A_CHECK.search(bare)):
            post.lists.append((section, bare))
        elif piece is pieces[0] and not post.values and not post.title:
            post.title, _, others = piece.partition(":")
            _read_line(post, draft, others.strip(), section, False)
        else:
            draft.passed_over.append(piece)
    return True


def _armor_of(listed: re.Match[str], draft: Draft) -> str:
    """Add up what is worn, as in "Armor: leather (AR 2), shield (AR 1)"."""
    every = list(_WORN.finditer(listed[0]))
    _, *spare = [each for each in every if not _WORN_BESIDES.search(each[0])] or every[:1]
    draft.passed_over += (each[0].strip() for each in spare)
    worn = [each.groups("") for each in every if each not in spare]
    total = sum(int(stops) for stops, _ in worn)
    draft.worked_out += [f"Armor {total}: all that is worn"] * (len(worn) > 1)
    clumsy = [x[1] for _, other in worn if (x := re.fullmatch(r"(?i)dx ?(-\d)", other))]
    others = (other for _, other in worn if other and not re.fullmatch(r"(?i)dx ?-\d", other))
    draft.doubts += (f"I did not apply the armor's {other}" for other in others)
    return f"Armor: {total}" + f", DX {sum(map(int, clumsy))}" * bool(clumsy)


def _are_features(pieces: list[str]) -> bool:
    """Tell if a line with no label lists names, among which is a feature that is known."""
    names = [_WITH_USES.sub("", each) for each in pieces] if pieces[1:] else pieces
    are_names = all(re.fullmatch(r"[^\W\d]+(?:[ '-][^\W\d]+){0,3}", each) for each in names)
    return are_names and any(map(is_known_by_name, names))


def _is_a_weapon(pieces: list[str]) -> bool:
    name, colon, _ = pieces[0].partition(":")
    is_named = colon and IS_A_WEAPON.search(fold(name)) and len(name.split()) < 5
    return bool(is_named and any(map(_HAS_DAMAGE.search, pieces)))


def _without_old_saves(post: Post, line: str) -> str:
    if "ppdm" in fold(line):
        line = re.sub(r"\w+", lambda word: _GROUPS.get(fold(word[0]), word[0]), line)
    if lettered := _LETTERED.search(line):
        labels = ("death", "wands", "stone", "breath", "spells")
        post.old_saves += zip(labels, lettered.groups(), strict=True)
        return (
            re.sub(r"(?i)\b(?:sv|saves?)\W*\Z", "", line[: lettered.start()])
            + line[lettered.end() :]
        )
    post.old_saves += ((fold(x["label"]), x["needed"]) for x in _OLD_SAVE.finditer(line))
    return _OLD_SAVE.sub("|", line)


def _stat(piece: str, section: str) -> tuple[str, str] | None:
    """Return a field and its value. That is empty for a skill or a save that is only named."""
    if not (found := _STAT.fullmatch(re.sub(f"[{TICK}{NO_TICK}]", "", piece).strip())):
        return None
    key, value = field_of(found["label"]), found["value"].strip()
    if key in ("name", "about"):
        is_labelled = found.string[found.end("label") :].lstrip().startswith(":")
        return (key, value) if value and is_labelled and value[-1] not in ":=" else None
    if found["before"] and (key == "ac" or re.search(r"\A[a-z]", value, re.IGNORECASE)):
        return None  # as in "-2 AC against giants"
    value = re.sub(r"(?i)\A1?d20 ?(?=[-+])", "", tidy(f"{found['before'] or ''} {value}"))
    if key != "hit dice" and re.match(r"(?i)\d*d\d", value):
        return None
    is_score = re.match(r"(?:[89]|\d\d)\b|\d+ \(", value)
    if key in ABILITIES and section == "saves" and not is_score:
        key += " save"
    if _NUMBER.match(value):
        return (
            None
            if key == "level" and re.search("spell|slot|features|other", section + fold(value))
            else (key, value)
        )
    is_named = (
        section == ("saves" if key[:3] in ABILITIES and key not in ABILITY_OF else "checks")
        or TICK in piece
    )
    is_bare = re.fullmatch(r"\.?|\(?(?:expert|prof)\w*\)?", value, re.IGNORECASE)
    return (key, "") if is_named and is_bare and key not in CHANCES else None


def _keep(post: Post, draft: Draft, piece: str, key: str, value: str) -> None:
    if not value:
        times = 0 if NO_TICK in piece else 1 + ("expert" in fold(piece))
        post.trained[key + " save" * (key in ABILITIES)] = times
    elif key in ("name", "about", "hit dice") or not (number := _NUMBER.match(value)):
        post.values[key].append(value)
    else:
        post.values[key].append(number[0])
        if key in ("hp", "ac") and (terms := re.match(r"\d{1,4}(?: ?\+ ?\d{1,4})+\b", value)):
            post.values[key].append(str(sum(map(int, terms[0].split("+")))))  # to be asked about
        rest = value[number.end() :].strip()
        if re.fullmatch(r"\W*\d[\d\W]*", rest):  # more numbers, and no word to say what of
            if key in ABILITIES:
                post.values[key][-1] = value
            else:
                draft.doubts.append(f"{key} {number[0]}: the sheet has {value}")
        elif re.search(r"\w", rest):
            draft.passed_over.append(f"{rest}, after {key}")
