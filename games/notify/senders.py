"""The threads that wait on receivers, one a lane, so that a slow receiver delays only itself.

They outlive the task that starts them. If the process dies, their leases run out.
"""

import logging
import threading
from uuid import UUID

from games.notify import outbox, places
from games.notify.hints import hint
from super5_service.sql import DATABASE_DOWN

MAX_THREADS = 256
MAX_FOR_FAILING = 128  # so that dead endpoints, however many, leave room for live ones

log = logging.getLogger("super5.outbox")

_busy: set[UUID] = set()
_lock = threading.Lock()


def deliver() -> None:
    if outbox.address_waiting():
        hint("deliver")
    for failing, most in ((False, MAX_THREADS), (True, MAX_FOR_FAILING)):
        due = outbox.due()
        due = (due.filter if failing else due.exclude)(webhook__failing_since__isnull=False)
        for lane in due.values_list("lane", flat=True).distinct()[:most]:
            with _lock:
                if lane not in _busy and len(_busy) < most:
                    _busy.add(lane)
                    threading.Thread(target=_work, args=[lane], daemon=True).start()


def drain(lane: UUID) -> None:
    """Attempt what is due in a lane, oldest first, until one fails or none is left."""
    with places.taken():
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
