"""Hundreds of senders share a worker's few database connections, so they queue here for one.

The pool's own queue gives up after 2 s, which would repeat a post or silence the heartbeat.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

PLACES = 4  # fewer than the pool holds

_places = threading.BoundedSemaphore(PLACES)


@contextmanager
def taken() -> Iterator[None]:
    with _places:
        try:
            yield
        finally:
            connection.close()


@contextmanager
def given_up() -> Iterator[None]:
    """For the wait on a receiver, inside `taken`: one that hangs must keep nobody out."""
    connection.close()
    _places.release()
    try:
        yield
    finally:
        _places.acquire()
