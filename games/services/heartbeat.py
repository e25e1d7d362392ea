"""Heartbeats of the web servers, the sweep and the notices worker. A gap in any is an outage."""

import logging
import threading

from django.db import Error, connection, transaction
from django.utils import timezone

from core import database_status
from core.sql import drop_dead_connections
from games.models import Heartbeat, Outage

WEB_SECONDS = 0.4

log = logging.getLogger("super5.heartbeat")


def beat(role: str) -> None:
    now = timezone.now()
    recent = Heartbeat.objects.filter(role=role, at__range=(now - Heartbeat.STALE_AFTER, now))
    if not recent.update(at=now):
        _beat_after_silence(role)


@transaction.atomic
def _beat_after_silence(role: str) -> None:
    now = timezone.now()
    last, _ = Heartbeat.objects.select_for_update().get_or_create(role=role, defaults={"at": now})
    if now - last.at > Heartbeat.STALE_AFTER:
        Outage.objects.create(role=role, started_at=last.at, ended_at=now)
        seconds = (now - last.at).total_seconds()
        log.warning("An outage has ended.", extra={"fields": {"role": role, "seconds": seconds}})
    Heartbeat.objects.get_or_create(role=Heartbeat.SWEEP, defaults={"at": now})  # if it never runs
    if now > last.at:
        last.at = now
        last.save()


class WebHeartbeat(threading.Thread):
    """It has its own thread and connection, so a busy server is not mistaken for a dead one."""

    def __init__(self) -> None:
        super().__init__(name="heartbeat", daemon=True)
        self._stopping = threading.Event()

    def run(self) -> None:
        while not self._stopping.is_set():
            try:
                beat(Heartbeat.WEB)
            except Error:
                database_status.report(up=False)
                drop_dead_connections()
                self._stopping.wait(0.05)
            else:
                database_status.report(up=True)
                self._stopping.wait(WEB_SECONDS)
        connection.close()

    def stop(self) -> None:
        self._stopping.set()
        self.join(timeout=1)
