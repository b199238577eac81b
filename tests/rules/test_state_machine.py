"""Random play, checked against a second and much plainer account of the rules."""

from collections import Counter

import msgspec
from hypothesis import given
from hypothesis import strategies as st

from bot.table.views import attack_buttons, story
from rules import RuleError
from rules.encounter import actions, start, step
from rules.encounter import events as ev
from rules.encounter.combat.influences import can_act
from rules.encounter.secrecy import for_table
from rules.encounter.state import FALLEN, IN_THE_FIGHT, STEADY, Status
from rules.morale import BREAKS
from rules.stats import End
from tests.rules.game import REFEREE, steady
from tests.rules.invariants import check_state, check_what_is_drawn
from tests.rules.random_play import HIDDEN_EFFECT, SEVERAL, SIDES, Mover

MOVES = 80
WOUNDING = actions.Damage | actions.Attack | actions.Settle
MOVING_ON = actions.Next | actions.Done | actions.Advance | actions.Run | actions.PlayOn


class Change:
    """One step, and each thing that must be true of it."""

    def __init__(self, before, action, after, events):
        self.before, self.action, self.after, self.events = before, action, after, events
        self.now = {each.id: each for each in after.combatants}
        self.pairs = [(old, self.now[old.id]) for old in before.creatures if old.id in self.now]

    def of(self, kind):
        return [each for each in self.events if isinstance(each, kind)]

    def check_it_can_be_told(self):
        stored = msgspec.json.decode(msgspec.json.encode(self.events), type=list[ev.Event])
        assert story.card(stored).title
        assert story.lines(stored)
        attack_buttons.follow_ups("id", "key", self.after, stored, referee=True)
        for private in (True, False):
            public = for_table(stored, private_rolls=private)
            if not all(map(ev.only_explains, public)):
                assert HIDDEN_EFFECT not in str(story.card(public))

    def check_nobody_is_lost_or_raised(self):
        action = self.action
        assert len(self.pairs) == len(self.before.creatures) or isinstance(action, actions.Remove)
        for old, new in self.pairs:
            assert old.player in (new.player, None)
            if old.status == "killed" != new.status and not isinstance(action, actions.Revise):
                assert isinstance(action, actions.SetStatus)
                assert action.by in self.before.referees
                assert action.targets not in SEVERAL

    def check_attackers_could_act(self):
        was = {new.name: old for old, new in self.pairs}
        for blow in self.of(ev.Attacked) if isinstance(self.action, actions.Attack) else ():
            attacker = was[blow.attacker]
            if not attacker.has_last_blow:
                assert attacker.status in ("fighting", "will not close", "cornered", "desperate")
                assert can_act(self.before.rules, attacker)
            assert attacker.go == "up" or not attacker.has_last_blow
            assert was[blow.target.name].status != "killed"
            assert not self.now[attacker.id].hidden

    def check_hit_points_change_only_as_told(self):
        """Replay what the events say on the earlier state, which must give the later one."""
        hp = {each.id: each.hp for each in self.before.creatures}
        for event in self.events:
            match event:
                case ev.HealthChanged(who=ev.Who(id)):
                    change = event.amount if event.healed else event.absorbed - event.amount
                    hp[id] = max(0, hp[id] + change)
                    hp[id] = event.hp if self.of(ev.Saved) and event.hp == 1 else hp[id]  # a zombie
                case ev.HpSet(who=ev.Who(id)):
                    hp[id] = event.hp
                case ev.StatusSet(who=ev.Who(id)) if event.status not in FALLEN:
                    hp[id] = hp[id] or 1
                case ev.DeathSaved(who=ev.Who(id), became=Status.FIGHTING):
                    hp[id] = 1
                case ev.Revised(how="reaction" | "resist", who=ev.Who(id)):
                    assert self.now[id].hp >= hp[id]
                    return
                case ev.Revised():  # what its target has regenerated since is told anew
                    hit = next(h for h in self.before.hits if h.blow.id == self.action.hit)
                    hp[hit.blow.target] = max(0, hp[hit.blow.target] - hit.regained)
        for _, new in self.pairs:
            assert new.hp == hp[new.id] or "Exhaustion 4" in str(self.of(ev.EffectBegan))

    def check_effects_end_at_their_moments(self):
        renewed = {(each.who.id, each.name) for each in self.of(ev.EffectBegan)}
        hurt = {e.who.id for e in self.of(ev.HealthChanged) if e.amount and not e.healed}
        began = {who.id for each in self.of(ev.SlotBegan) for who in each.who}
        for old, new in [] if self.of(ev.Revised) else self.pairs:
            for effect in new.effects:
                if (new.id, effect.name) not in renewed:
                    assert End.DAMAGED not in effect.moments or new.id not in hurt
                    assert End.NEXT_GO not in effect.moments or new.id not in began
                    assert effect.is_focus or effect.name in [each.name for each in old.effects]

    def check_morale(self):
        tests = self.of(ev.MoraleTested)
        assert not tests or self.before.morale == "automatic" or tests[0].cause == "called"
        killed = [new for old, new in self.pairs if new.status == "killed" != old.status]
        deaths = Counter(each.side for each in killed if not each.earlier_wave)
        for old, new in self.pairs if isinstance(self.action, WOUNDING) else ():
            own = [test for test in tests if new.id in [each.id for each in test.who]]
            assert not any(test.reaction in BREAKS for test in own[:-1])
            if not can_act(self.after.rules, new) or new.hidden or new.is_character:
                assert not own or own[-1].reaction in BREAKS
            elif (
                new.stats.morale and new.stats.morale.behavior and self.after.morale == "automatic"
            ):
                heavy = old.damage_this_turn < 30 <= new.damage_this_turn
                due = (deaths[new.side] + heavy) * (old.status in STEADY)
                made = sum(len(test.rolls) or 1 for test in own)
                woke = not can_act(self.before.rules, old)  # perhaps too late to test
                broke = own and own[-1].reaction in BREAKS
                assert made <= due if broke or woke else made == due

    def check_charges(self):
        ends_turn = len(self.of(ev.TurnBegan)) == 1 and not isinstance(self.action, actions.Advance)
        for old in self.before.units if len(self.of(ev.TurnBegan)) < 2 else ():
            rolls = [each for each in self.of(ev.ChargeRolled) if each.who.id == old.id]
            goals = {each.goal: each.succeeded for each in rolls}
            assert len(goals) == len(rolls)
            assert ("regain" in goals) == bool(ends_turn and old.charge and not old.charge.let_run)
            if ends_turn:
                eligible = old.starved and old.intelligence != "average or better" and old.figures
                free = not old.charge or goals.get("regain")
                assert ("charge" in goals) == bool(eligible and free and self.now[old.id].on_sortie)
            elif old.checked == self.before.turn:
                assert not goals

    def check_moves(self):
        action, told = self.action, {e.who.id: (e.start, e.end) for e in self.of(ev.Moved)}
        for old in [each for each in self.before.units if each.id in self.now]:
            new = self.now[old.id]
            assert told.get(old.id, (old.position,) * 2) == (old.position, new.position)
            if old.id in told and action.by not in self.before.referees:
                assert old.commander == action.by
                assert bool(old.charge) == isinstance(action, actions.Contact)
            if old.id in told and action == actions.Contact(old.name, by=action.by):
                assert new.distance_to(self.now[old.charge.target]) < 1.5

    def check_goes(self, gone):
        """`gone` has those who have had a go in this turn."""
        for event in self.events:
            if isinstance(event, ev.TurnBegan):
                gone.clear()
            elif isinstance(event, ev.SlotBegan):
                assert gone.isdisjoint(each.id for each in event.who)
                gone.update(each.id for each in event.who)
        if not isinstance(self.action, MOVING_ON | actions.Configure):
            assert all(new.go == old.go or old.go == "missed" for old, new in self.pairs)

    def check_all(self, gone):
        self.check_it_can_be_told()
        self.check_nobody_is_lost_or_raised()
        self.check_attackers_could_act()
        self.check_hit_points_change_only_as_told()
        self.check_effects_end_at_their_moments()
        self.check_morale()
        self.check_charges()
        self.check_moves()
        self.check_goes(gone)
        check_state(self.after)


