"""The settings page."""

import json
import re

from playwright.sync_api import expect

from harness.client import PASSWORD, Client
from harness.processes import eventually
from harness.receiver import Receiver
from tests.journeys.browser.support import PHONE, check_access, signed_in, unfold


def test_settings_reach_the_account(served, visit):
    anna = Client(served.url)
    anna.post("/games", players=2, name="Blitz", clock={"turn_seconds": 60})
    anna.post("/games", players=2, name="Slow")
    page = signed_in(visit, anna, "/#/settings", timezone_id="Europe/Amsterdam", **PHONE)
    unfold(page, "Email", "Quiet hours", "Vacation")
    expect(page.get_by_label("Time zone")).to_have_value("UTC")
    page.get_by_label("From", exact=True).fill("22:00")
    page.get_by_role("button", name="Europe/Amsterdam").click()
    expect(page.get_by_role("button", name="Europe/Amsterdam")).to_have_count(0)
    expect(page.get_by_label("Time zone")).to_have_value("Europe/Amsterdam")
    expect(page.locator(".note")).to_have_text(re.compile("does not stop.*this game:Blitz"))
    page.get_by_label("Last day away").fill(
        page.evaluate("new Date(Date.now() + 3e8).toJSON()")[:10]
    )
    page.get_by_role("button", name="Go on vacation").click()
    page.get_by_label("Email address").fill("anna@example.org")
    page.get_by_label("Mail me results").uncheck()
    page.get_by_role("button", name="Save email").click()
    expect(page.locator(".error")).to_contain_text("Type your password too")
    page.get_by_label("Your password, if").fill(PASSWORD)
    page.get_by_role("button", name="Save email").click()
    expect(page.get_by_role("button", name="I am back")).to_be_visible()
    expect(page.get_by_role("button", name="Send the link again")).to_be_visible()
    for state in ("22:00", "You are away until", "anna@example.org, not yet confirmed"):
        expect(page.locator("summary", has_text=state)).to_be_visible()
    check_access(page)
    page.get_by_role("link", name="For developers").click()
    page.get_by_text("New token").click()
    page.get_by_label("What it is for").fill("My bot")
    page.get_by_label("Password", exact=True).first.fill(PASSWORD)
    page.get_by_role("button", name="Create a token").click()
    anna.headers["Authorization"] = f"Bearer {page.get_by_label('Your new token').input_value()}"
    check_access(page)
    page.get_by_role("link", name="All other settings").click()
    me = anna.get("/me")
    assert (me["time_zone"], me["quiet_hours"]) == (
        "Europe/Amsterdam",
        {"from": "22:00", "to": "08:00"},
    )
    assert (bool(me["vacation_until"]), me["email_preferences"]["result"]) == (True, False)
    unfold(page, "Password")
    changing = page.locator("form", has=page.get_by_label("New password"))
    changing.get_by_label("Password", exact=True).fill(PASSWORD)
    changing.get_by_label("New password").fill("only four lives left")
    changing.get_by_role("button").click()
    eventually(lambda: anna.send("GET", "/me").status_code == 401)
    page.get_by_role("link", name="For developers").click()
    expect(page.locator(".panel", has_text="Tokens").locator("li")).to_have_text(
        [re.compile("This browser")]
    )
    page.go_back()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()


def test_a_webhook_is_added_tested_and_removed(served, visit):
    anna = Client(served.url)
    page = signed_in(
        visit, anna, "/#/settings/developers", locale="nl-NL", color_scheme="dark", **PHONE
    )
    page.get_by_text("Nieuwe webhook").click()
    with Receiver() as receiver:
        receiver.answer = lambda request: 404
        for url in ("ftp://x.example/", f"{receiver.url}/secret-path"):
            page.get_by_label("De URL").fill(url)
            page.get_by_role("button", name="Voeg de webhook toe").click()
            if url.startswith("ftp"):
                expect(page.locator(".error")).to_contain_text("openbaar adres")
        page.get_by_role("button", name="Test").click()
        webhooks = page.locator(".panel", has_text="Webhooks")
        expect(webhooks).to_contain_text("Mislukt · de ontvanger antwoordde 404")
        expect(webhooks).to_contain_text("Uitgeschakeld")
        check_access(page)
        receiver.answer = lambda request: 204
        page.get_by_role("button", name="Test").click()
        expect(webhooks).to_contain_text("Bezorgd")
    expect(webhooks).not_to_contain_text(re.compile("Uitgeschakeld|secret-path"))
    webhooks.get_by_role("button", name="Verwijder").click()
    eventually(lambda: not anna.get("/me/webhooks")["results"])


def test_a_players_data_can_be_downloaded(served, visit):
    anna = Client(served.url)
    page = signed_in(visit, anna, "/#/settings")
    unfold(page, "Your data")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my data").click()
    assert json.loads(download.value.path().read_text()) == anna.get("/me/export")


def test_a_booking_is_shown_and_not_replaced_without_asking(served, visit):
    anna = Client(served.url)
    page = signed_in(visit, anna, "/#/settings/vacation", timezone_id="Europe/Amsterdam")

    def book(first, last):
        page.get_by_label("First day away").fill(first)
        page.get_by_label("Last day away").fill(last)
        page.keyboard.press("Enter")

    book("2098-10-10", "2098-10-09")
    expect(page.locator(".error")).to_have_text("The first day cannot come after the last.")
    book("2098-10-10", "2098-11-09")
    expect(page.locator(".error")).to_have_text(re.compile("30 days of vacation for 2098"))
    book("2098-10-10", "2098-11-08")  # 30 days, over the end of summer time
    expect(page.get_by_role("button", name="Change the vacation")).to_be_visible()
    expect(page.get_by_label("Last day away")).to_have_value("2098-11-08")
    page.confirms = False
    book("2099-01-10", "2099-01-12")
    eventually(lambda: page.wait_for_timeout(50) or page.questions)
    assert anna.get("/me/vacation")["until"].startswith("2098-11-08")


def test_a_secret_stays_on_show_and_an_expired_token_says_so(served, visit):
    anna = Client(served.url)
    old = anna.post("/tokens", username=anna.name, password=PASSWORD, name="Old")
    served.sql("UPDATE players_token SET expires_at = now() WHERE id = %s", old["id"])
    page = signed_in(
        visit, anna, "/#/settings/developers", permissions=["clipboard-read", "clipboard-write"]
    )
    expect(page.locator("li", has_text="Old")).to_contain_text("expired")
    page.get_by_text("New webhook").click()
    page.get_by_label("Its URL").fill("http://127.0.0.1:9/")
    page.get_by_label("It posts to").select_option("json")
    page.get_by_text("What to post").click()
    for box in page.get_by_role("checkbox").all():
        box.uncheck()
    page.get_by_role("button", name="Add the webhook").click()
    expect(page.locator(".error")).to_contain_text("Tick at least one")
    page.get_by_label("Your turn").check()
    page.get_by_role("button", name="Add the webhook").click()
    secret = page.get_by_label("Its signing secret").input_value()
    page.get_by_role("button", name="Copy").click()
    expect(page.locator("#toast")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == secret
    page.confirms = False
    page.get_by_role("button", name="Nederlands").click()
    assert "cannot be shown again" in page.questions[0]
    anna.post("/me/webhooks", url="http://127.0.0.1:9/other")
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.get_by_role("button", name="Test")).to_have_count(2)
    expect(page.get_by_label("Its signing secret")).to_have_value(secret)
    (types,) = filter(None, (each["types"] for each in anna.get("/me/webhooks")["results"]))
    assert {"your_turn", "message"} & set(types) == {"your_turn"}
