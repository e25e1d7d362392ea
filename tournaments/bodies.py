"""What the tournament routes take."""

from rest_framework import serializers

from core.api.fields import (
    CaseInsensitiveChoice,
    SeveralChoices,
    SingleLineText,
    StrictSerializer,
    Timestamp,
    integer_in,
)
from core.api.pagination import OffsetQuery, PageQuery
from games.api.bodies import GameOptions
from games.engine.state import PLAYERS
from tournaments.models import Status

DAY = 86400
ROUNDS, ENTRANTS, ROUND_SECONDS = range(1, 21), range(2, 257), range(10, 90 * DAY + 1)
_STARTS_AT = "Within 90 days of its creation. With null, the organiser starts it."


class TournamentChange(StrictSerializer):
    name = SingleLineText(required=False, max_length=100)
    visibility = CaseInsensitiveChoice(["private", "public"], required=False)
    max_players = integer_in(ENTRANTS, required=False)
    starts_at = Timestamp(required=False, allow_null=True, help_text=_STARTS_AT)


class NewTournament(StrictSerializer):
    name = SingleLineText(max_length=100)
    visibility = CaseInsensitiveChoice(["private", "public"], default="private")
    table_size = integer_in(PLAYERS, default=4)
    rounds = integer_in(ROUNDS, default=3)
    final = serializers.BooleanField(
        default=True, help_text="The best then play for the top ranks."
    )
    max_players = integer_in(ENTRANTS, default=64)
    starts_at = Timestamp(default=None, allow_null=True, help_text=_STARTS_AT)
    round_seconds = integer_in(
        ROUND_SECONDS, default=30 * DAY, allow_null=True, help_text="Null is no limit."
    )
    game = GameOptions(required=False)


class EntryRequest(StrictSerializer):
    code = serializers.CharField(
        required=False, allow_null=True, allow_blank=True, help_text="A private one's `join_code`."
    )


class TournamentsQuery(PageQuery):
    status = SeveralChoices(Status.values, required=False)


class TablesQuery(OffsetQuery):
    round = integer_in(range(1, ROUNDS[-1] + 2), required=False)