def check_that_removing_those_who_have_left_changes_no_later_test(state, side):
    def tests_on_killing(state, victim):
        kill = actions.SetStatus((victim.id,), Status.KILLED, by=REFEREE)
        state, events = step(state, kill, steady)
        return state, {(e.who, e.cause) for e in events if isinstance(e, ev.MoraleTested)}

    left = tuple(each.id for each in state.creatures if each.status not in IN_THE_FIGHT)
    tidied = step(state, actions.Remove(left, by=REFEREE), steady)[0] if left else state
    for victim in [c for c in state.creatures if c.side == side and c.status in IN_THE_FIGHT]:
        (state, tests), (tidied, same) = (tests_on_killing(s, victim) for s in (state, tidied))
        assert tests == same


@given(st.randoms(use_true_random=True))
def test_random_play(random):
    mover, gone = Mover(random, players=(2, 3)), set()
    state = start(mover.settings(REFEREE))
    for number in range(1, MOVES + 1):
        action = mover.move(state)
        try:
            after, events = step(state, action, mover.dice)
        except RuleError:
            continue
        Change(state, action, after, events).check_all(gone)
        state = after
        if number % 20 == 0:
            check_what_is_drawn(state)
    check_that_removing_those_who_have_left_changes_no_later_test(state, random.choice(SIDES))
