from typing import Annotated

from core.api.shapes import OpenEnum, Page, Shape
from games.present.players import DailyRating, Rating
from games.present.shapes import Card


class DailyRatingPage(Page):
    results: list[DailyRating]


class Standing(Shape):
    rank: int
    player: str
    rating: Rating


class StandingPage(Page):
    results: list[Standing]


class Opponent(Shape):
    player: str
    games: int
    """Finished games that you both played, private ones too."""
    above: int
    """Those in which you placed above them."""
    below: int


class OpponentPage(Page):
    results: list[Opponent]


class Decision(Shape):
    """A card that a person or their orders chose, out of two or more."""

    move: int
    seat: int
    by: Annotated[str, OpenEnum(["player", "orders"])]
    legal: list[Card]
    card: Card
    expert: Card
    """What the expert bot would have played, seeing only what that seat saw."""


class ReviewedSeat(Shape):
    seat: int
    decisions: int
    agreed: int


class Review(Shape):
    decisions: list[Decision]
    seats: list[ReviewedSeat]
