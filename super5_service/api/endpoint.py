"""The base view. A method declares what it takes and gives, and that drives checks and schema."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast
from uuid import UUID

from django.http import HttpResponseBase
from rest_framework.request import Request
from rest_framework.views import APIView

from super5_service import ratelimit
from super5_service.addresses import client_address
from super5_service.api.caller import Caller
from super5_service.api.fields import Strict
from super5_service.api.parsing import read_body, read_query
from super5_service.problems import Problem

Method = TypeVar("Method", bound=Callable[..., Any])


@dataclass(frozen=True)
class EventStream:
    """An answer made of server-sent events, each with this shape as its data."""

    of: Any


@dataclass(frozen=True)
class Endpoint:
    # Generated clients name their functions and modules after these two, so they never change.
    operation_id: str
    tag: str
    returns: Mapping[int, Any]  # status: the answer's TypedDict, or None for no body
    body: type[Strict] = Strict
    query: type[Strict] = Strict
    headers: Mapping[str, str] = field(default_factory=dict)  # name: description
    errors: Sequence[str] = ()  # beyond those that any route can give
    public: bool = False
    scope: str = "read"
    budget: str | None = None  # by default "read" for GET, else "write"


def endpoint(operation_id: str, **details: Any) -> Callable[[Method], Method]:
    def attach(method: Method) -> Method:
        method.endpoint = Endpoint(operation_id, **details)  # type: ignore[attr-defined]
        return method

    return attach


class ApiView(APIView):
    http_method_names = ["get", "head", "post", "put", "patch", "delete"]

    reader: Caller | None = None
    body: dict[str, Any]
    query: dict[str, Any]

    @property
    def caller(self) -> Caller:
        """The reader, on a route that needs a token."""
        return cast("Caller", self.reader)

    @property
    def reader_id(self) -> UUID | None:
        return self.reader.id if self.reader else None

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {}

    def initialize_request(self, request: Any, *args: Any, **kwargs: Any) -> Request:
        """With no parsers or negotiation: bodies are JSON whatever they say, and so are answers."""
        return Request(request, authenticators=self.get_authenticators())

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        method = str(request.method).lower()
        spec: Endpoint | None = getattr(getattr(self, method, None), "endpoint", None)
        if spec is None:
            self.http_method_not_allowed(request)
            return
        reading = method in ("get", "head")
        self._identify(request, spec.budget or ("read" if reading else "write"))
        self._authorize(spec)
        self.query = read_query(request.META.get("QUERY_STRING", ""), spec.query)
        self.body = {} if reading else read_body(request.body, spec.body)

    def finalize_response(  # type: ignore[override]
        self, request: Request, response: HttpResponseBase, *args: Any, **kwargs: Any
    ) -> HttpResponseBase:
        response.setdefault("Cache-Control", "no-store")
        if response.status_code == 405:
            response["Allow"] = ", ".join(self.allowed_methods)
        return response

    def _identify(self, request: Request, budget: str) -> None:
        try:
            self.reader = cast("Caller | None", request.auth)
        finally:
            if self.reader:
                ratelimit.spend(budget, self.reader.id)
            else:
                ratelimit.spend("anonymous", client_address(request))

    def _authorize(self, spec: Endpoint) -> None:
        if not self.reader and not spec.public:
            raise Problem("not_authenticated", "This route needs `Authorization: Bearer TOKEN`.")
        if self.reader and not self.reader.may(spec.scope):
            raise Problem("missing_scope", f"This route needs a token with the {spec.scope} scope.")
