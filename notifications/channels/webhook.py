"""Webhooks: feed items as JSON or as a line of chat, signed as Standard Webhooks says."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _
from standardwebhooks import Webhook as Signer

from core.api.responses import to_json
from notifications.channels import http_post
from notifications.channels.base import Channel, Outcome, Skip
from notifications.connection_slots import slot_released
from notifications.feed_types import FEED_TYPES
from notifications.models import Delivery, Notice, Webhook
from notifications.present import chat, feed


class WebhookChannel(Channel):
    name = Delivery.WEBHOOK
    has_address_sql = "EXISTS (SELECT FROM games_webhook w WHERE w.player_id = player.id)"
    prefetch = ("player__webhooks",)

    def deliveries_for(self, notice: Notice) -> list[Delivery]:
        return [
            self.new_delivery(notice, webhook=webhook, lane=webhook.id)
            for webhook in notice.player.webhooks.all()
        ]

    def send(self, delivery: Delivery) -> Outcome:
        webhook = delivery.webhook
        if webhook is None:
            raise Skip("The webhook was deleted.")
        if webhook.disabled_reason and delivery.notice:
            raise Skip("The webhook was switched off.")
        body, now = to_json(_payload(delivery, webhook.format)), timezone.now()
        message_id = f"msg_{delivery.id.hex}"
        headers = {
            "content-type": "application/json",
            "user-agent": "Super5-Webhooks",
            "webhook-id": message_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Signer(webhook.secret).sign(message_id, now, body.decode()),
        }
        with slot_released():
            return http_post.post(webhook.url, headers, body)

    def after_attempt(self, delivery: Delivery, outcome: Outcome) -> None:
        """A success switches a webhook on. A 410, or a day of only failures, switches it off."""
        webhook, now = Webhook.objects.filter(pk=delivery.lane), timezone.now()
        if not outcome.error:
            if delivery.webhook and delivery.webhook.failing_since:
                webhook.update(failing_since=None, disabled_reason="")
            return
        webhook.filter(failing_since=None).update(failing_since=now)
        if outcome.final:
            webhook.update(disabled_reason=outcome.error)
        else:
            failed_for_a_day = webhook.filter(failing_since__lte=now - timedelta(days=1))
            reason = f"Every attempt has failed for a day. {outcome.error}"
            failed_for_a_day.update(disabled_reason=reason)


def _payload(delivery: Delivery, form: str) -> object:
    notice, player = delivery.notice, delivery.player
    if form == "json":
        return feed.item(notice, player.username) if notice else feed.test_item(delivery)
    line = FEED_TYPES[notice.type].chat_line(notice, player) if notice else _("This webhook works.")
    return chat.chat_payload(form, f"{player.username}: {line}")
