"""Opening a game, from options or as a rematch."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone

from core.problems import Problem, invalid
from games import selectors
from games.engine.shuffle import SEED_BYTES
from games.models import Game, IdempotencyKey, Status
from games.policy.clock import SLOW_TURN_SECONDS
from games.services import lobby, reach, seating
from games.services.writer import locked, locked_for, seat_of
from games.table import Table
from players.models import Player
from players.services import account

KEYS_LAST = timedelta(hours=24)  # how long an Idempotency-Key is remembered
_OPTIONS_IN_FIRST_RELEASE = 11


@dataclass(frozen=True)
class Options:
    """The columns of a game that its creator chooses. New ones go last, with a default."""

    players: int
    mode: str = "standard"
    lives: int = 5
    hand_size: int = 10
    name: str = ""
    visibility: str = "private"
    turn_seconds: int = 86400
    max_misses: int = 3
    reserve_seconds: int = 0
    refill_seconds: int = 0
    breaks: bool = True


def create_game(
    creator_id: UUID,
    options: Options,
    invite: Sequence[str] = (),
    bots: Sequence[str] = (),
    key: str | None = None,
) -> Table:
    try:
        return _create(creator_id, options, invite, bots, key)
    except IntegrityError:
        _guests(account(creator_id), invite)  # raises if a guest has just been deleted
        raise


@transaction.atomic
def _create(
    creator_id: UUID, options: Options, invite: Sequence[str], bots: Sequence[str], key: str | None
) -> Table:
    creator = account(creator_id, lock=True)  # so that copies of one request run one by one
    fingerprint = _fingerprint(options, invite, bots)
    if key and (earlier := _game_for_key(creator, key, fingerprint)):
        return selectors.visible_table(earlier, creator_id)
    table = _open(creator, options, _guests(creator, invite), bots, named_by=creator.id)
    if key:
        values = {"fingerprint": fingerprint, "game_id": table.game.id, "created_at": table.now}
        IdempotencyKey.objects.update_or_create(player=creator, key=key, defaults=values)
    return table


def rematch(game_id: UUID, player_id: UUID) -> tuple[Table, bool]:
    """The new game, and whether this call opened it."""
    with locked_for(game_id, player_id) as old:
        seat_of(old, player_id)
        if not old.game.over:
            raise Problem("game_not_over", "A rematch can be asked for once the game is over.")
        if old.game.rematch_id:
            with locked(old.game.rematch_id) as new:
                if new.game.version or not new.game.over:  # one that was called off is replaced
                    lobby.take_seat(new, player_id)
                    return new, False
        options = {name: getattr(old.game, name) for name in Options.__dataclass_fields__}
        others = Player.objects.existing().in_bulk(old.people.keys() - {player_id})
        host = account(player_id, lock=True)
        guests = [others[hand.player_id] for hand in old.hands if hand.player_id in others]
        guests = [guest for guest in guests if reach.may_invite(host, guest)]
        bots = [hand.bot for hand in old.hands if hand.bot]
        options["players"] = max(1 + len(guests) + len(bots), 2)  # some may be left out
        new = _open(host, Options(**options), guests, bots, named_by=old.game.named_by_id)
        old.game.rematch_id = new.game.id
    return new, True


def new_seed() -> bytes:
    return secrets.token_bytes(SEED_BYTES)


def _open(
    creator: Player,
    options: Options,
    guests: list[Player],
    bots: Sequence[str],
    named_by: UUID | None,
) -> Table:
    if Game.objects.filter(creator=creator, status=Status.OPEN).count() >= settings.MAX_OPEN_GAMES:
        limit = settings.MAX_OPEN_GAMES
        raise Problem("quota_exceeded", f"You may have {limit} games waiting for players.")
    slow = options.turn_seconds >= SLOW_TURN_SECONDS
    now = timezone.now()
    game = Game.objects.create(
        **vars(options),
        creator=creator,
        named_by_id=named_by if options.name else None,
        seed=new_seed(),
        join_code=secrets.token_hex(8) if options.visibility == "private" else "",
        created_at=now,
        updated_at=now,
        expires_at=now + (timedelta(days=14) if slow else timedelta(minutes=30)),
    )
    with locked(game.id) as table:
        table.now = now
        seating.seat_player(table, creator)
        for guest in guests:
            seating.invite(table, guest)
        for level in bots:
            seating.seat_bot(table, level)
    return table


def _fingerprint(options: Options, invite: Sequence[str], bots: Sequence[str]) -> str:
    """Fingerprints are stored, so a request must keep its own from one release to the next.

    That is why an option that came after the first release counts only if it is not at its default.
    """
    chosen = ", ".join(
        f"{option.name}={getattr(options, option.name)!r}"
        for number, option in enumerate(fields(options))
        if number < _OPTIONS_IN_FIRST_RELEASE or getattr(options, option.name) != option.default
    )
    request = f"(Options({chosen}), {[name.lower() for name in invite]!r}, {list(bots)!r})"
    return hashlib.sha256(request.encode()).hexdigest()


def _game_for_key(creator: Player, key: str, fingerprint: str) -> UUID | None:
    recent = IdempotencyKey.objects.filter(created_at__gt=timezone.now() - KEYS_LAST)
    earlier = recent.filter(player=creator, key=key).first()
    if earlier and earlier.fingerprint != fingerprint:
        raise Problem("idempotency_conflict", "This Idempotency-Key came with another body before.")
    return earlier.game_id if earlier else None


def _guests(creator: Player, usernames: Sequence[str]) -> list[Player]:
    guests: list[Player] = []
    for index, username in enumerate(usernames):
        guest = Player.objects.named(username).first()
        if guest is None:
            raise invalid(f"invite.{index}", f"There is no player called {username}.")
        if guest == creator or guest in guests:
            raise invalid(f"invite.{index}", f"{guest.username} already has a seat in this game.")
        reach.require_may_invite(creator, guest)
        guests.append(guest)
    return guests
