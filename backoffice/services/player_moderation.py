"""What staff can do to an account, and with a report. Each action is logged."""

from uuid import UUID

from django.db import IntegrityError, transaction
from django.utils import timezone

from core import sql
from core.problems import Problem
from games.models import AuditEntry, Report
from games.services.audit import Refused, log, require, require_authority
from games.services.outdated_views import after_being_shown_differently
from games.services.own_games import is_own_game
from players import mail
from players.models import AccountMail, App, DeletedName, NewestLink, Player, RetiredName
from players.services import add_account

_TAKEN = "That username is taken."


@sql.retry_lost_races
@transaction.atomic
def rename(
    staff: Player, player: Player, username: str, reason: str, form_id: UUID | None = None
) -> None:
    """Give a player a new username, retire the old one, and mail them the reason."""
    require_authority(staff, player)
    row = Player.objects.existing().filter(pk=player.pk)
    old = row.select_for_update(no_key=True).values_list("username", flat=True).first()
    if old is None or old == username:
        raise Refused("That is their name already.")
    try:
        row.update(username=username)
    except IntegrityError:
        raise Refused(_TAKEN) from None
    require(
        not DeletedName.is_reserved(username), "That was a deleted account's name until lately."
    )
    _retire(player, old=old, new=username)
    after_being_shown_differently(player.id)
    log(staff, "rename", reason, player=player, detail=f"from {old} to {username}", form_id=form_id)
    details = {"old": old, "new": username, "reason": reason}
    AccountMail.objects.create(player=player, kind=AccountMail.RENAMED, details=details)


def _retire(player: Player, *, old: str, new: str) -> None:
    """Retire the old name, and refuse the new one if it was taken away from someone else.

    A retired name can be given back to the player who had it, but to nobody else.
    """
    RetiredName(digest=RetiredName.digest_of(old), player=player).save()
    wanted = RetiredName.matching(new)
    require(not wanted.exclude(player=player).exists(), "That name was taken from someone else.")
    wanted.delete()


def add_player(staff: Player, username: str, email: str, form_id: UUID | None = None) -> Player:
    """Create an account that has no password until its player follows a `welcome_link`."""
    try:
        with transaction.atomic():
            player = add_account(username, None, email=email)
            log(staff, "add_player", "", player=player, form_id=form_id)
    except IntegrityError:
        raise Refused(_TAKEN) from None
    except Problem as problem:  # a retired name, or too many mails to that address
        raise Refused(problem.detail) from None
    return player


def welcome_link(staff: Player, player: Player) -> str:
    """Return a new link with which the player can choose a password.

    It is refused if they already have one, since staff could use it to sign in and see their cards.
    """
    require_authority(staff, player)
    require(not player.has_usable_password(), "They have chosen a password already.")
    log(staff, "welcome_link", "", player=player)
    return mail.welcome_link(player)


@transaction.atomic
def reset_link(staff: Player | None, player: Player) -> str:
    """Return a link that sets a new password, and log that. `staff` is None for the command line.

    Whoever has the link can take the account and see its cards, so only a superuser may make one,
    and not for their own opponent.
    """
    if not staff:
        AuditEntry.objects.create(staff_name="the command line", action="reset_link", player=player)
        return mail.reset_link_by_hand(player)
    require(staff.is_superuser, "Only a superuser can do this.")
    try:
        require_authority(staff, player)
    except Refused as refusal:
        command = f"super5 manage reset_link {player.username}"
        raise Refused(f"{refusal} Whoever runs the server can also run: {command}") from None
    log(staff, "reset_link", "", player=player)
    return mail.reset_link_by_hand(player)


def cancel_welcome_link_unless_made_by_superuser(player: Player) -> None:
    """Cancel the player's welcome link, unless a superuser made it.

    Call it when the player is given permissions. Whoever made the link could otherwise use it to
    take the account, and those permissions with it.
    """
    made = AuditEntry.objects.filter(player=player, action="welcome_link").order_by("id").last()
    if made and not (made.staff and made.staff.is_superuser):
        mail.cancel_links(player, NewestLink.WELCOME)


@sql.retry_lost_races
@transaction.atomic
def delete_app(staff: Player, app: App, reason: str, form_id: UUID | None = None) -> None:
    require_authority(staff, app.owner)
    log(staff, "delete_app", reason, player=app.owner, detail=app.name, form_id=form_id)
    App.objects.filter(pk=app.pk).delete()


def why_not_close(staff: Player, report: Report, outcome: str) -> str | None:
    """Return why this member of staff may not close a report in this way, or None if they may."""
    if report.reporter_id == staff.id:
        upholds = outcome != "dismissed"
        return "You can dismiss your own report, but not uphold it." if upholds else None
    if report.game_id and is_own_game(staff.id, report.game_id):
        return "It is about a game that you play in or host, so ask a colleague."
    return None


@transaction.atomic
def close_report(
    staff: Player, report: Report, outcome: str, reason: str, form_id: UUID | None = None
) -> None:
    """Close a report with this outcome, and log that.

    The log entry names neither the player nor the game. If it did, it would show on their admin
    pages and in the player's export.
    """
    if refusal := why_not_close(staff, report, outcome):
        raise Refused(refusal)
    still_open = Report.objects.filter(pk=report.pk, closed_at=None)
    closed = still_open.update(closed_at=timezone.now(), outcome=outcome)
    require(bool(closed), "Someone has closed this report already.")
    log(staff, "close_report", reason, detail=f"{report}: {outcome}", form_id=form_id)
