from datetime import datetime

from django.http import HttpResponse
from django.utils import timezone
from rest_framework.request import Request

from core.api.endpoint import endpoint
from core.api.fields import StrictSerializer, Timestamp
from core.api.responses import json_response, no_content
from core.api.shapes import Shape
from core.api.view import ApiView
from games.policy.vacation import Ledger
from games.services.vacation import ledger_of, set_vacation
from players.api.bodies import in_the_future
from players.services import account


class VacationRequest(StrictSerializer):
    until = Timestamp(validators=[in_the_future])


class Vacation(Shape):
    until: datetime | None
    """Null unless you are away."""
    seconds_left: int
    """Of this calendar year's 30 days, once the current vacation has run its course."""


class MyVacation(ApiView):
    @endpoint("getVacation", tag="vacation", returns={200: Vacation})
    def get(self, request: Request) -> HttpResponse:
        """Read your vacation and what is left of the allowance."""
        return _show(ledger_of(account(self.caller.id)))

    @endpoint(
        "startVacation",
        tag="vacation",
        scope="account",
        body=VacationRequest,
        returns={200: Vacation},
        errors=["quota_exceeded"],
    )
    def put(self, request: Request) -> HttpResponse:
        """Go on vacation now, or change its end.

        Your clock stops at once in every game with `breaks`.
        """
        return _show(set_vacation(self.caller.id, self.body["until"]))

    @endpoint("endVacation", tag="vacation", scope="account", returns={204: None})
    def delete(self, request: Request) -> HttpResponse:
        """Come back, and keep the days that you did not use."""
        set_vacation(self.caller.id, None)
        return no_content()


def _show(ledger: Ledger) -> HttpResponse:
    now = timezone.now()
    until = ledger.latest.end if ledger.latest and ledger.latest.end > now else None
    return json_response(Vacation(until=until, seconds_left=int(ledger.seconds_left(now.year))))
