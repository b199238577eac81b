"""Keeps one live board in each channel. When a new one is posted, the old shrinks to its notice.

Between boards, the newest ping has the controls of the go too, and the one before loses them.
"""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

import discord
import msgspec

from bot.discord import to_discord
from bot.discord.answers import (
    acknowledge,
    can_post,
    edit_pressed,
    send,
)
from bot.discord.reply import LAST_ROW, MESSAGE_ROOM, MOST_CARDS, ROW, File, Reply, fit
from bot.discord.routing import pressed_id
from bot.store.database import StorageError
from bot.store.encounters import TrackedEncounter
from bot.table.buttons import Count, Revise
from bot.table.context import Interaction
from bot.table.delivery import FollowedCard, Ping, advise, change_message, delivery_of, edit_message
from bot.table.live_map import Maps
from bot.table.views import access, board
from bot.table.views.attack_buttons import without_spent
from bot.table.views.board import go
from bot.table.views.map import tokens_of
from rules.core.values import replace
from rules.encounter import Encounter

# Discord rations edits to messages over an hour old.
_EDITABLE_FOR = timedelta(minutes=55)
_IN_REACH = 10  # messages of Mettle's own below a board

_MOST_CARDS_FOLLOWED = 10


def _notice(encounter: TrackedEncounter) -> Reply | None:
    return msgspec.json.decode(encounter.notice, type=Reply) if encounter.notice else None


def _live(encounter: TrackedEncounter) -> Reply:
    return board.board_reply(encounter.id, encounter.state, encounter.last_step, _notice(encounter))


def _shrunk(encounter: TrackedEncounter) -> Reply:
    return board.shrunk(encounter.state, _notice(encounter))


def is_pressed(interaction: Interaction, encounter: TrackedEncounter) -> bool:
    return interaction.message is not None and interaction.message.id == encounter.board


async def answer_press(
    interaction: Interaction, encounter: TrackedEncounter, *, replacing: bool
) -> None:
    """If the live board was pressed, redraw it with the press's own token, or shrink it."""
    # An archived thread takes no edit until a message has reopened it.
    if not is_pressed(interaction, encounter) or getattr(interaction.channel, "archived", False):
        return
    state, message = encounter.state, encounter.board
    if _maps.may_show(encounter):
        # The press's own edit would take the map off, or cross with one that is on its way.
        await _answer_beside_a_map(interaction, encounter, replacing=replacing)
    elif await edit_pressed(interaction, _shrunk(encounter) if replacing else _live(encounter)):
        _maps.taken_off(encounter)
        interaction.extras["drawn"] = state
        if replacing and encounter.board == message and not delivery_of(encounter).redrawing:
            encounter.board = None


async def _answer_beside_a_map(
    interaction: Interaction, encounter: TrackedEncounter, *, replacing: bool
) -> None:
    """Leave the last word to `post` or `refresh`, whose edits take turns with the map's."""
    if replacing:
        await edit_pressed(interaction, _shrunk(encounter))
        _maps.taken_off(encounter)
    else:
        await acknowledge(interaction)


def is_too_old(interaction: Interaction, message: int | None) -> bool:
    if not message:
        return False
    return interaction.created_at - discord.utils.snowflake_time(message) > _EDITABLE_FOR


def is_in_reach(interaction: Interaction, encounter: TrackedEncounter) -> bool:
    """Tell if the board can still be edited, and is not far up the channel."""
    if not encounter.board or is_too_old(interaction, encounter.board):
        return False
    return is_pressed(interaction, encounter) or delivery_of(encounter).told < _IN_REACH


async def tell(interaction: Interaction, encounter: TrackedEncounter, news: Reply) -> int | None:
    delivery = delivery_of(encounter)
    delivery.told += 1
    if message := await send(interaction, news):
        delivery.newest = message, news
    return message


