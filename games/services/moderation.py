"""What staff can do to a game. Each action has a reason, and is logged."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import UUID

from core.hints import hint
from core.wording import duration
from games.feed_types import GAME_FEED_TYPES
from games.feed_types.base import game_link
from games.loaded import LoadedGame
from games.models import Game, Status
from games.policy import seats
from games.services.audit import Refused, log, require
from games.services.clocks.timeouts import time_out
from games.services.lobby import gate, seating
from games.services.own_games import is_own_game
from games.services.writing import turn_clock, turns
from games.services.writing.writer import locked, save
from notifications import outbox
from notifications.models import Notice
from players.models import AccountMail, Player


@dataclass(frozen=True)
class StaffRequest:
    """What a member of staff has asked for, with what the admin's page showed them."""

    staff: Player
    reason: str
    game_id: UUID
    revision: int  # as shown on the admin's page. Every action raises it.
    # With these two, the game may have moved on in ways that do not matter to the action.
    form_id: UUID | None = None
    started: bool | None = None  # whether the page showed a game that had started


def extend(request: StaffRequest, minutes: int) -> None:
    with _audited_change(request, "extend", same_turn=True) as (loaded, about):
        require(loaded.active and not loaded.game.automatic, "The game is not waiting for anyone.")
        turn_clock.extend(loaded, minutes * 60)
        about["detail"] = f"by {duration(minutes * 60)}"


def pause(request: StaffRequest) -> None:
    with _audited_change(request, "pause") as (loaded, _):
        require(loaded.active and not loaded.game.paused, "The game is not running.")
        loaded.game.paused = True


def resume(request: StaffRequest) -> None:
    with _audited_change(request, "resume") as (loaded, _):
        require(loaded.game.paused, "The game is not paused.")
        loaded.game.paused = False


def force_timeout(request: StaffRequest) -> None:
    with _audited_change(request, "force_timeout", same_turn=True) as (loaded, _):
        require(bool(loaded.game.deadline), "No clock is running.")
        time_out(loaded)


def remove(request: StaffRequest, seat: int, player_id: UUID | None = None) -> None:
    """Take a player or a bot out of a game.

    Name a person by `player_id` too, because the seats of an open game are renumbered when someone
    leaves.
    """
    by_number = player_id is None and not request.started
    with _audited_change(request, "remove", same_turn=by_number) as (loaded, about):
        require(not loaded.game.over, "The game is over.")
        by_seat = loaded.hands[seat] if seat < len(loaded.hands) else None
        hand = loaded.hand_of(player_id) if player_id else by_seat
        if not hand or not hand.lives:
            raise Refused("They are no longer in the game.")
        about.update(player_id=hand.player_id, detail=loaded.name_of(hand) or f"the {hand.bot} bot")
        if loaded.active:
            turns.leave(loaded, hand, "admin")
            return
        require(hand.player_id != loaded.game.creator_id, "That is the creator: abort instead.")
        if hand.player_id:
            gate.turn_away(loaded, hand.player_id, seats.BY_STAFF)
        else:
            seating.remove_seat(loaded, hand)


def abort(request: StaffRequest) -> None:
    with _audited_change(request, "abort") as (loaded, _):
        require(not loaded.game.over, "The game is over.")
        if loaded.active:
            turns.abort(loaded, "admin", "admin")
        else:
            seating.cancel(loaded, "admin")


def void(request: StaffRequest) -> None:
    """Make a finished game unrated. A job then recomputes every rating without it."""
    with _audited_change(request, "void") as (loaded, _):
        require(may_void(loaded), "Only a rated game that has finished can be voided.")
        make_unrated(loaded)


def make_unrated(loaded: LoadedGame) -> None:
    loaded.game.rated = False
    for hand in loaded.hands:
        hand.rating_key = hand.rating_change = None


def may_void(loaded: LoadedGame) -> bool:
    game = loaded.game
    return game.rated and (game.status == Status.FINISHED or game.rates_leavers)


def resend(request: StaffRequest, notice_id: int) -> None:
    """Send one of the game's notices again, by mail, push and webhook."""
    with _audited_change(request, "resend") as (_, about):
        if not (notice := resendable_notice(request.game_id, notice_id)):
            raise Refused("This game has no such notice that can be resent.")
        reasons = outbox.why_not_sent(notice)
        require(not reasons, f"Nothing would be sent. {' '.join(dict.fromkeys(reasons))}")
        Notice.objects.filter(pk=notice_id).update(to_send=True)
        about["detail"] = f"{notice.type.replace('_', ' ')} to {notice.player}"
        about["player_id"] = notice.player_id
    hint("deliver")


