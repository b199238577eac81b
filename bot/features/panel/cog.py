"""Running a fight by tapping: the referee's panel, and the buttons under replies.

Every press reads the present state and checks the presser's rights afresh.
"""

from collections.abc import Mapping, Sequence

from bot.discord.answers import send, update
from bot.discord.reply import Reply, Tone, reply
from bot.discord.routing import chosen, on_press
from bot.features.panel import buttons
from bot.features.panel.buttons import PanelSelection
from bot.features.panel.views import panel_reply, prey_reply, which_reply
from bot.store.encounters import TrackedEncounter
from bot.table import live_panel, selections
from bot.table.buttons import OF_STEP, Offer, Panel
from bot.table.context import Interaction, encounter_of, new_key, refereed_encounter
from bot.table.forms import ask, typed
from bot.table.play import Redraw, perform, undo
from bot.table.rolls import saved_for
from bot.table.views.quick_actions import FORMS, TAKE_DICE, form_title
from rules.encounter import actions, quick_actions
from rules.encounter.quick_actions import QuickAction
from rules.encounter.siege import charges
from rules.encounter.state import Combatant


def _done(encounter: TrackedEncounter) -> Reply:
    return reply("Done", tone=Tone.QUIET)


def cleared(interaction: Interaction, page: int) -> Redraw:
    """A selection that stayed would be added to by the next one, unnoticed."""
    return lambda now: _panel(interaction, now, page)(())


def _drawn(page: int, selected: Sequence[str] = ()) -> live_panel.Draw:
    return lambda now: panel_reply(now.id, now.state, now.last_step, page, selected)


def _panel(interaction: Interaction, encounter: TrackedEncounter, page: int) -> selections.Draw:
    return lambda selected: live_panel.redrawn(interaction, encounter, _drawn(page, selected))


async def _act(
    interaction: Interaction,
    encounter: TrackedEncounter,
    action: QuickAction,
    targets: Sequence[Combatant],
    redraw: Redraw,
    form: Mapping[str, str] | None = None,
) -> None:
    if action is not QuickAction.TARGET:
        saved = await saved_for(interaction, form["text"] if form and action in TAKE_DICE else None)
        step = quick_actions.action_for(
            action, targets, interaction.user.id, form or {}, saved, new_key()
        )
        await perform(interaction, step, encounter=encounter, redraw=redraw)
        return
    if redraw:
        await update(interaction, redraw(encounter))
    if len(targets) > 1:
        which = which_reply(buttons.WhichPage(encounter.id, action, "", 0), targets)
        await send(interaction, which, private=True)
    else:
        await send(interaction, _prey_menu(interaction, encounter, targets[0].id, 0), private=True)


@on_press(Panel)
async def open_panel(interaction: Interaction, press: Panel) -> None:
    encounter = await refereed_encounter(interaction, press.encounter)
    if press.page.isdecimal():
        await selections.redraw(
            interaction, PanelSelection, _panel(interaction, encounter, int(press.page))
        )
    else:
        await live_panel.open_new(interaction, encounter, _drawn(0))


@on_press(PanelSelection)
async def select(interaction: Interaction, press: PanelSelection) -> None:
    await open_panel(interaction, Panel(press.encounter, str(press.page)))


@on_press(buttons.PanelNext)
async def move_on(interaction: Interaction, press: buttons.PanelNext) -> None:
    encounter = await refereed_encounter(interaction, press.encounter)
    action = actions.Next(press.moment, by=interaction.user.id)
    async with selections.acting(
        interaction, PanelSelection, _panel(interaction, encounter, press.page)
    ):
        await perform(
            interaction, action, encounter=encounter, redraw=cleared(interaction, press.page)
        )


@on_press(buttons.PanelUndo)
async def take_back(interaction: Interaction, press: buttons.PanelUndo) -> None:
    encounter = await refereed_encounter(interaction, press.encounter)
    async with selections.acting(
        interaction, PanelSelection, _panel(interaction, encounter, press.page)
    ):
        await undo(interaction, encounter, 1, press.step, redraw=cleared(interaction, press.page))


@on_press(buttons.PanelMenu)
async def action_chosen(interaction: Interaction, press: buttons.PanelMenu) -> None:
    action = QuickAction(chosen(interaction)[0])
    await act_on_selection(interaction, buttons.PanelAction(press.encounter, action, press.page))


