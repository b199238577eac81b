"""Every interaction comes in here, and every error goes out here."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from itertools import takewhile

import discord
from discord import Interaction, app_commands

from bot.discord.answers import Answering, send
from bot.discord.reply import refusal
from bot.errors import ExplainedError
from rules import RuleError

log = logging.getLogger(__name__)

_REMEMBERED = 5_000  # interactions, since Discord may deliver one twice
_SUSPICIOUS_SECONDS = 2.5  # of the three that Discord allows
_LONGEST_WAIT_SECONDS = 30


class Admission:
    def __init__(self) -> None:
        self._seen: OrderedDict[Hashable, None] = OrderedDict()
        self._working: dict[asyncio.Task[object], int] = {}  # and for whom
        self._closed = self._abandoned = False
        self._clock_ahead = 0.0  # of Discord's, in seconds

    async def admit(self, interaction: Interaction) -> bool:
        """Tell if the current task should handle the interaction, and watch over it if so."""
        if self._abandoned or not self._is_new(interaction.id):
            return False
        if interaction.type is discord.InteractionType.autocomplete:
            return not self._closed
        answering = interaction.extras["answering"] = Answering(interaction)

        def finished(task: asyncio.Task[object]) -> None:
            answering.stop_the_clock()
            del self._working[task]

        if task := asyncio.current_task():
            self._working[task] = interaction.user.id
            task.add_done_callback(finished)
        if self._closed:
            await report(interaction, RuleError("Mettle is restarting. Try again in a moment."))
            return False
        return await self._is_in_time(interaction, answering)

    def _is_new(self, key: Hashable) -> bool:
        if key in self._seen:
            return False
        self._seen[key] = None
        if len(self._seen) > _REMEMBERED:
            self._seen.popitem(last=False)
        return True

    @contextmanager
    def one_tap(self, drawing: Hashable) -> Iterator[None]:
        """Refuse a second tap on a message that the first is about to redraw."""
        if not self._is_new(drawing):
            raise RuleError("Your first tap did that, so it was not done twice.")
        try:
            yield
        except Exception:
            self._seen.pop(drawing, None)
            raise

    async def _is_in_time(self, interaction: Interaction, answering: Answering) -> bool:
        """After a gap, the gateway replays commands that their users have given up on and redone.

        The host's clock can be wrong, so it only raises the suspicion. Discord settles it.
        """
        age = (discord.utils.utcnow() - interaction.created_at).total_seconds() - self._clock_ahead
        if age > _SUSPICIOUS_SECONDS:
            await answering.acknowledge()
            if not answering.begun:
                log.warning("Dropped an interaction that came about %.0f seconds late", age)
                return False
        if not 0 <= age <= _SUSPICIOUS_SECONDS:
            self._clock_ahead += age
        return True

    async def after_earlier_work_for(self, user: int) -> None:
        """Wait for what a person asked for before the current task."""
        earlier = takewhile(lambda task: task is not asyncio.current_task(), self._working)
        if theirs := [task for task in earlier if self._working[task] == user]:
            await asyncio.wait(theirs, timeout=_LONGEST_WAIT_SECONDS)

    async def drain(self, seconds: float) -> int:
        """Admit no more, wait for what has begun, and return how much is still unfinished."""
        self._closed = True
        if not (begun := set(self._working)):
            return 0
        _, unfinished = await asyncio.wait(begun, timeout=seconds)
        return len(unfinished)

    def abandon(self) -> None:
        """Stop all work and ignore what comes, since the connection to Discord is closing."""
        self._abandoned = True
        for task in self._working:
            task.cancel()


def explain(error: Exception) -> str:
    """Return what to tell the user, and log the error if it is ours."""
    if isinstance(error, app_commands.CommandInvokeError):
        error = error.original
    if isinstance(error, RuleError | ExplainedError):
        return str(error)
    if isinstance(error, app_commands.TransformerError):
        return f"I can't use “{error.value}” there. Choose from what Discord offers."
    log.error("An interaction failed", exc_info=error)
    return "Something went wrong on my side, and it has been logged."


async def report(interaction: Interaction, error: Exception) -> None:
    await send(interaction, refusal(explain(error)), private=True)
