from playwright.sync_api import expect

from harness.client import Client
from harness.processes import eventually
from tests.journeys.browser.support import (
    PHONE,
    at_table,
    check_access,
    double_tap,
    rigged,
    signed_in,
)

RUDE = "<img src=x onerror=alert(1)>"


def test_a_host_makes_a_table_with_a_house_deck_edits_it_and_chats(served, visit):
    host, anna, bram = (Client(served.url) for _ in range(3))
    page = signed_in(visit, host, "/#/new", **PHONE)
    page.get_by_text("More options").click()
    page.get_by_label("I host").check()
    page.get_by_text("House deck").click()
    page.locator("[name=count_7]").fill("2")
    page.get_by_role("button", name="One 7 more").dblclick()
    check_access(page)
    page.get_by_role("button", name="Create the game").click()
    for guest in (anna, bram):
        page.locator("[name=guest]").fill(guest.name)
        page.get_by_role("button", name="Invite", exact=True).click()
        expect(page.locator(".chairs")).to_contain_text(guest.name)
    (game,) = host.get("/me/games?role=host")["results"]
    anna.post(f"/games/{game['id']}/join")
    page.get_by_label("Your message").fill("Half a thought")
    anna.post(f"/games/{game['id']}/messages", text=RUDE)
    expect(page.locator(".chat bdi")).to_have_text([RUDE])
    check_access(page)
    page.get_by_role("button", name=f"Remove {bram.name}").click()
    expect(page.locator(".chairs")).not_to_contain_text(bram.name)
    page.get_by_role("button", name="Add a bot").click()
    expect(page.locator(".total")).to_be_visible()
    page.get_by_role("button", name="Send").click()
    expect(page.locator(".chat bdi")).to_have_text([RUDE, "Half a thought"])
    assert anna.view(game)["rules"]["deck"]["7"] == 4

    other = signed_in(visit, anna, f"/#/games/{game['id']}", locale="nl-NL", **PHONE)
    other.get_by_role("button", name="1 nieuw bericht").click()
    eventually(lambda: other.title() and anna.view(game)["you"]["seen_message"] == 2)
    check_access(other)


def test_find_me_a_game_is_one_button(served, visit):
    anna, bram = Client(served.url), Client(served.url)
    page = signed_in(visit, anna, "/#/find", **PHONE)
    page.get_by_role("button", name="Find me a game").dblclick()
    expect(page.get_by_text("Looking for opponents")).to_be_visible()
    bram.post("/match", players=2)
    expect(page.locator(".hand")).to_be_visible()
    assert len(anna.get("/me/games")["results"]) == 1


def test_someone_who_is_moved_by_matching_follows_to_the_new_table(served, visit):
    anna, bram, cleo = (Client(served.url) for _ in range(3))
    wanted = {"players": 5, "turn_seconds": 259200}
    anna.ask("PUT", f"/me/blocks/{cleo.name}")
    fuller, _, own = (each.post("/match", **wanted) for each in (anna, bram, cleo))
    page = at_table(visit, cleo, own)
    page.wait_for_timeout(500)
    anna.ask("DELETE", f"/me/blocks/{cleo.name}")
    page.wait_for_url(f"**/games/{fuller['id']}")
    expect(page.locator(".chairs")).to_contain_text(bram.name)


def test_a_second_tap_on_join_does_not_leave(served, visit):
    anna, bram = Client(served.url), Client(served.url)
    game = anna.post("/games", players=3, invite=[bram.name], seats_reserved=True)
    page = at_table(visit, bram, game)
    expect(page.get_by_text(f"{anna.name} invites you")).to_be_visible()
    double_tap(page, page.get_by_role("button", name="Join the game"), pause_ms=200)
    expect(page.get_by_role("button", name="Leave")).to_be_visible()
    assert bram.view(game)["you"]


def test_the_creator_changes_an_open_game_and_no_seat_appears_by_accident(served, visit):
    anna, bram, _ = rigged(served, "1", "1")
    game = anna.post("/games", players=4, invite=[Client(served.url).name])
    page = at_table(visit, anna, game)
    page.get_by_role("button", name=bram.name).click()
    page.get_by_role("button", name="Invite", exact=True).click()
    expect(page.locator(".chairs")).to_contain_text(bram.name)
    bram.post(f"/games/{game['id']}/join")
    page.locator("[name=guest]").fill(bram.name.upper())
    page.get_by_role("button", name="Invite", exact=True).click()
    expect(page.locator(".error")).to_contain_text("already have a seat")
    page.get_by_role("button", name="Remove Free seat").click()
    expect(page.locator(".chairs li")).to_have_count(3)
    page.get_by_text("Change the game").click()
    page.get_by_label("Name of the game").fill("Sunday")
    page.get_by_label("Who can join").select_option("public")
    check_access(page)
    page.get_by_role("button", name="Save the changes").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Sunday")
    page.confirms = False
    page.get_by_role("button", name="Start with these players").click()
    assert page.questions[-1].startswith("Start without")
    assert [anna.view(game)[key] for key in ("status", "visibility")] == ["open", "public"]


def test_renaming_a_game_leaves_its_seats_as_another_tab_has_set_them(served, visit):
    anna = Client(served.url)
    game = anna.post("/games", players=3)
    page = at_table(visit, anna, game)
    page.get_by_text("Change the game").click()
    page.get_by_label("Name of the game").fill("Sunday")
    assert anna.send("PATCH", f"/games/{game['id']}", {"seats_reserved": True}).is_success
    page.get_by_role("button", name="Save the changes").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Sunday")
    assert anna.view(game)["seats_reserved"] is True


def test_someone_who_is_removed_and_those_who_hold_the_old_link_are_told(served, visit):
    anna, bram = Client(served.url), Client(served.url)
    game = anna.post("/games", players=2, invite=[bram.name])
    link = visit(f"/#/join/{game['id']}/{game['join_code']}")
    expect(link.get_by_role("heading", level=1)).to_have_text("This game has no free seat.")
    page = at_table(visit, bram, game)
    anna.ask("DELETE", f"/games/{game['id']}/players/{bram.name}")
    expect(page.get_by_text(f"You are signed in as {bram.name}. You may have been")).to_be_visible()
    link.reload()
    expect(link.get_by_role("heading", level=1)).to_contain_text("Ask whoever sent it")
