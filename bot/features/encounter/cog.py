"""/encounter: starting, ending and looking after the channel's encounter."""

from functools import reduce
from typing import Literal

import discord

from bot.discord.answers import send
from bot.discord.options import options, server_group
from bot.discord.reply import Card, File, Reply, Tone, reply
from bot.discord.routing import on_press
from bot.discord.text import escape
from bot.features.encounter.jobs import write_log
from bot.store.encounters import TrackedEncounter
from bot.table import buttons, fights, live_board, live_panel
from bot.table.client import Cog
from bot.table.context import (
    Interaction,
    encounter_of,
    key_of,
    location_of,
    refereed_encounter,
    rng_of,
)
from bot.table.options import METHOD, MethodName, Text, read_upload
from bot.table.play import perform
from bot.table.views import board
from bot.table.views.words import names
from rules import RuleError
from rules.core.values import replace
from rules.encounter import actions, campaign, transfer
from rules.encounter.events import Opened
from rules.encounter.settings import forget, read_nudge
from rules.encounter.state import MoraleMode
from rules.encounter.undo import Privacy, Step
from rules.games import KEYS_BY_NAME, Order
from rules.morale import Method

Rolls = Literal["open", "private"]
GameName = Literal["H&OW", "B/X", "AD&D 2e", "5e", "none"]
MoraleName = Literal["automatic", "ask", "off"]
OrderName = Literal["individual", "sides"]

_SETTINGS = {
    "name": "What to call it",
    "game": "Sets initiative, bare morale and AC, criticals and the built-in creatures",
    "method": METHOD,
    "rolls": "private: the table sees outcomes, and only referees see dice, ratings and chances",
    "initiative": "Act in order of initiative",
    "order": "Initiative for each creature, or rolled by each side every round",
    "morale": "When a test is due: roll it, offer it to the referee, or make none",
    "nudge": "Ping whoever is awaited, once, after so long: 12 hours, 2 days, or off",
    "auto_run": "The monsters take their go as soon as it comes, without a press of Run",
}


def _configure(interaction: Interaction) -> actions.Configure:
    """Gather the settings, which /encounter start and /encounter edit share."""
    given = interaction.namespace
    return actions.Configure(
        name=given.name,
        method=Method(given.method) if given.method else None,
        private_rolls=given.rolls == "private" if given.rolls else None,
        initiative=given.initiative,
        order=Order(given.order) if given.order else None,
        game=KEYS_BY_NAME.get(given.game) or given.game,
        morale=MoraleMode(given.morale) if given.morale else None,
        nudge=read_nudge(given.nudge) if given.nudge else None,
        auto_run=given.auto_run,
        by=interaction.user.id,
    )


def _with_file(title: str, body: str, file: File) -> Reply:
    return Reply((Card(title, body, Tone.QUIET),), files=(file,))


async def _end(interaction: Interaction, encounter: TrackedEncounter) -> None:
    await interaction.client.store.encounters.end(encounter, interaction.user.id)
    fight = encounter.state.last_fight or encounter.state
    await live_board.answer_press(interaction, encounter, replacing=True)
    is_no_news = campaign.is_peaceful(fight) and not campaign.spoils(fight).xp
    summary = None if is_no_news else Reply((board.summary_card(fight),))
    await live_board.post(interaction, encounter, summary)
    await live_board.refresh_cards(interaction, encounter)
    await live_panel.refresh(interaction, encounter)


@on_press(buttons.End)
async def end_pressed(interaction: Interaction, press: buttons.End) -> None:
    await _end(interaction, await encounter_of(interaction, press.encounter))


