"""Hundreds of senders share a worker's few database connections, so they queue here for one.

The pool's own queue gives up after 2 s, which would repeat a post or silence the heartbeat.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

SLOTS = 4  # fewer than the pool holds

_slots = threading.BoundedSemaphore(SLOTS)


@contextmanager
def connection_slot() -> Iterator[None]:
    with _slots:
        try:
            yield
        finally:
            connection.close()


@contextmanager
def slot_released() -> Iterator[None]:
    """Give the slot up while waiting on a receiver, so that one that hangs blocks no other."""
    connection.close()
    _slots.release()
    try:
        yield
    finally:
        _slots.acquire()
