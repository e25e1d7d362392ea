"""Waking the streams and long polls of every web process, through PostgreSQL's NOTIFY.

It is sent after the commit and in batches: inside the transaction it would make commits queue.
"""

from collections.abc import Iterable
from uuid import UUID

from django.db import connection

from games.notify.courier import Courier

CHANNEL = "super5"
IDS_A_MESSAGE = 200  # a payload may be 8,000 bytes


def _notify(words: set[str]) -> None:
    ids = list(words)
    try:
        with connection.cursor() as cursor:
            for start in range(0, len(ids), IDS_A_MESSAGE):
                payload = " ".join(ids[start : start + IDS_A_MESSAGE])
                cursor.execute("SELECT pg_notify(%s, %s)", [CHANNEL, payload])
    finally:
        connection.close()


_courier = Courier("wake-ups", _notify, pause=0.025)


def wake(ids: Iterable[UUID]) -> None:
    """Wake whoever follows these games, or the feeds of these players."""
    _courier.post(subject.hex for subject in ids)
