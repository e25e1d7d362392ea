"""Playing and watching in the browser client, in headless Chromium."""

import secrets

import pytest
from playwright.sync_api import expect

from harness.client import PASSWORD, Client, play_on, start_game
from harness.processes import eventually
from tests.journeys.browser.support import (
    PHONE,
    PLAYABLE,
    SKIP,
    SKIP_OR_PLAY,
    check_access,
    enter,
    in_view,
    rigged,
    signed_in,
)

MEASURE_CAPTIONS = """[...document.querySelectorAll(".hand .caption")].map((caption) => {
    const text = new Range();
    text.selectNodeContents(caption);
    const overhang = text.getBoundingClientRect().width - caption.parentElement.offsetWidth;
    return { overhang, size: parseFloat(getComputedStyle(caption).fontSize) };
})"""
NASTY = "<img src=x onerror=alert(1)>"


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
            page.evaluate(SKIP_OR_PLAY)
        return all(page.locator("a[href$=replay]").count() for page in (anna, bram))

    eventually(step, 120, every=0.05)
    results = [page.locator(".banner").inner_text() for page in (anna, bram)]
    assert (results[0] == "You won!") != (results[1] == "Je hebt gewonnen!")
    anna.get_by_role("button", name="Rematch").click()
    expect(bram.locator(".rematch")).to_contain_text("vraagt om een revanche")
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
        for _ in range(20):
            page.keyboard.press("Tab")
            if page.evaluate("s => document.activeElement.matches(s)", selector):
                return
        pytest.fail(f"Tab does not reach {selector}.")

    page.wait_for_selector("[name=username]")
    tab_to("[name=username]")
    page.keyboard.type(f"keys-{secrets.token_hex(3)}")
    tab_to("[name=password]")
    page.keyboard.type(PASSWORD)
    tab_to("button.primary")
    page.keyboard.press("Enter")
    own_cards = page.locator("details .story li", has_text="You played")
    page.get_by_text("The whole game").evaluate("summary => summary.click()")
    for played in range(1, 4):
        page.wait_for_selector(PLAYABLE)
        tab_to(PLAYABLE)
        page.keyboard.press("Enter")
        expect(own_cards).to_have_count(played)
        page.wait_for_selector(PLAYABLE)
        page.keyboard.press("Enter")  # a second press, however late, plays no second card
        expect(page.locator(".hand .sending")).to_have_count(0)
        expect(own_cards).to_have_count(played)


def test_an_illegal_card_says_why_and_ranking_the_hand_sets_orders(served, visit):
    anna, bram, game = rigged(served, "1 4 pass", "1 4 pass", total=19)
    page = signed_in(visit, anna, f"/#/games/{game['id']}", **PHONE)
    expect(page.get_by_role("button", name="4. That would make 23")).to_be_disabled()
    page.get_by_role("button", name="Rank my cards").click()
    for name in ("Rank 1", "Rank Pass"):
        page.get_by_role("button", name=name).click()
    page.get_by_text("Ranges and autopilot").click()
    page.get_by_role("button", name="Move Pass up").click()
    page.get_by_label("Highest total for 1").fill("10")
    check_access(page)
    page.get_by_role("button", name="Save and play now").first.click()
    expect(page.locator("#toast")).to_have_text("Your orders played 1 card.")
    expect(page.locator(".line")).to_have_text("Your orders played Pass. Total: 19.")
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
    replay = page.get_by_role("link", name="Replay with open hands")
    eventually(lambda: page.evaluate(SKIP) or replay.count())
    replay.click()
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator(".caption-line")).to_contain_text("Move 3 of")
    page.get_by_role("button", name="Pause").click()
    page.get_by_label("Move", exact=True).fill("5")
    page.wait_for_url("**/replay/5")
    page.reload()
    expect(page.locator(".caption-line")).to_contain_text("Move 5 of")
    check_access(page)
    for view in views:
        page.get_by_label("Move", exact=True).fill(str(view["version"]))
        shown = page.evaluate(
            """() => [document.querySelector(".total b").textContent,
                parseInt(document.querySelector(".pile small").textContent),
                [...document.querySelectorAll(".open-hand")].map((hand) => hand.children.length)]"""
        )
        assert shown == [str(view["total"]), view["pile_size"], [s["cards"] for s in view["seats"]]]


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


@pytest.mark.parametrize(("locale", "theme"), [("en-GB", "light"), ("nl-NL", "dark")])
def test_on_a_phone_the_hand_and_the_replays_controls_are_in_view(served, visit, locale, theme):
    hand = "0 1 5 draw2 pass skip reverse total21 redeal killer"
    anna, *others, _ = rigged(served, *[hand] * 6, visibility="public")
    page = signed_in(visit, anna, "/", locale=locale, color_scheme=theme, **PHONE)
    page.locator(".games a.due").click()
    in_view(page.locator(".hand"))
    captions = page.evaluate(MEASURE_CAPTIONS)
    assert len(captions) == 7
    assert [each for each in captions if each["size"] < 11 or each["overhang"] > 0] == []
    expect(page.locator(".effects li")).to_have_count(7)
    check_access(page)
    ended = start_game([anna, *others], visibility="public")
    for player in others:
        player.post(f"/games/{ended['id']}/resign")
    page.goto(f"/#/games/{ended['id']}/replay")
    places = set()
    for _ in range(5):
        in_view(page.locator(".stepper"))
        places.add(page.locator(".stepper button").last.bounding_box()["y"])
        page.locator(".stepper button").last.click()
    assert len(places) == 1
    check_access(page)


def test_a_rematch_says_whether_it_waits_or_was_declined(served, visit):
    anna, bram, game = rigged(served, "1", "1")
    bram.post(f"/games/{game['id']}/resign")
    rematch = anna.post(f"/games/{game['id']}/rematch")
    asker, other = (
        signed_in(visit, who, f"/#/games/{game['id']}", **PHONE) for who in (anna, bram)
    )
    expect(asker.locator(".rematch")).to_contain_text(f"waits for {bram.name}")
    check_access(other)
    other.get_by_role("button", name="Decline").click()
    expect(other.locator(".rematch")).to_contain_text("You have no place in the last rematch")
    expect(asker.locator(".rematch")).to_contain_text(f"{bram.name} will not be in the rematch")
    assert anna.view(rematch)["invited"] == []
    anna.post(f"/games/{rematch['id']}/leave")
    other.get_by_role("button", name="Rematch").click()
    expect(other.locator(".chairs")).to_contain_text(f"{anna.name} invited")
