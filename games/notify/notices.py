"""Who is told what about a change to a table."""

from datetime import timedelta

from games.models import Move
from games.table import Table

KEPT_AFTER_THE_END = timedelta(days=90)


def write_notices(table: Table) -> None:
    """Runs last in the transaction, so `your_turn` goes only to whom the game really waits for."""
    game = table.game
    changes = table.changes(game)
    if "notes" in changes:
        table.tell_everyone("game_changed", deadline=game.deadline)
    for move in table.new_moves:
        _tell_of_move(table, move)
    if game.over and "status" in changes:
        table.tell_everyone("game_over")
    if game.deadline and not game.turn_told:
        game.turn_told = True
        table.tell(table.on_turn.player_id, "your_turn", deadline=game.deadline)
    if game.over and (table.new_notices or "status" in changes):
        game.notices_expire_at = table.now + KEPT_AFTER_THE_END


def _tell_of_move(table: Table, move: Move) -> None:
    if move.kind == "start":
        table.tell_everyone("game_started", version=move.number)
    if move.by == "timeout" and move.seat is not None:
        table.tell(table.hands[move.seat].player_id, "turn_missed", move.number, move.deadline)
    for event in move.events:
        if event["type"] == "player_eliminated":
            table.tell(table.hands[event["seat"]].player_id, "eliminated", move.number)
