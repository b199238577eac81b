"""Run, and the private panel in which its plan is changed."""

from collections.abc import Sequence

from bot.discord.answers import send
from bot.discord.routing import chosen, on_press
from bot.features.panel import buttons
from bot.features.panel.cog import cleared
from bot.features.panel.views import NOTHING, plan_reply
from bot.table import selections
from bot.table.buttons import AutoRun, OpenPlan, Run, StandIn
from bot.table.context import Interaction, in_a_panel, keep_for_button, new_key, refereed_encounter
from bot.table.play import perform
from rules.core.values import replace
from rules.encounter import actions, order, plans
from rules.encounter.actions import Order


async def _changes(interaction: Interaction, token: str) -> tuple[Order, ...]:
    kept = interaction.client.store.button_data
    return await kept.get(token, tuple[Order, ...]) if token else ()


@on_press(Run)
async def run(interaction: Interaction, press: Run) -> None:
    encounter = await refereed_encounter(interaction, press.encounter)
    changes = await _changes(interaction, press.changes)
    action = actions.Run(
        new_key(), press.moment, changes, onward=press.onward, by=interaction.user.id
    )
    redraw = cleared(interaction, 0) if in_a_panel(interaction) else None
    await perform(interaction, action, encounter=encounter, redraw=redraw)


@on_press(AutoRun)
async def set_auto_run(interaction: Interaction, press: AutoRun) -> None:
    encounter = await refereed_encounter(interaction, press.encounter)
    redraw = cleared(interaction, 0) if in_a_panel(interaction) else None
    action = actions.Configure(auto_run=press.on, by=interaction.user.id)
    await perform(interaction, action, encounter=encounter, redraw=redraw)


@on_press(StandIn)
async def stand_in(interaction: Interaction, press: StandIn) -> None:
    encounter = await refereed_encounter(interaction, press.encounter)
    ids = tuple(each.id for own in order.yet_to_act(encounter.state).values() for each in own)
    idle = tuple(map(Order, ids)) if press.skips else ()
    action = actions.Run(new_key(), press.moment, idle, ids, press.onward, by=interaction.user.id)
    await perform(interaction, action, encounter=encounter)


@on_press(OpenPlan)
async def open_plan(interaction: Interaction, press: OpenPlan) -> None:
    state = (await refereed_encounter(interaction, press.encounter)).state
    at = buttons.Plan(press.encounter, order.moment(state))
    await send(interaction, plan_reply(at, state, plans.orders(state, at.moment)), private=True)


@on_press(buttons.Plan)
async def change_plan(interaction: Interaction, press: buttons.Plan) -> None:
    state = (await refereed_encounter(interaction, press.encounter)).state
    at = buttons.Plan(press.encounter, press.moment, press.changes, press.page)
    changes = await _changes(interaction, at.changes)
    orders = plans.orders(state, at.moment, changes)
    if isinstance(press, buttons.PlanUsing | buttons.PlanTargets):
        ids = await selections.read(interaction, buttons.PlanWho)
        theirs = [each for each in orders if each.attacker in ids or not orders[1:]]
        values: Sequence[str] = chosen(interaction)
        if isinstance(press, buttons.PlanUsing):
            changes += plans.with_action(state, theirs, "" if NOTHING in values else values[0][1:])
        else:
            changes += plans.with_targets(state, theirs, values)
        changes = tuple({each.attacker: each for each in changes}.values())
        at = replace(at, changes=await keep_for_button(interaction, changes))
        orders = plans.orders(state, at.moment, changes)
    await selections.redraw(
        interaction, buttons.PlanWho, lambda selected: plan_reply(at, state, orders, selected)
    )


for _kind in (buttons.PlanWho, buttons.PlanUsing, buttons.PlanTargets):
    on_press(_kind)(change_plan)
