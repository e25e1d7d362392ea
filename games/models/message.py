from django.db import models

from games.models.game import Game
from players.models import Player


class Message(models.Model):
    """A line of a table's chat."""

    game = models.ForeignKey(Game, models.PROTECT, related_name="+", db_index=False)
    number = models.IntegerField()
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    text = models.TextField()
    at = models.DateTimeField()
    hidden = models.BooleanField(default=False)  # by a moderator

    class Meta:
        default_permissions = ()  # moderators read it through a report
        constraints = [
            models.UniqueConstraint(fields=["game", "number"], name="one_message_a_number")
        ]

    def __str__(self) -> str:
        return f"Message {self.number}"
