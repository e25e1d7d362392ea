import { get, nextPath } from "../api.js";
import { h } from "../dom.js";
import { countdown, listed, t } from "../i18n.js";
import { button, panel } from "./forms.js";
import { outcome } from "./story.js";
import { gameTitle, seatNames } from "./table.js";

export const waitsForMe = (game) =>
  Boolean(game.turn?.deadline) && game.turn.seat === game.you?.seat;

export function statusInWords(game) {
  const names = seatNames(game.seats);
  if (game.status === "open")
    return t("seatsTaken", { taken: game.seats.length, seats: game.rules.players });
  if (!game.turn) return outcome(game, names);
  if (game.paused) return t("paused");
  return waitsForMe(game) ? t("yourTurn") : t("turnOf", { name: names[game.turn.seat] });
}

const row = (game) =>
  h(
    "li",
    {},
    h(
      waitsForMe(game) ? "a.due" : "a",
      { href: `#/games/${game.id}`, "data-key": game.id },
      h(
        "span",
        {},
        h("strong", {}, gameTitle(game)),
        game.name && h("small", {}, listed(seatNames(game.seats))),
      ),
      h("span.standing", {}, statusInWords(game), h("small", {}, countdown(game.turn?.deadline))),
    ),
  );

/** A titled list, or nothing if it is empty. `page` is a page of the API, or has just `results`. */
export function gameList(title, page) {
  const list = h("ul.games", {}, page.results.map(row));
  const more = button(t("more"), async () => {
    page = await get(nextPath(page));
    list.append(...page.results.map(row));
    more.hidden = !page.next;
  });
  return page.results.length > 0 && panel(title, list, page.next && more);
}

export async function publicLists(signal) {
  const asked = ["open", "active"].map((status) => get(`/games?status=${status}&limit=8`, signal));
  const others = (page) => ({ ...page, results: page.results.filter((game) => !game.you) });
  const [open, active] = (await Promise.all(asked)).map(others);
  return [gameList(t("openGames"), open), gameList(t("watchGames"), active)];
}
