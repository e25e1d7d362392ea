"""The only way for a player to get a seat. The rules themselves are in `games.policy.seats`."""

from uuid import UUID

from core import sql
from core.problems import Problem
from games import store
from games.loaded import LoadedGame, Person
from games.models import Hand, Removal, Status
from games.policy import seats
from games.policy.clock import is_away
from games.services.lobby import seating
from players.authentication import suspended
from players.services import account

_ABOUT_THE_NEWCOMER = """
    SELECT
        (SELECT authority FROM games_removal WHERE game_id = %(game)s AND player_id = %(player)s),
        array(SELECT player_id FROM players_block
              WHERE blocked_id = %(player)s AND player_id = ANY(%(others)s::uuid[])),
        array(SELECT blocked_id FROM players_block
              WHERE player_id = %(player)s AND blocked_id = ANY(%(others)s::uuid[]))
"""


def admit(loaded: LoadedGame, player_id: UUID, *, has_code: bool = False) -> None:
    """Seat a player, or raise the reason why not. A player who is already seated stays so."""
    if refusal := try_to_admit(loaded, player_id, has_code=has_code):
        raise Problem(*refusal)


def try_to_admit(
    loaded: LoadedGame, player_id: UUID, *, has_code: bool = False
) -> seats.Refusal | None:
    """Seat a player and return None, or return the reason why they cannot sit down."""
    if loaded.hand_of(player_id):
        return None
    if loaded.game.status != Status.OPEN:
        return seats.Refusal("game_not_open", f"The game is {loaded.game.status}.")
    player, person = account(player_id), store.read_person(player_id)
    if not person:
        account(player_id)  # raises if its deletion has just begun
        raise suspended()
    refusal = seats.refusal(_open_table(loaded), _newcomer(loaded, player_id, person, has_code))
    if not refusal:
        seating.seat_player(loaded, player, person)
    return refusal


def turn_away(loaded: LoadedGame, player_id: UUID, authority: str) -> None:
    """Take away a player's seat or invitation, and store on whose authority that was done."""
    Removal.objects.update_or_create(
        game_id=loaded.game.id, player_id=player_id, defaults={"authority": authority}
    )
    seating.remove_player(loaded, player_id)


def removal_of(loaded: LoadedGame, player_id: UUID) -> str | None:
    """Return on whose authority this player was removed from the game, if they were."""
    removals = Removal.objects.filter(game=loaded.game.id, player=player_id)
    return removals.values_list("authority", flat=True).first()


def is_barred(loaded: LoadedGame, player_id: UUID) -> bool:
    return seats.is_barred(removal_of(loaded, player_id))


def played_before(loaded: LoadedGame, player_id: UUID) -> bool:
    """Return whether the player sat in the game of which this is the rematch.

    The query reads all of their games, so call it only when the answer matters.
    """
    return Hand.objects.filter(player=player_id, game__rematch=loaded.game.id).exists()


def _open_table(loaded: LoadedGame) -> seats.OpenTable:
    game = loaded.game
    return seats.OpenTable(
        free_seats=loaded.free_seats,
        seats_reserved=game.seats_reserved,
        matched=game.matched,
    )


def _newcomer(
    loaded: LoadedGame, player_id: UUID, person: Person, has_code: bool
) -> seats.Newcomer:
    game = loaded.game
    others = list(filter(None, {*loaded.people, game.creator_id}))
    asked = {"game": game.id, "player": player_id, "others": others}
    ((removed, blocked_by, blocking),) = sql.rows(_ABOUT_THE_NEWCOMER, asked)
    may_enter = has_code or loaded.visible_to(player_id)
    invited = player_id in loaded.invited or (game.seated and player_id == game.creator_id)
    invited |= game.series_id is not None  # entering a series is consent to be seated
    matters = not invited and (game.seats_reserved or not may_enter)
    return seats.Newcomer(
        may_enter=may_enter,
        invited=invited,
        hosts=loaded.hosted_by(player_id),
        removed=removed,
        played_before=matters and played_before(loaded, player_id),
        blocked_by_creator=game.creator_id in blocked_by,
        blocked_by_a_player=not loaded.people.keys().isdisjoint(blocked_by),
        on_vacation=game.breaks and is_away(person.breaks, loaded.now),
        blocks_a_player=not loaded.people.keys().isdisjoint(blocking),
        unlike_a_player=any(other.is_bot != person.is_bot for other in loaded.people.values()),
    )
