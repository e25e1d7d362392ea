"""Automatic moves that a request leaves to the worker: the expert's, and any beyond its limit."""

import time
from datetime import timedelta
from random import Random
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from core.hints import hint
from games import selectors, store
from games.engine.view import seat_view
from games.models import Game
from games.policy import expert
from games.policy.bots import EXPERT
from games.policy.orders import Plan
from games.services import turns
from games.services.batches import available_to_workers, marking_failure
from games.services.writer import locked
from games.table import Table

THINKING_SECONDS = 0.08
LEASE = timedelta(seconds=5)


def play_automatic() -> None:
    """Serve the games that have waited longest, for about a second."""
    stop_at = time.monotonic() + 1
    while game_id := _claim():
        with marking_failure(game_id):
            _advance(game_id)
        if time.monotonic() > stop_at:
            hint("play_automatic")
            return


@transaction.atomic
def _claim() -> UUID | None:
    """A lease keeps other workers off the game, with no lock held while the expert thinks."""
    due = available_to_workers().filter(automatic=True, paused=False).order_by("turn_started_at")
    game_id = (
        due.select_for_update(skip_locked=True, no_key=True).values_list("id", flat=True).first()
    )
    if game_id:
        Game.objects.filter(pk=game_id).update(retry_at=timezone.now() + LEASE)
    return game_id


def _advance(game_id: UUID) -> None:
    seen = store.read(game_id)
    card = _think(seen) if seen and _needs_expert(seen) else None
    with locked(game_id) as table:
        table.game.retry_at = None
        if seen and card and table.game.version == seen.game.version and _needs_expert(table):
            turns.play_automatically(table, card)
        turns.play_automatic_turns(table)


def _needs_expert(table: Table) -> bool:
    return turns.automatic_play(table) == Plan(level=EXPERT) and not table.game.paused


def _think(table: Table) -> str:
    seat = table.on_turn.seat
    history = selectors.round_as_seen(table.game, seat)
    stop_at = time.monotonic() + THINKING_SECONDS
    view = seat_view(table.state, seat)
    return expert.choose(view, history, Random(), lambda: time.monotonic() > stop_at)
