"""/rest and /party, and the party's buttons on the board."""

from typing import Literal

from discord import app_commands

from bot.discord import routing
from bot.discord.answers import send, update
from bot.discord.options import Option, options, server_group, server_only
from bot.discord.reply import Field, Reply, Tone, reply
from bot.discord.routing import chosen, on_press
from bot.features.party import buttons, views
from bot.store.encounters import TrackedEncounter
from bot.table import buttons as board
from bot.table import completions, fights, forms
from bot.table.client import Cog
from bot.table.context import Interaction, encounter_of, refereed_encounter
from bot.table.options import Text
from bot.table.play import perform
from rules import RuleError
from rules.core import limits
from rules.core.names import pick
from rules.encounter import actions, campaign, rights
from rules.encounter.events import Counted
from rules.encounter.state import Creature, Status
from rules.stats import read_chance, read_whole

_XP = Field("XP for the whole party", "500, or -500 to take it back")


@on_press(board.StartFight)
async def start_fight(interaction: Interaction, press: board.StartFight) -> None:
    party = await refereed_encounter(interaction, press.encounter)
    await fights.start(interaction, party, at_once=bool(campaign.foes(party.state)))


async def _offer_rests(interaction: Interaction, encounter: TrackedEncounter) -> None:
    rights.require_player(encounter.state, interaction.user.id)
    await send(interaction, views.rest_reply(encounter.id, encounter.state.rules), private=True)


@on_press(board.Rest)
async def rest_pressed(interaction: Interaction, press: board.Rest) -> None:
    await _offer_rests(interaction, await encounter_of(interaction, press.encounter))


@on_press(buttons.TakeRest)
async def rest_chosen(interaction: Interaction, press: buttons.TakeRest) -> None:
    encounter = await encounter_of(interaction, press.encounter)
    action, done = actions.Rest(press.kind, by=interaction.user.id), reply("Done", tone=Tone.QUIET)
    with interaction.client.admission.one_tap((interaction.message and interaction.message.id,)):
        await perform(interaction, action, encounter=encounter, redraw=lambda _: done)


@on_press(board.Award)
async def ask_for_xp(interaction: Interaction, press: board.Award) -> None:
    await refereed_encounter(interaction, press.encounter)
    await forms.ask(interaction, buttons.Awarded(press.encounter), "Award XP", [_XP])


@on_press(buttons.Awarded)
async def xp_given(interaction: Interaction, press: buttons.Awarded) -> None:
    action = actions.Award(
        read_whole(forms.typed(interaction)["text"], "XP"), by=interaction.user.id
    )
    await perform(interaction, action, encounter=await encounter_of(interaction, press.encounter))


def _characters(
    interaction: Interaction, encounter: TrackedEncounter, id: str = ""
) -> list[Creature]:
    """Return the presser's own, beginning with the one that has this id."""
    user = interaction.user.id
    own = [
        c
        for c in encounter.state.visible_to(user)
        if c.player == user and c.status is not Status.KILLED
    ]
    if not own or (id and all(each.id != id for each in own)):
        raise RuleError("You have no such living character here. Press Join to bring one.")
    # Each sheet's buttons lead on to the next few, so that all can be reached.
    at = next((index for index, each in enumerate(own) if each.id == id), 0)
    return own[at:] + own[:at]


def _sheet(interaction: Interaction, encounter: TrackedEncounter, id: str = "") -> Reply:
    character, *others = _characters(interaction, encounter, id)
    return views.sheet_reply(encounter.id, encounter.state, character, others)


@on_press(board.Sheet)
async def open_sheet(interaction: Interaction, press: board.Sheet) -> None:
    encounter = await encounter_of(interaction, press.encounter)
    await send(interaction, _sheet(interaction, encounter), private=True)


# A sheet follows its character from fight to fight, so these do not ask for its own encounter.
@on_press(buttons.TurnTo)
async def turn_to(interaction: Interaction, press: buttons.TurnTo) -> None:
    encounter = await encounter_of(interaction)
    await update(interaction, _sheet(interaction, encounter, press.character))


