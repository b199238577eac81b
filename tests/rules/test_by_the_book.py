"""Creatures, spells and sheets do as their books say."""

import pytest

from rules import RuleError
from rules.bestiary.built_in import entries_of
from rules.core.values import replace
from rules.encounter import actions, campaign, order
from rules.encounter.combat import habits, tactics
from rules.encounter.events import Note, Noted, Saved
from rules.encounter.party import own_rolls
from rules.encounter.quick_actions import QuickAction, likely_after
from rules.encounter.state import Status
from rules.encounter.targets import select
from rules.games import game_of
from rules.importing import characters
from rules.morale import parse_rating
from rules.stats import Recruits, names_a_missile, own_save, read_attacks, read_stats
from rules.stats.clauses import read_clauses
from rules.stats.conditions import level_of
from tests.rules.duel import BASIC, FIFTH, duel, save
from tests.rules.game import PLAYER, Game, block, told

RED_DRAGON = "dragon, mountain (red dragon)"


def against(kind, game=BASIC):
    fight = Game(game=game, initiative=False)
    fight.join("Ann", hp="500", ac="10", saves="breath 15")
    entry = read_stats({"name": "Foe", "hp": "100"}).over(entries_of(game_of(game))[kind])
    fight.do(actions.Add, "foe", [Recruits(entry, None)], False)
    return fight


@pytest.mark.parametrize(
    ("kind", "damage", "taken"),
    [
        (RED_DRAGON, "20 fire", 0),
        (RED_DRAGON, "20 magical fire", 10),
        (RED_DRAGON, "20 fire, spells", 5),  # it saves too
        (RED_DRAGON, "20 cold", 20),
        ("efreeti", "20 fire", 0),
        ("giant, fire", "20 magical fire", 0),
        ("giant, storm", "20 lightning", 10),
        ("mummy", "20 fire", 40),
        ("wight", "20", 20),  # a fall is no weapon
    ],
)
def test_damage_of_a_creatures_own_kind(kind, damage, taken):
    fight = against(kind)
    fight.hit("Foe", damage)
    assert fight["Foe"].hp == 100 - taken


def test_a_spell_is_magical_and_a_referee_can_say_that_anything_else_is():
    fight = against(RED_DRAGON)
    fight.attack("Foe", "Ann", "Blast, breath, 20 fire, spell", faces=[1])
    assert fight["Foe"].hp == 90
    fight.attack("Foe", "Ann", "Blast, breath, 20 fire", faces=[1])
    assert fight["Foe"].hp == 90
    fight.revise("through")
    assert fight["Foe"].hp == 80


def test_a_skeleton_does_not_sleep():
    fight = against("skeleton")
    fight.attack("Foe", "Ann", "Sleep, auto, asleep")
    assert not fight.effects("Foe")


def test_a_dragon_breathes_every_other_round():
    fight, used = against(RED_DRAGON), []
    fight.join("Bo", player=3, hp="500", ac="10", saves="breath 15")
    for _ in range(3):
        used.append(tactics.plan(fight.state)[0].using)
        fight.attack("Ann", "Foe", used[-1])
        fight.next()
    assert used == ["Breath", "Full attack", "Breath"]


def test_a_ghoul_prefers_the_claws_that_paralyze():
    assert tactics.plan(against("ghoul", FIFTH).state)[0].using == "Claws"


def test_a_mark_moves_on_from_the_dead_for_nothing():
    fight = duel(ann="Hex, auto, Hex, concentration, 1/day")
    fight.add("Imp", 2)
    fight.attack("Ogre", "Ann", "Hex")
    fight.hit("Ogre")
    assert fight.effects("Ann") == ["*Hex"]
    fight.attack("Imp 1", "Ann", "Hex")
    assert fight.effects("Imp 1") == ["Hex"]
    with pytest.raises(RuleError, match="Hex"):
        fight.attack("Imp 2", "Ann", "Hex")


