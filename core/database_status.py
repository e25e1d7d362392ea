"""Whether the database answers, as this web process's heartbeat last found.

While it does not, requests are refused at once, instead of each waiting its turn to time out.
"""

import math
import time

SILENT_SECONDS = 5  # a server that is frozen or cut off gives no error

# Marks a request whose first run may still finish. It is refused even if the database is back.
GIVEN_UP = "super5.given_up"

_up_until = math.inf  # in a process with no heartbeat, every request finds out for itself


def report(*, up: bool) -> None:
    global _up_until
    _up_until = time.monotonic() + SILENT_SECONDS if up else 0


def database_is_down() -> bool:
    return time.monotonic() > _up_until
