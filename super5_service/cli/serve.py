"""`super5 serve`: the whole service from one command."""

import os
import subprocess
import threading
import time
from typing import NoReturn

from super5_service.cli.checks import check_database, check_environment, free_address, is_on
from super5_service.cli.health import readiness
from super5_service.cli.roles import SUPER5, start_workers, supervise
from super5_service.local.backups import Backups
from super5_service.local.broker import start_broker
from super5_service.local.datadir import DataDir, StartError
from super5_service.local.dumps import has_tables
from super5_service.local.postgres import Cluster
from super5_service.local.supervisor import Child, Supervisor, stop_on_signals


def serve(host: str, port: int, workers: int, data_dir: str | None) -> NoReturn:
    check_environment()
    stop_on_signals()
    data = DataDir.chosen(data_dir)
    # The roles stop first, and then the servers that they use.
    with data.locked() as sockets, Supervisor() as servers, Supervisor() as roles:
        address = free_address(host, port)
        address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
        url = f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
        backups = None
        if database_url := os.environ.get("DATABASE_URL"):
            check_database(database_url)
        else:
            cluster = Cluster(data.path, sockets)
            cluster.start(servers)
            database_url = cluster.url()
            if is_on("SUPER5_BACKUPS"):
                backups = Backups(data.path / "backups", database_url)
        found = {
            "DATABASE_URL": database_url,
            "REDIS_URL": os.environ.get("REDIS_URL") or start_broker(servers, data.path, sockets),
            "SUPER5_PUBLIC_URL": os.environ.get("SUPER5_PUBLIC_URL") or url,
            "SUPER5_SECRET_KEY": data.secret_key(),
            "SUPER5_DATA_DIR": str(data.path),
            "SUPER5_BACKUP_FOLDER": str(backups.folder) if backups else "",
        }
        os.environ.update(found)
        _migrate(backups)
        data.write_running_settings(found)
        began = time.monotonic()
        flags = ["--host", host, "--port", str(port), "--workers", str(workers)]
        roles.start(Child("The web server", [*SUPER5, "web", *flags]))
        roles.start(Child("Beat", [*SUPER5, "beat"]))
        start_workers(roles)
        roles.wait_until(lambda: _ready(address, port, began), "The service")
        print(f"Super 5 is ready at {url}", flush=True)
        if backups:
            threading.Thread(target=backups.keep_up, daemon=True).start()
        supervise(servers, roles)


def _migrate(backups: Backups | None) -> None:
    migrate = [*SUPER5, "manage", "migrate", "--verbosity=0", "--skip-checks"]
    if backups and has_tables(backups.url):
        if subprocess.run([*migrate, "--check"], stderr=subprocess.DEVNULL).returncode == 0:
            return
        backups.before_migration()
    if subprocess.run(migrate).returncode:
        raise StartError("The database could not be migrated.")


def _ready(address: str, port: int, began: float) -> bool:
    """Moves are taken and, unless an outside broker is down, this run has swept."""
    if not (report := readiness(address, port)):
        return False
    age = report["sweep_age_seconds"]
    swept = age is not None and age < time.monotonic() - began
    return bool(report["status"] == "ok" and (swept or report["broker"] != "ok"))
