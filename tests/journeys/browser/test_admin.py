"""An operator's day, in a real browser."""

from playwright.sync_api import expect

from harness.client import PASSWORD, Client, play_on, start_game

LINES = """cells => cells.map((cell) => {
    const text = new Range();
    text.selectNodeContents(cell);
    return text.getClientRects().length;
})"""


def test_an_admin_finds_a_game_reads_it_and_puts_it_right(served, browser):
    arguments = ("manage", "createsuperuser", "--noinput", "--username", "boss")
    assert served.run(*arguments, DJANGO_SUPERUSER_PASSWORD=PASSWORD).returncode == 0
    players = [Client(served.url) for _ in range(2)]
    game = play_on(players, start_game(players, name="The disputed game"), moves=3)

    page = browser.new_page()
    page.goto(f"{served.url}/admin/")
    page.get_by_label("Username").fill("boss")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.set_viewport_size({"width": 360, "height": 640})
    page.wait_for_selector(".s5-checks")
    page.locator(".s5-checks td").first.evaluate("cell => cell.textContent = 'warning'")
    assert set(page.locator(".s5-checks td:nth-child(2)").evaluate_all(LINES)) == {1}
    page.set_viewport_size({"width": 1280, "height": 720})
    page.get_by_label("Find a game").fill(players[1].name)
    page.get_by_role("button", name="Find games").click()
    page.get_by_role("link", name="The disputed game").click()
    expect(page.get_by_title("The total")).to_have_text(str(game["total"]))
    page.get_by_role("link", name="First").click()
    expect(page.locator(".s5-card.back")).to_have_count(20)
    page.get_by_role("button", name="Reveal hidden cards").click()
    expect(page.get_by_text("boss looked at the hidden cards")).to_be_visible()
    expect(page.locator(".s5-card.back")).to_have_count(0)
    page.get_by_role("link", name="Verify").click()
    expect(page.get_by_text("Verified: replaying all 4 moves")).to_be_visible()
    page.get_by_role("link", name="Extend the deadline").click()
    page.get_by_label("Reason").fill("Our mail was late")
    page.get_by_role("button", name="Extend the deadline").click()
    expect(page.get_by_text("Extend the deadline: done.")).to_be_visible()
    assert [note["reason"] for note in players[0].view(game)["notes"]] == ["Our mail was late"]
