"""Games and players in the Django admin. No form edits a game, and no hidden card is shown."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from games.models import Game, Hand, Move
from players.models import Player


class ReadOnly:
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission


class Hands(ReadOnly, admin.TabularInline[Hand, Game]):
    model = Hand
    fields = ("seat", "player", "bot", "lives", "misses", "place")
    ordering = ("seat",)


class Moves(ReadOnly, admin.TabularInline[Move, Game]):
    model = Move
    fields = ("number", "kind", "seat", "card", "by", "at")
    ordering = ("number",)


@admin.register(Game)
class GameAdmin(ReadOnly, admin.ModelAdmin[Game]):
    list_display = ("__str__", "status", "mode", "players", "version", "deadline", "created_at")
    search_fields = ("id", "name", "hands__player__username")
    fields = (*list_display[1:], "name", "total", "turn_seat", "end_reason")
    inlines = (Hands, Moves)


@admin.register(Player)
class PlayerAdmin(ReadOnly, admin.ModelAdmin[Player]):
    fields = list_display = ("username", "email", "is_active", "is_staff", "created_at")
    search_fields = ("username", "email")
