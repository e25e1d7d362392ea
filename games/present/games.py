"""A game and its moves as one reader may see them. For a spectator, `hand` is None."""

from datetime import datetime
from typing import Any, cast
from uuid import UUID

from django.utils import translation

from games.engine import record as engine_record
from games.engine.cards import legal_cards
from games.engine.jokers import direction_name
from games.engine.shuffle import commitment
from games.engine.view import event_view
from games.loaded import LoadedGame
from games.models import Game, Hand, Message, Move, Status
from games.policy.orders import Orders
from games.present import narration, shapes


def view(loaded: LoadedGame, hand: Hand | None) -> shapes.Game:
    return view_for(loaded, hand.player_id if hand else None)


def view_for(loaded: LoadedGame, reader_id: UUID | None) -> shapes.Game:
    game, hand, at_table = loaded.game, loaded.hand_of(reader_id), loaded.has_at_table(reader_id)
    started, is_open = game.version > 0, game.status == Status.OPEN
    finished = game.status == Status.FINISHED
    return {
        "id": game.id,
        "name": game.name,
        "status": game.status,
        "paused": game.paused,
        "visibility": game.visibility,
        "creator": loaded.creator,
        "seated": game.seated,
        "tag": game.tag if at_table and reader_id == game.creator_id else None,
        "autopilot": game.autopilot,
        "rated": game.rated,
        "rules": _rules(game),
        "clock": clock(game),
        "commitment": commitment(bytes(game.seed)),
        "version": game.version,
        "revision": loaded.revision_for(reader_id),
        "round": game.round if started else None,
        "dealer": game.dealer if started else None,
        "direction": direction_name(game.clockwise) if started else None,
        "total": game.total if started else None,
        "top_discard": game.discards[-1] if game.discards else None,
        "discards": game.discards,
        "pile_size": len(game.pile) if started else None,
        "turn": _turn(game),
        "seats": [_seat(loaded, other) for other in loaded.hands],
        "you": _you(game, hand) if hand else None,
        "invited": list(loaded.invited.values()),
        "join_code": game.join_code if at_table and is_open and game.join_code else None,
        "seats_reserved": is_open and game.seats_reserved,
        "last_message": game.last_message if at_table else None,
        "unread_messages": game.host_unread_messages if loaded.hosted_by(reader_id) else None,
        "rematch_id": game.rematch_id,
        "tournament": _fixture(loaded),
        "notes": [
            {"at": n["at"], "action": n["action"], "reason": n["reason"]} for n in game.notes
        ],
        "winners": [other.seat for other in loaded.hands if other.place == 1] if finished else None,
        "end_reason": game.end_reason or None,
        "created_at": game.created_at,
        "updated_at": game.updated_at,
        "expires_at": game.expires_at,
        "started_at": game.started_at,
        "finished_at": game.finished_at,
    }


def preview(loaded: LoadedGame, *, removed: bool) -> shapes.Preview:
    game = loaded.game
    on_offer = game.status == Status.OPEN and not game.seats_reserved
    return {
        "name": game.name,
        "creator": loaded.creator,
        "rules": _rules(game),
        "clock": clock(game),
        "status": game.status,
        "free_seats": loaded.free_seats if on_offer else 0,
        "removed": removed,
    }


def move(move: Move, hand: Hand | None) -> shapes.Move:
    return _move(move, [event_view(event, hand.seat if hand else None) for event in move.events])


def moves(
    loaded: LoadedGame, made: list[Move], hand: Hand | None, language: str | None
) -> list[shapes.Move]:
    """Return moves as this seat sees them.

    With a language, each also gets its `text`, which is made only from the move as shown and so
    cannot leak a card.
    """
    shown = [move(each, hand) for each in made]
    if language:
        with translation.override(language):
            names = narration.seat_names(loaded)
            for each in shown:
                each["text"] = narration.move_in_words(each, names)
    return shown


def result(loaded: LoadedGame, moves: list[Move], hand: Hand | None) -> shapes.MoveResult:
    return {"moves": [move(made, hand) for made in moves], "game": view(loaded, hand)}


