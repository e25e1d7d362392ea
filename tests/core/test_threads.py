import asyncio
import threading

import pytest
from django.db import DEFAULT_DB_ALIAS, connections

from core import sql
from core.threads import Threads
from harness.processes import eventually


def test_an_idle_thread_gives_its_connection_back(transactional_db):
    def query():
        sql.rows("SELECT true", [])
        return connections[DEFAULT_DB_ALIAS], connections[DEFAULT_DB_ALIAS].connection

    async def ask():
        return await Threads("test", 1).run(query)

    database, used = asyncio.run(ask())
    assert used is not None
    eventually(lambda: database.connection is None, 5)


def test_a_job_that_nobody_waits_for_is_discarded_or_never_started():
    began, go_on, discarded, ran = threading.Event(), threading.Event(), [], []

    def slow():
        began.set()
        return go_on.wait(5) and "too late"

    async def give_up():
        threads = Threads("test", 1)
        jobs = [threads.run(slow, discard=discarded.append), threads.run(ran.append, "waiting")]
        began.wait(5)
        for job in jobs:
            job.cancel()
        go_on.set()
        with pytest.raises(ZeroDivisionError):
            await threads.run(lambda: 1 / 0)

    asyncio.run(give_up())
    assert (discarded, ran) == (["too late"], [])