@on_press(buttons.PanelAction)
async def act_on_selection(interaction: Interaction, press: buttons.PanelAction) -> None:
    encounter, action = await refereed_encounter(interaction, press.encounter), press.action
    ids = await selections.read(interaction, PanelSelection)
    targets = quick_actions.targets(encounter.state, interaction.user.id, action, ids)
    if action in FORMS:
        answer = buttons.PanelFormFor(press.encounter, action, press.page, " ".join(ids))
        await ask(interaction, answer, form_title(action, targets), FORMS[action])
        return
    async with selections.acting(
        interaction, PanelSelection, _panel(interaction, encounter, press.page)
    ):
        await _act(interaction, encounter, action, targets, cleared(interaction, press.page))


@on_press(buttons.PanelFormFor)
async def form_filled(interaction: Interaction, press: buttons.PanelFormFor) -> None:
    encounter, action = await refereed_encounter(interaction, press.encounter), press.action
    ids, form = press.targets.split(), typed(interaction)
    targets = quick_actions.targets(encounter.state, interaction.user.id, action, ids)
    await _act(interaction, encounter, action, targets, cleared(interaction, press.page), form)


@on_press(buttons.PanelForm)
async def old_form_filled(interaction: Interaction, press: buttons.PanelForm) -> None:
    ids = " ".join(await selections.read(interaction, PanelSelection))
    await form_filled(
        interaction, buttons.PanelFormFor(press.encounter, press.action, press.page, ids)
    )


async def _in_scope(
    interaction: Interaction, encounter: TrackedEncounter, press: Offer
) -> list[Combatant]:
    ids = {press.scope} if press.scope else None
    if press.scope.startswith(OF_STEP):
        key = press.scope.removeprefix(OF_STEP)
        step = await interaction.client.store.encounters.find_step(encounter, key)
        ids = quick_actions.likely_after(step.events)[press.action]
    return quick_actions.targets(encounter.state, interaction.user.id, press.action, ids)


@on_press(Offer)
async def offer_taken(interaction: Interaction, press: Offer) -> None:
    encounter = await encounter_of(interaction, press.encounter)
    targets = await _in_scope(interaction, encounter, press)
    is_the_last = press.action is QuickAction.CORNER and press.scope and not targets[1:]
    if press.scope == targets[0].id or is_the_last:
        await _act(interaction, encounter, press.action, targets, None)
    else:
        first_page = buttons.WhichPage(press.encounter, press.action, press.scope, 0)
        await send(interaction, which_reply(first_page, targets), private=True)


@on_press(buttons.WhichPage)
async def turn_which_page(interaction: Interaction, press: buttons.WhichPage) -> None:
    targets = await _in_scope(interaction, await encounter_of(interaction, press.encounter), press)
    await update(interaction, which_reply(press, targets))


@on_press(buttons.WhichChosen)
async def which_chosen(interaction: Interaction, press: buttons.WhichChosen) -> None:
    encounter, user = await encounter_of(interaction, press.encounter), interaction.user.id
    if press.everyone:
        targets = await _in_scope(interaction, encounter, press)
    else:
        targets = quick_actions.targets(encounter.state, user, press.action, chosen(interaction))
    await _act(interaction, encounter, press.action, targets, _done)


def _prey_menu(
    interaction: Interaction, encounter: TrackedEncounter, hunter_id: str, page: int
) -> Reply:
    quick_actions.targets(encounter.state, interaction.user.id, QuickAction.TARGET, [hunter_id])
    return prey_reply(encounter.id, *charges.hunter_and_prey(encounter.state, hunter_id), page)


@on_press(buttons.PreyPage)
async def turn_prey_page(interaction: Interaction, press: buttons.PreyPage) -> None:
    encounter = await encounter_of(interaction, press.encounter)
    await update(interaction, _prey_menu(interaction, encounter, press.hunter, press.page))


@on_press(buttons.PreyChosen)
async def prey_chosen(interaction: Interaction, press: buttons.PreyChosen) -> None:
    encounter = await encounter_of(interaction, press.encounter)
    action = actions.EditUnit((press.hunter,), prey=chosen(interaction), by=interaction.user.id)
    await perform(interaction, action, encounter=encounter, redraw=_done)
