from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from core.api.endpoint import endpoint
from core.api.fields import CaseInsensitiveChoice, MultiLineText, SingleLineText, StrictSerializer
from core.api.responses import json_response
from core.api.view import ApiView
from games.models import Report
from games.present import reports as present
from games.services import reports


class ReportRequest(StrictSerializer):
    player = SingleLineText(max_length=30)
    reason = CaseInsensitiveChoice(Report.REASONS, open_ended=True)
    game_id = serializers.UUIDField(required=False, allow_null=True)
    text = MultiLineText(required=False, allow_blank=True, allow_null=True, max_length=1000)


class Reports(ApiView):
    @endpoint(
        "report",
        tag="trust",
        scope="account",
        budget="report",
        body=ReportRequest,
        returns={201: present.Report},
    )
    def post(self, request: Request) -> HttpResponse:
        """Report a player to the moderators.

        The player whom it names never sees it.
        """
        return json_response(present.report(reports.report(self.caller.id, **self.body)), 201)
