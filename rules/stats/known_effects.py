"""The effects that each game knows by name, written as a referee would type them.

Those of 5e follow the SRD 5.1, and those of B/X the Old-School Essentials SRD. Mettle knows no
distances, so a melee attack counts as within five feet, and a ranged one as not.
"""

import re
from difflib import get_close_matches
from functools import cache, lru_cache

from rules.core.errors import RuleError
from rules.games import Game
from rules.stats.conditions import effect_key
from rules.stats.effects import Effect, read_effect

_LEAST_LIKENESS = 0.8
_OUT = "no actions, no moves"
_DEFENSELESS = f"{_OUT}, adv against it, fails str and dex saves"
_UNCONSCIOUS = f"{_DEFENSELESS}, melee hits on it are critical, dis ranged against it"
_HELPLESS = f"{_OUT}, hit in melee with no roll"
_WORN_OUT = "dis checks, dis attacks, dis saves"
_WEAPONS = "resist bludgeoning, piercing, slashing"

_PLAIN = (
    f"Asleep ({_OUT}) until damaged",
    f"Paralyzed ({_OUT})",
    f"Petrified ({_OUT})",
    f"Unconscious ({_OUT})",
    "Stunned (no actions)",
    "Incapacitated (no actions)",
    "Grappled (no moves) until released",
    "Restrained (no moves)",
    "Charmed (no attacks on its source)",
    "Fleeing (flees)",
    "Turned (flees)",
    "Magic Weapons (magical attacks)",
    "Torch for 1 hour",
)
_OLD_SCHOOL = (
    f"Asleep ({_HELPLESS}, a blade may kill it) until damaged",
    f"Paralyzed ({_HELPLESS})",
    f"Unconscious ({_HELPLESS})",
    "Haste (double attacks) for 3 turns",
    "Regeneration (heals 3 except fire or acid after 3 rounds)",
)
_LISTS = {
    "plain": (),
    "basic": (
        "Drained",  # a reminder, since levels are the referee's to take
        *_OLD_SCHOOL,
        "Blinded (no attacks)",
        "Bless (+1 attacks, +1 damage, +1 morale) for 6 turns",
        "Blight (-1 attacks, -1 damage, -1 morale) for 6 turns",
        "Striking (+1d6 damage, magical attacks) for 1 turn",
        "Fleeing (flees, +2 against it)",
        "Lantern for 24 turns",
        "Retainer (half a share of xp)",
    ),
    "second": (
        *_OLD_SCHOOL,
        "Haste (double attacks)",
        "Blinded (-4 attacks, -4 ac, -4 saves)",
        "Invisible (-4 against it)",
        "Prone (+4 against it) until it stands",
        "Stunned (no actions, +4 against it)",
        "Bless (+1 attacks, +1 morale) for 6 rounds",
        "Curse (-1 attacks, -1 morale) for 6 rounds",
        "Prayer (+1 attacks, +1 damage, +1 saves)",
        "Foe of Prayer (-1 attacks, -1 damage, -1 saves)",
    ),
    "fifth": (
        "Blinded (dis attacks, adv against it)",
        "Deafened",
        "Lantern for 6 hours",
        "Frightened (dis attacks, dis checks)",
        "Poisoned (dis attacks, dis checks)",
        "Invisible (adv attacks, dis against it)",
        "Prone (dis attacks, adv melee against it, dis ranged against it) until it stands",
        "Restrained (dis attacks, adv against it, dis dex saves, no moves)",
        f"Stunned ({_DEFENSELESS})",
        f"Paralyzed ({_DEFENSELESS}, melee hits on it are critical)",
        f"Unconscious ({_UNCONSCIOUS}, prone when it ends)",
        f"Asleep ({_UNCONSCIOUS}, prone when it ends) until damaged",
        f"Petrified ({_DEFENSELESS}, resist all, immune poison, immune poisoned)",
        "Exhaustion (dis checks)",
        "Exhaustion 2 (dis checks)",
        f"Exhaustion 3 ({_WORN_OUT})",
        f"Exhaustion 4 ({_WORN_OUT}, half hit points)",
        f"Exhaustion 5 ({_WORN_OUT}, half hit points, no moves)",
        "Exhaustion 6 (dies)",
        "Bless (+1d4 attacks, +1d4 saves) for 1 minute",
        "Bane (-1d4 attacks, -1d4 saves) for 1 minute",
        "Dodge (dis against it, adv dex saves) until next go or it cannot act",
        "Helped (adv attacks, adv checks) until used or 1 round",
        f"Rage (+2 melee damage, adv str checks, adv str saves, {_WEAPONS}) "
        "for 1 minute or it cannot act",
        "Reckless (adv melee attacks, adv against it) until next go",
        "Shield (+5 ac) until next go",
        "Mage Armor (+3 ac) for 8 hours",
        "Shield of Faith (+2 ac) for 10 minutes",
        "Haste (+2 ac, adv dex saves) for 1 minute",
        "Slow (-2 ac, -2 dex saves) for 1 minute",
        "Hunter's Mark (+1d6 damage from its source) for 1 hour",
        "Hex (+1d6 necrotic damage from its source) for 1 hour",
        "Guidance (+1d4 checks) until used or 1 minute",
        "Guiding Bolt (adv against it) until used or end of source's next go",
        "Vicious Mockery (dis attacks) until used or end of next go",
        "Faerie Fire (adv against it) for 1 minute",
        "Blur (dis against it) for 1 minute",
        "Divine Favor (+1d4 radiant damage) for 1 minute",
        "Uncanny Dodge (resist all)",
        "Evasion (evades half damage)",
        "Danger Sense (adv dex saves)",
        "Improved Critical (criticals on 19)",
        "Brave (adv frightened saves)",
        "Fey Ancestry (adv charmed saves, immune asleep)",
        "Dwarven Resilience (adv poison saves, adv poisoned saves, resist poison)",
        "Hellish Resistance (resist fire)",
        "Half Cover (+2 ac, +2 dex saves)",
        "Three-Quarters Cover (+5 ac, +5 dex saves)",
        "Pack Tactics (adv attacks, if an ally is near)",
        "Sunlight Sensitivity (dis attacks, if chosen)",
        "Blood Frenzy (adv melee attacks, if chosen)",
        "Magic Resistance (adv spell saves)",
        "Legendary Resistance (passes 3 failed saves a day)",
        "Undead Fortitude (con save to stay at 1 hp)",
        "Relentless Endurance (drops to 1 hp once a day)",
        "Regeneration (heals 10 unless fire or acid)",
    ),
}
# A creature in one of these states is as if it had the effect.
DOWN, FLEEING = "unconscious", "fleeing"
_REACTIONS = ("shield", "uncanny dodge")
# What anyone's target may be behind, where the game knows it.
COVERS = ("half cover", "three-quarters cover")


