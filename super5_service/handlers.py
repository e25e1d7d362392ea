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

Environ = dict[str, Any]

TRUSTED_FOR_SECONDS = 1


class ApiHandler:
    """No sessions, cookies or request signals, and a busy thread keeps its database connection.

    Fetching one from the pool, with its health check, costs as much as a query.
    """

    def __init__(self) -> None:
        self._thread = threading.local()
        self._chain: Callable[[WSGIRequest], Any] = convert_exception_to_response(_call_view)
        for path in reversed(settings.API_MIDDLEWARE):
            self._chain = import_string(path)(self._chain)

    def __call__(self, environ: Environ) -> Any:
        database, now = connections[DEFAULT_DB_ALIAS], time.monotonic()
        if database.errors_occurred or now > getattr(self._thread, "trusted_until", 0):
            database.close()
        self._thread.trusted_until = now + TRUSTED_FOR_SECONDS
        environ["CONTENT_TYPE"] = (
            ""  # a body is JSON whatever it says, so a malformed one is no error
        )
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
