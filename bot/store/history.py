"""An encounter's rows: its state, and one row for each step in the log and the undo history.

These run on the database's thread, inside a transaction.
"""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from rules import limits
from rules.encounter import Encounter, Event, secrecy, settings
from rules.encounter.events import RefereeChanged

encode = msgspec.json.encode
decode_state = msgspec.json.Decoder(Encounter).decode
_decode_events = msgspec.json.Decoder(list[Event]).decode

_STEPS = "SELECT key, user, private, events FROM steps WHERE encounter = ?"
_SAVE = "UPDATE encounters SET state = ? WHERE id = ?"
_FROM_NTH_NEWEST = """encounter = ?1 AND number {} (
    SELECT number FROM undo WHERE encounter = ?1 ORDER BY number DESC LIMIT 1 OFFSET ?2
)"""


class Step(NamedTuple):
    key: str
    user: int
    private: bool  # whether its dice are for referees alone
    events: list[Event]

    def seen_by(self, *, referee: bool) -> list[Event]:
        return (
            self.events if referee else secrecy.for_table(self.events, private_rolls=self.private)
        )


def _steps(rows: Iterable[tuple[str, int, int, bytes]]) -> list[Step]:
    return [Step(key, user, bool(private), _decode_events(raw)) for key, user, private, raw in rows]


def log(db: sqlite3.Connection, encounter: str) -> list[Step]:
    return _steps(db.execute(f"{_STEPS} ORDER BY number", (encounter,)))


def find(db: sqlite3.Connection, encounter: str, key: str) -> list[Step]:
    return _steps(
        db.execute(f"{_STEPS} AND key = ? ORDER BY number DESC LIMIT 1", (encounter, key))
    )


def last(db: sqlite3.Connection, encounter: str) -> tuple[int, str]:
    """Return the number and key of the newest step."""
    sql = "SELECT number, key FROM steps WHERE encounter = ? ORDER BY number DESC LIMIT 1"
    newest: tuple[int, str] | None = db.execute(sql, (encounter,)).fetchone()
    return newest or (0, "")


def append(
    db: sqlite3.Connection, encounter: str, number: int, step: Step, people: Iterable[int]
) -> None:
    row = (encounter, number, step.key, step.user, step.private, encode(step.events))
    db.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?)", row)
    named = [(encounter, user) for user in {step.user, *people}]
    db.executemany("INSERT OR IGNORE INTO participants VALUES (?, ?)", named)


def advance(
    db: sqlite3.Connection, encounter: str, number: int, step: Step, state: Encounter
) -> None:
    """Record a step, keeping the state before it for undo."""
    # Who referees is no part of the fight: undo must never hand it back, or take it away.
    if not isinstance(step.events[0], RefereeChanged):
        keep = "INSERT INTO undo SELECT id, ?, state FROM encounters WHERE id = ?"
        db.execute(keep, (number, encounter))
        db.execute(
            f"DELETE FROM undo WHERE {_FROM_NTH_NEWEST.format('<=')}",
            (encounter, limits.UNDO_STEPS),
        )
    db.execute(_SAVE, (encode(state), encounter))
    append(db, encounter, number, step, state.people)


def undoable(db: sqlite3.Connection, encounter: str, most: int) -> list[Step]:
    """Return the newest steps that can be taken back, newest first."""
    kept = "number IN (SELECT number FROM undo WHERE encounter = ?1)"
    return _steps(
        db.execute(f"{_STEPS} AND {kept} ORDER BY number DESC LIMIT ?2", (encounter, most))
    )


def rewind(
    db: sqlite3.Connection, encounter: str, count: int, referees: tuple[int, ...]
) -> Encounter:
    """Take back the newest `count` steps that can be, and return the state before them."""
    sql = f"DELETE FROM undo WHERE {_FROM_NTH_NEWEST.format('>=')} RETURNING number, state"
    undone = db.execute(sql, (encounter, count - 1)).fetchall()
    numbers = [(encounter, number) for number, _ in undone]
    db.executemany("DELETE FROM steps WHERE encounter = ? AND number = ?", numbers)
    state = replace(decode_state(min(undone)[1]), referees=referees)
    db.execute(_SAVE, (encode(state), encounter))
    return state


def forget(db: sqlite3.Connection, encounter: str, user: int) -> None:
    """Take a user out of an encounter's present, its past and its log."""
    for table, owner in (("encounters", "id"), ("undo", "encounter")):
        rows = db.execute(f"SELECT rowid, state FROM {table} WHERE {owner} = ?", (encounter,))
        for rowid, raw in rows.fetchall():
            state = encode(settings.forget(decode_state(raw), user))
            db.execute(f"UPDATE {table} SET state = ? WHERE rowid = ?", (state, rowid))
    mentions = "SELECT rowid, events FROM steps WHERE encounter = ? AND instr(events, ?)"
    for rowid, raw in db.execute(mentions, (encounter, str(user).encode())).fetchall():
        events = [
            RefereeChanged(0, "Someone", each.removed)
            if isinstance(each, RefereeChanged) and each.user == user
            else each
            for each in _decode_events(raw)
        ]
        db.execute("UPDATE steps SET events = ? WHERE rowid = ?", (encode(events), rowid))
    db.execute("UPDATE encounters SET notice = NULL WHERE id = ?", (encounter,))  # it has a name
    db.execute("UPDATE steps SET user = 0 WHERE encounter = ? AND user = ?", (encounter, user))
    db.execute("DELETE FROM participants WHERE encounter = ? AND user = ?", (encounter, user))
