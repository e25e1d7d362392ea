from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]


def api_paths(get_response: Handler) -> Handler:
    """A trailing slash reaches the same route, with no redirect."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path_info.startswith(("/api/", "/docs", "/healthz", "/readyz", "/metrics")):
            request.path_info = request.path_info.removesuffix("/")
        return get_response(request)

    return middleware
