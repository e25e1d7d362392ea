"""Deleting an account, which leaves its games to the others."""

from uuid import UUID

from django.db import transaction

from games.models import Game, Hand, Invitation, Status
from games.services import lobby, turns
from games.services.writer import locked
from games.table import Table
from players.models import Player


def delete_account(player_id: UUID) -> None:
    """One game a transaction, and the account last, so one that is cut short can be repeated."""
    while True:
        with transaction.atomic():
            player = Player.objects.select_for_update().filter(pk=player_id).first()
            if not (game_ids := _games_referring_to(player_id)):
                if player:
                    player.delete()
                return
        for game_id in game_ids:
            with locked(game_id) as table:
                _withdraw(table, player_id)


def _games_referring_to(player_id: UUID) -> set[UUID]:
    return {
        *Hand.objects.filter(player=player_id).values_list("game", flat=True),
        *Invitation.objects.filter(player=player_id).values_list("game", flat=True),
        *Game.objects.filter(creator=player_id).values_list("id", flat=True),
    }


def _withdraw(table: Table, player_id: UUID) -> None:
    if table.game.status == Status.OPEN:
        lobby.give_up_seat(table, player_id)
    elif hand := table.hand_of(player_id):
        hand.player_id = None
        if table.active and hand.lives:
            turns.leave(table, hand, "player")
    if table.game.creator_id == player_id:
        table.game.creator_id = None
