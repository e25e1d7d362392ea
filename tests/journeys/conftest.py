import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from harness.serve import Served
from tests.support import need

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def shared_service(tmp_path_factory):
    with Served(
        tmp_path_factory.mktemp("served"),
        SUPER5_METRICS_TOKEN="for metrics",
        SUPER5_WEBHOOK_ALLOW="127.0.0.0/8",
    ) as service:
        yield service


@pytest.fixture
def served(shared_service):
    """One running service, for the tests that neither stop nor break it."""
    if shared_service.process.poll() is not None:
        shared_service.start()
    return shared_service


def pytest_runtest_teardown(item, nextitem):
    """An idle service takes a sixth of a core, which the other tests need."""
    service = (item.funcargs or {}).get("served")
    if service and nextitem and "served" not in nextitem.fixturenames:
        service.stop()


@pytest.fixture
def browser():
    """Chromium, started for one test: Playwright's event loop must not outlive it."""
    with sync_playwright() as playwright:
        found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
        program = need(next(found, None), "a Chromium browser")
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()
