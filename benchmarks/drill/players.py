"""Clients that retry until they are answered, and keep their own log of what they were told."""

import threading
import time
import uuid
from collections import Counter
from dataclasses import dataclass, field
from random import Random
from typing import Any

import httpx

from harness.client import Client, Json


@dataclass
class Log:
    turn_seconds: int
    games: list[str] = field(default_factory=list)
    sent: list[tuple[str, int, int, str]] = field(default_factory=list)  # game, number, seat, card
    seen: list[tuple[str, Json]] = field(default_factory=list)  # game, and a move in an answer
    feeds: dict[str, list[Json]] = field(default_factory=dict)
    statuses: Counter[int] = field(default_factory=Counter)  # 0 for no answer
    replayed: int = 0  # moves that were stored, though a fault took the first answer
    surprises: list[str] = field(default_factory=list)


class Over(Exception):
    """The drill has ended."""


class Player:
    def __init__(
        self, urls: list[str], log: Log, rng: Random, over: threading.Event, hurry: threading.Event
    ) -> None:
        client = Client(urls[0])
        self.name, self.urls, self.log, self.rng, self.over = client.name, urls, log, rng, over
        self.token = client.token
        self.http = httpx.Client(headers=client.headers, timeout=10, trust_env=False)
        self.feed = log.feeds.setdefault(self.name, [])
        self.cursor = ""
        self.hurry = hurry  # while it is set, nobody stops to think
        self._play_at: dict[str, float] = {}

    def call(self, method: str, path: str, body: Any = None, **headers: str) -> tuple[int, Any]:
        while not self.over.is_set():
            url = f"{self.rng.choice(self.urls)}/api/v1{path}"
            try:
                response = self.http.request(method, url, json=body, headers=headers)
            except httpx.TransportError:
                response = None
            self.log.statuses[response.status_code if response else 0] += 1
            if response and response.status_code not in (200, 201, 409, 503):
                self.log.surprises.append(f"{method} {path} gave {response.text}")
            if response and response.status_code < 500:
                return response.status_code, response.json()
            time.sleep(0.3)
        raise Over

    def open_game(self, guests: list["Player"]) -> None:
        bots = self.rng.choice([[], [], ["steady"], ["expert"]])
        options = {
            "players": 1 + len(guests) + len(bots),
            "invite": [guest.name for guest in guests],
            "bots": bots,
            "lives": self.rng.choice([1, 2]),
            "hand_size": self.rng.choice([3, 5]),
            "clock": {"turn_seconds": self.log.turn_seconds, "max_misses": 4},
        }
        _, game = self.call("POST", "/games", options, **{"Idempotency-Key": uuid.uuid4().hex})
        self.log.games.append(game["id"])

    def read_feed(self) -> None:
        while page := self.call("GET", f"/me/feed?limit=200&after={self.cursor}")[1]["results"]:
            self.feed += page
            self.cursor = page[-1]["id"]
            for item in page:
                if item["type"] == "invited":
                    self.call("POST", f"/games/{item['game_id']}/join")
                elif item["type"] == "your_turn":  # some replies race the clock, and some lose
                    thought = self.rng.uniform(0, 1.2) * self.log.turn_seconds
                    self._play_at[item["game_id"]] = time.monotonic() + thought

    def take_turns(self) -> None:
        for game_id, at in self._play_at.copy().items():
            if self.hurry.is_set() or at <= time.monotonic():
                del self._play_at[game_id]
                if (game := self.call("GET", f"/games/{game_id}")[1])["you"]["legal"]:
                    self._play(game)

    def _play(self, game: Json) -> None:
        you, card = game["you"], self.rng.choice(game["you"]["legal"])
        move: Json = {"card": card, "version": game["version"]}
        if self.rng.random() < 0.2:
            pilot = self.rng.choice([None, None, None, "steady", "expert"])
            move["orders"] = {"prefer": [{"card": c} for c in you["hand"]], "autopilot": pilot}
        status, answer = self.call("POST", f"/games/{game['id']}/moves", move)
        self.log.replayed += status == 200
        if status in (200, 201):
            self.log.sent.append((game["id"], game["version"] + 1, you["seat"], card))
            self.log.seen += [(game["id"], made) for made in answer["moves"]]