def test_an_extra_is_not_called_resisted_because_its_hit_was():
    fight = duel(ann="Smite, extra, 8 radiant", resist="slashing")
    assert "esistant" in told(fight.attack("Ogre", "Ann"))
    assert "esistant" not in told(fight.revise("Smite"))


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("blinded and deafened for 1 minute", "blinded for 1 minute, deafened for 1 minute"),
        ("prone and stunned for 1 round", "prone, stunned for 1 round"),
        ("blinded, deafened for 1 minute", "blinded, deafened for 1 minute"),
    ],
)
def test_an_end_goes_for_all_the_effects_that_and_joins(typed, read):
    (action,) = read_attacks(f"Flash, con 12, {typed}")
    assert ", ".join(map(str, action.effects)) == read


def test_the_saves_of_second_edition_by_their_letters():
    saves = read_stats({"saves": "PPDM 14, RSW 11, PP 13, BW 15, SP 12"}).saves
    names = ("poison", "paralyzation", "wand", "staff", "petrify", "breath weapon", "spell")
    assert [own_save(saves, name).needed for name in names] == [14, 14, 11, 11, 13, 15, 12]


def test_a_range_of_morale_is_refused_by_its_cause():
    with pytest.raises(RuleError, match=r"one number.*Steady \(11\)"):
        parse_rating("Steady (11-12)")


def test_a_mark_that_moves_on_keeps_its_time():
    fight = duel(ann="Hex, auto, Hex for 4 rounds, concentration, 1/day")
    fight.add("Imp")
    fight.attack("Ogre", "Ann", "Hex")
    fight.hit("Ogre")
    fight.next()
    assert "for 3 rounds" in told(fight.attack("Imp", "Ann", "Hex"))
    with pytest.raises(RuleError, match="Hex"):
        fight.attack("Imp", "Ann", "Hex")
    for _ in range(3):
        fight.next()
    assert fight.effects("Ann") == fight.effects("Imp") == []


def test_exhaustion_adds_a_level_unless_one_is_named():
    fight, levels = duel(), []
    for name in ("Exhaustion", "exhausted", "Exhaustion", "Exhaustion 1", "Exhaustion (level 5)"):
        fight.effect("Ann", name)
        levels += map(level_of, fight.effects("Ann"))
    assert levels == [1, 2, 3, 1, 5] and fight["Ann"].hp == 20


@pytest.mark.parametrize(
    ("call", "face", "taken"), [("dex", 20, 0), ("dex", 1, 10), ("con", 20, 10), ("con", 1, 21)]
)
def test_evasion(call, face, taken):
    fight = duel(traits="Evasion")
    said = told(fight.attack("Ogre", "Ann", f"Blast, {call} 12, 21 fire", faces=[face]))
    assert (100 - fight["Ogre"].hp, "Evasion" in said) == (taken, call == "dex")


def test_an_improved_critical_hits_whatever_the_armor():
    fight = duel(ac="30")
    fight.edit("Ann", traits="Improved Critical")
    assert "critical: Improved Critical" in told(fight.attack("Ogre", "Ann", faces=[19]))


@pytest.mark.parametrize("kind", ["zombie", "skeleton", "stone golem"])
def test_the_mindless_never_flee(kind):
    assert against(kind, FIFTH)["Foe"].stats.morale == parse_rating("Fearless")


def test_names_with_commas_are_told_apart():
    fight = duel()
    fight.add("Rat, Giant", 2)
    assert "Rat, Giant 1, 2; Ogre" in told(fight.effect("Rat, Giant 1, 2; Ogre", "Prone"))


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("advantage on strength checks and saves", "adv str checks, adv str saves"),
        ("dis on attack rolls and ability checks", "dis attacks, dis checks"),
        ("+1 to all saving throws", "+1 saves"),
        ("adv melee attacks and saves", "adv melee attacks, adv saves"),
        ("+1 dex saves and str checks", "+1 dex saves, +1 str checks"),
        ("+2 saves vs poison", "+2 poison saves"),
        ("+1 morale checks", "+1 morale"),
    ],
)
def test_clauses_as_people_write_them(typed, read):
    assert ", ".join(map(str, read_clauses(typed))) == read


