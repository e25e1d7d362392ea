import json
import re

from playwright.sync_api import expect

from games.engine.cards import NAMES
from harness.client import Client
from harness.processes import eventually
from harness.receiver import Receiver
from tests.journeys.browser.support import (
    PHONE,
    PLAYABLE,
    check_access,
    enter,
    in_view,
    rigged,
    signed_in,
    unfold,
)

# Chromium has no push server here, so the page is given a subscription that leads to loopback.
A_SUBSCRIPTION = """subscription => {
    Notification.requestPermission = async () => "granted";
    PushManager.prototype.subscribe = async () => ({ toJSON: () => subscription });
}"""


def test_a_hand_mails_link_leads_through_sign_in_to_one_tap(served, visit):
    anna, _, cleo, game = rigged(served, "redeal 1 2", "1 2 3", "4 5 6", visibility="public")
    cleo.ask(
        "PUT",
        f"/games/{game['id']}/orders",
        {"prefer": [{"card": "6"}, {"card": "4"}], "hand_version": 1},
    )
    anna.post(f"/games/{game['id']}/moves", card="redeal", version=1)
    page = visit(f"/#/games/{game['id']}/rank", **PHONE)
    enter(page, "Sign in", cleo.name)
    confirm = page.get_by_role("button", name="Save this ranking")
    in_view(confirm)
    check_access(page)
    confirm.tap()
    expect(page.locator(".worksheet")).to_have_count(0)
    you = cleo.view(game)["you"]
    assert sorted(entry["card"] for entry in you["orders"]["prefer"]) == sorted(NAMES)


def test_push_is_offered_after_a_move_and_ends_with_signing_out(served, visit):
    anna, _, game = rigged(served, "1 2 3", "1 2 3")
    page = signed_in(visit, anna, f"/#/games/{game['id']}", permissions=["notifications"], **PHONE)
    offer = page.get_by_role("button", name="Yes, please")
    expect(page.locator(PLAYABLE).first).to_be_visible()
    expect(offer).to_be_hidden()
    page.locator(PLAYABLE).first.click()
    expect(offer).to_be_visible()
    check_access(page)
    keys = {"p256dh": anna.get("/service")["push_key"], "auth": "A" * 22}
    with Receiver() as receiver:
        page.evaluate(
            A_SUBSCRIPTION, {"endpoint": receiver.url, "expirationTime": None, "keys": keys}
        )
        offer.click()
        expect(offer).to_be_hidden()
    page.get_by_role("link", name="Settings").click()
    unfold(page, "On for this device")
    expect(page.get_by_text(re.compile("^This device")).first).to_be_visible()
    page.get_by_role("button", name="Nederlands").click()
    expect(page.get_by_role("button", name="Zet uit")).to_be_visible()
    assert anna.get("/me")["language"] == "en"
    check_access(page)
    page.get_by_role("button", name="Uitloggen").click()
    expect(page.locator("[name=username]")).to_be_visible()
    eventually(lambda: anna.get("/me/push-subscriptions")["results"] == [])


def test_a_subscription_that_the_service_has_lost_is_made_again(served, visit):
    anna = Client(served.url)
    page = signed_in(visit, anna, "/#/settings/notifications", permissions=["notifications"])
    keys = {"p256dh": anna.get("/service")["push_key"], "auth": "A" * 22}
    subscription = {"endpoint": f"{served.url}/push", "keys": keys}
    page.add_init_script(f"""({A_SUBSCRIPTION})({json.dumps(subscription)});
        PushManager.prototype.getSubscription = async () =>
            ({{ ...{json.dumps(subscription)}, unsubscribe: async () => true }});""")
    page.reload()
    page.get_by_role("button", name="Notify me on this device").click()
    (lost,) = eventually(lambda: anna.get("/me/push-subscriptions")["results"])
    eventually(lambda: page.evaluate("caches.match('/push-credentials').then(Boolean)"))
    anna.ask("DELETE", f"/me/push-subscriptions/{lost['id']}")
    assert anna.get("/me/push-subscriptions")["results"] == []
    page.reload()
    assert eventually(lambda: anna.get("/me/push-subscriptions")["results"])


def test_the_service_worker_reports_a_subscription_that_the_browser_has_replaced(served, visit):
    anna = Client(served.url)
    page = signed_in(visit, anna, "/#/settings/notifications", permissions=["notifications"])
    keys = {"p256dh": anna.get("/service")["push_key"], "auth": "A" * 22}
    with Receiver() as receiver:
        old, new = ({"endpoint": f"{receiver.url}/{name}", "keys": keys} for name in ("old", "new"))
        page.evaluate(A_SUBSCRIPTION, old)
        page.get_by_role("button", name="Notify me on this device").click()
        eventually(lambda: page.evaluate("caches.match('/push-credentials').then(Boolean)"))
        page.context.service_workers[0].evaluate(
            """subscription => {
                PushManager.prototype.subscribe = async () => subscription;
                const event = new Event("pushsubscriptionchange");
                return new Promise(waitUntil => dispatchEvent(Object.assign(event, { waitUntil })));
            }""",
            new,
        )
    endpoints = {each["endpoint"] for each in anna.get("/me/push-subscriptions")["results"]}
    assert new["endpoint"] in endpoints


def test_the_service_worker_keeps_one_notification_a_game_and_opens_it(served, visit):
    page = visit("/#/rules", permissions=["notifications"])
    page.evaluate("navigator.serviceWorker.ready.then(() => null)")
    devtools, registrations = page.context.new_cdp_session(page), []
    assert devtools.send("Page.getAppManifest")["errors"] == []
    devtools.on(
        "ServiceWorker.workerRegistrationUpdated",
        lambda sent: registrations.extend(sent["registrations"]),
    )
    devtools.send("ServiceWorker.enable")
    eventually(lambda: page.title() and registrations)
    shown = """navigator.serviceWorker.ready.then(worker => worker.getNotifications())
        .then(all => all.map(each => each.body).sort())"""
    for game, text in [("one", "Old"), ("two", "Other"), ("one", "<b>New</b>"), ("one", "Chat")]:
        kind = "message" if text == "Chat" else "your_turn"
        url = f"https://elsewhere.example/#/games/{game}"
        item = json.dumps({"type": kind, "game_id": game, "text": text, "url": url})
        push = {
            "origin": served.url,
            "registrationId": registrations[0]["registrationId"],
            "data": item,
        }
        devtools.send("ServiceWorker.deliverPushMessage", push)
        eventually(lambda text=text: text in page.evaluate(shown))
    assert page.evaluate(shown) == ["<b>New</b>", "Chat", "Other"]
    page.context.service_workers[0].evaluate("""async () => {
        const [notification] = await registration.getNotifications({ tag: "two" });
        dispatchEvent(new NotificationEvent("notificationclick", { notification }));
    }""")
    expect(page).to_have_url(f"{served.url}/#/games/two")