def _grown(state: Encounter, old: Reply, news: Reply, pressed: str, room: int) -> Reply | None:
    """Return both as one if that fits. The pressed button stays only if it has more to do."""
    kept = (each for each in old.buttons if each.id != pressed or Revise.owns(each.id))
    if Count.owns(pressed):  # the news has every hit die afresh
        kept = (each for each in kept if not Count.owns(each.id))
    offered = {each.id: each for each in without_spent(state, [*kept, *news.buttons])}
    grown = replace(old, cards=old.cards + news.cards, buttons=tuple(offered.values()))
    fits = len(grown.cards) < MOST_CARDS and len(offered) <= LAST_ROW * ROW
    fits &= len({each.label for each in grown.buttons}) == len(offered)  # or which is which?
    return grown if fits and not news.pings and fit(grown, room) == grown else None


async def add_to_pressed(
    interaction: Interaction, encounter: TrackedEncounter, news: Reply
) -> bool:
    """Put news under what the pressed message tells, if that is the newest. Tell if it was."""
    if not interaction.message:
        return False
    delivery, pressed = delivery_of(encounter), pressed_id(interaction)
    if is_pressed(interaction, encounter) and not delivery.told and (old := _notice(encounter)):
        if is_too_old(interaction, encounter.board):
            return False
        if grown := _grown(encounter.state, old, news, pressed, board.NOTICE_ROOM):
            encounter.notice = msgspec.json.encode(grown)
            with suppress(StorageError):
                await interaction.client.store.encounters.save_board(encounter)
        return bool(grown)
    message, old = delivery.newest or (0, news)
    if interaction.message.id != message or not can_post(interaction):
        return False
    ping = delivery.ping if delivery.ping and delivery.ping.message == message else None
    old = replace(old, buttons=ping.own) if ping else old
    if not (grown := _grown(encounter.state, old, news, pressed, MESSAGE_ROOM)):
        return False
    if ping:
        ping.own = grown.buttons
        ping.drawn = buttons, menus = go.under_a_ping(encounter.id, encounter.state, ping.own)
        grown = replace(grown, buttons=buttons, menus=menus)
    delivery.newest = message, grown
    await acknowledge(interaction)
    # Others may have pressed meanwhile, so it is the newest wording that goes out.
    latest = dict(filter(None, [delivery.newest])).get(message, grown)
    return await edit_message(interaction, encounter, message, latest)


async def ping(interaction: Interaction, encounter: TrackedEncounter, news: Reply) -> None:
    """Tell news with the controls of the go under it."""
    drawn = buttons, menus = go.under_a_ping(encounter.id, encounter.state, news.buttons)
    if message := await tell(interaction, encounter, replace(news, buttons=buttons, menus=menus)):
        await _pass_controls(interaction, encounter, Ping(message, news.buttons, drawn))


async def _pass_controls(
    interaction: Interaction, encounter: TrackedEncounter, to: Ping | None
) -> None:
    delivery = delivery_of(encounter)
    old, delivery.ping = delivery.ping, to
    if old and to and old.message > to.message:  # the two were sent at once
        old, delivery.ping = to, old
    if old:
        await _draw_controls(interaction, encounter, old, (old.own, ()))


async def _draw_controls(
    interaction: Interaction, encounter: TrackedEncounter, ping: Ping, controls: go.Controls
) -> None:
    """One that cannot be edited keeps its buttons, each of which knows when it is out of date."""
    if controls != ping.drawn and can_post(interaction):
        ping.drawn = controls
        view = to_discord.controls(*controls)
        await change_message(interaction, encounter, ping.message, {"view": view})


async def post(
    interaction: Interaction, encounter: TrackedEncounter, notice: Reply | None = None
) -> None:
    """Post a fresh board, under a notice if there is one."""
    state, notice = encounter.state, notice and fit(notice, board.NOTICE_ROOM)
    message = await send(
        interaction, board.board_reply(encounter.id, state, encounter.last_step, notice)
    )
    if not message:
        return
    # Of two that were posted at once, the later stays live.
    displaced, shrunk = message, board.shrunk(state, notice)
    if message > (encounter.board or 0):
        displaced, shrunk = encounter.board or 0, _shrunk(encounter)
        encounter.board, delivery_of(encounter).told = message, 0
        delivery_of(encounter).newest = None
        encounter.notice = msgspec.json.encode(notice) if notice else None
        # The table has its answer. Failing to store where it is costs only a repost some day.
        with suppress(StorageError):
            await interaction.client.store.encounters.save_board(encounter)
    if displaced:
        await edit_message(interaction, encounter, displaced, shrunk)
    await _pass_controls(interaction, encounter, None)
    if not can_post(interaction):
        await advise(interaction, encounter, access.NO_CHANNEL)
    if not can_post(interaction) or isinstance(interaction.channel, discord.Thread):
        delivery_of(encounter).posted_by = interaction
    await _follow_with_map(interaction, encounter)
    if encounter.state is not state:
        await refresh(interaction, encounter)