@pytest.mark.parametrize("brings", ["4 poison", "poisoned"])
def test_a_save_is_against_what_it_would_bring(brings):
    fight = duel()
    fight.effect("Ann", "Stout", does="adv saves against poison")
    assert "adv: Stout" in told(fight.attack("Ann", "Ogre", f"Gas, con 12, {brings}"))
    assert "Stout" not in told(fight.attack("Ann", "Ogre", "Gas, con 12, 4 cold"))


def test_a_save_to_concentrate_is_a_sort_of_its_own():
    fight = duel(ann="Bless, auto, Bless, concentration")
    fight.edit("Ann", traits="Steady (adv concentration saves)")
    fight.attack("Ann", "Ann", "Bless")
    assert "adv: Steady" in told(fight.attack("Ann", "Ogre"))


def test_a_sort_of_roll_that_never_comes_up_is_said_to_be_the_referees():
    said = told(duel().effect("Ann", "Ward", does="adv mental saves, adv wis saves"))
    assert "“adv mental saves” changes no roll" in said and "“adv wis" not in said


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("1, save vs poison or die", "1, poison or Slain (dies)"),
        ("1d6, DC 11 Str or knocked prone", "1d6, str 11 or prone"),
        ("1d6, con 11 or be poisoned 1 minute", "1d6, con 11 or poisoned for 1 minute"),
        ("1, poison or paralyzed 1d6+2 rounds", "1, poison or paralyzed for 1d6+2 rounds"),
        ("1d6, 3 charges", "1d6, 3 uses"),
        ("1d6, 2 uses per day", "1d6, 2/day"),
    ],
)
def test_what_a_hit_brings_as_people_write_it(typed, read):
    assert str(read_attacks(f"Bite, +4, {typed}")[0]) == f"Bite, +4, {read}"


@pytest.mark.parametrize(
    "typed", ["1d6 knocks prone", "1d6 ranged", "1d6 negates", "1d6 two attacks"]
)
def test_a_rule_is_not_taken_for_a_comment(typed):
    with pytest.raises(RuleError, match="would not be applied"):
        read_attacks(f"Bite, +4, {typed}")


@pytest.mark.parametrize(
    "typed", ["1d8, 150 ft", "80 ft, 1d8", "1d8, 80/320", "1d8, 1d10 two-handed"]
)
def test_a_range_is_not_taken_for_damage(typed):
    with pytest.raises(RuleError, match="second lot"):
        read_attacks(f"Bow, +4, {typed}")


def test_an_edit_says_what_it_drops_and_what_does_less_than_it_seems_to():
    said = told(duel().edit("Ann", attacks="2 claws, +3, 1d4; Longbow, +3, 1d8 + poison"))
    assert "“+ poison” changes no roll" in said
    for words in ("no longer has Sword", "2 claws is one blow", "Longbow counts as melee"):
        assert words in said


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("odo", ["Brother Odo"]),
        ("giant rats", ["Rat, Giant 1", "Rat, Giant 2"]),
        ("rat 2, red dragon", ["Rat, Giant 2", "Old Red Dragon"]),
        ("bear", ["Cave Bear H1"]),
        ("wereboar", ["Shifter, Wereboar"]),
        ("dragon", None),
        ("Ogre 2", None),
        ("red", None),
    ],
)
def test_a_creature_answers_to_its_noun_if_no_other_does(typed, found):
    fight = duel()
    for name, count in {"Brother Odo": 1, "Rat, Giant": 2, "Young Ogre": 2}.items():
        fight.add(name, count)
    fight.add("Old Red Dragon")
    fight.add("Young Dragon")
    fight.add("Shifter, Wereboar")
    fight.add("Cave Bear", hidden=True)
    if found:
        meant = select(typed, fight.state.creatures, "creature", loose=True)
        assert [each.name for each in meant.found] == found
    else:
        with pytest.raises(RuleError, match="no creature called"):
            select(typed, fight.state.creatures, "creature", loose=True)


