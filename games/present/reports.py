"""A report, as the player who made it sees it."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from core.api.shapes import OpenEnum, Shape
from games import models


class Report(Shape):
    id: UUID
    player: str
    reason: Annotated[str, OpenEnum(models.Report.REASONS)]
    game_id: UUID | None
    text: str
    created_at: datetime


def report(row: models.Report) -> Report:
    return {
        "id": row.id,
        "player": row.player.username,
        "reason": row.reason,
        "game_id": row.game_id,
        "text": row.text,
        "created_at": row.created_at,
    }
