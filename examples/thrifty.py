"""A bot that beats `steady`. docs/write-a-bot.md explains it.

super5 arena examples/thrifty.py:choose
SUPER5_TOKEN=... python -m super5_client run examples/thrifty.py:choose --url URL
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from super5_client import View

NUMBERS = ["7", "6", "5", "4", "3", "2", "1"]
JOKERS = ["pass", "reverse", "0", "total21", "draw2", "draw1", "skip", "killer"]
RELIEF = ["total10", "total0", "redeal"]
PRESSURE = ["total21", "draw2", "draw1", "pass", "reverse", "0", "skip"]


def choose(view: View) -> str:
    others = [size for seat, size in enumerate(view.hand_sizes) if seat != view.seat and size]
    shortest = min(others, default=0)
    jokers = sum(card not in NUMBERS for card in view.hand)

    wishes = NUMBERS + JOKERS + RELIEF
    if view.total < 21 and jokers >= max(2, 0.7 * shortest):
        wishes = ["total21", *wishes]  # we can sit at 21 for longer than they can
    if jokers == len(view.hand):
        wishes = PRESSURE + wishes
    if shortest <= 1:
        wishes = ["draw2", "draw1", *wishes]  # they are about to go out
    if len(view.hand) > shortest + 1:
        wishes = ["redeal", *wishes]
    return next((card for card in wishes if card in view.legal), view.legal[0])
