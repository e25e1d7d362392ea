"""Feed items, for the feed, its stream and webhooks. They say when to look, and hold no card."""

from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from typing_extensions import TypeAliasType

from games.models import Delivery, Notice
from games.models.notice import TYPES
from super5_service.api.shapes import NoneOf, Shape


class Item(Shape):
    id: str
    """Opaque, and a cursor too."""
    at: datetime
    player: str
    """Whose feed this is."""
    game_id: UUID
    version: int
    deadline: datetime | None


class InvitedItem(Item):
    """A seat is held for you."""

    type: Literal["invited"]


class GameStartedItem(Item):
    """A game that you sit in has started."""

    type: Literal["game_started"]


class YourTurnItem(Item):
    """The game waits for you until `deadline`. Not sent for a turn that orders play."""

    type: Literal["your_turn"]


class DeadlineNearItem(Item):
    """A quarter of the turn is left. Sent once, for turns of 10 minutes or more."""

    type: Literal["deadline_near"]


class TurnMissedItem(Item):
    """Your time ran out at `deadline`."""

    type: Literal["turn_missed"]


class EliminatedItem(Item):
    """You are out."""

    type: Literal["eliminated"]


class GameChangedItem(Item):
    """An admin has acted: see the game's `notes`."""

    type: Literal["game_changed"]


class GameOverItem(Item):
    """The game has finished or was aborted."""

    type: Literal["game_over"]


class UnknownItem(Item):
    """A type that a later version has added. Ignore it."""

    type: Annotated[str, NoneOf(TYPES)]


FeedItem = TypeAliasType(
    "FeedItem",
    InvitedItem
    | GameStartedItem
    | YourTurnItem
    | DeadlineNearItem
    | TurnMissedItem
    | EliminatedItem
    | GameChangedItem
    | GameOverItem
    | UnknownItem,
)


class WebhookTest(Shape):
    """What `POST /me/webhooks/{id}/test` sends. It is in no feed."""

    id: str
    type: Literal["test"]
    at: datetime
    player: str
    game_id: None
    version: None
    deadline: None


class FeedPage(Shape):
    results: list[FeedItem]
    cursor: str
    """Send it as `after` next time."""


def cursor(player_id: UUID, number: int) -> str:
    """It names its player, so that another account's cursor is refused rather than misread."""
    return f"{player_id.hex[:12]}-{number}"


def item(notice: Notice, username: str) -> UnknownItem:
    """Every type has the same fields, so to mypy it is the one whose `type` is any string."""
    return {
        "id": cursor(notice.player_id, notice.number),
        "type": notice.type,
        "at": notice.at,
        "player": username,
        "game_id": notice.game_id,
        "version": notice.version,
        "deadline": notice.deadline,
    }


def trial(delivery: Delivery, username: str) -> WebhookTest:
    return {
        "id": str(delivery.id),
        "type": "test",
        "at": delivery.created_at,
        "player": username,
        "game_id": None,
        "version": None,
        "deadline": None,
    }
