"""`mettle demo`: the real bot in a simulated Discord on this machine. It keeps nothing."""

import asyncio
from contextlib import closing
from typing import Any

import simcord

from bot.client import Mettle
from bot.service import until_stopped
from bot.store.database import MEMORY, Database

PEOPLE = ("Referee", "Player One", "Player Two")

# Who uses which command, with which options.
Move = tuple[int, str, dict[str, Any]]


def _unit(name: str, figures: int, side: str, at: str, intelligence: str, **more: object) -> Move:
    where = {"side": side, "position": at, "morale": 11}
    return (
        0,
        "unit add",
        {"name": name, "figures": figures, "intelligence": intelligence} | where | more,
    )


SCENES: dict[str, list[Move]] = {
    "fight": [
        (0, "encounter start", {"name": "Ambush at the ford"}),
        (1, "join", {"name": "Rowena", "hp": "14", "armor": 1}),
        (2, "join", {"name": "Ka’ro", "hp": "11"}),
        (0, "add", {"name": "Goblin", "count": 4, "hp": "3"}),
        (0, "add", {"name": "Hobgoblin"}),
        (0, "add", {"name": "Ogre", "hidden": True}),
        (0, "encounter show", {}),
    ],
    "siege": [
        (0, "encounter start", {"name": "The wolf riders' sortie"}),
        _unit("Wolf riders", 24, "Goblins", "C3", "animal", ridden=True, days=10, starved=True),
        _unit("War dogs", 12, "Goblins", "A2", "animal", days=10),
        _unit("Trolls", 4, "Goblins", "C4", "low"),
        _unit("Elf archers", 30, "Elves", "C5", "average"),
        (0, "encounter show", {}),
    ],
}
FIRST_MOVES = {
    "fight": "/damage target:Goblin 2 amount:1d6+2",
    "siege": "/siege sortie who:Goblins",
}


def run(scene: str) -> None:
    with closing(Database(MEMORY)) as database:
        asyncio.run(_serve(Mettle(database), scene))


async def stage(
    env: simcord.Env, scene: str
) -> tuple[simcord.ChannelHandle, list[simcord.MemberActor]]:
    """Make a server with a referee and two players, and play the scene's opening."""
    if env.bot.user:
        await env.bot.user.edit(username="Mettle")
    guild = env.create_guild("Mettle demo")
    channel = guild.create_text_channel("the-table")
    people = [guild.add_member(env.create_user(name)) for name in PEOPLE]
    for who, command, options in SCENES[scene]:
        await people[who].slash(channel, command, **options)
    return channel, people


async def _serve(bot: Mettle, scene: str) -> None:
    async with simcord.run(bot, settle_timeout=90, check_errors=False) as env:
        channel, people = await stage(env, scene)
        async with env.preview(channel, viewers=people, layout="channel") as preview:
            print(f"Open {preview.url}")
            print(f"Try {FIRST_MOVES[scene]}, and switch people with “Viewing as”.")
            print("Press Ctrl-C to stop. Nothing is kept.", flush=True)
            await until_stopped(preview.wait_closed(), bot.finish_up)
