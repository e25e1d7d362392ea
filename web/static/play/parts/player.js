// How a player is shown on every page: an avatar, a name that links to their profile, and details.

import { once } from "../api.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";

const COLOURS = 6;

/**
 * Return an avatar, which is a colour and an initial. In a game the colour is the seat's, so that
 * no two players share one. Elsewhere it follows from the name.
 * @param {string} name @param {number} [seat]
 */
export function avatar(name, seat) {
  const colour = seat ?? [...name].reduce((sum, letter) => sum + letter.charCodeAt(0), 0);
  return h(`span.avatar.seat-${colour % COLOURS}`, {
    "data-initial": name.charAt(0).toUpperCase(),
  });
}

/** @param {string} username @param {string} [gameId] the game to which the profile leads back */
export const profileLink = (username, gameId) =>
  h("a", { href: `#/players/${username}${gameId ? `/${gameId}` : ""}` }, username);

/**
 * Return a player for a list: their avatar beside their name, with a line of details below it.
 * @param {Child} face @param {Child} name @param {Child} [details]
 */
export const playerRow = (face, name, details) =>
  h("span.player", {}, face, h("span", {}, name, details && h("small", {}, details)));

/** @type {Map<string, Promise<boolean | undefined>>} */
const staff = new Map(); // by username: a promise, so that each is asked about once

export const staffMark = () => h("mark", {}, t("staff"));

/**
 * Return a link to the profile of a game's player. Staff get a badge, which no username can imitate.
 * @param {string} username @param {Game} game
 */
export function playerLink(username, game) {
  const element = h("span", {}, profileLink(username, game.id));
  if (!staff.has(username)) {
    const forget = () => void staff.delete(username);
    staff.set(
      username,
      once("GET", `/players/${username}`).then((found) => found.staff, forget),
    );
  }
  staff.get(username)?.then((isStaff) => isStaff && element.append(staffMark()));
  return element;
}
