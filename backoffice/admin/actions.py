"""The forms for staff actions on one game or on all games.

Each takes a reason, and carries the revision that the page showed, so that the service can refuse
an action that was chosen from an outdated page.
"""

from collections.abc import Callable
from typing import Any, NamedTuple
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from backoffice.admin.base import ReadOnlyAdmin
from backoffice.admin.forms import ReasonForm, confirm, staff_with
from backoffice.admin.game_page import load_for
from core.wording import listed
from games.loaded import LoadedGame
from games.models import Hand
from games.present.narration import seat_names
from games.services import moderation
from games.services.clocks import pause_all
from notifications import outbox
from notifications.channels import CHANNELS


class ActionForm(ReasonForm):
    revision = forms.IntegerField(widget=forms.HiddenInput)
    started = forms.BooleanField(required=False, widget=forms.HiddenInput)


class ExtendForm(ActionForm):
    minutes = forms.IntegerField(min_value=1, max_value=30 * 24 * 60, initial=60)


class RemoveForm(ActionForm):
    seat = forms.IntegerField(min_value=0, widget=forms.HiddenInput)
    player_id = forms.UUIDField(required=False, widget=forms.HiddenInput)


class ResendForm(ActionForm):
    notice_id = forms.IntegerField(min_value=0, widget=forms.HiddenInput)


class Action(NamedTuple):
    title: str
    effect: str
    service: Callable[..., None]
    form: type[ActionForm] = ActionForm


ACTIONS = {
    "extend": Action(
        "Extend the deadline",
        "The player on turn gets this much more.",
        moderation.extend,
        ExtendForm,
    ),
    "pause": Action("Pause", "The clock stops, and no card can be played.", moderation.pause),
    "resume": Action("Resume", "The clock goes on from where it stopped.", moderation.resume),
    "timeout": Action(
        "Force the timeout", "It counts as a miss, and may be a forfeit.", moderation.force_timeout
    ),
    "remove": Action(
        "Remove",
        "They are out at once, and cannot join again.",
        moderation.remove,
        RemoveForm,
    ),
    "blank-name": Action(
        "Blank the name",
        "It also goes from the games that share it through rematches. Whoever chose it is told.",
        moderation.blank_name,
    ),
    "abort": Action("Abort", "The game ends for good, and nobody wins.", moderation.abort),
    "void": Action(
        "Void the rating",
        "The places stand, but the game no longer counts, and all ratings are recomputed.",
        moderation.void,
    ),
    "resend": Action(
        "Resend the notice",
        "It goes to the addresses that the player has now.",
        moderation.resend,
        ResendForm,
    ),
}
_ACTIONS_ON_ALL = {
    "pause": (pause_all.PAUSE, "Every running game stops."),
    "resume": (pause_all.RESUME, "Every paused game goes on, also those paused one by one."),
}
_PUBLIC = " The reason is shown to all who can see the game."


def on_a_game(admin: ReadOnlyAdmin, request: HttpRequest, game_id: UUID, name: str) -> HttpResponse:
    """Show the form for the action `name` on one game, and perform it when it is submitted."""
    loaded, staff = load_for(admin, request, game_id), staff_with(request, "games.moderate_game")
    if name not in ACTIONS:
        raise Http404
    action, title = ACTIONS[name], ACTIONS[name].title
    current: dict[str, Any] = {
        "revision": loaded.game.revision,
        "started": bool(loaded.game.version),
    }
    initial = current | request.GET.dict()
    if hand := _hand_meant(loaded, initial):
        initial["player_id"] = hand.player_id
        title = f"{title} {seat_names(loaded)[hand.seat]}"

    def perform(
        reason: str, revision: int, form_id: UUID | None, started: bool, **details: Any
    ) -> None:
        action.service(
            moderation.StaffRequest(staff, reason, game_id, revision, form_id, started), **details
        )

    back = redirect("admin:games_game_change", game_id)
    effect = action.effect
    if name == "resend" and not moderation.plays_in(staff, loaded):
        effect = _what_is_resent(game_id, str(initial.get("notice_id", ""))) or effect
    page = (title, f"{loaded.game}: {effect}{_PUBLIC}")
    # A refused form normally comes back with the current revision, ready to be sent again. One that
    # removes a bot does not: the seats may have been renumbered, so staff must start again from the
    # game's page.
    again = {} if name == "remove" and not (hand and hand.player_id) else current
    return confirm(admin, request, page, action.form, perform, back, initial, again)


def _what_is_resent(game_id: UUID, asked: str) -> str | None:
    """Describe where the notice would be resent, or return None if it cannot be resent."""
    notice = moderation.resendable_notice(game_id, int(asked[:18])) if asked.isdecimal() else None
    if not notice:
        return None
    channels = [name for name, channel in CHANNELS.items() if channel.deliveries_for(notice)]
    what = f"“{notice.type.replace('_', ' ')}” of {notice.at:%d %b %H:%M:%S} UTC"
    if not channels:
        return f"{notice.player} has no address that takes {what}."
    if reasons := outbox.why_not_sent(notice):
        return f"{what} would not be sent. {' '.join(dict.fromkeys(reasons))}"
    return f"{what} goes to {notice.player} again, by {listed(channels)}."


def _hand_meant(loaded: LoadedGame, asked: dict[str, Any]) -> Hand | None:
    """Return the seat that the request names, by player id or else by seat number."""
    key, wanted = (
        ("player_id", asked["player_id"]) if asked.get("player_id") else ("seat", asked.get("seat"))
    )
    return next((hand for hand in loaded.hands if str(getattr(hand, key)) == wanted), None)


def on_all_games(admin: ReadOnlyAdmin, request: HttpRequest, name: str) -> HttpResponse:
    staff = staff_with(request, "games.moderate_game")
    if name not in _ACTIONS_ON_ALL:
        raise Http404
    action, effect = _ACTIONS_ON_ALL[name]
    initial = {"revision": getattr(pause_all.latest_request(), "id", 0)}

    def perform(reason: str, revision: int, form_id: UUID | None, started: bool) -> None:
        pause_all.submit_request(staff, action, reason, revision, form_id)

    def say_what_is_left() -> None:
        if getattr(pause_all.latest_request(), "unfinished", False):
            messages.info(request, "There are many games, so the worker is doing the rest.")
        if own := pause_all.count_left_out(staff, action):
            left_out = f"Games left out because you host them or you play in them: {own}."
            messages.warning(request, f"{left_out} Ask a colleague.")

    page = (f"{name.capitalize()} all games", effect + _PUBLIC)
    back = redirect("admin:games_game_changelist")
    return confirm(
        admin,
        request,
        page,
        ActionForm,
        perform,
        back,
        initial,
        initial,
        when_done=say_what_is_left,
    )
