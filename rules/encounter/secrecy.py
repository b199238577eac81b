"""The one filter between what happened and what the table may know of it."""

from collections.abc import Iterable
from typing import assert_never

from rules.checks import Roll, modified, net_edge
from rules.core.values import replace
from rules.encounter import events as ev
from rules.encounter.events import Event
from rules.morale import Test
from rules.stats import Verb


def has_working(event: Event) -> bool:
    """Tell if the event has dice, ratings, difficulties or chances that private rolls hide."""
    return _without_working(event) is not event


def _without_working(event: Event) -> Event | None:
    match event:
        case ev.MoraleTested() if event.test:
            return _untested(event)
        case ev.UnitMoraleChecked() if event.test:
            return replace(event, test=None)
        case ev.Attacked(by_character=False) if event.roll or event.damage:
            return replace(event, roll=_only_modifiers(event.roll), damage=[], ac=None)
        case ev.AmountRolled(by_monster=True):
            return None
        case ev.Used(by_character=False, save=save) if save:
            return replace(event, save=replace(save, difficulty=None))
        case ev.EffectBegan(by_monster=True, save=save, does=does):
            if does and any(each.verb is Verb.TAKES for each in does):
                event = replace(event, does=None)
            return replace(event, save=replace(save, difficulty=None)) if save else event
        case ev.Saved(by_monster=True, roll=roll) if event.save.difficulty is not None:
            roll = roll and replace(roll, needed=None)
            return replace(event, save=replace(event.save, difficulty=None), roll=roll)
        case ev.CheckCalled() if event.asked.difficulty is not None:
            return replace(event, asked=replace(event.asked, difficulty=None))
        case ev.Checked(asked, attempt) if asked.difficulty is not None:
            attempt = replace(attempt, roll=attempt.roll and replace(attempt.roll, needed=None))
            return replace(event, asked=replace(asked, difficulty=None), attempt=attempt)
        case ev.Cornered() if event.cornering:
            return replace(event, cornering=None)
        case ev.ChargeRolled() if event.roll:
            return replace(event, roll=None)
    return event


def for_table(events: Iterable[Event], *, private_rolls: bool) -> list[Event]:
    """Return the events with everything that is for referees alone taken out."""
    public = [_redact(event) for event in events if not event.secret]
    return list(filter(None, map(_without_working, public))) if private_rolls else public


def _only_modifiers(roll: Roll | None) -> Roll | None:
    seen = tuple(each for each in roll.modifiers if not each.hidden) if roll else ()
    return Roll(None, modifiers=seen) if seen else None


def _unaffected(roll: Roll | None) -> Roll | None:
    """Return a roll as it would be without its hidden effects, with no number that belies it."""
    if not roll or roll.total is None or not any(each.hidden for each in roll.modifiers):
        return roll
    undoing = [replace(each, points=-each.points) for each in roll.modifiers if each.hidden]
    total, needed = modified(roll.total, roll.needed, roll.rolls_under, undoing)
    seen = tuple(each for each in roll.modifiers if not each.hidden)
    dropped = roll.dropped if net_edge(seen) == net_edge(roll.modifiers) else None
    plain = replace(roll, total=total, needed=needed, modifiers=seen, dropped=dropped)
    return plain if plain.passed == roll.passed else replace(plain, needed=None)


def _untested(event: ev.MoraleTested) -> ev.MoraleTested:
    """Take out the dice and the rating. What an effect in sight did to them is no secret."""
    modifiers = event.test.modifiers if event.test and event.test.faces else ()
    seen = tuple(each for each in modifiers if each.name and not each.hidden)
    return replace(event, test=None, rolls=(), modifiers=seen)


def _unaffected_test(test: Test | None) -> Test | None:
    if not test or test.rating.rule.save:  # which is as secret as any other save of a monster's
        return None
    if not any(each.hidden for each in test.modifiers):
        return test
    plain = replace(test, modifiers=tuple(each for each in test.modifiers if not each.hidden))
    is_same = plain.row == test.row if test.by_chart else plain.roll.passed == test.roll.passed
    return plain if is_same else None


def _redact(event: Event) -> Event:
    """Every kind of event is listed, so that a new one cannot reach the table unconsidered."""
    match event:
        case ev.MoraleTested():
            test, cause = _unaffected_test(event.test), None if event.secret_cause else event.cause
            return replace(event if test else _untested(event), cause=cause, test=test)
        case ev.MoraleDue():
            return replace(event, cause=None, times=1) if event.secret_cause else event
        case ev.UnitMoraleChecked():
            return replace(event, test=_unaffected_test(event.test))
        case ev.HealthChanged(is_character=False):
            # What a healing comes to depends on what was missing.
            amount = None if event.healed else event.amount
            return replace(event, hp=None, max_hp=None, amount=amount, absorbed=0)
        case ev.TemporaryHp(is_character=False):
            return replace(event, amount=None, kept=False)
        case ev.Attacked():
            roll = _unaffected(event.roll)
            if roll and event.against_secret_ac:
                roll = replace(roll, needed=None)
            ac = event.ac if roll and roll.needed is not None else None
            return replace(
                event, roll=roll, ac=ac, damage=[] if event.secret_damage else event.damage
            )
        case ev.Saved():
            roll = _unaffected(event.roll) if event.is_character else _only_modifiers(event.roll)
            return replace(event, roll=roll)
        case ev.DeathSaved():
            return replace(event, roll=_unaffected(event.roll))
        case ev.Checked(attempt=attempt):
            seen = _unaffected if attempt.is_character else _only_modifiers
            return replace(event, attempt=replace(attempt, roll=seen(attempt.roll)))
        case ev.WanderingSet() | ev.WanderingRolled():
            raise ValueError("Wandering monsters must be secret")
        case ev.FightEnded() | ev.FightResumed() | ev.TimePassed() | ev.Rested() | ev.Counted():
            return event
        case ev.CheckCalled(blind=True):
            return replace(event, asked=replace(event.asked, difficulty=None))
        case ev.Awarded() | ev.CheckCalled():
            return event
        case ev.Noted(note=ev.Note.MAY_BE_SPARED):
            return replace(event, note=ev.Note.HAS_A_LIMIT, value="")
        case ev.AttackOrdered():
            return ev.AttackOrdered()
        case ev.Transcribed():
            return replace(event, detail="")
        case ev.AimedAtHidden() | ev.Described() | ev.Eligibility():
            raise ValueError(f"{type(event).__name__} must be secret")
        case ev.HealthChanged() | ev.TemporaryHp() | ev.HeldBack() | ev.Used() | ev.Spent():
            return event
        case ev.Noted() | ev.Configured() | ev.RefereeChanged() | ev.TurnBegan() | ev.SlotBegan():
            return event
        case ev.Joined() | ev.StatsSet() | ev.HpSet() | ev.StatusSet() | ev.EffectBegan():
            return event
        case ev.AmountRolled() | ev.Cornered() | ev.ChargeRolled() | ev.Recharged() | ev.Revised():
            return event
        case ev.Exempted() | ev.DaysPassed() | ev.HungerSet() | ev.FiguresLost() | ev.Targeted():
            return event
        case ev.Opened() | ev.Continued() | ev.CameOver() | ev.SidesRolled() | ev.FinishedActing():
            return event
        case ev.UnitChanged() | ev.Moved() | ev.Said():
            return event
        case _:
            assert_never(event)
