"""What posted sheets call each thing."""

import re
from functools import lru_cache

from rules.stats import ABILITIES, ABILITIES_IN_FULL
from rules.stats.skills import ABILITY_OF, CHANCES

_ABILITIES = {
    short: f"{full}|{short}" for short, full in zip(ABILITIES, ABILITIES_IN_FULL, strict=True)
} | {"cha": "charisma|cha|chr"}
HEROES = ("st", "dx", "iq", "en")
SCORES = "|".join([*_ABILITIES.values(), *HEROES])
_HP = "(?:hp|hit ?points?)"
# Where the words of one begin another's, the longer comes first.
_FIELDS = {
    "hit dice": "(?:total )?(?:hit|hp) dic?e|hd",
    "current hp": f"current(?: {_HP})?|{_HP} \\(?current\\)?",
    "hp": f"max(?:imum|\\.)? {_HP}|{_HP}(?: \\(?max(?:imum)?\\)?)?|health",
    "ascending ac": "aac|ascending ac",
    "ac": "armou?r class(?: \\(ac\\))?|ac",
    "armor": "ar|dr|armou?r rating|armou?r",
    "initiative": "init(?:iative)?(?: bonus| mod(?:ifier)?)?",
    "thac0": "(?:base )?thac[0o]|to hit ac ?0",
    "attack bonus": "(?:base )?attack bonus|b?ab",
    "spell dc": "spell(?: save)? dc",
    "spell attack": "spell attack(?: bonus| mod(?:ifier)?)?",
    "proficiency": "prof(?:iciency|\\.)? bonus|proficiency|prof|pb",
    "level": "level|lvl",
    "loyalty": "loyalty|morale|ml",
    "name": "(?:character |char |pc )?name|character",
    "about": "class(?:es)?(?: ?(?:&|and|/) ?level)?|race ?/ ?class|race|species|background",
    **{f"{each} save": f"(?:{names}) sav(?:e|ing throw)s?" for each, names in _ABILITIES.items()},
    **{each: f"(?:{names})(?: score| mod(?:ifier)?)?" for each, names in _ABILITIES.items()},
    **{each: each.replace(" ", " ?") for each in (*HEROES, *ABILITY_OF)},
    "dx": "(?:adj(?:usted|\\.)? ?)?dx",
    "en": "endurance|en",
    **CHANCES,
}
LABEL = re.compile("|".join(_FIELDS.values()), re.IGNORECASE)

# What a list is of, by its heading.
SECTIONS = {
    "saves": "(?:prof(?:icient|\\.)? )?(?:saving throws?|saves?|sv)(?: proficienc(?:y|ies))?",
    "checks": "(?:(?:thief|key|proficient) )?(?:skills?|checks)|skill proficiency"
    "|(?:(?:skill|class|racial|background) )?proficiencies",
    "expertise": "(?:skill )?expertise",
    "attacks": "(?:(?:melee|ranged|missile) )?(?:attacks?|att|weapons?|actions)"
    "(?: (?:&|and) [a-z ]+)?",
    "slots": "(?:spell )?slots",
    "resist": "(?:damage )?resist(?:s|ances?)?",
    "immune": "(?:damage |condition )?immunit(?:y|ies)",
    "vulnerable": "(?:damage )?vulnerabilit(?:y|ies)",
    **{each: each for each in ("counters", "traits", "notes")},
    "stats": "abilit(?:y scores|ies)|attributes|(?:combat|core|basic)? ?stat(?:istic)?s|combat",
    "spells": "(?:prepared )?spells(?: known| prepared| memori[sz]ed)?|cantrips|spellcasting"
    "|(?:spell )?(?:prepared|memori[sz]ed)(?: spells?)?",
    "features": "(?:class |racial )?features(?: (?:&|and) \\w+)?|feats|(?:eldritch )?invocations",
    "other": "equipment|inventory|gear|items|backstory|personality|appearance",
}


@lru_cache(maxsize=1024)
def field_of(label: str) -> str:
    return _key_of(label, _FIELDS)


def section_of(label: str) -> str:
    """Brackets may follow, as in "Spells (2/1)". After an attack's label they have its name."""
    bare = _key_of(re.sub(r" \([^()]*\)[: ]*\Z", "", label), SECTIONS)
    return bare if bare in ("saves", "spells") else _key_of(label, SECTIONS)


def _key_of(label: str, patterns: dict[str, str]) -> str:
    label = label.strip(": ").lower()
    return next((key for key, pattern in patterns.items() if re.fullmatch(pattern, label)), "")
