"""Players who always answer within two seconds, and retry. None of them should ever time out."""

import random
import threading
import time
from typing import Any, Self

import httpx

from harness.client import ONE_USE, Client, Json, start_game
from harness.stack import Stack

NAME = "punctual"  # of their games
_TIMEOUTS = """SELECT game_id, number FROM games_move m JOIN games_game g ON g.id = m.game_id
               WHERE g.name = %s AND m."by" = 'timeout'"""


class PunctualTables:
    def __init__(self, stack: Stack, turn_seconds: int, tables: int = 6) -> None:
        self.stack, self.moves = stack, 0
        self._clock = {"turn_seconds": turn_seconds}
        self._stopping = threading.Event()
        self._pairs = [[Client(stack.url) for _ in range(2)] for _ in range(tables)]
        self._http = httpx.Client(timeout=3, trust_env=False, headers=ONE_USE)

    def __enter__(self) -> Self:
        self._threads = [
            threading.Thread(
                target=self._play,
                args=[pair, start_game(pair, name=NAME, clock=self._clock)],
                daemon=True,
            )
            for pair in self._pairs
        ]
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join(60)

    def timeouts(self) -> list[tuple[Any, ...]]:
        return self.stack.sql(_TIMEOUTS, NAME)

    def _play(self, pair: list[Client], game: Json) -> None:
        path = f"/games/{game['id']}"
        while game["turn"] and not self._stopping.wait(random.uniform(0.5, 2)):
            player = pair[game["turn"]["seat"]]
            game = self._retry(player, "GET", path)
            if game["you"]["legal"]:
                move = {"card": game["you"]["legal"][0], "version": game["version"]}
                game = self._retry(player, "POST", f"{path}/moves", move)["game"]
                self.moves += 1
            if not game["turn"]:
                game = self._retry(pair[0], "POST", f"{path}/rematch")
                game = self._retry(pair[1], "POST", f"{path}/rematch")
                path = f"/games/{game['id']}"
        self._retry(pair[0], "POST", f"{path}/resign")

    def _retry(self, player: Client, method: str, path: str, body: Json | None = None) -> Json:
        for _ in range(600):
            url = f"{random.choice(list(self.stack.urls.values()))}/api/v1{path}"
            try:
                answer = self._http.request(method, url, json=body, headers=player.headers)
                if answer.status_code < 500:
                    return dict(answer.json())
            except httpx.TransportError:
                pass
            time.sleep(0.2)
        raise TimeoutError(f"No answer to {method} {path}.")
