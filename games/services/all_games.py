"""Pausing or resuming every game. The order is a row, which the sweep sees through."""

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet

from games.models import AuditEntry, Game, Hand, Status
from games.services.batches import each_game
from games.services.moderation import Refused, add_note, log
from games.table import Table
from players.models import Player

PAUSE, RESUME = "pause_all", "resume_all"

_ORDERS_LOCK = 5  # any number that no other advisory lock in this database uses


def latest_order() -> AuditEntry | None:
    return AuditEntry.objects.filter(action__in=(PAUSE, RESUME)).order_by("id").last()


def give_order(staff: Player, action: str, reason: str, after: int) -> bool:
    """`after` is the id of the latest order on their page, so that no form acts twice.

    Returns whether games are left for the sweep.
    """
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_ORDERS_LOCK])
        if after != getattr(latest_order(), "id", 0):
            raise Refused("Another order was given since that page was drawn, so nothing was done.")
        AuditEntry.objects.filter(unfinished=True).update(unfinished=False)
        log(staff, action, reason, unfinished=True)
    return carry_out(seconds=2)


def carry_out(seconds: float) -> bool:
    """Work on the current order, nearest deadline first. Returns whether more games are waiting."""
    order = AuditEntry.objects.filter(unfinished=True).first()
    if order is None:
        return False
    action = order.action.removesuffix("_all")

    def act(table: Table) -> None:
        current = AuditEntry.objects.filter(pk=order.pk, unfinished=True)
        if _left_for(order).filter(Exists(current), pk=table.game.id).exists():
            table.game.paused = order.action == PAUSE
            add_note(table, action, order.reason)
            who = {"staff_id": order.staff_id, "staff_name": order.staff_name}
            AuditEntry.objects.create(
                **who, action=action, reason=order.reason, game_id=table.game.id, part_of=order
            )

    more = each_game(_left_for(order).order_by("deadline"), act, seconds)
    if not more and not _left_for(order).filter(failure="").exists():
        AuditEntry.objects.filter(pk=order.pk).update(unfinished=False)
    return more


def _left_for(order: AuditEntry) -> QuerySet[Game]:
    done = AuditEntry.objects.filter(part_of=order, game=OuterRef("pk"))
    own = Hand.objects.filter(player__id__in=[order.staff_id], game=OuterRef("pk"))
    games = Game.objects.filter(status=Status.ACTIVE, paused=order.action == RESUME)
    return games.filter(~Exists(done), ~Exists(own), started_at__lte=order.at)
