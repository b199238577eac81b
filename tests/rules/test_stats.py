"""Each stat has one reader and one writer, and reading what was written gives it back."""

from contextlib import suppress

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules import RuleError
from rules.dice import Kind
from rules.stats import STATS, StatBlock, read_effect, read_harm, read_situation, read_stats
from rules.stats.clauses import PLAIN_CLAUSES, read_clauses
from rules.stats.effects import End
from tests.rules.game import block


def one(*choices):
    return st.one_of(st.just(each) if isinstance(each, str) else each for each in choices)


def text(form, *parts):
    return st.builds(form.format, *parts)


def maybe(form, part):
    return one("", text(form, part))


def joined(separator, part, most=3, **options):
    return st.lists(part, min_size=1, max_size=most, **options).map(separator.join)


def first_word(item):
    return item.split()[0]


SMALL = st.integers(1, 20)
SIGNED = text("{:+}", st.integers(-9, 20))
PLAIN_DICE = text("{}d{}{}", st.integers(1, 9), one("4", "6", "20"), maybe("{}", SIGNED))
DICE = one(PLAIN_DICE, SMALL.map(str), "2d6kh1", "1d6!", "max(1, 1d4-1)", "(1d6+1)*2", "-1+1d6")
KIND = st.sampled_from(Kind)
DAMAGE = joined(" + ", text("{}{}{}", DICE, one("", " magical", " silver"), maybe(" {}", KIND)), 2)
SAVE = one("dex", "Wisdom", "breath", "dodge", "poison", "dragon breath")
CALL = text("{}{}{}", SAVE, maybe(" {}", SMALL), maybe(" at {}", SIGNED))
TRIAL = one("3/11", "4/12", "d100<=60", "1d10>5", "2d6+1>=8", "d20<9")
RESISTANCE = one(
    text("{}{}{}", one("", "immune ", "vulnerable "), one("", "nonmagical ", "silver "), KIND),
    *("all", "immune nonmagical nonsilvered", "immune prone", "immune sleep"),
)
ROLL = one("attacks", "melee attacks", "saves", "dex saves", "checks", "morale", "against it")
CLAUSE = one(
    text("{} {}", one("adv", "dis", "+1d4", "-1d4", "-1d4+1", "+2", "-1"), ROLL),
    text("{} ac", SIGNED),
    text("{} {}damage{}", one("+1d6", "-2"), maybe("{} ", KIND), one("", " from its source")),
    text("takes {} {}", PLAIN_DICE, KIND),
    text("heals {}{}", PLAIN_DICE, one("", " unless fire or acid", " except fire after 3 rounds")),
    text("{} {}", one("resist", "immune", "vulnerable"), KIND),
    *("fails str and dex saves", "passes 3 failed saves a day", *PLAIN_CLAUSES.values()),
)
CLAUSES = joined(", ", CLAUSE)
TIME = text("{} {}", one("1", "10", "2d4"), one("rounds", "turn", "minutes", "hr"))
UNTIL = one(
    text(" for {}", TIME),
    text(" until {}{}", one(text("save {}", CALL), st.sampled_from(End)), maybe(" or {}", TIME)),
)
NAME = one("Hexed", "Ka’ro's wrath", "Ray of Frost", "Épée", "Slot 2")
TRAIT = text("{}{}", NAME, maybe(" ({})", CLAUSES))
EFFECT = text("{}{}", TRAIT, UNTIL)
RIDER = one(
    text("{} or {}", CALL, one("prone", EFFECT)),
    text("{} {} {}", CALL, one("or", "for half of"), DAMAGE),
    text("con 11 or {} and prone # it stings", DAMAGE),
    text("with charge: {}", DAMAGE),
    EFFECT,
)
LANDS = one(SIGNED, "+1d4+2", text("THAC0 {}", SMALL), TRIAL, CALL, "wis 13 negates", "auto")
LIMIT = one("recharge 5-6", "recharge 6", "1/day", "2/short rest", "costs 2 ki", "costs slot1")
LIMIT |= one("1/turn", "one target", "up to 3 targets", "by choice")
GROWING = one(
    text("{}, heal, {}, costs slot1, {}", NAME, PLAIN_DICE, one("+1d4+1 per slot", "0/slot")),
    text("{}, auto, Asleep, 2d8 hit dice up to 4", NAME),
    text("{}, auto, Asleep, 5d8 hit points, +2d8 per slot, costs slot1", NAME),
    text("{}, auto, Bless, 3 targets, +1 target per slot level, costs slot2", NAME),
)
HOW = one(
    text("{}, {}{}{}", LANDS, DAMAGE, one("", " holy", " # old, and keen"), maybe(", {}", RIDER)),
    text("{}, {}", one("heal", "extra"), PLAIN_DICE),
    text("{}, {}", one("auto", "reaction", CALL), EFFECT),
)
ACTION = text("{}, {}{}{}", NAME, HOW, one("", ", ranged", ", spell"), maybe(", {}", LIMIT))
ACTION |= GROWING
COUNTER = text("{} {}", NAME, one("20", "4/long rest", "1 per turn", "5d10+2", "3d8"))
TYPED = {
    "name": NAME,
    "hp": one(PLAIN_DICE, "7", "6-9", "7, 5, 3", "100, 200", "1,200", "7 (2d6)", "2d6kh1"),
    "morale": one("Cowardly", "territorial 12", "ML 8", "2e 12", "5e -1", "5e 0", "Fearless"),
    "initiative": one(DICE, SIGNED, "0", "14.5", "1d6+0.25", "1d20-1.5", "-1d4", "(0-3)", "0-2.5"),
    "ac": one(SMALL.map(str), "-3", "0", "6 [13]", "-1 [20]"),
    "attacks": one(ACTION, text("Maul = 2x Claw; Claw, +5, 1d4; {}", ACTION)),
    "saves": joined(", ", text("{} {}", SAVE, one(SIGNED, SMALL, TRIAL)), unique_by=first_word),
    "resist": joined("; ", RESISTANCE),
    "traits": joined("; ", TRAIT),
    "counters": joined(", ", COUNTER, unique_by=first_word),
    "armor": st.integers(0, 9),
    "xp": st.integers(0, 9_999),
    "leader": one("yes", "no"),
    "notes": one("Drains a level.", "One.\nTwo; three", "Roar (3/Day). One humanoid flees."),
}


