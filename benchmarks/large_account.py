"""Exporting an account of 4,000 games, and deleting one of 12,000 with a crash half way."""

import time

from harness.client import PASSWORD, Client, http
from harness.inprocess import django_on, scratch_folder
from harness.processes import eventually
from harness.stack import Stack

FEED_ITEMS = 600_000


def export(stack: Stack, owner: Client) -> str:
    (process,) = stack.web_workers("web")
    owner.get("/me/games")
    before = peak = process.memory_info().rss
    size, began = 0, time.monotonic()
    with http.stream("GET", f"{owner.url}/api/v1/me/export", headers=owner.headers) as answer:
        for chunk in answer.raise_for_status().iter_raw():
            size, peak = size + len(chunk), max(peak, process.memory_info().rss)
    return (
        f"{size / 1e6:.0f} MB in {time.monotonic() - began:.0f} s, "
        f"with the web process {(peak - before) / 1e6:.0f} MB larger at most"
    )


def delete(stack: Stack, owner: Client) -> str:
    began = time.monotonic()
    status = owner.send("DELETE", "/me", {"password": PASSWORD}).status_code
    answered, then = time.monotonic() - began, owner.send("GET", "/me").status_code
    time.sleep(5)
    stack.kill("web", "worker")
    stack.start("web", "worker")
    there = "SELECT 1 FROM players_player WHERE username = %s"
    eventually(lambda: not stack.sql(there, owner.name), 900, every=1)
    return (
        f"{status} after {answered:.1f} s, the next request {then}, "
        f"and all erased after {time.monotonic() - began:.0f} s"
    )


def main() -> None:
    with scratch_folder() as folder, Stack(folder) as stack, django_on(stack):
        from django.contrib.auth.hashers import make_password

        from harness import bulk

        bulk.add_players(range(4))
        bulk.copy_games([bulk.played_game(170)], range(4000), range(4))
        stack.sql("UPDATE players_token SET scopes = '{account}'")
        stack.sql("UPDATE players_player SET password = %s", make_password(PASSWORD))
        bulk.vacuum()
        stack.add_roles("web", "worker", "beat")
        owner = Client(stack.url, "player0", bulk.token(0))
        print(f"Export of 4,000 games: {export(stack, owner)}", flush=True)

        bulk.copy_games([bulk.played_game(5)], range(4000, 12_000), range(4))
        stack.sql(
            """INSERT INTO games_notice (player_id, number, type, game_id, version, at, to_send)
               SELECT player_id, n, 'your_turn', %s, 1, now(), false
               FROM games_feed, generate_series(last + 1, %s) n WHERE player_id = %s""",
            bulk.game_id(0),
            FEED_ITEMS,
            bulk.player_id(0),
        )
        stack.sql(
            "UPDATE games_feed SET last = %s WHERE player_id = %s", FEED_ITEMS, bulk.player_id(0)
        )
        bulk.vacuum()
        print(f"Deletion of 12,000 games and {FEED_ITEMS:,} feed items: {delete(stack, owner)}")


if __name__ == "__main__":
    main()
