"""From a rated game to its review, the profile and the leaderboard, on a phone."""

import re

from playwright.sync_api import expect

from harness.client import Client, play_on
from harness.processes import eventually
from tests.journeys.browser.support import PHONE, SKIP, check_access, signed_in, unfold

OF_PLAYER = "key = (SELECT rating_key FROM players_player WHERE username = %s)"


def test_a_rated_game_ends_in_places_ratings_and_a_review(served, visit):
    anna, bram = Client(served.url), Client(served.url)
    page = signed_in(visit, anna, "/#/new", **PHONE)
    page.get_by_label("Rated").last.check()
    unfold(page, "More options")
    page.locator("[name=mode]").last.select_option("quick")
    page.get_by_role("button", name="Create the game").click()
    expect(page.get_by_label("Rated").last).to_have_accessible_description(
        re.compile("standard one")
    )
    check_access(page)
    page.get_by_role("link", name="Strangers").click()
    expect(page.get_by_role("button", name="Find me a game")).to_be_visible()
    page.get_by_label("Rated").check()
    page.get_by_role("button", name="Find me a game").click()
    page.wait_for_url(re.compile("games/"))
    game = play_on([anna, bram], bram.post("/match", players=2, rated=True), 30)
    bram.post(f"/games/{game['id']}/resign")
    eventually(lambda: page.evaluate(SKIP) or page.locator(".standings li").count())
    expect(page.locator(".standings li")).to_have_text(
        [re.compile(rf"1{anna.name}.*\+9\.2"), re.compile(rf"2{bram.name}Resigned-9\.2")]
    )
    check_access(page)

    page.get_by_role("link", name="Replay").click()
    expect(page.get_by_text("not the truth")).to_be_visible()
    page.get_by_role("button", name="Next difference").click()
    decisions = anna.get(f"/games/{game['id']}/review")["decisions"]
    differing = [d["move"] for d in decisions if d["seat"] == 0 and d["card"] != d["expert"]]
    expect(page.locator(".marks i")).to_have_count(len(differing))
    expect(page.get_by_role("slider")).to_have_value(str(differing[0]))
    page.get_by_role("button", name="Previous difference").click()
    expect(page.get_by_role("slider")).to_have_value(str(differing[-1]))
    expect(page.locator(".verdict")).to_contain_text("The expert would have played")
    check_access(page)

    # As if she had played for a month.
    served.sql(f"UPDATE ratings_rating SET games = 30 WHERE {OF_PLAYER}", anna.name)
    served.sql(
        f"""INSERT INTO ratings_dailyrating (key, date, value)
            SELECT key, date - n, value + 30 * sin(n / 3.0) - n
            FROM ratings_dailyrating, generate_series(1, 30) n WHERE {OF_PLAYER}""",
        anna.name,
    )
    dutch = signed_in(visit, bram, "/#/", locale="nl-NL", color_scheme="dark", **PHONE)
    dutch.get_by_role("link", name="Ranglijst").first.click()
    expect(dutch.locator(".standings li")).to_contain_text([anna.name, bram.name])
    expect(dutch.locator("h2 + .standings")).to_contain_text(bram.name)  # among the provisional
    check_access(dutch)
    dutch.get_by_role("link", name=anna.name).click()
    expect(dutch.get_by_text("1 spel: jij 0, de ander 1")).to_be_visible()
    expect(dutch.get_by_role("img", name="De rating door de tijd")).to_be_visible()
    expect(dutch.locator(".games li")).to_have_count(1)
    check_access(dutch)
