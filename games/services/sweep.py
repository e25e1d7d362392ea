"""The sweep: all that falls due with time. Any number may run at once."""

from datetime import datetime
from typing import NamedTuple

from django.utils import timezone

from games import selectors
from games.models import Heartbeat, Status
from games.notify.hints import hint
from games.policy.clock import Span
from games.services import all_games, clocks, heartbeat, seating
from games.services.batches import each_game, workable
from games.services.outages import credit_outages
from games.services.timeouts import time_out
from games.table import Table

# Each part stops after this long and asks for another sweep, so a busy sweep keeps its heartbeat.
PART_SECONDS = 0.5


class Horizon(NamedTuple):
    """The last moment at which the web was known to be up, and the outages before it.

    Only what fell due by then is acted on: nobody could have answered the rest.
    """

    at: datetime
    outages: list[Span]


def sweep() -> None:
    heartbeat.beat(Heartbeat.SWEEP)
    if web_was_up := selectors.heartbeats().get(Heartbeat.WEB):
        now = timezone.now()
        horizon = Horizon(min(web_was_up, now), selectors.outages_owed(now))
        more = [
            all_games.carry_out(PART_SECONDS),
            *(part(horizon) for part in (_apply_timeouts, _remind, _expire_open_games)),
            credit_outages(PART_SECONDS),
        ]
        if any(more):
            hint("sweep")


def _apply_timeouts(horizon: Horizon) -> bool:
    def act(table: Table) -> None:
        clocks.settle(table, horizon.outages)
        if table.game.deadline and table.game.deadline <= horizon.at:
            time_out(table)

    due = workable().filter(deadline__lte=horizon.at).order_by("deadline")
    return each_game(due, act, PART_SECONDS)


def _remind(horizon: Horizon) -> bool:
    def act(table: Table) -> None:
        clocks.settle(table, horizon.outages)
        game = table.game
        if game.remind_at and game.remind_at <= horizon.at:
            game.remind_at, game.turn_reminded = None, True
            table.tell(table.on_turn.player_id, "deadline_near", deadline=game.deadline)

    due = workable().filter(remind_at__lte=horizon.at, deadline__gt=horizon.at)
    return each_game(due.order_by("remind_at"), act, PART_SECONDS)


def _expire_open_games(horizon: Horizon) -> bool:
    def act(table: Table) -> None:
        if table.game.status == Status.OPEN:
            seating.call_off(table, "expired")

    due = workable().filter(expires_at__lte=horizon.at).order_by("expires_at")
    return each_game(due, act, PART_SECONDS)