@cache
def _read(name: str) -> dict[str, Effect]:
    return {effect_key(each.name): each for each in map(read_effect, (*_PLAIN, *_LISTS[name]))}


def known_effects(game: Game) -> dict[str, Effect]:
    """Return a game's effects by their keys."""
    return _read(game.effects)


def is_known(name: str) -> bool:
    """Tell if any game has an effect of this name."""
    return any(effect_key(name) in _read(each) for each in _LISTS)


def standing_traits(traits: tuple[Effect, ...]) -> tuple[Effect, ...]:
    """Refuse a bare name such as Rage, which as a trait would act all day."""
    for trait in (each for each in traits if not each.does):
        key = effect_key(trait.name)
        meanings = [_read(each)[key] for each in _LISTS if key in _read(each)]
        if key in _REACTIONS or (meanings and all(each.until for each in meanings)):
            action = f"{trait.name}, {'reaction' if key in _REACTIONS else 'auto'}"
            raise RuleError(
                f"{trait.name} passes, and a trait never does. Put “{action}” in attacks."
            )
    return traits


@lru_cache(maxsize=64)  # a whole side may get the one effect
def known_like(name: str, game: Game) -> tuple[str, ...]:
    """Return the game's effects that an unknown name holds, or may be a slip for."""
    known, key = _read(game.effects), effect_key(name)
    longest_first = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
    held = re.findall(rf"\b(?:{longest_first})\b", key)
    like = dict.fromkeys(held or get_close_matches(key, known, 1, _LEAST_LIKENESS))
    return tuple(known[each].name for each in like if each != key and known[each].does)


def as_known(effect: Effect, game: Game) -> Effect:
    """Fill in what was left out, from the game's effect of that name."""
    if not (usual := _read(game.effects).get(effect_key(effect.name))):
        return effect
    return Effect(effect.name, effect.does or usual.does, effect.until or usual.until)