@pytest.mark.parametrize("name", ["Axe +1", "Silver dagger", "Magic Missile"])
@pytest.mark.parametrize("damage", ["9", "9 slashing"])
def test_a_weapons_name_says_what_it_is_made_of(name, damage):
    fight = duel(ann=f"{name}, +4, {damage}", resist="immune nonmagical nonsilvered")
    fight.attack("Ogre", "Ann", name, faces=[15])
    assert fight["Ogre"].hp == 91


@pytest.mark.parametrize("name", ["Stunned 2 rounds", "is stunned (2 rounds)"])
def test_a_time_in_an_effects_name(name):
    assert "Stunned, for 2 rounds" in told(duel().effect("Ann", name))


def test_what_would_heal_or_wound_against_its_name_is_told():
    given = {"attacks": "Cure, auto, 1d8", "counters": "feints 4d8, hit dice 2d8"}
    said = told(duel().edit("Ann", checks="thieves' tools +7", **given))
    assert "Cure deals damage" in said and said.count("Each use of") == 1


@pytest.mark.parametrize("kind", ["vampire", "vampire spawn"])
@pytest.mark.parametrize(
    ("effect", "bites"),
    [("poisoned", False), ("grappled", True), ("restrained", True), ("stunned", True)],
)
def test_run_lets_a_vampire_bite_only_one_who_is_held_or_helpless(kind, effect, bites):
    fight = against(kind, FIFTH)
    fight.effect("Ann", effect)
    (planned,) = tactics.plan(fight.state)
    blows = [each.name for each in fight["Foe"].stats.repertoire.choices[planned.using]]
    assert (len(blows), "Bite" in blows) == (2, bites)


def test_run_waits_for_a_creatures_own_save_to_be_settled():
    fight = duel(ann="Hold, cha 13 negates, paralyzed", initiative=True)
    fight.attack("Ogre", "Ann", "Hold")
    fight.next()
    with pytest.raises(RuleError, match="A blow on Ogre still waits"):
        fight.do(actions.Run, "run")
    fight.do(actions.Settle, fight.state.waiting[0].id, False)
    assert "Club" in told(fight.do(actions.Run, "run"))


def test_a_hit_takes_one_smite_whatever_its_slot():
    fight = duel(ann="Smite, extra, 2d8; Smite 2, extra, 3d8; Sneak, extra, 1d6")
    fight.attack("Ogre", "Ann", faces=[15])
    fight.revise("Smite 2")
    assert fight.offers() == ["Sneak"]


def test_a_save_for_half_can_be_for_one_target():
    fight = duel(ogre="Scald, dex 13, 9d6 fire, one target")
    fight.join("Bo", player=9, ac="10")
    assert [(each.using, len(each.targets)) for each in tactics.plan(fight.state)] == [("Scald", 1)]
    with pytest.raises(RuleError, match="Scald is for one target"):
        fight.attack("Ann, Bo", "Ogre", "Scald")


def test_an_action_takes_no_more_targets_than_it_is_for():
    fight = duel(ann="Bless, auto, 2 targets; Cure, heal, 4, one target")
    fight.join("Bo", player=9)
    fight.join("Cy", player=8)
    for using, cause in (("Bless", "2 targets, and you chose 3"), ("Cure", "one target")):
        with pytest.raises(RuleError, match=cause):
            fight.attack("Party", "Ann", using)
    fight.attack("Bo, Cy", "Ann", "Bless")
    assert [fight.effects(name) for name in ("Ann", "Bo", "Cy")] == [[], ["Bless"], ["Bless"]]


