"""The shape of an error."""

from typing import Annotated, NotRequired

from games.present.events import Card
from games.present.shapes import Game
from super5_service.api.shapes import Growing, Shape
from super5_service.problems import KINDS


class FieldError(Shape):
    field: str
    """A path such as `clock.turn_seconds` or `prefer.2.card`. Empty for the body as a whole."""
    detail: str


class Problem(Shape):
    """RFC 9457. Act on `code`, and show `detail`."""

    type: str
    """The page that explains the code."""
    title: str
    status: int
    code: Annotated[str, Growing(KINDS)]
    detail: str
    errors: NotRequired[list[FieldError]]
    """With `invalid`."""
    game: NotRequired[Game]
    """With `game_not_active`, `game_paused`, `stale_version`, `stale_hand` and `not_your_turn`."""
    legal: NotRequired[list[Card]]
    """With `card_not_in_hand` and `total_exceeded`."""
