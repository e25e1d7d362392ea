"""How a webhook is faring: pausing all its posts after a failure, and switching it off."""

from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from core import sql
from notifications.channels.base import Outcome, backoff
from notifications.models import Delivery, Webhook
from players.models import AccountMail

NEW_PASSWORD = "The account's password was changed or reset."
OFF_AFTER = timedelta(days=1)  # of nothing but failures


def note_success(webhook: Webhook, delivery: Delivery) -> None:
    """One that a new password switched off needs a later test by an `account` token."""
    if webhook.failing_since or webhook.disabled_reason:
        may_be_on = Q(revoked_at=None)
        if (delivery.details or {}).get("by_account_token"):
            may_be_on |= Q(revoked_at__lte=delivery.created_at)
        Webhook.objects.filter(may_be_on, pk=webhook.pk).update(
            revoked_at=None,
            failing_since=None,
            failures=0,
            retry_at=None,
            retry_at_was_asked=False,
            disabled_reason="",
        )
        # One that keeps failing by itself must not come back with every success.
        waiting = Delivery.objects.filter(lane=webhook.pk)
        _release(waiting.filter(next_attempt_at__lte=webhook.retry_at or timezone.now()))


def note_failure(webhook: Webhook, outcome: Outcome) -> datetime | None:
    """Returns until when nothing more is posted, or None if the webhook is now off."""
    now = timezone.now()
    failing_since = webhook.failing_since or now
    asked = min(timedelta(seconds=outcome.retry_after or 0), OFF_AFTER)
    retry_at = now + max(backoff(webhook.failures + 1), asked)
    Webhook.objects.filter(pk=webhook.pk).update(
        failing_since=failing_since,
        failures=webhook.failures + 1,
        retry_at=retry_at,
        retry_at_was_asked=bool(asked),
    )
    if outcome.final:
        switch_off(webhook, str(outcome.error), outcome.status_code)
    elif now - failing_since >= OFF_AFTER:
        switch_off(webhook, f"Every attempt has failed for a day. {outcome.error}")
    else:
        return retry_at
    return None


@sql.retry_lost_races
@transaction.atomic
def switch_off(webhook: Webhook, reason: str, status: int | None = None) -> None:
    """The owner is told once."""
    if Webhook.objects.filter(pk=webhook.pk, disabled_reason="").update(disabled_reason=reason):
        details = {"host": webhook.host, "status": status, "new_password": reason == NEW_PASSWORD}
        AccountMail.objects.create(
            player_id=webhook.player_id, kind=AccountMail.WEBHOOK_OFF, details=details
        )
        _release(Delivery.objects.filter(lane=webhook.pk))  # so that they are skipped now


def revoke_others(player_id: UUID, kept_token: UUID | None) -> None:
    """After a new password: whoever made the other webhooks may not have been the owner."""
    others = Webhook.objects.filter(player=player_id, ends_with_token=False)
    for webhook in others.exclude(token_id=kept_token) if kept_token else others:
        switch_off(webhook, NEW_PASSWORD)
        Webhook.objects.filter(pk=webhook.pk).update(
            revoked_at=timezone.now(), disabled_reason=NEW_PASSWORD
        )
        tests = webhook.deliveries.filter(status=Delivery.State.PENDING, notice=None)
        tests.update(status=Delivery.State.SKIPPED, reason=NEW_PASSWORD, next_attempt_at=None)


def _release(deliveries: QuerySet[Delivery]) -> None:
    now = timezone.now()
    held = deliveries.filter(status=Delivery.State.PENDING, next_attempt_at__gt=now)
    held.update(next_attempt_at=now)
