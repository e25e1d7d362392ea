"""The pages round the table say what needs the player, and do nothing that surprises them."""

import re

import pytest
from playwright.sync_api import expect

from games.engine.cards import COUNTS
from harness.client import PASSWORD, Client
from tests.journeys.browser.support import (
    PHONE,
    at_table,
    check_access,
    choose,
    rigged,
    signed_in,
    uncovered,
    unfold,
)


def test_a_game_that_starts_shows_on_any_page_and_in_the_title_until_it_is_opened(served, visit):
    anna, bram = Client(served.url), Client(served.url)
    game = anna.post("/games", players=2, clock={"turn_seconds": 600})
    with (page := signed_in(visit, anna, "/#/leaderboard", **PHONE)).expect_response("**/me/feed*"):
        page.goto("/#/rules")
    expect(page).to_have_title("Super 5")
    bram.post(f"/games/{game['id']}/join", code=game["join_code"])
    expect(page).to_have_title("(1) Super 5")
    page.mouse.wheel(0, 900)
    uncovered(page.get_by_role("link", name=re.compile("Games.*1 game needs you")))
    uncovered(page.get_by_role("link", name="Go to your game"))
    check_access(page)
    page.goto(f"/#/games/{game['id']}.")  # as pasted from the end of a sentence
    expect(page.locator(".hand")).to_be_visible()
    expect(page.locator(".badge")).to_be_hidden()


def test_a_bot_does_not_take_the_last_seat_without_asking(served, visit):
    anna = Client(served.url)
    game = anna.post("/games", players=2)
    page = at_table(visit, anna, game)
    page.confirms = False
    page.get_by_role("button", name="Add a bot").click()
    assert ("nobody else can join" in page.questions[0], anna.view(game)["status"]) == (
        True,
        "open",
    )
    page.confirms = True
    page.get_by_role("button", name="Add a bot").click()
    expect(page.locator(".hand")).to_be_visible()


def test_the_home_page_names_a_vacation_an_unconfirmed_address_and_a_tables_pace(served, visit):
    anna = Client(served.url)
    anna.post("/games", players=2, clock={"turn_seconds": 7200})
    anna.ask("PUT", "/me/vacation", {"days": 2})
    anna.ask("PATCH", "/me", {"email": "anna@example.org"})
    page = signed_in(visit, anna, "/", **PHONE)
    for text in ("You are on vacation until", "sent to anna@example.org", "2 hrs a turn"):
        expect(page.locator("main")).to_contain_text(text)
    check_access(page)


def test_a_profile_leads_to_a_game_with_that_player(served, visit):
    anna, bram = Client(served.url), Client(served.url)
    page = signed_in(visit, anna, f"/#/players/{bram.name}", **PHONE)
    page.get_by_role("link", name="Invite to a game").click()
    expect(page.locator("[name=guest1]")).to_have_value(bram.name)
    check_access(page)
    page.locator("[name=guest1]").press("Enter")
    expect(page.locator(".chairs")).to_contain_text(bram.name)
    assert len(bram.get("/me/invitations")["results"]) == 1


def test_a_forms_button_works_at_once_after_its_error_is_corrected(served, visit):
    anna, page = Client(served.url), visit("/#/sign-in", **PHONE)
    page.get_by_label("Username").fill(anna.name)
    page.get_by_label("Password").fill("a wrong password")
    button = page.get_by_role("button", name="Sign in")
    button.click()
    expect(page.locator(".error")).to_be_visible()
    page.wait_for_timeout(500)  # until the guard against a double tap has gone
    page.get_by_label("Password").fill(PASSWORD)
    box = button.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.get_by_role("link", name="Settings")).to_be_visible()


def test_the_home_page_tells_open_games_apart_and_drops_a_declined_proposal(served, visit):
    anna, bram, cleo, game = rigged(served, "redeal 1 2", "1 2 3", "4 5 6", name="Redealt")
    cleo.ask("PUT", f"/games/{game['id']}/orders", {"prefer": [{"card": "6"}], "hand_version": 1})
    anna.post(f"/games/{game['id']}/moves", card="redeal", version=1)
    for options in ({"players": 2}, {"players": 3}, {"players": 3, "invite": [bram.name]}):
        cleo.post("/games", **options)
    page = signed_in(visit, cleo, "/", **PHONE)
    page.locator(".panel", has_text="Waiting for you").get_by_role("link", name="Redealt").click()
    page.get_by_role("button", name="Cancel").click()
    page.reload()
    expect(page.get_by_role("button", name="Rank my cards")).to_be_visible()
    page.get_by_role("link", name="Games").click()
    expect(page.locator(".panel", has_text="Running").locator("strong")).to_have_text(
        [f"With {bram.name}", "Your table for 3", "Your table for 2", "Redealt"]
    )
    expect(page.get_by_text("Waiting for you")).to_be_hidden()


