"""A week of play by post, with unforced dice, restarts, and a player who goes quiet."""

import time
from types import SimpleNamespace

from bot.store import nudges
from tests.bot.test_evening_5e import Session, foes

HOUR = 3600


class Week(Session):
    """People post six hours apart, and Mettle restarts each day."""

    def __init__(self, table, seed, monkeypatch):
        super().__init__(table, seed)
        del self.players["Aldo"]
        self.hours = self.restarts = 0
        clock = SimpleNamespace(time=lambda: time.time() + self.hours * HOUR)
        monkeypatch.setattr(nudges, "time", clock)

    async def wait(self, hours):
        self.hours += hours
        await self.table.env.advance_time(HOUR)  # by when no old reply can be edited
        if self.hours // 24 > self.restarts:
            self.restarts += 1
            await self.table.restart()
            await self.table.env.advance_time(61)

    async def stand_in(self):
        await self.wait(24)
        nudge = self.public[-1]
        assert nudge.content.startswith(f"⏰ Waiting for Sable <@{self.players['Sable'].id}>")
        await self.press(self.referee, self.offered("until they're back", nudge), nudge)

    def is_there(self, name):
        return name != "Sable" or self.hours < 48

    async def go(self, name, plans):
        if not self.is_there(name):
            await self.stand_in()
        else:
            await self.wait(6)
            await super().go(name, plans)


async def play(week):
    await week.type(week.referee, "/encounter start game:5e nudge:24 hours auto_run:True")
    for name in week.players:
        await week.wait(6)
        await week.bring(name)
    await week.all_check("perception dc:13")
    await week.wait(6)
    await week.fight("4 Orcs, 2 Ogres", Mira=[("Fireball", lambda names: foes(names)[:3])])
    while week.hours < 5 * 24:  # the foe ran early, and comes back with friends
        await week.fight("3 Orcs, Ogre")


async def test_a_week_by_post(table, monkeypatch):
    week = Week(table, 3, monkeypatch)
    await play(week)
    assert week.told_in_order("Fireball", "⏰", "Away", "1,300 XP", "Wakes, with 1", "750 XP")
    assert (week.story.count("⏰"), week.hours, week.restarts) == (1, 138, 5)
    assert week.health == {"Brom": 11, "Mira": 1, "Sable": 24}
    assert week.counts == {"typed": 7, "forms": 3, "taps": 33}
    assert (len(table.posted), len(week.public)) == (34, 29)
