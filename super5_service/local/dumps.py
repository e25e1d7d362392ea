"""Writing and loading a dump of the database, with pg_dump and pg_restore."""

import os
import subprocess
import tempfile
from pathlib import Path

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from super5_service.local import postgres_programs
from super5_service.local.datadir import StartError

DRAFT_PREFIX = ".super5-draft-"
_MAGIC = b"PGDMP"  # how pg_dump's custom format begins
_TABLES = "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema()"


def write_dump(url: str, target: Path) -> None:
    """One snapshot, taken while play goes on. `target` appears, or is replaced, only once whole."""
    try:
        if target.exists() and not _may_replace(target):
            raise StartError(f"{target} exists and is not a backup, so it was left as it is.")
        with tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=target.parent) as folder:
            draft = Path(folder) / "draft"
            draft.touch(0o600)
            _run(url, "pg_dump", "--format=custom", f"--file={draft}")  # it syncs the file
            draft.replace(target)
    except OSError as error:
        raise StartError(f"Cannot write {target}: {error.strerror}.") from error


def load_dump(url: str, file: Path) -> None:
    _run(url, "pg_restore", "--no-owner", "--no-privileges", "--single-transaction", str(file))


def has_tables(url: str) -> bool:
    with psycopg.connect(url) as connection:
        return connection.execute(_TABLES).fetchone() != (0,)


def _may_replace(path: Path) -> bool:
    """An empty file, as `mktemp` makes, has nothing to lose."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_MAGIC)) in (_MAGIC, b"")


def _run(url: str, program: str, *arguments: str) -> None:
    with psycopg.connect(url) as connection:
        major = connection.info.server_version // 10000
    # The password goes through the environment: anyone can read a command line.
    where = {key: str(value) for key, value in conninfo_to_dict(url).items()}
    secret = {"PGPASSWORD": where.pop("password")} if "password" in where else {}
    path = postgres_programs.find_client(program, major)
    command = [str(path), f"--dbname={make_conninfo(**where)}", *arguments]
    done = subprocess.run(command, env=os.environ | secret, capture_output=True, text=True)
    if done.returncode:
        raise StartError(done.stderr.strip().partition("\n")[0])
