"""Asking a worker to look sooner than beat would. A hint that is lost costs only that wait."""

from games.notify.courier import Courier
from super5_service.celery import Sender

_sender = Sender()


def _send(tasks: set[str]) -> None:
    for task in tasks:
        _sender.send(task)


_courier = Courier("hints", _send, pause=0.02)


def hint(task: str) -> None:
    _courier.post([task])
