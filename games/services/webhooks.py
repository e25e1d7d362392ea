"""The released home of the webhook services, which are defined in `notifications.services`."""

from notifications.services import create_webhook, own_webhook, send_test

__all__ = ["create_webhook", "own_webhook", "send_test"]
