"""Who may register, and the codes with which players let others in."""

import secrets
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db.models import F, QuerySet
from django.utils import timezone

from core.problems import Problem
from players.authentication import digest
from players.models import InviteCode, Player

GOOD_FOR = timedelta(days=14)


def usable() -> QuerySet[InviteCode]:
    return InviteCode.objects.filter(uses_left__gt=0, expires_at__gt=timezone.now())


def create_code(owner: Player, uses: int) -> tuple[InviteCode, str]:
    """Create an invite code, and return its row and the code itself.

    Only a digest of the code is stored. The caller must hold the lock on `owner`.
    """
    owner.invite_codes.exclude(pk__in=usable().filter(player=owner)).delete()
    if owner.invite_codes.count() >= settings.MAX_INVITE_CODES:
        raise Problem("quota_exceeded", f"You may have {settings.MAX_INVITE_CODES} invite codes.")
    code, expires_at = secrets.token_hex(12), timezone.now() + GOOD_FOR
    return owner.invite_codes.create(
        digest=digest(code), uses_left=uses, expires_at=expires_at
    ), code


def set_uses(player_id: UUID, code_id: UUID, uses: int) -> InviteCode:
    """Set how many more people can register with a code that can still be used."""
    own = usable().filter(player=player_id, pk=code_id)
    if not (row := own.first()) or not own.update(uses_left=uses):
        raise Problem("not_found", "You have no such invite code that can still be used.")
    row.uses_left = uses
    return row


def matching(code: str) -> QuerySet[InviteCode]:
    """Return the row of this code, if someone can register with it now."""
    if settings.REGISTRATION == "closed":
        return InviteCode.objects.none()
    active = Player.objects.filter(is_active=True)
    return usable().filter(digest=digest(code.strip().lower()), player__in=active)


def delete_code(player_id: UUID, code_id: UUID) -> None:
    if not InviteCode.objects.filter(player=player_id, pk=code_id).delete()[0]:
        raise Problem("not_found", "You have no such invite code.")


def admit(code: str | None) -> None:
    """Check that a newcomer may register, and spend one use of their code if one is required.

    Call it in the transaction that creates the account, so that the use is given back if the
    username is refused.
    """
    if settings.REGISTRATION == "closed":
        raise Problem("registration_closed", "Only an admin adds players to this server.")
    if settings.REGISTRATION == "invite":
        if not code:
            raise Problem("registration_closed", "This server needs an `invite_code`.")
        if not matching(code).update(uses_left=F("uses_left") - 1):
            raise Problem("registration_closed", "The invite code is unknown, used up or expired.")
