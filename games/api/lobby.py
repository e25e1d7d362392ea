"""The routes for taking and giving up seats. Each request is safe to send again."""

from uuid import UUID

from django.conf import settings
from django.http import HttpResponse
from rest_framework.request import Request

from core.api.endpoint import endpoint
from core.api.responses import json_response, no_content
from core.problems import Problem
from games import selectors
from games.api import bodies
from games.api.base import GameView, OneGameView
from games.present import games as present
from games.present import shapes
from games.services.lobby import creation, editing, gate, joining, matching


class Join(OneGameView):
    # An outsider may have the join code, and must be told what is wrong.
    hidden_codes: set[str] = set()

    @endpoint(
        "joinGame",
        tag="lobby",
        scope="play",
        body=bodies.JoinRequest,
        returns={200: shapes.Game},
        errors=["game_full", "game_not_open", "refused", "on_vacation"],
    )
    def post(self, request: Request, id: UUID) -> HttpResponse:
        """Take a seat in an open game."""
        return self.show(joining.join(id, self.caller.id, self.body.get("code")))


class Leave(OneGameView):
    @endpoint("leaveGame", tag="lobby", scope="play", returns={204: None}, errors=["game_not_open"])
    def post(self, request: Request, id: UUID) -> HttpResponse:
        """Leave an open game, or decline an invitation.

        The creator's leaving cancels the game.
        """
        joining.leave(id, self.caller.id)
        return no_content()


class Start(OneGameView):
    @endpoint(
        "startGame",
        tag="lobby",
        scope="play",
        returns={200: shapes.Game},
        errors=["not_creator", "game_not_open", "too_few_players", "quota_exceeded"],
    )
    def post(self, request: Request, id: UUID) -> HttpResponse:
        """Start your game with those who are seated."""
        return self.show(joining.start(id, self.caller.id))


class Place(OneGameView):
    @endpoint(
        "removePlayer",
        tag="lobby",
        scope="play",
        returns={204: None},
        errors=["not_creator", "game_not_open"],
    )
    def delete(self, request: Request, id: UUID, username: str) -> HttpResponse:
        """Take away a seat or an invitation in your open game.

        That player cannot join again unless invited anew. A private game gets a new `join_code`.
        """
        editing.remove_player(id, self.caller.id, username)
        return no_content()


class Match(GameView):
    @endpoint(
        "match",
        tag="lobby",
        scope="play",
        body=bodies.MatchRequest,
        headers={"Idempotency-Key": "The same key and body give the same game for 24 hours."},
        returns={201: shapes.Game, 200: shapes.Game},
        errors=["idempotency_conflict", "on_vacation"],
    )
    def post(self, request: Request) -> HttpResponse:
        """Find a game with strangers.

        You get a seat in the fullest open game that was matched with just these options, or a 201
        and a new one. Send an `Idempotency-Key`: without one, a repeat that arrives after the game
        has started finds you another. While you wait you may be moved to a fuller table: the feed
        then has a `removed` item with `moved_to`, and the same key gives the new game.
        """
        queue = matching.Queue(**self.body)
        loaded, opened = matching.match(self.caller.id, queue, key=self.idempotency_key)
        return self.show(loaded, 201 if opened else 200)


class Rematch(OneGameView):
    @endpoint(
        "rematch",
        tag="lobby",
        scope="play",
        returns={201: shapes.Game, 200: shapes.Game},
        errors=[
            "not_seated",
            "game_not_over",
            "game_not_open",
            "game_full",
            "quota_exceeded",
            "refused",
        ],
    )
    def post(self, request: Request, id: UUID) -> HttpResponse:
        """Ask for a rematch.

        The first to ask gets a 201 and a new game with the same options and bots, which invites
        the other people. They get a 200 and their seat in it. Those whom the first may not invite
        are left out. No stranger can take a seat, unless its creator frees it.
        """
        loaded, opened = creation.rematch(id, self.caller.id)
        return self.show(loaded, 201 if opened else 200)


class Preview(OneGameView):
    hidden_codes: set[str] = set()  # as in `Join`, an outsider may have the join code

    @endpoint(
        "previewGame",
        tag="lobby",
        public=True,
        budget="read",
        body=bodies.JoinRequest,
        returns={200: shapes.Preview},
    )
    def post(self, request: Request, id: UUID) -> HttpResponse:
        """Preview a game from its invitation link.

        This does not take a seat. It is a POST so that the join code stays out of URLs and logs.
        """
        loaded = selectors.load_for_link(id, self.reader_id, self.body.get("code"))
        if not (self.reader or loaded.game.join_code or settings.REGISTRATION == "open"):
            raise Problem("not_authenticated", "On this server a public game needs a token.")
        removed = self.reader_id is not None and gate.is_barred(loaded, self.reader_id)
        return json_response(present.preview(loaded, removed=removed))
