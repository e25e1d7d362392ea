"""Following a game's moves."""

from uuid import UUID

from django.http import HttpResponse
from rest_framework.request import Request

from core.api.caller import Caller
from core.api.endpoint import EventStream, endpoint
from core.api.responses import no_content
from core.problems import invalid
from games import selectors, store
from games.api import bodies
from games.api.base import OneGameView
from games.present import games as present
from games.present import shapes
from notifications.api.streams import RESUME_HEADER, held_open
from notifications.streams import streaming
from notifications.streams.followers import BATCH, Entry, Follower


class GameFollower(Follower):
    current_positions = staticmethod(selectors.game_revisions)

    def __init__(self, game_id: UUID, reader: Caller | None, after: int, spectator: bool) -> None:
        self.subject, self.position, self._after, self._spectator = game_id, 0, after, spectator
        self.token_id = reader.token_id if reader else None
        self._reader_id = reader.id if reader else None

    def read(self, limit: int = BATCH) -> list[Entry]:
        """The table is read anew each time: in an open game, a reader's seat can change or go."""
        table = store.read(self.subject)
        if not table or not table.visible_to(self._reader_id):
            self.ended = True
            return []
        hand = None if self._spectator else table.hand_of(self._reader_id)
        moves = selectors.moves(table.game, self._after, limit)
        self._after += len(moves)
        self.position = table.game.revision
        self.ended = table.game.over and self._after >= table.game.version
        return [Entry(str(move.number), "move", present.move(move, hand)) for move in moves]


class GameStream(OneGameView):
    @endpoint(
        "streamMoves",
        tag="feed",
        public=True,
        shows_players=True,
        query=bodies.MoveStreamQuery,
        headers=RESUME_HEADER,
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
        return held_open(self, streaming.event_stream(follower))
