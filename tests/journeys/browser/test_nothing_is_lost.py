"""No action is lost or faked: offline, from a second tab, or signed out."""

import re

import pytest
from playwright.sync_api import expect

from harness.client import PASSWORD, Client
from harness.processes import eventually
from tests.journeys.browser.support import (
    PHONE,
    PLAYABLE,
    check_access,
    choose,
    enter,
    in_view,
    rank,
    rigged,
    signed_in,
    unfold,
)


def test_a_dropped_connection_neither_loses_nor_doubles_a_move(served, visit):
    anna, _, game = rigged(served, "1 skip skip skip", "1")  # after a skip it is her turn again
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
    expect(page.locator("#warning")).to_contain_text("Your clocks keep running")
    page.reload()
    expect(page.locator(".banner")).to_contain_text("has not arrived yet")
    assert anna.view(game)["version"] == 2
    page.unroute("**/moves")
    expect(page.locator(PLAYABLE)).to_have_count(2)
    assert anna.view(game)["version"] == 3


def test_orders_being_edited_survive_a_draw_and_another_language(served, visit):
    anna, bram, game = rigged(served, "draw2 1", "3 4 pass")
    page = signed_in(visit, bram, f"/#/games/{game['id']}")
    rank(page, "4")
    page.get_by_text("Ranges and autopilot").click()
    page.get_by_label("Lowest total for 4").fill("15")
    anna.post(f"/games/{game['id']}/moves", card="draw2", version=1)
    expect(page.locator(".hand li")).to_have_count(5)
    page.get_by_role("button", name="Nederlands").click()
    page.get_by_role("button", name="Sla op en speel").first.click()
    expect(page.locator("#toast")).to_have_text(re.compile("^Opgeslagen. Geen van je"))
    assert bram.view(game)["you"]["orders"]["prefer"] == [{"card": "4", "min_total": 15}]


def test_orders_from_elsewhere_and_autopilot_are_not_set_without_a_word(served, visit):
    _, bram, game = rigged(served, "1", "3 4")
    page = signed_in(visit, bram, f"/#/games/{game['id']}")
    page.get_by_text("Ranges and autopilot").click()
    page.get_by_role("combobox", name="Autopilot").select_option("steady")
    bram.ask("PUT", f"/games/{game['id']}/orders", {"play_forced": True})
    page.get_by_role("button", name="Save orders").click()
    expect(page.locator(".error")).to_contain_text("changed elsewhere")
    page.confirms = False
    page.get_by_role("button", name="Save orders").click()
    eventually(lambda: page.wait_for_timeout(50) or page.questions)
    assert ("whole game" in page.questions[0], bram.view(game)["you"]["orders"]["autopilot"]) == (
        True,
        None,
    )


def test_cancelling_a_game_asks_first(served, visit):
    anna = Client(served.url)
    game = anna.post("/games", players=2)
    page = signed_in(visit, anna, f"/#/games/{game['id']}")
    page.confirms = False
    page.get_by_role("button", name="Cancel the game").click()
    assert (page.questions, anna.view(game)["status"]) == (
        ["Cancel this game for everyone?"],
        "open",
    )


def test_after_a_network_cut_the_page_recovers_and_a_sign_out_is_completed(served, visit):
    anna, bram, game = rigged(served, "1 2", "1 2")
    page = signed_in(visit, bram, "/")
    page.context.set_offline(True)
    page.goto(f"/#/games/{game['id']}")
    expect(page.locator("#warning")).to_contain_text("No connection")
    anna.play(game)
    page.context.set_offline(False)
    expect(page.locator(PLAYABLE)).to_have_count(2)
    expect(page.locator("#warning")).to_be_empty()

    page.get_by_role("link", name="Settings").click()
    expect(page.get_by_text(f"Signed in as {bram.name}")).to_be_visible()
    page.context.set_offline(True)
    page.get_by_role("button", name="Sign out").click()
    expect(page.locator("#toast")).to_contain_text("could not be told")
    assert len(bram.get("/tokens")["results"]) == 2
    page.context.set_offline(False)
    eventually(lambda: len(bram.get("/tokens")["results"]) == 1)


@pytest.mark.parametrize("where", ["game", "home"])
def test_a_device_whose_token_is_revoked_says_so(served, visit, where):
    anna, _, game = rigged(served, "1", "1", visibility="public")
    page = signed_in(visit, anna, "/")
    if where == "game":
        page.locator(".games a.due").click()
        expect(page.locator(PLAYABLE)).to_have_count(1)
    anna.post("/me/password", password=PASSWORD, new_password=PASSWORD)
    expect(page.locator("#warning")).to_contain_text("You were signed out")
    enter(page, "Sign in", anna.name)
    expect(page.locator(PLAYABLE if where == "game" else f"a[href$='{game['id']}']")).to_have_count(
        1
    )
    expect(page.locator("#warning")).to_be_empty()


def test_a_stale_tab_writes_neither_old_values_nor_another_accounts(served, visit):
    anna, bram = Client(served.url), Client(served.url)
    stale = signed_in(visit, anna, "/#/settings/email")
    stale.get_by_label("Mail me results").uncheck()
    anna.ask("PATCH", "/me", {"email": "new@example.org", "email_preferences": {"turn": False}})
    stale.get_by_role("button", name="Save email").click()
    expect(stale.get_by_label("Email address")).to_have_value("new@example.org")
    preferences = anna.get("/me")["email_preferences"]
    assert [preferences[kind] for kind in ("turn", "reminder", "result")] == [False, True, False]

    stale.get_by_label("Email address").fill("annas@example.org")
    other = visit("/#/settings", tab_of=stale)
    other.get_by_role("button", name="Sign out").click()
    enter(other, "Sign in", bram.name)
    expect(stale.get_by_text(f"Signed in as {bram.name}")).to_be_visible()
    expect(stale.get_by_label("Email address")).to_have_value("")


def test_errors_are_beside_their_field_in_view_and_in_the_readers_language(served, visit):
    page = signed_in(visit, Client(served.url), "/#/new", **PHONE)
    page.get_by_label("Name of the game").fill("Sunday game")
    choose(page, "Players", "4")
    page.get_by_label("Seat 4").select_option("invite")
    page.locator("[name=guest3]").fill("nobody-at-all")
    unfold(page, "More options")
    page.locator("input[name=turn_seconds]").fill("99")
    page.get_by_role("button", name="Nederlands").click()
    expect(page.get_by_label("Naam van het spel")).to_have_value("Sunday game")
    for name, says in (
        ("turn_seconds", "Kies van 5 sec tot 14 dagen."),
        ("guest3", "Die speler bestaat niet, of heeft al een plaats."),
    ):
        page.get_by_role("button", name="Maak het spel").click()
        expect(page.locator(f"input[name={name}]")).to_have_accessible_description(says)
        in_view(page.locator(".error"))
        check_access(page)
        page.locator("input[name=turn_seconds]").fill("1")
