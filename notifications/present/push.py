from datetime import datetime
from uuid import UUID

from core.api.shapes import Page, Shape
from notifications import models


class PushSubscription(Shape):
    id: UUID
    endpoint: str
    token_id: UUID
    """The subscription ends with this token."""
    created_at: datetime


class PushSubscriptionPage(Page):
    results: list[PushSubscription]


def subscription(row: models.PushSubscription) -> PushSubscription:
    return {
        "id": row.id,
        "endpoint": row.endpoint,
        "token_id": row.token_id,
        "created_at": row.created_at,
    }
