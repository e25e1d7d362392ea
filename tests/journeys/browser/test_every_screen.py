"""Every screen on a phone, empty and full: it is accessible, and nothing covers a control."""

import pytest
from playwright.sync_api import expect

from harness.client import Client, play_on, start_game
from harness.processes import eventually
from harness.serve import Served
from tests.journeys.browser.support import PHONE, check_access, measure, signed_in

# The controls that a tap on their middle would miss, after scrolling each into view.
COVERED = """controls => controls.filter((each) => {
    if (!each.checkVisibility()) return false;
    each.scrollIntoView({ block: "center" });
    const { left, top, width, height } = each.getClientRects()[0];
    return !each.contains(document.elementFromPoint(left + width / 2, top + height / 2));
}).map((each) => each.outerHTML)"""
MAIN_BUTTONS = """[...document.querySelectorAll("main .primary")]
    .filter((each) => each.checkVisibility()).length"""

PAGES = {
    "home": "/",
    "new": "/new",
    "find": "/find",
    "bots": "/bots",
    "leaderboard": "/leaderboard",
    "tournaments": "/tournaments",
    "rules": "/rules",
    "settings": "/settings",
    "developers": "/settings/developers",
}


@pytest.fixture
def served(serve_folder):
    """A server of its own, since the lists that all players share must start empty."""
    with Served(serve_folder, "--workers", "1") as service:
        yield service


def look_at(pages, state, screens):
    for language, page in pages.items():
        for name, path in screens.items():
            page.goto("about:blank")
            page.goto(f"/#{path}")
            expect(page.locator("main h1")).to_be_visible()
            page.wait_for_timeout(300)  # for what a page loads after its first drawing
            check_access(page, f"{state}-{name}-{language}")
            controls = page.locator("a, button, input, select, summary")
            assert (name, measure(controls, COVERED)) == (name, [])
            assert (name, page.evaluate(MAIN_BUTTONS) <= 1) == (name, True)


def fill_the_server(url, oma):
    """Give her a game in every state, and return the screens that only exist now."""
    names = ("bram", "cleo", "a-very-long-name-of-30-letters", "eva", "finn")
    bram, cleo, *others = (Client(url, name) for name in names)
    rated = start_game([oma, bram], rated=True, visibility="public")
    play_on([oma, bram], rated, moves=10)
    bram.post(f"/games/{rated['id']}/resign")
    eventually(lambda: oma.get(f"/players/{oma.name}")["rating"])
    running = start_game([oma, bram, cleo, others[0]], name="Sunday game")
    running = play_on([oma, bram, cleo, others[0]], running, moves=4)
    waiting = oma.post("/games", players=6, invite=[bram.name, others[0].name], bots=["steady"])
    bram.post(f"/games/{waiting['id']}/join")
    for game in (waiting, running):
        for player, text in ((bram, "Who else is coming?"), (oma, "Cleo, once she is home.")):
            player.post(f"/games/{game['id']}/messages", text=text)
    oma.post("/games", players=2, bots=["expert"])
    invitation = cleo.post("/games", players=3, invite=[oma.name])
    link = others[1].post("/games", players=4, visibility="public")
    search = oma.post("/match", players=4, turn_seconds=60)
    cup = oma.post("/tournaments", name="Winter cup")
    oma.ask("PUT", "/me/vacation", {"days": 2})
    games = {"waiting": waiting, "invited": invitation, "search": search}
    games |= {"table": running, "won": rated}
    return {name: f"/games/{game['id']}" for name, game in games.items()} | {
        "join": f"/join/{link['id']}",
        "replay": f"/games/{rated['id']}/replay/5",
        "opponent": f"/players/{bram.name}",
        "tournament": f"/tournaments/{cup['id']}",
        "new-tournament": "/tournaments/new",
        "vacation": "/settings/vacation",
    }


@pytest.mark.slow
def test_every_screen_empty_and_full(served, visit):
    oma = Client(served.url, "oma")
    pages = {
        language: signed_in(visit, oma, "/", locale=locale, color_scheme=theme, **PHONE)
        for language, locale, theme in (("en", "en-GB", "light"), ("nl", "nl-NL", "dark"))
    }
    always = PAGES | {"profile": f"/players/{oma.name}"}
    look_at(pages, "empty", always)
    later = fill_the_server(served.url, oma)
    changed = ("home", "leaderboard", "tournaments", "settings", "profile")
    look_at(pages, "full", {name: always[name] for name in changed} | later)
