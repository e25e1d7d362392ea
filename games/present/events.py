"""The shape of each event. `engine.view.event_view` fills them."""

from typing import Annotated, Literal

from typing_extensions import TypedDict

from games.engine.cards import NAMES
from super5_service.api.shapes import Growing

Card = Annotated[str, Growing(NAMES)]
Direction = Literal["clockwise", "counterclockwise"]


class RoundStarted(TypedDict):
    """A round is dealt."""

    type: Literal["round_started"]
    round: int
    dealer: int
    hand_sizes: list[int]
    hands: list[list[Card] | None]
    """One entry a seat. Outside the record, only your own is not null."""


class TurnStarted(TypedDict):
    """A player with a legal card gets the turn."""

    type: Literal["turn_started"]
    seat: int


class CardPlayed(TypedDict):
    type: Literal["card_played"]
    seat: int
    card: Card
    total: int
    """The total after the card."""


class TurnSkipped(TypedDict):
    type: Literal["turn_skipped"]
    seat: int


class DirectionChanged(TypedDict):
    type: Literal["direction_changed"]
    direction: Direction


class PileReshuffled(TypedDict):
    type: Literal["pile_reshuffled"]
    count: int


class CardsDrawn(TypedDict):
    type: Literal["cards_drawn"]
    seat: int
    count: int
    cards: list[Card] | None
    """Outside the record, null unless you drew them."""


class HandsRedealt(TypedDict):
    type: Literal["hands_redealt"]
    hand_sizes: list[int]
    hands: list[list[Card] | None]


class ZeroPlayed(TypedDict):
    """A red 0 answers the killer."""

    type: Literal["zero_played"]
    seat: int


class RoundWon(TypedDict):
    type: Literal["round_won"]
    round: int
    seats: list[int]


class LifeLost(TypedDict):
    type: Literal["life_lost"]
    seat: int
    reason: Annotated[str, Growing(["bust", "killer", "round"])]
    lives: int
    """The lives left."""


class PlayerEliminated(TypedDict):
    type: Literal["player_eliminated"]
    seat: int
    reason: Annotated[str, Growing(["lives", "resigned", "timeout", "removed"])]


class GameFinished(TypedDict):
    type: Literal["game_finished"]
    winners: list[int]
    places: list[int]


Event = (
    RoundStarted
    | TurnStarted
    | CardPlayed
    | TurnSkipped
    | DirectionChanged
    | PileReshuffled
    | CardsDrawn
    | HandsRedealt
    | ZeroPlayed
    | RoundWon
    | LifeLost
    | PlayerEliminated
    | GameFinished
)
