"""The worker's share of automatic moves: those past one request's bound."""

from games.notify.hints import hint
from games.services import turns
from games.services.batches import each_game, workable


def play_automatic() -> None:
    due = workable().filter(automatic=True, paused=False).order_by("turn_started_at")
    if each_game(due, turns.carry_on, seconds=1):
        hint("play_automatic")
