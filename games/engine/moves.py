"""The three moves: start, play and leave. Each gives a new state and what happened."""

from typing import NamedTuple

from games.engine import errors, scoring
from games.engine.cards import MAX_TOTAL, legal_cards, total_after
from games.engine.deal import deal_round
from games.engine.draft import Draft, Event
from games.engine.jokers import take_effect
from games.engine.shuffle import first_dealer
from games.engine.state import Rules, State


class Outcome(NamedTuple):
    state: State
    events: list[Event]


def start(rules: Rules, seed: bytes) -> Outcome:
    empty = State(
        rules=rules,
        seed=seed,
        shuffles=0,
        round=0,
        dealer=0,
        clockwise=True,
        total=0,
        turn=None,
        lives=(rules.lives,) * rules.players,
        exits=(None,) * rules.players,
        hands=((),) * rules.players,
        pile=(),
        discards=(),
        set_aside=(),
        pile_renewed=False,
    )
    table = Draft(empty)
    _start_round(table, first_dealer(seed, rules.players))
    return Outcome(table.freeze(), table.events)


def play(state: State, seat: int, card: str) -> Outcome:
    _check_play(state, seat, card)
    table = Draft(state)
    table.discard(seat, card)
    table.total = total_after(card, table.total)
    table.emit("card_played", seat=seat, card=card, total=table.total)
    passed = take_effect(table, seat, card)
    round_over = _settle_round(table, seat)
    if scoring.end_reason(table):
        _finish(table)
    elif round_over:
        _start_round(table, table.living_after(table.dealer)[0])
    else:
        _pass_turn(table, passed)
    return Outcome(table.freeze(), table.events)


def leave(state: State, seat: int, reason: str) -> Outcome:
    if state.over:
        raise errors.GameOver("The game is over.")
    if not state.lives[seat]:
        raise errors.AlreadyOut(f"Seat {seat} is already out.")
    table = Draft(state)
    table.put_out(seat, reason, table.next_wave())
    if scoring.end_reason(table):
        _finish(table)
    elif table.turn == seat:
        _pass_turn(table, seat)
    return Outcome(table.freeze(), table.events)


def leave_reason(by: str) -> str:
    return {"timeout": "timeout", "admin": "removed"}.get(by, "resigned")


def _check_play(state: State, seat: int, card: str) -> None:
    if state.over:
        raise errors.GameOver("The game is over.")
    if seat != state.turn:
        raise errors.NotYourTurn(f"It is seat {state.turn}'s turn.")
    if card not in state.hands[seat]:
        raise errors.CardNotInHand(f"There is no {card} in the hand.")
    if (total := total_after(card, state.total)) > MAX_TOTAL:
        raise errors.TotalExceeded(f"The total is {state.total}, so a {card} would make {total}.")


def _start_round(table: Draft, dealer: int) -> None:
    deal_round(table, dealer)
    _pass_turn(table, dealer)


def _settle_round(table: Draft, seat: int) -> bool:
    """If a living player has no cards left, end the round and say so."""
    living = table.living_after(seat)
    won = sorted(other for other in living if not table.hands[other])
    if won:
        table.emit("round_won", round=table.round, seats=won)
        wave = table.next_wave()
        for other in living:
            if other not in won:
                table.lose_life(other, "round", wave)
    return bool(won)


def _pass_turn(table: Draft, after: int) -> None:
    seat = table.next_player(after)
    if legal_cards(table.hands[seat], table.total):
        table.turn = seat
        table.emit("turn_started", seat=seat)
        return
    table.total = 0
    table.lose_life(seat, "bust", table.next_wave())
    if scoring.end_reason(table):
        _finish(table)
    else:
        _pass_turn(table, seat)


def _finish(table: Draft) -> None:
    table.turn = None
    places = scoring.places(table)
    table.emit("game_finished", winners=scoring.winners(places), places=places)