def resendable_notice(game_id: UUID, notice_id: int) -> Notice | None:
    return Notice.objects.filter(game=game_id, pk=notice_id).exclude(type__in=_secret()).first()


def may_resend(notice: Notice) -> bool:
    return notice.type not in _secret()


def _secret() -> list[str]:
    # Resending one of these would show in the game's notes, and so betray that it exists.
    return [feed_type.name for feed_type in GAME_FEED_TYPES if feed_type.betrays_orders]


def blank_name(request: StaffRequest) -> None:
    """Erase a game's name, and the same name in its rematches. Each gets its own note."""
    with _audited_change(request, "blank_name") as (loaded, about):
        name, author = loaded.game.name, loaded.game.named_by_id
        require(bool(name), "The game has no name.")
        copies = _linked_by_rematches(loaded.game)
        loaded.game.name, loaded.game.named_by_id = "", None
        # An entry that names the author loses its detail when they delete their account.
        what = {"detail": f"“{name}”", "player_id": author}
        about.update(what)
        if author:
            details = {"reason": request.reason, "link": game_link(request.game_id)}
            AccountMail.objects.create(
                player_id=author, kind=AccountMail.NAME_REMOVED, details=details
            )
    for game_id in copies:
        with locked(game_id) as loaded:
            if loaded.game.name == name and not plays_in(request.staff, loaded):
                loaded.game.name, loaded.game.named_by_id = "", None
                add_note(loaded, "blank_name", request.reason)
                log(request.staff, "blank_name", request.reason, game_id=game_id, **what)
                save(loaded)


def _linked_by_rematches(game: Game) -> list[UUID]:
    """Return the games before and after this one in a chain of rematches that share its name."""
    namesakes = Game.objects.filter(name=game.name, named_by=game.named_by_id)
    later = dict(namesakes.values_list("id", "rematch"))
    earlier = {rematch: game_id for game_id, rematch in later.items()}
    linked = []
    for step in (later.get, earlier.get):
        game_id = step(game.id)
        while game_id and game_id in later:
            linked.append(game_id)
            game_id = step(game_id)
    return linked


def plays_in(staff: Player, loaded: LoadedGame) -> bool:
    return is_own_game(staff.id, loaded.game.id)


def may_reveal(staff: Player, loaded: LoadedGame) -> bool:
    """Return whether this member of staff may see the game's hidden cards.

    They may not if they play in it, nor before its start, when they could still take a seat.
    """
    return (
        loaded.active and staff.has_perm("games.see_hidden_cards") and not plays_in(staff, loaded)
    )


def log_reveal(staff: Player, loaded: LoadedGame) -> None:
    require(may_reveal(staff, loaded), "You may not see this game's hidden cards.")
    log(staff, "reveal", "", game_id=loaded.game.id, detail=f"at move {loaded.game.version}")


def add_note(
    loaded: LoadedGame, action: str, reason: str, at: datetime | None = None, **unshown: object
) -> None:
    """Add a public note to the game. When it is saved, its players get `game_changed`."""
    when = (at or loaded.now).astimezone(UTC).isoformat().replace("+00:00", "Z")
    note = {"at": when, "action": action, "reason": reason, **unshown}
    loaded.game.notes = [*loaded.game.notes, note]
    loaded.has_new_note = True


@contextmanager
def _audited_change(
    request: StaffRequest, action: str, *, same_turn: bool = False
) -> Iterator[tuple[LoadedGame, dict[str, object]]]:
    """Lock a game for an act of staff, and afterwards add the note, log the act and save.

    The block gets the game, and a dict in which it can add columns to the audit log's entry. The
    act is refused if the game has changed in a way that matters since the admin's page was drawn.
    """
    about: dict[str, object] = {"game_id": request.game_id, "form_id": request.form_id}
    with locked(request.game_id) as loaded:
        require(
            not plays_in(request.staff, loaded),
            "You cannot act on a game that you play in or host.",
        )
        if same_turn or request.form_id is None:
            moved_on = "The game has moved on since that page was drawn"
            require(loaded.game.revision == request.revision, f"{moved_on}, so nothing was done.")
        elif action in ("remove", "abort"):  # both mean something else once it has started
            started = "The game has started since that page was drawn"
            require(
                bool(request.started) or not loaded.game.version, f"{started}, so nothing was done."
            )
        yield loaded, about
        add_note(loaded, action, request.reason)
        log(request.staff, action, request.reason, **about)
        save(loaded)