@on_press(buttons.RollChosen)
async def roll_chosen(interaction: Interaction, press: buttons.RollChosen) -> None:
    encounter = await encounter_of(interaction)
    roll = (
        f"{_characters(interaction, encounter, press.character)[0].name}: {chosen(interaction)[0]}"
    )
    await update(interaction, _sheet(interaction, encounter, press.character))
    await routing.dispatch(interaction, board.RollCheck("everyone", interaction.user.id, roll).id)


async def _from_sheet(
    interaction: Interaction, press: buttons.OnSheet, action: actions.Action
) -> None:
    """The sheet and the board show what is left, so only what is got back is news."""
    encounter = await encounter_of(interaction)
    _characters(interaction, encounter, press.character)
    await perform(
        interaction,
        action,
        encounter=encounter,
        redraw=lambda now: _sheet(interaction, now, press.character),
        untold=() if isinstance(action, actions.Count) and action.change > 0 else (Counted,),
    )


@on_press(buttons.CountChosen)
async def count_chosen(interaction: Interaction, press: buttons.CountChosen) -> None:
    counter, user = chosen(interaction)[0], interaction.user.id
    await _from_sheet(
        interaction, press, actions.Count(press.character, counter, press.change, by=user)
    )


@on_press(buttons.Light)
async def light(interaction: Interaction, press: buttons.Light) -> None:
    await _from_sheet(
        interaction, press, actions.LightTorch(press.character, by=interaction.user.id)
    )


@on_press(board.Relight)
async def relight(interaction: Interaction, press: board.Relight) -> None:
    action = actions.LightTorch(press.creature, by=interaction.user.id)
    with interaction.client.admission.one_tap(
        (interaction.message and interaction.message.id, press)
    ):
        await perform(interaction, action, encounter=await encounter_of(interaction))


@on_press(board.Count)
async def count_pressed(interaction: Interaction, press: board.Count) -> None:
    action = actions.Count(press.creature, press.counter, press.change, by=interaction.user.id)
    await perform(interaction, action, encounter=await encounter_of(interaction, press.encounter))


class Party(Cog):
    party = server_group("party", "The party, in a fight or between two")

    @app_commands.command()
    @server_only
    @options(kind="Leave it out to see what each does in this game")
    async def rest(
        self, interaction: Interaction, kind: Literal["short", "long"] | None = None
    ) -> None:
        """Rest the party, as the table's game has it."""
        if kind:
            await perform(interaction, actions.Rest(actions.RestKind(kind), by=interaction.user.id))
        else:
            await _offer_rests(interaction, await encounter_of(interaction))

    @party.command()
    @options(amount="For the whole party. A negative number takes it back")
    async def xp(
        self, interaction: Interaction, amount: app_commands.Range[int, -limits.XP, limits.XP]
    ) -> None:
        """Add to the party's running XP."""
        await perform(interaction, actions.Award(amount, by=interaction.user.id))

    @party.command()
    @options(
        table=Option("One of your tables. Leave it out to stop", completions.tables),
        chance="That monsters come: 1/6 unless you say, or such as 15%",
        every="So many turns of ten minutes: 2 unless you say",
    )
    async def wandering(
        self,
        interaction: Interaction,
        table: Text | None = None,
        chance: Text | None = None,
        every: app_commands.Range[int, 1, 1_000] | None = None,
    ) -> None:
        """Roll for wandering monsters in secret, as time passes between fights."""
        encounter, user = await refereed_encounter(interaction), interaction.user.id
        if table:
            own = await self.bot.store.tables.names(user)
            table = pick(table, {each: each for each in own}, "table of yours")
        elif chance or every:
            raise RuleError("Name the table too. To stop the monsters, give no option at all.")
        action = actions.SetWandering(table, read_chance(chance or "1/6"), every or 2, by=user)
        await perform(interaction, action, encounter=encounter)
