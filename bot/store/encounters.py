"""Running encounters: read from memory by channel, and written through to SQLite.

Memory changes only after the commit. Changes to one channel take turns; nothing here waits
for Discord.
"""

import asyncio
import logging
import secrets
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

import msgspec

from bot.store import history
from bot.store.database import Database
from bot.store.history import Step
from bot.store.places import Place
from bot.views.reply import Reply
from rules import RuleError, limits
from rules.dice import Rng
from rules.encounter import Encounter, actions, rights, secrecy, settings, step

log = logging.getLogger(__name__)

_SELECT = "SELECT id, channel, state, board, notice FROM encounters"
_OVER = "That encounter is over, so nothing was changed."


@dataclass(slots=True)
class Fight:
    """A channel's running encounter."""

    id: str
    channel: int
    state: Encounter
    steps: int
    last_step: str  # its key
    board: int | None = None  # the newest board's message
    notice: Reply | None = None  # what that message says above the board


def _load(db: sqlite3.Connection, row: Any) -> Fight:
    id, channel, state, board, notice = row
    above = msgspec.json.decode(notice, type=Reply | None) if notice else None
    return Fight(id, channel, history.decode_state(state), *history.last(db, id), board, above)


class Encounters:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._fights: dict[int, Fight] = {}
        self._unreadable: set[int] = set()
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def load(self) -> None:
        def read(db: sqlite3.Connection) -> None:
            for row in db.execute(f"{_SELECT} WHERE status = 'running'"):
                try:
                    self._fights[row[1]] = _load(db, row)
                except (msgspec.DecodeError, UnicodeError, TypeError):
                    log.error(
                        "Encounter %s in channel %s is unreadable; it is left as it is", *row[:2]
                    )
                    self._unreadable.add(row[1])

        await self._database.run(read)

    def get(self, channel: int | None) -> Fight | None:
        return self._fights.get(channel or 0)

    def running(self, channel: int | None, id: str | None = None) -> Fight:
        """Return the channel's encounter. A button gives the id of the one it was drawn for."""
        fight = self.get(channel)
        if fight and id in (None, fight.id):
            return fight
        if channel in self._unreadable:
            raise RuleError(
                "This channel's encounter is stored in a form that I can't read. The bot's host "
                "can restore it from a backup, or /encounter start sets it aside for a new one."
            )
        raise RuleError(_OVER if id else "No encounter is running here. Use /encounter start.")

    def _lock(self, channel: int) -> asyncio.Lock:
        return self._locks.setdefault(channel, asyncio.Lock())

    @asynccontextmanager
    async def _changing(self, fight: Fight) -> AsyncIterator[None]:
        async with self._lock(fight.channel):
            if self.get(fight.channel) is not fight:
                raise RuleError(_OVER)
            yield

    @asynccontextmanager
    async def _opening(self, channel: int) -> AsyncIterator[None]:
        async with self._lock(channel):
            if fight := self.get(channel):
                raise RuleError(
                    f"“{fight.state.name}” is running here, and its referee must end it first. "
                    "A thread can have an encounter of its own."
                )
            yield
            self._unreadable.discard(channel)

    async def begin(self, place: Place, state: Encounter, first: Step) -> Fight:
        fight = Fight(secrets.token_hex(6), place.channel, state, 1, first.key)

        def write(db: sqlite3.Connection) -> None:
            _set_aside_unreadable(db, place.channel)
            row = (fight.id, *place, history.encode(state))
            db.execute(
                "INSERT INTO encounters VALUES (?, ?, ?, ?, ?, 'running', NULL, NULL, ?)", row
            )
            history.append(db, fight.id, 1, first, state.people)

        async with self._opening(place.channel):
            await self._database.run(write)
            self._fights[place.channel] = fight
        return fight

    async def apply(
        self, fight: Fight, action: actions.Action, rng: Rng, key: str, *, sealed: bool = False
    ) -> Step:
        """Take one step and commit it. A sealed step is logged for referees alone."""
        async with self._changing(fight):
            state, events = step(fight.state, action, rng)
            taken, number = Step(key, action.by, state.private_rolls, events), fight.steps + 1
            logged = taken._replace(events=secrecy.seal(events)) if sealed else taken
            await self._database.run(
                lambda db: history.advance(db, fight.id, number, logged, state)
            )
            fight.state, fight.steps, fight.last_step = state, number, key
        return taken

    async def undo(self, fight: Fight, user: int, count: int, key: str | None = None) -> list[Step]:
        """Take back steps, newest first. A button gives the key of the step it was drawn for."""

        def write(db: sqlite3.Connection) -> tuple[list[Step], Encounter, tuple[int, str]]:
            steps = history.undoable(db, fight.id, count)
            if not steps:
                raise RuleError(
                    f"Nothing is left to undo. I keep the last {limits.UNDO_STEPS} steps."
                )
            rights.require_undo(fight.state, user, [(each.user, each.events) for each in steps])
            if len(steps) < count:
                raise RuleError(f"Only {len(steps)} can be taken back, so nothing was changed.")
            state = history.rewind(db, fight.id, count, fight.state.referees)
            return steps, state, history.last(db, fight.id)

        async with self._changing(fight):
            if key not in (None, fight.last_step):
                raise RuleError("That button is for a step that is no longer the last. Use /undo.")
            steps, fight.state, (fight.steps, fight.last_step) = await self._database.run(write)
        return steps

    async def end(self, fight: Fight, user: int) -> None:
        def write(db: sqlite3.Connection) -> None:
            db.execute(
                "DELETE FROM encounters WHERE channel = ? AND status = 'ended'", (fight.channel,)
            )
            db.execute("UPDATE encounters SET status = 'ended' WHERE id = ?", (fight.id,))

        async with self._changing(fight):
            rights.require_referee(fight.state, user)
            await self._database.run(write)
            self._fights.pop(fight.channel, None)

    async def last_ended(self, channel: int) -> Fight:
        def read(db: sqlite3.Connection) -> Fight:
            row = db.execute(
                f"{_SELECT} WHERE channel = ? AND status = 'ended'", (channel,)
            ).fetchone()
            if not row:
                raise RuleError("No encounter has ended here. Use /encounter start.")
            return _load(db, row)

        return await self._database.run(read)

    async def resume(self, channel: int, user: int) -> Fight:
        def write(db: sqlite3.Connection) -> None:
            _set_aside_unreadable(db, channel)
            db.execute("UPDATE encounters SET status = 'running' WHERE id = ?", (fight.id,))

        async with self._opening(channel):
            fight = await self.last_ended(channel)
            rights.require_referee(fight.state, user)
            await self._database.run(write)
            self._fights[channel] = fight
        return fight

    async def story(self, fight: Fight) -> list[Step]:
        return await self._database.run(lambda db: history.log(db, fight.id))

    async def find_step(self, fight: Fight, key: str) -> Step:
        if found := await self._database.run(lambda db: history.find(db, fight.id, key)):
            return found[0]
        raise RuleError("That step was undone.")

    async def set_board(self, fight: Fight, message: int, notice: Reply | None) -> None:
        if message > (fight.board or 0):
            fight.board, fight.notice = message, notice
            sql = "UPDATE encounters SET board = ?, notice = ? WHERE id = ?"
            await self._database.query(sql, message, history.encode(notice), fight.id)

    async def delete_channel(self, channel: int) -> None:
        async with self._lock(channel):
            await self._database.query("DELETE FROM encounters WHERE channel = ?", channel)
            self._fights.pop(channel, None)
            self._unreadable.discard(channel)

    async def forget(self, user: int) -> None:
        """Take a user out of every encounter that names them."""
        sql = (
            "SELECT id, channel FROM encounters JOIN participants ON id = encounter WHERE user = ?"
        )
        for id, channel in await self._database.query(sql, user):
            await self._forget_in(id, channel, user)

    async def _forget_in(self, id: str, channel: int, user: int) -> None:
        async with self._lock(channel):
            try:
                await self._database.run(lambda db: history.forget(db, id, user))
            except msgspec.DecodeError:
                log.error("Encounter %s is unreadable, and may still name a forgotten user", id)
            if (fight := self.get(channel)) and fight.id == id:
                fight.state, fight.notice = settings.forget(fight.state, user), None


def _set_aside_unreadable(db: sqlite3.Connection, channel: int) -> None:
    """A row that says "running" where nothing runs could not be read. It is kept for repair."""
    sql = "UPDATE encounters SET status = 'unreadable' WHERE channel = ? AND status = 'running'"
    db.execute(sql, (channel,))
