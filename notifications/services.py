"""A player's webhooks."""

import base64
import secrets
from uuid import UUID

from django.conf import settings
from django.db import transaction

from core.hints import hint
from core.problems import Problem, invalid
from notifications import address_guard
from notifications.models import Delivery, Webhook
from players.services import account


@transaction.atomic
def create_webhook(player_id: UUID, url: str, format: str) -> Webhook:
    try:
        address_guard.check_url(url)
    except address_guard.Refused as error:
        raise invalid("url", str(error)) from None
    player = account(player_id, lock=True)
    if player.webhooks.count() >= settings.MAX_WEBHOOKS:
        raise Problem("quota_exceeded", f"You may have {settings.MAX_WEBHOOKS} webhooks.")
    secret = f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"
    return Webhook.objects.create(player=player, url=url, format=format, secret=secret)


def own_webhook(player_id: UUID, webhook_id: UUID) -> Webhook:
    if webhook := Webhook.objects.filter(player=player_id, pk=webhook_id).first():
        return webhook
    raise Problem("not_found", "You have no such webhook.")


def send_test(webhook: Webhook) -> Delivery:
    delivery = Delivery.objects.create(
        player_id=webhook.player_id,
        type="test",
        channel=Delivery.WEBHOOK,
        webhook=webhook,
        lane=webhook.id,
    )
    hint("deliver")
    return delivery
