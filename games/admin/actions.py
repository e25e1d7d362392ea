"""The forms for staff's actions. Each takes a reason, and the revision that the page showed."""

from collections.abc import Callable
from typing import Any, NamedTuple, cast
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from games import selectors
from games.admin.base import ReadOnlyAdmin
from games.admin.game_page import table_for
from games.admin.timeline import seat_names
from games.models import Status
from games.services import moderation, pause_all
from players.models import Player


class ReasonForm(forms.Form):
    reason = forms.CharField(
        max_length=500, widget=forms.TextInput({"size": 70, "autofocus": True})
    )


class ActionForm(ReasonForm):
    revision = forms.IntegerField(widget=forms.HiddenInput)


class ExtendForm(ActionForm):
    minutes = forms.IntegerField(min_value=1, max_value=30 * 24 * 60, initial=60)


class RemoveForm(ActionForm):
    seat = forms.IntegerField(min_value=0, widget=forms.HiddenInput)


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
        "They are out at once. From a game that has not started, they could join again.",
        moderation.remove,
        RemoveForm,
    ),
    "abort": Action("Abort", "The game ends for good, and nobody wins.", moderation.abort),
    "resend": Action(
        "Resend the notice",
        "It goes to the webhooks and the address that the player has now.",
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
    table, staff = table_for(admin, request, game_id), staff_with(request, "games.moderate_game")
    if name not in ACTIONS:
        raise Http404
    act, initial = ACTIONS[name], {"revision": table.game.revision, **request.GET.dict()}
    names = {str(seat): who for seat, who in enumerate(seat_names(table))}
    title = f"{act.title} {names.get(request.GET.get('seat', ''), '')}".strip()

    def perform(reason: str, revision: int, **details: int) -> None:
        act.service(moderation.Order(staff, reason, game_id, revision), **details)

    back = redirect("admin:games_game_change", game_id)
    page = (title, f"{table.game}: {act.effect}{_PUBLIC}")
    return confirm_with_reason(admin, request, page, act.form, initial, perform, back)


def on_all_games(admin: ReadOnlyAdmin, request: HttpRequest, name: str) -> HttpResponse:
    staff = staff_with(request, "games.moderate_game")
    if name not in _ACTIONS_ON_ALL:
        raise Http404
    action, effect = _ACTIONS_ON_ALL[name]
    initial = {"revision": getattr(pause_all.latest_request(), "id", 0)}

    def perform(reason: str, revision: int) -> None:
        if pause_all.submit_request(staff, action, reason, after=revision):
            messages.info(request, "There are many games, so the worker is doing the rest.")
        if (
            own := selectors.games_of(staff.id, Status.ACTIVE)
            .filter(paused=name == "resume")
            .count()
        ):
            messages.warning(
                request, f"Games left out because you play in them: {own}. Ask a colleague."
            )

    page = (f"{name.capitalize()} all games", effect + _PUBLIC)
    return confirm_with_reason(
        admin, request, page, ActionForm, initial, perform, redirect("admin:games_game_changelist")
    )


def staff_with(request: HttpRequest, permission: str) -> Player:
    if not request.user.has_perm(permission):
        raise PermissionDenied
    return cast("Player", request.user)


def confirm_with_reason(
    admin: ReadOnlyAdmin,
    request: HttpRequest,
    page: tuple[str, str],
    form_class: type[ReasonForm],
    initial: dict[str, Any],
    perform: Callable[..., None],
    back: HttpResponse,
) -> HttpResponse:
    """Show the form under `page`'s title and text, and once it is filled in, do it and go back."""
    form = form_class(request.POST if request.method == "POST" else None, initial=initial)
    title, text = page
    if not form.is_valid():
        context = admin.context(request, title, text=text, form=form, back=back["Location"])
        return render(request, "admin/games/act.html", context)
    try:
        perform(**form.cleaned_data)
    except moderation.Refused as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, f"{title}: done.")
    return back
