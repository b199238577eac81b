"""The scores and skills of a posted sheet for Heroes & Other Worlds."""

import re

from rules.core.errors import RuleError
from rules.core.names import fold
from rules.importing.characters.doubts import numbers
from rules.importing.characters.labels import HEROES
from rules.importing.characters.values import Values
from rules.importing.characters.weapons import IS_A_WEAPON
from rules.stats.skills import ABILITY_OF, CHANCES

_WEAPON_SKILL = re.compile(
    r"(?:[a-z-]+ )?(?:(?:long|short|great|broad|battle|war|hand|cross|quarter|morning) ?)?"
    rf"(?:{IS_A_WEAPON.pattern}|bow)s?(?! ?[a-z]{{3}})"
)
_WITH_ITS_SCORE = re.compile(r"(\D+?) ?[(/]?\b(st|dx|iq)\)?:? ?(\+\d)?\)?")
_WITH_NO_SCORE = re.compile(r"(\D+?):? ?(\+\d)")
_AS_SUGGESTED = "As suggested"
_SUGGESTED = {
    "st": "climb|swim|athlet|jump|lift|intimid|wrestl",
    "dx": "stealth|sneak|hide|acrobat|dodge|lock|pocket|rid[ei]|shield|weapon|unarmed|escape",
    "iq": "",
}


def read_scores_and_skills(sheet: Values) -> None:
    draft, lost = sheet.draft, {"st": 0, "en": 0}
    sheet.scores = {}
    for each in filter(sheet.values.get, HEROES):
        sheet.scores[each], lost[each] = _score(sheet, each)
    strength, endurance = sheet.scores.get("st"), sheet.scores.pop("en", 0)
    draft.add("checks", *(f"{each} 3/{score}" for each, score in sheet.scores.items()))
    if strength and "hp" not in sheet.post.values:
        draft.add("hp", strength + endurance)
        draft.wounds = lost["st"] + lost["en"]
        draft.worked_out += [f"Hit points: ST {strength} and EN {endurance}"] * bool(endurance)
    _skills(sheet)


def _score(sheet: Values, name: str) -> tuple[int, int]:
    """Return a score, and what has been lost of it. Armor may take something off DX."""
    typed, *others = sorted(sheet.values.pop(name), key=lambda text: text[0] in "+-")
    first, *adjusted = numbers(typed)
    is_hurt = re.fullmatch(r"\d+ ?/ ?\d+", typed) and first <= adjusted[0]
    if name in ("st", "en") and (is_hurt or (adjusted and "now" in typed)):
        return max(first, adjusted[0]), abs(first - adjusted[0])
    adjusted += (n + first * (text[0] in "+-") for text in others for n in numbers(text)[:1])
    if {*adjusted} <= {first}:
        return first, 0
    what = "is your EN" if name == "en" else f"{name.upper()} do you roll against"
    asked = f"What {what}?\nThe sheet has {', and '.join([typed, *others])}."
    return sheet.draft.ask_number(asked, *adjusted, first), 0


def _spelled_out(text: str) -> str:
    """Return a skill as "name (score) +n", as far as the sheet says. A weapon's goes with DX."""
    text = re.sub(r"(?<=[a-z]) (?=[1-4]\Z)", " +", fold(text))  # a rank, and no number to reach
    text = re.sub(r" (\+\d) (\((?:st|dx|iq)\))\Z", r" \2 \1", text)
    is_bare = _WEAPON_SKILL.match(text) and not re.search(r"\b(?:st|dx|iq)\b", text)
    return re.sub(r" ?\(?\+", " dx +", text) if is_bare else text


def _scores_for(sheet: Values, skills: list[str]) -> dict[str, str]:
    """Ask which score each goes with, in one question."""
    chosen = {
        name: next(score for score, words in _SUGGESTED.items() if re.search(words, name))
        for name in skills
    }
    listed = ", ".join(f"{name} {score.upper()}" for name, score in chosen.items())
    asked = f"Which score does each skill go with?\nI suggest {listed}. Type any that differ."
    answer = sheet.draft.ask(asked, _AS_SUGGESTED) if skills else _AS_SUGGESTED
    for each in () if answer == _AS_SUGGESTED else re.split(r"[,;\n]", answer):
        found = _WITH_ITS_SCORE.fullmatch(fold(each))
        if not found or found[1] not in chosen:
            raise RuleError(f"I can't read “{each.strip()}”. Write them like this: {listed}")
        chosen[found[1]] = found[2]
    return chosen


def _skills(sheet: Values) -> None:
    lists = sheet.post.lists
    for each in filter(sheet.values.get, [*ABILITY_OF, *CHANCES]):  # names that others use too
        lists += (("checks", f"{each} {typed}") for typed in sheet.values.pop(each))
    typed = {at: _spelled_out(text) for at, (stat, text) in enumerate(lists) if stat == "checks"}
    unscored = (text for text in typed.values() if not _WITH_ITS_SCORE.fullmatch(text))
    scores = _scores_for(sheet, [x[1] for x in map(_WITH_NO_SCORE.fullmatch, unscored) if x])
    for at, text in typed.items():
        if (bare := _WITH_NO_SCORE.fullmatch(text)) and bare[1] in scores:
            text = f"{bare[1]} {scores[bare[1]]} {bare[2]}"
        if not (skill := _WITH_ITS_SCORE.fullmatch(text)):
            continue
        name, score, bonus = skill.groups("")
        if score not in sheet.scores:
            lists[at] = "notes", f"Skill {text}"  # which is no bonus to a d20
            sheet.draft.left_out.append(f"{name}, as I found no {score.upper()}")
            continue
        if _WEAPON_SKILL.match(name) and score == "dx":
            sheet.weapon_skills[name] = int(bonus or 0)
        needed = sheet.scores[score] + int(bonus or 0)
        check = ", ".join(f"{each.strip()} 3/{needed}" for each in name.split("/"))  # Axe/Mace
        lists[at] = "checks", check
        sheet.draft.worked_out.append(f"{check}: from {score.upper()} {bonus}".strip())
