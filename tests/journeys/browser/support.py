import json
import os
import secrets
from pathlib import Path

from playwright.sync_api import expect

from harness.client import PASSWORD, Client, start_game
from harness.processes import eventually
from tests.support import node_modules

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True}
PLAYABLE = ".hand.plays button:not([aria-disabled])"
SKIP = 'document.querySelector("[data-key=skip]")?.click()'
SKIP_OR_PLAY = f'document.querySelector("[data-key=skip], {PLAYABLE}")?.click()'
# What Safari 16, Chrome 108 or Firefox 108 lack. Every test runs without it.
AS_IN_AN_OLDER_BROWSER = """
    delete AbortSignal.any; delete Object.groupBy; delete Promise.withResolvers;
    delete URL.canParse; delete Array.fromAsync; delete Set.prototype.union;
    for (const name of ["toSpliced", "toSorted", "toReversed", "with"])
        delete Array.prototype[name];
"""


def enter(page, button, name=None):
    page.wait_for_selector("[name=username]")
    if (tabs := page.locator(".tabs button")).count():
        tabs.nth(int(button in ("Sign in", "Inloggen"))).press("Enter")
    page.locator("[name=username]").fill(name or f"web-{secrets.token_hex(4)}")
    page.locator("[name=password]").fill(PASSWORD)
    page.get_by_role("button", name=button).click()


def signed_in(visit, client, path, **options):
    """With a token of its own, stored as the second release stored it."""
    token = client.post("/tokens", username=client.name, password=PASSWORD)
    session = {"token": token["token"], "id": token["id"], "username": client.name}
    stored = {
        "origin": client.url,
        "localStorage": [{"name": "session", "value": json.dumps(session)}],
    }
    page = visit(path, storage_state={"cookies": [], "origins": [stored]}, **options)
    expect(page.locator("nav a[href$=settings]")).to_be_visible()
    return page


def at_table(visit, client, game, **options):
    page = signed_in(visit, client, f"/#/games/{game['id']}", **PHONE | options)
    expect(page.locator("main h1")).to_be_visible()
    return page


def double_tap(page, locator, pause_ms=0):
    """Twice at one place, whatever is there the second time."""
    locator.hover()  # This tries again if the page redraws the element meanwhile.
    for wait in (pause_ms, 0):
        page.mouse.down()
        page.mouse.up()
        page.wait_for_timeout(wait)


def screenshot(page, name=None):
    if folder := os.environ.get("SCREENSHOTS"):  # for a person to look at
        os.makedirs(folder, exist_ok=True)
        test = os.environ["PYTEST_CURRENT_TEST"].rpartition("::test_")[2][:30]
        name = name or f"{len(os.listdir(folder)):02}-{test}"
        page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)


def check_access(page, name=None):
    """axe-core finds nothing serious, and nothing sticks out of the window."""
    screenshot(page, name)
    page.evaluate((node_modules() / "axe-core" / "axe.min.js").read_text())
    found = page.evaluate("axe.run({preload: false})")
    serious = [v for v in found["violations"] if v["impact"] in ("serious", "critical")]
    assert [(v["id"], v["nodes"][0]["html"]) for v in serious] == []
    assert found["passes"]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def in_view(locator):
    expect(locator).to_be_in_viewport(ratio=0.99)


def measure(locator, script):
    """Run `script` on the elements. If a redraw has just replaced one, they are found again."""
    guarded = f"""all => all.length > 0 && all.every((each) => each.isConnected)
        && {{ result: ({script})(all) }}"""
    return eventually(lambda: locator.evaluate_all(guarded), seconds=1)["result"]


def uncovered(locator):
    """Each of these is in the window, and is what a tap on its middle would reach."""
    assert locator.count()
    # The guard against double taps covers the place of the last tap, but only for a moment.
    expect(locator.page.locator(".tap-cover")).to_have_count(0)
    for each in locator.all():
        in_view(each)
    script = """elements => elements.flatMap((element) => {
        const { left, top, width, height } = element.getBoundingClientRect();
        const reached = document.elementFromPoint(left + width / 2, top + height / 2);
        if (element.contains(reached)) return [];
        return `${element.outerHTML} lies under ${reached?.cloneNode().outerHTML}`;
    })"""
    covered = measure(locator, script)
    assert not covered, "\n".join(covered)


def choose(page, legend, text):
    page.get_by_role("group", name=legend).get_by_label(text, exact=True).check()


def unfold(page, *titles):
    for title in titles:
        page.locator("summary", has_text=title).first.click()


def rank(page, *cards):
    page.locator(".orders-bar button").first.click()
    for card in cards:
        page.get_by_role("button", name=f"Rank {card}").first.click()


def rigged(served, *hands, total=0, **options):
    """A game in which seat 0 is on turn, with a player for each of these hands."""
    players = [Client(served.url) for _ in hands]
    game = start_game(players, **options)
    for seat, hand in enumerate(hands):
        deal = "UPDATE games_hand SET cards = %s WHERE game_id = %s AND seat = %s"
        served.sql(deal, hand.split(), game["id"], seat)
    served.sql("UPDATE games_game SET total = %s, turn_seat = 0 WHERE id = %s", total, game["id"])
    return *players, game
