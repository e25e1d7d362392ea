"""A game's history in plain sentences, with its moves described as a spectator sees them."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from backoffice.admin import deliveries
from backoffice.services.privacy import entries_for, notices_for
from core.wording import duration
from games.loaded import LoadedGame
from games.models import ExtraTime, Move, Outage
from games.present import games as present
from games.services import moderation
from notifications.feed_types import FEED_TYPES
from notifications.models import Delivery, Notice
from players.models import Player

_ACTIONS = {
    "extend": "extended the deadline",
    "pause": "paused the game",
    "resume": "resumed the game",
    "force_timeout": "forced the timeout",
    "remove": "removed",
    "abort": "aborted the game",
    "void": "voided the rating",
    "resend": "resent",
    "blank_name": "blanked the name",
    "read_chat": "read the chat",
    "hide_message": "hid",
    "unhide_message": "unhid",
    "reveal": "looked at the hidden cards",
}


@dataclass
class NoticeRow:
    notice: Notice
    to: str
    # For each delivery: a status, which sets the colour, and a sentence.
    outcomes: list[tuple[str, str]]
    resendable: bool = False

    @property
    def has_an_address(self) -> bool:
        mailable = self.notice.player.email and FEED_TYPES[self.notice.type].has_mail(self.notice)
        return bool(mailable) or self.outcomes[0][0] != "feed"

    @property
    def what(self) -> str:
        return f"{self.notice.type.replace('_', ' ')} at {self.notice.at:%d %b %H:%M:%S}."


@dataclass
class Row:
    at: datetime
    by: str
    text: str
    number: int | None = None
    notices: list[NoticeRow] = field(default_factory=list)

    @property
    def when(self) -> str:
        return f"{self.at:%d %b %Y %H:%M:%S}"


def rows(
    staff: Player, loaded: LoadedGame, moves: list[Move], *, cards_open: bool, may_act: bool
) -> list[Row]:
    """Return a game's timeline, latest first.

    It has the moves with their notices, staff actions, outages and failed moves.
    """
    game, by_version = loaded.game, defaultdict(list)
    notices = Notice.objects.all() if cards_open else notices_for(staff)
    entries = with_outcomes(notices.filter(game=game.id).order_by("id"))
    for entry in entries:
        by_version[entry.notice.version or 0].append(entry)
    # A newer notice of its type makes one pointless. The form checks whether it is out of date.
    latest = {(entry.to, entry.notice.type): entry for entry in entries if may_act}
    for entry in latest.values():
        entry.resendable = entry.has_an_address and moderation.may_resend(entry.notice)
    found = [Row(game.created_at, "player", _origin(loaded), notices=by_version[0])]
    for move, shown in zip(moves, present.moves(loaded, moves, None, "en"), strict=True):
        text = shown["text"]
        if move.by == "timeout" and move.deadline:
            text = f"The deadline was {move.deadline:%d %b %H:%M:%S}. {text}"
        found.append(Row(move.at, move.by, text, move.number, by_version[move.number]))
    for act in entries_for(staff).filter(game=game.id):
        text = " ".join(filter(None, [act.staff_name, _ACTIONS[act.action], act.detail]))
        found.append(Row(act.at, "admin", f"{text}: “{act.reason}”" if act.reason else f"{text}."))
    outages = Outage.objects.filter(
        ended_at__range=(game.created_at, game.finished_at or loaded.now)
    )
    for outage in outages:
        text = f"An outage of {outage.length} ({outage.role}) ended. Running clocks get it back."
        found.append(Row(outage.ended_at, "outage", text))
    for failure in ExtraTime.objects.filter(game=game.id):
        text = f"The service failed seat {failure.seat}'s move or timeout."
        found.append(Row(failure.failed_at, "outage", text))
        if failure.given_at and failure.delay:
            text = (
                f"Seat {failure.seat} got {duration(failure.delay.total_seconds())} of extra time."
            )
            found.append(Row(failure.given_at, "outage", text))
    return sorted(found, key=lambda row: (row.at, row.number or 0), reverse=True)


def _origin(loaded: LoadedGame) -> str:
    if loaded.game.matched:
        return "Opened by matching."
    return f"{'Created' if loaded.game.seated else 'Hosted'} by {loaded.creator or '(deleted)'}."


def with_outcomes(notices: QuerySet[Notice], limit: int | None = None) -> list[NoticeRow]:
    """Return a row for each notice, saying what became of each of its deliveries."""
    listed = list(notices.select_related("player", "game")[:limit])
    outcomes = defaultdict(list)
    sent = Delivery.objects.filter(notice__in=[0, *(notice.pk for notice in listed)])
    for delivery in deliveries.with_queues(sent).select_related("webhook").order_by("created_at"):
        outcomes[delivery.notice_id].append((delivery.status, _outcome_in_words(delivery)))
    for notice in listed:
        if notice.to_send:
            outcomes[notice.pk].append(("pending", "waiting for the worker"))
        elif not outcomes[notice.pk]:
            outcomes[notice.pk].append(("feed", _why_only_in_the_feed(notice)))
    return [NoticeRow(notice, notice.player.username, outcomes[notice.pk]) for notice in listed]


def orders_in_words(orders: dict[str, Any] | None) -> str:
    if not orders:
        return "No orders."
    ranked = ", ".join(
        f"{e['card']} ({e.get('min_total', 0)} to {e.get('max_total', 21)})"
        if len(e) > 1
        else e["card"]
        for e in orders["prefer"]
    )
    parts = [
        ranked and f"prefer {ranked} until {orders['until']}",
        orders["play_forced"] and "play a forced card",
        orders["autopilot"] and f"autopilot {orders['autopilot']}",
    ]
    return f"Orders: {'; '.join(filter(None, parts)) or 'none'}."


def _why_only_in_the_feed(notice: Notice) -> str:
    if FEED_TYPES[notice.type].has_mail(notice):
        return "feed only: they had no webhook, push or mail address at that time"
    return "feed only: they had no webhook or push, and this kind is never mailed"


def _outcome_in_words(delivery: Delivery) -> str:
    address = delivery.address or (delivery.webhook.label if delivery.webhook else None)
    text = " ".join(
        filter(None, [delivery.channel, address and f"to {address}", deliveries.status(delivery)])
    )
    if tries := delivery.attempts:
        last = datetime.fromisoformat(tries[-1]["at"])
        text += f", attempt {len(tries)} at {last:%d %b %H:%M:%S}"
    reason = deliveries.reason(delivery)
    return f"{text}. {reason}" if reason else text
