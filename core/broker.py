"""The Celery app. A message only says "look now": every task finds its work in PostgreSQL."""

import threading
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from celery import Celery
from django.conf import settings

from core.service_urls import redis_parameters
from core.sql import surviving_failure

Work = Callable[[], None]

MAX_WAITING = 4  # messages in one queue


def _broker() -> tuple[str, dict[str, Any], dict[str, Any]]:
    """The broker's URL, with the options for those who receive and for those who send."""
    if settings.REDIS_URL:
        url = _in_celerys_words(redis_parameters(settings.REDIS_URL))
        sending = {"socket_timeout": 0.25, "socket_connect_timeout": 0.25, "max_retries": 0}
        return url, {"socket_timeout": 5, "socket_connect_timeout": 2}, sending
    folder = str(settings.DATA_DIR / "broker")
    options = dict.fromkeys(("data_folder_in", "data_folder_out"), folder)
    return "filesystem://", {**options, "polling_interval": 0.05}, options


def _in_celerys_words(redis: dict[str, Any]) -> str:
    """Celery reads a database, a password and TLS options differently from `redis`."""
    user, password = (quote(redis[key] or "", safe="") for key in ("username", "password"))
    login = f"{user}:{password}@" if user or password else ""
    if path := redis.get("unix_socket_path"):
        return f"redis+socket://{login}{quote(path)}?virtual_host={redis['db']}"
    host = f"[{redis['host']}]" if ":" in redis["host"] else redis["host"]
    return f"redis://{login}{host}:{redis['port']}/{redis['db']}"


def _tls_options() -> dict[str, Any] | None:
    redis = redis_parameters(settings.REDIS_URL) if settings.REDIS_URL else {}
    return {key: value for key, value in redis.items() if key.startswith("ssl_")} or None


_url, _receiving, _sending = _broker()

app = Celery("super5")
app.conf.update(
    broker_url=_url,
    broker_use_ssl=_tls_options(),
    broker_transport=None if settings.REDIS_URL else "core.file_transport:Transport",
    broker_transport_options=_receiving,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    task_publish_retry=False,
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
)


def task(name: str, *, one_at_a_time: bool = False) -> Callable[[Work], Work]:
    """Register a function as a task. Messages and other releases know it by `name`.

    A long task runs `one_at_a_time` in each worker, so that it leaves threads for the others.
    """
    running = threading.Lock()

    def register(work: Work) -> Work:
        @app.task(name=name)
        @surviving_failure(name)  # Celery's own report would quote the error, which may hold a row
        def run() -> None:
            if not one_at_a_time:
                work()
            elif running.acquire(timeout=0.1):  # long enough for the run that sent this to end
                try:
                    work()
                finally:
                    running.release()

        return work

    return register


class Sender:
    """Sends tasks by name on one connection. It fails fast, and is for one thread."""

    def __init__(self) -> None:
        self._connection: Any = None

    def send(self, task: str) -> None:
        """Send `task`, unless its queue is backed up, as it is while its worker is down."""
        queue, every = settings.PERIODIC_TASKS[task]
        try:
            if self._queue_length(queue) < MAX_WAITING:
                app.send_task(task, queue=queue, expires=every + 5, connection=self._connection)
        except Exception:
            self.close()
            raise

    def ping(self) -> None:
        try:
            self._queue_length("clock")
        finally:
            self.close()

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.collect()

    def _queue_length(self, queue: str) -> int:
        if not self._connection:
            self._connection = app.connection_for_write(transport_options=_sending)
        return int(self._connection.default_channel.queue_declare(queue).message_count)
