"""The names of conditions, which books and tables spell in many ways."""

import re
from functools import lru_cache

from rules.core.names import fold

_OTHER_SPELLINGS = {
    "asleep": ("sleep", "sleeping"),
    "blinded": ("blind", "blindness"),
    "charmed": ("charm",),
    "deafened": ("deaf",),
    "exhaustion": ("exhausted",),
    "frightened": ("fear", "afraid"),
    "grappled": ("grapple", "grabbed"),
    "incapacitated": (),
    "invisible": ("invisibility",),
    "paralyzed": ("paralysed", "paralysis", "paralyzation", "held", "hold person"),
    "petrified": ("petrification",),
    "poisoned": (),
    "prone": (),
    "restrained": (),
    "stunned": ("stun",),
    "unconscious": (),
}
EXHAUSTION, FRIGHTENED = "exhaustion", "frightened"
CONDITIONS = frozenset(_OTHER_SPELLINGS)
_USUAL = {other: usual for usual, others in _OTHER_SPELLINGS.items() for other in others} | {
    "blessed": "bless",
    "baned": "bane",
    "dodging": "dodge",
    "raging": "rage",
    "hasted": "haste",
    "slowed": "slow",
    "hunters mark": "hunter's mark",
    "exhaustion 1": "exhaustion",
}
_LEVEL = re.compile(r"exhaust(?:ed|ion)\W*(?:level|lvl)?\W*(\d)\)?")


@lru_cache(maxsize=4096)
def effect_key(name: str) -> str:
    """Return what all the spellings of an effect's name have in common."""
    key = fold(name)
    if level := _LEVEL.fullmatch(key):
        key = f"exhaustion {level[1]}"
    return _USUAL.get(key, key)


def level_of(name: str) -> int:
    found = _LEVEL.fullmatch(fold(name))
    return int(found[1]) if found else 1


@lru_cache(maxsize=4096)
def family(name: str) -> str:
    """Return the key, which the levels of a condition share: "exhaustion" for "Exhaustion 3"."""
    key = effect_key(name)
    stem = key.rstrip(" 0123456789")
    return stem if stem in CONDITIONS else key
