"""The OpenAPI document's examples. Answers are made by the real code, from an unsaved game."""

from datetime import UTC, datetime, timedelta
from uuid import UUID

from games.engine.view import seat_view
from games.loaded import LoadedGame, Person
from games.models import Game, Hand
from games.policy.bots import steady
from games.policy.options import Options
from games.present import games as present
from games.services.writing import turn_clock, turns
from notifications.models import Notice
from notifications.present import feed

_NOW = datetime(2030, 1, 6, 12, tzinfo=UTC)
_ANNA = UUID("9d1c0b7e-44aa-4c1f-8a57-3b1f6f0c2d10")
_GAME = UUID("2630215b-20ac-4b07-bf7b-9d7f5572c5dd")
_PASSWORD = "five lives left"

_BROWSER_KEY = (
    "BFFZC3pRUUDS14TIVghmj9_vjIL9H1vlJCFVSg3D0DPt4MF9qJBKcn2K4b82v4p5Jg0BLwDU2AiI0dC7RP2hbaQ"
)
_FROM_THE_MAIL = "the last part of the link in the mail"

_ORDERS = {
    "prefer": [{"card": "7"}, {"card": "total21", "max_total": 15}],
    "play_forced": True,
    "until": "game_end",
}
REQUESTS = {
    "Registration": {"username": "anna", "password": _PASSWORD},
    "TokenRequest": {
        "username": "anna",
        "password": _PASSWORD,
        "name": "My bot",
        "scopes": ["play"],
    },
    "AccountChange": {
        "time_zone": "Europe/Amsterdam",
        "quiet_hours": {"from": "23:00", "to": "08:00"},
    },
    "NewGame": {
        "players": 2,
        "name": "Sunday game",
        "bots": ["steady"],
        "clock": {"turn_seconds": 3600},
    },
    "GameChange": {"name": "Monday game"},
    "NewTournament": {"name": "Club championship", "table_size": 4, "rounds": 3},
    "TournamentChange": {"name": "Winter championship"},
    "ReasonRequest": {"reason": "The club has moved it to January."},
    "AnnouncementRequest": {"text": "The final is on Sunday."},
    "AdjustmentRequest": {"username": "bram", "points": -0.5, "reason": "He asked for advice."},
    "ExtensionRequest": {"seconds": 86400, "reason": "A power cut.", "table": 2},
    "SyncRequest": {"games": [{"id": str(_GAME), "revision": 14, "version": 9, "last_message": 2}]},
    "SeenGamesRequest": {"games": [{"id": str(_GAME), "version": 9, "message": 2}]},
    "EntryRequest": {"code": "4be0643f1d98573b"},
    "MatchRequest": {"players": 2},
    "MessageRequest": {"text": "Good luck!"},
    "JoinRequest": {"code": "4be0643f1d98573b"},
    "MoveRequest": {"card": "2", "version": 1},
    "AppRequest": {"name": "Pocket 5", "redirect_uris": ["https://pocket.example/callback"]},
    "InviteCodeRequest": {"uses": 3},
    "InviteCodeChange": {"uses_left": 5},
    "InviteCodeCheck": {"code": "5f0c1a9be27d4386a1c0d4e7"},
    "ReportRequest": {"player": "bram", "reason": "name", "text": "It passes for an admin's."},
    "PushSubscriptionRequest": {
        "endpoint": "https://push.example/send/4be0643f1d98573b",
        "expirationTime": None,
        "keys": {"p256dh": _BROWSER_KEY, "auth": "c3VwZXIgNSBleGFtcGxlIQ"},
    },
    "SeenRequest": {"version": 1},
    "VacationRequest": {"days": 7},
    "PasswordCheck": {"password": _PASSWORD},
    "PasswordChange": {"password": _PASSWORD, "new_password": "only four lives left"},
    "MailedToken": {"token": _FROM_THE_MAIL},
    "PasswordReset": {"token": _FROM_THE_MAIL, "password": _PASSWORD},
    "OrdersRequest": _ORDERS,
    "WebhookRequest": {"url": "https://bot.example/super5", "format": "json"},
    "ResetRequest": {"username": "anna"},
}


def examples() -> dict[str, object]:
    loaded = _example_game()
    anna = loaded.hands[0]
    turns.start(loaded)
    turns.play_automatic_turns(loaded)
    turns.play(loaded, anna, steady(seat_view(loaded.state, 0)), "player")
    turns.play_automatic_turns(loaded)
    turn_clock.start_or_stop(loaded)
    due = _NOW + timedelta(days=1)
    notice = Notice(
        player_id=_ANNA,
        number=31,
        type="your_turn",
        game_id=_GAME,
        version=3,
        at=_NOW,
        deadline=due,
    )
    return {
        **REQUESTS,
        "Game": present.view(loaded, anna),
        "Move": present.move(loaded.new_moves[-1], anna),
        "FeedPage": {"results": [feed.item(notice, "anna")], "cursor": feed.cursor(_ANNA, 31)},
    }


def _example_game() -> LoadedGame:
    options = vars(Options(players=2, name="Sunday game", hand_size=5))
    game = Game(id=_GAME, seed=bytes(32), created_at=_NOW, updated_at=_NOW, **options)
    hands = [
        Hand(seat=0, player_id=_ANNA, lives=5, reserve_left=0),
        Hand(seat=1, bot="steady", lives=5, reserve_left=0),
    ]
    return LoadedGame(game, hands, {_ANNA: Person("anna", None)}, {}, "anna", _NOW)
