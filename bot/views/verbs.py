"""What a tap can do to a creature or a unit. The panel, the board and replies all offer these."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from bot.views.reply import Button, press
from rules.encounter import actions
from rules.encounter import events as ev
from rules.encounter.state import AT_BAY, IN_THE_FIGHT, NOT_STARVED, Creature, Status, Unit

Member = Creature | Unit
Ids = tuple[str, ...]


class Verb(NamedTuple):
    label: str
    suits: Callable[[Member], bool]
    # None where something more must be asked first: an amount, or a target.
    action: Callable[[Ids, int], actions.Action] | None = None


def _creature(test: Callable[[Creature], object]) -> Callable[[Member], bool]:
    return lambda member: isinstance(member, Creature) and bool(test(member))


def _unit(test: Callable[[Unit], object]) -> Callable[[Member], bool]:
    return lambda member: isinstance(member, Unit) and member.figures > 0 and bool(test(member))


def _status(status: Status) -> Callable[[Ids, int], actions.Action]:
    return lambda ids, by: actions.SetStatus(ids, status, by=by)


_ALIVE = _creature(lambda each: each.status is not Status.KILLED)
_FLEEING = _creature(lambda each: each.status is Status.FLEEING)

VERBS = {
    "damage": Verb("Damage", _ALIVE),
    "heal": Verb("Heal", _ALIVE),
    "test": Verb(
        "Test morale",
        _creature(lambda each: each.tests_morale),
        lambda ids, by: actions.CallMorale(ids, by=by),
    ),
    "corner": Verb("Cornered", _FLEEING, lambda ids, by: actions.Corner(ids, by=by)),
    "open": Verb(
        "Way open",
        _creature(lambda each: each.status in AT_BAY),
        lambda ids, by: actions.SetStatus(ids, "way open", by=by),
    ),
    "escape": Verb("Escaped", _FLEEING, _status(Status.ESCAPED)),
    "yield": Verb(
        "Surrenders",
        _creature(lambda each: each.status in IN_THE_FIGHT and each.status is not Status.FIGHTING),
        _status(Status.SURRENDERED),
    ),
    "stand": Verb("Fights on", _FLEEING, _status(Status.CORNERED)),
    "reveal": Verb(
        "Reveal",
        _creature(lambda each: each.hidden),
        lambda ids, by: actions.SetStatus(ids, "revealed", by=by),
    ),
    "kill": Verb("Kill", _ALIVE, _status(Status.KILLED)),
    "losses": Verb("Losses", _unit(lambda each: True)),
    "check": Verb(
        "Morale check",
        _unit(lambda each: each.morale),
        lambda ids, by: actions.UnitMorale(ids, by=by),
    ),
    "starve": Verb(
        "Mark starved",
        _unit(lambda each: each.exemption == NOT_STARVED),
        lambda ids, by: actions.Hunger(ids, starved=True, by=by),
    ),
    "sortie": Verb(
        "Sortie", _unit(lambda each: not each.on_sortie), lambda ids, by: actions.Sortie(ids, by=by)
    ),
    "target": Verb("Target", _unit(lambda each: each.charge)),
    "run": Verb(
        "Let it run", _unit(lambda each: each.charge), lambda ids, by: actions.LetRun(ids, by=by)
    ),
}


def offer(fight: str, keys: Sequence[str], members: Sequence[Member]) -> list[Button]:
    """Return a button for each verb that suits. If it suits several, the button asks which."""
    buttons = []
    for key in keys:
        verb = VERBS[key]
        if suited := [each for each in members if verb.suits(each)]:
            only = suited[0] if len(suited) == 1 else None
            running = (
                key == "run" and isinstance(only, Unit) and only.charge and only.charge.let_run
            )
            label = "Rein it in" if running else verb.label
            buttons.append(Button(label, press("verb", fight, key, only.id if only else "")))
    return buttons


def follow_ups(fight: str, members: Sequence[Member], events: Sequence[ev.Event]) -> list[Button]:
    """Return the buttons for what is likely to be wanted after these events."""
    concerned: dict[str, set[str]] = {}
    for event in events:
        match event:
            case ev.MoraleTested():
                concerned.setdefault("corner", set()).update(event.names)
            case ev.StatusSet():
                concerned.setdefault("corner", set()).add(event.name)
            case ev.Cornered():
                for key in ("open",) if event.reaction else ("yield", "stand"):
                    concerned.setdefault(key, set()).add(event.name)
            case ev.Targeted():
                for key in ("target", "run"):
                    concerned.setdefault(key, set()).add(event.name)
            case ev.Noted() if event.what.endswith(NOT_STARVED) and event.name:
                concerned.setdefault("starve", set()).add(event.name)
    return [
        button
        for key, named in concerned.items()
        for button in offer(fight, [key], [each for each in members if each.name in named])
    ]
