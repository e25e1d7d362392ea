"""Waking the streams and long polls of every web process, through PostgreSQL's NOTIFY.

It is sent after the commit and in batches: inside the transaction it would make commits queue.
"""

from collections.abc import Iterable
from uuid import UUID

from core import sql
from core.background import BackgroundBatcher

CHANNEL = "super5"
IDS_PER_MESSAGE = 200  # a payload may be 8,000 bytes


def _notify(batch: set[str]) -> None:
    ids = list(batch)
    for start in range(0, len(ids), IDS_PER_MESSAGE):
        payload = " ".join(ids[start : start + IDS_PER_MESSAGE])
        sql.rows("SELECT pg_notify(%s, %s)", [CHANNEL, payload])


_batcher = BackgroundBatcher("wake-ups", _notify, pause=0.003)


def wake(ids: Iterable[UUID]) -> None:
    """Wake whoever follows these games, or the feeds of these players."""
    _batcher.add(subject.hex for subject in ids)
