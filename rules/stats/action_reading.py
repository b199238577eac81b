"""Reads actions: "Maul = 2x Claw + Bite; Claw, +5, 1d4; Bite, +5, 1d8, str 11 or prone"."""

import re
from collections.abc import Mapping
from functools import lru_cache, partial

from rules.core import limits
from rules.core.errors import RuleError
from rules.core.names import clean_name, fold, listing, singular, tidy
from rules.core.values import replace
from rules.dice import NONE_SAVED, Damage, read_amount, read_damage, read_trial
from rules.stats.actions import (
    MOST_IN_A_ROUTINE,
    MOST_RIDERS,
    Action,
    Allowance,
    Attacks,
    Growing,
    Landing,
    NoRoll,
    OwnRoll,
    Rider,
    Routine,
    Tag,
    Thac0,
    ToHit,
)
from rules.stats.asides import Use, refuse_rules
from rules.stats.clauses import looks_like_clause, read_signed
from rules.stats.conditions import CONDITIONS, family
from rules.stats.counters import find_cost, find_uses, slot_level
from rules.stats.effects import (
    Effect,
    Stage,
    find_duration,
    plainly,
    read_effect,
    split_outside_brackets,
)
from rules.stats.known_effects import is_known
from rules.stats.saves import SaveCall, read_call

Saved = Mapping[str, str]

_HOW_TO_WRITE = "An attack is a name, how it lands and the damage, as in: Sword, +4, 1d8+2"
_UNNAMED = "Attack"
_FOR_ONESELF = ("second wind", "rage", "dodge", "reckless")
_NO_ROLLS = {each.value: each for each in NoRoll} | {
    "automatic": NoRoll.AUTO,
    **dict.fromkeys(("heals", "healing"), NoRoll.HEAL),
}
_THAC0 = re.compile(r"thac[0o]:? ?(-?\d{1,2})(?: ?\[[-+]?\d{1,2}\])?")
_BONUS = re.compile(r"(?:1?d20 ?)?(?P<bonus>[-+].*?)?(?: to hit)?")
_NOT_A_SAVE = re.compile(r"d[\d%]|(?:ac|melee|ranged|reach|touch|hit|to hit|attack|none)\b")
_LANDS_FIRST = re.compile(r"[-+\d]|d[\d%]|auto\Z|thac")
_WITHOUT_COMMAS = re.compile(
    r"(?P<name>[^,]+?):? (?P<lands>[-+]\d\d?|thac[0o] \d\d?|\d/\d\d?)(?: to hit)?,? (?P<rest>\d.*)",
    re.IGNORECASE,
)
_HAS_DICE = re.compile(r"\A[-+(\[{]* ?\d|\b\d*d[\d%]", re.IGNORECASE)
_FORMULA = re.compile(r"-?(?:min|max|floor|ceil|round|abs)?\(", re.IGNORECASE)
_AND = re.compile(r" and (?=[^()]*(?:\(|\Z))(?!\d)")
_TOGGLED = re.compile(r"with (?P<toggle>[^:]+): (?P<rest>.+)", re.IGNORECASE)
_RIDER = re.compile(
    r"(?P<save>(?:(?! until | for )[^(])+?) (?:or|(?P<half>for half of)) (?P<rest>.+)",
    re.IGNORECASE,
)
_LIMIT = re.compile(
    rf"if (?P<needs>{'|'.join(CONDITIONS)})|holds (?P<holds>[1-9]\d?)"
    r"|(?:up to )?(?:(?P<targets>[1-9]\d?)|(?P<one>one)) targets?|(?P<blows>1?[1-9]|[12]0) blows"
)
_ALLOWANCE = re.compile(
    r"(?P<dice>[1-9]\d?d[1-9]\d?) "
    r"(?:hit points|(?P<in_dice>hit dice)(?: up to (?P<most>[1-9]\d?))?)"
)
_TURNING = re.compile(r"turns as level ([1-9]\d?)")
_PER_SLOT = re.compile(
    r"\+? ?(?P<more>\d\d?(?:d[1-9]\d?(?: ?\+ ?\d\d?)?)?)(?:(?P<of> target| blow)s?)?"
    r"(?: per | ?/ ?)(?P<even>even )?slot(?: level)?"
)
_BLOODIED, _LASTS, _CURES = " when bloodied", "lasts ", "cures "
_ROUTINE = re.compile(r"(?P<name>[^,=<>]+)=(?P<blows>.+)")
_REPEATED = re.compile(
    r"(?:(?P<times>\d{1,2}) ?[x×]? |(?P<tight>\d{1,2})[x×])?(?P<name>.+)", re.IGNORECASE
)


