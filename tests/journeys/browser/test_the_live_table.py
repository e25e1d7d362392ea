"""Play that one can follow, and orders given from the hand."""

import pytest
from playwright.sync_api import expect

from harness.client import Client
from harness.processes import eventually
from tests.journeys.browser.support import (
    PLAYABLE,
    at_table,
    check_access,
    double_tap,
    in_view,
    rank,
    rigged,
    uncovered,
)

# What the table shows each time that it is drawn, and the cards that fly over it.
WATCH = """() => {
    Object.assign(window, { lines: [], flights: [] });
    new MutationObserver((changes) => {
        const line = document.querySelector(".line").textContent;
        if (line !== lines.at(-1)) lines.push(line);
        for (const node of changes.flatMap(({ addedNodes }) => [...addedNodes]))
            if (node.matches?.(".flying")) flights.push(node.dataset.card);
    }).observe(document.documentElement, { childList: true, subtree: true });
}"""


def against_bots(served, own, *hands, **options):
    anna = Client(served.url)
    game = anna.post("/games", players=len(hands) + 1, bots=["steady"] * len(hands), **options)
    for seat, hand in enumerate((own, *hands)):
        deal = "UPDATE games_hand SET cards = %s WHERE game_id = %s AND seat = %s"
        served.sql(deal, hand.split(), game["id"], seat)
    served.sql("UPDATE games_game SET total = 0, clockwise = true WHERE id = %s", game["id"])
    anna.ask("PUT", f"/games/{game['id']}/seen", {"version": game["version"]})
    return anna, game


@pytest.mark.parametrize(("motion", "flights"), [("no-preference", list("1234")), ("reduce", [])])
def test_three_bots_replies_are_shown_one_at_a_time(served, visit, motion, flights):
    page = at_table(visit, *against_bots(served, "1 1", "2 2", "3 3", "4 4"), reduced_motion=motion)
    page.evaluate(WATCH)
    page.locator(PLAYABLE).first.click()
    expect(page.get_by_role("button", name="Skip ahead")).to_be_visible()
    expect(page.locator(".banner")).to_contain_text("Your turn")
    assert page.evaluate("lines")[-4:] == [
        "You played 1. Total: 1.",
        "Steady bot 1 played 2. Total: 3.",
        "Steady bot 2 played 3. Total: 6.",
        "Steady bot 3 played 4. Total: 10.",
    ]
    assert page.evaluate("flights") == flights


def test_a_short_clock_is_not_spent_on_playback(served, visit):
    anna, game = against_bots(served, "1 1", "2 2", "3 3", clock={"turn_seconds": 300})
    page = at_table(visit, anna, game)
    page.evaluate(WATCH)
    page.locator(PLAYABLE).first.click()
    expect(page.locator(".total b")).to_have_text("6")
    assert "You played 1. Total: 1." not in page.evaluate("lines")


def test_a_killer_and_a_rounds_end_are_moments_and_a_tap_skips(served, visit):
    anna, bram, game = rigged(served, "killer 1", "2 3")
    page = at_table(visit, bram, game)
    anna.post(f"/games/{game['id']}/moves", card="killer", version=1)
    expect(page.locator(".moment")).to_contain_text("You had no 0 and lost a life.")
    page.locator(PLAYABLE).first.click()
    eventually(lambda: page.title() and anna.view(game)["version"] == 3)
    anna.play(game)
    expect(page.locator(".moment")).to_contain_text(f"which cost {bram.name} a life.")
    expect(page.locator(".discard .card")).to_have_attribute("data-card", "1")
    page.wait_for_timeout(5500)  # A story stays for longer than any other moment.
    uncovered(page.locator(".told, .banner button"))
    check_access(page)
    page.locator(".middle").click()
    assert page.locator(".hand li").count() == 10
    expect(page.locator(".line")).to_have_text(
        f"{anna.name} won round 1. Everyone else lost a life."
    )
    assert anna.view(game)["version"] == 4
    expect(page.locator(".rounds")).to_contain_text("In round 1, a Killer from")
    page.get_by_role("button", name="Watch round 1").click()
    expect(page.locator(".line")).to_contain_text("dealt round 1")
    uncovered(page.get_by_text("Earlier", exact=True))
    check_access(page)
    page.get_by_role("button", name="Back to now").click()
    expect(page.get_by_text("Earlier", exact=True)).to_have_count(0)


