"""The encounter itself: its name, its options and its referees."""

from contextlib import suppress

from rules.core import limits
from rules.core.errors import RuleError
from rules.core.names import clean_name, fold
from rules.core.values import given_or, replace
from rules.encounter import turns
from rules.encounter.actions import Configure, SetReferee
from rules.encounter.draft import Draft
from rules.encounter.events import Configured, Event, RefereeChanged, Said, Settings
from rules.encounter.state import Encounter
from rules.games import Order, game_of
from rules.stats.effects import SECONDS, Span, find_duration

DEFAULT_NAME = Encounter(()).name


def read_nudge(text: str) -> int:
    """Return the seconds in "12 hours", or 0 for "off"."""
    if fold(text) in ("off", "none", "never"):
        return 0
    with suppress(RuleError):
        if (wait := find_duration(text)) and not wait.amount.has_dice:
            seconds = wait.amount.bonus * SECONDS.get(wait.span, 0)
            if 0 < seconds <= limits.NUDGE_DAYS * SECONDS[Span.DAY]:
                return seconds
    raise RuleError(
        f"A nudge comes after 1 minute to {limits.NUDGE_DAYS} days. "
        "Write it like these: 30 minutes, 12 hours, 2 days, off."
    )


def configured(state: Encounter, action: Configure) -> Encounter:
    if action.order and action.initiative is False:
        raise RuleError("An order needs initiative, so leave out one or the other.")
    game = state.game if action.game is None else None if action.game == "none" else action.game
    # Choosing a game chooses its order too, unless another is given.
    is_new_game = game != state.game and action.game != "none"
    order = action.order or (game_of(game).order if is_new_game else None)
    keeps_initiative = state.initiative and not (is_new_game and state.game)
    return replace(
        state,
        name=state.name if action.name is None else clean_name(action.name),
        method=action.method or state.method,
        private_rolls=given_or(action.private_rolls, state.private_rolls),
        game=game,
        initiative=given_or(action.initiative, keeps_initiative or order is not None),
        order=order or (state.order if keeps_initiative or not is_new_game else Order.INDIVIDUAL),
        morale=action.morale or state.morale,
        nudge=given_or(action.nudge, state.nudge),
        auto_run=given_or(action.auto_run, state.auto_run),
    )


def start(action: Configure) -> Encounter:
    """Return a new encounter, whose referee is the one who starts it."""
    return configured(Encounter((action.by,)), action)


def configure(draft: Draft, action: Configure) -> None:
    draft.require_referee()
    if (state := configured(draft.state, action)) == draft.state:
        raise RuleError("That changes nothing. Give a new name, game or other setting.")
    draft.state, draft.game = state, state.rules
    if not state.initiative and state.up:
        turns.close_slot(draft)
        draft.state = replace(draft.state, up=None)
    draft.tell(Configured(state.name, Settings.of(state)))
    turns.roll_missing_initiative(draft)


def set_referee(draft: Draft, action: SetReferee) -> None:
    referees = draft.state.referees
    if action.remove or not action.moderator:
        draft.require_referee()
    if not action.remove:
        if action.user in referees:
            raise RuleError(f"{action.name} is already a referee.")
        if len(referees) >= limits.REFEREES:
            raise RuleError(f"An encounter can have at most {limits.REFEREES} referees.")
        referees += (action.user,)
    elif action.user not in referees:
        raise RuleError(f"{action.name} is not a referee. To make them one, leave out remove.")
    elif not (referees := tuple(each for each in referees if each != action.user)):
        raise RuleError("An encounter needs a referee. Add another first: /encounter referee.")
    draft.state = replace(draft.state, referees=referees)
    draft.tell(RefereeChanged(action.user, action.name, action.remove))


def forget(state: Encounter, user: int) -> Encounter:
    """Return the encounter with no mention of the user. Their characters stay, with no player."""
    return replace(
        state,
        referees=tuple(each for each in state.referees if each != user),
        wandering=None if state.referees == (user,) else state.wandering,
        last_fight=state.last_fight and forget(state.last_fight, user),
        done=tuple(each for each in state.done if each != user),
        idle=tuple(each for each in state.idle if each != user),
        creatures=tuple(
            replace(c, player=None, away=False) if c.player == user else c for c in state.creatures
        ),
        absent=tuple(each for each in state.absent if each.player != user),
        units=tuple(
            replace(u, commander=None, commander_name="") if u.commander == user else u
            for u in state.units
        ),
    )


def forget_in(event: Event, user: int) -> Event:
    """Return an event of the log with no mention of the user."""
    if isinstance(event, RefereeChanged) and event.user == user:
        return replace(event, user=0, name="Someone")
    return replace(event, words="") if isinstance(event, Said) else event
