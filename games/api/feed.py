"""Knowing when to move: the feed, long polls and streams."""

from collections.abc import AsyncGenerator
from uuid import UUID

from django.conf import settings
from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from games import selectors
from games.api import bodies
from games.api.base import OneGameView
from games.notify import tails
from games.notify.followers import FeedFollower, GameFollower
from games.notify.slots import Slot
from games.present import feed, shapes
from super5_service.addresses import client_address
from super5_service.api.endpoint import ApiView, EventStream, endpoint
from super5_service.api.fields import Strict, whole
from super5_service.api.pages import LimitQuery
from super5_service.api.responses import no_content
from super5_service.gateway import TailedResponse
from super5_service.problems import invalid

_RESUME = {"Last-Event-ID": "The id of the last event that you handled. It overrides `after`."}


class FeedStreamQuery(Strict):
    after = serializers.CharField(
        required=False,
        help_text="A cursor or an item's id, or `now` to skip all so far. "
        "Without it, the feed starts at the oldest item kept.",
    )


class FeedQuery(FeedStreamQuery, LimitQuery):
    wait = whole(range(61), default=0, help_text="Seconds to wait if there is no item yet.")


class MyFeed(ApiView):
    @endpoint(
        "readFeed",
        tag="feed",
        query=FeedQuery,
        returns={200: feed.FeedPage},
        errors=["cursor_expired"],
    )
    def get(self, request: Request) -> HttpResponse:
        """Read, or wait for, all that concerns you.

        Follow `cursor`, and you get each item of every game once and in order.
        """
        after, wait, limit = self.query.get("after"), self.query["wait"], self.query["limit"]
        follower = FeedFollower(self.caller, after)
        just_the_cursor = _is_now(after)
        entries = [] if just_the_cursor else follower.read(limit)
        if wait and not entries and not just_the_cursor:
            return _held(self, tails.long_poll(follower, wait, limit), "application/json")
        return HttpResponse(tails.feed_page(follower, entries), content_type="application/json")


class MyFeedStream(ApiView):
    @endpoint(
        "streamFeed",
        tag="feed",
        query=FeedStreamQuery,
        headers=_RESUME,
        returns={200: EventStream(feed.FeedItem)},
        errors=["cursor_expired"],
    )
    def get(self, request: Request) -> HttpResponse:
        """Follow your feed as server-sent events.

        An event's name is the item's `type`, and its id is the item's. A comment comes every 15
        seconds. The stream ends if its token is revoked.
        """
        resumed = request.headers.get("Last-Event-ID", "").strip()
        after = resumed or self.query.get("after")
        follower = FeedFollower(self.caller, after, "Last-Event-ID" if resumed else "after")
        # So that a client which reconnects before its first item does not skip to a later "now".
        opening = f"id: {follower.cursor}\n\n".encode() if _is_now(after) else b""
        return _held(self, tails.event_stream(follower, opening))


class GameStream(OneGameView):
    @endpoint(
        "streamMoves",
        tag="feed",
        public=True,
        query=bodies.MoveStreamQuery,
        headers=_RESUME,
        returns={200: EventStream(shapes.Move), 204: None},
    )
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """Follow a game's moves as server-sent events.

        Each event is named `move`, and its id is the move's number. The stream ends with the game,
        and resuming it then is a 204.
        """
        game = selectors.visible_table(id, self.reader_id).game
        resumed = request.headers.get("Last-Event-ID", "").strip()
        if resumed and not (resumed.isascii() and resumed.isdecimal() and len(resumed) < 10):
            raise invalid("Last-Event-ID", "Must be the number of a move.")
        after = int(resumed or self.query["after"])
        if game.over and after >= game.version:
            return no_content()
        follower = GameFollower(id, self.reader, after, spectator="as" in self.query)
        return _held(self, tails.event_stream(follower))


def _is_now(after: str | None) -> bool:
    return str(after).lower() == "now"


def _held(
    view: ApiView, chunks: AsyncGenerator[bytes], content_type: str = "text/event-stream"
) -> HttpResponse:
    if view.reader:
        slot = Slot(view.reader.id, settings.STREAMS_AN_ACCOUNT)
    else:
        slot = Slot(client_address(view.request), settings.STREAMS_AN_ADDRESS)
    response = TailedResponse(chunks, slot.release, content_type=content_type)
    response["X-Accel-Buffering"] = "no"  # nginx would hold events back
    return response
