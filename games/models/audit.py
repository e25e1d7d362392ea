from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.models.game import Game
from players.models import Player


class AuditEntry(models.Model):
    """Something that a member of staff did or looked at."""

    at = models.DateTimeField(default=timezone.now)
    staff = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    staff_name = models.CharField("who", max_length=30)  # outlives the account
    action = models.CharField(max_length=32)
    detail = models.CharField(max_length=200, blank=True)
    reason = models.TextField(blank=True)
    game = models.ForeignKey(Game, models.PROTECT, null=True, related_name="audit")
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    # An order for all games is carried out game by game, each with an entry of its own.
    part_of = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    form_id = models.UUIDField(null=True, unique=True)  # so that no form acts twice
    unfinished = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "audit log"
        indexes = [
            models.Index(fields=["id"], condition=Q(unfinished=True), name="audit_unfinished"),
            models.Index(fields=["action", "id"], name="audit_action"),
        ]

    def __str__(self) -> str:
        return f"{self.action} by {self.staff_name}"
