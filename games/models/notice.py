"""The released home of the models that are defined in `notifications.models`."""

from notifications.feed_types import FEED_TYPES
from notifications.models import Delivery, Feed, Notice, Webhook

__all__ = ["TYPES", "Delivery", "Feed", "Notice", "Webhook"]

TYPES = FEED_TYPES.keys()
