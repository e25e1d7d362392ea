"""The ways of reaching a player outside the API. Each is one module, and one entry here."""

from notifications.channels.base import Channel
from notifications.channels.email import EmailChannel
from notifications.channels.push import PushChannel
from notifications.channels.webhook import WebhookChannel

CHANNELS: dict[str, Channel] = {
    channel.name: channel for channel in (WebhookChannel(), EmailChannel(), PushChannel())
}
