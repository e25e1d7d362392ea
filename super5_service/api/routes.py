from django.urls import URLPattern, path, register_converter
from django.urls.converters import UUIDConverter
from rest_framework.views import APIView


class AnyCaseUuid(UUIDConverter):
    regex = "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"


register_converter(AnyCaseUuid, "id")


def routes(views: dict[str, type[APIView]]) -> list[URLPattern]:
    return [path(pattern, view.as_view()) for pattern, view in views.items()]
