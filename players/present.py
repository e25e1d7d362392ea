"""How accounts and tokens are shown."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from django.utils import timezone
from typing_extensions import TypedDict

from core.api.caller import SCOPES
from core.api.shapes import OpenEnum, Shape
from players.models import Player, Token

QuietHours = TypedDict("QuietHours", {"from": str, "to": str})


class EmailPreferences(Shape):
    """Which mails you get, once your address is confirmed."""

    turn: bool
    reminder: bool
    result: bool


class Account(Shape):
    id: UUID
    username: str
    email: str | None
    """Shown only to a token with the `account` scope."""
    email_confirmed: bool
    email_preferences: EmailPreferences
    time_zone: str
    quiet_hours: QuietHours | None
    vacation_until: datetime | None
    created_at: datetime


class Registered(Shape):
    player: Account
    token: str


class TokenInfo(Shape):
    id: UUID
    name: str
    scopes: list[Annotated[str, OpenEnum(SCOPES)]]
    created_at: datetime
    expires_at: datetime | None


class IssuedToken(TokenInfo):
    token: str
    """The secret. It is shown this once."""


def account(player: Player, *, with_email: bool = True) -> Account:
    quiet: QuietHours | None = None
    if player.quiet_from is not None and player.quiet_to is not None:
        quiet = {"from": f"{player.quiet_from:%H:%M}", "to": f"{player.quiet_to:%H:%M}"}
    away = player.vacation_until and player.vacation_until > timezone.now()
    return {
        "id": player.id,
        "username": player.username,
        "email": player.email if player.email and with_email else None,
        "email_confirmed": player.email_confirmed,
        "email_preferences": {
            "turn": "turn" not in player.muted_mail,
            "reminder": "reminder" not in player.muted_mail,
            "result": "result" not in player.muted_mail,
        },
        "time_zone": player.time_zone,
        "quiet_hours": quiet,
        "vacation_until": player.vacation_until if away else None,
        "created_at": player.created_at,
    }


def token(token: Token) -> TokenInfo:
    return {
        "id": token.id,
        "name": token.name,
        "scopes": token.scopes,
        "created_at": token.created_at,
        "expires_at": token.expires_at,
    }
