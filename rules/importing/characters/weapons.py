"""An attack as a player writes it: "Longsword +1: +6 to hit, 1d8 + 4 (S)", or "sword (1d8)"."""

import re
from typing import NamedTuple

from rules.core.errors import RuleError
from rules.core.names import fold, tidy
from rules.dice import Kind
from rules.documents.quantities import dice_for_range
from rules.importing.characters.fifth import plain_name
from rules.importing.characters.named import is_usual
from rules.importing.characters.spells import EXTRAS
from rules.stats import ABILITIES, names_a_missile

OFF_HAND = re.compile(r"(?i)\boff[- ]?hand")
IS_A_WEAPON = re.compile(
    r"sword|axe|mace|dagger|knife|spear|staff|club|hammer|flail|lance|pole ?arm|halberd|javelin"
    r"|scimitar|rapier|star\b|bow\b|sling|dart|unarmed|maul|glaive|whip|trident"
)
_KINDS = {
    Kind.PIERCING: "shortsword|rapier|dagger|spear|javelin|dart|pike|lance|trident|morningstar"
    "|(?:short|long|(?:light|heavy|hand)?cross)?bow",
    Kind.SLASHING: "(?:long|great)sword|(?:hand|battle|great)?axe|scimitar|glaive|halberd|whip",
    Kind.BLUDGEONING: "mace|(?:war|light)hammer|(?:great)?club|quarterstaff|maul|flail|sling",
}
_BESIDE_THE_NAME = r"\((?:thrown|x?\d+h?|versatile|\w+[- ]hand(?:ed)?)\)|silver(?:ed)?|\+\d|[ -]"
_BESIDE_THE_NAME += r"|\A\d\d?x?|[x×] ?\d\d?\Z"  # how many are carried
_REACH = re.compile(rf"(?i)(melee|missiles?|ranged): (?=[a-z' ]{{0,30}}(?:{IS_A_WEAPON.pattern}))")
_HEALING = re.compile(r"\bcure|\bheal|second wind")
_LANDS_BY_NAME = dict.fromkeys(EXTRAS, "extra") | {"magic missile": "auto"}
_SAVE_CANTRIPS = re.compile(
    "sacred flame|toll the|mockery|poison spray|acid splash|mind sliver|frostbite|thunderclap"
    "|word of radiance|infestation|bonfire|sword burst|lightning lure"
)
_SHORT = {"b": "bludgeoning", "p": "piercing", "s": "slashing"}
# Each in full or cut short, though a light weapon deals no lightning.
_CUT_SHORT = (kind[:length] for kind in Kind for length in range(len(kind), 3, -1))
_KIND = rf"(?!light\b|ligh\b)(?:{'|'.join(_CUT_SHORT)}|pierce|[bps])\b"
_DICE = r"\d*d(?!20)\d+(?: ?[-+] ?\d+(?![\dd]| to hit))*"
_LOT = re.compile(
    rf"(?:\b(?P<dice>{_DICE})|(?<![-+\d/])(?P<low>\d)-(?P<high>\d\d?)\b(?! ?f))\)?"
    rf"(?:[ ,/]*\(?(?P<kind>{_KIND})\)?)?(?: damage| dmg)?",
    re.IGNORECASE,
)
_LANDS = re.compile(
    rf"thac[0o]:? ?(?P<thac0>\d\d?)|(?:dc ?(?P<dc>\d\d?) \(?(?P<save>{'|'.join(ABILITIES)})[a-z]*)"
    rf"|\b(?P<first>{'|'.join(ABILITIES)})[a-z]* (?:save )?(?:dc ?)?(?P<then>\d\d)\b"
    r"|\b(?P<roll>[345]/\d\d?)\b|(?:\b1?d20 ?)?(?P<bonus>[-+] ?\d\d?)(?![\dd]| vs\b| against)"
    r"(?P<said> to hit)?",
    re.IGNORECASE,
)
_AFTER_THE_NAME = re.compile(
    r"[:|,]|\((?!(?:\w{1,9}|off.hand)\))| - |\. "
    r"|(?<!sneak) (?:melee|ranged|attack|atk|to hit|damage|dmg?)\b",
    re.I,
)
# What shows that a line is not laid out as it was taken to be.
_NO_NAME = re.compile(r"\A(?:bonus|damage|dmg|to hit|hit|)\Z|\Areach |d20")
_LONE_NUMBER = re.compile(r"(?<![\w/(-])\d+(?![\w/')-]| ?(?:f|x|tar|\())", re.IGNORECASE)
_HOW_MANY = re.compile(
    r"(?i)(?<![-+\w/])(?:(?:[2-9]|two|three|four) ?(?:[x×](?![a-z])|[a-z]{3,}s\b)|[x×] ?[2-9]\b)"
)
_TERM = re.compile(rf" ?\+ ?(?:{'|'.join(ABILITIES)}|mod|prof|pb|level)", re.IGNORECASE)


