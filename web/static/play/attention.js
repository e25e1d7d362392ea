// Shows on every page, and in the tab's title, that other games of the player's need them.

import { once } from "./api.js";
import { fill, h } from "./dom.js";
import { t } from "./i18n.js";
import { statusLine } from "./parts/layout.js";
import { session } from "./session.js";
import { oneAtATime } from "./waiting.js";

// This polls, because the title matters most in a hidden tab, and a hidden tab closes its streams.
const LOOK_EVERY_MS = 5000;
const COUNT_EVERY_MS = 60_000; // A move from another device makes no feed item.

/** The number beside the link to the player's games. */
export const badge = h("span.badge", { hidden: true });

/** The line that leads to a game which has just started. Its first turn may last only a minute. */
export const startedLine = h("div.started", { role: "status" });

let title = "Super 5";
/**
 * What is known about the account that is signed in: the games that wait for it, and those that
 * have started and that it has not opened since.
 * @type {{ of?: string, cursor: string, countedAt: number, waiting: string[], started: string[] }}
 */
let known = { cursor: "now", countedAt: 0, waiting: [], started: [] };

/** Set the tab's title, before which the number is put. @param {string} text */
export function setTitle(text) {
  title = text;
  draw();
}

function draw() {
  /** @param {string} id */
  const isElsewhere = (id) => !location.hash.startsWith(`#/games/${id}`);
  known.started = known.started.filter(isElsewhere);
  const games = known.of === session.get()?.id ? [...known.waiting, ...known.started] : [];
  // On a game's page it would move the cards under the player's finger.
  const latest = games.length > 0 && !location.hash.startsWith("#/games/") && known.started.at(-1);
  const link =
    latest && h("a.button", { href: `#/games/${latest}`, "data-key": latest }, t("toMyGame"));
  const line = link && statusLine(t("aGameHasStarted"), link);
  if (!line || !startedLine.firstChild?.isEqualNode(line)) fill(startedLine, line);
  const count = new Set(games.filter(isElsewhere)).size;
  document.title = count ? `(${count}) ${title}` : title;
  badge.hidden = !count;
  const spoken = h("span.for-screen-readers", {}, `: ${t("gamesNeedYou", { count })}`);
  fill(badge, [h("span", { "aria-hidden": "true" }, count), spoken]);
}

const look = oneAtATime(async () => {
  const of = session.get()?.id;
  if (of !== known.of) known = { of, cursor: "now", countedAt: 0, waiting: [], started: [] };
  if (!of) return;
  const mine = known;
  try {
    const { cursor, results } = await once("GET", `/me/feed?after=${mine.cursor}&limit=200`);
    mine.cursor = cursor;
    for (const { type, game_id } of results) {
      mine.started = mine.started.filter((id) => type !== "game_over" || id !== game_id);
      if (type === "game_started" && game_id) mine.started.push(game_id);
    }
    if (!results.length && Date.now() - mine.countedAt < COUNT_EVERY_MS) return;
    mine.countedAt = Date.now();
    const page = await once("GET", "/me/games?my_turn=true&limit=50");
    mine.waiting = page.results.map(({ id }) => id);
  } catch (problem) {
    // The page itself says when the service cannot be reached. The next look counts afresh.
    mine.countedAt = 0;
    if (/** @type {Failure} */ (problem).code === "cursor_expired") mine.cursor = "now";
  }
  draw();
});

/** Count again. Call it after going to another page, since a move may just have been made. */
export function recount() {
  known.countedAt = 0;
  return look();
}

export function watchForTurns() {
  setInterval(look, LOOK_EVERY_MS);
  addEventListener("focus", recount);
}
