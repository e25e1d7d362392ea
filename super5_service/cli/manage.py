"""`super5 manage`: Django's commands, on whichever database the service uses."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from super5_service.cli.checks import check_database, check_environment
from super5_service.local.children import Supervisor
from super5_service.local.datadir import DataDir, InUse
from super5_service.local.postgres import Cluster

_NEED_NO_DATABASE = {"help", "--help", "-h", "version", "--version", "check", "spectacular"}
_NEED_TABLES = {"createsuperuser", "demo"}  # they may come before the first `super5 serve`


def manage(arguments: list[str]) -> int:
    check_environment()
    data = DataDir.chosen()
    os.environ["SUPER5_SECRET_KEY"] = data.secret_key()
    with ExitStack() as stack:
        needs_database = arguments and arguments[0] not in _NEED_NO_DATABASE
        own_cluster = needs_database and stack.enter_context(database(data))
        from django.core.management import execute_from_command_line

        if own_cluster and arguments[0] in _NEED_TABLES:
            execute_from_command_line(["super5 manage", "migrate", "--verbosity=0"])
        execute_from_command_line(["super5 manage", *arguments])
    return 0


@contextmanager
def database(data: DataDir) -> Iterator[bool]:
    """DATABASE_URL, or the running service's cluster, or that cluster started for the occasion.

    Yields whether it is the last.
    """
    cluster = None
    with ExitStack() as stack:
        if url := os.environ.get("DATABASE_URL"):
            check_database(url)
        else:
            try:
                sockets = stack.enter_context(data.held())
            except InUse:
                os.environ.update(data.announced())
            else:
                cluster = Cluster(data.path, sockets)
                cluster.start(stack.enter_context(Supervisor()))
                os.environ["DATABASE_URL"] = cluster.url()
                os.environ.setdefault("SUPER5_LOG_LEVEL", "ERROR")  # hints to no worker are no news
        yield cluster is not None
