"""What the feed and the channels need to know about a type of feed item."""

from typing import Protocol

from notifications.models import Notice
from players.mail import Mail
from players.models import Player


class FeedType(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def description(self) -> str:
        """For the schema."""

    @property
    def mail_kind(self) -> str | None:
        """The key in `email_preferences` that switches its mail off, or None if it has no mail."""

    def chat_line(self, notice: Notice, player: Player) -> str:
        """The item in words that are safe to post to a chat service."""

    def mail(self, notice: Notice, player: Player) -> Mail:
        """Raises `Skip` if the item is no longer true, or not worth a mail."""


# By name, in the schema's order. Higher packages fill it at start-up.
FEED_TYPES: dict[str, FeedType] = {}


def register(feed_type: FeedType) -> None:
    FEED_TYPES[feed_type.name] = feed_type
