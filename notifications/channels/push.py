"""Web Push: each feed item at once, with its text, as RFC 8030, 8291 and 8292 say."""

import base64
from datetime import datetime, timedelta
from email.utils import parseaddr

import http_ece
import httpx
from cryptography.hazmat.primitives.asymmetric import ec
from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from core.json import to_json
from notifications import push_key
from notifications.channels import http_post
from notifications.channels.base import Channel, Message, Outcome, Skip, backoff
from notifications.feed_types import FEED_TYPES
from notifications.models import Delivery, Notice, PushSubscription
from notifications.present import feed

KEPT_FOR = timedelta(days=1)  # by the push server, for a device that is off
_GONE = (404, 410)
_WORTH_RETRYING = (408, 429)


def live_subscriptions() -> QuerySet[PushSubscription]:
    now = timezone.now()
    ended = Q(expires_at__lte=now) | Q(token__expires_at__lte=now)
    return PushSubscription.objects.exclude(ended)


class PushChannel(Channel):
    name = Delivery.PUSH
    has_address_sql = (
        "EXISTS (SELECT FROM notifications_pushsubscription s WHERE s.player_id = player.id)"
    )
    prefetch = ("player__push_subscriptions",)

    def deliveries_for(self, notice: Notice) -> list[Delivery]:
        return [
            self.new_delivery(notice, lane=subscription.id, address=str(subscription))
            for subscription in notice.player.push_subscriptions.all()
        ]

    def prepare(self, delivery: Delivery) -> Message:
        notice, subscription = (
            delivery.notice,
            live_subscriptions().filter(pk=delivery.lane).first(),
        )
        if not notice or not subscription:
            raise Skip("The subscription has ended.")
        if delivery.attempts and _overtaken(delivery):
            raise Skip("A later push about the same game has gone out.")
        (item,) = feed.items([notice], delivery.player.language)
        body = http_ece.encrypt(
            to_json({**item, "url": FEED_TYPES[notice.type].link(notice)}),
            private_key=ec.generate_private_key(ec.SECP256R1()),
            dh=bytes(subscription.public_key),
            auth_secret=bytes(subscription.auth_secret),
        )
        headers = {
            **_authorization(subscription.endpoint),
            "content-encoding": "aes128gcm",
            "content-type": "application/octet-stream",
            "ttl": str(int(KEPT_FOR.total_seconds())),
            "topic": _topic(notice),
        }

        def send() -> Outcome:
            outcome = http_post.post(subscription.endpoint, headers, body)
            status = outcome.status_code or 0
            return outcome._replace(final=400 <= status < 500 and status not in _WORTH_RETRYING)

        return Message(str(subscription), send)

    def after_attempt(self, delivery: Delivery, outcome: Outcome) -> datetime | None:
        if outcome.status_code in _GONE:
            PushSubscription.objects.filter(pk=delivery.lane).delete()
        if not outcome.error or outcome.final:
            return None
        asked = min(timedelta(seconds=outcome.retry_after or 0), KEPT_FOR)
        return timezone.now() + max(asked, backoff(len(delivery.attempts) + 1))


def _overtaken(delivery: Delivery) -> bool:
    """A retry would then replace newer news on the player's screen."""
    assert delivery.notice is not None
    later = Notice.objects.filter(game=delivery.notice.game_id, pk__gt=delivery.notice.pk)
    return later.filter(deliveries__lane=delivery.lane, deliveries__status="delivered").exists()


def _topic(notice: Notice) -> str:
    """The push server keeps only the newest of a topic. It must not learn the game's id from it."""
    digest = salted_hmac("push topic", f"{notice.player_id} {notice.game_id}").digest()
    return base64.urlsafe_b64encode(digest[:18]).decode()


def _authorization(endpoint: str) -> dict[str, str]:
    url = httpx.URL(endpoint)
    contact = f"mailto:{parseaddr(settings.DEFAULT_FROM_EMAIL)[1]}"
    claims = {
        "aud": f"{url.scheme}://{url.netloc.decode()}",
        "sub": settings.PUBLIC_URL if settings.PUBLIC_URL.startswith("https:") else contact,
        "exp": int((timezone.now() + timedelta(hours=12)).timestamp()),
    }
    signer = push_key.signer()
    signer.conf["no-strict"] = True  # its check of `sub` refuses a URL with a port or a path
    return dict(signer.sign(claims))
