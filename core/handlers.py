"""The way into Django for the API. Pages take the stock handler, with all the middleware."""

import threading
import time
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.handlers.exception import convert_exception_to_response
from django.core.handlers.wsgi import WSGIHandler, WSGIRequest
from django.db import DEFAULT_DB_ALIAS, connections
from django.urls import resolve
from django.utils.module_loading import import_string

from core.wsgi_environ import Environ

RECHECK_AFTER_SECONDS = 1


_thread = threading.local()


def prepare_connection() -> None:
    """A busy thread keeps its database connection from one request to the next.

    Fetching one from the pool, with its health check, costs as much as a query.
    """
    database, now = connections[DEFAULT_DB_ALIAS], time.monotonic()
    suspect = database.errors_occurred or now > getattr(_thread, "recheck_at", 0)
    if suspect and not database.in_atomic_block:  # a test may call us inside its transaction
        database.close()
    _thread.recheck_at = now + RECHECK_AFTER_SECONDS


class ApiHandler:
    """Runs only the API's middleware: no sessions, cookies or request signals."""

    def __init__(self) -> None:
        self._chain: Callable[[WSGIRequest], Any] = convert_exception_to_response(_call_view)
        for path in reversed(settings.API_MIDDLEWARE):
            self._chain = import_string(path)(self._chain)

    def __call__(self, environ: Environ) -> Any:
        prepare_connection()
        # A body is JSON whatever this header says, so a malformed header must not be an error.
        environ["CONTENT_TYPE"] = ""
        return self._chain(WSGIRequest(environ))


class PageHandler:
    def __init__(self) -> None:
        self._django = WSGIHandler()

    def __call__(self, environ: Environ) -> Any:
        response = self._django(environ, lambda *_: None)  # type: ignore[arg-type]
        response.close()  # gives the database connection back
        return response


def _call_view(request: Any) -> Any:
    request.resolver_match = match = resolve(request.path_info, settings.ROOT_URLCONF)
    return match.func(request, **match.kwargs)
