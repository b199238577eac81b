"""Where something stored belongs, so that it can be deleted with its server or channel."""

from typing import NamedTuple


class Place(NamedTuple):
    application: int  # so that a second bot on a copy of the file purges nothing of the first's
    guild: int | None
    channel: int
    parent: int  # a thread's channel, or else the channel itself
