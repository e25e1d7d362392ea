"""The browser client, in headless Chromium."""

import re
import secrets

import pytest
from playwright.sync_api import expect

from harness.client import PASSWORD, Client, play_on, start_game
from harness.processes import eventually
from tests.support import node_modules

pytestmark = pytest.mark.xdist_group("served")

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
PLAYABLE = ".hand button:not([aria-disabled])"
NASTY = "<img src=x onerror=alert(1)>"


@pytest.fixture
def visit(served, browser):
    """Opens pages, and afterwards checks that none broke, ran a name or left this site."""
    trouble = []

    def visit(path="/", **options):
        page = browser.new_context(base_url=served.url, **{"locale": "en-GB", **options}).new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on(
            "console", lambda line: "Security Policy" in line.text and trouble.append(line.text)
        )
        page.on("request", lambda sent: sent.url.startswith(served.url) or trouble.append(sent.url))
        page.on(
            "dialog", lambda box: box.accept() if box.type == "confirm" else trouble.append(box)
        )
        page.goto(path)
        return page

    yield visit
    assert trouble == []


def enter(page, button, name=None):
    page.locator("[name=username]").fill(name or f"web-{secrets.token_hex(4)}")
    page.locator("[name=password]").fill(PASSWORD)
    page.get_by_role("button", name=button).click()


def signed_in(visit, client, path, **options):
    page = visit(path, **options)
    enter(page, "Sign in", client.name)
    return page


def check_access(page):
    """axe-core finds nothing serious, and nothing sticks out of the window."""
    page.evaluate((node_modules() / "axe-core" / "axe.min.js").read_text())
    found = page.evaluate("axe.run({preload: false})")
    serious = [v for v in found["violations"] if v["impact"] in ("serious", "critical")]
    assert [(v["id"], v["nodes"][0]["html"]) for v in serious] == []
    assert found["passes"]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_two_browsers_play_a_game_to_its_end_and_a_rematch(visit):
    anna = visit()
    expect(anna.get_by_role("heading", name="go over 21")).to_be_visible()
    check_access(anna)
    enter(anna, "Just register")
    anna.get_by_role("link", name="New game").click()
    anna.get_by_label("Name of the game").fill(NASTY)
    anna.get_by_text("More options").click()
    anna.get_by_label("Lives").select_option("1")
    check_access(anna)
    anna.get_by_role("button", name="Create the game").click()
    link = anna.get_by_label("Invitation link").input_value()
    check_access(anna)

    bram = visit(link, locale="nl-NL", **PHONE)
    enter(bram, "Registreer en doe mee")
    for page in (anna, bram):
        expect(page.locator(".hand li")).to_have_count(10)
        expect(page.get_by_role("heading", level=1)).to_have_text(NASTY)
        check_access(page)

    def step():
        for page in (anna, bram):
            if page.locator(PLAYABLE).count():
                page.locator(PLAYABLE).first.click()
        return all(page.locator("a[href$=replay]").count() for page in (anna, bram))

    eventually(step, 120, every=0.05)
    results = [page.locator(".banner").inner_text() for page in (anna, bram)]
    assert (results[0] == "You won!") != (results[1] == "Je hebt gewonnen!")
    anna.get_by_role("button", name="Rematch").click()
    bram.get_by_role("button", name="Doe mee met de revanche").click()
    expect(anna.locator(".hand li")).to_have_count(10)
    bram.get_by_role("button", name="Opgeven").click()
    expect(anna.locator(".banner")).to_have_text("You won!")
    anna.get_by_role("link", name="Games").click()
    expect(anna.get_by_role("link", name=NASTY)).to_have_count(2)
    check_access(anna)


def test_a_newcomer_plays_a_bot_by_keyboard_alone(visit):
    page = visit()

    def tab_to(selector):
        for _ in range(12):
            page.keyboard.press("Tab")
            if page.evaluate("s => document.activeElement.matches(s)", selector):
                return
        pytest.fail(f"Tab does not reach {selector}.")

    page.wait_for_selector("[name=username]")
    tab_to("[name=username]")
    page.keyboard.type(f"keys-{secrets.token_hex(3)}")
    tab_to("[name=password]")
    page.keyboard.type(f"{PASSWORD}\n")
    page.wait_for_selector(PLAYABLE)
    tab_to(PLAYABLE)
    for played in range(1, 4):
        expect(page.locator(f"{PLAYABLE}:focus")).to_have_count(1)
        page.keyboard.press("Enter")
        expect(
            page.locator("details .story li", has_text=re.compile("^keys-.* played"))
        ).to_have_count(played)


def rigged(served, hand, total):
    players = [Client(served.url) for _ in range(2)]
    game = start_game(players)
    served.sql("UPDATE games_hand SET cards = %s WHERE game_id = %s", hand.split(), game["id"])
    served.sql("UPDATE games_game SET total = %s, turn_seat = 0 WHERE id = %s", total, game["id"])
    return *players, game