def _landing(typed: str) -> Landing:
    text = fold(typed)
    if text in _NO_ROLLS:
        return _NO_ROLLS[text]
    if found := _THAC0.fullmatch(text):
        return Thac0(int(found[1]))
    if text.isdecimal():
        raise RuleError(f"Is {text} a bonus or a THAC0? Write +{text}, or THAC0 {text}.")
    if text and not re.search("[<>≤≥=/]", text) and (found := _BONUS.fullmatch(text)):
        return ToHit(read_signed(found["bonus"] or "+0"))
    if text[:1].isalpha() and not _NOT_A_SAVE.match(text):
        return read_call(typed)
    if text[:1] not in "+-" and not text[:2].isalpha() and (trial := read_trial(text)):
        return OwnRoll(trial)
    raise RuleError(
        f"I can't tell how “{tidy(typed)}” lands. These work: +4, THAC0 19, 3/12, dex 14, heal "
        "or auto."
    )


def _is_damage(text: str, saved: Saved) -> bool:
    first = re.split(r"[-+*] ?", fold(text))[0].strip()
    names_a_roll = any(fold(name) in (first, first.partition(" ")[0]) for name in saved)
    name = re.split(r" ?\((?!\d)| until | for ", plainly(text))[0]
    has_dice = _HAS_DICE.search(name) or _FORMULA.match(text)
    return not looks_like_clause(text) and (names_a_roll or bool(has_dice))


def _damage(text: str, saved: Saved, use: Use) -> Damage:
    damage = read_damage(text, saved)
    refuse_rules(damage.comment, text, use)
    if any(re.search(r"/\(?\d*d", part.amount.formula) for part in damage.parts):
        raise RuleError(f"“{text}” would divide by dice. Make each choice an attack of its own.")
    # These marks would end the comment, when it is written among actions.
    return replace(damage, comment=tidy(re.sub("[,;]", " ", damage.comment)))


def _effect(text: str, own_save: SaveCall | None, name: str) -> Effect:
    stage = next((each for each in Stage if text.lower().endswith(f" {each}")), None)
    if stage is Stage.BADLY and not own_save:
        raise RuleError(f"In {name}, “{text}” has no save to fail.")
    effect = read_effect(text[: -len(stage)] if stage else text, own_save, name)
    return replace(effect, stage=stage)


def _ending_together(effects: list[Effect]) -> tuple[Effect, ...]:
    """In "blinded and deafened for 1 minute" the end is for both. The prone stand by themselves."""
    until = effects[-1].until if effects and not effects[-1].stage else None
    return tuple(
        each if each.until or fold(each.name) == "prone" else replace(each, until=until)
        for each in effects
    )


def _rider(text: str, saved: Saved, use: Use, own_save: SaveCall | None, name: str) -> Rider:
    """Read "1d6 fire", "prone", "str 11 or prone" or "con 15 for half of 7d6 poison"."""
    rider = Rider()
    if found := _TOGGLED.fullmatch(text):
        rider, text = Rider(toggle=clean_name(found["toggle"])), found["rest"]
    is_plain = looks_like_clause(text) or not text[:1].isalpha() or _HAS_DICE.match(text)
    if not is_plain and (found := _RIDER.fullmatch(text)):
        own_save = replace(read_call(found["save"]), negates=not found["half"])
        rider, text = replace(rider, save=own_save), found["rest"]
    words, mark, comment = text.partition(" #")
    parts = [words] if looks_like_clause(words) else _AND.split(words)
    if _is_damage(parts[0], saved):
        rider = replace(rider, damage=_damage(parts.pop(0) + mark + comment, saved, use))
    elif mark:
        raise RuleError(f"In {name}, only damage can have a comment.")
    rider = replace(rider, effects=_ending_together([_effect(p, own_save, name) for p in parts]))
    if rider.save and not rider.damage:
        return replace(rider, save=replace(rider.save, negates=True))
    return rider


