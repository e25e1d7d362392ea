from games.models.audit import AuditEntry
from games.models.game import Game, IdempotencyKey, Invitation, Removal, Status
from games.models.hand import Hand
from games.models.message import Message
from games.models.move import Move, MoveCount
from games.models.notice import Delivery, Feed, Notice, Webhook
from games.models.report import Report
from games.models.uptime import AlertState, Heartbeat, Outage, WebProcess

__all__ = [
    "AlertState",
    "AuditEntry",
    "Delivery",
    "Feed",
    "Game",
    "Hand",
    "Heartbeat",
    "IdempotencyKey",
    "Invitation",
    "Message",
    "Move",
    "MoveCount",
    "Notice",
    "Outage",
    "Removal",
    "Report",
    "Status",
    "WebProcess",
    "Webhook",
]
