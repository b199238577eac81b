"""The one filter between what happened and what the table may know of it."""

from collections.abc import Iterable

from msgspec.structs import replace

from rules.encounter.events import (
    ChargeRolled,
    Cornered,
    Event,
    HealthChanged,
    MoraleTested,
    Noted,
    UnitMoraleChecked,
)

# The field of each test that holds its dice, ratings and chances.
_WORKING = {
    MoraleTested: "judgement",
    UnitMoraleChecked: "judgement",
    Cornered: "cornering",
    ChargeRolled: "roll",
}


def has_working(event: Event) -> bool:
    field = _WORKING.get(type(event))
    return field is not None and getattr(event, field) is not None


def seal(events: Iterable[Event]) -> list[Event]:
    """Return the events as ones that only referees may know of."""
    return [replace(event, secret=True) for event in events]


def for_table(events: Iterable[Event], *, private_rolls: bool) -> list[Event]:
    """Return the events with everything that is for referees alone taken out."""
    return [_redact(event, private_rolls) for event in events if not event.secret]


def _redact(event: Event, private_rolls: bool) -> Event:
    if private_rolls and has_working(event):
        event = replace(event, **{_WORKING[type(event)]: None})
    match event:
        case MoraleTested(secret_cause=True):
            return replace(event, cause="")
        case HealthChanged(is_character=False):
            return replace(event, hp=None, max_hp=None)
        case Noted():
            return replace(event, detail="")
    return event
