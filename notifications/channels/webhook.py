"""Webhooks: feed items as JSON or as a line of chat, signed as Standard Webhooks says."""

from datetime import datetime
from importlib.metadata import version

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from standardwebhooks import Webhook as Signer

from core.json import to_json
from notifications.channels import http_post, webhook_health
from notifications.channels.base import Channel, Message, Outcome, Postpone, Skip
from notifications.feed_types import FEED_TYPES
from notifications.models import Delivery, Notice, Webhook
from notifications.present import chat, feed
from players.authentication import unexpired_tokens

_VERSION = version("super5")
# The answers that mean "this webhook is gone". Discord and Slack ban a sender who keeps trying.
_GONE = {"json": (410,), "discord": (401, 404, 410), "slack": (403, 404, 410)}


def live_webhooks() -> QuerySet[Webhook]:
    """An app's webhook is over as soon as its token is. A worker deletes the row later."""
    token = unexpired_tokens().filter(pk=OuterRef("token_id"))
    return Webhook.objects.filter(Q(ends_with_token=False) | Exists(token))


class WebhookChannel(Channel):
    name = Delivery.WEBHOOK
    has_address_sql = "EXISTS (SELECT FROM games_webhook w WHERE w.player_id = player.id)"
    prefetch = ("player__webhooks",)

    def deliveries_for(self, notice: Notice) -> list[Delivery]:
        return [
            self.new_delivery(notice, webhook=webhook, lane=webhook.id, address=webhook.label)
            for webhook in notice.player.webhooks.all()
        ]

    def prepare(self, delivery: Delivery) -> Message:
        webhook = delivery.webhook
        if webhook is None:
            raise Skip("The webhook was deleted.")
        if webhook.ends_with_token and not live_webhooks().filter(pk=webhook.pk).exists():
            raise Skip("The app that made the webhook was disconnected.")
        if webhook.disabled_reason and delivery.notice:
            raise Skip("The webhook was switched off.")
        now = timezone.now()
        # The owner's test may cut our own pause short, but not one that the receiver asked for.
        must_wait = delivery.notice or webhook.retry_at_was_asked
        if must_wait and webhook.retry_at and webhook.retry_at > now:
            raise Postpone(webhook.retry_at)
        body = to_json(_payload(delivery, webhook.format))
        message_id = f"msg_{delivery.id.hex}"
        headers = {
            "content-type": "application/json",
            "user-agent": user_agent(webhook.format),
            "webhook-id": message_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Signer(webhook.secret).sign(message_id, now, body.decode()),
        }

        def send() -> Outcome:
            outcome = http_post.post(webhook.url, headers, body)
            return outcome._replace(final=outcome.status_code in _GONE[webhook.format])

        return Message(webhook.label, send, for_a_person=webhook.format != "json")

    def after_attempt(self, delivery: Delivery, outcome: Outcome) -> datetime | None:
        if not delivery.webhook:
            return None
        if outcome.error:
            return webhook_health.note_failure(delivery.webhook, outcome)
        webhook_health.note_success(delivery.webhook, delivery)
        return None


def user_agent(form: str) -> str:
    if form == "discord":  # it requires this form
        return f"DiscordBot ({settings.PUBLIC_URL}, {_VERSION}) Super5-Webhooks"
    return "Super5-Webhooks"


def _payload(delivery: Delivery, form: str) -> object:
    notice, player = delivery.notice, delivery.player
    if form == "json":
        return feed.item(notice, player.username) if notice else feed.test_item(delivery)
    text, link = _("This webhook works."), ""
    if notice:
        feed_type = FEED_TYPES[notice.type]
        text, link = feed_type.text(notice, {}, for_chat=True), feed_type.link(notice)
    return chat.chat_payload(form, f"{player.username}: {text}", link)
