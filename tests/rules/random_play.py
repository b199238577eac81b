"""Whatever referees and players might do next, sensible or not, for the state machines."""

from itertools import count
from typing import get_args

from rules.dice import Amount, read_amount
from rules.encounter import actions, order
from rules.encounter.actions import UnitStats
from rules.encounter.combat import revisions
from rules.encounter.state import MoraleMode, Status
from rules.games import GameKey, Order
from rules.morale import Method
from rules.siege import Intelligence, read_position
from rules.stats import (
    StatBlock,
    read_effect,
    read_harm,
    read_hit_points,
    read_situation,
    read_stats,
)
from rules.stats.skills import find_asked
from tests.rules.game import block

SIDES = ("Red", "Blue")
SEVERAL = (*SIDES, "Orcs", "Orc 1-4", "fleeing")
HIDDEN_EFFECT = "Xxeffect"

_KITS = [
    read_stats({"attacks": attacks, "traits": traits, "counters": "slot 2/long rest"})
    for attacks, traits in [
        (
            "Maul = 2x Claw + Bite; Claw, +5, 2d8 slashing, str 11 or prone; Bite, 3/12, 30; "
            "Spit, dex 12, 4d6 acid, recharge 5-6",
            "Regeneration; Pack Tactics",
        ),
        (
            "Sword, +6, 2d6 slashing; Shield, reaction; Smite, extra, 2d8 radiant, costs slot; "
            "Bless, auto, Bless for 3 rounds, concentration; Cure, heal, 2d8; Dodge, auto; "
            "Hold, wis 15 negates, paralyzed until save, concentration",
            None,
        ),
        (
            "Grab, +7, 1d6, grappled, con 13 for half of 3d6 poison; Parry, reaction, +4 ac; "
            "Hex, auto, concentration; Gaze, wis 14 negates, charmed for 2 rounds, 2/day",
            "Legendary Resistance; Undead Fortitude",
        ),
        (
            "Two = 2x Dart; Dart, +8, 2d10 piercing, Guiding Bolt, ranged; "
            "Sneak, extra, 1d6, not with dis, 1/turn; Mark, +4, 1, Guiding Bolt; "
            "Uncanny Dodge, reaction; Stun, extra, 1d6, stunned until end of next go; "
            "Wind, heal, 5, temporary; Sleep, auto, asleep for 2 rounds, concentration; "
            "Doze, auto, asleep, 9d8 hit points; Nod, auto, asleep, 2d8 hit dice up to 4",
            None,
        ),
    ]
]
_DEFENSES = [
    read_stats(each)
    for each in (
        {},
        {"ac": "13", "saves": "str +0, dex +1, con +2, wis +0"},
        {"ac": "12", "saves": "str +2, dex +0, con +0, wis +1", "leader": "yes"},
        {"ac": "11", "saves": "dex +1, con +1", "resist": "acid; nonmagical slashing", "armor": 1},
    )
]
_EFFECTS = [
    read_effect(each)
    for each in (
        *("Slowed for 1 round", "Bless", "Prone", "Restrained until next go", "Haste", "Asleep"),
        *("Burning (takes 1d6 fire) until save dex 12", "Vigor (heals 5 unless fire) for 2 rounds"),
        *("Aim (+2 attacks, +1 morale) until used", "Ward (+2 ac) until concentration"),
        *("Exhaustion 4", "Exhaustion 6", "Stunned until end of next go", "Grappled"),
        "Poisoned until end of source's next go",
    )
]
_CURSES = [
    read_effect(HIDDEN_EFFECT + each)
    for each in (" (-1d4 attacks, dis saves, -1 morale)", " (no actions) for 1 round", " (takes 3)")
]
_HARMS = [*map(read_harm, ("0", "9", "29 fire", "30", "70", "4d6 acid, dex 12", "1, prone"))]
_RATINGS = ("Cowardly", "Aggressive", "Unpredictable", "ML 9", "2e 15", "5e +5", None)


