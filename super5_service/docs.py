"""The OpenAPI document and the pages that explain the API."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from rest_framework.request import Request

from core.api.endpoint import endpoint
from core.api.responses import json_response
from core.api.view import ApiView
from core.problems import KINDS


class Schema(ApiView):
    schema = None  # keeps this route out of the document

    @endpoint("getSchema", tag="docs", public=True, returns={200: None})
    def get(self, request: Request) -> HttpResponse:
        from super5_service.openapi.document import openapi_document  # pydantic is 10 MB a process

        return json_response(openapi_document())


def api_page(request: HttpRequest) -> HttpResponseBase:
    from drf_spectacular.views import SpectacularSwaggerView  # it brings in Django's test client

    return SpectacularSwaggerView.as_view(authentication_classes=[])(request)


def errors_page(request: HttpRequest) -> HttpResponse:
    kinds = [
        {"code": code, "status": status, "title": title, "advice": advice.split("`")}
        for code, (status, title, advice) in KINDS.items()
    ]
    return render(request, "docs/errors.html", {"kinds": kinds})
