"""`super5 backup` and `super5 restore`, on the service's database."""

import os
from pathlib import Path

from super5_service.cli.checks import check_environment
from super5_service.cli.manage import database
from super5_service.local import dumps
from super5_service.local.datadir import DataDir, StartError


def backup(file: str) -> None:
    check_environment()
    with database(DataDir.chosen()):
        url = os.environ["DATABASE_URL"]
        if not dumps.has_tables(url):
            raise StartError("This database is empty. Is SUPER5_DATA_DIR the right one?")
        dumps.write_dump(url, Path(file).absolute())
    print(f"Backed up to {file}. It holds every hidden card, so keep it private.")


def restore(file: str) -> None:
    check_environment()
    with database(DataDir.chosen()):
        url = os.environ["DATABASE_URL"]
        if dumps.has_tables(url):
            raise StartError(
                "The database is not empty. Restore into a new one or a new data directory."
            )
        dumps.load_dump(url, Path(file).absolute())
    print(f"Restored {file}.")
