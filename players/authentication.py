"""From `Authorization: Bearer TOKEN` to a caller."""

import hashlib

from django.utils import timezone
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from super5_service import sql
from super5_service.api.caller import Caller
from super5_service.problems import Problem

LOOKUP = """
    SELECT p.id, p.username, t.id, t.scopes, p.is_active
    FROM players_token t JOIN players_player p ON p.id = t.player_id
    WHERE t.digest = %s AND (t.expires_at IS NULL OR t.expires_at > %s)
"""


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def suspended() -> Problem:
    return Problem("account_suspended", "An admin has suspended this account.")


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Caller, Caller] | None:
        header = request.META.get("HTTP_AUTHORIZATION", "").strip()
        if not header:
            return None
        scheme, _, secret = header.partition(" ")
        if scheme.lower() != "bearer":
            raise Problem("not_authenticated", "The Authorization header must be `Bearer TOKEN`.")
        found = sql.rows(LOOKUP, [digest(secret.strip()), timezone.now()])
        if not found:
            raise Problem("not_authenticated", "The token is unknown, revoked or expired.")
        *identity, active = found[0]
        if not active:
            raise suspended()
        caller = Caller(*identity)
        return caller, caller
