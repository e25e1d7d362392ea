"""A table's chat: who may use it, writing to it, and moderating it."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction

from core.problems import Problem
from games import selectors
from games.models import Message, Report
from games.present import games as present
from games.services import idempotency
from games.services.audit import log, require
from games.services.moderation import plays_in
from games.services.writer import locked_for
from games.table import Table
from players.blocks import blocks
from players.models import Player
from players.services import account

OPEN_AFTER_THE_END = timedelta(days=30)


def require_access(table: Table, player_id: UUID) -> None:
    if not table.has_at_table(player_id):
        raise Problem("not_seated", "The chat is for the players and the host.")
    if (ended := table.game.finished_at) and table.now > ended + OPEN_AFTER_THE_END:
        detail = f"The chat closed {OPEN_AFTER_THE_END.days} days after the game's end."
        raise Problem("game_not_active", detail, game=present.view_for(table, player_id))


def write(game_id: UUID, player_id: UUID, text: str, key: str | None = None) -> Message:
    fingerprint = idempotency.fingerprint(f"message {game_id} {text}")
    with locked_for(game_id, player_id) as table:
        require_access(table, player_id)
        if earlier := idempotency.recall(player_id, key, fingerprint):
            return Message.objects.get(game=game_id, number=earlier.message_number or 0)
        _tell_those_who_are_caught_up(table, player_id)
        number = table.game.last_message = table.game.last_message + 1
        idempotency.remember(player_id, key, fingerprint, table, number)
        return Message.objects.create(
            game_id=game_id, number=number, player=account(player_id), text=text, at=table.now
        )


def _tell_those_who_are_caught_up(table: Table, writer_id: UUID) -> None:
    """Anyone with an unread message has been told of that one."""
    seen = {hand.player_id: hand.seen_message for hand in table.hands}
    seen[table.game.host_id] = table.game.host_seen_message
    for reader_id, number in seen.items():
        if reader_id and reader_id != writer_id and not blocks(reader_id, writer_id):
            unread = selectors.messages_for(table.game.id, reader_id).filter(number__gt=number)
            if not unread.exclude(player=reader_id).exists():
                table.tell(reader_id, "message", sender_id=writer_id)


def may_moderate(staff: Player, table: Table) -> bool:
    reported = Report.objects.filter(game=table.game.id)
    allowed = staff.has_perm("players.suspend_player") and not plays_in(staff, table)
    return allowed and table.game.last_message > 0 and reported.exists()


def read_as_moderator(staff: Player, table: Table) -> list[Message]:
    require(may_moderate(staff, table), "Only a reported game's chat may be read.")
    log(
        staff,
        "read_chat",
        "",
        game_id=table.game.id,
        detail=f"up to message {table.game.last_message}",
    )
    return list(
        Message.objects.filter(game=table.game.id).select_related("player").order_by("number")
    )


@transaction.atomic
def hide(staff: Player, table: Table, number: int, reason: str, form_id: UUID | None) -> None:
    require(may_moderate(staff, table), "Only a reported game's chat may be moderated.")
    found = Message.objects.filter(game=table.game.id, number=number)
    require(bool(found.filter(hidden=False).update(hidden=True)), "That message is already gone.")
    about = {"game_id": table.game.id, "player_id": found.get().player_id, "form_id": form_id}
    log(staff, "hide_message", reason, detail=f"message {number}", **about)
