"""A player's public profile, and the export of all their data."""

from collections.abc import Iterator
from datetime import datetime
from statistics import median
from uuid import UUID

from django.db.models import Count, F, Q

from core.api.shapes import Shape
from games import selectors, store
from games.models import AuditEntry, Hand, Move
from games.present import games as present
from games.present import shapes
from notifications.models import Delivery, Notice
from notifications.present import feed, webhooks
from players import present as accounts
from players.models import Player

RECENT_GAMES = 50


class Profile(Shape):
    id: UUID
    username: str
    created_at: datetime
    games_played: int
    """Games that have finished. Aborted ones do not count."""
    wins: int
    missed_share: float | None
    """From 0 to 1: the share of their turns that timed out, in their latest 50 games."""
    usual_reply_seconds: float | None
    """The median time to a card that they played by hand, in those games."""


class ExportedGame(Shape):
    game: shapes.Game
    moves: list[shapes.Move]
    """As you saw them. Once a game is over, its record has the rest."""


class AccountAct(Shape):
    at: datetime
    action: str


class Export(Shape):
    account: accounts.Account
    profile: Profile
    vacation_seconds_used: dict[str, float]
    """By year."""
    tokens: list[accounts.TokenInfo]
    webhooks: list[webhooks.Webhook]
    deliveries: list[webhooks.Delivery]
    """By webhook and by mail."""
    feed: list[feed.FeedItem]
    games: list[ExportedGame]
    """Those that you sit in or are invited to."""
    admin_actions: list[AccountAct]


def profile(player: Player) -> Profile:
    hands = Hand.objects.filter(player=player)
    totals = hands.aggregate(played=Count("place"), wins=Count("place", filter=Q(place=1)))
    started = hands.exclude(game__started_at=None).order_by("-game__started_at")
    recent = list(started.values_list("id", flat=True)[:RECENT_GAMES])
    own = Move.objects.filter(game__hands__in=recent, seat=F("game__hands__seat"))
    turns = list(own.filter(Q(kind="play") | Q(by="timeout")).values_list("by", "took"))
    replies = [took for by, took in turns if by == "player" and took is not None]
    missed = sum(by == "timeout" for by, _ in turns)
    return {
        "id": player.id,
        "username": player.username,
        "created_at": player.created_at,
        "games_played": totals["played"],
        "wins": totals["wins"],
        "missed_share": round(missed / len(turns), 4) if turns else None,
        "usual_reply_seconds": round(median(replies), 1) if replies else None,
    }


def export(player: Player, vacation_used: dict[str, float]) -> Export:
    deliveries = Delivery.objects.filter(player=player).select_related("notice")
    notices = Notice.objects.filter(player=player).order_by("number")
    acts = AuditEntry.objects.filter(player=player).order_by("id")
    return {
        "account": accounts.account(player),
        "profile": profile(player),
        "vacation_seconds_used": vacation_used,
        "tokens": [accounts.token(token) for token in player.tokens.order_by("created_at")],
        "webhooks": [webhooks.webhook(hook) for hook in player.webhooks.order_by("created_at")],
        "deliveries": [webhooks.delivery(sent) for sent in deliveries.order_by("created_at")],
        "feed": [feed.item(notice, player.username) for notice in notices],
        "games": list(_games(player.id)),
        "admin_actions": [{"at": act.at, "action": act.action} for act in acts],
    }


def _games(player_id: UUID) -> Iterator[ExportedGame]:
    for games in (selectors.games_of(player_id), selectors.invitations_of(player_id)):
        for table in store.read_many(
            list(games.order_by("created_at").values_list("id", flat=True))
        ):
            hand = table.hand_of(player_id)
            moves = [present.move(move, hand) for move in selectors.moves(table.game)]
            yield {"game": present.view(table, hand), "moves": moves}
