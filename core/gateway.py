"""ASGI in front of Django's synchronous side.

Django's own ASGI handler costs a synchronous view a third of its throughput. Here a request makes
one hop into a small thread pool, with its body already read. A stream goes on from there on the
event loop, with no thread.
"""

import asyncio
import io
import sys
from collections.abc import AsyncGenerator, Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import aclosing
from typing import Any, NamedTuple, TypeVar

from django.conf import settings
from django.db import connection
from django.http import HttpResponse

from core.database_status import GIVEN_UP, database_is_down

T = TypeVar("T")
Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Handler = Callable[[dict[str, Any]], HttpResponse]  # takes a WSGI environ

# An oversized body is read this far and dropped, so that its sender can still read the refusal.
DRAIN_BYTES = 16 * 1024 * 1024

threads = ThreadPoolExecutor(settings.WEB_THREADS, thread_name_prefix="request")
_spare_threads = ThreadPoolExecutor(2)  # the others may all be stuck on a frozen database


class AsyncBody(NamedTuple):
    chunks: AsyncGenerator[bytes]
    finish: Callable[[], None]


Answer = tuple[Message, bytes | AsyncBody]  # the start of the response, and its body


class AsyncBodyResponse(HttpResponse):
    """An answer whose body is made on the event loop, after its view has given the thread back."""

    def __init__(
        self, chunks: AsyncGenerator[bytes], finish: Callable[[], None], content_type: str
    ) -> None:
        super().__init__(content_type=content_type)
        self.async_body = AsyncBody(chunks, finish)


async def serve(handler: Handler, scope: Message, receive: Receive, send: Send) -> None:
    body = await _read_body(receive)
    if body is None:
        return
    start, content = await _answer(handler, scope, body)
    if isinstance(content, bytes):
        await send(start)
        await send({"type": "http.response.body", "body": content})
        return
    tasks = [
        asyncio.create_task(_send_async_body(start, content, send)),
        asyncio.create_task(_wait_for_disconnect(receive)),
    ]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await in_thread(content.finish)


async def in_thread(function: Callable[..., T], *arguments: Any) -> T:
    """Run blocking code for the event loop, and give its database connection back."""

    def run() -> T:
        try:
            return function(*arguments)
        finally:
            connection.close()

    return await asyncio.get_running_loop().run_in_executor(threads, run)


async def _answer(handler: Handler, scope: Message, body: bytes) -> Answer:
    """If the database freezes, the request's thread is stuck, so answer the client without it.

    The request is run again as one that finds the database down, since not every page needs it.
    """
    pool = _spare_threads if database_is_down() else threads
    work = pool.submit(_respond, handler, scope, body)
    pending = asyncio.wrap_future(work)
    while not pending.done():
        await asyncio.wait([pending], timeout=1)
        if pool is threads and not pending.done() and database_is_down():
            pending.cancel()
            work.add_done_callback(_discard)
            again = _spare_threads.submit(_respond, _given_up(handler), scope, body)
            return await asyncio.wrap_future(again)
    return pending.result()


def _given_up(handler: Handler) -> Handler:
    return lambda environ: handler(environ | {GIVEN_UP: True})


def _discard(work: "Future[Answer]") -> None:
    if not work.cancelled() and isinstance(content := work.result()[1], AsyncBody):
        content.finish()


async def _send_async_body(start: Message, async_body: AsyncBody, send: Send) -> None:
    """The status and headers go out with the first chunk, so a long poll sends nothing early."""
    async with aclosing(async_body.chunks) as chunks:
        first = await anext(chunks)
        await send(start)
        await send({"type": "http.response.body", "body": first, "more_body": True})
        async for chunk in chunks:
            await send({"type": "http.response.body", "body": chunk, "more_body": True})
    await send({"type": "http.response.body", "body": b""})


async def _wait_for_disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


async def _read_body(receive: Receive) -> bytes | None:
    """The body, cut one byte past the limit, or None if the client went away."""
    kept, size = b"", 0
    while size < DRAIN_BYTES:
        message = await receive()
        if message["type"] == "http.disconnect":
            return None
        chunk = message.get("body", b"")
        size += len(chunk)
        kept += chunk[: settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1 - len(kept)]
        if not message.get("more_body"):
            break
    return kept


def _respond(handler: Handler, scope: Message, body: bytes) -> Answer:
    response = handler(_environ(scope, body))
    cookies = (("Set-Cookie", cookie.OutputString()) for cookie in response.cookies.values())
    headers = [
        (name.encode(), text.encode("latin-1")) for name, text in (*response.items(), *cookies)
    ]
    start = {"type": "http.response.start", "status": response.status_code, "headers": headers}
    return start, response.async_body if isinstance(
        response, AsyncBodyResponse
    ) else response.content


def _environ(scope: Message, body: bytes) -> dict[str, Any]:
    environ: dict[str, Any] = {}
    for raw_name, raw_value in scope["headers"]:
        if b"_" in raw_name:  # WSGI would confuse it with the same name with a hyphen
            continue
        name = "HTTP_" + raw_name.decode("latin-1").upper().replace("-", "_")
        value = raw_value.decode("latin-1")
        separator = "; " if name == "HTTP_COOKIE" else ","
        environ[name] = environ[name] + separator + value if name in environ else value
    return environ | {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "CONTENT_TYPE": environ.get("HTTP_CONTENT_TYPE", ""),
        "CONTENT_LENGTH": str(len(body)),
        "REMOTE_ADDR": scope["client"][0],
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": io.BytesIO(body),
        "wsgi.errors": sys.stderr,
    }