@pytest.mark.parametrize("seats", [2, 3, 4, 5, 6])
def test_on_a_phone_every_lost_life_is_seen_and_nothing_is_covered(served, visit, seats):
    anna, *others, game = rigged(served, "killer 1", *["1 2 3 4 5 6 7 7 pass skip"] * (seats - 1))
    page = at_table(visit, others[0], game)
    anna.post(f"/games/{game['id']}/moves", card="killer", version=1)
    page.get_by_role("button", name="Pause").click()
    for name in ("you", *(other.name for other in others[1:])):
        expect(page.locator(".moment")).to_contain_text(name, ignore_case=True)
    page.wait_for_timeout(2600)  # A pause outlasts the moment's usual time.
    uncovered(page.locator(".hearts, .total, .discard .card, .moment, .banner button"))
    check_access(page)
    page.get_by_role("button", name="Step").click()
    expect(page.locator(".banner")).to_contain_text("Your turn")
    loss = "You had no 0 and lost a life" if seats == 2 else "That cost you"
    expect(page.locator(".line")).to_contain_text(loss)
    uncovered(page.locator(".hearts, .hand .card"))
    check_access(page)


def test_a_returning_player_can_watch_what_they_missed(served, visit):
    anna, game = against_bots(served, "1 1", "2 2", "3 3")
    anna.play(game)
    page = at_table(visit, anna, game)
    expect(page.locator(".banner")).to_contain_text("Your turn")
    in_view(page.locator(".hand"))
    check_access(page)
    page.get_by_role("button", name="Watch").click()
    expect(page.locator(".line")).to_have_text("Steady bot 1 played 2. Total: 3.")
    expect(page.locator(".banner")).to_contain_text("Your turn")


@pytest.mark.parametrize(("locale", "theme"), [("en-GB", "light"), ("nl-NL", "dark")])
def test_a_draft_and_the_orders_in_force_are_told_apart(served, visit, locale, theme):
    _, bram, game = rigged(served, "1 1", "0 1 2 2 4 5 draw2 skip total21 killer")
    page = at_table(visit, bram, game, locale=locale, color_scheme=theme)
    rank(page)
    for card in ("5", "2", "4", "2", "skip"):
        page.locator(f".hand [data-card='{card}']").first.click()
    places = ["2nd", "1st", "3rd"] if locale == "en-GB" else ["2e", "1e", "3e"]
    expect(page.locator(".hand .drafted")).to_have_text(places)
    check_access(page)
    expect(page.locator(".hand .in-force")).to_have_count(0)
    page.evaluate("scrollTo(0, 0)")
    uncovered(page.locator(".hand .card, .orders-bar button, .total, .hearts"))
    page.locator(".orders-bar .primary").click()
    expect(page.locator(".hand .in-force")).to_have_text(places)
    assert [each["card"] for each in bram.view(game)["you"]["orders"]["prefer"]] == [
        "5",
        "4",
        "skip",
    ]
    page.locator(".hand [data-card=killer]").click(force=True)
    expect(page.locator(".hand .in-force")).to_have_text(places)
    expect(page.locator(".worksheet")).to_have_count(0)
    check_access(page)


