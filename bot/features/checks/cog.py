"""/check, its card, and the panel that calls for one by taps."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from discord import app_commands

from bot.discord import routing
from bot.discord.answers import edit_pressed, send, update
from bot.discord.options import Option, matching, options, server_only
from bot.discord.reply import Reply
from bot.discord.routing import on_press, shown_as_chosen
from bot.features.checks import buttons, views
from bot.store.encounters import TrackedEncounter
from bot.table import live_board, play
from bot.table.buttons import AnswerCall, Check, ForEncounter
from bot.table.client import Cog
from bot.table.context import (
    Interaction,
    encounter_of,
    in_a_panel,
    new_key,
    refereed_encounter,
    state_here,
)
from bot.table.options import TARGET, Text
from bot.table.rolls import saved_for
from bot.table.views import story
from rules import RuleError
from rules.core.names import tidy
from rules.core.values import replace
from rules.encounter import Event, actions, campaign
from rules.encounter.events import AmountRolled, CheckCalled, Checked, HealthChanged
from rules.encounter.party import calls, own_rolls
from rules.encounter.state import Call
from rules.stats import Asked, NoRoll, find_asked, read_effect, read_harm


async def _checks(interaction: Interaction, typed: str) -> list[str]:
    state = await state_here(interaction)
    if not state or interaction.user.id not in state.referees:
        return []
    party = campaign.party_of(state)
    return matching(
        typed, (name for c in party for name in own_rolls.names_of(state.rules, c.stats))
    )


def _asked(what: str, difficulty: int | None) -> Asked:
    if not (asked := find_asked(what)):
        raise RuleError(
            f"I can't read “{tidy(what)}” as a check. These work: perception, dex save."
        )
    if difficulty is not None and asked.difficulty not in (None, difficulty):
        raise RuleError(f"That gives two DCs, {asked.difficulty} and {difficulty}. Leave one out.")
    return asked if difficulty is None else replace(asked, difficulty=difficulty)


def _card(id: str, encounter: TrackedEncounter) -> Reply | None:
    call = next((each for each in encounter.state.calls if each.id == id), None)
    return views.check_reply(encounter.id, encounter.state, call) if call else None


async def _post(
    interaction: Interaction, encounter: TrackedEncounter, call: Call, pings: tuple[int, ...] = ()
) -> None:
    card = views.check_reply(encounter.id, encounter.state, call)
    if message := await send(interaction, replace(card, pings=pings)):
        live_board.follow(encounter, message, partial(_card, call.id), card)


async def _call(
    interaction: Interaction, encounter: TrackedEncounter, action: actions.CallCheck
) -> None:
    step = await play.take(interaction, encounter, action)
    state = encounter.state
    call = calls.find(state, action.key)
    # Anyone can inspect the options of a command that is answered publicly.
    if interaction.message:
        await update(interaction, views.panel_reply(encounter.id, state, views.Chosen()))
    if step.has_secrets or (
        not interaction.message and (call.blind or call.harm or state.private_rolls)
    ):
        await send(interaction, Reply((story.card(step.events),)), private=True)
    if not any(isinstance(each, CheckCalled) and each.secret for each in step.events):
        players = (each.player for each in calls.awaited(state, call) if each.player)
        pings = tuple(each for each in dict.fromkeys(players) if each != action.by)
        await _post(interaction, encounter, call, pings)
    told = [each for each in step.events if not each.secret]
    await play.announce(
        interaction,
        encounter,
        action,
        step._replace(events=told),
        untold=(CheckCalled, AmountRolled, *_on_the_card(call, step.events)),
    )


def _on_the_card(call: Call, events: Sequence[Event]) -> tuple[type[Event], ...]:
    """The card has the rolls, and plain damage to characters. Anything more is news."""
    is_plain = not call.blind and all(
        isinstance(each, CheckCalled | AmountRolled | Checked)
        or (isinstance(each, HealthChanged) and each.is_character and each.hp)
        for each in events
    )
    return (Checked, HealthChanged) if is_plain else (Checked,)


@on_press(AnswerCall)
async def roll_pressed(interaction: Interaction, press: AnswerCall) -> None:
    encounter = await encounter_of(interaction, press.encounter)
    action = actions.Answer(press.call, press.for_everyone, by=interaction.user.id)
    step, drawn = await play.take(interaction, encounter, action), None
    call = calls.find(encounter.state, press.call)
    if in_a_panel(interaction):  # a referee's, which stays as it is
        await _post(interaction, encounter, call)
    elif interaction.message:
        # Edits by players who press at once can land in any order, so each looks again afterwards.
        while (card := views.check_reply(encounter.id, encounter.state, call)) != drawn:
            await edit_pressed(interaction, drawn := card)
            call = next((each for each in encounter.state.calls if each.id == call.id), call)
        live_board.follow(encounter, interaction.message.id, partial(_card, call.id), card)
    await play.announce(
        interaction, encounter, action, step, untold=_on_the_card(call, step.events)
    )
    state = encounter.state
    if state.nudge and action.by not in state.referees and not calls.awaited(state, call):
        await send(interaction, views.all_in_reply(state, call))  # by post, an edit goes unseen


@on_press(buttons.Results)
async def results_pressed(interaction: Interaction, press: buttons.Results) -> None:
    state = (await refereed_encounter(interaction, press.encounter)).state
    await send(interaction, views.results_reply(state, calls.find(state, press.call)), private=True)


@on_press(Check)
async def open_panel(interaction: Interaction, press: Check) -> None:
    state = (await refereed_encounter(interaction, press.encounter)).state
    await send(interaction, views.panel_reply(press.encounter, state, views.Chosen()), private=True)


def _chosen(interaction: Interaction, press: ForEncounter) -> views.Chosen:
    """Choosing a check takes the place of a save, and the other way round."""
    check, save, difficulty, who = (
        shown_as_chosen(interaction, kind)
        for kind in (buttons.What, buttons.WhichSave, buttons.HowHard, buttons.Who)
    )
    return views.Chosen(
        save if isinstance(press, buttons.WhichSave) else check or save, difficulty, who
    )


async def choice_made(interaction: Interaction, press: ForEncounter) -> None:
    state = (await refereed_encounter(interaction, press.encounter)).state
    await update(
        interaction, views.panel_reply(press.encounter, state, _chosen(interaction, press))
    )


for menu in (buttons.What, buttons.WhichSave, buttons.HowHard, buttons.Who):
    on_press(menu)(choice_made)


@on_press(buttons.Call)
async def call_pressed(interaction: Interaction, press: buttons.Call) -> None:
    encounter = await refereed_encounter(interaction, press.encounter)
    what, difficulty, who = _chosen(interaction, press)
    if not what:
        raise RuleError("Choose a check or a save first.")
    asked = _asked(what[0], int(difficulty[0]) if difficulty else None)
    action = actions.CallCheck(
        new_key(), asked, tuple(who) or None, blind=press.blind, by=interaction.user.id
    )
    with interaction.client.admission.one_tap(routing.drawing_of(interaction)):
        await _call(interaction, encounter, action)


class Checks(Cog):
    @app_commands.command()
    @server_only
    @options(
        what=Option("A check or a save: perception, open doors, dex save", _checks),
        who=TARGET._replace(description="Who rolls. Leave it out for the whole party"),
        dc="The total to reach, where they roll with a bonus",
        modifier="A number, dice, adv or dis. Positive helps",
        show="blind: only referees see the results",
        damage="To those who fail, such as 2d6 fire. A save takes half, unless it negates",
        effect="On those who fail, such as Poisoned for 1 hour",
    )
    async def check(
        self,
        interaction: Interaction,
        what: Text,
        who: Text | None = None,
        dc: app_commands.Range[int, 0, 999] | None = None,
        modifier: Text | None = None,
        show: Literal["everyone", "blind"] = "everyone",
        damage: Text | None = None,
        effect: Text | None = None,
    ) -> None:
        """Call for a check or a save. Each player rolls with one press."""
        encounter, asked = await refereed_encounter(interaction), _asked(what, dc)
        harm = read_harm(damage, saved=await saved_for(interaction, damage)) if damage else None
        if harm and (harm.lands is not NoRoll.AUTO or harm.effects or harm.riders or harm.tags):
            raise RuleError(
                "Give damage only an amount and a kind. The save and the effect have options."
            )
        action = actions.CallCheck(
            new_key(),
            asked,
            who,
            own_rolls.read_modifier(modifier),
            show == "blind",
            harm.damage if harm else None,
            read_effect(effect) if effect else None,
            by=interaction.user.id,
        )
        await _call(interaction, encounter, action)
