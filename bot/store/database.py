"""One SQLite file, used from one thread so that the event loop never waits for the disk."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
log = logging.getLogger(__name__)

MEMORY = ":memory:"
APPLICATION_ID = 0x4D45544C  # "METL"
_BUSY_SECONDS = 10

# One script for each format version. Add to the end, and never change one that is released.
MIGRATIONS = (
    """
    CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE encounters (
        id TEXT PRIMARY KEY,
        application INTEGER NOT NULL,
        guild INTEGER NOT NULL,
        channel INTEGER NOT NULL,
        parent INTEGER NOT NULL,  -- a thread's channel, or else the channel itself
        status TEXT NOT NULL,  -- running, ended or unreadable
        board INTEGER,
        notice BLOB,
        state BLOB NOT NULL
    );
    CREATE INDEX encounters_by_channel ON encounters (channel);
    CREATE TABLE steps (
        encounter TEXT NOT NULL REFERENCES encounters ON DELETE CASCADE,
        number INTEGER NOT NULL,
        key TEXT NOT NULL,
        user INTEGER NOT NULL,
        private INTEGER NOT NULL,
        events BLOB NOT NULL,
        PRIMARY KEY (encounter, number)
    );
    CREATE TABLE undo (
        encounter TEXT NOT NULL REFERENCES encounters ON DELETE CASCADE,
        number INTEGER NOT NULL,
        state BLOB NOT NULL,  -- as it was before that step
        PRIMARY KEY (encounter, number)
    );
    CREATE TABLE participants (
        encounter TEXT NOT NULL REFERENCES encounters ON DELETE CASCADE,
        user INTEGER NOT NULL,
        PRIMARY KEY (encounter, user)
    ) WITHOUT ROWID;
    CREATE TABLE belongings (
        user INTEGER NOT NULL,
        kind TEXT NOT NULL,
        key TEXT NOT NULL,
        name TEXT NOT NULL,
        value BLOB NOT NULL,
        PRIMARY KEY (user, kind, key)
    ) WITHOUT ROWID;
    CREATE TABLE held (
        token TEXT PRIMARY KEY,
        application INTEGER NOT NULL,
        guild INTEGER,
        channel INTEGER NOT NULL,
        parent INTEGER NOT NULL,
        user INTEGER NOT NULL,
        expires REAL NOT NULL,
        value BLOB NOT NULL
    );
    CREATE INDEX held_by_expiry ON held (expires);
    """,
)


class StorageError(Exception):
    """The database cannot be used. The text says why, and gives away no data."""


class Database:
    """Opens the file, or raises StorageError and leaves it untouched."""

    def __init__(self, path: str) -> None:
        try:
            with ExitStack() as opened:
                if path != MEMORY:
                    opened.enter_context(closing(_lock(Path(path))))
                self._db = sqlite3.connect(path, timeout=_BUSY_SECONDS, check_same_thread=False)
                opened.enter_context(closing(self._db))
                _prepare(self._db)
                self._opened = opened.pop_all()
        except (sqlite3.Error, OSError, StorageError) as error:
            raise StorageError(f"Mettle cannot use the database {path}: {_advice(error)}") from None
        self._thread = self._opened.enter_context(ThreadPoolExecutor(1, "database"))

    def close(self) -> None:
        self._opened.close()

    async def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Do some work as one transaction: all of it is committed, or none."""
        try:
            return await asyncio.get_running_loop().run_in_executor(
                self._thread, self._commit, work
            )
        except sqlite3.Error as error:
            log.error("Storage failed: %s", _advice(error))
            raise StorageError(
                f"Mettle could not reach its storage ({error}), so nothing was changed. "
                "Try again, and tell the bot's host if it goes on."
            ) from error

    async def query(self, sql: str, *values: object) -> list[Any]:
        """Run one statement, and return its rows."""
        return await self.run(lambda db: db.execute(sql, values).fetchall())

    def _commit(self, work: Callable[[sqlite3.Connection], T]) -> T:
        with self._db:
            return work(self._db)


def _lock(path: Path) -> sqlite3.Connection:
    """Claim the database for this process. The system lets go of it however the process ends.

    The lock is on a file of its own, so that a backup can read the database while the bot runs.
    """
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)
    lock = sqlite3.connect(f"{path}-lock", timeout=0, check_same_thread=False)
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        lock.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise StorageError("another Mettle is using it. Stop that one first.") from None
        raise
    return lock


def _prepare(db: sqlite3.Connection) -> None:
    def value(sql: str) -> Any:
        return db.execute(sql).fetchone()[0]

    # Nothing is written until the file is known to be ours, of a known version, and sound.
    version = value("PRAGMA user_version")
    if (
        value("SELECT count(*) FROM sqlite_master")
        and value("PRAGMA application_id") != APPLICATION_ID
    ):
        raise StorageError("it belongs to another program. Set METTLE_DATABASE to another file.")
    if version > len(MIGRATIONS):
        raise StorageError("it is from a newer Mettle. Upgrade, or restore an older backup.")
    if value("PRAGMA quick_check(1)") != "ok":
        raise StorageError(_DAMAGED)

    db.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
        "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
    )
    # This writes even when there is nothing to migrate, which finds a read-only disk now.
    db.executescript(
        f"BEGIN IMMEDIATE; {''.join(MIGRATIONS[version:])}"
        f"PRAGMA application_id = {APPLICATION_ID}; "
        f"PRAGMA user_version = {len(MIGRATIONS)}; COMMIT;"
    )


_DAMAGED = "it is damaged. Restore a backup, or move it aside to start afresh."


def _advice(error: Exception) -> str:
    if isinstance(error, StorageError):
        return str(error)
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return _DAMAGED
    return f"{error}. Check that its folder is writable and that the disk has room."
