"""Reading on from a cursor, in a player's feed or a game's moves."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple
from uuid import UUID

from games import selectors, store
from games.present import feed
from games.present import games as present
from super5_service.api.caller import Caller
from super5_service.problems import Problem, invalid

BATCH = 200
_RECOVER = "Take a new cursor with `after=now`, then read `GET /me/games?my_turn=true` to catch up."


class Entry(NamedTuple):
    id: str
    event: str
    data: Mapping[str, Any]


class FeedFollower:
    ended = False

    def __init__(self, caller: Caller, after: str | None, field: str = "after") -> None:
        self.subject, self._username = caller.id, caller.username
        self.token_id: UUID | None = caller.token_id
        floor, last = selectors.feed_bounds(caller.id)
        if after is None:
            self.position = floor
        elif after.lower() == "now":
            self.position = last
        elif not re.fullmatch(rf"{feed.cursor(caller.id, 0)[:-1]}[0-9]{{1,18}}", after):
            raise invalid(field, f"This is not a cursor of your feed. {_RECOVER}")
        else:
            self.position = int(after.rpartition("-")[2])
        if not floor <= self.position <= last:  # beyond the end, after a restore from a backup
            raise Problem("cursor_expired", f"The feed no longer holds this cursor. {_RECOVER}")

    @property
    def cursor(self) -> str:
        return feed.cursor(self.subject, self.position)

    def read(self, limit: int = BATCH) -> list[Entry]:
        notices = selectors.notices(self.subject, self.position, limit)
        if notices:
            self.position = notices[-1].number
        items = (feed.item(notice, self._username) for notice in notices)
        return [Entry(item["id"], item["type"], item) for item in items]


class GameFollower:
    ended = False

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
