"""What must hold afterwards. The clients' log is set against the records, never against itself."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta

from benchmarks.drill.players import Log
from games.engine.record import BadRecord, verify
from harness.client import Json
from harness.receiver import Received

Violation = tuple[str, str]  # the promise, and how it was broken


def violations(
    log: Log, stored: set[str], records: dict[str, Json], posts: list[Received]
) -> Iterator[Violation]:
    yield from (("answers", surprise) for surprise in log.surprises)
    if Counter(log.games) != Counter(stored):
        yield "games", f"{len(log.games)} were created, and {len(stored)} are stored"
    yield from (("games", f"{game} has not ended") for game in stored - records.keys())
    yield from _moves(log, records)
    for game, record in records.items():
        try:
            verify(record)
        except BadRecord as error:
            yield "records", f"{game}: {error}"
        yield from _timeouts(game, record["moves"], timedelta(seconds=log.turn_seconds))
    yield from _feeds(log, records)
    yield from _webhooks(log, posts)


def _moves(log: Log, records: dict[str, Json]) -> Iterator[Violation]:
    kept = {
        (game, move["number"]): move for game, record in records.items() for move in record["moves"]
    }
    by_hand = Counter(
        (*key, m["seat"], m["card"]) for key, m in kept.items() if m["by"] == "player"
    )
    answered = Counter(sent for sent in log.sent if sent[0] in records)
    yield from (("moves", f"{move} was answered, and is not stored") for move in answered - by_hand)
    yield from (
        ("moves", f"{move} is stored, and was never answered") for move in by_hand - answered
    )
    for game, seen in log.seen:
        stored = kept.get((game, seen["number"]), {})
        if game in records and any(seen[key] != stored.get(key) for key in ("card", "by", "at")):
            yield "moves", f"{game}: move {seen['number']} has changed since it was shown"


def _timeouts(game: str, moves: list[Json], turn: timedelta) -> Iterator[Violation]:
    """Each timeout needs a turn of its own that ran its full length."""
    began = None
    for move in moves:
        at = datetime.fromisoformat(move["at"])
        if move["by"] == "timeout":
            due = move["deadline"] and datetime.fromisoformat(move["deadline"])
            if not (began and due and began + turn <= due <= at):
                yield "timeouts", f"{game}: move {move['number']} timed out a turn that was not due"
        if any(event["type"] == "turn_started" for event in move["events"]):
            began = at


def _feeds(log: Log, records: dict[str, Json]) -> Iterator[Violation]:
    owed = Counter(
        (name, game, kind, version)
        for game, record in records.items()
        for seat, kind, version in _items_owed(record)
        if (name := record["players"][seat])
    )
    got = Counter(
        (name, item["game_id"], item["type"], item["version"])
        for name, items in log.feeds.items()
        for item in items
        if item["game_id"] in records and item["type"] != "hand_dealt"  # a record has no orders
    )
    yield from (("feed", f"{item} is missing") for item in owed - got)
    yield from (("feed", f"{item} is doubled or unfounded") for item in got - owed)


def _items_owed(record: Json) -> Iterator[tuple[int, str, int]]:
    moves, on_turn = record["moves"], (0, 0)
    for seat in range(len(record["players"])):
        yield from [(seat, "game_started", 1), (seat, "game_over", len(moves))]
        if seat:
            yield seat, "invited", 0
            if record["players"][seat]:
                yield 0, "player_joined", 0
    for move in moves:
        if move["deadline"]:  # so the game had waited for a person
            yield on_turn[0], "your_turn", on_turn[1]
        if move["by"] == "timeout" and move["seat"] is not None:
            yield move["seat"], "turn_missed", move["number"]
        for event in move["events"]:
            if event["type"] == "turn_started":
                on_turn = (event["seat"], move["number"])
            elif event["type"] == "player_eliminated":
                yield event["seat"], "eliminated", move["number"]


def _webhooks(log: Log, posts: list[Received]) -> Iterator[Violation]:
    """Each item is posted at least once, and always under one id."""
    ids = Counter(item for item, _ in {(p.json["id"], p.headers["webhook-id"]) for p in posts})
    for items in log.feeds.values():
        for item in items:
            if ids[item["id"]] != 1:
                yield "webhooks", f"{item['id']} was posted under {ids[item['id']]} ids"
