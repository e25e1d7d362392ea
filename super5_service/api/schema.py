"""The OpenAPI document: requests from the serializers, answers from the TypedDicts."""

import inspect
from collections import defaultdict
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter
from pydantic import TypeAdapter

from super5_service.api.endpoint import Endpoint, EventStream
from super5_service.api.fields import Strict
from super5_service.problems import KINDS

Json = dict[str, Any]

_REF = "#/components/schemas/{model}"
_ANY_ROUTE = ("invalid", "not_authenticated", "account_suspended", "rate_limited")
_ANY_TIME = ("internal_error", "unavailable")
_ANY_BODY = ("malformed_json", "too_large")


class EndpointSchema(AutoSchema):
    @property
    def spec(self) -> Endpoint:
        spec: Endpoint = getattr(self.view, self.method.lower()).endpoint
        return spec

    def get_operation_id(self) -> str:
        return self.spec.operation_id

    def get_summary(self) -> str:
        return self._doc().partition("\n\n")[0].removesuffix(".")

    def get_description(self) -> str:  # type: ignore[override]
        return self._doc().partition("\n\n")[2]

    def get_tags(self) -> list[str]:
        return [type(self.view).__module__.rpartition(".")[2]]

    def get_auth(self) -> list[Json]:
        return [{"token": []}, {}] if self.spec.public else [{"token": []}]

    def get_request_serializer(self) -> Any:
        return None if self.spec.body is Strict else self.spec.body

    def get_override_parameters(self) -> list[Any]:
        headers = [
            OpenApiParameter(name, str, OpenApiParameter.HEADER, description=description)
            for name, description in self.spec.headers.items()
        ]
        return headers if self.spec.query is Strict else [self.spec.query, *headers]

    def get_response_serializers(self) -> Any:
        return None

    def get_extensions(self) -> Json:
        return {"x-scope": self.spec.scope}

    def _get_response_bodies(self, direction: Any = "response") -> Json:
        answers = {str(status): _answer(status, of) for status, of in self.spec.returns.items()}
        by_status = defaultdict(list)
        for code in self._error_codes():
            by_status[KINDS[code].status].append(code)
        return answers | {str(status): _refusal(by_status[status]) for status in sorted(by_status)}

    def _error_codes(self) -> Iterator[str]:
        yield from (*self.spec.errors, *_ANY_ROUTE, *_ANY_TIME)
        if self.method != "GET":
            yield from _ANY_BODY
        if "{" in self.path:
            yield "not_found"
        if self.spec.scope != "read":
            yield "missing_scope"

    def _doc(self) -> str:
        return inspect.getdoc(getattr(self.view, self.method.lower())) or ""


def _answer(status: int, shape: Any) -> Json:
    answer: Json = {"description": HTTPStatus(status).phrase}
    if isinstance(shape, EventStream):
        answer["description"] = "Server-sent events. The schema is that of each event's `data`."
        answer["content"] = {"text/event-stream": {"schema": shape.of}}
    elif shape:
        answer["content"] = {"application/json": {"schema": shape}}  # `finish` resolves it
    return answer


def _refusal(codes: list[str]) -> Json:
    return {
        "description": "\n".join(f"- `{code}`: {KINDS[code].title}" for code in codes),
        "content": {"application/problem+json": {"schema": {"type": "object"}}},
    }


def finish(result: Json, **context: Any) -> Json:
    """Close the request bodies, and turn each answer's TypedDict into a named component."""
    components = result["components"]["schemas"]
    for body in components.values():
        body["additionalProperties"] = False
    holders = [
        media
        for operations in result["paths"].values()
        for operation in operations.values()
        for response in operation["responses"].values()
        for media in response.get("content", {}).values()
        if not isinstance(media["schema"], dict)
    ]
    shapes = {holder["schema"] for holder in holders}
    references, definitions = TypeAdapter.json_schemas(
        [(shape, "serialization", TypeAdapter(shape)) for shape in shapes], ref_template=_REF
    )
    for holder in holders:
        holder["schema"] = references[holder["schema"], "serialization"]
    components.update(definitions["$defs"])
    result["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    return result
