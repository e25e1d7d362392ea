"""The client fetches only the code that it needs, and copes when that fails."""

from playwright.sync_api import expect

from harness.client import Client
from tests.journeys.browser.support import signed_in

SCRIPTS = """performance.getEntriesByType("resource").filter(({ name }) => name.endsWith(".js"))
    .map((each) => [each.name.split("/").at(-1), each.encodedBodySize < each.decodedBodySize])"""


def test_only_the_page_and_the_language_in_use_are_fetched_and_they_are_compressed(visit):
    page = visit("/#/rules", locale="nl-NL")
    expect(page.get_by_role("heading", name="De jokers")).to_be_visible()
    names = ("app.js", "shared.js", "nl.js", "rules.js")
    assert dict(page.evaluate(SCRIPTS)) == dict.fromkeys(names, True)


def test_a_page_whose_code_has_gone_is_reloaded_once_and_then_says_so(served, visit):
    page, loads = signed_in(visit, Client(served.url), "/"), []
    page.on("load", lambda loaded: loads.append(loaded))
    page.route("**/rules.js", lambda route: route.fulfill(status=404))
    page.get_by_role("link", name="How to play").click()
    expect(page.get_by_role("button", name="Try again")).to_be_visible()
    assert len(loads) == 1
    page.unroute("**/rules.js")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("heading", name="How to play")).to_be_visible()


def test_a_sign_out_that_is_noticed_while_opening_a_game_leaves_no_blank_page(served, visit):
    anna = Client(served.url)
    game = anna.post("/games", players=2)
    page = signed_in(visit, anna, "/#/rules")
    page.evaluate(f"localStorage.removeItem('session'); location.hash = '#/games/{game['id']}'")
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()