class Weapon(NamedTuple):
    name: str
    lands: str  # empty if it has no roll of its own
    damage: str
    tags: list[str]
    unread: str
    text: str  # all of it
    magic: int = 0  # a bonus so near its name that it may be part of that, as in "Axe +1"
    may_be_to_hit: bool = False  # the bonus that was taken for damage, as in "Bow 1d6 (+2)"

    @property
    def ability(self) -> str:
        """The score that adds to its roll in an old-school game."""
        return "dex" if self.tags else "str"


def read_weapon(text: str, is_called_an_attack: bool, heading: str = "") -> Weapon | None:
    reach = _REACH.match(text)
    text = text[reach.end() :] if reach else text
    if text.count(" - ") > 2:  # which parts its columns, and takes nothing away
        text = text.replace(" - ", ", ")
    text, bracketed = re.subn(r"(d\d+) ?\(([-+]\d+)\)", r"\1\2", text)
    if not (first := _LOT.search(text)):
        return None
    lots, end = [first], first.end()
    while (joint := re.match(r" ?(?:\+|plus) ", text[end:])) and (
        more := _LOT.match(text, end + joint.end())
    ):
        lots, end = [*lots, more], more.end()
    before, after = text[: first.start()], text[end:]
    rolls = list(_LANDS.finditer(before))
    # After a roll to hit, a save is for something that rides on the hit.
    later = [each for each in _LANDS.finditer(after) if not (rolls and each["dc"])]
    said = [each for each in (*rolls, *later) if each["said"] or each["dc"]]
    roll = said[0] if said else rolls[-1] if rolls else None
    named = before[: roll.start()] if roll in rolls and roll else before
    name = plain_name(_AFTER_THE_NAME.split(named.strip("( "))[0]).strip("-. ")
    name = re.sub(r"(?i) \+\Z|(?<=blast) x\d", "", name)
    key, lands = fold(name), _lands(roll, fold(text)) if roll else ""
    known = "heal" if _HEALING.search(key) else _LANDS_BY_NAME.get(key)
    lands = known or lands
    is_sure = (
        is_called_an_attack
        or reach
        or (known and heading)
        or is_usual(key)
        or (roll and heading == "spells")
        or said
        or (IS_A_WEAPON.search(key) and len(name.split()) < 5 and len(before.split()) < 12)
    )
    between = before[roll.end() :] if roll and roll in rolls else ""
    if not is_sure or _NO_NAME.search(key) or _LONE_NUMBER.search(between) or _TERM.match(after):
        return None
    try:
        damage = " + ".join(map(_damage, lots))
    except RuleError:
        return None
    is_ranged = names_a_missile(before) and "melee" not in fold(before)
    if reach and fold(reach[1]) != "melee" and not is_ranged:
        name, is_ranged = f"{name} (thrown)", True
    unread = after.replace(roll[0], "") if roll else after
    rivals = (each[0] for each in rolls if each is not roll and each[0] not in name)
    counts = [] if key == "eldritch blast" else _HOW_MANY.findall(before)
    unread = " ".join([*counts, *rivals, unread])
    is_near = roll and roll in rolls and not roll["said"] and named.strip() == name
    kinds = [each for each in Kind if each in fold(unread)]
    if len(kinds) == 1 and " " not in damage and not _LOT.search(unread):  # in a column of its own
        damage, unread = f"{damage} {kinds[0]}", re.sub(f"(?i){kinds[0]}", "", unread)
    has_more = re.search(r"\w", unread)
    return Weapon(
        name,
        lands,
        damage,
        ["ranged"] * bool(is_ranged),
        tidy(unread).lstrip(",.) ").rstrip(",. ") * bool(has_more),
        text,
        int(lands) if is_near and lands in ("+1", "+2", "+3") else 0,
        bool(bracketed and not lands),
    )


def usual_kind(weapon: Weapon) -> str:
    """Return the kind of one of 5e's plain weapons. Any other may be magic, or a spell."""
    bare = re.sub(_BESIDE_THE_NAME, "", fold(weapon.name))
    is_plain = not re.search("magic|silver|adaman", fold(weapon.unread))
    kinds = (kind for kind, names in _KINDS.items() if re.fullmatch(f"(?:{names})s?", bare))
    return next(kinds, "") if is_plain else ""


def _lands(roll: re.Match[str], text: str) -> str:
    if save := roll["save"] or roll["first"]:
        negates = "half" not in text and _SAVE_CANTRIPS.search(text)
        return f"{save} {roll['dc'] or roll['then']}{' negates' * bool(negates)}"
    return (
        f"THAC0 {roll['thac0']}"
        if roll["thac0"]
        else roll["roll"] or roll["bonus"].replace(" ", "")
    )


def _damage(lot: re.Match[str]) -> str:
    dice = lot["dice"] or dice_for_range(int(lot["low"]), int(lot["high"]))
    typed = fold(lot["kind"] or "")
    kind = _SHORT.get(typed) or next((each for each in Kind if each[:4] == typed[:4]), "")
    return f"{fold(dice).replace(' ', '')} {kind}".strip()