def _is_a_bare_number(damage: Damage | None) -> bool:
    return bool(damage and not any(part.kind or part.amount.has_dice for part in damage.parts))


def _with_item(action: Action, item: str, saved: Saved, use: Use) -> Action:
    if fold(item) in list(Tag):
        return replace(action, tags=tuple(t for t in Tag if t in (*action.tags, fold(item))))
    if fold(item) == "melee":
        return action
    if found := _LIMIT.fullmatch(fold(item)):
        if found["blows"] and action.per_slot:
            raise RuleError(f"In {action.name}, put “{item}” before what a higher slot adds.")
        holds = int(found["holds"] or action.holds)
        targets = 1 if found["one"] else int(found["targets"] or action.targets)
        needs, blows = found["needs"] or action.needs, int(found["blows"] or action.blows)
        return replace(action, needs=needs, holds=holds, targets=targets, blows=blows)
    is_an_effect = action.effects and not action.damage  # or "2d8 hit points" could be healing
    if is_an_effect and (found := _ALLOWANCE.fullmatch(fold(item))):
        most = int(found["most"] or 0)
        allowance = Allowance(read_amount(found["dice"]), bool(found["in_dice"]), most)
        return replace(action, allowance=allowance)
    if found := _TURNING.fullmatch(fold(item)):
        allowance = Allowance(read_amount("2d6"), True, turning=int(found[1]))
        return replace(action, allowance=allowance, effects=action.effects or (Effect("Turned"),))
    if found := _PER_SLOT.fullmatch(fold(item)):
        more = read_amount(found["more"])
        if (found["of"] or "") != action.growing or (found["of"] and more.has_dice):
            raise RuleError(
                f"In {action.name}, a higher slot adds to the blows that come before “{item}”, or "
                "else to its dice, or else to its targets: "
                "+1 blow per slot, +1d6 per slot, or +1 target per slot."
            )
        return replace(action, per_slot=more, by_even_slots=bool(found["even"]))
    if fold(item).startswith(_CURES):
        if action.cures or (condition := family(item[len(_CURES) :])) not in CONDITIONS:
            raise RuleError(f"{action.name} can cure one of these: {listing(sorted(CONDITIONS))}.")
        return replace(action, cures=condition)
    if fold(item).startswith(_LASTS) and (time := find_duration(item[len(_LASTS) :])):
        return replace(action, lasts=time)
    if action.damage and action.rolls_to_hit and fold(item).endswith(_BLOODIED):
        return replace(action, bloodied=_damage(item[: -len(_BLOODIED)], saved, use))
    if not action.uses and (uses := find_uses(item)):
        return replace(action, uses=uses)
    if not action.cost and (cost := find_cost(item)):
        return replace(action, cost=cost)
    own_save = action.lands if isinstance(action.lands, SaveCall) else None
    rider = _rider(item, saved, use, own_save, action.name)
    is_second_lot = action.damage and rider.damage and not (rider.save or rider.toggle)
    is_a_choice = rider.damage and rider.damage.comment and "#" not in item  # as in two-handed
    if is_second_lot and (
        is_a_choice or any(map(_is_a_bare_number, (action.damage, rider.damage)))
    ):
        raise RuleError(
            f"In {action.name}, “{item}” would be a second lot of damage. Join amounts with +, "
            "make a choice an attack of its own, or put # before a comment."
        )
    if rider.save or rider.toggle or is_second_lot:
        return replace(action, riders=(*action.riders, rider))
    is_first = not (action.damage or action.effects or rider.damage)
    for effect in rider.effects:
        is_a_name = is_first and action.lands in (own_save, NoRoll.AUTO, NoRoll.REACTION)
        if not (is_a_name or effect.does or effect.until or is_known(effect.name)):
            raise RuleError(
                f"In {action.name}, I can't tell what “{item}” is. These work: 1d8 fire, "
                "str 11 or prone, Marked for 1 minute, ranged, recharge 5-6, 1/day. "
                "Put # before a comment."
            )
    damage = action.damage or rider.damage
    return replace(action, damage=damage, effects=action.effects + rider.effects)


