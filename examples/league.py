"""Host a round-robin league, and print its table as results come in.

SUPER5_TOKEN=... python examples/league.py URL NAME PLAYER PLAYER...

Run it again at any time: it creates only the games that the league still lacks.
"""

import os
import sys
from collections import Counter
from itertools import combinations

from super5_client import Client, Problem
from super5_client.types import Game


def create_missing_games(client: Client, league: str, players: list[str]) -> None:
    games = client.list_my_games(role="host", tag=league, status="open,active,finished")
    paired = [{name.lower() for name in entrants(game)} for game in games]
    for pair in combinations(players, 2):
        if {name.lower() for name in pair} not in paired:
            client.create_game(players=2, seated=False, invite=list(pair), tag=league, name=league)


def entrants(game: Game) -> list[str]:
    return [seat["player"] for seat in game["seats"] if seat["player"]] + game["invited"]


def print_table(client: Client, league: str) -> bool:
    """Whether the league is over."""
    games = list(client.list_my_games(role="host", tag=league, status="open,active,finished"))
    seats = [seat for game in games if game["status"] == "finished" for seat in game["seats"]]
    played = Counter(seat["player"] for seat in seats)
    won = Counter(seat["player"] for seat in seats if seat["place"] == 1)
    print(f"\n{league}: {len(seats) // 2} of {len(games)} games played")
    for player in sorted(played, key=lambda player: -won[player]):
        print(f"{player or '(deleted)':30} won {won[player]} of {played[player]}", flush=True)
    return len(seats) // 2 == len(games)


def main(url: str, league: str, *players: str) -> None:
    client = Client(url, os.environ["SUPER5_TOKEN"])
    cursor = client.read_feed(after="now")["cursor"]  # first, so that no result is missed
    create_missing_games(client, league, list(players))
    results = (item for item in client.follow_feed(cursor) if item["type"] == "game_over")
    while not print_table(client, league):
        next(results)


if __name__ == "__main__":
    if len(sys.argv) < 5 or "SUPER5_TOKEN" not in os.environ:
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except Problem as problem:
        sys.exit(str(problem))
