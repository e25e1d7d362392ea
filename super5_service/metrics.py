"""`/metrics`. Latency is summed over this server's processes; the rest comes from the database."""

import os
import secrets
from collections.abc import Iterator

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.core import Metric
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from core.api.responses import problem_response
from core.database_status import database_is_down
from core.middleware import LATENCY
from core.problems import Problem
from core.workloads import workload
from games import statistics


class ServiceCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        try:
            found = None if database_is_down() else statistics.gather()
        except Error:
            found = None
        yield Gauge("super5_database_up", "Whether the database answered.", int(bool(found)))
        if found is None:
            return
        *_, last_hour, this_hour = found.moves_by_hour.values()
        outage_seconds = sum(outage.length.total_seconds() for outage in found.outages)
        sweep_age = float("inf") if found.sweep_age is None else found.sweep_age
        for name, text, value in [
            ("active_games", "Games in play, paused ones too.", found.active_games),
            ("paused_games", "Games that an admin has paused.", found.paused_games),
            ("open_games", "Games that wait for players.", found.open_games),
            ("overdue_turns", "Turns that a worker is late with.", found.overdue_turns),
            ("failing_games", "Games on which the worker raised.", found.failing_games),
            ("automatic_backlog", "Games that wait for the bots worker.", found.automatic_backlog),
            ("automatic_backlog_age_seconds", "The longest wait.", found.automatic_backlog_age),
            ("sweep_age_seconds", "Time since the last timeout sweep.", sweep_age),
            ("silent_roles", "Roles in an outage right now.", len(found.silent_roles)),
            ("notice_backlog", "Notices and deliveries that are due.", found.notice_backlog),
            ("notice_backlog_age_seconds", "The oldest of them.", found.notice_backlog_age),
            ("notices_retrying", "Deliveries that wait for a retry.", found.notices_retrying),
            ("moves_this_hour", "Moves since the hour began.", this_hour),
            ("moves_last_hour", "Moves in the last whole hour.", last_hour),
            ("recent_outages", "Gaps in a heartbeat in the last week.", len(found.outages)),
            ("recent_outage_seconds", "Their lengths, summed.", outage_seconds),
        ]:
            yield Gauge(f"super5_{name}", text, value)


@workload("monitoring")
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    given = request.headers.get("Authorization", "").encode()
    expected = f"Bearer {settings.METRICS_TOKEN}".encode()
    if not settings.METRICS_TOKEN or not secrets.compare_digest(given, expected):
        detail = "Set SUPER5_METRICS_TOKEN, and send it as `Authorization: Bearer TOKEN`."
        return problem_response(Problem("not_authenticated", detail))
    registry = CollectorRegistry()
    registry.register(ServiceCollector())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)
    else:
        registry.register(LATENCY)
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_PLAIN_0_0_4)