def _checked(action: Action) -> Action:
    lands = action.lands
    does_nothing = not (action.damage or action.effects or action.riders or action.cures)
    if action.cures and (action.harms or action.answers_a_hit):
        raise RuleError(f"Only auto or heal can cure, as in: {action.name}, auto, cures poisoned")
    if does_nothing and lands in (NoRoll.AUTO, NoRoll.REACTION) and is_known(action.name):
        return replace(action, effects=(Effect(action.name),))
    if lands in (NoRoll.HEAL, NoRoll.EXTRA) and action.riders:
        raise RuleError(
            f"{action.name} cannot call for a save, or have a second lot of dice. "
            "Make a save an action of its own, as in: Stun, con 14 negates, stunned for 1 round"
        )
    if does_nothing or (lands in (NoRoll.HEAL, NoRoll.EXTRA) and not action.damage):
        raise RuleError(f"{action.name} needs its dice, or an effect. {_HOW_TO_WRITE}")
    if action.allowance and (
        action.damage or (not isinstance(lands, SaveCall) and lands is not NoRoll.AUTO)
    ):
        raise RuleError(
            f"In {action.name}, “{action.allowance}” is for effects alone, with auto or a save."
        )
    has_effects = action.effects or any(each.effects for each in action.riders)
    if action.lasts and (has_effects or action.answers_a_hit or not action.is_limited):
        raise RuleError(
            f"In {action.name}, “lasts” is for dice that are paid for once and used again. "
            "An effect has its own end, as in: poisoned for 1 minute"
        )
    if lands is NoRoll.REACTION and (action.damage or action.riders):
        raise RuleError("A reaction gives an effect, as in: Parry, reaction, +2 ac")
    if Tag.SELF in action.tags and action.harms:
        raise RuleError(f"Only an action that helps can be for its user, and {action.name} harms.")
    if Tag.TEMPORARY in action.tags and lands is not NoRoll.HEAL:
        raise RuleError(f"Only healing can be temporary, and {action.name} is none.")
    for tag in (Tag.UNHINDERED, Tag.IN_MELEE, Tag.ON_THE_HURT):
        if tag in action.tags and lands is not NoRoll.EXTRA:
            raise RuleError(f"Only an extra can be “{tag}”, and {action.name} is none.")
    if action.blows > 1 and (action.answers_a_hit or not action.is_single):
        raise RuleError(f"Only an attack on one at a time has blows, and {action.name} is none.")
    has_nothing = action.growing is Growing.TARGETS and not action.targets
    if action.per_slot and (action.answers_a_hit or has_nothing):
        raise RuleError(f"A higher slot has nothing to add to in {action.name}.")
    if action.per_slot and not (action.cost and slot_level(action.cost.counter)):
        raise RuleError(f"{action.name} grows by the slot, so give its lowest, as in: costs slot1")
    if action.answers_a_hit and Tag.CONCENTRATION in action.tags:
        raise RuleError(f"{action.name} answers a hit, so it cannot need concentration.")
    lengths = (action.effects, action.riders, *(rider.effects for rider in action.riders))
    if max(map(len, lengths)) > MOST_RIDERS:
        raise RuleError(
            f"An action can have at most {MOST_RIDERS} effects and {MOST_RIDERS} saves."
        )
    if isinstance(lands, SaveCall) and not action.damage:
        return replace(action, lands=replace(lands, negates=True))
    return action


def _items(text: str) -> list[str]:
    """Split at commas. A comment runs to the end, or to a word that Mettle itself would write."""
    before, mark, comment = text.partition("#")
    items, (comment, *later) = split_outside_brackets(before, ","), comment.split(",")
    while later and not _follows_a_comment(later[0].strip()):
        comment += "," + later.pop(0)
    items[-1] = tidy(f"{items[-1]} {mark}{comment}")
    return items + (split_outside_brackets(",".join(later), ",") if later else [])


def _follows_a_comment(item: str) -> bool:
    is_a_word = fold(item) in list(Tag) or find_uses(item) or find_cost(item) or is_known(item)
    is_a_phrase = _LIMIT.fullmatch(item) or re.search(r"\d|\(| or | until |\Awith ", item)
    return bool(is_a_word or is_a_phrase)


