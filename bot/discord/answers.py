"""Answering an interaction: in time, as privately as it was meant, and somehow if Discord fails.

Who can see a command is fixed by its first response. So work that runs late is always
acknowledged privately, and a public result then follows as a message of its own.
"""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

import aiohttp
import discord
from discord import Interaction
from discord.webhook.async_ import async_context, interaction_message_response_params

from bot.discord import to_discord
from bot.discord.press import Press
from bot.discord.reply import Field, Reply, credited, reply
from rules import RuleError

log = logging.getLogger(__name__)

# Discord allows three seconds. This leaves time for one retry.
PATIENCE_SECONDS = 1.5
TOKEN_LASTS = timedelta(minutes=14)  # of the 15 for which it can edit its messages
DISCORD_FAILURES = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
_ALREADY_ANSWERED = 40060
_PRIVATE = discord.MessageFlags(ephemeral=True)


def _had_arrived(error: Exception) -> bool:
    """discord.py repeats a request that met a server error, though Discord may have taken it."""
    return isinstance(error, discord.HTTPException) and error.code == _ALREADY_ANSWERED


def _may_have_arrived(error: Exception) -> bool:
    if isinstance(error, discord.HTTPException):
        return _had_arrived(error) or error.status >= 500
    return not isinstance(error, discord.RateLimited)


class Answering:
    """How far one interaction has been answered. It acknowledges by itself if time runs short."""

    def __init__(self, interaction: Interaction) -> None:
        self._interaction = interaction
        self._timer = asyncio.get_running_loop().call_later(PATIENCE_SECONDS, self.acknowledge)
        self._acknowledging: asyncio.Task[None] | None = None
        self.begun = False  # Discord has a first response
        self.redrawn = False  # the message that was pressed
        self.placeholder = False  # a "thinking" message waits to be filled in
        # The first response is private, or was meant to be. Others must not be led back to it.
        self.in_private = bool(interaction.message and interaction.message.flags.ephemeral)
        self.secret_options = False

    def acknowledge(self) -> asyncio.Task[None]:
        """Acknowledge at once. Once the task is done, `begun` tells if Discord took it."""
        self._timer.cancel()
        self._acknowledging = asyncio.create_task(self._defer())
        return self._acknowledging

    def stop_the_clock(self) -> None:
        self._timer.cancel()

    async def ready(self) -> None:
        """Stop the clock, and wait for any acknowledgement that is on its way."""
        self._timer.cancel()
        if self._acknowledging:
            await self._acknowledging

    async def _defer(self) -> None:
        # A press is acknowledged in silence, which leaves its message free to be edited.
        thinking = self._interaction.message is None
        try:
            await self._interaction.response.defer(ephemeral=True, thinking=thinking)
        except DISCORD_FAILURES as error:
            log.warning("Discord refused an acknowledgement: %s", error)
            if not _had_arrived(error):
                return
        self.begun, self.placeholder = True, thinking
        self.in_private |= thinking


async def _answering(interaction: Interaction) -> Answering:
    answering: Answering = interaction.extras["answering"]
    await answering.ready()
    return answering


def can_post(interaction: Interaction) -> bool:
    """Tell if Mettle can send and edit messages here by itself, outside any interaction."""
    allowed = interaction.app_permissions
    in_a_thread = isinstance(interaction.channel, discord.Thread)
    may_send = allowed.send_messages_in_threads if in_a_thread else allowed.send_messages
    is_member = interaction.client.get_guild(interaction.guild_id or 0) is not None
    return (
        bool(interaction.channel_id)
        and is_member
        and may_send
        and allowed.view_channel
        and allowed.embed_links
    )


async def acknowledge(interaction: Interaction) -> None:
    """Give a first response that says nothing, unless one has been given."""
    if not (answering := await _answering(interaction)).begun:
        await answering.acknowledge()


async def conceal(interaction: Interaction) -> None:
    """Keep a command's options from the table, though all that follows is public."""
    (await _answering(interaction)).secret_options = True
    await acknowledge(interaction)


async def send(interaction: Interaction, message: Reply, *, private: bool = False) -> int | None:
    """Send a new message. Returns its id, or None if Discord gave none."""
    answering = await _answering(interaction)
    if private:
        answering.secret_options |= not answering.begun
        routes = [_respond]
    elif answering.secret_options and not answering.begun:
        # A public first response would show the options that the failed private one was to hide.
        routes = [_post]
    elif answering.in_private and can_post(interaction):
        # Others would see a response as the reply to a message that was deleted.
        if not answering.begun:
            await answering.acknowledge()
        routes = [_post, _respond]
    else:
        routes = [_respond, _post]
    for route in routes:
        try:
            sent = await route(interaction, answering, message, private)
        except DISCORD_FAILURES as error:
            log.warning("Discord refused a reply: %s", error)
        else:
            await _clear_placeholder(interaction, answering)
            return sent
    return None


