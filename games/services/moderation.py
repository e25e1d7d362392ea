"""What staff can do to a game or an account. Each act has a reason, and is logged."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction

from core.hints import hint
from core.wording import duration
from games import selectors
from games.models import AuditEntry, Status
from games.services import clocks, seating, turns
from games.services.timeouts import time_out
from games.services.writer import locked
from games.table import Table
from notifications.models import Notice
from players.models import Player


class Refused(Exception):
    """The message is for the member of staff."""


@dataclass(frozen=True)
class Order:
    staff: Player
    reason: str
    game_id: UUID
    revision: int  # as shown on the admin's page. Every action raises it, so no form acts twice.


def extend(order: Order, minutes: int) -> None:
    with _audited_change(order, "extend", f"by {duration(minutes * 60)}") as table:
        _require(table.active and not table.game.automatic, "The game is not waiting for anyone.")
        clocks.extend(table, minutes * 60)


def pause(order: Order) -> None:
    with _audited_change(order, "pause") as table:
        _require(table.active and not table.game.paused, "The game is not running.")
        table.game.paused = True


def resume(order: Order) -> None:
    with _audited_change(order, "resume") as table:
        _require(table.game.paused, "The game is not paused.")
        table.game.paused = False


def force_timeout(order: Order) -> None:
    with _audited_change(order, "force_timeout") as table:
        _require(bool(table.game.deadline), "No clock is running.")
        time_out(table)


def remove(order: Order, seat: int) -> None:
    with _audited_change(order, "remove", f"seat {seat}") as table:
        _require(not table.game.over, "The game is over.")
        _require(seat < len(table.hands) and bool(table.hands[seat].lives), "Nobody plays there.")
        hand = table.hands[seat]
        if table.active:
            turns.leave(table, hand, "admin")
        else:
            _require(hand.player_id != table.game.creator_id, "That is the creator: abort instead.")
            seating.remove_seat(table, hand)


def abort(order: Order) -> None:
    with _audited_change(order, "abort") as table:
        _require(not table.game.over, "The game is over.")
        if table.active:
            turns.abort(table, "admin", "admin")
        else:
            seating.cancel(table, "admin")


def resend(order: Order, notice_id: int) -> None:
    with _audited_change(order, "resend", f"notice {notice_id}"):
        found = Notice.objects.filter(game=order.game_id, pk=notice_id).update(to_send=True)
        _require(bool(found), "This game has no such notice.")
    hint("deliver")


def plays_in(staff: Player, table: Table) -> bool:
    return staff.id in table.people or staff.id in table.invited


def may_reveal(staff: Player, table: Table) -> bool:
    """Not if they play in the game, nor before the start, when staff could still take a seat."""
    return table.active and staff.has_perm("games.see_hidden_cards") and not plays_in(staff, table)


def log_reveal(staff: Player, table: Table) -> None:
    _require(may_reveal(staff, table), "You may not see this game's hidden cards.")
    log(staff, "reveal", "", game_id=table.game.id, detail=f"at move {table.game.version}")


@transaction.atomic
def set_suspended(staff: Player, player: Player, suspended: bool, reason: str) -> None:
    """A suspended player's clocks run on, so doing it to an opponent would be acting on a game."""
    _require(player != staff, "You cannot do this to your own account.")
    _require(staff.is_superuser or not player.is_staff, "Only a superuser can do this to staff.")
    shared = selectors.games_of(staff.id, Status.ACTIVE).filter(hands__player=player)
    _require(not shared.exists(), "You are playing a game with them, so ask a colleague.")
    changed = Player.objects.filter(pk=player.pk, is_active=suspended).update(
        is_active=not suspended
    )
    _require(bool(changed), "That has already been done.")
    log(staff, "suspend" if suspended else "reinstate", reason, player=player)


def log(staff: Player, action: str, reason: str, **about: object) -> AuditEntry:
    return AuditEntry.objects.create(
        staff=staff, staff_name=staff.username, action=action, reason=reason, **about
    )


def add_note(table: Table, action: str, reason: str) -> None:
    at = table.now.isoformat().replace("+00:00", "Z")
    table.game.notes = [*table.game.notes, {"at": at, "action": action, "reason": reason}]


@contextmanager
def _audited_change(order: Order, action: str, detail: str = "") -> Iterator[Table]:
    with locked(order.game_id) as table:
        _require(not plays_in(order.staff, table), "You cannot act on a game that you play in.")
        _require(
            table.game.revision == order.revision,
            "The game has moved on since that page was drawn, so nothing was done. Look again.",
        )
        yield table
        add_note(table, action, order.reason)
        log(order.staff, action, order.reason, game_id=order.game_id, detail=detail)


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise Refused(otherwise)
