"""Decides who may take a seat in an open game. Every way of getting a seat calls `refusal`.

`selectors.joinable` has the same rules in SQL, for lists. A test compares the two on random cases.
"""

from dataclasses import dataclass
from typing import NamedTuple

# How someone lost their place at a table.
UNINVITED = "uninvited"  # the creator withdrew their invitation, so they are like any stranger
BY_CREATOR = "creator"  # only a new invitation lets them back in
BY_STAFF = "staff"  # nothing lets them back in


class Refusal(NamedTuple):
    code: str
    detail: str


# It never says which rule it was, since someone who is blocked must not learn that.
REFUSED = Refusal("refused", "You cannot join this game.")
ON_VACATION = Refusal("on_vacation", "Strangers would have to wait for the end of your vacation.")
HELD = Refusal("game_full", "The seats that are left are held for invited players.")


@dataclass(frozen=True, kw_only=True)
class OpenTable:
    """The facts about an open game that decide who may join it."""

    free_seats: int  # seats that nobody sits in and that no invitation holds
    seats_reserved: bool
    matched: bool


@dataclass(frozen=True, kw_only=True)
class Newcomer:
    """The facts about a player without a seat that decide whether they may take one."""

    may_enter: bool  # they can see the game, or have its code
    invited: bool  # also true for the creator, who is about to take the first seat
    hosts: bool
    removed: str | None
    played_before: bool  # in the game of which this is the rematch
    blocked_by_creator: bool
    blocked_by_a_player: bool  # by someone who is seated
    blocks_a_player: bool
    on_vacation: bool  # and that would stop their clock in this game
    unlike_a_player: bool  # they are a program and a seated player is not, or the reverse


def is_barred(removed: str | None) -> bool:
    """Return whether someone who lost their place in this way needs an invitation to come back."""
    return removed in (BY_CREATOR, BY_STAFF)


def refusal(table: OpenTable, who: Newcomer) -> Refusal | None:
    """Return why this player may not take a seat, or None if they may."""
    # An invitation is enough, because it is withdrawn when the player is removed, or when they or
    # the creator block the other.
    if who.invited:
        return None
    # Asking for a rematch must not seat someone beside a player whom they have blocked.
    expected = who.played_before and who.removed != UNINVITED and not who.blocks_a_player
    blocked = who.blocked_by_creator or who.blocked_by_a_player
    if who.hosts or blocked or is_barred(who.removed):
        return REFUSED
    if not who.may_enter and not expected:
        return REFUSED
    if table.matched and (who.blocks_a_player or who.unlike_a_player):
        return REFUSED
    if table.matched and who.on_vacation:
        return ON_VACATION
    if not table.free_seats or (table.seats_reserved and not expected):
        return HELD
    return None