def follow(
    encounter: TrackedEncounter,
    message: int,
    draw: Callable[[TrackedEncounter], Reply | None],
    drawn: Reply,
) -> None:
    cards = delivery_of(encounter).cards
    cards[message] = FollowedCard(draw, drawn)
    if len(cards) > _MOST_CARDS_FOLLOWED:
        del cards[min(cards)]


async def refresh_cards(
    interaction: Interaction, encounter: TrackedEncounter, if_gone: Reply | None = None
) -> None:
    for message, card in list(delivery_of(encounter).cards.items()):
        before, card.drawn = card.drawn, card.draw(encounter)
        if card.drawn != before and (shown := card.drawn or if_gone):
            await edit_message(interaction, encounter, message, shown)


async def retire(interaction: Interaction, encounter: TrackedEncounter) -> None:
    """Shrink the board of an encounter that has ended."""
    if encounter.board:
        await edit_message(interaction, encounter, encounter.board, _shrunk(encounter))
    await _pass_controls(interaction, encounter, None)


async def refresh(
    interaction: Interaction, encounter: TrackedEncounter, *, repost: bool = True
) -> None:
    """Edit the board, or else post a fresh one. A burst of changes shares its edits."""
    delivery = delivery_of(encounter)
    if not delivery.redrawing and interaction.extras.get("drawn") is encounter.state:
        await _redraw_ping(interaction, encounter)
        return
    delivery.outdated = True
    if delivery.redrawing:
        return
    delivery.redrawing = True
    try:
        while delivery.outdated and not encounter.is_over:
            delivery.outdated = False
            if not await _redraw(interaction, encounter) and repost:
                await post(interaction, encounter)
            await _redraw_ping(interaction, encounter)
    finally:
        delivery.redrawing = False
    await _follow_with_map(interaction, encounter)


async def _redraw_ping(interaction: Interaction, encounter: TrackedEncounter) -> None:
    if ping := delivery_of(encounter).ping:
        controls = go.under_a_ping(encounter.id, encounter.state, ping.own)
        await _draw_controls(interaction, encounter, ping, controls)


async def _follow_with_map(interaction: Interaction, encounter: TrackedEncounter) -> None:
    _maps.follow(interaction, encounter)
    may_attach = interaction.app_permissions.attach_files or not can_post(interaction)
    if not may_attach and tokens_of(encounter.state):
        await advise(interaction, encounter, access.NO_FILES)


async def _redraw(interaction: Interaction, encounter: TrackedEncounter) -> bool:
    if not (message := encounter.board) or is_too_old(interaction, message):
        return False
    shrunk = _shrunk(encounter)
    arguments = to_discord.message(_live(encounter), editing=True)
    if tokens_of(encounter.state):
        del arguments["attachments"]  # the map stays until the next is ready
    else:
        _maps.taken_off(encounter)
    edited = await change_message(interaction, encounter, message, arguments)
    if encounter.board != message or encounter.is_over:
        # It was replaced meanwhile, and this edit may have brought it back to life.
        await edit_message(interaction, encounter, message, shrunk)
        return True
    return edited


async def _attach(
    interaction: Interaction, encounter: TrackedEncounter, picture: File | None
) -> bool:
    """Change only the live board's files, which cannot bring back its words or buttons."""
    if not encounter.board:
        return False
    live = _live(encounter)
    live = replace(live, files=(*live.files, picture) if picture else live.files)
    files = {"attachments": to_discord.message(live, editing=True)["attachments"]}
    return await change_message(interaction, encounter, encounter.board, files)


_maps = Maps(_attach)
