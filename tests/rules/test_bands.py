import re

import pytest
from pluralizer import Pluralizer

from rules import RuleError
from rules.bestiary import Catalog, Lookup, built_in, muster
from rules.games import GAMES, GameKey
from tests.rules.game import block

LOOKUP = Lookup(Catalog({}.get, tuple), GAMES[GameKey.FIFTH])


def band(text, count=None, **typed):
    recruits = muster(text, count, block(**typed), LOOKUP)
    return [(each.count and str(each.count), each.stats.name) for each in recruits]


@pytest.mark.parametrize(
    "text",
    [
        "3 Goblins, Ogre",
        "3 goblins and ogre",
        "3 Goblins, and an Ogre",
        "3 Goblins + Ogre",
        "3 Goblins & Ogre",
        "3 Goblins; an Ogre,",
        "3xGoblin, Ogre",
        "3 x Goblin, Ogre",
        "Goblin ×3 + Ogre",
        "Goblins (3), Ogre",
        "Goblins: 3, Ogre",
        "Three Goblins and an Ogre",
    ],
)
def test_a_band_as_people_write_it(text):
    assert band(text) == [("3", "Goblin"), (None, "Ogre")]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("2 to 8 Bats", "1d7+1"),
        ("Bats 2d4", "2d4"),
        ("Bat (2-8)", "1d7+1"),
        ("1d4 + 1 Bats", "1d4+1"),
        ("2 - 8 Bats", "1d7+1"),
        ("Bats (1d6 + 2)", "1d6+2"),
        ("Bats, 2d4", "2d4"),
        ("2d4 × 10 Bats", "2d4*10"),
        ("2d4x10 Bats", "2d4*10"),
        ("Bat (3)", "3"),
        ("1 Bats", "1"),
        ("A dozen bats", "12"),
    ],
)
def test_counts_to_roll(text, count):
    assert band(text) == [(count, "Bat")]


@pytest.mark.parametrize(
    "name", ["Grik, the Bold", "Two Fingers", "Goblin 3", "Stone and Bone", "Room 3 guard"]
)
def test_a_name_is_not_taken_for_a_band(name):
    assert band(name) == [(None, name)]


def test_a_plural_with_stats_of_its_own_is_one_creature():
    assert band("Goblins", hp="30") == [(None, "Goblins")]


def test_a_name_that_begins_with_x_keeps_it():
    assert band("2 Xorns") == [("2", "Xorn")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Bats", "How many Bats"),
        ("Goblins, Hobgoblin", "How many Goblins"),
        ("Goblin, Wolves", "How many Wolves"),
        ("2 Goblins 1 Ogre", "can't tell"),
        ("2d4 / 2 Rats", "can't tell"),
        ("Gobln", "Do you mean Goblin"),
        ("2 Orcs, 3 Dire Wolvs", "Do you mean Dire Wolf"),
        ("2 Orcs, Goblin, 3", "can't tell"),
    ],
)
def test_a_doubtful_number_is_asked_for(text, cause):
    with pytest.raises(RuleError, match=cause):
        band(text)


def test_a_near_miss_with_hit_points_is_a_creature_of_its_own():
    assert band("Gobln", hp="9") == [(None, "Gobln")]


@pytest.mark.parametrize(
    ("plural", "name"),
    [
        ("Medusae", "Medusa"),
        ("Giant Octopi", "Giant Octopus"),
        ("Succubi", "Succubus/Incubus"),
        ("Djinn", "Djinni"),
        ("Swarms of Bats", "Swarm of Bats"),
        ("Wolves, Dire", "Dire Wolf"),
        ("Gynosphinges", "Gynosphinx"),
        ("Drow Elves", "Elf, Drow"),
    ],
)
def test_an_irregular_plural(plural, name):
    assert band(f"2 {plural}") == [("2", name)]


@pytest.mark.parametrize("key", [GameKey.HEROES, GameKey.BASIC, GameKey.FIFTH])
def test_every_built_in_name_is_found_by_its_plurals(key):
    lookup, english = Lookup(Catalog({}.get, tuple), GAMES[key]), Pluralizer()
    for entry in built_in.entries_of(GAMES[key]).values():
        noun, *rest = re.split(r"(,| \(| of )", entry.name, maxsplit=1)
        regular = noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")
        for plural in (regular, english.plural(noun)):
            (recruits,) = muster("".join(["2 ", plural, *rest]), None, block(), lookup)
            assert recruits.stats.name == entry.name


@pytest.mark.parametrize(("count", "hp"), [("2", "7, 5"), ("6", "3-7"), ("1d4", "3-7")])
def test_an_entry_with_a_list_of_hit_points_comes_in_any_number(count, hp):
    own = {"orcs": block(name="Orcs", hp="7, 5, 4, 3")}
    lookup = Lookup(Catalog(own.get, own.keys), GAMES[GameKey.FIFTH])
    (recruits,) = muster(f"{count} Orcs", None, block(), lookup)
    assert (str(recruits.count), recruits.stats.given["hp"]) == (count, hp)


def test_hit_dice_outlast_a_count_and_a_share_of_a_list():
    entry = block("Ruffian", "4, 5, 6 (1d8)")
    lookup = Lookup(Catalog({"ruffian": entry}.get, lambda: ["Ruffian"]), GAMES[GameKey.BASIC])
    recruits = muster("1d4 Ruffians", None, block(), lookup)
    recruits += muster("2 Griks, 1 Grok", None, block(hp="4, 5, 6 (1d8)"), lookup)
    assert [str(each.hit_dice) for each in recruits] == ["1d8"] * 3
