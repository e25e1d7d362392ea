"""Sending the periodic tasks: at their full rate while something is due, and few of them at rest.

It is a thread of the clock worker, because beat has no database to ask. Beat sends every task
now and then regardless, so work that `games.rest` does not know of is still done.
"""

import threading
import time

from django.conf import settings

from core import sql
from core.hints import hint
from games import rest

AT_REST = ("play_automatic", "merge_matches", "sweep")
# The sweep's beat waits for the disk. Coming last, it takes the other roles' beats along.
AFTER_THE_OTHERS = 1.2


class Pacer:
    def __init__(self) -> None:
        self._ticker = rest.Ticker(AFTER_THE_OTHERS)
        self._sent_at: dict[str, float] = {}

    def tasks_to_send(self) -> list[str]:
        now, tasks = time.monotonic(), set(AT_REST if self._ticker.has_ticked() else ())
        if rest.something_is_due():
            for task, (_, every) in settings.PERIODIC_TASKS.items():
                if now - self._sent_at.get(task, -every) >= every:
                    tasks.add(task)
        self._sent_at |= dict.fromkeys(tasks, now)
        return sorted(tasks)

    def run(self) -> None:
        while True:
            with sql.surviving_failure("pacer"):
                for task in self.tasks_to_send():
                    hint(task)
            time.sleep(1)


def start() -> None:
    threading.Thread(target=Pacer().run, name="pacer", daemon=True).start()
