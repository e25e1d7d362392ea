"""The clock of a locked table's turn. The arithmetic is in `policy.clock`."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from games import selectors
from games.models import Game
from games.policy.clock import Breaks, Span, advance, give_back, running_time
from games.table import Table

REMINDED_FROM_SECONDS = 600


def begin_turn(table: Table) -> None:
    """A full clock, standing still until the game turns out to wait for a person."""
    game = table.game
    game.turn_started_at = table.now
    game.turn_told = game.turn_reminded = False
    game.turn_breaks = _current_breaks(table).to_json()
    _hold(game, game.turn_seconds + table.on_turn.reserve_left)


def end_turns(game: Game) -> None:
    game.turn_seat = game.turn_started_at = game.turn_breaks = None
    _hold(game, None)


def run_or_hold(table: Table) -> None:
    """A clock runs exactly while the game waits for a person."""
    game = table.game
    should_run = not game.automatic and not game.paused
    if should_run and game.deadline is None:
        _take_vacation(table)
        game.retry_at = None
        _run(game, table.now, game.time_left or 0)
    elif game.deadline and not should_run:
        _hold(game, time_left(table))
        game.turn_told = not game.paused  # they need to hear when they can play again


def time_left(table: Table) -> float:
    """The seconds for which the clock can still run, the reserve included."""
    settle(table)
    return _left_at(table.game, table.now)


def extend(table: Table, seconds: float) -> None:
    game, left = table.game, time_left(table) + seconds
    if game.deadline:
        _run(game, table.now, left)
    else:
        _hold(game, left)


def charge_reserve(table: Table, *, refill: bool) -> None:
    """The turn is over: what they used beyond `turn_seconds` is gone."""
    game, hand = table.game, table.on_turn
    if hand.reserve_left and _left_at(game, table.now) < hand.reserve_left:
        hand.reserve_left = min(hand.reserve_left, round(time_left(table)))
    if refill:
        hand.reserve_left = min(hand.reserve_left + game.refill_seconds, game.reserve_seconds)


def settle(table: Table, outages: list[Span] | None = None) -> None:
    """Bring a running deadline up to date with outages and with the player's vacation."""
    game = table.game
    if not game.clock_since:
        return
    if outages is None:
        outages = selectors.outages_owed(table.now)
    vacation = _current_breaks(table).vacation
    if vacation and vacation != Breaks.from_json(game.turn_breaks).vacation:
        changed_at = max(vacation.start, game.clock_since)
        credit(
            game, [Span(o.start, min(o.end, changed_at)) for o in outages if o.start < changed_at]
        )
        left = _left_at(game, changed_at)
        _take_vacation(table)
        if left:
            _run(game, changed_at, left)
    credit(game, outages)


def credit(game: Game, outages: Iterable[Span]) -> None:
    if game.clock_since and game.deadline:
        breaks = Breaks.from_json(game.turn_breaks)
        game.clock_since, game.deadline = give_back(
            game.clock_since, game.deadline, outages, breaks
        )
        _aim_reminder(game)


def _run(game: Game, since: datetime, seconds: float) -> None:
    game.deadline = advance(since, seconds, Breaks.from_json(game.turn_breaks))
    game.clock_since, game.time_left = since, None
    _aim_reminder(game)


def _hold(game: Game, seconds: float | None) -> None:
    game.deadline = game.clock_since = game.remind_at = None
    game.time_left = seconds


def _aim_reminder(game: Game) -> None:
    """Once a turn, when the clock has a quarter of `turn_seconds` left to run."""
    if game.clock_since and game.turn_seconds >= REMINDED_FROM_SECONDS and not game.turn_reminded:
        until_then = _left_at(game, game.clock_since) - game.turn_seconds / 4
        game.remind_at = advance(game.clock_since, until_then, Breaks.from_json(game.turn_breaks))


def _left_at(game: Game, moment: datetime) -> float:
    if game.deadline is None:
        return game.time_left or 0
    return running_time(moment, game.deadline, Breaks.from_json(game.turn_breaks))


def _current_breaks(table: Table) -> Breaks:
    player_id = table.on_turn.player_id
    if table.game.breaks and player_id:
        return Breaks.from_json(table.people[player_id].breaks)
    return Breaks()


def _take_vacation(table: Table) -> None:
    """A vacation counts at once, while quiet hours stay as they were when the turn began."""
    if vacation := _current_breaks(table).vacation:
        breaks = replace(Breaks.from_json(table.game.turn_breaks), vacation=vacation)
        table.game.turn_breaks = breaks.to_json()
