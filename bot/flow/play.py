"""Takes a step in the channel's encounter, and tells each person what they may know of it."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from bot.flow.answers import send, update
from bot.flow.context import Interaction, fight_of, key_of, rng_of
from bot.flow.presses import on_press
from bot.flow.showing import Show, present
from bot.store.encounters import Fight
from bot.store.history import Step
from bot.views import board, story, verbs
from bot.views.reply import Button, Card, Reply, press
from rules.encounter import Event, actions, rights
from rules.encounter.secrecy import has_working

# Their options are secret, and anyone can inspect those of a command that is answered publicly.
_SECRET = (actions.Add, actions.Edit, actions.AddUnit, actions.EditUnit)
_MOVES_ON = (actions.Next, actions.Advance)


async def perform(
    interaction: Interaction,
    action: actions.Action,
    *,
    fight: Fight | None = None,
    show: Show = "everyone",
    redraw: Callable[[Fight], Reply] | None = None,
) -> None:
    """Take and announce a step. `redraw` replaces the private message that was pressed."""
    fight = fight or fight_of(interaction)
    step = await interaction.client.store.encounters.apply(
        fight, action, rng_of(interaction), key_of(interaction), private=show != "everyone"
    )
    if redraw:
        await update(interaction, redraw(fight))
    public = step.seen_by(referee=False)
    if show != "everyone" and not _has_secrets(step):
        await present(interaction, _told(fight, step.events), show)
    else:
        secret_options = isinstance(action, _SECRET) and not interaction.message
        await _tell_actor(interaction, fight, step, always=secret_options)
        if isinstance(action, _MOVES_ON):
            notice = board.with_reminders(_card(interaction, public), fight.state)
            pings = board.must_act(fight.state, action.by)
            await interaction.client.boards.post(
                interaction, fight, notice, pings, _working(fight, step)
            )
            return
        if public and show == "everyone":
            told = _told(fight, public, _card(interaction, public))
            await send(interaction, replace(told, buttons=told.buttons + _working(fight, step)))
    await interaction.client.boards.refresh(interaction, fight, repost=bool(public))


def _has_secrets(step: Step) -> bool:
    return any(event.secret for event in step.events)


def _hides_dice(step: Step) -> bool:
    return step.private and any(map(has_working, step.events))


def _card(interaction: Interaction, events: Sequence[Event]) -> Card:
    """Tell a step. Discord names who used a command, but not who pressed a button."""
    card = story.card(events)
    return replace(card, author=interaction.user.display_name) if interaction.message else card


def _told(fight: Fight, events: Sequence[Event], card: Card | None = None) -> Reply:
    buttons = verbs.follow_ups(fight.id, fight.state.members, events)
    return Reply((card or story.card(events),), tuple(buttons))


def _working(fight: Fight, step: Step) -> tuple[Button, ...]:
    return (Button("Dice", press("working", fight.id, step.key)),) if _hides_dice(step) else ()


async def _tell_actor(interaction: Interaction, fight: Fight, step: Step, *, always: bool) -> None:
    """Answer privately first, if the command was secret or there is more for a referee to know."""
    referee = step.user in fight.state.referees
    if always or (referee and (_has_secrets(step) or _hides_dice(step))):
        await send(interaction, _told(fight, step.seen_by(referee=referee)), private=True)


@on_press("working")
async def show_working(interaction: Interaction, id: str, key: str) -> None:
    fight = fight_of(interaction, id)
    rights.require_referee(fight.state, interaction.user.id)
    step = await interaction.client.store.encounters.find_step(fight, key)
    await send(interaction, Reply((story.card(step.events),)), private=True)


async def undo(interaction: Interaction, fight: Fight, count: int, key: str | None = None) -> None:
    user = interaction.user
    referee = user.id in fight.state.referees
    steps = await interaction.client.store.encounters.undo(fight, user.id, count, key)
    if referee and any(map(_has_secrets, steps)):
        await send(interaction, Reply((story.undo_card([s.events for s in steps]),)), private=True)
    public = [step.seen_by(referee=False) for step in steps]
    if any(public):
        notice = replace(story.undo_card(public), author=user.display_name)
        await interaction.client.boards.post(interaction, fight, notice)
    else:
        await interaction.client.boards.refresh(interaction, fight, repost=False)
