"""The admin's pages for players. Their form edits only permissions, and only for a superuser."""

from typing import Any

from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, reverse

from backoffice.admin import player_actions, timeline
from backoffice.admin.base import ReadOnlyAdmin, staff_of
from backoffice.admin.permissions import PermissionsForm, log_change, permissions_of
from backoffice.admin.search import players_matching
from backoffice.services import player_moderation, privacy, rated_results
from games.models import Hand
from games.services.audit import why_no_authority
from notifications.services import own_webhooks
from players import invite_codes
from players.models import Block, Player
from ratings.selectors import rating_of
from tournaments.models import Tournament

RECENT = 30

# No form sets another player's password or address, since staff could then sign in as them and see
# their cards.
_READ_ONLY_FIELDS = (
    "username",
    "id",
    "is_active",
    "is_bot",
    "created_at",
    "email",
    "email_confirmed",
    "email_refused",
    "recovery_email",
    "invitations",
    "muted_mail",
    "language",
    "time_zone",
    "quiet_from",
    "quiet_to",
    "vacation_from",
    "vacation_until",
)
_PERMISSION_FIELDS = ("is_staff", "is_superuser", "groups", "user_permissions")


@admin.register(Player)
class PlayerAdmin(ReadOnlyAdmin):
    list_display = ("username", "email", "is_active", "is_staff", "created_at")
    list_filter = ("is_active", "is_staff")
    lookups = ("is_active__exact", "is_staff__exact")
    search_fields = ("username", "email", "=id")
    ordering = ("username",)
    fieldsets = (
        (None, {"fields": _READ_ONLY_FIELDS}),
        ("Powers", {"fields": _PERMISSION_FIELDS, "classes": ["collapse"]}),
    )
    readonly_fields = _READ_ONLY_FIELDS
    form = PermissionsForm
    change_form_template = "admin/backoffice/player.html"

    def search(self, request: HttpRequest, queryset: Any, term: str) -> Any:
        by_any_name = queryset.filter(pk__in=players_matching(term))
        return super().search(request, queryset, term) | by_any_name

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return bool(getattr(request.user, "is_superuser", False))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("players.add_player")

    def save_model(self, request: HttpRequest, obj: Player, form: Any, change: bool) -> None:
        form.permissions_before = permissions_of(obj.pk)
        obj.save(update_fields=["is_staff", "is_superuser"])

    def save_related(self, request: HttpRequest, form: Any, *args: Any, **kwargs: Any) -> None:
        super().save_related(request, form, *args, **kwargs)
        player, before, after = (
            form.instance,
            form.permissions_before,
            permissions_of(form.instance.pk),
        )
        log_change(request, before, after, player=player)
        if after - before:
            player_moderation.cancel_welcome_link_unless_made_by_superuser(player)

    def history_view(self, request: HttpRequest, object_id: str, *args: Any, **kw: Any) -> Any:
        query = {"player__id__exact": object_id}
        return redirect(reverse("admin:games_auditentry_changelist", query=query))

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return player_actions.add(self, request)

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kw: Any) -> Any:
        player, staff = context["original"], staff_of(request)
        hands = Hand.objects.filter(player=player).select_related("game")
        notices = privacy.notices_for(staff).filter(player=player).order_by("-number")
        reports = privacy.reports_for(staff).filter(player=player).order_by("-created_at")
        context.update(
            title=player.username,
            subtitle=None,
            no_authority=why_no_authority(staff, player),
            game_count=hands.count(),
            hands=hands.order_by("-game__created_at")[:RECENT],
            tournaments=Tournament.objects.filter(members__player=player).order_by("-created_at")[
                :RECENT
            ],
            tokens=player.tokens.order_by("-created_at").defer("digest"),
            webhooks=own_webhooks(player.id).defer("secret"),
            subscriptions=player.push_subscriptions.all(),
            blocked_by=Block.objects.filter(blocked=player).count(),
            blocks=player.blocks.count(),
            invite_codes=invite_codes.usable().filter(player=player).count(),
            reports=reports[:RECENT],
            notices=timeline.with_outcomes(notices, limit=RECENT),
            audit=privacy.entries_for(staff).filter(player=player).order_by("-id")[:RECENT],
            rating=rating_of(player),
            opponents=rated_results.by_opponent(player)[:RECENT],
        )
        return super().render_change_form(request, context, *args, **kw)

    def get_urls(self) -> list[URLPattern]:
        views: dict[str, Any] = {
            "suspend": player_actions.suspend,
            "reinstate": player_actions.reinstate,
            "rename": player_actions.rename,
            "link": player_actions.welcome_link,
            "reset": player_actions.reset_link,
        }
        return [
            *(self.route(f"<uuid:player_id>/{name}/", view, name) for name, view in views.items()),
            self.route("<uuid:player_id>/void/<int:hand_id>/", player_actions.void_against, "void"),
            *super().get_urls(),
        ]