@pytest.mark.parametrize("stat", TYPED)
@given(data=st.data())
def test_a_stat_is_read_back(stat, data):
    read = read_stats({stat: data.draw(TYPED[stat])})
    assert read.values and read_stats(read.given) == read


@given(CLAUSES)
def test_clauses_are_read_back(typed):
    clauses = read_clauses(typed)
    assert read_clauses(", ".join(map(str, clauses))) == clauses


@given(EFFECT)
def test_an_effect_is_read_back(typed):
    assert read_effect(str(effect := read_effect(typed))) == effect


@settings(max_examples=40)
@given(st.fixed_dictionaries({}, optional=TYPED))
def test_a_stat_block_is_read_back_from_text_and_from_json(typed):
    stats = read_stats(typed)
    assert read_stats(stats.given) == stats
    assert msgspec.json.decode(msgspec.json.encode(stats), type=StatBlock) == stats


_PIECES = st.sampled_from(
    [
        *"(),;:#=+-/*[].\n²٣ ",
        *("Axe", ", +4, ", "1d6", "9" * 12, "0", " fire", " or ", " and ", " until ", " for "),
        *("dex 14", "save", "heal", "immune ", "non", "with x: ", " rounds", "adv ", "takes "),
    ]
)


@given(joined("", _PIECES, 8), st.sampled_from([1, 1_000]))
def test_any_text_is_read_so_that_it_can_be_stored_or_is_refused(piece, times):
    typed = (piece * times)[:1_000]
    for reader in (read_harm, read_effect, read_clauses, read_situation):
        with suppress(RuleError):
            reader(typed)
    for stat in STATS:
        with suppress(RuleError):
            stats = read_stats({stat: typed})
            assert msgspec.json.decode(msgspec.json.encode(stats), type=StatBlock) == stats


@pytest.mark.parametrize(
    ("stat", "typed", "usual"),
    [
        ("hp", "38 / 38", "38"),
        ("attacks", "Rapier +7 1d8+4 Piercing", "Rapier, +7, 1d8+4 piercing"),
        ("saves", "D11 W12 P14 B16 S15", "death 11, wands 12, paralysis 14, breath 16, spells 15"),
    ],
)
def test_stats_as_a_sheet_has_them(stat, typed, usual):
    assert block(**{stat: typed}).given == {stat: usual}


@pytest.mark.parametrize(
    ("stat", "typed", "cause"),
    [
        ("resist", "immune poison, nonlethal", "“nonlethal” as a resistance"),
        ("resist", "immune none", "“immune none” as a resistance"),
        ("initiative", "5 surprised", "leave out “surprised”"),
        ("hp", "20/38", "hp:38 for the most"),
    ],
)
def test_no_word_of_a_stat_is_dropped(stat, typed, cause):
    with pytest.raises(RuleError, match=cause):
        read_stats({stat: typed})


@pytest.mark.parametrize(
    ("stat", "typed", "read"),
    [("hp", "59 (7d10+21) each", "59 (7d10+21)"), ("initiative", "+2 adv", "2d20kh1+2")],
)
def test_words_after_a_number_do_not_change_how_it_is_read(stat, typed, read):
    assert read_stats({stat: typed}).given[stat] == read
