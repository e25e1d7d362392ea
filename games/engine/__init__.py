"""The rules of Super 5 as pure functions over immutable values."""

from games.engine.errors import CardNotInHand, GameOver, IllegalMove, NotYourTurn, TotalExceeded
from games.engine.moves import Outcome, leave, play, start
from games.engine.state import Rules, State

__all__ = [
    "CardNotInHand",
    "GameOver",
    "IllegalMove",
    "NotYourTurn",
    "Outcome",
    "Rules",
    "State",
    "TotalExceeded",
    "leave",
    "play",
    "start",
]
