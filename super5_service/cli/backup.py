"""`super5 backup` and `super5 restore`: pg_dump and pg_restore, on the service's database."""

import os
import subprocess
import tempfile
from pathlib import Path

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from super5_service.cli.checks import check_environment
from super5_service.cli.manage import database
from super5_service.local import postgres_programs
from super5_service.local.datadir import DataDir, StartError

_TABLES = "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema()"


def backup(file: str) -> None:
    """One snapshot, taken while play goes on. It replaces `file` only once it is whole."""
    check_environment()
    target = Path(file).absolute()
    try:
        with database(DataDir.chosen()), tempfile.TemporaryDirectory(dir=target.parent) as folder:
            if not _has_tables():
                raise StartError("This database is empty. Is SUPER5_DATA_DIR the right one?")
            draft = Path(folder) / "draft"
            draft.touch(0o600)
            _run("pg_dump", "--format=custom", f"--file={draft}")
            draft.replace(target)
    except OSError as error:
        raise StartError(f"Cannot write {file}: {error.strerror}.") from error
    print(f"Backed up to {file}. It holds every hidden card, so keep it private.")


def restore(file: str) -> None:
    check_environment()
    with database(DataDir.chosen()):
        if _has_tables():
            raise StartError(
                "The database is not empty. Restore into a new one or a new data directory."
            )
        _run(
            "pg_restore",
            "--no-owner",
            "--no-privileges",
            "--single-transaction",
            os.path.abspath(file),
        )
    print(f"Restored {file}.")


def _has_tables() -> bool:
    with psycopg.connect(os.environ["DATABASE_URL"]) as connection:
        return connection.execute(_TABLES).fetchone() != (0,)


def _run(program: str, *arguments: str) -> None:
    url = os.environ["DATABASE_URL"]
    with psycopg.connect(url) as connection:
        major = connection.info.server_version // 10000
    try:
        programs = postgres_programs.find(major)
    except StartError:
        raise StartError(
            f"This needs PostgreSQL {major}'s {program}, which is not installed."
        ) from None
    # The password goes through the environment: anyone can read a command line.
    where = {key: str(value) for key, value in conninfo_to_dict(url).items()}
    secret = {"PGPASSWORD": where.pop("password")} if "password" in where else {}
    command = [str(programs / program), f"--dbname={make_conninfo(**where)}", *arguments]
    done = subprocess.run(command, env=os.environ | secret, capture_output=True, text=True)
    if done.returncode:
        raise StartError(done.stderr.strip().partition("\n")[0])