@pytest.mark.parametrize("locale", ["en-GB", "nl-NL"])
def test_at_a_table_of_six_the_whole_ranking_is_in_view(served, visit, locale):
    hand = "0 1 2 2 4 5 draw2 redeal total21 killer"
    page = at_table(visit, *against_bots(served, *[hand] * 6), locale=locale)
    rank(page)
    page.locator(".hand .card").first.click()
    page.evaluate("scrollTo(0, 0)")
    uncovered(page.locator(".hand .card, .orders-bar button, .total, .hearts"))
    check_access(page)


@pytest.mark.parametrize(("seats", "locale"), [(2, "en-GB"), (6, "nl-NL")])
@pytest.mark.parametrize(
    ("drawn", "in_sight"),
    [("pass skip", ".hand .card, .orders-bar button"), ("3 3 7 pass reverse skip", ".hand .card")],
)
def test_a_hand_that_draw_cards_have_grown_stays_in_view(
    served, visit, seats, locale, drawn, in_sight
):
    hand = f"0 1 2 2 4 5 draw2 redeal total21 killer {drawn}"
    page = at_table(visit, *against_bots(served, hand, *["1 2"] * (seats - 1)), locale=locale)
    uncovered(page.locator(".hand .card, .total, .hearts"))
    rank(page)
    page.locator(".hand .card").first.click()
    page.evaluate("scrollTo(0, 0)")
    uncovered(page.locator(f"{in_sight}, .total, .hearts"))
    check_access(page)


def test_a_double_tap_ranks_a_card_and_only_a_later_tap_takes_it_out(served, visit):
    anna, _, game = rigged(served, "1 2 3", "2 3")
    page = at_table(visit, anna, game)
    rank(page)
    double_tap(page, page.get_by_role("button", name="Rank 2"))
    ranked = page.get_by_role("button", name="Rank 2. Number 1 in your draft")
    ranked.click()
    expect(ranked).to_have_count(0)


def test_saving_a_ranking_that_plays_nothing_says_so(served, visit):
    anna, _, game = rigged(served, "2 pass skip", "2 3", total=21)
    page = at_table(visit, anna, game)
    rank(page, "2")
    page.locator(".orders-bar .primary").click()
    expect(page.locator("#toast")).to_contain_text("None of your ranked cards fits")


def test_a_ranking_that_is_cancelled_after_a_failed_save_is_never_sent(served, visit):
    anna, _, game = rigged(served, "1 2", "2 3")
    page = at_table(visit, anna, game)
    page.get_by_role("button", name="Rank for me").click()
    page.context.set_offline(True)
    page.locator(".orders-bar .primary").click()
    page.get_by_role("button", name="Cancel").click()
    page.context.set_offline(False)
    expect(page.locator("#warning")).to_be_empty()
    page.wait_for_timeout(1000)
    assert (anna.view(game)["version"], anna.view(game)["you"]["orders"]) == (1, None)


def test_a_ranking_that_is_on_its_way_offers_no_cancel_and_its_refusal_covers_nothing(
    served, visit
):
    _, bram, game = rigged(served, "1 1", "0 1 2 2 4 5 draw2 skip total21 killer")
    page, held = at_table(visit, bram, game), []
    rank(page, "4")
    bram.ask("PUT", f"/games/{game['id']}/orders", {"play_forced": True})
    page.locator(".orders-bar .primary").click()
    expect(page.locator("#toast")).to_contain_text("changed elsewhere")
    page.evaluate("scrollTo(0, 0)")
    toast = page.locator("#toast").bounding_box()
    assert toast["y"] + toast["height"] < page.locator(".hearts").first.bounding_box()["y"]
    check_access(page)
    page.route("**/orders", lambda route: held.append(route))
    page.locator(".orders-bar .primary").click()
    expect(page.locator(".orders-bar")).to_have_text("Saving your ranking…")
    eventually(lambda: page.title() and held)[0].continue_()
    expect(page.locator(".hand .in-force")).to_have_count(1)


