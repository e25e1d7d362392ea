"""How long a game takes to open on a phone's network, until a card can be played."""

import argparse
import json
import time
from statistics import median

from playwright.sync_api import BrowserContext, sync_playwright

from harness.browser import FLAGS, find_chromium
from harness.client import Client, play_on, start_game
from harness.inprocess import scratch_folder
from harness.serve import Served

NETWORK = {
    "offline": False,
    "latency": 150,
    "downloadThroughput": 200_000,
    "uploadThroughput": 94_000,
}
# This uses the page's own clock, which leaves out the time to open the tab and to drive it.
WHEN_PLAYABLE = """window.playable = new Promise((resolve) => new MutationObserver(() => {
    if (document.querySelector(".hand button:not([aria-disabled])")) resolve(performance.now());
}).observe(document, { childList: true, subtree: true }))"""
FETCHED = "performance.getEntriesByType('resource').filter((each) => each.transferSize).length + 1"


def visit(context: BrowserContext, url: str) -> tuple[float, int]:
    """Open `url`, and return the seconds until it is playable and the number of requests made."""
    with context.new_page() as page:
        devtools = context.new_cdp_session(page)
        devtools.send("Network.enable")
        devtools.send("Network.emulateNetworkConditions", NETWORK)
        page.add_init_script(WHEN_PLAYABLE)
        page.goto(url, wait_until="commit")
        found = page.evaluate("playable") / 1000, page.evaluate(FETCHED)
        time.sleep(0.5)  # for the service worker to install
        return found


def measure(service_url: str, visits: int) -> None:
    players = [Client(service_url) for _ in range(2)]
    while not (game := play_on(players, start_game(players), moves=60))["turn"]:
        pass  # A few games are over by then.
    player = players[game["turn"]["seat"]]
    session = {
        "token": player.token,
        "id": player.get("/tokens/current")["id"],
        "username": player.name,
    }
    first, later = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=FLAGS)
        for _ in range(visits):
            with browser.new_context(viewport={"width": 360, "height": 640}) as context:
                context.add_init_script(f"localStorage.session = {json.dumps(json.dumps(session))}")
                first.append(visit(context, f"{service_url}/#/games/{game['id']}"))
                later.append(visit(context, f"{service_url}/#/games/{game['id']}"))
    for title, found in (("First visit", first), ("Later visit", later)):
        seconds, requests = map(median, zip(*found, strict=True))
        print(f"{title}: {seconds:.2f} s and {requests:.0f} requests, the median of {visits}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visits", type=int, default=5)
    options = parser.parse_args()
    with scratch_folder() as folder, Served(folder) as served:
        measure(served.url, options.visits)


if __name__ == "__main__":
    main()
