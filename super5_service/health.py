"""What load balancers and operators ask."""

from contextlib import suppress

from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from core.api.responses import json_response
from core.broker import Sender
from core.database_status import database_is_down
from games import selectors


@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    return json_response({"status": "ok"})


@require_safe
def readyz(request: HttpRequest) -> HttpResponse:
    """200 when moves can be taken, for which only the database is needed."""
    ready, sweep_age = False, None
    with suppress(Error):
        if not database_is_down():
            ready, sweep_age = True, selectors.sweep_age()
    body = {
        "status": "ok" if ready else "unavailable",
        "database": "ok" if ready else "down",
        "broker": _broker_state(),
        "sweep_age_seconds": sweep_age,
    }
    return json_response(body, 200 if ready else 503)


def _broker_state() -> str:
    try:
        Sender().ping()
    except Exception:
        return "down"
    return "ok"
