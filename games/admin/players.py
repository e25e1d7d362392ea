"""Players. Only a superuser edits one, and then only who is staff and what they may do."""

from typing import Any
from uuid import UUID

import httpx
from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path

from games.admin import actions, timeline
from games.admin.base import ReadOnlyAdmin
from games.models import AuditEntry, Hand
from games.services import moderation
from notifications.models import Notice
from players.models import Player

RECENT = 30

# No form sets another's password or address: that would be a way into their hand.
_READ_ONLY_FIELDS = (
    "username",
    "id",
    "is_active",
    "created_at",
    "email",
    "email_confirmed",
    "muted_mail",
    "time_zone",
    "quiet_from",
    "quiet_to",
    "vacation_until",
)
_POWERS = ("is_staff", "is_superuser", "groups", "user_permissions")


@admin.register(Player)
class PlayerAdmin(ReadOnlyAdmin):
    list_display = ("username", "email", "is_active", "is_staff", "created_at")
    list_filter = ("is_active", "is_staff")
    lookups = ("is_active__exact", "is_staff__exact")
    search_fields = ("username", "email", "=id")
    ordering = ("username",)
    fieldsets = (
        (None, {"fields": _READ_ONLY_FIELDS}),
        ("Powers", {"fields": _POWERS, "classes": ["collapse"]}),
    )
    readonly_fields = _READ_ONLY_FIELDS
    filter_horizontal = ("groups", "user_permissions")
    change_form_template = "admin/games/player.html"

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return bool(getattr(request.user, "is_superuser", False))

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "user_permissions":
            kwargs["queryset"] = db_field.related_model.objects.select_related("content_type")
        return super().formfield_for_manytomany(db_field, request, **kwargs)

    def save_model(self, request: HttpRequest, obj: Player, form: Any, change: bool) -> None:
        obj.save(update_fields=["is_staff", "is_superuser"])

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kw: Any) -> Any:
        player = context["original"]
        hands = Hand.objects.filter(player=player).select_related("game")
        notices = Notice.objects.filter(player=player).select_related("game").order_by("-number")
        context.update(
            title=player.username,
            subtitle=None,
            game_count=hands.count(),
            hands=hands.order_by("-game__created_at")[:RECENT],
            tokens=player.tokens.order_by("-created_at").defer("digest"),
            # A chat service's webhook URL is itself a secret.
            webhooks=[(httpx.URL(hook.url).host, hook) for hook in player.webhooks.defer("secret")],
            notices=timeline.with_outcomes(notices[:RECENT]),
            audit=AuditEntry.objects.filter(player=player).order_by("-id"),
        )
        return super().render_change_form(request, context, *args, **kw)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.suspend)
        return [
            path(f"<uuid:player_id>/{name}/", view, {"name": name}, f"players_player_{name}")
            for name in ("suspend", "reinstate")
        ] + super().get_urls()

    def suspend(self, request: HttpRequest, player_id: UUID, name: str) -> HttpResponse:
        staff = actions.staff_with(request, "players.suspend_player")
        player = get_object_or_404(Player, pk=player_id)

        def perform(reason: str) -> None:
            moderation.set_suspended(staff, player, name == "suspend", reason)

        text = "While suspended, their tokens and logins are refused, and their clocks run on."
        back = redirect("admin:players_player_change", player_id)
        page = (f"{name.capitalize()} {player.username}", text)
        return actions.confirm_with_reason(
            self, request, page, actions.ReasonForm, {}, perform, back
        )
