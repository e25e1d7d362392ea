"""Feed items, for the feed, its stream and webhooks. They say when to look, and hold no card."""

from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from typing_extensions import TypedDict

from games.models import Delivery, Notice
from games.models.notice import TYPES
from super5_service.api.shapes import Growing


class FeedItem(TypedDict):
    id: str
    """Opaque, and a cursor too."""
    type: Annotated[str, Growing(TYPES)]
    at: datetime
    player: str
    """Whose feed this is."""
    game_id: UUID
    version: int
    deadline: datetime | None


class WebhookTest(TypedDict):
    """What `POST /me/webhooks/{id}/test` sends. It is in no feed."""

    id: str
    type: Literal["test"]
    at: datetime
    player: str
    game_id: None
    version: None
    deadline: None


class FeedPage(TypedDict):
    results: list[FeedItem]
    cursor: str
    """Send it as `after` next time."""


def cursor(player_id: UUID, number: int) -> str:
    """It names its player, so that another account's cursor is refused rather than misread."""
    return f"{player_id.hex[:12]}-{number}"


def item(notice: Notice, username: str) -> FeedItem:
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
