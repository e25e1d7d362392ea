"""How often the expert bot wins, and how long it thinks: `python -m benchmarks.expert`.

Times are the process's CPU time, so other work on the machine disturbs them little.
"""

import argparse
import hashlib
import math
from random import Random
from statistics import fmean
from time import process_time

from games import engine
from games.engine import scoring
from games.engine.draft import Event
from games.engine.state import MODES, PLAYERS
from games.engine.view import SeatView, event_view, seat_view
from games.policy import bots, expert

BUDGET_SECONDS = 0.08
Z_95 = 1.96


def wilson(wins: int, games: int) -> tuple[float, float]:
    """The 95% interval of a win rate."""
    centre = wins + Z_95**2 / 2
    spread = Z_95 * math.sqrt(wins * (games - wins) / games + Z_95**2 / 4)
    return (centre - spread) / (games + Z_95**2), (centre + spread) / (games + Z_95**2)


def timed_choice(view: SeatView, history: list[Event], rng: Random) -> tuple[str, float]:
    began = process_time()
    card = expert.choose(view, history, rng, lambda: process_time() - began > BUDGET_SECONDS)
    return card, process_time() - began


def play_game(
    rules: engine.Rules, seed: bytes, seat: int, opponent: str
) -> tuple[bool, list[float]]:
    """Whether the expert in `seat` won or shared the win, and the seconds of each of its moves."""
    rng, times = Random(seed), []
    history: list[Event] = []
    state, events = engine.start(rules, seed)
    while state.turn is not None:
        for event in events:
            if event["type"] == "round_started":
                history = []
            history.append(event_view(event, seat))
        view = seat_view(state, state.turn)
        if view.seat == seat:
            card, seconds = timed_choice(view, history, rng)
            times.append(seconds)
        else:
            card = bots.quick_choice(opponent, view, rng)
        state, events = engine.play(state, view.seat, card)
    return scoring.places(state)[seat] == 1, times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--players", type=int, choices=PLAYERS, default=2)
    parser.add_argument("--opponent", choices=("steady", "random"), default="steady")
    parser.add_argument("--mode", choices=MODES, default="standard")
    parser.add_argument("--seed", default="benchmark", help="any text; it fixes every deal")
    options = parser.parse_args()
    if options.games < 1:
        parser.error("--games must be at least 1")

    rules, wins, times = engine.Rules(options.players, options.mode), 0, []
    for game in range(options.games):
        seed = hashlib.sha256(f"{options.seed}:{game}".encode()).digest()
        won, seconds = play_game(rules, seed, game % rules.players, options.opponent)
        wins += won
        times += seconds
    low, high = wilson(wins, options.games)
    print(
        f"{rules.players} players, {rules.mode}, against {options.opponent}: won {wins} of "
        f"{options.games}, {wins / options.games:.1%} (95% interval {low:.1%} to {high:.1%})\n"
        f"CPU time a move: mean {1000 * fmean(times):.2f} ms, maximum {1000 * max(times):.2f} ms"
    )


if __name__ == "__main__":
    main()
