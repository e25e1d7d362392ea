"""Running the few hand-written statements, prepared, on Django's own connection."""

from collections.abc import Mapping, Sequence
from typing import Any

import psycopg
from django.db import DEFAULT_DB_ALIAS, InterfaceError, OperationalError, connections

DATABASE_DOWN = (OperationalError, InterfaceError)


def rows(statement: str, params: Sequence[Any] | Mapping[str, Any]) -> list[tuple[Any, ...]]:
    database = connections[DEFAULT_DB_ALIAS]
    database.ensure_connection()
    with database.wrap_database_errors, psycopg.Cursor(database.connection) as cursor:
        return cursor.execute(statement, params, prepare=True).fetchall()


def drop_dead_connections() -> None:
    """After a database restart, the pool would find them one by one, with pauses in between."""
    database = connections[DEFAULT_DB_ALIAS]
    database.close()
    database.pool.check()  # type: ignore[attr-defined]
