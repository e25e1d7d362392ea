"""Feed items in words, for chat and for mail."""

import unicodedata
from datetime import datetime
from uuid import UUID
from zoneinfo import ZoneInfo

from django.conf import settings

from super5_service.api.shapes import Shape

_HEADLINES = {
    "invited": "You are invited to {game}",
    "game_started": "Play has begun in {game}",
    "your_turn": "It is your turn in {game}",
    "deadline_near": "Your time is running out in {game}",
    "turn_missed": "You missed a turn in {game}",
    "eliminated": "You are out of {game}",
    "game_changed": "An admin has acted on {game}",
    "game_over": "Play is over in {game}",
    "test": "This webhook works",
}
_SUPPRESS_EMBEDS = 4


class AllowedMentions(Shape):
    parse: list[str]
    """Always empty, so that nobody is pinged."""


class DiscordMessage(Shape):
    content: str
    allowed_mentions: AllowedMentions
    flags: int


class SlackMessage(Shape):
    text: str
    mrkdwn: bool
    unfurl_links: bool


def headline(notice_type: str, game_name: str) -> str:
    game = f'"{game_name}"' if game_name else "a game of Super 5"
    return _HEADLINES[notice_type].format(game=game)


def local_time(moment: datetime, time_zone: str) -> str:
    return f"{moment.astimezone(ZoneInfo(time_zone)):%a %d %b %Y, %H:%M} ({time_zone})"


def duration(seconds: float) -> str:
    left, parts = round(seconds), []
    for unit, size in (("d", 86400), ("h", 3600), ("min", 60), ("s", 1)):
        count, left = divmod(left, size)
        if count:
            parts.append(f"{count} {unit}")
    return " ".join(parts) or "0 s"


def game_link(game_id: UUID) -> str:
    return f"{settings.PUBLIC_URL}/#/games/{game_id}"


def chat_payload(chat: str, line: str) -> DiscordMessage | SlackMessage:
    if chat == "discord":
        return {"content": line, "allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}
    return {"text": line, "mrkdwn": False, "unfurl_links": False}


def harmless_in_chat(name: str) -> str:
    """Only letters, digits, emoji and mild punctuation.

    Escaping is not enough: both services make a link of anything that looks like an address.
    """

    def kept(character: str) -> bool:
        category = unicodedata.category(character)
        return category[0] in "LMN" or category == "So" or character in ",'!?-"

    return " ".join("".join(c if kept(c) else " " for c in name).split())
