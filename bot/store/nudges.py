"""When each encounter's present go is to be nudged. Nothing here names a person."""

import sqlite3
import time

from bot.store.database import Database
from rules.encounter import Encounter, campaign, order
from rules.encounter.party import calls

_SCHEDULE = """
INSERT INTO nudges VALUES (?, ?, ?) ON CONFLICT (encounter)
DO UPDATE SET go = excluded.go, due = excluded.due WHERE go != excluded.go"""
_TAKE = """
UPDATE nudges SET due = NULL WHERE encounter IN (
    SELECT encounter FROM nudges JOIN encounters ON id = encounter
    WHERE due <= ? AND application = ? ORDER BY due LIMIT 1
) RETURNING (SELECT channel FROM encounters WHERE id = encounter), encounter, go"""


def go_of(state: Encounter) -> str:
    """Return a mark of the wait. When the last player is done, one for the referee begins."""
    if call := calls.holding_up_play(state):
        return f"{call.id} {state.nudge}"
    return f"{order.moment(state)} {state.nudge} {bool(order.yet_to_act(state))}"


def _is_under_way(state: Encounter) -> bool:
    is_gathering = campaign.is_peaceful(state) and not order.yet_to_act(state)
    return not (state.between_fights or is_gathering)


def schedule(db: sqlite3.Connection, encounter: str, state: Encounter) -> None:
    if state.nudge and (calls.holding_up_play(state) or _is_under_way(state)):
        db.execute(_SCHEDULE, (encounter, go_of(state), time.time() + state.nudge))
    else:
        db.execute("DELETE FROM nudges WHERE encounter = ?", (encounter,))


class Nudges:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def take(self, application: int) -> tuple[int, str, str] | None:
        """Return the channel, encounter and go of the most overdue, which is then spent."""
        rows = await self._database.query(_TAKE, time.time(), application)
        return (rows[0][0], rows[0][1], rows[0][2]) if rows else None
