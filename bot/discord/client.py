"""A client that needs no privileged intent, and lets every interaction in by one door."""

from typing import Any

import discord
from discord import Interaction, app_commands
from discord.ext import commands

from bot.discord import routing
from bot.discord.admission import Admission, report

# Mettle has no use for voice, or for warnings that it is missing.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False

_OF_A_COMMAND = {"socket_event_type", "interaction", "app_command_completion"}


class Client(commands.Bot):
    def __init__(self) -> None:
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            tree_cls=Tree,
            intents=discord.Intents(guilds=True),
            max_messages=None,
            max_ratelimit_timeout=30,
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
            allowed_contexts=app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=True
            ),
        )
        self.admission = Admission()
        self.command_ids: dict[str, int] = {}

    def dispatch(self, event_name: str, /, *args: Any, **kwargs: Any) -> None:
        # Each command raises these, and the tree has it in hand already.
        is_press = event_name == "interaction" and args[0].type in routing.PRESSES
        if is_press or event_name not in _OF_A_COMMAND:
            super().dispatch(event_name, *args, **kwargs)

    async def on_interaction(self, interaction: Interaction) -> None:
        await routing.route(interaction, self.admission)


class Tree(app_commands.CommandTree[Client]):
    async def interaction_check(self, interaction: Interaction, /) -> bool:
        return await self.client.admission.admit(interaction)

    async def on_error(
        self, interaction: Interaction, error: app_commands.AppCommandError, /
    ) -> None:
        await report(interaction, error)
