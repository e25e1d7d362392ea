"""Holding answers to the OpenAPI document. Every API call of the in-process tests comes by here."""

import copy
import re
from functools import cache

import jsonschema_rs
from django.urls import Resolver404, resolve

from super5_service.openapi.document import openapi_document


@cache
def _closed_components():
    """The document lets answers gain fields. Here a field that it does not list is a fault."""
    components = copy.deepcopy(openapi_document()["components"])
    for schema in components["schemas"].values():
        if "properties" in schema:
            schema["additionalProperties"] = False
    return components


@cache
def _validator(reference):
    schema = {"$ref": reference, "components": _closed_components()}
    return jsonschema_rs.Draft202012Validator(schema, validate_formats=True)


def check_shape(name, value):
    _validator(f"#/components/schemas/{name}").validate(value)


def check_answer(response):
    method = response.request["REQUEST_METHOD"].lower()
    try:
        route = resolve(response.request["PATH_INFO"].removesuffix("/")).route
    except Resolver404:
        return
    path = "/" + re.sub(r"<\w+:(\w+)>", r"{\1}", route)
    if not (operation := openapi_document()["paths"].get(path, {}).get(method)):
        return
    described = operation["responses"][str(response.status_code)]
    assert all(response.has_header(name) for name in described.get("headers", {}))
    if not response.content:
        assert "content" not in described or hasattr(response, "async_body")
        return
    body = response.json()
    _validator(described["content"][response["Content-Type"]]["schema"]["$ref"]).validate(body)
    assert "x-codes" not in described or body["code"] in described["x-codes"]
