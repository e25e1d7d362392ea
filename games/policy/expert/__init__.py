"""The expert bot: a small trained network that scores each card from what one seat has seen."""

from collections.abc import Callable, Sequence
from random import Random

from games.engine.cards import NAMES
from games.engine.draft import Event
from games.engine.view import SeatView
from games.policy.bots import steady
from games.policy.expert.features import encode
from games.policy.expert.memory import recall
from games.policy.expert.network import scores


def choose(
    view: SeatView, history: Sequence[Event], rng: Random, out_of_time: Callable[[], bool]
) -> str:
    """One of `view.legal`. `history` is this round's events, as `view.seat` saw them.

    The work is one pass through the network, so the time is checked once and `rng` is not used.
    """
    if len(view.legal) == 1 or out_of_time():
        return steady(view)
    merit = dict(zip(NAMES, scores(encode(view, recall(view, history))), strict=True))
    return max(view.legal, key=merit.__getitem__)
