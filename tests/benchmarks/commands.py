"""Every command and button, small and large, on the real process with its database on disk."""

import itertools
from collections import defaultdict
from statistics import median

from rules.core import limits
from tests.benchmarks.scenes import army, begin, horde, running
from tests.process import payloads
from tests.process.standin import until

ROUNDS = 5


class Stopwatch:
    """Plays as one new user in one new channel, noting how long each answer takes."""

    ids = itertools.count(payloads.FIRST_CHANNEL)

    def __init__(self, discord, times):
        self.discord, self.times = discord, times
        self.user = self.channel = next(self.ids)

    async def settle(self, label):
        await self.discord.quiet(0.03)

    async def note(self, label, exchange):
        """Return the last message that it brought, whether as a response or to the channel."""
        posted = len(posts := self.discord.posts[self.channel])
        await exchange
        await self.settle(label)
        assert not exchange.refused, (label, exchange.text())
        self.times[label].append(exchange.latency * 1000)
        self.last = exchange
        return max(exchange.messages + posts[posted:], key=lambda message: int(message["id"]))

    async def use(self, name, label="", /, **options):
        sent = await self.discord.slash(name, channel=self.channel, user=self.user, **options)
        return await self.note(f"/{name} {label}".strip(), sent)

    async def press(self, message, label, shown="", values=None):
        sent = await self.discord.press(message, label, self.user, values)
        return await self.note(f"[{shown or label}]", sent)

    async def choose(self, message, label, most=20):
        options = message["components"][0]["components"][0]["options"][:most]
        return await self.press(message, label, values=[each["value"] for each in options])

    async def submit(self, label, text):
        return await self.note(f"[{label}]", await self.discord.submit(self.last, text, self.user))

    async def until_charted(self):
        """A forecast's reply is finished by a later edit."""
        await until(lambda: any(each["components"] for each in self.last.messages))
        await self.settle("/forecast, to its chart")

    async def begin(self, state):
        sent = await begin(self.discord, state, channel=self.channel, user=self.user)
        return await self.note("/encounter import", sent)


async def anywhere(play, large):
    dice = "50x 200d20kh100" if large else "1d20+5"
    await play.press(await play.use("roll", dice=dice), "Again")
    await play.press(await play.use("roll", "(me)", dice=dice, show="me"), "Reveal")
    await play.press(await play.use("roll", "(asks)", dice="2d6r1"), "2d6ro1", "a reading")
    for number in range(199 if large else 0):
        await play.discord.ask("saved add", user=play.user, name=f"roll {number}", dice="1d6")
    await play.use("saved add", name="sword", dice="1d8+3")
    await play.use("roll", "(saved)", dice="sword+2")
    await play.use("saved list")
    await play.use("saved remove", name="sword")
    await play.use("odds", dice="100d100" if large else "4d6kh3", target=15)
    await play.use("odds", "(rating)", dice="Cowardly")
    flight = await play.use("morale", who="Cowardly (2)", count=200 if large else 1)
    await play.press(flight, "Cornered")
    await play.use("cornered", who="Unpredictable")
    await play.use("charge check", intelligence="animal")
    await play.use("charge regain", intelligence="animal")
    await play.press(await play.use("help"), "Fight or Flight", "a help topic")


async def bestiary(play, large):
    rows = "".join(f"Beast {n},{n % 9 + 1}d6+1,ML 8,1\n" for n in range(2000 if large else 10))
    file = play.discord.upload(f"Name,HP,Morale,AR\n{rows}".encode())
    preview = await play.use("bestiary import", file=file)
    await play.press(preview, "Save", "Save an import")
    await play.use("add", "(autocomplete)", focused="name", name="st 19")
    await play.use("morale", "(bestiary name)", who="beast 7")
    await play.use("bestiary remove", name="Beast 1")
    await play.use("bestiary save", name="Imp", hp="3")
    await play.press(await play.use("bestiary list"), "Next page")
    await play.use("bestiary export")


