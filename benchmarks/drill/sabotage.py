"""Settings that break the service on purpose, to show that the drill's checks can fail."""

import random
from typing import Any

from django.apps import AppConfig

from super5_service.settings import *  # noqa: F403
from super5_service.settings import INSTALLED_APPS

INSTALLED_APPS.append(f"{__name__}.Sabotage")


class Sabotage(AppConfig):
    name = "benchmarks.drill"

    def ready(self) -> None:
        from django.db import transaction

        from games import store
        from games.services import sweep, timeouts, turns
        from games.table import Table

        save = store.save

        def careless_save(table: Table) -> bool:
            if random.random() < 0.2:
                table.new_notices = [told for told in table.new_notices if told.type != "your_turn"]
            to_send = save(table)
            if any(move.by == "player" for move in table.new_moves) and random.random() < 0.2:
                transaction.set_rollback(True)  # and the player is still told that it went well
            return to_send

        def time_out_twice(table: Table) -> None:
            timeouts.time_out(table)
            turns.carry_on(table)
            if table.game.deadline:
                timeouts.time_out(table)

        patches: list[tuple[Any, str, Any]] = [
            (store, "save", careless_save),
            (sweep, "time_out", time_out_twice),
        ]
        for module, name, replacement in patches:
            setattr(module, name, replacement)
