"""ASGI in front of Django's WSGI handler.

Django's own ASGI handler costs a synchronous view a third of its throughput. Here a request makes
one hop into a small thread pool, with its body already read.
"""

import asyncio
import io
import sys
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.conf import settings

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Wsgi = Callable[[dict[str, Any], Any], Iterable[bytes]]

# An oversized body is read this far and dropped, so that its sender can still read the refusal.
DRAIN_BYTES = 16 * 1024 * 1024

threads = ThreadPoolExecutor(settings.WEB_THREADS, thread_name_prefix="request")


async def serve(handler: Wsgi, scope: Message, receive: Receive, send: Send) -> None:
    body = await _read_body(receive)
    if body is None:
        return
    loop = asyncio.get_running_loop()
    start, content = await loop.run_in_executor(threads, _respond, handler, scope, body)
    await send(start)
    await send({"type": "http.response.body", "body": content})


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


def _respond(handler: Wsgi, scope: Message, body: bytes) -> tuple[Message, bytes]:
    start: Message = {"type": "http.response.start"}

    def start_response(status: str, headers: list[tuple[str, str]]) -> None:
        start["status"] = int(status[:3])
        start["headers"] = [(name.encode(), text.encode("latin-1")) for name, text in headers]

    response: Any = handler(_environ(scope, body), start_response)
    try:
        return start, b"".join(response)
    finally:
        response.close()  # gives the database connection back


def _environ(scope: Message, body: bytes) -> dict[str, Any]:
    environ: dict[str, Any] = {}
    for raw_name, raw_value in scope["headers"]:
        if b"_" in raw_name:  # it could pass for the header with a hyphen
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
