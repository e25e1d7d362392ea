"""Each kind of request has threads of its own, and one caller can hold only a share of them.

So moves never wait behind reads, password checks or exports, and a caller who sends many requests
at once waits behind their own.
"""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from django.conf import settings
from django.urls import Resolver404, resolve

T = TypeVar("T")
View = TypeVar("View", bound=Callable[..., Any])


@dataclass
class Share:
    """One caller's part of a workload. It is used only on the event loop."""

    threads: ThreadPoolExecutor
    turns: asyncio.Semaphore
    requests: int = 0  # being read, waiting or running

    async def run(self, function: Callable[..., T], *arguments: Any) -> T:
        async with self.turns:
            return await asyncio.wrap_future(self.threads.submit(function, *arguments))


class Workload:
    def __init__(self, name: str, threads: int) -> None:
        self.threads = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self._per_caller = max(threads // 2, 1)
        self._shares: dict[object, Share] = {}

    @contextmanager
    def share_of(self, caller: object) -> Iterator[Share]:
        if not (share := self._shares.get(caller)):
            share = self._shares[caller] = Share(self.threads, asyncio.Semaphore(self._per_caller))
        share.requests += 1
        try:
            yield share
        finally:
            share.requests -= 1
            if not share.requests:
                del self._shares[caller]


WORKLOADS = {name: Workload(name, threads) for name, threads in settings.WORKLOAD_THREADS.items()}


def workload(name: str) -> Callable[[View], View]:
    """For a page's view. A route of the API names its workload in its `@endpoint`."""

    def attach(view: View) -> View:
        view.workload = name  # type: ignore[attr-defined]
        return view

    return attach


def workload_of(method: str, path: str) -> Workload:
    try:
        view = resolve(path if path.startswith("/admin/") else path.removesuffix("/") or "/").func
    except Resolver404:
        return WORKLOADS["general"]
    handler = getattr(getattr(view, "view_class", None), method.lower(), None)
    return WORKLOADS[getattr(getattr(handler, "endpoint", view), "workload", "general")]
