"""Takes a step in the channel's encounter, and tells each person what they may know of it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import accumulate

from bot.discord import routing
from bot.discord.answers import acknowledge, conceal, send, update
from bot.discord.reply import Button, Card, Reply, Tone, reply
from bot.discord.routing import on_press
from bot.store.database import StorageError
from bot.store.encounters import TrackedEncounter
from bot.table import buttons, live_board, live_panel
from bot.table.buttons import Show
from bot.table.context import Interaction, encounter_of, key_of, new_key, refereed_encounter, rng_of
from bot.table.views import story
from bot.table.views.news import GO_PASSES, follow_ups, news_reply
from bot.table.visibility import present
from rules import RuleError
from rules.core.values import replace
from rules.encounter import Encounter, Event, actions, campaign, order, unattended
from rules.encounter.events import (
    AimedAtHidden,
    AttackOrdered,
    Described,
    FightEnded,
    FinishedActing,
    HealthChanged,
    Joined,
    Noted,
    TurnBegan,
    UnitChanged,
    WanderingRolled,
    only_explains,
)
from rules.encounter.secrecy import for_table, has_working
from rules.encounter.undo import Privacy, Step

Redraw = Callable[[TrackedEncounter], Reply] | None

_GO_ENDS = (*GO_PASSES, FinishedActing)
# These leave a go still to be taken, so their news carries its controls.
_HAND_ON = (actions.Run, actions.Revise, actions.Done, actions.Add, actions.Corner)
# These are told on the message whose button was pressed, while that is the newest.
_FOLLOW_UPS = (actions.Revise, actions.Count, actions.LightTorch)
_MOST_SEQUELS = 5  # one message has room for their cards
_TAKEN_BACK = reply("↩️ That was taken back", tone=Tone.QUIET)
_UNDO_BYTES = 12_000  # of stored steps that a notice tells: far more than a message has room for


async def perform(
    interaction: Interaction,
    action: actions.Action,
    *,
    encounter: TrackedEncounter | None = None,
    show: Show = "everyone",
    redraw: Redraw = None,
    untold: tuple[type[Event], ...] = (),
) -> Step:
    """Take and announce a step. `redraw` replaces the private message that was pressed."""
    encounter = encounter or await encounter_of(interaction)
    before = encounter.state
    step = await take(interaction, encounter, action, sealed=show != "everyone")
    sequels = await _play_on(interaction, encounter, action, step, before)
    if redraw:
        await update(interaction, redraw(encounter))
    await announce(interaction, encounter, action, step, show=show, untold=untold, sequels=sequels)
    await _roll_wanderers(interaction, step)
    return step


async def take(
    interaction: Interaction,
    encounter: TrackedEncounter,
    action: actions.Action,
    *,
    sealed: bool = False,
) -> Step:
    return await interaction.client.store.encounters.apply(
        encounter, action, rng_of(interaction), key_of(interaction), sealed=sealed
    )


async def _play_on(
    interaction: Interaction,
    encounter: TrackedEncounter,
    action: actions.Action,
    step: Step,
    before: Encounter,
) -> list[Step]:
    """Play the goes that wait for nobody. Each is a step, so that it can be undone by itself."""
    sequels: list[Step] = []
    stored, rng = interaction.client.store.encounters, rng_of(interaction)
    # Whatever goes wrong with these leaves the go to the referee, and the first step stands.
    with suppress(RuleError, StorageError):
        while len(sequels) < _MOST_SEQUELS and (
            sequel := unattended.sequel(before, action, step.events, encounter.state, new_key())
        ):
            key = f"{step.key}.{len(sequels)}"
            sequels.append(await stored.apply(encounter, sequel, rng, key))
    return sequels


async def _roll_wanderers(interaction: Interaction, step: Step) -> None:
    """Show the referee who comes, as if they had rolled on the table in private."""
    for event in step.events:
        if isinstance(event, WanderingRolled) and event.roll.passed:
            if not await interaction.client.store.tables.get(step.user, event.table):
                raise RuleError(
                    f"You have no table called “{event.table}”, so choose who comes. "
                    "Use /add now, and /party wandering for another table."
                )
            await routing.dispatch(interaction, buttons.RollOwn("me", step.user, event.table).id)


async def announce(
    interaction: Interaction,
    encounter: TrackedEncounter,
    action: actions.Action,
    step: Step,
    *,
    show: Show = "everyone",
    untold: tuple[type[Event], ...] = (),
    sequels: Sequence[Step] = (),
) -> None:
    """Tell of a step, but for the kinds of event that the caller has shown in its own way."""
    has_hurt = any(isinstance(each, HealthChanged) and not each.secret for each in step.events)
    step = step._replace(events=[each for each in step.events if not isinstance(each, untold)])
    steps, is_private = (step, *sequels), encounter.state.private_rolls
    public = for_table((e for each in steps for e in each.events), private_rolls=is_private)
    kinds, is_news = set(map(type, public)), not all(map(only_explains, public))
    is_quiet = kinds == {FinishedActing} and bool(order.awaited(encounter.state))
    # So does one's place among a party that is gathering.
    is_quiet |= (
        Joined in kinds
        and kinds <= {Joined, Noted}
        and interaction.message is not None
        and not campaign.foes(encounter.state)
        and live_board.is_in_reach(interaction, encounter)
    )
    ends_a_go = isinstance(action, _HAND_ON) or not kinds.isdisjoint(_GO_ENDS)
    hands_on = ends_a_go and is_news and not is_quiet
    news = None
    if show == "everyone" and is_news and not is_quiet:
        news = _news(interaction, encounter, steps, hands_on=hands_on)
    # The blows of those who share a go gather on one message, until someone must be pinged.
    gathers = isinstance(action, _FOLLOW_UPS) or (
        FinishedActing in kinds
        and kinds.isdisjoint(GO_PASSES)
        and live_board.is_in_reach(interaction, encounter)
    )
    if (
        news
        and gathers
        and not sequels
        and await live_board.add_to_pressed(interaction, encounter, news)
    ):
        news, hands_on = None, False
    afresh = hands_on and (TurnBegan in kinds or not live_board.is_in_reach(interaction, encounter))
    afresh |= bool(news) and live_board.is_too_old(interaction, encounter.board)
    await live_board.answer_press(interaction, encounter, replacing=afresh)
    if is_quiet:  # the board shows who is awaited
        await _tell_quietly(interaction, step)
    elif show == "everyone" and step.events:
        secret_options = _has_secret_options(action, step) and not interaction.message
        await _tell_actor(interaction, encounter, step, always=secret_options)
        for each in sequels:
            await _tell_actor(interaction, encounter, each, always=False)
        if news:
            tell = live_board.ping if hands_on else live_board.tell
            await (live_board.post if afresh else tell)(interaction, encounter, news)
    else:
        # What is sealed can be revealed later, so it must hold nothing about the hidden.
        if step.has_secrets:
            await _tell_actor(interaction, encounter, step, always=True)
        if shown := for_table(step.events, private_rolls=False):
            await present(interaction, Reply((story.card(shown),)), show, step=step.key)
    if not afresh:
        await live_board.refresh(interaction, encounter, repost=bool(public) or has_hurt)
    await live_board.refresh_cards(interaction, encounter)
    await live_panel.refresh(interaction, encounter)


def _news(
    interaction: Interaction, encounter: TrackedEncounter, steps: Sequence[Step], *, hands_on: bool
) -> Reply:
    # Discord names who used a command, but not who pressed a button.
    state, author = encounter.state, interaction.user.display_name * bool(interaction.message)
    told = news_reply(encounter.id, state, steps, author, hands_on=hands_on)
    if not hands_on and not interaction.message and _has_had_their_go(state, steps[-1]):
        done = Button("Done", buttons.Done(encounter.id, order.moment(state)).id)
        return replace(told, buttons=(*told.buttons, done))
    return told


def _has_had_their_go(state: Encounter, step: Step) -> bool:
    has_acted = any(isinstance(each, AttackOrdered) for each in step.events)
    return has_acted and state.initiative and step.user in order.yet_to_act(state)


def _has_secret_options(action: actions.Action, step: Step) -> bool:
    """Anyone can inspect the options of a command that is answered publicly."""
    if isinstance(action, actions.Edit | actions.EditUnit):
        return step.has_secrets
    return isinstance(action, actions.AddUnit) or any(isinstance(e, Described) for e in step.events)


async def _tell_quietly(interaction: Interaction, step: Step) -> None:
    if not interaction.message or not isinstance(step.events[0], FinishedActing):
        await send(interaction, Reply((story.card(step.seen_by(referee=False)),)), private=True)
    else:
        await acknowledge(interaction)


async def _tell_actor(
    interaction: Interaction, encounter: TrackedEncounter, step: Step, *, always: bool
) -> None:
    """Answer privately first, if the command was secret or there is more for a referee to know."""
    referee = step.user in encounter.state.referees
    more = any(each.secret and not isinstance(each, AimedAtHidden) for each in step.events)
    if always or (referee and (more or step.hides_dice)):
        events = step.seen_by(referee=referee)
        if any(each.secret and isinstance(each, UnitChanged) for each in events):
            events = [each for each in events if each.secret or has_working(each)]
        offered = follow_ups(encounter.id, encounter.state, step, events, referee=referee)
        await send(interaction, Reply((story.card(events),), offered), private=True)
    elif referee and step.has_secrets and not interaction.message:
        await conceal(interaction)


@on_press(buttons.ShowDice)
async def show_working(interaction: Interaction, press: buttons.ShowDice) -> None:
    encounter = await refereed_encounter(interaction, press.encounter)
    step = await interaction.client.store.encounters.find_step(encounter, press.step)
    await send(interaction, Reply((story.card(step.events),)), private=True)


async def _call_off(interaction: Interaction, fight: TrackedEncounter, redraw: Redraw) -> bool:
    """Go back to the party from a fight that has only just started. Tell if there was one."""
    stored, user = interaction.client.store.encounters, interaction.user
    if fight.steps > 1:
        return False
    (start,) = await stored.story(fight)
    if not (between := await stored.call_off(fight, user.id)):
        return False
    notice = Card("↩️ Took back the start of the fight", tone=Tone.QUIET, author=user.display_name)
    if between.last_step == start.key:  # Add to fight did both
        (added,) = await stored.undo(between, user.id, 1, start.key)
        notice = replace(
            notice, body="\n".join(story.lines(added.unpacked().seen_by(referee=False)))
        )
    if redraw:
        await update(interaction, redraw(between))
    await live_board.post(interaction, between, Reply((notice,)))
    await live_board.retire(interaction, fight)
    return True


async def undo(
    interaction: Interaction,
    encounter: TrackedEncounter,
    count: int,
    key: str | None = None,
    *,
    redraw: Redraw = None,
) -> None:
    user = interaction.user
    referee = user.id in encounter.state.referees
    if count == 1 and not key and await _call_off(interaction, encounter, redraw):
        return
    packed = await interaction.client.store.encounters.undo(encounter, user.id, count, key)
    if redraw:
        await update(interaction, redraw(encounter))
    sizes = accumulate(len(each.events) for each in packed)
    steps = [
        each.unpacked()
        for each, size in zip(packed, sizes, strict=True)
        if size <= _UNDO_BYTES or each is packed[0]
    ]
    public = [step.seen_by(referee=False) for step in steps]
    and_earlier = len(steps) < len(packed)
    is_news = any(public) or and_earlier
    afresh = is_news and not live_board.is_in_reach(interaction, encounter)
    # The old board is headed by the summary of a fight that has not ended after all.
    afresh |= any(isinstance(each, FightEnded) for events in public for each in events)
    await live_board.answer_press(interaction, encounter, replacing=afresh)
    if referee and any(step.has_secrets or step.privacy is Privacy.SEALED for step in steps):
        whole = story.undo_card([step.events for step in steps], and_earlier=and_earlier)
        await send(interaction, Reply((whole,)), private=True)
    if is_news:
        notice = replace(story.undo_card(public, and_earlier=and_earlier), author=user.display_name)
        tell = live_board.post if afresh else live_board.ping
        await tell(interaction, encounter, Reply((notice,)))
    if not afresh:
        await live_board.refresh(interaction, encounter, repost=is_news)
    await live_board.refresh_cards(interaction, encounter, _TAKEN_BACK)
    await live_panel.refresh(interaction, encounter)
