from typing import NamedTuple


class Outcome(NamedTuple):
    """How one attempt at a delivery went. `error` is for the player to read."""

    error: str | None = None
    status_code: int | None = None
    final: bool = False  # trying again would not help


class Skip(Exception):
    """The message should not be sent, for this reason."""