async def _post(
    interaction: Interaction, answering: Answering, message: Reply, private: bool
) -> int | None:
    if not interaction.channel_id:
        return None
    channel = interaction.client.get_partial_messageable(interaction.channel_id)
    # Discord says who used a command only on its own responses.
    named = credited(message, message.cards[0].author or interaction.user.display_name)
    return (await channel.send(**to_discord.message(named))).id


async def _respond(
    interaction: Interaction, answering: Answering, message: Reply, private: bool
) -> int | None:
    if not answering.begun:
        return await _respond_first(interaction, answering, message, private)
    if answering.placeholder:
        # Until it is filled in, a follow-up would take its place and be private too.
        filling = to_discord.message(message if private else reply("Done"), editing=True)
        original = await interaction.edit_original_response(**filling)
        if private:
            answering.placeholder = False
            return original.id
    return (
        await interaction.followup.send(**to_discord.message(message), ephemeral=private, wait=True)
    ).id


async def _send_response(interaction: Interaction, message: Reply, private: bool) -> int | None:
    """Do as `response.send_message`, but without the time that it takes to read its post back."""
    params = interaction_message_response_params(
        type=discord.InteractionResponseType.channel_message.value,
        flags=_PRIVATE if private else discord.utils.MISSING,
        previous_allowed_mentions=interaction.client.allowed_mentions,
        **to_discord.message(message),
    )
    answer = await async_context.get().create_interaction_response(
        interaction.id, interaction.token, session=interaction._session, params=params
    )
    return int(answer["interaction"].get("response_message_id") or 0) or None


async def _respond_first(
    interaction: Interaction, answering: Answering, message: Reply, private: bool
) -> int | None:
    try:
        sent = await _send_response(interaction, message, private)
    except DISCORD_FAILURES as error:
        if not _may_have_arrived(error):
            raise
        try:
            original = await interaction.original_response()
        except DISCORD_FAILURES:
            if not _had_arrived(error):
                raise
            original = None
        if original and (original.flags.loading or original == interaction.message):
            # What arrived was only an acknowledgement.
            answering.begun, answering.placeholder = True, original.flags.loading
            return await _respond(interaction, answering, message, private)
        sent = original.id if original else None
    answering.begun, answering.in_private = True, private
    return sent


async def _clear_placeholder(interaction: Interaction, answering: Answering) -> None:
    if answering.placeholder:
        answering.placeholder = False
        with suppress(*DISCORD_FAILURES):
            await interaction.delete_original_response()


async def edit_pressed(interaction: Interaction, message: Reply | None) -> bool:
    """Replace the message that was pressed or, given None, take its buttons away.

    This works at any age and with no permission, if it comes before any other answer.
    """
    arguments = to_discord.message(message, editing=True) if message else {"view": None}
    return await _edit_pressed(interaction, arguments)


async def take_choice_back(interaction: Interaction) -> None:
    """If a menu was chosen from to no effect, clear it, so that the choice can be made again."""
    message, is_menu = interaction.message, "values" in (interaction.data or ())
    if message and is_menu and not (await _answering(interaction)).redrawn:
        await _edit_pressed(interaction, {"view": to_discord.same_controls(message)})


async def _edit_pressed(interaction: Interaction, arguments: dict[str, Any]) -> bool:
    answering = await _answering(interaction)
    try:
        if answering.begun:
            await interaction.edit_original_response(**arguments)
        else:
            await interaction.response.edit_message(**arguments)
    except DISCORD_FAILURES as error:
        if not _had_arrived(error):
            log.warning("Discord refused an edit: %s", error)
            return False
    answering.begun = answering.redrawn = True
    return True


async def update(interaction: Interaction, message: Reply) -> None:
    """Replace the private message whose button was pressed."""
    if not await edit_pressed(interaction, message):
        await send(interaction, message, private=True)


async def amend(interaction: Interaction, sent: int | None, message: Reply) -> None:
    """Replace the private message that `send` has just sent or, given None, the one pressed."""
    if sent is None or interaction.message is None:
        await update(interaction, message)
        return
    try:
        await interaction.followup.edit_message(sent, **to_discord.message(message, editing=True))
    except DISCORD_FAILURES as error:
        log.warning("Discord refused an edit: %s", error)


async def open_form(
    interaction: Interaction, answer: Press, title: str, fields: Sequence[Field]
) -> None:
    """Open a form, which can only be the first response."""
    answering = await _answering(interaction)
    if answering.begun:
        raise RuleError("I was too slow to open that form. Please try again.")
    try:
        await interaction.response.send_modal(to_discord.form(answer, title, fields))
    except discord.HTTPException as error:
        if not _had_arrived(error):
            raise
