"""Third-party apps. A moderator can delete one that deceives players."""

from typing import Any
from uuid import UUID

from django.contrib import admin
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, reverse
from django.utils.html import format_html

from backoffice.admin.base import ReadOnlyAdmin, staff_of
from backoffice.admin.forms import ReasonForm, confirm, staff_with
from backoffice.services.player_moderation import delete_app
from games.services.audit import why_no_authority
from players.models import App


@admin.register(App)
class AppAdmin(ReadOnlyAdmin):
    list_display = ("name", "owner", "redirect_uris", "token_count", "created_at")
    list_select_related = ("owner",)
    search_fields = ("name", "owner__username", "=id")
    ordering = ("-created_at",)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        may_delete = request.user.has_perm("players.suspend_player")
        offered = may_delete and not why_no_authority(staff_of(request), obj.owner)
        return ("id", *self.list_display, *(["tools"] if offered else []))

    def get_queryset(self, request: HttpRequest) -> Any:
        return App.objects.annotate(token_count=Count("tokens"))

    @admin.display(description="tokens")
    def token_count(self, app: Any) -> int:
        return int(app.token_count)

    @admin.display(description="for moderators")
    def tools(self, app: App) -> str:
        return format_html(
            '<a href="{}">Delete</a>', reverse("admin:players_app_remove", args=[app.pk])
        )

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("players.view_player")

    def get_urls(self) -> list[URLPattern]:
        return [self.route("<uuid:app_id>/remove/", _remove, "remove"), *super().get_urls()]


def _remove(admin: ReadOnlyAdmin, request: HttpRequest, app_id: UUID) -> HttpResponse:
    staff = staff_with(request, "players.suspend_player")
    back = redirect("admin:players_app_changelist")
    if not (app := App.objects.filter(pk=app_id).first()):  # the second click of a double click
        return back

    def perform(reason: str, form_id: UUID | None) -> None:
        delete_app(staff, app, reason, form_id)

    page = ("Delete the app", f"{app}, of {app.owner}: all its tokens and webhooks end at once.")
    return confirm(admin, request, page, ReasonForm, perform, back)
