"""The account routes that need games."""

from datetime import datetime
from uuid import UUID

from django.http import HttpResponse
from rest_framework.request import Request
from typing_extensions import TypedDict

from games.services.accounts import delete_account
from players.api import accounts, bodies
from players.models import Player
from players.services import check_password
from super5_service.addresses import client_address
from super5_service.api.endpoint import ApiView, endpoint
from super5_service.api.responses import json_response, no_content
from super5_service.problems import Problem


class Me(accounts.Me):
    @endpoint(
        "deleteAccount",
        scope="account",
        body=bodies.PasswordCheck,
        returns={204: None},
        errors=["bad_credentials"],
    )
    def delete(self, request: Request) -> HttpResponse:
        """Delete your account.

        Its games are resigned, and stay readable with `"player": null` in your seat.
        """
        check_password(self.caller.username, self.body["password"], client_address(request))
        delete_account(self.caller.id)
        return no_content()


class Profile(TypedDict):
    id: UUID
    username: str
    created_at: datetime


class OnePlayer(ApiView):
    @endpoint("getPlayer", public=True, returns={200: Profile})
    def get(self, request: Request, username: str) -> HttpResponse:
        """Read a player's public profile."""
        player = Player.objects.named(username).first()
        if not player:
            raise Problem("not_found", "There is no such player.")
        return json_response(
            Profile(id=player.id, username=player.username, created_at=player.created_at)
        )
