"""Runs the bot against Discord until it is told to stop."""

import asyncio
import logging
import signal
import sys
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import closing
from typing import Any

import discord

from bot import settings
from bot.client import Mettle
from bot.flow.answers import DISCORD_FAILURES
from bot.settings import WHERE_TO_GET_A_TOKEN, StartError
from bot.store.database import Database, StorageError

log = logging.getLogger(__name__)


def run() -> None:
    try:
        chosen = settings.load()
        logging.basicConfig(level=chosen.log_level, format="%(asctime)s %(levelname)s %(message)s")
        # At DEBUG, discord.py would log tokens and everything that people type.
        logging.getLogger("discord").setLevel(max(chosen.log_level, logging.INFO))
        with closing(Database(chosen.database)) as database:
            log.info("Keeping data in %s", chosen.database)
            asyncio.run(_serve(database, chosen.token))
    except (StartError, StorageError) as error:
        sys.exit(str(error))


async def _serve(database: Database, token: str) -> None:
    try:
        async with Mettle(database) as bot:
            await until_stopped(bot.start(token), bot.finish_up)
    except discord.LoginFailure:
        raise StartError(
            f"Discord rejected DISCORD_TOKEN: copy a new one from {WHERE_TO_GET_A_TOKEN}."
        ) from None
    except (*DISCORD_FAILURES, discord.ConnectionClosed, discord.GatewayNotFound) as error:
        raise StartError(f"Mettle could not connect to Discord ({error}); try again.") from None


async def until_stopped(
    work: Coroutine[Any, Any, None], finish_up: Callable[[], Awaitable[None]]
) -> None:
    """Run the work until it ends, or until Ctrl-C or SIGTERM."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    working, stopping = asyncio.create_task(work), asyncio.create_task(stop.wait())
    await asyncio.wait([working, stopping], return_when=asyncio.FIRST_COMPLETED)
    stopping.cancel()
    if working.done():
        return working.result()
    log.info("Stopping")
    await finish_up()
    working.cancel()
    return None
