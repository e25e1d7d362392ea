from django.contrib import admin

from games.admin.base import ReadOnlyAdmin
from games.models import AuditEntry, Outage


@admin.register(AuditEntry)
class AuditAdmin(ReadOnlyAdmin):
    fields = list_display = ("at", "staff_name", "action", "detail", "game", "player", "reason")
    list_select_related = ("game", "player")
    search_fields = ("staff_name", "action", "reason")
    ordering = ("-id",)


@admin.register(Outage)
class OutageAdmin(ReadOnlyAdmin):
    list_display = ("started_at", "ended_at", "role", "credited_at")
    ordering = ("-ended_at",)
