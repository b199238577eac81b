"""Keeps each channel's newest board current."""

import asyncio
import logging
from contextlib import suppress
from datetime import timedelta

import discord
from msgspec.structs import replace

from bot.flow import wire
from bot.flow.answers import DISCORD_FAILURES, send
from bot.flow.context import Interaction
from bot.store.database import StorageError
from bot.store.encounters import Fight
from bot.views.board import board_reply
from bot.views.reply import Button, Card, Reply, fit

log = logging.getLogger(__name__)

# Discord rations edits to messages over an hour old.
_EDITABLE_FOR = timedelta(minutes=55)
_EDIT_SECONDS = 10


def _drawn(fight: Fight, notice: Card | None) -> Reply:
    return board_reply(fight.id, fight.state, fight.last_step, notice)


class Boards:
    def __init__(self) -> None:
        # The encounters whose boards are being edited, and whether each needs editing again.
        self._outdated: dict[str, bool] = {}

    async def post(
        self,
        interaction: Interaction,
        fight: Fight,
        notice: Card | None = None,
        pings: tuple[int, ...] = (),
        extra: tuple[Button, ...] = (),
    ) -> None:
        """Post a fresh board, under a notice if there is one."""
        state, board = fight.state, _drawn(fight, notice)
        board = fit(replace(board, buttons=board.buttons + extra, pings=pings))
        if not (message := await send(interaction, board)):
            return
        # The table has its answer. Failing to store where it is costs only a repost some day.
        with suppress(StorageError):
            shown = board.cards[0] if notice else None
            await interaction.client.store.encounters.set_board(fight, message, shown)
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
    arguments = wire.message(_drawn(fight, fight.notice))
    arguments.pop("files", None)  # the notice's own file stays attached
    try:
        async with asyncio.timeout(_EDIT_SECONDS):
            await channel.get_partial_message(fight.board).edit(**arguments)
    except DISCORD_FAILURES as error:
        log.info("Discord refused to edit a board: %s", error)
        return False
    return True
