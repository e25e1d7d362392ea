from datetime import timedelta

from django.db import models


class Heartbeat(models.Model):
    """When a role was last known to work."""

    WEB, SWEEP, NOTICES = "web", "sweep", "notices"
    STALE_AFTER = timedelta(seconds=10)

    role = models.CharField(primary_key=True, max_length=16)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.role


class Outage(models.Model):
    """A gap in a role's heartbeat."""

    role = models.CharField(max_length=16)
    started_at = models.DateTimeField()
    ended_at = models.DateTimeField(db_index=True)
    credited_at = models.DateTimeField(null=True)  # when the last running clock got it back

    def __str__(self) -> str:
        return f"Outage of {self.role}"

    @property
    def length(self) -> timedelta:
        return timedelta(seconds=round((self.ended_at - self.started_at).total_seconds()))
