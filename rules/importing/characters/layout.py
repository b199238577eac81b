"""A posted sheet as plain lines of "label: value", whatever its tables and Markdown."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, zip_longest
from textwrap import fill

from rules.documents.grids import split
from rules.importing.characters.fifth import HIT_DICE
from rules.importing.characters.labels import HEROES, LABEL, SCORES, SECTIONS, field_of, section_of
from rules.importing.characters.weapons import IS_A_WEAPON
from rules.importing.records import RULE, plain
from rules.stats import ABILITIES
from rules.stats.skills import ABILITY_OF

TICK, NO_TICK = "✓", "¬"
HEADING = "#"
_LONGEST = 1_000

_TICKED = re.compile(r"\[[xXP*✓]\]|\([xX*]\)|[☑☒✅✔✓●◉⬤■◼★✦]\ufe0f?")
_UNTICKED = re.compile(r"\[ ?\]|\( \)|[☐□○◯◻⬜✗❌]\ufe0f?")
_DECORATION = re.compile(
    r"^[╔╠╚┌├└].*|[\u2500-\u27bf\U0001f000-\U0001faff\ufe0f](?<!✓)|[=_~.]{3,}"
    r'|(?:^|(?<=[,;\t]))"|"(?=[,;\t]|$)',  # a spreadsheet's quotes
    re.MULTILINE,
)
_BBCODE = re.compile(r"(?i)\[/?(?:[biu]|size|colou?r|font|center|list|spoiler)(?:=[^\[\]\n]*)?\]")
_NAME_AND_CLASS = re.compile(
    rf"(?i)\A(?!(?:{LABEL.pattern}) \|)([^|\n:]{{1,60}}) \| "
    rf"(?=[^|\n]*\b(?:{'|'.join(HIT_DICE)})\b[^|\n]*\n)"
)
_OVER_ITS_VALUE = re.compile(
    rf"^([-+]?\d+\n)?(?:(?:{LABEL.pattern})(?:\n[-+]?\d[\dd/ ]*$){{1,2}}\n?)+", re.I | re.M
)
_PROPERTY = re.compile(r'^ *(\w+): +"?([^"\n]*)"?$', re.MULTILINE)  # of an Obsidian note
_BULLET = re.compile(r"\A(?:[>#\s]|[-+•·] (?!\d\d?\b ?(?:to )?[a-z]{3}\b)|\d\d?[.)] )*")
_YES = re.compile(rf"{TICK}|yes|y|x|p|e|prof\w*|expert\w*", re.I)
_MATRIX = re.compile(
    r"^[^\w\n]*(?:\w+ )?ac\b(?P<acs>(?:[ :|=*\t]+-?\d\d?\b){5,30}).{0,40}\n(?:[-|: ]*\n){0,3}"
    r"(?:d20|[^\d\n]){0,30}(?P<rolls>(?:\d\d?\b[ |\t]*){5,30})",
    re.IGNORECASE | re.MULTILINE,
)
_SPACED_SCORES = re.compile(
    rf"^[ *]*((?:(?:{SCORES})[ *]+){{2,5}}(?:{SCORES}|mv))[ *]*\n([-+−\d() ]+)$", re.I | re.M
)
_SAVE_HEADING = r"(?:[DWPBS]|(?i:death|poison|wand|paraly|petri|stone|breath|spell)[^\s*]*+)"
_SPACED_SAVES = re.compile(
    r"(?m)^(?i:[^\w\n]*sav(?:es|ing throws)[:* ])?[ *]*+"
    rf"((?:{_SAVE_HEADING}[ *]++){{4}}{_SAVE_HEADING})[ *]*\n((?: *\d\d?\b){{5}}) *$"
)
_OPENS_A_STAT = "|".join(
    [LABEL.pattern, *SECTIONS.values(), *HIT_DICE, "thief|elf|dwarf|alignment"]
)
_SENTENCE_END = re.compile(r"(?<!\bvs)\. (?=[A-Z])")
_OF_A_MONSTER = {  # for those who write a sheet as a stat block
    r"\bAtt (?:1 ?[×x] )?(?=[A-Za-z])": "",
    rf"(?<=\d\)) or (?:1 ?[×x] )?(?=[a-z ]{{0,20}}(?:{IS_A_WEAPON.pattern})s? \(\d*d\d)": ", ",
    r"(?im)^[ *_]*(?:small|medium) humanoid(?: \(([^()]*)\))?[*_]*,?": r"\1",
}
_IN_HIT_DICE = re.compile(r"\bHD [-+\d/*½]{1,6} \((\d{1,3}) ?hp\)")  # as a monster has them
_BY_INITIALS = re.compile(
    "[ ,|]+".join(rf"\b{each}:? ?(\d\d?)" for each in ("S", "I", "W", "D", "Co?", "Ch")) + r"\b"
)


def _thac0(matrix: re.Match[str]) -> str:
    """Two rows give the roll that hits each AC."""
    acs, rolls = (map(int, re.findall(r"-?\d+", row)) for row in matrix.groups())
    ((thac0, _),) = Counter(map(sum, zip(acs, rolls, strict=False))).most_common(1)
    return f"THAC0: {thac0}"


def _with_bars(rows: re.Match[str]) -> str:
    labels = rows[1].replace("*", " ").split()
    values = re.findall(r"[-+−]?\d+(?: *\([^()]*\))?", rows[2])
    return f"{'|'.join(labels)}\n{'|'.join(values)}" if len(labels) == len(values) else rows[0]


def _in_pairs(rows: re.Match[str]) -> str:
    pairs = zip(rows[1].replace("*", " ").split(), rows[2].split(), strict=False)
    return "Saves: " + " ".join(map(" ".join, pairs))


def _on_one_line(run: re.Match[str]) -> str:
    """After a number that has no label, there is no telling which way they pair."""
    return run[0] if run[1] else re.sub(r"\n(?=[-+\d])", " ", run[0])


def lines_of(text: str) -> Iterator[str]:
    typed = text.replace("\xa0", " ").splitlines()
    if len(typed) == 1:  # a paragraph, whose first number comes after any "Capt." or "J. R."
        name, *rest = re.split(r"(?=\d)", typed[0], maxsplit=1)
        name = re.sub(rf"(?i)\. (?=(?:{_OPENS_A_STAT})(?::| \Z))", "\n", name)
        typed = (name + _SENTENCE_END.sub("\n", "".join(rest))).splitlines()
    text = "\n".join(each if len(each) < _LONGEST else fill(each, _LONGEST) for each in typed)
    text = re.sub(r"(?m)^> ", "", _BBCODE.sub("", text))
    text = re.sub(rf"(?i)\[e\] ?({'|'.join(ABILITY_OF)})", rf"{TICK} \1 (expert)", text)
    text = re.sub(r"(?<=\d)\*(?= ?(?:HD|=))", "∗", text)  # B/X's mark, which is no Markdown
    text = re.sub(rf"(?i)\b(?:{SCORES}|endurance) \(({'|'.join(HEROES)})\)", r"\1", text)
    text = _NAME_AND_CLASS.sub(r"\1 - ", text)
    text = re.sub(
        r"(?im)^([_* ]*spell\w*[_*]* \([^()\n]*\)) (?:[-–—|] )?(?=\w[\w -]{0,20}:)", r"\1\n", text
    )
    text = _PROPERTY.sub(lambda found: f"{found[1].replace('_', ' ')}: {found[2]}", text)
    text = _UNTICKED.sub(NO_TICK, _TICKED.sub(TICK, text))
    text = _DECORATION.sub(" ", text.replace("│", "|").replace("║", "|").replace("−", "-"))
    text = _SPACED_SCORES.sub(_with_bars, _MATRIX.sub(_thac0, text))
    text = _SPACED_SAVES.sub(_in_pairs, text)
    text = _BY_INITIALS.sub(r"STR \1, INT \2, WIS \3, DEX \4, CON \5, CHA \6", text)
    if not re.search(r"(?i)\b(?:hp|hit points)\W{1,4}\d", _IN_HIT_DICE.sub("", text)):
        text = _IN_HIT_DICE.sub(r"HP \1", text)
    for wording, plainer in _OF_A_MONSTER.items():
        text = re.sub(wording, plainer, text)
    text = _OVER_ITS_VALUE.sub(_on_one_line, text)
    text = re.sub(r"(?m)^ *([-+]?\d\d?) {2,}", r"\1 ", text)
    lines = (re.sub(r"(?<=\S) *\t+", "|", line.strip()) for line in text.splitlines())
    for is_table, group in groupby(lines, lambda line: "|" in line):
        if is_table:
            rows = split("\n".join(f"|{line.removeprefix('|')}" for line in group), "|")
            yield from _table([list(map(plain, row.cells)) for row in rows if not row.is_rule])
            continue
        for line in group:
            if not RULE.fullmatch(line) and not line.startswith("```"):
                is_heading = line.startswith("#") or bool(re.fullmatch(r"\*\*[^*]+\*\*", line))
                if (bold := re.match(r"\*\*([^*:]+)\*\* (?=\w)", line)) and section_of(bold[1]):
                    line = f"{bold[1]}: {line[bold.end() :]}"
                # A wide gap parts two stats.
                line = re.sub(r"(?<=[\w)\]%]) {2,}(?=[*_]*[^\W\d])", " | ", _BULLET.sub("", line))
                yield HEADING * is_heading + plain(line)


def _table(rows: list[list[str]]) -> Iterator[str]:
    header: list[str] = []
    for index, row in enumerate(rows):
        has_values = re.search(r"\d|: ", "".join(row))
        is_across = sum(bool(field_of(cell)) for cell in row) > max(1, len(row) / 2)
        is_a_pair = len(row) == 2 and field_of(row[0]) in ("name", "about") and not is_across
        if not has_values and rows[index + 1 :] and (is_across or (not index and not is_a_pair)):
            header = row
        elif any(re.match(r"damage|dmg", each, re.I) for each in header[1:]):
            yield f"attacks: {_attack(header, row)}"
        elif sum(bool(field_of(each)) for each in header) > max(1, len(header) / 2):
            kind = "" if field_of(header[0]) else row[0]
            pairs = zip(header, row, strict=False)
            yield from (_pair(label, kind, cell) for label, cell in pairs if cell and cell != kind)
        else:
            yield from _down(header, row)


def _signed(cell: str) -> str:
    return f"+{cell}" if cell.isdecimal() else cell


def _pair(label: str, kind: str, cell: str) -> str:
    """`kind` is the heading that says what sort of value the cell has."""
    if re.search("sav", kind, re.I) and re.fullmatch(SCORES, label, re.I):
        label += " save"
    if _YES.fullmatch(cell) or cell == NO_TICK or re.match("prof|train", kind, re.I):
        twice = " (expert)" * cell.lower().startswith("e")
        return f"{TICK} {label}{twice}" if _YES.fullmatch(cell) else f"{NO_TICK} {label}"
    return f"{label.rstrip(':')}: {_signed(cell) if re.search('mod|bonus', kind, re.I) else cell}"


def _attack(header: list[str], row: list[str]) -> str:
    parts = []
    for heading, cell in zip(header[1:], row[1:], strict=False):
        if re.match("(?!.*da?m).*(?:hit|atk|attack|bonus)", heading, re.I):
            cell = re.sub(r"\A[-+]\d\d?\Z", r"\g<0> to hit", _signed(cell))
        parts.append(f"THAC0 {cell}" if field_of(heading) == "thac0" else cell)
    return f"{row[0]}: {', '.join(filter(None, parts))}"


def _down(header: list[str], row: list[str]) -> Iterator[str]:
    """Read a row whose labels are cells of its own, each before its values."""
    bare = (cell.strip(f"{TICK}{NO_TICK}: ").partition(" (")[0] for cell in row)
    if re.search(r"(?i): \S|[a-z)] [-+]?\d", row[0]) or not any(map(field_of, bare)):
        yield (
            " | ".join(filter(None, row))
            if len(row) > 2 or re.search(r"[:\d]", row[0]) or not row[1]
            else ": ".join(row)
        )
        return
    has_total = any(re.match("total", each, re.I) for each in header)
    labels: list[tuple[str, str]] = []  # each with its heading
    values: dict[int, list[tuple[str, str]]] = defaultdict(list)  # by the label that they go with
    for heading, cell in zip_longest(header, row, fillvalue=""):
        last = field_of(labels[-1][0].partition(" (")[0]) if labels else ""
        is_a_number = re.match(r"[-+(]?\d", cell)
        is_a_term = has_total and not re.match("total", heading, re.I) and (last or is_a_number)
        is_its_ability = last in ABILITY_OF and field_of(cell) in ABILITIES
        is_a_value = is_a_number or _YES.fullmatch(cell) or cell == NO_TICK
        if not cell.strip("-") and re.match("prof|train", heading, re.I):
            cell, is_a_value = NO_TICK, True
        is_of_no_use = not cell.strip("-") or re.match("passive", heading, re.I)
        if (is_a_term and not field_of(cell)) or is_its_ability or is_of_no_use:
            continue
        is_text = last in ("name", "about") and ":" not in cell and not values[len(labels) - 1]
        if is_a_value or is_text:
            values[max(0, len(labels) - 1)].append((heading, cell))
        else:
            labels.append((cell, heading))
    for index, (label, about) in enumerate(labels):
        kind = about if re.match("sav", about, re.I) else ""
        pairs = [_pair(label, f"{heading} {kind}", cell) for heading, cell in values[index]]
        yield from pairs or [label]