def test_a_dropped_connection_neither_loses_nor_doubles_a_move(served, visit):
    anna, _, game = rigged(served, "1 skip skip skip", 0)  # after a skip it is her turn again
    page = signed_in(visit, anna, f"/#/games/{game['id']}")
    skip = page.locator(PLAYABLE).last

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/moves", lose_the_answer, times=1)
    skip.click()
    expect(page.locator(PLAYABLE)).to_have_count(3)
    assert anna.view(game)["version"] == 2

    page.route("**/moves", lambda route: route.abort())
    skip.click()
    expect(page.locator("#offline")).to_contain_text("nothing is lost")
    page.reload()
    expect(page.locator(".banner")).to_contain_text("Playing your card")
    assert anna.view(game)["version"] == 2
    page.unroute("**/moves")
    expect(page.locator(PLAYABLE)).to_have_count(2)
    assert anna.view(game)["version"] == 3


def test_an_illegal_card_says_why_and_ranking_the_hand_sets_orders(served, visit):
    anna, bram, game = rigged(served, "1 4 pass", 19)
    page = signed_in(visit, anna, f"/#/games/{game['id']}", **PHONE)
    expect(page.get_by_role("button", name="4. That would make 23")).to_be_disabled()
    page.get_by_text("Standing orders").click()
    for name in ("Rank 1", "Rank Pass", "Move Pass up"):
        page.get_by_role("button", name=name, exact=True).click()
    page.get_by_label("Highest total for 1").fill("10")
    check_access(page)
    page.get_by_role("button", name="Save orders").click()
    expect(page.locator(".story").first).to_contain_text("played Pass by orders")
    assert anna.view(game)["you"]["orders"]["prefer"] == [
        {"card": "pass"},
        {"card": "1", "max_total": 10},
    ]
    bram.play(game)
    expect(page.locator(".story").first).to_contain_text(f"{bram.name} played 1. Total: 20.")


def test_a_stranger_watches_live_and_steps_through_the_record(served, visit):
    players = [Client(served.url) for _ in range(3)]
    game = start_game(players, lives=2, visibility="public", name=secrets.token_hex(4))
    page = visit()
    page.get_by_role("link", name=game["name"]).click()
    views = [play_on(players, game, moves=1)]
    expect(page.locator(".total b")).to_have_text(str(views[0]["total"]))
    expect(page.locator(".seat .card.back").first).to_be_attached()
    expect(page.locator(".seat .card:not(.back), .hand")).to_have_count(0)
    while views[-1]["turn"]:
        views.append(play_on(players, game, moves=1))
    page.get_by_role("link", name="Replay with open hands").click()
    page.get_by_role("button", name="Next").click()
    check_access(page)
    for view in views:
        page.get_by_label("Move", exact=True).fill(str(view["version"]))
        shown = page.evaluate(
            """() => [document.querySelector(".total b").textContent,
                parseInt(document.querySelector(".pile small").textContent),
                [...document.querySelectorAll(".open-hand")].map((hand) => hand.children.length)]"""
        )
        assert shown == [str(view["total"]), view["pile_size"], [s["cards"] for s in view["seats"]]]


def test_settings_reach_the_account(served, visit):
    anna = Client(served.url)
    page = signed_in(visit, anna, "/#/settings", timezone_id="Europe/Amsterdam", **PHONE)
    page.get_by_label("Stop my clock at night").check()
    page.get_by_role("button", name="Save quiet hours").click()
    page.get_by_label("Last day away").fill(
        page.evaluate("new Date(Date.now() + 3e8).toJSON()")[:10]
    )
    page.get_by_role("button", name="Go on vacation").click()
    page.get_by_label("Email address").fill("anna@example.org")
    page.get_by_label("Mail me results").uncheck()
    page.get_by_role("button", name="Save email").click()
    page.get_by_label("What it is for").fill("My bot")
    page.get_by_label("Password", exact=True).first.fill(PASSWORD)
    page.get_by_role("button", name="Create a token").click()
    anna.headers["Authorization"] = f"Bearer {page.get_by_label('Your new token').input_value()}"
    expect(page.get_by_role("button", name="I am back")).to_be_visible()
    expect(page.get_by_role("button", name="Send the link again")).to_be_visible()
    check_access(page)
    me = anna.get("/me")
    assert (me["time_zone"], me["quiet_hours"]) == (
        "Europe/Amsterdam",
        {"from": "23:00", "to": "08:00"},
    )
    assert (bool(me["vacation_until"]), me["email_preferences"]["result"]) == (True, False)
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()


def test_both_languages_have_every_phrase_and_the_page_allows_only_its_own_scripts(visit):
    page = visit("/#/rules")
    page.get_by_role("button", name="Nederlands").click()
    expect(page.get_by_role("img", name="Moordenaar")).to_be_visible()
    check_access(page)
    en, nl = (
        page.evaluate(f"import('/static/play/words/{code}.js').then((m) => Object.keys(m.default))")
        for code in ("en", "nl")
    )
    assert "signIn" in en
    assert en == nl
    policy = page.request.get("/").headers["content-security-policy"]
    assert policy.startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in policy