class Encounters(Cog):
    encounter = server_group("encounter", "The fight that this channel tracks")

    @encounter.command()
    @options(**_SETTINGS, fresh="Start a new campaign, and bring nothing over")
    async def start(
        self,
        interaction: Interaction,
        name: Text | None = None,
        game: GameName | None = None,
        method: MethodName | None = None,
        rolls: Rolls | None = None,
        initiative: bool | None = None,
        order: OrderName | None = None,
        morale: MoraleName | None = None,
        nudge: Text | None = None,
        auto_run: bool | None = None,
        fresh: bool = False,
    ) -> None:
        """Start an encounter here. If you have a campaign here, its party carries on."""
        stored, user = self.bot.store.encounters, interaction.user.id
        party = None if fresh else await stored.campaign_of(interaction.channel_id, user)
        await fights.start(interaction, party, _configure(interaction))

    @encounter.command()
    async def show(self, interaction: Interaction) -> None:
        """Post the board afresh: the fight's or, between fights, the party's."""
        await live_board.post(interaction, await encounter_of(interaction))

    @encounter.command()
    async def log(self, interaction: Interaction) -> None:
        """Get the story so far as a Markdown file."""
        encounters, encounter = self.bot.store.encounters, await encounter_of(interaction)
        user, name = interaction.user.id, encounter.state.name
        referee, steps = user in encounter.state.referees, await encounters.story(encounter)
        room = interaction.filesize_limit
        file = File(*await self.bot.worker.run(user, write_log, name, steps, room, referee=referee))
        body = "It has the referees' secrets in it." if referee else ""
        await send(interaction, _with_file(f"📜 {escape(name)}", body, file), private=True)

    @encounter.command()
    @options(**_SETTINGS)
    async def edit(
        self,
        interaction: Interaction,
        name: Text | None = None,
        game: GameName | None = None,
        method: MethodName | None = None,
        rolls: Rolls | None = None,
        initiative: bool | None = None,
        order: OrderName | None = None,
        morale: MoraleName | None = None,
        nudge: Text | None = None,
        auto_run: bool | None = None,
    ) -> None:
        """Change the encounter's settings."""
        await perform(interaction, _configure(interaction))

    @encounter.command()
    @options(member="Who", remove="They stop being a referee")
    async def referee(
        self, interaction: Interaction, member: discord.User, remove: bool = False
    ) -> None:
        """Add or remove a referee. Anyone with Manage Messages can add one."""
        if member.bot:
            raise RuleError("A bot cannot be a referee.")
        moderator = interaction.permissions.manage_messages
        change = actions.SetReferee(
            member.id, member.display_name, remove, moderator, by=interaction.user.id
        )
        await perform(interaction, change)

    @encounter.command()
    async def end(self, interaction: Interaction) -> None:
        """End the encounter, with a summary."""
        await _end(interaction, await encounter_of(interaction))

    @encounter.command()
    @options(name="Which, if you have several campaigns here: its last encounter's name")
    async def resume(self, interaction: Interaction, name: Text | None = None) -> None:
        """Bring back your last ended encounter here."""
        action = actions.Resume(interaction.permissions.manage_messages, by=interaction.user.id)
        encounter = await self.bot.store.encounters.resume(
            location_of(interaction).channel, action, rng_of(interaction), key_of(interaction), name
        )
        await live_board.post(interaction, encounter)

    @encounter.command()
    async def export(self, interaction: Interaction) -> None:
        """Get the encounter as a private JSON file."""
        state = (await refereed_encounter(interaction)).state
        body = "It has the referees' secrets in it. /encounter import starts a fight from it."
        file = File("encounter.json", transfer.export(state))
        await send(interaction, _with_file(f"💾 {escape(state.name)}", body, file), private=True)

    @encounter.command(name="import")
    @options(file="A file from /encounter export")
    async def import_file(self, interaction: Interaction, file: discord.Attachment) -> None:
        """Start an encounter from an exported file, with you as its referee."""
        state = await read_upload(interaction, file, transfer.restore)
        strangers = await self.bot.store.strangers(state.people - {interaction.user.id})
        state = replace(reduce(forget, strangers, state), referees=(interaction.user.id,))
        opened = Opened(state.turn, state.game)
        first = Step(key_of(interaction), interaction.user.id, Privacy.OPEN, [opened])
        encounter = await self.bot.store.encounters.begin(
            location_of(interaction), lambda: state, first
        )
        # Answered privately first, or anyone could open the file.
        body = "You are its referee."
        if unclaimed := [c.name for c in state.creatures if c.is_character and not c.player]:
            body += (
                f"\nWith no player: {names(unclaimed)}. Give each one with /join name and player."
            )
        receipt = reply(f"💾 Imported {escape(state.name)}", body, Tone.GOOD)
        await send(interaction, receipt, private=True)
        await live_board.post(interaction, encounter)
