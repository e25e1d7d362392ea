"""A game's admin page: its state after any move, its timeline, its replay check and its cards."""

from typing import Any, cast
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import redirect, render

from backoffice import statistics
from backoffice.admin import timeline
from backoffice.admin.base import ReadOnlyAdmin
from backoffice.services import chat_moderation
from core.wording import duration
from games import selectors, store
from games.engine import State
from games.loaded import LoadedGame
from games.present.narration import seat_names
from games.services import moderation
from games.services.audit import Refused
from games.services.play import replay
from players.models import Player


def load_for(admin: ReadOnlyAdmin, request: HttpRequest, game_id: object) -> LoadedGame:
    """Load a game for an admin page, or raise `PermissionDenied` or `Http404`."""
    if not admin.has_view_permission(request):
        raise PermissionDenied
    try:
        loaded = store.read(UUID(str(game_id)))
    except ValueError:
        loaded = None
    if loaded is None:
        raise Http404("There is no such game.")
    return loaded


def show(admin: ReadOnlyAdmin, request: HttpRequest, game_id: object) -> HttpResponse:
    if request.method == "POST":
        raise PermissionDenied
    loaded = load_for(admin, request, game_id)
    return _page(admin, request, loaded, cards_open=loaded.game.over)


def reveal(admin: ReadOnlyAdmin, request: HttpRequest, game_id: UUID) -> HttpResponse:
    """Show the game's page with its hidden cards, and log that.

    The cards appear only in the response to this POST, so every look takes a click and is logged.
    """
    loaded = load_for(admin, request, game_id)
    if request.method != "POST":
        return HttpResponseNotAllowed(["POST"])
    try:
        moderation.log_reveal(cast("Player", request.user), loaded)
    except Refused as refusal:
        raise PermissionDenied from refusal
    return _page(admin, request, loaded, cards_open=True)


def verify(admin: ReadOnlyAdmin, request: HttpRequest, game_id: UUID) -> HttpResponse:
    """Replay the game's moves, and report whether they lead to the stored state."""
    loaded = load_for(admin, request, game_id)
    if problem := replay.discrepancy(loaded, selectors.moves(loaded.game)):
        messages.error(request, f"Not verified. {problem}")
    else:
        count = loaded.game.version
        messages.success(request, f"Verified: replaying all {count} moves gives the stored state.")
    return redirect("admin:games_game_change", game_id)


def _page(
    admin: ReadOnlyAdmin, request: HttpRequest, loaded: LoadedGame, cards_open: bool
) -> HttpResponse:
    game, staff = loaded.game, cast("Player", request.user)
    moves = selectors.moves(game)
    asked = request.GET.get("move", "")[:9]
    number = min(max(int(asked), 1), game.version) if asked.isdecimal() else game.version
    latest = number == game.version
    state = None
    if number:
        state = loaded.state if latest else replay.state_after(loaded, moves, number)
    following = next((move for move in moves if move.number > number), None)
    plays_here = moderation.plays_in(staff, loaded)
    may_act = staff.has_perm("games.moderate_game") and not plays_here
    context = admin.context(
        request,
        str(game),
        game=game,
        failure=statistics.game_failures().filter(subject=game.id).first(),
        turn_length=duration(game.turn_seconds),
        reserve=duration(game.reserve_seconds),
        time_left=duration(game.time_left or 0),
        overdue=latest and game.deadline and game.deadline < loaded.now,
        invited=list(loaded.invited.values()),
        number=number,
        latest=latest,
        deadline=following.deadline if following else game.deadline,
        middle=state and _table_centre(state),
        seats=_seats(loaded, state, cards_open, latest),
        hidden=_hidden(loaded, state) if cards_open else None,
        plays_here=plays_here,
        may_reveal=moderation.may_reveal(staff, loaded) and not cards_open,
        may_read_chat=chat_moderation.may_moderate(staff, loaded),
        deck=game.deck and game.rules.counts,
        may_act=may_act,
        acts=_possible_actions(loaded) if may_act else [],
        timeline=timeline.rows(staff, loaded, moves, cards_open=cards_open, may_act=may_act),
    )
    return render(request, "admin/backoffice/game.html", context)


def _possible_actions(loaded: LoadedGame) -> list[tuple[str, str]]:
    game = loaded.game
    possible = {
        ("extend", "Extend the deadline"): loaded.active and not game.automatic,
        ("pause", "Pause"): loaded.active and not game.paused,
        ("resume", "Resume"): game.paused,
        ("timeout", "Force the timeout"): game.deadline,
        ("blank-name", "Blank the name"): game.name,
        ("abort", "Abort"): not game.over,
        ("void", "Void the rating"): moderation.may_void(loaded),
    }
    return [act for act, offered in possible.items() if offered]


def _table_centre(state: State) -> dict[str, Any]:
    return {
        "total": state.total,
        "round": state.round,
        "clockwise": state.clockwise,
        "top": state.discards[-1:],
        "pile_size": len(state.pile),
    }


def _seats(
    loaded: LoadedGame, state: State | None, cards_open: bool, latest: bool
) -> list[dict[str, Any]]:
    seats = []
    for hand, name in zip(loaded.hands, seat_names(loaded), strict=True):
        lives = state.lives[hand.seat] if state else hand.lives
        cards = state.hands[hand.seat] if state else ()
        seats.append(
            {
                "seat": hand.seat,
                "name": name,
                "player_id": hand.player_id,
                "removable": lives and (loaded.active or hand.player_id != loaded.game.creator_id),
                "lives": lives,
                "hearts": "♥" * lives + "♡" * (loaded.game.lives - lives),
                "cards": cards if cards_open else [None] * len(cards),
                "on_turn": state and state.turn == hand.seat,
                "deals": state and state.dealer == hand.seat,
                "misses": hand.misses if latest else 0,
                "reserve_left": duration(hand.reserve_left) if latest and hand.reserve_left else "",
                "place": hand.place if latest else None,
                "rating_change": hand.rating_change if latest else None,
                "orders": timeline.orders_in_words(hand.orders) if cards_open and latest else "",
            }
        )
    return seats


def _hidden(loaded: LoadedGame, state: State | None) -> dict[str, Any]:
    return {"seed": bytes(loaded.game.seed).hex(), "pile": state.pile if state else ()}
