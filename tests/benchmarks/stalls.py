"""How long another table waits while one person does the worst that the limits allow."""

import asyncio
import gc
import os
import shutil
import tempfile
import time
from collections import defaultdict
from contextlib import asynccontextmanager, closing
from pathlib import Path
from statistics import median

from bot.store import Store
from bot.store.database import Database
from bot.store.locations import Location
from bot.store.purging import GRACE_DAYS
from rules.core import limits
from rules.encounter import actions
from rules.stats import read_harm
from tests.benchmarks import commands, worst
from tests.benchmarks.scenes import begin, horde, stored
from tests.process import payloads
from tests.process.hosting import QUICK_SWEEPS, Host
from tests.process.payloads import APPLICATION, FIRST_CHANNEL, GUILD
from tests.process.standin import stand_in
from tests.rules.game import REFEREE

GOAL_MS = 50
ROUNDS = 3
CHANNELS = 100
BYSTANDERS, MASSACRE, SKIRMISH, BULK, ABANDONED = range(FIRST_CHANNEL + 90, FIRST_CHANNEL + 95)
LEFT_SERVER, HOARDER, LAPSED = 7, 8, 9


class Nuisance(commands.Stopwatch):
    """Plays beside another table, and notes that table's slowest reply during each command."""

    def __init__(self, host, delays):
        super().__init__(host.discord, defaultdict(list))
        self.host, self.delays, self._slowest = host, delays, 0
        self._latest = {}  # the other table's last exchange of each kind

    async def stand_by(self, name, **options):
        while True:
            exchange = await self.discord.slash(name, channel=BYSTANDERS, **options)
            self._latest[name] = exchange
            await exchange
            assert not exchange.refused, exchange.text()
            self._slowest = max(self._slowest, exchange.latency * 1000)
            await asyncio.sleep(0.005)

    async def settle(self, label, seconds=0.1):
        await asyncio.sleep(seconds)  # for what follows a reply, such as the board
        await asyncio.gather(*self._latest.values())
        self.delays[label], self._slowest = max(self.delays[label], self._slowest), 0

    async def attempt(self, label, name, /, **options):
        """Send what may well be refused, as someone whose allowance is whole."""
        options = {"channel": self.channel, "user": next(self.ids)} | options
        await self.discord.ask(name, **options)
        await self.settle(label, seconds=0)

    async def query(self, sql, *values):
        return await asyncio.to_thread(self.host.query, sql, *values)

    async def until_purged(self, label, channel):
        await self.host.until_logged(f"Purged channel {channel}")
        await self.settle(label)


