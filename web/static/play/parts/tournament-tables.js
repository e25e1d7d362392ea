// The tables of a tournament round, with their lives, whose turn it is, and their results.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { avatar } from "./player.js";
import { hearts } from "./table.js";
import { nameOf, signed } from "./tournament-words.js";

/**
 * @param {Schema["TournamentTable"]} table @param {Schema["Tournament"]} tournament
 * @param {boolean} mayWatch is false for someone who only holds a private tournament's link
 */
export function tableCard(table, { you, game }, mayWatch) {
  const { game_id, status, paused, turn_seat, final } = table;
  const mine = table.seats.some(({ entrant }) => entrant === you?.entrant);
  /** @param {Schema["TournamentSeat"] & { seat: number }} each */
  const line = ({ seat, place, points, lives, stalled, ...entrant }) =>
    h(
      seat === turn_seat ? "li.on-turn" : "li",
      {},
      place ? h("b.place", {}, place) : avatar(nameOf(entrant), seat),
      h(
        "span.name",
        {},
        nameOf(entrant),
        stalled && h("span.tag", {}, t("whyOut.stalled")),
        seat === turn_seat && !paused && h("small", {}, t("toPlay")),
      ),
      lives !== null && hearts({ seat, lives }, game.lives),
      points !== null && !final && h("b", {}, signed(points)),
    );
  const seats = table.seats.map((each, seat) => ({ ...each, seat }));
  seats.sort((a, b) => (a.place ?? 0) - (b.place ?? 0));
  const state = paused ? t("pausedEndsLater") : t(`table.${status ?? "open"}`);
  const action = status !== "active" ? "seeTheGame" : mine ? "toMyGame" : "watchTable";
  return h(
    mine ? "li.table-card.mine" : "li.table-card",
    {},
    h(
      "div.table-head",
      {},
      h(
        "span",
        {},
        h("b", {}, final ? t("theFinal") : t("tableNumber", table)),
        h("small", {}, state),
      ),
      mayWatch &&
        game_id &&
        h("a.button", { href: `#/games/${game_id}`, "data-key": game_id }, t(action)),
    ),
    h("ul", {}, seats.map(line)),
  );
}
