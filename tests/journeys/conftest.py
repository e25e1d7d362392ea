import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from harness.serve import Served
from tests.support import need

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """One running service, for the tests that neither stop nor break it."""
    with Served(
        tmp_path_factory.mktemp("served"),
        SUPER5_METRICS_TOKEN="for metrics",
        SUPER5_WEBHOOK_ALLOW="127.0.0.0/8",
    ) as service:
        yield service


@pytest.fixture
def browser():
    """Chromium, started for one test: Playwright's event loop must not outlive it."""
    with sync_playwright() as playwright:
        found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
        program = need(next(found, None), "a Chromium browser")
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()
