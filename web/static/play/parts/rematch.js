// The box after a game that offers a rematch, or says whether one is waiting or was declined.

import { all, get, write } from "../api.js";
import { fill, go, h } from "../dom.js";
import { listed, t } from "../i18n.js";
import { keepFresh } from "../live.js";
import { must } from "../must.js";
import { oneAtATime } from "../waiting.js";
import { reword } from "./form-errors.js";
import { button } from "./forms.js";
import { findAGame, isMatched } from "./matching.js";

/**
 * @typedef {"none" | "blocked" | "calledOff" | "notYours" | "started" | "asked" | "declined" |
 *   "waiting"} RematchKey
 */

/**
 * Work out the state of a game's rematch. `next` is the rematch's view, or null if it is private
 * and this player has no place in it. `blocked` has the game's players whom this player blocks.
 * @param {Game} game @param {Game | null} next @param {string[]} blocked
 * @returns {{ key: RematchKey, names?: string[] }}
 */
export function rematchState(game, next, blocked) {
  const me = game.seats[must(game.you).seat].player ?? "";
  const alone = blocked.length === game.seats.length - 1;
  const outside = game.rematch_id && !next?.you && !next?.invited.includes(me);
  if (blocked.length && (alone || outside)) return { key: "blocked", names: blocked };
  if (!game.rematch_id) return { key: "none" };
  if (next && next.status === "aborted" && !next.version) return { key: "calledOff" };
  if (!next || !(next.you || next.invited.includes(me))) return { key: "notYours" };
  if (next.status !== "open") return { key: "started" };
  if (!next.you) return { key: "asked", names: [next.creator ?? t("deleted")] };
  const coming = [...next.seats.map((seat) => seat.player), ...next.invited];
  const declined = game.seats
    .flatMap((seat) => seat.player ?? [])
    .filter((name) => !coming.includes(name) && !blocked.includes(name));
  // A player who may not be invited is left out, and that must look the same as declining.
  return declined.length
    ? { key: "declined", names: declined }
    : { key: "waiting", names: next.invited };
}

/**
 * Return a button to start again after a game that never started, and so can have no rematch.
 * @param {Game} game
 */
function tryAgain(game) {
  if (!isMatched(game)) return h("a.button.primary", { href: "#/new" }, t("newGame"));
  const { rules, clock, rated } = game;
  const wanted = {
    players: rules.players,
    mode: rules.mode,
    turn_seconds: clock.turn_seconds,
    rated,
  };
  return button(t("lookAgain"), () => findAGame(wanted), { class: "primary" });
}

/** @param {LiveGame} live @param {AbortSignal} signal */
export function rematchBox(live, signal) {
  const element = h("div.rematch");
  /** @type {string | undefined} */
  let drawn;

  /** @type {Promise<Schema["Block"][]> | undefined} */
  let blocks;

  const refresh = oneAtATime(async () => {
    const game = live.view;
    if (!game?.you || !game.finished_at) return;
    if (!game.version) return element.firstChild ?? fill(element, tryAgain(game));
    const path = /** @type {`/games/${string}`} */ (`/games/${game.rematch_id}`);
    const next = game.rematch_id ? await get(path, signal).catch(() => null) : null;
    const people = game.seats.flatMap(
      ({ player, seat }) => (seat !== game.you?.seat && player) || [],
    );
    const mine = people.length ? await (blocks ??= all("/me/blocks?limit=200", signal)) : [];
    const blocked = people.filter((name) => mine.some(({ player }) => player === name));
    const { key, names = [] } = rematchState(game, next, blocked);
    if (drawn === (drawn = [key, ...names].join())) return;
    const ask = () =>
      write("POST", `${live.path}/rematch`).catch(reword("not_found", t("error.refused")));
    async function accept() {
      const made = await ask();
      // If nobody else could be invited, this box says so, and an empty table would not.
      const alone = made.seats.length + made.invited.length < 2;
      return alone ? live.refresh() : go(`/games/${made.id}`);
    }
    const decline = () => write("POST", `${path}/leave`).then(refresh);
    /** @param {Phrase} text */
    const primary = (text) => button(t(text), accept, { class: "primary" });
    const open = h("a.button.primary", { href: `#${path}` }, t("openRematch"));
    /** @type {Partial<Record<RematchKey, Child>>} */
    const actions = {
      none: primary("rematch"),
      calledOff: primary("rematch"),
      asked: [primary("joinRematch"), button(t("decline"), decline)],
      notYours: primary("rematch"),
      blocked: h("a.button.primary", { href: "#/new" }, t("newGame")),
    };
    fill(element, [
      key !== "none" && h("p", {}, t(`rematch.${key}`, { names: listed(names) })),
      h("p.row", {}, key in actions ? actions[key] : open),
    ]);
  });

  keepFresh(refresh, signal, 5000);
  return { element, refresh };
}
