"""An encounter's rows: its state, and one row for each step in the log and the undo history.

These run on the database's thread, inside a transaction.
"""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from bot.store import characters, nudges
from bot.store.packing import pack, pack_past, unpack, unpack_past
from rules import RuleError
from rules.core import limits
from rules.core.values import replace
from rules.encounter import Encounter, Event, settings, undo
from rules.encounter.undo import Privacy, Step
from rules.stats import StatBlock

encode = msgspec.json.encode
decode_state = msgspec.json.Decoder(Encounter).decode
_decode_events = msgspec.json.Decoder(list[Event]).decode

_COLUMNS = "number, key, user, privacy, events"
_STEPS = f"SELECT {_COLUMNS} FROM steps WHERE encounter = ?"
_UNDOABLE = "FROM steps WHERE encounter = ?1 AND undo IS NOT NULL ORDER BY number DESC"
_SET_UNDO = "UPDATE steps SET undo = ? WHERE encounter = ? AND number = ?"
_RECALLED_STEPS, _RECALLED_BYTES = 12, 12_000
_NO_STATS = StatBlock()
_TRIM_EVERY = 100  # steps, since it reads the whole log


class PackedStep(NamedTuple):
    """A step as it is stored. Unpacking many is work for the worker."""

    number: int
    key: str
    user: int
    privacy: int
    events: bytes

    def unpacked(self) -> Step:
        return Step(self.key, self.user, Privacy(self.privacy), _decode_events(unpack(self.events)))


def log(db: sqlite3.Connection, encounter: str) -> list[PackedStep]:
    return list(map(PackedStep._make, db.execute(f"{_STEPS} ORDER BY number", (encounter,))))


def since_acting(db: sqlite3.Connection, encounter: str, user: int) -> tuple[list[Step], bool]:
    """Return the steps since a user last acted, and if those are all or only the newest."""
    steps: list[Step] = []
    size = 0
    for row in db.execute(f"{_STEPS} AND number > 1 ORDER BY 1 DESC LIMIT 100", (encounter,)):
        packed = PackedStep(*row)
        if (step := packed.unpacked()).user == user and step.is_a_go:
            break
        if not step.seen_by(referee=False):  # it takes no place, which would betray it
            continue
        if len(steps) >= _RECALLED_STEPS or size > _RECALLED_BYTES:
            return steps[::-1], False
        steps.append(step)
        size += len(packed.events)
    return steps[::-1], True


def find(db: sqlite3.Connection, encounter: str, key: str) -> Step | None:
    row = db.execute(
        f"{_STEPS} AND key = ? ORDER BY number DESC LIMIT 1", (encounter, key)
    ).fetchone()
    return PackedStep(*row).unpacked() if row else None


def unseal(db: sqlite3.Connection, encounter: str, key: str) -> None:
    sql = "UPDATE steps SET privacy = ? WHERE encounter = ? AND key = ?"
    db.execute(sql, (Privacy.OPEN, encounter, key))


def last(db: sqlite3.Connection, encounter: str) -> tuple[int, str]:
    """Return the number of the newest step, and the key of the newest that can be undone."""
    newest = db.execute("SELECT max(number) FROM steps WHERE encounter = ?", (encounter,))
    undoable = db.execute(f"SELECT key {_UNDOABLE} LIMIT 1", (encounter,)).fetchone()
    return newest.fetchone()[0] or 0, undoable[0] if undoable else ""


def _present(db: sqlite3.Connection, encounter: str) -> bytes:
    sql = "SELECT state FROM encounters WHERE id = ?"
    state: bytes = db.execute(sql, (encounter,)).fetchone()[0]
    return state


def _packed_past(db: sqlite3.Connection, encounter: str, most: int) -> dict[int, bytes]:
    return dict(db.execute(f"SELECT number, undo {_UNDOABLE} LIMIT ?2", (encounter, most)))


def _past(db: sqlite3.Connection, encounter: str, most: int) -> dict[int, bytes]:
    """Return the states that undo can bring back, newest first, by the step that followed each."""
    packed = _packed_past(db, encounter, most)
    return dict(zip(packed, unpack_past(_present(db, encounter), packed.values()), strict=True))


def _require_readable(state: Encounter, before: Encounter) -> None:
    """Limits are checked only in decoding, so a state past one would be lost at the next start."""
    unchanged = {id(part) for each in before.creatures for part in (each, each.stats)}
    changed = tuple(
        replace(each, stats=_NO_STATS) if id(each.stats) in unchanged else each
        for each in state.creatures
        if id(each) not in unchanged
    )
    try:
        decode_state(encode(replace(state, creatures=changed)))
    except msgspec.ValidationError as error:
        raise RuleError(f"That is more than an encounter can hold: {error}") from None


def _set_present(db: sqlite3.Connection, encounter: str, state: Encounter, encoded: bytes) -> None:
    db.execute("UPDATE encounters SET state = ? WHERE id = ?", (encoded, encounter))
    nudges.schedule(db, encounter, state)


