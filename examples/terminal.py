"""Play in a terminal, without ever typing your password there.

python examples/terminal.py URL CLIENT_ID
"""

import sys

from super5_client import Client, Problem
from super5_client.types import Game


def take_turn(client: Client, game: Game) -> None:
    assert game["you"]
    for seat in game["seats"]:
        print(f"{seat['player'] or seat['bot']}: {seat['lives']} lives, {seat['cards']} cards")
    print(f"The total is {game['total']}. You hold: {' '.join(game['you']['hand'])}")
    legal = game["you"]["legal"]
    while (card := input(f"Play one of {' '.join(legal)}: ").strip().lower()) not in legal:
        print("You cannot play that now.")
    after = client.play(game, card)
    if after["status"] == "finished" and after["you"]:
        print(f"The game is over. Your place: {after['seats'][after['you']['seat']]['place']}.")


def main(url: str, client_id: str) -> None:
    client = Client(url)
    client.sign_in_with_device(client_id, scope="play")
    try:
        if not any(client.list_my_games(playing=True)):
            client.create_game(players=2, bots=["steady"])
        print("Waiting for your turn. Ctrl-D or Ctrl-C signs out.")
        for game in client.turns():
            take_turn(client, game)
    except (EOFError, KeyboardInterrupt):
        client.revoke_current_token()


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except Problem as problem:
        sys.exit(str(problem))
