"""Where a web process's idle streams and long polls wait, holding no thread and no connection."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Protocol
from uuid import UUID

import psycopg
from django.conf import settings
from django.db import Error

from games import selectors
from games.notify import slots
from games.notify.wakeups import CHANNEL
from super5_service.gateway import in_thread

LOOK_AGAIN_SECONDS = 2

log = logging.getLogger("super5.hub")


class Follower(Protocol):
    subject: UUID  # a game, or a player whose feed it is
    position: int  # the game's revision or the feed's last number, as last read
    token_id: UUID | None


class Hub:
    def __init__(self) -> None:
        self._waiting: dict[str, dict[Follower, asyncio.Event]] = {}
        self.closing = False

    @contextmanager
    def watching(self, follower: Follower) -> Iterator[asyncio.Event]:
        """An event that is set whenever there may be something new for `follower`."""
        key, woken = follower.subject.hex, asyncio.Event()
        self._waiting.setdefault(key, {})[follower] = woken
        try:
            yield woken
        finally:
            del self._waiting[key][follower]
            if not self._waiting[key]:
                del self._waiting[key]

    async def run(self) -> None:
        await asyncio.gather(self._listen(), self._look_again())

    def close(self) -> None:
        """End every stream, so that the process can stop. Their clients resume elsewhere."""
        self.closing = True
        for key in self._waiting:
            self._wake(key)

    def _wake(self, key: str) -> None:
        for woken in self._waiting.get(key, {}).values():
            woken.set()

    async def _listen(self) -> None:
        while True:
            with suppress(psycopg.Error):
                async with await psycopg.AsyncConnection.connect(
                    settings.LISTEN_URL, autocommit=True, connect_timeout=2, options=""
                ) as connection:
                    await connection.execute(f"LISTEN {CHANNEL}")
                    async for message in connection.notifies():
                        for key in message.payload.split():
                            self._wake(key)
            await asyncio.sleep(1)

    async def _look_again(self) -> None:
        """Make up for lost wake-ups, and notice revoked tokens, in three queries for everyone."""
        while True:
            await asyncio.sleep(LOOK_AGAIN_SECONDS)
            everyone = [pair for group in self._waiting.values() for pair in group.items()]
            if not everyone:
                continue
            subjects = {follower.subject for follower, _ in everyone}
            tokens = {follower.token_id for follower, _ in everyone if follower.token_id}
            try:
                await in_thread(slots.renew)
                positions = await in_thread(selectors.positions, subjects)
                valid = {None, *await in_thread(selectors.valid_tokens, tokens)}
            except Error:
                continue
            for follower, woken in everyone:
                moved = positions.get(follower.subject, 0) != follower.position
                if moved or follower.token_id not in valid:
                    woken.set()


hub = Hub()
