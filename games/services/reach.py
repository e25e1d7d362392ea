"""Who may invite whom, and join whose game. A refusal never says which rule it was."""

from uuid import UUID

from core.problems import Problem
from games import selectors
from games.models import Game, Hand, Invitation, Removal, Status
from games.services import seating
from games.services.batches import marking_failure
from games.services.writer import locked
from games.table import Table
from players.blocks import blocks, either_blocks
from players.models import Player


def may_invite(host: Player, guest: Player) -> bool:
    if not guest.is_active or guest.invitations == "nobody" or either_blocks(host.id, guest.id):
        return False
    finished_together = selectors.games_of(guest.id, Status.FINISHED).filter(hands__player=host)
    return guest.invitations == "anyone" or finished_together.exists()


def require_may_invite(host: Player, guest: Player) -> None:
    if not may_invite(host, guest):
        raise Problem("refused", f"You cannot invite {guest.username}.", player=guest.username)


def require_may_join(table: Table, player_id: UUID) -> None:
    """An invitation always holds: whatever would forbid it has withdrawn it."""
    removed = Removal.objects.filter(game=table.game.id, player=player_id)
    if player_id not in table.invited and (
        blocks(table.game.creator_id, player_id) or removed.exists()
    ):
        raise Problem("refused", "You cannot join this game.")


def withdraw_invitations_between(one: UUID, other: UUID) -> None:
    for host, guest in ((one, other), (other, one)):
        invitations = Invitation.objects.filter(player=guest, game__creator=host)
        for game_id in list(invitations.values_list("game", flat=True)):
            with locked(game_id) as table:
                if guest in table.invited:  # to the host, it looks like declining
                    seating.give_up_place(table, guest)


def clear_suspended_from_open_games() -> None:
    """For all of them at once, so that running it again finishes what was cut short."""
    suspended = {"player__is_active": False, "game__in": Game.objects.filter(status=Status.OPEN)}
    places = [
        place
        for model in (Hand, Invitation)
        for place in model.objects.filter(**suspended).values_list("game", "player")
    ]
    for game_id, player_id in places:
        with marking_failure(game_id), locked(game_id) as table:
            if table.game.status == Status.OPEN:
                seating.give_up_place(table, player_id)
