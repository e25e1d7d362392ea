"""The Celery app. A message only says "look now": every task finds its work in PostgreSQL."""

import os
from typing import Any

from celery import Celery
from celery.beat import Scheduler
from django.conf import settings

# task: (queue, seconds between runs)
TASKS = {
    "sweep": ("clock", 1.0),
    "play_automatic": ("bots", 1.0),
    "deliver": ("notices", 1.0),
    "tidy": ("notices", 120.0),
}
MAX_WAITING = 4

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "super5_service.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")


def _broker() -> tuple[str, dict[str, Any], dict[str, Any]]:
    """The broker's URL, with the options for those who receive and for those who send."""
    if settings.REDIS_URL:
        url = settings.REDIS_URL.replace("unix://", "redis+socket://")
        sending = {"socket_timeout": 0.25, "socket_connect_timeout": 0.25, "max_retries": 0}
        return url, {"socket_timeout": 5, "socket_connect_timeout": 2}, sending
    folder = str(settings.DATA_DIR / "broker")
    options = dict.fromkeys(("data_folder_in", "data_folder_out", "control_folder"), folder)
    return "filesystem://", {**options, "polling_interval": 0.05}, options


_url, _receiving, _sending = _broker()

app = Celery("super5")
app.conf.update(
    broker_url=_url,
    broker_transport_options=_receiving,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    task_publish_retry=False,
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    beat_scheduler="super5_service.celery:FrugalScheduler",
    beat_schedule={name: {"task": name, "schedule": every} for name, (_, every) in TASKS.items()},
)


class Sender:
    """Sends tasks by name on one connection. It fails fast, and is for one thread."""

    def __init__(self) -> None:
        self._connection: Any = None

    def send(self, task: str) -> None:
        """Send `task`, unless its queue is backed up: a dead worker must not return to a pile."""
        queue, every = TASKS[task]
        try:
            if self._waiting(queue) < MAX_WAITING:
                app.send_task(task, queue=queue, expires=every + 5, connection=self._connection)
        except Exception:
            self.close()
            raise

    def ping(self) -> None:
        try:
            self._waiting("clock")
        finally:
            self.close()

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.collect()

    def _waiting(self, queue: str) -> int:
        if not self._connection:
            self._connection = app.connection_for_write(transport_options=_sending)
        return int(self._connection.default_channel.queue_declare(queue).message_count)


class FrugalScheduler(Scheduler):
    """Beat with no schedule file, so that any number may run, and no pile of stale messages."""

    # Beat's own would wait ever longer for a broker that is down.
    producer = None  # type: ignore[assignment]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._sender = Sender()
        self._failing = False

    def apply_entry(self, entry: Any, producer: Any = None) -> None:
        try:
            self._sender.send(entry.task)
        except Exception as error:
            if not self._failing:
                self.logger.warning("The broker cannot be reached (%s).", type(error).__name__)
            self._failing = True
        else:
            self._failing = False
