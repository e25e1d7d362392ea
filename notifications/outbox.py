"""From notices to deliveries, and each delivery through its attempts.

A lane is one address, such as a webhook or a mailbox. It sends one at a time, oldest first.
"""

import logging
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone, translation

from core import sql
from notifications import sender_limit
from notifications.channels import CHANNELS
from notifications.channels.base import (
    DELAYS,
    Hold,
    Message,
    Outcome,
    Postpone,
    PrivateSkip,
    Skip,
    backoff,
)
from notifications.connection_slots import slot_released
from notifications.models import Delivery, Notice
from players.models import AccountMail

BATCH = 500
LEASE = timedelta(seconds=20)
STEP_ASIDE_AFTER = 3  # failures, so that one item which a receiver cannot take blocks no other

# The delivery `d` may be attempted: it is time, and nothing in its lane is on its way.
_DUE = """
    d.status = 'pending' AND d.next_attempt_at <= %(now)s AND NOT EXISTS (
        SELECT FROM games_delivery busy WHERE busy.lane = d.lane AND busy.leased_until > %(now)s
    )
"""
_DUE_LANES = f"""
    SELECT DISTINCT d.lane FROM games_delivery d LEFT JOIN games_webhook w ON w.id = d.webhook_id
    WHERE {_DUE} AND (w.failing_since IS NOT NULL) = %(failing)s LIMIT %(limit)s
"""
# The outer conditions are checked again after waiting for another sender's lock on the row.
_LEASE_NEXT = f"""
    UPDATE games_delivery SET leased_until = %(until)s
    WHERE id = (
        SELECT d.id FROM games_delivery d WHERE d.lane = %(lane)s AND {_DUE}
        ORDER BY d.created_at, d.notice_id LIMIT 1
    ) AND next_attempt_at <= %(now)s AND (leased_until IS NULL OR leased_until <= %(now)s)
    RETURNING id
"""

log = logging.getLogger("super5.outbox")
State = Delivery.State


@sql.retry_lost_races
@transaction.atomic
def create_pending_deliveries() -> bool:
    """Give each waiting notice and account mail its deliveries. Returns whether more wait."""
    channels = CHANNELS.values()
    waiting = Notice.objects.filter(to_send=True).order_by("id").select_related("player")
    waiting = waiting.prefetch_related(*(path for each in channels for path in each.prefetch))
    notices = list(waiting.select_for_update(skip_locked=True, no_key=True, of=["self"])[:BATCH])
    mails = list(AccountMail.objects.select_for_update(skip_locked=True)[:BATCH])
    deliveries = [
        delivery
        for notice in notices
        for channel in channels
        for delivery in channel.deliveries_for(notice)
    ]
    Delivery.objects.bulk_create([*deliveries, *map(_delivery_for, mails)])
    Notice.objects.filter(pk__in=[notice.pk for notice in notices]).update(to_send=False)
    AccountMail.objects.filter(pk__in=[mail.pk for mail in mails]).delete()
    return BATCH in (len(notices), len(mails))


def _delivery_for(mail: AccountMail) -> Delivery:
    return Delivery(
        player_id=mail.player_id,
        lane=mail.player_id,
        type=mail.kind,
        details=mail.details,
        channel=Delivery.EMAIL,
    )


def why_not_sent(notice: Notice) -> list[str]:
    """Why nothing would go out if the notice were sent now. Empty if something would."""
    reasons = []
    for channel in CHANNELS.values():
        for delivery in channel.deliveries_for(notice):
            try:
                _prepare(delivery)
            except Skip as skip:
                reasons.append("It is out of date." if isinstance(skip, PrivateSkip) else str(skip))
                continue
            except (Hold, Postpone):
                pass
            return []
    return reasons or ["The player has no webhook or address that takes this kind of notice."]


def due_lanes(limit: int, *, failing: bool) -> list[UUID]:
    """The lanes with something to send now: those of failing webhooks, or all the others."""
    found = sql.rows(_DUE_LANES, {"now": timezone.now(), "failing": failing, "limit": limit})
    return [lane for (lane,) in found]


def attempt_next(lane: UUID) -> bool:
    """Lease the lane's oldest due delivery, send it, and only then record it.

    A crash in between means a repeat. Returns whether the lane may go on.
    """
    now = timezone.now()
    if not (leased := sql.rows(_LEASE_NEXT, {"lane": lane, "now": now, "until": now + LEASE})):
        return False
    row = Delivery.objects.filter(pk=leased[0][0], status=State.PENDING)
    if not (delivery := row.select_related("player", "webhook", "notice").first()):
        return True  # its account has just been deleted
    channel = CHANNELS[delivery.channel]
    if delivery.notice:
        delivery.notice.player = delivery.player  # which saves reading them again
    try:
        if delivery.player.deletion_started_at:
            raise Skip("The account is being deleted.")
        message = _prepare(delivery)
        row = Delivery.objects.filter(pk__in=[delivery.pk, *message.includes], status=State.PENDING)
        delivery.address = message.address
        if message.for_a_person:
            sender_limit.count_or_skip(delivery)
        with slot_released():
            outcome = message.send()
    except Skip as skip:
        reason = {"reason": str(skip), "reason_is_private": isinstance(skip, PrivateSkip)}
        row.update(**reason, status=State.SKIPPED, next_attempt_at=None, leased_until=None)
        return True
    except Hold as hold:
        row.update(
            reason=str(hold), reason_is_private=True, next_attempt_at=hold.until, leased_until=None
        )
        return True
    except Postpone as postponed:
        row.update(leased_until=None)
        _hold_lane(lane, postponed.until)
        return False
    except Exception as error:
        if sql.lost_connection(error):  # which is no fault of the receiver's
            raise
        log.exception("A delivery failed.", extra={"fields": {"delivery": delivery.id}})
        outcome = Outcome("The service failed, and has logged why.")
    if held_until := channel.after_attempt(delivery, outcome):
        _hold_lane(lane, held_until)
    _record(row, delivery, outcome, held_until)
    return not outcome.error


def _prepare(delivery: Delivery) -> Message:
    with translation.override(delivery.player.language):
        return CHANNELS[delivery.channel].prepare(delivery)


def _hold_lane(lane: UUID, until: datetime) -> None:
    waiting = Delivery.objects.filter(lane=lane, status=State.PENDING, next_attempt_at__lt=until)
    waiting.update(next_attempt_at=until)


def _record(
    row: QuerySet[Delivery], delivery: Delivery, outcome: Outcome, held_until: datetime | None
) -> None:
    now, tries = timezone.now(), len(delivery.attempts)
    status, retry_at = State.DELIVERED, None
    if outcome.error and (outcome.final or tries >= len(DELAYS)):
        status = State.FAILED
    elif outcome.error:
        status, retry_at = State.PENDING, held_until or now + backoff(tries + 1)
        if tries + 1 >= STEP_ASIDE_AFTER:
            retry_at = max(retry_at, now + backoff(tries + 1)) + timedelta(seconds=2)
    tried = {"at": now.isoformat(), "status_code": outcome.status_code, "error": outcome.error}
    row.update(
        status=status,
        address=delivery.address,
        reason=outcome.error or "",
        reason_is_private=False,
        attempts=[*delivery.attempts, tried],
        next_attempt_at=retry_at,
        leased_until=None,
    )