def _save(db: sqlite3.Connection, encounter: str, state: Encounter, past: dict[int, bytes]) -> None:
    """Set the present. `past` must begin with the newest earlier state, which is packed by it."""
    _set_present(db, encounter, state, present := encode(state))
    for number, packed in zip(past, pack_past(present, past.values()), strict=True):
        db.execute(_SET_UNDO, (packed, encounter, number))


def _trim(db: sqlite3.Connection, encounter: str, newest: int) -> None:
    """Keep the log within its limits, by dropping the oldest steps that cannot be undone."""
    sql = "SELECT number, length(events) FROM steps WHERE encounter = ? ORDER BY number DESC"
    size = 0
    for number, length in db.execute(sql, (encounter,)).fetchall():
        size += length
        if size > limits.LOG_BYTES or newest - number >= limits.LOG_STEPS:
            sql = "DELETE FROM steps WHERE encounter = ? AND number <= ? AND undo IS NULL"
            db.execute(sql, (encounter, number))
            return


def append(
    db: sqlite3.Connection,
    encounter: str,
    number: int,
    step: Step,
    people: Iterable[int],
    kept: bytes | None = None,
) -> None:
    packed = pack(encode(step.events))
    row = (encounter, number, step.key, step.user, step.privacy, packed, step.named, kept)
    db.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, NULL, ?, ?)", row)
    named = [(encounter, user) for user in {step.user, *people}]
    db.executemany("INSERT OR IGNORE INTO participants VALUES (?, ?)", named)


def advance(
    db: sqlite3.Connection,
    encounter: str,
    number: int,
    step: Step,
    before: Encounter,
    state: Encounter,
    kept: bytes | None = None,
) -> None:
    """Record a step, keeping the state before it if the step can be undone."""
    _require_readable(state, before)
    append(db, encounter, number, step, state.people, kept)
    past = {number: _present(db, encounter)} if step.can_be_undone else _past(db, encounter, 1)
    _save(db, encounter, state, past)
    db.execute(
        "UPDATE steps SET undo = NULL, kept = NULL WHERE encounter = ?1 "
        f"AND number = (SELECT number {_UNDOABLE} LIMIT 1 OFFSET ?2)",
        (encounter, limits.UNDO_STEPS),
    )
    if number % _TRIM_EVERY == 0:
        _trim(db, encounter, number)


def undoable(db: sqlite3.Connection, encounter: str, most: int) -> list[PackedStep]:
    """Return the newest steps that can be taken back, newest first."""
    rows = db.execute(f"SELECT {_COLUMNS} {_UNDOABLE} LIMIT ?2", (encounter, most))
    return list(map(PackedStep._make, rows))


def rewind(
    db: sqlite3.Connection, encounter: str, count: int, present: Encounter, by: int
) -> Encounter:
    """Take back the newest `count` steps that can be, and return the state before them."""
    undone = _past(db, encounter, count)
    sql = "DELETE FROM steps WHERE encounter = ? AND number = ? RETURNING user, kept"
    for number in undone:
        user, kept = db.execute(sql, (encounter, number)).fetchone()
        if kept:
            characters.take_back(db, user, kept, by=by)
    # What remains of the past is packed by these very bytes, so mostly nothing is packed again.
    earlier = decode_state(encoded := undone[min(undone)])
    _set_present(db, encounter, earlier, encoded)
    if (state := undo.restored(earlier, present)) != earlier:
        _save(db, encounter, state, _past(db, encounter, 1))
    return state


def states(db: sqlite3.Connection, encounter: str) -> tuple[bytes, dict[int, bytes]]:
    """Return the present state, and all the earlier ones as they are packed."""
    return _present(db, encounter), _packed_past(db, encounter, limits.UNDO_STEPS)


def forget(
    db: sqlite3.Connection, encounter: str, user: int, present: Encounter, undo: dict[int, bytes]
) -> None:
    """Take a user out of the log, and store these states, which no longer name them."""
    db.execute(
        "UPDATE encounters SET state = ?, notice = NULL WHERE id = ?", (encode(present), encounter)
    )
    rows = [(packed, encounter, number) for number, packed in undo.items()]
    db.executemany(_SET_UNDO, rows)
    for row in db.execute(f"{_STEPS} AND named = ?", (encounter, user)).fetchall():
        step = PackedStep(*row)
        events = [settings.forget_in(event, user) for event in step.unpacked().events]
        sql = "UPDATE steps SET events = ?, named = NULL WHERE encounter = ? AND number = ?"
        db.execute(sql, (pack(encode(events)), encounter, step.number))
    db.execute(
        "UPDATE steps SET user = 0, kept = NULL WHERE encounter = ? AND user = ?", (encounter, user)
    )
    db.execute("DELETE FROM participants WHERE encounter = ? AND user = ?", (encounter, user))
