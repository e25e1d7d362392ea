from django.http import HttpResponse
from rest_framework.request import Request

from games.present import rules
from games.services.creation import Options
from super5_service.api.endpoint import ApiView, endpoint
from super5_service.api.responses import json_response


class Rules(ApiView):
    @endpoint("getRules", tag="rules", public=True, returns={200: rules.Rulebook})
    def get(self, request: Request) -> HttpResponse:
        """Read the cards, in English and Dutch, and the ranges of a game's options."""
        return json_response(rules.rulebook(defaults=Options))
