"""The encounter itself: its name, its options and its referees."""

from msgspec.structs import replace

from rules.encounter.actions import Configure, SetReferee
from rules.encounter.draft import Draft
from rules.encounter.events import Noted, RefereeChanged, Topic
from rules.encounter.state import Encounter
from rules.errors import RuleError
from rules.names import clean_name

DEFAULT_NAME = "Encounter"


def _configured(state: Encounter, action: Configure) -> Encounter:
    return replace(
        state,
        name=state.name if action.name is None else clean_name(action.name),
        method=action.method or state.method,
        private_rolls=state.private_rolls if action.private_rolls is None else action.private_rolls,
        initiative=state.initiative if action.initiative is None else action.initiative,
    )


def start(action: Configure) -> Encounter:
    """Return a new encounter, whose referee is the one who starts it."""
    return _configured(Encounter(DEFAULT_NAME, (action.by,)), action)


def summary(state: Encounter) -> str:
    """Return the options in words."""
    rolls = "private" if state.private_rolls else "open"
    initiative = "on" if state.initiative else "off"
    return f"morale by {state.method}, {rolls} rolls, initiative {initiative}"


def configure(draft: Draft, action: Configure) -> None:
    draft.require_referee()
    if (state := _configured(draft.state, action)) == draft.state:
        raise RuleError("That changes nothing. Give a new name, method, rolls or initiative.")
    draft.state = state if state.initiative else replace(state, up=None)
    draft.events.append(Noted(Topic.CHANGE, f"{state.name}: {summary(state)}"))


def set_referee(draft: Draft, action: SetReferee) -> None:
    if action.remove or not action.moderator:
        draft.require_referee()
    others = tuple(each for each in draft.state.referees if each != action.user)
    if action.remove == (others == draft.state.referees):
        raise RuleError(f"{action.name} is {'not' if action.remove else 'already'} a referee.")
    if action.remove and not others:
        raise RuleError("An encounter needs a referee. Add another one first.")
    draft.set(referees=others if action.remove else (*others, action.user))
    draft.events.append(RefereeChanged(action.user, action.name, action.remove))


def forget(state: Encounter, user: int) -> Encounter:
    """Return the encounter with no mention of the user. Their characters stay, with no player."""
    return replace(
        state,
        referees=tuple(each for each in state.referees if each != user),
        creatures=tuple(
            replace(c, player=None) if c.player == user else c for c in state.creatures
        ),
        units=tuple(replace(u, commander=None) if u.commander == user else u for u in state.units),
    )
