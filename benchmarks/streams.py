"""What idle streams cost, and how soon the next player hears of a move."""

import argparse
import resource
import time
from contextlib import ExitStack

from harness.client import Client, start_game
from harness.inprocess import scratch_folder
from harness.measure import memory_mb, percentile
from harness.serve import Served
from harness.streams import Stream

STREAMS_AN_ACCOUNT = 20


def hand_over(url: str, moves: int) -> str:
    """Time each move, and then the wait from its answer to the next player's `your_turn`."""
    players = [Client(url) for _ in range(2)]
    answers, waits = [], []
    with ExitStack() as exits:
        feeds = [exits.enter_context(Stream(url, "/me/feed/stream", p.headers)) for p in players]
        game = start_game(players)
        for _ in range(moves):
            game = game if game["turn"] else start_game(players)
            mover = players[game["turn"]["seat"]]
            move = {"card": mover.view(game)["you"]["legal"][0], "version": game["version"]}
            time.sleep(0.05)
            sent = time.perf_counter()
            game = mover.post(f"/games/{game['id']}/moves", **move)["game"]
            answered = time.perf_counter()
            answers.append(answered - sent)
            if game["turn"]:
                wanted = ("your_turn", game["id"], game["version"])
                for event in feeds[game["turn"]["seat"]]:
                    if (event.name, event.data["game_id"], event.data["version"]) == wanted:
                        break
                waits.append(time.perf_counter() - answered)
    return "; ".join(
        f"{what} {percentile(times, 0.5) * 1000:.1f} ms median, "
        f"{percentile(times, 0.99) * 1000:.1f} ms at the 99th percentile"
        for what, times in (("move", answers), ("answer to item", waits))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--streams", type=int, default=2000)
    parser.add_argument("--moves", type=int, default=300)
    args = parser.parse_args()
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with scratch_folder() as folder, Served(folder) as service, ExitStack() as exits:
        clients = [Client(service.url) for _ in range(-(-args.streams // STREAMS_AN_ACCOUNT))]
        print(f"Idle service: {hand_over(service.url, args.moves)}")
        before = memory_mb(service.processes())
        for number in range(args.streams):
            headers = clients[number // STREAMS_AN_ACCOUNT].headers
            if exits.enter_context(Stream(service.url, "/me/feed/stream", headers)).status != 200:
                raise RuntimeError(f"Stream {number} was refused.")
        print(f"With {args.streams} streams: {hand_over(service.url, args.moves)}")
        print(f"Extra memory: {memory_mb(service.processes()) - before:.0f} MB")


if __name__ == "__main__":
    main()
