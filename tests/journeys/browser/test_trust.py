"""A family's server, blocking and reporting, and the admin's side of them."""

import re

from playwright.sync_api import expect

from harness.client import PASSWORD, Client
from harness.serve import Served
from tests.journeys.browser.support import (
    PHONE,
    check_access,
    double_tap,
    enter,
    rigged,
    screenshot,
    signed_in,
    unfold,
)


def admin_page(visit, url, name):
    page = visit(f"{url}/admin/")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    return page


def test_on_a_familys_server_an_admin_adds_one_player_whose_link_brings_others(visit, serve_folder):
    with Served(serve_folder, "--workers", "1", SUPER5_REGISTRATION="invite") as family:
        arguments = ("manage", "createsuperuser", "--noinput", "--username=boss")
        assert family.run(*arguments, DJANGO_SUPERUSER_PASSWORD=PASSWORD).returncode == 0
        admin = admin_page(visit, family.url, "boss")
        admin.goto(f"{family.url}/admin/players/player/add/")
        admin.get_by_label("Username").fill("oma")
        admin.get_by_role("button", name="Add a player").click()
        oma = visit(re.search(r"http\S+", admin.locator("li.info").inner_text())[0], **PHONE)
        oma.get_by_label("New password").fill(PASSWORD)
        check_access(oma)
        double_tap(oma, oma.get_by_role("button"))
        expect(oma.get_by_role("status")).to_contain_text("Your password is set")
        oma.get_by_role("link", name="Go to your games").click()
        enter(oma, "Just register", "stranger")
        expect(oma.get_by_label("Invite code")).to_have_accessible_description(
            re.compile("You need")
        )
        check_access(oma)
        enter(oma, "Sign in", "oma")
        oma.get_by_role("link", name="New game").click()
        oma.get_by_role("button", name="Create the game").click()
        oma.get_by_role("button", name="Make an invitation link").click()
        link = oma.get_by_label("Invitation link").input_value()
        unfold(oma, "Change the game")
        oma.get_by_label("Players").select_option("3")
        oma.get_by_role("button", name="Save the changes").click()
        expect(oma.get_by_text("2 friends who have no account")).to_be_visible()
        check_access(oma)
        for seated in (2, 3):
            friend = visit(link, locale="nl-NL", **PHONE)
            enter(friend, "Registreer en doe mee")
            expect(friend.locator(".chairs .taken, .seat, .me")).to_have_count(seated)
        expect(friend.locator(".hand li")).to_have_count(10)

        late = visit(link, **PHONE)
        expect(late.get_by_text("Nobody else can register with this link")).to_be_visible()
        expect(late.get_by_label("Choose a username")).to_have_count(0)


def test_a_player_blocks_and_reports_and_a_moderator_renames(served, visit):
    anna, bram, boss, game = rigged(served, "1", "1", "1")
    moderator = Client(served.url)
    promote = (
        "UPDATE players_player SET is_staff = true, is_superuser = true WHERE username = ANY(%s)"
    )
    served.sql(promote, [boss.name, moderator.name])
    page = signed_in(visit, anna, f"/#/games/{game['id']}", **PHONE)
    staff = page.locator(".people .player", has=page.locator("mark"))
    expect(staff).to_have_text(f"{boss.name}staff")
    page.get_by_role("link", name=bram.name).click()
    page.get_by_text("Report to the moderators").click()
    page.get_by_label("Tell us more").fill("Looks like an admin")
    page.get_by_role("button", name="Block").click()
    expect(page.get_by_role("button", name="Unblock")).to_be_visible()
    check_access(page)
    page.get_by_role("button", name="Send the report").click()
    expect(page.locator("#toast")).to_contain_text("moderators have your report")

    other = signed_in(visit, bram, "/#/new")
    other.get_by_label("Seat 2").select_option("invite")
    other.get_by_label("Their name").fill(anna.name)
    other.get_by_role("button", name="Create the game").click()
    expect(other.get_by_label("Their name")).to_have_accessible_description(
        f"You cannot invite {anna.name}."
    )

    admin = admin_page(visit, served.url, moderator.name)
    expect(admin.get_by_text("Looks like an admin")).to_be_visible()
    screenshot(admin)
    admin.get_by_role("link", name=bram.name).click()
    admin.get_by_text("Powers").click()
    screenshot(admin)
    admin.get_by_role("link", name="Rename").click()
    admin.get_by_label("New username").fill(f"{bram.name}-2")
    admin.get_by_label("Reason").fill("It passes for staff")
    admin.get_by_role("button", name="Rename").click()
    expect(admin.locator("li.success")).to_be_visible()
    other.get_by_role("link", name="Games").click()
    expect(other.locator("#warning")).to_contain_text(f"Sign in as {bram.name}-2")


def test_revoking_a_token_switches_off_its_webhooks(served, visit):
    anna = Client(served.url)
    anna.post("/me/webhooks", url="http://127.0.0.1:9/")
    page = signed_in(visit, anna, "/#/settings/developers")
    expect(page.get_by_role("button", name="Test")).to_have_count(1)
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("Switched off. A test that succeeds")).to_be_visible()
    expect(page.locator("#toast")).to_contain_text("webhooks that it made are switched off")
