"""Dropping what has served its time. Nothing here, or anywhere, deletes a game."""

from datetime import datetime, timedelta

from django.contrib.sessions.models import Session
from django.db.models import F, Max
from django.db.models.functions import Greatest
from django.utils import timezone

from games import figures
from games.models import Delivery, Feed, Game, IdempotencyKey, MoveCount, Notice
from games.notify.hints import hint
from games.notify.notices import KEPT_AFTER_THE_END
from games.services.batches import each_game
from games.services.creation import KEYS_LAST
from games.table import Table


def tidy() -> None:
    now = timezone.now()
    IdempotencyKey.objects.filter(created_at__lt=now - KEYS_LAST).delete()
    Session.objects.filter(expire_date__lt=now).delete()
    Delivery.objects.filter(notice=None, created_at__lt=now - KEPT_AFTER_THE_END).delete()
    _count_moves(now)
    if each_game(Game.objects.filter(notices_expire_at__lte=now), _drop_notices, seconds=1):
        hint("tidy")


def _count_moves(now: datetime) -> None:
    settled = now - figures.HOUR - timedelta(minutes=1)  # no move of these hours is still in flight
    counts = [
        MoveCount(hour, n) for hour, n in figures.moves_by_hour(now).items() if hour < settled
    ]
    MoveCount.objects.bulk_create(counts, ignore_conflicts=True)


def _drop_notices(table: Table) -> None:
    """A feed's floor rises past what is dropped, so a reader who missed it is told so."""
    game = table.game
    if game.notices_expire_at and game.notices_expire_at <= table.now:
        notices = Notice.objects.filter(game=game.id)
        for player_id, last in (
            notices.values_list("player").annotate(Max("number")).order_by("player")
        ):
            Feed.objects.filter(player=player_id).update(floor=Greatest(F("floor"), last))
        notices.delete()
        game.notices_expire_at = None
