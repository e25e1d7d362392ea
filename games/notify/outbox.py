"""From notices to deliveries, and each delivery through its attempts."""

import logging
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.models import Delivery, Notice, Webhook
from games.notify import email, webhooks
from games.notify.outcome import Outcome, Skip
from players.models import AccountMail
from super5_service.sql import lost_connection, rows

BATCH = 500
LEASE = timedelta(seconds=20)
# Seconds before each retry: a little over a day in all.
DELAYS = (2, 5, 15, 60, 300, 900, 1800, 3600, 7200, 14400, 28800, 32400)

# If another sender holds the oldest, this finds nothing, and does not skip to the next.
_LEASE_NEXT = """
UPDATE games_delivery SET leased_until = %(until)s
WHERE id = (
    SELECT id FROM games_delivery
    WHERE lane = %(lane)s AND status = 'pending' AND next_attempt_at <= %(now)s
    ORDER BY created_at LIMIT 1
) AND status = 'pending' AND next_attempt_at <= %(now)s
  AND (leased_until IS NULL OR leased_until <= %(now)s)
RETURNING id
"""

log = logging.getLogger("super5.outbox")
State = Delivery.State


@transaction.atomic
def address_waiting() -> bool:
    """Give each waiting notice and account mail its deliveries. Returns whether more wait."""
    waiting = Notice.objects.filter(to_send=True).order_by("id")
    waiting = waiting.select_for_update(skip_locked=True, no_key=True, of=["self"])
    notices = list(waiting.select_related("player").prefetch_related("player__webhooks")[:BATCH])
    asked = list(AccountMail.objects.select_for_update(skip_locked=True)[:BATCH])
    Delivery.objects.bulk_create(
        [
            *(delivery for notice in notices for delivery in _deliveries(notice)),
            *(
                Delivery(
                    player_id=m.player_id, lane=m.player_id, type=m.kind, channel=Delivery.EMAIL
                )
                for m in asked
            ),
        ]
    )
    Notice.objects.filter(pk__in=[notice.pk for notice in notices]).update(to_send=False)
    AccountMail.objects.filter(pk__in=[mail.pk for mail in asked]).delete()
    return BATCH in (len(notices), len(asked))


def _deliveries(notice: Notice) -> list[Delivery]:
    player = notice.player
    common = {"player": player, "notice": notice, "type": notice.type}
    made = [
        Delivery(**common, channel=Delivery.WEBHOOK, webhook=webhook, lane=webhook.id)
        for webhook in player.webhooks.all()
    ]
    if player.email and notice.type in email.KINDS:
        made.append(Delivery(**common, channel=Delivery.EMAIL, lane=player.id))
    return made


def due() -> QuerySet[Delivery]:
    """What may be attempted now: it is time, and nothing else in its lane is on its way."""
    now = timezone.now()
    pending = Delivery.objects.filter(status=State.PENDING)
    ready = pending.filter(next_attempt_at__lte=now)
    return ready.exclude(lane__in=ready.filter(leased_until__gt=now).values("lane"))


def attempt_next(lane: UUID) -> bool:
    """Lease the lane's oldest due delivery, send it, and only then record it.

    A crash in between means a repeat. Returns whether the lane may go on.
    """
    now = timezone.now()
    if not (leased := rows(_LEASE_NEXT, {"lane": lane, "now": now, "until": now + LEASE})):
        return False
    mine = Delivery.objects.filter(pk=leased[0][0], status=State.PENDING)
    delivery = mine.select_related("player", "webhook", "notice").get()
    try:
        outcome = (email if delivery.channel == Delivery.EMAIL else webhooks).send(delivery)
    except Skip as skip:
        mine.update(status=State.SKIPPED, reason=str(skip), next_attempt_at=None, leased_until=None)
        return True
    except Exception as error:
        if lost_connection(error):  # which is no fault of the receiver's
            raise
        log.exception("A delivery failed.", extra={"fields": {"delivery": delivery.id}})
        outcome = Outcome("The service failed, and has logged why.")
    if delivery.webhook and (outcome.error or delivery.webhook.failing_since):
        with transaction.atomic():
            _record(mine, delivery, outcome)
            _judge_webhook(delivery, outcome)
    else:
        _record(mine, delivery, outcome)
    return not outcome.error


def _record(mine: QuerySet[Delivery], delivery: Delivery, outcome: Outcome) -> None:
    now, tries = timezone.now(), len(delivery.attempts)
    status, retry_at = State.DELIVERED, None
    if outcome.error and (outcome.final or tries >= len(DELAYS)):
        status = State.FAILED
    elif outcome.error:
        status, retry_at = State.PENDING, now + timedelta(seconds=DELAYS[tries])
    tried = {"at": now.isoformat(), "status_code": outcome.status_code, "error": outcome.error}
    mine.update(
        status=status,
        reason=outcome.error or "",
        attempts=[*delivery.attempts, tried],
        next_attempt_at=retry_at,
        leased_until=None,
    )


def _judge_webhook(delivery: Delivery, outcome: Outcome) -> None:
    """A success switches a webhook on. A day of nothing but failures, or a 410, switches it off."""
    webhook, now = Webhook.objects.filter(pk=delivery.lane), timezone.now()
    if not outcome.error:
        webhook.update(failing_since=None, disabled_reason="")
        return
    webhook.filter(failing_since=None).update(failing_since=now)
    if outcome.final:
        webhook.update(disabled_reason=outcome.error)
    else:
        reason = f"Every attempt has failed for a day. {outcome.error}"
        webhook.filter(failing_since__lte=now - timedelta(days=1)).update(disabled_reason=reason)