async def fight(play, large):
    await play.use("encounter start")
    await play.use("add", name="Goblin", count=199 if large else 9)
    await play.use("join", name="Rowena", hp="12")
    await play.use("encounter end")
    await play.use("encounter resume")
    await play.use("encounter end")
    await play.begin(horde(200 if large else 10))
    await play.use("damage", "(autocomplete)", focused="target", target="gob")
    await play.use("odds", "(side)", dice="Monsters")
    await play.use("damage", target="Goblin 2", amount="1d6")
    half, last = ("Goblin 1-100", "Goblin 200") if large else ("Goblin 1-5", "Goblin 10")
    await play.use("attack", target="Goblin 3", attacker="Goblin 2")
    await play.use("attack", "(a volley by half)", target=last, attacker=half)
    await play.use("damage", "(half killed; all test)", target=half, amount="100000")
    await play.use("undo")
    kill = await play.use("damage", "(a kill; all test)", target="Goblin 1", amount="100000")
    await play.use("heal", target="Monsters", amount="1d6")
    await play.use("effect", target="Monsters", name="Slowed", turns=1)
    await play.use("edit", target="Monsters", armor=1)
    await play.use("morale", "(tracked)", who="Monsters")
    await play.use("status", "(one)", target="Goblin 2", state="surrendered")
    await play.use("status", "(one)", target="Goblin 2", state="fighting")
    await play.use("status", target="Monsters", state="fleeing")
    which = await play.press(kill, "Cornered", "Cornered: which")
    if "options" in which["components"][0]["components"][0]:  # unless the dice made only one flee
        await play.choose(which, "which, chosen")
    board = await play.press(await play.use("next"), "End turn")
    panel = await play.press(await play.press(board, "Undo"), "Referee")
    panel = await play.choose(panel, "panel: select")
    await play.press(panel, "Damage", "panel: open a form")
    await play.submit("panel: damage", "1d6")
    await play.press(panel, "Kill", "panel: kill")
    stub = await play.use("roll", "(blind)", dice="1d20", show="blind")
    await play.press(stub, "Open")
    await play.use("remove", target="Goblin 1-5")
    await play.use("encounter edit", initiative=True)
    await play.use("encounter referee", member=payloads.user(9))
    for name in ("show", "log", "export", "end"):
        await play.use(f"encounter {name}")


async def tables(play, large):
    rows = "".join(f"{n} [[1d4]] Goblins\n" for n in range(1, 1001 if large else 7))
    await play.use("table add", name="wandering", file=play.discord.upload(rows.encode()))
    await play.use("encounter start", game="5e", fresh=True)
    await play.press(await play.use("roll", "(table)", dice="wandering"), "Add to fight")
    await play.use("encounter end")
    await play.use("odds", "(table)", dice="wandering")
    await play.use("table list")
    await play.use("table show", name="wandering")
    await play.use("table export", name="wandering")
    await play.use("table remove", name="wandering")
    pool = "yz 40 30 30" if large else "yz 3 2 1"
    await play.press(await play.use("roll", "(game)", dice=pool), "Push")
    await play.use("odds", "(game)", dice=pool)


async def by_tapping(play, large):
    await play.use("bestiary show", name="Goblin", game="5e")
    await play.use("encounter start", game="B/X", initiative=False, fresh=True)
    await play.use("join", name="Aldo", hp="900", attacks="Blast, auto, 100")
    await play.use("add", "(band)", name=f"{150 if large else 5} Goblins, 1 Wolf")
    await play.use("attack", "(waits)", target="Aldo", attacker="Wolf")
    await play.press(
        await play.use("damage", "(waits)", target="Aldo", amount="9", save="breath"), "Full"
    )
    await play.use("damage", "(save)", target="Goblins", amount="0", save="breath")
    board = await play.use("encounter show")
    await play.press(board, "Done")
    panel = await play.press(board, "Act")
    await play.choose(panel, "Act: who", most=1)
    await play.use("status", "(all flee)", target="Monsters", state="fleeing")
    await play.press(await play.use("encounter show"), "End fight")
    await play.use("edit", "(checks)", target="Aldo", checks="listen 2/6", counters="torches 9")
    await play.use("roll", "(a check)", dice="listen")
    await play.press(await play.use("check", what="listen"), "Roll", "Roll a check")
    await play.press(await play.use("encounter show", "(party)"), "Sheet")
    await play.use("table add", name="roaming", file=play.discord.upload(b"1 Wolf\n2 Orc"))
    await play.use("party wandering", table="roaming")
    await play.use("next", "(ten minutes)")
    await play.use("rest", kind="long")
    await play.use("party xp", amount=100)
    await play.use("encounter start", "(party)")
    await play.use("remove", "(a character)", target="Aldo")
    await play.use("encounter end")
    await play.use("character list")
    await play.use("character remove", name="Aldo")


