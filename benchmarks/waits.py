"""How often a four-player game waits for a person, with and without standing orders.

Every player plays as `steady` would. With orders, they send that ranking beside any
card that they are asked for, and so once for each new hand.
"""

import argparse
from statistics import mean

from games.engine.view import seat_view
from games.policy.bots import STEADY_ORDER, steady
from games.policy.orders import Orders, no_orders
from harness.inprocess import django_on, scratch_folder
from harness.stack import Stack

RANKINGS = {
    "none": "No orders",
    "held": "Ranking the cards held",
    "all": "Ranking every card, so drawn ones too",
}


def play_game(number: int, ranked: str) -> tuple[int, int]:
    """The waits and the moves of one game."""
    from games import selectors
    from games.services import automatic, creation, lobby, play
    from players.models import Player

    ids = [Player.objects.create(username=f"{ranked}-{number}-{n}").id for n in range(4)]
    table = creation.create_game(ids[0], creation.Options(players=4, visibility="public"))
    game_id, waits = table.game.id, 0
    for player_id in ids[1:]:
        table = lobby.join(game_id, player_id)
    while table.active:
        if table.game.automatic:
            automatic.play_automatic()
            table = selectors.visible_table(game_id, None)
            continue
        waits += 1
        view = seat_view(table.state, table.on_turn.seat)
        cards = [card for card in STEADY_ORDER if ranked == "all" or card in view.hand]
        ranking: Orders = {
            **no_orders(),
            "prefer": [{"card": c} for c in cards],
            "play_forced": True,
        }
        orders = None if ranked == "none" else ranking
        table, _ = play.play_card(game_id, ids[view.seat], steady(view), table.game.version, orders)
    return waits, table.game.version


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    games = parser.parse_args().games
    with scratch_folder() as folder, Stack(folder) as stack, django_on(stack):
        for ranked in RANKINGS:
            waits, moves = zip(*(play_game(n, ranked) for n in range(games)), strict=True)
            print(
                f"{RANKINGS[ranked]}: {mean(waits):.1f} waits a game (most {max(waits)}), "
                f"{mean(moves):.0f} moves, {games} games"
            )


if __name__ == "__main__":
    main()