def test_an_extra_for_each_turn_is_had_once_on_its_go_and_once_between_goes():
    fight = duel(ann="Sneak, extra, 1d6, not with dis, 1/turn", initiative=True)
    for _ in range(3):
        fight.attack("Ogre", "Ann", modifier="dis", faces=[15, 15])
        assert fight.offers() == []
        fight.attack("Ogre", "Ann", faces=[15])
        fight.revise("Sneak", place=-1)
        fight.attack("Ogre", "Ann", faces=[15])
        assert fight.offers() == []
        fight.next()
        fight.state = replace(fight.state, hits=())


@pytest.mark.parametrize(("giver", "bearer", "goes"), [("Ann", "Ogre", 3), ("Ogre", "Ann", 2)])
def test_an_effect_can_last_through_its_sources_next_go(giver, bearer, goes):
    jinx = "Jinx, auto, 1, poisoned until end of source's next go"
    fight = duel(ann=jinx, ogre=jinx, initiative=True)
    fight.attack(bearer, giver, "Jinx")
    for _ in range(goes):
        assert fight.effects(bearer) == ["poisoned"]
        fight.next()
    assert not fight.effects(bearer)


def test_nobody_saves_against_what_cannot_touch_them():
    fight = duel(ann="Shove, +4, 1, str 11 or prone", resist="immune prone")
    events = fight.attack("Ogre", "Ann", "Shove", faces=[15])
    assert [each.note for each in events if isinstance(each, Noted)] == [Note.IMMUNE]


def test_a_blow_that_wakes_a_sleeper_in_bx_offers_the_books_kill():
    fight = duel(BASIC)
    fight.effect("Ogre", "Asleep")
    assert likely_after(fight.attack("Ogre", "Ann"))[QuickAction.KILL] == {fight["Ogre"].id}


def test_a_named_target_whom_no_blow_reached_is_told():
    fight = duel(ann="Darts, auto, 3d4+3 force")
    fight.add("Imp", 2, hp="50")
    assert "until it falls: Imp 1" in told(fight.attack("Ogre, Imp 1", "Ann", "Darts"))
    assert "Not attacked" not in told(fight.attack("Imps", "Ann", "Darts"))


def test_a_miss_is_not_headed_with_what_its_target_regenerates():
    fight = duel(initiative=True, traits="Regeneration")
    fight.hit("Ogre", 20)
    moment = order.moment(fight.state)
    events = fight.do(actions.Attack, "miss", "Ogre", None, "Ann", ends_go=moment, faces=[2])
    title, _, body = told(events).partition("\n")
    assert title.endswith("Ann misses Ogre")
    assert "Regeneration" in body


@pytest.mark.parametrize(("game", "effects"), [(FIFTH, ["prone"]), (BASIC, [])])
def test_one_who_is_healed_from_0_in_5e_is_prone_until_their_go(game, effects):
    fight = duel(game, initiative=True)
    fight.next()
    fight.hit("Ann", 40)
    fight.do(actions.Heal, "Ann", "5")
    assert fight.effects("Ann") == effects
    fight.next()
    assert fight.effects("Ann") == []


def test_a_rest_ends_what_lasts_only_until_a_go():
    fight = Game(game=FIFTH)
    fight.join("Ann")
    for name in ("prone", "Dodge", "Vicious Mockery", "poisoned"):
        fight.effect("Ann", name)
    fight.do(actions.Rest, actions.RestKind.SHORT)
    assert fight.effects("Ann") == ["poisoned"]


@pytest.mark.parametrize(("trait", "helps"), [("poison", False), ("death", True), ("", True)])
def test_a_death_save_is_no_save_against_poison(trait, helps):
    fight = duel(initiative=True)
    fight.edit("Ann", traits=f"Hardy (adv {trait} saves)")
    fight.next()
    fight.hit("Ann", 40)
    fight.next()
    assert ("adv: Hardy" in told(fight.next())) is helps