def _action(text: str, saved: Saved) -> Action:
    if found := _WITHOUT_COMMAS.fullmatch(text):
        text = ", ".join(found.groups())
    items = _items(text)
    is_unnamed = len(items) == 2 and re.fullmatch(r"\w+ \d+", items[0]) and items[1][:1].isdigit()
    if is_unnamed or (len(items) == 2 and _LANDS_FIRST.match(fold(items[0]))):
        items.insert(0, _UNNAMED)
    if len(items) < 2 or (len(items) == 2 and fold(items[1]) not in _NO_ROLLS):
        raise RuleError(f"I can't read “{text}”. {_HOW_TO_WRITE}")
    name, lands, *others = items
    landing = _landing(lands)
    if "=" in name:
        raise RuleError(f"I can't read “{text}”. A routine is written: Maul = 2x Claw + Bite")
    action = Action(clean_name(name), landing)
    if fold(name) in _FOR_ONESELF and not action.harms:
        action = replace(action, tags=(Tag.SELF,))
    use = Use.ACTION | (Use.HEALING if landing is NoRoll.HEAL else Use.HARM)
    for item in filter(None, others):
        action = _with_item(action, item, saved, use)
    return _checked(action)


# An import tries each action by itself, and then reads it again among the others.
_plain_action = lru_cache(maxsize=256)(partial(_action, saved=NONE_SAVED))


def _routine(name: str, text: str, actions: Mapping[str, Action]) -> Routine:
    blows = []
    whole = [re.escape(each.name) for each in actions.values() if "+" in each.name]  # Sword +1
    parts = re.findall(f"(?i)(?:{'|'.join([*whole, '[^+,]'])})+", text)
    for part in map(str.strip, parts or [text]):
        found = _REPEATED.fullmatch(part)
        wanted = fold(found["name"]) if found else ""
        action = actions.get(fold(part)) or actions.get(wanted) or actions.get(singular(wanted))
        if not found or not action or action.answers_a_hit:
            raise RuleError(
                f"{name} uses “{part}”, which is not one of the attacks. "
                "Give them all together, since a new list replaces the old."
            )
        times = 1 if fold(part) in actions else int(found["times"] or found["tight"] or 1)
        blows.append((times, action.name))
    counts = [times for times, _ in blows]
    if not all(counts) or sum(counts) > MOST_IN_A_ROUTINE:
        raise RuleError(f"A routine has from 1 to {MOST_IN_A_ROUTINE} blows.")
    return Routine(name, tuple(blows))


def read_attacks(text: str, saved: Saved = NONE_SAVED) -> Attacks:
    items = [tidy(each) for each in re.split(r"[;\r\n]", text) if each.strip()]
    if len(items) > limits.ATTACKS:
        raise RuleError(f"A creature can have at most {limits.ATTACKS} attacks.")
    read_one = partial(_action, saved=saved) if saved else _plain_action
    actions = {item: read_one(item) for item in items if not _ROUTINE.fullmatch(item)}
    by_name = {fold(each.name): each for each in actions.values()}
    read = tuple(
        _routine(clean_name(routine["name"]), routine["blows"], by_name)
        if (routine := _ROUTINE.fullmatch(item))
        else actions[item]
        for item in items
    )
    if len({fold(each.name) for each in read}) < len(read):
        raise RuleError("Each attack needs a name of its own.")
    return read


def read_harm(text: str, save: str | None = None, saved: Saved = NONE_SAVED) -> Action:
    """Read damage that nobody deals, such as a trap's: "8d6 fire", or "8d6 fire, dex 15"."""
    amount, *others = _items(text)
    calls = [each for each in others if not _RIDER.fullmatch(each) and not is_known(each)]
    calls = [each for each in calls if fold(each) not in list(Tag) and " until " not in each]
    if second := next(filter(_HAS_DICE.match, calls), None):
        raise RuleError(f"“{second}” would not be counted. Join amounts with +: 10 fire + 4 cold")
    if len(calls) + bool(save) > 1:
        raise RuleError(
            f"I can't tell which save is meant, of {listing(filter(None, [*calls, save]))}."
        )
    call = next(iter(calls), save)
    lands = read_call(call) if call else NoRoll.AUTO
    action = Action("Damage", lands, _damage(amount, saved, Use.HARM))
    for item in others:
        action = action if item in calls else _with_item(action, item, saved, Use.HARM)
    if (
        action.is_limited
        or action.targets
        or action.is_choosy
        or action.concentration
        or action.is_a_burst
        or action.lasts
        or action.cures
    ):
        raise RuleError("That is for a creature's own action. Give it with /edit attacks.")
    return _checked(action)
