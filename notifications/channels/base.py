"""What the outbox asks of a channel."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from notifications.models import Delivery, Notice

# Seconds before each retry: a little over a day in all.
DELAYS = (2, 5, 15, 60, 300, 900, 1800, 3600, 7200, 14400, 25200, 36000)


class Outcome(NamedTuple):
    """How one attempt at a delivery went. `error` is for the player to read."""

    error: str | None = None
    status_code: int | None = None
    final: bool = False  # trying again would not help
    retry_after: float | None = None  # the seconds that the receiver asked us to wait


class Message(NamedTuple):
    address: str  # in words for an admin, with no secret in it
    send: Callable[[], Outcome]  # makes one attempt, and must not use the database
    for_a_person: bool = True  # not for a program, so the limit on each sender applies
    includes: Sequence[UUID] = ()  # other deliveries of the lane that go out in this message


class Skip(Exception):
    """The message should not be sent, for this reason."""


class PrivateSkip(Skip):
    """A reason that could betray a player's orders, or how far they have looked."""


class Hold(Exception):
    """This one delivery should wait, for this reason."""

    def __init__(self, reason: str, until: datetime) -> None:
        super().__init__(reason)
        self.until = until


class Postpone(Exception):
    """Nothing in this lane may be sent yet."""

    def __init__(self, until: datetime) -> None:
        self.until = until


def backoff(failures: int) -> timedelta:
    """The pause after this many failures in a row. Jitter parts those that failed together."""
    return timedelta(seconds=DELAYS[min(failures, len(DELAYS)) - 1] * random.uniform(1, 1.2))


class Channel(ABC):
    name: str  # stored in `Delivery.channel`
    # SQL that is true if the row `player` may have an address in this channel. It runs with every
    # notice, so that the worker never has to look at one that has nowhere to go.
    has_address_sql: str
    prefetch: tuple[str, ...] = ()  # what `deliveries_for` reads, as paths from a notice

    @abstractmethod
    def deliveries_for(self, notice: Notice) -> list[Delivery]:
        """One unsaved delivery for each of the player's addresses that should get the notice."""

    @abstractmethod
    def prepare(self, delivery: Delivery) -> Message:
        """What would be sent now, or raise `Skip`, `Hold` or `Postpone`. It changes nothing."""

    def after_attempt(self, delivery: Delivery, outcome: Outcome) -> datetime | None:
        """Note what the attempt says about the address. Returns until when its whole lane waits."""
        return None

    def new_delivery(self, notice: Notice, **address: object) -> Delivery:
        """`address` must hold the `lane`: deliveries that share one go out one at a time."""
        return Delivery(
            player_id=notice.player_id,
            notice=notice,
            type=notice.type,
            channel=self.name,
            **address,
        )