def test_the_charmed_are_not_offered_a_blow_at_their_charmer():
    fight = duel(ogre="Charm, auto, charmed")
    fight.add("Imp")
    fight.attack("Ann", "Ogre", "Charm")
    assert [each.name for each in habits.foes(fight.state, fight["Ann"])] == ["Imp"]


def test_an_effect_that_two_blows_bring_is_told_once():
    fight = duel(ogre="Both = 2x Claw; Claw, auto, 1, grappled")
    assert "until released: Ann\n" in told(fight.attack("Ann", "Ogre", "Both"))


@pytest.mark.parametrize(("kind", "using"), [("duergar", "War Pick"), ("hobgoblin", "Longsword")])
def test_run_neither_enlarges_a_creature_nor_puts_down_its_shield(kind, using):
    assert [each.using for each in tactics.plan(against(kind, FIFTH).state)] == [using]


def test_run_tells_of_one_who_has_nothing_to_use():
    fight = against("giant toad", FIFTH)
    fight.join("Bo", player=9, ac="10")
    fight.attack("Ann", "Foe", faces=[15, 1, 1])
    fight.next()
    fight.hit("Ann", 500)
    assert "Has nothing that Run can use now" in told(fight.do(actions.Run, "run"))


@pytest.mark.parametrize(("kind", "then"), [("lion", "Bite"), ("weretiger", "Multiattack (Claw)")])
def test_run_pounces_only_to_open_the_fight(kind, then):
    fight = against(kind, FIFTH)
    assert tactics.plan(fight.state)[0].using == "Pounce"
    fight.attack("Ann", "Foe", "Claw", faces=[1])
    fight.next()
    assert tactics.plan(fight.state)[0].using == then


def test_a_passing_poison_does_not_cure_a_lasting_one():
    fight = duel(ogre="Sting, auto, poisoned until save con 11 or 1 minute")
    fight.effect("Ann", "poisoned")
    fight.attack("Ann", "Ogre", "Sting")
    assert [(each.ends, each.save) for each in fight["Ann"].effects] == [(None, None)]


def test_concentration_that_is_kept_and_then_lost_to_a_fall_is_told_as_lost():
    fight = duel(ann="Fog, auto, Blur, concentration", ogre="Both = 2x Claw; Claw, auto, 20")
    fight.attack("Ann", "Ann", "Fog")
    assert "No longer concentrates" in told(fight.attack("Ann", "Ogre", "Both", faces=[20]))


@pytest.mark.parametrize(("rolls", "is_a_tie"), [([3, 3], True), ([4, 3], False)])
def test_one_who_falls_while_the_sides_are_tied_can_still_strike(rolls, is_a_tie):
    fight = Game(game=BASIC)
    fight.join("Ann", ac="9", attacks="Sword, auto, 99")
    fight.add("Ogre", attacks="Club, auto, 3")
    fight.next(faces=rolls)
    notes = [each.note for each in fight.attack("Ogre", "Ann") if isinstance(each, Noted)]
    assert (Note.STRIKES_AS_IT_FALLS in notes) == is_a_tie
    assert campaign.is_decided(fight.state) != is_a_tie
    if not is_a_tie:
        with pytest.raises(RuleError, match="Ogre is killed"):
            fight.attack("Ann", "Ogre")
        return
    fight.do(actions.Run, "run")
    assert (fight["Ann"].hp, campaign.is_decided(fight.state)) == (7, True)
    fight.next()
    with pytest.raises(RuleError, match="Ogre is killed"):
        fight.attack("Ann", "Ogre")


def tied():
    fight = Game(game=BASIC)
    fight.join("Ann", ac="9", attacks="Sword, auto, 99")
    fight.add("Ogre", attacks="Club, auto, 99")
    fight.next(faces=[3, 3])
    return fight


