"""The log of what staff do, and refusing what they may not."""

from uuid import UUID

from games.models import AuditEntry, Game, Series, Status
from games.services.own_games import own_games
from players.models import Player


class Refused(Exception):
    """A member of staff may not do this. The message is shown to them."""


def require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise Refused(otherwise)


def log(staff: Player, action: str, reason: str, **about: object) -> AuditEntry:
    """Add an entry to the audit log.

    Call it in the act's own transaction, because it refuses a `form_id` that has been used before.
    """
    require(not was_done(about.get("form_id")), "That form has already been sent.")
    return AuditEntry.objects.create(
        staff=staff, staff_name=staff.username, action=action, reason=reason, **about
    )


def was_done(form_id: object) -> bool:
    return isinstance(form_id, UUID) and AuditEntry.objects.filter(form_id=form_id).exists()


def why_no_authority(staff: Player, player: Player) -> str | None:
    """Return why this member of staff may not act on this account, or None if they may."""
    try:
        require_authority(staff, player)
    except Refused as refusal:
        return str(refusal)
    return None


def require_authority(staff: Player, player: Player) -> None:
    """Refuse if this member of staff may not act on this player's account.

    A suspension or a new name keeps a player out while their clocks run, so it could decide a game.
    Staff therefore cannot act on their own opponents.
    """
    require(player != staff, "You cannot do this to your own account.")
    require(staff.is_superuser or not player.is_staff, "Only a superuser can do this to staff.")
    shared = Game.objects.filter(own_games(staff.id), status=Status.ACTIVE, hands__player=player)
    require(not shared.exists(), "You are playing a game with them, so ask a colleague.")
    in_common = Series.objects.filter(finished_at=None, members__player=staff)
    rivals = in_common.filter(members__player=player).exists()
    require(not rivals, "You are in a tournament with them, so ask a colleague.")