async def prepare(file):
    """Store what would take minutes to send, and make the rest before anything is timed."""
    worst.armies(), worst.experts(), worst.sheet()
    with closing(Database(str(file))) as database:
        store = Store(database)
        await database.query("PRAGMA synchronous = OFF")
        goblins = worst.steady_horde()
        massacres = [worst.KILL_HALF, worst.raise_half(goblins)] * limits.UNDO_STEPS
        await stored(store, MASSACRE, goblins, massacres)
        blows = [actions.Damage("Monsters", read_harm("1d6"), by=REFEREE)] * limits.UNDO_STEPS
        await stored(store, SKIRMISH, horde(limits.COMBATANTS), blows)
        await stored(store, BULK, worst.bulkiest(), blows)
        await stored(store, ABANDONED, worst.bulkiest(), blows, guild=LEFT_SERVER)
        await store.bestiaries.put(REFEREE, worst.bulkiest_bestiary())
        await store.saved_rolls.put(REFEREE, worst.longest_saved_rolls())
        for user, channel in [(REFEREE, MASSACRE), (HOARDER, BULK), (LAPSED, MASSACRE)]:
            location = Location(APPLICATION, GUILD, channel, channel)
            for _ in range(limits.BUTTON_ITEMS):
                result = os.urandom(limits.BUTTON_BYTES // limits.BUTTON_ITEMS - 9)
                await store.button_data.put(location, user, result)


async def rolls(play):
    for dice in worst.ROLLS:
        await play.attempt(f"/roll {dice[:24]}", "roll", dice=dice)
    for text in worst.crafted(limits.ROLL_LENGTH):
        await play.attempt("/roll, crafted texts", "roll", dice=text)
        await play.attempt("the same, with 200 saved rolls", "roll", dice=text, user=REFEREE)
    for text in worst.crafted(worst.LONGEST_OPTION)[::4]:
        for name, option in [("odds", "dice"), ("morale", "who"), ("add", "name")]:
            await play.attempt(f"/{name}, crafted texts", name, channel=MASSACRE, **{option: text})


async def uploads(play):
    files = {"(": b"(" * 130_000, "A lines": b"A\n" * 2**20, "not UTF-8": b"\xe9," * 2**20}
    for label, data in files.items():
        for name in ("bestiary import", "character import", "table add"):
            options = {"file": play.discord.upload(data)} | (
                {"name": "t"} if "table" in name else {}
            )
            await play.attempt(f"/{name}, {label}", name, **options)
    preview = await play.use("bestiary import", "(2 MB)", file=play.discord.upload(worst.sheet()))
    await play.press(preview, "Save", "Save 2 MB")
    play.channel = next(play.ids)
    await play.begin(worst.bulkiest())


async def tables(play):
    play.channel = play.user = next(play.ids)
    rows = "".join(
        f"{n} [[10d100]] {worst.long_name()[:20]}\n" for n in range(1, limits.TABLE_ROWS + 1)
    )
    await play.use(
        "table add", "(the longest)", name="long", file=play.discord.upload(rows.encode())
    )
    for name, option, text in [
        ("roll", "dice", f"{limits.RESULTS}x long"),
        ("odds", "dice", "long"),
        ("table show", "name", "long"),
        ("table export", "name", "long"),
    ]:
        await play.attempt(f"/{name} (the longest table)", name, user=play.user, **{option: text})


async def massacre(play):
    play.channel, play.user = MASSACRE, REFEREE
    for targets in ["g1", "1"], [f"gob{n}" for n in range(1, 201)], [f"g1-{n}" for n in range(200)]:
        text = worst.listed(targets)
        await play.attempt("a bystander's long target list", "morale", who=text)
        await play.attempt("a long target list", "heal", target=text, amount="1", user=REFEREE)
        await play.use("heal", "(autocomplete, long)", focused="target", target=text)
    await play.use("encounter log", "(50 massacres)")
    await play.use("damage", "(100 die, 100 steady)", target=worst.HALF, amount="100")
    await play.use("undo", "(that)")
    await play.use("encounter edit", rolls="private")
    await play.use("damage", "(the same, private rolls)", target=worst.HALF, amount="100")
    await play.use("undo", "(50 such steps)", steps=limits.UNDO_STEPS)
    play.channel = SKIRMISH
    await play.use("undo", "(50 blows to 200)", steps=limits.UNDO_STEPS)


async def bulk(play):
    play.channel, play.user = BULK, REFEREE
    board = await play.use("encounter show", "(bulkiest)")
    await play.press(board, "Referee", "Referee, bulkiest")
    await play.use("effect", "(bulkiest)", target="Monsters", name=worst.long_name())
    await play.use("effect", "(autocomplete, bulkiest)", focused="name", name="a")
    await play.use("edit", "(bulkiest, long dice)", target="Monsters", initiative=worst.long_dice())
    await play.use("edit", "(hp, 9,600 dice)", target="Monsters", hp="+".join(["4d60"] * 12))
    await play.use("damage", "(bulkiest)", target="Monsters", amount="40")
    await play.use("odds", "(side, bulkiest)", dice="Monsters")
    for name in ("next", "morale", "encounter export", "encounter log"):
        await play.use(name, "(bulkiest)", **({"who": "Monsters"} if name == "morale" else {}))
    await play.use("damage", "(all die, bulkiest)", target="Monsters", amount="100000")
    await play.use("undo", "(25, bulkiest)", steps=25)
    await play.use("encounter end", "(bulkiest)")
    await play.use("encounter resume", "(bulkiest)")


async def battle(play):
    for kind, state in worst.armies().items():
        play.channel = play.user = next(play.ids)
        await play.begin(state)
        most = {"alike": 125, "all different": 60}[kind]  # by the limits of blows, and of terms
        await play.use(
            "attack", f"({2 * most} blows, {kind})", target="Dummy", attacker=f"Orc 1-{most}"
        )
        await play.use(
            "damage", f"(199 saves, {kind})", target="Orcs", amount="8d6 fire", save="dex 14"
        )
        await play.use("undo", f"(both, {kind})", steps=2)
        await play.use("remove", f"(some, {kind})", target=f"Orc {most + 1}-199")
        await play.use("join", name="Aldo", hp=str(limits.STAT), ac="10", attacks="Dart, auto, 1")
        await play.use("encounter edit", auto_run=True)
        await play.use("status", f"(away, and auto-run, {kind})", target="Aldo", state="away")
        await play.use(
            "attack", f"(autocomplete, {kind})", focused="using", using="a", attacker="Orcs"
        )
    play.channel = play.user = next(play.ids)
    await play.begin(worst.experts())
    await play.use("edit", "(a check, all different)", target="Orc 1-50", checks="listen 2/6")


async def siege(play):
    play.channel = play.user = referee = next(play.ids)
    await play.use("encounter start", "(a siege)")
    header = "Name,Figures,Intelligence,Position\n"
    for label, rows in {"2 MB of rows": "A,1,low,A1\n" * 190_000, "commas": "," * 2**20}.items():
        file = play.discord.upload((header + rows).encode())
        await play.attempt(f"/unit import, {label}", "unit import", file=file, user=referee)
    rows = "".join(
        f"{n:03} {worst.long_name()[4:]},9,non,{n * 7 % 31}/{n * 11 % 23}\n"
        for n in range(limits.COMBATANTS)
    )
    file = play.discord.upload((header + rows).encode())
    preview = await play.use("unit import", "(200 long names)", file=file)
    await play.press(preview, "Add them", "Add them, 200 long names")
    moves = ",".join(f"{n:03} A1" for n in range(limits.MOVES))
    await play.use("move", "(the most, by begun names)", moves=moves)
    await play.use("move", "(a side, many times)", moves="Monsters B2," * limits.MOVES)
    await play.use("unit edit", "(200 charge from a pile)", unit="Monsters", controlled=False)
    for text in worst.crafted(worst.LONGEST_OPTION)[::4]:
        await play.attempt("/move, crafted texts", "move", moves=text)


async def belongings(play):
    play.channel, play.user = MASSACRE, REFEREE
    await play.use("bestiary list", "(bulkiest)")
    await play.use("bestiary export", "(bulkiest)")
    await play.use("add", "(autocomplete, bulkiest)", focused="name", name="a")
    await play.attempt("/morale (no such entry)", "morale", who="nothing", user=REFEREE)
    await play.attempt(
        "/bestiary remove (no such entry)", "bestiary remove", name="zzzz", user=REFEREE
    )
    band = worst.listed([f"3 wolves of {n}" for n in range(30)], limits.ROLL_LENGTH)
    await play.attempt("/add (a long band)", "add", name=band, user=REFEREE)
    await play.use("saved list", "(longest)")
    await play.use("roll", "(me, at the quota)", dice="1d20", show="me")
    await play.press(await play.use("forget"), "End", "Delete it all, full histories")


async def housekeeping(play):
    soon = time.time() + 1
    await play.query("UPDATE button_data SET expires = ? WHERE user = ?", soon, LAPSED)
    await play.settle("")
    while await play.query("SELECT 1 FROM button_data WHERE user = ? LIMIT 1", LAPSED):
        await asyncio.sleep(0.1)
    await play.settle("a sweep of 8 MB")
    await play.discord.dispatch("CHANNEL_DELETE", payloads.channel(BULK) | {"guild_id": str(GUILD)})
    await play.until_purged("a deleted channel, bulkiest", BULK)
    await play.query("UPDATE departures SET since = since - ?", GRACE_DAYS * 86_400)
    await play.until_purged("a server's purge, bulkiest", ABANDONED)


async def every_command(play):
    for part in commands.PARTS:
        await part(play, large=True)


SCENES = [
    every_command,
    rolls,
    uploads,
    tables,
    massacre,
    bulk,
    battle,
    siege,
    belongings,
    housekeeping,
]


@asynccontextmanager
async def beside_a_table(prepared, delays):
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(prepared, folder := Path(scratch))
        os.sync()  # or the bot's own syncs would wait for the copy
        async with stand_in(CHANNELS) as discord, discord.bot(folder, PRELUDE=QUICK_SWEEPS):
            await (await begin(discord, horde(10), channel=BYSTANDERS))
            await discord.ask("odds", dice="1d6")  # by then the worker has started
            play = Nuisance(Host(discord, folder), delays)
            async with asyncio.TaskGroup() as tasks:
                table = [
                    tasks.create_task(play.stand_by("roll", dice="1d20+5")),
                    tasks.create_task(play.stand_by("damage", target="Goblin 1", amount="1")),
                ]
                await asyncio.sleep(2)
                await play.settle("nothing, for two seconds")
                yield play
                for each in table:
                    each.cancel()


async def stalls():
    rounds = [defaultdict(float) for _ in range(ROUNDS)]
    with tempfile.TemporaryDirectory() as scratch:
        await prepare(prepared := Path(scratch, "mettle.db"))
        gc.disable()  # or the stand-in's own pauses would count as the bot's
        for delays in rounds:
            async with beside_a_table(prepared, delays) as play:
                for scene in SCENES:
                    await scene(play)
            gc.collect()
        gc.enable()
    rows = {label: [each[label] for each in rounds] for label in rounds[0] if label}
    print(f"\nAnother channel's slowest /roll or /damage, in {ROUNDS} rounds, on disk")
    print(f"{'during':40}{'median':>9}{'worst':>10}")
    for label, each in sorted(rows.items(), key=lambda row: -median(row[1])):
        verdict = f"  over {GOAL_MS} ms" if median(each) > GOAL_MS else ""
        print(f"{label:40}{median(each):6.0f} ms{max(each):7.0f} ms{verdict}")