class Mover:
    def __init__(self, random, players):
        self.random, self.players, self.keys = random, players, map(str, count())

    def dice(self, count, sides):
        """Low d100s, so that units do charge."""
        return [self.random.randint(1, 60 if sides == 100 else sides) for _ in range(count)]

    def any(self, *values):
        return self.random.choice(values)

    def settings(self, by):
        initiative = self.any(True, False)
        return actions.Configure(
            game=self.any(None, *GameKey, GameKey.FIFTH),
            method=self.any(*Method),
            initiative=initiative,
            order=self.any(*Order) if initiative else None,
            private_rolls=self.any(True, False),
            morale=self.any(*MoraleMode, *[MoraleMode.AUTOMATIC] * 6),
            auto_run=self.any(True, False),
            by=by,
        )

    def move(self, state):
        """Return an action, mostly by a referee."""
        self.state, self.key = state, next(self.keys)
        by = self.any(*self.players, *state.referees * 4 * len(self.players))
        moves = {
            self.add: 3 if state.creatures[4:] else 40,
            self.join: 3 if any(each.player for each in state.creatures) else 40,
            self.attack: 24,
            self.move_on: 16,
            self.by_hand: 18,
            self.edit: 5,
            self.as_a_party: 25 if state.between_fights else 2,
            self.among_units: 7,
            self.settle: 12 * bool(state.waiting),
            self.revise: 20 * bool(state.hits),
        }
        return self.random.choices(list(moves), moves.values())[0](by)

    def some(self, among):
        if not among or self.random.random() < 0.1:
            return self.any(*SEVERAL)
        return ", ".join(each.name for each in self.random.choices(among, k=self.any(1, 1, 2, 3)))

    def targets(self):
        living = [each for each in self.state.creatures if each.status != "killed"]
        return self.some(self.any(self.state.creatures, living, living))

    def kit(self):
        return self.any(*_KITS).over(self.any(*_DEFENSES))

    def add(self, by):
        stats = block(
            name=self.any("Orc", "Orc", "Imp", "Orc 2"),
            hp=self.any("5-60", "5-60", "4d8+1", "3d8"),
            morale=self.any(*_RATINGS),
            side=self.any(*SIDES),
            initiative=self.any(None, "5", "1d6"),
        )
        band = [actions.Recruits(stats.over(self.kit()), Amount(bonus=self.any(1, 1, 2, 4)))]
        return actions.Add(self.key, band, self.random.random() < 0.15, by=by)

    def join(self, _by):
        player, name = self.any(*self.players), self.any("Rowena", "Row", "Imp", "Odo")
        stats = block(hp=self.any("9", "30"), side=self.any(None, *SIDES), initiative="+0")
        typed = stats.over(self.kit().without("leader"))
        return actions.Join(self.key, typed, player, StatBlock(name), by=player)

    def attack(self, by):
        own = [c for c in self.state.creatures if by in (c.player, *self.state.referees)]
        attacker = self.any(*[each for each in own if each.acts] or own or [None])
        using = attacker and self.any(None, *attacker.stats.repertoire.choices)
        named = attacker and self.any(attacker.name, attacker.name, attacker.side, None)
        situation = read_situation(self.any(*[None] * 6, "adv", "-2", "knock out"))
        return actions.Attack(self.key, self.targets(), using, named, situation, by=by)

    def move_on(self, by):
        done = actions.Done(by=self.any(*self.players))
        unasked = actions.PlayOn(self.key, order.moment(self.state), by=done.by)
        run = actions.Run(self.key, by=by)
        return self.any(*[actions.Next(by=by)] * 4, done, done, run, unasked)

    def settle(self, by):
        return actions.Settle(self.any(*self.state.waiting).id, self.any(True, False), by=by)

    def revise(self, by):
        state = self.state
        offered = [(hit, offer) for hit in state.hits for offer in revisions.offers(state, hit)]
        if not offered:
            return self.attack(by)
        hit, offer = self.any(*offered)
        return actions.Revise(hit.blow.id, offer.how, offer.name, by=by)

    def by_hand(self, by):
        targets = self.targets()
        return self.any(
            *[actions.Damage(targets, self.any(*_HARMS), key=self.key, by=by)] * 3,
            *[actions.SetEffect(targets, self.any(*_EFFECTS), by=by)] * 4,
            actions.SetEffect(targets, self.any(*_CURSES), hidden=True, by=by),
            actions.EndEffect(targets, self.any("Bless", "Hold", "Hex", "paralyzed"), by=by),
            actions.Heal(targets, Amount(bonus=15), by=by),
            actions.Heal(targets, Amount(bonus=4), temporary=True, by=by),
            actions.SetStatus(targets, self.any(*Status, *get_args(actions.OtherState)), by=by),
            actions.CallMorale(targets, by=by),
            actions.Corner(targets, by=by),
            self.any(actions.Remove(targets, by=by), self.settings(by)),
        )

    def edit(self, by):
        one = self.any(*self.state.creatures or [None])
        name, by = (one.name, self.any(by, one.player or by)) if one else ("nobody", by)
        points = read_hit_points(self.any("0", "7"), least=0)
        return self.any(
            actions.Edit(name, name=self.any("Imp", "Orc 9", "Odo", "Rowena"), by=by),
            actions.Edit(self.targets(), hp=points, by=by),
            actions.Edit(name, max_hp=self.any(4, 50), by=by),
            actions.Edit(name, hidden=self.any(True, False), by=by),
            actions.Edit(name, read_stats({"ac": self.any("none", "17")}), by=by),
            actions.Edit(name, self.kit().without("leader"), by=by),
            actions.Edit(self.targets(), block(initiative=self.any(*"159")), by=by),
            actions.Edit(self.targets(), block(side=self.any(*SIDES)), by=by),
        )

    def as_a_party(self, by):
        asked = find_asked(self.any("wis save 12", "dex save 14"))
        calls = [actions.Answer(call.id, True, by=by) for call in self.state.calls]
        return self.any(
            actions.Rest(self.any(*actions.RestKind), by=by),
            actions.LightTorch(self.targets(), by=by),
            actions.Award(50, by=by),
            actions.CallCheck(self.key, asked, effect=self.any(None, *_EFFECTS), by=by),
            *calls,
        )

    def among_units(self, by):
        units, square = self.some(self.state.units), read_position(self.any("A1", "F6", "-2.5,3"))
        stats = UnitStats(
            name=self.any("Dogs", "Trolls", "Men", "Imp"),
            figures=8,
            intelligence=self.any(*Intelligence),
            starved=self.any(True, True, False),
            position=self.any(None, square, square),
            morale=10,
            commander=self.any(None, *self.players),
        )
        if not self.state.units[1:]:
            return actions.AddUnit(self.key, stats, by=by)
        return self.any(
            actions.AddUnits(self.key, [stats], by=by),
            *[actions.Sortie(units, by=by)] * 3,
            actions.Recall(units, by=by),
            actions.Losses(units, read_amount(self.any("2", "8", "9")), by=by),
            actions.UnitMorale(units, by=by),
            actions.LetRun(units, by=by),
            actions.Hunger(units, self.any(None, 0, 15), self.any(None, True), by=by),
            actions.EditUnit(units, controlled=self.any(True, False), by=by),
            actions.EditUnit(units, UnitStats(commander=self.any(0, *self.players)), by=by),
            actions.RemoveUnit(units, by=by),
            actions.Move([(self.any(*self.state.units).name, square)], by=by),
            actions.Contact(units, by=by),
            actions.SetEffect(units, self.any(*_EFFECTS), by=by),
            actions.SetEffect(units, self.any(*_CURSES), hidden=True, by=by),
            actions.Advance(3, by=by),
            actions.Next(end_sortie=True, by=by),
        )
