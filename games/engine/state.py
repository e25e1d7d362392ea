"""A game's options and a position in it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from games.engine.cards import Cards

RULESET = 1
MODES = ("standard", "quick")
PLAYERS = range(2, 7)
LIVES = range(1, 6)
HAND_SIZES = range(3, 11)


@dataclass(frozen=True, slots=True)
class Rules:
    players: int
    mode: str = "standard"
    lives: int = 5
    hand_size: int = 10
    ruleset: int = RULESET

    def __post_init__(self) -> None:
        for name, allowed in _ALLOWED.items():
            value = getattr(self, name)
            if type(value) is not type(allowed[0]) or value not in allowed:
                raise ValueError(f"{name} is {value!r}, but must be one of {list(allowed)}")


_ALLOWED: dict[str, range | tuple[object, ...]] = {
    "players": PLAYERS,
    "mode": MODES,
    "lives": LIVES,
    "hand_size": HAND_SIZES,
    "ruleset": (RULESET,),
}


class Exit(NamedTuple):
    """How a player went out. Those who went out together share a `wave`; later is higher."""

    wave: int
    reason: str


@dataclass(frozen=True, slots=True)
class State:
    """Everything about a position. Its secrets stay out of `repr`, and so out of logs."""

    rules: Rules
    seed: bytes = field(repr=False)
    shuffles: int
    round: int
    dealer: int
    clockwise: bool
    total: int
    turn: int | None  # None once the game is over
    lives: tuple[int, ...]
    exits: tuple[Exit | None, ...]
    hands: tuple[Cards, ...] = field(repr=False)
    pile: Cards = field(repr=False)  # top first
    discards: Cards  # top last
    set_aside: Cards = field(repr=False)
    pile_renewed: bool

    @property
    def over(self) -> bool:
        return self.turn is None