def test_a_character_who_falls_in_a_tie_keeps_their_button():
    fight = tied()
    fight.do(actions.Run, "run")
    assert [each.using for each in habits.usual_goes(fight.state)] == ["Sword"]
    fight.do(actions.Attack, "k", "Ogre", ends_go=order.moment(fight.state), by=PLAYER)
    assert fight.statuses() == [Status.DOWN, Status.KILLED]
    assert not any(each.has_last_blow for each in fight.state.creatures)


def test_a_last_blow_is_made_once():
    fight = tied()
    fight.attack("Ogre", "Ann")
    fight.attack("Ann", "Ogre")
    with pytest.raises(RuleError, match="Ogre is killed"):
        fight.attack("Ann", "Ogre")


def test_one_who_could_not_attack_has_no_last_blow():
    fight = tied()
    fight.effect("Ogre", "Calm", does="no attacks")
    assert "tied" not in told(fight.attack("Ogre", "Ann"))


@pytest.mark.parametrize("is_hidden", [True, False])
def test_a_sleeper_who_hides_or_surrenders_is_not_run(is_hidden):
    fight = tied()
    fight.effect("Ogre", "Asleep")
    fight.edit("Ogre", hidden=True) if is_hidden else fight.set("Ogre", "surrendered")
    assert all(not each.using for each in tactics.plan(fight.state))


def test_a_killed_characters_last_blow_ends_the_go():
    fight = tied()
    fight.edit("Ann", attacks="Pin, auto, 1")
    fight.do(actions.Run, "run")
    fight.set("Ann", "killed")
    fight.do(actions.Attack, "k", "Ogre", ends_go=order.moment(fight.state), by=PLAYER)
    assert (fight["Ogre"].hp, fight.state.turn) == (9, 2)


def test_the_killed_end_no_other_players_go():
    fight = Game(game=BASIC)
    fight.join("Ann", attacks="Sword, auto, 99")
    fight.join("Bo", player=3)
    fight.add("Ogre", attacks="Club, auto, 99")
    fight.next(faces=[3, 3])
    fight.do(actions.Run, "run")
    fight.set("Ann", "killed")
    fight.do(actions.Attack, "k", "Ogre", ends_go=order.moment(fight.state), by=PLAYER)
    assert (fight.state.turn, list(order.yet_to_act(fight.state))) == (1, [3])


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("Axe (silvered +1)", 2),
        ("Axe (magic)", 1),
        ("Axe (not magical)", 0),
        ("Axe (+1, +3 vs undead)", 1),
        ("Axe (Str +3)", 0),
    ],
)
def test_qualities_in_brackets(name, count):
    assert len(read_attacks(f"{name}, +1, 1d6")[0].qualities) == count


def test_a_cure_tells_nothing_of_what_is_hidden():
    def cured(is_poisoned):
        fight = Game(game=FIFTH)
        fight.join("Odo", attacks="Mend, auto, cures Poisoned, 3/day")
        if is_poisoned:
            fight.effect("Odo", "poisoned", hidden=True)
        return told(fight.attack("Odo", by=PLAYER)), fight.effects("Odo")

    assert cured(True) == cured(False)
    with pytest.raises(RuleError, match="can cure one of these"):
        read_attacks("Mend, auto, cures gout")


def test_the_dead_hold_nobody():
    fight = tied()
    fight.edit("Ogre", attacks="Bite, auto, 1, restrained until released")
    fight.attack("Ogre", "Ann")
    fight.do(actions.Run, "run")
    assert (fight["Ann"].hp, fight.effects("Ann")) == (9, [])


def test_one_who_has_struck_in_a_tie_has_no_second_blow():
    fight = tied()
    fight.attack("Ann", "Ogre")
    assert "tied" not in told(fight.attack("Ogre", by=PLAYER))
    assert campaign.is_decided(fight.state)


def test_a_save_by_its_letters_is_read_or_refused():
    assert read_stats({"saves": "SP 17"}).given["saves"] == "spells 17"
    with pytest.raises(RuleError, match="which save “f 2” is"):
        read_stats({"saves": "F2"})


