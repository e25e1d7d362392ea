"""The Celery tasks. None takes arguments or returns anything: see `core.broker`."""

from core.broker import task
from games.models import Heartbeat
from games.services import heartbeat
from games.services.accounts import finish_deletions
from games.services.alerts import check_alerts
from games.services.automatic import play_automatic
from games.services.cleanup import clean_up
from games.services.sweep import sweep
from notifications import senders

task("sweep")(sweep)
task("check_alerts", one_at_a_time=True)(check_alerts)
task("tidy", one_at_a_time=True)(clean_up)
task("finish_deletions", one_at_a_time=True)(finish_deletions)


@task("play_automatic")
def play_for_bots() -> None:
    play_automatic()
    heartbeat.beat_bots()


@task("deliver")
def deliver() -> None:
    """The heartbeat comes last, so that a worker which fails in every round counts as down."""
    senders.deliver()
    heartbeat.beat(Heartbeat.NOTICES)
