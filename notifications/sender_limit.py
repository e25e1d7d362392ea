"""Nobody can make unlimited noise for another, by inviting them and cancelling again and again."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from notifications.channels.base import Skip
from notifications.models import Delivery
from players.models import Player

PER_DAY = 3


def count_or_skip(delivery: Delivery) -> None:
    """For a delivery that a person will read. All deleted senders count as one."""
    notice = delivery.notice
    if not notice or notice.version or notice.sender_id == notice.player_id or delivery.counted_at:
        return
    with transaction.atomic():
        # The lock is for this player's other lanes, which send at the same time.
        Player.objects.select_for_update(no_key=True).filter(pk=delivery.player_id).exists()
        now = timezone.now()
        today = Delivery.objects.filter(
            player=delivery.player_id, counted_at__gt=now - timedelta(1)
        )
        if today.filter(notice__sender=notice.sender_id).count() >= PER_DAY:
            raise Skip(f"This sender has had their {PER_DAY} messages of the day about open games.")
        Delivery.objects.filter(pk=delivery.pk).update(counted_at=now)
