"""The shapes of a view, a move and a record. The OpenAPI document is made from these."""

from datetime import datetime
from typing import Annotated, NotRequired
from uuid import UUID

from pydantic import WithJsonSchema

from core.api.shapes import ClosedEnum, OpenEnum, Page, Shape
from games.engine.jokers import Direction
from games.engine.state import MODES
from games.models import Status
from games.models.move import ACTORS, KINDS
from games.policy.bots import LEVELS
from games.policy.orders import UNTIL, Preference
from games.present.events import EXIT_REASONS, Card, Event

END_REASONS = ("last_alive", "first_out", "abandoned", "admin", "cancelled", "expired")

BotLevel = Annotated[str, OpenEnum(LEVELS)]


class Rules(Shape):
    ruleset: int
    players: int
    mode: Annotated[str, OpenEnum(MODES)]
    lives: int
    hand_size: int
    deck: NotRequired[dict[str, int]]
    """Only in ruleset 2: how many of each card the house deck has."""


class Clock(Shape):
    turn_seconds: int
    max_misses: int
    reserve_seconds: int
    refill_seconds: int
    breaks: bool


class Turn(Shape):
    seat: int
    started_at: datetime
    deadline: datetime | None
    """When the turn times out, allowing for the reserve and for breaks.

    Null while the turn is automatic or the game is paused.
    """
    automatic: bool
    """True while the service still has to play for a bot or for orders."""


class Seat(Shape):
    seat: int
    player: str | None
    """Null for a bot or a deleted account."""
    player_id: UUID | None
    bot: BotLevel | None
    """The level of a built-in bot."""
    bot_account: bool
    """Whether the player's account is marked as a program's."""
    lives: int
    cards: int
    misses: int
    """Turns missed in a row."""
    reserve_left: int
    place: int | None
    """Set when the game has finished."""
    rating_change: float | None
    """Set within seconds of the end of a rated game."""
    out_by: Annotated[str, OpenEnum(EXIT_REASONS)] | None
    away_until: datetime | None
    """The end of a vacation that is stopping this seat's clock."""


class Orders(Shape):
    prefer: list[Preference]
    play_forced: bool
    autopilot: BotLevel | None
    until: Annotated[str, OpenEnum(UNTIL)]
    hand_version: int


class You(Shape):
    seat: int
    hand: list[Card]
    hand_version: int
    """The move that last dealt or redealt this hand."""
    legal: list[Card]
    """Distinct cards in deck order. Empty unless it is your turn."""
    orders: Orders | None
    last_prefer: list[Preference] | None
    """The `prefer` list that was in force before a deal or redeal last emptied it."""
    seen_version: int
    """The highest version that you marked as seen, or that of the last card you played yourself if
    that is later.
    """
    seen_message: int
    unread_messages: int
    """The number of other people's messages after `seen_message` that you can read."""


class Note(Shape):
    """Something that an admin did to the game, or a restore of the server from a backup."""

    at: datetime
    """For `restored`, the time of the backup."""
    action: Annotated[
        str,
        OpenEnum(
            [
                "extend",
                "pause",
                "resume",
                "force_timeout",
                "remove",
                "abort",
                "resend",
                "blank_name",
                "void",
                "restored",
            ]
        ),
    ]
    reason: str


class Fixture(Shape):
    """A game's place in a tournament."""

    id: UUID
    """The tournament's id."""
    name: str
    round: int
    final: bool
    round_ends_at: datetime | None
    """When the service plays this game out, even if the turn has time left. Null for never."""
    stalled: list[int]
    """The seats that the tournament places last for not playing, whatever their `place` here."""


class Game(Shape):
    """A game as one reader sees it.

    The fields from `round` to `pile_size` are null or empty until the game starts.
    """

    id: UUID
    name: str
    status: Annotated[str, ClosedEnum(Status.values)]
    paused: bool
    visibility: Annotated[str, OpenEnum(["private", "public"])]
    creator: str | None
    """Null for a game that matching or a tournament opened, or if the account was deleted."""
    seated: bool
    """False if the creator is a host, who has no seat."""
    tag: str | None
    """Shown only to the creator."""
    autopilot: bool
    """Whether orders may have an `autopilot`."""
    rated: bool
    """Whether it counts for ratings. It no longer does once a moderator has voided it."""
    rules: Rules
    clock: Clock
    commitment: str
    """The SHA-256 of the secret seed, in hex."""
    version: int
    """The number of the last move. Send it with your own."""
    revision: Annotated[int, WithJsonSchema({"type": "integer", "format": "int64"})]
    """Rises whenever this reader's view changes, and only then."""
    round: int | None
    dealer: int | None
    direction: Direction | None
    total: int | None
    top_discard: Card | None
    discards: list[Card]
    """Bottom first."""
    pile_size: int | None
    turn: Turn | None
    seats: list[Seat]
    you: You | None
    """Null for a spectator."""
    invited: list[str]
    join_code: str | None
    """Shown to the seated players and the host of an open private game."""
    seats_reserved: bool
    """Whether only invited players may join. In a rematch, the earlier game's players may too."""
    last_message: int | None
    """The latest number in the chat, 0 if there is none, and null for a spectator."""
    unread_messages: int | None
    """For a host, what `you.unread_messages` is for a player. Null for everyone else."""
    rematch_id: UUID | None
    tournament: Fixture | None
    notes: list[Note]
    winners: list[int] | None
    end_reason: Annotated[str, OpenEnum(END_REASONS)] | None
    created_at: datetime
    updated_at: datetime
    """The time of the latest of these: its creation, a change of seats, a move or its end."""
    expires_at: datetime | None
    """When it is called off if it has not started. Null unless it is open."""
    started_at: datetime | None
    finished_at: datetime | None


class Gone(Shape):
    """A game that is no longer yours."""

    id: UUID


class Preview(Shape):
    """What an invitation link may say about its game."""

    name: str
    creator: str | None
    rules: Rules
    clock: Clock
    status: Annotated[str, ClosedEnum(Status.values)]
    free_seats: int
    """The seats that someone with the link can take.

    This is 0 unless the game is open, and leaves out seats that are held for someone.
    """
    removed: bool
    """Whether the caller was removed from this game, so that no link gives them a seat in it."""


class Move(Shape):
    number: int
    kind: Annotated[str, OpenEnum(KINDS)]
    seat: int | None
    card: Card | None
    by: Annotated[str, OpenEnum(ACTORS)]
    at: datetime
    deadline: datetime | None
    """The deadline of the turn that was running when this move was made."""
    events: list[Event]
    text: NotRequired[str]
    """With `lang`: the move in words, as plain text."""


class MoveResult(Shape):
    moves: list[Move]
    """Your move and all that followed it, at most 200."""
    game: Game


class Record(Shape):
    """A whole game, with nothing hidden. `super5 verify` replays it."""

    format: int
    id: UUID
    rules: Rules
    seed: str
    commitment: str
    players: list[str | None]
    bots: list[BotLevel | None]
    """The level of each seat's built-in bot, or null where a player sits."""
    moves: list[Move]


class Message(Shape):
    number: int
    player: str
    text: str
    """As it was typed. Never treat it as markup."""
    at: datetime


class MessagePage(Page):
    results: list[Message]


class GamePage(Page):
    results: list[Game]


class MovePage(Page):
    results: list[Move]
