from dataclasses import replace

from games.engine import Rules, start
from games.engine.cards import in_deck_order
from games.engine.state import Exit


def position(hands, *, total=0, lives=None, turn=0, mode="standard", pile="1 1 1 1", **more):
    """A table drawn by hand: `position(total=12, hands=["killer", "3 5"])`."""
    lives = lives or [3] * len(hands)
    return replace(
        start(Rules(players=len(hands), mode=mode), bytes(32)).state,
        hands=tuple(tuple(in_deck_order(hand.split())) for hand in hands),
        lives=tuple(lives),
        exits=tuple(None if left else Exit(1, "resigned") for left in lives),
        pile=tuple(pile.split()),
        total=total,
        turn=turn,
        **more,
    )
