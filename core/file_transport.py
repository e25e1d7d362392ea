"""Celery's messages as files in one folder, for a machine without Redis.

Kombu's own file transport can read a file that is not yet written, which kills the worker. Here a
file gets its name only once it is whole.
"""

import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem, virtual
from kombu.utils import json


class Channel(filesystem.Channel):
    # Only broadcasts need the shared routing table, a file with the same fault. We send none.
    supports_fanout = False
    get_table = virtual.Channel.get_table  # type: ignore[assignment]

    def _put(self, queue: str, message: Any, **kwargs: Any) -> None:  # type: ignore[override]
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4().hex}.draft")
        draft.write_text(json.dumps(message))
        draft.rename(draft.with_suffix(f".{queue}.msg"))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in sorted(Path(self.data_folder_in).glob(f"*.{queue}.msg")):
            try:
                text = path.read_text()
                path.unlink()  # of several workers, the one that removes it has it
                return json.loads(text)
            except (FileNotFoundError, ValueError):  # a power cut can leave a file empty
                continue
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel
