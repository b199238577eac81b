"""The referee's calls: a morale test, a cornering, or a state set by hand."""

from rules.core.values import replace
from rules.encounter import rights
from rules.encounter.actions import CallMorale, Corner, SetStatus
from rules.encounter.combat import nerve
from rules.encounter.draft import Draft
from rules.encounter.events import Note, StatusSet, who
from rules.encounter.party import calls
from rules.encounter.roster import naming
from rules.encounter.state import AT_BAY, FALLEN, IN_THE_FIGHT, Creature, Dying, Status
from rules.morale import Cause, Conditions


def call_morale(draft: Draft, action: CallMorale) -> None:
    draft.require_referee()
    testers = draft.those_who(
        draft.find(action.targets),
        lambda creature: nerve.can_test(draft.game, creature),
        "A test needs a creature in sight that has a rating, can act, and is fighting or "
        "hesitating. Not so",
    )
    called = Conditions.called(action.method or draft.state.method, action.modifier)
    nerve.run_tests(draft, testers, Cause.CALLED, called=called)


def corner(draft: Draft, action: Corner) -> None:
    draft.require_referee()
    fleeing = draft.those_who(
        draft.find(action.targets),
        lambda creature: creature.status is Status.FLEEING,
        "Only a fleeing creature can be cornered. Not fleeing",
    )
    for creature in fleeing:
        nerve.corner(draft, creature)


def _set_away(draft: Draft, found: list[Creature], *, away: bool) -> None:
    rights.require_owner(draft.state, draft.user, found)
    found = draft.those_who(found, lambda each: bool(each.player), "Has no player")
    already = "Away already" if away else "Not away"
    for each in draft.those_who(found, lambda each: each.away is not away, already):
        draft.note(Note.AWAY if away else Note.BACK, draft.put(replace(each, away=away)))
    calls.roll_for_the_away(draft)


def set_status(draft: Draft, action: SetStatus) -> None:
    status = action.status
    if status == "away" or status == "back":
        _set_away(draft, draft.find(action.targets), away=status == "away")
        return
    draft.require_referee()
    if status == "revealed":
        found = draft.find(action.targets, reach=set(Status))
        naming.reveal(draft, draft.those_who(found, lambda each: each.hidden, "Not hidden"))
        return
    if status == "stable":
        found = draft.find(action.targets)
        for each in draft.those_who(found, lambda each: each.status is Status.DOWN, "Not down"):
            draft.put(replace(each, dying=Dying(stable=True)))
            draft.note(Note.STABLE, each)
        return
    found = draft.find(action.targets, reach=IN_THE_FIGHT)
    if status == "way open":
        found = draft.those_who(found, lambda each: each.status in AT_BAY, "Not cornered")
        status = Status.FLEEING
    elif any(each.status is not Status.KILLED for each in found):
        # Raising the killed takes a call of its own, so that a slip in a list never does it.
        found = draft.living(found)
    for each in draft.those_who(found, lambda each: each.status is not status, f"Already {status}"):
        hp = 1 if each.hp == 0 and status not in FALLEN else each.hp
        nerve.set_status(draft, replace(each, hp=hp), status)
        draft.tell(StatusSet(who(each), status, secret=each.hidden))
