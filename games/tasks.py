"""Celery's doors. No task takes arguments or returns anything: see `super5_service.celery`."""

import logging
from collections.abc import Callable

from games.models import Heartbeat
from games.notify import senders
from games.services import heartbeat
from games.services.automatic import play_automatic
from games.services.sweep import sweep
from games.services.tidy import tidy
from super5_service.celery import app
from super5_service.sql import DATABASE_DOWN, drop_dead_connections

log = logging.getLogger("super5.tasks")


def deliver() -> None:
    heartbeat.beat(Heartbeat.NOTICES)
    senders.deliver()


def _register(name: str, work: Callable[[], None]) -> None:
    @app.task(name=name)
    def task() -> None:
        try:
            work()
        except DATABASE_DOWN as error:
            log.warning("%s: the database did not answer (%s).", name, type(error).__name__)
            drop_dead_connections()
        except Exception:  # Celery's own report would quote the message, which may hold a row
            log.exception("%s failed.", name)


_register("sweep", sweep)
_register("play_automatic", play_automatic)
_register("deliver", deliver)
_register("tidy", tidy)