def orders(orders: Orders, hand: Hand) -> shapes.Orders:
    return {
        "prefer": orders["prefer"],
        "play_forced": orders["play_forced"],
        "autopilot": orders["autopilot"],
        "until": orders["until"],
        "hand_version": hand.hand_version,
    }


def message(row: Message) -> shapes.Message:
    return {"number": row.number, "player": row.player.username, "text": row.text, "at": row.at}


def record(loaded: LoadedGame, moves: list[Move]) -> shapes.Record:
    """Return the game's whole record.

    It holds every secret, so show it only once the game is over.
    """
    game = loaded.game
    empty_seats = [None] * (game.players - len(loaded.hands))
    return {
        "format": engine_record.FORMAT,
        "id": game.id,
        "rules": _rules(game),
        "seed": bytes(game.seed).hex(),
        "commitment": commitment(bytes(game.seed)),
        "players": [*map(loaded.name_of, loaded.hands), *empty_seats],
        "bots": [*(hand.bot or None for hand in loaded.hands), *empty_seats],
        "moves": [_move(made, made.events) for made in moves],
    }


def _move(move: Move, events: list[Any]) -> shapes.Move:
    return {
        "number": move.number,
        "kind": move.kind,
        "seat": move.seat,
        "card": move.card or None,
        "by": move.by,
        "at": move.at,
        "deadline": move.deadline,
        "events": events,
    }


def _fixture(loaded: LoadedGame) -> shapes.Fixture | None:
    game = loaded.game
    if not (loaded.series and game.series_id and game.series_round):
        return None
    return {
        "id": game.series_id,
        "name": loaded.series.name,
        "round": game.series_round,
        "final": game.series_final,
        "round_ends_at": game.round_ends_at,
        "stalled": [hand.seat for hand in loaded.hands if hand.stalled],
    }


def _rules(game: Game) -> shapes.Rules:
    rules: shapes.Rules = {
        "ruleset": game.ruleset,
        "players": game.players,
        "mode": game.mode,
        "lives": game.lives,
        "hand_size": game.hand_size,
    }
    if game.deck:
        rules["deck"] = dict(game.rules.counts)
    return rules


def clock(game: Game) -> shapes.Clock:
    return {
        "turn_seconds": game.turn_seconds,
        "max_misses": game.max_misses,
        "reserve_seconds": game.reserve_seconds,
        "refill_seconds": game.refill_seconds,
        "breaks": game.breaks,
    }


def _turn(game: Game) -> shapes.Turn | None:
    if game.turn_seat is None or game.turn_started_at is None:
        return None
    return {
        "seat": game.turn_seat,
        "started_at": game.turn_started_at,
        "deadline": game.deadline,
        "automatic": game.automatic,
    }


def _seat(loaded: LoadedGame, hand: Hand) -> shapes.Seat:
    away = (loaded.game.away_until or {}).get(str(hand.seat))
    return {
        "seat": hand.seat,
        "player": loaded.name_of(hand),
        "player_id": hand.player_id,
        "bot": hand.bot or None,
        "bot_account": hand.player_id is not None and loaded.people[hand.player_id].is_bot,
        "lives": hand.lives,
        "cards": len(hand.cards),
        "misses": hand.misses,
        "reserve_left": hand.reserve_left,
        "place": hand.place,
        "rating_change": hand.rating_change,
        "out_by": hand.exit_reason or None,
        "away_until": datetime.fromisoformat(away) if away else None,
    }


def _you(game: Game, hand: Hand) -> shapes.You:
    return {
        "seat": hand.seat,
        "hand": hand.cards,
        "hand_version": hand.hand_version,
        "legal": legal_cards(hand.cards, game.total) if game.turn_seat == hand.seat else [],
        "orders": orders(cast("Orders", hand.orders), hand) if hand.orders else None,
        "last_prefer": hand.last_prefer,
        "seen_version": hand.seen_version,
        "seen_message": hand.seen_message,
        "unread_messages": hand.unread_messages,
    }
