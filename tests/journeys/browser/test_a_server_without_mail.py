import pytest
from playwright.sync_api import expect

from harness.client import Client
from harness.serve import Served
from tests.journeys.browser.support import PHONE, check_access, unfold

NEW = "a new password"


@pytest.fixture
def served(serve_folder):
    with Served(serve_folder, "--workers", "1") as service:
        yield service


def test_someone_who_forgot_their_password_gets_back_in_with_the_operators_link(served, visit):
    oma = Client(served.url)
    oma.ask("PATCH", "/me", {"email": "oma@example.org"})
    page = visit("/#/forgot", **PHONE)
    expect(page.get_by_text("Ask whoever runs it for a link")).to_be_visible()
    expect(page.get_by_role("button", name="Mail me a link")).to_have_count(0)

    page.goto(served.run("manage", "reset_link", oma.name).stdout.strip())
    page.get_by_label("New password").fill(NEW)
    page.get_by_role("button").click()
    page.get_by_role("link", name="Go to your games").click()
    page.get_by_label("Username").fill(oma.name)
    page.get_by_label("Password").fill(NEW)
    page.keyboard.press("Enter")

    page.get_by_role("link", name="Settings").click()
    unfold(page, "Email")
    expect(page.get_by_text("This server sends no mail.")).to_be_visible()
    check_access(page)
    remove = page.get_by_role("button", name="Remove oma@example.org from my account")
    page.locator("form", has=remove).get_by_label("Password").fill(NEW)
    remove.click()
    expect(remove).to_have_count(0)
    assert oma.send("GET", "/me").status_code == 401
