"""Requests, sent again for as long as that is safe, and the pages and streams built on them."""

import json
import logging
import random
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from itertools import count
from typing import Any, Generic, NamedTuple, Self, TypeVar
from urllib.parse import quote

import httpx

from super5_client.errors import Problem, Unavailable

T = TypeVar("T")
Fields = Mapping[str, Any]

LONGEST_PAUSE_SECONDS = 10
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)
_NOT_ACTED_ON = (408, 429)

log = logging.getLogger("super5_client")


class _Omitted:
    def __repr__(self) -> str:
        return "OMIT"


OMIT: Any = _Omitted()  # an argument that is not sent, which is not the same as None


class ServerEvent(NamedTuple, Generic[T]):
    id: str
    name: str
    data: T


class Transport:
    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        retry_seconds: float = 60,
        http: httpx.Client | None = None,
    ) -> None:
        """A call is tried again for up to `retry_seconds`, and then raises `Unavailable`."""
        if not url.strip().lower().startswith(("http://", "https://")):
            raise ValueError(
                f"The service's URL must start with http:// or https://, unlike {url!r}."
            )
        self.url = url.strip().rstrip("/").removesuffix("/api/v1")
        self.token, self.retry_seconds = token, retry_seconds
        # A long poll may be silent for 60 seconds.
        self.http = http or httpx.Client(timeout=httpx.Timeout(70, connect=10))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.http.close()

    def _call(self, method: str, path: str, *, repeatable: bool = True, **parts: Any) -> Any:
        """The answer's JSON, or None if it has no body."""
        response = self._send(self._request(method, path, **parts), repeatable)
        return response.json() if response.content and response.is_success else None

    def _when_ready(self, path: str) -> Any:
        """For a route that answers 202 until it has done the work."""
        give_up = time.monotonic() + self.retry_seconds
        while (response := self._send(self._request("GET", path))).status_code == 202:
            if time.monotonic() > give_up:
                raise Unavailable("unavailable", "The service is still working on it.", 202)
            time.sleep(_retry_after(response) or 1)
        return response.json()

    def _pages(self, path: str, query: Fields) -> Iterator[Any]:
        """Only the query of `next` is used, so the token never goes to another host."""
        while True:
            page = self._call("GET", path, query=query)
            yield from page["results"]
            if not page["next"]:
                return
            query = dict(httpx.URL(page["next"]).params)

    def _events(self, path: str, query: Fields) -> Iterator[ServerEvent[Any]]:
        """A stream that breaks off is resumed where it was, until the service says it is over."""
        resume: dict[str, str] = {}
        while True:
            request = self._request("GET", path, query=query, headers=resume)
            with closing(self._send(request, stream=True)) as response:
                if response.status_code == 204:
                    return
                with suppress(httpx.TransportError):
                    for fields in _frames(response):
                        if "id" in fields:
                            resume["Last-Event-ID"] = fields["id"]
                        if "data" in fields:
                            yield ServerEvent(
                                fields["id"], fields["event"], json.loads(fields["data"])
                            )
            time.sleep(0.5)

    def _request(
        self,
        method: str,
        path: str,
        query: Fields | None = None,
        body: Fields | None = None,
        headers: Fields | None = None,
    ) -> httpx.Request:
        signed = {"Authorization": f"Bearer {self.token.strip()}"} if self.token else {}
        return self.http.build_request(
            method,
            f"{self.url}/api/v1{path}",
            params=_given(query, None),
            json=None if body is None else _given(body, OMIT),
            headers=signed | _given(headers, None),
        )

    def _send(
        self, request: httpx.Request, repeatable: bool = True, stream: bool = False
    ) -> httpx.Response:
        """A request that is not `repeatable` goes again only if it surely had no effect."""
        give_up, in_doubt = time.monotonic() + self.retry_seconds, False
        for attempt in count():
            try:
                response = self.http.send(request, stream=stream)
                if _is_our_success(response, stream):
                    return response
                response.read()
            except httpx.TransportError as error:
                problem: Problem = Unavailable(
                    "unavailable", f"No answer from {self.url}: {error!r}"
                )
                in_doubt |= not isinstance(error, _NEVER_SENT)
            else:
                problem = _problem_in(response)
                gone = problem.status == 404 and not isinstance(problem, Unavailable)
                removes = request.method == "DELETE" or request.url.path.endswith("/leave")
                if gone and in_doubt and removes:
                    return response  # the attempt whose answer was lost has taken it out of sight
                in_doubt |= response.is_server_error or response.is_success
            if not isinstance(problem, Unavailable) or (in_doubt and not repeatable):
                break
            pause = max(problem.retry_after, backoff(attempt))
            if time.monotonic() + pause > give_up:
                break
            log.warning("%s Trying again in %.1f s.", problem, pause)
            time.sleep(pause)
        raise problem


def backoff(attempt: int) -> float:
    """With some chance in it, so that clients do not all come back at once."""
    longest = min(0.25 * 2.0 ** min(attempt, 10), LONGEST_PAUSE_SECONDS)
    return random.SystemRandom().uniform(longest / 2, longest)


def segment(value: object) -> str:
    """One part of a path, whatever it holds."""
    return quote(str(value), safe="").replace(".", "%2E")


def new_key() -> str:
    return uuid.uuid4().hex


def _given(fields: Fields | None, absent: object) -> dict[str, Any]:
    items = (fields or {}).items()
    return {name: value for name, value in items if value is not OMIT and value is not absent}


def _is_our_success(response: httpx.Response, stream: bool) -> bool:
    """A proxy's page of apology may have the status 200."""
    if response.status_code in (202, 204, 304):
        return True
    if stream:
        return response.is_success and "event-stream" in response.headers.get("Content-Type", "")
    return response.is_success and _json_in(response) is not None


def _problem_in(response: httpx.Response) -> Problem:
    """From the API's format or OAuth's. Any other answer is a proxy's, and so an outage."""
    status, body = response.status_code, _json_in(response)
    oauth = "/api/v1/" not in response.url.path
    code_key, detail_key = ("error", "error_description") if oauth else ("code", "detail")
    problem: Problem
    if isinstance(body, dict) and isinstance(body.get(code_key), str):
        passing = status in _NOT_ACTED_ON or response.is_server_error
        detail = body.get(detail_key) or f"{response.url} gave {status}."
        problem = (Unavailable if passing else Problem)(body[code_key], detail, status, body)
    else:
        detail = f"{response.url} gave {status}, in an answer that is not the service's."
        problem = Unavailable("unavailable", detail, status)
    problem.retry_after = _retry_after(response)
    return problem


def _json_in(response: httpx.Response) -> Any:
    try:
        return response.json()
    except ValueError:
        return None


def _retry_after(response: httpx.Response) -> float:
    seconds = response.headers.get("Retry-After", "")
    return int(seconds) if seconds.isdecimal() else 0


def _frames(response: httpx.Response) -> Iterator[dict[str, str]]:
    """Split on line feeds alone: httpx's lines also end at characters that a name may hold."""
    rest = ""
    for text in response.iter_text():
        *frames, rest = (rest + text).split("\n\n")
        for frame in frames:
            lines = (line.partition(": ") for line in frame.split("\n"))
            yield {name: value for name, _, value in lines}