async def run(play, large):
    await play.use("encounter start", game="5e", initiative=False, fresh=True)
    await play.use("join", name="Aldo", hp="9000", ac="15", attacks="Sword, +5, 1d8")
    await play.use("add", name="Knight", count=3, hp="9000", side="Party", attacks="none")
    await play.use("add", "(for Run)", name="Goblin", count=100 if large else 8)
    board = await play.use("encounter show")
    await play.press(board, "Plan")
    board = await play.press(await play.press(board, "Done"), "Run", "Run, for 8 or 100")
    await play.press(board, "Sword", "the usual attack")
    await play.press(await play.use("encounter show"), "Auto-run")
    await play.press(await play.use("encounter show"), "Sword", "the usual attack, and auto-run")
    await play.use("join", name="Wat", hp="9000", ac="15", attacks="Turn, auto, turns as level 4")
    await play.use("add", "(to turn)", name="Zombie", count=90 if large else 9, hp="2d8")
    await play.use("attack", "(Turn Undead)", target="Monsters", attacker="Wat")
    await play.use("status", "(away)", target="Aldo, Wat", state="away")
    await play.use("encounter end")


async def characters(play, large):
    weapons = ", ".join(f"sword {letter} (1d8)" for letter in "abcdefghij"[: 10 if large else 1])
    gear = "".join(f"Thing {n}: a rope and a pole\n" for n in range(200 if large else 20))
    text = "Name: Osk\nClass: Thief Level: 2\nHP: 6 AC: 7 THAC0: 19\nSaves: D13 W14 P13 B16 S15\n"
    file = play.discord.upload(f"{text}Weapons: {weapons}\n{gear}".encode())
    await play.use("encounter start", game="B/X", fresh=True)
    await play.press(await play.use("character import", file=file), "Save and join")
    await play.use("character show")
    await play.use("character export")
    await play.use("encounter end")


async def forecast(play, large):
    await play.use("encounter start", game="5e", fresh=True)
    await play.use(
        "add", "(for a forecast)", name="Veteran", count=40 if large else 4, side="Party"
    )
    await play.use("forecast", foes=f"{80 if large else 8} Orcs")
    await play.until_charted()
    await play.use("encounter end")


async def siege(play, large):
    size = 200 if large else 10
    await play.use("encounter start", fresh=True)
    rows = "".join(f"P{n},9,non,A{n + 1}\n" for n in range(size))
    file = play.discord.upload(f"Name,Figures,Intelligence,Position\n{rows}".encode())
    await play.press(await play.use("unit import", file=file), "Add them")
    await play.use("move", moves=",".join(f"P{n} B{n + 1}" for n in range(min(size, limits.MOVES))))
    await play.use("move", "(a side)", moves="Monsters C3")
    await play.use("encounter end")
    await play.begin(army(size))
    await play.use("siege hunger", who="Monsters", days=15)
    await play.use("siege sortie", who="Monsters")
    await play.use("next", "(sortie)")
    await play.use("unit edit", unit="Pack 1-5", controlled=False)
    board = await play.use("encounter show")
    await play.choose(await play.press(board, "Let it run"), "Let it run, chosen")
    prey = await play.choose(await play.press(board, "Target"), "Target: which", most=1)
    await play.choose(prey, "Target, chosen", most=1)
    await play.use("unit losses", unit="Monsters", lost=2)
    await play.use("unit morale", unit="Monsters")
    await play.use("unit remove", unit="Pack 1")
    await play.use("unit add", name="Dogs", figures=9, intelligence="animal")
    await play.use("siege recall", who="Pack 2")
    await play.press(board, "End sortie")
    await play.use("siege advance", days=2)
    await play.press(await play.use("forget"), "End", "Delete it all")


PARTS = (anywhere, bestiary, fight, tables, by_tapping, run, characters, forecast, siege)


async def every_command():
    times = {False: defaultdict(list), True: defaultdict(list)}
    async with running(channels=2 * ROUNDS) as (discord, _):
        for _, large in itertools.product(range(ROUNDS), times):
            play = Stopwatch(discord, times[large])
            for part in PARTS:
                await part(play, large)
    print(f"\nEvery command and [button], median of {ROUNDS}, slowest first")
    print(f"{'':34}{'small':>9}{'large':>12}")
    for label in sorted(times[True], key=lambda label: -median(times[True][label])):
        small, large = (median(times[size][label]) for size in times)
        print(f"{label:34}{small:6.1f} ms{large:9.1f} ms")
