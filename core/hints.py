"""Asking a worker to look sooner than beat would. A hint that is lost costs only that wait."""

from core.background import BackgroundBatcher
from core.broker import Sender

_sender = Sender()


def _send(tasks: set[str]) -> None:
    for task in tasks:
        _sender.send(task)


_batcher = BackgroundBatcher("hints", _send, pause=0.02)


def hint(task: str) -> None:
    _batcher.add([task])
