"""`super5 web`, `super5 worker` and `super5 beat`: one role each."""

import logging.config
import os
import resource
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import Any, NoReturn

from core.logs import logging_config
from super5_service.cli import QUEUE_THREADS
from super5_service.cli.checks import check_environment, free_address
from super5_service.local import web_slots
from super5_service.local.datadir import DataDir, StartError
from super5_service.local.supervisor import Child, Supervisor, die_with_parent, stop_on_signals

SUPER5 = (sys.executable, "-P", "-m", "super5_service")


def web(host: str, port: int, workers: int) -> None:
    from granian import Granian
    from granian.constants import HTTPModes, Interfaces
    from granian.http import HTTP1Settings
    from granian.log import LogLevels

    _prepare()
    _allow_many_sockets()
    address = free_address(host, port)
    os.environ[web_slots.ADDRESS_VARIABLE] = f"{address}:{port}"
    server = Granian(
        "super5_service.asgi:application",
        address=address,
        port=port,
        interface=Interfaces.ASGI,
        workers=workers,
        websockets=False,
        # While it waits to learn the protocol, granian never closes a connection that stays silent.
        http=HTTPModes.http1,
        # The timeout also ends idle connections, so it must outlast a load balancer's usual 60 s.
        http1_settings=HTTP1Settings(header_read_timeout=65_000, max_buffer_size=64 * 1024),
        backlog=4096,
        backpressure=20_000,  # counts connections, idle ones too
        respawn_failed_workers=True,
        respawn_interval=0.5,
        workers_kill_timeout=5,
        log_level=LogLevels.warning,
        log_dictconfig=logging_config(),
    )
    with web_slots.shared_folder() as folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = os.environ[web_slots.FOLDER_VARIABLE] = str(folder)
        threading.Thread(target=web_slots.kill_frozen_processes, args=[folder], daemon=True).start()
        server.serve(target_loader=_load_application, wrap_loader=False)


def worker(queue: str | None) -> None:
    """Queues that share a worker delay each other, so each gets a process of its own."""
    _prepare()
    if queue is None:
        stop_on_signals()
        with Supervisor() as supervisor:
            start_workers(supervisor)
            supervise(supervisor)
    _celery(
        "worker",
        f"--queues={queue}",
        f"--hostname={queue}-{os.getpid()}@%h",
        "--include=games.tasks,ratings.tasks",
        "--pool=threads",
        f"--concurrency={QUEUE_THREADS[queue]}",
        "--without-gossip",
        "--without-mingle",
        "--without-heartbeat",
    )


def beat() -> None:
    _prepare()
    _celery("beat")


def start_workers(supervisor: Supervisor) -> None:
    for queue in QUEUE_THREADS:
        supervisor.start(Child(f"The {queue} worker", [*SUPER5, "worker", "--queue", queue]))


def supervise(*supervisors: Supervisor) -> NoReturn:
    logging.config.dictConfig(logging_config())
    while True:
        time.sleep(0.2)
        for supervisor in supervisors:
            supervisor.revive()


def _prepare() -> None:
    check_environment()
    if not os.environ.get("DATABASE_URL"):
        raise StartError("DATABASE_URL is not set. Only `super5 serve` brings its own database.")
    data = DataDir.chosen()
    os.environ["SUPER5_SECRET_KEY"] = data.secret_key()
    if not os.environ.get("REDIS_URL"):
        data.create()
        (data.path / "broker").mkdir(exist_ok=True)
    os.environ["SUPER5_DATABASE_TIMEOUTS"] = "on"


def _allow_many_sockets() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def _load_application() -> Any:
    die_with_parent(signal.SIGKILL)
    from super5_service.asgi import application

    return application


def _celery(*arguments: str) -> None:
    import warnings

    from celery.exceptions import SecurityWarning
    from celery.signals import setup_logging

    from super5_service.celery import app

    warnings.simplefilter("ignore", SecurityWarning)  # about root; messages are JSON, never pickle
    setup_logging.connect(lambda **_: None, weak=False)  # keeps Celery from replacing our logging
    app.start(["--quiet", *arguments])
