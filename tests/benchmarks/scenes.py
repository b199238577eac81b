"""What the process benchmarks share: prepared encounters, and a bot to play them on."""

import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

import psutil

from rules.encounter import transfer
from tests.process.standin import stand_in
from tests.rules.game import Game

# A folder in memory leaves out the disk's own sync.
NO_SYNC = "/dev/shm"


def horde(size):
    game = Game()
    game.add("Goblin", size, hp="100000", morale="Unpredictable")
    return game.state


def army(size):
    game = Game()
    for number in range(1, size + 1):
        position = f"{number % 15},{number // 15}"
        game.unit(f"Pack {number}", intelligence="non", position=position, morale=10)
    return game.state


@asynccontextmanager
async def running(which="mettle", channels=20, under=None):
    """Yield a stand-in, and a function that gives its bot's memory in MB."""
    with tempfile.TemporaryDirectory(dir=under) as folder:
        async with stand_in(channels) as discord, discord.bot(Path(folder), which) as process:
            yield discord, lambda: psutil.Process(process.pid).memory_info().rss / 1e6


async def begin(discord, state, **where):
    file = discord.upload(transfer.export(state))
    return await discord.slash("encounter import", file=file, **where)
