"""The account routes that need games."""

from django.http import HttpResponse, StreamingHttpResponse
from django.utils import timezone
from rest_framework.request import Request

from core.api.endpoint import endpoint
from core.api.json_stream import streamed_json
from core.api.responses import json_response, no_content
from core.api.view import ApiView
from core.client_address import client_address
from games.present import players
from games.present.export import Export, export
from games.services.accounts import delete_account
from games.services.vacation import ledger_of
from players.api import accounts, bodies
from players.services import account, check_password, player_named


class Me(accounts.Me):
    @endpoint(
        "deleteAccount",
        tag="accounts",
        workload="long",
        scope="account",
        body=bodies.PasswordCheck,
        returns={204: None},
        errors=["bad_credentials"],
    )
    def delete(self, request: Request) -> HttpResponse:
        """Delete your account.

        Its games are resigned, and stay readable with `"player": null` in your seat. The
        account is unusable at once. With hundreds of games, erasing it goes on after the answer.
        """
        check_password(self.caller.username, self.body["password"], client_address(request))
        delete_account(self.caller.id, seconds=3)
        return no_content()


class MyExport(ApiView):
    @endpoint(
        "exportAccount",
        tag="accounts",
        scope="account",
        budget="export",
        workload="long",
        returns={200: Export},
    )
    def get(self, request: Request) -> StreamingHttpResponse:
        """Download all your data, and nothing that is still hidden from you.

        It is sent as it is read. One that the service had to cut short is not valid JSON.
        """
        player = account(self.caller.id)
        now = timezone.now()
        used = ledger_of(player).away_until(now, now).earlier
        return streamed_json(export(player, {str(year): used[year] for year in used}))


class OnePlayer(ApiView):
    @endpoint(
        "getPlayer", tag="accounts", public=True, shows_players=True, returns={200: players.Profile}
    )
    def get(self, request: Request, username: str) -> HttpResponse:
        """Read a player's public profile."""
        return json_response(players.profile(player_named(username)))
