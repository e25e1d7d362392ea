"""Child processes that are restarted when they die, and that die with their parent."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self

from super5_service.local.datadir import StartError

log = logging.getLogger("super5.supervisor")

_PR_SET_PDEATHSIG = 1
_libc = ctypes.CDLL(None)


def die_with_parent(by: signal.Signals) -> None:
    if sys.platform == "linux":
        _libc.prctl(_PR_SET_PDEATHSIG, int(by))


@dataclass
class Child:
    name: str
    command: Sequence[str]
    options: dict[str, Any] = field(default_factory=dict)  # for Popen
    stop_signal: signal.Signals = signal.SIGTERM
    prepare: Callable[[], None] | None = None  # runs before every start
    process: "subprocess.Popen[bytes]" = field(init=False)
    started_at: float = field(init=False)

    def start(self) -> None:
        if self.prepare:
            self.prepare()
        self.started_at = time.monotonic()
        self.process = subprocess.Popen(
            self.command,
            stdin=subprocess.DEVNULL,
            process_group=0,
            preexec_fn=lambda: die_with_parent(self.stop_signal),
            **self.options,
        )

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def kill_group(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


class Stopped(BaseException):
    """SIGINT, SIGTERM or SIGHUP came."""


def stop_on_signals() -> None:
    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
        numbers.append(signal.SIGHUP)

    def stop(*_: object) -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_IGN)  # a second Ctrl-C must not cut the clean-up short
        raise Stopped

    for number in numbers:
        signal.signal(number, stop)


class Supervisor:
    """Keeps some children running, and stops them all together on exit."""

    RESTART_SECONDS = 1
    STOP_SECONDS = 8

    def __init__(self) -> None:
        self.children: list[Child] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for child in self.children:
            child.process.send_signal(child.stop_signal)
        give_up = time.monotonic() + self.STOP_SECONDS
        for child in self.children:
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(max(give_up - time.monotonic(), 0))
            child.kill_group()

    def start(self, child: Child) -> None:
        child.start()
        self.children.append(child)

    def wait_until(self, ready: Callable[[], bool], what: str, seconds: float = 120) -> None:
        give_up = time.monotonic() + seconds
        while not ready():
            for child in self.children:
                if not child.alive:
                    status = child.process.returncode
                    raise StartError(f"{child.name} stopped while starting, with status {status}.")
            if time.monotonic() > give_up:
                raise StartError(f"{what} was not ready after {seconds} seconds.")
            time.sleep(0.05)

    def revive(self) -> None:
        for child in self.children:
            if not child.alive and time.monotonic() > child.started_at + self.RESTART_SECONDS:
                status = child.process.returncode
                log.warning("%s died with status %s: restarting.", child.name, status)
                child.kill_group()
                child.start()
