"""Running the few hand-written statements, prepared, on Django's own connection."""

from collections.abc import Mapping, Sequence
from typing import Any

import psycopg
from django.db import DEFAULT_DB_ALIAS, InterfaceError, OperationalError, connections

DATABASE_DOWN = (OperationalError, InterfaceError)


def rows(statement: str, params: Sequence[Any] | Mapping[str, Any]) -> list[tuple[Any, ...]]:
    database = connections[DEFAULT_DB_ALIAS]
    if database.connection is None:
        database.ensure_connection()
    # A cursor that runs one statement again and again keeps its converters.
    cursors = vars(database.connection).setdefault("super5_cursors", {})
    with database.wrap_database_errors:
        if statement not in cursors:
            cursors[statement] = psycopg.Cursor(database.connection)
        return list(cursors[statement].execute(statement, params, prepare=True).fetchall())


def lost_connection(error: Exception) -> bool:
    """Judged from the error, because Django may have connected again by the time it is caught."""
    state = getattr(error.__cause__, "sqlstate", None)
    return isinstance(error, DATABASE_DOWN) and (not state or state.startswith(("08", "57P")))


def drop_dead_connections() -> None:
    """After a database restart, the pool would find them one by one, with pauses in between."""
    database = connections[DEFAULT_DB_ALIAS]
    database.close()
    database.pool.check()  # type: ignore[attr-defined]