def test_a_named_save_wins_over_its_group():
    saves = read_stats({"saves": "ppdm 14, poison 12"}).saves
    assert [own_save(saves, name).needed for name in ("poison", "death")] == [12, 14]


def test_a_hidden_immunity_still_rolls_its_save():
    fight = duel(ann="Hold, wis 12 negates, paralyzed")
    fight.effect("Ogre", "Ward (immune paralyzed)", hidden=True)
    events = fight.attack("Ogre", "Ann", "Hold", faces=[20])
    assert [type(each) for each in events if isinstance(each, Saved | Noted)] == [Saved]


@pytest.mark.parametrize(("tag", "passed"), [("", True), (", ignores cover", False)])
def test_cover_helps_a_save_unless_it_is_ignored(tag, passed):
    fight = duel(ann=f"Flame, dex 12 negates, 4 radiant{tag}")
    assert save(fight.attack("Ogre", "Ann", "Flame", "half cover", faces=[10])).passed is passed


def test_one_blow_for_one_target_is_not_spent_on_the_first_of_several():
    fight = duel(ann="Missile, auto, 9 force, one target")
    fight.add("Imp")
    with pytest.raises(RuleError, match="rolled for one target"):
        fight.attack("Ogre, Imp", "Ann", "Missile")


def test_what_comes_back_each_go_is_back_when_the_fight_ends():
    fight = duel(ann="Sneak, extra, 1d6, 1/turn", initiative=True)
    fight.attack("Ogre", "Ann", faces=[15])
    fight.revise("Sneak")
    assert fight["Ann"].used
    fight.do(actions.End)
    assert not fight["Ann"].used


@pytest.mark.parametrize("opening", ["Paralysis lasts for six turns.", "Paralysis."])
def test_a_short_first_sentence_keeps_a_notes_limit(opening):
    block = read_stats({"notes": f"{opening} Elves are immune."})
    assert block.limit_on("Claw", "Paralyzed").spares == ("elf",)


def test_missiles_by_their_names():
    names = ("Firebolt", "Oathbow", "greatbow", "slingstone", "Elbow", "Rainbow", "Spray")
    assert list(filter(names_a_missile, names)) == list(names[:4])


@pytest.mark.parametrize(("using", "offers"), [("Sword", ["Smite"]), ("Javelin", [])])
def test_an_extra_for_melee_is_not_offered_on_a_throw(using, offers):
    fight = duel(ann="Javelin, +4, 3, ranged; Smite, extra, 2d8, melee only")
    fight.attack("Ogre", "Ann", using, faces=[15])
    assert fight.offers() == offers


def test_cure_light_wounds_can_go_on_paralysis_instead():
    sheet = "Name: Odo\nClass: Cleric 2\nHP 9 AC 3 THAC0 19\nSpells: Cure Light Wounds"
    attacks = characters.read(sheet, game_of(BASIC)).sheet.given["attacks"]
    assert "Cure Paralysis, auto, spell, cures paralyzed, one target, costs Cure" in attacks
    fight = Game(game=BASIC)
    fight.join("Odo", attacks=attacks)
    fight.join("Pip")
    fight.effect("Pip", "paralysed")
    fight.attack("Pip", "Odo", "Cure Paralysis")
    assert not fight.effects("Pip")
    with pytest.raises(RuleError, match="no Cure Light Wounds left"):
        fight.attack("Pip", "Odo", "Cure Light Wounds")


@pytest.mark.parametrize("asked", ["hear noise", "listen", "find traps", "Find or remove traps"])
def test_a_chance_goes_by_any_of_its_names(asked):
    thief = own_rolls.on_its_own(block("Pip", checks="remove traps 20%, hear noises 20%"))
    assert "<= 20" in own_rolls.find(asked, game_of(BASIC), [thief]).text
