"""Keeps each channel's newest board current."""

import asyncio
import logging
from contextlib import suppress
from datetime import timedelta

import discord

from bot.flow import wire
from bot.flow.answers import DISCORD_FAILURES, send
from bot.flow.context import Interaction
from bot.store.database import StorageError
from bot.store.encounters import Fight
from bot.views.board import NOTICE_ROOM, board_reply
from bot.views.reply import Reply, fit

log = logging.getLogger(__name__)

# Discord rations edits to messages over an hour old.
_EDITABLE_FOR = timedelta(minutes=55)
_EDIT_SECONDS = 10


class Boards:
    def __init__(self) -> None:
        # The encounters whose boards are being edited, and whether each needs editing again.
        self._outdated: dict[str, bool] = {}

    async def post(
        self, interaction: Interaction, fight: Fight, notice: Reply | None = None
    ) -> None:
        """Post a fresh board, under a notice if there is one."""
        state, notice = fight.state, notice and fit(notice, NOTICE_ROOM)
        message = await send(interaction, board_reply(fight.id, state, fight.last_step, notice))
        if not message:
            return
        # The table has its answer. Failing to store where it is costs only a repost some day.
        with suppress(StorageError):
            # An edit leaves the message's pings and files as they are.
            kept = notice and Reply(notice.cards, notice.buttons)
            await interaction.client.store.encounters.set_board(fight, message, kept)
        if fight.state is not state:
            await self.refresh(interaction, fight)

    async def refresh(self, interaction: Interaction, fight: Fight, *, repost: bool = True) -> None:
        """Edit the board, or else post a fresh one. A burst of changes shares its edits."""
        busy = fight.id in self._outdated
        self._outdated[fight.id] = True
        if busy:
            return
        try:
            while self._outdated[fight.id]:
                self._outdated[fight.id] = False
                if not await _edit(interaction, fight) and repost:
                    await self.post(interaction, fight)
        finally:
            del self._outdated[fight.id]


async def _edit(interaction: Interaction, fight: Fight) -> bool:
    # Without Embed Links, an edit would quietly strip the board from its message.
    allowed = interaction.app_permissions
    if not fight.board or not (allowed.view_channel and allowed.embed_links):
        return False
    if interaction.created_at - discord.utils.snowflake_time(fight.board) > _EDITABLE_FOR:
        return False
    channel = interaction.client.get_partial_messageable(fight.channel)
    arguments = wire.message(board_reply(fight.id, fight.state, fight.last_step, fight.notice))
    try:
        async with asyncio.timeout(_EDIT_SECONDS):
            await channel.get_partial_message(fight.board).edit(**arguments)
    except DISCORD_FAILURES as error:
        log.info("Discord refused to edit a board: %s", error)
        return False
    return True