def test_a_turn_that_arrives_while_ranking_makes_no_tap_play(served, visit):
    anna, bram, game = rigged(served, "1 1", "2 3")
    page = at_table(visit, bram, game)
    rank(page, "3")
    anna.play(game)
    expect(page.locator(".banner")).to_contain_text("Your turn")
    page.get_by_role("button", name="Rank 2").click()
    expect(page.locator(".hand .drafted")).to_have_text(["2nd", "1st"])
    assert bram.view(game)["version"] == 2


def test_a_turn_that_arrives_over_the_proposal_for_a_new_hand_makes_no_tap_play(served, visit):
    anna, bram, cleo, game = rigged(served, "redeal 1 2", "1 2 3", "4 5 6")
    path = f"/games/{game['id']}"
    cleo.ask("PUT", f"{path}/orders", {"prefer": [{"card": "6"}], "hand_version": 1})
    anna.post(f"{path}/moves", card="redeal", version=1)
    deal = "UPDATE games_hand SET cards = '{1,2}' WHERE game_id = %s AND seat > 0"
    served.sql(deal, game["id"])
    page = at_table(visit, cleo, game)
    expect(page.locator(".worksheet")).to_contain_text("A new hand")
    bram.play(game)
    expect(page.locator(".banner")).to_contain_text("Your turn")
    page.locator(".hand [data-card='2']").click()
    expect(page.locator(".hand .drafted")).to_have_text(["1st"])
    assert cleo.view(game)["version"] == 3


def test_a_draft_that_is_left_is_named_and_kept(served, visit):
    _, bram, game = rigged(served, "1 1", "2 3")
    page = at_table(visit, bram, game)
    rank(page, "3")
    page.get_by_role("link", name="Games").click()
    expect(page.locator("#toast")).to_contain_text("Your ranking is not saved")
    page.reload()
    page.go_back()
    expect(page.locator(".hand .drafted")).to_have_text(["1st"])


def test_an_abandoned_draft_does_not_hide_the_prompt_for_a_new_hand(served, visit):
    anna, _, cleo, game = rigged(served, "redeal 1 2", "1 2 3", "4 5 6")
    page = at_table(visit, cleo, game)
    for name in ("Rank for me", "Save this ranking"):
        page.get_by_role("button", name=name).click()
    expect(page.locator(".hand .in-force")).to_have_count(3)
    rank(page, "4")
    anna.post(f"/games/{game['id']}/moves", card="redeal", version=1)
    expect(page.locator(".worksheet")).to_contain_text("A new hand")
    expect(page.locator(".hand .in-force")).to_have_count(0)


def test_a_last_chance_is_named_and_after_a_move_the_next_game_is_offered(served, visit):
    anna, _, game = rigged(served, "1 1", "2 3", clock={"max_misses": 2})
    served.sql("UPDATE games_hand SET misses = 1 WHERE game_id = %s", game["id"])
    other = anna.post("/games", players=2, bots=["steady"], name="The other")
    page = at_table(visit, anna, game)
    expect(page.locator(".alarm")).to_have_text("Miss your next turn and you are out.")
    page.locator(PLAYABLE).first.click()
    page.get_by_role("link", name="Next game: The other").click()
    page.wait_for_url(f"**/games/{other['id']}")


def test_an_upgrade_reaches_an_open_page_but_waits_for_a_draft(served, visit):
    _, bram, game = rigged(served, "1 1", "2 3")
    page = at_table(visit, bram, game)
    rank(page, "3")
    newer = {"Super5-Client-Version": "newer"}
    page.route(f"{served.url}/", lambda route: route.fulfill(headers=newer), times=1)
    page.evaluate("window.old = true; dispatchEvent(new Event('focus'))")
    page.wait_for_timeout(500)
    assert page.evaluate("window.old")
    page.get_by_role("link", name="How to play").click()
    expect(page.get_by_role("heading", name="How to play")).to_be_visible()
    assert not page.evaluate("window.old")
    assert page.request.get("/client/older/app.js").status == 404
