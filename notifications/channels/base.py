"""What the outbox asks of a channel."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from notifications.models import Delivery, Notice


class Outcome(NamedTuple):
    """How one attempt at a delivery went. `error` is for the player to read."""

    error: str | None = None
    status_code: int | None = None
    final: bool = False  # trying again would not help


class Skip(Exception):
    """The message should not be sent, for this reason."""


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
    def send(self, delivery: Delivery) -> Outcome:
        """Make one attempt, or raise `Skip`. Wait on the network only inside `slot_released`."""

    def after_attempt(self, delivery: Delivery, outcome: Outcome) -> None:  # noqa: B027
        """Note what the attempt says about the address, if the channel keeps track of that."""

    def new_delivery(self, notice: Notice, **address: object) -> Delivery:
        """`address` must hold the `lane`: deliveries that share one go out one at a time."""
        return Delivery(
            player_id=notice.player_id,
            notice=notice,
            type=notice.type,
            channel=self.name,
            **address,
        )
