"""OAuth with a client that is not ours, and the example that signs in by device code."""

import re
import secrets
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from harness.client import PASSWORD, Client
from harness.streams import Stream
from tests.journeys.browser.support import PHONE, check_access, enter, signed_in
from tests.support import node_modules

ROOT = Path(__file__).parents[3]


@contextmanager
def running(*command):
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as app:
        try:
            yield app
        finally:
            app.kill()


def test_openid_client_does_both_flows_from_the_discovery_document(served, visit):
    owner, name = Client(served.url), f"new-{secrets.token_hex(4)}"
    app = owner.post("/apps", name="Card <b>Shark", redirect_uris=["http://127.0.0.1/back"])
    script = node_modules().parent / "clients" / "oauth.mjs"
    with running("node", script, served.url, app["client_id"]) as client:
        page = visit(client.stdout.readline(), **PHONE)
        expect(page.get_by_role("heading")).to_have_text("Let Card <b>Shark use your account?")
        enter(page, "Sign in and allow", name)
        expect(page.get_by_role("alert")).to_be_visible()
        check_access(page)
        page.get_by_role("link", name="New here? Register").click()
        enter(page, "Register and allow", name)
        assert client.stdout.readline().split() == [name, "play", "401"]

        link, code = client.stdout.readline().split()
        page = visit(link, locale="nl-NL", **PHONE)
        page.get_by_role("textbox").fill(code.lower())
        check_access(page)
        page.get_by_role("button").click()
        expect(page.get_by_text(code)).to_be_visible()
        check_access(page)
        page.locator("[name=username]").fill(name)
        page.locator("[name=password]").fill(PASSWORD)
        page.keyboard.press("Enter")
        assert client.stdout.readline().split() == [name, "read", "401"]
        check_access(page)


def test_a_player_registers_an_app_plays_in_the_terminal_and_disconnects_it(served, visit):
    anna = Client(served.url)
    game = anna.post("/games", players=2, bots=["steady"])
    settings = signed_in(visit, anna, "/#/settings/developers", **PHONE)
    settings.get_by_text("Register an app").first.click()
    settings.get_by_label(re.compile("The app.s name")).fill("Terminal")
    settings.get_by_role("button", name="Register the app").click()
    client_id = settings.get_by_text("client_id").inner_text().split()[1]

    with running(sys.executable, ROOT / "examples/terminal.py", served.url, client_id) as terminal:
        link = re.search(r"http\S+", terminal.stdout.readline())[0]
        enter(visit(link), "Sign in and allow", anna.name)
        terminal.stdin.write(f"ace\n{game['you']['legal'][0]}\n")
        terminal.stdin.flush()
        assert any("You cannot play that now." in line for line in terminal.stdout)
        assert any(f"{anna.name} played" in line for line in terminal.stdout)
        assert any("The total is" in line for line in terminal.stdout)
    assert anna.view(game)["version"] > game["version"]

    # Its token is in the killed program, so this one is made to look like it.
    token = anna.post("/tokens", username=anna.name, password=PASSWORD, scopes=["read"])
    served.sql("UPDATE players_token SET app_id = %s WHERE id = %s", client_id, token["id"])
    signed = {"Authorization": f"Bearer {token['token']}"}
    with Stream(served.url, "/me/feed/stream", signed) as stream:
        assert stream.status == 200
        settings.goto("/#/settings/apps")
        expect(settings.get_by_role("button", name="Disconnect")).to_have_count(1)
        check_access(settings)
        settings.get_by_role("button", name="Disconnect").click()
        expect(settings.get_by_role("button", name="Disconnect")).to_have_count(0)
        list(stream)  # it ends, or this times out
    assert [each for each in anna.get("/tokens")["results"] if each["app"]] == []
