"""How far a player has looked. It is private, like their orders."""

from uuid import UUID

from core.problems import invalid
from games.services.writer import locked_for, seat_of


def mark_seen(game_id: UUID, player_id: UUID, version: int) -> None:
    with locked_for(game_id, player_id) as table:
        hand = seat_of(table, player_id)
        if version > table.game.version:
            raise invalid("version", f"The latest move is number {table.game.version}.")
        hand.seen_version = max(hand.seen_version, version)
