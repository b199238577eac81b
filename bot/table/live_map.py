"""Keeps a siege's map on its live board. It follows the reply, and nothing waits for it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from bot.discord.reply import File
from bot.store.encounters import TrackedEncounter
from bot.table.context import Interaction
from bot.table.views.map import Tokens, tokens_of
from bot.table.views.map.jobs import draw_map
from bot.worker.process import StoppedError
from rules.siege import styles_of

log = logging.getLogger(__name__)

# Puts a picture, or none, on the live board, and tells if Discord took it.
Attach = Callable[[Interaction, TrackedEncounter, File | None], Awaitable[bool]]


@dataclass
class _Map:
    tokens: Tokens = ()
    picture: File | None = None  # of those tokens
    on_board: int | None = None  # the message that has that picture
    asked_by: "Interaction | None" = None  # the latest that has yet to be seen to


class Maps:
    """One task at a time sees to an encounter's map, so an older one never lands on a newer."""

    def __init__(self, attach: Attach) -> None:
        self._attach = attach
        self._maps: WeakKeyDictionary[TrackedEncounter, _Map] = WeakKeyDictionary()
        self._tasks: dict[TrackedEncounter, asyncio.Task[None]] = {}

    def may_show(self, encounter: TrackedEncounter) -> bool:
        """Tell if the board has a map, or could get one at any moment."""
        return encounter in self._tasks or bool(tokens_of(encounter.state))

    def taken_off(self, encounter: TrackedEncounter) -> None:
        if known := self._maps.get(encounter):
            known.on_board = None

    def follow(self, interaction: Interaction, encounter: TrackedEncounter) -> None:
        """Have the map brought up to date. A burst of changes shares its drawing."""
        if tokens_of(encounter.state):
            self._maps.setdefault(encounter, _Map()).asked_by = interaction
            if encounter not in self._tasks:
                self._tasks[encounter] = asyncio.create_task(self._catch_up(encounter))

    async def _catch_up(self, encounter: TrackedEncounter) -> None:
        known = self._maps[encounter]
        try:
            while interaction := known.asked_by:
                known.asked_by = None
                await self._update(interaction, encounter, known)
        finally:
            del self._tasks[encounter]

    async def _update(
        self, interaction: Interaction, encounter: TrackedEncounter, known: _Map
    ) -> None:
        state = encounter.state
        if not (tokens := tokens_of(state)):
            return
        if tokens != known.tokens or not known.picture:
            known.tokens, known.picture, known.on_board = tokens, None, None
            styles = styles_of({each.side for each in state.units}, state.styles)
            try:
                known.picture = await interaction.client.worker.run_free(draw_map, tokens, styles)
            except StoppedError:
                pass  # the old map comes off, since no map is better than a wrong one
            except RuntimeError:
                log.exception("A map could not be drawn")
        if encounter.is_over or tokens != tokens_of(encounter.state):
            return  # the step that overtook it asks again
        if known.on_board != encounter.board:
            known.on_board = encounter.board
            if not await self._attach(interaction, encounter, known.picture):
                known.on_board = None
                await self._attach(interaction, encounter, None)
