"""JSON answers, and the one place where an exception becomes a problem response."""

import logging
import sys
from typing import Any

import orjson
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.http import HttpRequest, HttpResponse
from django.views import defaults
from rest_framework.exceptions import MethodNotAllowed

from super5_service.problems import Problem, invalid, unavailable
from super5_service.sql import DATABASE_DOWN

log = logging.getLogger("super5.api")


def to_json(value: object) -> bytes:
    return orjson.dumps(value, default=str, option=orjson.OPT_UTC_Z)


def json_response(
    body: object, status: int = 200, content_type: str = "application/json"
) -> HttpResponse:
    return HttpResponse(to_json(body), status=status, content_type=content_type)


def no_content(status: int = 204) -> HttpResponse:
    response = HttpResponse(status=status)
    del response["Content-Type"]
    return response


def problem_response(problem: Problem) -> HttpResponse:
    response = json_response(problem.body(), problem.kind.status, "application/problem+json")
    if problem.retry_after:
        response["Retry-After"] = str(problem.retry_after)
    if problem.kind.status == 401:
        response["WWW-Authenticate"] = "Bearer"
    return response


def handle_exception(error: BaseException | None, context: Any = None) -> HttpResponse:
    return problem_response(_as_problem(error))


def _as_problem(error: BaseException | None) -> Problem:
    if isinstance(error, Problem):
        return error
    if isinstance(error, MethodNotAllowed):
        return Problem("method_not_allowed", str(error.detail))
    if isinstance(error, RequestDataTooBig):
        return Problem("too_large", "A body may be 64 KiB.")
    if isinstance(error, SuspiciousOperation):
        return invalid("", "The Host header or the query string is malformed.")
    if isinstance(error, DATABASE_DOWN):
        log.warning("The database did not answer (%s).", type(error).__name__)
        return unavailable()
    log.error("A request failed.", exc_info=error)
    return Problem("internal_error", "The service failed, and has logged why.")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if _is_api(request):
        return handle_exception(exception)
    return defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if _is_api(request):
        return problem_response(Problem("not_found", "There is no such route."))
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    problem = _as_problem(sys.exception())
    if _is_api(request):
        return problem_response(problem)
    return HttpResponse(problem.detail, status=problem.kind.status, content_type="text/plain")


def _is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")
