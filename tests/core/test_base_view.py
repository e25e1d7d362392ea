"""Whoever writes a view as DRF taught them gets what they expect, or an error at import."""

import pytest
from django.core import exceptions as django_errors
from django.http import Http404
from rest_framework import exceptions, permissions, serializers, throttling
from rest_framework.parsers import FormParser
from rest_framework.response import Response
from rest_framework.views import APIView

from core.api.endpoint import endpoint
from core.api.fields import StrictSerializer
from core.api.routes import routes
from core.api.view import ApiView
from players.models import Player
from super5_service.openapi.document import openapi_document
from tests.support import bad_field, ok, refused

ERRORS = [
    (exceptions.NotFound(), 404, "not_found"),
    (Http404("No Game matches the query."), 404, "not_found"),
    (exceptions.PermissionDenied(), 403, "missing_scope"),
    (django_errors.PermissionDenied(), 403, "missing_scope"),
    (exceptions.NotAuthenticated(), 401, "not_authenticated"),
    (exceptions.AuthenticationFailed(), 401, "not_authenticated"),
    (exceptions.ParseError(), 400, "malformed_json"),
    (exceptions.ValidationError({"name": "Too rude."}), 400, "invalid"),
    (django_errors.ValidationError({"name": "Too rude."}), 400, "invalid"),
    (exceptions.NotAcceptable(), 400, "invalid"),
    (exceptions.Throttled(1.5), 429, "rate_limited"),
    (exceptions.APIException(), 500, "internal_error"),
]


class Greeting(StrictSerializer):
    name = serializers.CharField()


class Echo(ApiView):
    @endpoint("echo", tag="test", public=True, body=Greeting, returns={201: None})
    def post(self, request):
        return Response(request.data, status=201, headers={"X-Echo": "yes"})

    @endpoint("forget", tag="test", public=True, returns={204: None})
    def delete(self, request):
        return Response(status=204)


class ForStaff(Echo):
    permission_classes = [permissions.IsAuthenticated, permissions.IsAdminUser]


class OnceADay(throttling.UserRateThrottle):
    rate = "1/day"


class Throttled(Echo):
    throttle_classes = [OnceADay]


class Raising(ApiView):
    @endpoint("raise", tag="test", public=True, returns={})
    def get(self, request, number):
        raise ERRORS[number][0]


urlpatterns = routes(
    {
        "api/v1/echo": Echo,
        "api/v1/staff": ForStaff,
        "api/v1/throttled": Throttled,
        "api/v1/raise/<int:number>": Raising,
    }
)


@pytest.fixture(autouse=True)
def these_routes(anna, settings):
    openapi_document()  # it is cached, so it must be made from the real routes
    settings.ROOT_URLCONF = __name__


def test_a_drf_response_is_rendered_from_the_checked_body(nobody):
    answer = nobody.post("/echo", name=" Zoë ")
    assert (ok(answer, 201), answer["X-Echo"]) == ({"name": "Zoë"}, "yes")
    assert ok(nobody.delete("/echo"), 204) is None


def test_permission_classes_guard_a_route(anna, nobody):
    refused(nobody.post("/staff", name="x"), 401, "not_authenticated")
    refused(anna.post("/staff", name="x"), 403, "missing_scope")
    refused(anna.post("/staff"), 403, "missing_scope")
    Player.objects.update(is_staff=True)
    ok(anna.post("/staff", name="x"), 201)


def test_throttle_classes_limit_a_route(anna):
    ok(anna.post("/throttled", name="x"), 201)
    answer = anna.post("/throttled", name="x")
    assert refused(answer, 429, "rate_limited")
    assert int(answer["Retry-After"]) > 80_000


@pytest.mark.parametrize("number", range(len(ERRORS)))
def test_drfs_and_djangos_exceptions_become_the_matching_problem(nobody, number):
    error, status, code = ERRORS[number]
    answer = nobody.get(f"/raise/{number}")
    refused(answer, status, code)
    if "Validation" in type(error).__name__:
        assert bad_field(answer) == "name"


@pytest.mark.parametrize(
    "members", [{"parser_classes": [FormParser]}, {"renderer_classes": []}, {"get": print}]
)
def test_what_would_be_ignored_fails_at_import(members):
    with pytest.raises(django_errors.ImproperlyConfigured, match=next(iter(members))):
        type("Careless", (ApiView,), members)


def test_a_plain_drf_view_cannot_be_routed():
    with pytest.raises(django_errors.ImproperlyConfigured, match="must be an ApiView"):
        routes({"open": APIView})
