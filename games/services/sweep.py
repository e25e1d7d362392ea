"""The sweep: all that falls due with time. Any number may run at once."""

from datetime import datetime

from django.utils import timezone

from games import selectors
from games.models import Heartbeat, Status
from games.notify.hints import hint
from games.services import all_games, clocks, heartbeat, seating
from games.services.batches import each_game, workable
from games.services.outages import credit_outages
from games.services.timeouts import time_out
from games.table import Table

# Each part stops after this long and asks for another sweep, so a busy sweep keeps its heartbeat.
PART_SECONDS = 0.5


def sweep() -> None:
    heartbeat.beat(Heartbeat.SWEEP)
    # Only what fell due while the web was known to be up: nobody could have acted on the rest.
    if horizon := selectors.heartbeats().get(Heartbeat.WEB):
        horizon = min(horizon, timezone.now())
        parts = (_apply_timeouts, _remind, _expire_open_games)
        more = [all_games.carry_out(PART_SECONDS), *(part(horizon) for part in parts)]
        more.append(credit_outages(PART_SECONDS))
        if any(more):
            hint("sweep")


def _apply_timeouts(horizon: datetime) -> bool:
    def act(table: Table) -> None:
        clocks.settle(table)
        if table.game.deadline and table.game.deadline <= horizon:
            time_out(table)

    due = workable().filter(deadline__lte=horizon).order_by("deadline")
    return each_game(due, act, PART_SECONDS)


def _remind(horizon: datetime) -> bool:
    def act(table: Table) -> None:
        clocks.settle(table)
        game = table.game
        if game.remind_at and game.remind_at <= horizon:
            game.remind_at, game.turn_reminded = None, True
            table.tell(table.on_turn.player_id, "deadline_near", deadline=game.deadline)

    due = workable().filter(remind_at__lte=horizon, deadline__gt=horizon).order_by("remind_at")
    return each_game(due, act, PART_SECONDS)


def _expire_open_games(horizon: datetime) -> bool:
    def act(table: Table) -> None:
        if table.game.status == Status.OPEN:
            seating.call_off(table, "expired")

    due = workable().filter(expires_at__lte=horizon).order_by("expires_at")
    return each_game(due, act, PART_SECONDS)
