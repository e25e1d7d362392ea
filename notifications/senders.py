"""The threads that wait on receivers, one a lane, so that a slow receiver delays only itself.

They outlive the task that starts them. If the process dies, their leases run out.
"""

import logging
import threading
from uuid import UUID

from core.hints import hint
from core.sql import DATABASE_DOWN
from notifications import outbox
from notifications.connection_slots import connection_slot

MAX_THREADS = 256
MAX_FOR_FAILING = 128  # so that dead endpoints, however many, leave room for live ones

log = logging.getLogger("super5.outbox")

_busy: set[UUID] = set()
_lock = threading.Lock()


def deliver() -> None:
    if outbox.create_pending_deliveries():
        hint("deliver")
    for failing, most in ((False, MAX_THREADS), (True, MAX_FOR_FAILING)):
        for lane in outbox.due_lanes(most, failing=failing):
            with _lock:
                if lane not in _busy and len(_busy) < most:
                    _busy.add(lane)
                    threading.Thread(target=_work, args=[lane], daemon=True).start()


def drain(lane: UUID) -> None:
    """Attempt what is due in a lane, oldest first, until one fails or none is left."""
    with connection_slot():
        while outbox.attempt_next(lane):
            pass


def _work(lane: UUID) -> None:
    try:
        drain(lane)
    except DATABASE_DOWN:
        log.warning("A sender lost the database. Its delivery will be tried again.")
    except Exception:
        log.exception("A sender failed.")
    finally:
        with _lock:
            _busy.discard(lane)