def test_a_game_that_i_have_resigned_from_shows_no_clock(served, visit):
    anna, _, _, game = rigged(served, "1", "1", "1")
    anna.post(f"/games/{game['id']}/resign")
    row = signed_in(visit, anna, "/").locator(f"a[href$='{game['id']}']")
    expect(row).to_contain_text("You resigned")
    expect(row.locator(".countdown")).to_have_count(0)


def test_after_a_block_neither_player_is_misled_about_a_rematch(served, visit):
    anna, bram, game = rigged(served, "1", "1")
    anna.post(f"/games/{game['id']}/resign")
    anna.ask("PUT", f"/me/blocks/{bram.name}")
    blocked = at_table(visit, bram, game)
    blocker = at_table(visit, anna, game)
    for asked in (False, True):
        if asked:
            blocked.get_by_role("button", name="Rematch").click()
            expect(blocked.get_by_role("link", name="Open the rematch")).to_be_visible()
            blocker.reload()
        expect(blocker.locator(".rematch")).to_contain_text(f"You have blocked {bram.name}")
        expect(blocker.locator(".rematch button")).to_have_count(0)
    expect(blocked.locator(".rematch")).to_contain_text(f"{anna.name} will not be in the rematch")


def test_a_seat_that_is_left_for_the_link_can_be_taken_and_a_kept_one_can_be_opened(served, visit):
    anna, bram = Client(served.url), Client(served.url)
    page = signed_in(visit, anna, f"/#/new/{bram.name}", **PHONE)
    choose(page, "Players", "3")
    page.get_by_role("button", name="1 hr").click()
    page.get_by_role("button", name="Create the game").click()
    expect(page.get_by_label("Invitation link")).to_be_visible()
    (mixed,) = anna.get("/me/games")["results"]
    assert (mixed["seats_reserved"], mixed["clock"]["turn_seconds"]) == (False, 3600)

    page.goto(f"/#/new/{bram.name}")
    page.get_by_role("button", name="Create the game").click()
    expect(page.get_by_text("The invitation has been sent")).to_be_visible()
    bram.post(f"/games/{page.url.rpartition('/')[2]}/leave")
    expect(page.get_by_text(f"{bram.name} is not coming.")).to_be_visible()
    expect(page.locator(".chairs")).to_contain_text("by invitation only")
    page.get_by_role("button", name="Allow a link").click()
    expect(page.get_by_label("Invitation link")).to_be_visible()


def test_a_house_deck_that_is_too_small_is_refused_with_its_size(served, visit):
    page = signed_in(visit, Client(served.url), "/#/new", **PHONE)
    choose(page, "Players", "6")
    unfold(page, "House deck")
    for card in "01234":
        page.locator(f"[name=count_{card}]").fill("0")
    page.get_by_role("button", name="Create the game").click()
    expect(page.locator(".error")).to_contain_text("This deck has 37 cards.")
    check_access(page)


def test_a_table_that_outgrows_its_house_deck_says_so(served, visit):
    anna, bram = Client(served.url), Client(served.url)
    deck = dict.fromkeys(COUNTS, 0) | {"0": 12, "1": 12}
    page = at_table(visit, anna, anna.post("/games", players=2, invite=[bram.name], deck=deck))
    page.get_by_role("button", name="Add a bot").click()
    expect(page.locator(".error")).to_contain_text("house deck has too few cards")


def test_a_message_in_the_waiting_room_is_pointed_to_until_it_is_read(served, visit):
    anna, bram = Client(served.url), Client(served.url)
    game = anna.post("/games", players=6, invite=[bram.name])
    bram.post(f"/games/{game['id']}/join")
    page = at_table(visit, anna, game)
    bram.post(f"/games/{game['id']}/messages", text="Who else?")
    sign = page.get_by_role("button", name="1 new message")
    expect(sign).to_be_visible()
    uncovered(sign)
    sign.click()
    uncovered(page.get_by_text("Who else?"))
    expect(sign).to_have_count(0)


@pytest.mark.parametrize("visibility", ["public", "private"])
def test_a_removed_player_is_told_so_and_offered_no_seat(served, visit, visibility):
    anna, bram = Client(served.url), Client(served.url)
    game = anna.post("/games", players=3, invite=[bram.name], visibility=visibility)
    bram.post(f"/games/{game['id']}/join")
    anna.ask("DELETE", f"/games/{game['id']}/players/{bram.name}")
    page = signed_in(visit, bram, f"/#/join/{game['id']}/{anna.view(game)['join_code'] or ''}")
    expect(page.get_by_text("You were removed from this game")).to_be_visible()
    expect(page.get_by_role("button", name="Join the game")).to_have_count(0)
